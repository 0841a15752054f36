/** Finds the `impl` block or the derive by which a type has a trait. */
import { typeName } from "../chain.ts";
import { TYPE_WORD } from "./file-index.ts";
import type { Impls } from "./impls.ts";
import {
  isSameItem,
  type MaybeType,
  type Meaning,
  type PlacedItem,
  type Type,
  UNKNOWN,
  undeclared,
} from "./meaning.ts";
import type { PathLookup } from "./paths.ts";
import { mayMatch } from "./refusals.ts";
import { peeled } from "./types.ts";
import type { WrittenMembers } from "./written-members.ts";

export class Implementations {
  constructor(
    private readonly paths: PathLookup,
    private readonly impls: Impls,
    private readonly written: WrittenMembers,
  ) {}

  /** The trait's first argument must fit too. Nothing is known unless the trait or one of the types is the repository's. */
  find(user: string, type: MaybeType, trait: Type): Meaning {
    const { impls } = this;
    const own = [type, trait.args[0]].flatMap(declaredIn);
    const named = trait.declared ? [...own, trait] : own;
    if (!type || named.length === 0) return UNKNOWN;
    if (own.some(({ declared }) => !/^(struct|enum)$/.test(declared?.item.traits.kind ?? ""))) return UNKNOWN;
    const name = typeName(trait.head);
    const fits = (block: PlacedItem): boolean => this.#fits(block, type, trait, own);
    // Most blocks stand beside their type or their trait, and the other files then need not be read.
    let found = impls
      .blocksIn([...new Set(named.flatMap(({ declared }) => declared?.file ?? []))], name)
      .filter(fits);
    // A block may name the type or the trait by an alias.
    for (const one of [...own, { ...trait, head: name }])
      if (found.length === 0) found = impls.blocksNaming(user, one).filter(fits);
    if (found.length > 0) {
      this.paths.pass(found[0]);
      return { is: "items", found };
    }
    // A block that has ceased to fit may be what explains the fault.
    for (const block of impls.blocksIn([named[0].declared?.file ?? user], name))
      if (impls.belongsTo(block, named[0])) this.paths.pass(block);
    const isHidden = (one: Type): boolean =>
      !!one.declared?.item.traits.open ||
      impls.mayHide(user, one, name) ||
      impls
        .filesWith(user, TYPE_WORD + one.head, TYPE_WORD + name)
        .some((file) => impls.macroHas(file, name) && impls.macroHas(file, one.head));
    if (!own.some(isHidden) && !(trait.declared && impls.isWrittenByMacro(user, trait)))
      return undeclared(`impl ${name} for ${peeled(type)?.head}`, named[0].declared?.file ?? user);
    for (const one of own) this.written.passInvocations(user, one, name);
    return UNKNOWN;
  }

  #fits(block: PlacedItem, type: Type, trait: Type, own: readonly Type[]): boolean {
    const written = this.impls.traitOf(block);
    if (written && typeName(written.head) !== typeName(trait.head)) return false;
    const owner = this.impls.ownerOf(block);
    // An operator's trait with no argument is between two values of one type.
    const argument = block.item.holds ? this.impls.argumentOf(block) : trait.declared ? undefined : owner;
    const isAbout = [owner, argument]
      .flatMap(declaredIn)
      .some((one) => own.some(({ declared }) => isSameItem(one.declared, declared)));
    // Only a trait of the repository can have a blanket `impl` there.
    return (
      (isAbout ||
        (!!trait.declared && (!!written || typeName(block.item.traits.trait ?? "") === trait.head))) &&
      mayMatch(owner, type) &&
      mayMatch(argument, trait.args[0])
    );
  }
}

function declaredIn(value: MaybeType): Type[] {
  const type = peeled(value);
  if (!type) return [];
  return type.declared ? [type] : type.head === "Box" ? declaredIn(type.args[0]) : [];
}
