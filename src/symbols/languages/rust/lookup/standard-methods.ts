/** Which of the standard library's methods a built-in type is sure to lack, and which of them a trait may give. */
import { wordSet } from "../../word-set.ts";
import type { Type } from "./meaning.ts";
import {
  COMMON_METHODS,
  isStandardMethod,
  NUMBERS,
  OPTION_METHODS,
  PLAIN_TRAITS,
  RESULT_METHODS,
} from "./standard-names.ts";
import { BOUNDS, isStandardData } from "./types.ts";

const ITERATOR_METHODS = `
  all any by_ref chain cloned collect copied count cycle enumerate filter filter_map find find_map flat_map flatten fold
  for_each fuse inspect is_sorted is_sorted_by is_sorted_by_key last map map_while max_by max_by_key min_by min_by_key
  next nth partition peekable position product reduce rev rposition scan size_hint skip skip_while step_by sum take
  take_while try_fold try_for_each unzip zip
`;

/** The methods that a trait gives a type besides the common ones. `Write` stands for that of `io` and of `fmt`. */
const OF_TRAITS = new Map(
  Object.entries({
    BufRead: "consume fill_buf lines read_line read_until skip_until split",
    DoubleEndedIterator: "next_back nth_back rfind rfold try_rfold",
    Error: "cause description",
    ExactSizeIterator: "len",
    Extend: "extend",
    FusedIterator: "",

    Iterator: ITERATOR_METHODS,
    Read: "by_ref bytes chain read read_exact read_to_end read_to_string read_vectored take",
    Seek: "rewind seek seek_relative stream_position",
    Write: "by_ref flush write write_all write_char write_fmt write_str write_vectored",
  }).map(([trait, names]) => [trait, wordSet(names)]),
);

/** The crates for fuzzing and for property tests each have a trait `Arbitrary`, with these members among them. */
const OF_ARBITRARY = /^(arbitrary\w*|(try_)?size_hint|shrink)$/;

const OF_WRAPPERS_ALONE = wordSet(`
  and_then expect expect_err is_err is_none is_ok is_some map_err map_or map_or_else ok ok_or ok_or_else or_else unwrap
  unwrap_err unwrap_or unwrap_or_default unwrap_or_else
`);
const OF_ITERATORS_ALONE = wordSet(`
  all any cloned collect copied count enumerate filter filter_map flat_map fold for_each next nth peekable rev skip sum
`);
const OF_COLLECTIONS_ALONE = wordSet("contains get is_empty iter len push");
const OF_TEXT_ALONE = wordSet(
  "as_bytes as_str char_indices chars into_bytes parse push_str trim trim_end trim_start",
);
const OF_LISTS_ALONE = wordSet(
  "as_slice chunks copy_from_slice extend_from_slice first iter iter_mut to_vec windows",
);
const OF_NUMBERS_ALONE = /^((checked|saturating|wrapping)_\w+|abs|pow|to_[bln]e_bytes)$/;
const OF_TIMES_ALONE = /^((as|subsec)_(secs\w*|millis|micros|nanos)|duration_since|elapsed)$/;
/** Crates give futures many methods of `Result`, such as `map_err`, but not these. */
const OF_OUTPUTS_ALONE = wordSet(`
  expect is_empty is_err is_none is_ok is_some iter len ok ok_or ok_or_else unwrap unwrap_err unwrap_or unwrap_or_default
`);
/** Names that a project's types often have, and in the standard library only types such as `Cell`, `File` or `Command`. */
const OF_RARER_TYPES = wordSet(`
  accept advance ancestors arg args attributes buffer code column components connect create data description
  display end entries error exists extension field file file_name finish flags id kind key limit line load location lock
  metadata mode name offset open output parent path payload peek permissions poll port position recv report seek send
  set size source start status store update value wait width with
`);
const COLLECTIONS = wordSet("BTreeMap BTreeSet HashMap HashSet String Vec VecDeque str {slice}");
const CHANGING = wordSet(`
  clear dedup drain entry extend extend_from_slice get_mut insert iter_mut pop pop_back pop_front push push_back
  push_front push_str remove retain sort sort_by sort_by_key sort_unstable truncate values_mut
`);
/** For the types that often take the place of a list or of a plain value, the common methods that they lack. */
const LACKED_BY = new Map(
  Object.entries({
    "BTreeMap HashMap": "contains first join pop push sort sort_by sort_by_key to_vec",
    "BTreeSet HashSet": "contains_key iter_mut join pop push sort sort_by sort_by_key to_vec",
    "Mutex RefCell RwLock":
      "clear contains contains_key insert is_empty is_none is_some iter len push remove unwrap",
    str: "as_str",
    "Vec {slice}": "contains_key entry keys pop_back push_back push_front values",
    VecDeque: "first join last pop push sort sort_by sort_by_key to_vec",
  }).flatMap(([types, names]) => types.split(" ").map((type) => [type, wordSet(names)])),
);
const SCALARS = wordSet("bool char {tuple}");

