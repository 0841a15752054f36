/** Records the uses in an expression. */
import type { CallArguments, UseManner } from "../../../facts.ts";
import { MEMBER_SEPARATOR, type Reference, UNKNOWN_RECEIVER } from "../../../reference.ts";
import { BUILTIN_MEMBERS, COMMON_METHODS } from "../known-types.ts";
import type { Attribute, Call, Comprehension, Expression, Operation } from "../syntax/nodes.ts";
import { parseQuoted } from "../syntax/parse.ts";
import { DROPPED, ITEM, NEEDS, ONLY_NAMES } from "../traits.ts";
import { Flow } from "./flow.ts";
import { givenValueOf } from "./given-values.ts";
import { itemsOf, lastName } from "./names.ts";
import type { Reading } from "./reading.ts";
import { knowledgeOf, narrowedValueOf, plainValueOf, step, storedValueOf } from "./values.ts";

export function visitAll(reading: Reading, nodes: readonly (Expression | undefined)[]): void {
  for (const node of nodes) visit(reading, node);
}

/**
 * `manner` is how the code treats the expression, where it calls it or stores in it. An outline has no uses, so it needs
 * only the parts that may bind a name or test a value.
 */
export function visit(reading: Reading, node: Expression | undefined, manner?: UseManner): void {
  switch (node?.is) {
    case "name": {
      if (reading.wanted === "outline") break;
      const isGlobal = reading.scopeOf(node.id) === reading.top;
      const value = (isGlobal || !manner ? plainValueOf : narrowedValueOf)(reading, node);
      const isUse = isGlobal || manner || (value?.module !== undefined && ONLY_NAMES.test(value.name));
      if (value && isUse && !reading.expects("NameError")) reading.use(value, node, manner);
      break;
    }
    case "attribute":
      if (reading.wanted === "outline") visit(reading, node.object);
      else visitAttribute(reading, node, manner);
      break;
    case "call": {
      visitCall(reading, node);
      const result = manner && plainValueOf(reading, node);
      if (result) reading.use(result, node, manner);
      break;
    }
    case "subscript": {
      visitAll(reading, [node.object, node.index]);
      const isKey = node.index.is === "string" && !reading.expects("KeyError");
      const value = isKey ? plainValueOf(reading, node) : undefined;
      if (value?.name.endsWith('"]') && !knowledgeOf(reading, node)?.optional)
        reading.use(value, node.index, { literal: true, ...manner });
      break;
    }
    case "operation":
      visitOperation(reading, node);
      break;
    case "string":
      visitAll(reading, node.fields);
      break;
    case "tuple":
    case "list":
    case "set":
      visitAll(reading, node.items);
      break;
    case "dict":
      for (const entry of node.entries) visitAll(reading, entry);
      break;
    case "starred":
      visit(reading, node.value);
      break;
    case "walrus": {
      visit(reading, node.value);
      const { scope } = reading;
      const holds = storedValueOf(reading, node.value);
      while (reading.scope.lexical.kind === "block") reading.scope = reading.scope.parent ?? reading.top;
      reading.bind(node.target, node, { holds });
      reading.scope = scope;
      break;
    }
    case "lambda":
      reading.nested.visitLambda(reading, node);
      break;
    case "comprehension":
      visitComprehension(reading, node);
  }
}

/** Visits a type, in which a string is a type too. */
export function visitType(reading: Reading, node: Expression | undefined): void {
  if (reading.wanted === "outline") return;
  if (node?.is === "string") visitType(reading, parseQuoted(node));
  else if (node?.is === "subscript") {
    visit(reading, node.object);
    const form = lastName(node);
    for (const [index, item] of itemsOf(node.index).entries())
      (form === "Literal" || (form === "Annotated" && index > 0) ? visit : visitType)(reading, item);
  } else if (node?.is === "list") for (const item of node.items) visitType(reading, item);
  else if (node?.is === "operation") for (const operand of node.operands) visitType(reading, operand);
  else visit(reading, node);
}

function visitAttribute(reading: Reading, node: Attribute, manner?: UseManner): void {
  const call = manner?.call;
  const { object, member } = node;
  const known = knowledgeOf(reading, node);
  const isWanted = !known?.optional && !reading.expects("AttributeError");
  const value = isWanted ? plainValueOf(reading, node) : undefined;
  const isWhole =
    value && ONLY_NAMES.test(value.name) && knowledgeOf(reading, object)?.narrowed === undefined;
  if (!isWhole || (object.is !== "name" && object.is !== "attribute")) visit(reading, object);
  if (value) {
    if (isBuiltinMember(value, member.id)) return;
    // Unless it is called or stored in, this matters only for a receiver that may be `None`.
    const isSelf = object.is === "name" && object.id === reading.place.frame?.receiver;
    const checked = !isSelf && reading.checking(node) === "always" ? "always" : undefined;
    reading.use(
      value,
      isWhole ? node : member,
      (call && known?.narrowed !== undefined ? undefined : manner) ?? { checked },
    );
  } else if (call && isWanted && !COMMON_METHODS.has(member.id) && !member.id.startsWith("__"))
    reading.use({ name: UNKNOWN_RECEIVER + member.id }, member, { call: { count: call.count } });
}

