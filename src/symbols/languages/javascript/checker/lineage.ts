/** Relates classes and interfaces by the bases that they declare. */
import { intersectionOf, subtypeOf } from "./object-types.ts";
import { isTop, type Lineage, loosened, type MaybeScriptType, partsOf, unionOf } from "./types.ts";

/** Bounds the search among the bases of a type, which may form a cycle. */
const BASES_DEPTH_MAX = 8;

/** Finds the declared type `wanted` among a type and its bases, with the type arguments that it has there. */
export function ancestorOf(type: MaybeScriptType, wanted: Lineage, depth = 0): Lineage | undefined {
  const lineage = type?.is === "object" ? type.lineage : undefined;
  if (!lineage || depth > BASES_DEPTH_MAX) return undefined;
  if (lineage.id === wanted.id) return lineage;
  for (const base of lineage.bases) {
    const found = ancestorOf(base(), wanted, depth + 1);
    if (found) return found;
  }
  return undefined;
}

/** Returns the type of a value once `instanceof` has shown it to be an `instance` of a class. */
export function narrowedToClass(value: MaybeScriptType, instance: MaybeScriptType): MaybeScriptType {
  if (instance?.is !== "object" || !instance.lineage) return unionOf([value, undefined], true);
  if (isTop(value)) return instance;
  const { lineage } = instance;
  const parts = partsOf(value).filter((part) => part?.is !== "primitive");
  const kept = parts.flatMap((part) => {
    if (ancestorOf(part, lineage)) return [part];
    return part?.is === "object" && part.lineage && ancestorOf(instance, part.lineage) ? [instance] : [];
  });
  // A part whose bases are not all known may be a subclass.
  const isKnown = parts.every(
    (part) =>
      kept.includes(part) || part?.is === "collection" || (part?.is === "object" && !part.members().isOpen),
  );
  if (kept.length > 0 && isKnown) return unionOf([...new Set(kept)], true);
  // A value of an unrelated type, such as an interface that the class implements, has the members of both.
  const [only, other] = parts;
  return only?.is === "object" && !other ? intersectionOf([instance, only]) : subtypeOf(instance, loosened);
}
