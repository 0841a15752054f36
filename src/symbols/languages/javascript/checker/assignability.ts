/** Tells when the compiler is sure to refuse a value of one type where it wants another. When in doubt, it is not. */
import { BUILTIN_MEMBERS } from "../built-in-members.ts";
import {
  ABSENT,
  isNullish,
  type MaybeScriptType,
  type Primitive,
  partsOf,
  type ScriptObjectType,
  type ScriptType,
} from "./types.ts";

/** How deep into elements and members two types are compared. */
const DEPTH_MAX = 2;
/** An object without this member is not that collection. */
const TELLING_MEMBER: Readonly<Record<string, string>> = {
  Array: "length",
  Promise: "then",
  Map: "get",
  Set: "has",
};

/** Returns the part of `given` that `wanted` refuses. `isStrict` tells whether `null` and `undefined` are checked. */
export function refusedPart(
  wanted: MaybeScriptType,
  given: MaybeScriptType,
  isStrict: () => boolean,
  depth = 0,
): MaybeScriptType {
  if (!wanted || !given || depth > DEPTH_MAX) return undefined;
  const isRefused = (part: MaybeScriptType): boolean =>
    !!part && partsOf(wanted).every((option) => !!option && refuses(option, part, isStrict, depth));
  const parts = partsOf(given);
  // A part that is not known may be `any`, which makes the whole union `any`.
  if (parts.some((part) => !part || part.is === "foreign")) return undefined;
  if (given.is !== "union" || !given.isLoose) return parts.find(isRefused);
  const kept = parts.filter((part) => !isNullish(part));
  return kept.every(isRefused) ? kept[0] : undefined;
}

function refuses(wanted: ScriptType, given: ScriptType, isStrict: () => boolean, depth: number): boolean {
  if (wanted.is === "foreign" || wanted.is === "union" || given.is === "foreign" || given.is === "union")
    return false;
  if (wanted.is === "primitive" && (wanted.name === "void" || wanted.name === "never")) return false;
  if (given.is === "primitive") {
    if (given.name === "never" || given.name === "void") return false;
    if (isNullish(given)) return wanted.name !== given.name && isSolid(wanted) && isStrict();
    if (wanted.is === "primitive") return differ(wanted, given);
    return wanted.is === "collection" || isFunction(wanted) || (isSolid(wanted) && requiresOwnMember(wanted));
  }
  if (wanted.is === "primitive")
    return given.is === "collection" || isSolid(given) || given.name === "an object";
  if (given.is === "collection") {
    if (wanted.is === "object") return requiresOwnMember(wanted);
    if (wanted.name !== given.name) return given.name !== "Iterable";
    return !!refusedPart(wanted.argument(0), given.argument(0), isStrict, depth + 1);
  }
  if (wanted.is === "collection") return given.member(TELLING_MEMBER[wanted.name] ?? "") === ABSENT;
  if (isFunction(wanted)) return needsMoreArguments(wanted, given);
  return wanted
    .members()
    .list.some(
      ({ name, isRequired, variant }) =>
        isRequired && variant?.name !== "enum" && given.member(name) === ABSENT,
    );
}

function differ(wanted: Primitive, given: Primitive): boolean {
  if (wanted.name === "enum" || given.name === "enum") {
    // An enum's member is a string or a number, and which of them is not known.
    if (wanted.name === given.name) return wanted.value !== given.value && enumOf(wanted) === enumOf(given);
    return [wanted.name, given.name].some(
      (name) => name !== "enum" && name !== "string" && name !== "number",
    );
  }
  if (wanted.name !== given.name) return true;
  if (wanted.value === undefined || given.isVague) return false;
  return given.value === undefined ? given.name === "string" : wanted.value !== given.value;
}

function enumOf({ value = "" }: Primitive): string {
  return value.split(".")[0];
}

/** Whether a type is known to be what it seems. An object with an unknown base may be a primitive with a brand. */
function isSolid(type: ScriptType): boolean {
  return type.is !== "object" || isFunction(type) || !type.members().isOpen;
}

function isFunction(type: ScriptObjectType): boolean {
  return !type.home && !!type.callee?.()?.signatures;
}

/** Whether an object requires a member that no built-in type has. */
function requiresOwnMember(type: ScriptObjectType): boolean {
  return type
    .members()
    .list.some(({ name, isRequired }) => isRequired && !BUILTIN_MEMBERS.has(name) && !/^\d/.test(name));
}

function needsMoreArguments(wanted: ScriptObjectType, given: ScriptObjectType): boolean {
  const [offered, ...others] = wanted.callee?.()?.signatures ?? [];
  const needs = (isFunction(given) && given.callee?.()?.signatures) || [];
  return (
    !!offered &&
    others.length === 0 &&
    !offered.rest &&
    needs.length > 0 &&
    needs.every(({ required }) => required > offered.positional)
  );
}
