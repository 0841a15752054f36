/** A position among a file's tokens. */
import { LineIndex } from "../../../extraction/line-index.ts";
import { DoesNotParse } from "../../../facts.ts";
import { type TokenKind, type Tokens, tokenize } from "./tokens.ts";

export class RustCursor {
  readonly tokens: Tokens;
  readonly lines: LineIndex;
  /** The index of the next token. */
  at = 0;

  constructor(text: string) {
    this.tokens = tokenize(text);
    this.lines = new LineIndex(text);
  }

  /** Returns the text of a token, which is empty at the end of the file. */
  peek(ahead = 0): string {
    return this.tokens.texts[this.at + ahead] ?? "";
  }

  kind(ahead = 0): TokenKind | undefined {
    return this.tokens.kinds[this.at + ahead];
  }

  is(text: string, ahead = 0): boolean {
    return this.tokens.texts[this.at + ahead] === text;
  }

  /** Whether a token follows the one before it with no space between. */
  touches(ahead: number): boolean {
    return this.offset(this.at + ahead) === this.offset(this.at + ahead - 1) + this.peek(ahead - 1).length;
  }

  offset(index: number): number {
    return this.tokens.offsets[index] ?? this.lines.text.length;
  }

  line(index: number): number {
    return this.lines.lineAt(this.offset(index));
  }

  next(): string {
    return this.tokens.texts[this.at++] ?? this.fail();
  }

  eat(text: string): boolean {
    const found = this.is(text);
    if (found) this.at++;
    return found;
  }

  expect(text: string): void {
    if (!this.eat(text)) this.fail();
  }

  name(): string {
    return this.kind() === "name" ? this.next() : this.fail();
  }

  /** The index of the bracket that closes the next token. */
  get closer(): number {
    return this.tokens.ends[this.at] ?? this.fail();
  }

  /** Skips one token, or a pair of brackets with all that is between them. */
  skip(): void {
    this.at = this.closer + 1;
  }

  /** Reads entries with commas between them, up to and including `close`. */
  list<Entry>(close: string, entry: (index: number) => Entry): Entry[] {
    const entries: Entry[] = [];
    while (!this.eat(close)) {
      entries.push(entry(entries.length));
      if (!this.is(close)) this.expect(",");
    }
    return entries;
  }

  /** Returns the text of some tokens, with nothing between them. */
  spelling(start: number, end = this.at): string {
    return this.tokens.texts.slice(start, end).join("");
  }

  /** Returns the names among some tokens. */
  names(start: number, end: number): string[] {
    const { texts, kinds } = this.tokens;
    return texts.slice(start, end).filter((_, index) => kinds[start + index] === "name");
  }

  fail(): never {
    throw new DoesNotParse(this.line(Math.min(this.at, this.tokens.texts.length - 1)));
  }
}
