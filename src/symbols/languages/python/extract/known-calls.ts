/** The calls whose arguments name something: patches, copies with changed fields, `assert_never` and the like. */
import { BUILTINS } from "../known-names.ts";
import type { Call, Expression } from "../syntax/nodes.ts";
import { addToAll } from "./assignments.ts";
import { requireMethod, visitType } from "./expressions.ts";
import { dottedName, keywordIn, lastName, textOf } from "./names.ts";
import type { Reading } from "./reading.ts";
import { classBehind, knowledgeOf, narrowedValueOf, pathOf, plainValueOf, step } from "./values.ts";

const PATCH =
  /^(?:(?:unittest\.)?mock\.patch(?:\.object)?|mocker\.(?:patch(?:\.object)?|spy)|monkeypatch\.(?:set|del)attr)$/;
const COPY = /^(?:dataclasses\.replace|attrs?\.evolve)$/;
const DOTTED = /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*$/;

export function visitKnownCall(reading: Reading, node: Call): void {
  const { callee, args } = node;
  const [first, second] = args.map(({ keyword, value }) => (keyword ? undefined : value));
  if (!first) return;
  const name = reading.fullName(callee) || (dottedName(callee) ?? "");
  if (PATCH.test(name)) visitPatch(reading, node, first, second);
  else if (COPY.test(name)) {
    for (const { keyword, value } of args) {
      const field = DOTTED.test(keyword ?? "") && step(narrowedValueOf(reading, first), `.${keyword}`);
      if (field) reading.use(field, value, { literal: true });
    }
  } else if (lastName(callee) === "assert_never") {
    const [subject, cases] = [plainValueOf(reading, first), knowledgeOf(reading, first)?.ruledOut];
    if (subject && cases?.length && !reading.isIgnored(node)) reading.use(subject, node, { cases });
    reading.flow.ended = true;
  } else if (/^builtins\.(?:has|get|set)attr$/.test(name)) {
    const [path, member] = [pathOf(reading, first), textOf(second)];
    if (path && member) reading.flow.learn(`${path}.${member}`, { optional: true });
    if (name.endsWith("setattr")) open(reading, first);
  } else if (name === "typing.cast" && first.is === "string") visitType(reading, first);
  else if (name === "builtins.len") requireMethod(reading, first, "__len__");
  else if (/^__all__\.(?:append|extend)$/.test(name)) addToAll(reading, first);
  else if (/\.assert(?:Is|True|False)/.test(name)) {
    const path = pathOf(reading, first);
    if (path) reading.flow.learn(path, name.endsWith("Instance") ? { narrowed: null } : { tested: true });
  }
}

/** A patch fails when its target is absent, unless it is told to create it. */
function visitPatch(reading: Reading, node: Call, first: Expression, second: Expression | undefined): void {
  const { args } = node;
  const mayCreate = keywordIn(args, "create") ?? keywordIn(args, "raising") ?? keywordIn(args, "**");
  const path = textOf(first);
  const member = path?.slice(path.lastIndexOf(".") + 1) ?? textOf(second) ?? "";
  // Any module may be given a built-in name.
  if (!DOTTED.test(path ?? member) || BUILTINS.has(member) || reading.expects("AttributeError")) return;
  if (mayCreate || args.filter(({ keyword }) => !keyword).length > 3) {
    const owner = pathOf(reading, first);
    if (owner) reading.flow.learn(`${owner}.${member}`, { optional: true });
    return;
  }
  const [module, ...names] = path?.split(".") ?? [];
  const target = path
    ? { module, name: names.join(".") }
    : step(narrowedValueOf(reading, first), `.${member}`);
  if (target?.name) reading.use(target, path ? first : (second ?? first));
}

/** Notes that a class, or the class of an instance, gets members that its source does not show. */
function open(reading: Reading, object: Expression): void {
  const name = classBehind(plainValueOf(reading, object));
  if (name) reading.opened.add(name);
}
