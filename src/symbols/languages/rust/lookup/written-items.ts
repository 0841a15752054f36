/**
 * Finds what an invocation of a macro plainly writes: a function that its rules spell out, or a type that it is given the name
 * of. The reader declares both as members of the macro, such as `make_error!:new` and `make_error!:Overflow`.
 */
import { joinNames } from "../../../reference.ts";
import { type Expansion, invokedBy, mentions, WRITTEN_MARK } from "../facts.ts";
import type { Expansions } from "./expansions.ts";
import { type Meaning, type PlacedItem, type Space, UNKNOWN } from "./meaning.ts";
import { isBody, type Module, type ModuleTree, moduleOf } from "./module-tree.ts";
import { PRELUDE } from "./standard-names.ts";

export class WrittenItems {
  constructor(
    private readonly modules: ModuleTree,
    private readonly expansions: Expansions,
  ) {}

  /** Looks up a name that only the invocations `writers` may define. The `grounds` are the parts of them on which that rests. */
  find(
    writers: readonly Expansion[],
    module: Module,
    name: string,
    space: Space,
  ): { meaning: Meaning; grounds: PlacedItem[] } {
    const { file } = module;
    // In a body, the name may as well be one from the scope around it.
    if (isBody(module) || PRELUDE.has(name) || space === "macro") return { meaning: UNKNOWN, grounds: [] };
    const [type] = writers.flatMap((one) => (this.#namesType(file, one) ? this.given(file, one, name) : []));
    if (type) return { meaning: { is: "items", found: [type] }, grounds: [type] };
    const [first] = writers;
    const [spelled] = this.#inRules(file, first, `!.${name}`);
    if (!spelled) return { meaning: UNKNOWN, grounds: this.given(file, first, name).slice(0, 1) };
    const isSure = space !== "type" && writers.every(({ macro }) => macro === first.macro);
    const found = isSure ? this.functions(file, first, name).filter(({ item }) => !item.traits.owner) : [];
    return {
      meaning: found.length > 0 ? { is: "items", found } : UNKNOWN,
      grounds: [spelled, ...found.slice(0, 1)],
    };
  }

  /** Returns the declaration of a name that stands in the input of an invocation in `file`. */
  given(file: string, { macro, scope }: Expansion, name: string): PlacedItem[] {
    return this.#named(file, joinNames(scope ?? "", macro) + WRITTEN_MARK + name);
  }

  /** Returns the functions of that name in the rules of the invoked macro. */
  functions(file: string, expansion: Expansion, name: string): PlacedItem[] {
    // The input may name a function too.
    if (mentions(expansion.words, name)) return [];
    const site = moduleOf(file, expansion);
    return this.#inRules(file, expansion, WRITTEN_MARK + name).flatMap((placed) =>
      placed.item.signatures ? { ...placed, site } : [],
    );
  }

  /** Whether the rules of the invoked macro, or of one that they invoke, define a struct or an enum whose name they are given. */
  #namesType(file: string, { macro }: Expansion): boolean {
    const macrosNamed = (name: string): PlacedItem[] => this.expansions.macrosNamed(file, name) ?? [];
    const own = macrosNamed(macro);
    const inner = own.flatMap(({ item }) => invokedBy(item.traits.words).flatMap(macrosNamed));
    return [...own, ...inner].some(({ item }) => item.traits.names === "type");
  }

  /** Returns the invoked macros whose rules have a word. */
  spelling(file: string, { macro }: Expansion, word: string): PlacedItem[] {
    return (this.expansions.macrosNamed(file, macro) ?? []).filter(({ item }) =>
      mentions(item.traits.words, word),
    );
  }

  #inRules(file: string, { macro }: Expansion, ending: string): PlacedItem[] {
    const macros = this.expansions.macrosNamed(file, macro) ?? [];
    return macros.length === 1 ? this.#named(macros[0].file, macros[0].item.name + ending) : [];
  }

  #named(file: string, name: string): PlacedItem[] {
    return this.modules.itemsNamed({ file, scope: "" }, name).map((item) => ({ file, item }));
  }
}
