/** Looks names up in modules: among their items, through their imports and globs, and in the crates around them. */
import { joinPath } from "../../../../git/path.ts";
import { joinNames } from "../../../reference.ts";
import type { Hop } from "../../../resolution.ts";
import type { Glob, Item } from "../facts.ts";
import { Expansions } from "./expansions.ts";
import {
  hopTo,
  inAllTwins,
  isSameItem,
  type Meaning,
  type PlacedItem,
  type Space,
  typeNamed,
  UNKNOWN,
  undeclared,
} from "./meaning.ts";
import { around, isBody, type Module, type ModuleTree, moduleOf, selfOf } from "./module-tree.ts";
import { findDependency, libraryOf, localDependency } from "./packages.ts";
import { ALLOCATED, NUMBERS, PRELUDE, STANDARD_CRATES, STANDARD_MACROS } from "./standard-names.ts";
import { WrittenItems } from "./written-items.ts";

/** Bounds one lookup, since globs may lead to each other in very many ways. */
const STEPS_MAX = 4096;
const SPACES = ["type", "value", "macro"] as const;

export class PathLookup {
  /** The declarations that the current lookup has gone through. */
  hops: Hop[] = [];
  readonly expansions: Expansions;
  readonly written: WrittenItems;
  /** The imports and globs that are being followed. None of them can lead through itself. */
  readonly #following = new Set<unknown>();
  readonly #globs = new Map<string, Meaning>();
  #steps = 0;

  constructor(readonly modules: ModuleTree) {
    this.expansions = new Expansions(modules);
    this.written = new WrittenItems(modules, this.expansions);
  }

  /** Runs a lookup whose hops are no part of the answer. */
  aside<Result>(lookup: () => Result): Result {
    const { length } = this.hops;
    const result = lookup();
    this.hops.length = length;
    return result;
  }

  pass(placed: PlacedItem): void {
    this.hops.push(hopTo(placed));
  }

  /** Looks up the first name of a path. `leads` is set when more names follow. */
  first(module: Module, name: string, space: Space, leads: boolean): Meaning {
    const { modules } = this;
    const placement = modules.placement(module.file);
    if (!placement) return UNKNOWN;
    const root = { file: placement.root, scope: "" };
    if (name === "self") return { is: "module", module: selfOf(module) };
    if (name === "super") return this.inModule(module, name, space, module);
    if (name === "crate") return { is: "module", module: root };
    let isSure = true;
    for (let at = module; ; at = around(at)) {
      const found = this.#find(at, name, space, [module]);
      if (found && found !== UNKNOWN) return found;
      if (found && modules.itemsNamed(at, name).length > 0) return found;
      isSure &&= !found;
      if (!isBody(at)) break;
    }
    if (space === "macro")
      return this.#macro(root, name) ?? (isSure ? undeclared(name, module.file) : UNKNOWN);
    const crate = space === "value" || space === "call" ? undefined : this.crate(module, name);
    if (crate && crate.is !== "missing" && (crate !== UNKNOWN || leads)) return crate;
    if (NUMBERS.has(name)) return { is: "type", type: typeNamed(name) };
    const isLater =
      /^(TryFrom|TryInto|FromIterator)$/.test(name) && /^201/.test(placement.home.manifest?.edition ?? "");
    const isAllocated =
      ALLOCATED.has(name) && modules.outline(placement.root)?.noStd?.conditions.length === 0;
    if (PRELUDE.has(name) && !isLater && !isAllocated)
      return { is: "outside", path: `std.${name}`, isPrelude: isSure };
    if (!isSure) return UNKNOWN;
    if (space === "import" && !leads) return this.#macro(root, name) ?? crate ?? UNKNOWN;
    return crate && leads && /^[a-z]/.test(name) ? crate : undeclared(name, module.file);
  }

  /** Looks a name up among the items, imports and globs in scope. Returns `undefined` if none of them can give it. */
  inScope(module: Module, name: string, space: Space): Meaning | undefined {
    const found = this.#find(module, name, space, [module]);
    return found ?? (isBody(module) ? this.inScope(around(module), name, space) : undefined);
  }

