/** Follows a name through scopes, imports, re-exports and base types, in one tree. */

import { dirname } from "../git/path.ts";
import { getOrInsert } from "../util/collections.ts";
import type { Declaration } from "./facts.ts";
import type { SourceFile } from "./languages/language.ts";
import { sourceAt } from "./languages/registry.ts";
import { MemberLookup } from "./member-lookup.ts";
import { extend, firstName, MEMBER_SEPARATOR, type Reference } from "./reference.ts";
import type { ImportDestination, RepoModule } from "./resolution.ts";
import {
  declarationsNamed,
  type Hop,
  type LookupView,
  type MaybeSourceFile,
  OPAQUE,
  type Resolution,
  type ResolvedTarget,
  type ValueType,
} from "./resolution.ts";
import type { SourceTree } from "./source-tree.ts";

/** A last step that only `typeOf` takes. It leads from a value to its type. */
const TYPE_STEP = "<type>";

/** Bounds a lookup, since re-exports and base types may form a cycle or a very long chain. */
const STEPS_MAX = 512;

/** Returns the scope of a file's top-level names: the file's own path, or its folder. */
export function scopeOf(path: string): string {
  return sourceAt(path)?.language.folderScope ? dirname(path) : path;
}

export class NameResolver {
  readonly #imports = new Map<string, ImportDestination>();
  #hops: Hop[] = [];
  #steps = 0;

  /** The first type that a lookup for `typeOf` has met. */
  #type: (Reference & { readonly path: string }) | undefined;
  readonly #members: MemberLookup;

  constructor(readonly files: SourceTree) {
    this.#members = new MemberLookup({
      files,
      scopeOf,
      hops: () => this.#hops,
      reference: (path, reference) => this.#reference(path, reference),
      findDeclared: (...query) => this.#findDeclared(...query),
      memberFiles: (path, type, member) => {
        const paths = sourceAt(path)?.language.memberFiles?.(files, path, type, member);
        return paths ? this.#read(paths) : this.neighbours(path);
      },
    });
  }

  /** Returns what `reference` means in the file at `path`, and the hops that led there. */
  resolve(path: string, reference: Reference): Resolution {
    return this.#trace(() => this.#reference(path, reference));
  }

  /** Returns the type of the value that `reference` names in the file at `path`, if the source tells. */
  typeOf(path: string, reference: Reference): ValueType | undefined {
    const { hops } = this.resolve(path, extend(reference, `.${TYPE_STEP}`));
    const type = this.#type;
    if (!type) return undefined;
    const { target } = this.resolve(type.path, type);
    return { ...type, hops, declared: target.is === "declared" && !target.partly ? target : undefined };
  }

  /** Returns what is called when a module itself is called, as in `require("./f")()`. */
  wholeModule(module: RepoModule): ResolvedTarget {
    return this.#trace(() => this.#export(module, "default", "")).target;
  }

  /** Returns the other files that share a top-level scope with the file at `path`. */
  neighbours(path: string, names?: readonly string[]): SourceFile[] {
    const paths = sourceAt(path)?.language.folderScope?.neighbours(this.files, path, names) ?? [];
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
    this.#type = undefined;
    return { target: lookup(), hops: this.#hops };
  }

  #reference(path: string, reference: Reference): ResolvedTarget {
    if (++this.#steps > STEPS_MAX) return OPAQUE;
    const colon = reference.name.indexOf(MEMBER_SEPARATOR);
    if (colon < 0) return this.#named(path, reference);
    const type = { ...reference, name: reference.name.slice(0, colon) };
    const steps = reference.name.slice(colon + 1);
    if (steps === TYPE_STEP) {
      this.#type ??= { ...type, path };
      return OPAQUE;
    }
    const inner = sourceAt(path)?.language.throughBuiltin?.(type, steps);
    if (!inner) return this.#named(path, reference);
    // The repository may declare a type of its own under a built-in type's name.
    const mark = this.#hops.length;
    const { is, declarations } = { declarations: [], ...this.#named(path, type) };
    this.#hops.length = mark;
    if (is === "declared" && declarations.some(({ shape }) => shape)) return this.#named(path, reference);
    return inner === "absent"
      ? { is: "undeclared", name: type.name + MEMBER_SEPARATOR + firstName(steps), scopes: [] }
      : this.#members.inValue(path, inner);
  }

  #named(path: string, { module, name }: Reference): ResolvedTarget {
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
    return this.#export(target, first || "default", name.slice(first.length));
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
      return rest.startsWith("(") ? OPAQUE : this.#inModule(submodule, rest.slice(1));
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
    let path: string | undefined;
    // Files for different platforms may each declare the name, and a call needs to fit only one of them.
    const declarations: Declaration[] = [];
    for (const file of files) {
      this.files.onLookup?.(file.path, name);
      for (const declaration of file.facts ? declarationsNamed(file.facts, name, view) : []) {
        if (starred && declaration.unstarred) continue;
        path ??= file.path;
        declarations.push(declaration);
      }
    }
    if (path === undefined) return undefined;
    this.#hops.push({ path, name, line: declarations[0].line, view });
    const { alias } = declarations[0];
    if (!alias) return this.#members.inDeclaration({ is: "declared", path, declarations }, rest);
    const agreed = declarations.every(
      (other) => other.alias?.module === alias.module && other.alias?.name === alias.name,
    );
    if (!agreed) return { is: "declared", path, declarations, partly: true };
    return this.#reference(path, extend(alias, rest));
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

  #read(paths: readonly string[]): MaybeSourceFile[] {
    if (paths.length > 1) this.files.prefetch(paths);
    return paths.map((path) => ({ path, facts: this.files.facts(path) }));
  }
}
