/** How Rust's functions and `impl` blocks look, and which of them a question can do without. */
import type { FunctionLayout } from "../../../extraction/function-bodies.ts";

/** Matches what may start an item. The functions that hold one are numbered through the file, so they all stay. */
const ITEM =
  /\b(?:fn|struct|enum|union|impl|trait|type|use|mod|const|extern|macro_rules)\s|[^']\bstatic\s|!\s*[([{]\s*#|#!\[/;
/** Matches the same in the functions of an `impl` block, whose own items are indented once. */
const INNER_ITEM = new RegExp(`\\n(?:\\t{2}| {5}).*(?:${ITEM.source})`);

/** Matches a double quote that is neither escaped nor a character. */
const QUOTE = /"(?<!\\"|'"(?='))/g;

/** A macro counts as a function that always stays, so that nothing inside it is left out. */
export const FUNCTIONS: FunctionLayout = {
  head: /^([ \t]*)(?:[\w:]+! ?\w* ?|(?:#\[(?:test|cfg\(test\))\]\r?\n\1){0,2}(?:pub(?:\([\w :]+\))? )?(?:(?:const|async|unsafe) )*fn \w[^{};]*)\{$/gm,
  braced: true,
  comment: "//",
  quote: QUOTE,
  declares: (head, body) => /^\s*[\w:]+!/.test(head) || ITEM.test(body),
  // An `impl` of a trait lists its members, so only a test is sure to be no part of anything.
  standIn: (head, body, above) =>
    head.includes("#[test]") && !ITEM.test(body) && isApart(above) ? "" : undefined,
};

export const IMPL_BLOCKS: FunctionLayout = {
  head: /^()impl\b[^{};]*\{$/gm,
  braced: true,
  comment: "//",
  quote: QUOTE,
  declares: () => true,
  standIn: (_, body, above) => (isApart(above) && !INNER_ITEM.test(body) ? "" : undefined),
};

/** Whether no attribute stands just above an item. It would pass to the next item once this one is left out. */
function isApart(above: string): boolean {
  return !/\]\s*(?:\/\/.*\n\s*)*$/.test(above.slice(-200));
}
