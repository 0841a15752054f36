/** Places each file in its crate's tree of modules, and says which modules may see an item. */

import { basename, dirname, joinPath } from "../../../../git/path.ts";
import { Attached } from "../../../../util/attached.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import { joinNames, MEMBER_SEPARATOR } from "../../../reference.ts";
import type { ImportDestination } from "../../../resolution.ts";
import { OPAQUE } from "../../../resolution.ts";
import type { FileTree } from "../../language.ts";
import { enclosingFolders, followPath } from "../../paths.ts";
import {
  type Expansion,
  type Item,
  isInMacro,
  type RustFacts,
  type Visibility,
  WRITTEN_MARK,
} from "../facts.ts";
import { FileIndex, HAS_PATH_ATTRIBUTE } from "./file-index.ts";
import { conditionsOfCrate, isCrateRoot, libraryOf, type Package, packageOf } from "./packages.ts";

/** A file, or an inline module or a function's body in it. */
export interface Module {
  readonly file: string;
  readonly scope: string;
}

export interface Placement {
  readonly home: Package;
  /** The file at which the crate starts. */
  readonly root: string;
  readonly parent?: Module;
  /** The folder that holds the files of the modules below this one. */
  readonly folder: string;
  /** The `cfg` conditions of the file's module and of those above it, and those of its crate. */
  readonly conditions: readonly string[];
}

/** A file's facts without its uses, which are most of their size. */
export interface Outline extends Pick<RustFacts, "stars" | "expansions" | "noStd"> {
  readonly declarations: readonly Item[];
  readonly byName: ReadonlyMap<string, Item[]>;
  /** The members of all types and traits, by their own names. */
  readonly members: ReadonlyMap<string, Item[]>;
  /** The `impl` blocks of traits, each by the name of its trait and by that of its type. */
  readonly blocks: ReadonlyMap<string, Item[]>;
}

export function moduleOf(file: string, { scope = "" }: { readonly scope?: string }): Module {
  return { file, scope };
}

/** Whether a scope sees the names around it, as a function's body and the rule of a macro do. */
export function isBody({ scope }: Module): boolean {
  return scope.endsWith(")") || scope.endsWith("!");
}

/** Returns the module or the body that holds an inline module or a body. */
export function around({ file, scope }: Module): Module {
  return { file, scope: scope.slice(0, Math.max(0, scope.lastIndexOf("."))) };
}

/** Returns the module that `self` names. */
export function selfOf(module: Module): Module {
  return isBody(module) ? selfOf(around(module)) : module;
}

/** Returns an item's own conditions. One that is not known is made to differ from those of all other items. */
export function conditionsOf(file: string, { name, line, traits: { conditions = [] } }: Item): string[] {
  return conditions.map((condition) => (condition === "?" ? `${file}:${line}:${name}` : condition));
}

export class ModuleTree {
  readonly index: FileIndex;
  readonly #outlines = new Map<string, Outline | undefined>();
  readonly #placements = new Map<string, Placement | undefined>();
  readonly #placing = new Set<string>();

  constructor(readonly files: FileTree) {
    this.index = new FileIndex(files);
  }

  /** Returns `undefined` for a file that cannot be read. */
  outline(file: string): Outline | undefined {
    if (!this.#outlines.has(file)) {
      const facts = file.endsWith(".rs")
        ? (this.files.facts(file) as RustFacts | null | undefined)
        : undefined;
      this.#outlines.set(file, facts ? outlineOf(facts) : undefined);
    }
    return this.#outlines.get(file);
  }

  /** Does the same, and also returns `undefined` for a file that no crate is known to include. */
  outlineInCrate(file: string): Outline | undefined {
    return this.placement(file) && this.outline(file);
  }

  itemsNamed({ file, scope }: Module, name: string): readonly Item[] {
    const whole = joinNames(scope, name);
    this.files.onLookup?.(file, whole);
    return this.outline(file)?.byName.get(whole) ?? [];
  }

