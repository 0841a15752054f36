/** Visits tests and patterns, and notes what each outcome shows of the values in them. */

import { extend, type Reference } from "../../../reference.ts";
import type { Call, CasePattern, Expression, Match, Operation } from "../syntax/nodes.ts";
import { TESTED } from "../traits.ts";
import { typeOf } from "./annotations.ts";
import { visit, visitAll } from "./expressions.ts";
import type { Flow, Knowledge, Outcomes } from "./flow.ts";
import { isConstant, itemsOf, lastName, textOf } from "./names.ts";
import type { Reading } from "./reading.ts";
import { knowledgeOf, pathOf, plainValueOf, step } from "./values.ts";

const COMPARISON = /^(?:==|!=|is|is not|in|not in)$/;
/** Matches the comparisons that show nothing of their operands' types. */
const ORDERING = /^[<>]=?$/;
/** Past this many, a match seems to lack a variant in every tree, and so gives no finding. */
const VARIANTS_MAX = 256;
const CLASS_NAME = /^[A-Z][a-z]/;
/** Matches the name of a function that may tell a type checker what its argument is. */
const TYPE_GUARD = /^_*(?:is|has|looks_like|supports)|^callable$|^type$/;

export function branchOn(reading: Reading, test: Expression): Outcomes {
  if (test.is === "operation") {
    const { operator, operands } = test;
    if (operator === "not") return branchOn(reading, operands[0]).reverse() as Outcomes;
    if (operator === "and" || operator === "or") return branchOnEach(reading, test);
    if (COMPARISON.test(operator)) return branchOnComparison(reading, test);
  }
  visit(reading, test);
  markTested(reading, test);
  const outcomes: Outcomes = [reading.flow, reading.flow.fork()];
  if (test.is === "call") narrowByCall(reading, test, outcomes);
  return outcomes;
}

function branchOnEach(reading: Reading, { operator, operands }: Operation): Outcomes {
  // The order of the outcomes is that of `and`, which goes on while its operands are true.
  const ordered = (outcomes: Outcomes): Outcomes =>
    operator === "and" ? outcomes : [outcomes[1], outcomes[0]];
  let [onward, exit] = ordered(branchOn(reading, operands[0]));
  for (const operand of operands.slice(1)) {
    reading.flow = onward;
    const [goesOn, stops] = ordered(branchOn(reading, operand));
    [onward, exit] = [goesOn, stops.meet(exit)];
  }
  return ordered([onward, exit]);
}

function branchOnComparison(reading: Reading, { operator, operands }: Operation): Outcomes {
  const [subject, other] = operands;
  visitAll(reading, operands);
  for (const operand of operands) markTested(reading, operand);
  // A member's value may tell which class of a union its owner has.
  const owner = subject.is === "attribute" || subject.is === "subscript" ? subject.object : undefined;
  if (owner) markTested(reading, owner);
  const asked =
    lastName(subject) === "__class__"
      ? owner
      : lastName(subject) === "type" && subject.is === "call"
        ? subject.args[0]?.value
        : undefined;
  if (asked) learn(reading, reading.flow, asked, { narrowed: null });
  const isMembership = operator.endsWith("in");
  const container = isMembership && textOf(subject) !== undefined && pathOf(reading, other);
  if (container) reading.flow.learn(`${container}[${reading.text(subject)}]`, { optional: true });
  const unequal = reading.flow.fork();
  // A tested value is otherwise taken not to be `None`.
  if (isConstant(other, "None")) learn(reading, reading.flow, subject, { narrowed: null });
  const isListed = !isMembership || other.is === "tuple" || other.is === "list" || other.is === "set";
  if (isListed) ruleOut(reading, unequal, subject, itemsOf(other).map(variantOf));
  return /not|!/.test(operator) ? [unequal, reading.flow] : [reading.flow, unequal];
}

function narrowByCall(reading: Reading, { callee, args }: Call, [whenTrue, whenFalse]: Outcomes): void {
  const [subject, types] = args.map(({ value }) => value);
  const name = lastName(callee);
  if (!subject) return;
  if (name === "isinstance" && types) {
    const listed = types.is === "operation" ? types.operands : itemsOf(types);
    learn(reading, whenTrue, subject, { narrowed: (listed.length === 1 && typeOf(reading, types)) || null });
    ruleOut(reading, whenFalse, subject, listed.map(lastName));
  } else if (TYPE_GUARD.test(name)) learn(reading, whenTrue, subject, { narrowed: null });
  // Such a test lets code take a result either way, whether or not its function is `async`.
  if (/^is(?:awaitable|coroutine|future)$/.test(name)) learn(reading, whenFalse, subject, { narrowed: null });
}

