/** Reads expressions, and records what they use. Each function returns the expression's value as a chain. */

import type { CallArguments } from "../../../facts.ts";
import { wordSet } from "../../word-set.ts";
import {
  AWAIT,
  COPIED_MAX,
  literalValue,
  step,
  UNIT,
  UNKNOWN_VALUE,
  valueOfType,
  valueOfWrapper,
  WRAPPERS,
  withArguments,
} from "../chain.ts";
import { circumstances } from "../facts.ts";
import { visitedBy } from "../visitors.ts";
import { skipAttributes } from "./attributes.ts";
import { inferElement } from "./empty-lists.ts";
import { readElements, readStructLiteral } from "./literals.ts";
import { noteRead } from "./moves.ts";
import { applyPattern, readPattern, readSinglePattern } from "./patterns.ts";
import { noteConsumed, noteTaken, readTaken } from "./places.ts";
import type { Position, Reader } from "./reader.ts";
import { accessAt, isReused } from "./receivers.ts";
import { isLiteral, macroPathLength, readPath, readType, readTypeArguments } from "./types.ts";
import { noteAssignment, noteBorrow } from "./writes.ts";

const LEVELS = [
  "= += -= *= /= %= ^= &= |= <<= >>=",
  ".. ..=",
  "||",
  "&&",
  "== != < > <= >=",
  "|",
  "^",
  "&",
  "<< >>",
  "+ -",
  "* / %",
];
const PRECEDENCE = new Map(LEVELS.flatMap((level, index) => level.split(" ").map((mark) => [mark, index])));
const [ASSIGNMENT, RANGE, AND, COMPARISON] = [0, 1, 3, 4];
/** The marks that make a longer operator with the token after them. */
const JOINING = wordSet("> >> < & |");
/** The trait of each arithmetic operator. */
const TRAITS = new Map(
  "+Add -Sub *Mul /Div %Rem ^BitXor &BitAnd |BitOr <<Shl >>Shr"
    .split(" ")
    .map((entry) => [entry.replace(/\w+/, ""), entry.replace(/\W+/, "")]),
);
const BOOL = valueOfType("bool");

export function readExpression(reader: Reader, position: Position = {}, lowest = 0): string {
  const inner = { beforeBlock: position.beforeBlock };
  let value: string;
  if (position.endsAtBlock) {
    value = readPrimary(reader, inner);
    if (!reader.is(".") && !reader.is("?")) return value;
    value = readPostfix(reader, value);
  } else value = reader.is("..") || reader.is("..=") ? "" : readUnary(reader, position);
  for (;;) {
    if (reader.eat("as")) {
      const [operand, start] = [value, reader.at];
      value = readType(reader, false);
      if (/^[iuf](\d+|size):$/.test(value))
        reader.require(step(operand, "{part}"), valueOfType("{cast}"), start);
      continue;
    }
    const { at } = reader;
    const [mark, length] = operatorAt(reader);
    const level = PRECEDENCE.get(mark) ?? -1;
    if (level < lowest) return value;
    if (level === ASSIGNMENT) noteAssignment(reader, at - 1);
    reader.at += length;
    const isOpen = level === RANGE && !startsExpression(reader, inner);
    const right = isOpen ? "" : readExpression(reader, inner, level === ASSIGNMENT ? level : level + 1);
    value = applyOperator(reader, mark, [value, right], at);
  }
}

