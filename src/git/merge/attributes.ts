/** Reads `.gitattributes` as git does, to learn how a file is to be merged. */
import { Buffer } from "node:buffer";
import { getOrInsert } from "../../util/collections.ts";
import { globMatcher } from "../glob.ts";
import type { Oid } from "../object.ts";
import type { Objects } from "../objects.ts";
import { basename, byteString, dirname } from "../path.ts";
import { isRegular, isTree } from "../tree.ts";

const MACRO_PREFIX = "[attr]";
const MARKER_SIZE = 7;
/** Git ignores a longer line. */
const LINE_BYTES_MAX = 2047;
const LINE = /^[ \t\r]*(?:"((?:\\[abtnvfr"\\]|\\[0-3][0-7]{2}|[^"\\])*)"|([^ \t\r#][^ \t\r]*))(.*)/s;
const SETTING = /^([-!]?)((?!builtin_)[\w.][\w.-]*)(?:=(.*))?$/s;
const VALUE_OF_SIGN: Readonly<Record<string, Value>> = { "-": false, "!": null };

/** An attribute is set (`merge`), unset (`-merge`), unspecified (`!merge`) or given a value (`merge=union`). */
type Value = boolean | null | string;
/** The settings of one line, with the last one first, since that one wins. */
type Settings = readonly (readonly [name: string, value: Value])[];

/** Patterns and paths have one character for each byte here, because git matches bytes. */
interface Rule {
  readonly pattern: string;
  readonly settings: Settings;
  /** Made on first use, since most lines say nothing about merging. */
  matches?: (path: string) => boolean;
}

interface AttributeFile {
  readonly folder: string;
  readonly oid: Oid;
}

export interface MergeAttributes {
  /** Git's own drivers are `text`, `binary` and `union`. Any other name is for a user's configuration to define. */
  readonly driver: string;
  readonly markerSize: number;
}

/** The attributes that one tree gives to paths. In a merge, git takes them from the side that is checked out. */
export class TreeAttributes {
  readonly #files = new Map<string, AttributeFile[]>();
  readonly #rules = new Map<Oid, Rule[]>();

  constructor(
    private readonly objects: Objects,
    private readonly root: Oid,
  ) {}

  /** Returns the blobs that `of` reads for this path. */
  inputs(path: string): Oid[] {
    return this.#filesOver(path).map(({ oid }) => oid);
  }

  of(path: string): MergeAttributes {
    const values = this.#values(path);
    const [merge, size] = [values.get("merge"), values.get("conflict-marker-size")];
    // Git LFS defines no driver under the name that it asks for, so git merges its pointer files as text.
    const named = typeof merge === "string" && merge !== "lfs" && merge;
    return {
      driver: merge === false ? "binary" : named || "text",
      markerSize: (/^\+?\d{1,4}$/.test(String(size)) && Number(size)) || MARKER_SIZE,
    };
  }

  #values(path: string): Map<string, Value> {
    const files = this.#filesOver(path);
    const macros = this.#macros(files.find(({ folder }) => !folder));
    const values = new Map<string, Value>();
    const matters = ([name]: Settings[number]): boolean =>
      name === "merge" || name === "conflict-marker-size" || macros.has(name);
    for (const { folder, oid } of files) {
      const within = byteString(folder ? path.slice(folder.length + 1) : path);
      for (const rule of this.#rulesIn(oid)) {
        if (!rule.settings.some(matters) || !applies(rule, within)) continue;
        const pending = rule.settings.toReversed();
        for (let setting = pending.pop(); setting; setting = pending.pop()) {
          const [name, value] = setting;
          if (values.has(name)) continue;
          values.set(name, value);
          if (value === true) pending.push(...(macros.get(name) ?? []).toReversed());
        }
      }
    }
    return values;
  }

  /** Only the file at the root may define macros. */
  #macros(top: AttributeFile | undefined): Map<string, Settings> {
    const defined = (top ? this.#rulesIn(top.oid) : []).filter(isMacro).reverse();
    return new Map<string, Settings>([
      ["binary", [["merge", false]]],
      ...defined.map(({ pattern, settings }) => [pattern.slice(MACRO_PREFIX.length), settings] as const),
    ]);
  }

  /** Returns a file's rules, with the last one first. */
  #rulesIn(oid: Oid): Rule[] {
    return getOrInsert(this.#rules, oid, () => this.objects.withBlobs([oid], parseRules).reverse());
  }

  /** Returns the attribute files that can apply to `path`, innermost first. */
  #filesOver(path: string): AttributeFile[] {
    return getOrInsert(this.#files, dirname(path), () => {
      const files: AttributeFile[] = [];
      const names = path.split("/");
      for (let depth = 0, tree = this.objects.tree(this.root); ; depth++) {
        const entry = tree.find(".gitattributes");
        if (entry && isRegular(entry))
          files.unshift({ folder: names.slice(0, depth).join("/"), oid: entry.oid });
        const next = depth < names.length - 1 ? tree.find(names[depth]) : undefined;
        if (!next || !isTree(next)) return files;
        tree = this.objects.tree(next.oid);
      }
    });
  }
}

function isMacro({ pattern }: Rule): boolean {
  return pattern.startsWith(MACRO_PREFIX) && pattern !== MACRO_PREFIX;
}

/** `path` starts at the folder of the rule's file. */
function applies(rule: Rule, path: string): boolean {
  if (isMacro(rule)) return false;
  rule.matches ??= globMatcher(rule.pattern.replace(/^\//, ""));
  return rule.matches(rule.pattern.includes("/") ? path : basename(path));
}

/** As in git, a line with a negated pattern or a malformed attribute counts for nothing. */
function parseRules(bytes: Uint8Array): Rule[] {
  const text = Buffer.from(bytes).toString("latin1");
  return text
    .replace(/^\xef\xbb\xbf/, "")
    .split("\n")
    .flatMap((line) => {
      const match = line.length <= LINE_BYTES_MAX && LINE.exec(line);
      if (!match) return [];
      const pattern = match[2] ?? unquote(match[1]);
      const words = (match[3].match(/[^ \t\r]+/g) ?? []).map((word) => SETTING.exec(word));
      if (pattern.startsWith("!") || !words.every((word) => word !== null)) return [];
      const settings = words.map(
        ([, sign, name, value]) => [name, sign ? VALUE_OF_SIGN[sign] : (value ?? true)] as const,
      );
      return [{ pattern, settings: settings.reverse() }];
    });
}

function unquote(text: string): string {
  return text.replace(/\\(?:([0-7]{3})|(.))/g, (_, octal: string | undefined, letter: string) =>
    octal
      ? String.fromCharCode(Number.parseInt(octal, 8))
      : ("\x07\b\t\n\v\f\r"["abtnvfr".indexOf(letter)] ?? letter),
  );
}
