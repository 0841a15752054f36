/** Walks the statements of a block, in the order in which control passes through them. */
import { CALL, type Reference } from "../../../reference.ts";
import type { Block, Expression, If, Import, Loop, Statement, Try, With } from "../syntax/nodes.ts";
import { AWAIT, builtin, ITEM, NONE } from "../traits.ts";
import { typeOf } from "./annotations.ts";
import { addToAll, aliasOf, assignTo, requireType, storing, visitAssignment } from "./assignments.ts";
import { requireMethod, visit, visitAll, visitCall } from "./expressions.ts";
import type { Flow } from "./flow.ts";
import { visitFunction, withGenerics } from "./functions.ts";
import { argumentsOf, boundNames, itemsOf, lastName } from "./names.ts";
import { branchOn, visitMatch } from "./narrowing.ts";
import type { Reading } from "./reading.ts";
import { narrowedValueOf, step, storedValueOf } from "./values.ts";

const IMPORT_ERRORS = ["ImportError", "ModuleNotFoundError", "Exception", "BaseException"];
/** Matches the context managers that take the exceptions which their block may raise. */
const EXPECTING = /^(?:suppress|raises|assertRaises\w*)$/;
/** Matches the calls that are known never to return. */
const EXITING = /^(?:_?exit|abort|fail|skip)$/;

export function visitBlock(reading: Reading, block: Block): void {
  for (const node of block) visitStatement(reading, node);
}

function visitStatement(reading: Reading, node: Statement): void {
  switch (node.is) {
    case "def":
      visitFunction(reading, node);
      break;
    case "class":
      reading.nested.visitClass(reading, node);
      break;
    case "assign":
      visitAssignment(reading, node);
      break;
    case "update":
      visitAll(reading, [node.target, node.value]);
      if (node.target.is === "attribute") visit(reading, node.target, storing(reading, node));
      if (lastName(node.target) === "__all__") addToAll(reading, node.value);
      if (node.target.is === "name") forget(reading, node.target.id);
      break;
    case "type":
      reading.bind(
        node.name,
        node,
        withGenerics(reading, node, () => aliasOf(reading, node.value)),
      );
      break;
    case "import":
      visitImport(reading, node);
      break;
    case "global":
    case "nonlocal":
      for (const { id } of node.names) if (node.is === "global") reading.scope.globals.add(id);
      break;
    case "with":
      visitWith(reading, node);
      break;
    case "if":
    case "loop":
    case "try":
    case "match":
      reading.inPlace({ conditional: true }, () => {
        if (node.is === "if") visitIf(reading, node);
        else if (node.is === "loop") visitLoop(reading, node);
        else if (node.is === "try") visitTry(reading, node);
        else visitMatch(reading, node);
      });
      break;
    case "assert": {
      const [whenTrue, whenFalse] = branchOn(reading, node.values[0]);
      reading.flow = whenFalse;
      visit(reading, node.values[1]);
      reading.flow = whenTrue;
      break;
    }
    default: {
      const [first] = node.values;
      if (node.is === "expression" && first.is === "call") visitCall(reading, first, true);
      else visitAll(reading, node.values);
      if (node.is === "return") visitResult(reading, first);
      const goesOn =
        node.is === "expression" ? !EXITING.test(lastName(first)) : node.is === "pass" || node.is === "del";
      reading.flow.ended ||= !goesOn;
    }
  }
}

function visitResult(reading: Reading, node: Expression | undefined): void {
  const { frame } = reading.place;
  const named = node?.is === "call" ? node.callee : node;
  const isReceiver =
    named?.is === "name" && named.id === frame?.receiver && (named.id === "cls") === (named !== node);
  const items =
    node?.is === "tuple" && node.items.every(({ is }) => is !== "starred") ? node.items : undefined;
  const tuple =
    items &&
    builtin(
      "tuple",
      items.map((item) => storedValueOf(reading, item) ?? null),
    );
  frame?.returned.push(isReceiver ? builtin("self") : node ? (tuple ?? storedValueOf(reading, node)) : NONE);
  if (node) requireType(reading, node, frame?.wanted);
}

/** Notes that a local of the current scope may have been given anything. */
function forget(reading: Reading, name: string): void {
  if (reading.flow.get(name)?.value !== undefined) reading.give(name, undefined);
  else if (reading.flow.get(name)) reading.flow.assign(name, { tested: true });
}

