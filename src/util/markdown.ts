/** The pieces of Markdown that prompts and pull requests are built from. */
import { ticksAround } from "./wording.ts";

/** Joins the parts that are not empty. */
export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Puts text in a code fence that nothing in the text can close. */
export function fenced(text: string): string {
  const fence = ticksAround(text, 3);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}
