/** Judges whether one use works in one tree, and says so in the terms of the shared rules. */

import { Attached } from "../../../util/attached.ts";
import type { Use } from "../../facts.ts";
import { areOnlyStars } from "../../hops.ts";
import { displayName } from "../../reference.ts";
import type { DeclaredTarget, Hop, ResolvedTarget } from "../../resolution.ts";
import { OPAQUE } from "../../resolution.ts";
import type { RequiredMember, UseFault, UseVerdict } from "../../verdict.ts";
import type { Resolver } from "../language.ts";
import {
  AWAIT,
  DECLARED_FIELD,
  FROM_STD,
  INCLUDED_FILE,
  REFUSED_WRITE,
  TRY_MACRO,
  valueOfType,
} from "./chain.ts";
import { isAfter2015 } from "./editions.ts";
import { circumstancesOf, isInMacro } from "./facts.ts";
import { leftOutFault } from "./left-out.ts";
import type { Found } from "./lookup/chain-follower.ts";
import { RustLookup } from "./lookup/lookup.ts";
import type { Items, Meaning, PlacedItem } from "./lookup/meaning.ts";
import { judgeFromStd } from "./no-std.ts";
import { collectionFault, permissionFault } from "./permissions.ts";
import { judgeAwait, judgeField, judgeWrite } from "./surroundings.ts";
import { mayBeUnseen } from "./unseen-names.ts";
import { ValueChecks } from "./value-checks.ts";

const lookups = new Attached<Resolver, RustLookup>();

export function lookupIn(resolver: Resolver): RustLookup {
  return lookups.getOrInsert(resolver, () => new RustLookup(resolver.files));
}

export function judgeRust(resolver: Resolver, path: string, use: Use): UseVerdict {
  const verdict = judgeAsBuilt(resolver, path, use);
  return verdict.fault && lookupIn(resolver).isNeverBuilt(path, use) ? { target: OPAQUE, hops: [] } : verdict;
}

function judgeAsBuilt(resolver: Resolver, path: string, use: Use): UseVerdict {
  const lookup = lookupIn(resolver);
  if (use.name === INCLUDED_FILE)
    return lookup.isCompiled(path, use) ? judgeInclusion(resolver, path, use) : { target: OPAQUE, hops: [] };
  if (use.name === TRY_MACRO) {
    const isRefused = lookup.isCompiled(path, use) && isAfter2015(resolver.files, path);
    return { target: OPAQUE, hops: [], fault: isRefused ? { is: "undeclared" } : undefined };
  }
  if (use.name === DECLARED_FIELD) return judgeField(lookup, path, use);
  if (use.name === FROM_STD || (use.space === "import" && use.name.startsWith("std."))) {
    const verdict = judgeFromStd(lookup, resolver.files, path, use);
    if (verdict.fault || use.name === FROM_STD) return verdict;
  }
  if (use.name === AWAIT) return judgeAwait(lookup, path, use);
  if (use.name === REFUSED_WRITE) return judgeWrite(lookup, path, use);
  const { meaning, hops: way } = throughAlias(lookup, path, use, lookup.find(path, use));
  const target = targetOf(meaning);
  const guessed = "guessed" in meaning ? meaning.guessed : undefined;
  const checks = new ValueChecks(lookup, path, way);
  // A value that is required to have a type is also a use of its own, which has the fault of a missing name.
  if (use.into) {
    const fault = checks.placeFault(use, use.into);
    return { target: meaning.is === "missing" ? OPAQUE : target, hops: checks.hops, fault };
  }
  if (meaning.is === "missing" && meaning.generator) {
    const { file, item } = meaning.generator;
    const type: Hop = { path: file, name: item.name, line: item.line, view: "inside", space: "type" };
    return { target: OPAQUE, hops: [...way, type], fault: { is: "doubtful" } };
  }
  if (meaning.is === "unknown" && areOnlyStars(way) && mayBeUnseen(use) && lookup.isCompiled(path, use))
    return { target: OPAQUE, hops: way, fault: { is: "doubtful" } };
  // Without the import of an alias, `Result<T>` is the prelude's, which takes two types.
  if (
    meaning.is === "outside" &&
    meaning.isPrelude &&
    meaning.path === "std.Result" &&
    use.typeArguments === 1
  )
    return {
      target: { is: "undeclared", name: "Result", scopes: [path] },
      hops: way,
      fault: { is: "undeclared" },
    };
  if (target.is === "nowhere" || target.is === "undeclared")
    return { target, hops: way, guessed, fault: { is: target.is } };
  const fault =
    (meaning.is === "items" ? itemFault(lookup, path, use, meaning) : collectionFault(lookup, path, use)) ??
    checks.argumentFault(use, meaning);
  const leftOut = fault ? undefined : lookup.leftOutFor(path, use, { meaning, hops: way });
  if (leftOut) return { target, hops: way, grounds: [], fault: leftOutFault(leftOut) };
  return { target, hops: checks.hops, guessed, fault };
}

