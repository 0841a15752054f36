/** Reads the JSDoc comment above a function, which is where plain JavaScript says that a parameter is optional. */

/** How far a function may start from the end of its comment, as it does after `export const name = `. */
const HEAD_CHARACTERS_MAX = 160;
const COMMENT_CHARACTERS_MAX = 4000;
/** Matches the end of a comment, and the start of the next line. */
const COMMENT_END = /\*\/\s*\n[^\n]*$/;
/** Matches `@param {Type} [name]` and `@param {Type=} name`. */
const OPTIONAL_PARAMETER =
  /@param +(?:(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\} +)?\[([\w$]+)[\]=]|\{[^{}\n]*=\} +([\w$]+))/g;

/** `start` is where the function starts in the text. */
export function optionalParametersAbove(text: string, start: number): string[] {
  const from = Math.max(0, start - HEAD_CHARACTERS_MAX);
  const end = text.slice(from, start).search(COMMENT_END);
  if (end < 0) return [];
  const above = text.slice(Math.max(0, from + end - COMMENT_CHARACTERS_MAX), from + end);
  const comment = above.split("*/").at(-1) ?? "";
  return [...comment.matchAll(OPTIONAL_PARAMETER)].map(([, bracketed, marked]) => bracketed ?? marked);
}
