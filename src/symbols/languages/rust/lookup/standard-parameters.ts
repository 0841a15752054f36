/** What the most common functions of the standard library take, and which traits they need. */
import { type MaybeType, type Meaning, type Type, typeNamed } from "./meaning.ts";
import { isCollection } from "./standard-methods.ts";
import { NUMBERS } from "./standard-names.ts";
import { IO_ERROR, ITERATOR, itemOf, LISTS, MAPS, TEXT, USIZE } from "./standard-types.ts";
import { BOUNDS, DEFAULTED, isCertain, peeled } from "./types.ts";

const BYTES = typeNamed("{&}", typeNamed("{slice}", typeNamed("u8")));

const SETS = /^(BTree|Hash)Set$/;

function calledWith(parameter: MaybeType): Type {
  return typeNamed(BOUNDS, typeNamed("std.FnOnce", parameter, undefined));
}

/** Returns the parameters of a method of a built-in type, if it is one that is followed. */
export function parametersOf(type: Type, method: string): MaybeType[] | undefined {
  const { head, args } = type;
  if (method === "with_capacity") return isCollection(type) ? [USIZE] : undefined;
  if (method === "write_all" && /^(Vec|std\.fs\.File|std\.io\.(BufWriter|Cursor))$/.test(head))
    return [BYTES];
  if (LISTS.has(head)) {
    if (/^push(_back|_front)?$/.test(method)) return [args[0]];
    if (/^(copy|extend)_from_slice$/.test(method)) return [typeNamed("{&}", typeNamed("{slice}", args[0]))];
    if (/^(chunks|remove|reserve|split_at|swap_remove|truncate|windows)$/.test(method)) return [USIZE];
    if (/^get(_mut)?$/.test(method)) return [typeNamed("{position}")];
    if (method === "insert") return [USIZE, args[0]];
    return method === "contains" ? [typeNamed("{&}", args[0])] : undefined;
  }
  if (head === "Option" || head === "Result") {
    if (method === "unwrap_or") return [args[0]];
    return method === "map" || method === "and_then" ? [calledWith(args[0])] : undefined;
  }
  if (head === ITERATOR) {
    if (/^(nth|skip|step_by|take)$/.test(method)) return [USIZE];
    return /^(for_each|map)$/.test(method) ? [calledWith(itemOf(type))] : undefined;
  }
  if (MAPS.has(head) || SETS.test(head)) {
    if (/^(entry|insert)$/.test(method)) return args.slice(0, method === "insert" && MAPS.has(head) ? 2 : 1);
    return /^(contains(_key)?|get(_mut)?|remove)$/.test(method) ? [keyFor(args[0])] : undefined;
  }
  if (head === "String") return method === "push_str" ? [TEXT] : undefined;
  return NUMBERS.has(head) && /^(max|min|(checked|saturating|wrapping)_(add|mul|sub))$/.test(method)
    ? [type]
    : undefined;
}

/** A map is searched with anything as which its keys can be borrowed. That is only certain for numbers and text. */
function keyFor(key: MaybeType): MaybeType {
  if (key?.head === "String" && !key.declared) return TEXT;
  return key && NUMBERS.has(key.head) ? typeNamed("{&}", key) : undefined;
}

export interface Need {
  readonly type: Type;
  readonly trait: string;
}

/** Returns the trait that a method of a built-in type needs of a declared type which the receiver holds. */
export function neededBy(method: string, receiver: MaybeType): Need | undefined {
  const self = peeled(receiver);
  if (!self) return undefined;
  const { head, args } = self;
  const need = (trait: string, type = args[0]): Need | undefined =>
    type?.declared && isCertain(type) ? { type, trait } : undefined;
  if (method === "cloned" || method === "copied") {
    const item = args[0]?.head === "{&}" && args[0].args[0];
    return item ? need(method === "cloned" ? "Clone" : "Copy", item) : undefined;
  }
  // A reference can be cloned, whatever it points to.
  if (method === "clone") return receiver === self && /^(Option|Vec)$/.test(head) ? need("Clone") : undefined;
  if (LISTS.has(head)) {
    if (/^(sort(_unstable)?|binary_search)$/.test(method)) return need("Ord");
    if (/^(contains|dedup)$/.test(method)) return need("PartialEq");
    return /^(extend_from_slice|to_vec)$/.test(method) ? need("Clone") : undefined;
  }
  if (
    /^(contains(_key)?|entry|get(_mut)?|insert|remove)$/.test(method) &&
    (MAPS.has(head) || SETS.test(head))
  )
    return need(head.startsWith("Hash") ? "Hash" : "Ord");
  if (head === "Result" && /^(expect|unwrap)$/.test(method)) return args[1] && need("Debug", args[1]);
  return method === "unwrap_or_default" && /^(Option|Result)$/.test(head) ? need("Default") : undefined;
}

function inputOutput(result: MaybeType): Meaning {
  return { is: "function", result: typeNamed("Result", result, IO_ERROR) };
}

const DURATION: Meaning = {
  is: "function",
  takes: [typeNamed("u64")],
  result: typeNamed("std.time.Duration"),
};

const FUNCTIONS = new Map<string, Meaning>(
  Object.entries({
    "std.Default.default": { is: "function", result: typeNamed(DEFAULTED) },
    "std.fs.File.create": inputOutput(typeNamed("std.fs.File")),
    "std.fs.File.open": inputOutput(typeNamed("std.fs.File")),
    "std.fs.create_dir_all": inputOutput(typeNamed("{tuple}")),
    "std.fs.read": inputOutput(typeNamed("Vec", typeNamed("u8"))),
    "std.fs.read_to_string": inputOutput(typeNamed("String")),
    "std.fs.write": inputOutput(typeNamed("{tuple}")),
    "std.mem.size_of": { is: "function", result: USIZE },
    "std.time.Duration.from_millis": DURATION,
    "std.time.Duration.from_secs": DURATION,
    "std.str.from_utf8": { is: "function", takes: [BYTES], result: typeNamed("Result", TEXT) },
    "std.String.from_utf8": {
      is: "function",
      takes: [typeNamed("Vec", typeNamed("u8"))],
      result: typeNamed("Result", typeNamed("String")),
    },
    "std.String.from_utf8_lossy": {
      is: "function",
      takes: [BYTES],
      result: typeNamed("Cow", typeNamed("str")),
    },
  } as const),
);

/** Returns the function at a path into the standard library, if it is one that is followed. */
export function standardFunction(path: string): Meaning | undefined {
  return FUNCTIONS.get(path);
}
