/** Checks what a class owes to its supertypes, and what a constructor or an annotation must supply. */
import { refuses, typeName } from "../lookup/assignability.ts";
import { has, hopsTo, isInterface, type JavaClass, type JavaMember, typeOfClass } from "../lookup/classes.ts";
import { mayGenerate, mayUse } from "../lookup/members.ts";
import { asMember, isSameClass, isSameSignature, methodsNamed, unimplemented } from "../lookup/signatures.ts";
import { BLIND } from "../lookup/type-names.ts";
import type { JavaValues } from "../lookup/values.ts";
import { isPrimitive, type JavaMemberTraits, type JavaTypeText } from "../model.ts";
import { thrownBy, unhandled } from "./exceptions.ts";
import { forbids, hides, type JavaVerdict, lacks, nameOf, reaches, UNDECIDED, unless } from "./verdicts.ts";

const ACCESS = ["private", "", "protected", "public"];

export function checkClass(values: JavaValues, owner: JavaClass): JavaVerdict {
  const { types } = values;
  const { classes, outside, isBlind } = types.lineage(owner);
  types.restOn(owner);
  const bases = types.basesOf(typeOfClass(owner)).map((base) => base?.declared);
  for (const [index, base] of bases.entries()) {
    const obstacle = base?.file && obstacleToExtend(values, owner, base, index);
    if (!obstacle) continue;
    const [did, misuse] = [
      `makes ${base.name} ${obstacle}`,
      `adds ${nameOf(owner)}, which may no longer extend it so`,
    ];
    return forbids(reaches(base), {
      kind: "signature_changed",
      did,
      misuse,
      advice: `fit ${nameOf(owner)} to ${base.name}, which is now ${obstacle}`,
    });
  }
  const first = classes.find((base) => base !== owner && base.file);
  if (!first) return UNDECIDED;
  const hasConstantBodies = [...(owner.file?.classes.values() ?? [])].some(
    ({ traits }) => traits.bases[0] === `#${owner.name}`,
  );
  const isExempt =
    has(owner, "abstract") || isInterface(owner) || (owner.traits.is === "enum" && hasConstantBodies);
  if (isExempt || isBlind || outside.some(({ isClass }) => isClass)) return reaches(first);
  const [lacking] = unimplemented(types, owner);
  if (!lacking) return reaches(first);
  return forbids(reaches(lacking), {
    kind: "missing_member",
    did: `makes ${lacking.owner.name} require ${lacking.name}`,
    misuse: `adds ${nameOf(owner)}, which implements it without that member`,
    advice: `add ${lacking.name} to ${nameOf(owner)}`,
  });
}

/** Says what a direct supertype is that keeps `owner` from extending it as it does. */
function obstacleToExtend(
  { types }: JavaValues,
  owner: JavaClass,
  base: JavaClass,
  index: number,
): string | undefined {
  if (has(base, "final")) return "final";
  if (has(base, "sealed")) {
    const permitted = base.traits.permits?.map((text) => types.base(base, text).type?.name) ?? [];
    if (!permitted.includes(owner.qualified) && !permitted.includes(undefined)) return "sealed";
  }
  if (has(owner, "anonymous")) return undefined;
  const wantsClass = index === 0 && !isInterface(owner);
  if (wantsClass !== isInterface(base)) return undefined;
  return wantsClass ? "an interface" : "a class";
}

