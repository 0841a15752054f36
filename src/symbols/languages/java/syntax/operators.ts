/** Records what operators need of their operands, and describes the values that they give. */
import { isPrimitive, type JavaOperandKind, type JavaPairing, type JavaValue, STRING } from "../model.ts";
import type { JavaReader } from "./reader.ts";
import { abridged, useAssignment } from "./values.ts";

/** A binary operator with a higher rank binds more tightly. */
export const RANKS: ReadonlyMap<string, number> = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< > <= >= instanceof", "<< >> >>>", "+ -", "* / %"].flatMap(
    (row, rank) => row.split(" ").map((operator) => [operator, rank] as const),
  ),
);

const WIDE_NUMBER = /^(int|long|float|double)$/;

/** Records the checks of the binary operator at the token `at`, and returns its value. */
export function useOperator(
  reader: JavaReader,
  at: number,
  operator: string,
  left: JavaValue,
  right: JavaValue,
): JavaValue {
  switch (operator) {
    case "||":
    case "&&":
      for (const operand of [left, right]) useAssignment(reader, at, operand, "boolean");
      return "boolean";
    case "==":
    case "!=":
      usePair(reader, at, "==", left, right);
      return "boolean";
    case "+":
      if (left === STRING || right === STRING) return STRING;
      usePair(reader, at, "+", left, right);
      return arithmetic(left, right);
    case "|":
    case "^":
    case "&":
      return arithmetic(left, right);
  }
  for (const operand of [left, right]) useOperand(reader, at, operand, "a number");
  if (/^[<>]=?$/.test(operator)) return "boolean";
  // The distance of a shift has no bearing on its type.
  return arithmetic(left, /^[<>]/.test(operator) ? "int" : right);
}

function arithmetic(left: JavaValue, right: JavaValue): JavaValue {
  if (!left || !right) return null;
  if (typeof left === "string" && WIDE_NUMBER.test(left) && (right === left || right === "int")) return left;
  return abridged({ is: "arithmetic", on: abridged(left), other: abridged(right) });
}

export function useOperand(reader: JavaReader, at: number, on: JavaValue, needs: JavaOperandKind): void {
  const isPlain = typeof on === "string" && (needs === "a number" ? WIDE_NUMBER.test(on) : on.endsWith("[]"));
  if (on && !isPlain) reader.use("operand", at, { is: "operand", on: abridged(on), needs });
}

export function usePair(
  reader: JavaReader,
  at: number,
  by: JavaPairing,
  left: JavaValue,
  right: JavaValue,
): void {
  if (!left || !right || left === right) return;
  if (typeof left === "string" && typeof right === "string") {
    const primitives = [left, right].filter(isPrimitive).length;
    if (primitives === 2 || (primitives === 0 && [left, right].includes("null"))) return;
  }
  reader.use(by, at, { is: "pair", by, on: abridged(left), other: abridged(right) });
}
