/** What the checker knows of the types of the language and the platform, beyond the names of their members. */
import { wordSet } from "../word-set.ts";

/** An object without this member is not of that class. */
export const TELLING_MEMBER: ReadonlyMap<string, string> = new Map(
  Object.entries({
    Array: "length",
    Promise: "then",
    Map: "get",
    Set: "has",
    Date: "getTime",
    RegExp: "exec",
    URL: "href",
    URLSearchParams: "getAll",
    Headers: "append",
    Request: "headers",
    Response: "headers",
    ArrayBuffer: "byteLength",
    Uint8Array: "byteLength",
    Buffer: "byteLength",
  }),
);

const SINGLE_CLASSES = wordSet("Date RegExp URL URLSearchParams Headers Request Response AbortSignal");
const FAMILIES = Object.entries({
  // Some versions of the library take one of these for another.
  binary: /^(?:ArrayBuffer|Buffer|DataView|(?:Int|Uint|Float)\d+Array|Uint8ClampedArray)$/,
  browser:
    /^(?:(?:HTML|SVG)\w*Element|Element|Document|DocumentFragment|(?:Mouse|Keyboard|Touch|Pointer|Wheel|Focus)Event|CanvasRenderingContext2D)$/,
});

/**
 * Returns the family of a class of the platform. Classes of two families differ from each other, and all differ from the
 * primitives. Their members are not known.
 */
export function familyOf(name: string): string | undefined {
  return SINGLE_CLASSES.has(name) ? name : FAMILIES.find(([, pattern]) => pattern.test(name))?.[0];
}

export const ERROR_CLASSES = wordSet("Error RangeError ReferenceError SyntaxError TypeError");

/** The primitive type that a method of a string, a number or a collection returns. */
export const METHOD_RESULTS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    string: `charAt join normalize padEnd padStart repeat replace replaceAll substr substring toFixed toLowerCase
      toUpperCase toString trim trimEnd trimStart`,
    number: "charCodeAt indexOf lastIndexOf localeCompare search",
    boolean: "endsWith has includes startsWith",
  }).flatMap(([type, methods]) => [...wordSet(methods)].map((method) => [method, type])),
);