function markTested(reading: Reading, node: Expression): void {
  if (node.is === "call") for (const { value } of node.args) markTested(reading, value);
  else if (node.is === "operation")
    for (const operand of ORDERING.test(node.operator) ? [] : node.operands) markTested(reading, operand);
  else if (node.is === "tuple") for (const item of node.items) markTested(reading, item);
  else if (node.is !== "name" || node.id !== reading.place.frame?.receiver) {
    if (CLASS_NAME.test(lastName(node))) return;
    const narrowed = step(knowledgeOf(reading, node)?.narrowed, TESTED);
    learn(reading, reading.flow, node, { tested: true, ...(narrowed && { narrowed }) });
  }
}

function learn(reading: Reading, flow: Flow, node: Expression, knowledge: Knowledge): void {
  const path = pathOf(reading, node);
  if (path) flow.learn(path, knowledge);
}

function ruleOut(reading: Reading, flow: Flow, node: Expression, variants: readonly string[]): void {
  const path = pathOf(reading, node);
  if (path) flow.learn(path, { ruledOut: withVariants(flow.get(path)?.ruledOut ?? [], variants) });
}

function withVariants(known: readonly string[], more: readonly string[]): readonly string[] {
  return known.length < VARIANTS_MAX ? [...known, ...more.filter(Boolean)] : known;
}

function variantOf(node: Expression): string {
  return textOf(node) ?? (isConstant(node, "None") ? "None" : node.is === "attribute" ? node.member.id : "");
}

export function visitMatch(reading: Reading, { subject, cases }: Match): void {
  visit(reading, subject);
  const value = plainValueOf(reading, subject);
  markTested(reading, subject);
  if (subject.is === "attribute" || subject.is === "subscript") markTested(reading, subject.object);
  let ruledOut = knowledgeOf(reading, subject)?.ruledOut ?? [];
  const rest = reading.flow;
  let exit: Flow | undefined;
  for (const { pattern, guard, body } of cases) {
    reading.flow = rest.fork();
    const narrowed = visitPattern(reading, pattern, value);
    learn(reading, reading.flow, subject, { ruledOut, ...(narrowed !== undefined && { narrowed }) });
    if (pattern.is === "capture" && pattern.name && narrowed === undefined)
      reading.flow.learn(pattern.name.id, { ruledOut, tested: true });
    if (subject.is === "tuple")
      for (const item of subject.items) learn(reading, reading.flow, item, { narrowed: null });
    if (guard) [reading.flow] = branchOn(reading, guard);
    else ruledOut = withVariants(ruledOut, variantsMatched(pattern));
    rest.ended ||= !guard && isWildcard(pattern);
    reading.nested.visitBlock(reading, body);
    exit = reading.flow.meet(exit);
  }
  learn(reading, rest, subject, { ruledOut });
  reading.flow = rest.meet(exit);
}

/** Binds a pattern's names. Returns what it narrows `value` to, or `undefined` if it leaves its type as it is. */
function visitPattern(
  reading: Reading,
  pattern: CasePattern,
  value?: Reference,
): Reference | null | undefined {
  switch (pattern.is) {
    case "value":
      visit(reading, pattern.value);
      return undefined;
    case "capture": {
      const narrowed = pattern.pattern && visitPattern(reading, pattern.pattern, value);
      const holds = narrowed === undefined ? value : (narrowed ?? undefined);
      if (pattern.name) reading.bind(pattern.name, pattern.name, { holds });
      return narrowed;
    }
    case "class": {
      visit(reading, pattern.type);
      const type = typeOf(reading, pattern.type);
      for (const [keyword, item] of pattern.items) {
        const field = type && keyword && extend(type, `.${keyword.id}`);
        if (field) reading.use(field, keyword, { literal: true });
        visitPattern(reading, item, step(field, TESTED));
      }
      return type ?? null;
    }
    default: {
      const narrowings = pattern.patterns.map((item) => visitPattern(reading, item));
      return pattern.is === "either" && narrowings.every((one) => one === undefined) ? undefined : null;
    }
  }
}

function isWildcard(pattern: CasePattern): boolean {
  return pattern.is === "capture" && (!pattern.pattern || isWildcard(pattern.pattern));
}

/** Returns the variants of which a pattern matches every value. */
function variantsMatched(pattern: CasePattern): string[] {
  if (pattern.is === "value") return [variantOf(pattern.value)].filter(Boolean);
  if (pattern.is === "either") return pattern.patterns.flatMap(variantsMatched);
  if (pattern.is === "capture") return pattern.pattern ? variantsMatched(pattern.pattern) : [];
  return pattern.is === "class" && pattern.items.every(([, item]) => isWildcard(item))
    ? [lastName(pattern.type)]
    : [];
}
