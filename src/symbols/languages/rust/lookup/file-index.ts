/**
 * Finds the files that may define a member or a macro. An `impl` block may stand in any file of a crate, so each
 * file has a short list of telling words, which is made without parsing it.
 */

import { mapAll } from "../../../../git/errors.ts";
import { joinPath } from "../../../../git/path.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import { DoesNotParse } from "../../../facts.ts";
import { checkTokenCount } from "../../../source-text.ts";
import type { ContentReader, FileTree, FolderWords, PackageLayout } from "../../language.ts";
import { hasWord, joinWords } from "../facts.ts";
import { EVALUATING_MACROS, isConditional } from "../syntax/macros.ts";
import { tokenize } from "../syntax/tokens.ts";
import { localDependency, MANIFEST_NAME, type Package } from "./packages.ts";

/** A member's name is listed as it is. These mark the other kinds of word. An invoked macro has its mark last. */
export const TYPE_WORD = "+";
export const MACRO_WORD = "!";
export const HAS_PATH_ATTRIBUTE = "#path";

export const TELLING_WORDS: ContentReader<string> = {
  id: "rust words",
  read(text) {
    checkTokenCount(text);
    try {
      return joinWords(tellingWords(text));
    } catch (error) {
      if (!(error instanceof DoesNotParse)) throw error;
      return joinWords(
        text.match(/\w+/g)?.flatMap((word) => [word, TYPE_WORD + word, MACRO_WORD + word]) ?? [],
      );
    }
  },
};

function tellingWords(text: string): Set<string> {
  const { texts, kinds, ends } = tokenize(text);
  const words = new Set<string>();
  let [macroEnd, inHeader] = [0, false];
  for (let at = 0; at < texts.length; at++) {
    const word = texts[at];
    if (word === "impl" || word === "trait") inHeader = true;
    else if (word === "{" || word === ";") inHeader = false;
    if (kinds[at] !== "name") continue;
    const before = at > 0 ? texts[at - 1] : "";
    if (at < macroEnd || before === "fn" || before === "const" || before === "type") words.add(word);
    if (inHeader || (at < macroEnd && /^[A-Z]/.test(word))) words.add(TYPE_WORD + word);
    if (word === "path" && texts[at + 1] === "=" && /^[[,]$/.test(before)) words.add(HAS_PATH_ATTRIBUTE);
    if (texts[at + 1] !== "!" || EVALUATING_MACROS.has(word) || isConditional(word)) continue;
    words.add(word === "macro_rules" ? MACRO_WORD + texts[at + 2] : word + MACRO_WORD);
    macroEnd = Math.max(macroEnd, ends[word === "macro_rules" ? at + 3 : at + 2] ?? 0);
  }
  return words;
}

const LAYOUT: PackageLayout = { extension: ".rs", manifest: MANIFEST_NAME, words: TELLING_WORDS };

export class FileIndex {
  readonly #packages = new Map<string, FolderWords>();
  readonly #searches = new Map<string, string[]>();
  readonly #reachable = new Map<string, Package[]>();

  constructor(private readonly files: FileTree) {}

  /** Returns the files of some packages that have all the words. */
  filesWith(packages: readonly Package[], ...wanted: readonly string[]): string[] {
    const key = `${packages.length} ${packages[0]?.folder} ${wanted}`;
    return getOrInsert(this.#searches, key, () => this.#search(packages, wanted));
  }

  #search(packages: readonly Package[], wanted: readonly string[]): string[] {
    const found: string[] = [];
    const searchIn = (folder: string, { files, folders }: FolderWords): void => {
      for (const { name, words } of files) {
        const hasAll = words
          ? wanted.every((word) => hasWord(words, word))
          : wanted.every((word) => this.files.mentions(joinPath(folder, name), word.replace(/^\W/, "")));
        if (hasAll) found.push(joinPath(folder, name));
      }
      for (const { name, inner } of folders) searchIn(joinPath(folder, name), inner);
    };
    mapAll(packages, ({ folder }) =>
      searchIn(
        folder,
        getOrInsert(this.#packages, folder, () => this.files.wordsIn(folder, LAYOUT)),
      ),
    );
    return found;
  }

  /** Returns a package, and the packages of the repository that it depends on, directly or not. */
  reachableFrom(home: Package): Package[] {
    return getOrInsert(this.#reachable, home.folder, () => {
      const found = new Map([[home.folder, home]]);
      for (const from of found.values()) {
        const all = mapAll(from.manifest?.paths ?? [], ([name]) => localDependency(this.files, from, name));
        for (const other of all) if (other && !found.has(other.folder)) found.set(other.folder, other);
      }
      return [...found.values()];
    });
  }
}
