/** Tells when a build that has some code is sure to lack an item or a dependency which that code names. */
import { joinPath } from "../../../../git/path.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import type { Use } from "../../../facts.ts";
import { firstName } from "../../../reference.ts";
import type { Hop } from "../../../resolution.ts";
import { enclosingFolders } from "../../paths.ts";
import { type Build, buildWith, extremeBuilds, holdIn, withTests } from "../builds.ts";
import { typeName } from "../chain.ts";
import { isInMacro } from "../facts.ts";
import { type CargoManifest, crateName } from "../manifest.ts";
import type { Found } from "./chain-follower.ts";
import { hopTo, type Meaning, ownName, type PlacedItem } from "./meaning.ts";
import type { Module, ModuleTree, Placement } from "./module-tree.ts";
import { libraryOf } from "./packages.ts";
import { PRELUDE, STANDARD_MACROS } from "./standard-names.ts";

/** Something that a use names and that only some builds have. */
interface Need {
  readonly at: Hop;
  /** The conditions of each of its declarations. A build has it if it meets those of any. */
  readonly options: readonly (readonly string[])[];
  readonly isDependency?: true;
}

export interface UnmetNeed extends Need {
  readonly build: Build;
}

export class BuildAccess {
  readonly #builds = new Map<string, readonly Build[]>();

  constructor(private readonly modules: ModuleTree) {}

  leftOutFor(user: Module, use: Use, { meaning, hops }: Found): UnmetNeed | undefined {
    const placement = this.modules.placement(user.file);
    const manifest = placement?.home.manifest;
    if (!manifest || isInMacro(user.scope)) return undefined;
    const given = [...placement.conditions, ...(use.conditions ?? [])];
    const needs = [
      ...this.#itemsOnTheWay(use, meaning, hops).flatMap((items) => this.#needOf(items, placement) ?? []),
      // Tests, examples and benchmarks may have the package as a dependency of their own.
      ...(placement.root === libraryOf(placement.home) ? optionalDependency(use, meaning, manifest) : []),
    ].filter(({ options }) => !options.some((option) => option.every((one) => given.includes(one))));
    for (const need of needs) {
      const build = this.#buildsFor(placement, manifest, given).find(
        (one) =>
          !(need.isDependency && one.isTest) &&
          holdIn(one, given) &&
          need.options.every((option) => holdIn(one, option) === false),
      );
      if (build) return this.modules.mayBeLeftOut(user) ? undefined : { ...need, build };
    }
    return undefined;
  }

  /** Returns the declarations of each name that a use spells. The other hops only tell the types of values. */
  #itemsOnTheWay(use: Use, meaning: Meaning, hops: readonly Hop[]): (readonly PlacedItem[])[] {
    if (meaning.is === "unknown" || hops.some((hop) => this.#hasRivalGlobs(hop))) return [];
    const found = meaning.is === "items" ? meaning.found : [];
    const named = hops.flatMap(({ path, name, star }) => {
      const items = star === undefined ? this.modules.outline(path)?.byName.get(name) : undefined;
      if (!items?.[0].traits.conditions || items[0] === found[0]?.item || items[0].traits.owner) return [];
      const isSpelled = use.name.split(/\W/).includes(ownName(items[0]));
      return isSpelled ? [items.map((item) => ({ file: path, item }))] : [];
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
  #needOf(items: readonly PlacedItem[], { root }: Placement): Need | undefined {
    const options: string[][] = [];
    for (const placed of items.flatMap((one) => this.#givers(one))) {
      const placement = this.modules.placement(placed.file);
      const conditions = [...(placement?.conditions ?? []), ...(placed.item.traits.conditions ?? [])];
      if (placement?.root !== root || conditions.length === 0 || this.#mayComeOtherwise(placed))
        return undefined;
      options.push(conditions);
    }
    return { at: hopTo(items[0]), options };
  }

  /** A type has a trait's method wherever it has the trait, since a default or a macro may stand in for the written one. */
  #givers({ file, item }: PlacedItem): PlacedItem[] {
    const { kind, owner = "", trait } = item.traits;
    const blocks =
      trait && kind !== "impl" ? this.modules.outline(file)?.blocks.get(typeName(trait)) : undefined;
    const own = blocks?.filter(({ traits }) => typeName(traits.owner ?? "") === typeName(owner));
    return (own?.length ? own : [item]).map((one) => ({ file, item: one }));
  }

  /** Whether a prelude, a glob or a macro may give a name in the builds that lack this declaration of it. */
  #mayComeOtherwise({ file, item }: PlacedItem): boolean {
    const { kind, owner, scope, conditions } = item.traits;
    const name = ownName(item);
    if (owner || !conditions) return false;
    if (kind === "crate") return name !== "alloc";
    const hasGlob = !!this.modules
      .outline(file)
      ?.stars.some((glob) => glob.scope === scope && glob.isConditional);
    return hasGlob || PRELUDE.has(name) || STANDARD_MACROS.has(name);
  }

  /** Returns the builds to try for code under some conditions. Each feature that those name is also tried alone. */
  #buildsFor(
    { home, root }: Placement,
    manifest: CargoManifest,
    conditions: readonly string[],
  ): readonly Build[] {
    return getOrInsert(this.#builds, `${root}\0${conditions}`, () => {
      const { files } = this.modules;
      const script = joinPath(home.folder, "build.rs");
      const hasNoFlags =
        !manifest.namesBuildScript &&
        !files.isFile(script) &&
        !enclosingFolders(script).some((folder) => files.isFolder(joinPath(folder, ".cargo")));
      const usual = buildWith("the default build", manifest, ["default"]);
      const alone = manifest.features
        .filter(([feature]) => conditions.some((condition) => condition.includes(`feature="${feature}"`)))
        .flatMap(([feature]) => [
          buildWith(`the build with only the feature ${feature}`, manifest, [feature]),
          withTests(buildWith(`the build with the feature ${feature}`, manifest, ["default", feature])),
        ]);
      // A crate may refuse some sets of features, so that they are no build at all.
      const others = files.mentions(root, "compile_error!") ? [] : [...extremeBuilds(manifest), ...alone];
      return [usual, withTests(usual), ...others].map((build) => ({ ...build, hasNoFlags }));
    });
  }
}

function optionalDependency(use: Use, meaning: Meaning, { optional }: CargoManifest): Need[] {
  const dependency = meaning.is === "outside" ? meaning.dependency : undefined;
  if (dependency?.is !== "dependency" || !optional.includes(dependency.name)) return [];
  const { manifest, name, line } = dependency;
  // An import that brings the name is a use of its own.
  if (firstName(use.name.replace(/^\{\w+\}\./, "")) !== crateName(name)) return [];
  const at = { path: manifest, name, line, view: "inside" } as const;
  return [{ at, options: [[`feature="dep:${name}"`]], isDependency: true }];
}
