/** Tells when a type is sure not to implement a trait, be that one of the repository or of the standard library. */
import { wordSet } from "../../word-set.ts";
import { typeName } from "../chain.ts";
import { type MaybeType, type Type, typeNamed } from "./meaning.ts";
import type { RustMemberLookup } from "./members.ts";
import { type Abilities, mayMatch, refuses } from "./refusals.ts";
import { lacksStandardConversion } from "./standard-conversions.ts";
import { NUMBERS } from "./standard-names.ts";
import { lacksStandardTrait } from "./standard-traits.ts";
import { itemOf, POINTERS } from "./standard-types.ts";
import { asPart, BOUNDS, FUNCTION, isCertain, isStandardData, isStandardPath, peeled } from "./types.ts";

/** The standard library's traits that a type of the repository has only through a derive or an `impl` of its own. */
const WRITTEN_OUT = wordSet(`
  AsMut AsRef BufRead Clone Copy Debug Default Display DoubleEndedIterator Eq Error ExactSizeIterator FromIterator FromStr
  Future Hash Index IntoIterator Iterator Neg Not Ord PartialOrd Read Seek Write
`);
/** The traits that take two types, so that the `impl` may also be for a built-in one. */
const OF_TWO_TYPES = /^(PartialEq|(Add|Sub|Mul|Div|Rem|Bit(And|Or|Xor))(Assign)?)$/;
/** A type that has the second trait has the first too. */
const IMPLIED_BY: Readonly<Record<string, string>> = { Future: "IntoFuture", IntoIterator: "Iterator" };

export class Bounds implements Abilities {
  constructor(
    private readonly members: RustMemberLookup,
    private readonly user: string,
  ) {}

  derefTarget(type: Type): { type: MaybeType } | undefined {
    return this.members.derefTarget(this.user, type);
  }

  lacks(given: Type, trait: Type): boolean {
    const type = peeled(given);
    if (!type) return false;
    if (trait.declared) {
      const isSure = isCertain(type) || isStandardData(type);
      return trait.declared.item.traits.kind === "trait" && isSure && this.#isMissing(given, trait);
    }
    if (!isStandardPath(trait)) return false;
    const name = typeName(trait.head);
    if (name === "Into") return this.#lacksConversion(given, trait.args[0]);
    if (/^Fn(Mut|Once)?$/.test(name)) return this.#lacksCall(type, trait);
    if (OF_TWO_TYPES.test(name)) return this.#isMissing(given, trait);
    if (name.endsWith("Iterator") && trait.args[0]) {
      const iterator = this.members.types.iteratorOf(this.user, given, name === "IntoIterator") ?? given;
      // The block for a reference to a type may be one that a macro writes, and then yields references.
      const item = type.declared && given !== type ? asPart(itemOf(iterator)) : itemOf(iterator);
      if (!mayMatch(trait.args[0], item)) return true;
    }
    // A reference can be copied, whatever it points to.
    if (/^(Clone|Copy)$/.test(name) && given !== type) return false;
    if (name === "Display" && !type.declared && POINTERS.has(type.head))
      return (
        !!type.args[0] &&
        this.lacks(type.args[0], trait) &&
        this.members.implementations.find(this.user, type, typeNamed(name)).is !== "items"
      );
    if (!type.declared) return lacksStandardTrait(type, trait);
    return (
      WRITTEN_OUT.has(name) &&
      [name, IMPLIED_BY[name] ?? name].every((one) => this.#isMissing(asPart(type), typeNamed(one)))
    );
  }

  #isMissing(type: MaybeType, trait: Type): boolean {
    return this.members.implementations.find(this.user, type, trait).is === "missing";
  }

  #lacksConversion(given: Type, wanted: MaybeType): boolean {
    const source = peeled(given);
    if (!wanted || !source || mayMatch(wanted, given)) return false;
    if (!isCertain(source) && !isStandardPath(source)) return false;
    // The standard library can put any value into an `Option`, a box and the like, but only an error into a boxed one.
    const isPlain =
      wanted.declared ||
      NUMBERS.has(wanted.head) ||
      /^(String|bool|std\.io\.Error)$/.test(wanted.head) ||
      (isBoxedError(wanted) && this.#isMissing(asPart(source), typeNamed("Error")));
    if ((wanted.declared || source.declared) && isPlain)
      return (
        this.#isMissing(wanted, typeNamed("From", given)) && this.#isMissing(given, typeNamed("Into", wanted))
      );
    return !source.declared && lacksStandardConversion(given, wanted);
  }

  /** Both a function's type and `Fn` have the parameters as their arguments, and then the result. */
  #lacksCall(type: Type, { args }: Type): boolean {
    if (type.head !== FUNCTION) return (isCertain(type) && type.head !== "Box") || isStandardData(type);
    if (type.args.length === 0 || args.length === 0) return false;
    return (
      type.args.length !== args.length ||
      refuses(args.at(-1), type.args.at(-1), this) ||
      args.slice(0, -1).some((passed, index) => !mayMatch(type.args[index], passed))
    );
  }
}

function isBoxedError({ head, args: [held] }: Type): boolean {
  return head === "Box" && held?.head === BOUNDS && held.args[0]?.head === "std.error.Error";
}
