/** Gives the types of what operators and the language's own functions return. */
import type * as Babel from "@babel/types";
import type { MaybeReference } from "../../../reference.ts";
import { OPERATORS, typed, VAGUE_MARK } from "./notation.ts";

const [STRING, NUMBER, BOOLEAN] = ["string", "number", "boolean"].map((name) => typed(VAGUE_MARK + name));
const NUMERIC = typed(OPERATORS.numeric);
const COMPARISON = /^(?:[!=]==?|[<>]=?|in|instanceof)$/;

const RESULTS: readonly (readonly [RegExp, MaybeReference])[] = [
  [/^(?:Math\.\w+|Number(?:\.parse\w+)?|parseInt|parseFloat|(?:Date|performance)\.now)$/, NUMBER],
  [/^(?:String(?:\.from\w+)?|JSON\.stringify|(?:en|de)codeURI(?:Component)?|atob|btoa)$/, STRING],
  [/^(?:Boolean|(?:Number\.)?is(?:NaN|Finite)|Number\.is\w*Integer|Array\.isArray)$/, BOOLEAN],
  [/^(?:Object\.(?:keys|values|entries)|Array\.(?:from|of))$/, typed("Array")],
  [/^Promise\.\w+(?<!withResolvers)$/, typed("Promise")],
];

/** Returns what a call of a global, such as `Math.floor`, gives. */
export function globalResult(callee: string): MaybeReference {
  return RESULTS.find(([pattern]) => pattern.test(callee))?.[1] ?? null;
}

export function operatorResult(node: Babel.UnaryExpression | Babel.BinaryExpression): MaybeReference {
  if (node.type === "UnaryExpression") {
    if (node.operator === "!") return BOOLEAN;
    if (node.operator !== "-") return node.operator === "+" ? NUMBER : null;
    return node.argument.type === "NumericLiteral" ? NUMBER : NUMERIC;
  }
  if (COMPARISON.test(node.operator)) return BOOLEAN;
  const hasOperand = (type: Babel.Node["type"]): boolean =>
    node.left.type === type || node.right.type === type;
  // A sum may be of the type `any`, as one of its operands may.
  if (node.operator === "+") return hasOperand("StringLiteral") ? STRING : null;
  return hasOperand("NumericLiteral") ? NUMBER : NUMERIC;
}
