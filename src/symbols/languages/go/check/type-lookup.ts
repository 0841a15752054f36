/** Follows written types to their declarations, and finds their fields and methods, also through embedding. */
import { dirname } from "../../../../git/path.ts";
import { MEMBER_SEPARATOR } from "../../../reference.ts";
import type { Hop } from "../../../resolution.ts";
import { STANDARD_TYPES } from "../standard-library.ts";
import { type FoundDeclaration, isType } from "./name-index.ts";
import { type GoPackages, hopTo } from "./packages.ts";
import { type DefinedType, type GoType, readType, STANDARD_PATH, UNKNOWN } from "./types.ts";

/** Bounds a chain of aliases, definitions or embedded types, which may be a cycle. */
export const DEPTH_MAX = 24;

export interface FoundMember {
  readonly type: GoType;
  /** It is empty for a member of a standard type. */
  readonly found: readonly FoundDeclaration[];
  readonly isMethod: boolean;
  /** Set for a method that only a pointer to the value has. */
  readonly needsPointer: boolean;
}

/** `foreign` means that a type from outside the repository may have the member. */
export type MemberSearch = FoundMember | "absent" | "unknown" | "foreign";

/** A type whose members are searched. */
interface Holder {
  readonly type: GoType;
  readonly viaPointer: boolean;
  /** The embedded fields that lead to it. */
  readonly hops: readonly Hop[];
}

export class GoTypeLookup {
  /** The declarations that the answers so far depend on. */
  hops: Hop[] = [];

  constructor(
    readonly packages: GoPackages,
    /** The file whose use is being judged. */
    readonly user: string,
  ) {}

  /** Looks a written name up, through any aliases. Any other type is returned as it is. */
  resolve(type: GoType, depth = 0): GoType {
    if (type.is !== "written") return type;
    const { packages } = this;
    const [first, second] = type.name.split(".");
    const module =
      second && (packages.importNamed(type.path, first) ?? packages.importOfUnit(type.path, first))?.module;
    if (depth > DEPTH_MAX || (second && !module)) return UNKNOWN;
    const lookup = module ? packages.inImport(type.path, module, second) : packages.inScope(type.path, first);
    if (lookup.found) return this.declaredBy(lookup.found, type.args, depth);
    const isOutside = module && module !== "C" && lookup.target.is !== "undeclared";
    return isOutside ? { is: "outside", name: `${module}.${second}`, args: type.args } : UNKNOWN;
  }

  /** Returns the type that a name's declarations declare. A type that differs between builds is not known. */
  declaredBy(found: readonly FoundDeclaration[], args: readonly GoType[], depth = 0): GoType {
    const [{ path, declaration }] = found;
    if (found.length > 1 || !isType(declaration)) return UNKNOWN;
    if (declaration.shape) return { is: "defined", ...found[0], args };
    this.hops.push(hopTo(found[0]));
    return this.resolve(readType(heldType(found[0]), path, args), depth + 1);
  }

  /** Follows `type A B` to the last named type. That is the one whose declaration has the fields. */
  origin(written: GoType): GoType {
    let type = this.resolve(written);
    for (let depth = 0; type.is === "defined"; depth++) {
      const next = this.resolve(readType(heldType(type), type.path, type.args));
      if (depth > DEPTH_MAX || next.is === "unknown") return UNKNOWN;
      if (next.is !== "struct" && next.is !== "interface") this.hops.push(hopTo(type));
      if (next.is !== "defined" && next.is !== "outside") break;
      type = next;
    }
    return type;
  }

  underlying(written: GoType): GoType {
    const type = this.origin(written);
    if (type.is === "defined") return this.resolve(readType(heldType(type), type.path, type.args));
    if (type.is !== "outside") return type;
    return readType(STANDARD_TYPES.get(type.name)?.underlying ?? "_", STANDARD_PATH, type.args);
  }

  /** Finds a field or a method. As in Go, the one that the fewest embedded fields lead to wins. */
  member(written: GoType, name: string): MemberSearch {
    const seen = new Set<string>();
    let level: Holder[] = [{ type: written, viaPointer: false, hops: [] }];
    for (let depth = 0; level.length > 0; depth++) {
      const next: Holder[] = [];
      let doubt: MemberSearch | undefined = depth > DEPTH_MAX ? "unknown" : undefined;
      for (const holder of level) {
        const search = this.#ownMember(holder, name, seen, next);
        if (typeof search === "object") {
          this.hops.push(...holder.hops, ...search.found.slice(0, 1).map(hopTo));
          return search;
        }
        if (search !== "absent") doubt = search;
      }
      if (doubt) return doubt;
      level = next;
    }
    return "absent";
  }

