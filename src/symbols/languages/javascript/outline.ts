/** A declaration's outline is what other code can rely on: its signatures, its members and its children. */
import type {
  Class,
  Function as FunctionNode,
  Node,
  TSDeclareFunction,
  TSDeclareMethod,
  VariableDeclarator,
} from "@babel/types";
import type { FactRecorder } from "../../extraction/fact-recorder.ts";
import type { Declaration, Implementer, Signature, TypeShape } from "../../facts.ts";
import type { Reference } from "../../reference.ts";
import { dottedName, endOf, keyName, startOf } from "./syntax.ts";

export type DeclarationOutline = Pick<Declaration, "signatures" | "shape" | "children" | "alias">;
export type Callable = FunctionNode | TSDeclareFunction | TSDeclareMethod;

export function outlineOf(node: Node | null | undefined, recorder: FactRecorder): DeclarationOutline {
  switch (node?.type) {
    case "FunctionDeclaration":
    case "FunctionExpression":
    case "ArrowFunctionExpression":
    case "ObjectMethod":
    case "ClassMethod":
    case "ClassPrivateMethod":
    case "TSDeclareMethod":
    case "TSDeclareFunction":
      return { signatures: [signatureOf(node, recorder.lines.text)] };
    case "ClassDeclaration":
    case "ClassExpression":
      return { signatures: constructorsOf(node, recorder.lines.text), shape: classShape(node, recorder) };
    case "TSInterfaceDeclaration":
      return { signatures: [], shape: interfaceShape(node.body.body, node.extends ?? [], recorder) };
    case "TSTypeAliasDeclaration": {
      const type = node.typeAnnotation;
      const parts = type.type === "TSIntersectionType" ? type.types : [type];
      const members = parts.flatMap((part) => (part.type === "TSTypeLiteral" ? part.members : []));
      const bases = parts.filter((part) => part.type === "TSTypeReference");
      const shaped = members.length + bases.length > 0;
      return { signatures: [], shape: shaped ? interfaceShape(members, bases, recorder) : undefined };
    }
    case "TSEnumDeclaration":
      return {
        children: node.members.map((member) =>
          recorder.describe(keyName(member.id) ?? "", startOf(member), startOf(member), endOf(member)),
        ),
      };
    default:
      return {};
  }
}

function signatureOf(node: Callable, text: string): Signature {
  let required = 0;
  let positional = 0;
  const body = "body" in node ? text.slice(startOf(node.body), endOf(node.body)) : "";
  let rest = /\barguments\s*[[.,)]/.test(body);
  for (const wrapped of node.params) {
    const parameter = wrapped.type === "TSParameterProperty" ? wrapped.parameter : wrapped;
    if (parameter.type === "RestElement") rest = true;
    else if (parameter.type !== "Identifier" || parameter.name !== "this") {
      positional++;
      if (!canBeLeftOut(parameter) && !isTestedIn(body, parameter)) required = positional;
    }
  }
  return { required, positional, rest: rest || undefined };
}

function canBeLeftOut(parameter: Node): boolean {
  if (parameter.type === "AssignmentPattern" || ("optional" in parameter && parameter.optional)) return true;
  const annotation = "typeAnnotation" in parameter ? parameter.typeAnnotation : undefined;
  if (annotation?.type !== "TSTypeAnnotation") return false;
  const type = annotation.typeAnnotation;
  return (type.type === "TSUnionType" ? type.types : [type]).some((part) => part.type === "TSVoidKeyword");
}

/**
 * Whether the body tests a parameter. Plain JavaScript cannot mark one as optional, so a tested one counts as
 * such.
 */
function isTestedIn(body: string, parameter: Node): boolean {
  if (parameter.type !== "Identifier" || parameter.typeAnnotation) return false;
  const name = `(?<![\\w$.])${parameter.name.replaceAll("$", "\\$")}(?![\\w$])`;
  const before = `(?:typeof |if ?\\(|!)${name}(?![.([])`;
  return new RegExp(`${before}|${name} ?(?:\\|\\||&&|\\?|[!=]==? ?(?:undefined|null))`).test(body);
}

