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

/** Some versions of the library take one of these for another. */
export const BINARY_CLASSES = wordSet("ArrayBuffer Uint8Array Buffer");
/** The classes that are known to differ from each other and from the primitives. Their members are not known. */
export const PLATFORM_CLASSES = wordSet(
  "Date RegExp URL URLSearchParams Headers Request Response ArrayBuffer Uint8Array Buffer",
);

export const ERROR_CLASSES = wordSet("Error RangeError ReferenceError SyntaxError TypeError");

/** The primitive type that a method of a string, a number or a collection returns. */
export const METHOD_RESULTS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    string: `charAt join normalize padEnd padStart repeat replace replaceAll substr substring toFixed toLowerCase
      toUpperCase toString trim trimEnd trimStart`,
    number: "charCodeAt  indexOf lastIndexOf localeCompare search",
    boolean: "endsWith has includes startsWith",
  }).flatMap(([type, methods]) => [...wordSet(methods)].map((method) => [method, type])),
);
