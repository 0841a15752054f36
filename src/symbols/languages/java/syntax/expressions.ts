/** Reads expressions. Only their types matter, so operators are read in a row, without their precedence. */
import { wordSet } from "../../word-set.ts";
import {
  erased,
  isPrimitive,
  type JavaCall,
  type JavaTypeText,
  type JavaValue,
  lastName,
  STRING,
  UNKNOWN_TYPE,
} from "../model.ts";
import { peekOperator, skipOperator, startsCast, startsLambda } from "./lookahead.ts";
import type { JavaReader } from "./reader.ts";
import {
  endOfType,
  readDimensions,
  readParameterType,
  readPattern,
  readType,
  readTypeAnnotations,
  readTypeArguments,
  readTypes,
  readVariableModifiers,
} from "./types.ts";
import { abridged, innerArgument, typeOfLiteral, useAssignment } from "./values.ts";

const ASSIGNMENTS = wordSet("= += -= *= /= %= &= |= ^= <<= >>= >>>=");
const TESTS = wordSet("|| && == != < > <= >= instanceof");
const ARITHMETIC = wordSet("+ - * / % & | ^ << >> >>>");
/** A name such as `java` before a dot starts the name of a package. */
const PACKAGE_ROOTS = wordSet("java javax com org");

/** Returns the value of one parameter of a lambda, by its index. */
type LambdaParameters = (index: number) => JavaValue;

export function readExpression(reader: JavaReader, parameters?: LambdaParameters): JavaValue {
  const { tokens } = reader;
  if (startsLambda(reader)) return readLambda(reader, parameters);
  const value = readOperations(reader);
  const { at } = tokens;
  if (tokens.accept("?")) {
    readExpression(reader);
    tokens.expect(":");
    readExpression(reader);
    return null;
  }
  const operator = peekOperator(tokens);
  if (!ASSIGNMENTS.has(operator)) return value;
  skipOperator(tokens, operator);
  const isLocal = tokens.texts[at - 2] !== "." && reader.local(tokens.texts[at - 1]) !== undefined;
  const { member, owner } = reader.where;
  const mayAssignFinal = member === "" || member === lastName(owner).replace(/\$\d+$/, "");
  if (typeof value === "object" && value?.is === "name" && !isLocal && !mayAssignFinal)
    reader.use(value.name, at - 1, { ...value, assigned: true });
  const given = readExpression(reader);
  if (operator === "=") useAssignment(reader, at, given, value);
  return value;
}

/** Reads the value of a variable of a written type, and records that it must fit. */
export function readValueOf(reader: JavaReader, at: number, type: JavaTypeText): void {
  const value = startsLambda(reader) ? readLambda(reader, undefined, type) : readInitializer(reader);
  useAssignment(reader, at, value, type);
}

/** Reads the value of a variable, which may be a list in braces. */
export function readInitializer(reader: JavaReader, readItem = readExpression): JavaValue {
  const { tokens } = reader;
  if (!tokens.accept("{")) return readItem(reader);
  tokens.accept(",");
  while (!tokens.accept("}")) {
    readInitializer(reader, readItem);
    if (tokens.peek() !== "}") tokens.expect(",");
  }
  return null;
}

/** `callee` is the call whose arguments they are. The parameters of a lambda take their types from it. */
export function readArguments(reader: JavaReader, callee?: Omit<JavaCall, "args">): JavaValue[] {
  const earlier: JavaValue[] = [];
  return reader.tokens.parenthesized(() => {
    const position = earlier.length;
    const value = readExpression(
      reader,
      callee &&
        ((index) => ({
          is: "parameter",
          on: { ...callee, args: earlier.slice(0, position) },
          position,
          index,
        })),
    );
    earlier.push(innerArgument(value));
    return abridged(value);
  });
}