/** Returns the instance members of a class. Their names do not include the class. */
export function membersOf(node: Class, recorder: FactRecorder): Declaration[] {
  const overloaded = new Set<string>();
  return node.body.body.flatMap((member) => {
    const name =
      "key" in member && !member.static
        ? keyName(member.key, "computed" in member && member.computed)
        : undefined;
    if (name === undefined) return [];
    const isMethod = "kind" in member && member.kind === "method";
    const value = "value" in member && !member.typeAnnotation ? member.value : undefined;
    const hidden = member.type === "ClassMethod" && overloaded.has(name);
    if (member.type === "TSDeclareMethod") overloaded.add(name);
    const { signatures } = hidden ? { signatures: [] } : outlineOf(isMethod ? member : value, recorder);
    const abstract = ("abstract" in member && member.abstract) || undefined;
    return [
      { ...recorder.describe(name, startOf(member), startOf(member), endOf(member)), signatures, abstract },
    ];
  });
}

function constructorsOf(node: Class, text: string): Signature[] | undefined {
  const all = node.body.body.flatMap((member) =>
    (member.type === "ClassMethod" || member.type === "TSDeclareMethod") && member.kind === "constructor"
      ? [member]
      : [],
  );
  if (all.length === 0) return node.superClass ? undefined : [{ required: 0, positional: 0 }];
  const overloads = all.filter((member) => member.type === "TSDeclareMethod");
  return (overloads.length > 0 ? overloads : all).map((member) => signatureOf(member, text));
}

export function classShape(node: Class, recorder: FactRecorder): TypeShape {
  const requires: [string, number][] = [];
  const provides = new Set<string>();
  for (const member of node.body.body) {
    if (!("key" in member) || member.static) continue;
    const name = keyName(member.key, "computed" in member && member.computed);
    if (name === undefined) continue;
    if (!("abstract" in member && member.abstract)) provides.add(name);
    else if (!member.optional) requires.push([name, recorder.lines.lineAt(startOf(member))]);
    for (const parameter of "params" in member ? member.params : []) {
      if (parameter.type !== "TSParameterProperty") continue;
      const { parameter: inner } = parameter;
      provides.add(dottedName(inner.type === "AssignmentPattern" ? inner.left : inner) ?? "");
    }
  }
  return {
    requires,
    provides: [...provides],
    ...basesOf(node.superClass ? [node.superClass] : [], recorder),
  };
}

function interfaceShape(members: readonly Node[], bases: readonly Node[], recorder: FactRecorder): TypeShape {
  const requires = new Map<string, number>();
  for (const member of members) {
    if (member.type !== "TSPropertySignature" && member.type !== "TSMethodSignature") continue;
    const name = keyName(member.key, member.computed);
    if (name !== undefined && !member.optional) requires.set(name, recorder.lines.lineAt(startOf(member)));
  }
  return { requires: [...requires], provides: [...requires.keys()], ...basesOf(bases, recorder) };
}

function basesOf(nodes: readonly Node[], recorder: FactRecorder): Pick<TypeShape, "bases" | "open"> {
  const bases: Reference[] = [];
  for (const node of nodes) {
    const named = node.type === "TSTypeReference" ? node.typeName : node;
    const name = dottedName(named.type === "TSExpressionWithTypeArguments" ? named.expression : named);
    const reference = name === undefined ? undefined : recorder.reference(name);
    if (reference) bases.push(reference);
  }
  return { bases, open: bases.length < nodes.length || undefined };
}

/** Recognizes `const name: Type = { … }`, which implements its type as a class would. */
export function typedLiteral({
  id,
  init,
}: VariableDeclarator): { type: string; implementer: Implementer } | undefined {
  if (
    id.type !== "Identifier" ||
    id.typeAnnotation?.type !== "TSTypeAnnotation" ||
    init?.type !== "ObjectExpression"
  )
    return undefined;
  const annotation = id.typeAnnotation.typeAnnotation;
  const type = annotation.type === "TSTypeReference" ? dottedName(annotation.typeName) : undefined;
  const provides = init.properties.flatMap((property) =>
    "key" in property ? (keyName(property.key, property.computed) ?? []) : [],
  );
  if (type === undefined || provides.length < init.properties.length) return undefined;
  return { type, implementer: { name: id.name, requires: [], provides, bases: [] } };
}
