/**
 * A module's `__getattr__` may supply any name, and often keeps one that has been withdrawn. Where its result is declared
 * as `object`, a type checker lets no code call such a name or derive a class from it.
 */
import { lastMember, type Reference } from "../../../reference.ts";
import { declarationsNamed, type Hop, type ResolvedTarget } from "../../../resolution.ts";
import type { Resolver } from "../../language.ts";
import { traitsOf } from "../traits.ts";

/** `reference` is written in the file at `path`, and its lookup has ended after `hops`. */
export interface UnresolvedName {
  readonly path: string;
  readonly reference: Reference;
  readonly hops: readonly Hop[];
}

/** Returns the name as one that is missing, if only such a `__getattr__` supplies it. */
export function suppliedAsObject(resolver: Resolver, unresolved: UnresolvedName): ResolvedTarget | undefined {
  const [home, name] = lastSought(resolver, unresolved) ?? [];
  const facts = home ? resolver.files.facts(home) : undefined;
  if (!home || !name || !facts?.open || facts.stars.length > 0) return undefined;
  const givesObject = declarationsNamed(facts, "__getattr__", "inside").some(
    (one) => traitsOf(one).givesObject,
  );
  return givesObject && declarationsNamed(facts, name, "outside").length === 0
    ? { is: "undeclared", name, scopes: [home] }
    : undefined;
}

/** Returns the file in which a lookup has ended, and the name that it sought there. */
function lastSought(
  resolver: Resolver,
  { path, reference, hops }: UnresolvedName,
): [path: string, name: string] | undefined {
  const last = hops.at(-1);
  const written = lastMember(reference.name) ?? reference.name;
  // A hop without a name is a package's submodule.
  if (last && !last.name) return [last.path, written];
  const outline = last && resolver.files.facts(last.path);
  const imported =
    last && outline ? declarationsNamed(outline, last.name, last.view).at(0)?.alias : reference;
  if (imported?.module === undefined) return undefined;
  const destination = resolver.destination(last?.path ?? path, imported.module);
  return destination.is === "module" ? [destination.files[0], imported.name || written] : undefined;
}
