/** Judges a method against the one that it replaces: it must take every call that the inherited one takes. */

import type { Signature, Use } from "../../../facts.ts";
import { displayName, lastMember } from "../../../reference.ts";
import type { DeclaredTarget } from "../../../resolution.ts";
import type { UseFault } from "../../../verdict.ts";
import { traitsOf } from "../traits.ts";
import { findMember, ownMember } from "./ancestry.ts";
import type { Judged } from "./assignability.ts";
import { refuses } from "./assignability.ts";

export function overrideFault({ evaluator, path, isChecked }: Judged, use: Use): UseFault | undefined {
  const { resolver } = evaluator;
  const [instance, name] = [evaluator.evaluate(path, use.args?.[0]), lastMember(use.name) ?? ""];
  if (instance.is !== "instance") return undefined;
  const found = findMember(resolver, evaluator.ancestry(instance.type).slice(1), name);
  if (found.is !== "found" || found.unsure) return undefined;
  const base = found.member;
  const [own, inherited] = [ownMember(resolver, instance.type, name), base].map(onlySignature);
  if (!own || !inherited) return undefined;
  evaluator.hops.length = 0;
  evaluator.named = base;
  evaluator.pass(base);
  // When the inherited method needs more arguments than this one takes, no call can fit both.
  const isAlwaysWrong =
    !own.rest && !own.anyKeyword && inherited.required > own.positional + (own.keywords?.length ?? 0);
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

function onlySignature(
  member: DeclaredTarget | undefined,
): (Signature & { annotatesResult?: true }) | undefined {
  const [declaration, ...others] = member?.declarations ?? [];
  const signature = others.length === 0 ? declaration?.signatures?.[0] : undefined;
  return signature && { ...signature, annotatesResult: traitsOf(declaration).annotatesResult };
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
