/** Turns expressions into references to their values. */
import type * as Babel from "@babel/types";
import {
  CALL,
  extend,
  firstName,
  type MaybeReference,
  MEMBER_SEPARATOR,
  type Reference,
} from "../../../reference.ts";
import { BUILTIN_MEMBERS } from "../built-in-members.ts";
import { familyOf } from "../built-in-types.ts";
import { GLOBALS } from "../globals.ts";
import { dottedName, isConstAssertion, keyName, loadedBy, stringValue, wellKnownSymbol } from "../syntax.ts";
import type { SyntaxWalk } from "../visitors/walk.ts";
import { mayBeGuard } from "./narrowing.ts";
import {
  ANY,
  constant,
  EXTENSIBLE_MARK,
  FUNCTION_MARK,
  isPlainKey,
  isStructural,
  OPERATORS,
  STEPS,
  stringValueType,
  typed,
  VAGUE_MARK,
} from "./notation.ts";
import { globalResult, operatorResult } from "./plain-results.ts";
import { annotationOf, functionType, namedType, writtenSignature, writtenType } from "./written-types.ts";

/** A longer chain of calls is not followed, since each of its links is recorded with all that precedes it. */
const NAME_CHARACTERS_MAX = 160;
const SELECTING = /[.:](?:filter|find|findLast)$/;
const COLLECTION = /^(Map|Set|Array|Promise)$/;

/** A value whose first name may still be a local. `isResolved` is set when it cannot be one. */
export interface WrittenValue extends Reference {
  readonly isResolved?: true;
}

/** Returns the value of an expression, as the file's top level would name it. */
export function valueAt(walk: SyntaxWalk, node: Babel.Node | null | undefined): MaybeReference {
  return resolved(walk, node && narrowedValue(walk, node));
}

export function resolved(walk: SyntaxWalk, value: WrittenValue | null | undefined): MaybeReference {
  if (!value?.isResolved) return (value && walk.recorder.reference(value.name)) ?? null;
  return { module: value.module, name: value.name, args: value.args };
}

export function step<Value extends Reference>(value: Value, name: string): Value {
  return value.name === ANY.name ? value : (extend(value, name[0] === "(" ? name : `.${name}`) as Value);
}

/** Returns what an `async` function's promise holds when the function returns `value`. */
export function awaitedValue(value: Reference): Reference {
  const isPlain =
    isStructural(value.name) &&
    value.name.endsWith(MEMBER_SEPARATOR) &&
    !value.name.startsWith(OPERATORS.union);
  return isPlain || value.name === "void:" ? value : step(value, STEPS.awaited);
}

