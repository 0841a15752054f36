/** Reads patterns. A pattern is read before the value that it takes apart, and is then applied to that value. */

import {
  COPIED_MAX,
  lastStep,
  literalValue,
  step,
  valueOfType,
  valueOfWrapper,
  WRAPPERS,
  withArguments,
} from "../chain.ts";
import { circumstances } from "../facts.ts";
import { skipAttributes } from "./attributes.ts";
import type { Reader } from "./reader.ts";
import { isLiteral, readPath, skipMacro } from "./types.ts";

export type Pattern =
  /** A wildcard, or a pattern whose cases are not followed, such as a range or a macro. */
  | { readonly is: "other"; readonly inner?: readonly Pattern[] }
  | { readonly is: "literal"; readonly value: string; readonly at: number }
  | { readonly is: "rest" }
  | {
      readonly is: "binding";
      readonly name: string;
      /** Set for `ref` and `ref mut`, to the head of the reference that they make. */
      readonly borrow?: "{&}" | "{&mut}";
      readonly isImmutable?: boolean;
      readonly inner?: Pattern;
    }
  | { readonly is: "either"; readonly inner: readonly Pattern[] }
  | { readonly is: "reference"; readonly inner: Pattern; readonly at: number }
  | { readonly is: "slice"; readonly inner: readonly Pattern[] }
  | Compound;

/** A tuple, which has an empty path, or a struct or variant. Its parts are keyed by field name or by position. */
interface Compound {
  readonly is: "compound";
  readonly path: string;
  readonly at: number;
  readonly parts: ReadonlyMap<string, Pattern>;
  /** Set for a lone name, which is a new variable unless a variant or a constant has that name. */
  readonly bare?: true;
}

const OTHER: Pattern = { is: "other" };

export function readPattern(reader: Reader): Pattern {
  reader.eat("|");
  const inner = [readSinglePattern(reader)];
  while (reader.eat("|")) inner.push(readSinglePattern(reader));
  return inner.length > 1 ? { is: "either", inner } : inner[0];
}

