/** Finds a class's ancestors in the order in which Python searches them, and the members that they give it. */

import { Attached } from "../../../../util/attached.ts";
import { MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import { type DeclaredTarget, declarationsNamed } from "../../../resolution.ts";
import type { Resolver } from "../../language.ts";
import { baseMayHave, MODEL_BASES } from "../known-types.ts";
import { traitsOf } from "../traits.ts";
import { type Ancestor, isSameClass, type PythonClass } from "./value.ts";

const OUTSIDE = "outside";

/** Bounds the search, since bases may form a cycle. */
const DEPTH_MAX = 32;

const ancestries = new Attached<Resolver, Map<string, readonly Ancestor[]>>();

export function isDeclared(ancestor: Ancestor): ancestor is PythonClass {
  return typeof ancestor !== "string";
}

/** Whether an ancestor is from another package, and may have any member. */
export function isOutside(ancestor: Ancestor): boolean {
  return !isDeclared(ancestor) && (ancestor === OUTSIDE || MODEL_BASES.has(ancestor));
}

export function classAt({ path, declarations, partly }: DeclaredTarget): PythonClass | undefined {
  return !partly && declarations.length === 1 && declarations[0].shape
    ? { path, declaration: declarations[0] }
    : undefined;
}

/** Returns the class and then its ancestors. */
export function ancestryOf(resolver: Resolver, type: PythonClass, depth = 0): readonly Ancestor[] {
  const known = ancestries.getOrInsert(resolver, () => new Map<string, readonly Ancestor[]>());
  const key = `${type.path}#${type.declaration.name}`;
  const ancestry = known.get(key) ?? [
    type,
    ...(depth < DEPTH_MAX
      ? ancestryOfBases(resolver, type.path, type.declaration.shape?.bases ?? [], depth + 1)
      : [OUTSIDE]),
  ];
  known.set(key, ancestry);
  return ancestry;
}

/** An ancestor that several bases share comes after all of them. */
export function ancestryOfBases(
  resolver: Resolver,
  path: string,
  bases: readonly Reference[],
  depth = 0,
): Ancestor[] {
  const all = bases.flatMap((base): readonly Ancestor[] => {
    if (base.name.startsWith("<")) return [base.name.slice(1, -1)];
    const { target } = resolver.resolve(path, base);
    const type = target.is === "declared" ? classAt(target) : undefined;
    if (type) return ancestryOf(resolver, type, depth);
    return [isModelBase(resolver, path, base) ? "SQLAlchemy" : OUTSIDE];
  });
  return all.filter(
    (one, index) =>
      !isDeclared(one) ||
      !all.some((other, at) => at > index && isDeclared(other) && isSameClass(one, other)),
  );
}

function isModelBase(resolver: Resolver, path: string, base: Reference): boolean {
  const { target } = resolver.resolve(path, { ...base, name: base.name.replace(/\.Model$/, "") });
  return (
    target.is === "declared" && !target.partly && target.declarations.every((one) => traitsOf(one).modelBase)
  );
}

export function ownMember(
  resolver: Resolver,
  { path, declaration }: PythonClass,
  member: string,
): DeclaredTarget | undefined {
  const facts = resolver.files.facts(path);
  const name = declaration.name + MEMBER_SEPARATOR + member;
  resolver.files.onLookup?.(path, name);
  const declarations = facts ? declarationsNamed(facts, name, "inside") : [];
  return declarations.length > 0 ? { is: "declared", path, declarations } : undefined;
}

/** A member that a class from outside the repository may replace is `unsure`. */
export type AncestorSearch =
  | {
      readonly is: "found";
      readonly member: DeclaredTarget;
      readonly owner: PythonClass;
      readonly unsure: boolean;
    }
  | { readonly is: "absent" | "hidden" | "outside" };

export function findMember(resolver: Resolver, ancestry: readonly Ancestor[], name: string): AncestorSearch {
  let unsure = false;
  for (const owner of ancestry) {
    if (isDeclared(owner)) {
      const member = ownMember(resolver, owner, name);
      if (member) return { is: "found", member, owner, unsure };
    } else if (isOutside(owner)) unsure = true;
    else if (baseMayHave(owner, name)) return { is: "hidden" };
  }
  const isOpen = ancestry.some((owner) => isDeclared(owner) && mayHaveMore(owner));
  // Every object has some members with such names, and decorators add more.
  if (isOpen || /^__\w+__$/.test(name) || name === "mro") return { is: "hidden" };
  return { is: unsure ? "outside" : "absent" };
}

/** Whether a subclass in the class's own file has a member, as when a base leaves a step to its subclasses. */
export function subclassHas(resolver: Resolver, type: PythonClass, member: string): boolean {
  const { path } = type;
  return (resolver.files.facts(path)?.declarations ?? []).some((declaration) => {
    const other = { path, declaration };
    if (!declaration.shape || !ownMember(resolver, other, member)) return false;
    return ancestryOf(resolver, other).some((one) => isDeclared(one) && isSameClass(one, type));
  });
}

function mayHaveMore({ declaration }: PythonClass): boolean {
  return !!declaration.shape?.open || traitsOf(declaration).extra === "allow";
}
