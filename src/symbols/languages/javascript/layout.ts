import type { FunctionLayout } from "../../extraction/function-bodies.ts";

/** The result's type must end in a name or a bracket, so that the brace after it does not open an object type. */
const TYPED = /(?:(?!\/\/)\S.*)?\): [^(){}=;\n]*[\w>\]](?<! (?:extends|is|as|satisfies|keyof))(?: =>)?/;
/**
 * Matches the start of a top-level declaration. Two edits of one are always read together. In other code they are not, and so
 * the outline must show whether they parse.
 */
const DECLARATION = /^(?:export|const) /;
/** Matches the rest of a line that ends in an arrow function which is an argument. */
const CALLBACK = /.*(?:[\w>]\(|, )(?:async )?\([^()\n]*\) =>/;

/** An outline needs no body of a function that writes its result's type, or of one that is passed in a declaration. */
export const UNNEEDED_BODIES: FunctionLayout = {
  head: new RegExp(
    String.raw`^([ \t]*)(?:${TYPED.source}|${DECLARATION.source}${CALLBACK.source}) \{$`,
    "gm",
  ),
  braced: true,
  // After a comma or a bracket, the braces may be those of an object type in a list.
  afterBrace: (head) => (DECLARATION.test(head) ? ");" : ""),
  comment: "//",
  quote: /`/g,
  declares: () => false,
};
