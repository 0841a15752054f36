// Written by `npm run generate`. Do not edit.

/** Sends one request to the service, with the token, retries, and typed errors. */
import { ArgumentError, ConnectionError, ProblemError } from "./errors.js";

const PATIENCE_SECONDS = 120;
const RETRIES_MAX = 2;
/** The errors of a dropped connection. The service may close an idle one just as it is reused. */
const DROPPED = ["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"];
export class Connection {
  /** Has no trailing slash. */
  url;
  #options;
  constructor(options) {
    if (!/^https?:\/\/[^\s@?#]+$/i.test(options.url) || !URL.canParse(options.url)) {
      throw new ArgumentError(
        "The service's URL must start with https:// or http://, and hold no @, ? or #.",
      );
    }
    const token = options.token?.trim();
    // Refused here, because the error that `fetch` would throw quotes the token.
    if (token && /[^ -~]/.test(token)) throw new ArgumentError("The token must be one line of ASCII.");
    this.url = options.url.replace(/\/+$/, "");
    this.#options = { ...options, token };
  }
  /** Returns a 2xx or 304 response, and throws for any other. */
  async send(path, init) {
    const { patienceSeconds = PATIENCE_SECONDS, onThrottle } = this.#options;
    for (let waitedSeconds = 0; ; ) {
      const response = await this.#fetch(path, init);
      if (response.ok || response.status === 304) return response;
      const isThrottled = response.status === 429;
      const seconds =
        isThrottled || response.headers.has("Retry-After") ? retryAfterSeconds(response) : undefined;
      const refusal = await this.#refusal(response, seconds).catch((error) => error);
      const reason = refusal instanceof ProblemError ? refusal.detail : undefined;
      // A 429 did nothing. A write that met a pause of the git host may have done half of its work.
      const repeatable = isThrottled || (reason !== undefined && (init.method ?? "GET") === "GET");
      if (seconds === undefined || !repeatable || waitedSeconds + seconds > patienceSeconds) throw refusal;
      onThrottle?.(seconds, reason);
      await pause(seconds, init.signal);
      waitedSeconds += seconds;
    }
  }
  /** Returns the body: as text if it has the type `accept`, and otherwise parsed as JSON. */
  async read(response, accept, signal) {
    if (response.status === 204 || response.status === 304) return undefined;
    const type = response.headers.get("Content-Type") ?? "";
    const text = await response.text().catch((error) => {
      throw this.#unreachable(error, signal);
    });
    if (accept && type.startsWith(accept)) return text;
    if (!type.includes("json")) throw this.#notBranchyard(response);
    try {
      return JSON.parse(text);
    } catch (cause) {
      throw this.#notBranchyard(response, { cause });
    }
  }
  async #fetch(path, init) {
    const { token, fetch: send = fetch } = this.#options;
    const headers = new Headers(init.headers);
    if (token) headers.set("Authorization", `Bearer ${token}`);
    for (let retries = 0; ; retries++) {
      try {
        // A redirect could take the token elsewhere, or turn a POST into a GET.
        return await send(this.url + path, { ...init, headers, redirect: "manual" });
      } catch (error) {
        // A POST is never repeated: if the first one did arrive, it would take effect twice.
        const repeatable = init.method !== "POST" && DROPPED.includes(causeOf(error));
        if (!repeatable || retries === RETRIES_MAX) throw this.#unreachable(error, init.signal);
      }
    }
  }
  async #refusal(response, retryAfter) {
    const { code, detail } = Object(await this.read(response));
    return typeof code === "string" && typeof detail === "string"
      ? new ProblemError(
          response.status,
          code,
          detail,
          response.headers.get("X-Request-Id") ?? undefined,
          retryAfter,
        )
      : this.#notBranchyard(response);
  }
  #unreachable(error, signal) {
    if (signal?.aborted) return signal.reason;
    const remedy = "Check the address, and that the service is running.";
    return new ConnectionError(`${this.url} cannot be reached (${causeOf(error)}). ${remedy}`, {
      cause: error,
    });
  }
  #notBranchyard({ status, headers }, options) {
    // Cloudflare and workerd refuse a long URL themselves, before the service can say why.
    if (status === 414 || status === 431) {
      const advice =
        "The request's URL or headers are too long. Name fewer branches or paths in one request.";
      return new ConnectionError(`${this.url} answered HTTP ${status}. ${advice}`, { ...options, status });
    }
    const location = headers.get("Location");
    const what = location
      ? `redirects to ${location}`
      : `answered HTTP ${status}, and not as Branchyard does`;
    return new ConnectionError(`${this.url} ${what}. Check the address.`, { ...options, status });
  }
}
/** Reads `Retry-After`, which holds seconds or a date. Returns at least 1, so that no loop spins. */
export function retryAfterSeconds({ headers }) {
  const text = headers.get("Retry-After") ?? "";
  const seconds = /^\d+$/.test(text) ? Number(text) : Math.ceil((Date.parse(text) - Date.now()) / 1000);
  return Math.max(1, seconds || 1);
}
export function pause(seconds, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, 1000 * seconds);
    signal?.addEventListener("abort", abort, { once: true });
  });
}
function causeOf(error) {
  const { cause, message } = Object(error);
  return String(cause?.code ?? cause?.message ?? message);
}
