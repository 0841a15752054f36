/** The pause that a git host asks for with a 429 or with `Retry-After`. */
import { HOST_PAUSE_SECONDS } from "../../limits.ts";
import { Problem } from "../../util/problem.ts";
import { count } from "../../util/wording.ts";

export interface HostPause {
  /** The host in the repository's `url`. The pause does not hold for another. */
  readonly host: string;
  readonly status: number;
  readonly seconds: number;
  readonly untilMs: number;
}

/** Holds the latest pause for all who send requests for one repository. */
export interface HostPauseStore {
  read(): HostPause | undefined;
  write(pause: HostPause): Promise<void>;
}

/** Returns the pause that a response asks for, if any. `Retry-After` holds seconds or a date. */
export function pauseAskedBy(host: string, { status, headers }: Response): HostPause | undefined {
  const header = headers.get("Retry-After");
  if (status < 400 || (header === null && status !== 429)) return undefined;
  const text = header ?? "";
  const stated = /^[\d.]+$/.test(text) ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
  const { fallback, max } = HOST_PAUSE_SECONDS;
  const seconds = Number.isNaN(stated) ? fallback : Math.min(Math.max(1, Math.ceil(stated)), max);
  return { host, status, seconds, untilMs: Date.now() + 1000 * seconds };
}

/** The detail stays the same for the whole pause, so that those who report each new problem report this one once. */
export function hostPaused({ host, status, seconds, untilMs }: HostPause): Problem {
  const until = new Date(untilMs).toISOString();
  const detail = `${host} answered HTTP ${status}, and asks for a pause of ${count(seconds, "second")}. Nothing is sent to it before ${until}.`;
  return new Problem(502, "git_host_error", detail, Math.max(1, Math.ceil((untilMs - Date.now()) / 1000)));
}