/** Returns what a local stands for when it holds `value`. The closing colon makes a bare mention of it no use. */
export function asLocal(value: MaybeReference | undefined): Reference | undefined {
  if (!value || value.name.endsWith(MEMBER_SEPARATOR)) return value ?? undefined;
  return extend(/[:(]/.test(value.name) ? value : step(value, STEPS.same), MEMBER_SEPARATOR);
}

/** Returns the value of an expression, after the tests that the code has made of it. */
export function narrowedValue(walk: SyntaxWalk, node: Babel.Node): WrittenValue | undefined {
  const instance = walk.narrowing.instanceAt(node);
  if (instance) return known(instance);
  const value = writtenValue(walk, node);
  const mark = value && !walk.narrowing.isEmpty && walk.narrowing.markAt(node);
  if (!mark) return value;
  // A top-level name with a capital is an enum, a class or a constant, and those always count as tested.
  const isIdle =
    mark === STEPS.tested &&
    /^[A-Z]/.test(value.name) &&
    walk.recorder.reference(value.name)?.name === value.name;
  return isIdle ? value : step(value, mark);
}

export function writtenValue(walk: SyntaxWalk, node: Babel.Node): WrittenValue | undefined {
  const after = (inner: Babel.Node, name: string): WrittenValue | undefined => {
    const value = narrowedValue(walk, inner);
    return value && value.name.length < NAME_CHARACTERS_MAX ? step(value, name) : undefined;
  };
  switch (node.type) {
    case "Identifier":
    case "JSXIdentifier":
      return node.name === "undefined" ? known(typed(node.name)) : { name: node.name };
    case "ThisExpression":
      return { name: "this" };
    case "Super":
      return { name: "super" };
    case "JSXMemberExpression":
      return after(node.object, node.property.name);
    case "TSQualifiedName":
      return after(node.left, node.right.name);
    case "MemberExpression":
    case "OptionalMemberExpression": {
      if (node.computed && namesBuiltIn(node.property)) return undefined;
      const key = node.computed ? STEPS.indexed : keyName(node.property);
      if (key === undefined || (!node.computed && !isPlainKey(key))) return undefined;
      const value = after(node.object, node.optional ? `${STEPS.tested}.${key}` : key);
      // A key in quotes may name a declared member, whose type can be narrower than the index signature's.
      return value && node.property.type === "StringLiteral" ? step(value, STEPS.tested) : value;
    }
    case "CallExpression":
    case "OptionalCallExpression":
    case "NewExpression":
      return known(loadedBy(node)) ?? resultOf(walk, node);
    case "AwaitExpression":
      return known(loadedBy(node)) ?? after(node.argument, STEPS.awaited);
    case "TSNonNullExpression":
      // `null!` is a value of any type.
      return /^(null|undefined):$/.test(writtenValue(walk, node.expression)?.name ?? "")
        ? known(ANY)
        : after(node.expression, STEPS.tested);
    case "TSSatisfiesExpression":
      return narrowedValue(walk, node.expression);
    case "TSAsExpression":
    case "TSTypeAssertion": {
      if (isConstAssertion(node)) return narrowedValue(walk, node.expression);
      const type = writtenType(node.typeAnnotation, walk.recorder);
      // A value of the type `typeof Shape` is not the class itself.
      return known(type && node.typeAnnotation.type === "TSTypeQuery" ? step(type, STEPS.same) : type);
    }
    case "StringLiteral":
    case "TemplateLiteral":
      return known(stringValueType(stringValue(node) ?? ""));
    case "NumericLiteral":
      return known(typed(`${VAGUE_MARK}number`));
    case "BooleanLiteral":
      return known(constant(String(node.value)));
    case "NullLiteral":
      return known(typed("null"));
    case "ArrayExpression":
      return known(typed("Array"));
    case "RegExpLiteral":
      return known(typed("RegExp"));
    case "UnaryExpression":
    case "BinaryExpression":
      return known(operatorResult(node));
    case "LogicalExpression":
      return node.operator === "&&" ? undefined : known(eitherOf(walk, node.left, node.right));
    case "ConditionalExpression":
      return known(eitherOf(walk, node.consequent, node.alternate));
    default:
      return undefined;
  }
}

/** Whether a computed key may name a member of a built-in type, and so selects no entry. */
function namesBuiltIn(key: Babel.Node): boolean {
  return !!wellKnownSymbol(key) || BUILTIN_MEMBERS.has(stringValue(key) ?? "");
}

/** Returns the type of a function literal: the types that it writes, or else only how many parameters it requires. */
export function callbackValue(walk: SyntaxWalk, node: Babel.Function): Reference {
  const { params, returnType } = node;
  if (returnType || params.some(annotationOf))
    return functionType(writtenSignature(node, params, returnType, walk.recorder), true);
  const isRequired = (parameter: Babel.Node): boolean =>
    !/^(RestElement|AssignmentPattern)$/.test(parameter.type) &&
    !("optional" in parameter && parameter.optional);
  const named = params.filter((parameter) => dottedName(parameter) !== "this");
  return typed(`${FUNCTION_MARK + named.filter(isRequired).length}+${EXTENSIBLE_MARK}`);
}

/** Whether a value is the platform's or a test runner's, such as `JSON.parse` or `expect`. */
export function isGlobal(walk: SyntaxWalk, { name, isResolved }: WrittenValue): boolean {
  if (isResolved) return name === ANY.name;
  const first = firstName(name);
  return GLOBALS.has(first) && walk.recorder.reference(first)?.name === first;
}

function resultOf(
  walk: SyntaxWalk,
  node: Babel.CallExpression | Babel.OptionalCallExpression | Babel.NewExpression,
): WrittenValue | undefined {
  const callee = narrowedValue(walk, node.callee);
  if (!callee || callee.name.length > NAME_CHARACTERS_MAX) return undefined;
  if (node.type === "NewExpression") {
    const hasArguments =
      node.typeParameters ||
      COLLECTION.test(callee.name) ||
      (familyOf(callee.name) && isGlobal(walk, callee));
    return hasArguments
      ? known(namedType(node.callee, node.typeParameters, walk.recorder))
      : step(callee, CALL);
  }
  if (isGlobal(walk, callee)) return known(globalResult(callee.name) ?? ANY);
  if (SELECTING.test(callee.name) && mayBeGuard(node.arguments[0])) return undefined;
  return step(node.optional ? step(callee, STEPS.tested) : callee, CALL);
}

/** Returns the value of `a ?? b` or of a conditional. It is only followed for plain operands, so that names stay short. */
function eitherOf(walk: SyntaxWalk, ...nodes: readonly Babel.Node[]): MaybeReference {
  const values = nodes.map((node) => (/^(Logical|Conditional)/.test(node.type) ? null : valueAt(walk, node)));
  const parts = values.flatMap((value) =>
    value && !value.args && value.name !== ANY.name ? [step(value, STEPS.tested)] : [],
  );
  return parts.length === nodes.length ? step(typed(OPERATORS.union, parts), STEPS.tested) : null;
}

function known(value: MaybeReference | undefined): WrittenValue | undefined {
  return value ? { ...value, isResolved: true } : undefined;
}
