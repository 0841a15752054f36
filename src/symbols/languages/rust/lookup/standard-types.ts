/** The types of the standard library that are followed, and what operators, loops and patterns make of them. */
import { wordSet } from "../../word-set.ts";
import { type MaybeType, type Type, typeNamed } from "./meaning.ts";
import { NUMBERS } from "./standard-names.ts";
import { asPart, BOUNDS, FUNCTION, hasOnlyBounds, isReference, PART, peeled } from "./types.ts";

export const ITERATOR = "{iterator}";
export const PEEKABLE = "std.iter.Peekable";
export const IO_ERROR = typeNamed("std.io.Error");
export const TEXT = typeNamed("{&}", typeNamed("str"));
export const USIZE = typeNamed("usize");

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

/** The iterators that code often names, each with its item. */
const NAMED_ITERATORS = new Map<string, (argument: MaybeType) => MaybeType>([
  [PEEKABLE, itemOf],
  ["std.ops.Range", (bound) => bound],
  ["std.slice.Iter", (element) => typeNamed("{&}", element)],
  ["std.str.Bytes", () => typeNamed("u8")],
  ["std.str.CharIndices", () => typeNamed("{tuple}", USIZE, typeNamed("char"))],
  ["std.str.Chars", () => typeNamed("char")],
  ["std.vec.IntoIter", (element) => element],
]);

export function isIterator(type: Type): boolean {
  const { head } = type;
  return (
    head === ITERATOR ||
    head === "{range}" ||
    NAMED_ITERATORS.has(head) ||
    (hasOnlyBounds(type) && !!itemOf(type))
  );
}

/** Returns the type of what a loop over a value yields. */
export function itemOf(value: MaybeType): MaybeType {
  const type = peeled(value);
  if (!value || !type || type.declared) return undefined;
  const { head, args } = type;
  if (head === ITERATOR || head === "{range}") return args[0];
  if (NAMED_ITERATORS.has(head)) return NAMED_ITERATORS.get(head)?.(args[0]);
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
export function calledResult(value: MaybeType): MaybeType {
  const type = peeled(value);
  if (type?.head === FUNCTION) return type.args.at(-1);
  const bounds = type && hasOnlyBounds(type) ? type.args : [];
  return bounds.find((trait) => /^std\.(ops\.)?Fn(Mut|Once)?$/.test(trait?.head ?? ""))?.args.at(-1);
}

/** Fills in what a written type leaves open, as `Vec<_>` does, from the value that it is given. */
export function completed(written: MaybeType, value: MaybeType): MaybeType {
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
  if (name === "{part of}") return argument ? partOf(argument, value) : asPart(value);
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
      return head === "{pointer}" || (POINTERS.has(head) && head !== "Pin") ? first : undefined;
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
