/** Remembers what names resolve to. The uses of a file name the same few things, often through a chain of imports. */
import { Attached } from "../../../../util/attached.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import type { Reference } from "../../../reference.ts";
import type { Resolution } from "../../../resolution.ts";
import type { Resolver } from "../../language.ts";

/** A resolution keeps declarations in memory, so those of only so many files are kept. */
const FILES_MAX = 64;

const resolutions = new Attached<Resolver, Map<string, Map<string, Resolution>>>();

export function resolveOnce(resolver: Resolver, path: string, reference: Reference): Resolution {
  if (reference.module !== undefined) return resolver.resolve(path, reference);
  const files = resolutions.getOrInsert(resolver, () => new Map());
  if (files.size > FILES_MAX) files.clear();
  const names = getOrInsert(files, path, () => new Map<string, Resolution>());
  return getOrInsert(names, reference.name, () => resolver.resolve(path, reference));
}
