/** Follows a name through scopes, imports, re-exports and base types, in one tree. */

import { dirname } from "../git/path.ts";
import { getOrInsert, groupBy } from "../util/collections.ts";
import {
  type Declaration,
  type FileFacts,
  firstName,
  joinNames,
  MEMBER_SEPARATOR,
  type Reference,
  withRest,
} from "./facts.ts";
import { type ImportDestination, OPAQUE, type RepoModule, type SourceFile } from "./languages/language.ts";
import { sourceAt } from "./languages/registry.ts";
import type { SourceTree } from "./source-tree.ts";

/** Bounds a lookup, since re-exports and base types may form a cycle or a very long chain. */
const STEPS_MAX = 512;

/** Whether a file's names are looked up from inside that file or from another one. */
export type LookupView = "inside" | "outside";

/** One declaration, or one star import, that a lookup went through. */
export interface Hop {
  readonly path: string;
  readonly name: string;
  readonly line: number;
  readonly view: LookupView;
  /** Set for a star import: the module that it names. */
  readonly star?: string;
}

export interface DeclaredTarget {
  readonly is: "declared";
  readonly path: string;
  /** All the declarations of that name, such as overloads, or a type and a value. */
  readonly declarations: readonly Declaration[];
  /** Set when the dotted name continues into something undeclared, such as a property of a constant. */
  readonly partly?: true;
}

/** What a reference resolves to. */
export type ResolvedTarget =
  | DeclaredTarget
  | Exclude<ImportDestination, { is: "nowhere" }>
  | {
      readonly is: "nowhere";
      readonly candidates: readonly string[];
      readonly from: string;
      readonly specifier: string;
    }
  /** `scopes` are the files or folders in which a declaration would have been found. */
  | {
      readonly is: "undeclared";
      readonly name: string;
      readonly scopes: readonly string[];
      readonly candidates?: readonly string[];
    };

export interface Resolution {
  readonly target: ResolvedTarget;
  readonly hops: readonly Hop[];
}

const declarationIndexes = new WeakMap<FileFacts, Map<string, Declaration[]>>();

export function declarationsNamed(facts: FileFacts, name: string, view: LookupView): Declaration[] {
  let index = declarationIndexes.get(facts);
  if (!index) {
    index = groupBy(facts.declarations, (declaration) => declaration.name);
    declarationIndexes.set(facts, index);
  }
  return (index.get(name) ?? []).filter(({ only }) => (only ?? view) === view);
}

/** Returns the scope of a file's top-level names: the file's own path, or its folder. */
export function scopeOf(path: string): string {
  return sourceAt(path)?.language.folderScope ? dirname(path) : path;
}

export class NameResolver {
  readonly #imports = new Map<string, ImportDestination>();
  #hops: Hop[] = [];
  #steps = 0;

  constructor(readonly files: SourceTree) {}

  /** Returns what `reference` means in the file at `path`, and the hops that led there. */
  resolve(path: string, reference: Reference): Resolution {
    return this.#trace(() => this.#reference(path, reference));
  }

  /** Returns what is called when a module itself is called, as in `require("./f")()`. */
  wholeModule(module: RepoModule): ResolvedTarget {
    return this.#trace(() => this.#export(module, "default", "")).target;
  }

  /** Returns the other files that share a top-level scope with the file at `path`. */
  neighbours(path: string): SourceFile[] {
    const paths = sourceAt(path)?.language.folderScope?.neighbours(this.files, path) ?? [];
    const unit = this.files.facts(path)?.unit;
    return this.#read(paths).filter((file): file is SourceFile => !!file.facts && file.facts.unit === unit);
  }

