/** Checks the names of imports, types and fields. */

import { joinNames } from "../../../reference.ts";
import { OPAQUE } from "../../../resolution.ts";
import { has, outerOf, typeOfClass } from "../lookup/classes.ts";
import { type JavaCandidates, mayUse } from "../lookup/members.ts";
import type { JavaTypeName } from "../lookup/type-names.ts";
import type { JavaMeaning, JavaValues } from "../lookup/values.ts";
import { dependencyOf } from "../maven.ts";
import { isPrimitive, type JavaName, type JavaValue, lastName } from "../model.ts";
import {
  forbids,
  hides,
  type JavaVerdict,
  lacks,
  nameOf,
  needsInstance,
  reaches,
  UNDECIDED,
  unless,
} from "./verdicts.ts";

export function checkImport(values: JavaValues, name: string, member: string | undefined): JavaVerdict {
  const { types, place } = values;
  if (member === "*" && types.program.filesOf(name, place.file).length > 0) return UNDECIDED;
  const named = types.qualified(place.file, name);
  const verdict = verdictOnType(values, name, named);
  const owner = named.type?.declared;
  if (verdict.fault || !owner?.file || member === undefined || member === "*") return verdict;
  const nested = types.member(owner, member);
  if (nested.type) return verdictOnType(values, member, nested);
  const on = { type: typeOfClass(owner), isType: true };
  const [fields, methods] = (["field", "method"] as const).map((kind) => values.membersOn(on, kind, member));
  if (!fields || !methods) return UNDECIDED;
  const members = [...fields.members, ...methods.members].sort(
    (a, b) => +has(b, "static") - +has(a, "static"),
  );
  const [hidden, doubts] = [
    [...methods.hidden, ...fields.hidden],
    [...fields.doubts, ...methods.doubts],
  ];
  return verdictOnMember(member, on, { ...fields, members, hidden, doubts });
}

export function checkType(values: JavaValues, name: string, arity: number | undefined): JavaVerdict {
  const named = values.types.find(values.place, name);
  const verdict = verdictOnType(values, name, named);
  const declared = named.type?.declared;
  const count = declared?.traits.parameters?.length ?? 0;
  if (verdict.fault || !declared?.file || arity === undefined || arity === count) return verdict;
  return forbids(verdict, {
    kind: "signature_changed",
    did: `changes the type parameters of ${declared.name}`,
    misuse: `adds a use of ${declared.name} with another number of type arguments`,
    advice: `give ${declared.name} ${count || "no"} type argument${count === 1 ? "" : "s"}`,
  });
}

function verdictOnType(
  { types, place }: JavaValues,
  written: string,
  { type, hops, missing, doubts }: JavaTypeName,
): JavaVerdict {
  const { file } = place;
  const declared = type?.declared;
  if (declared?.file)
    return mayUse(types, place, declared, outerOf(declared) ?? declared)
      ? reaches(declared, hops)
      : hides(declared, hops);
  const outside = { target: OPAQUE, hops, library: type?.name };
  if (!missing) return outside;
  const { name, owner, package: packageName } = missing;
  const candidates = types.program.pathsOf(packageName ?? file.package, name, file);
  if (owner) return unless(doubts, lacks(name, owner));
  if (packageName === undefined) return unless(doubts, lacks(name, undefined, candidates), hops);
  // The import itself has the fault, and not each name that goes through it.
  if (hops.length > 0) return outside;
  if (candidates.some((path) => types.program.files.isFile(path))) return lacks(name);
  const dependency = dependencyOf(types.program.files, file.path, joinNames(packageName, name));
  if (dependency?.is === "dependency") return { target: dependency, hops };
  const specifier = written === joinNames(packageName, name) ? written : (type?.name ?? written);
  return {
    target: { is: "nowhere", candidates, from: file.path, specifier },
    hops,
    fault: { is: "nowhere" },
  };
}

/** Checks a name that may be a field, a type or a package. */
export function checkName(values: JavaValues, value: JavaName, isAssigned = false): JavaVerdict {
  const { name } = value;
  const { on, fields, named } = values.readingsOf(value);
  const isType = named && (!named.missing || named.missing.package !== undefined || !fields);
  if (isType) return verdictOnType(values, joinNames(on?.package ?? "", name), named);
  if (!fields) return onPrimitive(on, name);
  const doubts = [
    ...fields.doubts,
    ...(/^\p{Lu}.*\p{Ll}|^.$/u.test(name) || named?.missing?.owner ? (named?.doubts ?? []) : []),
  ];
  if (!on && fields.members.length + fields.hidden.length === 0 && !fields.isImported) {
    const { file } = values.place;
    const missing = lacks(name, undefined, values.types.program.pathsOf(file.package, name, file));
    return unless([...doubts, ...(named?.doubts ?? [])], missing, [...fields.hops, ...(named?.hops ?? [])]);
  }
  const verdict = verdictOnMember(name, on, { ...fields, doubts });
  const field = fields.members.at(0);
  if (verdict.fault || !isAssigned || !field || !has(field, "final")) return verdict;
  return forbids(verdict, {
    kind: "signature_changed",
    did: `makes ${nameOf(field)} final`,
    misuse: `adds an assignment to ${nameOf(field)}`,
    advice: `do not assign ${name}, which is now final`,
  });
}

/** Judges a use of the nearest of the candidates. `on` is unset for a name without a receiver. */
export function verdictOnMember(
  name: string,
  on: JavaMeaning | undefined,
  found: JavaCandidates,
): JavaVerdict {
  const { members, hidden, doubts, hops, needsStatic, isImported } = found;
  const member = members.at(0);
  if (isImported) return { target: OPAQUE, hops };
  if (member) {
    const lacksInstance = needsStatic && member.owner.file && !has(member, "static");
    return lacksInstance ? unless(doubts, needsInstance(member, hops)) : reaches(member, hops);
  }
  const [near] = hidden;
  // A static import passes over what is visible and not static.
  if (near) return unless(doubts, has(near, "public") ? needsInstance(near) : hides(near), hops);
  return unless(doubts, lacks(name, on?.type?.declared), hops);
}

/** A primitive value has no members, and neither has the result of a `void` method. */
export function onPrimitive(on: JavaMeaning | undefined, name: string): JavaVerdict {
  return on?.type && !on.isType && isPrimitive(on.type.name) ? lacks(name) : UNDECIDED;
}

/** Checks a `case` label, which is a constant of the subject's enum, or else a plain name. */
export function checkLabel(values: JavaValues, subject: JavaValue, name: string): JavaVerdict {
  const type = values.typeOf(subject);
  if (!type) return UNDECIDED;
  const { declared } = type;
  if (
    isPrimitive(type.name) ||
    (declared && !declared.file && /^(String|Integer|Character)$/.test(lastName(type.name)))
  )
    return checkName(values, { is: "name", name });
  if (declared?.traits.is !== "enum") return UNDECIDED;
  const constant = declared.members.get(name)?.find(({ is }) => is === "field");
  return constant ? reaches(constant) : lacks(name, declared);
}