function isBuiltinMember({ name }: Reference, member: string): boolean {
  return BUILTIN_MEMBERS.has(member) && /^<(?!union|either|super|type|self)\w+>:\w+$/.test(name);
}

/** Records that `for` or `with` will call a special method of a value. */
export function requireMethod(reading: Reading, node: Expression, method: string): void {
  const value = reading.wanted === "outline" ? undefined : narrowedValueOf(reading, node);
  const isWrittenOut =
    node.is !== "name" && value?.name.startsWith("<") && value.name.endsWith(MEMBER_SEPARATOR);
  const needed = isWrittenOut || reading.expects("TypeError") ? undefined : step(value, `${NEEDS}${method}>`);
  if (needed && !reading.expects("AttributeError"))
    reading.use(needed, node, { checked: reading.checking(node) });
}

export function visitCall(reading: Reading, node: Call, isDropped = false): void {
  const { callee, args } = node;
  const manner =
    reading.wanted === "outline"
      ? undefined
      : { call: callOf(reading, node, isDropped), checked: reading.checking(node) };
  const isFallback = reading.place.attempted?.includes(`${lastName(callee)}(`);
  visit(reading, callee, reading.expects("TypeError") || isFallback ? undefined : manner);
  for (const { value } of args) visit(reading, value);
  reading.nested.visitKnownCall(reading, node);
}

/** A decorator is called with what it decorates. The result of one that is itself a call is not judged. */
export function visitDecorators(
  reading: Reading,
  decorators: readonly Expression[],
  decorated?: Reference,
): void {
  for (const decorator of decorators) {
    const values = decorated && decorator === decorators.at(-1) ? [decorated] : undefined;
    const manner = { call: { count: 1, values }, checked: values && reading.checking(decorator) };
    visit(reading, decorator, decorator.is === "call" || reading.expects("TypeError") ? undefined : manner);
  }
}

/** A spread counts as the keyword `*` or `**`. `values` has the positional arguments and then the others. */
function callOf(reading: Reading, node: Call, isDropped: boolean): CallArguments {
  const named = node.args.findIndex(({ keyword }) => keyword);
  const count = named < 0 ? node.args.length : named;
  const keywords = node.args.slice(count).map(({ keyword }) => keyword ?? "*");
  if (isDropped) keywords.push(DROPPED);
  const values = node.args.map(({ value }) => givenValueOf(reading, value) ?? null);
  return {
    count,
    keywords: keywords.length > 0 ? keywords : undefined,
    values: values.some(Boolean) ? values : undefined,
  };
}

function visitOperation(reading: Reading, node: Operation): void {
  const { operator, operands } = node;
  if (operator === "if") {
    const flows = reading.nested.branchOn(reading, operands[1]).map((flow, arm) => {
      reading.flow = flow;
      visit(reading, operands[arm * 2]);
      return reading.flow;
    });
    reading.flow = Flow.join(flows);
  } else if (/^(?:and|or|is|is not)$/.test(operator))
    reading.flow = Flow.join(reading.nested.branchOn(reading, node));
  else visitAll(reading, operands);
  if (operator === "await") reading.pause(node);
  const awaited = operator === "await" ? plainValueOf(reading, node) : undefined;
  if (awaited) reading.use(awaited, node);
  if (operator.startsWith("yield"))
    reading.place.frame?.yielded.push(operator === "yield" ? storedValueOf(reading, operands[0]) : undefined);
}

function visitComprehension(reading: Reading, node: Comprehension): void {
  visit(reading, node.clauses[0].source);
  const visitClauses = (): void => {
    for (const [index, { target, isAsync, source, conditions }] of node.clauses.entries()) {
      if (index > 0) visit(reading, source);
      if (isAsync) reading.pause(target);
      requireMethod(reading, source, isAsync ? "__aiter__" : "__iter__");
      reading.nested.assignTo(reading, target, target, step(narrowedValueOf(reading, source), ITEM));
      for (const condition of conditions) [reading.flow] = reading.nested.branchOn(reading, condition);
    }
    visitAll(reading, node.results);
  };
  // A generator expression runs on its own, so it may await in any function.
  const pause = node.isGenerator ? undefined : reading.place.pause;
  reading.inPlace({ pause }, () => reading.inScope("block", node, new Map(), visitClauses));
}
