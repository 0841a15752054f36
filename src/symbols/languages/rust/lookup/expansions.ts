/** Finds macros, and tells which names their expansions may define. */
import { mapAll } from "../../../../git/errors.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import { wordSet } from "../../word-set.ts";
import {
  type Evaluation,
  type Expansion,
  hasWord,
  INPUT_MARK,
  invokedBy,
  isInMacro,
  mentions,
  USED_MARK,
  weakest,
} from "../facts.ts";
import { MACRO_WORD } from "./file-index.ts";
import { ownName, type PlacedItem } from "./meaning.ts";
import type { Module, ModuleTree } from "./module-tree.ts";
import { STANDARD_MACROS } from "./standard-names.ts";

/** Macros of other crates that add no name to a module but those that they are given. */
const NAMING_MACROS = wordSet("bitflags cfg_if lazy_static pin_project proptest quickcheck");

/** Macros of other crates, and of the standard library, that compile the functions and values which they are given. */
const CODE_MACROS = wordSet("lazy_static proptest quickcheck thread_local");

export class Expansions {
  readonly #compiled = new Map<string, Evaluation | undefined>();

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

  /** Returns how much of the code in a scope the compiler reads, given the macros whose input or rules hold it. */
  evaluationIn(file: string, scope: string): Evaluation | undefined {
    if (!isInMacro(scope)) return "names";
    return getOrInsert(this.#compiled, `${file}\0${scope}`, () => {
      const steps = scope.split(".");
      const all = steps.map((step, at) => {
        if (!step.endsWith("!")) return "names";
        if (step.endsWith(INPUT_MARK)) return this.#ofInput(file, step.slice(0, -INPUT_MARK.length));
        return this.#isWritten(file, step, steps.slice(at + 1)) ? "names" : undefined;
      });
      return all.includes(undefined) ? undefined : weakest(all);
    });
  }

  /** Whether a macro whose input holds a scope may put that input where its rules have imported a name. */
  mayImport(file: string, scope: string, name: string): boolean {
    return [...scope.matchAll(/(\w+)\$!/g)].some(([, macro]) =>
      this.macrosNamed(file, macro)?.some(
        ({ item: { traits } }) => hasWord(traits.imports, name) || hasWord(traits.imports, "*"),
      ),
    );
  }

  #ofInput(file: string, macro: string): Evaluation | undefined {
    const found = this.macrosNamed(file, macro);
    if (!found?.length) return found && CODE_MACROS.has(macro) ? "calls" : undefined;
    const all = found.map(({ item }) => item.traits.evaluates);
    return all.includes(undefined) ? undefined : weakest(all);
  }

  /** Whether a rule is written out where its names mean what they do in `file`. A module of its own makes that so anywhere. */
  #isWritten(file: string, rule: string, inside: readonly string[]): boolean {
    const { modules } = this;
    if (modules.files.mentions(file, rule)) return true;
    const home = inside.some((step) => /\w$/.test(step)) && modules.placement(file)?.home;
    return !!home && modules.index.filesWith([home], rule).length > 0;
  }

  /** Whether a macro is invoked among the items of a module, and of no other module in that file. */
  isInvokedOnlyIn({ file, scope }: Module, macro: string): boolean {
    const all = this.modules.outline(file)?.expansions.filter((one) => one.macro === macro) ?? [];
    return all.length > 0 && all.every((one) => (one.scope ?? "") === scope);
  }

  /** Whether an expansion in `file` may define `name`: as an item of its module, or else as a member of a type. */
  mayDefine(file: string, { macro, words, owner = "" }: Expansion, name: string, asMember: boolean): boolean {
    if (macro === "?") return true;
    // Where the input is made of expressions, a name before brackets is one that they use.
    const isGiven =
      hasWord(words, name) ||
      (hasWord(words, name + USED_MARK) && (this.#ofInput(file, macro) ?? "paths") === "paths");
    if (isGiven && this.#mayDefineGiven(file, macro)) return true;
    // What a derive adds to a module is as a rule named after its type, as `OrderBuilder` is.
    if (!macro) return !asMember && folded(name).includes(folded(owner));
    return this.mayWrite(file, macro, name, asMember, new Set());
  }

  #mayDefineGiven(file: string, macro: string): boolean {
    const found = macro ? this.macrosNamed(file, macro) : undefined;
    return !found?.length || found.some(({ item }) => item.traits.names);
  }

  /** Whether the rules of a macro, or of those that it invokes, may write a name. */
  mayWrite(file: string, macro: string, name: string, asMember: boolean, seen: Set<string>): boolean {
    if (seen.has(macro) || (macro !== "include" && STANDARD_MACROS.has(macro))) return false;
    seen.add(macro);
    const found = this.macrosNamed(file, macro);
    if (!found?.length) {
      // The naming macros add methods, but no constant other than `FLAGS`.
      const isConstant = /^[A-Z][A-Z\d_]*$/.test(name) && name !== "FLAGS";
      return !NAMING_MACROS.has(macro) || (asMember && !isConstant);
    }
    return found.some(({ file: home, item: { traits } }) => {
      return (
        (asMember ? mentions : hasWord)(traits.words, name) ||
        invokedBy(traits.words).some((inner) => this.mayWrite(home, inner, name, asMember, seen))
      );
    });
  }
}

function folded(name: string): string {
  return name.replaceAll("_", "").toLowerCase();
}
