/** Finds the members and the `impl` blocks that two modules of one crate both give to a type. */
import { typeName } from "../chain.ts";
import type { Item } from "../facts.ts";
import { areNested } from "../syntax/reader.ts";
import { TYPE_WORD } from "./file-index.ts";
import type { Impls } from "./impls.ts";
import { isSameItem, type MaybeType, ownName, type PlacedItem, type Type, typeNamed } from "./meaning.ts";
import { conditionsOf, moduleOf } from "./module-tree.ts";
import type { PathLookup } from "./paths.ts";
import { BOUNDS, isParameter, peeled } from "./types.ts";

/** Returns the name, without its modules, of a type's own member or of an `impl` of a trait. */
export function uniqueNameOf({ name, signatures, holds, traits }: Item): string | undefined {
  const { kind, owner, trait, scope = "", isDerived, isExact } = traits;
  const isOwnMember =
    !trait && owner?.endsWith(":") && (kind === "constant" ? holds : kind === "function" && signatures);
  if (!(isOwnMember || isDerived || isExact)) return undefined;
  return name.slice(scope ? scope.length + 1 : 0);
}

export class Rivals {
  constructor(
    private readonly paths: PathLookup,
    private readonly impls: Impls,
  ) {}

  of(placed: PlacedItem): PlacedItem | undefined {
    const { modules } = this.paths;
    const { impls } = this;
    const placement = modules.placement(placed.file);
    const type = placement && peeled(impls.ownerOf(placed));
    if (!placement || !type) return undefined;
    const { item } = placed;
    const trait = item.traits.trait && typeName(item.traits.trait);
    const word = trait ? TYPE_WORD + trait : ownName(item);
    const named = modules.index.filesWith([placement.home], word, TYPE_WORD + typeName(type.head));
    // A derive is in no list of words, and stands in the file of its type.
    const files = [...new Set([placed.file, type.declared?.file ?? [], named].flat())].filter(
      (file) => modules.placement(file)?.root === placement.root,
    );
    const name = uniqueNameOf(item);
    const namesakes = (trait ? impls.blocksIn(files, trait) : impls.membersIn(files, word)).filter(
      (other) => uniqueNameOf(other.item) === name && !isInSameModule(placed, other),
    );
    return namesakes.find((other) => this.#areAlike(placed, other));
  }

  #areAlike(a: PlacedItem, b: PlacedItem): boolean {
    if ([a, b].some(({ file, item }) => this.paths.modules.mayBeRewritten(moduleOf(file, item.traits))))
      return false;
    return (
      isSameType(this.#subjectOf(a), this.#subjectOf(b)) && areNested(this.#buildsOf(a), this.#buildsOf(b))
    );
  }

  /** Returns the type that a member belongs to, or a tuple of the type, the trait and its argument for a block. */
  #subjectOf(placed: PlacedItem): MaybeType {
    const { impls } = this;
    const { holds, traits } = placed.item;
    const owner = impls.ownerOf(placed);
    if (!traits.trait) return owner;
    const argument = holds ? [impls.argumentOf(placed)] : [];
    return typeNamed("{tuple}", owner, impls.traitOf(placed), ...argument);
  }

  /** Returns all the conditions under which an item is built. */
  #buildsOf({ file, item }: PlacedItem): string[] {
    const { modules } = this.paths;
    const { parent, conditions = [] } = modules.placement(file) ?? {};
    const files = [file];
    for (let above = parent; above; above = modules.placement(above.file)?.parent) files.push(above.file);
    // A condition inside a module is not read, so it counts as one that no other module has.
    const inner = files
      .filter((one) => modules.files.mentions(one, "#![cfg("))
      .map((one) => one + (one === file ? (item.traits.scope ?? "") : ""));
    return [...conditions, ...inner, ...conditionsOf(file, item)];
  }
}

/** The repeats within one module are found when its file is read. */
function isInSameModule(a: PlacedItem, b: PlacedItem): boolean {
  return a.file === b.file && a.item.traits.scope === b.item.traits.scope;
}

/** Whether two types are sure to be the same, once their parameters are chosen alike. */
function isSameType(a: MaybeType, b: MaybeType): boolean {
  if (!a || !b) return false;
  if (isParameter(a) || isParameter(b)) return isParameter(a) && isParameter(b);
  return (
    (a.declared || b.declared ? isSameItem(a.declared, b.declared) : haveSameHead(a, b)) &&
    a.args.length === b.args.length &&
    a.args.every((argument, index) => isSameType(argument, b.args[index]))
  );
}

function haveSameHead(a: Type, b: Type): boolean {
  // These types leave out some of what is written, and several aliases of the standard library are a `Result` of one type.
  if (a.head === BOUNDS || a.head === "{pointer}" || (a.head === "Result" && a.args.length < 2)) return false;
  // The prelude and a derive name a trait without its module.
  const isShortFor = (short: Type, long: Type): boolean =>
    long.head.startsWith("std.") && short.head === `std.${typeName(long.head)}`;
  return a.head === b.head || isShortFor(a, b) || isShortFor(b, a);
}
