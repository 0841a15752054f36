/** Judges what a use does with a value that has been found: it may call, await or unpack it, or store in its place. */

import type { Use } from "../../../facts.ts";
import { MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import type { UseFault } from "../../../verdict.ts";
import { AWAIT, traitsOf, UNPACK } from "../traits.ts";
import { findMember, isDeclared } from "./ancestry.ts";
import type { Judged } from "./assignability.ts";
import { typeFault } from "./assignability.ts";
import { CONCRETE } from "./builtins.ts";
import { callFault, constructorFault } from "./calls.ts";
import { isBuiltin, membersOf, typeName, type Value, withoutNone } from "./value.ts";

/** `step` is the use's last, which leads from `owner` to `value`. */
export function mannerFault(
  judged: Judged,
  { call, given }: Use,
  value: Value,
  owner: Value | undefined,
  step: string,
): UseFault | undefined {
  const member = /^\.(?!__)(\w+)$/.exec(step)?.[1];
  const mayBeNone = owner?.is === "union" && membersOf(owner).some((one) => isBuiltin(one, "None"));
  if (mayBeNone && member && judged.checksNone())
    return refusal(
      `adds a use of ${member} on a value that may now be None`,
      `test for None before using ${member}`,
    );
  if (owner && step === AWAIT && lacks(judged, owner, "__await__"))
    return refusal(`adds an await of what is now ${typeName(owner)}`, "drop the await");
  if (owner && step.startsWith(UNPACK))
    return unpackFault(judged, withoutNone(owner), Number.parseInt(step.slice(UNPACK.length), 10));
  if (call && owner?.is === "super" && step === ".__init__")
    return constructorFault(judged, owner.ancestry, call);
  if (call && value.is === "builtin" && value.type !== "None" && CONCRETE.test(value.type))
    return refusal(`adds a call of what is now ${typeName(value)}`, "drop the parentheses");
  if (call) return callFault(judged, value, call);
  return given && owner && withoutNone(owner).is === "instance"
    ? storeFault(judged, value, given, step.replace(/[.["\]]/g, ""))
    : undefined;
}

function refusal(misuse: string, advice: string): UseFault {
  return { is: "refused", misuse, advice };
}

/** Whether a value is sure to lack a special method that strings, numbers and containers lack too. */
function lacks({ evaluator }: Judged, value: Value, method: string): boolean {
  if (value.is === "builtin") return CONCRETE.test(value.type);
  if (value.is !== "instance") return false;
  const isPlain = evaluator
    .ancestry(value.type)
    .every((one) => isDeclared(one) && !one.declaration.shape?.open);
  return isPlain && findMember(evaluator.resolver, evaluator.ancestry(value.type), method).is !== "found";
}

function unpackFault(judged: Judged, value: Value, count: number): UseFault | undefined {
  const misuse = `adds code that unpacks ${count} values from it`;
  if (value.is === "instance") {
    const isWhole = lacks(judged, value, "__iter__") && lacks(judged, value, "__getitem__");
    return isWhole ? refusal(misuse, `take the attributes of ${typeName(value)} instead`) : undefined;
  }
  const length = value.is === "builtin" ? value.length : undefined;
  return length && length !== count ? refusal(misuse, `unpack ${length} values`) : undefined;
}

function storeFault(judged: Judged, value: Value, given: Reference, member: string): UseFault | undefined {
  const { evaluator } = judged;
  const { path, declarations = [] } = evaluator.named ?? {};
  if (!declarations[0]?.name.endsWith(MEMBER_SEPARATOR + member)) return undefined;
  const setter = declarations.find((one) => traitsOf(one).accessor === "setter");
  if (path && setter) return typeFault(judged, () => evaluator.evaluate(path, setter.holds), given);
  if (declarations.length === 1 && traitsOf(declarations[0]).accessor === "getter")
    return refusal(`adds an assignment to ${member}, which is now read-only`, `do not assign to ${member}`);
  const isWritten = declarations.some((one) => traitsOf(one).annotated && !one.signatures);
  return isWritten ? typeFault(judged, () => value, given) : undefined;
}
