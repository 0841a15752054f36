/** Parses the Python statements that have no block. */
import { wordSet } from "../../word-set.ts";
import type { PythonCursor } from "./cursor.ts";
import {
  assignedValue,
  asTarget,
  expression,
  oneTarget,
  parameters,
  starOrExpression,
  startsExpression,
  tupleOf,
} from "./expressions.ts";
import type { Expression, Import, ImportItem, Parameter, Statement } from "./nodes.ts";

const UPDATES = wordSet("+= -= *= /= %= &= |= ^= @= **= //= <<= >>=");
/** After `print`, these tokens mark the statement of Python 2. */
const PRINTED = wordSet("NAME NUMBER STRING");

export function simpleStatement(cursor: PythonCursor): Statement {
  const { start, kind: is } = cursor;
  switch (is) {
    case "pass":
    case "break":
    case "continue":
    case "return":
    case "raise":
    case "assert":
    case "del": {
      const values = operandsOf(cursor, cursor.next());
      return { is, start, end: cursor.end, values };
    }
    case "global":
    case "nonlocal": {
      cursor.next();
      const names = cursor.separated(",", () => cursor.name());
      return { is, start, end: cursor.end, names };
    }
    case "import":
    case "from":
      return importStatement(cursor);
  }
  if (is === "NAME" && PRINTED.has(cursor.peek())) {
    if (cursor.text === "type") return typeAlias(cursor);
    if (cursor.text === "print") {
      cursor.next();
      const values = [tupleOf(cursor, expression)];
      return { is: "expression", start, end: cursor.end, values };
    }
  }
  return assignment(cursor);
}

function operandsOf(cursor: PythonCursor, keyword: string): Expression[] {
  if (keyword === "del") return [tupleOf(cursor, oneTarget)];
  if (keyword === "return") return startsExpression(cursor) ? [tupleOf(cursor, starOrExpression)] : [];
  if (keyword !== "assert" && !(keyword === "raise" && startsExpression(cursor))) return [];
  const first = expression(cursor);
  return cursor.eat(keyword === "assert" ? "," : "from") ? [first, expression(cursor)] : [first];
}

function assignment(cursor: PythonCursor): Statement {
  const { start } = cursor;
  const first = assignedValue(cursor);
  if (cursor.at(":") || UPDATES.has(cursor.kind)) {
    const target = asTarget(cursor, first);
    if (target.is === "tuple" || target.is === "list" || target.is === "starred") cursor.refuse();
    if (cursor.next() !== ":") {
      const value = assignedValue(cursor);
      return { is: "update", start, end: cursor.end, target, value };
    }
    const annotation = expression(cursor);
    const value = cursor.eat("=") ? assignedValue(cursor) : undefined;
    return { is: "assign", start, end: cursor.end, targets: [target], annotation, value };
  }
  if (!cursor.at("=")) return { is: "expression", start, end: cursor.end, values: [first] };
  const targets: Expression[] = [];
  let value = first;
  for (; cursor.eat("="); value = assignedValue(cursor)) targets.push(asTarget(cursor, value));
  return { is: "assign", start, end: cursor.end, targets, annotation: undefined, value };
}

export function typeParameters(cursor: PythonCursor): Parameter[] {
  if (cursor.at("[") && cursor.peek() === "]") cursor.refuse();
  return cursor.eat("[") ? parameters(cursor, "]") : [];
}

function typeAlias(cursor: PythonCursor): Statement {
  const { start } = cursor;
  cursor.next();
  const name = cursor.name();
  const generics = typeParameters(cursor);
  cursor.expect("=");
  const value = expression(cursor);
  return { is: "type", start, end: cursor.end, name, generics, value };
}

function importStatement(cursor: PythonCursor): Import {
  const { start } = cursor;
  let from: string | undefined;
  if (cursor.eat("from")) {
    for (from = ""; cursor.at(".") || cursor.at("..."); ) from += cursor.next();
    if (!from || cursor.at("NAME")) from += cursor.separated(".", () => cursor.name().id).join(".");
  }
  cursor.expect("import");
  const items = importItems(cursor, from !== undefined);
  if (items.length === 0) cursor.refuse(start);
  return { is: "import", start, end: cursor.end, from, items };
}

function importItems(cursor: PythonCursor, isFrom: boolean): ImportItem[] {
  const item = (): ImportItem => {
    const { start } = cursor;
    const names = isFrom ? [cursor.name()] : cursor.separated(".", () => cursor.name());
    const renamed = cursor.eat("as");
    const name = renamed ? cursor.name() : names[0];
    return { start, end: cursor.end, path: names.map(({ id }) => id).join("."), name, renamed };
  };
  const { start } = cursor;
  if (isFrom && cursor.eat("*")) {
    const span = { start, end: cursor.end };
    return [{ ...span, path: "*", name: { is: "name", ...span, id: "*" }, renamed: false }];
  }
  return isFrom && cursor.eat("(") ? cursor.listUntil(")", item) : cursor.separated(",", item);
}
