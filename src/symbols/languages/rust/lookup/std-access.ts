/** Tells when a library with `#![no_std]` is sure to lack `std`, or one of its macros, at some place. */
import { type Build, extremeBuilds, holdIn } from "../builds.ts";
import type { Item } from "../facts.ts";
import { UNKNOWN } from "./meaning.ts";
import type { Module } from "./module-tree.ts";
import { featuresIn, libraryOf } from "./packages.ts";
import type { PathLookup } from "./paths.ts";

export class StdAccess {
  constructor(private readonly paths: PathLookup) {}

  /** Returns the crate's root if some build compiles code under `conditions` and lacks `name`: `std`, or else a macro. */
  rootLacking(module: Module, name: string, conditions: readonly string[]): string | undefined {
    const { modules } = this.paths;
    const placement = modules.placement(module.file);
    const noStd = placement && modules.outline(placement.root)?.noStd;
    if (!noStd || placement.root !== libraryOf(placement.home)) return undefined;
    const settings = featuresIn(modules.files, placement.home);
    if (!settings) return undefined;
    const root = { file: placement.root, scope: "" };
    const needed = [...noStd.conditions, ...placement.conditions, ...conditions];
    const isRefused = extremeBuilds(settings).some(
      (build) =>
        holdIn(build, needed) &&
        !this.#givers(root, name).some(({ traits }) => mayHold(build, traits.conditions)),
    );
    // A crate may refuse some sets of features, so that they are no build at all.
    const mayBeNoBuild =
      isRefused &&
      needed.some((condition) => condition.includes("feature")) &&
      modules.files.mentions(root.file, "compile_error!");
    return isRefused &&
      !mayBeNoBuild &&
      !modules.mayBeLeftOut(module) &&
      !this.#mayBeInScope(module, root, name)
      ? root.file
      : undefined;
  }

  /** Returns the items of the root that may give the name to the whole crate. */
  #givers(root: Module, name: string): readonly Item[] {
    const { modules } = this.paths;
    if (name === "std") return modules.itemsNamed(root, name);
    const crates = modules.outline(root.file)?.declarations.filter(({ traits }) => traits.kind === "crate");
    return (crates ?? [])
      .flatMap((item) => modules.itemsNamed(root, item.name))
      .filter(({ alias, traits }) => {
        if (!traits.open || alias?.name === "{extern}.core") return false;
        return alias?.name !== "{extern}.alloc" || name === "vec" || name === "format";
      });
  }

  /** Whether an import, a glob, a macro of the repository or what a macro writes may give the name. */
  #mayBeInScope(module: Module, root: Module, name: string): boolean {
    const { paths } = this;
    if (["std", "alloc"].some((crate) => paths.inScope(root, crate, "type") === UNKNOWN)) return true;
    if (name !== "std")
      return (
        !!paths.inScope(module, name, "macro") ||
        paths.expansions.macrosNamed(module.file, name)?.length !== 0
      );
    // The root's own items of that name have been ruled out.
    const isAbsent = (from: Module): boolean => {
      paths.hops = [];
      const meaning = paths.inScope(from, name, "type");
      const first = paths.hops.find(({ star }) => star === undefined);
      return !meaning || (meaning !== UNKNOWN && first?.path === root.file && first.name === name);
    };
    return !isAbsent(module) || !isAbsent(root);
  }
}

function mayHold(build: Build, conditions: readonly string[] | undefined): boolean {
  return holdIn(build, conditions) !== false;
}
