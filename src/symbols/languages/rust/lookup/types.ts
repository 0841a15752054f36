/** Fills in type parameters, spells types, and tells which of them are known for sure. */
import { wordSet } from "../../word-set.ts";
import { isSameItem, type MaybeType, type Type, typeNamed } from "./meaning.ts";
import { NUMBERS } from "./standard-names.ts";

/** The head of a type that may or may not be behind a reference, as a variable in a pattern is. */
export const PART = "{part}";

/** The head of a `dyn` or `impl` type, and of a parameter that a call may choose. Its arguments are traits. */
export const BOUNDS = "{bounds}";
/** The head of what `into()` makes of its argument. */
export const CONVERTED = "{converted}";
/** The head of what `Default::default()` returns, which is whatever type is wanted. */
export const DEFAULTED = "{default}";
/** The head of what a dependency's function returns. */
export const FOREIGN = "{foreign}";
/** The head of a function or a closure. Its arguments are the parameters and then the result, if those are known. */
export const FUNCTION = "{function}";
/** The length of an array, which is its second argument. */
const LENGTH = /^\{(\d+)\}$/;

/** Built-in types that are never another name for a type. */
const BUILT_IN = wordSet(`
  Arc BTreeMap BTreeSet Box Cow HashMap HashSet Option Rc Result String Vec VecDeque bool char str {function} {future}
  {pointer} {slice} {tuple}
`);

const STANDARD_DATA = wordSet(`
  AtomicBool AtomicPtr AtomicU8 AtomicU32 AtomicU64 AtomicUsize BinaryHeap BufReader BufWriter CStr CString Cell Cursor
  Duration ErrorKind File Instant IpAddr Ipv4Addr Ipv6Addr Layout LinkedList NonNull NonZeroU8 NonZeroU16 NonZeroU32 NonZeroU64
  NonZeroUsize Ordering OsStr OsString Path PathBuf PhantomData Range RangeInclusive SocketAddr SystemTime
`);

export function isReference({ head }: Type): boolean {
  return head === "{&}" || head === "{&mut}";
}

/** Returns a type without the references around it. */
export function peeled(type: MaybeType): MaybeType {
  return type && (isReference(type) || type.head === PART) ? peeled(type.args[0]) : type;
}

/** Whether `value` is `self`, or is one reference away from it. `self` is `value` without its references. */
export function isNear(value: Type, self: Type): boolean {
  return value === self || (isReference(value) && value.args[0] === self);
}

export function asPart(type: MaybeType): MaybeType {
  const inner = peeled(type);
  return inner && typeNamed(PART, inner);
}

export function isParameter({ head }: Type): boolean {
  return head.startsWith("$");
}

/** Whether only the traits of a type are known, as with `impl Trait` or a type parameter. They are its `args`. */
export function hasOnlyBounds(type: Type): boolean {
  return isParameter(type) || type.head === BOUNDS;
}

/** Notes what each parameter in `pattern` stands for in `actual`. */
export function unify(pattern: MaybeType, actual: MaybeType, into: Map<string, MaybeType>): void {
  if (!pattern || !actual) return;
  if (isParameter(pattern)) into.set(pattern.head, actual);
  else if (pattern.head === actual.head)
    for (const [index, argument] of pattern.args.entries()) unify(argument, actual.args[index], into);
}

/** A parameter that `bindings` lacks becomes unknown, or with `keepsBounds` any type that meets its bounds. */
export function substitute(
  type: MaybeType,
  bindings: ReadonlyMap<string, MaybeType>,
  keepsBounds = false,
): MaybeType {
  if (!type) return undefined;
  if (isParameter(type) && (!keepsBounds || bindings.get(type.head))) return bindings.get(type.head);
  if (type.args.length === 0) return isParameter(type) ? undefined : type;
  const args = type.args.map((inner) => substitute(inner, bindings, keepsBounds));
  return isParameter(type) ? { head: BOUNDS, args } : { ...type, args };
}

/** Returns a type as a person writes it. */
export function spell(type: MaybeType): string {
  if (!type) return "_";
  const { head } = type;
  const args = type.args.map(spell);
  const special: Readonly<Record<string, string>> = {
    [PART]: args[0],
    [FOREIGN]: "_",
    [DEFAULTED]: "a default",
    [CONVERTED]: args[0],
    "{compared}": args[0],
    "{mixed}": args[0],
    "{call}": `a function of (${args.join(", ")})`,
    "{position}": "usize",
    "{range}": "a range",
    "{iterator}": `an iterator of ${args[0]}`,
    "{collected}": `a collection of ${args[0]}`,
    "{cast}": "a number",
    "{copied}": "a clone or a Copy value",
    "{consumed}": "as_ref() or a Copy value",
    "{dereferenced}": "a reference",
    "{&}": `&${args[0]}`,
    "{&mut}": `&mut ${args[0]}`,
    "{pointer}": `a pointer to ${args[0]}`,
    "{slice}": `[${args.join("; ")}]`,
    "{tuple}": `(${args.join(", ")})`,
    [BOUNDS]: `impl ${args.join(" + ")}`,
    "{entry}": "an entry of a map",
    "{try}": "an Option or a Result",
    "{integer}": "an integer",
    "{float}": "a float",
    [FUNCTION]: spellCall("fn", args),
    "{future}": "a future",
  };
  if (Object.hasOwn(special, head)) return special[head];
  if (isParameter(type)) return head.slice(1);
  if (head.startsWith("{operand ")) return args[0];
  const name = head
    .replace(LENGTH, "$1")
    .replace(/^\{needs (\w+)\}$/, "impl $1")
    .replace(/^std\.(?:\w+\.)*?(?=(\w+\.Error|\w+)$)/, "")
    .replaceAll(".", "::");
  if (/^Fn(Mut|Once)?$/.test(name)) return spellCall(name, args);
  return args.some((argument) => argument !== "_") ? `${name}<${args.join(", ")}>` : name;
}

function spellCall(name: string, args: readonly string[]): string {
  const result = args.at(-1) ?? "_";
  return `${name}(${args.slice(0, -1).join(", ")})${/^(_|\(\))$/.test(result) ? "" : ` -> ${result}`}`;
}

/** Whether a type or a trait is one of the standard library that is known only by its path. */
export function isStandardPath({ head, declared }: Type): boolean {
  return !declared && head.startsWith("std.");
}

export function isForeign(type: Type): boolean {
  return type.head === FOREIGN || (!type.declared && type.head.includes(".") && !isStandardPath(type));
}

/** Whether a type is a struct or an enum of the standard library that is not followed. None is an alias, or a trait. */
export function isStandardData(type: Type): boolean {
  return isStandardPath(type) && STANDARD_DATA.has(type.head.slice(type.head.lastIndexOf(".") + 1));
}

export function isCertain({ head, declared }: Type): boolean {
  if (!declared) return NUMBERS.has(head) || BUILT_IN.has(head) || LENGTH.test(head);
  const { kind, isData } = declared.item.traits;
  return kind === "struct" || kind === "enum" || !!isData;
}

export function isKnown(type: Type): boolean {
  return isReference(type) || isCertain(type);
}

/** Whether two types may be the same but for their arguments. */
export function areAlike({ head: a, declared }: Type, { head: b, declared: rival }: Type): boolean {
  if (declared || rival) return isSameItem(declared, rival);
  const covers = (literal: string, other: string): boolean =>
    NUMBERS.has(other) &&
    (literal === "{integer}" ? /^[iu]/.test(other) : literal === "{float}" && other.startsWith("f"));
  return a === b || covers(a, b) || covers(b, a);
}
