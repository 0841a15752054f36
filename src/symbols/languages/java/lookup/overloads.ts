/** Chooses among overloads, and gives the type of a call's result. */
import { isPrimitive, type JavaTypeText } from "../model.ts";
import { boxed, refuses } from "./assignability.ts";
import { FROM_LIBRARY, has, type JavaMember, type JavaType } from "./classes.ts";
import { isSameClass, isSameSignature } from "./signatures.ts";
import { type JavaBindings, type JavaTypes, splitType } from "./types.ts";

type Arguments = readonly (JavaType | undefined)[];

export function fitsCount(method: JavaMember, count: number): boolean {
  const { takes } = method;
  return !takes || takes.length === count || (has(method, "varargs") && count >= takes.length - 1);
}

/** Returns the written type that takes the argument at `index`. */
export function parameterAt(method: JavaMember, index: number): JavaTypeText | undefined {
  const { takes = [] } = method;
  return has(method, "varargs") && index >= takes.length - 1 ? takes.at(-1)?.slice(0, -2) : takes[index];
}

/** Returns the index of the first argument that a method refuses, or -1. The count is known to fit. */
export function refusedArgument(
  types: JavaTypes,
  method: JavaMember,
  on: JavaType | undefined,
  args: Arguments,
): number {
  const { takes } = method;
  if (!takes) return -1;
  const refusesAs = (text: JavaTypeText | undefined, given: JavaType | undefined): boolean =>
    !!given && text !== undefined && refuses(types, types.inMember(method, on, text), given);
  return args.findIndex(
    (given, index) =>
      refusesAs(parameterAt(method, index), given) &&
      // The array of a last parameter with dots may be given whole.
      (args.length !== takes.length || refusesAs(takes[index], given)),
  );
}

/** Returns the methods that may take the arguments. */
export function applicable(
  types: JavaTypes,
  methods: readonly JavaMember[],
  on: JavaType | undefined,
  args: Arguments,
): JavaMember[] {
  return methods.filter(
    (method) => fitsCount(method, args.length) && refusedArgument(types, method, on, args) < 0,
  );
}

/** Returns the methods that the compiler may choose, without those that a nearer one overrides. */
export function likeliest(
  types: JavaTypes,
  methods: readonly JavaMember[],
  on: JavaType | undefined,
  args: Arguments,
): JavaMember[] {
  if (methods.length < 2) return [...methods];
  const overrides = (near: JavaMember, far: JavaMember): boolean =>
    near.owner !== far.owner &&
    types.lineage(near.owner).classes.includes(far.owner) &&
    (!near.takes ||
      isSameSignature(types, near.owner, near, far) === "yes" ||
      (!far.takes && args.length === 0));
  const standing = methods.filter((method) => !methods.some((other) => overrides(other, method)));
  const exact = standing.filter(
    (method) =>
      method.takes?.length === args.length &&
      method.takes.every(
        (text, index) => isSameClass(types.inMember(method, on, text), args[index]) === "yes",
      ),
  );
  return exact.length > 0 ? exact : standing;
}

/** Returns the type that a call gives, if all the methods that it may mean agree. */
export function resultOf(
  types: JavaTypes,
  methods: readonly JavaMember[],
  on: JavaType | undefined,
  args: Arguments,
): JavaType | undefined {
  const [first, ...others] = methods.map((method) => {
    if (!method.owner.file && method.type === "?")
      return holdsOwnType([on, ...args]) ? undefined : FROM_LIBRARY;
    return types.inMember(method, on, method.type, infer(types, method, args));
  });
  if (others.length === 0 || !first) return first;
  const isAgreed = others.every((other) => other?.name === first.name && other.bound === first.bound);
  if (!isAgreed) return undefined;
  return methods.every(({ type }) => type === methods[0].type) && !methods[0].type.includes("^")
    ? first
    : { ...first, args: first.args.map(() => undefined) };
}

/** Whether a class of the repository may be among these types, or among their arguments. */
export function holdsOwnType(types: Arguments): boolean {
  return types.some(
    (type) => !type || type.name === "lambda" || !!type.declared?.file || holdsOwnType(type.args),
  );
}

/** Infers a method's type parameters from arguments such as `Class<T>`, and else from those of the type `T`. */
function infer(types: JavaTypes, method: JavaMember, args: Arguments): JavaBindings | undefined {
  if (!method.type.includes("^") || has(method, "varargs")) return undefined;
  const exact = new Map<string, JavaType>();
  const bounded = new Map<string, JavaType | undefined>();
  for (const [index, text] of (method.takes ?? []).entries()) {
    const given = args[index];
    if (/^\^\w+$/.test(text)) {
      const isPlain =
        given && (given.declared || isPrimitive(given.name)) && !given.bound && !bounded.has(text);
      bounded.set(text, isPlain ? { ...boxed(given), bound: "upper" } : undefined);
    } else if (given && text.endsWith(">")) {
      const [name, ...parameters] = splitType(text);
      const wanted = types.inMember(method, undefined, name);
      const seenAs = wanted && types.asSuper(given, wanted.name);
      for (const [at, parameter] of parameters.entries()) {
        const argument = seenAs?.args[at];
        if (argument && /^\^\w+$/.test(parameter)) exact.set(parameter, argument);
      }
    }
  }
  return new Map([...bounded, ...exact]);
}
