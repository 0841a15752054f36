/** Looks in the text of files for what makes a fault harmless. It is read only once there is a fault. */

import { siteLine, type Use } from "../../../facts.ts";
import type { Hop } from "../../../resolution.ts";
import type { FileTree } from "../../language.ts";

export function isTypeScript(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

/** Whether a comment tells the compiler to pass over every place of the use. */
export function isSuppressed(files: FileTree, path: string, { sites }: Use): boolean {
  if (!files.mentions(path, "@ts-")) return false;
  const lines = files.lines(path);
  const isPassedOver = (line: number): boolean => {
    const above = lines[line - 2];
    if (above === undefined) return false;
    return (
      /@ts-(ignore|expect-error)/.test(above) || (/^\s*(\/\/.*)?\s*$/.test(above) && isPassedOver(line - 1))
    );
  };
  return lines.some((line) => /^\W*@ts-nocheck/.test(line)) || sites.map(siteLine).every(isPassedOver);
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

/** Whether a component may have `defaultProps`, which make its required attributes optional. */
export function mayHaveDefaults(files: FileTree, hops: readonly Hop[]): boolean {
  return hops.some(({ path }) => files.mentions(path, "defaultProps"));
}
