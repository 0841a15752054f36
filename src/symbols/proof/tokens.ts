/**
 * A second opinion that needs no grammar. It cuts a text into tokens, and knows only faults that no version of
 * the language could accept, such as a bracket that is never closed.
 */
import type { ProvenFault } from "../languages/language.ts";

export interface Token {
  /** `unclosed` is the start of a string or comment that has no end. */
  readonly kind: "string" | "unclosed" | "number" | "name" | "newline" | "mark";
  readonly text: string;
  readonly offset: number;
  readonly line: number;
  /** How many brackets are open before it. */
  readonly depth: number;
}

/** The pattern of each kind of token, in the order in which they are tried. `skip` is space and comments. */
export type Lexicon = readonly (readonly [kind: Token["kind"] | "skip", pattern: RegExp])[];

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

export function syntaxError(line: number, what: string): ProvenFault {
  return { line, why: `syntax error: ${what}` };
}

/** Returns a text's tokens, or `undefined` if it holds something that the lexicon does not know. */
export function tokenize(text: string, lexicon: Lexicon): Token[] | undefined {
  const pattern = new RegExp(lexicon.map(([, { source }]) => `(${source})`).join("|"), "uy");
  const tokens: Token[] = [];
  for (let [offset, line, depth] = [0, 1, 0]; offset < text.length; offset = pattern.lastIndex) {
    const match = pattern.exec(text);
    if (!match) return undefined;
    const [[kind], [piece]] = [lexicon[match.indexOf(match[0], 1) - 1], match];
    if (kind !== "skip") tokens.push({ kind, text: piece, offset, line, depth });
    if (kind === "unclosed") break;
    if (kind === "mark") depth += piece in CLOSERS ? 1 : isCloser(piece) ? -1 : 0;
    if (piece.includes("\n")) line += piece.split("\n").length - 1;
  }
  return tokens;
}

/** Finds a string, a comment or a bracket that is not closed as it should be. */
export function findUnbalanced(tokens: readonly Token[]): ProvenFault | undefined {
  const open: Token[] = [];
  for (const token of tokens) {
    const { kind, text, line } = token;
    if (kind === "unclosed") return syntaxError(line, `${text} is never closed`);
    if (kind !== "mark") continue;
    if (text in CLOSERS) open.push(token);
    else if (isCloser(text)) {
      const opener = open.pop();
      if (!opener) return syntaxError(line, `${text} closes nothing`);
      if (CLOSERS[opener.text] !== text)
        return syntaxError(line, `${text} does not close the ${opener.text} of line ${opener.line}`);
    }
  }
  const last = open.at(-1);
  return last && syntaxError(last.line, `${last.text} is never closed`);
}

/** Finds an operator that matches `binary` and has no operand after it, or a comma with none before it. */
export function findLoneOperator(tokens: readonly Token[], binary: RegExp): ProvenFault | undefined {
  for (const [index, { kind, text, line }] of tokens.entries()) {
    if (kind !== "mark") continue;
    const next = tokens.at(index + 1)?.text;
    if (binary.test(text) && (next === undefined || /^([)\]},;\n]|[=!:]?=)$/.test(next)))
      return syntaxError(line, `nothing follows ${text}`);
    if (next === "," && (text === "," || text in CLOSERS))
      return syntaxError(line, "a comma follows nothing");
  }
  return undefined;
}

function isCloser(text: string): boolean {
  return text === ")" || text === "]" || text === "}";
}
