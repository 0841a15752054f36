/** What the operators, and the most common methods of the standard library, make of a value's type. */
import { wordSet } from "../../word-set.ts";
import { type MaybeType, type Type, typeNamed } from "./meaning.ts";
import { NUMBERS } from "./standard-names.ts";
import {
  asPart,
  BOUNDS,
  FUNCTION,
  hasOnlyBounds,
  isReference,
  isStandardData,
  PART,
  peeled,
} from "./types.ts";

export const ITERATOR = "{iterator}";
export const IO_ERROR = typeNamed("std.io.Error");
const [BOOL, USIZE] = [typeNamed("bool"), typeNamed("usize")];

/** Types that lend their methods and fields to what they hold. */
export const POINTERS = wordSet(
  "Arc Box Cow ManuallyDrop MutexGuard Pin Rc Ref RefMut RwLockReadGuard RwLockWriteGuard",
);
export const LISTS = wordSet("Vec VecDeque {slice}");
export const MAPS = wordSet("BTreeMap HashMap");
const OTHERS = wordSet("BTreeSet HashSet Mutex Option RefCell Result RwLock String bool char str");

/** Returns the type at a path into the standard library, if it is one that is followed. */
export function standardType(path: string, args: readonly MaybeType[]): Type {
  const head = path.slice(path.lastIndexOf(".") + 1);
  if (path === "std.fmt.Result") return typeNamed("Result", typeNamed("{tuple}"));
  if (path === "std.io.Result") return typeNamed("Result", args[0], IO_ERROR);
  const isFollowed = [POINTERS, LISTS, MAPS, OTHERS].some((names) => names.has(head));
  return { head: isFollowed && path.startsWith("std.") ? head : path, args };
}

/** Returns the enum of a variant such as `Ordering::Less`, if it is one of the standard library that is followed. */
export function enumOfVariant(path: string): MaybeType {
  const owner = /^(std\..*\.(?:ErrorKind|Ordering))\.[A-Z]\w+$/.exec(path)?.[1];
  return owner ? typeNamed(owner) : undefined;
}

/** Returns the types that must implement a trait for a value to have it, as `Option<T>` needs `T` to. */
export function implementersIn(value: MaybeType, trait: string): Type[] {
  const type = /^(Debug|Display|PartialEq|Eq)$/.test(trait) ? peeled(value) : value;
  if (!type || type.declared) return type ? [type] : [];
  const isPassedOn =
    /^(Option|Result|Vec|\{slice\}|\{tuple\})$/.test(type.head) && !/^(Default|Display)$/.test(trait);
  return isPassedOn ? type.args.flatMap((inner) => implementersIn(inner, trait)) : [];
}

/** Returns the type of what a loop over a value yields. */
export function itemOf(value: MaybeType): MaybeType {
  const type = peeled(value);
  if (!value || !type || type.declared) return undefined;
  const { head, args } = type;
  if (head === ITERATOR || head === "{range}") return args[0];
  if (hasOnlyBounds(type))
    return args.find((trait) => /^std\.(\w+\.)?\w*Iterator$/.test(trait?.head ?? ""))?.args[0];
  if (MAPS.has(head)) return typeNamed("{tuple}", asPart(args[0]), asPart(args[1]));
  return LISTS.has(head) || /^(Option|Result|HashSet|BTreeSet)$/.test(head)
    ? partOf(value, args[0])
    : undefined;
}

/** Returns what a pattern or a loop takes from `whole`. Behind a reference, that is a reference too. */
function partOf(whole: Type, part: MaybeType): MaybeType {
  if (whole.head === PART || (isReference(whole) && peeled(whole) !== whole.args[0])) return asPart(part);
  return isReference(whole) ? part && typeNamed(whole.head, part) : part;
}

/** Returns what a call of a function, a closure or a value with a bound such as `Fn` returns. */
function calledResult(value: MaybeType): MaybeType {
  const type = peeled(value);
  if (type?.head === FUNCTION) return type.args.at(-1);
  const bounds = type && hasOnlyBounds(type) ? type.args : [];
  return bounds.find((trait) => /^std\.(ops\.)?Fn(Mut|Once)?$/.test(trait?.head ?? ""))?.args.at(-1);
}