  /** Returns `undefined` for a file that no crate is known to include. */
  placement(file: string): Placement | undefined {
    if (this.#placements.has(file) || this.#placing.has(file)) return this.#placements.get(file);
    this.#placing.add(file);
    try {
      return getOrInsert(this.#placements, file, () => this.#place(file));
    } finally {
      this.#placing.delete(file);
    }
  }

  /** Whether a macro writes a module, or an attribute of an inline module around it may rewrite its items. */
  mayBeRewritten({ file, scope }: Module): boolean {
    const isAround = (expansion: Expansion): boolean =>
      expansion.macro === "?" && !expansion.owner && `${scope}.`.startsWith(`${expansion.scope}.`);
    return isInMacro(scope) || (!!scope && !!this.outline(file)?.expansions.some(isAround));
  }

  /** Whether a macro, or an inner attribute whose condition is not kept, may leave a module out of a build. */
  mayBeLeftOut(module: Module): boolean {
    for (let at: Module | undefined = module; at; at = this.parentOf(at))
      if (this.files.mentions(at.file, "#![cfg(")) return true;
    return this.mayBeRewritten(module);
  }

  /** Returns the module that `super` names. */
  parentOf(module: Module): Module | undefined {
    const own = selfOf(module);
    const parent = own.scope ? around(own) : this.placement(own.file)?.parent;
    return parent && selfOf(parent);
  }

  /** Finds the file of a module that `file` declares with `mod name;`. */
  fileOf(file: string, { name, traits }: Item): ImportDestination {
    const folder = this.placement(file)?.folder;
    if (folder === undefined || traits.file === "?" || name.includes(")")) return OPAQUE;
    const stem = joinPath(folder, name.replaceAll(".", "/").replaceAll("r#", ""));
    const written = traits.file && followPath(traits.scope ? dirname(stem) : dirname(file), traits.file);
    if (written === undefined) return OPAQUE;
    const candidates = written ? [written] : [`${stem}.rs`, `${stem}/mod.rs`];
    const path = candidates.find((candidate) => this.files.entry(candidate));
    if (path === undefined) return { is: "nowhere", candidates };
    return this.files.isFile(path) ? { is: "module", path, files: [path] } : OPAQUE;
  }

  /** Whether code in `user` may name an item that `owner` declares. */
  isVisible(visibility: Visibility | undefined, owner: Module, user: Module): boolean {
    if (visibility === "pub" || (owner.file === user.file && !owner.scope)) return true;
    const [theirs, ours] = [this.placement(owner.file), this.placement(user.file)];
    if (!theirs || !ours) return true;
    // Several tests or programs may include one file, which is placed in only the first of them.
    if (theirs.root !== ours.root)
      return theirs.root !== libraryOf(theirs.home) || this.#takesIn(ours.root, owner.file);
    const limit = visibility === "super" ? this.parentOf(owner) : selfOf(owner);
    if (visibility === "crate" || !limit) return true;
    for (let at: Module | undefined = selfOf(user); at; at = this.parentOf(at))
      if (at.file === limit.file && at.scope === limit.scope) return true;
    return false;
  }

  /** Whether a crate's root makes a file, or a module above that file, its own by a `#[path]`. */
  #takesIn(root: string, file: string): boolean {
    return !!this.outline(root)?.declarations.some((item) => {
      const found = item.traits.file ? this.fileOf(root, item) : OPAQUE;
      if (found.is !== "module") return false;
      return found.path === file || file.startsWith(found.path.replace(/(\/mod)?\.rs$/, "/"));
    });
  }

  /** Whether an item is built only for the tests of its library, and `user` is sure to be in another crate. */
  isKeptForTests({ traits }: Item, owner: Module, user: Module): boolean {
    if (!traits.conditions?.includes("test")) return false;
    const [theirs, ours] = [this.placement(owner.file), this.placement(user.file)];
    if (!theirs || !ours || theirs.root !== libraryOf(theirs.home)) return false;
    // A crate may include the library's file as its own, if it starts in the same folder or names the file's path.
    return (
      dirname(theirs.root) !== dirname(ours.root) &&
      this.index.filesWith([ours.home], HAS_PATH_ATTRIBUTE).length === 0
    );
  }

  #place(file: string): Placement | undefined {
    const home = packageOf(this.files, file);
    if (isCrateRoot(home, file))
      return { home, root: file, folder: dirname(file), conditions: conditionsOfCrate(home, file) };
    const stem = basename(file) === "mod.rs" ? dirname(file) : file.slice(0, -".rs".length);
    const name = basename(stem);
    for (const parent of this.#possibleParents(home, stem)) {
      const placement = parent === file ? undefined : this.placement(parent);
      const [item, ...others] =
        (placement &&
          this.outline(parent)?.declarations.filter((item) => {
            // Without a `path` attribute, a module's file is named after it.
            const mayFit = item.traits.file || (item.traits.file === "" && item.name.endsWith(name));
            const found = mayFit && this.fileOf(parent, item);
            return found && found.is === "module" && found.path === file;
          })) ??
        [];
      if (!placement || !item) continue;
      const ownsFolder = item.traits.file || basename(file) === "mod.rs";
      const folder = ownsFolder ? dirname(file) : file.slice(0, -".rs".length);
      // A file that is declared for several builds has a condition that is not known.
      const conditions = [
        ...placement.conditions,
        ...(others.length > 0 ? [`${file}:any`] : conditionsOf(parent, item)),
      ];
      return { ...placement, parent: moduleOf(parent, item.traits), folder, conditions };
    }
    return undefined;
  }

