/** Cuts Python source into tokens, with the indents and the fields of formatted strings among them. */
import { wordSet } from "../../word-set.ts";

/** Thrown by the scanner and the parser. It is no `Error`, since the parser tries some forms in turn. */
export class PythonRefusal {
  constructor(readonly offset: number) {}
}

/**
 * The kind of a keyword or a mark is its text. The other kinds are in capitals. A formatted string is `FORMAT`, its
 * fields in braces, and `FORMAT_END`.
 */
export interface PythonTokens {
  readonly kinds: string[];
  readonly starts: number[];
  readonly ends: number[];
}

/** Maps a text to the one copy of it, so that kinds compare quickly. */
const interned = (words: string) => new Map([...wordSet(words)].map((word) => [word, word]));

const KEYWORDS = interned(`
  False None True and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield
`);
const KEYWORD_LENGTH_MAX = 8;
const MARKS = interned(`
  ... -> := == != <= >= < > = . , : ; ~ ! ( ) [ ] { } + - * / % & | ^ @ ** // << >>
  += -= *= /= %= &= |= ^= @= **= //= <<= >>=
`);

const NAME = /[\p{XID_Start}_]\p{XID_Continue}*/uy;
const NUMBER =
  /0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|(?:\d(?:_?\d)*(?:\.(?:\d(?:_?\d)*)?)?|\.\d(?:_?\d)*)(?:e[-+]?\d(?:_?\d)*)?j?/iy;
