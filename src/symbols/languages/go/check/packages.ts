/** Finds the declarations behind Go's names in one tree. It reads the outlines of files, and not all their facts. */

import { mapAll } from "../../../../git/errors.ts";
import { dirname } from "../../../../git/path.ts";
import { Attached } from "../../../../util/attached.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import type { TypeShape } from "../../../facts.ts";
import { MEMBER_SEPARATOR } from "../../../reference.ts";
import type { Hop, MaybeSourceFile, RepoModule, ResolvedTarget } from "../../../resolution.ts";
import { OPAQUE } from "../../../resolution.ts";
import type { Resolver } from "../../language.ts";
import { constraintOf, isInUsualBuild, isNeverBuilt } from "../constraints.ts";
import { isTest, sourcesIn } from "../resolve.ts";
import { isUnnamed } from "../values.ts";
import { type FoundDeclaration, NameIndex } from "./name-index.ts";

const IGNORED_PATH = /(^|\/)(testdata\/|[._][^/]*$)/;
/** A shorter name is a part of almost any path. */
const PACKAGE_NAME_LENGTH_MIN = 2;
/** Past this many declarations, a tree drops the indexes that it has not used for longest. */
const DECLARATIONS_MAX = 20_000;
/** One use may need several indexes at once, however large they are. */
const INDEXES_KEPT = 16;

/** Which builds include a file: the usual one, only others, or none. */
type Build = "usual" | "other" | "none";

/** Several declarations of one name are for different builds. Without any, `target` says why. */
export type PackageLookup =
  | { readonly found: readonly FoundDeclaration[] }
  | { readonly found?: never; readonly target: ResolvedTarget };

export class GoPackages {
  static readonly #all = new Attached<Resolver, readonly [usual: GoPackages, any: GoPackages]>();
  readonly #indexes = new Map<string, NameIndex>();
  readonly #builds = new Map<string, Build>();
  #size = 0;
  #clock = 0;

  private constructor(
    private readonly resolver: Resolver,
    /** With this, a name that the usual build declares has only that declaration. */
    private readonly prefersUsual: boolean,
  ) {}

  /** Returns the packages as the builds that include the file at `path` have them. */
  static seenFrom(resolver: Resolver, path: string): GoPackages {
    const views = GoPackages.#all.get(resolver) ?? [
      new GoPackages(resolver, true),
      new GoPackages(resolver, false),
    ];
    GoPackages.#all.set(resolver, views);
    return views[views[0].#buildOf(path) === "usual" ? 0 : 1];
  }

  /** Whether Go leaves the file at `path` out of every build of the repository's packages. */
  isIgnored(path: string): boolean {
    return this.#buildOf(path) === "none" || IGNORED_PATH.test(path);
  }

