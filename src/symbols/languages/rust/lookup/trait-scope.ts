/** A trait's functions can be called only where the trait is in scope. */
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
import { NUMBERS } from "./standard-names.ts";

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
