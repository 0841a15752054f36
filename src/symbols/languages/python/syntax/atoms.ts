/** Parses Python's literals, and whatever else stands in brackets. */
import type { PythonCursor } from "./cursor.ts";
import {
  arithmetic,
  assignedValue,
  disjunction,
  expression,
  oneTarget,
  starOrNamed,
  tupleOf,
} from "./expressions.ts";
import type { DictEntry, Expression, ForClause, StringLiteral } from "./nodes.ts";

export function atom(cursor: PythonCursor): Expression {
  const { start, kind } = cursor;
  switch (kind) {
    case "NAME":
      return cursor.name();
    case "STRING":
    case "FORMAT":
      return strings(cursor);
    case "NUMBER": {
      const { text } = cursor;
      cursor.next();
      const type = /j$/i.test(text) ? "complex" : /^[\d_]*[.e]/i.test(text) ? "float" : "int";
      return { is: "constant", start, end: cursor.end, type };
    }
    case "None":
    case "True":
    case "False":
    case "...":
      cursor.next();
      return { is: "constant", start, end: cursor.end, type: kind };
    case "(":
    case "[":
    case "{":
      cursor.next();
      return kind === "("
        ? parenthesized(cursor, start)
        : kind === "["
          ? list(cursor, start)
          : braced(cursor, start);
    default:
      return cursor.refuse();
  }
}

/** Reads a run of strings, which Python joins into one. */
function strings(cursor: PythonCursor): StringLiteral {
  const { start, text: first } = cursor;
  const type = typeOfString(first);
  const fields: Expression[] = [];
  let parts = 0;
  for (; cursor.at("STRING") || cursor.at("FORMAT"); parts++) {
    if (parts > 0 && typeOfString(cursor.text) !== type) cursor.refuse();
    if (cursor.next() === "STRING") continue;
    parts++;

    while (cursor.eat("{")) {
      fields.push(assignedValue(cursor));
      cursor.eat("=");
      cursor.expect("}");
    }
    cursor.expect("FORMAT_END");
  }
  const text = parts === 1 ? /^\w*(["'])([^"'\\]*)\1$/.exec(first)?.[2] : undefined;
  return { is: "string", start, end: cursor.end, type, text, fields };
}

function typeOfString(text: string): StringLiteral["type"] {
  if (text[0] === '"' || text[0] === "'") return "str";
  return /^r?b/i.test(text) ? "bytes" : /^r?t/i.test(text) ? "template" : "str";
}

function parenthesized(cursor: PythonCursor, start: number): Expression {
  if (cursor.eat(")")) return { is: "tuple", start, end: cursor.end, items: [] };
  const first = cursor.at("yield") ? assignedValue(cursor) : starOrNamed(cursor);
  if (first.is === "starred" || !cursor.eat(")")) {
    if (first.is === "starred" && cursor.at(")")) cursor.refuse();
    return display(cursor, start, "tuple", ")", first);
  }
  return first;
}

function list(cursor: PythonCursor, start: number): Expression {
  if (cursor.eat("]")) return { is: "list", start, end: cursor.end, items: [] };
  return display(cursor, start, "list", "]", starOrNamed(cursor));
}

/** Reads the rest of a tuple, a list, a set or their comprehension, after the first item. */
function display(
  cursor: PythonCursor,
  start: number,
  is: "tuple" | "list" | "set",
  closer: string,
  first: Expression,
): Expression {
  const generator = comprehension(cursor, start, [first], closer);
  if (generator) return generator;
  if (!cursor.at(closer)) cursor.expect(",");
  const items = [first].concat(cursor.listUntil(closer, () => starOrNamed(cursor)));
  return { is, start, end: cursor.end, items };
}

function braced(cursor: PythonCursor, start: number): Expression {
  if (cursor.eat("}")) return { is: "dict", start, end: cursor.end, entries: [] };
  const key = cursor.at("**") ? undefined : starOrNamed(cursor);
  if (key && !cursor.at(":")) return display(cursor, start, "set", "}", key);
  const first = dictEntry(cursor, key);
  const generator = comprehension(cursor, start, key ? [key, first[1]] : [first[1]], "}");
  if (generator) return generator;
  if (!cursor.at("}")) cursor.expect(",");
  const others = cursor.listUntil("}", () =>
    dictEntry(cursor, cursor.at("**") ? undefined : expression(cursor)),
  );
  return { is: "dict", start, end: cursor.end, entries: [first].concat(others) };
}

function dictEntry(cursor: PythonCursor, key: Expression | undefined): DictEntry {
  if (key?.is === "starred") cursor.refuse();
  cursor.expect(key ? ":" : "**");
  return [key, key ? expression(cursor) : arithmetic(cursor)];
}

/** Reads the clauses of a comprehension and its `closer`, if a `for` comes next. */
export function comprehension(
  cursor: PythonCursor,
  start: number,
  results: readonly Expression[],
  closer?: string,
): Expression | undefined {
  const clauses: ForClause[] = [];
  while (cursor.at("async") || cursor.at("for")) {
    const isAsync = cursor.eat("async");
    cursor.expect("for");
    const target = tupleOf(cursor, oneTarget);
    cursor.expect("in");
    const source = disjunction(cursor);
    const conditions: Expression[] = [];
    while (cursor.eat("if")) conditions.push(disjunction(cursor));
    clauses.push({ target, isAsync, source, conditions });
  }
  if (clauses.length === 0) return undefined;
  if (closer) cursor.expect(closer);
  const isGenerator = closer !== "]" && closer !== "}";
  return { is: "comprehension", start, end: cursor.end, results, clauses, isGenerator };
}
