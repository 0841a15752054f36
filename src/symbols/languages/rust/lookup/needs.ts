/** Lists what a use names that only some builds have. Where anything else may give a name, the use does not need it. */
import { mapAll } from "../../../../git/errors.ts";
import type { Use } from "../../../facts.ts";
import { firstName } from "../../../reference.ts";
import type { Hop } from "../../../resolution.ts";
import { typeName } from "../chain.ts";
import { type Item, mentions } from "../facts.ts";
import { crateName } from "../manifest.ts";
import type { Found } from "./chain-follower.ts";
import { TYPE_WORD } from "./file-index.ts";
import { hopTo, type Meaning, ownName, type PlacedItem } from "./meaning.ts";
import { isBody, type ModuleTree, moduleOf, type Placement } from "./module-tree.ts";
import { featuresIn, libraryOf } from "./packages.ts";
import { PRELUDE, STANDARD_MACROS } from "./standard-names.ts";

export interface BuildNeed {
  readonly at: Hop;
  /** The conditions of each of its declarations. A build has it if it meets those of any. */
  readonly options: readonly (readonly string[])[];
  readonly is: "item" | "import" | "dependency";
}

export class Needs {
  /** `user` is the place of the file that has the uses, and `given` are the conditions that they are under. */
  constructor(
    private readonly modules: ModuleTree,
    private readonly user: Placement,
    private readonly given: readonly string[],
  ) {}