  /** Looks up a name that follows `::`, or that is no item in scope. */
  crate(module: Module, name: string, declaredOnly = false): Meaning {
    const placement = this.modules.placement(module.file);
    if (!placement) return UNKNOWN;
    const { home, root, folder } = placement;
    const top = { file: root, scope: "" };
    const isAtRoot = this.modules.itemsNamed(top, name).some(({ traits }) => traits.kind === "crate");
    const named = isAtRoot && !declaredOnly ? this.#find(top, name, "type", [module]) : undefined;
    if (named) return named;
    if (STANDARD_CRATES.has(name)) return { is: "outside", path: "std" };
    const dependency = findDependency(home, name);
    const local =
      dependency.is === "dependency" ? localDependency(this.modules.files, home, dependency.name) : home;
    const isOwn = local === home && home.manifest?.library?.name === name;
    const library = local && (isOwn || local !== home) ? libraryOf(local) : undefined;
    if (library !== undefined)
      return this.modules.files.isFile(library)
        ? { is: "module", module: { file: library, scope: "" } }
        : UNKNOWN;
    if (dependency.is === "dependency") return { is: "outside", path: name, dependency };
    if (dependency.is !== "nowhere") return UNKNOWN;
    const candidates = [`${name}.rs`, `${name}/mod.rs`].map((path) => joinPath(folder, path));
    return { is: "missing", target: { is: "nowhere", candidates, from: module.file, specifier: `.${name}` } };
  }

  /** Looks up a name after a module's, for code in `user`. */
  inModule(module: Module, name: string, space: Space, user: Module): Meaning {
    if (name === "self") return { is: "module", module };
    if (name === "super") {
      const parent = this.modules.parentOf(module);
      // Above a module that a macro writes is whichever module invokes the macro.
      const rule =
        parent?.file === module.file && /(\w+)!/.exec(module.scope.slice(parent.scope.length))?.[1];
      if (rule && !this.expansions.isInvokedOnlyIn(parent, rule)) return UNKNOWN;
      return parent ? { is: "module", module: parent } : UNKNOWN;
    }
    const mayBeMacro = space === "macro" || space === "import";
    return (
      this.#find(module, name, space, [user]) ??
      (mayBeMacro ? this.#macro(module, name) : undefined) ??
      undeclared(joinNames(module.scope, name), module.file)
    );
  }

  /** Does the same after the name of twin modules. */
  inTwins(modules: readonly Module[], name: string, space: Space, user: Module): Meaning {
    return inAllTwins(modules.map((module) => this.inModule(module, name, space, user))) ?? UNKNOWN;
  }

  /** Follows the path of an import or a glob, which leads through modules and perhaps an enum. */
  imported(module: Module, path: string, space: Space): Meaning {
    const names = path.split(".");
    const spaceAt = (index: number): Space => (index === names.length - 1 ? space : "type");
    let index = names[0].startsWith("{") ? 1 : 0;
    const placement = this.modules.placement(module.file);
    if (!placement || !names[index]) return UNKNOWN;
    // In the 2015 edition, an import starts at the root of the crate.
    const isFromRoot = (placement.home.manifest ?? { edition: "2015" }).edition === "2015";
    const root = { file: placement.root, scope: "" };
    let found =
      (isFromRoot &&
      names[0] !== "{extern}" &&
      (index === 1 || this.modules.itemsNamed(root, names[0]).length > 0)
        ? this.#find(root, names[index], spaceAt(index), [module])
        : undefined) ??
      (index === 1
        ? this.crate(module, names[1], names[0] === "{extern}")
        : this.first(module, names[0], spaceAt(0), names.length > 1));
    while (++index < names.length) {
      if (found.is === "module") found = this.inModule(found.module, names[index], spaceAt(index), module);
      else if (found.is === "twins")
        found = this.inTwins(found.modules, names[index], spaceAt(index), module);
      else if (found.is === "outside") found = { ...found, path: `${found.path}.${names[index]}` };
      else if (found.is !== "missing") {
        const name = names[index];
        const owner = enumOf(found);
        found = owner
          ? (this.#variant(owner, name) ?? undeclared(`${owner.item.name}:${name}`, owner.file))
          : UNKNOWN;
      }
    }
    return found;
  }

  #variant({ file, item }: PlacedItem, name: string): Meaning | undefined {
    const items = this.modules.itemsNamed({ file, scope: "" }, `${item.name}:${name}`);
    const found = items.filter(({ traits }) => traits.kind === "variant").map((item) => ({ file, item }));
    if (found.length === 0) return undefined;
    this.pass(found[0]);
    return { is: "items", found };
  }

  /** A macro may be in scope by its place in the text or by `#[macro_use]`, so any of that name will do. */
  #macro(module: Module, name: string): Meaning | undefined {
    if (STANDARD_MACROS.has(name)) return UNKNOWN;
    const found = this.expansions.macrosNamed(module.file, name);
    if (found?.length) {
      this.pass(found[0]);
      return { is: "items", found };
    }
    const outline = this.modules.outline(module.file);
    const mayImport = outline?.declarations.some(({ traits }) => traits.kind === "crate" && traits.open);
    return !found || !outline || mayImport ? UNKNOWN : undefined;
  }

