/** Finds the faults that every version of Go refuses, from the tokens alone. */
import {
  findLoneOperator,
  findUnbalanced,
  type Lexicon,
  syntaxError,
  type Token,
  tokenize,
} from "../../proof/tokens.ts";
import type { ProvenFault } from "../language.ts";
import { wordSet } from "../word-set.ts";

const LEXICON: Lexicon = [
  ["skip", /[ \t\r]+|\/\/[^\n]*|\/\*[\s\S]*?\*\//],
  ["string", /`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/],
  ["unclosed", /["'`]|\/\*/],
  ["number", /\.?\d(?:[eEpP][-+]|[\w.])*/],
  ["name", /[\p{L}_][\p{L}\p{Nd}_]*/u],
  ["newline", /\n/],
  ["mark", /\.\.\.|\+\+|--|&&|\|\||<-|(?:<<|>>|&\^|[-+*/%&|^<>=!:])=?|[~.,;()[\]{}]/],
];

const BINARY = /^(.*=|[-+*/%&|^<>!.]|&&|\|\||<<|>>|<-)$/;
const DECLARATIONS = wordSet("package import const var type func");
/** After these, a line's end does not end the statement. */
const OPEN_KEYWORDS = wordSet(`
  case chan const default defer else for func go goto if import interface map package range select struct switch
  type var
`);

export function findGoFault(text: string): ProvenFault | undefined {
  const all = /^\/\/(go:build| \+build) .*\bignore\b/m.test(text) ? undefined : tokenize(text, LEXICON);
  if (!all) return undefined;
  const tokens = all.filter(({ kind }) => kind !== "newline");
  return findUnbalanced(tokens) ?? findLoneOperator(tokens, BINARY) ?? findMisplaced(tokens);
}

function findMisplaced(tokens: readonly Token[]): ProvenFault | undefined {
  for (const [index, { kind, text, line, depth }] of tokens.entries()) {
    const previous = tokens[index - 1];
    if (!previous) continue;
    const onNewLine = line > previous.line + previous.text.split("\n").length - 1;
    if (!onNewLine && kind !== "mark" && (previous.kind === "number" || previous.kind === "string"))
      return syntaxError(line, "two values have no operator or comma between them");
    if (!onNewLine || !endsStatement(previous)) continue;
    if (text === "else") return syntaxError(line, "else must be on the line of the } before it");
    if (depth === 0 && text !== ";" && !DECLARATIONS.has(text))
      return syntaxError(line, "a statement stands outside any function");
  }
  return undefined;
}

function endsStatement({ kind, text }: Token): boolean {
  return kind === "mark" ? /^([)\]}]|\+\+|--)$/.test(text) : !OPEN_KEYWORDS.has(text);
}
