/** Finds the faults that every version of Java refuses, from the tokens alone. */

import type { DoesNotParse } from "../../facts.ts";
import {
  findLoneOperator,
  findUnbalanced,
  type Lexicon,
  syntaxError,
  type Token,
  tokenize,
} from "../../proof/tokens.ts";
import type { ProvenFault } from "../language.ts";

/** A Unicode escape outside a literal may stand for any mark, so the lexicon does not know it. */
const LEXICON: Lexicon = [
  ["skip", /\s+|\/\/[^\n]*|\/\*[\s\S]*?\*\//],
  ["string", /"""(?:\\[\s\S]|[^\\])*?"""|"(?!"")(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/],
  ["unclosed", /"""|["']|\/\*/],
  ["number", /\.?\d(?:[eEpP][-+]|[\w.])*/],
  ["name", /[\p{L}_$][\p{L}\p{Nd}_$]*/u],
  ["mark", /\.\.\.|::|->|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=?|[~?:.,;@()[\]{}]/],
];

/** `*` and `>` may end an import and a type. */
const BINARY = /^(.*=|[-+/%&|^!.]|&&|\|\|)$/;
const STATEMENT_START = /^(if|for|return|throw|try|import|public|private|protected)$/;

export function findJavaFault(text: string, refusal: DoesNotParse): ProvenFault | undefined {
  const tokens = /\\u+00(0a|0d|22|27|2a|2f|5c)|\\\{/i.test(text) ? undefined : tokenize(text, LEXICON);
  if (!tokens) return undefined;
  // An array's initializer may hold a comma and nothing else.
  const plain = tokens.filter((token, index) => token.text !== "," || tokens[index - 1]?.text !== "{");
  return findUnbalanced(tokens) ?? findLoneOperator(plain, BINARY) ?? findLostSemicolon(tokens, refusal.line);
}

/** Finds a literal or a call that ends its line, where the next line starts with a word that cannot go on from it. */
function findLostSemicolon(tokens: readonly Token[], refusedLine: number): ProvenFault | undefined {
  const index = tokens.findIndex(({ line }) => line >= refusedLine);
  const [previous, token] = [tokens[index - 1], tokens[index]];
  if (!previous || token.kind !== "name" || /^(instanceof|when)$/.test(token.text)) return undefined;
  const endsValue = previous.kind === "number" || previous.kind === "string";
  const isLost =
    endsValue || (previous.text === ")" && STATEMENT_START.test(token.text) && endsCall(tokens, index - 1));
  return isLost ? syntaxError(previous.line, "a semicolon is missing") : undefined;
}

/** Whether the parenthesis at `close` ends a call, and not a condition or an annotation. */
function endsCall(tokens: readonly Token[], close: number): boolean {
  let at = close - 1;
  while (at > 0 && tokens[at].depth >= tokens[close].depth) at--;
  if (tokens[at - 1]?.kind !== "name" || /^(if|for|while)$/.test(tokens[at - 1].text)) return false;
  for (at--; tokens[at - 1]?.text === "."; ) at -= 2;
  return tokens[at - 1]?.text !== "@";
}
