/** Outlines classes and interfaces, and declares their members. */

import type * as Babel from "@babel/types";
import type { Declaration, Signature, TypeShape } from "../../facts.ts";
import { CALL_SIGNATURE, INDEX_SIGNATURE, type MaybeReference, MEMBER_SEPARATOR } from "../../reference.ts";
import { outlineOf, signatureOf } from "./outline.ts";
import { dottedName, endOf, keyName, startOf, wellKnownSymbol } from "./syntax.ts";
import { inferredType } from "./terms/inferred-types.ts";
import { ANY, isStructural, OPERATORS, typed } from "./terms/notation.ts";
import { annotationOf, genericsOf, namedType, writtenSignature, writtenType } from "./terms/written-types.ts";
import type { ScriptTraits } from "./traits.ts";
import type { DeclarationOutline, SyntaxWalk } from "./visitors/walk.ts";

/** An interface with more call or construct signatures than this is a puzzle of generics, and they are not followed. */
export const CALL_SIGNATURES_MAX = 4;

/** A class always has `children`, which are its static members. */
export function classOutline(walk: SyntaxWalk, node: Babel.Class): DeclarationOutline {
  return {
    signatures: constructorsOf(walk, node),
    shape: classShape(walk, node),
    children: classMembers(walk, node, true),
    generics: genericsOf(node),
    traits: classTraits(node),
  };
}

function classTraits(node: Babel.Class): ScriptTraits | undefined {
  const isAbstract = node.type === "ClassDeclaration" && !!node.abstract;
  const indexes = node.body.body.filter((member) => member.type === "TSIndexSignature");
  const isIndexed = !node.superClass && indexes.length > 0 && !indexes.some((index) => index.static);
  return isAbstract || isIndexed
    ? { isAbstract: isAbstract || undefined, isIndexed: isIndexed || undefined }
    : undefined;
}

/** Declares members of the top-level type `owner`. */
export function declareMembers(walk: SyntaxWalk, owner: string, members: readonly Declaration[]): void {
  for (const member of members)
    walk.recorder.declarations.push({
      ...member,
      name: owner + MEMBER_SEPARATOR + member.name,
      only: "inside",
    });
}

/** Returns the static members of a class, or those of its instances. Their names do not include the class. */
export function classMembers(walk: SyntaxWalk, node: Babel.Class, isStatic: boolean): Declaration[] {
  const overloaded = new Set<string>();
  return node.body.body.flatMap((member) => {
    if (!("key" in member) || !!member.static !== isStatic) return [];
    const name = keyName(member.key, "computed" in member && member.computed);
    if (name === undefined) return [];
    // After overloads, callers do not see the signature of the implementation.
    const isHidden = member.type === "ClassMethod" && overloaded.has(name);
    if (member.type === "TSDeclareMethod") overloaded.add(name);
    const declaration = describeMember(
      walk,
      name,
      member,
      isHidden ? { signatures: [] } : memberOutline(walk, member),
    );
    return [declaration, ...parameterProperties(walk, member)];
  });
}

export function interfaceMembers(walk: SyntaxWalk, members: readonly Babel.TSTypeElement[]): Declaration[] {
  const all = members.filter(isCallOrConstruct);
  // The two kinds share one name, so a type that has both is known by its calls alone.
  const plain = all.filter(({ type }) => type === "TSCallSignatureDeclaration");
  const calls: Babel.Node[] = plain.length > 0 ? plain : all;
  const traits: ScriptTraits = { hasConstructSignatures: true };
  const indexes = members.filter(({ type }) => type === "TSIndexSignature");
  return members.flatMap((member) => {
    if (member.type === "TSIndexSignature") {
      const holds = indexes.length === 1 && writtenType(member.typeAnnotation, walk.recorder);
      return holds && holds !== ANY ? [describeMember(walk, INDEX_SIGNATURE, member, { holds })] : [];
    }
    const isCall = calls.length <= CALL_SIGNATURES_MAX && calls.includes(member);
    const name = "key" in member ? keyName(member.key, member.computed) : isCall ? CALL_SIGNATURE : undefined;
    if (name === undefined) return [];
    const declaration = describeMember(walk, name, member, memberOutline(walk, member));
    return [isCall && calls.length < all.length ? { ...declaration, traits } : declaration];
  });
}

function isCallOrConstruct(
  member: Babel.Node,
): member is Babel.TSCallSignatureDeclaration | Babel.TSConstructSignatureDeclaration {
  return member.type === "TSCallSignatureDeclaration" || member.type === "TSConstructSignatureDeclaration";
}

/** Returns the fields that a JavaScript class makes by assigning to `this`, and does not declare. */
export function assignedFields(walk: SyntaxWalk, declared: readonly Declaration[]): Declaration[] {
  return [...walk.assigned]
    .filter(([name]) => !declared.some((member) => member.name === name))
    .map(([name, { node, holds }]) => describeMember(walk, name, node, { holds: holds ?? undefined }));
}

/** Notes an assignment to a field of `this`. A field that is given different values holds an unknown one. */
export function noteAssignedField(walk: SyntaxWalk, node: Babel.AssignmentExpression): void {
  const name = /^this\.([^.]+)$/.exec(dottedName(node.left) ?? "")?.[1];
  if (name === undefined) return;
  const holds = inferredType(walk, node.right, "variable");
  const earlier = walk.assigned.get(name);
  walk.assigned.set(name, {
    node: earlier?.node ?? node,
    holds: !earlier || earlier.holds?.name === holds?.name ? holds : null,
  });
}

