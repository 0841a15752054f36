/**
 * How TypeScript's types and values are written as references. `reference.ts` has the steps that all languages share.
 *
 * | Name | Stands for |
 * | --- | --- |
 * | `'fast:`, `=2:`, `=true:` | A literal |
 * | `~string:` | A string whose literal type is not known |
 * | `~numeric:` | The result of arithmetic, which is a `number` or a `bigint` |
 * | `\|:`, `&:` | The union or the intersection of `args` |
 * | `{}:` | An object type. Each of `args` is `'key:` or `'key:?` with the key's type, or `null` for further keys |
 * | `{~}:` | The same, for the literal that a local holds |
 * | `^:` | A type parameter, of which only the constraint `args[0]` is known |
 * | `^class:` | A local class. `args` are its instance, and the base whose constructor it inherits |
 * | `&instance:` | The value `args[0]` where `instanceof` has shown it to be an `args[1]` |
 * | `\|either:` | One of `args`, and which is not known: the branches of a conditional type, or the elements of a tuple |
 * | `*:` | A type that has no notation |
 * | `=>1:`, `=>1+:` | A function that requires one argument, and may take the rest. `args` are its result and parameters |
 * | `=>1&:` | The same, for a function literal, to which code may assign members |
 * | `keyof:`, `[]:` | The keys of `args[0]`, or its members with the keys `args[1]` |
 * | `[map]:` | What the callback of `args[0].map` must return, where the call's place has the type `args[1]` |
 */
import { type MaybeReference, MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";

/** The steps that only this language has. None of them can be the name of a member. */
export const STEPS = {
  awaited: "<await>",
  /** What a loop over the value yields. */
  element: "<element>",
  /** What a computed key selects. */
  indexed: "<index>",
  /** The attributes that a component takes. */
  props: "<props>",
  /** What `super` is in a subclass of the class. */
  base: "<super>",
  /** The same value. It keeps the name of a constant apart from the name of a type. */
  same: "<same>",
  /** The type that a `let` infers from the value. */
  widened: "<let>",
  /** The value after a test, which may have ruled out some parts of its union. */
  tested: "!",
  /** The value after a type guard, which may have given it any other type. */
  guarded: "?",
  /** The value after one of its own methods has tested it. Only a method that is declared with `this is` gives it another type. */
  asked: "<asked>",
  /** The object that a literal makes in this place. */
  literal: "{}",
  /** The same member, as the target of an assignment. */
  assigned: "<assigned>",
  /** The same value, as one that a loop, a spread or an array's pattern goes through. */
  iterated: "<iterated>",
  /** The same value, as an operand of arithmetic. */
  operand: "<operand>",
  /** The same literal, as one that a value is compared with. */
  compared: "<compared>",
  /** The same type, as one that a literal is asserted to have. */
  asserted: "<as>",
} as const;

export const OPERATORS = {
  union: "|",
  intersection: "&",
  object: "{}",
  localObject: "{~}",
  bound: "^",
  localClass: "^class",
  instance: "&instance",
  either: "|either",
  numeric: "~numeric",
  untold: "*",
  keys: "keyof",
  access: "[]",
  mapped: "[map]",
} as const;
export const [STRING_MARK, CONSTANT_MARK, VAGUE_MARK, FUNCTION_MARK] = ["'", "=", "~", "=>"];
export const EXTENSIBLE_MARK = "&";

/** Stands in `Use.into` for the end of a function that must return a value. Its argument is the function's result. */
export const END_OF_FUNCTION = "<end>";

/** A value that the compiler does not check, or that comes from the platform. Its uses are not recorded. */
export const ANY = typed("any");

/** Longer strings are prose or data, and are not the members of a union. */
const WORD_LIKE = /^[\w@][\w:./-]{0,39}$/;

/** Returns a value of the type `name`. Arguments that are all unknown are left out. */
export function typed(name: string, args?: readonly MaybeReference[]): Reference {
  return args?.some(Boolean) ? { name: name + MEMBER_SEPARATOR, args } : { name: name + MEMBER_SEPARATOR };
}

export function stringLiteral(text: string): Reference {
  return typed(STRING_MARK + escapeMarks(text));
}

/** Returns the type of a string in an expression. */
export function stringValueType(text: string): Reference {
  return WORD_LIKE.test(text) ? stringLiteral(text) : typed(`${VAGUE_MARK}string`);
}

export function constant(text: string): Reference {
  return typed(CONSTANT_MARK + escapeMarks(text));
}

export function objectKey(key: string, type: MaybeReference, isOptional?: boolean | null): Reference {
  return { name: stringLiteral(key).name + (isOptional ? "?" : ""), args: type ? [type] : undefined };
}

/** Returns the text of a literal or a key. */
export function literalText({ name }: Reference): string {
  const text = name.slice(1, name.indexOf(MEMBER_SEPARATOR));
  return text.includes("%") ? decodeURIComponent(text) : text;
}

/** Whether a key can be written as a step. */
export function isPlainKey(key: string): boolean {
  return /^[^.:()<{!?]+$/.test(key);
}

/** Whether a name starts with a literal, an operator or a primitive type, and so leads to no declaration. */
export function isStructural(name: string): boolean {
  return /^(?:['=~|&{[^*]|(?:any|unknown|object|string|number|boolean|null|undefined|keyof):)/.test(name);
}

function escapeMarks(text: string): string {
  return text.replace(/[%.:()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}
