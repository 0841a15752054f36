/** A trait's functions can be called only where the trait is in scope. */
import { TYPE_WORD } from "./file-index.ts";
import type { Impls } from "./impls.ts";
import {
  isSameItem,
  type MaybeType,
  type Meaning,
  type PlacedItem,
  type Type,
  undeclared,
} from "./meaning.ts";
import type { Module } from "./module-tree.ts";
import type { PathLookup } from "./paths.ts";
import { isStandardMethod, NUMBERS } from "./standard-names.ts";

/** Functions that the standard library's types have only through a trait which the prelude may lack. */
const STANDARD_TRAITS = new Map(
  Object.entries({
    BufRead: "read_line read_until",
    FromStr: "from_str",
    Read: "read_exact read_to_end",
    TryFrom: "try_from",
    TryInto: "try_into",
    Write: "write_all",
  }).flatMap(([trait, names]) => names.split(" ").map((name) => [name, trait])),
);

/** The constants and the functions without `self` that numbers have of their own. */
const OF_NUMBERS =
  /^(BITS|DIGITS|EPSILON|(NEG_)?INFINITY|MANTISSA_DIGITS|NAN|RADIX|(MAX|MIN)(_\w+)?|default|from|from_\w+|m(ax|in)_value|try_from)$/;

export class TraitScope {
  constructor(
    private readonly paths: PathLookup,
    private readonly impls: Impls,
  ) {}

  /** Whether the code that asks may use a member of a trait. A trait from outside the repository is taken on trust. */
  has(trait: MaybeType, { user }: MemberQuery, { item }: PlacedItem): boolean {
    if (!trait?.declared || item.traits.kind === "type") return true;
    const { declared, head } = trait;
    return this.#isNamed(user, head, (found) => found.is === "items" && isSameItem(found.found[0], declared));
  }

  /** Returns the missing name, if a built-in type has a function only through a trait that is not in scope. */
  unimported({ head }: Type, { user, name }: MemberQuery): Meaning | undefined {
    const trait = STANDARD_TRAITS.get(name);
    const isPlain =
      NUMBERS.has(head) || /^(Vec|\{slice\}|std\.fs\.File|std\.io\.(Cursor|Buf\w+er))$/.test(head);
    if (!trait || !isPlain || this.#isNamed(user, trait, (found) => found.is !== "missing")) return undefined;
    // A trait of the repository may have a function of that name too.
    return this.impls.filesWith(user.file, name).length > 0 ? undefined : undeclared(trait, user.file);
  }

  /** Finds a member that an `impl` of the repository gives to a number. It is missing when its trait is not in scope. */
  ofNumber(self: Type, query: MemberQuery): Meaning | undefined {
    const { impls } = this;
    const { user, name, bound } = query;
    if (isStandardMethod(name) || OF_NUMBERS.test(name)) return undefined;
    const written = impls
      .membersIn(impls.filesWith(user.file, name, TYPE_WORD + self.head), name)
      .filter((placed) => {
        const owner = impls.ownerOf(placed);
        return (
          owner?.head === self.head &&
          !owner.declared &&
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
    return trait && isOnly ? undeclared(trait.head, user.file) : undefined;
  }

  #isNamed(user: Module, trait: string, isIt: (found: Meaning) => boolean): boolean {
    const { paths } = this;
    const { length } = paths.hops;
    const isNamed = [trait, `${trait} as _`].some((name) => {
      const found = paths.first(user, name, "type", false);
      if (found.is === "unknown" || isIt(found)) return true;
      paths.hops.length = length;
      return false;
    });
    return isNamed || this.impls.namesOtherwise(user.file, trait);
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
