/** Visits names, members, calls and assignments. */
import type * as Babel from "@babel/types";
import type { CallArguments, UseManner } from "../../../facts.ts";
import { REASSIGNED, UNKNOWN_RECEIVER } from "../../../reference.ts";
import { BUILTIN_MEMBERS } from "../built-in-members.ts";
import { noteAssignedField } from "../members.ts";
import {
  callOf,
  dottedName,
  isFunction,
  isMapping,
  keyName,
  loadedBy,
  startOf,
  stringValue,
} from "../syntax.ts";
import { ANY, isPlainKey, isStructural, OPERATORS, STEPS, typed } from "../terms/notation.ts";
import {
  isGlobal,
  narrowedValue,
  resolved,
  step,
  valueAt,
  type WrittenValue,
  writtenValue,
} from "../terms/values.ts";
import { writtenType } from "../terms/written-types.ts";
import type { ScriptCall } from "../traits.ts";
import { givenBy, placeOf, visitAttributes, visitGiven, visitInPlace } from "./places.ts";
import type { Place, SyntaxWalk } from "./walk.ts";

type Call = Babel.CallExpression | Babel.OptionalCallExpression | Babel.NewExpression;

/** The functions of test runners that take an object and the name of a method, and fail if it has no such method. */
const SPY = /^(?:(?:vi|vitest|jest)\.spyOn|spyOn|sinon\.(?:spy|stub)|(?:t\.)?mock\.method)$/;
const SUITE = /^(?:test\.)?(?:describe|suite)\b/;
/** Matches a list, the size of one, and a top-level name that is spelled as a constant. */
const PLAINLY_USABLE = /^Array:$|[.:](?:length|size)$|^[A-Z_\d]+$/;

export function recordValue(
  walk: SyntaxWalk,
  value: WrittenValue,
  node: Babel.Node,
  manner?: UseManner,
): void {
  if (!value.isResolved) walk.recorder.use(value, startOf(node), manner);
  else if (value.args || !isStructural(value.name)) walk.recorder.useReference(value, startOf(node), manner);
}

/** Records that a value is iterated or is an operand, unless its written type plainly allows that. */
export function recordOperation(walk: SyntaxWalk, node: Babel.Node, operation: string): void {
  const value = walk.isTyped ? valueAt(walk, node) : null;
  if (value && !PLAINLY_USABLE.test(value.name))
    recordValue(walk, { ...step(value, operation), isResolved: true }, node);
}

/** Visits a name or a chain of members, with what is done to it and a `last` step. Any other expression is visited as usual. */
export function visitReference(walk: SyntaxWalk, node: Babel.Node, manner?: UseManner, last?: string): void {
  const loaded = loadedBy(node);
  if (loaded) {
    if (!walk.guarded) walk.recorder.useImport(loaded, startOf(node), manner?.call);
    return;
  }
  const isMember = node.type === "MemberExpression" || node.type === "OptionalMemberExpression";
  const value = writtenValue(walk, node);
  // A chain that spans lines is placed at its last member.
  const place = isMember && !node.computed ? node.property : node;
  if (value && !(walk.guarded && value.module !== undefined))
    recordValue(walk, last ? step(value, last) : value, place, manner);
  else if (isMember && manner?.call) {
    const method = keyName(node.property, node.computed);
    if (method && !BUILTIN_MEMBERS.has(method))
      walk.recorder.useReference({ name: UNKNOWN_RECEIVER + method }, startOf(place), { call: manner.call });
  }
  let inner = node;
  for (; "object" in inner && "property" in inner; inner = inner.object) {
    if (!("computed" in inner) || !inner.computed) continue;
    walk.visit(inner.property);
  }
  const isNamed = /^(Identifier|JSXIdentifier|ThisExpression|TSQualifiedName)$/.test(inner.type);
  if (!isNamed || (!value && inner !== node)) walk.visit(inner);
}

/** `place` is where the result of the call goes. */
export function visitCall(walk: SyntaxWalk, node: Call, place?: Place): void {
  if (loadedBy(node)) {
    visitReference(walk, node);
    return;
  }
  // The arguments of `shape?.draw(…)` are reached only when `shape` is there.
  if (node.type === "OptionalCallExpression" && node.arguments.length > 0) walk.narrowing.chain(node.callee);
  const written = walk.isTyped ? narrowedValue(walk, node.callee) : undefined;
  const callee = written && !isGlobal(walk, written) ? resolved(walk, written) : null;
  const counted = callOf(node.arguments);
  const values = callee && counted && node.arguments.map((argument) => givenBy(walk, argument));
  const call: CallArguments | undefined = counted && values?.some(Boolean) ? { ...counted, values } : counted;
  const constructs = call && node.type === "NewExpression";
  const manner = {
    call: constructs ? ({ ...call, isNew: true } satisfies ScriptCall) : call,
    typeArguments: node.typeParameters?.params.length,
  };
  const isTested = ("optional" in node && node.optional) || !!walk.narrowing.markAt(node.callee);
  visitReference(walk, node.callee, manner, walk.isTyped && isTested ? STEPS.tested : undefined);
  walk.visit(node.typeParameters);
  recordSpiedMethod(walk, node);
  const result =
    place && isMapping(node) && typed(OPERATORS.mapped, [valueAt(walk, node.callee.object), place.type]);
  for (const [index, argument] of node.arguments.entries()) {
    const own =
      callee && counted && takesType(argument) ? placeOf(walk, step(callee, `(${index})`)) : undefined;
    if (own && result && isFunction(argument) && returnsOneValue(walk, argument))
      walk.nested.visitFunction(walk, argument, { place: own, result });
    else if (walk.isTyped && isFunction(argument) && SUITE.test(dottedName(node.callee) ?? ""))
      walk.nested.visitFunction(walk, argument, { place: own, isSuite: true });
    else visitInPlace(walk, argument, own);
  }
}

