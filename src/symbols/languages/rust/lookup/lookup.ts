/** Answers the judge's questions about one tree: what a use names, what type a value has, and whether that fits. */

import { siteLine, type Use } from "../../../facts.ts";
import { firstName, MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import type { Hop } from "../../../resolution.ts";
import type { FileTree } from "../../language.ts";
import { needLackingFeature } from "../builds.ts";
import { circumstancesOf, INPUT_MARK, isInMacro } from "../facts.ts";
import { Bounds } from "./bounds.ts";
import { BuildAccess, type UnmetNeed } from "./build-access.ts";
import { ChainFollower, type Found, NOTHING } from "./chain-follower.ts";
import { Derives, type UnmetDerive } from "./derives.ts";
import { type Items, type PlacedItem, type Space, type Type, UNKNOWN } from "./meaning.ts";
import { around, type Module, moduleOf } from "./module-tree.ts";
import { refusesValue } from "./operands.ts";
import { featuresIn } from "./packages.ts";
import type { PathLookup } from "./paths.ts";
import { RepeatedImports } from "./repeated-imports.ts";
import { Rivals, uniqueNameOf } from "./rivals.ts";
import { StdAccess } from "./std-access.ts";

/** A type, with the declarations that were read to find it. */
export interface Typed {
  readonly type: Type;
  readonly hops: readonly Hop[];
}

export class RustLookup {
  readonly #chains: ChainFollower;
  readonly #paths: PathLookup;
  readonly #builds: BuildAccess;

  constructor(files: FileTree) {
    this.#chains = new ChainFollower(files);
    this.#paths = this.#chains.paths;
    this.#builds = new BuildAccess(this.#paths.modules);
  }

  /** Returns what a use names. */
  find(path: string, use: Use): Found {
    const module = this.#start(path, use);
    const evaluation = module && this.#paths.expansions.evaluationIn(path, use.within ?? "");
    const isFirst = circumstancesOf(use).includes("first");
    const isLone =
      !!use.within?.endsWith("!") &&
      !use.call &&
      (!use.given || isFirst) &&
      use.space !== "macro" &&
      !use.implementer &&
      !/[.:]/.test(use.name);
    // In a macro's input, a name alone may be that of a type, a field, a method or a new item.
    const isLoose =
      evaluation === "paths"
        ? use.space !== "macro" && !/^\w+(\.\w+)+$/.test(use.name)
        : isLone && evaluation !== "names" && (evaluation !== "rest" || isFirst);
    if (!module || isLoose) return NOTHING;
    const isOpen = isLone || evaluation === "paths";
    const space = (use.space ?? (isOpen ? "any" : use.call ? "call" : "value")) as Space;
    let meaning =
      space === "import"
        ? this.#paths.imported(module, use.name, space)
        : this.#chains.follow(module, use.name, evaluation === "paths" && space === "value" ? "any" : space);
    if (meaning.is === "missing" && !use.space && !use.into) {
      // A struct whose fields have names is no value, but is still what the use means. A macro may take any type.
      const type = this.#chains.follow(module, use.name, "type");
      if (type.is === "items" && (type.found[0].item.traits.kind === "struct" || isInMacro(use.within)))
        meaning = type;
    }
    const isUnsure =
      meaning.is === "missing"
        ? this.#paths.expansions.mayImport(path, use.within ?? "", firstName(use.name))
        : evaluation === "paths";
    return { meaning: isUnsure ? UNKNOWN : meaning, hops: this.#paths.hops };
  }

  /** Tells that a verdict would change if the type gained or lost any field, variant or required method. */
  relyOnMemberList({ file, item }: PlacedItem): void {
    this.#paths.modules.files.onLookup?.(file, item.name + MEMBER_SEPARATOR);
  }

  /** Whether the compiler reads the code that has a use. */
  isCompiled(path: string, use: Use): boolean {
    return !!this.#start(path, use);
  }

  /** Whether a use in the input of a macro is written out as it stands, with no brackets added. */
  isPlainInput(path: string, { within = "" }: Use): boolean {
    const evaluation = this.#paths.expansions.evaluationIn(path, within);
    return !/\w!/.test(within) && (evaluation === "names" || evaluation === "rest");
  }

  /** Whether no build has a use, because it needs a feature that its package does not have. */
  isNeverBuilt(path: string, { conditions = [] }: Use): boolean {
    const { modules } = this.#paths;
    const placement = modules.placement(path);
    const all = [...(placement?.conditions ?? []), ...conditions];
    const settings = placement && all.length > 0 && featuresIn(modules.files, placement.home);
    return !!settings && needLackingFeature(settings, all);
  }

  /** Returns the type of a value, if the source tells. */
  typeOf(path: string, value: Reference): Typed | undefined {
    const module = this.#start(path, value);
    const isCode = module && this.#paths.expansions.evaluationIn(path, value.within ?? "") !== "paths";
    const type = isCode && this.#chains.valueOf(this.#chains.follow(module, value.name, "value"));
    return type ? { type, hops: this.#paths.hops } : undefined;
  }

  /** Returns the type of a parameter, for the type through which its function was reached. */
  parameterOf(placed: PlacedItem, written: Reference, callee: Items): Typed | undefined {
    this.#paths.hops = [];
    const type = this.#chains.members.types.takenBy(placed, written.name, callee);
    return type && { type, hops: this.#paths.hops };
  }

  /** Whether code in `path` is sure to be refused one type for another. The hops are the `impl` blocks that count. */
  compare(path: string, wanted: Type, given: Type): { isRefused: boolean; hops: readonly Hop[] } {
    this.#paths.hops = [];
    const bounds = new Bounds(this.#chains.members, path);
    return { isRefused: refusesValue(wanted, given, bounds), hops: this.#paths.hops };
  }

  /** Returns a derive that asks of a field a trait which its type is sure to lack. */
  unmetDerive(path: string, use: Use, field: string): UnmetDerive | undefined {
    const module = this.#start(path, use);
    return module && new Derives(this.#paths, this.#chains.members).unmetBy(module, field);
  }

  /** Returns the function that holds an `.await`, if that is sure not to be `async`. */
  blockingFunction(path: string, use: Use): PlacedItem | undefined {
    const { modules } = this.#paths;
    const { given, sites } = use;
    // A macro may put its input in an async block.
    if (!given || !this.#start(path, use) || modules.mayBeRewritten(moduleOf(path, { scope: use.within })))
      return undefined;
    const item = modules
      .itemsNamed(moduleOf(path, { scope: given.within }), given.name)
      .findLast(({ line, traits }) => traits.kind === "function" && line <= siteLine(sites[0]));
    const result = item?.signatures?.[0].returns?.name;
    return item && result !== undefined && !result.startsWith("{future}") ? { file: path, item } : undefined;
  }

  /** Returns the root of the crate, if it has a build in which a use cannot reach `std` or the macro `name`. */
  rootLacking(path: string, use: Use, name: string): string | undefined {
    const module = this.#start(path, use);
    return module && new StdAccess(this.#paths).rootLacking(module, name, use.conditions ?? []);
  }

  /** Returns what a use needs and some build leaves out, although that build has the use. */
  leftOutFor(path: string, use: Use, found: Found): UnmetNeed | undefined {
    return this.#builds.leftOutFor(moduleOf(path, { scope: use.within }), use, found);
  }

  /** Returns a member or an `impl` of another module that repeats this one, or a namesake where either is an import. */
  rivalOf(placed: PlacedItem): PlacedItem | undefined {
    this.#chains.trim();
    return uniqueNameOf(placed.item)
      ? new Rivals(this.#paths, this.#chains.members.impls).of(placed)
      : new RepeatedImports(this.#paths).of(placed);
  }

  /** Whether the code at a use may do what only some may do with a sealed type. */
  mayUnseal(path: string, { within }: Use, { file, item: { traits } }: PlacedItem): boolean {
    const visibility = traits.sealed === "private" ? undefined : (traits.sealed ?? "pub");
    return this.#paths.modules.isVisible(
      visibility,
      moduleOf(file, traits),
      moduleOf(path, { scope: within }),
    );
  }

  /** Returns the module in which a reference is looked up, or `undefined` if the compiler may never look it up. */
  #start(file: string, { within = "" }: Reference): Module | undefined {
    const paths = this.#paths;
    paths.hops = [];
    this.#chains.trim();
    if (!paths.modules.placement(file) || !paths.expansions.evaluationIn(file, within)) return undefined;
    let module = moduleOf(file, { scope: within });
    // The input of a macro declares nothing, so its lookups are shared with the code around it.
    while (module.scope.endsWith(INPUT_MARK)) module = around(module);
    return module;
  }

  /** Whether a trait of a dependency may be in scope somewhere in a file. */
  mayHaveForeignTrait(file: string): boolean {
    return this.#chains.members.traits.mayHaveForeign({ user: { file, scope: "" } });
  }

  /** Whether no dependency from outside the repository can be the one that has a method. */
  isSelfContained(file: string): boolean {
    return this.#chains.members.impls.isSelfContained(file);
  }
}
