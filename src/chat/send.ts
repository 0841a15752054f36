/** One attempt to deliver a message, and when to make the next. */
import { Buffer } from "node:buffer";
import { requestFor } from "./formats.ts";
import type { Message, Target } from "./message.ts";

export const ATTEMPT_MS_MAX = 15_000;
const BACKOFF_MS = { first: 2000, most: 3_600_000 };
const PATIENCE_MS = 24 * 3_600_000;
const ANSWER_BYTES_MAX = 4096;

/** An error never holds the URL, or words that could: for most services the URL is the secret. */
export type Attempt =
  | { readonly delivered: true }
  | { readonly delivered: false; readonly error: string; readonly retry: boolean; readonly afterMs?: number };

export async function send(target: Target, message: Message): Promise<Attempt> {
  const request = requestFor(target, message, Date.now());
  const url = new URL(request.url);
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  url.username = url.password = "";
  const headers = new Headers({ "Content-Type": "application/json", "User-Agent": "Branchyard" });
  if (login !== ":") headers.set("Authorization", `Basic ${Buffer.from(login).toString("base64")}`);
  for (const [name, value] of Object.entries(request.headers ?? {})) headers.set(name, value);
  const signal = AbortSignal.timeout(ATTEMPT_MS_MAX);
  const response = await fetch(url, {
    method: "POST",
    headers,
    body: request.body,
    redirect: "manual",
    signal,
  }).catch(() => undefined);
  if (!response)
    return {
      delivered: false,
      retry: true,
      error: signal.aborted
        ? `No answer came in ${ATTEMPT_MS_MAX / 1000} s.`
        : "The target could not be reached.",
    };
  const { status } = response;
  const answer = await startOf(response);
  if (response.ok && !(target.kind === "telegram" && /"ok":\s*false/.test(answer)))
    return { delivered: true };
  if (status === 408 || status === 429 || status >= 500)
    return {
      delivered: false,
      retry: true,
      error: `The target answered HTTP ${status}.`,
      afterMs: retryAfterMs(response.headers, answer),
    };
  const remedy =
    status >= 300 && status < 400
      ? "No redirect is followed, so set its final URL"
      : "Check its URL and kind";
  return {
    delivered: false,
    retry: false,
    error: `The target refused it with HTTP ${status}. ${remedy}, then retry the delivery.`,
  };
}

/** `undefined` when a delivery that has been tried since `sinceMs` is to be given up. */
export function nextAttemptMs(
  failure: Attempt & { delivered: false },
  attempts: number,
  sinceMs: number,
  nowMs: number,
): number | undefined {
  const backoffMs = Math.min(BACKOFF_MS.first * 2 ** (attempts - 1), BACKOFF_MS.most);
  const nextMs = nowMs + Math.max(backoffMs, failure.afterMs ?? 0);
  return failure.retry && nextMs <= sinceMs + PATIENCE_MS ? nextMs : undefined;
}

/** The header holds seconds or a date. Discord and Telegram also say it in the body. */
function retryAfterMs(headers: Headers, answer: string): number {
  const header = headers.get("Retry-After") ?? "";
  const stated = [
    1000 * Number(header) || Date.parse(header) - Date.now(),
    1000 * Number(/"retry_after":\s*([\d.]+)/.exec(answer)?.[1]),
  ];
  return Math.ceil(Math.max(...stated.map((ms) => ms || 0)));
}

async function startOf({ body }: Response): Promise<string> {
  let text = "";
  try {
    for await (const chunk of body ?? []) {
      text += Buffer.from(chunk).toString();
      if (text.length >= ANSWER_BYTES_MAX) break;
    }
  } catch {
    // The status has come, and it is what counts.
  }
  return text;
}
