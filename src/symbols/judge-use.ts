/**
 * Judges whether one use works in one tree: its name resolves, its call fits, its implementation is complete.
 */
import type { CallArguments, Implementer, Signature, Use } from "./facts.ts";
import { findMismatch, type TypeMismatch } from "./judge-types.ts";
import { OPAQUE } from "./languages/language.ts";
import { sourceAt } from "./languages/registry.ts";
import type { NameResolver } from "./name-resolver.ts";
import { MEMBER_SEPARATOR, type Reference, UNKNOWN_RECEIVER } from "./reference.ts";
import type { DeclaredTarget, Hop, Resolution } from "./resolution.ts";

/** A member that a type requires of its implementers, or a variant that it requires a match to handle. */
export interface RequiredMember {
  readonly member: string;
  /** The type that requires the member. `path` and `line` say where. */
  readonly owner: string;
  readonly path: string;
  readonly line: number;
}

/** A use that breaks a rule of its language, in the words of that language's `judge`. */
export interface ForbiddenUse {
  readonly is: "forbidden";
  readonly kind: "missing_symbol" | "signature_changed" | "missing_member" | "missing_case";
  /** The declaration that forbids the use, and what a side did if it is the one that changed that declaration. */
  readonly at?: Hop;
  readonly did?: string;
  /** The name for the finding, where it is not that of `at`. */
  readonly symbol?: string;
  /** What the using side did. Like `did`, it follows a branch's name. */
  readonly misuse: string;
  readonly advice: string;
}

export type UseFault =
  | ForbiddenUse
  /** The use fails unless something outside the repository makes it right. `Language.confirm` decides. */
  | { readonly is: "doubtful" }
  /** The import leads to nothing in this tree, which may also be so for the standard library. */
  | { readonly is: "nowhere" }
  | { readonly is: "undeclared" }
  /** The call fits none of the callee's signatures. */
  | { readonly is: "misfit"; readonly callee: DeclaredTarget }
  /** The implementer lacks a required member. `lacker` names it where the use does not, as in a call. */
  | { readonly is: "incomplete"; readonly lacking: RequiredMember; readonly lacker?: string }
  /**
   * The type `lacker` is given as an interface, and does not have these methods as that requires them. Without a
   * `lacker`, a literal without keys has too few or too many values for these fields. The hops name every requirement.
   */
  | { readonly is: "unmet"; readonly members: readonly RequiredMember[]; readonly lacker?: string }
  /** The match lacks a variant of its subject's type. */
  | { readonly is: "unhandled"; readonly lacking: RequiredMember }
  /** An argument, or a value that is assigned or returned, has a type that the compiler refuses there. */
  | { readonly is: "mistyped"; readonly mismatch: TypeMismatch }
  /**
   * A language's own `judge` refuses the use. `misuse` says what the using side did, and follows a branch's name.
   * `lost` is the key or the case that the use names and its type lacks. `literal` is set when that is a key, even if the
   * use is a call.
   */
  | {
      readonly is: "refused";
      readonly misuse: string;
      readonly advice: string;
      readonly lost?: string;
      readonly literal?: true;
      /** Set when the judge also knows the types of locals, so that a changed local is cause enough. */
      readonly seesLocals?: true;
    };

export interface UseVerdict extends Resolution {
  readonly fault?: UseFault;
  /** Set by a language that tells the way to the name, in `hops`, from the other declarations that it has read. */
  readonly grounds?: readonly Hop[];
  /** Set when a method was looked up by its name alone, because its receiver's type is not known. */
  readonly guessed?: true;
}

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

/** Whether a call has as many arguments as the signature takes, under the names that it knows. */
export function fits(signature: Signature, { count, keywords: given = [] }: CallArguments): boolean {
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
