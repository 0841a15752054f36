/**
 * Judges a member against the one that it replaces. A method must take every call that the inherited one takes.
 * An attribute must be of the inherited type.
 */

import type { Signature, Use } from "../../../facts.ts";
import { displayName, lastMember } from "../../../reference.ts";
import type { DeclaredTarget } from "../../../resolution.ts";
import type { UseFault } from "../../../verdict.ts";
import { traitsOf } from "../traits.ts";
import { findMember, ownMember } from "./ancestry.ts";
import type { Judged } from "./assignability.ts";
import { refuses, typeFault } from "./assignability.ts";
import type { Instance } from "./value.ts";

export function overrideFault(judged: Judged, use: Use): UseFault | undefined {
  const { evaluator, path, isChecked } = judged;
  const { resolver } = evaluator;
  const [instance, name] = [evaluator.evaluate(path, use.args?.[0]), lastMember(use.name) ?? ""];
  if (instance.is !== "instance") return undefined;
  const found = findMember(resolver, evaluator.ancestry(instance.type).slice(1), name);
  if (found.is !== "found" || found.unsure) return undefined;
  const base = found.member;
  const member = ownMember(resolver, instance.type, name);
  const [own, inherited] = [member, base].map(onlySignature);
  const isAttribute = !!member && isVariable(member) && isVariable(base);
  if (!isAttribute && !(own && inherited)) return undefined;
  evaluator.hops.length = 0;
  evaluator.named = base;
  evaluator.pass(base);
  if (!own || !inherited) return member && attributeFault(judged, instance, member, base);
  const isAlwaysWrong = needsMoreThan(inherited, own) || needsMoreThan(own, inherited);
  const hasOtherTypes = (): boolean => {
    const [wanted, given] = [
      (of: Signature["returns"] | null) => evaluator.evaluate(base.path, of),
      (of: Signature["returns"] | null) => evaluator.evaluate(path, of),
    ];
    const shared = own.takes?.slice(0, Math.min(own.positional, inherited.positional)) ?? [];
    const isWritten = own.annotatesResult && inherited.annotatesResult;
    return (
      shared.some((type, index) => refuses(evaluator, given(type), wanted(inherited.takes?.[index]))) ||
      (!!isWritten && refuses(evaluator, wanted(inherited.returns), given(own.returns)))
    );
  };
  if (!isAlwaysWrong && !((!takesAllOf(own, inherited) || hasOtherTypes()) && isChecked())) return undefined;
  const [{ name: method, line }] = base.declarations;
  return {
    is: "refused",
    misuse: "adds an override that no longer fits it",
    advice: `give ${name} the signature that ${displayName(method)} has at ${base.path}:${line}`,
  };
}

function isVariable({ declarations }: DeclaredTarget): boolean {
  return declarations.every((one) => !one.signatures && !one.shape && !traitsOf(one).accessor);
}

function attributeFault(
  judged: Judged,
  instance: Instance,
  own: DeclaredTarget,
  base: DeclaredTarget,
): UseFault | undefined {
  const { evaluator } = judged;
  const inBody = own.declarations.filter((one) => traitsOf(one).annotated ?? traitsOf(one).inClass);
  const given = inBody.length === 1 && inBody[0].holds;
  if (!given || !base.declarations.some((one) => traitsOf(one).annotated)) return undefined;
  // A descriptor is hidden, since it is read as a value of another type.
  if (evaluator.declared(own, instance).is === "hidden") return undefined;
  return typeFault(judged, () => evaluator.declared(base, instance), given);
}

function onlySignature(
  member: DeclaredTarget | undefined,
): (Signature & { annotatesResult?: true }) | undefined {
  const [declaration, ...others] = member?.declarations ?? [];
  const signature = others.length === 0 ? declaration?.signatures?.[0] : undefined;
  return signature && { ...signature, annotatesResult: traitsOf(declaration).annotatesResult };
}

/** Whether one method needs more arguments than another takes, so that no call can fit both. */
function needsMoreThan(
  { required }: Signature,
  { positional, rest, keywords = [], anyKeyword }: Signature,
): boolean {
  return !rest && !anyKeyword && required > positional + keywords.length;
}

function takesAllOf(own: Signature, inherited: Signature): boolean {
  // With both of these, a method says that it takes whatever its subclasses do.
  if (inherited.rest && inherited.anyKeyword) return true;
  const takes = ({ names = [], keywords = [], anyKeyword }: Signature, keyword: string): boolean =>
    !!anyKeyword || names.includes(keyword) || keywords.some(([name]) => name === keyword);
  return (
    own.required <= inherited.required &&
    (!!own.rest || own.positional >= inherited.positional) &&
    (inherited.keywords ?? []).every(([keyword]) => takes(own, keyword)) &&
    (own.keywords ?? []).every(([keyword, isRequired]) => !isRequired || takes(inherited, keyword))
  );
}