function visitImport(reading: Reading, node: Import): void {
  const { from } = node;
  const mayFail = IMPORT_ERRORS.some((error) => reading.expects(error));
  for (const item of node.items) {
    const { path, name, renamed } = item;
    const imported: Reference =
      from === undefined ? { module: path, name: "" } : { module: from, name: path === "*" ? "" : path };
    if (!mayFail) reading.use(imported, item);
    if (from !== undefined && path === "*") {
      reading.recorder.stars.push({ module: from, line: reading.lines.lineAt(node.start) });
      continue;
    }
    // `import a.b` binds `a`.
    const alias = from === undefined && !renamed ? { module: name.id, name: "" } : imported;
    reading.module.imports.set(name.id, alias.name ? `${alias.module}.${alias.name}` : (alias.module ?? ""));
    reading.bind(name, item, mayFail ? {} : { alias });
  }
}

function visitIf(reading: Reading, { arms, otherwise }: If): void {
  let exit: Flow | undefined;
  for (const [test, body] of arms) {
    const [whenTrue, whenFalse] = branchOn(reading, test);
    reading.flow = whenTrue;
    visitBlock(reading, body);
    exit = reading.flow.meet(exit);
    reading.flow = whenFalse;
  }
  visitBlock(reading, otherwise);
  reading.flow = reading.flow.meet(exit);
}

function visitLoop(reading: Reading, node: Loop): void {
  const { target, head, body, otherwise } = node;
  if (node.isAsync) reading.pause(node);
  if (target) {
    visit(reading, head);
    requireMethod(reading, head, node.isAsync ? "__aiter__" : "__iter__");
  }
  const item = target && step(narrowedValueOf(reading, head), ITEM);
  const bound = boundNames([node]);
  for (const name of bound.keys()) forget(reading, name);
  const [inside, after] = target ? [reading.flow.fork(), reading.flow] : branchOn(reading, head);
  reading.flow = inside;
  if (target) assignTo(reading, target, target, item);
  visitBlock(reading, body);
  reading.flow.ended = false;
  reading.flow = reading.flow.meet(after);
  visitBlock(reading, otherwise);
  reading.flow.ended = false;
  // A `break` may leave the loop between two assignments.
  for (const [name, count] of bound) if (count > 1) forget(reading, name);
}

function visitTry(reading: Reading, { body, handlers, otherwise, last }: Try): void {
  const { expects, attempted } = reading.place;
  const caught = handlers.flatMap(({ type }) => (type ? itemsOf(type).map(lastName) : ["BaseException"]));
  const before = reading.flow.fork();
  reading.inPlace({ expects: [...expects, ...caught] }, () => visitBlock(reading, body));
  // A handler is the fallback for what it catches, so its own imports and attributes may be absent too.
  const fallback = {
    expects: [...expects, ...caught.filter((name) => name !== "TypeError")],
    attempted: caught.includes("TypeError") ? body.map((one) => reading.text(one)).join("\n") : attempted,
  };
  reading.inPlace(fallback, () => {
    const done = reading.flow;
    let exit: Flow | undefined;
    reading.flow = before;
    for (const name of boundNames(body).keys()) forget(reading, name);
    for (const handler of handlers) {
      reading.flow = before.fork();
      visit(reading, handler.type);
      if (handler.name) reading.bind(handler.name, handler.name, { holds: typeOf(reading, handler.type) });
      visitBlock(reading, handler.body);
      exit = reading.flow.meet(exit);
    }
    reading.flow = done;
    visitBlock(reading, otherwise);
    reading.flow = reading.flow.meet(exit);
  });
  visitBlock(reading, last);
}

function visitWith(reading: Reading, node: With): void {
  const { isAsync, items, body } = node;
  if (isAsync) reading.pause(node);
  const expected: string[] = [];
  for (const { manager, target } of items) {
    visit(reading, manager);
    requireMethod(reading, manager, isAsync ? "__aenter__" : "__enter__");
    const entering = isAsync ? `.__aenter__${CALL}${AWAIT}` : `.__enter__${CALL}`;
    if (target) assignTo(reading, target, target, step(narrowedValueOf(reading, manager), entering));
    if (EXPECTING.test(lastName(manager)))
      expected.push(...argumentsOf(manager).flatMap(({ value }) => itemsOf(value).map(lastName)));
  }
  reading.inPlace({ expects: [...reading.place.expects, ...expected] }, () => visitBlock(reading, body));
  if (expected.length > 0) reading.flow.ended = false;
}