/** Records what an operator asks of its operands, and returns its result. */
function applyOperator(reader: Reader, mark: string, [left, right]: readonly string[], at: number): string {
  const level = PRECEDENCE.get(mark) ?? -1;
  if (mark === "=") reader.require(right, left, at);
  else if (level === RANGE) {
    reader.requireMixable([
      [left, at],
      [right, at],
    ]);
    return valueOfType("{range}", [left.startsWith("{integer}") ? right : left]);
  } else if (level === COMPARISON) {
    requireComparable(reader, left, right, at);
    reader.requireTrait(left, mark === "==" || mark === "!=" ? "PartialEq" : "PartialOrd", at);
    return BOOL;
  } else if (mark === "&&" || mark === "||") {
    for (const operand of [left, right]) reader.require(operand, BOOL, at);
    return BOOL;
  } else {
    const trait = TRAITS.get(level === ASSIGNMENT ? mark.slice(0, -1) : mark) ?? "";
    const operand = `{operand ${trait}${level === ASSIGNMENT ? "Assign" : ""}}`;
    if (!trait.startsWith("Sh")) reader.require(left, step(right, operand), at);
    if (level === ASSIGNMENT) return "";
    const isLiteral = left === right && /^\{(integer|float)\}:$/.test(left);
    return isLiteral ? left : step(left, withArguments(`{operator ${trait}}`, [copied(right)]));
  }
  return "";
}

function copied(chain: string): string {
  return chain.length <= COPIED_MAX ? chain : "";
}

/** Records that two values must be of types that can be compared. */
export function requireComparable(reader: Reader, left: string, right: string, at: number): void {
  reader.require(left, step(right, "{compared}"), at);
}

/** Returns the operator that is next, and the number of its tokens. */
function operatorAt(reader: Reader): [string, number] {
  let mark = reader.peek();
  let length = 1;
  while (JOINING.has(mark) && reader.touches(length) && PRECEDENCE.has(mark + reader.peek(length)))
    mark += reader.peek(length++);
  return [mark, length];
}

function startsExpression(reader: Reader, { beforeBlock }: Position): boolean {
  return !/^([)\]},;=.?]|=>|else|as|)$/.test(reader.peek()) && !(beforeBlock && reader.is("{"));
}

export function readUnary(reader: Reader, position: Position): string {
  skipAttributes(reader);
  if (reader.is("-") || reader.is("!")) {
    const { at } = reader;
    const trait = reader.next() === "-" ? "Neg" : "Not";
    const operand = readUnary(reader, position);
    reader.require(operand, valueOfType(`{needs ${trait}}`), at);
    return /^\{(integer|float)\}:$/.test(operand) ? operand : step(operand, `{operator ${trait}}`);
  }
  if (reader.eat("*")) {
    const { at } = reader;
    const pointer = readUnary(reader, position);
    reader.require(pointer, valueOfType("{dereferenced}"), at);
    return step(pointer, "{*}");
  }
  if (!reader.eat("&")) return readPostfix(reader, readPrimary(reader, position));
  if (reader.is("raw") && (reader.is("const", 1) || reader.is("mut", 1))) {
    reader.at += 2;
    return valueOfType("{pointer}", [readUnary(reader, position)]);
  }
  if (!reader.eat("mut")) return valueOfType("{&}", [readUnary(reader, position)]);
  const { at } = reader;
  const borrowed = readUnary(reader, position);
  noteBorrow(reader, at);
  return valueOfType("{&mut}", [borrowed]);
}

function readPostfix(reader: Reader, first: string): string {
  for (let value = first; ; ) {
    const { at } = reader;
    if (reader.eat("?")) {
      reader.require(step(value, "{part}"), step(reader.here.returns || UNKNOWN_VALUE, "{residual}"), at);
      value = step(value, "{try}");
    } else if (reader.is("(")) {
      const { call, results } = readArguments(reader);
      if (call) reader.require(value, valueOfType("{call}", results), at);
      value = step(value, "{called}");
    } else if (reader.here.isInRule && reader.spelling(at, at + 3) === "$(.") {
      // The rule of a macro may repeat a step, or leave it out.
      reader.next();
      reader.at = reader.closer + 2;
      value = "";
    } else if (reader.eat("[")) {
      const index = readExpression(reader);
      reader.expect("]");
      reader.require(value, valueOfType("{needs Index}"), at);
      if (!/^\{(integer|range)\}/.test(index)) reader.require(index, step(value, "{key}"), at);
      value = step(value, withArguments("{index}", [index]));
    } else if (reader.eat(".")) value = readMember(reader, value);
    else return value;
  }
}

