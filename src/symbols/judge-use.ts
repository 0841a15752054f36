/**
 * Judges whether one use works in one tree: its name resolves, its call fits, its implementation is complete.
 */
import {
  type CallArguments,
  type Implementer,
  MEMBER_SEPARATOR,
  type Reference,
  type Signature,
  type Use,
} from "./facts.ts";
import type { DeclaredTarget, NameResolver, Resolution } from "./name-resolver.ts";

/** A member that a type requires of its implementers. */
export interface RequiredMember {
  readonly member: string;
  /** The type that requires the member. `path` and `line` say where. */
  readonly owner: string;
  readonly path: string;
  readonly line: number;
}

export type UseFault =
  /** The import leads to nothing in this tree, which may also be so for the standard library. */
  | { readonly is: "nowhere" }
  | { readonly is: "undeclared" }
  /** The call fits none of the callee's signatures. */
  | { readonly is: "misfit"; readonly callee: DeclaredTarget }
  /** The implementer lacks a required member. */
  | { readonly is: "incomplete"; readonly lacking: RequiredMember };

export interface UseVerdict extends Resolution {
  readonly fault?: UseFault;
}

export function judgeUse(resolver: NameResolver, path: string, use: Use): UseVerdict {
  const resolution = resolver.resolve(path, use);
  const { target } = resolution;
  if (target.is === "nowhere" || target.is === "undeclared")
    return { ...resolution, fault: { is: target.is } };
  const { call, implementer } = use;
  const callee = call && target.is === "module" ? resolver.wholeModule(target) : target;
  if (callee.is !== "declared" || callee.partly) return resolution;
  if (call && !accepts(callee, call)) return { ...resolution, fault: { is: "misfit", callee } };
  const lacking =
    implementer &&
    requirementsOf(resolver, callee, new Set()).find(
      ({ member }) => !supplies(resolver, path, implementer, member),
    );
  return lacking ? { ...resolution, fault: { is: "incomplete", lacking } } : resolution;
}

function accepts({ declarations }: DeclaredTarget, call: CallArguments): boolean {
  if (declarations.some(({ signatures }) => !signatures)) return true;
  const signatures = declarations.flatMap((declaration) => declaration.signatures ?? []);
  return signatures.length === 0 || signatures.some((signature) => fits(signature, call));
}

function fits(signature: Signature, { count, keywords: given = [] }: CallArguments): boolean {
  const { required, positional, rest, names = [], keywords = [], anyKeyword } = signature;
  if (count > positional && !rest) return false;
  for (let index = count; index < required; index++) if (!given.includes(names[index])) return false;
  const isTaken = (name: string): boolean =>
    names.includes(name)
      ? names.indexOf(name) >= count
      : !!anyKeyword || keywords.some(([keyword]) => keyword === name);
  return (
    given.every(isTaken) && keywords.every(([keyword, isRequired]) => !isRequired || given.includes(keyword))
  );
}

/**
 * Returns the members that a type requires, including those that its bases require and it does not supply.
 */
function requirementsOf(
  resolver: NameResolver,
  { path, declarations }: DeclaredTarget,
  seen: Set<string>,
): RequiredMember[] {
  const owner = declarations[0].name;
  if (seen.has(`${path}#${owner}`)) return [];
  seen.add(`${path}#${owner}`);
  return declarations.flatMap(({ shape }) => {
    if (!shape) return [];
    const inherited = shape.bases.flatMap((base) => {
      const { target } = resolver.resolve(path, base);
      return target.is === "declared" && !target.partly ? requirementsOf(resolver, target, seen) : [];
    });
    return [
      ...shape.requires.map(([member, line]) => ({ member, owner, path, line })),
      ...inherited.filter(({ member }) => !shape.provides.includes(member)),
    ];
  });
}

/** Whether an implementer has a member. A base whose members are not known counts as supplying it. */
function supplies(
  resolver: NameResolver,
  path: string,
  { provides, bases, open }: Implementer,
  member: string,
): boolean {
  const gives = (base: Reference): boolean => {
    const { target } = resolver.resolve(path, { ...base, name: base.name + MEMBER_SEPARATOR + member });
    if (target.is === "declared") return !target.declarations.some((declaration) => declaration.abstract);
    return target.is !== "undeclared" || !target.name.includes(MEMBER_SEPARATOR);
  };
  return !!open || provides.includes(member) || bases.some(gives);
}