const OLD_OCTAL = /^0[\d_]*[1-9][\d_]*$/;
const STRING_PREFIX = /^(?:[rubft]|r[bft]|[bft]r)$/i;
const REST_OF_LINE = /[^\r\n]*/y;
const CONVERSION = /![sra]\s*/y;
/** For each kind of quote, matches the text that can neither end a string nor start an escape. */
const PLAIN_TEXT: Readonly<Record<string, RegExp>> = {
  '"': /[^"\\\r\n]*/y,
  "'": /[^'\\\r\n]*/y,
  '"""': /[^"\\]*/y,
  "'''": /[^'\\]*/y,
};
const TAB_WIDTH = 8;

export function scan(text: string): PythonTokens {
  const scanner = new Scanner(text);
  scanner.file();
  return scanner;
}

function endOfRun(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : text.length;
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function isLetter(code: number): boolean {
  return ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a) || code === 0x5f;
}

function isLineEnd(character: string): boolean {
  return character === "\n" || character === "\r";
}

class Scanner implements PythonTokens {
  readonly kinds: string[] = [];
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  #at = 0;
  /** How many brackets are open. */
  #depth = 0;
  /** Each open indent, with a tab as eight columns and as one. Python wants both to tell the same. */
  readonly #indents = [[0, 0]];

  constructor(private readonly text: string) {}

  file(): void {
    const { text } = this;
    if (text[0] === "\uFEFF") this.#at++;
    while (this.#startLine()) {
      for (this.#skipSpace(); this.#at < text.length && !isLineEnd(text[this.#at]); this.#skipSpace())
        this.#token();
      this.#add("NEWLINE", this.#at);
    }
    while (this.#indents.pop()?.[0]) this.#add("DEDENT", this.#at);
    this.#add("END", this.#at);
  }

  #add(kind: string, end: number): void {
    this.kinds.push(kind);
    this.starts.push(this.#at);
    this.ends.push(end);
    this.#at = end;
  }

  #endOf(pattern: RegExp): number {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.text)) throw new PythonRefusal(this.#at);
    return pattern.lastIndex;
  }

  /** Moves to the first token of the next line that has one, and returns whether there is such a line. */
  #startLine(): boolean {
    let [wide, narrow] = [0, 0];
    for (; this.#at < this.text.length; this.#at++) {
      const character = this.text[this.#at];
      if (character === " " || character === "\t") {
        wide += character === " " ? 1 : TAB_WIDTH - (wide % TAB_WIDTH);
        narrow++;
      } else if (isLineEnd(character) || character === "\f") wide = narrow = 0;
      else if (character === "\\" && wide === 0) this.#at = this.#afterContinuation() - 1;
      else {
        this.#skipSpace();
        if (this.#at < this.text.length && !isLineEnd(this.text[this.#at])) break;
        wide = narrow = 0;
      }
    }
    if (this.#at >= this.text.length) return false;
    const indents = this.#indents;
    const innermost = (): number[] => indents[indents.length - 1];
    if (wide > innermost()[0] && narrow > innermost()[1]) {
      indents.push([wide, narrow]);
      this.#add("INDENT", this.#at);
    }
    for (; wide < innermost()[0]; indents.pop()) this.#add("DEDENT", this.#at);
    if (wide !== innermost()[0] || narrow !== innermost()[1]) throw new PythonRefusal(this.#at);
    return true;
  }

  #afterContinuation(): number {
    const end = this.#at + (this.text.startsWith("\r\n", this.#at + 1) ? 3 : 2);
    if (!isLineEnd(this.text[this.#at + 1]) || end >= this.text.length) throw new PythonRefusal(this.#at);
    return end;
  }

  /** Skips space and comments, and inside brackets also the line ends. */
  #skipSpace(): void {
    for (;;) {
      const character = this.text[this.#at];
      if (character === " " || character === "\t" || character === "\f") this.#at++;
      else if (character === "#") this.#at = this.#endOf(REST_OF_LINE);
      else if (character === "\\") this.#at = this.#afterContinuation();
      else if (this.#depth > 0 && isLineEnd(character)) this.#at++;
      else return;
    }
  }

  #token(): void {
    const { text } = this;
    const at = this.#at;
    const code = text.charCodeAt(at);
    if (isLetter(code) || code > 0x7f) this.#word();
    else if (isDigit(code) || (text[at] === "." && isDigit(text.charCodeAt(at + 1)))) {
      const end = this.#endOf(NUMBER);
      if (text[at] === "0" && OLD_OCTAL.test(text.slice(at, end))) throw new PythonRefusal(at);
      this.#add("NUMBER", end);
    } else if (text[at] === '"' || text[at] === "'") this.#string("");
    else this.#mark();
  }

  #word(): void {
    const { text } = this;
    let end = this.#at;
    let code = text.charCodeAt(end);
    while (isLetter(code) || isDigit(code)) code = text.charCodeAt(++end);
    if (code > 0x7f) end = this.#endOf(NAME);
    const word = end - this.#at > KEYWORD_LENGTH_MAX ? "" : text.slice(this.#at, end);
    if ((text[end] === '"' || text[end] === "'") && STRING_PREFIX.test(word))
      this.#string(word.toLowerCase());
    else this.#add(KEYWORDS.get(word) ?? "NAME", end);
  }

  #mark(): void {
    const { text } = this;
    const at = this.#at;
    const mayBeLonger = text[at + 1] === "=" || text[at + 1] === text[at] || text[at + 1] === ">";
    const long = mayBeLonger
      ? (MARKS.get(text.slice(at, at + 3)) ?? MARKS.get(text.slice(at, at + 2)))
      : undefined;
    const mark = long ?? MARKS.get(text[at]);
    if (mark === "(" || mark === "[" || mark === "{") this.#depth++;
    else if (mark === ")" || mark === "]" || mark === "}") this.#depth--;
    if (!mark || this.#depth < 0) throw new PythonRefusal(at);
    this.#add(mark, at + mark.length);
  }

  #string(prefix: string): void {
    const { text } = this;
    const open = this.#at + prefix.length;
    const triple = text[open].repeat(3);
    const quote = text.startsWith(triple, open) ? triple : text[open];
    let at = open + quote.length;
    if (prefix.includes("f") || prefix.includes("t")) {
      this.#add("FORMAT", at);
      this.#formatted(quote, prefix.includes("r"), false);
      this.#add("FORMAT_END", this.#at + quote.length);
      return;
    }
    const plain = PLAIN_TEXT[quote];
    for (at = endOfRun(plain, text, at); !text.startsWith(quote, at); at = endOfRun(plain, text, at + 1)) {
      if (at >= text.length || isLineEnd(text[at])) throw new PythonRefusal(open);
      if (text[at] === "\\") at += text.startsWith("\r\n", at + 1) ? 2 : 1;
    }
    this.#add("STRING", at + quote.length);
  }

  /** Reads a formatted string up to its closing quote, or a field's format up to the field's closing brace. */
  #formatted(quote: string, isRaw: boolean, inFormat: boolean): void {
    const { text } = this;
    const start = this.#at;
    for (;;) {
      const at = this.#at;
      const character = text[at];
      if (inFormat ? character === "}" : text.startsWith(quote, at)) return;
      const isCut = quote.length === 1 && isLineEnd(character) && !inFormat;
      if (at >= text.length || isCut || text.startsWith(quote, at)) throw new PythonRefusal(start);
      if (character === "\\") this.#at = this.#afterEscape(isRaw);
      else if (character !== "{" && character !== "}") this.#at++;
      else if (!inFormat && text[at + 1] === character) this.#at += 2;
      else if (character === "}") throw new PythonRefusal(at);
      else this.#field(quote, isRaw);
    }
  }

  #afterEscape(isRaw: boolean): number {
    const { text } = this;
    const next = this.#at + 1;
    if (!isRaw && text.startsWith("N{", next)) return text.indexOf("}", next) + 1 || text.length;
    if (text[next] === "{" || text[next] === "}") return next;
    return next + (text.startsWith("\r\n", next) ? 2 : 1);
  }

  /** The fields in a field's format follow it as if they were the string's own. */
  #field(quote: string, isRaw: boolean): void {
    const { text } = this;
    this.#mark();
    const depth = this.#depth;
    for (this.#skipSpace(); ; this.#skipSpace()) {
      const character = text[this.#at];
      const ends =
        character === "}" || character === ":" || (character === "!" && text[this.#at + 1] !== "=");
      if (ends && this.#depth === depth) break;
      if (this.#depth < depth) throw new PythonRefusal(this.#at);
      this.#token();
    }
    this.#depth--;
    this.#add("}", this.#at);
    if (text[this.#at] === "!") this.#at = this.#endOf(CONVERSION);
    if (text[this.#at] === ":") this.#formatted(quote, isRaw, true);
    if (text[this.#at] !== "}") throw new PythonRefusal(this.#at);
    this.#at++;
  }
}