/** If a function may return several values, one of the type `any` makes the compiler accept them all. */
function returnsOneValue({ recorder }: SyntaxWalk, { body }: Babel.Function): boolean {
  if (body.type !== "BlockStatement") return body.type !== "ConditionalExpression";
  const last = body.body.at(-1);
  if (last?.type !== "ReturnStatement" || last.argument?.type === "ConditionalExpression") return false;
  return !/\breturn\b/.test(recorder.lines.text.slice(startOf(body), startOf(last)));
}

/** Whether the parts of an argument take their types from its parameter. */
function takesType(argument: Babel.Node): boolean {
  return (
    isFunction(argument) ||
    /^(Object|Array|Conditional|TSAs)Expression$/.test(argument.type) ||
    isMapping(argument)
  );
}

function recordSpiedMethod(
  walk: SyntaxWalk,
  { callee, typeParameters, arguments: [object, key] }: Call,
): void {
  // With a type argument, as in `spyOn<any>`, a test may spy on what the type hides.
  const method = !typeParameters && stringValue(key);
  if (!method || !isPlainKey(method) || !SPY.test(dottedName(callee) ?? "")) return;
  const value = narrowedValue(walk, object);
  if (value) recordValue(walk, step(value, method), key);
}

/** Visits what an assignment, an increment or a decrement changes. */
export function visitTarget(walk: SyntaxWalk, node: Babel.Node): void {
  walk.visit(node);
  if (node.type === "Identifier") walk.recorder.use(node.name + REASSIGNED, startOf(node));
}

export function visitAssignment(walk: SyntaxWalk, node: Babel.AssignmentExpression): void {
  const { left, right, operator } = node;
  const isMember = left.type === "MemberExpression";
  // A constructor may assign the fields of `this` that are read-only.
  const mayBeReadonly =
    isMember && !left.computed && !(left.object.type === "ThisExpression" && walk.frame.isConstructor);
  // In plain JavaScript, an assignment makes the member that it names.
  if (isMember && !walk.isTyped) {
    walk.visit(left.object);
    if (left.computed) walk.visit(left.property);
    noteAssignedField(walk, node);
  } else if (mayBeReadonly) visitReference(walk, left, undefined, STEPS.assigned);
  else visitTarget(walk, left);
  if (operator === "&&=") walk.narrowing.test(left);
  const isPlain =
    left.type === "Identifier" || (isMember && !left.computed) || right.type === "ObjectExpression";
  const place =
    operator === "=" && isPlain ? placeOf(walk, resolved(walk, writtenValue(walk, left))) : undefined;
  visitGiven(walk, right, place && left.type === "Identifier" ? { ...place, mayBeEmpty: true } : place);
  walk.narrowing.test(left);
}

/** Records the keys that a type names, as `Options["retries"]` and `Pick<Options, "retries">` do. */
export function visitKeys(walk: SyntaxWalk, object: Babel.Node, keys: Babel.Node): void {
  const type = writtenType(object, walk.recorder);
  for (const part of keys.type === "TSUnionType" ? keys.types : [keys]) {
    const key = part.type === "TSLiteralType" ? stringValue(part.literal) : undefined;
    if (type && key && isPlainKey(key))
      recordValue(walk, { ...step(type, `${STEPS.literal}.${key}`), isResolved: true }, part, {
        literal: true,
      });
  }
}

export function visitElement(walk: SyntaxWalk, node: Babel.JSXOpeningElement): void {
  // A tag in lower case is a built-in element, and refers to no declaration.
  const isComponent = node.name.type !== "JSXIdentifier" || !/^[a-z]|-/.test(node.name.name);
  if (isComponent) visitReference(walk, node.name);
  walk.visit(node.typeParameters);
  const component = isComponent ? resolved(walk, writtenValue(walk, node.name)) : null;
  visitAttributes(walk, node, placeOf(walk, step(component ?? ANY, STEPS.props)));
}
