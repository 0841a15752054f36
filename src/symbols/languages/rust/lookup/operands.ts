/** Tells when the compiler is sure to refuse the operands of an operator. */
import { isSameItem, type MaybeType, type Type } from "./meaning.ts";
import { NUMBERS } from "./standard-names.ts";
import { areAlike, COMPARED, isCertain, isReference, OPERAND, PART, peeled, refuses } from "./types.ts";

/** What the `impl` blocks of the repository may add to a declared type. */
export interface Abilities {
  mayDeref(type: Type): boolean;
  /** Whether the type may be compared with another type. */
  mayCompare(type: Type): boolean;
  mayCalculate(type: Type): boolean;
}

/** Does what `refuses` does, also where `wanted` stands for an operator or for its other operand. */
export function refusesValue(wanted: Type, given: Type, abilities: Abilities): boolean {
  switch (wanted.head) {
    case COMPARED:
      return refusesComparison(given.args[0], wanted.args[0], abilities.mayCompare);
    case OPERAND:
      return refusesCalculation(peeled(given.args[0]), peeled(wanted.args[0]), abilities.mayCalculate);
    case "{cast}": {
      const type = peeled(given);
      return type?.declared
        ? type.declared.item.traits.kind === "struct"
        : /^(Option|Result|String|Vec)$/.test(type?.head ?? "");
    }
    case "{dereferenced}":
      return given.declared ? isCertain(given) && !abilities.mayDeref(given) : isSimple(given);
  }
  return refuses(wanted, given, abilities.mayDeref);
}

function isSimple({ head, declared }: Type): boolean {
  return !declared && (NUMBERS.has(head) || /^(Option|Result|bool|char)$/.test(head));
}

function refusesCalculation(a: MaybeType, b: MaybeType, mayCalculate: (type: Type) => boolean): boolean {
  if (!a || !b) return false;
  if (isSimple(a) && isSimple(b)) return refuses(a, b, () => true);
  const [own, other] = a.declared ? [a, b] : [b, a];
  return !!own.declared && isCertain(own) && isSimple(other) && !mayCalculate(own);
}

/** The built-in types that can be compared with another type, which is then of the same family. */
const FAMILIES: Readonly<Record<string, string>> = {
  String: "text",
  str: "text",
  Vec: "list",
  VecDeque: "list",
  "{slice}": "list",
};

function refusesComparison(left: MaybeType, right: MaybeType, mayCompare: (type: Type) => boolean): boolean {
  const [a, b] = [peeled(left), peeled(right)];
  if (!a || !b || !isCertain(a) || !isCertain(b)) return false;
  const [family, other] = [a, b].map(({ head, declared }) => (declared ? undefined : FAMILIES[head]));
  if (family && family === other)
    return family === "list" && refusesComparison(a.args[0], b.args[0], mayCompare);
  const isSame = a.declared || b.declared ? isSameItem(a.declared, b.declared) : areAlike(a, b);
  const depths = [left, right].map(referenceDepth);
  const differsInDepth = !depths.includes(Number.NaN) && depths[0] !== depths[1];
  if (isSame && !differsInDepth) return !a.declared && refuses(a, b, () => true);
  // The repository may implement a comparison for its own types, also when they are in a box.
  return ![a, b].flatMap(declaredIn).some(mayCompare);
}

/** Returns `NaN` when it is not known. */
function referenceDepth(type: MaybeType): number {
  if (!type || type.head === PART) return Number.NaN;
  return isReference(type) ? 1 + referenceDepth(type.args[0]) : 0;
}

function declaredIn(type: MaybeType): Type[] {
  if (!type) return [];
  return type.declared ? [type] : type.head === "Box" ? declaredIn(type.args[0]) : [];
}
