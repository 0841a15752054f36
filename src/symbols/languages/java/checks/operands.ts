/** Checks the operands of operators and casts, and what a loop, an index or a `try` is given. */
import { boxed, isNumber, refuses, typeName } from "../lookup/assignability.ts";
import { FROM_LIBRARY, has, isInterface, type JavaType } from "../lookup/classes.ts";
import type { JavaTypes } from "../lookup/types.ts";
import type { JavaValues } from "../lookup/values.ts";
import { isPrimitive, type JavaCheck, type JavaOperandKind, type JavaPairing, lastName } from "../model.ts";
import { forbids, type JavaVerdict, UNDECIDED, wrongType } from "./verdicts.ts";

/** The widest type of each kind. */
const WIDEST: Readonly<Record<JavaOperandKind, string>> = {
  "a number": "double",
  "an array": "?[]",
  "an Iterable": "java.lang.Iterable",
  "an AutoCloseable": "java.lang.AutoCloseable",
};

const VERBS: Readonly<Record<JavaPairing, string>> = { "+": "add", "==": "compare", cast: "cast" };

export function checkOperand(values: JavaValues, { on, needs }: JavaCheck & { is: "operand" }): JavaVerdict {
  const given = values.typeOf(on);
  if (needs === "an Iterable" && given?.name === "[]") return UNDECIDED;
  if (!refuses(values.types, values.typeOf(WIDEST[needs]), given)) return UNDECIDED;
  values.types.restOn(given?.declared);
  return wrongType(needs, typeName(given));
}

export function checkPair(values: JavaValues, { by, on, other }: JavaCheck & { is: "pair" }): JavaVerdict {
  const { types } = values;
  const pair = [values.typeOf(on), values.typeOf(other)];
  const [left, right] = pair.filter((type) => type !== FROM_LIBRARY && !type?.bound);
  if (!left || !right || (isNumber(left) && isNumber(right))) return UNDECIDED;
  const isRefused =
    by === "+"
      ? [left, right].every(({ name }) => lastName(name) !== "String")
      : areDisjoint(types, left, right);
  if (!isRefused) return UNDECIDED;
  for (const type of pair) types.restOn(type?.declared);
  const deed = `${VERBS[by]} ${typeName(left)} to ${typeName(right)}`;
  return forbids(UNDECIDED, {
    kind: "signature_changed",
    misuse: `adds code that would now ${deed}`,
    advice: `do not ${deed}`,
  });
}

/** Whether no value can have both types. Some subclass may implement any interface, unless the class is final. */
function areDisjoint(types: JavaTypes, left: JavaType, right: JavaType): boolean {
  if (left.name === "null" || right.name === "null") return isPrimitive(left.name) || isPrimitive(right.name);
  const [a, b] = [left, right].map((type): JavaType => ({ ...boxed(type), args: [] }));
  if (!a.declared || !b.declared) return false;
  const classes = [a.declared, b.declared];
  const isOpen = classes.some(isInterface) && !classes.some((one) => has(one, "final"));
  return !isOpen && refuses(types, a, b) && refuses(types, b, a);
}
