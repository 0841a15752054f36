/** Parses Python's operators, calls and parameter lists. */
import { wordSet } from "../../word-set.ts";
import type { PythonCursor } from "./cursor.ts";
import type { Argument, Expression, Parameter } from "./nodes.ts";

const ARITHMETIC = wordSet("+ - * / // % @ ** << >> & | ^");
const COMPARISONS = wordSet("< > == != <= >= in is not");
const STARTERS = wordSet("NAME NUMBER STRING FORMAT ( [ { + - ~ * ... None True False not lambda await");

export function startsExpression({ kind }: PythonCursor): boolean {
  return STARTERS.has(kind);
}

function operation(
  cursor: PythonCursor,
  start: number,
  operator: string,
  operands: Expression[],
): Expression {
  return { is: "operation", start, end: cursor.end, operator, operands };
}

/** Reads one item, or a tuple of them without parentheses. */
export function tupleOf(cursor: PythonCursor, read: (cursor: PythonCursor) => Expression): Expression {
  const { start } = cursor;
  const first = read(cursor);
  if (!cursor.at(",")) return first;
  const items = [first];
  while (cursor.eat(",") && (startsExpression(cursor) || (read === slice && cursor.at(":"))))
    items.push(read(cursor));
  return { is: "tuple", start, end: cursor.end, items };
}

/** Reads what may stand to the right of `=`. */
export function assignedValue(cursor: PythonCursor): Expression {
  const { start } = cursor;
  if (!cursor.eat("yield")) return tupleOf(cursor, starOrExpression);
  if (cursor.eat("from")) return operation(cursor, start, "yield from", [expression(cursor)]);
  return operation(
    cursor,
    start,
    "yield",
    startsExpression(cursor) ? [tupleOf(cursor, starOrExpression)] : [],
  );
}

function starred(cursor: PythonCursor, read: (cursor: PythonCursor) => Expression): Expression {
  const { start } = cursor;
  cursor.next();
  const value = read(cursor);
  return { is: "starred", start, end: cursor.end, value };
}

export function starOrExpression(cursor: PythonCursor): Expression {
  return cursor.at("*") ? starred(cursor, arithmetic) : expression(cursor);
}

export function starOrNamed(cursor: PythonCursor): Expression {
  return cursor.at("*") ? starred(cursor, arithmetic) : named(cursor);
}

export function oneTarget(cursor: PythonCursor): Expression {
  return asTarget(cursor, cursor.at("*") ? starred(cursor, primary) : primary(cursor));
}

/** Refuses an expression that cannot be assigned to. */
export function asTarget(cursor: PythonCursor, node: Expression): Expression {
  if (node.is === "tuple" || node.is === "list") for (const item of node.items) asTarget(cursor, item);
  else if (node.is === "starred") asTarget(cursor, node.value);
  else if (node.is !== "name" && node.is !== "attribute" && node.is !== "subscript")
    cursor.refuse(node.start);
  return node;
}

/** Reads an expression, which may be `name := value`. */
export function named(cursor: PythonCursor): Expression {
  if (!cursor.at("NAME") || cursor.peek() !== ":=") return expression(cursor);
  const target = cursor.name();
  cursor.next();
  const value = expression(cursor);
  return { is: "walrus", start: target.start, end: cursor.end, target, value };
}

export function expression(cursor: PythonCursor): Expression {
  const { start } = cursor;
  if (cursor.eat("lambda")) {
    const list = parameters(cursor, ":");
    const body = expression(cursor);
    return { is: "lambda", start, end: cursor.end, parameters: list, body };
  }
  const value = disjunction(cursor);
  if (!cursor.eat("if")) return value;
  const test = disjunction(cursor);
  cursor.expect("else");
  return operation(cursor, start, "if", [value, test, expression(cursor)]);
}

export function disjunction(cursor: PythonCursor): Expression {
  return joined(cursor, "or", conjunction);
}

function conjunction(cursor: PythonCursor): Expression {
  return joined(cursor, "and", comparison);
}

function joined(
  cursor: PythonCursor,
  operator: string,
  read: (cursor: PythonCursor) => Expression,
): Expression {
  const { start } = cursor;
  const first = read(cursor);
  if (!cursor.eat(operator)) return first;
  return operation(cursor, start, operator, [first, ...cursor.separated(operator, () => read(cursor))]);
}

