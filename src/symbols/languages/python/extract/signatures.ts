/** Tells from a function's parameters which calls it takes. */
import type { Signature } from "../../../facts.ts";
import type { Reference } from "../../../reference.ts";
import type { Parameter } from "../syntax/nodes.ts";

/** `types` has a value of each parameter's type. */
export function signatureOf(
  parameters: readonly Parameter[],
  types: readonly (Reference | undefined)[] = [],
): Signature {
  const positional = parameters.filter(({ kind }) => kind === "plain" || kind === "positional-only");
  const keywords = parameters.filter(({ kind }) => kind === "keyword-only");
  const takes = [...positional, ...keywords].map((parameter) => types[parameters.indexOf(parameter)] ?? null);
  return {
    required: positional.findLastIndex(({ fallback }) => !fallback) + 1,
    positional: positional.length,
    rest: parameters.some(({ kind }) => kind === "*") || undefined,
    names: positional.map(({ kind, name }) => (kind === "plain" ? name.id : "")),
    keywords: keywords.map(({ name, fallback }) => [name.id, !fallback]),
    anyKeyword: parameters.some(({ kind }) => kind === "**") || undefined,
    takes: takes.some(Boolean) ? takes : undefined,
  };
}
