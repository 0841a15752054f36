/** Finds the field, the method or the associated item that a name means on a type. */

import { MEMBER_SEPARATOR } from "../../../reference.ts";
import { ANY_SCOPE } from "../../language.ts";
import { wordSet } from "../../word-set.ts";
import { typeName } from "../chain.ts";
import { BuiltInMembers } from "./built-in-members.ts";
import { TYPE_WORD } from "./file-index.ts";
import { Implementations } from "./implementations.ts";
import { Impls, type TypeAt } from "./impls.ts";
import {
  isSameItem,
  type MaybeType,
  type Meaning,
  type PlacedItem,
  type Type,
  typeNamed,
  UNKNOWN,
  undeclared,
} from "./meaning.ts";
import { MemberTypes } from "./member-types.ts";
import { type Module, moduleOf } from "./module-tree.ts";
import { NamedMembers } from "./named-members.ts";
import type { PathLookup } from "./paths.ts";
import { mayMatch } from "./refusals.ts";
import { isCollection, isOfOutcomesAlone, lacksMethod, mayProvide, traitsWith } from "./standard-methods.ts";
import { COMMON_METHODS, isStandardMethod, NUMBERS, PLAIN_TRAITS } from "./standard-names.ts";
import { neededBy } from "./standard-parameters.ts";
import { resultOf } from "./standard-results.ts";
import { POINTERS } from "./standard-types.ts";
import type { MemberQuery } from "./trait-scope.ts";
import { TraitScope } from "./trait-scope.ts";
import { asPart, CONVERTED, hasOnlyBounds, isNear, peeled } from "./types.ts";
import { WrittenMembers } from "./written-members.ts";

/** Bounds a chain of `Deref` targets or of supertraits, which may form a cycle. */
const DEPTH_MAX = 8;
const OF_PLAIN_TRAITS = wordSet("Err Error IntoIter Item Output Owned Target default from_iter from_str");
/** The standard library gives these methods to types of the repository too, beside any `impl` that is written out. */
const OF_BLANKET_IMPLS = wordSet("borrow borrow_mut into try_into");
/** The traits that have no methods but the common ones. */
const BARE_TRAITS = wordSet(
  "Clone Copy Debug Default Display Eq Hash Ord PartialEq PartialOrd Send Sized Sync Unpin",
);

export class RustMemberLookup {
  readonly impls: Impls;
  readonly implementations: Implementations;
  readonly types: MemberTypes;
  readonly traits: TraitScope;
  readonly #named: NamedMembers;
  readonly #builtIn: BuiltInMembers;
  readonly #written: WrittenMembers;