export function classShape(walk: SyntaxWalk, node: Babel.Class): TypeShape {
  const requires: [string, number][] = [];
  const provides = new Set<string>();
  let open = false;
  for (const member of node.body.body) {
    open ||= member.type === "TSIndexSignature";
    if (!("key" in member) || member.static) continue;
    const name = keyName(member.key, "computed" in member && member.computed);
    if (name === undefined) continue;
    if (!("abstract" in member && member.abstract)) provides.add(name);
    else if (!member.optional) requires.push([name, walk.recorder.lines.lineAt(startOf(member))]);
    for (const property of parameterProperties(walk, member)) provides.add(property.name);
  }
  const bases = node.superClass ? [namedType(node.superClass, node.superTypeParameters, walk.recorder)] : [];
  return { requires, provides: [...provides], ...withBases(bases, open) };
}

export function interfaceShape(
  walk: SyntaxWalk,
  members: readonly Babel.TSTypeElement[],
  bases: readonly Babel.Node[],
): TypeShape {
  const requires = new Map<string, number>();
  let open = false;
  for (const member of members) {
    const name = "key" in member ? keyName(member.key, member.computed) : undefined;
    if (name === undefined) open ||= !("key" in member && wellKnownSymbol(member.key));
    else if (!("optional" in member && member.optional))
      requires.set(name, walk.recorder.lines.lineAt(startOf(member)));
  }
  // With a symbol for its only required key, the type would seem to require nothing.
  open ||= requires.size === 0 && members.some((member) => "computed" in member && member.computed);
  const types = bases.map((base) => writtenType(base, walk.recorder));
  return { requires: [...requires], provides: [...requires.keys()], ...withBases(types, open) };
}

/** A shape names each base as a type, without the colon that makes it a value. */
function withBases(types: readonly MaybeReference[], open: boolean): Pick<TypeShape, "bases" | "open"> {
  const bases = types.flatMap((type) =>
    type?.name.endsWith(MEMBER_SEPARATOR) &&
    (!isStructural(type.name) || type.name.startsWith(OPERATORS.union))
      ? [{ ...type, name: type.name.slice(0, -1) }]
      : [],
  );
  return { bases, open: open || bases.length < types.length || undefined };
}

function describeMember(
  walk: SyntaxWalk,
  name: string,
  node: Babel.Node,
  outline: DeclarationOutline,
): Declaration {
  const access = "accessibility" in node && node.accessibility !== "public" && node.accessibility;
  return {
    ...walk.recorder.describe(
      name,
      startOf("key" in node && node.key ? node.key : node),
      startOf(node),
      endOf(node),
    ),
    ...outline,
    abstract: ("abstract" in node && node.abstract) || undefined,
    access: access || undefined,
    traits: memberTraits(node),
  };
}

function memberTraits(node: Babel.Node): ScriptTraits | undefined {
  const named = node.type === "TSParameterProperty" ? node.parameter : node;
  const isOptional = !node.type.endsWith("Signature") && "optional" in named && !!named.optional;
  const isReadonly = ("readonly" in node && !!node.readonly) || ("kind" in node && node.kind === "get");
  return isOptional || isReadonly
    ? { isOptional: isOptional || undefined, isReadonly: isReadonly || undefined }
    : undefined;
}

function memberOutline(walk: SyntaxWalk, member: Babel.Node): DeclarationOutline {
  const { recorder } = walk;
  const kind = "kind" in member ? member.kind : undefined;
  if (member.type === "TSMethodSignature" || isCallOrConstruct(member)) {
    const signature = writtenSignature(member, member.parameters, member.typeAnnotation, recorder);
    return accessorOutline(kind, signature) ?? { signatures: [signature], generics: genericsOf(member) };
  }
  if ("params" in member && "key" in member)
    return kind === "constructor"
      ? {}
      : (accessorOutline(kind, signatureOf(walk, member)) ?? outlineOf(walk, member));
  const annotation = annotationOf(member);
  if (!annotation)
    return outlineOf(walk, "value" in member ? (member.value as Babel.Node) : undefined, "variable");
  const type = writtenType(annotation, recorder);
  // The shape of an interface tells which of its members are optional, and that of a class does not.
  const isOptional = type && member.type !== "TSPropertySignature" && "optional" in member && member.optional;
  return { holds: isOptional ? typed(OPERATORS.union, [type, typed("undefined")]) : (type ?? undefined) };
}

function accessorOutline(kind: unknown, { returns, takes }: Signature): DeclarationOutline | undefined {
  if (kind === "get") return { holds: returns };
  return kind === "set" ? { holds: takes?.[0] ?? undefined } : undefined;
}

/** Returns the parameters of a constructor that declare properties, each with the node of its name and its type. */
export function propertyParameters(member: Babel.Node): (readonly [parameter: Babel.Node, id: Babel.Node])[] {
  return (member.type === "ClassMethod" ? member.params : [])
    .filter((wrapper) => wrapper.type === "TSParameterProperty")
    .map((wrapper) => [
      wrapper,
      wrapper.parameter.type === "AssignmentPattern" ? wrapper.parameter.left : wrapper.parameter,
    ]);
}

function parameterProperties(walk: SyntaxWalk, member: Babel.Node): Declaration[] {
  return propertyParameters(member).map(([parameter, id]) =>
    describeMember(walk, dottedName(id) ?? "", parameter, memberOutline(walk, id)),
  );
}

function constructorsOf(walk: SyntaxWalk, node: Babel.Class): Signature[] | undefined {
  const all = node.body.body.flatMap((member) =>
    (member.type === "ClassMethod" || member.type === "TSDeclareMethod") && member.kind === "constructor"
      ? [member]
      : [],
  );
  if (all.length === 0) return node.superClass ? undefined : [{ required: 0, positional: 0 }];
  const overloads = all.filter((member) => member.type === "TSDeclareMethod");
  return (overloads.length > 0 ? overloads : all).map((member) => ({
    ...signatureOf(walk, member),
    returns: undefined,
  }));
}
