/** Tells when the compiler is sure to refuse a comparison of two values. */
import { isSameItem, type MaybeType, type Type } from "./meaning.ts";
import { areAlike, isCertain, isReference, PART, peeled, refuses } from "./types.ts";

/** The built-in types that can be compared with another type, which is then of the same family. */
const FAMILIES: Readonly<Record<string, string>> = {
  String: "text",
  str: "text",
  Vec: "list",
  VecDeque: "list",
  "{slice}": "list",
};

/** `comparesWidely` tells whether an `impl` may let a declared type be compared with another type. */
export function refusesComparison(
  left: MaybeType,
  right: MaybeType,
  comparesWidely: (type: Type) => boolean,
): boolean {
  const [a, b] = [peeled(left), peeled(right)];
  if (!a || !b || !isCertain(a) || !isCertain(b)) return false;
  const [family, other] = [a, b].map(({ head, declared }) => (declared ? undefined : FAMILIES[head]));
  if (family && family === other)
    return family === "list" && refusesComparison(a.args[0], b.args[0], comparesWidely);
  const isSame = a.declared || b.declared ? isSameItem(a.declared, b.declared) : areAlike(a, b);
  const depths = [left, right].map(referenceDepth);
  const differsInDepth = !depths.includes(Number.NaN) && depths[0] !== depths[1];
  if (isSame && !differsInDepth) return !a.declared && refuses(a, b, () => true);
  // The repository may implement a comparison for its own types, also when they are in a box.
  return ![a, b].flatMap(declaredIn).some(comparesWidely);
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
