/** Works out the types that a member holds, returns or passes on, for the type through which it was reached. */
import { typeName } from "../chain.ts";
import { TYPE_WORD } from "./file-index.ts";
import type { Implementations } from "./implementations.ts";
import type { Impls, TypeAt } from "./impls.ts";
import {
  homeOf,
  type Items,
  type MaybeType,
  type Meaning,
  type PlacedItem,
  type Type,
  typeNamed,
} from "./meaning.ts";
import type { PathLookup } from "./paths.ts";
import { ITERATOR } from "./standard-types.ts";
import { asPart, hasOnlyBounds, isCertain, peeled, spell, substitute, unify } from "./types.ts";

export class MemberTypes {
  constructor(
    private readonly paths: PathLookup,
    private readonly impls: Impls,
    private readonly implementations: Implementations,
    private readonly typeAt: TypeAt,
  ) {}

  /** Returns the type that a member holds or returns, as the chain `written` says, with its parameters filled in. */
  typeIn(placed: PlacedItem, written: string | undefined, named: Pick<Items, "self" | "args">): MaybeType {
    return this.#filledIn(placed, this.typeAt(homeOf(placed), written), named);
  }

  /** Returns the type of a parameter. A type parameter that the call may choose stands for its bounds. */
  takenBy(placed: PlacedItem, written: string, callee: Items): MaybeType {
    return this.#filledIn(placed, this.typeAt(homeOf(placed), written), callee, true);
  }

  /** Returns what an operator makes of a declared type, which is the type `member` in its `impl` of `trait`. */
  outputOf(user: string, self: Type, trait: Type, member = "Output"): MaybeType {
    const blocks = this.implementations.find(user, asPart(self), trait);
    if (blocks.is !== "items") return undefined;
    const isSure = trait.args.map(peeled).every((operand) => operand && isCertain(operand));
    if (!isSure && this.impls.mayHide(user, self, trait.head)) return undefined;
    // With an operand that is not known, a block in another file may be the one that fits.
    const candidates = isSure
      ? blocks.found
      : this.impls
          .blocksOf(user, self)
          .filter(({ item }) => typeName(item.traits.trait ?? "") === trait.head);
    const [first, ...others] = candidates.map(({ file, item }) => {
      const placed = this.impls.membersIn([file], member).find((one) => one.item.line >= item.line);
      if (!placed || !this.impls.belongsTo(placed, self)) return undefined;
      this.paths.pass(placed);
      return this.typeIn(placed, placed.item.holds?.name, { self });
    });
    return others.every((other) => spell(other) === spell(first)) ? first : undefined;
  }

  /** Returns the type that a function passes to a parameter of the closure which is one of its arguments. */
  passedBy(callee: Meaning, argument: number, parameter: number): MaybeType {
    if (callee.is !== "items" || callee.found.length > 1 || callee.guessed || callee.overloaded)
      return undefined;
    const [placed] = callee.found;
    const { traits, signatures } = placed.item;
    const written = signatures?.[0].takes?.[argument - (traits.method && !callee.bound ? 1 : 0)];
    const closure = peeled(this.typeAt(homeOf(placed), written?.name));
    const bounds = closure && hasOnlyBounds(closure) ? closure.args : [];
    const called = bounds.find((trait) => /^std\.(ops\.)?Fn(Mut|Once)?$/.test(trait?.head ?? ""));
    return this.#filledIn(placed, called?.args[parameter], callee);
  }

  #filledIn(
    placed: PlacedItem,
    type: MaybeType,
    { self, args = [] }: Pick<Items, "self" | "args">,
    keepsBounds = false,
  ): MaybeType {
    const bindings = new Map<string, MaybeType>([["$Self", self]]);
    if (placed.item.traits.owner) unify(peeled(this.impls.ownerOf(placed)), self, bindings);
    for (const [index, name] of (placed.item.traits.generics ?? []).entries())
      bindings.set(`$${name}`, args[index]);
    return substitute(type, bindings, keepsBounds);
  }

  /** Returns an iterator of the items that a declared type yields. A loop also takes a type with `IntoIterator`. */
  iteratorOf(user: string, value: MaybeType, inLoop: boolean): MaybeType {
    const { impls } = this;
    const self = peeled(value);
    if (!self?.declared) return undefined;
    const [placed, ...others] = impls
      .membersIn(impls.filesWith(user, "Item", TYPE_WORD + self.head), "Item")
      .filter((one) => {
        const trait = /^std\.(?:iter\.)?(Into)?Iterator$/.exec(impls.traitOf(one)?.head ?? "");
        return trait && (inLoop || !trait[1]) && impls.belongsTo(one, self);
      });
    if (!placed) return undefined;
    // The type and a reference to it may each have a block, and their items differ as a rule in a reference alone.
    const [item, ...rivals] = [placed, ...others].map((one) =>
      this.typeIn(one, one.item.holds?.name, { self }),
    );
    if (rivals.some((rival) => spell(peeled(rival)) !== spell(peeled(item)))) return undefined;
    this.paths.pass(placed);
    return typeNamed(ITERATOR, rivals.length > 0 ? asPart(item) : item);
  }
}
