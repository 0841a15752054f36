/** Cuts Rust into tokens, and pairs its brackets. */
import { LineIndex } from "../../../extraction/line-index.ts";
import { DoesNotParse } from "../../../facts.ts";
import { wordSet } from "../../word-set.ts";
import {
  APOSTROPHE,
  BrokenTokens,
  endOf,
  endOfCharacter,
  endOfPreamble,
  endOfString,
  HASH,
  LAST_ASCII,
  QUOTE,
  skipSpace,
} from "./scanning.ts";

export type TokenKind = "name" | "keyword" | "lifetime" | "number" | "string" | "character" | "mark";

/** The tokens of a text, as lists of equal length. */
export interface Tokens {
  readonly texts: readonly string[];
  readonly kinds: readonly TokenKind[];
  readonly offsets: readonly number[];
  /** For an opening bracket: the index of the one that closes it. For any other token: its own index. */
  readonly ends: readonly number[];
}

/** `async`, `dyn`, `gen`, `try` and `union` are left out, since they are names in some editions or places. */
const KEYWORDS = wordSet(`
  _ as break const continue else enum extern false fn for if impl in let loop match mod move mut pub ref return static
  struct trait true type unsafe use where while yield
`);

const STRING_START = /[bc]?(?:r(#*))?"/y;
const NAME = /'?(?:r#)?[\p{XID_Start}_]\p{XID_Continue}*/uy;
const NUMBER = /0[box]\w+|\d[\d_]*(?:\.(?![.\p{XID_Start}_])[\d_]*)?(?:[eE][+-]?[\d_]+)?\w*/uy;
const DIGITS = /\d+/y;
/** `<<`, `>>`, `>=`, `&&` and `||` stay two tokens, because types and closures split them. */
const LONG_MARKS = [
  "...",
  "..=",
  "..",
  "::",
  "->",
  "=>",
  "-=",
  "+=",
  "*=",
  "/=",
  "%=",
  "^=",
  "&=",
  "|=",
  "<=",
  "==",
  "!=",
];
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

const [OTHER, LETTER, DIGIT, MARK, OPENER, CLOSER] = [0, 1, 2, 3, 4, 5];
const ASCII = Array.from({ length: LAST_ASCII + 1 }, (_, code) => String.fromCharCode(code));
/** The class of each ASCII character. Nearly all tokens are told by it, with no regular expression. */
const CLASSES = Uint8Array.from(ASCII, (character) => {
  if (/\w/.test(character)) return /\d/.test(character) ? DIGIT : LETTER;
  if ("([{".includes(character)) return OPENER;
  if (")]}".includes(character)) return CLOSER;
  return /[!#-&*-~]/.test(character) ? MARK : OTHER;
});
const LONG_MARKS_BY_START = ASCII.map((first) => LONG_MARKS.filter((mark) => mark.startsWith(first)));

export function tokenize(text: string): Tokens {
  const texts: string[] = [];
  const kinds: TokenKind[] = [];
  const offsets: number[] = [];
  const ends: number[] = [];
  const open: number[] = [];
  for (let at = skipSpace(text, endOfPreamble(text)); at < text.length; ) {
    const code = text.charCodeAt(at);
    const group = code > LAST_ASCII ? OTHER : CLASSES[code];
    const index = texts.length;
    let kind: TokenKind = "mark";
    let piece: string;
    let end = group === LETTER ? endOfPlainName(text, at) : 0;
    if (end) {
      piece = text.slice(at, end);
      kind = KEYWORDS.has(piece) ? "keyword" : "name";
    } else if (group >= MARK) {
      piece = group === MARK ? markAt(text, at, code) : ASCII[code];
      end = at + piece.length;
    } else {
      [kind, end] = rareTokenAt(text, at, index > 0 && texts[index - 1] === ".");
      piece = text.slice(at, end);
      if (kind === "name" && KEYWORDS.has(piece)) kind = "keyword";
      else if (kind === "name" && piece.startsWith("r#") && !KEYWORDS.has(piece.slice(2)))
        piece = piece.slice(2);
    }
    texts.push(piece);
    kinds.push(kind);
    offsets.push(at);
    ends.push(index);
    if (group === OPENER) open.push(index);
    else if (group === CLOSER) {
      const opener = open.pop();
      if (opener === undefined) throw new BrokenTokens(text, at, `${piece} closes nothing`);
      if (CLOSERS[texts[opener]] !== piece) {
        const line = new LineIndex(text).lineAt(offsets[opener]);
        throw new BrokenTokens(text, at, `${piece} does not close the ${texts[opener]} of line ${line}`);
      }
      ends[opener] = index;
    }
    at = skipSpace(text, end);
  }
  const last = open.pop();
  if (last !== undefined) throw new BrokenTokens(text, offsets[last], `${texts[last]} is never closed`);
  return { texts, kinds, offsets, ends };
}

/** Returns 0 for a name that is not all ASCII, or that may be the prefix of a literal or of a raw name. */
function endOfPlainName(text: string, from: number): number {
  for (let at = from + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > LAST_ASCII || code === QUOTE || code === APOSTROPHE || code === HASH) return 0;
    if (CLASSES[code] !== LETTER && CLASSES[code] !== DIGIT) return at;
  }
  return text.length;
}

function markAt(text: string, at: number, code: number): string {
  for (const mark of LONG_MARKS_BY_START[code])
    if (text[at + 1] === mark[1] && (mark.length === 2 || text[at + 2] === mark[2])) return mark;
  return ASCII[code];
}

function rareTokenAt(text: string, at: number, afterDot: boolean): [TokenKind, end: number] {
  const first = text[at];
  // In `pair.0.1` the digits are two fields, and not one fraction.
  if (first >= "0" && first <= "9") return ["number", endOf(afterDot ? DIGITS : NUMBER, text, at)];
  if (first === '"') return ["string", endOfString(text, at, at)];
  STRING_START.lastIndex = at;
  const start = STRING_START.exec(text);
  if (start) return ["string", endOfString(text, at, at + start[0].length - 1, start[1])];
  const character = endOfCharacter(text, at);
  if (character) return ["character", character];
  const name = endOf(NAME, text, at);
  if (name) return [first === "'" ? "lifetime" : "name", name];
  if (first === "'") return ["mark", at + 1];
  throw new DoesNotParse(new LineIndex(text).lineAt(at));
}
