/** Reads parsed configuration without trusting its shape. */

/** Returns the value if it is an object, and an empty object otherwise. */
export function fieldsOf(value: unknown): Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

/** Returns every string in a value, at any depth. */
export function stringsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(fieldsOf(value)).flatMap(stringsIn);
}
