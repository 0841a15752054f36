/** Builds object types out of members, bases and other object types. */
import { FUNCTION_MEMBERS, OBJECT_MEMBERS } from "../built-in-members.ts";
import {
  ABSENT,
  collection,
  FOREIGN,
  isPlatformClass,
  isTop,
  type LazyType,
  literalsOf,
  loosened,
  type MaybeScriptType,
  mapParts,
  type ScriptObjectType,
  type TypeMember,
  type TypeScope,
  UNLISTED,
} from "./types.ts";

/** The members that a type has itself. */
export interface OwnMembers {
  readonly name: string;
  own(key: string): TypeMember | typeof ABSENT;
  keys(): readonly string[];
  readonly isOpen: boolean;
  readonly isFunction?: boolean;
}

/** Returns a type that also has the members of its bases. A base that is not an object may have any. */
export function withBases(
  { name, own, keys, isOpen, isFunction }: OwnMembers,
  bases: readonly LazyType[],
): ScriptObjectType {
  return {
    is: "object",
    name,
    member(key) {
      const found = own(key);
      if (found !== ABSENT) return found;
      let isSure = !isOpen && !OBJECT_MEMBERS.has(key) && !(isFunction && FUNCTION_MEMBERS.has(key));
      let isForeign = false;
      let anyKey: TypeMember | undefined;
      for (const lazy of bases) {
        const base = lazy();
        const inherited = base?.is === "object" ? base.member(key) : undefined;
        if (inherited && inherited !== ABSENT) {
          if (!inherited.isAnyKey) return inherited;
          anyKey ??= inherited;
        }
        isSure &&= inherited === ABSENT;
        isForeign ||= base?.is === "foreign" || isPlatformClass(base);
      }
      if (anyKey) return anyKey;
      if (isForeign) return { name: key, isRequired: false, scope: { path: "" }, type: () => FOREIGN };
      return isSure ? ABSENT : undefined;
    },
    members() {
      const inherited = bases
        .map((lazy) => lazy())
        .map((base) => (base?.is === "object" ? base.members() : UNLISTED));
      const all = [...keys().map(own), ...inherited.flatMap(({ list }) => list)];
      const byName = new Map<string, TypeMember>();
      for (const member of all)
        if (member !== ABSENT && !byName.has(member.name)) byName.set(member.name, member);
      return { list: [...byName.values()], isOpen: isOpen || inherited.some((base) => base.isOpen) };
    },
  };
}

export function objectOf(
  name: string,
  members: readonly TypeMember[],
  isOpen: boolean,
  bases: readonly LazyType[] = [],
): ScriptObjectType {
  const own = (key: string): TypeMember | typeof ABSENT =>
    members.find((member) => member.name === key) ?? ABSENT;
  return withBases({ name, own, keys: () => members.map((member) => member.name), isOpen }, bases);
}

/** Reads `(A | B) & C` as `(A & C) | (B & C)`, unless `C` has a tag of its own, which may rule `A` or `B` out. */
export function distribute(
  parts: readonly MaybeScriptType[],
  join: (parts: readonly MaybeScriptType[]) => MaybeScriptType,
): MaybeScriptType {
  const [union, other] = parts.filter((part) => part?.is === "union");
  if (!union || other || !union.parts.every((part) => part?.is === "object")) return join(parts);
  const mayBeTag = (member: TypeMember): boolean => {
    const type = member.type();
    if (type && type.is !== "foreign") return !!literalsOf(type);
    return union.parts.some((part) => part?.is === "object" && part.member(member.name) !== ABSENT);
  };
  const hasTag = (part: MaybeScriptType): boolean =>
    part?.is !== "object" || part.members().list.some(mayBeTag);
  const joint = join(parts.filter((part) => part !== union));
  if (hasTag(joint)) return join(parts);
  return mapParts(union, (option) => {
    const joined = join(parts.map((part) => (part === union ? option : part)));
    return joined && { ...joined, listedIn: option.listedIn };
  });
}

/** Returns an intersection of objects. One with a union or a primitive in it is not followed. */
export function intersectionOf(parts: readonly MaybeScriptType[]): MaybeScriptType {
  if (parts.some((part) => part && part.is !== "object" && part.is !== "foreign" && !isPlatformClass(part)))
    return undefined;
  const type = objectOf(
    "an object",
    [],
    false,
    parts.map((part) => () => part),
  );
  return { ...type, member: (key) => sharedMember(parts, key) ?? type.member(key) };
}

