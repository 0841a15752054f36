/** Builds the values that describe expressions, and keeps them small. */
import { isPrimitive, type JavaValue, STRING } from "../model.ts";
import type { JavaReader } from "./reader.ts";

/** How many steps of a chain of calls are followed. Each step repeats those before it in the facts. */
const CHAIN_MAX = 12;
/** How many steps an argument may have and still be described inside another value. */
const INNER_ARGUMENT_MAX = 1;

function lengthOf(value: JavaValue | undefined): number {
  if (!value || typeof value !== "object" || !("on" in value)) return 0;
  return 1 + lengthOf(value.on) + (value.is === "arithmetic" ? lengthOf(value.other) : 0);
}

/** Returns a value as it is kept when another is built on it. */
export function abridged(value: JavaValue): JavaValue {
  if (lengthOf(value) > CHAIN_MAX) return null;
  if (typeof value !== "object" || value?.is !== "call") return value;
  return { ...value, args: value.args.map(innerArgument) };
}

export function innerArgument(value: JavaValue): JavaValue {
  const hasArguments = typeof value === "object" && value?.is === "call" && value.args.length > 0;
  return hasArguments || lengthOf(value) > INNER_ARGUMENT_MAX ? null : value;
}

export function typeOfLiteral(text: string): string {
  if (text[0] === '"') return STRING;
  if (text[0] === "'") return "char";
  if (/l$/i.test(text)) return "long";
  if (/^0x[^p]*$/i.test(text) || /^(0b)?[\d_]+$/i.test(text)) return "int";
  return /f$/i.test(text) ? "float" : "double";
}

/** Records that `value` is given where a value like `into` is wanted. */
export function useAssignment(
  reader: JavaReader,
  at: number,
  value: JavaValue,
  into: JavaValue,
  branch?: true,
): void {
  if (
    !value ||
    !into ||
    value === into ||
    (value === "null" && typeof into === "string" && !isPrimitive(into))
  )
    return;
  reader.use("=", at, { is: "assignment", value, into, branch });
}
