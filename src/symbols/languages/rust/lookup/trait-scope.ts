/** A trait's functions can be called only where the trait is in scope. */

import { getOrInsert } from "../../../../util/collections.ts";
import { firstName } from "../../../reference.ts";
import { typeName } from "../chain.ts";
import { isInMacro } from "../facts.ts";
import type { Impls } from "./impls.ts";
import {
  type Items,
  isSameItem,
  type MaybeType,
  type Meaning,
  type PlacedItem,
  type Type,
  undeclared,
} from "./meaning.ts";
import { around, isBody, type Module, moduleOf } from "./module-tree.ts";
import type { PathLookup } from "./paths.ts";
import { mayMatch } from "./refusals.ts";
import { isStandardMethod, NUMBERS } from "./standard-names.ts";
import { FOREIGN, isForeign, peeled } from "./types.ts";

/** Functions that the standard library's types have only through a trait which the prelude may lack. */
const STANDARD_TRAITS = new Map(
  Object.entries({
    BufRead: "read_line read_until",
    FromStr: "from_str",
    Read: "read_exact read_to_end",
    TryFrom: "try_from",
    TryInto: "try_into",
    Write: "write_all write_fmt",
  }).flatMap(([trait, names]) => names.split(" ").map((name) => [name, trait])),
);

/** The constants and the functions without `self` that numbers have of their own. */
const OF_NUMBERS =
  /^(BITS|DIGITS|EPSILON|(NEG_)?INFINITY|MANTISSA_DIGITS|NAN|RADIX|(MAX|MIN)(_\w+)?|default|from|from_\w+|m(ax|in)_value|try_from)$/;

/** Stands among a file's imports for one whose name says that it adds methods to another trait, as `StreamExt` does. */
const EXTENSION = "{extension}";

export class TraitScope {
  readonly #imports = new Map<string, Set<string>>();

  constructor(
    private readonly paths: PathLookup,
    private readonly impls: Impls,
  ) {}

  /** Whether the code that asks may use a member of a trait. A trait that cannot be followed is taken on trust. */
  has(trait: MaybeType, query: MemberQuery, { item }: PlacedItem): boolean {
    const { user } = query;
    if (!trait || item.traits.kind === "type") return true;
    const { declared, head } = trait;
    if (!declared)
      return (
        this.#isNamed(user, typeName(head), (found) => found.is === "outside") ||
        // A dependency may also export its trait under another name, and another may export or extend that trait.
        [firstName(head), typeName(head), EXTENSION].some((name) =>
          this.#foreignImportsOf(user.file).has(name),
        )
      );
    return this.#isNamed(user, head, (found) => found.is === "items" && isSameItem(found.found[0], declared));
  }

  /** Narrows the members of traits that a call may mean to those whose trait is in scope, if one of those is for any type. */
  thoseInScope(members: Items, query: MemberQuery): Items {
    const { impls } = this;
    const traitOf = (placed: PlacedItem): MaybeType =>
      placed.item.traits.trait ? impls.traitOf(placed) : impls.ownerOf(placed);
    const found = members.found.filter((placed) => this.has(traitOf(placed), query, placed));
    const isEnough = found
      .map(traitOf)
      .some((trait) => trait && impls.isWidelyImplemented(query.user.file, trait));
    return isEnough ? { ...members, found } : members;
  }

  /** Returns the missing name, if a built-in type has a function only through a trait that is not in scope. */
  unimported({ head }: Type, query: MemberQuery): Meaning | undefined {
    const { user, name } = query;
    const trait = STANDARD_TRAITS.get(name);
    const isPlain =
      NUMBERS.has(head) || /^(String|Vec|\{slice\}|std\.fs\.File|std\.io\.(Cursor|Buf\w+er))$/.test(head);
    if (!trait || !isPlain || this.mayHave(query, trait)) return undefined;
    // A trait of the repository may have a function of that name too.
    return this.impls.filesWith(user.file, name).length > 0 ? undefined : undeclared(trait, user.file);
  }

  /** Finds a member that an `impl` of the repository gives to a built-in type. It is missing when its trait is not in scope. */
  ofBuiltIn(self: Type, query: MemberQuery): Meaning | undefined {
    const { impls } = this;
    const { user, name, bound } = query;
    if (isStandardMethod(name) || OF_NUMBERS.test(name)) return undefined;
    const written = impls.membersIn(impls.filesWith(user.file, name), name).filter((placed) => {
      const owner = peeled(impls.ownerOf(placed));
      return (
        owner?.head === self.head &&
        mayMatch(owner, self) &&
        !!impls.traitOf(placed)?.declared &&
        (!bound || !!placed.item.traits.method)
      );
    });
    if (written.length === 0) return undefined;
    const found = written.filter((placed) => this.has(impls.traitOf(placed), query, placed));
    if (found.length > 0) return { is: "items", found, self, bound, overloaded: true };
    const trait = impls.traitOf(written[0]);
    // Another trait with a member of that name may be in scope, and may have no block that is written out.
    const isOnly = impls.membersIn(impls.filesWith(user.file, name), name).every((placed) => {
      const owner = placed.item.traits.trait ? impls.traitOf(placed) : impls.ownerOf(placed);
      return (
        isSameItem(owner?.declared, trait?.declared) ||
        owner?.declared?.item.traits.kind === "struct" ||
        owner?.declared?.item.traits.kind === "enum"
      );
    });
    // A dependency's trait that is named after the method is likely to have it, as anyhow's `Context` does.
    const hasNamesake = [...this.#foreignImportsOf(user.file)].some(
      (one) => /^[A-Z]/.test(one) && name.split("_").includes(one.toLowerCase()),
    );
    return trait && isOnly && !hasNamesake ? undeclared(trait.head, user.file) : undefined;
  }

