/** Requests at ten times a limit, for the benchmark and for the test of their refusals. */
import {
  ASSERTION_CHANGES_MAX,
  BOARD_CARDS_MAX,
  CARD_BYTES_MAX,
  DOCUMENT_BRANCHES_MAX,
  EVIDENCE_BYTES_MAX,
  PLAN_BYTES_MAX,
  REPORT_BRANCHES_MAX,
  REQUEST_BYTES_MAX,
  SETTING_ITEMS_MAX,
} from "../src/limits.ts";

export const TIMES = 10;

export interface Oversized {
  readonly input: string;
  /** Default: `GET`. */
  readonly method?: string;
  /** The route below the repository's, unless it starts with a slash. */
  readonly route: string;
  body?(): string;
  /** Set to send the body with no `Content-Length`. */
  readonly chunked?: true;
  /** A pattern that the response's text must match. */
  readonly expected: RegExp;
}

const text = (limit: number): string => "x".repeat(TIMES * limit);
const list = (length: number, item: unknown): unknown[] => Array(length).fill(item);
const card = { method: "POST", route: "cards" };
const evidence = { method: "POST", route: "/v1/portfolios" };
const tooLarge = /body_too_large/;

export const OVERSIZED: readonly Oversized[] = [
  { input: "A body of 10 MiB", ...card, body: () => text(REQUEST_BYTES_MAX), expected: tooLarge },
  {
    input: "The same, with no stated length",
    ...card,
    body: () => text(REQUEST_BYTES_MAX),
    chunked: true,
    expected: tooLarge,
  },
  { input: "Evidence of 160 MiB", ...evidence, body: () => text(EVIDENCE_BYTES_MAX), expected: tooLarge },
  {
    input: "Evidence of 1,280 branches",
    ...evidence,
    body: () => JSON.stringify({ candidates: list(TIMES * DOCUMENT_BRANCHES_MAX, {}) }),
    expected: /candidates has 1280 items/,
  },
  {
    input: "Evidence with 2 million faults",
    ...evidence,
    body: () =>
      JSON.stringify({
        candidates: list(DOCUMENT_BRANCHES_MAX, { assertionChanges: list(ASSERTION_CHANGES_MAX, {}) }),
      }),
    expected: /invalid_evidence/,
  },
  {
    input: "Evidence of 5 million empty objects",
    ...evidence,
    body: () => JSON.stringify(list(5e6, {})),
    expected: tooLarge,
  },
  {
    input: "A report on 10,240 named branches",
    route: `report?branches=${list(TIMES * REPORT_BRANCHES_MAX, "b")}`,
    expected: /url_too_long/,
  },
  {
    input: "A card of 2.5 MiB",
    ...card,
    body: () => JSON.stringify({ title: "A", body: text(CARD_BYTES_MAX) }),
    expected: tooLarge,
  },
  {
    input: "A phase of 100,000 cards",
    ...card,
    body: () => JSON.stringify({ title: "A", members: list(TIMES * BOARD_CARDS_MAX, 1) }),
    expected: /members has 100000 items/,
  },
  {
    input: "A plan of 2.5 MiB",
    method: "PUT",
    route: "sessions/s/pending",
    body: () => JSON.stringify({ text: text(PLAN_BYTES_MAX) }),
    expected: tooLarge,
  },
  {
    input: "A setting of 1,000 items",
    method: "PATCH",
    route: "",
    body: () => JSON.stringify({ board: { actors: list(TIMES * SETTING_ITEMS_MAX, "a") } }),
    expected: /actors has 1000 items/,
  },
];

/**
 * Sends the request, and repeats it while the status is 202. The text starts with the count of omitted branches,
 * if any.
 */
export async function send(
  { url, token }: { readonly url: string; readonly token: string },
  repository: string,
  { method, route, chunked }: Oversized,
  body?: Buffer<ArrayBuffer>,
): Promise<{ status: number; text: string }> {
  for (;;) {
    const response = await fetch(url + (route.startsWith("/") ? route : `${repository}/${route}`), {
      method,
      headers: { Authorization: `Bearer ${token}` },
      body: body && chunked ? new Blob([body]).stream() : body,
      duplex: "half",
    });
    const { status, headers } = response;
    const omitted = Number(headers.get("Branchyard-Omitted"));
    const answer = (omitted ? `Omitted ${omitted}. ` : "") + (await response.text());
    if (status !== 202) return { status, text: answer };
  }
}
