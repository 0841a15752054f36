/** Reads blocks, statements, and the expressions that end in a block. Each returns its value as a chain. */
import { step, UNIT, valueOfType, withArguments } from "../chain.ts";
import { readAttributes, skipAttributes, underConditions } from "./attributes.ts";
import { readExpression } from "./expressions.ts";
import { readItem, startsItem } from "./items.ts";
import { noteMove } from "./moves.ts";
import { applyPattern, type Pattern, readPattern, useCases } from "./patterns.ts";
import { noteTaken, readTaken } from "./places.ts";
import type { Outcome, Reader } from "./reader.ts";
import { macroPathLength, readType } from "./types.ts";

/** With `wanted`, the block's last expression must have the type of that value. */
export function readBlock(reader: Reader, wanted?: string): string {
  const open = reader.at;
  const hasItems = holdsItems(reader);
  const scope = hasItems ? reader.bodyScope() : reader.here.scope;
  const [items, globs] = [reader.items.length, reader.globs.length];
  reader.expect("{");
  if (reader.eat("}")) return UNIT;
  return reader.within({ scope, definitions: new Map(), depth: reader.here.depth + 1 }, () => {
    const outcome = readStatements(reader, "}", wanted);
    // Outside the block, the names that it declares mean nothing.
    const isInner =
      hasItems &&
      (reader.globs.length > globs ||
        reader.items
          .slice(items)
          .some(({ name }) => outcome[0].includes(name.slice(name.lastIndexOf(".") + 1))));
    return reader.either(open, outcome[0] && !isInner ? [outcome] : []);
  });
}

/** Reads statements up to and including `close`, and returns the value of the last. */
export function readStatements(reader: Reader, close: string, wanted?: string): Outcome {
  let [value, start] = ["", reader.at];
  const readNext = (): void => {
    const attributes = readAttributes(reader);
    [value, start] = ["", reader.at];
    if (reader.is(close) || reader.eat(";")) return;
    if (startsItem(reader)) readItem(reader, attributes);
    else if (attributes.conditions.length === 0) value = readStatement(reader, close, wanted);
    else {
      // A variable that only some builds declare has either of two types afterwards.
      const { length } = reader.locals;
      underConditions(reader, attributes, () => readStatement(reader, close));
      for (const { name } of reader.locals.slice(length)) reader.bind(name, "");
    }
  };
  while (!reader.eat(close)) {
    if (reader.here.isInRule) reader.nested.readPieceOfRule(reader, readNext);
    else readNext();
  }
  return [value, start];
}

/** Whether the block that is next has items, which makes it a scope of its own. */
function holdsItems(reader: Reader): boolean {
  const { at, closer } = reader;
  let found = false;
  for (reader.at++; reader.at < closer && !found; reader.skip())
    found = /^[{};\]]$/.test(reader.peek(-1)) && startsItem(reader);
  reader.at = at;
  return found;
}

function readStatement(reader: Reader, close: string, wanted?: string): string {
  if (reader.eat("let")) {
    readLet(reader);
    return "";
  }
  const { at } = reader;
  const { value, isClosed } = readLeading(reader);
  if (reader.is(close)) {
    reader.require(value, wanted, at);
    noteTaken(reader, value, at);
    return value;
  }
  if (reader.eat(";")) return "";
  if (!isClosed) reader.fail();
  // A statement that ends at its block can have no value, unless an attribute makes it the last in some builds.
  if (reader.tokens.texts[at - 1] !== "]" && !reader.is("#")) reader.require(value, UNIT, at);
  return "";
}

/** Reads the expression that starts a statement or an arm. There, one that ends in a block takes no operator. */
function readLeading(reader: Reader): { value: string; isClosed: boolean } {
  const macro = macroPathLength(reader);
  const isClosed = startsBlockLike(reader) || (macro > 0 && reader.is("{", macro + 1));
  return { value: readExpression(reader, { endsAtBlock: isClosed }), isClosed };
}

