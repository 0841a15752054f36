/** Tells when every type checker refuses a value of one built-in type in the place of another. */
import { isLibraryClass } from "../library-classes.ts";
import { CONCRETE } from "./builtins.ts";
import type { Builtin, Value } from "./value.ts";

/** Each of these may stand for those after it. */
const NUMBERS = ["bool", "int", "float", "complex"];
/**
 * For each type, matches the others in whose place it may stand. Some types stand for several classes: `mapping` also for
 * `OrderedDict`, `sequence` also for `tuple[int, ...]`, and `set` also for the abstract `Set`.
 */
const FITS: Readonly<Record<string, RegExp>> = {
  str: /^(?:sequence|iterable)$/,
  bytes: /^(?:sequence|iterable)$/,
  list: /^(?:sequence|iterable)$/,
  tuple: /^(?:sequence|iterable)$/,
  set: /^iterable$/,
  dict: /^(?:mapping|iterable)$/,
  mapping: /^(?:dict|iterable)$/,
  sequence: /^(?:tuple|iterable)$/,
  iterable: /^set$/,
  // What `@contextmanager` makes is a decorator too.
  context: /^callable$/,
  asyncContext: /^callable$/,
  datetime: /^date$/,
  Path: /^context$/,
  IO: /^(?:context|iterable)$/,
};
const COLLECTION = /^(?:list|set|sequence|iterable)$/;
const WRAPPER = /^(?:awaitable|asyncIterable|context|asyncContext)$/;

/** `refuses` compares their type arguments. */
export function refusesBuiltin(
  wanted: Builtin,
  given: Builtin,
  refuses: (wanted: Value, given: Value) => boolean,
): boolean {
  const [wants, has] = [wanted.type, given.type === "record" ? "dict" : given.type];
  if (NUMBERS.includes(has) && NUMBERS.includes(wants)) return NUMBERS.indexOf(has) > NUMBERS.indexOf(wants);
  if (wants !== has && !FITS[has]?.test(wants)) return true;
  const differs = (index: number): boolean => refuses(wanted.arg(index), given.arg(index));
  const items = [...Array(given.length ?? 0).keys()];
  if (wants === "str") return !!wanted.words && !!given.words && wanted.words[0] !== given.words[0];
  if (wants === "dict" || wants === "mapping") return differs(0) || differs(1);
  if (wants === "callable") return !!wanted.arity && !!given.arity && !takes(given.arity, wanted.arity[0]);
  if (has === "tuple" && wants !== has)
    return items.some((index) => refuses(wanted.arg(0), given.arg(index)));
  if (has === "tuple")
    return !!wanted.length && !!given.length && (wanted.length !== given.length || items.some(differs));
  const hasOneArgument =
    (COLLECTION.test(has) && COLLECTION.test(wants)) || (wants === has && WRAPPER.test(has));
  return hasOneArgument && differs(0);
}

/** Whether only instances of one class, which the repository does not declare, are of this type. */
export function isClass({ type }: Builtin): boolean {
  return CONCRETE.test(type) || isLibraryClass(type) || type === "sequence" || type === "mapping";
}

export function takes([least, most]: readonly number[], count: number): boolean {
  return count >= least && count <= most;
}
