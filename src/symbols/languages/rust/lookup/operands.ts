/** Tells when the compiler is sure to refuse the operands of an operator. */
import { type MaybeType, type Type, typeNamed } from "./meaning.ts";
import { type Abilities, refuses, refusesMixture } from "./refusals.ts";
import { NUMBERS } from "./standard-names.ts";
import { areAlike, asPart, FUNCTION, isCertain, isReference, isStandardData, PART, peeled } from "./types.ts";

/** Does what `refuses` does, also where `wanted` stands for an operator or for its other operand. */
export function refusesValue(wanted: Type, given: Type, abilities: Abilities): boolean {
  const type = peeled(given);
  if (!type) return false;
  const [, role = wanted.head, trait] = /^(\{operand|\{needs) (\w+)\}$/.exec(wanted.head) ?? [];
  switch (role) {
    case "{compared}":
      return refusesComparison(given, wanted.args[0], abilities);
    case "{mixed}":
      return refusesMixture(given, wanted.args[0], abilities);
    case "{operand":
      return refusesCalculation(type, peeled(wanted.args[0]), trait, abilities);
    case "{needs":
      // An index is also looked for in what a type dereferences to.
      return (
        abilities.lacks(given, typeNamed(`std.${trait}`)) &&
        !(trait === "Index" && type.declared && abilities.derefTarget(type))
      );
    case "{call}":
      return (
        type.head === FUNCTION &&
        type.args.length > 0 &&
        (type.args.length !== wanted.args.length + 1 ||
          wanted.args.some((argument, index) => refuses(type.args[index], argument, abilities)))
      );
    case "{copied}":
    case "{moved}":
      return lacksCopy(given, abilities);
    case "{consumed}":
      return !given.declared && /^(Option|Result)$/.test(given.head) && lacksCopy(given, abilities);
    case "{written}":
      return given.head === "{&}";
    case "{written in place}":
      return given.head === "{&}" || (!!given.declared && isCertain(given) && !abilities.derefTarget(given));
    case "{position}":
      return isSimple(type) && !/^(usize|\{integer\})$/.test(type.head);
    case "{no try}":
      return isCertain(type);
    case "{try}":
      return isCertain(type) && !/^(Option|Result)$/.test(type.head);
    case "{cast}":
      return type.declared
        ? type.declared.item.traits.kind === "struct"
        : /^(Option|Result|String|Vec)$/.test(type.head) ||
            (isStandardData(type) && !/\.(ErrorKind|Ordering)$/.test(type.head));
    case "{dereferenced}":
      return given.declared ? isCertain(given) && !abilities.derefTarget(given) : isSimple(given);
  }
  return refuses(wanted, given, abilities);
}

function lacksCopy(type: MaybeType, abilities: Abilities): boolean {
  if (!type) return false;
  const isHolder = !type.declared && /^(Option|Result|\{tuple\})$/.test(type.head);
  return isHolder
    ? type.args.some((inner) => lacksCopy(inner, abilities))
    : abilities.lacks(type, typeNamed("std.Copy"));
}

function isSimple({ head, declared }: Type): boolean {
  return !declared && (NUMBERS.has(head) || /^(Option|Result|bool|char)$/.test(head));
}

function refusesCalculation(a: Type, b: MaybeType, trait: string, abilities: Abilities): boolean {
  if (!b) return false;
  if (isSimple(a) && isSimple(b)) return refuses(a, b, abilities);
  if (a.declared || b.declared)
    return abilities.lacks(typeNamed(PART, a), typeNamed(`std.${trait}`, asPart(b)));
  const hasNoArithmetic = (type: Type): boolean =>
    /^(String|Vec|str|\{slice\}|\{tuple\})$/.test(type.head) ||
    (/^(Add|Sub)/.test(trait) && isStandardData(type));
  return [a, b].some(isSimple) && [a, b].some(hasNoArithmetic);
}

/** The built-in types that can be compared with another type, which is then of the same family. */
const FAMILIES: Readonly<Record<string, string>> = {
  String: "text",
  str: "text",
  Vec: "list",
  VecDeque: "list",
  "{slice}": "list",
};

function refusesComparison(left: MaybeType, right: MaybeType, abilities: Abilities): boolean {
  const [a, b] = [peeled(left), peeled(right)];
  if (!left || !right || !a || !b) return false;
  // A pointer may be compared with a reference.
  if (a.head === "{pointer}" || b.head === "{pointer}") return false;
  if (![a, b].every((type) => isCertain(type) || isStandardData(type))) return false;
  if (!a.declared && !b.declared) {
    if (a.head === "Cow") return refusesComparison(asPart(a.args[0]), right, abilities);
    if (b.head === "Cow") return refusesComparison(left, asPart(b.args[0]), abilities);
    if ([a, b].some(isStandardData)) return [a, b].some((type) => isSimple(type) || type.head === "{tuple}");
    const family = FAMILIES[a.head];
    if (family && family === FAMILIES[b.head])
      return (
        family === "list" &&
        (refusesComparison(a.args[0], b.args[0], abilities) || refuses(a.args[1], b.args[1], abilities))
      );
  }
  const depths = [left, right].map(referenceDepth);
  const differsInDepth = !depths.includes(Number.NaN) && depths[0] !== depths[1];
  if (areAlike(a, b) && !differsInDepth) return !a.declared && refuses(a, b, abilities);
  // The repository may implement a comparison for its own types, also when they are in a box.
  return ![a, b].some(holdsDeclared) || lacksComparison(left, right, abilities);
}

/** Two references are compared as their targets are. */
function lacksComparison(left: MaybeType, right: MaybeType, abilities: Abilities): boolean {
  if (!left || !right) return false;
  const isLoose = [left, right].some((type) => Number.isNaN(referenceDepth(type)));
  const [a = left, b = right] = isLoose ? [asPart(left), asPart(right)] : [];
  return (
    abilities.lacks(a, typeNamed("std.PartialEq", b)) &&
    (!isReference(a) || !isReference(b) || lacksComparison(a.args[0], b.args[0], abilities))
  );
}

/** Returns `NaN` when it is not known. */
function referenceDepth(type: MaybeType): number {
  if (!type || type.head === PART) return Number.NaN;
  return isReference(type) ? 1 + referenceDepth(type.args[0]) : 0;
}

function holdsDeclared(type: MaybeType): boolean {
  return !!type && (!!type.declared || (type.head === "Box" && holdsDeclared(type.args[0])));
}
