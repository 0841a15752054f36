/** Finds what a literal, a class or a match lacks. */

import type { Implementer, Use } from "../../../facts.ts";
import { displayName } from "../../../reference.ts";
import type { RequiredMember, UseFault } from "../../../verdict.ts";
import { OBJECT_MEMBERS } from "../built-in-members.ts";
import { END_OF_FUNCTION } from "../terms/notation.ts";
import type { Evaluator } from "./evaluator.ts";
import { isExtension } from "./meanings.ts";
import { present } from "./steps.ts";
import {
  ABSENT,
  isNullish,
  isTop,
  literalsOf,
  type MaybeScriptType,
  type Primitive,
  partsOf,
  type ScriptObjectType,
  type TypeMember,
  type TypeScope,
} from "./types.ts";

/** Judges a class or a literal against the type that it claims to have. */
export function findMissingMember(
  evaluator: Evaluator,
  scope: TypeScope,
  type: MaybeScriptType,
  implementer: Implementer,
  use: Use,
): UseFault | undefined {
  const options = partsOf(type).filter((part) => part?.is !== "primitive" && part?.is !== "collection");
  const objects = options.filter((part) => part?.is === "object");
  if (implementer.open || partsOf(type).some(isTop) || objects.length < options.length) return undefined;
  const computed = implementer.provides.flatMap((key) => {
    const name = /^\[(.*)\]$/.exec(key)?.[1];
    const value = name === undefined ? undefined : evaluator.evaluate({ name }, scope);
    return name === undefined ? [] : [value?.is === "primitive" ? value.value : undefined];
  });
  if (computed.includes(undefined)) return undefined;
  const isSubclass = isExtension(use);
  const isSupplied = ({ name, variant }: TypeMember): boolean =>
    implementer.provides.includes(name) ||
    computed.includes(name) ||
    // The value of an enum's member is not known, so it may be any plain key, and a plain key may be it.
    (variant?.name === "enum"
      ? computed.length < implementer.provides.length
      : computed.some((key) => key?.includes("."))) ||
    implementer.bases.some((base) => inherits(evaluator.instance(base, scope), name, isSubclass));
  const candidates =
    objects.length > 1 ? objects.filter((object) => hasTags(object, use.cases ?? [])) : objects;
  const lacks = candidates.map((object) =>
    object
      .members()
      .list.filter(
        (member) => (member.isRequired || (member.isConcrete && !isSubclass)) && !isSupplied(member),
      ),
  );
  const [member] = lacks.sort((a, b) => a.length - b.length)[0] ?? [];
  if (!member) return undefined;
  const variant = member.variant && caseOf(member.variant);
  if (variant) return { is: "unhandled", lacking: variant };
  const lacking = requiredIn(member.scope, member.name, member.line);
  if (lacking) return { is: "incomplete", lacking };
  // The type is written inside a function, or as its result, and so has no name.
  return {
    is: "refused",
    misuse: `adds a literal without ${member.name}, which is now required`,
    advice: `add ${member.name} to the literal`,
  };
}

/** The compiler refuses to assert a literal's type when each of the two has a member that the other lacks. */
export function findWrongAssertion(type: MaybeScriptType, { provides }: Implementer): UseFault | undefined {
  if (type?.is !== "object") return undefined;
  const members = provides.map((key) => type.member(key));
  // The verdict rests on the declaration of each key.
  for (const member of members) if (member !== ABSENT) member?.type();
  const lost = provides[members.indexOf(ABSENT)];
  const isPartial = (): boolean =>
    type
      .members()
      .list.some(
        ({ name, isRequired, isConcrete, variant }) =>
          (isRequired || isConcrete) && !variant && !provides.includes(name) && !OBJECT_MEMBERS.has(name),
      );
  if (lost === undefined || !isPartial()) return undefined;
  return {
    is: "refused",
    misuse: `adds a literal that names ${lost} and is asserted to have that type`,
    advice: `do without ${lost}, which ${type.name} lacks`,
    lost,
    literal: true,
  };
}

/** Judges a match, which the compiler holds to be exhaustive if what is left over goes into `never`. */
export function findMissingCase(
  evaluator: Evaluator,
  scope: TypeScope,
  subject: MaybeScriptType,
  { cases = [], into }: Use,
  isStrict: () => boolean,
): UseFault | undefined {
  const variants = literalsOf(present(subject));
  if (!variants || !into) return undefined;
  if (into.name.startsWith(END_OF_FUNCTION)) {
    const result = partsOf(evaluator.evaluate(into.args?.[0], scope));
    const mayEnd = result.some(
      (part) =>
        !part ||
        part.is === "foreign" ||
        isTop(part) ||
        (isNullish(part) && part.is === "primitive" && part.name !== "null"),
    );
    if (mayEnd || !isStrict()) return undefined;
  } else if (literalsOf(evaluator.evaluate(into, scope))?.length !== 0) return undefined;
  const labels = cases
    .map((name) => (name ? evaluator.evaluate({ name }, scope) : undefined))
    .filter((label) => !isNullish(label));
  const handled = labels.flatMap((label) =>
    label?.is === "primitive" && label.value !== undefined ? [label] : [],
  );
  // A string may be the value of an enum's member.
  const sorts = new Set([...variants, ...handled].map(({ name }) => name === "enum"));
  if (handled.length < labels.length || sorts.size > 1) return undefined;
  const variant = variants.find(({ value }) => !handled.some((label) => label.value === value));
  const lacking = variant && caseOf(variant);
  return lacking && { is: "unhandled", lacking };
}

/** An abstract member satisfies an interface, but a subclass must give it a body. */
function inherits(base: MaybeScriptType, name: string, needsBody: boolean): boolean {
  const member = base?.is === "object" ? base.member(name) : undefined;
  return member !== ABSENT && !(needsBody && member?.declared?.declarations.some(({ abstract }) => abstract));
}

/** Whether a part of a union may be the one that a literal's tags, such as `kind=circle`, select. */
function hasTags(object: ScriptObjectType, tags: readonly string[]): boolean {
  return tags.every((tag) => {
    const key = tag.slice(0, tag.indexOf("="));
    const member = object.member(key);
    const allowed = member && member !== ABSENT ? literalsOf(present(member.type())) : undefined;
    return !allowed || allowed.some(({ name, value }) => name === "enum" || `${key}=${value}` === tag);
  });
}

function caseOf({ name, value = "", listedIn, key }: Primitive): RequiredMember | undefined {
  const member = name === "enum" ? value.slice(value.indexOf(".") + 1) : value;
  const line = listedIn?.owner?.variants?.find(([variant]) => variant === member)?.[1];
  return listedIn && requiredIn(listedIn, member, line ?? key?.line);
}

function requiredIn(
  { path, owner }: TypeScope,
  member: string,
  line: number | undefined,
): RequiredMember | undefined {
  return owner && { member, owner: displayName(owner.name), path, line: line ?? owner.line };
}