  /** Yields the files that may declare the module whose path is `stem`, the likeliest first. */
  *#possibleParents(home: Package, stem: string): Generator<string> {
    for (const folder of enclosingFolders(stem)) {
      if (folder.length < home.folder.length) break;
      const usual = [
        `${folder}.rs`,
        ...["mod.rs", "lib.rs", "main.rs"].map((name) => joinPath(folder, name)),
      ];
      yield* usual.filter((path) => this.files.isFile(path));
      const roots = this.files
        .list(folder)
        .files.map((name) => joinPath(folder, name))
        .filter((path) => !usual.includes(path) && isCrateRoot(home, path));
      this.files.prefetch(roots);
      for (const root of roots) if (this.files.mentions(root, `mod ${basename(stem)}`)) yield root;
    }
    yield* this.index.filesWith([home], HAS_PATH_ATTRIBUTE);
  }
}

const outlines = new Attached<RustFacts, Outline>();

function outlineOf(facts: RustFacts): Outline {
  const known = outlines.get(facts);
  if (known) return known;
  const { declarations, stars, expansions, noStd } = facts;
  const blocks = new Map<string, Item[]>();
  for (const item of declarations)
    for (const word of item.traits.kind === "impl"
      ? new Set(/impl (\S+) for (\S+)$/.exec(item.name)?.slice(1))
      : [])
      getOrInsert(blocks, word, () => []).push(item);
  const outline = {
    blocks,
    declarations,
    stars,
    expansions,
    noStd,
    byName: indexBy(declarations, ({ name }) => name),
    members: indexBy(
      declarations.filter(
        ({ name, traits }) =>
          name.includes(MEMBER_SEPARATOR) && !name.includes(WRITTEN_MARK) && traits.kind !== "field",
      ),
      ({ name }) => name.slice(name.lastIndexOf(MEMBER_SEPARATOR) + 1),
    ),
  };
  outlines.set(facts, outline);
  return outline;
}

/** Most names have one item. A list that is made with it is far smaller than one that has grown to hold it. */
function indexBy(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const index = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!index.get(key)?.push(item)) index.set(key, [item]);
  }
  return index;
}
