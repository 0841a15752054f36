/** Fills in type parameters, and tells when the compiler is sure to refuse one type in the place of another. */
import { wordSet } from "../../word-set.ts";
import { isSameItem, type MaybeType, type Type, typeNamed } from "./meaning.ts";
import { NUMBERS } from "./standard-names.ts";

/** The head of a type that may or may not be behind a reference, as a variable in a pattern is. */
export const PART = "{part}";

/** The head of a type whose value is an operand of `==`, `<` or the like. */
export const COMPARED = "{compared}";
/** The same for the other operators. */
export const OPERAND = "{operand}";

/** Built-in types that are never another name for a type, and that a reference to them is never coerced from. */
const PLAIN = wordSet("bool char str Option Result {slice} {tuple}");
const OWNING = wordSet(
  "Arc BTreeMap BTreeSet Box HashMap HashSet Rc String Vec VecDeque {function} {future}",
);

const STANDARD_DATA = wordSet(`
  Duration File Instant IpAddr Ipv4Addr Ipv6Addr NonZeroU8 NonZeroU16 NonZeroU32 NonZeroU64 NonZeroUsize OsString PathBuf
  Range RangeInclusive SocketAddr SystemTime
`);

export function isReference({ head }: Type): boolean {
  return head === "{&}" || head === "{&mut}";
}

/** Returns a type without the references around it. */
export function peeled(type: MaybeType): MaybeType {
  return type && (isReference(type) || type.head === PART) ? peeled(type.args[0]) : type;
}

export function asPart(type: MaybeType): MaybeType {
  const inner = peeled(type);
  return inner && typeNamed(PART, inner);
}

export function isParameter({ head }: Type): boolean {
  return head.startsWith("$");
}

/** Notes what each parameter in `pattern` stands for in `actual`. */
export function unify(pattern: MaybeType, actual: MaybeType, into: Map<string, MaybeType>): void {
  if (!pattern || !actual) return;
  if (isParameter(pattern)) into.set(pattern.head, actual);
  else if (pattern.head === actual.head)
    for (const [index, argument] of pattern.args.entries()) unify(argument, actual.args[index], into);
}

/** A parameter that `bindings` lacks becomes unknown. */
export function substitute(type: MaybeType, bindings: ReadonlyMap<string, MaybeType>): MaybeType {
  if (!type) return undefined;
  if (isParameter(type)) return bindings.get(type.head);
  return type.args.length > 0
    ? { ...type, args: type.args.map((inner) => substitute(inner, bindings)) }
    : type;
}

/** Returns a type as a person writes it. */
export function spell(type: MaybeType): string {
  if (!type) return "_";
  const { head } = type;
  const args = type.args.map(spell);
  const special: Readonly<Record<string, string>> = {
    [PART]: args[0],
    [COMPARED]: args[0],
    [OPERAND]: args[0],
    "{cast}": "a number",
    "{dereferenced}": "a reference",
    "{&}": `&${args[0]}`,
    "{&mut}": `&mut ${args[0]}`,
    "{slice}": `[${args[0]}]`,
    "{tuple}": `(${args.join(", ")})`,
    "{bounds}": `dyn ${args.join(" + ")}`,
    "{try}": "an Option or a Result",
    "{integer}": "an integer",
    "{float}": "a float",
    "{function}": "a function",
    "{future}": "a future",
  };
  if (Object.hasOwn(special, head)) return special[head];
  if (isParameter(type)) return head.slice(1);
  return args.some((argument) => argument !== "_") ? `${head}<${args.join(", ")}>` : head;
}

/** Whether a type is a struct or an enum of the standard library that is not followed. None is an alias, or a trait. */
export function isStandardData({ head, declared }: Type): boolean {
  return !declared && head.startsWith("std.") && STANDARD_DATA.has(head.slice(head.lastIndexOf(".") + 1));
}

export function isCertain({ head, declared }: Type): boolean {
  if (!declared) return NUMBERS.has(head) || PLAIN.has(head) || OWNING.has(head);
  return declared.item.traits.kind === "struct" || declared.item.traits.kind === "enum";
}

/** `mayDeref` tells whether a declared type may implement `Deref`, which lets a reference to it pass for another. */
export function refuses(wanted: MaybeType, given: MaybeType, mayDeref: (type: Type) => boolean): boolean {
  if (!wanted || !given) return false;
  if (wanted.head === "{try}") {
    const inner = peeled(given);
    return !!inner && isCertain(inner) && !/^(Option|Result)$/.test(inner.head);
  }
  const isLoose = wanted.head === PART || given.head === PART;
  if (isLoose || (isReference(wanted) && isReference(given))) {
    if (wanted.head === "{&mut}" && given.head === "{&}") return true;
    const inner = peeled(given);
    const isFixed =
      inner && (inner.declared ? !mayDeref(inner) : NUMBERS.has(inner.head) || PLAIN.has(inner.head));
    return !!isFixed && refuses(peeled(wanted), inner, mayDeref);
  }
  const isKnown = (type: Type): boolean => isReference(type) || isCertain(type);
  // One type of the standard library may have several paths.
  if (isStandardData(wanted) || isStandardData(given)) return isKnown(wanted) || isKnown(given);
  if (!isKnown(wanted) || !isKnown(given)) return false;
  const isSame =
    wanted.declared || given.declared ? isSameItem(wanted.declared, given.declared) : areAlike(wanted, given);
  if (!isSame) return true;
  if (wanted.head === "{tuple}" && wanted.args.length !== given.args.length) return true;
  // Defaults and constants among a declared type's arguments keep their positions from being compared.
  const isAligned = !wanted.declared || wanted.args.length === given.args.length;
  return isAligned && wanted.args.some((argument, index) => refuses(argument, given.args[index], mayDeref));
}

export function areAlike({ head: a }: Type, { head: b }: Type): boolean {
  const covers = (literal: string, other: string): boolean =>
    NUMBERS.has(other) &&
    (literal === "{integer}" ? /^[iu]/.test(other) : literal === "{float}" && other.startsWith("f"));
  return a === b || covers(a, b) || covers(b, a);
}
