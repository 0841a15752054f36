/** Looks in the text of files for what makes a fault harmless. It is read only once there is a fault. */

import { siteLine, type Use } from "../../../facts.ts";
import { firstName } from "../../../reference.ts";
import type { Hop } from "../../../resolution.ts";
import type { FileTree, Resolver } from "../../language.ts";
import { GLOBALS } from "../globals.ts";
import { isNamedAsGuard } from "../terms/narrowing.ts";
import { STEPS } from "../terms/notation.ts";
import { globalResult } from "../terms/plain-results.ts";

const SUPPRESSION = /@ts-(ignore|expect-error)/;
const NO_CHECK = "@ts-nocheck";
const NO_CHECK_LINE = new RegExp(`^\\W*${NO_CHECK}`);
const DEFAULT_PROPS = "defaultProps";
/** Matches a call, with the callee's dotted name and the first word of its arguments. */
const CALLED = /(?<![\w$.])([\w$]+(?:\.[\w$]+)*)\((?=([\w$]*))/g;
const CONDITION = /\b(?:if|while) ?\(|&&|\|\||\?(?![.:])|^\s*return /;
const PREDICATE = /\): *(?:asserts |\w+ is )/;
/** How far above a use its tests are sought. */
const TEST_LINES_MAX = 30;
/** How many lines of a function are searched for its result's type. */
const HEAD_LINES_MAX = 8;

/** The excuses that count for a whole file. */
export const FILE_EXCUSES: readonly string[] = [NO_CHECK, DEFAULT_PROPS];

export function isTypeScript(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

export function isDeclarationFile(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path);
}

/** Whether a comment tells the compiler to pass over every place of the use. */
export function isSuppressed(
  files: FileTree,
  path: string,
  { sites, call, implementer, given }: Use,
): boolean {
  if (!files.mentions(path, "@ts-")) return false;
  const lines = files.lines(path);
  const isPassedOver = (line: number): boolean => {
    const above = lines[line - 2];
    if (above === undefined) return false;
    return SUPPRESSION.test(above) || (/^\s*(\/\/.*)?\s*$/.test(above) && isPassedOver(line - 1));
  };
  // The compiler places an error at an argument or a key, which may stand on a later line than the use.
  const hasInnerComment = (line: number): boolean => {
    if (!call && !given && implementer?.name !== "") return false;
    const indent = lines[line - 1]?.search(/\S/) ?? 0;
    const isInner = (text: string): boolean => !text.trim() || text.search(/\S/) > indent;
    for (let at = line; at < lines.length && isInner(lines[at]); at++)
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

/** Whether a use goes through a tested value, and a condition above it calls a type guard that its name does not give away. */
export function followsGuard(resolver: Resolver, path: string, use: Use): boolean {
  if (!isTypeScript(path) || !/[.:]!/.test(JSON.stringify(use))) return false;
  const { files } = resolver;
  const isGuard = (name: string): boolean => {
    const { target } = resolver.resolve(path, { name });
    if (target.is !== "declared" || target.partly || !files.mentions(target.path, " is ")) return false;
    return target.declarations.some(({ line }) => {
      const text = files
        .lines(target.path)
        .slice(line - 1, line + HEAD_LINES_MAX)
        .join("\n");
      return PREDICATE.test(text.split(/\{\s*$|=> |;\s*$/m, 1)[0]);
    });
  };
  const lines = files.lines(path);
  return use.sites.map(siteLine).every((line) => {
    const above = lines.slice(Math.max(0, line - TEST_LINES_MAX), line);
    const tests = above
      .slice(above.findLastIndex((text) => text.startsWith("}")) + 1)
      .filter((text) => CONDITION.test(text));
    const text = lines[line - 1] ?? "";
    // On the guard's own line, its argument must stand once more.
    const isUsed = (call: string, subject: string): boolean =>
      text
        .replace(call + subject, "")
        .split(/[^\w$]+/)
        .includes(subject);
    return [...tests.join("\n").matchAll(CALLED)].some(
      ([call, name, subject]) => subject && isUsed(call, subject) && !isNamedAsGuard(name) && isGuard(name),
    );
  });
}

/** Whether a use's line calls a function such as `Number` that was taken for the global, although the file has its own. */
export function callsOwnGlobal(files: FileTree, path: string, { sites }: Use): boolean {
  const declarations = files.facts(path)?.declarations ?? [];
  const own = declarations.map(({ name }) => name).filter((name) => GLOBALS.has(name));
  if (own.length === 0) return false;
  const calls = (files.lines(path)[siteLine(sites[0]) - 1] ?? "").matchAll(CALLED);
  return [...calls].some(([, name]) => own.includes(firstName(name)) && globalResult(name));
}

/** Whether a component may have `defaultProps`, which make its required attributes optional. */
export function mayHaveDefaults(files: FileTree, hops: readonly Hop[]): boolean {
  return hops.some(({ path }) => files.mentions(path, DEFAULT_PROPS));
}

/** Whether a use may stand where protected members are open to it: in a class, or in a function with a typed `this`. */
export function mayBeInSubclass(files: FileTree, path: string, { sites }: Use, member: string): boolean {
  if (!files.mentions(path, "extends") && !files.mentions(path, "this:")) return false;
  const lines = files.lines(path);
  return sites.map(siteLine).some((line) => {
    if ([`this.${member}`, "override "].some((text) => lines[line - 1]?.includes(text))) return true;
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