function readMember(reader: Reader, receiver: string): string {
  if (reader.eatFragment()) return "";
  const { at } = reader;
  const isPosition = reader.kind() === "number";
  const name = isPosition ? reader.next() : reader.name();
  if (name === "await") {
    reader.require(receiver, valueOfType("{needs Future}"), at);
    if (reader.here.awaiter) reader.use(AWAIT, at, { given: reader.here.awaiter });
    return step(receiver, "{await}");
  }
  const types = reader.eat("::") ? readTypeArguments(reader).args : [];
  const member = step(receiver, name);
  if (isPosition || !reader.is("(")) {
    reader.use(member, at);
    return member;
  }
  noteConsumed(reader, receiver, at);
  const { call, results } = readArguments(reader, member, visitedBy(name, receiver) !== undefined);
  if (name === "parse" && types.length === 1 && /^\{&\}<str:>:$/.test(receiver))
    reader.require(types[0], valueOfType("{needs FromStr}"), at);
  if (name === "push" && results[0]) inferElement(reader, at - 2, results[0]);
  const method = member || step(UNKNOWN_VALUE, name);
  const given = circumstances(
    reader.here.isUnsafe && "unsafe",
    accessAt(reader, at),
    isReused(reader, at) && "reused",
  );
  if (call) reader.use(method, at, { call, given, typeArguments: types.length || undefined });
  // What these methods of the standard library return depends on their argument.
  const isTelling =
    types.length === 0 && results[0] && /^(map|and_then|filter_map|find_map|get|get_mut|zip)$/.test(name);
  return `${withArguments(method, isTelling ? [valueOfType("{argument}", results)] : types)}()`;
}

/**
 * `results` has each argument's value. With `mayVisit`, the callee is named like a standard method that visits values,
 * and a closure is not compared with its parameters.
 */
function readArguments(
  reader: Reader,
  callee = "",
  mayVisit = false,
): { call?: CallArguments; results: string[] } {
  let isUncounted = false;
  const visitors = new Set<number>();
  reader.expect("(");
  const results = reader.list(")", (index) => {
    if (skipAttributes(reader)) isUncounted = true;
    // In a macro's input, this may be the rest of a pattern.
    if (reader.is("..") && reader.isInInput) isUncounted = true;
    if (!reader.is("|") && !reader.is("move")) return readTaken(reader);
    if (mayVisit) visitors.add(index);
    return readClosure(reader, { given: (parameter) => step(callee, `{passes ${index} ${parameter}}`) });
  });
  const values = results.map((value, index) =>
    value && !visitors.has(index) ? reader.reference(value) : null,
  );
  const count = results.length;
  return {
    call: isUncounted ? undefined : { count, values: values.some(Boolean) ? values : undefined },
    results,
  };
}

/** In a closure or an async block, neither `return` nor `.await` belongs to the function around it. */
const DETACHED = { returns: undefined, awaiter: undefined };

