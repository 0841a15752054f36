/** Declares the class that a call of `collections.namedtuple` makes. */
import { MEMBER_SEPARATOR } from "../../../reference.ts";
import type { Expression, Name, NodeSpan } from "../syntax/nodes.ts";
import type { Traits } from "../traits.ts";
import { itemsOf, textOf } from "./names.ts";
import type { Reading } from "./reading.ts";

/** Returns whether `value` is such a call, with fields that are written out and have no defaults. */
export function declareNamedTuple(reading: Reading, name: Name, whole: NodeSpan, value: Expression): boolean {
  if (value.is !== "call" || reading.fullName(value.callee) !== "collections.namedtuple") return false;
  if (value.args.length !== 2 || value.args.some(({ keyword }) => keyword)) return false;
  const fields = itemsOf(value.args[1].value).flatMap((item) =>
    (textOf(item) ?? "")
      .trim()
      .split(/[\s,]+/)
      .map((field) => ({ field, item })),
  );
  if (fields.some(({ field }) => !field)) return false;
  const provides = fields.map(({ field }) => field);
  const traits: Traits = { fields: provides.map((field) => ({ name: field })) };
  reading.bind(name, whole, { shape: { requires: [], provides, bases: [{ name: "<NamedTuple>" }] }, traits });
  for (const { field, item } of fields)
    reading.recorder.declarations.push(reading.describe(name.id + MEMBER_SEPARATOR + field, item, item));
  return true;
}
