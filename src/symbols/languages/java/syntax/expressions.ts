/** Reads expressions. Only their types matter, so no tree is built. */
import { wordSet } from "../../word-set.ts";
import {
  erased,
  isPrimitive,
  type JavaCall,
  type JavaTypeText,
  type JavaValue,
  lastName,
  UNKNOWN_TYPE,
} from "../model.ts";
import { peekOperator, skipOperator, startsCast, startsLambda } from "./lookahead.ts";
import { RANKS, useOperand, useOperator, usePair } from "./operators.ts";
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
/** A name such as `java` before a dot starts the name of a package. */
const PACKAGE_ROOTS = wordSet("java javax com org");

/** Returns the value of one parameter of a lambda, by its index. */
type LambdaParameters = (index: number) => JavaValue;

/** `into` is like the place that takes the value. Each branch of a conditional expression must fit that. */
export function readExpression(
  reader: JavaReader,
  parameters?: LambdaParameters,
  into: JavaValue = null,
): JavaValue {
  const { tokens } = reader;
  if (startsLambda(reader)) return readLambda(reader, parameters);
  const value = readOperations(reader);
  const { at } = tokens;
  if (tokens.accept("?")) {
    useAssignment(reader, at, value, "boolean");
    readBranch(reader, into);
    tokens.expect(":");
    readBranch(reader, into);
    return null;
  }
  const operator = peekOperator(tokens);
  if (!ASSIGNMENTS.has(operator)) return value;
  skipOperator(tokens, operator);
  useWrite(reader, at - 1, value);
  if (operator === "=") readInto(reader, at, value);
  else useOperator(reader, at, operator.slice(0, -1), value, readExpression(reader));
  return value;
}

/** Reads an expression, and records at the token `at` that it must fit where a value like `into` is wanted. */
export function readInto(reader: JavaReader, at: number, into: JavaValue): void {
  useAssignment(reader, at, readExpression(reader, undefined, into), into);
}

function readBranch(reader: JavaReader, into: JavaValue): void {
  const { at } = reader.tokens;
  const value = readExpression(reader, undefined, into);
  // The compiler lets a branch be `null` even where a primitive value is wanted.
  if (value !== "null") useAssignment(reader, at, value, into, true);
}

/** Records a write to a value that ends with the token `last`, if it is a field. */
function useWrite(reader: JavaReader, last: number, value: JavaValue): void {
  if (typeof value !== "object" || value?.is !== "name") return;
  const { texts } = reader.tokens;
  const isLocal = texts[last - 1] !== "." && reader.local(texts[last]) !== undefined;
  const { member, owner } = reader.where;
  const mayAssignFinal = member === "" || member === lastName(owner).replace(/\$\d+$/, "");
  if (!isLocal && !mayAssignFinal) reader.use(value.name, last, { ...value, assigned: true });
}

/** Records a `++` or a `--` of a value that ends with the token `last`. */
function useIncrement(reader: JavaReader, last: number, value: JavaValue): void {
  useOperand(reader, last, value, "a number");
  useWrite(reader, last, value);
}

/** Reads the value of a variable of a written type, and records that it must fit. */
export function readValueOf(reader: JavaReader, at: number, type: JavaTypeText): void {
  const { tokens } = reader;
  if (startsLambda(reader)) useAssignment(reader, at, readLambda(reader, undefined, type), type);
  else if (tokens.peek() !== "{") readInto(reader, at, type);
  else
    readList(reader, () =>
      readValueOf(reader, tokens.at, type.endsWith("[]") ? type.slice(0, -2) : UNKNOWN_TYPE),
    );
}

/** Reads a list in braces. */
export function readList({ tokens }: JavaReader, readItem: () => void): void {
  tokens.expect("{");
  tokens.accept(",");
  while (!tokens.accept("}")) {
    readItem();
    if (tokens.peek() !== "}") tokens.expect(",");
  }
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

/** Reads operands with the binary operators between them, up to an operator whose rank is below `lowest`. */
function readOperations(reader: JavaReader, lowest = 0): JavaValue {
  const { tokens } = reader;
  for (let value = readUnary(reader); ; ) {
    const { at } = tokens;
    const operator = peekOperator(tokens);
    const rank = RANKS.get(operator) ?? -1;
    if (rank < lowest) return value;
    skipOperator(tokens, operator);
    if (operator === "instanceof") {
      usePair(reader, at, "cast", value, readPattern(reader));
      value = "boolean";
    } else value = useOperator(reader, at, operator, value, readOperations(reader, rank + 1));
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
      tokens.next();
      return useOperator(reader, at, "-", readUnary(reader), "int");
    case "++":
    case "--": {
      tokens.next();
      const value = readUnary(reader);
      useIncrement(reader, tokens.at - 1, value);
      return value;
    }
  }
  if (!startsCast(tokens)) return readSteps(reader, readPrimary(reader));
  tokens.next();
  const types = readTypes(reader, "&");
  tokens.expect(")");
  if (startsLambda(reader)) readLambda(reader);
  else usePair(reader, at, "cast", readUnary(reader), types[0]);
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
    else readInto(reader, tokens.at, reader.where.result);
  };
  const parameter = inferred?.(0);
  const { on: target, position } =
    typeof parameter === "object" && parameter?.is === "parameter" ? parameter : { on: wanted, position: 0 };
  reader.inScope(read, {
    result: target ? { is: "returned", on: target, position } : null,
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
      useOperand(reader, tokens.at, value, "an array");
      readInto(reader, tokens.at, "int");
      tokens.expect("]");
      value = value && { is: "element", on: abridged(value) };
    } else if (tokens.accept("::")) {
      readTypeArguments(reader);
      value = readReference(reader, value);
    } else if (tokens.accept("++") || tokens.accept("--")) useIncrement(reader, tokens.at - 2, value);
    else return value;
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
  if (type.endsWith("]") && tokens.peek() === "{") readValueOf(reader, at, type);
  else {
    do {
      readTypeAnnotations(reader);
      tokens.expect("[");
      readInto(reader, tokens.at, "int");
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
