/** Cuts Go source into tokens, with the semicolons that the ends of lines stand for. */
import type { LineIndex } from "../../../extraction/line-index.ts";
import { DoesNotParse } from "../../../facts.ts";
import { wordSet } from "../../word-set.ts";
import type { GoName } from "./nodes.ts";

const KEYWORDS = wordSet(`
  break case chan const continue default defer else fallthrough for func go goto if import interface map package
  range return select struct switch type var
`);
const ENDS_STATEMENT = wordSet(
  "name int float imaginary rune string break continue fallthrough return ++ -- ) ] }",
);

const NAME = /[\p{L}_][\p{L}\p{Nd}_]*/uy;
const NUMBER =
  /(?:0x[\da-f_]*(?:\.[\da-f_]*)?(?:p[-+]?[\d_]+)?|0b[01_]+|0o[0-7_]+|(?:\d[\d_]*(?:\.[\d_]*)?|\.\d[\d_]*)(?:e[-+]?[\d_]+)?)i?/iy;
const ESCAPE = String.raw`\\(?:[abfnrtv\\'"]|[0-7]{3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})`;
const STRING = new RegExp(String.raw`"[^"\\\n]*(?:${ESCAPE}[^"\\\n]*)*"|\x60[^\x60]*\x60`, "y");
const RUNE = new RegExp(String.raw`'(?:[^'\\\n]|${ESCAPE})'`, "uy");
const COMMENT = /\/\/[^\n]*|\/\*[\s\S]*?\*\//y;
const MARK = /[,;()[\]{}~]|\.\.\.|\.|\+\+|--|&&|\|\||<-|(?:<<|>>|&\^|[-+*/%&|^<>=!:])=?/y;

/** A cursor over the tokens. The kind of a keyword or a mark is its text. */
export class GoTokens {
  readonly #kinds: string[] = [];
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  #index = 0;

  constructor(private readonly lines: LineIndex) {
    const { text } = lines;
    let at = 0;
    while (at < text.length) {
      const character = text[at];
      if (character === "\n") this.#endLine(at++);
      else if (character === " " || character === "\t" || character === "\r") at++;
      else at = this.#scan(text, at);
    }
    this.#endLine(text.length);
    this.#add("end", text.length, text.length);
  }

  get kind(): string {
    return this.#kinds[this.#index];
  }

  get start(): number {
    return this.#starts[this.#index];
  }

  /** Where the token before the current one ends. */
  get end(): number {
    return this.#ends[this.#index - 1];
  }

  peek(distance = 1): string {
    return this.#kinds[this.#index + distance] ?? "end";
  }

  /** Moves past the current token, and returns its text. */
  take(): string {
    if (this.kind === "end") this.refuse();
    return this.lines.text.slice(this.start, this.#ends[this.#index++]);
  }

  accept(kind: string): boolean {
    if (this.kind !== kind) return false;
    this.#index++;
    return true;
  }

  expect(kind: string): void {
    if (!this.accept(kind)) this.refuse();
  }

  name(): GoName {
    if (this.kind !== "name") this.refuse();
    return { is: "name", start: this.start, text: this.take(), end: this.end };
  }

  /** Reads items up to the mark `closer`, which it moves past. The last item needs no separator. */
  list<Item>(separator: string, closer: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.accept(closer)) {
      items.push(item());
      if (this.kind !== closer) this.expect(separator);
    }
    return items;
  }

  refuse(offset = this.start): never {
    throw new DoesNotParse(this.lines.lineAt(offset));
  }

  /** Reads one token or comment, and returns its end. What is neither ends the tokens, and no rule accepts it. */
  #scan(text: string, at: number): number {
    const pattern = patternAt(text, at);
    pattern.lastIndex = at;
    if (!pattern.test(text)) return this.#add("illegal", at, text.length);
    const end = pattern.lastIndex;
    if (pattern === STRING || pattern === RUNE)
      return this.#add(pattern === RUNE ? "rune" : "string", at, end);
    const piece = text.slice(at, end);
    if (pattern === NAME) return this.#add(KEYWORDS.has(piece) ? piece : "name", at, end);
    if (pattern !== COMMENT) return this.#add(pattern === MARK ? piece : kindOfNumber(piece), at, end);
    if (piece.includes("\n")) this.#endLine(at);
    return end;
  }

  #endLine(at: number): void {
    if (ENDS_STATEMENT.has(this.#kinds[this.#kinds.length - 1])) this.#add(";", at, at);
  }

  #add(kind: string, start: number, end: number): number {
    this.#kinds.push(kind);
    this.#starts.push(start);
    this.#ends.push(end);
    return end;
  }
}

function patternAt(text: string, at: number): RegExp {
  const first = text[at];
  const second = text[at + 1];
  if ((first >= "a" && first <= "z") || (first >= "A" && first <= "Z") || first === "_" || first > "~")
    return NAME;
  if ((first >= "0" && first <= "9") || (first === "." && second >= "0" && second <= "9")) return NUMBER;
  if (first === '"' || first === "`") return STRING;
  if (first === "'") return RUNE;
  return first === "/" && (second === "/" || second === "*") ? COMMENT : MARK;
}

function kindOfNumber(text: string): string {
  if (text.endsWith("i")) return "imaginary";
  return (/^0x/i.test(text) ? /p/i : /[.e]/i).test(text) ? "float" : "int";
}
