/** Cuts Rust into tokens, and pairs its brackets. */
import { LineIndex } from "../../../extraction/line-index.ts";
import { DoesNotParse } from "../../../facts.ts";
import { wordSet } from "../../word-set.ts";

export type TokenKind = "name" | "keyword" | "lifetime" | "number" | "string" | "character" | "mark";

/** The tokens of a text, as lists of equal length. */
export interface Tokens {
  readonly texts: readonly string[];
  readonly kinds: readonly TokenKind[];
  readonly offsets: readonly number[];
  /** For an opening bracket: the index of the one that closes it. For any other token: its own index. */
  readonly ends: readonly number[];
}

/** A fault that no edition of Rust accepts. */
export class BrokenTokens extends DoesNotParse {
  constructor(
    text: string,
    offset: number,
    readonly what: string,
  ) {
    super(new LineIndex(text).lineAt(offset));
  }
}

/** `async`, `dyn`, `gen`, `try` and `union` are left out, since they are names in some editions or places. */
const KEYWORDS = wordSet(`
  _ as break const continue else enum extern false fn for if impl in let loop match mod move mut pub ref return static
  struct trait true type unsafe use where while yield
`);

/** The first lines of a script: a shebang, and a manifest between rows of dashes. */
const PREAMBLE = /\uFEFF?(?:#!(?!\s*\[).*)?(?:\s*^(-{3,})(?!-)[\s\S]*?^\1(?!-))?/my;
const SPACE = /(?:[\s\u0085\u200e\u200f]+|\/\/[^\n]*)+/y;
const COMMENT_EDGE = /\/\*|\*\//g;
const STRING_START = /[bc]?(?:r(#*))?"/y;
const STRING_EDGE = /\\[\s\S]|"/g;
const CHARACTER = /b?'(?:\\(?:u\{[^}]*\}|x..|.)|[^\\'\n])'/suy;
const NAME = /'?(?:r#)?[\p{XID_Start}_]\p{XID_Continue}*/uy;
const NUMBER = /0[box]\w+|\d[\d_]*(?:\.(?![.\p{XID_Start}_])[\d_]*)?(?:[eE][+-]?[\d_]+)?\w*/uy;
const DIGITS = /\d+/y;
/** `<<`, `>>`, `>=`, `&&` and `||` stay two tokens, because types and closures split them. */
const MARK = /::|->|=>|\.\.[.=]?|[-+*/%^&|<=!]=|[!-~]/y;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

export function tokenize(text: string): Tokens {
  const texts: string[] = [];
  const kinds: TokenKind[] = [];
  const offsets: number[] = [];
  const ends: number[] = [];
  const open: number[] = [];
  for (let at = skipSpace(text, endOf(PREAMBLE, text, 0)); at < text.length; ) {
    const [kind, end] = tokenAt(text, at, texts.at(-1) === ".");
    let piece = text.slice(at, end);
    const isKeyword = kind === "name" && KEYWORDS.has(piece);
    if (kind === "name" && piece.startsWith("r#") && !KEYWORDS.has(piece.slice(2))) piece = piece.slice(2);
    const index = texts.length;
    texts.push(piece);
    kinds.push(isKeyword ? "keyword" : kind);
    offsets.push(at);
    ends.push(index);
    if (piece === "(" || piece === "[" || piece === "{") open.push(index);
    else if (piece === ")" || piece === "]" || piece === "}") {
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

/** Returns where a match of the sticky `pattern` at `at` ends, or 0. */
function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

function tokenAt(text: string, at: number, afterDot: boolean): [TokenKind, end: number] {
  const first = text[at];
  // In `pair.0.1` the digits are two fields, and not one fraction.
  if (first >= "0" && first <= "9") return ["number", endOf(afterDot ? DIGITS : NUMBER, text, at)];
  if ("\"'bcr".includes(first)) {
    STRING_START.lastIndex = at;
    const start = STRING_START.exec(text);
    if (start) return ["string", endOfString(text, at, start)];
    const end = endOf(CHARACTER, text, at);
    if (end) return ["character", end];
  }
  const name = first >= "A" || first === "'" ? endOf(NAME, text, at) : 0;
  if (name) return [first === "'" ? "lifetime" : "name", name];
  const mark = endOf(MARK, text, at);
  if (!mark) throw new DoesNotParse(new LineIndex(text).lineAt(at));
  return ["mark", mark];
}

function endOfString(text: string, at: number, [opening, hashes]: RegExpExecArray): number {
  if (hashes === undefined) {
    STRING_EDGE.lastIndex = at + opening.length;
    while (STRING_EDGE.test(text)) {
      const end = STRING_EDGE.lastIndex;
      if (text[end - 1] === '"' && !isEscaped(text, end - 1)) return end;
    }
  } else {
    const close = text.indexOf(`"${hashes}`, at + opening.length);
    if (close >= 0) return close + 1 + hashes.length;
  }
  throw new BrokenTokens(text, at, `${opening} is never closed`);
}

function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === "\\") start--;
  return (at - start) % 2 === 1;
}

/** Skips white space and comments. Block comments nest. */
function skipSpace(text: string, from: number): number {
  let at = endOf(SPACE, text, from) || from;
  while (text.startsWith("/*", at)) {
    COMMENT_EDGE.lastIndex = at + 2;
    for (let depth = 1; depth > 0; ) {
      const edge = COMMENT_EDGE.exec(text);
      if (!edge) throw new BrokenTokens(text, at, "/* is never closed");
      depth += edge[0] === "/*" ? 1 : -1;
    }
    at = endOf(SPACE, text, COMMENT_EDGE.lastIndex) || COMMENT_EDGE.lastIndex;
  }
  return at;
}
