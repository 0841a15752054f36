/** Judges whether one use works in one tree, and says so in the terms of the shared rules. */

import { Attached } from "../../../util/attached.ts";
import type { CallArguments, Use } from "../../facts.ts";
import { displayName, type Reference } from "../../reference.ts";
import type { DeclaredTarget, ResolvedTarget } from "../../resolution.ts";
import { OPAQUE } from "../../resolution.ts";
import type { RequiredMember, UseFault, UseVerdict } from "../../verdict.ts";
import type { Resolver } from "../language.ts";
import { RustLookup } from "./lookup/lookup.ts";
import type { Items, Meaning, PlacedItem } from "./lookup/meaning.ts";
import { refusesValue } from "./lookup/operands.ts";
import { isParameter, isReference, spell } from "./lookup/types.ts";
import { permissionFault } from "./permissions.ts";

/** A value, as a file names it. */
type Value = readonly [path: string, value: Reference | null | undefined];

const lookups = new Attached<Resolver, RustLookup>();

export function judgeRust(resolver: Resolver, path: string, use: Use): UseVerdict {
  const lookup = lookups.getOrInsert(resolver, () => new RustLookup(resolver.files));
  const { meaning, hops } = lookup.find(path, use);
  const target = targetOf(meaning);
  const guessed = "guessed" in meaning ? meaning.guessed : undefined;
  // A value that is required to have a type is also a use of its own, which has the fault of a missing name.
  if (use.into) {
    const fault = typeFault(lookup, [path, use.into], [path, use]);
    return { target: meaning.is === "missing" ? OPAQUE : target, hops, fault };
  }
  if (target.is === "nowhere" || target.is === "undeclared")
    return { target, hops, guessed, fault: { is: target.is } };
  if (meaning.is !== "items") return { target, hops };
  const fault = use.call ? callFault(lookup, path, meaning, use.call) : lackFault(meaning, use);
  const verdict = {
    target,
    hops,
    guessed,
    fault: fault ?? genericsFault(meaning, use) ?? permissionFault(lookup, path, use, meaning),
  };
  return verdict.fault || guessed || !use.call
    ? verdict
    : withBounds(lookup, path, meaning, use.call, verdict);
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

function typeFault(lookup: RustLookup, [home, place]: Value, [path, value]: Value): UseFault | undefined {
  if (!place || !value) return undefined;
  const wanted = lookup.typeOf(home, place);
  const given = wanted && lookup.typeOf(path, value);
  if (!wanted || !given) return undefined;
  if (!refusesValue(wanted.type, given.type, lookup.abilitiesIn(path))) return undefined;
  return {
    is: "mistyped",
    mismatch: {
      wanted: { path: home, name: spell(wanted.type), hops: wanted.hops },
      given: { path, name: spell(given.type), hops: given.hops },
    },
  };
}

/** A call must fit one of the functions that it may mean. */
function callFault(
  lookup: RustLookup,
  path: string,
  callee: Items,
  call: CallArguments,
): UseFault | undefined {
  const faults = callee.found.map(({ file, item: { signatures, traits } }): UseFault | undefined => {
    if (!signatures) return undefined;
    const [{ required, positional, keywords, takes = [] }] = signatures;
    const self = traits.method && !callee.bound ? 1 : 0;
    if (call.count < required + self || call.count > positional + self || keywords)
      return { is: "misfit", callee: declaredAs(callee.found) };
    if (callee.overloaded || (callee.guessed && !lookup.isSelfContained(path))) return undefined;
    for (const [index, wanted] of takes.entries()) {
      const fault = typeFault(lookup, [file, wanted], [path, call.values?.[index + self]]);
      if (fault) return fault;
    }
    return undefined;
  });
  return faults.every(Boolean) ? faults[0] : undefined;
}

/** Adds the `impl` blocks by which a call's arguments meet the repository's traits that its parameters ask for. */
function withBounds(
  lookup: RustLookup,
  path: string,
  callee: Items,
  call: CallArguments,
  verdict: UseVerdict,
): UseVerdict {
  if (callee.found.length > 1 || callee.overloaded) return verdict;
  const [{ file, item }] = callee.found;
  const self = item.traits.method && !callee.bound ? 1 : 0;
  const hops = [...verdict.hops];
  for (const [index, parameter] of (item.signatures?.[0].takes ?? []).entries()) {
    const value = call.values?.[index + self];
    if (!parameter || !value || !/\$|\{bounds\}/.test(parameter.name)) continue;
    let [wanted, given] = [lookup.typeOf(file, parameter)?.type, lookup.typeOf(path, value)?.type];
    if (wanted && given && isReference(wanted) && isReference(given))
      [wanted, given] = [wanted.args[0], given.args[0]];
    for (const trait of wanted && (isParameter(wanted) || wanted.head === "{bounds}") ? wanted.args : []) {
      const found = trait?.declared && lookup.implementation(path, given, trait);
      if (found?.meaning.is === "missing")
        return { target: found.meaning.target, hops, fault: { is: "undeclared" } };
      hops.push(...(found?.hops ?? []));
    }
  }
  return { ...verdict, hops };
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
    return (
      lacking && { is: "incomplete", lacking, lacker: implementer.name ? undefined : "a literal or pattern" }
    );
  }
  // A name that is no variant is a new variable, and matches anything.
  const lacking =
    cases?.every((name) => item.traits.cases?.includes(name)) && firstBesides(item.variants, cases);
  return lacking ? { is: "unhandled", lacking } : undefined;
}
