/** Follows Rust's chains in one tree, step by step. */

import { getOrInsert } from "../../../../util/collections.ts";
import { CALL, MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import type { Hop, ResolvedTarget } from "../../../resolution.ts";
import type { FileTree } from "../../language.ts";

import { type LastStep, lastStep, typeName, WRAPPERS } from "../chain.ts";
import { visitedBy } from "../visitors.ts";
import { type MaybeType, type Meaning, ownName, type Space, typeNamed, UNKNOWN } from "./meaning.ts";
import { RustMemberLookup } from "./members.ts";
import { type Module, ModuleTree } from "./module-tree.ts";
import { PathLookup } from "./paths.ts";
import { lacksFunction } from "./standard-methods.ts";
import { isStandardMethod } from "./standard-names.ts";
import { standardFunction } from "./standard-parameters.ts";
import { constructed } from "./standard-results.ts";
import { enumOfVariant, implementersIn, operate, standardType } from "./standard-types.ts";
import { asPart, BOUNDS, FOREIGN, FUNCTION, peeled, spell } from "./types.ts";

/** Bounds the memory of one tree's lookups. */
const KNOWN_MAX = 4096;
const PRIMITIVE = /^(bool|char|str|[iuf](\d+|size))$/;

export interface Found {
  readonly meaning: Meaning;
  readonly hops: readonly Hop[];
}

type MapOf<Value> = Map<string, Value>;

function inner<Value>(outer: MapOf<MapOf<Value>>, key: string): MapOf<Value> {
  return outer.get(key) ?? getOrInsert(outer, key, () => new Map());
}

/** Stands for a chain while it is being followed. An alias that leads to itself means nothing. */
export const NOTHING: Found = { meaning: UNKNOWN, hops: [] };

export class ChainFollower {
  readonly paths: PathLookup;
  readonly members: RustMemberLookup;
  /** The chains that have been followed, by file, scope and namespace. One joined key would be far slower to hash. */
  readonly #known: MapOf<MapOf<MapOf<MapOf<Found>>>> = new Map();
  #knownCount = 0;

  constructor(files: FileTree) {
    this.paths = new PathLookup(new ModuleTree(files));
    this.members = new RustMemberLookup(this.paths, (module, chain) => this.#typeAt(module, chain));
  }

  /** Forgets the chains that have been followed, once they are many. It must not be called while one is being followed. */
  trim(): void {
    if (this.#knownCount < KNOWN_MAX) return;
    this.#known.clear();
    this.#knownCount = 0;
  }

  #typeAt(module: Module, chain: string | undefined): MaybeType {
    if (!chain) return undefined;
    const meaning = this.follow(module, chain, "type");
    return isValue(meaning) ? this.valueOf(meaning) : this.#typeOf(meaning);
  }

  follow(module: Module, chain: string, space: Space, leads = false): Meaning {
    const paths = this.paths;
    const chains = inner(inner(inner(this.#known, module.file), module.scope), leads ? "leading" : space);
    const known = chains.get(chain);
    if (known) {
      for (const hop of known.hops) paths.hops.push(hop);
      return known.meaning;
    }
    const { length } = paths.hops;
    chains.set(chain, NOTHING);
    try {
      const meaning = this.#step(module, lastStep(chain), space, leads);
      const hops = paths.hops.slice(length);
      chains.set(chain, { meaning, hops: hops.length > 1 ? [...new Set(hops)] : hops });
      this.#knownCount++;
      return meaning;
    } catch (error) {
      chains.delete(chain);
      throw error;
    }
  }

  #step(user: Module, { before, name, args: written }: LastStep, space: Space, leads: boolean): Meaning {
    const paths = this.paths;
    if (name === MEMBER_SEPARATOR) return this.#instance(this.follow(user, before, "type"));
    if (name === CALL) return this.#result(user, this.follow(user, before, "call"));
    if (name.startsWith("{passes ")) {
      const [argument, parameter] = name.match(/\d+/g)?.map(Number) ?? [];
      const method = lastStep(before);
      const type =
        this.#typeAt(user, visitedBy(method.name, method.before)?.[parameter]) ??
        this.members.types.passedBy(this.follow(user, before, "call"), argument, parameter);
      return { is: "value", type };
    }
    if (name === "{supertraits}") return this.#supertraits(this.follow(user, before, "type"));
    if (name === "{value}") return this.#asValue(this.follow(user, before, "value"));
    const args = written.map((chain) => this.#typeAt(user, chain));
    if (!before && name.startsWith("{of ")) return this.#wrapper(user, name.slice("{of ".length, -1), args);
    if (!before && /^[{$?]/.test(name))
      return /^(\?|\{unknown\})$/.test(name)
        ? { is: "value", type: undefined }
        : { is: "type", type: { head: name, args } };
    const owner = before && before !== "{root}" ? this.follow(user, before, "type", true) : undefined;
    const withArguments = (meaning: Meaning): Meaning =>
      args.length > 0 && (meaning.is === "items" || meaning.is === "outside")
        ? { ...meaning, args }
        : meaning;
    if (!owner) {
      const first = before
        ? paths.imported(user, `{root}.${name}`, space)
        : paths.first(user, name, space, leads);
      return (first.is === "outside" && standardFunction(first.path)) || withArguments(first);
    }
    if (name === "{enum}") return this.#enumOf(owner);
    if (isValue(owner)) {
      const type = this.valueOf(owner);
      if (type?.head === FOREIGN && (space !== "call" || name.startsWith("{"))) return UNKNOWN;
      const trait = /^\{impl (\w+)\}$/.exec(name)?.[1];
      if (trait) {
        const found = implementersIn(type, trait).map((one) =>
          this.members.implementations.find(user.file, asPart(one), typeNamed(trait)),
        );
        return found.find(({ is }) => is === "missing") ?? found[0] ?? UNKNOWN;
      }
      if (name === "{item}" || name === "{visited}") {
        const iterated = this.members.types.iteratorOf(user.file, type, name === "{item}");
        return { is: "value", type: operate(name, iterated ?? type, undefined) };
      }
      if (name.startsWith("{"))
        return {
          is: "value",
          type: this.#overloaded(user, name, type, args) ?? operate(name, type, args[0]),
        };
      if (name.endsWith("!")) return { is: "value", type: this.#writtenBy(user, name.slice(0, -1), type) };
      if (space === "call") {
        const isGiven = args[0]?.head === "{argument}";
        const method = this.members.member(type, {
          user,
          name,
          bound: true,
          argument: isGiven ? args[0]?.args[0] : args[0],
        });
        return isGiven ? method : withArguments(method);
      }
      const field = this.members.field(user, type, name, owner.is === "value" ? owner.variant : undefined);
      return field === UNKNOWN ? { is: "value", type: undefined } : field;
    }
    // A value that fails is reported where it is made, and not again at each use of it.
    if (owner.is === "missing") return name.startsWith("{") || isMember(owner.target) ? UNKNOWN : owner;
    if (owner.is === "twins") return withArguments(paths.inTwins(owner.modules, name, space, user));
    if (owner.is === "module") {
      const found = paths.inModule(owner.module, name, space, user);
      // A module that is named after a primitive type does not hide that type.
      return found.is === "missing" && PRIMITIVE.test(before) && isStandardMethod(name)
        ? UNKNOWN
        : withArguments(found);
    }
    if (owner.is === "outside" && space === "type" && this.#mayBeAssociated(user, before, name))
      return UNKNOWN;
    const type = this.#typeOf(owner);
    const standard = owner.is === "outside" && space === "call" && standardFunction(`${owner.path}.${name}`);
    if (standard) return standard;
    // `str` is a module as well as a type.
    const isModule = before.endsWith(".str") && /^[A-Z]/.test(name);
    if (
      owner.is === "outside" &&
      type &&
      (isModule || (type.head === owner.path && !constructed(type, name) && !lacksFunction(type, name)))
    )
      return { ...owner, path: `${owner.path}.${name}`, args };
    return type ? withArguments(this.members.member(type, { user, name })) : UNKNOWN;
  }

  /** Whether a path may be `Self::name` in an `impl` for a type from outside the repository, and not a variant of that type. */
  #mayBeAssociated({ file }: Module, owner: string, name: string): boolean {
    const members = this.paths.modules.outline(file)?.members.get(name);
    return !!members?.some(({ traits }) => traits.kind === "type") && /^[A-Z]/.test(typeName(owner));
  }

  /** Returns what an operator makes of a declared type. */
  #overloaded(user: Module, step: string, value: MaybeType, args: readonly MaybeType[]): MaybeType {
    const type = step === "{*}" ? value : peeled(value);
    if (!type?.declared) return undefined;
    const { types } = this.members;
    if (step === "{*}") return types.outputOf(user.file, type, typeNamed("Deref"), "Target");
    const trait = step === "{index}" ? "Index" : /^\{operator (\w+)\}$/.exec(step)?.[1];
    return trait ? types.outputOf(user.file, type, typeNamed(trait, ...args.map(asPart))) : undefined;
  }

  /** Returns a value of any type that may implement a trait, which must then have its supertraits. */
  #supertraits(trait: Meaning): Meaning {
    if (trait.is !== "items" || trait.found.length > 1) return UNKNOWN;
    const [placed] = trait.found;
    const bases = placed.item.traits.supertraits?.map((chain) =>
      this.members.types.typeIn(placed, chain, {}),
    );
    return { is: "value", type: bases?.length ? typeNamed(BOUNDS, ...bases) : undefined };
  }

  /** Returns the type of a macro's invocation. `argument` is that of its first argument. */
  #writtenBy(user: Module, name: string, argument: MaybeType): MaybeType {
    const found = this.paths.expansions.macrosNamed(user.file, name) ?? [];
    if (found.length > 0 && found.every(({ item }) => item.traits.unwraps))
      return operate("{try}", argument, undefined);
    const value = found.length === 1 ? found[0].item.holds : undefined;
    if (!value) return undefined;
    this.paths.pass(found[0]);
    // The names in a rule mean what they do where the macro is invoked.
    return this.valueOf(this.follow(user, value.name, "value"));
  }

  /** Returns `Option` or `Result` for one of their variants, unless the repository has its own of that name in scope. */
  #wrapper(user: Module, variant: string, args: readonly MaybeType[]): Meaning {
    const head = WRAPPERS.get(variant);
    const isHidden = this.paths.aside(() => this.follow(user, variant, "value")).is === "items";
    return head && !isHidden ? { is: "type", type: { head, args } } : { is: "value", type: undefined };
  }

  /** Returns the type that a path names. */
  #typeOf(meaning: Meaning): MaybeType {
    if (meaning.is === "type") return meaning.type;
    if (meaning.is === "outside") return standardType(meaning.path, meaning.args ?? []);
    if (meaning.is !== "items" || meaning.found.length > 1) return undefined;
    const [declared] = meaning.found;
    const { traits, holds } = declared.item;
    if (traits.kind === "type") return this.members.types.typeIn(declared, holds?.name, meaning);
    if (traits.owner)
      return /^(variant|generated)$/.test(traits.kind)
        ? (meaning.self ?? this.members.types.typeIn(declared, traits.owner, {}))
        : undefined;
    const isType = /^(struct|enum|trait|generated)$/.test(traits.kind) && !traits.isModule;
    return isType ? { head: ownName(declared.item), args: meaning.args ?? [], declared } : undefined;
  }

  #instance(meaning: Meaning): Meaning {
    if (meaning.is === "missing") return UNKNOWN;
    if (meaning.is === "value") return meaning;
    const first = meaning.is === "items" ? meaning.found[0] : undefined;
    const variant = first?.item.traits.kind === "variant" ? first : undefined;
    const type = this.#typeOf(meaning);
    return {
      is: "value",
      type: first?.item.traits.kind === "generated" && first.item.traits.owner ? undefined : type,
      variant,
    };
  }

  #asValue(meaning: Meaning): Meaning {
    return meaning.is === "missing" ? UNKNOWN : { is: "value", type: this.valueOf(meaning) };
  }

  /** Returns the type of the value that an expression names. */
  valueOf(meaning: Meaning): MaybeType {
    if (meaning.is === "value") return meaning.type;
    if (meaning.is === "outside") return enumOfVariant(meaning.path);
    if (meaning.is !== "items" || meaning.found.length > 1) return undefined;
    const [placed] = meaning.found;
    const { traits, holds, signatures } = placed.item;
    if (traits.kind === "constant" || traits.kind === "field")
      return this.members.types.typeIn(placed, holds?.name, meaning);
    if (!/^(struct|variant|function)$/.test(traits.kind) || meaning.guessed || meaning.overloaded)
      return undefined;
    const isFunction = traits.kind === "function";
    if (!signatures?.[0].positional && !isFunction) return this.#typeOf(meaning);
    const { takes, returns, required, positional } = signatures?.[0] ?? {};
    if (!takes || required !== positional) return undefined;
    const typeIn = (written?: Reference | null): MaybeType =>
      this.members.types.typeIn(placed, written?.name, meaning);
    const parameters = [...(traits.method ? [undefined] : []), ...takes.map(typeIn)];
    return typeNamed(FUNCTION, ...parameters, isFunction ? typeIn(returns) : this.#typeOf(meaning));
  }

  #result(user: Module, callee: Meaning): Meaning {
    if (callee.is === "missing")
      return callee.guessed || callee.generator ? { is: "value", type: undefined } : UNKNOWN;
    if (callee.is === "function") return { is: "value", type: callee.result };
    if (callee.is === "type") return { is: "value", type: undefined };
    if (callee.is === "outside" && callee.dependency) return { is: "value", type: typeNamed(FOREIGN) };
    if (callee.is !== "items" || (callee.guessed && !this.members.impls.isSelfContained(user.file)))
      return { is: "value", type: undefined };
    const [first, ...others] = callee.found.map((placed) => {
      const { traits, signatures } = placed.item;
      if (traits.kind === "function")
        return this.members.types.typeIn(placed, signatures?.[0].returns?.name, callee);
      return /^(struct|variant|type)$/.test(traits.kind) ? this.#typeOf(callee) : undefined;
    });
    const isAgreed = others.every(
      (other) => spell(other) === spell(first) && other?.declared?.file === first?.declared?.file,
    );
    return { is: "value", type: isAgreed ? first : undefined };
  }

  #enumOf(variant: Meaning): Meaning {
    const isVariant = variant.is === "items" && variant.found[0].item.traits.kind === "variant";
    const declared = isVariant ? this.#typeOf(variant)?.declared : undefined;
    if (!declared) return UNKNOWN;
    this.paths.pass(declared);
    return { is: "items", found: [declared] };
  }
}

function isValue(meaning: Meaning): boolean {
  return meaning.is === "value" || (meaning.is === "items" && meaning.found[0].item.traits.kind === "field");
}

function isMember(target: ResolvedTarget): boolean {
  return target.is === "undeclared" && target.name.includes(MEMBER_SEPARATOR);
}