  /** Looks for a member of the type itself, and adds the types that it embeds to `next`. */
  #ownMember(holder: Holder, name: string, seen: Set<string>, next: Holder[]): MemberSearch {
    const outer = this.resolve(holder.type);
    const type = outer.is === "pointer" ? this.resolve(outer.of) : outer;
    const viaPointer = holder.viaPointer || outer.is === "pointer";
    if (type.is === "outside") return standardMember(type, name);
    if (type.is !== "defined") return type.is === "unknown" || type.is === "tuple" ? "unknown" : "absent";
    if (seen.has(identityOf(type))) return "absent";
    seen.add(identityOf(type));
    const own = this.#declaredMember(type, name, viaPointer);
    if (own !== "absent") return own;
    const origin = this.origin(type);
    const underlying = this.underlying(origin);
    if (origin.is === "unknown") return "unknown";
    if (origin.is === "outside") return underlying.is === "basic" ? "absent" : standardMember(origin, name);
    if (origin.is !== "defined") return "absent";
    if (underlying.is === "pointer") return "unknown";
    if (identityOf(origin) !== identityOf(type)) {
      // `type A B` takes the fields of `B`, and its methods only if it is an interface.
      const taken = this.#declaredMember(origin, name, viaPointer);
      if (
        taken !== "absent" &&
        (typeof taken !== "object" || !taken.isMethod || underlying.is === "interface")
      )
        return taken;
    }
    for (const base of origin.declaration.shape?.bases ?? []) {
      const field =
        origin.declaration.name + MEMBER_SEPARATOR + base.name.replace(/\[.*/, "").replace(/.*[*.]/, "");
      const [embedding = origin] =
        underlying.is === "struct" ? (this.packages.members(origin, field, this.user) ?? []) : [];
      const hops = [...holder.hops, hopTo(embedding)];
      next.push({ type: readType(base.name, origin.path, origin.args), viaPointer, hops });
    }
    return "absent";
  }

  #declaredMember(type: DefinedType, name: string, viaPointer: boolean): MemberSearch {
    const named = ({ declaration }: FoundDeclaration): readonly FoundDeclaration[] | undefined =>
      this.packages.members(type, declaration.name + MEMBER_SEPARATOR + name, this.user);
    let found = named(type);
    if (found?.length === 0)
      found = this.packages
        .aliasesBeside(type, this.user)
        .flatMap((alias) =>
          named(alias)?.length && this.#isAliasOf(alias, type) ? (named(alias) ?? []) : [],
        );
    if (!found?.length) return found ? "absent" : "unknown";
    const [{ path, declaration }] = found;
    return {
      found,
      type: found.length === 1 ? readType(heldType(found[0]), path, type.args) : UNKNOWN,
      isMethod: !!declaration.signatures,
      needsPointer: !viaPointer && found.every((other) => other.declaration.traits),
    };
  }

  #isAliasOf(alias: FoundDeclaration, type: DefinedType): boolean {
    const named = this.declaredBy([alias], []);
    const target = named.is === "pointer" ? this.resolve(named.of) : named;
    return target.is === "defined" && identityOf(target) === identityOf(type);
  }
}

/** Returns a key that is equal for two lookups of one type. */
export function identityOf({ path, unit, declaration }: DefinedType): string {
  return `${declaration.only ? path : dirname(path)} ${unit} ${declaration.name}`;
}

/** Returns the written type of a type, a member or a function. */
function heldType({ declaration }: Pick<FoundDeclaration, "declaration">): string {
  return declaration.holds?.name.slice(0, -MEMBER_SEPARATOR.length) ?? "_";
}

function standardMember(type: Extract<GoType, { is: "outside" }>, name: string): MemberSearch {
  const members = STANDARD_TYPES.get(type.name)?.members;
  // No other package's unexported member can be named.
  if (!members) return /^\p{Lu}/u.test(name) ? "foreign" : "absent";
  if (!Object.hasOwn(members, name)) return "absent";
  return {
    type: readType(members[name], STANDARD_PATH, type.args),
    found: [],
    isMethod: true,
    needsPointer: false,
  };
}
