/** Compares the type of a value with the type that is wanted of it, where the source writes both. */

import type { ComparedType } from "./languages/language.ts";
import { sourceAt } from "./languages/registry.ts";
import type { NameResolver } from "./name-resolver.ts";
import { extend, MEMBER_SEPARATOR, type Reference } from "./reference.ts";
import type { ValueType } from "./resolution.ts";
import type { TypeMismatch } from "./verdict.ts";

/** A value, as the file at `path` names it. */
interface PlacedValue {
  readonly path: string;
  readonly value: Reference;
}

/** Returns the two types if the language's compiler is sure to refuse `given` in the place of `wanted`. */
export function findMismatch(
  resolver: NameResolver,
  place: PlacedValue,
  argument: PlacedValue,
): TypeMismatch | undefined {
  const language = sourceAt(argument.path)?.language;
  const wanted = language?.refuses && resolver.typeOf(place.path, place.value);
  const given = wanted && resolver.typeOf(argument.path, argument.value);
  if (!wanted || !given) return undefined;
  return language?.refuses?.(compared(resolver, wanted), compared(resolver, given))
    ? { wanted, given }
    : undefined;
}

function compared(resolver: NameResolver, { path, name, args = [], declared }: ValueType): ComparedType {
  const typeAt = (file: string, value: Reference | null): ComparedType | undefined => {
    const type = value && resolver.typeOf(file, value);
    return type ? compared(resolver, type) : undefined;
  };
  return {
    name: declared?.declarations[0].name ?? name,
    declared,
    args: () => args.map((argument) => typeAt(path, argument)),
    bases: () =>
      (declared?.declarations ?? [])
        .flatMap(({ shape }) => shape?.bases ?? [])
        .map((base) => typeAt(declared?.path ?? path, extend(base, MEMBER_SEPARATOR))),
  };
}