  #buildOf(path: string): Build {
    return getOrInsert(this.#builds, path, () => {
      const condition = this.#file(path).outline?.condition;
      if (isInUsualBuild(constraintOf(path, condition))) return "usual";
      return isNeverBuilt(condition) ? "none" : "other";
    });
  }

  /** Returns the import that gives the file at `path` a name. */
  importNamed(path: string, name: string): { readonly module: string; readonly hop: Hop } | undefined {
    const declaration = this.#find(this.#file(path), path, name)?.[0].declaration;
    const module = declaration?.alias?.module;
    return declaration && module !== undefined ? { module, hop: hopTo({ path, declaration }) } : undefined;
  }

  /** Finds an import whose package has another name than its path suggests. */
  importOfUnit(path: string, name: string): ReturnType<GoPackages["importNamed"]> {
    const imports = (this.#file(path).outline?.declarations ?? []).flatMap(
      (other) => this.importNamed(path, other.name) ?? [],
    );
    return imports.find(({ module, hop }) => {
      const destination = this.resolver.destination(path, module);
      const units = destination.is === "module" ? this.#module(destination).units : undefined;
      return units?.has(name) && !units.has(hop.name);
    });
  }

  /**
   * Whether `name` may be that of a package from outside. It may when it is a part of an import's path, and nothing
   * uses the name that was guessed for that import.
   */
  mayNameImport(path: string, name: string): boolean {
    if (name.length < PACKAGE_NAME_LENGTH_MIN) return false;
    const { files } = this.resolver;
    return (files.facts(path)?.declarations ?? []).some(({ name: guessed, alias }) => {
      const module = alias?.module;
      if (!module?.toLowerCase().replace(/[-.]/g, "").includes(name.toLowerCase())) return false;
      return (
        this.resolver.destination(path, module).is !== "module" &&
        files.wholeFacts(path)?.unused?.some((unused) => unused.isImport && unused.name === guessed)
      );
    });
  }

  /** Looks up a name that the file at `path` writes without a package. */
  inScope(path: string, name: string): PackageLookup {
    const file = this.#file(path);
    const own = this.#find(file, path, name);
    this.resolver.files.onLookup?.(dirname(path), name);
    if (own) return { found: own };
    const folder = this.#folder(dirname(path), isTest(path));
    const found = folder.named(name)?.filter(({ unit }) => file.units.has(unit));
    if (found?.length) return { found };
    const dotted = (file.outline?.stars ?? []).map(({ module }) => this.inImport(path, module, name));
    const isOpen =
      folder.isOpen || dotted.some((lookup) => !lookup.found && lookup.target.is !== "undeclared");
    const target: ResolvedTarget = isOpen ? OPAQUE : { is: "undeclared", name, scopes: [dirname(path)] };
    return dotted.find((lookup) => lookup.found) ?? { target };
  }

  /** Looks a name up in the package that the file at `path` imports as `module`. */
  inImport(path: string, module: string, name: string): PackageLookup {
    const destination = this.resolver.destination(path, module);
    if (destination.is === "nowhere") return { target: { ...destination, from: path, specifier: module } };
    if (destination.is !== "module") return { target: destination };
    const folder = dirname(destination.files[0]);
    // A package's external tests also see what its own tests declare.
    const index = this.#folder(folder, isTest(path) && dirname(path) === folder);
    // A folder's program is a generator that its package leaves out, unless the folder's own tests import it.
    const found = this.#find(index, folder, name)?.filter(
      ({ unit }) => !unit?.endsWith("_test") && (unit !== "main" || dirname(path) === folder),
    );
    if (found?.length) return { found };
    return { target: index.isOpen ? OPAQUE : { is: "undeclared", name, scopes: [folder] } };
  }

  /** Returns the declarations of `Type:member`, as the file `user` sees them, or `undefined` if that is not known. */
  members(type: FoundDeclaration, name: string, user: string): readonly FoundDeclaration[] | undefined {
    const own = this.#find(this.#file(type.path), type.path, name);
    this.resolver.files.onLookup?.(dirname(type.path), name);
    if (isUnnamed(name)) return own ?? [];
    if (own && !own[0].declaration.signatures) return own;
    const folder = this.#around(type, user);
    const found = folder.named(name)?.filter(({ unit }) => unit === type.unit) ?? [];
    if (found.length === 0 && folder.isOpen) return undefined;
    // Each build's file may declare the type anew, with methods of its own.
    return own && !this.prefersUsual ? own : found;
  }

  /** Returns the fields of a struct in their order, or the methods that an interface itself declares. */
  memberList({ path, declaration: { name, shape } }: FoundDeclaration): TypeShape["requires"] {
    this.resolver.files.onLookup?.(path, name + MEMBER_SEPARATOR);
    return shape?.requires ?? [];
  }

  /** Returns the aliases in a type's package, through which its methods may be declared. */
  aliasesBeside(type: FoundDeclaration, user: string): readonly FoundDeclaration[] {
    return this.#around(type, user).aliases.filter(({ unit }) => unit === type.unit);
  }

  #around({ path }: FoundDeclaration, user: string): NameIndex {
    return this.#folder(dirname(path), isTest(path) || (isTest(user) && dirname(user) === dirname(path)));
  }

  #module({ files }: RepoModule): NameIndex {
    return this.#folder(dirname(files[0]), false);
  }

  #folder(folder: string, withTests: boolean): NameIndex {
    return this.#index(`${folder}/${withTests ? "/" : ""}`, false, () => {
      const paths = sourcesIn(this.resolver.files, folder, withTests);
      this.resolver.files.prefetch(paths);
      return mapAll(paths, (path) => ({ path, facts: this.resolver.files.facts(path) }));
    });
  }

  #file(path: string): NameIndex {
    return this.#index(path, true, () => [{ path, facts: this.resolver.files.facts(path) }]);
  }

  /** Looks a name up in the index of a file or a folder, which `scope` names. */
  #find(index: NameIndex, scope: string, name: string): readonly FoundDeclaration[] | undefined {
    this.resolver.files.onLookup?.(scope, name);
    return index.named(name);
  }

  /** A file's key is its path. A folder's ends in a slash, or in two with its tests. */
  #index(key: string, fromInside: boolean, read: () => MaybeSourceFile[]): NameIndex {
    let index = this.#indexes.get(key);
    if (!index) {
      this.#makeRoom();
      index = new NameIndex(read(), fromInside, this.prefersUsual);
      this.#indexes.set(key, index);
      this.#size += index.size;
    }
    index.lastUse = ++this.#clock;
    return index;
  }

  #makeRoom(): void {
    if (this.#size <= DECLARATIONS_MAX) return;
    const byAge = [...this.#indexes].sort(([, a], [, b]) => a.lastUse - b.lastUse);
    for (const [key, { size }] of byAge.slice(0, -INDEXES_KEPT)) {
      if (this.#size <= DECLARATIONS_MAX) return;
      this.#indexes.delete(key);
      this.#size -= size;
    }
  }
}

export function hopTo({ path, declaration: { name, line } }: Omit<FoundDeclaration, "unit">): Hop {
  return { path, name, line, view: "inside" };
}
