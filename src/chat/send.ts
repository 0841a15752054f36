/** Makes one attempt to deliver a message, and schedules the retry. */
import { basicAuthorization, fetchOut, loginOf, readTextUpTo } from "../util/outbound.ts";
import { withDeadline } from "../util/timeout.ts";
import { requestFor } from "./kinds/requests.ts";
import type { ChatMessage, ChatTarget } from "./message.ts";

export const ATTEMPT_MS_MAX = 15_000;
const BACKOFF_MS = { first: 2000, max: 3_600_000 };
const DAY_MS = 24 * 3_600_000;
export const GIVE_UP_AFTER_MS = DAY_MS;
/** ntfy's 429 states no wait, and ntfy.sh bans an address that keeps sending after one. */
const NTFY = { dailyQuota: /"code":\s*42908\b/, waitMs: 60_000, afterMidnightMs: 10_000 };
const RESPONSE_BYTES_MAX = 4096;

/**
 * `error` never holds the URL, or text that could quote it, because for most services the URL is the secret.
 * `afterMs` is how long the target wants to be sent nothing at all.
 */
export type SendResult =
  | { readonly delivered: true }
  | { readonly delivered: false; readonly error: string; readonly retry: boolean; readonly afterMs?: number };

export function sendToChat(target: ChatTarget, message: ChatMessage): Promise<SendResult> {
  return withDeadline(ATTEMPT_MS_MAX, (signal) => send(target, message, signal));
}

async function send(target: ChatTarget, message: ChatMessage, signal: AbortSignal): Promise<SendResult> {
  const request = requestFor(target, message, Date.now());
  const login = basicAuthorization(loginOf(request.url));
  const response = await fetchOut(new URL(request.url), {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      ...(login && { Authorization: login }),
      ...request.headers,
    },
    body: request.body,
    signal,
    follow: "none",
  }).then(
    ({ response }) => response,
    () => undefined,
  );
  if (!response)
    return {
      delivered: false,
      retry: true,
      error: signal.aborted
        ? `No answer came in ${ATTEMPT_MS_MAX / 1000} s.`
        : "The target could not be reached.",
    };
  const { status } = response;
  // The status decides the result, so a body that cannot be read is no failure.
  const responseText = await readTextUpTo(response, RESPONSE_BYTES_MAX).catch(() => "");
  if (response.ok && !(target.kind === "telegram" && /"ok":\s*false/.test(responseText)))
    return { delivered: true };
  if (target.kind === "ntfy" && status === 429 && NTFY.dailyQuota.test(responseText))
    return {
      delivered: false,
      retry: true,
      error:
        "ntfy's daily quota is spent until midnight UTC. ntfy.sh counts free messages by address, which Workers share, so use a paid plan's token or your own server.",
      afterMs: DAY_MS - (Date.now() % DAY_MS) + NTFY.afterMidnightMs,
    };
  if (status === 408 || status === 429 || status >= 500) {
    const unstatedMs = status !== 429 ? 0 : target.kind === "ntfy" ? NTFY.waitMs : BACKOFF_MS.first;
    return {
      delivered: false,
      retry: true,
      error: `The target answered HTTP ${status}.`,
      afterMs: retryAfterMs(response.headers, responseText) || unstatedMs,
    };
  }
  const remedy =
    status >= 300 && status < 400
      ? "No redirect is followed, so set its final URL"
      : "Check its URL and kind";
  return {
    delivered: false,
    retry: false,
    error: `The target refused it with HTTP ${status}. ${remedy}.`,
  };
}

/** Returns when to retry a delivery that was first tried at `sinceMs`, or `undefined` to give it up. */
export function nextAttemptMs(
  failure: SendResult & { delivered: false },
  attempts: number,
  sinceMs: number,
  nowMs: number,
): number | undefined {
  const backoffMs = Math.min(BACKOFF_MS.first * 2 ** (attempts - 1), BACKOFF_MS.max);
  const nextMs = nowMs + Math.max(backoffMs, failure.afterMs ?? 0);
  return failure.retry && nextMs <= sinceMs + GIVE_UP_AFTER_MS ? nextMs : undefined;
}

/**
 * Returns the wait that the service asks for. `Retry-After` holds seconds or a date, and Discord and Telegram
 * also state the wait in the body.
 */
function retryAfterMs(headers: Headers, responseText: string): number {
  const header = headers.get("Retry-After") ?? "";
  const stated = [
    1000 * Number(header) || Date.parse(header) - Date.now(),
    1000 * Number(/"retry_after":\s*([\d.]+)/.exec(responseText)?.[1]),
  ];
  return Math.ceil(Math.max(0, ...stated.map((ms) => ms || 0)));
}