function readOperations(reader: JavaReader): JavaValue {
  const { tokens } = reader;
  let value = readUnary(reader);
  let isTest = false;
  for (;;) {
    const operator = peekOperator(tokens);
    if (!TESTS.has(operator) && !ARITHMETIC.has(operator)) return isTest ? "boolean" : value;
    isTest ||= TESTS.has(operator);
    skipOperator(tokens, operator);
    if (operator === "instanceof") readPattern(reader);
    else {
      const operand = readUnary(reader);
      value =
        value === STRING || operand === STRING ? STRING : value === "int" && operand === "int" ? value : null;
    }
  }
}

function readUnary(reader: JavaReader): JavaValue {
  const { tokens } = reader;
  const { at } = tokens;
  switch (tokens.peek()) {
    case "!":
      tokens.next();
      useAssignment(reader, at, readUnary(reader), "boolean");
      return "boolean";
    case "+":
    case "-":
    case "~":
    case "++":
    case "--": {
      tokens.next();
      const value = readUnary(reader);
      return typeof value === "string" && /^(int|long|float|double)$/.test(value) ? value : null;
    }
  }
  if (!startsCast(tokens)) return readSteps(reader, readPrimary(reader));
  tokens.next();
  const types = readTypes(reader, "&");
  tokens.expect(")");
  if (startsLambda(reader)) readLambda(reader);
  else readUnary(reader);
  return types.length === 1 ? types[0] : null;
}

/** `wanted` is the type of the variable which the lambda is given to. */
function readLambda(reader: JavaReader, inferred?: LambdaParameters, wanted?: JavaTypeText): JavaValue {
  const { tokens } = reader;
  let count = 0;
  const readParameter = (): void => {
    readVariableModifiers(reader);
    const isBare = tokens.isName() && /^(,|\)|->)$/.test(tokens.peek(1));
    const type = isBare ? "var" : readParameterType(reader).type;
    const { at } = tokens;
    tokens.name();
    const written = type + readDimensions(reader);
    reader.defineLocal(at, type === "var" ? abridged(inferred?.(count) ?? null) : written);
    count++;
  };
  const read = (): void => {
    if (tokens.isName()) readParameter();
    else tokens.parenthesized(readParameter);
    tokens.expect("->");
    if (tokens.peek() === "{") reader.rules.block(reader);
    else readExpression(reader);
  };
  const parameter = inferred?.(0);
  const call = typeof parameter === "object" && parameter?.is === "parameter" ? parameter.on : undefined;
  const target = call ?? wanted;
  reader.inScope(read, {
    result: null,
    handlers: { types: [target ? { is: "thrown", on: target } : UNKNOWN_TYPE] },
  });
  return { is: "lambda", count };
}

function readPrimary(reader: JavaReader): JavaValue {
  const { tokens } = reader;
  const { at, texts } = tokens;
  if (tokens.kinds[at] === "literal") return typeOfLiteral(tokens.next());
  const end = endOfType(tokens, at);
  if (texts[end] === "." && /^(class|this|super)$/.test(texts[end + 1]) && texts[end + 2] !== "(") {
    const type = readType(reader);
    tokens.next();
    const keyword = tokens.next();
    if (keyword === "this" || keyword === "super") return { is: keyword, type };
    return `java.lang.Class<${isPrimitive(type) ? UNKNOWN_TYPE : type}>`;
  }
  if (
    texts[end] === "::" &&
    (texts[end + 1] === "new" || texts[at] === "@" || /^[>\]]$/.test(texts[end - 1]))
  )
    return readType(reader);
  if (tokens.isName()) return readNamed(reader);
  if (tokens.peek() === "<") {
    readTypeArguments(reader);
    return readPrimary(reader);
  }
  const first = tokens.next();
  switch (first) {
    case "(": {
      const value = readExpression(reader);
      tokens.expect(")");
      return value;
    }
    case "this":
    case "super":
      if (tokens.peek() !== "(") return { is: first };
      useConstructor(
        reader,
        at,
        first === "this" ? `#${reader.where.owner}` : undefined,
        readArguments(reader),
        true,
      );
      return null;
    case "new":
      return readCreation(reader, false);
    case "switch":
      reader.rules.switch(reader, true);
      return null;
    case "true":
    case "false":
      return "boolean";
    case "null":
      return first;
  }
  tokens.at = at;
  return tokens.fail();
}

