/** Finds macros, and tells which names their expansions may define. */
import { mapAll } from "../../../../git/errors.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import { wordSet } from "../../word-set.ts";
import { type Expansion, hasWord, RULES_MARK } from "../facts.ts";
import { MACRO_WORD } from "./file-index.ts";
import { ownName, type PlacedItem } from "./meaning.ts";
import type { ModuleTree } from "./module-tree.ts";
import { STANDARD_MACROS } from "./standard-names.ts";

/** Macros of other crates that add no name to a module but those that they are given. */
const NAMING_MACROS = wordSet("bitflags cfg_if lazy_static pin_project proptest quickcheck");

export class Expansions {
  readonly #compiled = new Map<string, boolean>();

  constructor(private readonly modules: ModuleTree) {}

  /**
   * Returns the macros of that name in the packages that `file` can reach, wherever they stand. It returns
   * `undefined` when a file may have one that cannot be seen.
   */
  macrosNamed(file: string, name: string): PlacedItem[] | undefined {
    const { modules } = this;
    const home = modules.placement(file)?.home;
    if (!home) return undefined;
    const among = (files: readonly string[]): PlacedItem[][] =>
      mapAll(files, (other) =>
        (modules.outline(other)?.declarations ?? [])
          .filter((item) => item.traits.kind === "macro" && ownName(item) === name)
          .map((item) => ({ file: other, item })),
      );
    const [own] = among([file]);
    if (own.length > 0) return own;
    const found = among(modules.index.filesWith(modules.index.reachableFrom(home), MACRO_WORD + name));
    return found.some(({ length }) => length === 0) ? undefined : found.flat();
  }

  /** Whether the compiler reads the input of a macro as code of `file`. With `RULES_MARK`, it asks this of its rules. */
  isCompiled(file: string, macro: string): boolean {
    return getOrInsert(this.#compiled, `${file}\0${macro}`, () => {
      if (macro.endsWith(RULES_MARK)) return this.modules.files.mentions(file, `${macro.slice(0, -1)}!`);
      const found = this.macrosNamed(file, macro);
      return !!found?.length && found.every(({ item }) => item.traits.evaluates);
    });
  }

  /** Whether an expansion in `file` may define `name`: as an item of its module, or else as a member of a type. */
  mayDefine(file: string, { macro, words, owner = "" }: Expansion, name: string, asMember: boolean): boolean {
    if (macro === "?" || hasWord(words, name)) return true;
    // What a derive adds to a module is as a rule named after its type, as `OrderBuilder` is.
    if (!macro) return !asMember && folded(name).includes(folded(owner));
    return this.mayWrite(file, macro, name, asMember, new Set());
  }

  /** Whether the rules of a macro, or of those that it invokes, may write a name. */
  mayWrite(file: string, macro: string, name: string, asMember: boolean, seen: Set<string>): boolean {
    if (seen.has(macro) || (macro !== "include" && STANDARD_MACROS.has(macro))) return false;
    seen.add(macro);
    const found = this.macrosNamed(file, macro);
    if (!found?.length) return asMember || !NAMING_MACROS.has(macro);
    return found.some(({ file: home, item: { traits } }) => {
      const invoked = traits.words?.match(/\b\w+(?=!)/g) ?? [];
      return (
        hasWord(traits.words, name) ||
        invoked.some((inner) => inner !== "macro_rules" && this.mayWrite(home, inner, name, asMember, seen))
      );
    });
  }
}

function folded(name: string): string {
  return name.replaceAll("_", "").toLowerCase();
}
