import { wordSet } from "../word-set.ts";

/**
 * The names that the language, TypeScript, the web, Node and the common test runners supply. When an import
 * of such a name is dropped, its uses still have a meaning, so that is never reported.
 */
export const GLOBALS = wordSet(`
  undefined NaN Infinity globalThis arguments this super const eval isFinite isNaN parseFloat parseInt
  decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape
  Object Function Boolean Symbol Number BigInt Math Date String RegExp Array Map Set WeakMap WeakSet WeakRef
  Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
  ArrayBuffer SharedArrayBuffer DataView Atomics JSON Promise Proxy Reflect Intl Iterator WebAssembly
  Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array
  Float32Array Float64Array BigInt64Array BigUint64Array

  any unknown object never void null string number boolean bigint
  Partial Required Readonly Record Pick Omit Exclude Extract NonNullable Parameters ConstructorParameters
  ReturnType InstanceType Awaited NoInfer ThisType Uppercase Lowercase Capitalize Uncapitalize
  ReadonlyArray ReadonlyMap ReadonlySet ArrayLike PromiseLike PropertyKey ArrayBufferLike ArrayBufferView
  Iterable IterableIterator IteratorResult AsyncIterable AsyncIterator AsyncIterableIterator
  Generator AsyncGenerator Disposable AsyncDisposable TemplateStringsArray ErrorOptions JSX NodeJS
  PropertyDescriptor

  window self document navigator location history console crypto performance caches localStorage
  sessionStorage fetch atob btoa structuredClone queueMicrotask addEventListener removeEventListener
  setTimeout clearTimeout setInterval clearInterval requestAnimationFrame cancelAnimationFrame
  AbortController AbortSignal Blob File FormData Headers Request Response URL URLSearchParams URLPattern
  RequestInit RequestInfo ResponseInit HeadersInit BodyInit BufferSource JsonWebKey
  Event EventTarget CustomEvent MessageEvent CloseEvent ErrorEvent EventSource WebSocket Worker
  MessageChannel MessagePort BroadcastChannel DOMException DOMParser Crypto CryptoKey SubtleCrypto
  TextEncoder TextDecoder TextEncoderStream TextDecoderStream CompressionStream DecompressionStream
  ReadableStream WritableStream TransformStream PerformanceObserver Document Element HTMLElement
  HTMLAnchorElement HTMLButtonElement HTMLCanvasElement HTMLDivElement HTMLFormElement HTMLImageElement
  HTMLInputElement HTMLSelectElement HTMLSpanElement HTMLTextAreaElement SVGElement

  global process Buffer require module exports __dirname __filename setImmediate clearImmediate Deno Bun

  describe it test suite expect expectTypeOf assertType vi vitest jest
  before after beforeAll afterAll beforeEach afterEach
`);
