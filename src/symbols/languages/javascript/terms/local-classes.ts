/** A class inside a function has no declaration, so its type is written out: the names of its members, and its base. */
import type * as Babel from "@babel/types";
import type { TypeShape } from "../../../facts.ts";
import { extend, MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import { OPERATORS, objectKey, typed } from "./notation.ts";

/** Each use of the class carries its type, so this keeps that type small. */
const MEMBERS_MAX = 12;

/**
 * Returns an instance of the class. Another branch can break its uses only through its base, or if it `isShared` by the tests of a
 * suite, so any other class has none.
 */
export function localInstance(
  { bases: [base], provides, requires, open }: TypeShape,
  isShared?: boolean,
): Reference | undefined {
  const names = [...provides, ...requires.map(([name]) => name)];
  if (open || names.length > MEMBERS_MAX) return undefined;
  const keys = names.filter((name) => name !== "constructor").map((name) => objectKey(name, null));
  const own = keys.length > 0 ? typed(OPERATORS.object, keys) : undefined;
  if (!base) return isShared ? own : undefined;
  const inherited = extend(base, MEMBER_SEPARATOR);
  return own ? typed(OPERATORS.intersection, [own, inherited]) : inherited;
}

/** Returns the value that the name of the class stands for. */
export function localClass(node: Babel.Class, shape: TypeShape, isShared?: boolean): Reference | undefined {
  const instance = localInstance(shape, isShared);
  if (!instance) return undefined;
  const [base] = shape.bases;
  const hasConstructor = node.body.body.some((member) => "kind" in member && member.kind === "constructor");
  return typed(OPERATORS.localClass, [
    instance,
    base && !hasConstructor ? { module: base.module, name: base.name } : null,
  ]);
}