  /** Returns `undefined` when the module is sure to have no such name that all of `users` may see. */
  #find(module: Module, name: string, space: Space, users: readonly Module[]): Meaning | undefined {
    if (space === "import" || space === "any") {
      let failure: Meaning | undefined;
      for (const each of SPACES) {
        const found = this.#find(module, name, each, users);
        if (found && found !== UNKNOWN && found.is !== "missing") return found;
        if (failure !== UNKNOWN) failure = found ?? failure;
      }
      return failure;
    }
    const { modules } = this;
    const outline = modules.outline(module.file);
    if (this.#following.size === 0) this.#steps = 0;
    if (!outline || ++this.#steps > STEPS_MAX) return UNKNOWN;
    const isSeen = ({ visibility }: Pick<Glob, "visibility">): boolean =>
      users.every((user) => modules.isVisible(visibility, module, user));
    const items = modules
      .itemsNamed(module, name)
      .filter((item) => isSeen(item.traits) && !modules.isKeptForTests(item, module, users[0]));
    const own = items.length > 0 ? this.#among(module, items, space) : undefined;
    // A glob for other builds may bring one more twin.
    if (own?.is === "twins" && outline.stars.some(({ isConditional }) => isConditional)) return UNKNOWN;
    if (own) return own;
    const doubted: Hop[] = [];
    for (const glob of outline.stars) {
      // `use name::*` cannot be what brings the module `name`.
      const isCircular = glob.module === name && space === "type";
      if ((glob.scope ?? "") !== module.scope || !isSeen(glob) || isCircular) continue;
      const { length } = this.hops;
      this.hops.push({
        path: module.file,
        name,
        line: glob.line,
        view: glob.visibility ? "outside" : "inside",
        star: glob.module,
      });
      const found = this.#follow(glob, () => this.#throughGlob(module, glob, name, space, users));
      if (found && found !== UNKNOWN)
        return glob.isConditional && this.#hasRival(module, glob, found, name, space, users)
          ? UNKNOWN
          : found;
      const way = this.hops.splice(length);
      if (found) doubted.push(...way);
    }
    // These globs may bring the name, so it may be lost with them.
    this.hops.push(...doubted);
    if (doubted.length > 0) return UNKNOWN;
    const writers = outline.expansions.filter(
      (expansion) =>
        (expansion.scope ?? "") === module.scope &&
        !(expansion.owner && expansion.macro && expansion.macro !== "?") &&
        this.expansions.mayDefine(module.file, expansion, name, false),
    );
    if (writers.length === 0) return undefined;
    const { meaning, grounds } = this.written.find(writers, module, name, space);
    for (const placed of grounds) this.pass(placed);
    return meaning;
  }

  /** Whether a glob for other builds brings another item of the same name. */
  #hasRival(
    module: Module,
    glob: Glob,
    found: Meaning,
    name: string,
    space: Space,
    users: readonly Module[],
  ): boolean {
    return !!this.modules.outline(module.file)?.stars.some((other) => {
      if (other === glob || !other.isConditional || other.scope !== glob.scope) return false;
      const rival = this.aside(() =>
        this.#follow(other, () => this.#throughGlob(module, other, name, space, users)),
      );
      return found.is === "items" && rival?.is === "items" && !isSameItem(found.found[0], rival.found[0]);
    });
  }