/** Fills in what a written type leaves open, as `Vec<_>` does, from the value that it is given. */
function completed(written: MaybeType, value: MaybeType): MaybeType {
  if (!written || !value) return written;
  const isCollected = value.head === "{collected}" && written.head === "Vec";
  if (!isCollected && (written.head !== value.head || !/^(Vec|Option|Result|\{tuple\})$/.test(value.head)))
    return written;
  return { ...written, args: written.args.map((inner, index) => inner ?? value.args[index]) };
}

/** Returns what an arithmetic operator makes of built-in operands. */
function calculated(operator: string, left: Type, right: MaybeType): MaybeType {
  const other = peeled(right);
  if (!NUMBERS.has(left.head) && left.head !== "bool") return undefined;
  if (/^(Neg|Not|Shl|Shr)$/.test(operator)) return left;
  if (!other) return /^[iub]/.test(left.head) ? left : undefined;
  if (other.declared || !(NUMBERS.has(other.head) || other.head === "bool")) return undefined;
  // A literal takes the type of the other operand.
  return left.head.startsWith("{") ? other : left;
}

/** `?` takes an `Option` in a function that returns one, a `Result` whose error converts in one that returns that, and else either. */
function residualOf(result: MaybeType): Type {
  if (result?.head === "{tuple}" && result.args.length === 0) return typeNamed("{no try}");
  if (!result || result.declared || !/^(Option|Result)$/.test(result.head)) return typeNamed("{try}");
  const error = result.args[1];
  return typeNamed(result.head, undefined, error && typeNamed(BOUNDS, typeNamed("std.Into", error)));
}

/** Takes a step whose name is in braces. `argument` is the step's first, such as an index. */
export function operate(name: string, value: MaybeType, argument: MaybeType): MaybeType {
  const type = peeled(value);
  if (name === "{residual}") return residualOf(type);
  if (name === "{as}") return completed(argument, value);
  if (!value || !type) return undefined;
  const head = type.declared ? "" : type.head;
  const [first, second] = type.args;
  const isWrapper = head === "Option" || head === "Result";
  const [, step = name, word] = /^(\{\w+) (\w+)\}$/.exec(name) ?? [];
  switch (step) {
    case PART:
      return asPart(value);
    case "{compared}":
    case "{mixed}":
    case "{operand":
      return typeNamed(name, value);
    case "{key}":
      return LISTS.has(head) ? typeNamed("{position}") : undefined;
    case "{called}":
      return calledResult(value);
    case "{element":
      return head === "{tuple}" ? partOf(value, type.args[Number(word)]) : undefined;
    case "{*}":
      if (isReference(value)) return value.args[0];
      if (value.head === PART) return NUMBERS.has(head) || head === "bool" ? value : undefined;
      return POINTERS.has(head) && head !== "Pin" ? first : undefined;
    case "{try}":
      return isWrapper ? first : undefined;
    case "{Some}":
    case "{Ok}":
      return isWrapper ? partOf(value, first) : undefined;
    case "{Err}":
      return head === "Result" ? partOf(value, second) : undefined;
    case "{await}":
      return head === "{future}" ? first : undefined;
    case "{item}":
      return itemOf(value);
    case "{visited}":
      return MAPS.has(head) ? undefined : asPart(itemOf(value));
    case "{index}":
      if (MAPS.has(head)) return second;
      if (head === "String" || head === "str") return typeNamed("str");
      if (!LISTS.has(head)) return undefined;
      if (argument?.head === "{range}") return typeNamed("{slice}", first);
      return NUMBERS.has(peeled(argument)?.head ?? "") ? first : undefined;
    case "{operator":
      return head ? calculated(word, type, argument) : undefined;
  }
  return undefined;
}

type Result = (type: Type, argument: MaybeType) => MaybeType;

function table(rows: Readonly<Record<string, Result>>): ReadonlyMap<string, Result> {
  return new Map(
    Object.entries(rows).flatMap(([names, result]) => names.split(" ").map((name) => [name, result])),
  );
}