function comparison(cursor: PythonCursor): Expression {
  const { start } = cursor;
  if (cursor.eat("not")) return operation(cursor, start, "not", [comparison(cursor)]);
  const first = arithmetic(cursor);
  if (!COMPARISONS.has(cursor.kind)) return first;
  const operands = [first];
  let operator = "";
  while (COMPARISONS.has(cursor.kind)) {
    operator = cursor.next();
    if (operator === "not") {
      cursor.expect("in");
      operator = "not in";
    } else if (operator === "is" && cursor.eat("not")) operator = "is not";
    operands.push(arithmetic(cursor));
  }
  return operation(cursor, start, operands.length === 2 ? operator : "", operands);
}

/** No rule depends on which arithmetic operator binds first, so they are all read as one level. */
export function arithmetic(cursor: PythonCursor): Expression {
  const { start } = cursor;
  const first = unary(cursor);
  if (!ARITHMETIC.has(cursor.kind)) return first;
  const operands = [first];
  let operator = cursor.kind;
  while (ARITHMETIC.has(cursor.kind)) {
    if (cursor.next() !== operator) operator = "";
    operands.push(unary(cursor));
  }
  return operation(cursor, start, operator, operands);
}

function unary(cursor: PythonCursor): Expression {
  const { start, kind } = cursor;
  if (kind !== "-" && kind !== "+" && kind !== "~" && kind !== "await") return primary(cursor);
  cursor.next();
  return operation(cursor, start, kind, [kind === "await" ? primary(cursor) : unary(cursor)]);
}

function primary(cursor: PythonCursor): Expression {
  const { start } = cursor;
  for (let node = cursor.nested.atom(cursor); ; ) {
    if (cursor.eat(".")) {
      const member = cursor.name();
      node = { is: "attribute", start, end: member.end, object: node, member };
    } else if (cursor.eat("(")) {
      const args = callArguments(cursor);
      node = { is: "call", start, end: cursor.end, callee: node, args };
    } else if (cursor.eat("[")) {
      const index = tupleOf(cursor, slice);
      cursor.expect("]");
      node = { is: "subscript", start, end: cursor.end, object: node, index };
    } else return node;
  }
}

function slice(cursor: PythonCursor): Expression {
  const { start } = cursor;
  if (cursor.at("*")) return starred(cursor, expression);
  const bounds = cursor.at(":") ? [] : [named(cursor)];
  if (!cursor.at(":")) return bounds[0];
  for (let colons = 0; colons < 2 && cursor.eat(":"); colons++)
    if (startsExpression(cursor)) bounds.push(expression(cursor));
  return operation(cursor, start, ":", bounds);
}

/** Reads the arguments that follow an opening parenthesis, and the closing one. */
export function callArguments(cursor: PythonCursor): Argument[] {
  let count = 0;
  let afterKeyword = false;
  return cursor.listUntil(")", (): Argument => {
    count++;
    if (cursor.at("*") || cursor.at("**") || (cursor.at("NAME") && cursor.peek() === "=")) {
      const keyword = cursor.text;
      if (cursor.next() === "NAME") cursor.next();
      afterKeyword ||= keyword !== "*";
      return { keyword, value: expression(cursor) };
    }
    if (afterKeyword) cursor.refuse();
    const first = named(cursor);
    const generator = cursor.nested.comprehension(cursor, first.start, [first]);
    if (generator && (count > 1 || !cursor.at(")"))) cursor.refuse();
    return { value: generator ?? first };
  });
}

/** Reads the parameters of a function or a lambda, or type parameters, and then `closer`. */
export function parameters(cursor: PythonCursor, closer: ")" | ":" | "]"): Parameter[] {
  const list: Parameter[] = [];
  let afterStar = false;
  cursor.listUntil(closer, () => {
    const last = list.at(-1);
    if (last?.kind === "**" && closer !== "]") cursor.refuse();
    if (last && !afterStar && list[0].kind === "plain" && cursor.eat("/")) {
      for (const earlier of list) earlier.kind = "positional-only";
      return;
    }
    const star = cursor.eat("*") ? "*" : cursor.eat("**") ? "**" : undefined;
    const kind = star ?? (afterStar ? "keyword-only" : "plain");
    if (star === "*" && afterStar && closer !== "]") cursor.refuse();
    afterStar ||= star === "*";
    if (star === "*" && cursor.at(",") && cursor.peek() === "NAME") return;
    const name = cursor.name();
    const annotation = closer !== ":" && cursor.eat(":") ? starOrExpression(cursor) : undefined;
    const fallback =
      (!star || closer === "]") && cursor.eat("=")
        ? (star ? starOrExpression : expression)(cursor)
        : undefined;
    if (kind === "plain" && last?.fallback && !fallback) cursor.refuse(name.start);
    list.push({ name, kind, annotation, fallback });
  });
  return list;
}
