/** What the most common functions of the standard library take. */
import { type MaybeType, type Meaning, type Type, typeNamed } from "./meaning.ts";
import { NUMBERS } from "./standard-names.ts";
import { ITERATOR, itemOf, LISTS, MAPS } from "./standard-types.ts";
import { BOUNDS, DEFAULTED } from "./types.ts";

const TEXT = typeNamed("{&}", typeNamed("str"));
const BYTES = typeNamed("{&}", typeNamed("{slice}", typeNamed("u8")));

function calledWith(parameter: MaybeType): Type {
  return typeNamed(BOUNDS, typeNamed("std.FnOnce", parameter, undefined));
}

/** Returns the parameters of a method of a built-in type, if it is one that is followed. */
export function parametersOf(type: Type, method: string): MaybeType[] | undefined {
  const { head, args } = type;
  if (LISTS.has(head)) {
    if (/^push(_back|_front)?$/.test(method)) return [args[0]];
    if (/^(copy|extend)_from_slice$/.test(method)) return [typeNamed("{&}", typeNamed("{slice}", args[0]))];
    return method === "contains" ? [typeNamed("{&}", args[0])] : undefined;
  }
  if (head === "Option" || head === "Result") {
    if (method === "unwrap_or") return [args[0]];
    return method === "map" || method === "and_then" ? [calledWith(args[0])] : undefined;
  }
  if (head === ITERATOR) return method === "map" ? [calledWith(itemOf(type))] : undefined;
  if (MAPS.has(head)) return method === "insert" ? args.slice(0, 2) : undefined;
  if (head === "String") return method === "push_str" ? [TEXT] : undefined;
  return NUMBERS.has(head) && /^(max|min|(checked|saturating|wrapping)_(add|mul|sub))$/.test(method)
    ? [type]
    : undefined;
}

const FUNCTIONS = new Map<string, Meaning>(
  Object.entries({
    "std.Default.default": { is: "function", result: typeNamed(DEFAULTED) },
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