const option = (type: MaybeType): Type => typeNamed("Option", type);
const iterator = (type: MaybeType): Type => typeNamed(ITERATOR, type);
const borrowed = (type: MaybeType): Type => typeNamed("{&}", type);
const same: Result = (type) => type;
const loosened: Result = ({ head, args }) => ({ head, args: args.map(asPart) });

const OF_WRAPPER = table({
  "expect unwrap unwrap_or unwrap_or_default unwrap_or_else unwrap_unchecked": ({ args }) => args[0],
  "filter inspect inspect_err replace take": same,
  "map_err or or_else": ({ head, args }) => typeNamed(head, args[0]),
  "as_mut cloned copied": loosened,
  as_ref: ({ head, args }) => ({ head, args: args.map(borrowed) }),
  "as_deref as_deref_mut": ({ head, args: [held, error] }) => {
    const target = /^(Arc|Box|Rc)$/.test(held?.head ?? "") && !held?.declared ? held?.args[0] : undefined;
    return typeNamed(head, asPart(held?.head === "String" ? typeNamed("str") : target), asPart(error));
  },
  "ok_or ok_or_else": ({ args }) => typeNamed("Result", args[0]),
  ok: ({ args }) => option(args[0]),
  err: ({ args }) => option(args[1]),
  "expect_err unwrap_err": ({ args }) => args[1],
  map: ({ head, args }, change) => typeNamed(head, calledResult(change), args[1]),
  and_then: ({ head }, next) => {
    const result = calledResult(next);
    return result?.head === head && !result.declared ? result : typeNamed(head);
  },
  "is_err is_none is_ok is_some": () => BOOL,
});

const OF_COLLECTION = table({
  "drain into_iter iter_mut": (type) => iterator(itemOf(asPart(type))),
  iter: (type) => iterator(itemOf(borrowed(type))),
  len: () => USIZE,
  is_empty: () => BOOL,
});

const OF_LIST = table({
  "back first front last": ({ args }) => option(borrowed(args[0])),
  "first_mut last_mut": ({ args }) => option(asPart(args[0])),
  "pop pop_back pop_front": ({ args }) => option(args[0]),
  "get get_mut": (type, index) => option(asPart(operate("{index}", type, index))),
  as_mut_slice: ({ args }) => asPart(typeNamed("{slice}", args[0])),
  as_slice: ({ args }) => borrowed(typeNamed("{slice}", args[0])),
  "chunks windows": ({ args }) => iterator(borrowed(typeNamed("{slice}", args[0]))),
  "remove swap_remove": ({ head, args }) => (head === "Vec" ? args[0] : undefined),
  to_vec: ({ args }) => typeNamed("Vec", args[0]),
});

const OF_MAP = table({
  "get get_mut insert remove": ({ args }) => option(asPart(args[1])),
  "into_values values values_mut": ({ args }) => iterator(asPart(args[1])),
  entry: ({ args }) => typeNamed("{entry}", args[1]),
  "into_keys keys": ({ args }) => iterator(asPart(args[0])),
});

const OF_ENTRY = table({
  and_modify: same,
  "or_default or_insert or_insert_with": ({ args }) => typeNamed("{&mut}", args[0]),
});

const OF_ITERATOR = table({
  "by_ref chain filter fuse inspect into_iter peekable rev skip skip_while step_by take take_while": (type) =>
    iterator(itemOf(type)),
  "cloned copied": (type) => iterator(asPart(itemOf(type))),
  "find last max_by_key min_by_key next next_back nth": (type) => option(itemOf(type)),
  enumerate: (type) => iterator(typeNamed("{tuple}", USIZE, itemOf(type))),
  zip: (type, other) => iterator(typeNamed("{tuple}", itemOf(type), itemOf(other))),
  map: (_, change) => iterator(calledResult(change)),
  filter_map: (_, change) => iterator(operate("{try}", calledResult(change), undefined)),
  find_map: (_, change) => option(operate("{try}", calledResult(change), undefined)),
  collect: (type, named) => {
    const collected = typeNamed("{collected}", itemOf(type));
    return named ? completed(named, collected) : collected;
  },
  count: () => USIZE,
});

