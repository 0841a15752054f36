/** A class inside a function has no declaration, so its type is written out: the names of its members, and its base. */
import type * as Babel from "@babel/types";
import type { TypeShape } from "../../../facts.ts";
import { extend, MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import { OPERATORS, objectKey, typed } from "./notation.ts";

/** Each use of the class carries its type, so this keeps that type small. */
const MEMBERS_MAX = 12;

/** Returns an instance of the class. Only one with a base can be broken from elsewhere, so any other has none. */
export function localInstance({ bases: [base], provides, requires, open }: TypeShape): Reference | undefined {
  const names = [...provides, ...requires.map(([name]) => name)];
  if (!base || open || names.length > MEMBERS_MAX) return undefined;
  const inherited = extend(base, MEMBER_SEPARATOR);
  const own = names.filter((name) => name !== "constructor").map((name) => objectKey(name, null));
  return own.length > 0
    ? typed(OPERATORS.intersection, [typed(OPERATORS.object, own), inherited])
    : inherited;
}

/** Returns the value that the name of the class stands for. */
export function localClass(node: Babel.Class, shape: TypeShape): Reference | undefined {
  const instance = localInstance(shape);
  if (!instance) return undefined;
  const [{ module, name }] = shape.bases;
  const hasConstructor = node.body.body.some((member) => "kind" in member && member.kind === "constructor");
  return typed(OPERATORS.localClass, [instance, hasConstructor ? null : { module, name }]);
}
