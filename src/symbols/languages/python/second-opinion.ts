/** Finds the faults that every version of Python refuses, from the tokens alone. */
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
  ["skip", /[ \t\f]+|#[^\n]*|\\\n/],
  [
    "string",
    /[A-Za-z]{0,2}(?:"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?!"")(?:\\[\s\S]|[^"\\\n])*"|'(?!'')(?:\\[\s\S]|[^'\\\n])*')/,
  ],
  ["unclosed", /[A-Za-z]{0,2}(?:"""|'''|["'])/],
  ["number", /(?:0[xXoObB][\da-fA-F_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d[\d_]*)?)[jJlL]?/],
  ["name", /[\p{ID_Start}_]\p{ID_Continue}*/u],
  ["newline", /\n/],
  ["mark", /\.\.\.|->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=?|[~`.,;()[\]{}]/],
];

const BINARY = /^(.*=|[-+%&|^<>.]|\/\/|<<|>>|->)$/;
const HEADERS = wordSet("if elif else for while try except finally with def class async");
/** With `print` and `exec`, which were statements in Python 2. */
const KEYWORDS = wordSet(`
  and as assert async await break class continue def del elif else except exec finally for from global if import
  in is lambda nonlocal not or pass print raise return try while with yield
`);

export function findPythonFault(text: string): ProvenFault | undefined {
  const all = tokenize(`${text}\n`, LEXICON);
  if (!all || all.some(mayNestQuotes)) return undefined;
  const tokens = all.filter(({ kind, depth }) => kind !== "newline" || depth === 0);
  const lines = logicalLines(tokens);
  return (
    findUnbalanced(tokens) ??
    findLoneOperator(tokens, BINARY) ??
    lines.map(findFaultInLine).find(Boolean) ??
    findBadIndent(lines, text)
  );
}

/** Whether a token may be only the start of a formatted string, whose fields can hold quotes and line ends. */
function mayNestQuotes({ kind, text }: Token): boolean {
  if (!/^[rR]?[fFtT][rR]?["']/.test(text)) return false;
  return kind === "unclosed" || text.split("{").length > text.split("}").length;
}

function logicalLines(tokens: readonly Token[]): Token[][] {
  const lines: Token[][] = [[]];
  for (const token of tokens) {
    if (token.kind === "newline") lines.push([]);
    else lines[lines.length - 1].push(token);
  }
  return lines.filter(({ length }) => length > 0);
}

function findFaultInLine(tokens: readonly Token[]): ProvenFault | undefined {
  const [{ text: first, line }, second] = tokens;
  if ((first === "def" || first === "class") && second?.kind !== "name")
    return syntaxError(line, `${first} has no name`);
  if (
    HEADERS.has(first) &&
    first !== "async" &&
    !tokens.some(({ text, depth }) => text === ":" && depth === 0)
  )
    return syntaxError(line, `${first} lacks its colon`);
  const isOperand = ({ kind, text }: Token): boolean => kind !== "mark" && !KEYWORDS.has(text);
  const crowded = tokens.find((token, index) => {
    const [earlier, previous] = [tokens[index - 2], tokens[index - 1]];
    if (!previous || !isOperand(previous) || !isOperand(token)) return false;
    // The name that starts a statement may be a soft keyword, such as `match` or `type`.
    const mayBeKeyword = previous.kind === "name" && (!earlier || /^[:;]$/.test(earlier.text));
    // A short keyword that touches a string, as in `x or"y"`, is read as that string's prefix.
    const joins = token.kind === "string" && (previous.kind === "string" || /^\w/.test(token.text));
    return !mayBeKeyword && !joins && !/^(if|in|is|or|as)["']/.test(previous.text);
  });
  return crowded && syntaxError(crowded.line, "two values have no operator or comma between them");
}

function findBadIndent(lines: readonly (readonly Token[])[], text: string): ProvenFault | undefined {
  const indents = lines.map(([{ offset }]) => text.slice(text.lastIndexOf("\n", offset) + 1, offset));
  // Versions differ on how tabs and spaces compare, and a backslash can carry an indent over to the next line.
  if (!/^( *|\t*)$/.test(indents.join("")) || /^[ \t]*\\$/m.test(text)) return undefined;
  const levels = [0];
  for (const [index, [{ line }]] of lines.entries()) {
    const { length } = indents[index];
    const opensBlock = lines[index - 1]?.at(-1)?.text === ":";
    if (opensBlock !== length > levels[levels.length - 1])
      return syntaxError(line, opensBlock ? "a block is not indented" : "the indent is unexpected");
    if (opensBlock) levels.push(length);
    else if (levels.includes(length)) levels.length = levels.indexOf(length) + 1;
    else return syntaxError(line, "the indent matches no outer block");
  }
  const last = lines.at(-1)?.at(-1);
  return last?.text === ":" ? syntaxError(last.line, "a block is empty") : undefined;
}
