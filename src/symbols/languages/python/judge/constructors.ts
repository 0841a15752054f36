/** Tells how a class is called: by an `__init__` that it has or inherits, or by its fields. */

import type { Signature } from "../../../facts.ts";
import type { DeclaredTarget } from "../../../resolution.ts";
import type { Resolver } from "../../language.ts";
import { type PythonField, traitsOf } from "../traits.ts";
import { findMember, isDeclared, isOutside, ownMember } from "./ancestry.ts";
import type { Ancestor, PythonClass } from "./value.ts";

export interface OwnedField extends PythonField {
  readonly owner: PythonClass;
  readonly member: DeclaredTarget;
}

export interface Constructor {
  /** The class that decides it. */
  readonly owner: PythonClass;
  readonly line: number;
  readonly signatures: readonly Signature[];
  /** The fields that are its parameters, the positional ones first. */
  readonly fields?: readonly OwnedField[];
  /** Set when it may turn an argument into the field's type. */
  readonly converts?: boolean;
}

export function parameterOf({ name, parameter }: PythonField): string {
  return parameter ?? name;
}

export function constructorOf(resolver: Resolver, ancestry: readonly Ancestor[]): Constructor | undefined {
  const classes = ancestry.filter(isDeclared);
  if (classes.some((owner) => traitsOf(owner.declaration).remade || ownMember(resolver, owner, "__new__")))
    return undefined;
  for (const [index, owner] of ancestry.entries()) {
    if (!isDeclared(owner))
      return /^(?:NamedTuple|TypedDict|BaseModel)$/.test(owner)
        ? fromFields(resolver, ancestry, owner)
        : undefined;
    const { declarations } = ownMember(resolver, owner, "__init__") ?? {};
    if (declarations) {
      const signatures = declarations.flatMap((declaration) => declaration.signatures ?? []);
      return declarations.every((one) => one.signatures)
        ? { owner, line: declarations[0].line, signatures }
        : undefined;
    }
    const { maker } = traitsOf(owner.declaration);
    if (maker) return fromFields(resolver, ancestry.slice(index), maker);
  }
  const [owner] = classes;
  return owner && { owner, line: owner.declaration.line, signatures: [{ required: 0, positional: 0 }] };
}

/** Returns the items of a named tuple, unless its class may hand out others. */
export function tupleFieldsOf(
  resolver: Resolver,
  ancestry: readonly Ancestor[],
): readonly OwnedField[] | undefined {
  const isPlain =
    ancestry.includes("NamedTuple") &&
    ["__iter__", "__getitem__"].every((method) => findMember(resolver, ancestry, method).is !== "found");
  return isPlain ? constructorOf(resolver, ancestry)?.fields : undefined;
}

/** `maker` is the decorator or the base that writes the constructor. */
function fromFields(
  resolver: Resolver,
  ancestry: readonly Ancestor[],
  maker: string,
): Constructor | undefined {
  const classes = ancestry.filter(isDeclared);
  if (ancestry.some(isOutside) || classes.length === 0) return undefined;
  const all = new Map<string, OwnedField>();
  for (const owner of classes.toReversed()) {
    const traits = traitsOf(owner.declaration);
    const isMade =
      maker === "NamedTuple"
        ? owner.declaration.shape?.bases[0]?.name === "<NamedTuple>"
        : /^[A-Z]/.test(maker) || traits.maker === maker;
    if (isMade && traits.fields === null) return undefined;
    for (const field of (isMade && traits.fields) || []) {
      const member = ownMember(resolver, owner, field.name);
      const isInherited =
        maker === "dataclass" &&
        classes.slice(classes.indexOf(owner) + 1).some((base) => hasDefault(resolver, base, field.name));
      if (maker === "attrs") all.delete(field.name);
      const isPrivate = maker === "BaseModel" && /^_|^model_config$/.test(field.name);
      // The first version of pydantic gives a field that may be `None` that default.
      const mayBeNone = maker === "BaseModel" && member?.declarations[0].holds?.name === "<union>:";
      if (member && !isPrivate)
        all.set(field.name, {
          ...field,
          optional: field.optional || isInherited || mayBeNone || undefined,
          owner,
          member,
        });
    }
  }
  const taken = [...all.values()].filter(parameterOf);
  const isByKeyword = (field: PythonField): boolean =>
    !!field.keywordOnly || maker === "TypedDict" || maker === "BaseModel";
  const [positional, keywords] = [taken.filter((field) => !isByKeyword(field)), taken.filter(isByKeyword)];
  const extra = classes.map(({ declaration }) => traitsOf(declaration).extra).find(Boolean);
  const signature: Signature = {
    required: positional.findLastIndex(({ optional }) => !optional) + 1,
    positional: positional.length,
    names: positional.map(parameterOf),
    keywords: keywords.map((field) => [parameterOf(field), !field.optional]),
    anyKeyword: (maker === "BaseModel" && extra !== "forbid") || undefined,
  };
  const [owner] = classes;
  const converts = maker === "BaseModel" || maker === "attrs";
  return {
    owner,
    line: owner.declaration.line,
    signatures: [signature],
    fields: [...positional, ...keywords],
    converts,
  };
}

/** A dataclass takes a field's default from any base that has a value of that name. */
function hasDefault(resolver: Resolver, base: PythonClass, name: string): boolean {
  const field = traitsOf(base.declaration).fields?.find((one) => one.name === name);
  return field ? !!field.optional : !!ownMember(resolver, base, name);
}
