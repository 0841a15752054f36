/** Tells when a build that has some code is sure to lack an item or a dependency which that code names. */
import { joinPath } from "../../../../git/path.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import type { Use } from "../../../facts.ts";
import { enclosingFolders } from "../../paths.ts";
import { type Build, buildWith, extremeBuilds, holdIn, needLackingFeature, withTests } from "../builds.ts";
import { isInMacro } from "../facts.ts";
import type { CargoFeatures } from "../manifest.ts";
import type { Found } from "./chain-follower.ts";
import { MACRO_WORD } from "./file-index.ts";
import type { Module, ModuleTree } from "./module-tree.ts";
import { type BuildNeed, Needs } from "./needs.ts";
import { featuresIn, manifestPath, type Package } from "./packages.ts";

export interface UnmetNeed extends BuildNeed {
  readonly build: Build;
  /** The path of the manifest that has the features. */
  readonly manifest: string;
}

export class BuildAccess {
  readonly #builds = new Map<string, readonly Build[]>();

  constructor(private readonly modules: ModuleTree) {}

  leftOutFor(user: Module, use: Use, found: Found): UnmetNeed | undefined {
    const placement = this.modules.placement(user.file);
    if (!placement?.home.manifest || isInMacro(user.scope)) return undefined;
    const given = [...placement.conditions, ...(use.conditions ?? [])];
    for (const need of new Needs(this.modules, placement, given).of(use, found)) {
      const settings = featuresIn(this.modules.files, placement.home);
      if (!settings) return undefined;
      // A build script may turn on a feature that the manifest does not list.
      const isLacked = (build: Build, option: readonly string[]): boolean =>
        holdIn(build, option) === false &&
        (need.is === "dependency"
          ? !build.isTest
          : !!build.hasNoFlags || !needLackingFeature(settings, option));
      const build = this.#buildsFor(placement.home, settings, given).find(
        (one) => holdIn(one, given) && need.options.every((option) => isLacked(one, option)),
      );
      if (!build) continue;
      const manifest = manifestPath(placement.home.folder);
      return this.modules.mayBeLeftOut(user) ? undefined : { ...need, build, manifest };
    }
    return undefined;
  }

  /** Returns the builds to try for code under some conditions. Each feature that those name is also tried alone. */
  #buildsFor(home: Package, settings: CargoFeatures, conditions: readonly string[]): readonly Build[] {
    return getOrInsert(this.#builds, `${home.folder}\0${conditions}`, () => {
      const usual = buildWith("the default build", settings, ["default"]);
      const alone = settings.features
        .filter(([feature]) => conditions.some((condition) => condition.includes(`feature="${feature}"`)))
        .flatMap(([feature]) => [
          buildWith(`the build with only the feature ${feature}`, settings, [feature]),
          withTests(buildWith(`the build with the feature ${feature}`, settings, ["default", feature])),
        ]);
      // A package may refuse some sets of features. Only a default that turns some on is then sure to be a build.
      const mayRefuse = this.modules.index.filesWith([home], `compile_error${MACRO_WORD}`).length > 0;
      if (mayRefuse && usual.features.size === 1) return [];
      // A package that depends on itself does so to turn on features for its tests.
      const knowsTests = !home.manifest?.paths.some(([, folder]) => /^\.\/?$/.test(folder));
      const hasNoFlags = !this.#maySetFlags(home);
      return [usual, withTests(usual), ...(mayRefuse ? [] : [...extremeBuilds(settings), ...alone])]
        .filter(({ isTest }) => knowsTests || !isTest)
        .map((build) => ({ ...build, hasNoFlags }));
    });
  }

  /** Whether a build script or Cargo's configuration may set names for `cfg`. */
  #maySetFlags({ folder, manifest }: Package): boolean {
    const { files } = this.modules;
    const script = joinPath(folder, "build.rs");
    return (
      !!manifest?.namesBuildScript ||
      files.isFile(script) ||
      enclosingFolders(script).some((above) => files.isFolder(joinPath(above, ".cargo")))
    );
  }
}
