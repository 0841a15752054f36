/** How Java's methods look, and which of their bodies an outline can do without. */
import type { FunctionLayout } from "../../extraction/function-bodies.ts";

/** A constructor starts with a capital, and is kept, because it says which final fields it assigns. */
const HEAD =
  /(?!(?:new|return|else|case|default:|record)\b)[\w<@][^=;(){}\n]* (?!(?:if|for|while|switch|try|catch|synchronized)\b)[a-z_]\w*\([^;{}]*\)[\w\s,.]*\{$/;
/** Matches annotations that each have a line of their own. The lookahead lets a line match in only one way. */
const ANNOTATIONS = /(?:(?=@[\w.]+(?:\(.*\))?(?: *\/\/.*)?\r?\n).*\r?\n[ \t]+){0,20}/;
/** A brace after a closing parenthesis in a statement with `new` may open an anonymous class. */
const DECLARES = /\b(?:class|interface|enum|record)\s|\bnew\s[^;]*\)\s*(?:\/[/*].*\n\s*)?\{|lombok/;

export const METHODS: FunctionLayout = {
  head: new RegExp(`^([ \\t]+)${HEAD.source}`, "gm"),
  braced: true,
  comment: "//",
  quote: /"""/g,
  declares: (_, body) => DECLARES.test(body),
};

/** The same methods with their annotations. An empty declaration can stand for one, unless a longer annotation precedes it. */
export const ANNOTATED_METHODS: FunctionLayout = {
  ...METHODS,
  head: new RegExp(`^([ \\t]+)${ANNOTATIONS.source}${HEAD.source}`, "gm"),
  keepsOrder: true,
  standIn: (_, body, above) => (above.trimEnd().endsWith(")") || DECLARES.test(body) ? undefined : ";"),
};