export function checkOverride(
  values: JavaValues,
  owner: JavaClass,
  name: string,
  traits: JavaMemberTraits,
): JavaVerdict {
  const { types, place } = values;
  const method = asMember(owner, name, traits);
  const { classes, outside, isBlind } = types.lineage(owner);
  const bases = classes.filter((base) => base !== owner);
  const inherited = bases.flatMap((base) => methodsNamed(base, name));
  const same = inherited.filter((other) => isSameSignature(types, owner, method, other) !== "no");
  const isOpen = (other: JavaMember): boolean =>
    !has(other, "private") &&
    mayUse(types, place, other, other.owner) &&
    !(has(other, "static") && isInterface(other.owner));
  const overridden = same.filter(isOpen);
  for (const other of overridden) {
    const fault = isSameSignature(types, owner, method, other) === "yes" && conflictOf(values, method, other);
    if (!fault) continue;
    const [did, advice] = fault;
    const misuse = `adds an override of ${nameOf(other)} that no longer fits`;
    return forbids(reaches(other), { kind: "signature_changed", did, misuse, advice });
  }
  if (overridden.length > 0) return reaches(overridden[0]);
  const isAccessor =
    owner.traits.is === "record" && !!owner.members.get(name)?.some(({ is }) => is === "field");
  if (!has(method, "override") || isAccessor) return UNDECIDED;
  types.restOn(owner);
  const doubts = isBlind || bases.some((base) => mayGenerate(base, "method", name)) ? [BLIND] : outside;
  if (same.length > 0) return unless(doubts, hides(same[0]));
  if (inherited.length === 0)
    return unless(
      doubts,
      lacks(
        name,
        bases.find(({ file }) => file),
      ),
    );
  const [other] = inherited;
  return unless(
    doubts,
    forbids(reaches(other), {
      kind: "signature_changed",
      did: `changes the parameters of ${nameOf(other)}`,
      misuse: `adds an override of ${nameOf(other)} that no longer fits`,
      advice: `give ${name} the parameters of ${nameOf(other)}`,
    }),
  );
}

/** Returns what was done to `other` that keeps `method` from overriding it, and what mends that. */
function conflictOf(
  { types }: JavaValues,
  method: JavaMember,
  other: JavaMember,
): [string, string] | undefined {
  const name = nameOf(other);
  const closed = ["final", "static"].find((modifier) => has(other, modifier));
  if (closed) return [`makes ${name} ${closed}`, `do not override ${name}, which is now ${closed}`];
  const [grants, wants] = [method, other].map((one) =>
    ACCESS.findLastIndex((word) => (word ? has(one, word) : !has(one, "private"))),
  );
  if (grants < wants) return [`makes ${name} more visible`, `make ${method.name} as visible as ${name}`];
  const on = types.thisType(method.owner);
  const [given, wanted] = [method, other].map((one) => types.inMember(one, on, one.type));
  const hasPrimitive = [given, wanted].some((type) => type && isPrimitive(type.name));
  if (hasPrimitive ? isSameClass(given, wanted) === "no" : refuses(types, wanted, given))
    return [`makes ${name} return ${typeName(wanted)}`, `make ${method.name} return ${typeName(wanted)}`];
  const thrown = unhandled(
    types,
    thrownBy(types, method),
    (other.throws ?? []).map((text) => types.inMember(other, on, text)),
  );
  return (
    thrown && [
      `stops ${name} from throwing ${typeName(thrown)}`,
      `do not declare ${typeName(thrown)} on ${method.name}`,
    ]
  );
}

/** Checks that a constructor assigns each final field that has no value. */
export function checkConstructor(owner: JavaClass, assigns: readonly string[]): JavaVerdict {
  const name = owner.traits.blanks?.find((blank) => !assigns.includes(blank));
  const field = name && owner.members.get(name)?.find(({ is }) => is === "field");
  if (!field) return UNDECIDED;
  return forbids(reaches(field), {
    kind: "missing_member",
    did: `gives ${owner.name} the final field ${name}`,
    misuse: `adds a constructor that does not assign ${name}`,
    advice: `assign ${name} in this constructor`,
  });
}

export function checkAnnotation(
  values: JavaValues,
  type: JavaTypeText,
  elements: readonly string[],
): JavaVerdict {
  const declared = values.typeOf(type)?.declared;
  if (declared?.traits.is !== "annotation") return UNDECIDED;
  // An element that is not known has a fault of its own, and may be the lacking one under its old name.
  if (elements.some((name) => !declared.members.has(name))) return UNDECIDED;
  const lacking = [...declared.members.values()]
    .flat()
    .find((one) => has(one, "abstract") && !elements.includes(one.name));
  if (!lacking) return reaches(declared);
  return forbids(reaches(lacking), {
    kind: "missing_member",
    did: `makes ${declared.name} require ${lacking.name}`,
    misuse: `adds a use of @${declared.name} without that element`,
    advice: `give ${lacking.name} a value`,
  });
}

export function checkElement(values: JavaValues, type: JavaTypeText, name: string): JavaVerdict {
  const declared = values.typeOf(type)?.declared;
  if (declared?.traits.is !== "annotation") return UNDECIDED;
  values.types.grounds.push(...hopsTo(declared));
  const [element] = methodsNamed(declared, name);
  return element ? reaches(element) : lacks(name, declared);
}
