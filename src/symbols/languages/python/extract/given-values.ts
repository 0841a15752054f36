/** Tells more of a value that goes straight to a place with a type. No later code can change it, so a literal's contents count. */
import type { Reference } from "../../../reference.ts";
import type { Expression, Lambda } from "../syntax/nodes.ts";
import { builtin, callableOf } from "../traits.ts";
import type { Reading } from "./reading.ts";
import { signatureOf } from "./signatures.ts";
import { narrowedValueOf } from "./values.ts";

/** These keep a reference small. Of a list or a dict, only the first entry is kept. */
const [NESTING_MAX, TUPLE_ITEMS_MAX] = [2, 4];

export function givenValueOf(reading: Reading, node: Expression, depth = 0): Reference | undefined {
  if (node.is === "lambda") return lambdaValue(node);
  const value = narrowedValueOf(reading, node);
  if (depth >= NESTING_MAX || !reading.place.checked) return value;
  const inner = (item: Expression | undefined): Reference | null =>
    (item && givenValueOf(reading, item, depth + 1)) ?? null;
  if (node.is === "list" || node.is === "set") return builtin(node.is, [inner(node.items[0])]);
  if (node.is === "tuple") {
    const isPlain = node.items.length <= TUPLE_ITEMS_MAX && node.items.every(({ is }) => is !== "starred");
    return isPlain && node.items.length > 0 ? builtin("tuple", node.items.map(inner)) : value;
  }
  const [key, item] = node.is === "dict" ? (node.entries[0] ?? []) : [];
  if (!key || !value) return value;
  const [word, ...others] = value.args ?? [];
  const held = inner(item);
  if (!word) return builtin("dict", [inner(key), held]);
  return held ? { ...value, args: [{ ...word, args: [held] }, ...others] } : value;
}

function lambdaValue({ parameters }: Lambda): Reference {
  const { required, positional, rest } = signatureOf(parameters);
  return rest ? builtin("callable") : callableOf(null, required, positional);
}
