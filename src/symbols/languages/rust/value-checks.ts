/** Judges whether the values of one use have the types that their places want. */
import type { Use } from "../../facts.ts";
import type { MaybeReference, Reference } from "../../reference.ts";
import type { Hop } from "../../resolution.ts";
import type { UseFault } from "../../verdict.ts";
import { lastStep, MOVED, valueOfType } from "./chain.ts";
import { circumstancesOf } from "./facts.ts";
import type { RustLookup, Typed } from "./lookup/lookup.ts";
import {
  type Items,
  type MaybeType,
  type Meaning,
  type PlacedItem,
  type Type,
  typeNamed,
} from "./lookup/meaning.ts";
import { NUMBERS } from "./lookup/standard-names.ts";
import { BOUNDS, CONVERTED, isReference, PART, peeled, spell } from "./lookup/types.ts";

interface Wording {
  readonly misuse: string;
  readonly advice: string;
}

/** The faults that no value of another type would mend. */
const WORDINGS: ReadonlyMap<string, Wording> = new Map([
  ["{no try}", { misuse: "adds a ? in it", advice: "handle the failure in place, or return it again" }],
  ["{written}", { misuse: "adds a write through a shared reference", advice: "write through &mut" }],
  [
    "{written in place}",
    {
      misuse: "adds a write to a field of a value that is not mutable",
      advice: "declare the variable with mut, or write through &mut",
    },
  ],
]);

export class ValueChecks {
  /** `hops` start as the way to the use's name, and gain the `impl` blocks on which its values rely. */
  constructor(
    private readonly lookup: RustLookup,
    private readonly path: string,
    public hops: readonly Hop[],
  ) {}

  /** Judges a use that requires its value to fit the place `into`. */
  placeFault(use: Use, into: Reference): UseFault | undefined {
    const fault = this.#valueFault(this.lookup.typeOf(this.path, into), use);
    return fault?.is === "mistyped" && into.name === MOVED
      ? { ...fault, mismatch: { ...fault.mismatch, moved: use.given?.name } }
      : fault;
  }

  /** With `isExact`, the value stands for a parameter of an `impl`, which no coercion can make fit. */
  #valueFault(
    wanted: Typed | undefined,
    value: MaybeReference | undefined,
    isExact = false,
  ): UseFault | undefined {
    const { lookup, path } = this;
    const given = wanted && value && lookup.typeOf(path, value);
    if (!wanted || !given) return undefined;
    const { isRefused, hops } = lookup.compare(path, wanted.type, given.type);
    if (hops.length > 0) this.hops = [...hops, ...this.hops];
    const differs =
      isExact && [wanted.type, given.type].every(isReference) && wanted.type.head !== given.type.head;
    if (!isRefused && !differs) return undefined;
    const wording = isExact
      ? undefined
      : (WORDINGS.get(wanted.type.head) ??
        this.#wordingForFuture(wanted.type, given.type) ??
        wordingForInto(wanted.type, given.type));
    if (wording) {
      this.hops = [...this.hops, ...wanted.hops, ...given.hops];
      return { is: "refused", ...wording, seesLocals: true };
    }
    // Of two operands, the one to replace is that which is no number.
    const isOtherAtFault =
      wanted.type.head.startsWith("{operand ") && isNumber(given.type) && !isNumber(wanted.type.args[0]);
    const [asked, had] = (isOtherAtFault ? [given, wanted] : [wanted, given]).map(({ type, hops }) => ({
      path,
      name: spell(type),
      hops,
    }));
    return { is: "mistyped", mismatch: { wanted: asked, given: had }, isSure: true };
  }

  /** Words the fault of a value that only lacks an `.await`, or has one too many. */
  #wordingForFuture(wanted: Type, given: Type): Wording | undefined {
    if (wanted.head === "{needs Future}")
      return { misuse: `adds an .await on what is now ${spell(given)}`, advice: "remove the .await" };
    const value = given.head === PART ? given.args[0] : given;
    const output = value?.head === "{future}" ? value.args[0] : undefined;
    return output && !this.lookup.compare(this.path, wanted, output).isRefused
      ? { misuse: "adds code that uses the future without awaiting it", advice: "add .await" }
      : undefined;
  }

  argumentFault(use: Use, callee: Meaning): UseFault | undefined {
    const values = use.call?.values;
    if (!values) return undefined;
    if (callee.is === "function" && callee.takes)
      return firstOf(callee.takes, (type, index) =>
        this.#valueFault(type && { type, hops: [] }, values[index]),
      );
    const isInherent = callee.is === "items" && !callee.found[0].item.traits.trait;
    if (use.name.endsWith(".from") && !isInherent) return this.#conversionFault(use, values[0]);
    if (callee.is !== "items" || callee.overloaded) return undefined;
    if (callee.guessed && !this.lookup.isSelfContained(this.path)) return undefined;
    const faults = callee.found.map((placed) => this.#parameterFault(use, callee, placed));
    return faults.every(Boolean) ? faults[0] : undefined;
  }

  #parameterFault(use: Use, callee: Items, placed: PlacedItem): UseFault | undefined {
    const { signatures, traits } = placed.item;
    const values = use.call?.values?.slice(traits.method && !callee.bound ? 1 : 0) ?? [];
    const isExact = circumstancesOf(use).includes("implements");
    return firstOf(signatures?.[0].takes ?? [], (written, index) =>
      written && values[index]
        ? this.#valueFault(this.lookup.parameterOf(placed, written, callee), values[index], isExact)
        : undefined,
    );
  }

  /** `Type::from(value)` needs what `value.into()` does. */
  #conversionFault({ name, within }: Use, value: MaybeReference): UseFault | undefined {
    const target = this.lookup.typeOf(this.path, { name: valueOfType(lastStep(name).before), within });
    return (
      target &&
      this.#valueFault({ ...target, type: typeNamed(BOUNDS, typeNamed("std.Into", target.type)) }, value)
    );
  }
}

/** Words the fault of an `into()` between two integers, of which the second cannot hold every value of the first. */
function wordingForInto(wanted: Type, { head, args: [source] }: Type): Wording | undefined {
  const [from, to] = [source, wanted].map(spell);
  return head === CONVERTED && [from, to].every((name) => /^[iu](\d+|size)$/.test(name))
    ? {
        misuse: `adds an into() from ${from}, which may not fit in ${to}`,
        advice: "use try_into(), and handle a value that does not fit",
      }
    : undefined;
}

function isNumber(type: MaybeType): boolean {
  return NUMBERS.has(peeled(type)?.head ?? "");
}

function firstOf<Entry>(
  entries: readonly Entry[],
  check: (entry: Entry, index: number) => UseFault | undefined,
): UseFault | undefined {
  for (const [index, entry] of entries.entries()) {
    const fault = check(entry, index);
    if (fault) return fault;
  }
  return undefined;
}
