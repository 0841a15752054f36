/** Tells when the compiler is sure to refuse a value of one type where it wants another. When in doubt, it is not. */

import { CALL_SIGNATURE } from "../../../reference.ts";
import { BUILTIN_MEMBERS, MEMBERS_OF, OBJECT_MEMBERS } from "../built-in-members.ts";
import { familyOf, TELLING_MEMBER } from "../built-in-types.ts";
import { ancestorOf } from "./lineage.ts";
import {
  ABSENT,
  type Collection,
  isNullish,
  isPlatformClass,
  isTop,
  type MaybeScriptType,
  type Primitive,
  partsOf,
  type ScriptObjectType,
  type ScriptType,
  type TypeMember,
  typeOfMember,
} from "./types.ts";

/** How deep into elements, members and signatures two types are compared. */
const DEPTH_MAX = 2;

interface Comparison {
  /** Tells whether `null` and `undefined` are checked. */
  readonly isStrict: () => boolean;
  readonly depth: number;
}

/** Returns the part of `given` that `wanted` refuses. `isStrict` tells whether `null` and `undefined` are checked. */
export function refusedPart(
  wanted: MaybeScriptType,
  given: MaybeScriptType,
  isStrict: () => boolean,
  depth = 0,
): MaybeScriptType {
  if (!wanted || !given) return undefined;
  const parts = partsOf(given);
  // A part that is not known may be `any`, which makes the whole union `any`.
  if (parts.some((part) => !part || part.is === "foreign")) return undefined;
  const options = partsOf(wanted);
  if (options.some((option) => !option || option.is === "foreign")) return undefined;
  const comparison = { isStrict, depth };
  // An object whose tag is a union may fit a union of objects, and no one part of it.
  const among =
    options.filter((option) => option?.is === "object").length > 1
      ? { isStrict, depth: DEPTH_MAX }
      : comparison;
  const isRefused = (part: MaybeScriptType): boolean =>
    !!part &&
    options.every((option) => !!option && refuses(option, part, option.is === "object" ? among : comparison));
  if (given.is !== "union" || !given.isLoose) return parts.find(isRefused);
  // A test may have left only the part that is `undefined`. That is likely only where nothing else is wanted.
  if (isNullish(wanted) && parts.some(isNullish)) return undefined;
  const kept = parts.filter((part) => !isNullish(part));
  return kept.every(isRefused) ? kept[0] : undefined;
}

/** Compares two types within the ones that are being compared. They are lazy, since the depth may not allow it. */
function refusesInner(
  wanted: () => MaybeScriptType,
  given: () => MaybeScriptType,
  { isStrict, depth }: Comparison,
): boolean {
  const type = depth < DEPTH_MAX ? wanted() : undefined;
  return !!type && type.is !== "foreign" && !!refusedPart(type, given(), isStrict, depth + 1);
}

function refusesBothWays(
  first: () => MaybeScriptType,
  second: () => MaybeScriptType,
  comparison: Comparison,
): boolean {
  return refusesInner(first, second, comparison) && refusesInner(second, first, comparison);
}

function refuses(wanted: ScriptType, given: ScriptType, comparison: Comparison): boolean {
  if (wanted.is === "foreign" || wanted.is === "union" || given.is === "foreign" || given.is === "union")
    return false;
  if (wanted.is === "primitive" && /^(void|never|unknown)$/.test(wanted.name)) return false;
  if (given.is === "primitive") return refusesPrimitive(wanted, given, comparison);
  if (wanted.is === "primitive")
    return given.is === "collection" || isSolid(given) || given.sort === "literal";
  if (given.is === "collection") return refusesCollection(wanted, given, comparison);
  if (wanted.is === "collection") {
    // A literal that is written in place lists no members, and has no spread.
    const isWrittenOut = given.sort === "literal" && given.members().list.length === 0;
    if (isWrittenOut && /^(?:Array|Date|RegExp)$/.test(wanted.name)) return true;
    const telling = TELLING_MEMBER.get(wanted.name);
    const isRecord = !!given.indexed && !given.lineage;
    return telling !== undefined && (isRecord || given.member(telling) === ABSENT);
  }
  return isFunction(wanted)
    ? refusesAsFunction(wanted, given, comparison)
    : refusesObject(wanted, given, comparison);
}

function refusesPrimitive(
  wanted: Primitive | Collection | ScriptObjectType,
  given: Primitive,
  { isStrict }: Comparison,
): boolean {
  if (given.name === "never" || (given.name === "void" && wanted.name === "undefined")) return false;
  if (given.name !== "void" && isNullish(given))
    return wanted.name !== given.name && isSolid(wanted) && isStrict();
  const isOpaque = isTop(given) || given.name === "void";
  if (wanted.is === "primitive") return isOpaque || differ(wanted, given);
  if (wanted.is === "collection")
    return wanted.name !== "Iterable" || isOpaque || /^(number|boolean)$/.test(given.name);
  return (
    isFunction(wanted) ||
    !!wanted.callee?.()?.constructs ||
    wanted.sort === "keyword" ||
    requiresOwnMember(wanted) ||
    (!isOpaque && isWeakFor(wanted, given))
  );
}

function refusesCollection(
  wanted: Collection | ScriptObjectType,
  given: Collection,
  comparison: Comparison,
): boolean {
  if (wanted.is === "object")
    return (
      isFunction(wanted) ||
      hasHiddenMember(wanted) ||
      (!isPlatformClass(given) &&
        (requiresOwnMember(wanted) || (given.name !== "Iterable" && isWeakFor(wanted, given))))
    );
  const refusesArgument = (index: number): boolean =>
    refusesInner(
      () => wanted.argument(index),
      () => given.argument(index),
      comparison,
    );
  if (wanted.name === given.name) return refusesArgument(0) || (given.name === "Map" && refusesArgument(1));
  if (wanted.name === "Iterable")
    return given.name === "Promise" || (/^(Array|Set)$/.test(given.name) && refusesArgument(0));
  return !familyOf(wanted.name) || familyOf(wanted.name) !== familyOf(given.name);
}

