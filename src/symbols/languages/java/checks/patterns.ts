/** Checks that a switch covers its subject's type, and that a record pattern fits its record. */
import { has, hopsTo, isInterface, type JavaClass } from "../lookup/classes.ts";
import type { JavaValues } from "../lookup/values.ts";
import { type JavaCheck, type JavaTypeText, lastName } from "../model.ts";
import { forbids, type JavaVerdict, reaches, UNDECIDED } from "./verdicts.ts";

/** How deep sealed types are followed. Broken source may have a cycle of them. */
const DEPTH_MAX = 16;

interface LackingCase {
  readonly owner: JavaClass;
  readonly name: string;
  readonly line: number;
}

export function checkSwitch(
  values: JavaValues,
  { on, constants, types: written }: JavaCheck & { is: "switch" },
): JavaVerdict {
  const { types } = values;
  const subject = values.typeOf(on)?.declared;
  const patterns = written.map((text) => values.typeOf(text));
  if (!subject?.file || patterns.some((type) => !type?.declared)) return UNDECIDED;
  const isCovered = (declared: JavaClass): boolean => {
    const { classes, isBlind } = types.lineage(declared);
    return isBlind || patterns.some((type) => classes.some(({ qualified }) => qualified === type?.name));
  };
  const lackingIn = (owner: JavaClass, depth: number): LackingCase | undefined => {
    if (depth > DEPTH_MAX || isCovered(owner)) return undefined;
    types.grounds.push(...hopsTo(owner));
    const constant = owner.constants?.find(([name]) => !constants.includes(name));
    if (constant) return { owner, name: constant[0], line: constant[1] };
    for (const text of owner.traits.permits ?? []) {
      const permitted = types.base(owner, text).type?.declared;
      if (!permitted || !types.lineage(permitted).classes.includes(owner)) continue;
      if (isCovered(permitted) || mayBeImpossible(owner, permitted)) continue;
      const isDivided =
        permitted.constants ??
        (has(permitted, "sealed") && (isInterface(permitted) || has(permitted, "abstract")));
      const lacking = isDivided
        ? lackingIn(permitted, depth + 1)
        : { owner, name: lastName(permitted.name), line: owner.line };
      if (lacking) return lacking;
    }
    return undefined;
  };
  const lacking = lackingIn(subject, 0);
  if (!lacking) return reaches(subject);
  const { owner, name, line } = lacking;
  return forbids(reaches({ ...owner, line }), {
    kind: "missing_case",
    symbol: `${owner.name}.${name}`,
    did: `adds the case ${name} to ${owner.name}`,
    misuse: "adds a switch that must handle every case and lacks that one",
    advice: `handle the case ${name}`,
  });
}

/** A subtype that fixes a type argument of a generic sealed type need not be handled for other arguments. */
function mayBeImpossible(sealed: JavaClass, permitted: JavaClass): boolean {
  return !!sealed.traits.parameters && permitted.traits.bases.some((base) => /[<,][^']/.test(base));
}

export function checkPattern(values: JavaValues, type: JavaTypeText, count: number): JavaVerdict {
  const declared = values.typeOf(type)?.declared;
  if (!declared?.file) return UNDECIDED;
  const { components } = declared.traits;
  if (components === count) return reaches(declared);
  return forbids(reaches(declared), {
    kind: "signature_changed",
    did: `changes the components of ${declared.name}`,
    misuse: `adds a pattern of ${declared.name} that no longer fits`,
    advice:
      components === undefined
        ? `match ${declared.name} by its type`
        : `give the pattern ${components} components`,
  });
}