function readPrimary(reader: Reader, position: Position): string {
  if (isLiteral(reader.kind())) return literalValue(reader.next());
  if (reader.eatFragment()) return "";
  if (reader.nested.startsBlockLike(reader)) return reader.nested.readBlockLike(reader);
  const { at } = reader;
  const word = reader.peek();
  if (
    (word === "async" || word === "gen") &&
    (/^(\||move)$/.test(reader.peek(1)) || (reader.is("{", 1) && !position.beforeBlock))
  ) {
    reader.next();
    reader.eat("move");
    if (reader.is("{")) reader.within(DETACHED, () => reader.nested.readBlock(reader));
    else readClosure(reader, position);
    return "";
  }
  if (reader.kind() === "name" || word === "::" || word === "<" || (word === "$" && reader.here.isInRule))
    return macroPathLength(reader)
      ? reader.nested.readMacroExpression(reader)
      : readPathExpression(reader, position);
  if (/^(\||move|static|for|const)$/.test(word)) return readClosure(reader, position);
  switch (reader.next()) {
    case "true":
    case "false":
      return BOOL;
    case "_":
      return "";
    case "(": {
      const parts = reader.list(")", () => readExpression(reader));
      if (parts.length === 1 && !reader.is(",", -2)) return parts[0];
      return parts.length > 0 ? valueOfType("{tuple}", parts) : UNIT;
    }
    case "[":
      return valueOfType("{slice}", readElements(reader, "]"));
    case "let": {
      const pattern = readPattern(reader);
      reader.expect("=");
      applyPattern(reader, pattern, readExpression(reader, position, AND + 1));
      return "";
    }
    case "return":
    case "break":
    case "continue":
    case "yield": {
      if (reader.kind() === "lifetime" && !reader.is(":", 1)) reader.next();
      const start = reader.at;
      // A move in the operand is forgotten afterwards, since the code that follows does not run then.
      const value = startsExpression(reader, position)
        ? reader.within({}, () => readExpression(reader, position))
        : undefined;
      if (value) noteTaken(reader, value, start);
      if (word === "return")
        reader.require(value ?? UNIT, reader.here.returns, value === undefined ? at : start);
      return "";
    }
  }
  reader.at = at;
  return reader.fail();
}

/** Matches what may stand before a closure's parameters, apart from the lifetimes of `for<'a>`. */
const CLOSURE_QUALIFIER = /^(?:move|static|const|async|for|[<,>])$/;

function readClosure(reader: Reader, { given, beforeBlock }: Position): string {
  while (reader.kind() === "lifetime" || CLOSURE_QUALIFIER.test(reader.peek())) reader.next();
  reader.expect("|");
  return reader.within(DETACHED, () => {
    const parameters = reader.list("|", (index) => {
      skipAttributes(reader);
      const pattern = readSinglePattern(reader);
      const written = reader.eat(":") ? readType(reader) : undefined;
      applyPattern(reader, pattern, written ?? given?.(index) ?? "");
      return written ?? "";
    });
    const written = reader.eat("->") ? readType(reader, false) : undefined;
    const body =
      written === undefined
        ? readExpression(reader, { beforeBlock })
        : reader.nested.readBlock(reader, written);
    return valueOfType("{function}", [...parameters, written ?? body]);
  });
}

function readPathExpression(reader: Reader, { beforeBlock }: Position): string {
  const { chain, args, at, single } = readPath(reader, false);
  if (reader.is("{") && !beforeBlock) {
    readStructLiteral(reader, chain, at);
    return valueOfType(chain, args);
  }
  const local = single === undefined ? undefined : reader.local(single);
  // A lone name in a pattern is bound to itself, since it may be a variant or a constant.
  if (local !== undefined && local !== single) {
    noteRead(reader, at);
    return local;
  }
  if (!reader.is("(")) {
    if (chain === "None") return valueOfWrapper(chain);
    const isFirst = !!single && reader.isInInput && reader.tokens.texts[at - 2] === "!";
    if (!chain.startsWith("$") || !single)
      reader.use(chain, at, isFirst ? { given: circumstances("first") } : undefined);
    return step(chain, "{value}");
  }
  const { call, results } = readArguments(reader, WRAPPERS.has(chain) ? "" : chain);
  if (WRAPPERS.has(chain)) return valueOfWrapper(chain, chain === "Err" ? ["", ...results] : results);
  const given = circumstances(reader.here.isUnsafe && "unsafe", !call && reader.isInInput && "positional");
  reader.use(chain, at, { call, given, typeArguments: args.length || undefined });
  if (/^(Box|Rc|Arc|RefCell|Mutex|RwLock)\.new$/.test(chain))
    return valueOfType(chain.slice(0, -".new".length), results);
  if (/^((std|core)\.)?mem\.(replace|take)$/.test(chain))
    return step(step(results[0] ?? "", "{*}"), "{part}");
  if (/^(Arc|Rc)\.clone$/.test(chain)) return step(results[0] ?? "", "{part}");
  return chain && `${withArguments(chain, args)}()`;
}
