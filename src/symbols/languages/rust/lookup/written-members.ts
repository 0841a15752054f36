/** Finds the members that the repository's macros plainly write for a type. */
import { mapAll } from "../../../../git/errors.ts";
import { groupBy } from "../../../../util/collections.ts";
import { type Expansion, mentions } from "../facts.ts";
import type { Impls } from "./impls.ts";
import type { PlacedItem, Type } from "./meaning.ts";
import type { PathLookup } from "./paths.ts";

export class WrittenMembers {
  constructor(
    private readonly paths: PathLookup,
    private readonly impls: Impls,
  ) {}

  /** Returns the functions of that name which macros write for a declared type, if all that may write one spell it out. */
  functionsFor(user: string, type: Type, name: string): PlacedItem[] {
    const { expansions, written } = this.paths;
    const each = this.#invocationsFor(user, type)
      .filter(({ file, expansion }) => expansions.mayDefine(file, expansion, name, true))
      .map(({ file, expansion }) =>
        written
          .functions(file, expansion, name)
          .filter((one) =>
            expansion.owner
              ? !one.item.traits.owner
              : one.item.traits.owner === "?" || this.impls.belongsTo(one, type),
          ),
      );
    return each.every(({ length }) => length > 0) ? each.flat() : [];
  }

  /** Notes the hops on which it rests that a macro may write `word` for a type: its rules, and the type's name in its input. */
  passInvocations(user: string, type: Type, word: string): void {
    const { written } = this.paths;
    const byMacro = groupBy(
      this.#invocationsFor(user, type),
      ({ file, expansion }) => `${file}\0${expansion.scope}\0${expansion.macro}`,
    );
    for (const [{ file, expansion }] of byMacro.values()) {
      const [given] = written.given(file, expansion, type.head);
      if (given) this.paths.pass(given);
      for (const macro of written.spelling(file, expansion, word)) this.paths.pass(macro);
    }
  }

  /** Returns the invocations of macros that stand in a type's `impl` block, or are given its name. */
  #invocationsFor(user: string, type: Type): { file: string; expansion: Expansion }[] {
    const { head } = type;
    return mapAll(this.impls.filesAbout(user, type), (file) =>
      (this.paths.modules.outlineInCrate(file)?.expansions ?? [])
        .filter(({ macro, owner, words }) => macro && (owner ? owner === head : mentions(words, head)))
        .map((expansion) => ({ file, expansion })),
    ).flat();
  }
}
