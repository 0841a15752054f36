/** Tells when Go is sure to refuse a value of one type in the place of another. What is not known is never refused. */

import { MEMBER_SEPARATOR } from "../../../reference.ts";
import type { RequiredMember } from "../../../verdict.ts";
import { STANDARD_TYPES } from "../standard-library.ts";
import { isUnnamed, shownName } from "../values.ts";
import { hopTo } from "./packages.ts";
import { DEPTH_MAX, type GoTypeLookup, identityOf } from "./type-lookup.ts";
import { type GoType, readType, STANDARD_PATH } from "./types.ts";

/** The methods of an interface that a type does not have as it should. It is empty for any other refusal. */
export type Refusal = readonly RequiredMember[];

interface RequiredMethod {
  readonly name: string;
  readonly type: GoType;
  /** It is unset for a method of a standard interface. */
  readonly declared?: RequiredMember;
}

const MISMATCH: Refusal = [];
const NILABLE = new Set(["pointer", "slice", "map", "chan", "func", "interface"]);

export class Assignability {
  constructor(private readonly types: GoTypeLookup) {}

  refusal(place: GoType, value: GoType): Refusal | undefined {
    const { types } = this;
    const given = types.resolve(value);
    if (given.is === "unknown" || given.is === "tuple") return undefined;
    const wanted = types.resolve(place);
    const underlying = types.underlying(wanted);
    if (underlying.is === "unknown") return undefined;
    if (wanted.is === "untyped") return this.#isOfKind(wanted.name, given) ? undefined : MISMATCH;
    if (given.is === "untyped" && given.name === "nil")
      return NILABLE.has(underlying.is) ? undefined : MISMATCH;
    if (underlying.is === "interface") return this.#unimplemented(wanted, given);
    if (given.is === "untyped")
      return underlying.is === "basic" && familyOf(underlying.name) === familyOf(given.name)
        ? undefined
        : MISMATCH;
    const isRefused =
      isNamed(wanted) && isNamed(given)
        ? this.#differ(wanted, given)
        : this.#differ(underlying, types.underlying(given));
    return isRefused ? MISMATCH : undefined;
  }

  /** Two values may be compared when either may be assigned to the other. */
  refusalToCompare(left: GoType, right: GoType): Refusal | undefined {
    const [first, second] = left.is === "untyped" ? [right, left] : [left, right];
    if (first.is === "untyped") return undefined;
    const refusal = this.refusal(first, second);
    return refusal && (second.is === "untyped" || this.refusal(second, first)) ? refusal : undefined;
  }

  /** `x.(T)` is refused when `x` is no interface, or when `T` is none and could never be in `x`. */
  refusalToAssert(subject: GoType, asserted: GoType): Refusal | undefined {
    const [outer, inner] = [subject, asserted].map((type) => this.types.underlying(type).is);
    if (outer !== "interface") return outer === "unknown" || outer === "tuple" ? undefined : MISMATCH;
    return inner === "interface" || inner === "unknown" ? undefined : this.refusal(subject, asserted);
  }

