/** Parses Python up to version 3.14. This file has the statements that hold blocks. */

import type { LineIndex } from "../../../extraction/line-index.ts";
import { DoesNotParse } from "../../../facts.ts";
import { checkTokenCount } from "../../../source-text.ts";
import { atom, comprehension } from "./atoms.ts";
import { PythonCursor } from "./cursor.ts";
import {
  callArguments,
  expression,
  named,
  oneTarget,
  parameters,
  starOrExpression,
  starOrNamed,
  tupleOf,
} from "./expressions.ts";
import type { Block, Expression, Handler, MatchCase, Statement, StringLiteral, WithItem } from "./nodes.ts";
import { casePattern } from "./patterns.ts";
import { PythonRefusal } from "./scanner.ts";
import { simpleStatement, typeParameters } from "./simple-statements.ts";

const ATOMS = { atom, comprehension };

export function parsePython(lines: LineIndex): Block {
  checkTokenCount(lines.text);
  try {
    return statementsUntil(new PythonCursor(ATOMS, lines.text), "END");
  } catch (error) {
    throw error instanceof PythonRefusal ? new DoesNotParse(lines.lineAt(error.offset)) : error;
  }
}

/** Parses a type that is written in quotes. It returns `undefined` if the string holds no expression. */
export function parseQuoted({ text, end }: StringLiteral): Expression | undefined {
  if (!text) return undefined;
  try {
    const cursor = new PythonCursor(ATOMS, text, end - text.length - 1);
    const node = expression(cursor);
    return cursor.at("NEWLINE") ? node : undefined;
  } catch (error) {
    if (error instanceof PythonRefusal) return undefined;
    throw error;
  }
}

function statementsUntil(cursor: PythonCursor, closer: string): Block {
  const statements: Statement[] = [];
  while (!cursor.eat(closer)) {
    const compound = compoundStatement(cursor);
    if (compound) statements.push(compound);
    else readLine(cursor, statements);
  }
  return statements;
}

function readLine(cursor: PythonCursor, statements: Statement[]): Block {
  do statements.push(simpleStatement(cursor));
  while (cursor.eat(";") && !cursor.at("NEWLINE"));
  cursor.expect("NEWLINE");
  return statements;
}

function block(cursor: PythonCursor): Block {
  cursor.expect(":");
  if (!cursor.eat("NEWLINE")) return readLine(cursor, []);
  cursor.expect("INDENT");
  return statementsUntil(cursor, "DEDENT");
}

function blockAfter(cursor: PythonCursor, keyword: string): Block {
  return cursor.eat(keyword) ? block(cursor) : [];
}

/** Returns where the last of the blocks ends, without the comments and blank lines that follow it. */
function endOf(...blocks: Block[]): number {
  return blocks.findLast(({ length }) => length > 0)?.at(-1)?.end ?? 0;
}

function compoundStatement(cursor: PythonCursor): Statement | undefined {
  switch (cursor.at("async") ? cursor.peek() : cursor.kind) {
    case "@":
    case "def":
    case "class":
      return definition(cursor);
    case "if":
      return ifStatement(cursor);
    case "for":
    case "while":
      return loop(cursor);
    case "try":
      return tryStatement(cursor);
    case "with":
      return withStatement(cursor);
    case "NAME":
      return cursor.text === "match" ? matchStatement(cursor) : undefined;
    default:
      return undefined;
  }
}

function definition(cursor: PythonCursor): Statement {
  const { start } = cursor;
  const decorators: Expression[] = [];
  while (cursor.eat("@")) {
    decorators.push(named(cursor));
    cursor.expect("NEWLINE");
  }
  const isClass = cursor.eat("class");
  const isAsync = !isClass && cursor.eat("async");
  if (!isClass) cursor.expect("def");
  const name = cursor.name();
  const generics = typeParameters(cursor);
  if (isClass) {
    const args = cursor.eat("(") ? callArguments(cursor) : [];
    const body = block(cursor);
    return { is: "class", start, end: endOf(body), name, decorators, generics, args, body };
  }
  cursor.expect("(");
  const list = parameters(cursor, ")");
  const returns = cursor.eat("->") ? expression(cursor) : undefined;
  const body = block(cursor);
  const end = endOf(body);
  return { is: "def", start, end, name, decorators, generics, isAsync, parameters: list, returns, body };
}

function ifStatement(cursor: PythonCursor): Statement {
  const { start } = cursor;
  cursor.expect("if");
  const arms = cursor.separated("elif", () => [named(cursor), block(cursor)] as const);
  const otherwise = blockAfter(cursor, "else");
  return { is: "if", start, end: endOf(arms[arms.length - 1][1], otherwise), arms, otherwise };
}

function loop(cursor: PythonCursor): Statement {
  const { start } = cursor;
  let target: Expression | undefined;
  const isAsync = cursor.eat("async");
  if (isAsync || !cursor.eat("while")) {
    cursor.expect("for");
    target = tupleOf(cursor, oneTarget);
    cursor.expect("in");
  }
  const head = target ? tupleOf(cursor, starOrExpression) : named(cursor);
  const body = block(cursor);
  const otherwise = blockAfter(cursor, "else");
  return { is: "loop", start, end: endOf(body, otherwise), target, isAsync, head, body, otherwise };
}

function tryStatement(cursor: PythonCursor): Statement {
  const { start } = cursor;
  cursor.expect("try");
  const body = block(cursor);
  const handlers: Handler[] = [];
  while (cursor.eat("except")) {
    const isBare = !cursor.eat("*") && cursor.at(":");
    const type = isBare ? undefined : tupleOf(cursor, expression);
    const name = cursor.eat("as") ? cursor.name() : undefined;
    handlers.push({ type, name, body: block(cursor) });
  }
  const otherwise = handlers.length > 0 ? blockAfter(cursor, "else") : [];
  const last = blockAfter(cursor, "finally");
  if (handlers.length + last.length === 0) cursor.refuse();
  const end = endOf(handlers.at(-1)?.body ?? [], otherwise, last);
  return { is: "try", start, end, body, handlers, otherwise, last };
}

function withStatement(cursor: PythonCursor): Statement {
  const { start } = cursor;
  const isAsync = cursor.eat("async");
  cursor.expect("with");
  const item = (): WithItem => ({
    manager: expression(cursor),
    target: cursor.eat("as") ? oneTarget(cursor) : undefined,
  });
  const inParentheses = (): WithItem[] => {
    cursor.expect("(");
    const list = cursor.listUntil(")", item);
    return cursor.at(":") ? list : cursor.refuse();
  };
  const items = (cursor.at("(") ? cursor.attempt(inParentheses) : undefined) ?? cursor.separated(",", item);
  const body = block(cursor);
  return { is: "with", start, end: endOf(body), isAsync, items, body };
}

/** `match` is a keyword only where a subject, a colon and an indented block follow it. */
function matchStatement(cursor: PythonCursor): Statement | undefined {
  const { start } = cursor;
  const subject = cursor.attempt(() => {
    cursor.name();
    const node = tupleOf(cursor, starOrNamed);
    for (const kind of [":", "NEWLINE", "INDENT"]) cursor.expect(kind);
    return node;
  });
  if (!subject) return undefined;
  const cases: MatchCase[] = [];
  while (!cursor.eat("DEDENT")) {
    if (cursor.text !== "case") cursor.refuse();
    cursor.next();
    const pattern = casePattern(cursor);
    const guard = cursor.eat("if") ? named(cursor) : undefined;
    cases.push({ pattern, guard, body: block(cursor) });
  }
  return { is: "match", start, end: endOf(cases[cases.length - 1].body), subject, cases };
}