/** Returns a member that several parts of an intersection have. It is of all their types at once. */
export function sharedMember(parts: readonly MaybeScriptType[], key: string): TypeMember | undefined {
  const found = parts.map((part) => (part?.is === "object" ? part.member(key) : undefined));
  const [first, ...others] = found.filter((one) => one !== ABSENT && one !== undefined);
  if (!first) return undefined;
  // A part whose members are not known may add to this one.
  if (others.length === 0)
    return found.includes(undefined) ? { ...first, type: () => boundedBy(first.type()) } : undefined;
  // Nothing is narrower than a literal, such as the tag that selects one part of a union.
  const type: LazyType = () => (literalsOf(first.type())?.length === 1 ? first.type() : undefined);
  return { ...first, isOptional: false, declared: undefined, type };
}

/** Returns a type whose members are those of `source`, each changed or left out. */
export function mapMembers(
  source: MaybeScriptType,
  change: (member: TypeMember) => TypeMember | undefined,
): MaybeScriptType {
  return mapParts(source, (type) => {
    if (type.is !== "object") return type.is === "primitive" && !isTop(type) ? type : undefined;
    return {
      ...type,
      callee: undefined,
      lineage: undefined,
      member(key) {
        const member = type.member(key);
        return member && member !== ABSENT ? (change(member) ?? ABSENT) : member;
      },
      members() {
        const { list, isOpen } = type.members();
        return { list: list.flatMap((member) => change(member) ?? []), isOpen };
      },
    };
  });
}

/** Returns what is sure of any subtype of a constraint. It may have more members, and so may the values in it. */
export function boundedBy(constraint: MaybeScriptType): MaybeScriptType {
  return subtypeOf(constraint, boundedBy);
}

/** Returns what is sure of any subtype of a type. `narrowed` tells what is then sure of a member's value. */
export function subtypeOf(
  whole: MaybeScriptType,
  narrowed: (held: MaybeScriptType) => MaybeScriptType,
): MaybeScriptType {
  const opened = (member: TypeMember): TypeMember => ({ ...member, type: () => narrowed(member.type()) });
  return mapParts(whole, (type) => {
    if (type.is === "collection") return collection(type.name, () => narrowed(type.argument(0)));
    if (type.is !== "object") return loosened(type);
    return {
      ...type,
      indexed: undefined,
      member(key) {
        const member = type.member(key);
        return member && member !== ABSENT ? opened(member) : undefined;
      },
      members: () => ({ list: type.members().list.map(opened), isOpen: true }),
    };
  });
}

/** Returns `Pick` or `Omit` of an object. */
export function selectMembers(
  source: MaybeScriptType,
  keys: MaybeScriptType,
  isKept: boolean,
): MaybeScriptType {
  const names = literalsOf(keys)?.map(({ value }) => value);
  if (!names || source?.is !== "object") return undefined;
  // `Omit` of a type with an index signature keeps nothing but that signature.
  if (!isKept && source.members().isOpen) return undefined;
  return mapMembers(source, (member) => (names.includes(member.name) === isKept ? member : undefined));
}

export function recordOf(keys: MaybeScriptType, value: LazyType, scope: TypeScope): ScriptObjectType {
  const variants = literalsOf(keys);
  const members = (variants ?? []).map((variant): TypeMember => {
    const type = (): MaybeScriptType => {
      variant.key?.type();
      return value();
    };
    return { name: variant.value ?? "", isRequired: true, variant, scope, type };
  });
  // The value of an enum's member is not known, so a plain key may be any of them.
  const type = objectOf("a record", members, !variants || variants.some(({ name }) => name === "enum"));
  const record = withAnyKey(type, value, scope);
  if (variants || keys?.is !== "primitive" || keys.name !== "number") return record;
  const isLacking = (key: string): boolean => String(Number(key)) !== key && !OBJECT_MEMBERS.has(key);
  return { ...record, member: (key) => (isLacking(key) ? ABSENT : record.member(key)) };
}

/** Returns a type in which each key that is not known holds a `value`. */
export function withAnyKey(type: ScriptObjectType, value: LazyType, scope: TypeScope): ScriptObjectType {
  const anyKey = (name: string): TypeMember => ({
    name,
    isRequired: false,
    isAnyKey: true,
    scope,
    type: value,
  });
  return {
    ...type,
    indexed: value,
    member: (key) => type.member(key) ?? (OBJECT_MEMBERS.has(key) ? undefined : anyKey(key)),
  };
}