/** Reads a name or a call, which is a member of `on` if that is given. */
function readNamed(reader: JavaReader, on?: JavaValue): JavaValue {
  const { tokens } = reader;
  const { at } = tokens;
  const name = tokens.name();
  const receiver = on === undefined ? {} : { on: abridged(on) };
  if (tokens.peek() === "(") {
    const callee = { is: "call", name, ...receiver } as const;
    const call = { ...callee, args: readArguments(reader, callee) };
    reader.use(on === undefined ? name : `.${name}`, at, call, { call: { count: call.args.length } });
    return call;
  }
  if (on === undefined) {
    const local = reader.local(name);
    if (local !== undefined) return local;
    // Only a static member can follow a local class here, and those are not followed.
    if (reader.localType(name) && /^(\.|::)$/.test(tokens.peek())) return null;
  }
  const value = { is: "name", name, ...receiver } as const;
  const isPackage = on === undefined && tokens.peek() === "." && PACKAGE_ROOTS.has(name);
  if (on !== null && !isPackage) reader.use(name, at, value);
  return value;
}

/** Reads what follows a primary expression: members, indexes and method references. */
function readSteps(reader: JavaReader, first: JavaValue): JavaValue {
  const { tokens } = reader;
  for (let value = first; ; ) {
    if (tokens.accept(".")) {
      readTypeArguments(reader);
      if (tokens.accept("new")) value = readCreation(reader, true);
      else if (tokens.accept("super")) readArguments(reader);
      else value = readNamed(reader, value);
    } else if (tokens.accept("[")) {
      readExpression(reader);
      tokens.expect("]");
      value = value && { is: "element", on: abridged(value) };
    } else if (tokens.accept("::")) {
      readTypeArguments(reader);
      value = readReference(reader, value);
    } else if (!tokens.accept("++") && !tokens.accept("--")) return value;
  }
}

function readReference(reader: JavaReader, on: JavaValue): JavaValue {
  const { tokens } = reader;
  const { at, texts } = tokens;
  const name = tokens.accept("new") ? "new" : tokens.name();
  const reference = { is: "reference", on: abridged(on), name } as const;
  if (on && name !== "new") reader.use(name, at, reference);
  // A generic type or an array's type has been read as if it were a value.
  return on && (name === "new" || !/^[>\]]$/.test(texts[at - 2])) ? reference : { is: "lambda" };
}

function readCreation(reader: JavaReader, isInner: boolean): JavaValue {
  const { tokens } = reader;
  readTypeArguments(reader);
  const { at } = tokens;
  let type = readType(reader, isInner);
  if (tokens.peek() === "(") {
    const args = readArguments(reader);
    const hasBody = tokens.peek() === "{";
    useConstructor(reader, at, erased(type), args, hasBody);
    return hasBody ? `#${reader.rules.anonymousClass(reader, type, at)}` : type;
  }
  if (type.endsWith("]") && tokens.peek() === "{") readInitializer(reader);
  else {
    do {
      readTypeAnnotations(reader);
      tokens.expect("[");
      readExpression(reader);
      tokens.expect("]");
      type += `[]${readDimensions(reader)}`;
    } while (tokens.peek() === "[" || tokens.peek() === "@");
  }
  return type;
}

export function useConstructor(
  reader: JavaReader,
  at: number,
  type: string | undefined,
  args: readonly JavaValue[],
  isPartial: boolean,
): void {
  reader.use("new", at, { is: "new", type, args, partial: isPartial || undefined });
}