  /** Whether a value may be a number or an integer, as `kind` asks. An untyped float may be a whole number. */
  #isOfKind(kind: string, given: GoType): boolean {
    const type = this.types.underlying(given);
    if (type.is !== "basic" && type.is !== "untyped") return type.is === "unknown";
    const isFraction = type.is === "basic" && /^(float|complex)/.test(type.name);
    return familyOf(type.name) === familyOf(kind) && !(isFraction && kind === "integer");
  }

  #unimplemented(wanted: GoType, given: GoType): Refusal | undefined {
    const { types } = this;
    if (wanted.is === "defined" && given.is === "defined" && identityOf(wanted) === identityOf(given))
      return undefined;
    const unmet = this.#methodsOf(wanted, 0).filter(({ name, type }) => {
      const member = types.member(given, name);
      if (typeof member !== "object") return member === "absent";
      return !member.isMethod || member.needsPointer || this.#differ(type, member.type);
    });
    return unmet.length > 0 ? unmet.flatMap(({ declared }) => declared ?? []) : undefined;
  }

  /** Returns the methods of an interface, as far as they are known. */
  #methodsOf(written: GoType, depth: number): RequiredMethod[] {
    const { packages, user, hops } = this.types;
    const type = this.types.origin(written);
    if (depth > DEPTH_MAX || this.types.underlying(type).is !== "interface") return [];
    if (type.is === "outside")
      return Object.entries(STANDARD_TYPES.get(type.name)?.members ?? {}).map(([name, text]) => ({
        name,
        type: readType(text, STANDARD_PATH),
      }));
    if (type.is !== "defined" || !type.declaration.shape) return [];
    const { path, args, declaration } = type;
    const own = packages.memberList(type).map(([member, line]): RequiredMethod => {
      const [method] = packages.members(type, declaration.name + MEMBER_SEPARATOR + member, user) ?? [];
      if (method) hops.push(hopTo(method));
      const text = method?.declaration.holds?.name.slice(0, -1) ?? "_";
      return {
        name: member,
        type: readType(text, path, args),
        declared: { member, owner: declaration.name, shownOwner: shownName(declaration.name), path, line },
      };
    });
    const embedded = type.declaration.shape.bases.map(({ name }) => readType(name, path, args));
    return [...own, ...embedded.flatMap((base) => this.#methodsOf(base, depth + 1))];
  }

  /** Whether two types are sure not to be identical. */
  #differ(first: GoType, second: GoType, depth = 0): boolean {
    const [a, b] = [first, second].map((type) => this.types.resolve(type));
    if (a.is === "unknown" || b.is === "unknown" || depth > DEPTH_MAX) return false;
    const someDiffer = (left: readonly GoType[], right: readonly GoType[]): boolean =>
      left.some((type, index) => index < right.length && this.#differ(type, right[index], depth + 1));
    const listsDiffer = (left: readonly GoType[], right: readonly GoType[]): boolean =>
      left.length !== right.length || someDiffer(left, right);
    // A name from outside may be an alias of any type but the repository's own.
    if (isObscure(a) || isObscure(b)) return [a, b].some((type) => type.is === "defined" && isNamed(type));
    if (isLiteral(a) || isLiteral(b)) {
      const [kind, other] = [a, b].map((type) =>
        isLiteral(type) ? this.types.underlying(type).is : type.is,
      );
      return kind !== other;
    }
    if (a.is === "defined" && b.is === "defined")
      return identityOf(a) !== identityOf(b) || someDiffer(a.args, b.args);
    if (a.is !== b.is) return true;
    if (a.is === "func" && b.is === "func")
      return (
        listsDiffer(a.results, b.results) ||
        ([a, b].every(listsParameters) &&
          (a.isVariadic !== b.isVariadic || listsDiffer(a.parameters, b.parameters)))
      );
    if (a.is === "map" && b.is === "map") return someDiffer([a.key, a.of], [b.key, b.of]);
    if ("of" in a && "of" in b) return someDiffer([a.of], [b.of]);
    return "name" in a && "name" in b && a.name !== b.name;
  }
}

function isNamed(type: GoType): boolean {
  return type.is === "basic" || type.is === "outside" || (type.is === "defined" && !isLiteral(type));
}

/** Whether a type is a struct or an interface that is written out. Two of those are identical if their members are. */
function isLiteral(type: GoType): boolean {
  return (
    type.is === "defined" &&
    isUnnamed(type.declaration.name) &&
    /\/(struct|interface)(\/\d+)?$/.test(type.declaration.name)
  );
}

/** A function of the standard library may be known only by its results, and is then spelled as one that takes anything. */
function listsParameters({ isVariadic, parameters: [first] }: Extract<GoType, { is: "func" }>): boolean {
  return !(isVariadic && first.is === "slice" && first.of.is === "unknown");
}

function isObscure(type: GoType): boolean {
  return type.is === "outside" && !STANDARD_TYPES.has(type.name);
}

function familyOf(basic: string): string {
  return basic === "string" || basic === "bool" ? basic : "number";
}