  /** Finds a method that a trait of the repository, which is in scope, adds to a dependency's type. */
  ofForeign(self: Type, query: MemberQuery): Items | undefined {
    const { impls } = this;
    const { user, name } = query;
    if (isStandardMethod(name)) return undefined;
    const found = impls.membersIn(impls.filesWith(user.file, name), name).filter((placed) => {
      const { trait, method } = placed.item.traits;
      const owner = trait && method ? impls.ownerOf(placed) : undefined;
      if (!owner || !isForeign(owner) || (self.head !== FOREIGN && self.head !== owner.head)) return false;
      const own = impls.traitOf(placed);
      return !!own?.declared && !own.declared.item.traits.generics?.length && this.has(own, query, placed);
    });
    return found.length === 1
      ? { is: "items", found, self: impls.ownerOf(found[0]), bound: true }
      : undefined;
  }

  /** Whether a trait of the standard library that the prelude lacks may be in scope. */
  mayHave({ user }: MemberQuery, trait: string): boolean {
    return this.#isNamed(user, trait, (found) => found.is !== "missing");
  }

  /** Whether any trait of a dependency may be in scope. */
  mayHaveForeign({ user }: Pick<MemberQuery, "user">): boolean {
    return this.#foreignImportsOf(user.file).size > 0;
  }

  mayHaveExtension({ user }: MemberQuery): boolean {
    return this.#foreignImportsOf(user.file).has(EXTENSION);
  }

  /**
   * Returns the names of what a file imports from dependencies and may be a trait, and those of the dependencies. An import
   * that cannot be followed counts as `?`.
   */
  #foreignImportsOf(user: string): Set<string> {
    return getOrInsert(this.#imports, user, () => new Set(this.#foreignImports(user)));
  }

  *#foreignImports(user: string): Generator<string> {
    const { paths } = this;
    const files = new Set([user]);
    for (const file of files) {
      const { declarations = [], stars = [] } = paths.modules.outline(file) ?? {};
      const imports = [
        ...declarations.flatMap(({ alias, traits }) =>
          alias && /\.[A-Z]/.test(alias.name) ? [{ module: alias.name, scope: traits.scope }] : [],
        ),
        // A trait is in scope in its own `impl` block.
        ...declarations.flatMap(({ traits: { kind, trait, scope } }) =>
          kind === "impl" && trait?.includes(".") ? [{ module: trait, scope }] : [],
        ),
        ...stars,
      ];
      for (const one of imports) {
        const found = paths.aside(() => paths.imported(moduleOf(file, one), one.module, "import"));
        if (found.is === "unknown") yield "?";
        if (found.is !== "items" && /(Ext|Extension|Itertools)$/.test(one.module)) yield EXTENSION;
        if (found.is === "outside" && found.dependency) yield* [firstName(found.path), typeName(found.path)];
        if (found.is === "module") files.add(found.module.file);
        if (found.is === "twins") for (const twin of found.modules) files.add(twin.file);
      }
    }
  }

  #isNamed(user: Module, trait: string, isIt: (found: Meaning) => boolean): boolean {
    const { paths } = this;
    const { length } = paths.hops;
    const isNamedIn = (module: Module): boolean =>
      [trait, `${trait} as _`].some((name) => {
        const found = paths.first(module, name, "type", false);
        if (found.is === "unknown" || isIt(found)) return true;
        paths.hops.length = length;
        return false;
      }) ||
      // A trait stays in scope in a block that hides its name.
      (isBody(module) && isNamedIn(around(module)));
    const isNamed = isNamedIn(user);
    // The `impl` blocks in the rule of a macro are not kept, and the code may stand in one.
    const mayBeInBlock = isInMacro(user.scope) && this.impls.macroHas(user.file, trait);
    return isNamed || mayBeInBlock || this.impls.namesOtherwise(user, trait);
  }
}

export interface MemberQuery {
  readonly user: Module;
  readonly name: string;
  /** Set for `value.name()`, and unset for `Type::name`. */
  readonly bound?: true;
  /** The first type argument. */
  readonly argument?: MaybeType;
}
