/** Looks in the text of files for what makes a fault harmless. It is read only once there is a fault. */

import { siteLine, type Use } from "../../../facts.ts";
import type { Hop } from "../../../resolution.ts";
import type { FileTree } from "../../language.ts";
import { STEPS } from "../terms/notation.ts";

const SUPPRESSION = /@ts-(ignore|expect-error)/;
const NO_CHECK = "@ts-nocheck";
const NO_CHECK_LINE = new RegExp(`^\\W*${NO_CHECK}`);
const DEFAULT_PROPS = "defaultProps";

/** The excuses that count for a whole file. */
export const FILE_EXCUSES: readonly string[] = [NO_CHECK, DEFAULT_PROPS];

export function isTypeScript(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

export function isDeclarationFile(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path);
}

/** Whether a comment tells the compiler to pass over every place of the use. */
export function isSuppressed(files: FileTree, path: string, { sites, call, implementer }: Use): boolean {
  if (!files.mentions(path, "@ts-")) return false;
  const lines = files.lines(path);
  const isPassedOver = (line: number): boolean => {
    const above = lines[line - 2];
    if (above === undefined) return false;
    return SUPPRESSION.test(above) || (/^\s*(\/\/.*)?\s*$/.test(above) && isPassedOver(line - 1));
  };
  // The compiler places an error at an argument or a key, which may stand on a later line than the use.
  const hasInnerComment = (line: number): boolean => {
    if (!call && implementer?.name !== "") return false;
    const indent = lines[line - 1]?.search(/\S/) ?? 0;
    for (let at = line; at < lines.length && lines[at].search(/\S/) > indent; at++)
      if (SUPPRESSION.test(lines[at])) return true;
    return false;
  };
  return (
    (files.mentions(path, NO_CHECK) && lines.some((line) => NO_CHECK_LINE.test(line))) ||
    sites.map(siteLine).every((line) => isPassedOver(line) || hasInnerComment(line))
  );
}

/** Whether plain JavaScript in one of the files may add a member of this name to an object. */
export function isAddedAtRunTime(files: FileTree, paths: readonly string[], name: string): boolean {
  const adds = new RegExp(
    `\\.${name.replace(/\W/g, "\\$&")}\\s*(?:\\?\\?|\\|\\|)?=[^=]|\\.prototype\\b|Object\\.(?:assign|definePropert)|this\\[`,
  );
  return paths.some(
    (path) => !isTypeScript(path) && files.isFile(path) && files.lines(path).some((line) => adds.test(line)),
  );
}

/** Whether a use goes through a value that one of its own methods has tested, and a class on the way has a method that narrows it. */
export function mayBeNarrowed(files: FileTree, use: Use, paths: readonly string[]): boolean {
  return JSON.stringify(use).includes(STEPS.asked) && paths.some((path) => files.mentions(path, "this is "));
}

/** Whether a component may have `defaultProps`, which make its required attributes optional. */
export function mayHaveDefaults(files: FileTree, hops: readonly Hop[]): boolean {
  return hops.some(({ path }) => files.mentions(path, DEFAULT_PROPS));
}

/** Whether a use may stand where protected members are open to it: in a class, or in a function with a typed `this`. */
export function mayBeInSubclass(files: FileTree, path: string, { sites }: Use): boolean {
  if (!files.mentions(path, "extends") && !files.mentions(path, "this:")) return false;
  const lines = files.lines(path);
  return sites.map(siteLine).some((line) => {
    let indent = Number.POSITIVE_INFINITY;
    for (const text of lines.slice(0, line).reverse()) {
      // Only a line that starts with a word opens a block. Another may be a comment, or the middle of a long head.
      const own = /^\s*\w/.test(text) ? text.search(/\S/) : indent;
      if (own >= indent) continue;
      if (/\bclass\b|\b(?:extends|implements)\b|\bthis:/.test(text)) return true;
      indent = own;
    }
    return false;
  });
}
