/** Tells what kind of expression or operator comes next. */
import { isPrimitive } from "../model.ts";
import type { JavaReader } from "./reader.ts";
import type { JavaTokens } from "./tokens.ts";
import { endOfType } from "./types.ts";

/** Joins the tokens of an operator that starts with `>`. */
export function peekOperator(tokens: JavaTokens): string {
  let operator = tokens.peek();
  const touches = (): boolean =>
    tokens.starts[tokens.at + operator.length] === tokens.starts[tokens.at] + operator.length;
  while (
    operator.endsWith(">") &&
    operator !== "->" &&
    touches() &&
    /^[>=]$/.test(tokens.peek(operator.length))
  )
    operator += tokens.peek(operator.length);
  return operator;
}

export function skipOperator(tokens: JavaTokens, operator: string): void {
  tokens.at += operator[0] === ">" ? operator.length : 1;
}

export function startsCast(tokens: JavaTokens): boolean {
  const { texts, kinds, at } = tokens;
  if (texts[at] !== "(") return false;
  let end = endOfType(tokens, at + 1);
  while (texts[end] === "&") end = endOfType(tokens, end + 1);
  if (texts[end] !== ")") return false;
  const next = texts[end + 1];
  return (
    isPrimitive(texts[end - 1]) || (kinds[end + 1] === "mark" ? /^[(!~]$/.test(next) : next !== "instanceof")
  );
}

export function startsLambda({ tokens, labelArrow }: JavaReader): boolean {
  if (!tokens.isName() && tokens.peek() !== "(") return false;
  const arrow = tokens.after(tokens.at);
  return tokens.texts[arrow] === "->" && arrow !== labelArrow;
}
