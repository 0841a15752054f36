/** Finds the `impl` blocks and the members that bear on a type, in whichever file they stand. */
import { mapAll } from "../../../../git/errors.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import { typeName } from "../chain.ts";
import { hasWord, type Item, mentions } from "../facts.ts";
import { TYPE_WORD } from "./file-index.ts";
import { homeOf, isSameItem, type MaybeType, ownName, type PlacedItem, type Type } from "./meaning.ts";
import { type Module, type ModuleTree, moduleOf, type Outline, selfOf } from "./module-tree.ts";
import { localDependency, type Package } from "./packages.ts";
import type { PathLookup } from "./paths.ts";
import { traitsProviding } from "./standard-methods.ts";
import { isParameter, peeled } from "./types.ts";

/** Returns the type that a chain names in a module, or that a value there has. */
export type TypeAt = (module: Module, chain: string | undefined) => MaybeType;

export class Impls {
  readonly #modules: ModuleTree;
  readonly #blocks = new Map<string, PlacedItem[]>();

  constructor(
    private readonly paths: PathLookup,
    private readonly typeAt: TypeAt,
  ) {
    this.#modules = paths.modules;
  }

  /** Returns the type or the trait that a member or a block belongs to. */
  ownerOf(placed: PlacedItem): MaybeType {
    return this.paths.aside(() => this.typeAt(homeOf(placed), placed.item.traits.owner));
  }

  /** Returns the trait that a block, or the block of a member, implements. */
  traitOf({ file, item: { traits } }: PlacedItem): MaybeType {
    return this.paths.aside(() => this.typeAt(moduleOf(file, traits), traits.trait));
  }

  /** Returns the first argument of the trait that a block implements. */
  argumentOf({ file, item: { holds, traits } }: PlacedItem): MaybeType {
    return this.paths.aside(() => this.typeAt(moduleOf(file, traits), holds?.name));
  }

  belongsTo(placed: PlacedItem, { declared }: Type): boolean {
    const owner = peeled(this.ownerOf(placed));
    return isSameItem((owner?.head === "{bounds}" ? owner.args[0] : owner)?.declared, declared);
  }

  /** Returns the files with all the words, among the packages that `user` can reach. */
  filesWith(user: string, ...words: string[]): string[] {
    const { index } = this.#modules;
    const home = this.#modules.placement(user)?.home;
    return home ? index.filesWith(index.reachableFrom(home), ...words) : [];
  }

  /** Returns a type's own file, and those that name it in an `impl` or a macro. */
  filesAbout(user: string, { head, declared }: Type): string[] {
    return [...new Set([declared?.file ?? user, ...this.filesWith(user, TYPE_WORD + head)])];
  }

  /** Whether no dependency from outside the repository can be the one that has a method. */
  isSelfContained(user: string): boolean {
    const { index, files } = this.#modules;
    const home = this.#modules.placement(user)?.home;
    const hasOnlyLocal = (one: Package): boolean =>
      !!one.manifest?.dependencies.every(([name]) => localDependency(files, one, name));
    return !!home?.manifest && index.reachableFrom(home).every(hasOnlyLocal);
  }

  /** Returns the members of that name in some files, whatever they belong to. */
  membersIn(files: readonly string[], name: string): PlacedItem[] {
    return this.#itemsIn(files, ({ members }) => members.get(name) ?? []);
  }

  /** Returns the blocks that implement a trait for a declared type. */
  blocksOf(user: string, type: Type): PlacedItem[] {
    return this.blocksNaming(user, type).filter((block) => this.belongsTo(block, type));
  }

  /** Returns the blocks in some files that implement a trait of that name, or a trait for a type of that name. */
  blocksIn(files: readonly string[], word: string): PlacedItem[] {
    return this.#itemsIn(files, ({ blocks }) => blocks.get(word) ?? []);
  }

  /** Whether a trait has an `impl` that may cover any type: a blanket one, or one that a macro writes. */
  isWidelyImplemented(user: string, trait: Type): boolean {
    const isBlanket = (block: PlacedItem): boolean => {
      const owner = this.ownerOf(block);
      return (!owner || isParameter(owner)) && isSameItem(this.traitOf(block)?.declared, trait.declared);
    };
    return this.blocksNaming(user, trait).some(isBlanket) || this.isWrittenByMacro(user, trait);
  }

