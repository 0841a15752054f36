/** Cuts a Python file at its top-level classes and functions, without parsing it. */
import { findMarginPieces } from "../../pieces.ts";

const stringOf = (quote: string): string =>
  String.raw`${quote}{3}(?:[^${quote}\\]+|\\[\s\S]?|${quote}(?!${quote}{2}))*(?:${quote}{3})?|` +
  String.raw`${quote}[^${quote}\\\n]*(?:\\(?:\r\n|[\s\S])[^${quote}\\\n]*)*${quote}?`;
const SKIP = new RegExp(
  String.raw`(?:[^"'#\\\n]+|\n(?![^\s#)\]}])|${stringOf('"')}|${stringOf("'")}|#[^\n]*|\\(?:\r?\n)?){1,500}`,
  "y",
);
const DEFINITION = /(?:class|def|async +def) +([^\s(:[]+)/y;
/** Matches a decorator that lets a name be defined again. */
const REDEFINING = /^@[\w.]*\b(?:overload|[gs]etter|deleter|register)\b(?!\.)/m;

/** A class or a function with its decorators, or else all the statements between two of those. */
export interface PythonPiece {
  readonly text: string;
  /** The name of the class or the function. */
  readonly name?: string;
  /** Whether another definition may have that name. */
  readonly isRepeatable?: boolean;
}

export function cutPython(text: string): PythonPiece[] {
  const pieces: PythonPiece[] = [];
  let open: Omit<PythonPiece, "text"> = {};
  let from = 0;
  let isDecorated = false;
  for (const { start, codeStart } of [{ start: 0, codeStart: 0 }, ...findMarginPieces(text, SKIP, "#")]) {
    DEFINITION.lastIndex = codeStart;
    const name = DEFINITION.exec(text)?.[1];
    const isDecorator = text[codeStart] === "@";
    if (!isDecorated && (name || isDecorator || open.name) && start > from) {
      pieces.push({ text: text.slice(from, start), ...open });
      [from, open] = [start, {}];
    }
    if (name) {
      const isRepeatable = name === "_" || (isDecorated && REDEFINING.test(text.slice(from, codeStart)));
      open = { name, isRepeatable };
    }
    isDecorated = isDecorator || (isDecorated && !name);
  }
  return [...pieces, { text: text.slice(from), ...open }];
}
