/** Checks outside input against a schema, and words each fault as a sentence about one field. */
import { z } from "zod";
import { Problem } from "./problem.ts";

const FAULTS_SHOWN_MAX = 5;
const FAULTS_COUNTED_MAX = 1000;
const KEY_SHOWN_MAX = 40;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  null: "null",
  number: "a number",
  object: "an object",
  string: "a string",
};

/**
 * How many more faults the current parse may find. Zod keeps every fault, and a long list can hold millions.
 * This is unset outside `validate`.
 */
let faultsLeft: number | undefined;

class TooManyFaults extends Error {}

/** Returns the parsed input, or throws a 422 `Problem` with this `code` that lists the first few faults. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  code: string,
): z.output<Schema> {
  const result = parseWithFaultLimit(schema, input);
  if (result?.success) return result.data;
  const issues = (result ?? parseWithFaultLimit(schema, withShortLists(input)))?.error?.issues ?? [];
  const sentences = issues
    .slice(0, FAULTS_SHOWN_MAX)
    .map(({ path, message }) => `${z.core.toDotPath(path) || "The body"} ${message}.`);
  if (!result) sentences.push("Its lists hold too many faults to count. /openapi.json says what they take.");
  else if (issues.length > FAULTS_SHOWN_MAX) sentences.push(`And ${issues.length - FAULTS_SHOWN_MAX} more.`);
  throw new Problem(422, code, sentences.join(" "));
}

/** Returns the sentences of `validate` by the field that each is about. The items of a list count as the list. */
export function faultsByField(schema: z.ZodType, input: unknown): Map<string, string> {
  const issues = parseWithFaultLimit(schema, input)?.error?.issues ?? [];
  return new Map(
    issues
      .toReversed()
      .map(({ path, message }) => [
        z.core.toDotPath(path).replace(/\[\d+\]$/, ""),
        `${z.core.toDotPath(path)} ${message}.`,
      ]),
  );
}

/** A list whose length is checked before its items, so that a huge one costs nothing to refuse. */
export function boundedList<Item extends z.ZodType>(item: Item, max: number) {
  return z.preprocess(
    (value, context) => {
      if (Array.isArray(value) && value.length > max) {
        context.addIssue(`has ${value.length} items, and the limit is ${max}`);
      }
      return value;
    },
    z.array(countingFaults(item)).max(max),
  );
}

/**
 * Wraps a schema so that its faults count against `faultsLeft`. A refinement could not count them, since zod
 * skips refinements after some faults.
 */
function countingFaults<Item extends z.ZodType>(item: Item): Item {
  const counting = item.clone();
  counting._zod.run = (payload, context) => {
    const result = item._zod.run(payload, context);
    if (faultsLeft === undefined || result instanceof Promise) return result;
    faultsLeft -= result.issues.length;
    if (faultsLeft < 0) throw new TooManyFaults();
    return result;
  };
  return counting;
}

/** Parses the input. Returns `undefined` if it has too many faults to collect. */
function parseWithFaultLimit<Schema extends z.ZodType>(schema: Schema, input: unknown) {
  faultsLeft = FAULTS_COUNTED_MAX;
  try {
    return schema.safeParse(input, { error: explain });
  } catch (error) {
    if (error instanceof TooManyFaults) return undefined;
    throw error;
  } finally {
    faultsLeft = undefined;
  }
}

/** Cuts every list to two items, so that input with too many faults can still be parsed for examples of them. */
function withShortLists(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, 2).map(withShortLists);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withShortLists(field)]));
}

/** Words one fault. It never quotes a value, because any value may be a secret that was put in the wrong field. */
function explain(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is required";
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}, not ${typeName(issue.input)}`;
    case "invalid_value":
      if (issue.input === undefined) return "is required";
      return `must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.map(quote).join(", ")}`;
    case "too_small":
      if (issue.origin === "string" && issue.minimum === 1) return "must not be empty";
      return `must ${sizeRule(issue.origin, issue.inclusive ? "at least" : "more than", issue.minimum)}`;
    case "too_big":
      return `must ${sizeRule(issue.origin, issue.inclusive ? "at most" : "less than", issue.maximum)}`;
    case "unrecognized_keys": {
      const keys = issue.keys.slice(0, FAULTS_SHOWN_MAX).map((key) => quote(key.slice(0, KEY_SHOWN_MAX)));
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return `has the unknown key${keys.length > 1 ? "s" : ""} ${keys.join(", ")}; it takes ${known.join(", ")}`;
    }
    default:
      return undefined;
  }
}

function sizeRule(origin: string, relation: string, bound: number | bigint): string {
  const unit = { string: "character", array: "item" }[origin];
  return unit ? `have ${relation} ${bound} ${unit}${bound === 1 ? "" : "s"}` : `be ${relation} ${bound}`;
}

function typeName(value: unknown): string {
  if (value === null) return "null";
  if (typeof value === "number" && !Number.isInteger(value)) return "a fraction";
  return TYPE_NAMES[Array.isArray(value) ? "array" : typeof value];
}

function quote(value: unknown): string {
  return JSON.stringify(value);
}
