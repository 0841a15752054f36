/**
 * Finds the files that may define a member or a macro. An `impl` block may stand in any file of a crate, so each
 * file has a short list of telling words, which is made without parsing it.
 */

import { mapAll } from "../../../../git/errors.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import { DoesNotParse } from "../../../facts.ts";
import { checkTokenCount } from "../../../source-text.ts";
import type { ContentReader, FileTree } from "../../language.ts";
import { joinWords } from "../facts.ts";
import { EVALUATING_MACROS, isConditional } from "../syntax/macros.ts";
import { tokenize } from "../syntax/tokens.ts";
import { localDependency, type Package, sourcesOf } from "./packages.ts";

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

/** `words` is `null` for a file that is too large to read. */
type IndexedFile = { readonly path: string; readonly words: string | null | undefined };

export class FileIndex {
  readonly #packages = new Map<string, IndexedFile[]>();
  readonly #searches = new Map<string, string[]>();
  readonly #reachable = new Map<string, Package[]>();
  /** A file that is passed over here has not been relied on, so it is read through a tree of its own. */
  readonly #aside: FileTree;

  constructor(private readonly files: FileTree) {
    this.#aside = files.fork();
  }

  /** Returns the files of some packages that have all the words. */
  filesWith(packages: readonly Package[], ...wanted: readonly string[]): string[] {
    const key = `${packages.length} ${packages[0]?.folder} ${wanted}`;
    return getOrInsert(this.#searches, key, () => this.#search(packages, wanted));
  }

  #search(packages: readonly Package[], wanted: readonly string[]): string[] {
    const spaced = wanted.map((word) => ` ${word} `);
    return mapAll(packages, ({ folder }) => this.#filesIn(folder))
      .flat()
      .filter(({ path, words }) =>
        words
          ? spaced.every((word) => words.includes(word))
          : wanted.every((word) => this.#aside.mentions(path, word.replace(/^\W/, ""))),
      )
      .map(({ path }) => path);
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

  #filesIn(folder: string): IndexedFile[] {
    return getOrInsert(this.#packages, folder, () => {
      const paths = sourcesOf(this.#aside, folder);
      this.#aside.prefetch(paths);
      return paths.map((path) => ({ path, words: this.#aside.read(path, TELLING_WORDS) }));
    });
  }
}