/** Whether the standard library has a method of this name, and is sure not to give it to a built-in type. */
export function lacksMethod(type: Type, name: string): boolean {
  const { head } = type;
  if (COMMON_METHODS.has(name)) return false;
  if (head === "Option") return !OPTION_METHODS.has(name) && isStandardMethod(name);
  if (head === "Result") return !RESULT_METHODS.has(name) && isStandardMethod(name) && name !== "report";
  if (LACKED_BY.get(head)?.has(name)) return true;
  if (head === BOUNDS)
    return (
      (/^(expect|is_empty|is_err|is_ok|iter|len)$/.test(name) || isOfOutcomesAlone(name)) &&
      type.args.length > 0 &&
      type.args.every((trait) => /^std\.(iter\.)?Iterator$/.test(trait?.head ?? ""))
    );
  if (head === "{future}") return OF_OUTPUTS_ALONE.has(name);
  if (isStandardData(type)) return OF_WRAPPERS_ALONE.has(name);
  const isText = head === "String" || head === "str";
  const isScalar = NUMBERS.has(head) || SCALARS.has(head);
  if (!isScalar && !COLLECTIONS.has(head)) return false;
  return (
    OF_WRAPPERS_ALONE.has(name) ||
    OF_ITERATORS_ALONE.has(name) ||
    OF_TIMES_ALONE.test(name) ||
    OF_RARER_TYPES.has(name) ||
    (isScalar && OF_COLLECTIONS_ALONE.has(name)) ||
    (!isText && OF_TEXT_ALONE.has(name)) ||
    ((isText || isScalar) && OF_LISTS_ALONE.has(name)) ||
    (!NUMBERS.has(head) && OF_NUMBERS_ALONE.test(name))
  );
}

/** Whether a method of this name is expected of an `Option` or a `Result`, and of no other type. */
export function isOfOutcomesAlone(name: string): boolean {
  return /^(expect_err|ok_or(_else)?|unwrap(_err|_or(_default)?)?)$/.test(name);
}

export function isCollection({ head, declared }: Type): boolean {
  return !declared && COLLECTIONS.has(head);
}

/** Whether a method of this name takes `&mut self` in the collections that have it. */
export function mayChangeCollection(method: string): boolean {
  return CHANGING.has(method);
}

/** A slice and a `str` cannot grow or shrink, so on them such a method can only come from another trait. */
export function changesCollection(type: Type, method: string): boolean {
  const isFixed = type.head === "str" || type.head === "{slice}";
  return isCollection(type) && CHANGING.has(method) && (!isFixed || /^sort|_mut$/.test(method));
}

/** Whether crates are known to give bytes or text a method of this name, as `bstr` does with `chars`. */
export function isOftenAdded(name: string): boolean {
  return (
    [OF_TEXT_ALONE, OF_LISTS_ALONE, OF_RARER_TYPES].some((names) => names.has(name)) ||
    OF_TIMES_ALONE.test(name)
  );
}

/** Whether the traits of dependencies often have a function of this name, as `FromPrimitive` has `from_u8`. */
export function isOftenOfTrait(name: string): boolean {
  return (
    isStandardMethod(name) ||
    /^(as|from|to|try)_|^(command|decode|encode|merge|parse|read|schema|validate|write)/.test(name)
  );
}

const CONSTRUCTOR =
  /^([A-Z]|(create|for|from|new|try|with|without)(_|$)|(array|dangling|default|now|options|parse_ascii|slice_from_raw_parts)$)/;

/** Whether a struct of the standard library, such as `Duration`, is sure to have no function of this name. */
export function lacksFunction(type: Type, name: string): boolean {
  return (
    isStandardData(type) && !CONSTRUCTOR.test(name) && !isStandardMethod(name) && !COMMON_METHODS.has(name)
  );
}

const TRAITS_WITH = new Map(
  Object.entries({
    as_mut: "AsMut",
    as_ref: "AsRef",
    hash: "Hash",
    into_iter: "IntoIterator Iterator",
    max: "Ord Iterator",
    min: "Ord Iterator",
    source: "Error",
  }),
);

/** Returns the traits of which a type must have one to have a common method. It is `undefined` if any type may have it. */
export function traitsWith(name: string): string[] | undefined {
  return TRAITS_WITH.get(name)?.split(" ");
}

/** Returns the traits of the standard library that give a method of this name besides the common ones. */
export function traitsProviding(name: string): string[] {
  return [...OF_TRAITS.keys()].filter((trait) => OF_TRAITS.get(trait)?.has(name));
}

/** Whether an `impl` of a trait from outside the repository may give a member that its block does not list. */
export function mayProvide(trait: string, name: string): boolean {
  const own = trait.slice(trait.lastIndexOf(".") + 1);
  if (PLAIN_TRAITS.has(own)) return false;
  if (own === "Arbitrary") return OF_ARBITRARY.test(name);
  return !trait.startsWith("std.") || (OF_TRAITS.get(own)?.has(name) ?? isStandardMethod(name));
}
