/** What the most common functions of the standard library's types return. */
import { type MaybeType, type Type, typeNamed } from "./meaning.ts";
import { NUMBERS } from "./standard-names.ts";
import {
  calledResult,
  completed,
  ITERATOR,
  isIterator,
  itemOf,
  LISTS,
  MAPS,
  operate,
  PEEKABLE,
  TEXT,
  USIZE,
} from "./standard-types.ts";
import { asPart, hasOnlyBounds, isNear, isReference, isStandardData, peeled } from "./types.ts";

const [BOOL, CHAR, STRING, U8] = ["bool", "char", "String", "u8"].map((name) => typeNamed(name));
const PATH = typeNamed("{&}", typeNamed("std.path.Path"));

type Result = (type: Type, argument: MaybeType) => MaybeType;

function table(rows: Readonly<Record<string, Result>>): ReadonlyMap<string, Result> {
  return new Map(
    Object.entries(rows).flatMap(([names, result]) => names.split(" ").map((name) => [name, result])),
  );
}

const option = (type: MaybeType): Type => typeNamed("Option", type);
const iterator = (type: MaybeType): Type => typeNamed(ITERATOR, type);
const borrowed = (type: MaybeType): Type => typeNamed("{&}", type);
const pair = (first: Type, second = first): Type => typeNamed("{tuple}", first, second);
const sliceOf = ({ args }: Type): Type => borrowed(typeNamed("{slice}", args[0]));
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
  "is_err is_err_and is_none is_none_or is_ok is_ok_and is_some is_some_and": () => BOOL,
});

const OF_COLLECTION = table({
  "drain into_iter iter_mut": (type) => iterator(itemOf(asPart(type))),
  iter: (type) => iterator(itemOf(borrowed(type))),
  len: () => USIZE,
  "contains contains_key is_empty": () => BOOL,
});

const OF_LIST = table({
  "back first front last": ({ args }) => option(borrowed(args[0])),
  "first_mut last_mut": ({ args }) => option(asPart(args[0])),
  "pop pop_back pop_front": ({ args }) => option(args[0]),
  "get get_mut": (type, index) => option(asPart(operate("{index}", type, index))),
  as_mut_slice: ({ args }) => asPart(typeNamed("{slice}", args[0])),
  as_slice: sliceOf,
  "chunks chunks_exact windows": (type) => iterator(sliceOf(type)),
  split_at: (type) => pair(sliceOf(type)),
  "split_first split_last": (type) => option(pair(borrowed(type.args[0]), sliceOf(type))),
  "ends_with starts_with": () => BOOL,
  join: ({ args }) => (/^(String|str)$/.test(peeled(args[0])?.head ?? "") ? STRING : undefined),
  "remove swap_remove": ({ head, args }) => (head === "Vec" ? args[0] : undefined),
  to_vec: ({ args }) => typeNamed("Vec", args[0]),
});

const OF_MAP = table({
  "get get_mut insert remove": ({ args }) => option(asPart(args[1])),
  "into_values values_mut": ({ args }) => iterator(asPart(args[1])),
  values: ({ args }) => iterator(borrowed(args[1])),
  entry: ({ args }) => typeNamed("{entry}", args[1]),
  into_keys: ({ args }) => iterator(args[0]),
  keys: ({ args }) => iterator(borrowed(args[0])),
});

const OF_ENTRY = table({
  and_modify: same,
  "or_default or_insert or_insert_with": ({ args }) => typeNamed("{&mut}", args[0]),
});

const OF_ITERATOR = table({
  "by_ref chain filter fuse inspect into_iter rev skip skip_while step_by take take_while": (type) =>
    iterator(itemOf(type)),
  "cloned copied": (type) => iterator(asPart(itemOf(type))),
  "find last max_by_key min_by_key next next_back nth": (type) => option(itemOf(type)),
  enumerate: (type) => iterator(typeNamed("{tuple}", USIZE, itemOf(type))),
  zip: (type, other) => iterator(typeNamed("{tuple}", itemOf(type), itemOf(other))),
  map: (_, change) => iterator(calledResult(change)),
  filter_map: (_, change) => iterator(operate("{try}", calledResult(change), undefined)),
  flat_map: (_, change) => iterator(itemOf(calledResult(change))),
  flatten: (type) => iterator(itemOf(itemOf(type))),
  find_map: (_, change) => option(operate("{try}", calledResult(change), undefined)),
  collect: (type, named) => {
    const collected = typeNamed("{collected}", itemOf(type));
    return named ? completed(named, collected) : collected;
  },
  count: () => USIZE,
  "all any": () => BOOL,
  position: () => option(USIZE),
  peekable: (type) => typeNamed(PEEKABLE, iterator(itemOf(type))),
  peek: (type) => (type.head === PEEKABLE ? option(borrowed(itemOf(type))) : undefined),
});

