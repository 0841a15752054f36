/** Finds the fields and methods that a name may mean, and tells which of them a place may use. */
import type { Hop } from "../../../resolution.ts";
import { STATIC_IMPORT } from "../extract.ts";
import {
  enclosing,
  has,
  isInterface,
  type JavaClass,
  type JavaDoubt,
  type JavaFile,
  type JavaMember,
  type JavaType,
} from "./classes.ts";
import { BLIND } from "./type-names.ts";
import type { JavaTypes } from "./types.ts";

/** Where code stands. */
export interface JavaPlace {
  readonly file: JavaFile;
  readonly owner?: JavaClass;
  readonly isStatic?: boolean;
}

export interface JavaCandidates {
  /** The members of that name which the place may use, nearest first. */
  readonly members: readonly JavaMember[];
  /** Those that it may not use. */
  readonly hidden: readonly JavaMember[];
  /** What may have further members of that name. */
  readonly doubts: readonly JavaDoubt[];
  /** The imports that the lookup went through. */
  readonly hops: readonly Hop[];
  readonly receiver?: JavaType;
  /** Set where there is no instance, so that only a static member serves. */
  readonly needsStatic?: boolean;
  /** Set when the name is imported from a library. */
  readonly isImported?: boolean;
}

type MemberKind = JavaMember["is"];

const ACCESSOR = /^((get|set|is|with)\p{Lu}|(builder|toBuilder|canEqual|of)$)/u;

/** Whether Lombok may add such a member to the class. */
export function mayGenerate({ traits, members }: JavaClass, kind: MemberKind, name: string): boolean {
  if (traits.generated !== "usual") return traits.generated !== undefined;
  if (kind === "field") return /^log(ger)?$/i.test(name);
  return (
    kind === "constructor" || ACCESSOR.test(name) || !!members.get(name)?.some(({ is }) => is === "field")
  );
}

export function membersOf(
  types: JavaTypes,
  place: JavaPlace,
  receiver: JavaType & { readonly declared: JavaClass },
  kind: MemberKind,
  name: string,
): JavaCandidates {
  const { declared } = receiver;
  const { classes, outside, isBlind } = types.lineage(declared);
  const members: JavaMember[] = [];
  const hidden: JavaMember[] = [];
  for (const owner of classes) {
    for (const member of owner.members.get(name) ?? []) {
      if (member.is !== kind) continue;
      if (owner !== declared && kind === "method" && isInterface(owner) && has(member, "static")) continue;
      const isInherited = owner === declared || !has(member, "private");
      (isInherited && mayUse(types, place, member, owner) ? members : hidden).push(member);
    }
  }
  const isOpen = isBlind || classes.some((owner) => mayGenerate(owner, kind, name));
  return { members, hidden, doubts: isOpen ? [...outside, BLIND] : outside, hops: [], receiver };
}

/** Whether the modifiers of a class or member, which `owner` declares, let a place use it. */
export function mayUse(
  types: JavaTypes,
  place: JavaPlace,
  thing: JavaClass | JavaMember,
  owner: JavaClass,
): boolean {
  const { file, traits } = owner;
  if (!file || file === place.file || has(thing, "public") || traits.generated === "anything") return true;
  if (has(thing, "private")) return false;
  if (file.package === place.file.package) return true;
  if (!has(thing, "protected")) return false;
  return enclosing(place.owner).some((around) => {
    const { classes, isBlind } = types.lineage(around);
    return isBlind || classes.some(({ qualified }) => qualified === owner.qualified);
  });
}

/** Looks up a field or a method that has no receiver: in each class around the place, and then in static imports. */
export function membersInScope(
  types: JavaTypes,
  place: JavaPlace,
  kind: MemberKind,
  name: string,
): JavaCandidates {
  const hidden: JavaMember[] = [];
  const doubts: JavaDoubt[] = [];
  let needsStatic = place.isStatic;
  for (const declared of enclosing(place.owner)) {
    const found = membersOf(types, place, { ...types.thisType(declared), declared }, kind, name);
    hidden.push(...found.hidden);
    doubts.push(...found.doubts);
    if (found.members.length > 0) return { ...found, doubts, needsStatic };
    types.restOn(declared);
    needsStatic ||= has(declared, "static");
  }
  const imported = importedMembers(types, place, kind, name);
  // An import that names the member settles where it comes from, for the doubts would hold without that import too.
  const allDoubts = imported.isImported ? imported.doubts : [...doubts, ...imported.doubts];
  return { ...imported, hidden: [...hidden, ...imported.hidden], doubts: allDoubts };
}

function importedMembers(types: JavaTypes, place: JavaPlace, kind: MemberKind, name: string): JavaCandidates {
  const { file } = place;
  const { path } = file;
  const single = (file.imports.get(name) ?? []).flatMap(({ alias, line }) =>
    alias?.name ? [{ from: alias.module ?? "", hop: { path, name, line, view: "inside" } as Hop }] : [],
  );
  const starred = file.stars
    .filter(({ module }) => module.startsWith(STATIC_IMPORT))
    .map(({ module, line }) => ({
      from: module.slice(STATIC_IMPORT.length),
      hop: { path, name, line, view: "inside", star: module } as Hop,
    }));
  const all = {
    members: [] as JavaMember[],
    hidden: [] as JavaMember[],
    doubts: [] as JavaDoubt[],
    hops: [] as Hop[],
  };
  let isImported = false;
  for (const { from, hop } of [...single, ...starred]) {
    const { type } = types.qualified(file, from);
    const found = type?.declared && membersOf(types, place, { ...type, declared: type.declared }, kind, name);
    const statics = found?.members.filter(
      (member) => hop.star === undefined || !member.owner.file || has(member, "static"),
    );
    const doubts = found?.doubts ?? [type ? { path, text: `${from}.*` } : BLIND];
    isImported ||= hop.star === undefined && !statics?.length && doubts.length > 0;
    all.members.push(...(statics ?? []));
    all.hidden.push(
      ...(found?.hidden ?? []),
      ...(found?.members.filter((member) => !statics?.includes(member)) ?? []),
    );
    all.doubts.push(...doubts);
    if (statics?.length || doubts.length > 0) all.hops.push(hop);
  }
  return { ...all, needsStatic: true, isImported };
}