function readLet(reader: Reader): void {
  const pattern = readPattern(reader);
  const type = reader.eat(":") ? readType(reader) : undefined;
  const { at } = reader;
  const isDeferred = !reader.eat("=");
  const value = isDeferred ? "" : readExpression(reader);
  reader.require(value, type, at);
  if (pattern.is === "binding" && !pattern.borrow) {
    noteTaken(reader, value, at + 1);
    noteMove(reader, at + 1);
  }
  if (reader.eat("else")) readBlock(reader);
  else useCases(reader, [pattern], at);
  reader.expect(";");
  const isOpen = type?.includes("?") && value;
  const { length } = reader.locals;
  applyPattern(
    reader,
    pattern,
    (isOpen && step(value, withArguments("{as}", [type ?? ""]))) || (type ?? value),
  );
  // A variable with no first value gets it by an assignment, even without `mut`.
  if (isDeferred)
    reader.locals.push(...reader.locals.splice(length).map(({ name, value }) => ({ name, value })));
}

export function startsBlockLike(reader: Reader): boolean {
  const word = reader.peek();
  if (word === "for") return !(reader.is("<", 1) && (reader.kind(2) === "lifetime" || reader.is(">", 2)));
  if (word === "unsafe" || word === "const" || word === "try") return reader.is("{", 1);
  const isLabel = reader.kind() === "lifetime" && reader.is(":", 1);
  return isLabel || word === "{" || word === "if" || word === "match" || word === "loop" || word === "while";
}

export function readBlockLike(reader: Reader): string {
  if (reader.is("{")) return readBlock(reader);
  const { at } = reader;
  const word = reader.next();
  if (word === "unsafe") return reader.within({ isUnsafe: true }, () => readBlock(reader));
  if (word === "const") return readBlock(reader);
  if (word === "if") return readIf(reader, at);
  if (word === "match") return readMatch(reader, at);
  if (word === "for") readFor(reader, at);
  else if (reader.eat(":")) readBlockLike(reader);
  else {
    // A `try` block catches what `?` gives up.
    reader.within(word === "try" ? { returns: undefined } : {}, () => {
      if (word === "while") readCondition(reader);
      readBlock(reader, UNIT);
    });
  }
  return "";
}

function readFor(reader: Reader, at: number): void {
  const pattern = readPattern(reader);
  reader.expect("in");
  const start = reader.at;
  const source = readExpression(reader, { beforeBlock: true });
  noteMove(reader, start);
  reader.require(source, valueOfType("{needs IntoIterator}"), at);
  reader.within({}, () => {
    applyPattern(reader, pattern, step(source, "{item}"));
    readBlock(reader, UNIT);
  });
}

function readCondition(reader: Reader, beforeBlock = true): void {
  const { at } = reader;
  reader.require(readExpression(reader, { beforeBlock }), valueOfType("bool"), at);
}

function readIf(reader: Reader, at: number): string {
  const outcomes: Outcome[] = [];
  const readBranch = (): void => {
    const start = reader.at;
    outcomes.push([readBlock(reader), start]);
  };
  do {
    reader.within({}, () => {
      readCondition(reader);
      readBranch();
    });
    if (!reader.eat("else")) {
      for (const [value, start] of outcomes) reader.require(value, UNIT, start);
      return "";
    }
  } while (reader.eat("if"));
  readBranch();
  return reader.either(at, outcomes);
}

function readMatch(reader: Reader, at: number): string {
  const subject = readExpression(reader, { beforeBlock: true });
  const unguarded: Pattern[] = [];
  const outcomes: Outcome[] = [];
  reader.expect("{");
  for (skipAttributes(reader); !reader.eat("}"); skipAttributes(reader)) {
    reader.within({}, () => {
      const pattern = readPattern(reader);
      applyPattern(reader, pattern, subject);
      if (reader.eat("if")) readCondition(reader, false);
      else unguarded.push(pattern);
      reader.expect("=>");
      const start = reader.at;
      outcomes.push([reader.is("{") ? readLeading(reader).value : readTaken(reader), start]);
      if (!reader.eat(",") && !reader.is("}") && !reader.is("}", -1)) reader.fail();
    });
  }
  useCases(reader, unguarded, at);
  return reader.either(at, outcomes);
}
