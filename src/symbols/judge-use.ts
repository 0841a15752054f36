/**
 * Judges whether one use works in one tree: its name resolves, its call fits, its implementation is complete.
 */

import type { CallArguments, Implementer, Use } from "./facts.ts";
import { findMismatch } from "./judge-types.ts";
import { sourceAt } from "./languages/registry.ts";
import type { NameResolver } from "./name-resolver.ts";
import { MEMBER_SEPARATOR, type Reference, UNKNOWN_RECEIVER } from "./reference.ts";
import type { DeclaredTarget, Resolution } from "./resolution.ts";
import { OPAQUE } from "./resolution.ts";
import type { RequiredMember, UseFault, UseVerdict } from "./verdict.ts";
import { fits } from "./verdict.ts";

export function judgeUse(resolver: NameResolver, path: string, use: Use): UseVerdict {
  if (use.name.startsWith(UNKNOWN_RECEIVER)) return { target: OPAQUE, hops: [] };
  const verdict = sourceAt(path)?.language.judge?.(resolver, path, use);
  if (verdict) return verdict;
  const resolution = resolver.resolve(path, use);
  const { target } = resolution;
  const fault =
    target.is === "nowhere" || target.is === "undeclared"
      ? { is: target.is }
      : mannerFault(resolver, path, use, resolution);
  return fault ? { ...resolution, fault } : resolution;
}

/** Judges what a use does with a name that has resolved. */
function mannerFault(
  resolver: NameResolver,
  path: string,
  use: Use,
  { target }: Resolution,
): UseFault | undefined {
  const { call, implementer, cases, into } = use;
  const mismatch = into && findMismatch(resolver, { path, value: into }, { path, value: use });
  if (mismatch) return { is: "mistyped", mismatch };
  const named = call && target.is === "module" ? resolver.wholeModule(target) : target;
  if (named.is !== "declared" || named.partly) return undefined;
  if (call) return callFault(resolver, path, named, call);
  if (cases) {
    const lacking = variantsOf(resolver, path, use, named).find(({ member }) => !cases.includes(member));
    return lacking && { is: "unhandled", lacking };
  }
  const lacking =
    implementer &&
    requirementsOf(resolver, named, new Set()).find(
      ({ member }) => !supplies(resolver, path, implementer, member),
    );
  return lacking && { is: "incomplete", lacking };
}

function callFault(
  resolver: NameResolver,
  path: string,
  callee: DeclaredTarget,
  call: CallArguments,
): UseFault | undefined {
  if (callee.declarations.some(({ signatures }) => !signatures)) return undefined;
  const signatures = callee.declarations.flatMap((declaration) => declaration.signatures ?? []);
  if (signatures.length === 0) return undefined;
  const fitting = signatures.filter((signature) => fits(signature, call));
  if (fitting.length === 0) return { is: "misfit", callee };
  const mismatches = fitting.map(({ takes = [], positional }) => {
    for (const [index, value] of (call.values ?? []).slice(0, positional).entries()) {
      const wanted = takes[index];
      const mismatch =
        value && wanted && findMismatch(resolver, { path: callee.path, value: wanted }, { path, value });
      if (mismatch) return mismatch;
    }
    return undefined;
  });
  return mismatches[0] && mismatches.every(Boolean) ? { is: "mistyped", mismatch: mismatches[0] } : undefined;
}

/** Returns the variants of a match's subject, which is named either by its type or as a variable of that type. */
function variantsOf(
  resolver: NameResolver,
  path: string,
  subject: Use,
  named: DeclaredTarget,
): RequiredMember[] {
  const type = named.declarations.some(({ variants }) => variants)
    ? named
    : resolver.typeOf(path, subject)?.declared;
  const declarations = type?.declarations.filter(({ variants }) => variants) ?? [];
  // Two declarations of one name are for different builds, and the match may be for either.
  if (!type || declarations.length !== 1) return [];
  const [{ name: owner, variants = [] }] = declarations;
  return variants.map(([member, line]) => ({ member, owner, path: type.path, line }));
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