  constructor(
    private readonly paths: PathLookup,
    private readonly typeAt: TypeAt,
  ) {
    this.impls = new Impls(paths, typeAt);
    this.#written = new WrittenMembers(paths, this.impls);
    this.implementations = new Implementations(paths, this.impls, this.#written);
    this.types = new MemberTypes(paths, this.impls, this.implementations, typeAt);
    this.traits = new TraitScope(paths, this.impls);
    this.#named = new NamedMembers(paths, this.impls);
    this.#builtIn = new BuiltInMembers(this.impls, this.traits, this.#named);
  }

  /** `variant` is set when the field is one of a variant. */
  field(user: Module, value: MaybeType, name: string, variant?: PlacedItem, depth = 0): Meaning {
    const self = peeled(value);
    if (!self || depth > DEPTH_MAX) return UNKNOWN;
    const owner = variant ?? self.declared;
    if (!owner) {
      if (self.head === "{tuple}" && Number(name) < self.args.length)
        return { is: "value", type: self.args[Number(name)] };
      if (self.head === "std.ops.Range" && /^(start|end)$/.test(name))
        return { is: "value", type: self.args[0] };
      if (POINTERS.has(self.head)) return this.field(user, self.args[0], name, undefined, depth + 1);
      const hasNone =
        NUMBERS.has(self.head) ||
        isCollection(self) ||
        /^(Mutex|Option|RefCell|Result|RwLock|bool|char|\{tuple\})$/.test(self.head);
      return hasNone ? undeclared(self.head + MEMBER_SEPARATOR + name) : UNKNOWN;
    }
    const { file, item } = owner;
    if (item.traits.kind === "generated")
      return variant ? UNKNOWN : this.#writtenField(user, self, owner, name);
    if (item.traits.kind === "trait" || item.traits.open === "all") return UNKNOWN;
    const full = item.name + (variant ? "." : MEMBER_SEPARATOR) + name;
    const fields = this.paths.modules.itemsNamed({ file, scope: "" }, full);
    const found = fields
      .map((field) => ({ file, item: field }))
      .filter((field) => field.item.traits.kind === "field" && this.#isVisible(field, user));
    if (found.length > 0) return this.#named.chosen({ is: "items", found, self });
    if (variant) return undeclared(full, file);
    const target = this.#followDeref(user.file, self);
    const further = target && this.field(user, target.type, name, undefined, depth + 1);
    return further && further.is !== "missing" ? further : undeclared(full, file);
  }

  /** A struct that a macro of the repository writes can only have a field whose name is in its input or in its rules. */
  #writtenField(user: Module, self: Type, { file, item }: PlacedItem, name: string): Meaning {
    const { modules } = this.paths;
    const [listed] = modules.itemsNamed({ file, scope: item.name }, name);
    if (listed) this.paths.pass({ file, item: listed });
    const isOpen =
      listed ||
      !item.traits.hasFields ||
      /^\d/.test(name) ||
      this.impls.mayHide(user.file, self, name) ||
      this.derefTarget(user.file, self);
    return isOpen ? UNKNOWN : undeclared(self.head + MEMBER_SEPARATOR + name, file);
  }

  /** Finds a method, or without `bound` any associated item. */
  member(value: MaybeType, query: MemberQuery, depth = 0): Meaning {
    const self = peeled(value);
    const { bound } = query;
    if (!self || /^\{(converted|collected)\}$/.test(self.head) || depth > DEPTH_MAX)
      return bound ? this.#named.byName(query, false) : UNKNOWN;
    const isTrait = self.declared?.item.traits.kind === "trait";
    if (isTrait || (hasOnlyBounds(self) && !lacksMethod(self, query.name)))
      return this.#ofTraits(self, isTrait, query);
    if (self.declared) {
      const found = this.#ofDeclared(self, self.declared, query, depth);
      return found === UNKNOWN && bound ? this.#ofEveryType(value ?? self, self, query) : found;
    }
    const need = bound && neededBy(query.name, value);
    const block =
      need && this.implementations.find(query.user.file, asPart(need.type), typeNamed(need.trait));
    if (block && block.is === "missing") return this.#builtIn.mayBeReplaced(self, query) ? UNKNOWN : block;
    return this.#builtIn.find(value, self, query, (target) => this.member(target, query, depth + 1));
  }

  /** Finds `into` or `clone` on a declared type that has no method of that name written out. */
  #ofEveryType(value: Type, self: Type, { user, name }: MemberQuery): Meaning {
    if (name === "into") return { is: "function", result: typeNamed(CONVERTED, value) };
    if (name !== "clone") return UNKNOWN;
    const derive = this.implementations.find(user.file, self, typeNamed("Clone"));
    if (derive.is === "missing" && !this.derefTarget(user.file, self)) {
      if (value === self) return derive;
      if (value.head === "{&}") return { is: "function", result: value };
    }
    // Without `Clone`, a reference is copied, and a type that dereferences gives a copy of its target.
    if (derive.is !== "items")
      return { is: "function", result: this.derefTarget(user.file, self) ? undefined : asPart(self) };
    const isExact = self.args.length === 0 && isNear(value, self);
    return { is: "function", result: isExact ? self : asPart(self) };
  }

