/** Records that each member of a class must fit the member of that name in the class's base and in its interfaces. */

import type * as Babel from "@babel/types";
import type { MaybeReference } from "../../../reference.ts";
import { dottedName, keyName, startOf } from "../syntax.ts";
import { isPlainKey, STEPS } from "../terms/notation.ts";
import { step } from "../terms/values.ts";
import {
  annotationOf,
  functionType,
  namedType,
  writtenSignature,
  writtenType,
} from "../terms/written-types.ts";
import type { SyntaxWalk } from "./walk.ts";

export function recordOverrides(walk: SyntaxWalk, node: Babel.Class): void {
  const { recorder } = walk;
  const base =
    node.superClass && dottedName(node.superClass)
      ? namedType(node.superClass, node.superTypeParameters, recorder)
      : null;
  const interfaces = (node.implements ?? []).map((clause) => writtenType(clause, recorder));
  const supertypes = [base, ...interfaces].filter((type) => type !== null);
  if (supertypes.length === 0) return;
  const overloaded = node.body.body.flatMap((member) =>
    member.type === "TSDeclareMethod" ? [keyName(member.key, member.computed)] : [],
  );
  for (const member of node.body.body) {
    if ((member.type !== "ClassMethod" && member.type !== "ClassProperty") || member.static) continue;
    const name = keyName(member.key, member.computed);
    if (!name || !isPlainKey(name)) continue;
    const at = startOf(member.key);
    if (base && member.override) recorder.useReference(step(base, name), at);
    const given = overloaded.includes(name) ? null : typeOf(walk, member);
    if (!given) continue;
    // As with a key in the result of a callback, it is no fault when the supertype has no such member.
    for (const type of supertypes)
      recorder.useReference(step(step(type, STEPS.literal), name), at, { given });
  }
}

function typeOf({ recorder }: SyntaxWalk, member: Babel.ClassMethod | Babel.ClassProperty): MaybeReference {
  if (member.type === "ClassProperty") return writtenType(annotationOf(member), recorder);
  if (member.kind === "get") return writtenType(member.returnType, recorder);
  if (member.kind !== "method" || (member.params.length === 0 && !member.returnType)) return null;
  return functionType(writtenSignature(member, member.params, member.returnType, recorder));
}
