/**
 * Visits a value in a place whose type the compiler holds it to: an argument, a result, a typed variable or a key of a
 * literal. The place's type is not known here, so each use names the place and says what it is given.
 */

import type * as Babel from "@babel/types";
import type { UseManner } from "../../../facts.ts";
import type { MaybeReference, Reference } from "../../../reference.ts";
import { dottedName, isConstAssertion, isFunction, isMapping, keyName, startOf } from "../syntax.ts";
import { ENTRIES_MAX } from "../terms/inferred-types.ts";
import { ANY, isPlainKey, isStructural, OPERATORS, STEPS, typed } from "../terms/notation.ts";
import { awaitedValue, callbackValue, step, valueAt } from "../terms/values.ts";
import { writtenType } from "../terms/written-types.ts";
import { notePassedOn, visitCondition } from "./conditions.ts";
import type { Place, SyntaxWalk } from "./walk.ts";

/** The keys by which the parts of a union are told apart, by custom. */
const DISCRIMINANT = /^(_*(type|kind|tag)(name)?|code|op|action|status|state|mode|event|variant)$/;
/** The attributes that JSX itself takes, or that it never checks. */
const UNCHECKED_ATTRIBUTE = /^(key|ref|children)$|-/;
const EMPTY = /^(?:null|undefined):/;
/** Matches the values of each primitive type. `other` has those that fit none of the three. */
const SORTS = Object.entries({
  string: /^(?:'[^:]*|~?string):!?$/,
  number: /^(?:=\d[^:]*|~?number):!?$/,
  boolean: /^(?:=true|=false|~?boolean):!?$/,
  other: /^(?:null|undefined|\{\}):$/,
});

export function placeOf(
  walk: SyntaxWalk,
  type: MaybeReference | undefined,
  isLoose?: boolean,
): Place | undefined {
  return type && walk.isTyped && type.name !== ANY.name ? { type, isLoose } : undefined;
}

/** Returns the value of an expression as its place sees it. That of a literal says only what sort of literal it is. */
export function givenBy(walk: SyntaxWalk, node: Babel.Node): MaybeReference {
  if (isFunction(node)) return callbackValue(walk, node);
  // Each branch of a conditional is given to the place on its own.
  if (node.type === "ConditionalExpression") return null;
  // The spread of a value of the type `any` gives that type to the whole literal.
  if (node.type === "ObjectExpression" && node.properties.some(({ type }) => type === "SpreadElement"))
    return null;
  const value = node.type === "ObjectExpression" ? typed(OPERATORS.object) : valueAt(walk, node);
  return value?.name === ANY.name ? null : value;
}

/** Visits a value, and records that `place` is given it. */
export function visitGiven(
  walk: SyntaxWalk,
  node: Babel.Node | null | undefined,
  place: Place | undefined,
): void {
  const given = node && place && givenBy(walk, node);
  if (given) recordGiven(walk, node, place, given);
  if (node) visitInPlace(walk, node, place);
}

export function recordGiven(walk: SyntaxWalk, node: Babel.Node, place: Place, value: Reference): void {
  if (needsNoJudging(place.type, value) || (place.mayBeEmpty && EMPTY.test(value.name))) return;
  const given = place.mayBeEmpty ? step(value, STEPS.tested) : value;
  // A use of a bare primitive would be left out, as that of any other global is.
  const type = isPrimitive(place.type) ? typed(OPERATORS.union, [place.type]) : place.type;
  walk.recorder.useReference(type, startOf(node), { given: place.awaits ? awaitedValue(given) : given });
}

/**
 * Whether no declaration bears on a value in its place. Two primitives that differ are still to be judged, since a merge may
 * have the place from one side and the value from the other.
 */
function needsNoJudging(type: Reference, given: Reference): boolean {
  if (type.args || !isStructural(type.name) || !isStructural(given.name)) return false;
  const sort = isPrimitive(type) && SORTS.find(([, pattern]) => pattern.test(given.name))?.[0];
  return !sort || type.name.startsWith(sort);
}

/** Visits the parts of a value that take their types from its place. */
export function visitInPlace(walk: SyntaxWalk, node: Babel.Node, place: Place | undefined): void {
  if (!place) walk.visit(node);
  else if (node.type === "ObjectExpression") visitLiteral(walk, node, place);
  else if (isFunction(node)) walk.nested.visitFunction(walk, node, { place });
  else if (node.type === "ArrayExpression" && node.elements.length <= ENTRIES_MAX) {
    const element = { isLoose: place.isLoose, type: step(step(place.type, STEPS.literal), STEPS.element) };
    for (const item of node.elements) visitGiven(walk, item, element);
  } else if (node.type === "ConditionalExpression") {
    visitCondition(walk, node.test);
    notePassedOn(walk, node);
    for (const branch of [node.consequent, node.alternate]) visitGiven(walk, branch, place);
  } else if (isConstAssertion(node)) visitInPlace(walk, node.expression, place);
  else if (isMapping(node)) walk.nested.visitCall(walk, node, place);
  else walk.visit(node);
}

function visitLiteral(walk: SyntaxWalk, node: Babel.ObjectExpression, place: Place): void {
  if (node.properties.length > ENTRIES_MAX) {
    walk.visit(node);
    return;
  }
  const supplying = node.properties.filter((property) => !spreadsPartial(walk, property));
  const entries = supplying.map((property) => {
    if (property.type === "SpreadElement") return undefined;
    const computed = property.computed && dottedName(property.key);
    const key = keyName(property.key, property.computed) ?? (computed ? `[${computed}]` : undefined);
    return key === undefined
      ? key
      : { key, value: property.type === "ObjectProperty" ? property.value : property };
  });
  recordKeys(walk, node, place, entries);
  // A spread may replace the value of any key that stands before it.
  const spread = node.properties.findLast(({ type }) => type === "SpreadElement");
  walk.nested.visitMembers(walk, node, node.properties, undefined, (member, key) => {
    const value = member.type === "ObjectProperty" ? member.value : member;
    const isAccessor = member.type === "ObjectMethod" && member.kind !== "method";
    const isChecked = !isAccessor && (!spread || startOf(spread) < startOf(member));
    return visitKey(walk, member, place, key, isChecked ? value : undefined);
  });
}

/** Visits `value as Type`, and records the keys of a literal that is asserted to have the type. */
export function visitAssertion(walk: SyntaxWalk, node: Babel.TSAsExpression | Babel.TSTypeAssertion): void {
  walk.visitChildren(node);
  const literal = node.expression;
  if (
    literal.type !== "ObjectExpression" ||
    literal.properties.length > ENTRIES_MAX ||
    isConstAssertion(node)
  )
    return;
  const place = placeOf(walk, writtenType(node.typeAnnotation, walk.recorder));
  const entries = literal.properties.map((property) => {
    const key = "key" in property ? keyName(property.key, property.computed) : undefined;
    return key === undefined ? key : { key, value: property };
  });
  if (place && entries.length > 0)
    recordKeys(walk, literal, { type: step(place.type, STEPS.asserted) }, entries);
}

export function visitAttributes(
  walk: SyntaxWalk,
  node: Babel.JSXOpeningElement,
  place: Place | undefined,
): void {
  if (!place) {
    walk.visitAll(node.attributes);
    return;
  }
  const entries = node.attributes.map((attribute) =>
    attribute.type === "JSXAttribute" && attribute.name.type === "JSXIdentifier"
      ? { key: attribute.name.name, value: attributeValue(attribute) }
      : undefined,
  );
  const keys = entries.filter((_, index) => !spreadsPartial(walk, node.attributes[index]));
  recordKeys(walk, node, place, node.selfClosing ? keys : [...keys, { key: "children", value: node }]);
  const lastSpread = entries.lastIndexOf(undefined);
  for (const [index, attribute] of node.attributes.entries()) {
    const entry = entries[index];
    const isChecked = entry && !UNCHECKED_ATTRIBUTE.test(entry.key);
    const inner = isChecked
      ? visitKey(walk, attribute, place, entry.key, index > lastSpread ? entry.value : undefined)
      : undefined;
    if (entry && inner) visitInPlace(walk, entry.value, inner);
    else walk.visit(attribute);
  }
}

/** An attribute without a value is true. */
function attributeValue({ value }: Babel.JSXAttribute): Babel.Node {
  if (!value) return { type: "BooleanLiteral", value: true };
  return value.type === "JSXExpressionContainer" ? value.expression : value;
}

/** The spread of a `Partial`, such as the overrides that a test's factory takes, supplies no required key. */
function spreadsPartial(walk: SyntaxWalk, node: Babel.Node): boolean {
  if (node.type !== "SpreadElement" && node.type !== "JSXSpreadAttribute") return false;
  const value = node.argument.type === "Identifier" ? valueAt(walk, node.argument) : null;
  return !!value?.args && /^Partial:[!.:]*$/.test(value.name);
}

/** Records which keys a literal has, unless some of them are not known. */
function recordKeys(
  walk: SyntaxWalk,
  node: Babel.Node,
  { type }: Place,
  entries: readonly ({ key: string; value: Babel.Node } | undefined)[],
): void {
  const known = entries.filter((entry) => entry !== undefined);
  if (known.length < entries.length) return;
  const cases = known.flatMap(({ key, value }) => {
    const tag = DISCRIMINANT.test(key) && value.type === "StringLiteral";
    return tag ? [`${key}=${value.value}`] : [];
  });
  const implementer = { name: "", requires: [], provides: known.map(({ key }) => key), bases: [] };
  walk.recorder.useReference(type, startOf(node), {
    implementer,
    cases: cases.length > 0 ? cases : undefined,
  });
}

/** Records one key of a literal, and returns the place of its value. */
function visitKey(
  walk: SyntaxWalk,
  node: Babel.Node,
  place: Place,
  key: string,
  value: Babel.Node | undefined,
): Place | undefined {
  if (!isPlainKey(key)) return undefined;
  const type = step(step(place.type, STEPS.literal), key);
  const manner: UseManner = {
    literal: place.isLoose ? undefined : true,
    given: (value && givenBy(walk, value)) ?? undefined,
  };
  if (manner.literal || manner.given) walk.recorder.useReference(type, startOf(node), manner);
  return value && { isLoose: place.isLoose, type };
}

function isPrimitive({ name }: Reference): boolean {
  return /^(string|number|boolean|undefined):(<await>)?$/.test(name);
}
