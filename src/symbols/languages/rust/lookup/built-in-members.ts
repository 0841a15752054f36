/** Finds a member of a type that the repository does not declare. */

import { MEMBER_SEPARATOR } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import { typeName } from "../chain.ts";
import { TYPE_WORD } from "./file-index.ts";
import type { Impls } from "./impls.ts";
import { type MaybeType, type Meaning, type Type, typeNamed, UNKNOWN, undeclared } from "./meaning.ts";
import type { NamedMembers } from "./named-members.ts";
import { isOftenAdded, lacksFunction, lacksMethod } from "./standard-methods.ts";
import { COMMON_METHODS, NUMBERS, OPTION_METHODS, RESULT_METHODS } from "./standard-names.ts";
import { parametersOf } from "./standard-parameters.ts";
import { cloneOf, constructed, convertedBy, resultOf } from "./standard-results.ts";
import { POINTERS } from "./standard-types.ts";
import type { MemberQuery, TraitScope } from "./trait-scope.ts";
import { asPart, CONVERTED, FOREIGN, isCertain, isForeign, isParameter, peeled } from "./types.ts";

const NO_METHODS: ReadonlySet<string> = new Set();
const OF_PIN_OR_COW = wordSet(
  "get_mut get_ref get_unchecked_mut into_owned into_ref map_unchecked_mut set to_mut",
);

export class BuiltInMembers {
  constructor(
    private readonly impls: Impls,
    private readonly traits: TraitScope,
    private readonly named: NamedMembers,
  ) {}

  /** `self` is `value` without its references. `inTarget` finds the member in what a pointer holds. */
  find(value: MaybeType, self: Type, query: MemberQuery, inTarget: (type: MaybeType) => Meaning): Meaning {
    const { name, bound } = query;
    if (bound && isForeign(self)) {
      const found = this.traits.ofForeign(self, query);
      return found ? this.named.chosen(found) : { is: "function", result: typeNamed(FOREIGN) };
    }
    // A slice and a `str` are borrowed for the call.
    if (bound && name === "into")
      return {
        is: "function",
        result: typeNamed(CONVERTED, /^(str|\{slice\})$/.test(self.head) ? asPart(self) : value),
      };
    if (bound && name === "clone") return { is: "function", result: cloneOf(value ?? self, self) };
    // Two references are compared as they are, and the result is then one of them.
    if (bound && value !== self && NUMBERS.has(self.head) && /^(max|min)$/.test(name))
      return { is: "function", result: asPart(self) };
    const converted = bound && convertedBy(name, value);
    if (converted) return { is: "function", result: converted };
    if (
      name === "to_string" &&
      /^(Option|Result|Vec|\{slice\}|\{tuple\})$/.test(self.head) &&
      !this.traits.mayHaveForeign(query) &&
      !this.named
        .among(this.impls.filesWith(query.user.file, name), query)
        .some((one) => this.named.isOfTrait(one))
    )
      return undeclared(self.head + MEMBER_SEPARATOR + name);
    if (bound && POINTERS.has(self.head)) {
      if (name === "as_ref" && /^(Arc|Box|Rc)$/.test(self.head))
        return { is: "function", result: self.args[0] && typeNamed("{&}", self.args[0]) };
      const inner = this.#isOfPointer(self, query) ? UNKNOWN : inTarget(self.args[0]);
      // A trait may be implemented for the pointer itself.
      return inner.is === "missing" && this.named.byName(query, true, NO_METHODS).is !== "missing"
        ? UNKNOWN
        : inner;
    }
    const unimported = this.traits.unimported(self, query);
    if (unimported) return unimported;
    if (bound && lacksMethod(self, name) && !(isOftenAdded(name) && this.traits.mayHaveForeign(query))) {
      // Only a trait of the repository can be expected to give the type such a method.
      const found = this.named.byName(query, true, NO_METHODS);
      return found.is === "missing" ? undeclared(self.head + MEMBER_SEPARATOR + name) : found;
    }
    const result = bound
      ? resultOf(self, name, query.argument)
      : value === self
        ? constructed(self, name)
        : undefined;
    const takes = bound || name === "with_capacity" ? parametersOf(self, name) : undefined;
    if (result || takes)
      return bound && this.mayBeReplaced(self, query) ? UNKNOWN : { is: "function", result, takes };
    const extension = isCertain(self) ? this.traits.ofBuiltIn(self, query) : undefined;
    if (extension) return extension.is === "items" ? this.named.chosen(extension) : extension;
    if (!bound && lacksFunction(self, name) && !this.traits.mayHaveExtension(query)) {
      const found = this.named.byName(query, true, NO_METHODS);
      return found.is === "missing" ? undeclared(typeName(self.head) + MEMBER_SEPARATOR + name) : found;
    }
    if (!bound) {
      if (!NUMBERS.has(self.head)) return UNKNOWN;
      if (/^(MAX|MIN)$/.test(name)) return { is: "value", type: self };
      return /^([A-Z]|from_|m(in|ax)_value$)/.test(name) ? UNKNOWN : this.named.byName(query, true);
    }
    const own = self.head === "Option" ? OPTION_METHODS : self.head === "Result" ? RESULT_METHODS : undefined;
    const found = this.named.byName(query, true, own);
    if (!isCertain(self)) return found;
    // With no trait of a dependency in scope, only one of the repository can give the type a method of this name.
    if (
      found.is === "missing" &&
      !this.traits.mayHaveForeign(query) &&
      !this.#isExtendedByAttribute(self, query)
    )
      return undeclared(self.head + MEMBER_SEPARATOR + name);
    return found.is === "items" ? this.traits.thoseInScope(found, query) : found;
  }

  /** Only an attribute that makes a trait of it allows a plain `impl` block for a built-in type. */
  #isExtendedByAttribute({ head }: Type, query: MemberQuery): boolean {
    const { impls } = this;
    return this.named.among(impls.filesWith(query.user.file, query.name), query).some((placed) => {
      const owner = peeled(impls.ownerOf(placed));
      return !owner || owner.head === head || isParameter(owner);
    });
  }

  /** Whether a pointer may have a method itself, which then comes before the one of what it holds. */
  #isOfPointer({ head, args: [held] }: Type, query: MemberQuery): boolean {
    const { name } = query;
    if (held?.head === "RefCell" && /^borrow(_mut)?$/.test(name))
      return this.traits.mayHave(query, name === "borrow" ? "Borrow" : "BorrowMut");
    return COMMON_METHODS.has(name) || (/^(Pin|Cow)$/.test(head) && OF_PIN_OR_COW.has(name));
  }

  /**
   * Whether a trait of the repository may give the type a method of that name, which then comes before the one of a
   * slice, a `str`, a `Path` or an iterator.
   */
  mayBeReplaced({ head, args }: Type, { user, name }: MemberQuery): boolean {
    const { impls } = this;
    const isArray = head === "{slice}" && args.length > 1;
    if (!isArray && !/^(String|Vec|std\..*)$/.test(head)) return false;
    const words = isArray ? [] : [TYPE_WORD + typeName(head)];
    return impls.membersIn(impls.filesWith(user.file, name, ...words), name).some((placed) => {
      const owner = peeled(impls.ownerOf(placed));
      return owner?.head === head || owner?.declared?.item.traits.kind === "trait";
    });
  }
}