  of(use: Use, { meaning, hops }: Found): BuildNeed[] {
    const way = this.#itemsOnTheWay(use, meaning, hops);
    // Where one name on the way may mean something else, so may all that follow it.
    const isSure = !way.flat().some((one) => !this.#isMet(one) && this.#mayComeOtherwise(one));
    const items = isSure ? way.flatMap((one) => this.#needOf(one) ?? []) : [];
    const dependency = this.#optionalDependency(use, meaning);
    return dependency ? [...items, dependency] : items;
  }

  /** Returns the declarations of each name that a use spells. The other hops only tell the types of values. */
  #itemsOnTheWay(use: Use, meaning: Meaning, hops: readonly Hop[]): (readonly PlacedItem[])[] {
    if (meaning.is === "unknown" || hops.some((hop) => this.#hasRivalGlobs(hop))) return [];
    const found = meaning.is === "items" ? meaning.found : [];
    // In a longer chain, the names that lead to a value are written elsewhere, and are uses of their own.
    const isSpelled = (item: Item): boolean =>
      /^(\{root\}\.)?[\w.]+$/.test(use.name) && use.name.split(".").includes(ownName(item));
    const named = hops.flatMap(({ path, name, star }) => {
      const items = star === undefined ? this.modules.outline(path)?.byName.get(name) : undefined;
      if (!items?.[0].traits.conditions || items[0] === found[0]?.item || items[0].traits.owner) return [];
      return isSpelled(items[0]) ? [items.map((item) => ({ file: path, item }))] : [];
    });
    const isSure = meaning.is === "items" && !meaning.guessed && !meaning.overloaded;
    return isSure ? [...named, found] : named;
  }

  /** Whether a hop is a glob in a file where builds choose among several. */
  #hasRivalGlobs({ path, star }: Hop): boolean {
    const globs = star === undefined ? [] : (this.modules.outline(path)?.stars ?? []);
    return globs.filter(({ isConditional }) => isConditional).length > 1;
  }

  /** The features of another crate are chosen by all that depend on it, so only the user's own crate is judged. */
  #needOf(items: readonly PlacedItem[]): BuildNeed | undefined {
    const isElsewhere = ({ file }: PlacedItem): boolean =>
      this.modules.placement(file)?.root !== this.user.root;
    if (items.some((one) => this.#isMet(one) || isElsewhere(one))) return undefined;
    const givers = [...items, ...this.#twinsOf(items[0])].flatMap((one) => this.#givers(one));
    return {
      at: hopTo(items[0]),
      options: givers.map((one) => this.#conditionsOf(one)),
      is: items[0].item.alias && !items[0].item.traits.visibility ? "import" : "item",
    };
  }

  #isMet(placed: PlacedItem): boolean {
    return this.#conditionsOf(placed).every((condition) => this.given.includes(condition));
  }

  #conditionsOf({ file, item }: PlacedItem): string[] {
    return [...(this.modules.placement(file)?.conditions ?? []), ...(item.traits.conditions ?? [])];
  }

  /** Returns the items of the package that may stand in for one in other builds. A lookup stops at the first that it finds. */
  #twinsOf({ item }: PlacedItem): PlacedItem[] {
    const { modules } = this;
    const name = lastWord(item);
    const owner = ownerName(item);
    const isTwin = (other: PlacedItem): boolean =>
      other.item.traits.kind === item.traits.kind &&
      lastWord(other.item) === name &&
      ownerName(other.item) === owner &&
      (!!owner || this.#conditionsOf(other).length > 0);
    const files = item.alias
      ? []
      : modules.index.filesWith([this.user.home], owner ? TYPE_WORD + owner : name);
    return mapAll(files, (file) =>
      (modules.outline(file)?.declarations ?? []).map((other) => ({ file, item: other })).filter(isTwin),
    ).flat();
  }

  /** A type has a trait's method wherever it has the trait, since a default or a macro may stand in for the written one. */
  #givers({ file, item }: PlacedItem): PlacedItem[] {
    const { kind, trait } = item.traits;
    const blocks =
      trait && kind !== "impl" ? this.modules.outline(file)?.blocks.get(typeName(trait)) : undefined;
    const own = blocks?.filter((block) => ownerName(block) === ownerName(item));
    return (own?.length ? own : [item]).map((one) => ({ file, item: one }));
  }

  /** Whether the builds that lack a declaration may have its name from a prelude, a glob, a macro, an outer scope or `Deref`. */
  #mayComeOtherwise({ file, item }: PlacedItem): boolean {
    const { modules } = this;
    const { kind, owner, scope, conditions } = item.traits;
    const name = ownName(item);
    // The fields of a tuple struct are numbered anew in each build.
    if (kind === "field") return /^\d/.test(name);
    if (owner)
      return (
        kind === "function" &&
        modules.index.filesWith([this.user.home], `${TYPE_WORD}Deref`, TYPE_WORD + ownerName(item)).length > 0
      );
    if (!conditions) return false;
    if (kind === "crate") return name !== "alloc";
    // What is there when a feature is off stands in for what the feature brings.
    if (conditions.some((one) => one.startsWith("not(feature")) || isBody(moduleOf(file, item.traits)))
      return true;
    const { stars = [], expansions = [] } = modules.outline(file) ?? {};
    return (
      stars.some((glob) => glob.scope === scope && (glob.isConditional || !!item.alias)) ||
      expansions.some((one) => one.macro && one.scope === scope && mentions(one.words, name)) ||
      PRELUDE.has(name) ||
      STANDARD_MACROS.has(name)
    );
  }

  #optionalDependency(use: Use, meaning: Meaning): BuildNeed | undefined {
    const { home, root } = this.user;
    const dependency = meaning.is === "outside" ? meaning.dependency : undefined;
    // Tests, examples and benchmarks may have the package as a dependency of their own.
    if (dependency?.is !== "dependency" || root !== libraryOf(home)) return undefined;
    if (!featuresIn(this.modules.files, home)?.optional.includes(dependency.name)) return undefined;
    const { manifest, name, line } = dependency;
    // An import that brings the name is a use of its own.
    if (firstName(use.name.replace(/^\{\w+\}\./, "")) !== crateName(name)) return undefined;
    const at = { path: manifest, name, line, view: "inside" } as const;
    return { at, options: [[`feature="dep:${name}"`]], is: "dependency" };
  }
}

/** For an `impl`, this is the name of its trait. */
function lastWord(item: Item): string {
  return item.traits.kind === "impl" ? typeName(item.traits.trait ?? "") : ownName(item);
}

function ownerName({ traits: { owner } }: Item): string {
  return owner ? typeName(owner) : "";
}
