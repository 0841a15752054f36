/**
 * How code names a thing: a first name, and then any number of steps.
 *
 * | Name | Stands for |
 * | --- | --- |
 * | `shapes.Circle` | What a module, a namespace or a type holds |
 * | `Circle:` | A value of that type, such as `this` or a local whose type is written |
 * | `Circle:centre.x` | A member of such a value, and a member of that member |
 * | `draw().erase` | A member of what a call returns |
 * | `draw(1).colour`, `draw(pen).colour` | A member of what a function takes at that position, or by that keyword |
 * | `?:erase` | A method of a value whose type is not known |
 *
 * A language may add steps for its built-in types, such as `.await` or `.[]`, and explain them in `throughBuiltin`.
 */
export interface Reference {
  /** The module as the import spells it. When it is unset, `name` is looked up in the file's own scope. */
  readonly module?: string;
  /** It is empty for a reference to the module itself. */
  readonly name: string;
  /** The type arguments of the type before the colon, each as a value: `List:` with `[Circle:]`. */
  readonly args?: readonly MaybeReference[];
  /** The module or the body inside the file in which `name` is looked up. Only a language's own `judge` reads it. */
  readonly within?: string;
}

/** It is `null` where the source does not tell. */
export type MaybeReference = Reference | null;

/** Separates a type from its member. */
export const MEMBER_SEPARATOR = ":";

/** The step from a function to its result. */
export const CALL = "()";

/** The member under which a type declares the ways to call it, with or without `new`. */
export const CALL_SIGNATURE = "<call>";

/** The member under which a type declares what any other key holds. */
export const INDEX_SIGNATURE = "<key>";

/** Starts the name of a method whose receiver's type is not known. */
export const UNKNOWN_RECEIVER = `?${MEMBER_SEPARATOR}`;

/** The step from a variable to the same variable as the target of an assignment. */
export const REASSIGNED = ".<reassigned>";

/** Starts the name of such an assignment when its target is a local constant. One to any other local is no use. */
export const CONSTANT_LOCAL = "<constant>.";

export function firstName(dotted: string): string {
  for (let at = 0; at < dotted.length; at++) {
    const character = dotted[at];
    if (character === "." || character === MEMBER_SEPARATOR || character === "(") return dotted.slice(0, at);
  }
  return dotted;
}

/** Returns the last member that a name spells, or `undefined` if it has none or ends in another step. */
export function lastMember(dotted: string): string | undefined {
  return /[.:]([^.:()]+)$/.exec(dotted)?.[1];
}

export function joinNames(first: string, second: string): string {
  return first && second && !first.endsWith(MEMBER_SEPARATOR) ? `${first}.${second}` : first + second;
}

/** Appends `rest`, the tail of another name with its leading separator, to `name`. */
export function withRest(name: string, rest: string): string {
  return rest.startsWith(".") ? joinNames(name, rest.slice(1)) : name + rest;
}

/** Returns the reference that goes on from `reference` by the steps in `rest`. */
export function extend(reference: Reference, rest: string): Reference {
  return { ...reference, name: withRest(reference.name, rest) };
}

/** No path names an item inside a Rust function, or an `impl` block, through the scopes around it. */
const UNWRITTEN_SCOPES = /^[\w.]+(?:\(\d*\)\.|\.(?=impl ))/;

/** Returns a name as a person writes it: `Type.member` for `Type:member`, and `Type` for its call or index signature. */
export function displayName(name: string): string {
  return dottedName(name.replace(UNWRITTEN_SCOPES, ""));
}

/** Does the same, and keeps the scopes that tell two items of one file apart. */
export function dottedName(name: string): string {
  return name.replace(/:<(?:call|key)>/, "").replace(MEMBER_SEPARATOR, ".");
}
