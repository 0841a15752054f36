import { CALL_SIGNATURE } from "../../reference.ts";
import { wordSet } from "../word-set.ts";
import { STEPS } from "./terms/notation.ts";

/** What every object has. */
export const OBJECT_MEMBERS = wordSet(`
  constructor toString toLocaleString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable __proto__
`);

/** What every function and class has. */
export const FUNCTION_MEMBERS = wordSet(
  `name length prototype apply bind call arguments caller ${CALL_SIGNATURE}`,
);

/** The members of the language's own types. A use of any other member on a value of such a type is a fault. */
export const MEMBERS_OF: Readonly<Record<string, ReadonlySet<string>>> = {
  string: wordSet(`
    length at charAt charCodeAt codePointAt concat endsWith includes indexOf isWellFormed lastIndexOf localeCompare
    match matchAll normalize padEnd padStart repeat replace replaceAll search slice split startsWith substr substring
    toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim trimEnd trimLeft trimRight trimStart
    anchor big blink bold fixed fontcolor fontsize italics link small strike sub sup
  `),
  number: wordSet("toExponential toFixed toPrecision"),
  boolean: new Set(),
  Array: wordSet(`
    length at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap forEach
    includes indexOf join keys lastIndexOf map pop push reduce reduceRight reverse shift slice some sort splice
    toReversed toSorted toSpliced unshift values with
  `),
  Promise: wordSet("then catch finally"),
  Map: wordSet("size clear delete entries forEach get getOrInsert getOrInsertComputed has keys set values"),
  Set: wordSet(`
    size add clear delete difference entries forEach has intersection isDisjointFrom isSubsetOf isSupersetOf keys
    symmetricDifference union values
  `),
};

/** The methods of the language, the web platform and Node. A call of one on a value of unknown type says nothing. */
export const BUILTIN_MEMBERS: ReadonlySet<string> = new Set([
  ...[OBJECT_MEMBERS, FUNCTION_MEMBERS, ...Object.values(MEMBERS_OF)].flatMap((members) => [...members]),
  ...Object.values(STEPS),
  ...wordSet(`
    next return throw exec test compile toJSON toISOString toDateString toTimeString toUTCString toLocaleDateString
    toLocaleTimeString getTime setTime getDate setDate getDay getMonth setMonth getFullYear setFullYear getHours setHours
    getMinutes setMinutes getSeconds setSeconds getMilliseconds getTimezoneOffset deref register unregister subarray
    resize transfer take drop toArray format formatToParts compare select segment resolve reject all race any from of
    now parse stringify assign create freeze log info warn error debug trace assert dispose

    append prepend appendChild removeChild replaceChild insertBefore remove replaceWith replaceChildren before after
    cloneNode contains closest matches querySelector querySelectorAll getAttribute setAttribute removeAttribute
    hasAttribute getElementById createElement createTextNode getBoundingClientRect getContext addEventListener
    removeEventListener dispatchEvent preventDefault stopPropagation focus blur click submit reset toggle item animate
    scroll scrollTo scrollIntoView show showModal play pause load save restore scale rotate translate transform stroke
    rect arc clip observe unobserve disconnect connect postMessage terminate send open close abort cancel start stop
    read write getReader getWriter releaseLock pipeTo pipeThrough tee enqueue encode decode json text blob bytes
    arrayBuffer formData clone stream getAll getItem setItem removeItem key put count update commit transaction fetch
    back forward go reload digest sign verify encrypt decrypt mark measure request query

    on once off emit addListener removeListener removeAllListeners listeners listen end destroy pipe unpipe resume
    ref unref kill copy equals address setHeader getHeader removeHeader writeHead setTimeout setEncoding isFile
    isDirectory stat sync run exit mock spyOn mockClear mockReset mockRestore mockReturnValue mockImplementation
  `),
]);