  /** Does what `#followDeref` does, and leaves no hops. */
  derefTarget(user: string, type: Type): { type: MaybeType } | undefined {
    return this.paths.aside(() => this.#followDeref(user, type));
  }

  /** Tells that the result would change if any file gained such a member. */
  #seekAnywhere(...names: string[]): void {
    for (const name of names) this.paths.modules.files.onLookup?.(ANY_SCOPE, name);
  }

  #isVisible({ file, item: { traits } }: PlacedItem, user: Module): boolean {
    return this.paths.modules.isVisible(traits.visibility, moduleOf(file, traits), user);
  }

  /** Returns `undefined` for a type that is sure not to implement `Deref`. */
  #followDeref(user: string, type: Type): { type: MaybeType } | undefined {
    const { impls } = this;
    const target = impls
      .membersIn(impls.filesWith(user, "Target", TYPE_WORD + type.head), "Target")
      .find((placed) => placed.item.traits.trait?.endsWith("Deref") && impls.belongsTo(placed, type));
    if (target) return { type: this.types.typeIn(target, target.item.holds?.name, { self: type }) };
    const isDerived = impls
      .blocksIn([type.declared?.file ?? user], "Deref")
      .some((block) => impls.belongsTo(block, type));
    return isDerived || type.declared?.item.traits.open === "all" || impls.mayHide(user, type, "Deref")
      ? { type: undefined }
      : undefined;
  }

  #ofDeclared(self: Type, declared: PlacedItem, query: MemberQuery, depth: number): Meaning {
    const { impls } = this;
    const { user, name, bound } = query;
    this.#seekAnywhere(self.head + MEMBER_SEPARATOR + name);
    const own = (files: readonly string[]): PlacedItem[] =>
      this.#named
        .among(files, query)
        .filter(
          (placed) =>
            impls.belongsTo(placed, self) &&
            (self.args.length === 0 || mayMatch(impls.ownerOf(placed), asPart(self))),
        );
    const isInherent = (placed: PlacedItem): boolean =>
      !placed.item.traits.trait && this.#isVisible(placed, user);
    let members = own([declared.file]);
    const isGeneric = !!declared.item.traits.generics?.length && members[0]?.item.traits.kind !== "variant";
    if (isGeneric || !members.some(isInherent))
      members = own([
        ...new Set([declared.file, ...impls.filesWith(user.file, name, TYPE_WORD + self.head)]),
      ]);
    // An `impl` block may name the type by an alias.
    if (members.length === 0 && !COMMON_METHODS.has(name)) members = own(impls.filesWith(user.file, name));
    const inherent = members.filter(isInherent);
    if (inherent.length > 0) return this.#named.chosen({ is: "items", found: inherent, self, bound });
    const written = members.filter((placed) => {
      const trait = impls.traitOf(placed);
      const isOneOfMany = OF_BLANKET_IMPLS.has(name) && !trait?.declared;
      return placed.item.traits.trait && !isOneOfMany && this.traits.has(trait, query, placed);
    });
    if (written.length > 0) {
      if (!COMMON_METHODS.has(name)) this.#seekAnywhere(name);
      const trait = impls.traitOf(written[0])?.declared;
      const overloaded = !trait || !!trait.item.traits.generics?.length || undefined;
      return this.#named.chosen({ is: "items", found: written, self, bound, overloaded });
    }
    const text = name === "to_string" && bound && this.#throughDisplay(self, query);
    if (text) return text;
    const isAbsent = (trait: string): boolean =>
      this.implementations.find(user.file, asPart(self), typeNamed(trait)).is === "missing";
    if (name === "from" && !bound) return { is: "function", result: self };
    if (COMMON_METHODS.has(name) && !traitsWith(name)?.every(isAbsent)) return UNKNOWN;
    const provided = this.#provided(self, query);
    if (provided) return provided;
    const iterator =
      bound && isStandardMethod(name) ? this.types.iteratorOf(user.file, self, false) : undefined;
    const adapted = iterator && resultOf(iterator, name, query.argument);
    if (adapted && !(impls.mayHide(user.file, self, name) && impls.mayHideAnywhere(user.file, name)))
      return { is: "function", result: adapted };
    const mayBeVariant = !bound && declared.item.variants && /^[A-Z].*[a-z]/.test(name);
    const isProvided = (block: PlacedItem): boolean => {
      const trait = impls.traitOf(block);
      return !trait?.declared && mayProvide(trait?.head ?? "", name) && this.traits.has(trait, query, block);
    };
    // No derive and no dependency is expected to give a type `unwrap` and its likes.
    const mayBeGiven = !mayBeVariant && !isOfOutcomesAlone(name);
    const providers = mayBeGiven ? impls.blocksOf(user.file, self).filter(isProvided) : [];
    const isStandard = (block: PlacedItem): boolean => !!impls.traitOf(block)?.head.startsWith("std.");
    if (providers.some(isStandard) || (providers.length > 0 && this.traits.mayHaveExtension(query)))
      return UNKNOWN;
    for (const block of providers) this.paths.pass(block);
    const isHidden =
      providers.length > 0 ||
      (mayBeGiven && declared.item.traits.open) ||
      (!mayBeVariant && impls.mayHide(user.file, self, name));
    if (isHidden) this.#written.passInvocations(user.file, self, name === "default" ? "Default" : name);
    if (isHidden && impls.mayHideAnywhere(user.file, name)) {
      const spelled = this.#written
        .functionsFor(user.file, self, name)
        .filter(({ item }) => !bound || item.traits.method);
      if (spelled.length > 0 && providers.length === 0)
        return this.#named.chosen({ is: "items", found: spelled, self, bound });
      const written = impls.writtenByRule(user.file, name);
      if (written) this.paths.pass(written);
      return UNKNOWN;
    }
    const target = bound && this.#followDeref(user.file, self);
    // Without dependencies, a target that is not known can only have a method that some type here has.
    const isNowhere =
      !!target &&
      !target.type &&
      impls.isSelfContained(user.file) &&
      this.#named.byName(query, false).is === "missing";
    const further =
      target && !isNowhere && (target.type ? this.member(target.type, query, depth + 1) : UNKNOWN);
    // A new trait of the type, or a new default method of one, would come before the target's member.
    if (further && further.is === "items") this.#seekAnywhere(name, self.head + MEMBER_SEPARATOR);
    if (further && further.is !== "missing") return further;
    if (target && peeled(target.type)?.head.includes(".")) return UNKNOWN;
    const full = declared.item.name + MEMBER_SEPARATOR + name;
    return isHidden || isNowhere || (!mayBeVariant && this.#mayBeExtended(self, query))
      ? { is: "missing", target: { is: "undeclared", name: full, scopes: [] }, generator: declared }
      : undeclared(full, declared.file);
  }

  /** Finds the `to_string` that `Display` gives, unless something else may give it. */
  #throughDisplay(self: Type, query: MemberQuery): Meaning | undefined {
    const { impls } = this;
    const { user, name } = query;
    if (this.derefTarget(user.file, self)) return undefined;
    const display = this.implementations.find(user.file, asPart(self), typeNamed("Display"));
    if (display.is === "items")
      return impls.mayHide(user.file, self, name)
        ? undefined
        : { is: "function", result: typeNamed("String") };
    const isLacked =
      display.is === "missing" &&
      !impls.mayHideAnywhere(user.file, name) &&
      this.#named.among(impls.filesWith(user.file, name), query).every((one) => !this.#named.isOfTrait(one));
    return isLacked ? display : undefined;
  }

  /** Whether a dependency's trait in scope may add methods to one that a type implements, as `Itertools` does to `Iterator`. */
  #mayBeExtended(self: Type, query: MemberQuery): boolean {
    const isExtensible = (block: PlacedItem): boolean => {
      const trait = this.impls.traitOf(block);
      return !trait?.declared && !PLAIN_TRAITS.has(typeName(trait?.head ?? ""));
    };
    return (
      this.impls.blocksOf(query.user.file, self).some(isExtensible) && this.traits.mayHaveExtension(query)
    );
  }

  /** Finds a member that a trait of the repository provides to a type whose `impl` block leaves it out. */
  #provided(self: Type, query: MemberQuery): Meaning | undefined {
    const { impls } = this;
    const { user, name, bound } = query;
    for (const placed of this.#named.among(impls.filesWith(user.file, name), query)) {
      const trait = placed.item.traits.trait ? undefined : impls.ownerOf(placed);
      if (trait?.declared?.item.traits.kind !== "trait") continue;
      const block = impls
        .blocksOf(user.file, self)
        .find((one) => isSameItem(impls.traitOf(one)?.declared, trait.declared));
      if (!(block || impls.isWidelyImplemented(user.file, trait)) || !this.traits.has(trait, query, placed))
        continue;
      if (block) this.paths.pass(block);
      this.#seekAnywhere(name);
      // Without a block, a trait from outside the repository may be the one that has the method.
      if (!block && isStandardMethod(name)) return UNKNOWN;
      return this.#named.chosen({ is: "items", found: [placed], self, bound });
    }
    return undefined;
  }

  /** Finds a member of a trait, or of the traits that bound a type. `isTrait` is set for a path such as `Draw::erase`. */
  #ofTraits(self: Type, isTrait: boolean, query: MemberQuery): Meaning {
    const { impls } = this;
    const { user, name, bound } = query;
    const traits = isTrait ? [self] : [...self.args];
    let isClosed = true;
    for (const trait of traits) {
      if (!trait?.declared) {
        const own = trait?.head.replace(/.*\./, "") ?? "";
        isClosed &&=
          PLAIN_TRAITS.has(own) &&
          !own.startsWith("Deref") &&
          !OF_PLAIN_TRAITS.has(name) &&
          (BARE_TRAITS.has(own) || !isStandardMethod(name));
        continue;
      }
      const { file, item } = trait.declared;
      this.#seekAnywhere(trait.head + MEMBER_SEPARATOR + name);
      const found = this.#named
        .among([file], query)
        .filter((one) => !one.item.traits.trait && impls.belongsTo(one, trait));
      if (found.length > 0)
        return this.#named.chosen({ is: "items", found, self: isTrait ? undefined : self, bound });
      const isHidden = isTrait
        ? impls.mayHideInBlock(trait.declared, name)
        : impls.mayHide(user.file, trait, name);
      isClosed &&= item.traits.kind === "trait" && !item.traits.open && !isHidden;
      const { supertraits = [] } = item.traits;
      if (traits.length < DEPTH_MAX * 2)
        traits.push(...supertraits.map((chain) => this.typeAt(moduleOf(file, item.traits), chain)));
      else isClosed = false;
    }
    const result = bound && resultOf(self, name, query.argument);
    if (result) return { is: "function", result };
    const first = traits.find((trait) => trait?.declared)?.declared;
    if (!isClosed || !first || COMMON_METHODS.has(name))
      return bound && isClosed ? this.#named.byName(query, true) : UNKNOWN;
    // A blanket `impl`, or one for `dyn`, may have the member.
    const isElsewhere = this.#named.among(impls.filesWith(user.file, name), query).some((placed) => {
      // An `impl` of one of these traits may only have what that trait declares.
      const implemented = impls.traitOf(placed)?.declared;
      if (traits.some((trait) => isSameItem(implemented, trait?.declared))) return false;
      const owner = peeled(impls.ownerOf(placed));
      const isWide =
        owner?.declared?.item.traits.kind === "trait" && impls.isWidelyImplemented(user.file, owner);
      return !owner || isWide || hasOnlyBounds(owner);
    });
    return isElsewhere ? UNKNOWN : undeclared(first.item.name + MEMBER_SEPARATOR + name, first.file);
  }
}