const OF_INTEGER = table({
  "max min pow saturating_add saturating_mul saturating_sub wrapping_add wrapping_mul wrapping_sub": same,
  "checked_add checked_div checked_mul checked_sub": option,
});

const OF_TEXT = table({
  "as_str trim trim_end trim_start": () => borrowed(typeNamed("str")),
  as_bytes: () => borrowed(typeNamed("{slice}", typeNamed("u8"))),
  into_bytes: () => typeNamed("Vec", typeNamed("u8")),
  chars: () => iterator(typeNamed("char")),
  "contains ends_with starts_with": () => BOOL,
  "repeat replace to_lowercase to_uppercase": () => typeNamed("String"),
  parse: (_, named) => typeNamed("Result", named),
});

const OF_CELL = table({
  "borrow borrow_mut": ({ head, args }) => (head === "RefCell" ? typeNamed("Ref", args[0]) : undefined),
  "lock read write": ({ args }) => typeNamed("Result", typeNamed("MutexGuard", args[0])),
});

/** Returns what `into` or `as_ref` makes of a value whose bounds name one such conversion. */
function convertedByBound(bounds: readonly MaybeType[], method: string): MaybeType {
  const name = method === "into" ? "Into" : method === "as_ref" && "AsRef";
  const [trait, ...others] = bounds.filter((one) => name && !one?.declared && one?.head.endsWith(`.${name}`));
  if (!trait?.args[0] || others.length > 0) return undefined;
  return method === "into" ? trait.args[0] : borrowed(trait.args[0]);
}

/** Returns the result of a method of a built-in type. `argument` is its type argument, or else its first argument. */
export function resultOf(type: Type, method: string, argument: MaybeType): MaybeType {
  const { head } = type;
  const converted = hasOnlyBounds(type) && convertedByBound(type.args, method);
  if (converted) return converted;
  const isIterator = head === ITERATOR || head === "{range}" || (hasOnlyBounds(type) && !!itemOf(type));
  const tables = [
    (head === "Option" || head === "Result") && OF_WRAPPER,
    LISTS.has(head) && OF_LIST,
    MAPS.has(head) && OF_MAP,
    head === "{entry}" && OF_ENTRY,
    (LISTS.has(head) || MAPS.has(head) || /^(Option|HashSet|BTreeSet|String|str)$/.test(head)) &&
      OF_COLLECTION,
    (head === "String" || head === "str") && OF_TEXT,
    isIterator && OF_ITERATOR,
    NUMBERS.has(head) && OF_INTEGER,
    /^(RefCell|Mutex|RwLock)$/.test(head) && OF_CELL,
  ];
  for (const rows of tables) {
    const result = rows ? rows.get(method) : undefined;
    if (result) return result(type, argument);
  }
  return method === "to_string" ? typeNamed("String") : undefined;
}

/** Returns the result of a built-in type's associated function, such as `u32::from`. */
export function constructed(type: Type, name: string): MaybeType {
  if (isStandardData(type)) {
    if (name === "new" && /\.Non(Zero|Null)/.test(type.head)) return option(type);
    if (name === "new" && /\.(OsStr|Path)$/.test(type.head)) return borrowed(type);
    if (name === "new" && type.head.endsWith(".CString")) return typeNamed("Result", type);
    return /^(new|new_unchecked|now|from|from_(secs|millis|micros|nanos))$/.test(name) ? type : undefined;
  }
  if (type.head.includes(".") || hasOnlyBounds(type)) return undefined;
  if (name === "try_from") return typeNamed("Result", type);
  return /^(new|default|from|with_capacity|from_[bln]e_bytes)$/.test(name) ? type : undefined;
}

/** Returns what `to_owned` or `as_ref` makes of a `str` or a slice. */
export function convertedBy(method: string, value: MaybeType): MaybeType {
  const type = value && isReference(value) ? value.args[0] : value;
  if (type?.head === "str") return method === "to_owned" ? typeNamed("String") : undefined;
  if (type?.head !== "{slice}") return undefined;
  if (method === "as_ref") return borrowed(typeNamed("{slice}", type.args[0]));
  return method === "to_owned" && type.args.length === 1 ? typeNamed("Vec", type.args[0]) : undefined;
}
