import type { FunctionLayout } from "../../extraction/function-bodies.ts";

/** The result's type must end in a name or a bracket, so that the brace after it does not open an object type. */
const TYPED = /(?:(?!\/\/)\S.*)?\): [^(){}=;\n]*[\w>\]](?<! (?:extends|is|as|satisfies|keyof))(?: =>)?/;
/**
 * Matches a declaration whose first line ends in an argument that is an arrow function. Any other callback is parsed, since
 * two edits of it are not known to be related, and the outline must then show whether they parse together.
 */
const CALLBACK = /(?:export|const) .*(?:[\w>]\(|, )(?:async )?\([^()\n]*\) =>/;

/** An outline needs nothing from the body of a function that writes its result's type, or that is an argument. */
export const UNNEEDED_BODIES: FunctionLayout = {
  head: new RegExp(String.raw`^([ \t]*)(?=.*\{$)(?:${TYPED.source}|${CALLBACK.source}) \{$`, "gm"),
  braced: true,
  // After any other mark, the braces may be those of an object type in a list.
  afterBrace: ");",
  comment: "//",
  quote: /`/g,
  declares: () => false,
};
