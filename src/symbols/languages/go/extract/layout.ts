/** How Go's functions look, and which of their bodies an outline can do without. */
import type { FunctionLayout } from "../../../extraction/function-bodies.ts";

export const FUNCTIONS: FunctionLayout = {
  head: /^()func (?:.*[(,]\r?\n){0,100}.*\{$/gm,
  braced: true,
  comment: "//",
  quote: /`/g,
  declares: (_, body) => /\b(?:type\s|struct\s*\{|interface\s*\{(?!\}))/.test(body),
  // The types inside `init` functions are numbered through the file.
  standIn: (head) => (/^func (init|_)\(/.test(head) ? undefined : ""),
};