/** Reads a pattern that has no `|` outside brackets, as a parameter's must. */
export function readSinglePattern(reader: Reader): Pattern {
  const { at } = reader;
  if (reader.eat("_") || reader.eatFragment()) return OTHER;
  if (reader.eat("&") || (reader.is("box") && reader.kind(1) === "name" && reader.next())) {
    reader.eat("mut");
    return { is: "reference", inner: readSinglePattern(reader), at };
  }
  if (reader.eat("[")) return { is: "slice", inner: reader.list("]", () => readPattern(reader)) };
  if (reader.eat("(")) {
    const inner = reader.list(")", () => readPattern(reader));
    const isGroup = inner.length === 1 && inner[0].is !== "rest" && !reader.is(",", -2);
    return isGroup ? inner[0] : { is: "compound", path: "", at, parts: byPosition(inner) };
  }
  if (!startsRangeEnd(reader, 1) && reader.eat("..")) return { is: "rest" };
  if (skipMacro(reader)) return { is: "other", inner: reader.names(at, reader.at).map(bindingOf) };
  if (reader.eat("const")) {
    reader.nested.readBlock(reader);
    return OTHER;
  }
  const byReference = reader.eat("ref");
  const isLone = reader.kind() === "name" && !/^(::|[({]|\.\.[.=]?)$/.test(reader.peek(1));
  if (
    reader.eat("mut") ||
    byReference ||
    (isLone && (reader.is("@", 1) || !/^\p{Lu}/u.test(reader.peek())))
  ) {
    const borrow = reader.is("mut", -1) ? "{&mut}" : "{&}";
    const name = reader.name();
    return {
      is: "binding",
      name,
      borrow: byReference ? borrow : undefined,
      isImmutable: reader.at === at + 1,
      inner: reader.eat("@") ? readSinglePattern(reader) : undefined,
    };
  }
  const isRange = reader.peek().startsWith("..");
  const pattern = isRange ? OTHER : readConstantOrCompound(reader);
  if (!reader.peek().startsWith("..")) return pattern;
  reader.next();
  if (startsRangeEnd(reader, 0)) readConstantOrCompound(reader);
  return OTHER;
}

function bindingOf(name: string): Pattern {
  return /^\p{Ll}/u.test(name) ? { is: "binding", name } : OTHER;
}

function startsRangeEnd(reader: Reader, ahead: number): boolean {
  return (
    isLiteral(reader.kind(ahead)) || reader.kind(ahead) === "name" || /^(-|<|::)$/.test(reader.peek(ahead))
  );
}

function readConstantOrCompound(reader: Reader): Pattern {
  reader.eat("-");
  if (isLiteral(reader.kind()) || reader.is("true") || reader.is("false")) {
    const value = isLiteral(reader.kind()) ? literalValue(reader.peek()) : valueOfType("bool");
    // A string of bytes matches an array as well as a slice.
    return { is: "literal", value: value.replace(",?>", ">"), at: reader.at++ };
  }
  const { chain: path, at, single } = readPath(reader, false);
  let parts = new Map<string, Pattern>();
  if (reader.is("{")) parts = readFields(reader, path, at);
  else if (reader.eat("(")) {
    const inner = reader.list(")", () => readPattern(reader));
    const isWhole = inner.every(({ is }) => is !== "rest");
    if (!WRAPPERS.has(path))
      reader.use(
        path,
        at,
        isWhole ? { call: { count: inner.length } } : { given: circumstances("positional") },
      );
    parts = byPosition(inner);
  } else if (single) return { is: "compound", path, at, parts, bare: true };
  else reader.use(path, at, { call: { count: 0 } });
  return path ? { is: "compound", path, at, parts } : { is: "other", inner: [...parts.values()] };
}

/** The position of what follows a `..` is not known. */
function byPosition(patterns: readonly Pattern[]): Map<string, Pattern> {
  const rest = patterns.findIndex(({ is }) => is === "rest");
  return new Map(
    patterns.map((pattern, index) => [rest < 0 || index < rest ? `${index}` : `?${index}`, pattern]),
  );
}

function readFields(reader: Reader, path: string, at: number): Map<string, Pattern> {
  const parts = new Map<string, Pattern>();
  let isWhole = true;
  reader.expect("{");
  reader.list("}", () => {
    skipAttributes(reader);
    if (reader.eat("..")) {
      isWhole = false;
      return;
    }
    const key = reader.is(":", 1) ? reader.at : undefined;
    if (key !== undefined) reader.at += 2;
    const pattern = readPattern(reader);
    const name = reader.tokens.texts[key ?? reader.at - 1];
    reader.use(step(valueOfType(path), name), key ?? reader.at - 1, { literal: true });
    parts.set(name, pattern);
  });
  useFields(reader, path, at, isWhole ? [...parts.keys()] : undefined);
  return parts;
}

/** Records the path of a struct's literal or pattern. `fields` are given when it must name them all. */
export function useFields(reader: Reader, path: string, at: number, fields?: readonly string[]): void {
  const implementer = fields && { name: "", requires: [], provides: fields, bases: [] };
  reader.use(path, at, { space: "type", implementer });
}

/** Puts the pattern's variables in scope, each with its part of `value`. */
export function applyPattern(reader: Reader, pattern: Pattern, value: string): void {
  switch (pattern.is) {
    case "binding":
      reader.bind(pattern.name, pattern.borrow ? step(value, "{part}") : value, pattern.isImmutable);
      if (pattern.inner) applyPattern(reader, pattern.inner, value);
      return;
    case "literal":
      reader.require(step(value, "{part}"), pattern.value, pattern.at);
      return;
    case "reference":
      reader.require(value, valueOfType("{dereferenced}"), pattern.at);
      applyPattern(reader, pattern.inner, step(value, "{part}"));
      return;
    case "slice":
      for (const inner of pattern.inner) {
        const isRest = inner.is === "binding" && inner.inner?.is === "rest";
        applyPattern(reader, inner, isRest ? "" : step(step(value, "{index}"), "{part}"));
      }
      return;
    case "compound": {
      const { path, at, parts, bare } = pattern;
      const wrapper = WRAPPERS.get(path);
      if (bare && !wrapper) reader.bind(path, path);
      else {
        const isWhole = [...parts.keys()].every((key) => !key.startsWith("?"));
        const tuple = isWhole ? valueOfType("{tuple}", Array(parts.size).fill("")) : "";
        reader.require(
          step(value, "{part}"),
          wrapper ? valueOfWrapper(path) : path ? valueOfType(path) : tuple,
          at,
        );
      }
      for (const [key, inner] of parts) {
        if (key.startsWith("?")) applyPattern(reader, inner, "");
        else if (path && !wrapper) applyToField(reader, inner, step(valueOfType(path), key), value);
        else {
          const taken = step(value, wrapper ? `{${path}}` : `{element ${key}}`);
          applyPattern(reader, inner, mayCopy(inner) ? step(taken, "{part}") : taken);
        }
      }
      return;
    }
    case "either":
    case "other":
      for (const inner of pattern.inner ?? [])
        applyPattern(reader, inner, pattern.is === "either" ? value : "");
  }
}

/** A variable with `mut` takes its part by value, even from behind a reference. */
function mayCopy(pattern: Pattern): boolean {
  return pattern.is === "binding" && !pattern.isImmutable;
}

/** A field is borrowed by `ref`, or if `whole` is a reference. */
function applyToField(reader: Reader, pattern: Pattern, field: string, whole: string): void {
  if (pattern.is === "binding" && pattern.borrow && !pattern.inner) {
    applyPattern(reader, { ...pattern, borrow: undefined }, valueOfType(pattern.borrow, [field]));
    return;
  }
  const type = whole.endsWith(":") ? lastStep(whole.slice(0, -1)) : undefined;
  const isReference = type && !type.before && /^\{&(mut)?\}$/.test(type.name);
  const isBorrowed = isReference && !mayCopy(pattern);
  const isOpen =
    !isReference && pattern.is !== "other" && !mayCopy(pattern) && whole && whole.length <= COPIED_MAX;
  const taken = step(field, isOpen ? withArguments("{part of}", [whole]) : "{part}");
  applyPattern(reader, pattern, isBorrowed ? valueOfType(type.name, [field]) : taken);
}

/**
 * Records each enum whose variants the arms of a match must all name. That is so at any depth of the patterns, as
 * long as no arm has a wildcard there or above.
 */
export function useCases(reader: Reader, arms: readonly Pattern[], at: number): void {
  const cases = arms.flatMap(alternativesOf);
  if (cases.length === 0 || !cases.every((pattern) => pattern.is === "compound")) return;
  const nameOf = ({ path }: Compound): string => path.slice(path.lastIndexOf(".") + 1);
  const names = [...new Set(cases.map(nameOf))];
  const [{ path }] = cases;
  if (path && !WRAPPERS.has(path)) reader.use(step(path, "{enum}"), at, { cases: names });
  if (
    cases.some((pattern) => pattern.bare && pattern.path !== "None") &&
    cases.some(({ parts }) => parts.size)
  )
    return;
  for (const name of names) {
    const alike = cases.filter((pattern) => nameOf(pattern) === name);
    for (const key of alike[0].parts.keys()) {
      const column = alike.map(({ parts }) => parts.get(key) ?? OTHER);
      if (!key.startsWith("?")) useCases(reader, column, at);
    }
  }
}

function alternativesOf(pattern: Pattern): Pattern[] {
  if (pattern.is === "either") return pattern.inner.flatMap(alternativesOf);
  const isWrapped = pattern.is === "reference" || pattern.is === "binding";
  return isWrapped && pattern.inner ? alternativesOf(pattern.inner) : [pattern];
}
