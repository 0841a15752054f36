/** Reads blocks and statements, and binds their locals. */
import { type JavaTypeText, type JavaValue, lastName, UNKNOWN_TYPE } from "../model.ts";
import { readExpression, readInto, readValueOf } from "./expressions.ts";
import { readModifiers } from "./modifiers.ts";
import { useOperand } from "./operators.ts";
import type { JavaHandlers, JavaReader } from "./reader.ts";
import type { JavaTokens } from "./tokens.ts";
import { endOfType, readDimensions, readPattern, readType, readTypes, startsVariable } from "./types.ts";
import { abridged, useAssignment } from "./values.ts";

/** After `yield`, these make it a plain name. */
const AFTER_A_NAME = /^([-+*/%&|^]?=|<<=|[.[:]|::|->)$/;

/** How many calls the body of a `try` may have and still be searched for what it throws. */
const SOURCES_MAX = 8;

export function readBlock(reader: JavaReader): void {
  const { tokens } = reader;
  tokens.expect("{");
  reader.inScope(() => {
    while (!tokens.accept("}")) readStatement(reader);
  });
}

function readStatement(reader: JavaReader): void {
  const { tokens } = reader;
  while (tokens.isName() && tokens.peek(1) === ":") tokens.at += 2;
  if (tokens.peek() === "{") readBlock(reader);
  else if (!readKeywordStatement(reader)) {
    const modifiers = readModifiers(reader);
    if (reader.rules.localClass(reader, modifiers)) return;
    if (startsVariable(tokens)) readVariables(reader);
    else readExpression(reader);
    tokens.expect(";");
  }
}

/** Reads a statement that its first token tells, and says whether there was one. */
function readKeywordStatement(reader: JavaReader): boolean {
  const { tokens } = reader;
  const { at } = tokens;
  const first = tokens.next();
  switch (first) {
    case ";":
      return true;
    case "if":
      readIf(reader);
      return true;
    case "while":
      readGuarded(reader);
      return true;
    case "for":
      reader.inScope(() => readFor(reader));
      return true;
    case "try":
      readTry(reader);
      return true;
    case "switch":
      readSwitch(reader, false);
      return true;
    case "synchronized":
      readParenthesized(reader);
      readBlock(reader);
      return true;
    case "do":
      readStatement(reader);
      tokens.expect("while");
      useAssignment(reader, tokens.at, readParenthesized(reader), "boolean");
      break;
    case "return":
      if (tokens.peek() !== ";") readInto(reader, at, reader.where.result);
      break;
    case "break":
    case "continue":
      if (tokens.isName()) tokens.next();
      break;
    case "throw": {
      // The compiler knows more of a caught exception that is thrown again than its written type.
      const isCreated = tokens.peek() === "new";
      const value = readExpression(reader);
      reader.use("throw", at, { is: "throw", value: isCreated ? value : null });
      break;
    }
    case "assert":
      tokens.separated(":", () => readExpression(reader));
      break;
    default:
      if (first !== "yield" || AFTER_A_NAME.test(tokens.peek()) || isWholeStatement(tokens)) {
        tokens.at = at;
        return false;
      }
      readExpression(reader);
  }
  tokens.expect(";");
  return true;
}

/** Whether `yield` is a method or a variable here, as it may be in code from before Java 14. */
function isWholeStatement(tokens: JavaTokens): boolean {
  return /^(\(\);|\+\+;|--;)/.test(tokens.peek() + tokens.peek(1) + tokens.peek(2));
}

function readParenthesized(reader: JavaReader): JavaValue {
  reader.tokens.expect("(");
  const value = readExpression(reader);
  reader.tokens.expect(")");
  return value;
}

function readIf(reader: JavaReader): void {
  const { tokens } = reader;
  do {
    readGuarded(reader);
    if (!tokens.accept("else")) return;
  } while (tokens.accept("if"));
  readStatement(reader);
}

/** Reads a condition and the statement that it guards. The variables of a negated pattern live on after it. */
function readGuarded(reader: JavaReader): void {
  const { tokens } = reader;
  const { at, texts } = tokens;
  const read = (): void => {
    useAssignment(reader, at, readParenthesized(reader), "boolean");
    readStatement(reader);
  };
  const condition = texts.slice(at, tokens.after(at));
  const isNegated = condition.some((text, index) => text === "!" && condition[index + 1] === "(");
  if (isNegated) read();
  else reader.inScope(read);
}

function readFor(reader: JavaReader): void {
  const { tokens } = reader;
  tokens.expect("(");
  readModifiers(reader);
  if (startsVariable(tokens)) readVariables(reader);
  else if (tokens.peek() !== ";") tokens.separated(",", () => readExpression(reader));
  if (tokens.accept(";")) {
    if (tokens.peek() !== ";") readInto(reader, tokens.at, "boolean");
    tokens.expect(";");
    if (tokens.peek() !== ")") tokens.separated(",", () => readExpression(reader));
  }
  tokens.expect(")");
  readStatement(reader);
}

/**
 * Reads the declaration of locals, and returns their type if it is written. It also reads the head of a loop over
 * elements, such as `Item item : items`.
 */
function readVariables(reader: JavaReader): JavaValue {
  const { tokens } = reader;
  // Lombok's `val` is `final var`.
  const base = tokens.accept("val") ? "var" : readType(reader);
  do {
    const { at } = tokens;
    tokens.name();
    const type = base + readDimensions(reader);
    if (base !== "var" && tokens.peek() !== ":") {
      reader.defineLocal(at, type);
      if (tokens.accept("=")) readValueOf(reader, at, type);
      continue;
    }
    const isLoop = tokens.next() === ":";
    const given = abridged(readExpression(reader));
    if (isLoop) useOperand(reader, at, given, "an Iterable");
    const value: JavaValue = isLoop ? given && { is: "element", on: given } : given;
    if (base !== "var") useAssignment(reader, at, value, type);
    reader.defineLocal(at, base === "var" ? value : type);
  } while (tokens.accept(","));
  return base === "var" ? null : base;
}

function readTry(reader: JavaReader): void {
  const { tokens } = reader;
  const handlers: JavaHandlers = { types: [], around: reader.where.handlers };
  const readBody = (): void => {
    if (tokens.accept("(")) {
      while (!tokens.accept(")")) {
        readModifiers(reader);
        const { at } = tokens;
        const resource = startsVariable(tokens) ? readVariables(reader) : readExpression(reader);
        useOperand(reader, at, resource, "an AutoCloseable");
        if (tokens.peek() !== ")") tokens.expect(";");
      }
    }
    readBlock(reader);
  };
  const body = tokens.texts.slice(tokens.at, tokens.after(tokens.at));
  const sources = reader.throwingIn(() => reader.inScope(readBody, { handlers }));
  // Resources, and classes in inner braces, have sources of exceptions that are not recorded here.
  const isPlain = body[0] === "{" && sources.length <= SOURCES_MAX && body.lastIndexOf("{") === 0;
  while (tokens.accept("catch")) {
    reader.inScope(() => {
      tokens.expect("(");
      readModifiers(reader);
      const types = readTypes(reader, "|");
      handlers.types.push(...types);
      const { at } = tokens;
      for (const type of isPlain ? types : [])
        if (!/^(Exception|Throwable|(Runtime|Illegal\w+|NullPointer)Exception)$/.test(type))
          reader.use(type, at, { is: "catch", type, sources });
      tokens.name();
      reader.defineLocal(at, types.length === 1 ? types[0] : UNKNOWN_TYPE);
      tokens.expect(")");
      readBlock(reader);
    });
  }
  if (tokens.accept("finally")) readBlock(reader);
}

/** What the labels of one switch cover. */
interface Labels {
  readonly subject: JavaValue;
  /** The index of the switch's first token, which tells its labels from those of another. */
  readonly at: number;
  readonly constants: string[];
  readonly types: JavaTypeText[];
  hasDefault: boolean;
  /** Set by a pattern or `null`, with which even a statement must cover every case. */
  isEnhanced: boolean;
}

/** Reads what follows the keyword `switch`. */
export function readSwitch(reader: JavaReader, isExpression: boolean): void {
  const { tokens } = reader;
  const at = tokens.at - 1;
  const subject = abridged(readParenthesized(reader));
  const labels: Labels = { subject, at, constants: [], types: [], hasDefault: false, isEnhanced: false };
  tokens.expect("{");
  reader.inScope(() => {
    while (!tokens.accept("}")) {
      if (tokens.peek() !== "case" && tokens.peek() !== "default") readStatement(reader);
      else if (arrowOfLabel(tokens) >= 0) reader.inScope(() => readCase(reader, labels));
      else readCase(reader, labels);
    }
  });
  const { constants, types, hasDefault, isEnhanced } = labels;
  if (subject && !hasDefault && (isExpression || isEnhanced))
    reader.use("switch", at, { is: "switch", on: subject, constants, types });
}

/** Returns the index of the arrow that ends the label which starts here, or -1 if a colon does. */
function arrowOfLabel(tokens: JavaTokens): number {
  const { texts } = tokens;
  for (let [at, conditionals] = [tokens.at, 0]; at < texts.length; at = tokens.after(at)) {
    if (texts[at] === "->") return at;
    if (texts[at] === "?" && !/^[<,]$/.test(texts[at - 1])) conditionals++;
    if (texts[at] === ":" && conditionals-- === 0) break;
  }
  return -1;
}

function readCase(reader: JavaReader, labels: Labels): void {
  const { tokens } = reader;
  const outerArrow = reader.labelArrow;
  reader.labelArrow = arrowOfLabel(tokens);
  if (tokens.accept("case")) {
    const types = tokens.separated(",", () => readLabel(reader, labels) ?? []).flat();
    if (tokens.accept("when")) {
      if (tokens.peek() === "true") labels.types.push(...types);
      readExpression(reader);
    } else labels.types.push(...types);
  } else readLabel(reader, labels);
  reader.labelArrow = outerArrow;
  if (!tokens.accept("->")) tokens.expect(":");
  else if (tokens.peek() === "{" || tokens.peek() === "throw") readStatement(reader);
  else {
    readExpression(reader);
    tokens.expect(";");
  }
}

/** Reads one label, and returns its type if it is a pattern. */
function readLabel(reader: JavaReader, labels: Labels): JavaTypeText | undefined {
  const { tokens } = reader;
  const { at, texts } = tokens;
  const end = endOfType(tokens, at);
  if (tokens.peek() === "final" || tokens.kinds[end] === "name" || texts[end] === "(") {
    labels.isEnhanced = true;
    return readPattern(reader);
  }
  if (tokens.accept("default")) labels.hasDefault = true;
  else if (tokens.accept("null")) labels.isEnhanced = true;
  else if (tokens.isName() && /^(,|:|->)$/.test(tokens.peek(1))) {
    const name = tokens.next();
    if (labels.subject && reader.local(name) === undefined)
      reader.use(name, at, { is: "label", on: labels.subject, name });
  } else if (tokens.kinds[at] === "literal") readInto(reader, at, labels.subject);
  else readExpression(reader);
  const label = texts.slice(at, tokens.at).join("");
  labels.constants.push(lastName(label));
  reader.claim(`${labels.at} ${label}`, label === "default" ? label : `case ${label}`, at);
  return undefined;
}
