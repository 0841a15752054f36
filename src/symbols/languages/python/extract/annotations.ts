/** Turns an annotation into a reference to a value of that type. */
import { extend, MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import { BUILTIN_TYPES } from "../known-types.ts";
import { libraryClassNamed } from "../library-classes.ts";
import type { Expression } from "../syntax/nodes.ts";
import { parseQuoted } from "../syntax/parse.ts";
import { builtin, callableOf, NONE } from "../traits.ts";
import { isConstant, itemsOf, lastName, textOf } from "./names.ts";
import type { Reading } from "./reading.ts";
import { plainValueOf } from "./values.ts";

/** The forms that say something more of the type in their first argument. */
const QUALIFIER = /^(?:Annotated|ClassVar|Final|Required|NotRequired|ReadOnly|InitVar)$/;

export function typeOf(reading: Reading, node: Expression | undefined): Reference | undefined {
  switch (node?.is) {
    case "constant":
      return node.type === "None" ? NONE : undefined;
    case "string":
      return typeOf(reading, parseQuoted(node));
    case "operation":
      return node.operator === "|" ? builtin("union", typesOf(reading, node.operands)) : undefined;
    case "subscript":
      return genericType(reading, node.object, itemsOf(node.index));
    case "name":
    case "attribute": {
      const name = reading.fullName(node);
      const type = BUILTIN_TYPES.get(name) ?? libraryClassNamed(name);
      if (type) return builtin(type);
      if (lastName(node) === "Self") return builtin("self");
      const named =
        name === "typing.Any" || name === "builtins.object" ? undefined : plainValueOf(reading, node);
      return named && extend(named, MEMBER_SEPARATOR);
    }
    default:
      return undefined;
  }
}

function typesOf(reading: Reading, nodes: readonly Expression[]): (Reference | null)[] {
  return nodes.map((node) => typeOf(reading, node) ?? null);
}

function genericType(
  reading: Reading,
  generic: Expression,
  args: readonly Expression[],
): Reference | undefined {
  const form = lastName(generic);
  if (QUALIFIER.test(form)) {
    const type = typeOf(reading, args[0]);
    // A function in a class's variable is bound to the instance, and so takes one argument less there.
    return form === "ClassVar" && type?.name === "<callable>:"
      ? builtin("callable", type.args?.slice(0, 1))
      : type;
  }
  if (form === "Optional") return builtin("union", [...typesOf(reading, args), NONE]);
  if (form === "Union") return builtin("union", typesOf(reading, args));
  if (form === "Literal") return builtin("union", args.map(literalType));
  const type = BUILTIN_TYPES.get(reading.fullName(generic));
  if (!type) return typeOf(reading, generic);
  if (type === "tuple" && isConstant(args[1], "...")) return builtin("Sequence", typesOf(reading, [args[0]]));
  if (type === "tuple" && args.some(isVariadic)) return builtin(type);
  if (type === "callable" && args[0]?.is === "list" && args[0].items.every((item) => !isVariadic(item))) {
    const { length } = args[0].items;
    return callableOf(typeOf(reading, args[1]) ?? null, length, length);
  }
  return builtin(type, typesOf(reading, type === "callable" || type === "awaitable" ? args.slice(-1) : args));
}

function isVariadic(node: Expression): boolean {
  return node.is === "starred" || lastName(node) === "Unpack";
}

function literalType(node: Expression): Reference | null {
  const text = textOf(node);
  return text === undefined ? (isConstant(node, "None") ? NONE : null) : builtin("str", [{ name: text }]);
}

/** Whether a value that is assigned to a name is a type, which makes the name its alias. */
export function isTypeExpression(reading: Reading, node: Expression): boolean {
  if (node.is === "subscript")
    return (
      /^(?:Optional|Union|Literal|Annotated)$/.test(lastName(node)) ||
      BUILTIN_TYPES.has(reading.fullName(node.object))
    );
  const mayBeType = (operand: Expression): boolean =>
    isConstant(operand, "None") ||
    BUILTIN_TYPES.has(reading.fullName(operand)) ||
    /^_*[A-Z].*[a-z]|^[A-Z]$/.test(lastName(operand));
  return (
    node.is === "operation" &&
    node.operator === "|" &&
    node.operands.every((one) => one.is !== "call" && mayBeType(one))
  );
}

/** Returns the members of a union as a match names them, each with its offset. */
export function variantsIn(node: Expression): (readonly [name: string, offset: number])[] {
  if (node.is === "operation") return node.operands.flatMap(variantsIn);
  if (node.is === "subscript" && /^(?:Optional|Union|Literal)$/.test(lastName(node)))
    return itemsOf(node.index).flatMap(variantsIn);
  const name = textOf(node) ?? lastName(node);
  return name ? [[name, node.start]] : [];
}