/** A literal or a pattern that names an alias must list the fields of the struct behind it. */
function throughAlias(lookup: RustLookup, path: string, use: Use, named: Found): Found {
  const { meaning } = named;
  if (use.implementer?.name !== "" || meaning.is !== "items" || meaning.found[0].item.traits.kind !== "type")
    return named;
  const value = lookup.typeOf(path, { name: valueOfType(use.name), within: use.within });
  const struct = value?.type.declared;
  return struct?.item.traits.kind === "struct"
    ? { meaning: { is: "items", found: [struct] }, hops: value?.hops ?? [] }
    : named;
}

function judgeInclusion(resolver: Resolver, path: string, { given }: Use): UseVerdict {
  const specifier = `/${given?.name}`;
  const target = resolver.destination(path, specifier);
  return target.is === "nowhere"
    ? { target: { ...target, from: path, specifier }, hops: [], fault: { is: "nowhere" } }
    : { target, hops: [] };
}

function itemFault(lookup: RustLookup, path: string, use: Use, named: Items): UseFault | undefined {
  const isAsWritten =
    !isInMacro(use.within) ||
    (named.found[0].item.traits.kind === "variant" && lookup.isPlainInput(path, use));
  if ((use.call || (!use.space && isAsWritten)) && isMisfit(use, named))
    return { is: "misfit", callee: declaredAs(named.found) };
  if (use.implementer || use.cases) lookup.relyOnMemberList(named.found[0]);
  return lackFault(named, use) ?? genericsFault(named, use) ?? permissionFault(lookup, path, use, named);
}

function targetOf(meaning: Meaning): ResolvedTarget {
  switch (meaning.is) {
    case "missing":
      return meaning.target;
    case "outside":
      return meaning.dependency ?? OPAQUE;
    case "module": {
      const { module, declared } = meaning;
      return declared ? declaredAs([declared]) : { is: "module", path: module.file, files: [module.file] };
    }
    case "items":
      return declaredAs(meaning.found);
  }
  return OPAQUE;
}

function declaredAs(found: readonly PlacedItem[]): DeclaredTarget {
  return { is: "declared", path: found[0].file, declarations: found.map(({ item }) => item) };
}

/** A call must fit one of the functions or rules that it may mean. A struct with named fields is no value, and no function. */
function isMisfit(use: Use, { found, bound }: Items): boolean {
  const { call } = use;
  return found.every(({ item: { signatures, traits } }) => {
    const self = traits.method && !bound ? 1 : 0;
    return signatures?.every(({ required, positional, keywords }) => {
      if (keywords) return true;
      if (call) return call.count < required + self || call.count > positional + self;
      return traits.kind === "variant" && positional === 0 && circumstancesOf(use).includes("positional");
    });
  });
}

/** Compares the numbers of type arguments and of lifetimes with those of the parameters. */
function genericsFault(
  { found: [{ item }, ...others] }: Items,
  { typeArguments, args }: Use,
): UseFault | undefined {
  const { kind, generics = [], defaults = 0, lifetimes = 0 } = item.traits;
  if (typeArguments === undefined || others.length > 0 || !/^(struct|enum|trait|type|function)$/.test(kind))
    return undefined;
  const name = displayName(item.name);
  const refusal = (what: string, given: number, wanted: number): UseFault => ({
    is: "refused",
    misuse: `adds a use of it with ${given} ${what}${given === 1 ? "" : "s"}`,
    advice: `give ${name} ${wanted} ${what}${wanted === 1 ? "" : "s"}`,
  });
  if (typeArguments > generics.length || typeArguments < generics.length - defaults)
    return refusal("type argument", typeArguments, generics.length);
  return args && args.length !== lifetimes ? refusal("lifetime", args.length, lifetimes) : undefined;
}

/** Finds what a literal, a pattern, an `impl` block or a match leaves out. */
function lackFault(
  { found: [{ file, item }, ...others] }: Items,
  { implementer, cases }: Use,
): UseFault | undefined {
  const firstBesides = (
    required: readonly (readonly [string, number])[] | undefined,
    given: readonly string[],
  ): RequiredMember | undefined => {
    const lacking = required?.find(([name]) => !given.includes(name));
    return lacking && { member: lacking[0], line: lacking[1], owner: displayName(item.name), path: file };
  };
  // Two declarations of one name are for different builds, and the use may be for either.
  if (others.length > 0) return undefined;
  if (implementer && !implementer.open) {
    const lacking = firstBesides(item.shape?.requires, implementer.provides);
    const lacker = implementer.name ? undefined : `a literal or pattern of ${displayName(item.name)}`;
    return lacking && { is: "incomplete", lacking, lacker };
  }
  // A name that is no variant is a new variable, and matches anything.
  const lacking =
    cases?.every((name) => item.traits.cases?.includes(name)) && firstBesides(item.variants, cases);
  return lacking ? { is: "unhandled", lacking } : undefined;
}
