/** Visits conditions, and notes where one has shown the type of a value. */
import type * as Babel from "@babel/types";
import { dottedName, endOf, startOf } from "../syntax.ts";
import type { CodeSpan } from "../terms/narrowing.ts";
import { ANY, OPERATORS, typed } from "../terms/notation.ts";
import { resolved, writtenValue } from "../terms/values.ts";
import { namedType } from "../terms/written-types.ts";
import type { SyntaxWalk } from "./walk.ts";

const LEAVES = /^(Return|Throw|Continue|Break)Statement$/;
/** The code after each exit is searched for assignments, so this keeps a function with many exits cheap. */
const AFTER_EXIT_CHARACTERS_MAX = 4000;

type Branching = Babel.IfStatement | Babel.ConditionalExpression;

export function visitCondition(walk: SyntaxWalk, node: Babel.Node | null | undefined): void {
  walk.visit(node);
  walk.narrowing.test(node);
}

export function visitBranching(walk: SyntaxWalk, node: Branching): void {
  const { test, consequent, alternate } = node;
  visitCondition(walk, test);
  assume(walk, test, true, spanOf(consequent));
  notePassedOn(walk, node);
  walk.visit(consequent);
  walk.visit(alternate);
}

/**
 * A tested value is taken to be neither `null` nor `undefined`. That is wrong where a branch only hands on what
 * its test has found to be empty, as in `name == null ? name : trim(name)`.
 */
export function notePassedOn(walk: SyntaxWalk, { test, consequent, alternate }: Branching): void {
  const [subject, isEmpty] = emptinessIn(test);
  const branch = isEmpty ? consequent : alternate;
  const statement = branch?.type === "BlockStatement" ? branch.body.at(-1) : branch;
  const value = statement?.type === "ReturnStatement" ? statement.argument : statement;
  const name = value && dottedName(value);
  if (name && name === dottedName(subject)) walk.narrowing.assume(name, ANY, spanOf(value));
}

/** Returns the value that a test is about, and whether that is empty when the test holds. */
function emptinessIn(test: Babel.Node): [subject: Babel.Node, isEmpty: boolean] {
  if (test.type === "UnaryExpression" && test.operator === "!") return [test.argument, true];
  if (test.type !== "BinaryExpression") return [test, false];
  const isWithNothing = test.right.type === "NullLiteral" || dottedName(test.right) === "undefined";
  return isWithNothing ? [test.left, test.operator.startsWith("==")] : [test, false];
}

export function visitLogical(walk: SyntaxWalk, { left, right, operator }: Babel.LogicalExpression): void {
  visitCondition(walk, left);
  if (operator !== "??") assume(walk, left, operator === "&&", spanOf(right));
  walk.visit(right);
}

/** After an `if` that leaves its block, the test is false up to that block's `last` statement. */
export function noteEarlyExit(walk: SyntaxWalk, node: Babel.IfStatement, last: Babel.Node): void {
  const { test, consequent, alternate } = node;
  const end = consequent.type === "BlockStatement" ? consequent.body.at(-1) : consequent;
  if (!alternate && end && LEAVES.test(end.type))
    assume(walk, test, false, [endOf(node), Math.min(endOf(last), endOf(node) + AFTER_EXIT_CHARACTERS_MAX)]);
}

/** Notes what is known in the code between two offsets, where `test` has had this `outcome`. */
function assume(walk: SyntaxWalk, test: Babel.Node, outcome: boolean, span: CodeSpan): void {
  if (test.type === "UnaryExpression" && test.operator === "!") assume(walk, test.argument, !outcome, span);
  else if (test.type === "LogicalExpression" && test.operator === (outcome ? "&&" : "||")) {
    assume(walk, test.left, outcome, span);
    assume(walk, test.right, outcome, span);
  } else if (outcome && walk.isTyped && test.type === "BinaryExpression" && test.operator === "instanceof") {
    const name = dottedName(test.left);
    const instance = namedType(test.right, undefined, walk.recorder);
    if (name === undefined || !instance || mayAssign(walk, name, [endOf(test), span[1]])) return;
    const declared = resolved(walk, writtenValue(walk, test.left));
    // The compiler does not narrow a member of a value of the type `any`.
    if (declared?.name !== ANY.name || !name.includes("."))
      walk.narrowing.assume(name, typed(OPERATORS.instance, [declared, instance]), span);
  }
}

function spanOf(node: Babel.Node): CodeSpan {
  return [startOf(node), endOf(node)];
}

/** Whether some code may assign the name or what holds it, also by a pattern or a loop. */
function mayAssign({ recorder }: SyntaxWalk, name: string, span: CodeSpan): boolean {
  const text = recorder.lines.text.slice(...span);
  return name.split(".").some((part) => {
    const target = String.raw`(?<![\w$])${part.replaceAll("$", "\\$")}(?:[^=;()\n]{0,80}[\]}])?`;
    return new RegExp(String.raw`${target}\s*(?:(?:\?\?|\|\||&&)?=(?![=>])|\b(?:of|in)\s)`).test(text);
  });
}
