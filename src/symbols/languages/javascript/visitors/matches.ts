/** Visits comparisons and `switch` statements, and finds the matches that the compiler holds to be exhaustive. */
import type * as Babel from "@babel/types";
import type { Reference } from "../../../reference.ts";
import { dottedName, endOf, startOf, unwrapped } from "../syntax.ts";
import { END_OF_FUNCTION, isStructural, STEPS, typed } from "../terms/notation.ts";
import { isGlobal, resolved, step, valueAt, writtenValue } from "../terms/values.ts";
import { literalType } from "../terms/written-types.ts";
import { recordOperation, recordValue } from "./expressions.ts";
import type { SyntaxWalk } from "./walk.ts";

/** The names that functions which take `never` have by custom. In a `default` clause, any function may be one. */
const NEVER_TAKER = /never|unreach|exhaust|absurd|impossible|unexpected|unhandled/i;

export function visitOperation(walk: SyntaxWalk, { left, right, operator }: Babel.BinaryExpression): void {
  walk.visit(left);
  walk.visit(right);
  if (operator === "instanceof") walk.narrowing.guardByClass(left);
  else if (operator === "in") walk.narrowing.guard(right);
  else if (/^[!=]==?$/.test(operator)) {
    compare(walk, left, right);
    compare(walk, right, left);
  } else if (/^[-*/%]$/.test(operator))
    for (const operand of [left, right]) recordOperation(walk, operand, STEPS.operand);
}

export function visitSwitch(walk: SyntaxWalk, node: Babel.SwitchStatement): void {
  const { discriminant, cases } = node;
  walk.visit(discriminant);
  walk.recorder.enter("block", startOf(node), endOf(node));
  for (const { test } of cases) {
    if (!test) continue;
    walk.visit(test);
    compare(walk, discriminant, test);
    walk.narrowing.test(test);
  }
  const { inDefault } = walk;
  for (const { test, consequent } of cases) {
    walk.inDefault = !test;
    walk.visitAll(consequent);
  }
  walk.inDefault = inDefault;
  walk.recorder.leave();
  const { result, last } = walk.frame;
  if (node === last && result && !result.isLoose && cases.every(({ test }) => test))
    recordMatch(
      walk,
      discriminant,
      node,
      typed(END_OF_FUNCTION, [result.type]),
      cases.flatMap(({ test }) => test ?? []),
    );
}

/** Looks at a call that may stand where no case is left, such as `assertNever(shape)`. */
export function visitLastCall(walk: SyntaxWalk, node: Babel.CallExpression | Babel.NewExpression): void {
  const [value] = node.arguments;
  if (!value || walk.narrowing.compared.size === 0) return;
  const callee =
    walk.inDefault || NEVER_TAKER.test(dottedName(node.callee) ?? "")
      ? writtenValue(walk, node.callee)
      : undefined;
  const taker = callee && !isGlobal(walk, callee) && resolved(walk, callee);
  if (taker) visitLeftover(walk, value, step(taker, "(0)"));
}

/** Looks at a value that goes `into` a type which may be `never`. It is what the earlier comparisons have left over. */
export function visitLeftover(walk: SyntaxWalk, value: Babel.Node, into: Reference): void {
  const name = dottedName(value);
  if (name === undefined || !walk.isTyped) return;
  const subjects = [...walk.narrowing.subjects.entries()].filter(
    ([subject]) => subject === name || subject.slice(0, subject.lastIndexOf(".")) === name,
  );
  const counted = subjects.map(([subject, node]) => ({
    node,
    count: walk.narrowing.compared.get(subject)?.length ?? 0,
  }));
  const [most] = counted.sort((a, b) => b.count - a.count);
  if (most) recordMatch(walk, most.node, value, into, []);
}

function recordMatch(
  walk: SyntaxWalk,
  subject: Babel.Node,
  at: Babel.Node,
  into: Reference,
  labels: readonly Babel.Node[],
): void {
  const name = dottedName(unwrapped(subject));
  const value = writtenValue(walk, subject);
  // A type guard may have ruled out any case.
  if (!value || walk.narrowing.isGuarded(name)) return;
  const compared = (name !== undefined && walk.narrowing.compared.get(name)) || labels;
  const cases = compared.map((label) => (literalType(label) ?? valueAt(walk, label))?.name ?? "");
  // A case that is tested twice may have been singled out by the first test, which leaves no room for a new one.
  if (new Set(cases).size === cases.length) recordValue(walk, value, at, { cases: cases.sort(), into });
}

function compare(walk: SyntaxWalk, subject: Babel.Node, value: Babel.Node): void {
  const written = walk.isTyped && value.type === "StringLiteral" ? writtenValue(walk, subject) : undefined;
  const given = written && !isStructural(written.name) && literalType(value);
  if (given) recordValue(walk, written, value, { given: step(given, STEPS.compared) });
  walk.narrowing.compare(subject, value);
}
