/** Cuts Java source into tokens, and moves through them. */
import { SOURCE_TOKENS_MAX } from "../../../../limits.ts";
import type { LineIndex } from "../../../extraction/line-index.ts";
import { DoesNotParse } from "../../../facts.ts";
import { TooManyTokens } from "../../../source-text.ts";
import { wordSet } from "../../word-set.ts";

const KEYWORDS = wordSet(`
  abstract assert boolean break byte case catch char class const continue default do double else enum extends false
  final finally float for goto if implements import instanceof int interface long native new null package private
  protected public return short static strictfp super switch synchronized this throw throws transient true try void
  volatile while
`);

/** Unicode escapes outside literals are taken for letters, which is how people use them. */
const NAME = /(?:[\w$]|[^\0-\x7f\ufeff]|\\u+[\da-fA-F]{4})+/y;
const NUMBER =
  /0[xX][\da-fA-F_.]*(?:[pP][-+]?[\d_]+)?[lLfFdD]?|(?:0[bB])?[\d_.]+(?:[eE][-+]?[\d_]+)?[lLfFdD]?/y;
/** Each `>` is a token of its own, since it may close type arguments. */
const MARK = /\.\.\.|::|->|\+\+|--|&&|\|\||(?:<<|[-+*/%&|^<=!])=?|[>~?:.,;@()[\]{}]/y;
const LINE_END = /[\n\r]|$/g;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

type TokenKind = "name" | "keyword" | "literal" | "mark";

export class JavaTokens {
  /** The index of the next token to read. */
  at = 0;
  readonly texts: string[] = [];
  readonly kinds: TokenKind[] = [];
  readonly starts: number[] = [];
  /** For each opening bracket, the index of the one that closes it. */
  readonly closers = new Map<number, number>();

  constructor(readonly lines: LineIndex) {
    const { text } = lines;
    const open: number[] = [];
    for (let start = skipBlanks(text, 0); start < text.length; ) {
      const [kind, end] = scan(text, start);
      if (end <= start) throw new DoesNotParse(lines.lineAt(start));
      const token = text.slice(start, end);
      const index = this.texts.length;
      if (index > 2 * SOURCE_TOKENS_MAX) throw new TooManyTokens();
      this.texts.push(token);
      this.kinds.push(kind === "name" && KEYWORDS.has(token) ? "keyword" : kind);
      this.starts.push(start);
      if (token === "(" || token === "[" || token === "{") open.push(index);
      else if (token === ")" || token === "]" || token === "}") {
        const opener = open.pop() ?? index;
        if (CLOSERS[this.texts[opener]] !== token) throw new DoesNotParse(lines.lineAt(start));
        this.closers.set(opener, index);
      }
      start = skipBlanks(text, end);
    }
    if (open.length > 0) throw new DoesNotParse(this.lineOf(open[open.length - 1]));
  }

  get done(): boolean {
    return this.at >= this.texts.length;
  }

  /** Returns the text of a token to come, or "" past the end. */
  peek(ahead = 0): string {
    return this.texts[this.at + ahead] ?? "";
  }

  isName(ahead = 0): boolean {
    return this.kinds[this.at + ahead] === "name";
  }

  next(): string {
    if (this.done) this.fail();
    return this.texts[this.at++];
  }

  accept(text: string): boolean {
    if (this.texts[this.at] !== text) return false;
    this.at++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail();
  }

  name(): string {
    return this.isName() ? this.next() : this.fail();
  }

  /** Reads a name such as `java.util.List`, and stops before a dot that no name follows. */
  dottedName(): string {
    let name = this.name();
    while (this.peek() === "." && this.isName(1)) name += this.next() + this.next();
    return name;
  }

  /** Reads one item or more, with `separator` between them. */
  separated<Item>(separator: string, read: () => Item): Item[] {
    const items = [read()];
    while (this.accept(separator)) items.push(read());
    return items;
  }

  /** Reads any number of items between parentheses. */
  parenthesized<Item>(read: () => Item): Item[] {
    this.expect("(");
    const items = this.peek() === ")" ? [] : this.separated(",", read);
    this.expect(")");
    return items;
  }

  /** Returns the index after the token at `index`, or after its closing bracket if it opens one. */
  after(index: number): number {
    return (this.closers.get(index) ?? index) + 1;
  }

  offsetOf(index: number): number {
    return this.starts[index] ?? this.starts.at(-1) ?? 0;
  }

  lineOf(index: number): number {
    return this.lines.lineAt(this.offsetOf(index));
  }

  fail(): never {
    throw new DoesNotParse(this.lineOf(this.at));
  }
}

/** Returns the offset of the next token. A comment that is never closed stays, and is refused as one. */
function skipBlanks(text: string, from: number): number {
  let at = from;
  for (;;) {
    const code = text.charCodeAt(at);
    if (code <= 0x20 || code === 0xfeff) at++;
    else if (text[at] !== "/") return at;
    else if (text[at + 1] === "/") {
      LINE_END.lastIndex = at;
      at = LINE_END.exec(text)?.index ?? text.length;
    } else {
      const end = text[at + 1] === "*" ? text.indexOf("*/", at + 2) : -1;
      if (end < 0) return at;
      at = end + 2;
    }
  }
}

/** Returns the kind and the end of the token at `start`. The end is 0 if there is no token. */
function scan(text: string, start: number): [TokenKind, number] {
  const first = text[start];
  if (first === '"' || first === "'") return ["literal", endOfQuoted(text, start)];
  if (isDigit(first) || (first === "." && isDigit(text[start + 1])))
    return ["literal", endOf(NUMBER, text, start)];
  const end = endOf(NAME, text, start);
  return end ? ["name", end] : ["mark", text.startsWith("/*", start) ? 0 : endOf(MARK, text, start)];
}

function isDigit(character: string): boolean {
  return character >= "0" && character <= "9";
}

function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

function endOfQuoted(text: string, start: number): number {
  const quote = text.startsWith('"""', start) ? '"""' : text[start];
  for (let at = start + quote.length; at < text.length; at++) {
    if (text[at] === "\\") at += /^\\u+005c/i.exec(text.slice(at, at + 8))?.[0].length ?? 1;
    else if (text.startsWith(quote, at)) return at + quote.length;
    else if (text[at] === "\n" && quote.length === 1) break;
  }
  return 0;
}