  #throughGlob(
    module: Module,
    glob: Glob,
    name: string,
    space: Space,
    users: readonly Module[],
  ): Meaning | undefined {
    const key = `${module.file}\0${module.scope}\0${glob.module}`;
    const source = this.#globs.get(key) ?? this.aside(() => this.imported(module, glob.module, "type"));
    if (source.is === "module") this.#globs.set(key, source);
    if (source.is === "module") return this.#find(source.module, name, space, [...users, module]);
    if (source.is === "twins")
      return inAllTwins(source.modules.map((twin) => this.#find(twin, name, space, [...users, module])));
    if (source.is === "missing" && glob.module === name) return undefined;
    const owner = enumOf(source);
    if (owner) return this.#variant(owner, name);
    const isTraits = source.is === "outside" && source.path === "std.io.prelude";
    return isTraits && !/^(Read|Write|BufRead|Seek)$/.test(name) ? undefined : UNKNOWN;
  }

  #follow(link: unknown, lookup: () => Meaning | undefined): Meaning | undefined {
    if (this.#following.has(link)) return undefined;
    this.#following.add(link);
    try {
      return lookup();
    } finally {
      this.#following.delete(link);
    }
  }

  /** Chooses among a module's items of one name. Where builds differ in what it means, it is not known. */
  #among(module: Module, items: readonly Item[], space: Space): Meaning | undefined {
    const { file } = module;
    const defined = items.filter((item) => !item.alias && fills(item, space)).map((item) => ({ file, item }));
    const meanings = defined.length > 0 ? [this.#definition(defined)] : [];
    if (defined.some(({ item }) => !item.traits.conditions)) return meanings[0];
    for (const item of items) {
      const path = item.alias?.name;
      if (path === undefined || (item.traits.kind === "crate" && space !== "type")) continue;
      const { length } = this.hops;
      this.pass({ file, item });
      const found = this.#follow(item, () => {
        const meaning = this.imported(module, path, space);
        const isOther =
          meaning.is === "missing" &&
          this.aside(() => this.imported(module, path, "import")).is !== "missing";
        return isOther || (/^(module|twins)$/.test(meaning.is) && space !== "type") ? undefined : meaning;
      });
      if (found) meanings.push(found);
      else this.hops.length = length;
    }
    const [one, ...others] = meanings;
    const isAgreed = others.every(
      (other) => one.is === "outside" && other.is === "outside" && one.path === other.path,
    );
    return isAgreed ? one : UNKNOWN;
  }

  #definition(found: readonly PlacedItem[]): Meaning {
    const [declared] = found;
    const { file, item } = declared;
    const isModule = item.traits.kind === "module";
    const source = isModule && item.traits.file !== undefined ? this.modules.fileOf(file, item) : undefined;
    if (source?.is === "module") this.hops.push({ path: source.path, name: "", line: 1, view: "outside" });
    this.pass(declared);
    if (!isModule) return { is: "items", found };
    if (found.length > 1) return this.#twins(found);
    if (!source) return { is: "module", module: moduleOf(file, { scope: item.name }), declared };
    if (source.is === "module") return { is: "module", module: { file: source.path, scope: "" } };
    return source.is === "nowhere"
      ? { is: "missing", target: { ...source, from: file, specifier: `self::${item.name}` } }
      : UNKNOWN;
  }

  #twins(declared: readonly PlacedItem[]): Meaning {
    const modules = declared.flatMap((placed) => {
      const twin = this.aside(() => this.#definition([placed]));
      return twin.is === "module" ? twin.module : [];
    });
    return modules.length === declared.length ? { is: "twins", modules } : UNKNOWN;
  }
}

function enumOf(meaning: Meaning): PlacedItem | undefined {
  return meaning.is === "items" && meaning.found.length === 1 && meaning.found[0].item.variants
    ? meaning.found[0]
    : undefined;
}

function fills({ space: own, signatures, traits: { kind } }: Item, space: Space): boolean {
  if (space === "macro" || kind === "macro") return own === space;
  const isValueToo = kind === "struct" && !signatures?.[0].keywords;
  return isValueToo || kind === "generated" || (own === "type") === (space === "type");
}
