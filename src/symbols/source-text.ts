/** Decodes source files, and refuses those that are too large to parse. */
import { decodeText, encodingOf } from "../git/bytes.ts";
import { SOURCE_TOKENS_MAX } from "../limits.ts";

/**
 * Matches roughly one syntax node: a word, an operator, a comment or a short string. Closing marks are
 * skipped.
 */
const TOKEN = /(?:\/\/|# )[^\n]*|\/\*[^*]*|"[^"\n]*"|'[^'\n]*'|[\w$]+|[^\s)\]},;]/g;

export class TooManyTokens extends Error {
  constructor() {
    super(`it has more than ${SOURCE_TOKENS_MAX.toLocaleString("en")} tokens, too many to parse`);
  }
}

/** Decodes UTF-8, or the UTF-16 with a byte order mark that some Windows editors save. */
export function decodeSource(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  return encoding === "utf-8" ? decodeText(bytes) : new TextDecoder(encoding).decode(bytes);
}

/** Refuses source whose syntax tree would not fit in a Worker's memory. */
export function checkTokenCount(text: string): void {
  if (text.length <= SOURCE_TOKENS_MAX) return;
  let count = 0;
  for (TOKEN.lastIndex = 0; TOKEN.test(text); ) if (++count > SOURCE_TOKENS_MAX) throw new TooManyTokens();
}
