import type { FunctionLayout } from "../../extraction/function-bodies.ts";

/**
 * The functions that write their result's type, from whose bodies an outline needs nothing. That type must end in a name or
 * a bracket, so that the brace after it does not open an object type.
 */
export const TYPED_FUNCTIONS: FunctionLayout = {
  head: /^([ \t]*)(?:(?!\/\/)\S.*)?\): [^(){}=;\n]*[\w>\]](?<! (?:extends|is|as|satisfies|keyof))(?: =>)? \{$/gm,
  braced: true,
  comment: "//",
  quote: /`/g,
  declares: () => false,
};
