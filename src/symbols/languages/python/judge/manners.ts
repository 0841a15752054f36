/** Judges what a use does with a value that has been found: it may call, await or unpack it, or store in its place. */

import { count } from "../../../../util/wording.ts";
import type { CallArguments, Signature, Use } from "../../../facts.ts";
import { MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import type { UseFault } from "../../../verdict.ts";
import { AWAIT, DROPPED, NEEDS, traitsOf, UNPACK } from "../traits.ts";
import type { Judged } from "./assignability.ts";
import { typeFault } from "./assignability.ts";
import { UNAWAITED } from "./awaits.ts";
import { takes } from "./built-in-assignability.ts";
import { CONCRETE } from "./builtins.ts";
import { callFault, constructorFault, mayFit } from "./calls.ts";
import { tupleFieldsOf } from "./constructors.ts";
import { frozenFault } from "./frozen-classes.ts";
import { slotFault } from "./slots.ts";
import { lacks, specialMethodFault } from "./special-methods.ts";
import { isBuiltin, membersOf, type PythonFunction, typeName, type Value, withoutNone } from "./value.ts";

/** Matches the members that a method may have, also when it is cached or replaced by a mock. */
const OF_A_METHOD = /^(?:_|cache_|assert_|call(?:ed|_)|await_|mock_|reset_mock|return_value|side_effect)/;

const OF_A_CACHE = /^cache_(?:clear|info|parameters)$/;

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
  if (owner?.is === "function" && owner.receiver && member && !OF_A_METHOD.test(member))
    return refusal(
      `adds a use of ${member} on what is now a method`,
      `call the method before using ${member}`,
    );
  if (owner?.is === "function" && member && OF_A_CACHE.test(member) && !mayHaveCache(judged, owner, member))
    return refusal(`adds a use of ${member} on what is no longer cached`, `do without ${member}`);
  if (owner && step === AWAIT) return specialMethodFault(judged, owner, "__await__");
  if (owner && step.startsWith(NEEDS)) return specialMethodFault(judged, owner, step.slice(NEEDS.length, -1));
  const unindexed =
    owner &&
    step.startsWith(".[") &&
    specialMethodFault(judged, owner, given && !call ? "__setitem__" : "__getitem__");
  if (unindexed) return unindexed;
  if (owner && step.startsWith(UNPACK))
    return unpackFault(judged, withoutNone(owner), Number.parseInt(step.slice(UNPACK.length), 10));
  if (call) return calledFault(judged, call, value, step === ".__init__" ? owner : undefined);
  const receiver = owner && withoutNone(owner);
  if (!given || receiver?.is !== "instance") return undefined;
  return (
    (member ? (frozenFault(judged, receiver, member) ?? slotFault(judged, receiver, member)) : undefined) ??
    storeFault(judged, value, given, step.replace(/[.["\]]/g, ""))
  );
}

/** Whether a function may have a member of a cache, which code may also give it by hand. */
function mayHaveCache({ evaluator, path }: Judged, { declared }: PythonFunction, member: string): boolean {
  return (
    declared.declarations.some((one) => traitsOf(one).cached) ||
    [declared.path, path].some((file) => evaluator.resolver.files.mentions(file, `.${member} =`))
  );
}

function refusal(misuse: string, advice: string): UseFault {
  return { is: "refused", misuse, advice };
}

/** `maker` is what the callee is the `__init__` of. */
function calledFault(
  judged: Judged,
  written: CallArguments,
  callee: Value,
  maker?: Value,
): UseFault | undefined {
  const isDropped = written.keywords?.at(-1) === DROPPED;
  const call = isDropped ? { ...written, keywords: written.keywords?.slice(0, -1) } : written;
  if (maker?.is === "super") return constructorFault(judged, maker.ancestry, call);
  if (callee.is === "builtin" && callee.type !== "None" && CONCRETE.test(callee.type))
    return refusal(`adds a call of what is now ${typeName(callee)}`, "drop the parentheses");
  const inner = callee.is === "builtin" ? callee.inner : undefined;
  if (inner && !mayFit(inner.signature, call))
    return refusal(
      `adds a call that no longer fits ${inner.name}`,
      `make the call fit ${inner.name}(${parametersOf(inner.signature)})`,
    );
  const arity = callee.is === "builtin" && !call.keywords?.length ? callee.arity : undefined;
  if (arity && !takes(arity, call.count) && judged.isChecked())
    return refusal(
      `adds a call that no longer fits ${typeName(callee)}`,
      `pass it ${count(arity[0], "argument")}`,
    );
  const fault = callFault(judged, callee, call) ?? specialMethodFault(judged, callee, "__call__");
  const neverRuns =
    isDropped &&
    callee.is === "function" &&
    callee.declared.declarations.every((one) => traitsOf(one).coroutine);
  return fault ?? (neverRuns ? refusal("adds a call that does not await it", UNAWAITED.advice) : undefined);
}

function parametersOf({ names = [], rest, keywords = [] }: Signature): string {
  const marker = rest ? ["*args"] : keywords.length > 0 ? ["*"] : [];
  return [...names.map((name) => name || "_"), ...marker, ...keywords.map(([name]) => name)].join(", ");
}

function unpackFault(judged: Judged, value: Value, wanted: number): UseFault | undefined {
  const misuse = `adds code that unpacks ${wanted} values from it`;
  if (value.is === "instance") {
    const { evaluator } = judged;
    const fields = tupleFieldsOf(evaluator.resolver, evaluator.ancestry(value.type));
    if (fields) evaluator.pass({ path: value.type.path, declarations: [value.type.declaration] });
    if (fields && fields.length !== wanted) return refusal(misuse, `unpack ${fields.length} values`);
    const isWhole = lacks(judged, value, "__iter__") && lacks(judged, value, "__getitem__");
    return isWhole ? refusal(misuse, `take the attributes of ${typeName(value)} instead`) : undefined;
  }
  if (isBuiltin(value, "None")) return refusal(misuse, "do without the values, since it now gives None");
  const length = value.is === "builtin" ? value.length : undefined;
  return length && length !== wanted ? refusal(misuse, `unpack ${length} values`) : undefined;
}

function storeFault(judged: Judged, value: Value, given: Reference, member: string): UseFault | undefined {
  const { evaluator } = judged;
  const { path, declarations = [] } = evaluator.named ?? {};
  if (!declarations[0]?.name.endsWith(MEMBER_SEPARATOR + member)) return undefined;
  const setter = declarations.find((one) => traitsOf(one).accessor === "setter");
  if (path && setter) return typeFault(judged, () => evaluator.evaluate(path, setter.holds), given);
  // A method's own assignment declares the attribute too, and does not replace the property.
  const inBody = declarations.filter(
    (one) => traitsOf(one).accessor ?? traitsOf(one).inClass ?? one.signatures,
  );
  if (inBody.length === 1 && traitsOf(inBody[0]).accessor === "getter")
    return refusal(`adds an assignment to ${member}, which is now read-only`, `do not assign to ${member}`);
  const isWritten = declarations.some((one) => traitsOf(one).annotated && !one.signatures);
  return isWritten ? typeFault(judged, () => value, given) : undefined;
}
