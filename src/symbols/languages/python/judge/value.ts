/** What a Python reference stands for, once it is followed through one tree. */
import { count } from "../../../../util/wording.ts";
import type { Declaration, Signature } from "../../../facts.ts";
import type { Reference } from "../../../reference.ts";
import type { DeclaredTarget, Hop, ResolvedTarget } from "../../../resolution.ts";

/** A class that the repository declares, once, at the top level of a file. */
export interface PythonClass {
  readonly path: string;
  readonly declaration: Declaration;
}

/** A class of the repository, the kind of a base that `knownBaseOf` knows, or `outside` for any other. */
export type Ancestor = PythonClass | string;

export interface Instance {
  readonly is: "instance";
  readonly type: PythonClass;
}

export interface Builtin {
  readonly is: "builtin";
  readonly type: string;
  /** Returns a type argument. They are followed only on demand, since most uses need none. */
  arg(index: number): Value;
  /** The text of a string literal, or the keys of a dict that is written out. */
  readonly words?: readonly string[];
  /** How many items a tuple has. */
  readonly length?: number;
  /** Set for a `Sequence` or a `Mapping`. Only a type checker refuses a change to one. */
  readonly isReadOnly?: true;
  /** The least and the most arguments that a callable takes. */
  readonly arity?: readonly number[];
  /** Set for a function that is defined inside another. Python itself refuses a call that does not fit it. */
  readonly inner?: { readonly name: string; readonly signature: Signature };
}

export interface Union {
  readonly is: "union";
  readonly members: readonly Value[];
  /** The declaration that lists the members. */
  readonly origin?: Hop;
}

export interface PythonFunction {
  readonly is: "function";
  readonly declared: DeclaredTarget;
  readonly signatures: readonly Signature[];
  /** What `Self` stands for in its result. */
  readonly receiver?: Value;
}

/** The default manager of a Django model, or a query that is made from it. With `method`, it is that method of either. */
export interface ModelQuery {
  readonly is: "query";
  readonly model: Instance;
  readonly method?: string;
}

export type Value =
  | ModelQuery
  | Instance
  | Builtin
  | Union
  | PythonFunction
  /** A class or an alias. `of` is a value of that type. */
  | { readonly is: "type"; readonly of: Value }
  | { readonly is: "super"; readonly ancestry: readonly Ancestor[] }
  /** `reference` names the module in the file at `path`. */
  | {
      readonly is: "module";
      readonly path: string;
      readonly reference: Reference;
      readonly target: ResolvedTarget;
    }
  /** A name that leads out of the repository, or to nothing. */
  | { readonly is: "outside" | "missing"; readonly target: ResolvedTarget }
  /** The source does not tell, and the value may be of any class in the repository. */
  | { readonly is: "untyped" }
  /** Something that the source does not show decides what the value has. */
  | { readonly is: "hidden" };

export const UNTYPED: Value = { is: "untyped" };
/** The item of an empty container. Unlike any other unknown value, it leaves the type to the other alternatives. */
export const NOTHING: Value = { is: "untyped" };
export const HIDDEN: Value = { is: "hidden" };

export function builtinValue(type: string, ...args: readonly Value[]): Builtin {
  return { is: "builtin", type, arg: (index) => args[index] ?? UNTYPED };
}

export function isBuiltin(value: Value, type: string): boolean {
  return value.is === "builtin" && value.type === type;
}

export function isReadOnly(value: Value): boolean {
  return value.is === "builtin" && !!value.isReadOnly;
}

export function isSameClass(a: PythonClass, b: PythonClass): boolean {
  return a.path === b.path && a.declaration.name === b.declaration.name;
}

/** Returns the members of a union and of the unions in it, or else the value itself. */
export function membersOf(value: Value): Value[] {
  return value.is === "union" ? value.members.flatMap(membersOf) : [value];
}

/** Returns the one member of a union that is not `None`. */
export function withoutNone(value: Value): Value {
  if (value.is !== "union") return value;
  const members = membersOf(value).filter((member) => !isBuiltin(member, "None"));
  return members.length === 1 ? members[0] : UNTYPED;
}

/** Returns a value of the type that all these have, apart from `None`. */
export function sharedValue(values: readonly Value[]): Value {
  const [first = UNTYPED, ...others] = values.flatMap(membersOf).filter((one) => !isBuiltin(one, "None"));
  if (first.is === "instance")
    return others.every((one) => one.is === "instance" && isSameClass(one.type, first.type))
      ? first
      : UNTYPED;
  if (first.is !== "builtin" || first.type === "callable") return UNTYPED;
  const alike = others.filter(
    (one): one is Builtin => one.is === "builtin" && one.type === first.type && one.length === first.length,
  );
  if (alike.length < others.length) return UNTYPED;
  const arg = (index: number): Value =>
    sharedValue([first, ...alike].map((one) => one.arg(index)).filter((item) => item !== NOTHING));
  return { is: "builtin", type: first.type, length: first.length, arg };
}

/** The names that annotations have for the types whose own names differ. */
const WRITTEN_NAMES: Readonly<Record<string, string>> = {
  record: "dict",
  sequence: "Sequence",
  iterable: "Iterable",
  asyncIterable: "AsyncIterable",
  mapping: "Mapping",
  callable: "Callable",
  awaitable: "Awaitable",
  context: "ContextManager",
  asyncContext: "AsyncContextManager",
};
/** A name shows type arguments to this depth. */
const SHOWN_DEPTH_MAX = 2;

/** Returns a value's type as a person would write it. Without `showsText`, a string literal is a `str`. */
export function typeName(value: Value, showsText = true, depth = 0): string {
  switch (value.is) {
    case "instance":
      return value.type.declaration.name;
    case "union":
      return [...new Set(value.members.map((member) => typeName(member, showsText, depth)))].join(" | ");
    case "type":
      return "a class";
    case "function":
      return functionOf(value.signatures[0]?.positional ?? 0);
    case "builtin": {
      if (value.arity) return functionOf(value.arity[1]);
      if (value.type === "str" && value.words && showsText) return JSON.stringify(value.words[0]);
      const args = depth < SHOWN_DEPTH_MAX ? argumentsOf(value) : [];
      const names = args.map((arg) => typeName(arg, showsText, depth + 1));
      const name = WRITTEN_NAMES[value.type] ?? value.type;
      return names.some((one) => one !== "…" || value.length) ? `${name}[${names.join(", ")}]` : name;
    }
    default:
      return depth > 0 ? "…" : "another type";
  }
}

function argumentsOf({ type, length, arg }: Builtin): Value[] {
  if (type === "record") return [builtinValue("str"), arg(1)];
  const listed = /^(?:dict|mapping)$/.test(type) ? 2 : Number(/^(?:list|set|sequence|iterable)$/.test(type));
  return Array.from({ length: length ?? listed }, (_, index) => arg(index));
}

function functionOf(parameters: number): string {
  return `a function of ${count(parameters, "parameter")}`;
}
