/** Infers the types that the source does not write: those of initial values and of functions' results. */
import type * as Babel from "@babel/types";
import type { MaybeReference } from "../../../reference.ts";
import { dottedName, endOf, isConstAssertion, isFunction, keyName, startOf } from "../syntax.ts";
import type { SyntaxWalk } from "../visitors/walk.ts";
import { OPERATORS, objectKey, STEPS, typed, VAGUE_MARK } from "./notation.ts";
import { callbackValue, step, valueAt } from "./values.ts";
import { functionType, literalType, writtenType } from "./written-types.ts";

/** A literal with more entries than this is data, and is not followed. */
export const ENTRIES_MAX = 200;
/** Each use of a local carries the local's type, so these keep that type small. */
const LOCAL_OBJECT_CHARACTERS_MAX = 400;
const SHARED_ELEMENTS_MAX = 8;

/** `exact` is a value under `as const`, `constant` that of a `const`, and `variable` one that may be assigned again. */
export type Mutability = "exact" | "constant" | "variable";

export function inferredType(
  walk: SyntaxWalk,
  node: Babel.Node | null | undefined,
  mutability: Mutability,
): MaybeReference {
  if (!node) return null;
  if (isConstAssertion(node)) return inferredType(walk, node.expression, "exact");
  if (node.type === "ArrayExpression" && mutability === "exact" && node.elements.length <= ENTRIES_MAX) {
    const elements = node.elements.map((element) => element && literalType(element));
    return typed("Array", [elements.some(Boolean) ? typed(OPERATORS.union, elements) : null]);
  }
  if (node.type === "ArrayExpression") return typed("Array", [sharedType(walk, node.elements)]);
  const literal = literalType(node);
  if (literal) return mutability === "variable" ? typed(VAGUE_MARK + typeof Object(node).value) : literal;
  const value = componentType(walk, node) ?? valueAt(walk, node);
  if (!value || /^(null|undefined):$/.test(value.name)) return null;
  return mutability === "variable" && !/\(\)$|^[\w.]+:$/.test(value.name)
    ? step(value, STEPS.widened)
    : value;
}

/** Returns the type of a local's first value. A local has no outline, so a function or an object is written out. */
export function inferredLocal(
  walk: SyntaxWalk,
  node: Babel.Node | null | undefined,
  mutability: Mutability,
): MaybeReference {
  if (!node || !walk.isTyped) return inferredType(walk, node, mutability);
  if (isFunction(node) || node.type === "FunctionDeclaration") {
    const value = callbackValue(walk, node);
    return value.args ? value : null;
  }
  if (node.type !== "ObjectExpression") return inferredType(walk, node, mutability);
  const object =
    endOf(node) - startOf(node) <= LOCAL_OBJECT_CHARACTERS_MAX ? inferredResult(walk, node) : null;
  return object?.args ? typed(OPERATORS.localObject, object.args) : null;
}

/** Returns the type of the elements of a short list, if they are all written alike. */
function sharedType(walk: SyntaxWalk, elements: readonly (Babel.Node | null)[]): MaybeReference {
  if (elements.length > SHARED_ELEMENTS_MAX) return null;
  const [first = null, ...others] = elements.map((element) => inferredType(walk, element, "variable"));
  return others.every((other) => other && !other.args && other.name === first?.name) ? first : null;
}

/** Returns the type of what a function returns, where an object literal tells its members. */
export function inferredResult(walk: SyntaxWalk, node: Babel.Node): MaybeReference {
  if (node.type === "ThisExpression") return typed("this");
  if (isFunction(node)) return functionType(walk.nested.signatureOf(walk, node));
  if (node.type !== "ObjectExpression") {
    const value = inferredType(walk, node, "variable");
    // A local that was given `this` is of whichever subclass the method is called on.
    if (node.type === "Identifier" && holdsThis(walk, value)) return null;
    // The uses of a result do not show that it has been asked, so they cannot be excused later.
    return value?.name.includes(STEPS.asked) ? step(value, STEPS.guarded) : value;
  }
  if (node.properties.length === 0 || node.properties.length > ENTRIES_MAX) return null;
  // A spread may replace any key that stands before it.
  const lastSpread = node.properties.findLastIndex(({ type }) => type === "SpreadElement");
  const members = node.properties.map((property, index) => {
    const key = "key" in property && index > lastSpread && keyName(property.key, property.computed);
    if (!key) return null;
    const value =
      property.type === "ObjectProperty" ? property.value : property.kind === "method" && property;
    return objectKey(key, value ? inferredResult(walk, value) : null);
  });
  return typed(OPERATORS.object, members);
}

function holdsThis({ recorder }: SyntaxWalk, value: MaybeReference): boolean {
  const self = recorder.reference("this")?.name;
  return (
    !!self &&
    !!value?.name.startsWith(self) &&
    /^(?:[.:!]|<let>|<same>)*$/.test(value.name.slice(self.length))
  );
}

/** Returns the type of a component that React's `memo` or `forwardRef` wraps. */
function componentType(walk: SyntaxWalk, node: Babel.Node): MaybeReference {
  const wrapper =
    node.type === "CallExpression" && /^(?:React\.)?(memo|forwardRef)$/.exec(dottedName(node.callee) ?? "");
  if (!wrapper) return null;
  const [inner] = node.arguments;
  const given = node.typeParameters?.params[wrapper[1] === "memo" ? 0 : 1];
  const props = given
    ? writtenType(given, walk.recorder)
    : inner && isFunction(inner)
      ? walk.nested.signatureOf(walk, inner).takes?.[0]
      : inner?.type === "Identifier" && wrapper[1] === "memo"
        ? step(valueAt(walk, inner) ?? typed("any"), STEPS.props)
        : null;
  return props ? typed("FC", [props]) : null;
}
