/** Parses the pattern of a `case`. */
import { atom } from "./atoms.ts";
import type { PythonCursor } from "./cursor.ts";
import type { CasePattern, Expression, Name } from "./nodes.ts";

export function casePattern(cursor: PythonCursor): CasePattern {
  const first = pattern(cursor);
  if (!cursor.at(",")) return first;
  const patterns = [first];
  while (cursor.eat(",") && !cursor.at(":") && !cursor.at("if")) patterns.push(pattern(cursor));
  return { is: "container", patterns };
}

function pattern(cursor: PythonCursor): CasePattern {
  if (cursor.eat("*")) return capture(cursor.name());
  const patterns = cursor.separated("|", () => closedPattern(cursor));
  const inner: CasePattern = patterns.length > 1 ? { is: "either", patterns } : patterns[0];
  return cursor.eat("as") ? { is: "capture", name: cursor.name(), pattern: inner } : inner;
}

function capture(name: Name): CasePattern {
  return name.id === "_" ? { is: "capture" } : { is: "capture", name };
}

function closedPattern(cursor: PythonCursor): CasePattern {
  if (cursor.eat("[")) return { is: "container", patterns: cursor.listUntil("]", () => pattern(cursor)) };
  if (cursor.eat("{"))
    return { is: "container", patterns: cursor.listUntil("}", () => entry(cursor)).flat() };
  if (cursor.eat("(")) {
    let isGroup = false;
    const patterns = cursor.listUntil(")", () => {
      const item = pattern(cursor);
      isGroup = cursor.at(")");
      return item;
    });
    return isGroup && patterns.length === 1 ? patterns[0] : { is: "container", patterns };
  }
  if (!cursor.at("NAME")) return { is: "value", value: literal(cursor) };
  let value: Expression = cursor.name();
  while (cursor.eat(".")) {
    const member = cursor.name();
    value = { is: "attribute", start: value.start, end: member.end, object: value, member };
  }
  if (!cursor.eat("(")) return value.is === "name" ? capture(value) : { is: "value", value };
  const items = cursor.listUntil(")", () => {
    const keyword = cursor.peek() === "=" ? cursor.name() : undefined;
    if (keyword) cursor.next();
    return [keyword, pattern(cursor)] as const;
  });
  return { is: "class", type: value, items };
}

function entry(cursor: PythonCursor): CasePattern[] {
  if (cursor.eat("**")) return [capture(cursor.name())];
  const key = closedPattern(cursor);
  if (key.is !== "value") cursor.refuse();
  cursor.expect(":");
  return [key, pattern(cursor)];
}

function literal(cursor: PythonCursor): Expression {
  const { start } = cursor;
  if (cursor.at("...")) cursor.refuse();
  if (!cursor.eat("-") && !cursor.at("NUMBER")) return atom(cursor);
  cursor.expect("NUMBER");
  const isComplex = cursor.eat("+") || cursor.eat("-");
  if (isComplex) cursor.expect("NUMBER");
  return { is: "constant", start, end: cursor.end, type: isComplex ? "complex" : "float" };
}
