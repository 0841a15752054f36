/** Takes one step of a reference from a type: to a member, a result, a parameter or an element. */
import { CALL } from "../../../reference.ts";
import { MEMBERS_OF, OBJECT_MEMBERS } from "../built-in-members.ts";
import { METHOD_RESULTS } from "../built-in-types.ts";
import { STEPS } from "../terms/notation.ts";
import { isUncallable } from "./assignability.ts";
import {
  ABSENT,
  type Collection,
  callable,
  collection,
  FOREIGN,
  isNullish,
  isPlatformClass,
  isTop,
  type LazyType,
  loosened,
  type MaybeScriptType,
  mapParts,
  partsOf,
  primitive,
  type ScriptType,
  type TypeMember,
  typeOfMember,
  unionOf,
} from "./types.ts";

export interface StepResult {
  readonly type: MaybeScriptType;
  /** The member that the step has selected, when only one can be meant. */
  readonly member?: TypeMember;
  /** A part of the type that is sure to have no such member. */
  readonly lacking?: ScriptType;
  /** Set when the step reads a member of a value that may be `null` or `undefined`. */
  readonly nullish?: ScriptType;
  /** Set when the step reads a member of a value of the type `unknown` or `void`. */
  readonly useless?: ScriptType;
}

const ITERATING = /^(map|flatMap|forEach|filter|find(Last)?(Index)?|some|every)$/;

export function takeStep(type: MaybeScriptType, step: string): StepResult {
  if (!type || type.is === "foreign") return { type };
  if (step[0] === "(") return { type: inCall(type, step) };
  switch (step) {
    case STEPS.same:
    case STEPS.assigned:
    case STEPS.asserted:
    case STEPS.compared:
      return { type };
    case STEPS.tested:
    case STEPS.asked:
      return { type: loosened(type) };
    case STEPS.guarded:
      return { type: unionOf([type, undefined], true) };
    case STEPS.widened:
      return { type: loosened(mapParts(type, widened)) };
    case STEPS.literal:
      // The keyword `object` takes a literal with any keys.
      if (isTop(type) || partsOf(type).some((part) => part?.is === "object" && part.sort === "keyword"))
        return { type: undefined };
      return {
        type: unionOf(
          partsOf(type).filter((part) => part?.is !== "primitive"),
          true,
        ),
      };
    case STEPS.awaited:
      return { type: mapParts(type, awaited) };
    case STEPS.element:
    case STEPS.indexed:
      return { type: mapParts(present(type), (part) => elementOf(part, step)) };
    case STEPS.props:
      return { type: propsOf(type) };
    case STEPS.base:
      return { type: superOf(type) };
    default:
      return memberOf(type, step);
  }
}

/** Returns a type without its `null` and `undefined`. */
export function present(type: MaybeScriptType): MaybeScriptType {
  return type?.is === "union"
    ? unionOf(
        type.parts.filter((part) => !isNullish(part)),
        type.isLoose,
      )
    : type;
}

/** Returns the `null` or `undefined` that a value is sure to allow, since no test has been made of it. */
export function nullishPart(type: MaybeScriptType): MaybeScriptType {
  const isExact = type?.is === "union" && !type.isLoose;
  return isExact && type.parts.every((part) => part && part.is !== "foreign")
    ? type.parts.find(isNullish)
    : undefined;
}

function inCall(type: ScriptType, step: string): MaybeScriptType {
  // A callback for `Handler | Options` takes the types of its parameters from the parts that can be called.
  const isIdle = (part: MaybeScriptType): boolean =>
    step !== CALL && (part?.is === "collection" || (part?.is === "object" && isUncallable(part)));
  const parts = partsOf(type).filter((part) => part?.is !== "primitive" && !isIdle(part));
  const results = parts.map((part) => {
    const callee = part?.is === "object" ? part.callee?.() : undefined;
    if (!callee) return part?.is === "foreign" ? part : undefined;
    return step === CALL ? callee.result() : callee.parameter(Number(step.slice(1, -1)));
  });
  return new Set(results).size > 1 ? unionOf(results, true) : results[0];
}

function memberOf(type: ScriptType, name: string): StepResult {
  if (isTop(type) || (type.is === "primitive" && type.name === "void"))
    return { type: undefined, useless: type };
  const isExact = type.is === "union" && !type.isLoose;
  const parts = partsOf(type).filter((part) => !isNullish(part));
  const nullish = nullishPart(type);
  const found = parts.map((part) => part && ownMember(part, name));
  const lacking = parts.find((_, index) => found[index] === ABSENT);
  if (lacking && (isExact ? found.every(Boolean) : found.every((one) => one === ABSENT)))
    return { type: undefined, lacking };
  const types = found.flatMap((one, index) => {
    if (one === ABSENT) return [];
    const held = one && ("is" in one ? one : typeOfMember(one));
    const listedIn = parts[index]?.listedIn;
    // The tag of a union's part is a case of that union, also when it lies deeper in that part.
    const isCase = held?.is === "primitive" || held?.is === "object";
    return [isCase && listedIn && parts.length > 1 ? { ...held, listedIn } : held];
  });
  const [only] = found.filter((one) => one !== ABSENT);
  if (types.length !== 1) return { type: types.length > 0 ? unionOf(types, true) : undefined, nullish };
  return { type: types[0], member: only && !("is" in only) ? only : undefined, nullish };
}