const OF_INTEGER = table({
  "max min pow saturating_add saturating_mul saturating_sub wrapping_add wrapping_mul wrapping_sub": same,
  "checked_add checked_div checked_mul checked_sub": option,
});

const OF_TEXT = table({
  "as_str trim trim_end trim_end_matches trim_matches trim_start trim_start_matches": () => TEXT,
  "lines rsplit split split_whitespace splitn": () => iterator(TEXT),
  "get strip_prefix strip_suffix": () => option(TEXT),
  "rsplit_once split_once": () => option(pair(TEXT)),
  split_at: () => pair(TEXT),
  "find rfind": () => option(USIZE),
  as_bytes: () => borrowed(typeNamed("{slice}", U8)),
  into_bytes: () => typeNamed("Vec", U8),
  bytes: () => iterator(U8),
  chars: () => iterator(CHAR),
  char_indices: () => iterator(typeNamed("{tuple}", USIZE, CHAR)),
  "ends_with starts_with": () => BOOL,
  "repeat replace to_ascii_lowercase to_ascii_uppercase to_lowercase to_uppercase": () => STRING,
  parse: (_, named) => typeNamed("Result", named),
});

const OF_PATH = table({
  "join to_path_buf with_extension": () => typeNamed("std.path.PathBuf"),
  as_path: () => PATH,
  parent: () => option(PATH),
  to_str: () => option(TEXT),
  "exists is_dir is_file": () => BOOL,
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
  const tables = [
    (head === "Option" || head === "Result") && OF_WRAPPER,
    LISTS.has(head) && OF_LIST,
    MAPS.has(head) && OF_MAP,
    head === "{entry}" && OF_ENTRY,
    (LISTS.has(head) || MAPS.has(head) || /^(Option|HashSet|BTreeSet|String|str)$/.test(head)) &&
      OF_COLLECTION,
    (head === "String" || head === "str") && OF_TEXT,
    isIterator(type) && OF_ITERATOR,
    /^std\.path\.Path(Buf)?$/.test(head) && OF_PATH,
    NUMBERS.has(head) && OF_INTEGER,
    /^(RefCell|Mutex|RwLock)$/.test(head) && OF_CELL,
  ];
  for (const rows of tables) {
    const result = rows ? rows.get(method) : undefined;
    if (result) return result(type, argument);
  }
  return method === "to_string" ? STRING : undefined;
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
  if (type.head === "Cow" && /^(Borrowed|Owned)$/.test(name)) return type;
  if (name === "try_from") return typeNamed("Result", type);
  return /^(new|default|from|with_capacity|from_[bln]e_bytes)$/.test(name) ? type : undefined;
}

/** Returns what `clone` makes of a built-in type. Where that lacks `Clone`, or is behind two references, it copies a reference. */
export function cloneOf(value: Type, self: Type): MaybeType {
  return isNear(value, self) && isAlwaysCloned(self) ? self : asPart(self);
}

function isAlwaysCloned(type: MaybeType): boolean {
  if (!type || type.declared) return false;
  if (/^(Option|Vec)$/.test(type.head)) return isAlwaysCloned(type.args[0]);
  return NUMBERS.has(type.head) || /^(Arc|Rc|String|bool|char|std\.path\.PathBuf)$/.test(type.head);
}

/** Returns what `to_owned` or `as_ref` makes of a `str` or a slice. */
export function convertedBy(method: string, value: MaybeType): MaybeType {
  const type = value && isReference(value) ? value.args[0] : value;
  if (type?.head === "str") return method === "to_owned" ? STRING : undefined;
  if (type?.head !== "{slice}") return undefined;
  if (method === "as_ref") return borrowed(typeNamed("{slice}", type.args[0]));
  return method === "to_owned" && type.args.length === 1 ? typeNamed("Vec", type.args[0]) : undefined;
}