  /** Returns where an import in the file `from` leads. */
  destination(from: string, specifier: string): ImportDestination {
    const found = getOrInsert(this.#imports, `${from}\0${specifier}`, () => {
      return sourceAt(from)?.language.resolve(this.files, from, specifier) ?? OPAQUE;
    });
    if (found.is === "module") for (const file of found.files) this.files.consulted.add(file);
    return found;
  }

  #trace(lookup: () => ResolvedTarget): Resolution {
    this.#hops = [];
    this.#steps = 0;
    return { target: lookup(), hops: this.#hops };
  }

  #reference(path: string, { module, name }: Reference): ResolvedTarget {
    if (++this.#steps > STEPS_MAX) return OPAQUE;
    if (module !== undefined) return this.#inModule(this.#import(path, module), name);
    const first = firstName(name);
    return this.#inScope(path, first, name.slice(first.length));
  }

  #import(from: string, specifier: string): ResolvedTarget {
    const found = this.destination(from, specifier);
    return found.is === "nowhere" ? { ...found, from, specifier } : found;
  }

  /**
   * Looks a name up in a file's top-level scope. `rest` is what follows `name`, with its leading dot or
   * colon.
   */
  #inScope(path: string, name: string, rest: string): ResolvedTarget {
    const facts = this.files.facts(path);
    if (!facts) return OPAQUE;
    const own = this.#findDeclared([{ path, facts }], name, rest, "inside");
    if (own) return own;
    const paths = sourceAt(path)?.language.folderScope?.neighbours(this.files, path) ?? [];
    const others = this.#read(paths).filter((file) => !file.facts || file.facts.unit === facts.unit);
    return (
      this.#findDeclared(others, name, rest, "outside") ??
      this.#throughStars(
        [{ path, facts }],
        name,
        rest,
        "inside",
        others.some((file) => !file.facts),
      )
    );
  }

  #inModule(target: ResolvedTarget, name: string): ResolvedTarget {
    if (target.is !== "module" || !name) return target;
    const first = firstName(name);
    return this.#export(target, first, name.slice(first.length));
  }

  #export(module: RepoModule, name: string, rest: string, starred = false): ResolvedTarget {
    if (++this.#steps > STEPS_MAX) return OPAQUE;
    const files = this.#read(module.files);
    const submodule = starred ? undefined : module.submodule?.(name);
    // In a package's own `__init__`, `from . import x` names the submodule and not the import itself.
    const circular = this.#hops.some((hop) => hop.path === module.path && hop.name === name && !hop.star);
    const declared =
      circular && submodule?.is === "module"
        ? undefined
        : this.#findDeclared(files, name, rest, "outside", starred);
    if (declared) return declared;
    if (submodule?.is === "module") {
      for (const file of submodule.files) this.files.consulted.add(file);
      this.#hops.push({ path: submodule.path, name: "", line: 1, view: "outside" });
      return this.#inModule(submodule, rest.slice(1));
    }
    const open = files.some(({ facts }) => !facts || facts.open);
    const target = this.#throughStars(files, name, rest, "outside", open);
    return target.is === "undeclared" && submodule?.is === "nowhere"
      ? { ...target, candidates: submodule.candidates }
      : target;
  }

  #findDeclared(
    files: readonly MaybeSourceFile[],
    name: string,
    rest: string,
    view: LookupView,
    starred = false,
  ): ResolvedTarget | undefined {
    const found = files.flatMap(({ path, facts }) => {
      const declarations = (facts ? declarationsNamed(facts, name, view) : []).filter(
        ({ unstarred }) => !(starred && unstarred),
      );
      return declarations.length > 0 ? [{ path, declarations }] : [];
    });
    if (found.length === 0) return undefined;
    const { path } = found[0];
    // Files for different platforms may each declare the name, and a call needs to fit only one of them.
    const declarations = found.flatMap((file) => file.declarations);
    this.#hops.push({ path, name, line: declarations[0].line, view });
    const { alias } = declarations[0];
    if (!alias) return this.#inDeclaration({ is: "declared", path, declarations }, rest);
    const agreed = declarations.every(
      (other) => other.alias?.module === alias.module && other.alias?.name === alias.name,
    );
    if (!agreed) return { is: "declared", path, declarations, partly: true };
    return this.#reference(path, {
      module: alias.module,
      name: withRest(alias.name, rest),
    });
  }

  /**
   * Looks a name up through the files' star imports. With `open`, a name that is not found may still exist.
   */
  #throughStars(
    files: readonly MaybeSourceFile[],
    name: string,
    rest: string,
    view: LookupView,
    open: boolean,
  ): ResolvedTarget {
    const scopes = files.map(({ path }) => scopeOf(path));
    let unsure = open;
    for (const { path, facts } of files) {
      const stars = (facts?.stars ?? []).filter(({ only }) => (only ?? view) === view);
      const modules = stars.map(({ module }) => this.destination(path, module));
      this.files.prefetch(modules.flatMap((module) => (module.is === "module" ? module.files : [])));
      for (const [index, module] of modules.entries()) {
        const mark = this.#hops.length;
        if (
          this.#hops.some((hop) => hop.star === stars[index].module && hop.path === path && hop.name === name)
        )
          continue;
        this.#hops.push({ path, name, line: stars[index].line, view, star: stars[index].module });
        const target = module.is === "module" ? this.#export(module, name, rest, true) : OPAQUE;
        const reached = this.#hops.slice(mark).some((hop) => !hop.star);
        if (reached) return target;
        this.#hops.length = mark;
        if (target.is === "undeclared") scopes.push(...target.scopes);
        else unsure = true;
      }
    }
    return unsure ? OPAQUE : { is: "undeclared", name, scopes };
  }

  /** Follows `rest` from a declaration into its members, or into what a namespace or an enum holds. */
  #inDeclaration(declared: DeclaredTarget, rest: string): ResolvedTarget {
    if (!rest) return declared;
    const name = firstName(rest.slice(1));
    const further = rest.slice(1 + name.length);
    if (rest.startsWith(MEMBER_SEPARATOR)) return this.#member(declared, name, further);
    const { path, declarations } = declared;
    const dotted = joinNames(declarations[0].name, name);
    const children = declarations
      .flatMap((parent) => parent.children ?? [])
      .filter((child) => child.name === name);
    if (children.length > 0) {
      this.#hops.push({ path, name: dotted, line: children[0].line, view: "inside" });
      return this.#inDeclaration(
        { is: "declared", path, declarations: children.map((child) => ({ ...child, name: dotted })) },
        further,
      );
    }
    const closed = declarations.every((parent) => parent.children);
    return closed
      ? { is: "undeclared", name: dotted, scopes: [scopeOf(path)] }
      : { ...declared, partly: true };
  }

  #member(type: DeclaredTarget, member: string, rest: string): ResolvedTarget {
    const { path, declarations } = type;
    const shapes = declarations.flatMap(({ shape }) => shape ?? []);
    const facts = this.files.facts(path);
    if (shapes.length === 0 || !facts) return { ...type, partly: true };
    const name = declarations[0].name + MEMBER_SEPARATOR + member;
    const own =
      this.#findDeclared([{ path, facts }], name, rest, "inside") ??
      this.#findDeclared(this.neighbours(path), name, rest, "outside");
    if (own) return own;
    if (shapes.some(({ provides }) => provides.includes(member))) return { ...type, partly: true };
    let unsure = shapes.some(({ open }) => open);
    for (const base of shapes.flatMap(({ bases }) => bases)) {
      const mark = this.#hops.length;
      const inherited = this.#reference(path, {
        ...base,
        name: base.name + MEMBER_SEPARATOR + member + rest,
      });
      if (inherited.is === "declared") return inherited;
      this.#hops.length = mark;
      unsure ||= inherited.is !== "undeclared" || !inherited.name.includes(MEMBER_SEPARATOR);
    }
    return unsure ? OPAQUE : { is: "undeclared", name, scopes: [scopeOf(path)] };
  }

  #read(paths: readonly string[]): MaybeSourceFile[] {
    if (paths.length > 1) this.files.prefetch(paths);
    return paths.map((path) => ({ path, facts: this.files.facts(path) }));
  }
}

/** A file without facts is unreadable or is not source, and so may declare anything. */
interface MaybeSourceFile {
  readonly path: string;
  readonly facts: FileFacts | null | undefined;
}