function ownMember(type: ScriptType, name: string): TypeMember | ScriptType | typeof ABSENT | undefined {
  if (type.is === "object") return type.member(name);
  if (type.is === "foreign" || type.is === "union") return FOREIGN;
  if (/^\d/.test(name)) return FOREIGN;
  const members = Object.hasOwn(MEMBERS_OF, type.name) ? MEMBERS_OF[type.name] : undefined;
  if (members && !members.has(name) && !OBJECT_MEMBERS.has(name)) return ABSENT;
  if (isPlatformClass(type)) return FOREIGN;
  return (
    (members && primitiveMember(type, name)) ||
    (type.is === "collection" && collectionMember(type, name)) ||
    FOREIGN
  );
}

/** Returns the members of a string or a collection that give a primitive. */
function primitiveMember(type: ScriptType, name: string): ScriptType | undefined {
  if (name === "length" || name === "size") return primitive("number");
  const isText = type.is === "primitive" && type.name === "string";
  const result = isText && (name === "slice" || name === "concat") ? "string" : METHOD_RESULTS.get(name);
  if (isText && name === "split")
    return callable({
      result: () => collection("Array", () => primitive("string")),
      parameter: () => undefined,
    });
  if (!result) return undefined;
  return callable({ result: () => primitive(result), parameter: () => undefined });
}

/** Returns the methods of a collection that take or give its elements. */
function collectionMember(type: Collection, name: string): ScriptType | undefined {
  const element: LazyType = () => type.argument(type.name === "Map" ? 1 : 0);
  const method = (result: LazyType, parameter?: (index: number) => MaybeScriptType): ScriptType =>
    callable({ result, parameter: (index) => parameter?.(index) });
  const visitor = (index: number): MaybeScriptType =>
    index === 0
      ? callable({ result: () => undefined, parameter: (at) => (at === 0 ? element() : undefined) })
      : undefined;
  // A callback may be a type guard, which narrows the elements that it lets through.
  const kept: LazyType = () => loosened(element());
  if (type.name === "Promise")
    return name === "then" ? method(() => collection("Promise"), visitor) : undefined;
  if (name === "filter") return method(() => collection("Array", kept), visitor);
  if (name === "find" || name === "findLast") return method(kept, visitor);
  if (ITERATING.test(name))
    return method(() => (/[mM]ap$/.test(name) ? collection("Array") : undefined), visitor);
  if (/^(slice|sort|toSorted|reverse|toReversed)$/.test(name)) return method(() => type);
  if (/^(at|pop|shift)$/.test(name)) return method(kept);
  if (name === "get") return method(kept, () => type.argument(0));
  if (/^(push|unshift|add)$/.test(name)) return method(() => undefined, element);
  if (name === "set")
    return method(
      () => type,
      (index) => type.argument(index),
    );
  return name === "values" ? method(() => collection("Iterable", element)) : undefined;
}

function elementOf(type: ScriptType, step: string): MaybeScriptType {
  if (type.is === "object") return (step === STEPS.indexed && type.indexed?.()) || type.element?.();
  if (type.is !== "collection") return type.is === "foreign" ? type : undefined;
  const isList =
    type.name === "Array" || (step === STEPS.element && (type.name === "Set" || type.name === "Iterable"));
  return isList ? type.argument(0) : undefined;
}

function awaited(type: ScriptType): MaybeScriptType {
  if (type.is === "collection" && type.name === "Promise") return mapParts(type.argument(0), awaited);
  return type.is !== "object" || type.member("then") === ABSENT ? type : undefined;
}

function widened(type: ScriptType): MaybeScriptType {
  if (type.is !== "primitive" || type.value === undefined) return isNullish(type) ? undefined : type;
  return type.name === "enum" ? undefined : { ...primitive(type.name), isVague: true };
}

/** A class takes the `props` of its instances, and a function takes its first argument. */
function propsOf(type: ScriptType): MaybeScriptType {
  const callee = type.is === "object" ? type.callee?.() : undefined;
  const isClass = type.is === "object" && type.home && callee;
  return isClass ? takeStep(callee.result(), "props").type : callee?.parameter(0);
}

function superOf(type: ScriptType): MaybeScriptType {
  const callee = type.is === "object" ? type.callee?.() : undefined;
  const instance = callee?.result();
  return instance?.is === "object" ? { ...instance, lineage: undefined, callee: () => callee } : instance;
}
