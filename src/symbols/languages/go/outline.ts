/** What other code can rely on in Go's types and functions. */

import type { FactRecorder } from "../../extraction/fact-recorder.ts";
import { child, childrenOf, type SyntaxNode } from "../../extraction/lezer.ts";
import type { Declaration, Signature, TypeShape } from "../../facts.ts";
import type { Reference } from "../../reference.ts";

export function textOf({ lines }: FactRecorder, { start, end }: SyntaxNode): string {
  return lines.text.slice(start, end);
}

/** Returns `a.b.c` for a chain of plain names, in an expression or a type. Type arguments are ignored. */
export function dottedName(recorder: FactRecorder, node: SyntaxNode | undefined): string | undefined {
  switch (node?.type) {
    case "VariableName":
    case "TypeName":
      return textOf(recorder, node);
    case "SelectorExpr":
    case "QualifiedType": {
      const head = /^Parameterized/.test(node.children[0].type)
        ? undefined
        : dottedName(recorder, node.children[0]);
      return head && `${head}.${textOf(recorder, node.children[node.children.length - 1])}`;
    }
    case "ParameterizedType":
    case "ParameterizedExpr":
      return dottedName(recorder, node.children[0]);
    default:
      return undefined;
  }
}

/** Returns the name of the type that a type node is, or points to. */
export function namedType(recorder: FactRecorder, type: SyntaxNode | undefined): string | undefined {
  return dottedName(recorder, type?.type === "PointerType" ? type.children[1] : type);
}

/** Returns the name `T` for the values `T{…}`, `&T{…}`, `new(T)` and `(*T)(nil)`. */
export function typeOfValue(recorder: FactRecorder, value: SyntaxNode | undefined): string | undefined {
  const [first, second] = value?.children ?? [];
  if (value?.type === "TypedLiteral") return dottedName(recorder, first);
  if (value?.type === "UnaryExp")
    return textOf(recorder, first) === "&" ? typeOfValue(recorder, second) : undefined;
  if (value?.type !== "CallExpr" && value?.type !== "Conversion") return undefined;
  if (textOf(recorder, first) === "new") return dottedName(recorder, second.children[1]);
  const pointer = first.children[1];
  return pointer && textOf(recorder, first).startsWith("(*")
    ? dottedName(recorder, pointer.children[1])
    : undefined;
}

export function signatureOf(parameters: SyntaxNode | undefined): Signature {
  const all = childrenOf(parameters, "Parameter");
  const rest = all.some((parameter) => child(parameter, "...")) || undefined;
  const count = all.reduce((sum, parameter) => sum + Math.max(1, childrenOf(parameter, "DefName").length), 0);
  const positional = rest ? count - 1 : count;
  return { required: positional, positional, rest };
}

/**
 * Returns a defined type's shape, and its fields or interface methods. Their names do not include the type.
 */
export function outlineOf(
  recorder: FactRecorder,
  type: SyntaxNode,
): { shape: TypeShape; members: Declaration[] } {
  const members: Declaration[] = [];
  const bases: Reference[] = [];
  const isInterface = type.type === "InterfaceType";
  const elements = child(type, isInterface ? "InterfaceBody" : "StructBody")?.children ?? [type];
  for (const element of elements) {
    const describe = (name: string, at: SyntaxNode): Declaration =>
      recorder.describe(name, at.start, element.start, element.end);
    const names = /^(FieldDecl|MethodElem)$/.test(element.type) ? childrenOf(element, "FieldName") : [];
    const signatures = isInterface ? [signatureOf(child(element, "Parameters"))] : undefined;
    for (const name of names) members.push({ ...describe(textOf(recorder, name), name), signatures });
    const embedded =
      element.type === "FieldDecl" ? element.children.find((part) => part.type !== "*") : element;
    const base = names.length > 0 ? undefined : dottedName(recorder, embedded);
    if (base === undefined) continue;
    bases.push({ name: base });
    if (element.type === "FieldDecl") members.push(describe(base.slice(base.indexOf(".") + 1), element));
  }
  const requires = isInterface ? members.map(({ name, line }) => [name, line] as const) : [];
  return { shape: { requires, provides: [], bases }, members };
}
