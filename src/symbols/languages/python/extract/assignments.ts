/** Visits assignments, which bind names, declare attributes and say what both hold. */
import type { Declaration, UseManner } from "../../../facts.ts";
import { CALL, MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import type { Attribute, Expression, NodeSpan, PythonAssignment } from "../syntax/nodes.ts";
import {
  builtin,
  commonValue,
  isSameReference,
  NESTING,
  overrideOf,
  TESTED,
  type Traits,
  UNPACK,
} from "../traits.ts";
import { isTypeExpression, typeOf, variantsIn } from "./annotations.ts";
import { visit, visitType } from "./expressions.ts";
import { givenValueOf } from "./given-values.ts";
import { declareNamedTuple } from "./named-tuples.ts";
import { lastName, textOf } from "./names.ts";
import type { Reading } from "./reading.ts";
import { classBehind, pathOf, plainValueOf, step, storedValueOf } from "./values.ts";

const UNKNOWN_VALUE = builtin("union");
const MODEL_BASE_MAKER =
  /^(?:sqlalchemy\.(?:orm|ext\.declarative)\.declarative_base|flask_sqlalchemy\.SQLAlchemy)$/;

export function visitAssignment(reading: Reading, node: PythonAssignment): void {
  const { targets, annotation, value } = node;
  const [first] = targets;
  visitType(reading, annotation);
  const form = lastName(annotation);
  const mayBeAlias = first.is === "name" && targets.length === 1 && reading.scope === reading.top;
  if (mayBeAlias && value && (form === "TypeAlias" || (!annotation && isTypeExpression(reading, value)))) {
    reading.bind(first, node, aliasOf(reading, value));
    return;
  }
  visit(reading, value);
  if (first.is === "name" && first.id === "__all__" && value) addToAll(reading, value);
  const stored =
    reading.expects("AttributeError") && value?.is === "attribute"
      ? undefined
      : storedValueOf(reading, value);
  // These leave the type to the value.
  if (annotation && (annotation.is === "subscript" || !/^(?:Final|ClassVar)$/.test(form))) {
    const type = typeOf(reading, annotation);
    if (type && value && !isSameReference(type, stored) && reading.scope !== reading.place.owner?.scope)
      requireType(reading, value, type);
    annotate(reading, node, type, stored);
    if (type) recordOverride(reading, first);
    return;
  }
  if (mayBeAlias && value && declareNamedTuple(reading, first, node, value)) return;
  if (mayBeAlias && value && makesModelBase(reading, value)) {
    reading.bind(first, node, { holds: stored, traits: { modelBase: true } satisfies Traits });
    return;
  }
  if (first.is === "name" && value) requireType(reading, value, reading.scope.annotations.get(first.id));
  if (stored?.name.startsWith("<")) recordOverride(reading, first);
  const given = value && givenValueOf(reading, value);
  for (const target of targets) assignTo(reading, target, node, stored, given);
}

/** Records that an attribute in a class's body must fit the one of its name that the class inherits. */
function recordOverride(reading: Reading, target: Expression): void {
  const { owner } = reading.place;
  if (target.is !== "name" || target.id.startsWith("__") || reading.scope !== owner?.scope) return;
  const checked = reading.checking(target);
  if (checked && owner.bases?.some(({ name }) => !name.startsWith("<")))
    reading.use(overrideOf(owner.name, target.id), target, { checked });
}

/** Any other option may give the models another constructor or more members. */
function makesModelBase(reading: Reading, value: Expression): boolean {
  return (
    value.is === "call" &&
    MODEL_BASE_MAKER.test(reading.fullName(value.callee)) &&
    value.args.every(({ keyword }) => /^(?:metadata|name|app|\w+_options)$/.test(keyword ?? "app"))
  );
}

/** Visits a type, and returns the outline of a name for it. */
export function aliasOf(reading: Reading, value: Expression): Partial<Declaration> {
  visitType(reading, value);
  const type = typeOf(reading, value);
  const variants = type?.name === "<union>:" ? variantsIn(value) : undefined;
  return {
    holds: type && builtin("type", [type]),
    variants: variants?.map(([variant, offset]) => [variant, reading.lines.lineAt(offset)]),
  };
}

/** Records that a value must be of the type that `wanted` has. */
export function requireType(reading: Reading, node: Expression, wanted: Reference | undefined): void {
  const [given, checked] = [wanted && givenValueOf(reading, node), reading.checking(node)];
  if (given && checked) reading.use(given, node, { into: wanted, checked });
}

function annotate(
  reading: Reading,
  node: PythonAssignment,
  type: Reference | undefined,
  stored?: Reference,
): void {
  const [target] = node.targets;
  const outline = { holds: type, traits: { annotated: true } satisfies Traits };
  if (target.is === "attribute") assignAttribute(reading, target, node, stored, outline);
  else if (target.is !== "name") visit(reading, target);
  else if (reading.scope.lexical.kind === "class") {
    // An annotation alone binds nothing, so that `date: date` still finds the type on a later line.
    const wasBound = reading.scope.locals.has(target.id);
    reading.bind(target, node, outline);
    if (!node.value && !wasBound) reading.scope.locals.delete(target.id);
  } else {
    reading.scope.annotations.set(target.id, type);
    reading.bind(target, node, outline);
    if (node.value) reading.flow.learn(target.id, { tested: true });
  }
}

/** Binds the names in a target, or declares the attribute that it sets. `given` is the value as it is written. */
export function assignTo(
  reading: Reading,
  target: Expression,
  whole: NodeSpan,
  value?: Reference,
  given = value,
): void {
  switch (target.is) {
    case "name": {
      const traits: Traits | undefined =
        reading.scope.lexical.kind === "class" ? { inClass: true } : undefined;
      reading.bind(target, whole, { holds: value, traits });
      break;
    }
    case "attribute":
      assignAttribute(reading, target, whole, given, { holds: value });
      break;
    case "starred":
      assignTo(reading, target.value, whole);
      break;
    case "tuple":
    case "list": {
      const unpacked = target.items.some(({ is }) => is === "starred") ? undefined : value;
      const count = step(unpacked, `${UNPACK}${target.items.length}>`);
      if (count?.name.includes(CALL)) reading.use(count, target);
      for (const [index, item] of target.items.entries())
        assignTo(reading, item, whole, step(unpacked, `.[${index}]`));
      break;
    }
    default: {
      const path = pathOf(reading, target);
      visit(reading, target, storing(reading, whole, given));
      if (path) reading.flow.assign(path, { narrowed: null, optional: true });
    }
  }
}

/** To store in a place that a type lacks is a fault only for a type checker. */
export function storing(reading: Reading, whole: NodeSpan, value?: Reference): UseManner {
  return { given: value ?? UNKNOWN_VALUE, checked: reading.checking(whole) };
}

function assignAttribute(
  reading: Reading,
  target: Attribute,
  whole: NodeSpan,
  value: Reference | undefined,
  outline: Partial<Declaration>,
): void {
  const { recorder, place } = reading;
  const { object, member } = target;
  const receiver = plainValueOf(reading, object);
  const declaration = reading.describe(member.id, member, whole, outline);
  const type = classBehind(receiver);
  const { owner } = place;
  // The annotation of `self` may be a type variable or a protocol, and the attribute is still the class's.
  const isSelf =
    object.is === "name" && object.id === "self" && (!type || reading.scope.annotations.has("self"));
  const isBeingMade = !type && object.is === "name" && place.prefix.endsWith(`__new__${NESTING}`);
  const isOwn = isSelf || (!!owner && type === owner.name);
  if (owner && (isOwn || isBeingMade)) {
    const assignment = JSON.stringify([member.id, outline]);
    if (!owner.assigned.has(assignment)) owner.members.push(declaration);
    owner.assigned.add(assignment);
    visit(reading, target, storing(reading, whole, outline.traits ? undefined : value));
  } else if (
    type &&
    type === receiver?.name &&
    (!place.frame || type.includes(NESTING)) &&
    !reading.module.imports.has(type)
  ) {
    recorder.declarations.push({ ...declaration, name: type + MEMBER_SEPARATOR + member.id });
    visit(reading, object);
  } else visit(reading, target, storing(reading, whole, value));
  const path = pathOf(reading, target);
  // The setter of a property may take a plain value, such as a string, and store an object that it makes of that.
  const mayBeConverted = !isOwn && outline.holds?.name.startsWith("<");
  const narrowed = mayBeConverted ? undefined : step(commonValue([outline.holds]), TESTED);
  if (path) reading.flow.assign(path, { narrowed: narrowed ?? null, optional: true });
}

/** Adds names to `__all__`. An assignment also only adds, since it may stand in one arm of an `if`. */
export function addToAll(reading: Reading, node: Expression): void {
  if (reading.scope !== reading.top) return;
  reading.module.listed ??= { names: new Set(), computed: false };
  const parts = node.is === "operation" ? node.operands : "items" in node ? node.items : undefined;
  const name = textOf(node);
  if (parts) for (const part of parts) addToAll(reading, part);
  else if (name === undefined) reading.module.listed.computed = true;
  else reading.module.listed.names.add(name);
}
