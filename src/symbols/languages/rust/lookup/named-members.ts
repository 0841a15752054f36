/** Finds members by their names, before or without knowing the type that has them. */

import { UNKNOWN_RECEIVER } from "../../../reference.ts";
import type { Impls } from "./impls.ts";
import { type Items, type Meaning, type PlacedItem, UNKNOWN } from "./meaning.ts";
import type { PathLookup } from "./paths.ts";
import { COMMON_METHODS, isStandardMethod } from "./standard-names.ts";
import type { MemberQuery } from "./trait-scope.ts";

export class NamedMembers {
  constructor(
    private readonly paths: PathLookup,
    private readonly impls: Impls,
  ) {}

  isOfTrait(placed: PlacedItem): boolean {
    return !!placed.item.traits.trait || this.impls.ownerOf(placed)?.declared?.item.traits.kind === "trait";
  }

  /** Notes the members that a lookup has settled on as its hops. */
  chosen(items: Items): Items {
    for (const placed of items.guessed ? items.found : items.found.slice(0, 1)) this.paths.pass(placed);
    return items;
  }

  /** Returns the members in some files that a query may mean, whatever they belong to. */
  among(files: readonly string[], { name, bound }: MemberQuery): PlacedItem[] {
    return this.impls.membersIn(files, name).filter(({ item }) => !bound || item.traits.method);
  }

  /**
   * Finds a method by its name alone, when the receiver's type is not known or is not of the repository. `standard`
   * has the receiver's own methods, where they are known.
   */
  byName(query: MemberQuery, inTraits: boolean, standard?: ReadonlySet<string>): Meaning {
    const { impls } = this;
    const { user, name } = query;
    if ((standard ? standard.has(name) : isStandardMethod(name)) || COMMON_METHODS.has(name)) return UNKNOWN;
    if (impls.mayHideAnywhere(user.file, name)) return UNKNOWN;
    const found = this.among(impls.filesWith(user.file, name), query).filter(
      (placed) => !inTraits || this.isOfTrait(placed),
    );
    if (found.length > 0) return this.chosen({ is: "items", found, bound: query.bound, guessed: true });
    return {
      is: "missing",
      target: { is: "undeclared", name: UNKNOWN_RECEIVER + name, scopes: [] },
      guessed: true,
    };
  }
}
