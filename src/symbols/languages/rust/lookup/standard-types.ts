/** What the operators, and the most common methods of the standard library, make of a value's type. */
import { wordSet } from "../../word-set.ts";
import { type MaybeType, type Type, typeNamed } from "./meaning.ts";
import { NUMBERS } from "./standard-names.ts";
import { asPart, COMPARED, isReference, isStandardData, OPERAND, PART, peeled } from "./types.ts";

export const ITERATOR = "{iterator}";
const [BOOL, USIZE] = [typeNamed("bool"), typeNamed("usize")];

/** Types that lend their methods and fields to what they hold. */
export const POINTERS = wordSet(
  "Arc Box Cow ManuallyDrop MutexGuard Pin Rc Ref RefMut RwLockReadGuard RwLockWriteGuard",
);
const LISTS = wordSet("Vec VecDeque {slice}");
const MAPS = wordSet("BTreeMap HashMap");
const OTHERS = wordSet("BTreeSet HashSet Mutex Option RefCell Result RwLock String bool char str");

/** Returns the type at a path into the standard library, if it is one that is followed. */
export function standardType(path: string, args: readonly MaybeType[]): Type {
  const head = path.slice(path.lastIndexOf(".") + 1);
  if (path === "std.fmt.Result") return typeNamed("Result", typeNamed("{tuple}"));
  const isFollowed = [POINTERS, LISTS, MAPS, OTHERS].some((names) => names.has(head));
  return { head: isFollowed && path.startsWith("std.") ? head : path, args };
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
function itemOf(value: MaybeType): MaybeType {
  const type = peeled(value);
  if (!type || type.declared) return undefined;
  const { head, args } = type;
  if (head === ITERATOR || head === "{range}") return args[0];
  if (head === "{bounds}" || head.startsWith("$"))
    return args.find((trait) => /^std\.(\w+\.)?\w*Iterator$/.test(trait?.head ?? ""))?.args[0];
  if (MAPS.has(head)) return typeNamed("{tuple}", asPart(args[0]), asPart(args[1]));
  return LISTS.has(head) || /^(Option|Result|HashSet|BTreeSet)$/.test(head) ? asPart(args[0]) : undefined;
}

/** Takes a step whose name is in braces. `argument` is the step's first, such as an index. */
export function operate(name: string, value: MaybeType, argument: MaybeType): MaybeType {
  const type = peeled(value);
  // `?` takes an `Option` in a function that returns one, a `Result` in one that returns that, and else either.
  if (name === "{residual}")
    return typeNamed(type && !type.declared && /^(Option|Result)$/.test(type.head) ? type.head : "{try}");
  if (!value || !type) return undefined;
  const head = type.declared ? "" : type.head;
  const [first, second] = type.args;
  const isWrapper = head === "Option" || head === "Result";
  switch (name) {
    case PART:
      return asPart(value);
    case COMPARED:
    case OPERAND:
      return typeNamed(name, value);
    case "{*}":
      if (isReference(value)) return value.args[0];
      if (value.head === PART) return NUMBERS.has(head) || head === "bool" ? value : undefined;
      return POINTERS.has(head) && head !== "Pin" ? first : undefined;
    case "{try}":
    case "{Some}":
    case "{Ok}":
      return isWrapper ? first : undefined;
    case "{Err}":
      return head === "Result" ? second : undefined;
    case "{await}":
      return head === "{future}" ? first : undefined;
    case "{item}":
      return itemOf(value);
    case "{visited}":
      return asPart(itemOf(value));
    case "{index}":
      if (MAPS.has(head)) return second;
      if (!LISTS.has(head)) return undefined;
      if (argument?.head === "{range}") return typeNamed("{slice}", first);
      return NUMBERS.has(peeled(argument)?.head ?? "") ? first : undefined;
    case "{number}":
      // A literal takes the type of the other operand, which may be any type that implements the operator.
      return (NUMBERS.has(head) && /^[iu]/.test(head)) || head === "bool" ? type : undefined;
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
const same: Result = (type) => type;
const loosened: Result = ({ head, args }) => ({ head, args: args.map(asPart) });

const OF_WRAPPER = table({
  "expect unwrap unwrap_or unwrap_or_default unwrap_or_else unwrap_unchecked": ({ args }) => args[0],
  "filter inspect inspect_err replace take": same,
  "map_err or or_else": ({ head, args }) => typeNamed(head, args[0]),
  "as_mut as_ref cloned copied": loosened,
  "ok_or ok_or_else": ({ args }) => typeNamed("Result", args[0]),
  ok: ({ args }) => option(args[0]),
  err: ({ args }) => option(args[1]),
  "expect_err unwrap_err": ({ args }) => args[1],
  map: ({ head, args }, result) => typeNamed(head, result, args[1]),
  and_then: ({ head }, result) => (result?.head === head && !result.declared ? result : typeNamed(head)),
  "is_err is_none is_ok is_some": () => BOOL,
});

const OF_COLLECTION = table({
  "drain into_iter iter iter_mut": (type) => iterator(itemOf(type)),
  len: () => USIZE,
  is_empty: () => BOOL,
});

const OF_LIST = table({
  "back first first_mut front last last_mut pop pop_back pop_front": ({ args }) => option(asPart(args[0])),
  "get get_mut": (type, index) => option(asPart(operate("{index}", type, index))),
  "as_mut_slice as_slice": ({ args }) => asPart(typeNamed("{slice}", args[0])),
  to_vec: ({ args }) => typeNamed("Vec", args[0]),
});

const OF_MAP = table({
  "get get_mut insert remove": ({ args }) => option(asPart(args[1])),
  "into_values values values_mut": ({ args }) => iterator(asPart(args[1])),
  "into_keys keys": ({ args }) => iterator(asPart(args[0])),
});

const OF_ITERATOR = table({
  "by_ref chain cloned copied filter fuse inspect into_iter peekable rev skip skip_while step_by take take_while":
    (type) => iterator(asPart(itemOf(type))),
  "find last max_by_key min_by_key next next_back nth": (type) => option(itemOf(type)),
  enumerate: (type) => iterator(typeNamed("{tuple}", USIZE, itemOf(type))),
  zip: (type, other) => iterator(typeNamed("{tuple}", itemOf(type), itemOf(other))),
  map: (_, result) => iterator(result),
  filter_map: (_, result) => iterator(operate("{try}", result, undefined)),
  find_map: (_, result) => option(operate("{try}", result, undefined)),
  collect: (_, named) => named,
  count: () => USIZE,
});

const OF_INTEGER = table({
  "max min pow saturating_add saturating_mul saturating_sub wrapping_add wrapping_mul wrapping_sub": same,
  "checked_add checked_div checked_mul checked_sub": option,
});

const borrowed = (type: Type): Type => typeNamed("{&}", type);

const OF_TEXT = table({
  "as_str trim trim_end trim_start": () => borrowed(typeNamed("str")),
  as_bytes: () => borrowed(typeNamed("{slice}", typeNamed("u8"))),
  into_bytes: () => typeNamed("Vec", typeNamed("u8")),
  chars: () => iterator(typeNamed("char")),
  "contains ends_with starts_with": () => BOOL,
  "replace to_lowercase to_uppercase": () => typeNamed("String"),
  parse: (_, named) => typeNamed("Result", named),
});

const OF_CELL = table({
  "borrow borrow_mut": ({ head, args }) => (head === "RefCell" ? typeNamed("Ref", args[0]) : undefined),
  "lock read write": ({ args }) => typeNamed("Result", typeNamed("MutexGuard", args[0])),
});

/** Returns the result of a method of a built-in type. `argument` is its type argument, or its closure's result. */
export function resultOf(type: Type, method: string, argument: MaybeType): MaybeType {
  const { head } = type;
  const isIterator =
    head === ITERATOR || head === "{range}" || (/^(\{bounds\}|\$)/.test(head) && !!itemOf(type));
  const tables = [
    (head === "Option" || head === "Result") && OF_WRAPPER,
    LISTS.has(head) && OF_LIST,
    MAPS.has(head) && OF_MAP,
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
    if (name === "new" && type.head.includes(".NonZero")) return option(type);
    return /^(new|now|from|from_(secs|millis|micros|nanos))$/.test(name) ? type : undefined;
  }
  if (type.head.includes(".") || type.head.startsWith("$") || type.head === "{bounds}") return undefined;
  if (name === "try_from") return typeNamed("Result", type);
  return /^(new|default|from|with_capacity|from_[bln]e_bytes)$/.test(name) ? type : undefined;
}