function refusesAsFunction(
  wanted: ScriptObjectType,
  given: ScriptObjectType,
  comparison: Comparison,
): boolean {
  if (!isFunction(given)) return isUncallable(given) || isOnlyClass(given);
  const [takes, gives] = [wanted.callee?.(), given.callee?.()];
  const [offered, ...others] = takes?.signatures ?? [];
  const needs = gives?.signatures ?? [];
  if (!takes || !gives || !offered || others.length > 0 || needs.length === 0) return false;
  if (!offered.rest && needs.every(({ required }) => required > offered.positional))
    return !allowsVoid(gives.parameter(offered.positional));
  if (needs.length > 1) return false;
  // The parameters of a method are compared in both directions, and which functions are methods is not known.
  for (let index = 0; index < Math.min(offered.positional, needs[0].positional); index++)
    if (
      needs[0].takes?.[index] &&
      refusesBothWays(
        () => takes.parameter(index),
        () => gives.parameter(index),
        comparison,
      )
    )
      return true;
  return !!needs[0].returns && refusesInner(takes.result, gives.result, comparison);
}

function refusesObject(wanted: ScriptObjectType, given: ScriptObjectType, comparison: Comparison): boolean {
  const { lineage } = wanted;
  const inherited = lineage && ancestorOf(given, lineage);
  // Whether a type argument matters is for the members to tell.
  const differsAt = (argument: () => MaybeScriptType, index: number): boolean =>
    refusesBothWays(argument, () => inherited?.args[index]?.(), comparison);
  if (inherited && !lineage.args.some(differsAt)) return false;
  if (given.sort === "literal" && given.members().isOpen) return false;
  if (isFunction(given)) return !given.callee?.()?.declared && isSolid(wanted) && requiresOwnMember(wanted);
  const { list, isOpen } = wanted.members();
  const pairs = list
    .filter(({ variant }) => variant?.name !== "enum")
    .map((member) => [member, given.member(member.name)] as const);
  if (pairs.some(([member, found]) => found === ABSENT && isNeeded(member))) return true;
  if (!isOpen && isWeak(list) && pairs.length > 0 && pairs.every(([, found]) => found === ABSENT))
    return given.members().list.length > 0;
  return pairs.some(
    ([member, found]) =>
      found &&
      found !== ABSENT &&
      !found.isAnyKey &&
      refusesInner(
        () => typeOfMember(member),
        () => typeOfMember(found),
        comparison,
      ),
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

/** A parameter of such a type can be left out. */
export function allowsVoid(type: MaybeScriptType): boolean {
  return partsOf(type).some((part) => part?.is === "primitive" && part.name === "void");
}

function enumOf({ value = "" }: Primitive): string {
  return value.split(".")[0];
}

/** Whether a type is known to be what it seems. An object with an unknown base may be a primitive with a brand. */
function isSolid(type: ScriptType): boolean {
  return type.is !== "object" || isFunction(type) || !type.members().isOpen;
}

export function isFunction(type: ScriptType): boolean {
  return type.is === "object" && !type.home && !!type.callee?.()?.signatures;
}

/** Whether an object is sure to have no call signature. */
export function isUncallable(type: ScriptObjectType): boolean {
  return type.sort === "literal" || (!!type.lineage && type.member(CALL_SIGNATURE) === ABSENT);
}

/** A class can be called only with `new`, unless it inherits from something that is not known. */
function isOnlyClass(type: ScriptObjectType): boolean {
  return !!type.home && !!type.callee?.()?.constructs && !type.members().isOpen;
}

/** Returns a member that one object type requires, and that another is sure to lack. */
export function lackedMember(wanted: MaybeScriptType, given: ScriptType): string | undefined {
  if (wanted?.is !== "object" || given.is !== "object") return undefined;
  return wanted.members().list.find((member) => isNeeded(member) && given.member(member.name) === ABSENT)
    ?.name;
}

function isNeeded({ isRequired, isConcrete }: TypeMember): boolean {
  return isRequired || !!isConcrete;
}

/** Whether an object requires a member that no built-in type has. */
function requiresOwnMember(type: ScriptObjectType): boolean {
  return type.members().list.some((member) => isNeeded(member) && !isBuiltIn(member));
}

/** Only the class itself and its subclasses can have a member that is private or protected. */
function hasHiddenMember(type: ScriptObjectType): boolean {
  return (
    !!type.lineage &&
    type.members().list.some((member) => isNeeded(member) && member.declared?.declarations[0].access)
  );
}

/** The compiler calls a type weak when all its members are optional, and wants a value to have one of them. */
function isWeak(members: readonly TypeMember[]): boolean {
  return members.length > 0 && members.every(({ isOptional }) => isOptional);
}

/** Whether a type is weak, and a value of a built-in type has none of its members. */
function isWeakFor(type: ScriptObjectType, given: Primitive | Collection): boolean {
  const { list, isOpen } = type.members();
  const members = given.is === "primitive" && Object.hasOwn(MEMBERS_OF, given.name) && MEMBERS_OF[given.name];
  const isShared = (member: TypeMember): boolean =>
    members ? members.has(member.name) || OBJECT_MEMBERS.has(member.name) : isBuiltIn(member);
  return !isOpen && isWeak(list) && !list.some(isShared);
}

function isBuiltIn({ name }: TypeMember): boolean {
  return BUILTIN_MEMBERS.has(name) || /^\d/.test(name);
}