  isWrittenByMacro(user: string, { head }: Type): boolean {
    return this.filesWith(user, TYPE_WORD + head).some((file) => this.macroHas(file, head));
  }

  /** Whether something that is not read may give a declared type a member of that name. */
  mayHide(user: string, type: Type, name: string): boolean {
    const { head } = type;
    const { expansions } = this.paths;
    const givers = [name, ...traitsProviding(name), ...(name === "default" ? ["Default"] : [])];
    // A constant does not come through `Deref`.
    if (/[a-z]/.test(name)) givers.push("Deref");
    return this.filesAbout(user, type).some((file) => {
      const outline = this.#modules.outlineInCrate(file);
      if (!outline) return this.filesWith(user, name).includes(file);
      return (
        outline.expansions.some(
          (expansion) =>
            (expansion.owner === head ||
              (expansion.macro && mentions(expansion.words, head)) ||
              // What a build script writes may add members to any type beside it.
              (expansion.macro === "include" && mentions(expansion.words, "env") && name !== "Deref")) &&
            givers.some((word) => expansions.mayDefine(file, expansion, word, true)),
        ) ||
        outline.declarations.some(
          (item) =>
            mentions(item.traits.words, head) &&
            hasWord(item.traits.words, "impl") &&
            ((hasWord(item.traits.words, "$fn") && !/^[A-Z].*[a-z]/.test(name)) ||
              expansions.mayWrite(file, ownName(item), name, true, new Set())),
        )
      );
    });
  }

  /** Whether a macro that is invoked in the block of a trait may declare a member of that name. */
  mayHideInBlock({ file, item }: PlacedItem, name: string): boolean {
    return !!this.#modules
      .outline(file)
      ?.expansions.some(
        (expansion) =>
          expansion.owner === ownName(item) && this.paths.expansions.mayDefine(file, expansion, name, true),
      );
  }

  /** Finds a function of that name which the rule of a macro writes, for whichever type. */
  writtenByRule(user: string, name: string): PlacedItem | undefined {
    const ending = `!.${name}`;
    return this.#itemsIn(this.filesWith(user, name), ({ declarations }) =>
      declarations.filter((item) => item.name.endsWith(ending)),
    ).at(0);
  }

  /** Whether a macro, or a file that is not read, may define a method of that name for any type. */
  mayHideAnywhere(user: string, name: string): boolean {
    return this.filesWith(user, name).some((file) => this.macroHas(file, name));
  }

  /** Whether a module has an `impl` that brings a trait into scope by its path, or its file imports it under another name. */
  namesOtherwise(user: Module, trait: string): boolean {
    const { scope } = selfOf(user);
    return !!this.#modules.outline(user.file)?.declarations.some((item) => {
      const isNear = item.traits.trait && selfOf(moduleOf(user.file, item.traits)).scope === scope;
      const path = item.alias?.name ?? (isNear ? item.traits.trait : undefined);
      return (
        path?.includes(".") && typeName(path) === trait && !(item.alias && ownName(item).startsWith(trait))
      );
    });
  }

  /** Whether a macro of a file has a word in its rules or its input, or the file cannot be read. */
  macroHas(file: string, word: string): boolean {
    const outline = this.#modules.outlineInCrate(file);
    return (
      !outline ||
      outline.expansions.some((expansion) => mentions(expansion.words, word)) ||
      outline.declarations.some(({ traits }) => mentions(traits.words, word))
    );
  }

  /** Returns the blocks that name a type or a trait, in all the files that `user` can reach. */
  blocksNaming(user: string, { head, declared }: Type): PlacedItem[] {
    return getOrInsert(
      this.#blocks,
      `${this.#modules.placement(user)?.home.folder}\0${head}\0${declared?.file}`,
      () =>
        this.blocksIn(
          [...new Set([declared?.file ?? [], this.filesWith(user, TYPE_WORD + head)].flat())],
          head,
        ),
    );
  }

  #itemsIn(files: readonly string[], pick: (outline: Outline) => readonly Item[]): PlacedItem[] {
    return mapAll(files, (file) => {
      const outline = this.#modules.outlineInCrate(file);
      const items = outline ? pick(outline) : [];
      for (const { name } of items) this.#modules.files.onLookup?.(file, name);
      return items.map((item) => ({ file, item }));
    }).flat();
  }
}
