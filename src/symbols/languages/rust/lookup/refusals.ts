/** Tells when the compiler is sure to refuse one type in the place of another. */
import { typeName } from "../chain.ts";
import { type MaybeType, type Type, typeNamed } from "./meaning.ts";
import {
  areAlike,
  asPart,
  BOUNDS,
  CONVERTED,
  DEFAULTED,
  FUNCTION,
  hasOnlyBounds,
  isCertain,
  isKnown,
  isParameter,
  isReference,
  isStandardData,
  isStandardPath,
  PART,
  peeled,
} from "./types.ts";

/** What the `impl` blocks of the repository add to a type. */
export interface Abilities {
  /** Returns what a declared type dereferences to, or `undefined` if it is sure not to implement `Deref`. */
  derefTarget(type: Type): { readonly type: MaybeType } | undefined;
  /** Whether a type is sure not to implement a trait. */
  lacks(type: Type, trait: Type): boolean;
}

/** The types that own what they point to, which may be a `dyn` type. */
const BOXES = /^(Arc|Box|Rc)$/;

export function refuses(wanted: MaybeType, given: MaybeType, abilities: Abilities): boolean {
  if (!wanted || !given) return false;
  if (given.head === CONVERTED)
    return !!given.args[0] && abilities.lacks(given.args[0], typeNamed("std.Into", wanted));
  if (given.head === DEFAULTED) return !!wanted.declared && abilities.lacks(wanted, typeNamed("std.Default"));
  if (wanted.head === BOUNDS) return wanted.args.some((trait) => !!trait && abilities.lacks(given, trait));
  // A reference passes for a pointer, and what that points to may be coerced as well.
  if (wanted.head === "{pointer}" && (isReference(given) || /^\{(part|pointer)\}$/.test(given.head)))
    return false;
  if (wanted.head === PART || given.head === PART || (isReference(wanted) && isReference(given)))
    return (
      (wanted.head === "{&mut}" && given.head === "{&}") ||
      refusesBehindReference(peeled(wanted), peeled(given), abilities)
    );
  if (wanted.declared && given.head === "{collected}")
    return abilities.lacks(wanted, typeNamed("std.FromIterator"));
  if (wanted.head === "Vec" && given.head === "{collected}") return !mayMatch(wanted.args[0], given.args[0]);
  if (wanted.head === "std.ops.Range" && given.head === "{range}")
    return refuses(wanted.args[0], given.args[0], abilities);
  if (!isKnown(wanted) || !isKnown(given)) return isApart(wanted, given) || isApart(given, wanted);
  if (!areAlike(wanted, given)) return true;
  if (wanted.head === FUNCTION) return false;
  if (wanted.head === "{tuple}" && wanted.args.length !== given.args.length) return true;
  // An array has its length as a second argument, and passes for a slice.
  if (wanted.head === "{slice}" && wanted.args.length > given.args.length) return true;
  if (BOXES.test(wanted.head) && mayBeTrait(wanted.args[0])) return false;
  // Defaults and constants among a declared type's arguments keep their positions from being compared.
  const isAligned = !wanted.declared || wanted.args.length === given.args.length;
  return isAligned && wanted.args.some((argument, index) => refuses(argument, given.args[index], abilities));
}

/** Whether a type of which little is known still cannot be `other`. One type of the standard library may have several paths. */
function isApart(type: Type, other: Type): boolean {
  if ([type, other].every((one) => isStandardData(one) || isStandardError(one)))
    return typeName(type.head) !== typeName(other.head);
  if (!isKnown(other)) return false;
  if (isStandardData(type) || hasOnlyBounds(type) || type.head === "{range}") return true;
  if (type.head === "{iterator}") return !other.declared && !isReference(other);
  return isStandardPath(type) && (!!other.declared || isReference(other));
}

/** `std::error::Error` is a trait. */
function isStandardError(type: Type): boolean {
  return isStandardPath(type) && type.head.endsWith("Error") && !type.head.endsWith(".error.Error");
}

/** Before the 2021 edition, a trait's path may stand for its `dyn` type. */
function mayBeTrait(type: MaybeType): boolean {
  return !!type && isStandardPath(type) && !isStandardData(type);
}

/** A reference passes for one to anything that its target dereferences to. */
function refusesBehindReference(wanted: MaybeType, given: MaybeType, abilities: Abilities): boolean {
  if (!wanted || !given || mayBeTrait(wanted)) return false;
  if (!isCertain(given)) return isStandardData(given) && isCertain(wanted);
  if (!refuses(wanted, wanted.head === BOUNDS ? asPart(given) : given, abilities)) return false;
  if (given.declared) {
    const target = abilities.derefTarget(given);
    // Only a built-in target is followed, since declared types may dereference to each other in a cycle.
    const isPlain = /^(str|String|Vec|\{slice\})$/.test(target?.type?.head ?? "") && !target?.type?.declared;
    return !target || (isPlain && refusesBehindReference(wanted, target.type, abilities));
  }
  if (given.head === "String") return refusesBehindReference(wanted, typeNamed("str"), abilities);
  if (given.head === "Vec")
    return refusesBehindReference(wanted, typeNamed("{slice}", given.args[0]), abilities);
  const isPointer = BOXES.test(given.head) || given.head === "Cow";
  return !isPointer || refusesBehindReference(wanted, peeled(given.args[0]), abilities);
}

/** Whether two values cannot be the arms of one `match`, or the elements of one array, whatever type is expected of that. */
export function refusesMixture(a: MaybeType, b: MaybeType, abilities: Abilities): boolean {
  if (!a || !b || [a, b].some(({ head }) => head === PART || head === CONVERTED)) return false;
  if (isReference(a) && isReference(b)) return false;
  if (!areAlike(a, b)) return refuses(a, b, abilities) && refuses(b, a, abilities);
  if (!isCertain(a) || BOXES.test(a.head) || a.head === FUNCTION || a.head === "{pointer}") return false;
  if (a.args.length !== b.args.length) return a.head === "{tuple}";
  return a.args.some((argument, index) => refusesMixture(argument, b.args[index], abilities));
}

/** Whether a type may be the one that an `impl` names. No coercion helps there, and its parameters stand for any type. */
export function mayMatch(written: MaybeType, type: MaybeType): boolean {
  if (!written || !type || isParameter(written) || [written.head, type.head].includes(BOUNDS)) return true;
  if (type.head === PART || written.head === PART) return mayMatch(peeled(written), peeled(type));
  if (!isKnown(written) || !isKnown(type))
    return isParameter(type) || !(isApart(written, type) || isApart(type, written));
  if (!areAlike(written, type)) return false;
  if (written.args.length !== type.args.length) return written.head !== "{tuple}";
  return written.args.every((argument, index) => mayMatch(argument, type.args[index]));
}
