/** The request headers that change how an answer is given. */

export const WAIT_SECONDS_DEFAULT = 20;
export const WAIT_SECONDS_MAX = 60;

/** Returns how long to work before answering 202, from `Prefer: wait=<seconds>` (RFC 7240). */
export function preferredWaitMs(prefer = ""): number {
  const seconds = /(?:^|,)\s*wait\s*=\s*"?(\d*\.?\d+)"?\s*(?:[,;]|$)/i.exec(prefer)?.[1];
  return Math.round(Math.min(Number(seconds ?? WAIT_SECONDS_DEFAULT), WAIT_SECONDS_MAX) * 1000);
}

/** Compares with `If-None-Match` weakly, because Cloudflare weakens the tag of an answer that it compresses. */
export function matchesEtag(ifNoneMatch: string | undefined, tag: string): boolean {
  const held = (ifNoneMatch ?? "").split(",").map((entry) => entry.trim().replace(/^(?:W\/)?"(.*)"$/, "$1"));
  return held.includes(tag) || ifNoneMatch?.trim() === "*";
}
