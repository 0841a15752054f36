/** The service's log: one JSON object on each line. */
import { AsyncLocalStorage } from "node:async_hooks";

type Fields = Readonly<Record<string, string | number | undefined>>;

/** The request that is being answered. This context does not carry over into a call to a Durable Object. */
export const currentRequest = new AsyncLocalStorage<{ readonly id: string; readonly address: string }>();

export function logEvent(event: string, fields: Fields = {}): void {
  console.log(line("info", event, fields));
}

/** Logs a bug. A fault that the user can put right is a `Problem` instead, and is sent to them. */
export function logFailure(event: string, error: unknown, fields: Fields = {}): void {
  const text = (error instanceof Error && error.stack) || String(error);
  console.error(line("error", event, { ...fields, error: withoutSecrets(text) }));
}

function line(level: string, event: string, fields: Fields): string {
  const at = new Date().toISOString();
  return JSON.stringify({ at, level, event, requestId: currentRequest.getStore()?.id, ...fields });
}

/**
 * Hides credentials and URL paths. The runtime's errors can quote a header or a URL, and a chat URL's path is
 * its secret.
 */
function withoutSecrets(text: string): string {
  return text
    .replace(/(https?:\/\/)(?:[^\s/]*@)?([^\s/?#]*)\S*/gi, "$1$2/***")
    .replace(/\b(Bearer|Basic) +\S+/g, "$1 ***");
}
