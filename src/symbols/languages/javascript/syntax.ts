/** Helpers for reading Babel's nodes. */
import type {
  CallExpression,
  Function as FunctionNode,
  Identifier,
  MemberExpression,
  Node,
  TSAsExpression,
  TSTypeAssertion,
} from "@babel/types";
import type { CallArguments } from "../../facts.ts";
import { joinNames, type Reference } from "../../reference.ts";

export function startOf(node: Node): number {
  return node.start ?? 0;
}

export function endOf(node: Node): number {
  return node.end ?? 0;
}

/** Returns the name that a property key spells, or `undefined` when it is computed. */
export function keyName(key: Node, computed?: boolean | null): string | undefined {
  if (key.type === "StringLiteral" || key.type === "NumericLiteral") return String(key.value);
  if (key.type === "PrivateName") return `#${key.id.name}`;
  return key.type === "Identifier" && !computed ? key.name : undefined;
}

/** Returns a key such as `[Symbol.iterator]`, which is computed and yet always the same. */
export function wellKnownSymbol(key: Node): string | undefined {
  const dotted = dottedName(key);
  return dotted?.startsWith("Symbol.") ? `[${dotted}]` : undefined;
}

/** Returns `a.b.c` for a chain of plain names, in an expression, a type or a JSX tag. */
export function dottedName(node: Node): string | undefined {
  switch (node.type) {
    case "Identifier":
    case "JSXIdentifier":
      return node.name;
    case "ThisExpression":
      return "this";
    case "MemberExpression":
    case "OptionalMemberExpression": {
      const property = node.computed ? undefined : keyName(node.property);
      return property && extend(node.object, property);
    }
    case "TSNonNullExpression":
      return dottedName(node.expression);
    case "JSXMemberExpression":
      return extend(node.object, node.property.name);
    case "TSQualifiedName":
      return extend(node.left, node.right.name);
    default:
      return undefined;
  }
}

function extend(object: Node, property: string): string | undefined {
  const head = dottedName(object);
  return head && `${head}.${property}`;
}

/** Returns the expression inside any `!` that follows it. */
export function unwrapped(node: Node): Node {
  return node.type === "TSNonNullExpression" ? unwrapped(node.expression) : node;
}

export function isConstAssertion(node: Node): node is (TSAsExpression | TSTypeAssertion) & {
  typeAnnotation: { type: "TSTypeReference"; typeName: { name: "const" } };
} {
  const type =
    node.type === "TSAsExpression" || node.type === "TSTypeAssertion" ? node.typeAnnotation : undefined;
  return type?.type === "TSTypeReference" && dottedName(type.typeName) === "const";
}

export function isFunction(
  node: Node,
): node is FunctionNode & { type: "ArrowFunctionExpression" | "FunctionExpression" | "ObjectMethod" } {
  return (
    node.type === "ArrowFunctionExpression" ||
    node.type === "FunctionExpression" ||
    node.type === "ObjectMethod"
  );
}

export function stringValue(node: Node | undefined): string | undefined {
  if (node?.type === "StringLiteral") return node.value;
  const plain = node?.type === "TemplateLiteral" && node.expressions.length === 0;
  return plain ? (node.quasis[0].value.cooked ?? undefined) : undefined;
}

/** Returns the reference that `require("m")`, `await import("m")` or a member of either stands for. */
export function loadedBy(node: Node | null | undefined): Reference | undefined {
  if (node?.type === "MemberExpression") {
    const object = loadedBy(node.object);
    const name = object && keyName(node.property, node.computed);
    return object && name ? { module: object.module, name: joinNames(object.name, name) } : undefined;
  }
  let module: string | undefined;
  if (node?.type === "AwaitExpression" && node.argument.type === "ImportExpression") {
    module = stringValue(node.argument.source);
  } else if (node?.type === "CallExpression" && node.callee.type === "Identifier") {
    if (node.callee.name === "require") module = stringValue(node.arguments[0]);
  }
  return module === undefined ? undefined : { module, name: "" };
}

/** One shared `CallArguments` for each count, so that a call allocates nothing. */
const CALLS: CallArguments[] = [];

export function callOf(values: readonly Node[]): CallArguments | undefined {
  for (const value of values) if (value.type === "SpreadElement") return undefined;
  CALLS[values.length] ??= { count: values.length };
  return CALLS[values.length];
}

/** Returns the identifiers that a statement declares. Those in a destructuring pattern are left out. */
export function declaredBy(node: Node | null | undefined): Identifier[] {
  const declared =
    node?.type === "VariableDeclaration" ? node.declarations : node && "id" in node ? [node] : [];
  return declared.flatMap(({ id }) => (id?.type === "Identifier" ? [id] : []));
}

/** Whether a statement declares a function, or variables that hold no class. All its locals then belong to those. */
export function declaresValues(statement: Node): boolean {
  const node = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
  if (node?.type !== "VariableDeclaration") return node?.type === "FunctionDeclaration";
  return node.declarations.every(
    ({ id, init }) => id.type === "Identifier" && !(init && unwrapped(init).type === "ClassExpression"),
  );
}

/** Whether a node is a call such as `list.map((item) => …)`, whose elements are whatever the callback returns. */
export function isMapping(node: Node): node is CallExpression & { callee: MemberExpression } {
  if (node.type !== "CallExpression" || node.typeParameters || node.callee.type !== "MemberExpression")
    return false;
  const { property, computed } = node.callee;
  return (
    keyName(property, computed) === "map" && node.arguments.length === 1 && isFunction(node.arguments[0])
  );
}
