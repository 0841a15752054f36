/** Reads `.gitattributes` just far enough to tell whether a path asks for something other than a text merge. */
import { decodeText } from "../bytes.ts";
import { globMatcher } from "../glob.ts";
import type { Oid } from "../object.ts";
import type { Objects } from "../objects.ts";
import { basename } from "../path.ts";
import { isRegular, isTree } from "../tree.ts";

const MACRO_PREFIX = "[attr]";
const PLAIN_MERGES = new Set(["merge", "merge=text", "!merge"]);

interface Rule {
  readonly folder: string;
  readonly pattern: string;
  readonly attributes: readonly string[];
}

export interface AttributeFile {
  readonly folder: string;
  readonly oid: Oid;
}

/** Returns the attribute files that can apply to `path`, outermost first. */
export function attributeFiles(objects: Objects, root: Oid, path: string): AttributeFile[] {
  const files: AttributeFile[] = [];
  const names = path.split("/");
  for (let depth = 0, tree = objects.tree(root); ; depth++) {
    const entry = tree.find(".gitattributes");
    if (entry && isRegular(entry)) files.push({ folder: names.slice(0, depth).join("/"), oid: entry.oid });
    const next = depth < names.length - 1 ? tree.find(names[depth]) : undefined;
    if (!next || !isTree(next)) return files;
    tree = objects.tree(next.oid);
  }
}

/**
 * Returns the `merge` attribute that these files give `path`, such as `merge=union` or `-merge`. For an ordinary
 * text merge it returns `undefined`.
 */
export function mergeAttribute(
  objects: Objects,
  files: readonly AttributeFile[],
  path: string,
): string | undefined {
  const rules = files.flatMap(({ folder, oid }) => parseRules(folder, objects.withBlobs([oid], decodeText)));
  const macros = new Map<string, readonly string[]>([["binary", ["-merge"]]]);
  for (const { pattern, attributes } of rules) {
    if (pattern.startsWith(MACRO_PREFIX)) macros.set(pattern.slice(MACRO_PREFIX.length), attributes);
  }
  for (const rule of rules.toReversed()) {
    const setting = lastSetting(rule.attributes, macros);
    if (setting && applies(rule, path)) return PLAIN_MERGES.has(setting) ? undefined : setting;
  }
  return undefined;
}

/** Returns the last `merge` attribute in a list. A macro stands for its own list, and is expanded only once. */
function lastSetting(
  attributes: readonly string[],
  macros: ReadonlyMap<string, readonly string[]>,
): string | undefined {
  const pending = [...attributes];
  const expanded = new Set<string>();
  for (let attribute = pending.pop(); attribute !== undefined; attribute = pending.pop()) {
    if (/^[-!]?merge(=|$)/.test(attribute)) return attribute;
    if (!expanded.has(attribute)) for (const inner of macros.get(attribute) ?? []) pending.push(inner);
    expanded.add(attribute);
  }
  return undefined;
}

function applies({ folder, pattern }: Rule, path: string): boolean {
  if (pattern.startsWith(MACRO_PREFIX)) return false;
  if (!pattern.includes("/")) return globMatcher(pattern)(basename(path));
  return globMatcher(pattern.replace(/^\//, ""))(folder ? path.slice(folder.length + 1) : path);
}

function parseRules(folder: string, text: string): Rule[] {
  return text.split("\n").flatMap((line) => {
    const match = /^\s*(?:"((?:\\.|[^"\\])*)"|([^\s#]\S*))(.*)/.exec(line);
    if (!match) return [];
    return [{ folder, pattern: match[2] ?? unquote(match[1]), attributes: match[3].trim().split(/\s+/) }];
  });
}

function unquote(text: string): string {
  return text.replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal?: string, single = "") => {
    if (!octal) return single === "t" ? "\t" : single;
    return decodeText(Uint8Array.from(octal.slice(1).split("\\"), (digits) => Number.parseInt(digits, 8)));
  });
}
