/** A declaration's outline is what other code can rely on: its types, its signatures, its members and its children. */

import type * as Babel from "@babel/types";
import type { Declaration, Signature } from "../../facts.ts";
import { optionalParametersAbove } from "./jsdoc.ts";
import { endOf, isConstAssertion, keyName, startOf } from "./syntax.ts";
import { ENTRIES_MAX, inferredType, type Mutability } from "./terms/inferred-types.ts";
import { ANY, constant, isPlainKey, OPERATORS, typed } from "./terms/notation.ts";
import { genericsOf, writtenSignature, writtenType } from "./terms/written-types.ts";
import type { ScriptTraits } from "./traits.ts";
import type { Callable, DeclarationOutline, SyntaxWalk } from "./visitors/walk.ts";

/** Returns the outline of a declaration, or of the value that a name is given. A function must have been visited. */
export function outlineOf(
  walk: SyntaxWalk,
  node: Babel.Node | null | undefined,
  mutability: Mutability = "constant",
): DeclarationOutline {
  if (node && isConstAssertion(node)) return outlineOf(walk, node.expression, "exact");
  switch (node?.type) {
    case "FunctionDeclaration":
    case "FunctionExpression":
    case "ArrowFunctionExpression":
    case "ObjectMethod":
    case "ClassMethod":
    case "ClassPrivateMethod":
    case "TSDeclareMethod":
    case "TSDeclareFunction":
      return { signatures: [signatureOf(walk, node)], generics: genericsOf(node) };
    case "ClassDeclaration":
    case "ClassExpression":
      return walk.nested.classOutline(walk, node);
    case "TSInterfaceDeclaration": {
      const shape = walk.nested.interfaceShape(walk, node.body.body, node.extends ?? []);
      return { signatures: [], shape, generics: genericsOf(node) };
    }
    case "TSTypeAliasDeclaration":
      return { signatures: [], ...aliasOutline(walk, node.typeAnnotation), generics: genericsOf(node) };
    case "TSEnumDeclaration": {
      const children = node.members.map((member) => {
        const name = keyName(member.id) ?? "";
        return childOf(walk, name, member, { holds: constant(`${node.id.name}.${name}`) });
      });
      return { children, variants: children.map(({ name, line }) => [name, line]) };
    }
    case "TSSatisfiesExpression":
      return outlineOf(walk, node.expression, mutability);
    case "ObjectExpression":
      return objectOutline(walk, node, mutability === "exact" ? mutability : "variable");
    default:
      return { holds: inferredType(walk, node, mutability) ?? undefined };
  }
}

/** Returns a member of an enum or of an object. It is no assertion of its own, and so has no digest. */
export function childOf(
  walk: SyntaxWalk,
  name: string,
  node: Babel.Node,
  outline: DeclarationOutline,
): Declaration {
  return { name, line: walk.recorder.lines.lineAt(startOf(node)), digest: 0, ...outline };
}

export function signatureOf(walk: SyntaxWalk, node: Callable): Signature {
  // The outline of a function that writes its result's type is read without its body.
  const body =
    "body" in node && !node.returnType
      ? walk.recorder.lines.text.slice(startOf(node.body), endOf(node.body))
      : "";
  const documented = walk.isTyped ? [] : optionalParametersAbove(walk.recorder.lines.text, startOf(node));
  const isOptional = (parameter: Babel.Node): boolean =>
    (parameter.type === "Identifier" && documented.includes(parameter.name)) || isTestedIn(body, parameter);
  const written = writtenSignature(node, node.params, node.returnType, walk.recorder, isOptional);
  return {
    ...written,
    rest: written.rest ?? (/\barguments\s*[[.,)]/.test(body) || undefined),
    returns: node.returnType ? written.returns : walk.results.get(node),
  };
}

/** Returns the members that an alias declares itself, when it is an object type or an intersection with one. */
export function ownMembers(type: Babel.TSType): Babel.TSTypeElement[] {
  return partsOf(type).flatMap((part) => (part.type === "TSTypeLiteral" ? part.members : []));
}

function partsOf(type: Babel.TSType): Babel.TSType[] {
  return type.type === "TSIntersectionType" ? type.types : [type];
}

/** An alias has a `shape` if a class can implement it, and `holds` what it stands for unless it has members of its own. */
function aliasOutline(walk: SyntaxWalk, type: Babel.TSType): DeclarationOutline {
  const members = ownMembers(type);
  const bases = partsOf(type).filter((part) => part.type !== "TSTypeLiteral");
  const traits: ScriptTraits | undefined = bases.length > 0 ? { isIntersection: true } : undefined;
  if (members.length > 0) return { shape: walk.nested.interfaceShape(walk, members, bases), traits };
  const isShaped = bases.some((part) => part.type === "TSTypeReference");
  const variants = (type.type === "TSUnionType" ? type.types : [type]).flatMap((part) =>
    tagsOf(part).map((tag): [string, number] => [tag.value, walk.recorder.lines.lineAt(startOf(tag))]),
  );
  return {
    shape: isShaped ? walk.nested.interfaceShape(walk, [], bases) : undefined,
    holds: writtenType(type, walk.recorder) ?? typed(OPERATORS.untold),
    variants: variants.length > 0 && variants.length <= ENTRIES_MAX ? variants : undefined,
  };
}

/** Returns the strings that tell one part of a union from the others: the part itself, or those that its keys hold. */
function tagsOf(type: Babel.Node | null | undefined): Babel.StringLiteral[] {
  if (type?.type === "TSLiteralType") return type.literal.type === "StringLiteral" ? [type.literal] : [];
  if (type?.type !== "TSTypeLiteral") return [];
  return type.members.flatMap(({ typeAnnotation }) =>
    typeAnnotation?.typeAnnotation.type === "TSLiteralType" ? tagsOf(typeAnnotation.typeAnnotation) : [],
  );
}

/** An object that may have more keys than its `children` also `holds` a value of any type. */
function objectOutline(
  walk: SyntaxWalk,
  { properties }: Babel.ObjectExpression,
  mutability: Mutability,
): DeclarationOutline {
  if (properties.length === 0 || properties.length > ENTRIES_MAX) return {};
  // A spread may replace any key that stands before it.
  const kept = properties.slice(properties.findLastIndex(({ type }) => type === "SpreadElement") + 1);
  const children = kept.flatMap((property) => {
    const name = "key" in property && keyName(property.key, property.computed);
    if (!name || !isPlainKey(name)) return [];
    const value =
      property.type === "ObjectProperty" ? property.value : property.kind === "method" && property;
    return [childOf(walk, name, property, value ? outlineOf(walk, value, mutability) : {})];
  });
  return { children, holds: children.length < properties.length ? ANY : undefined };
}

/**
 * Whether the body tests a parameter. Plain JavaScript cannot mark one as optional, so a tested one counts as
 * such.
 */
function isTestedIn(body: string, parameter: Babel.Node): boolean {
  if (parameter.type !== "Identifier" || parameter.typeAnnotation) return false;
  const name = `(?<![\\w$.])${parameter.name.replaceAll("$", "\\$")}(?![\\w$])`;
  const before = `(?:typeof |if ?\\(|!)${name}(?![.([])`;
  return new RegExp(`${before}|${name} ?(?:\\|\\||&&|\\?|[!=]==? ?(?:undefined|null))`).test(body);
}
