/** Judges a use in a Python file. */

import { siteLine, type Use } from "../../../facts.ts";
import { CALL, lastMember, MEMBER_SEPARATOR } from "../../../reference.ts";
import type { ResolvedTarget } from "../../../resolution.ts";
import { OPAQUE } from "../../../resolution.ts";
import type { UseVerdict } from "../../../verdict.ts";
import type { Resolver } from "../../language.ts";
import { FIXTURE, ONLY_NAMES, OVERRIDE, PAUSE } from "../traits.ts";
import { checkerSettings } from "../type-checkers.ts";
import { abstractFault } from "./abstract-classes.ts";
import { subclassHas } from "./ancestry.ts";
import type { Judged } from "./assignability.ts";
import { typeFault } from "./assignability.ts";
import { judgePause, lacksAwait, UNAWAITED } from "./awaits.ts";
import { unhandledVariant } from "./cases.ts";
import { suppliedAsObject } from "./computed-names.ts";
import { PythonEvaluator } from "./evaluator.ts";
import { mannerFault } from "./manners.ts";
import { type AbsentField, absentAttribute, absentKeyword, type PythonVerdict } from "./model-fields.ts";
import { judgeNamesake } from "./namesakes.ts";
import { overrideFault } from "./overrides.ts";
import { isReadOnly, type Value, withoutNone } from "./value.ts";

export function judgePython(resolver: Resolver, path: string, use: Use): PythonVerdict | undefined {
  if (use.name === PAUSE) return judgePause(resolver, path, use);
  const evaluator = new PythonEvaluator(resolver);
  const isChecked = (): boolean =>
    use.checked === "always" || (!!use.checked && checkerSettings(resolver.files, path).isStrict);
  // Tests are often left out of a strict project's checks, and often know that a value is not `None`.
  const checksNone = (isSure = false): boolean =>
    (use.checked === "always" || isSure) && !checkerSettings(resolver.files, path).allowsNone;
  const judged: Judged = { evaluator, path, isChecked, checksNone };
  const { hops } = evaluator;
  const withdrawn = (): UseVerdict | undefined => {
    const target = use.checked && evaluator.unresolved && suppliedAsObject(resolver, evaluator.unresolved);
    return target && isChecked() ? { target, hops, fault: { is: "undeclared" } } : undefined;
  };
  if (use.implementer) {
    evaluator.lookUp(path, use);
    return withdrawn();
  }
  if (use.name.startsWith(OVERRIDE)) {
    const fault = overrideFault(judged, use);
    return { target: evaluator.named ?? OPAQUE, hops, fault };
  }
  const { into, cases } = use;
  if (into)
    return withEnclosing(judged, use, {
      target: OPAQUE,
      hops,
      fault: typeFault(judged, () => evaluator.evaluate(path, into), use),
    });
  if (cases) {
    const lacking = unhandledVariant(evaluator, evaluator.evaluate(path, use), cases);
    return { target: OPAQUE, hops, fault: lacking && { is: "unhandled", lacking } };
  }
  const [first, steps] = evaluator.start(path, use);
  const namesake =
    (first.is === "missing" || first.is === "outside") && judgeNamesake(resolver.files, path, use);
  if (namesake) return namesake;
  // Only a star import leaves a name of the file's own scope undecided without a hop.
  const isStarred = first.is === "outside" && hops.length === 0 && use.module === undefined;
  if (isStarred && ONLY_NAMES.test(use.name)) return { target: OPAQUE, hops, fault: { is: "doubtful" } };
  let [owner, value]: [Value | undefined, Value] = [undefined, first];
  // Each earlier step of a longer reference is a use of its own, which takes the blame if it fails.
  const isWhole = ONLY_NAMES.test(use.name) || (use.name.startsWith(FIXTURE) && steps.length === 0);
  let absent: AbsentField | undefined;
  for (const [index, step] of steps.entries()) {
    [owner, value] = [value, evaluator.step(value, step)];
    const isRead = index < steps.length - 1 ? isWhole : !use.call && !use.given;
    if (isRead && value.is === "untyped") absent ??= absentAttribute(evaluator, owner, step);
  }
  absent ??= absentKeyword(judged, value, use);
  const last = steps.at(-1) ?? "";
  if (lacksAwait(owner, last, value))
    return withEnclosing(judged, use, { target: OPAQUE, hops, fault: UNAWAITED });
  // Only a type checker refuses a store in a new attribute, a change to a read-only container, or a member that the
  // instance may have from a subclass.
  const isTolerated = (): boolean =>
    !!use.given ||
    (!!owner && isReadOnly(withoutNone(owner))) ||
    (owner?.is === "instance" &&
      steps.at(-2) !== CALL &&
      subclassHas(resolver, owner.type, lastMember(use.name) ?? ""));
  if (value.is === "missing" && (isWhole || owner?.is !== "missing") && (!isTolerated() || isChecked())) {
    const { target } = value;
    const isOfInstance = !!owner && withoutNone(owner).is === "instance";
    return withEnclosing(judged, use, {
      target,
      hops,
      fault: { is: target.is === "nowhere" ? "nowhere" : "undeclared" },
      mayHaveMore: isOfInstance && !isChecked(),
    });
  }
  const refused = use.call && value.is === "outside" ? withdrawn() : undefined;
  if (refused) return refused;
  const target = targetOf(evaluator, value, owner, isWhole);
  const fault =
    (use.call && isWhole ? abstractFault(judged, value) : undefined) ??
    mannerFault(judged, use, value, owner, last);
  if (absent && !fault) return { target, hops, fault: { is: "doubtful" }, absent };
  if (fault?.is === "forbidden") return { target, hops, fault, grounds: [] };
  return withEnclosing(judged, use, { target, hops, fault, isUntyped: owner?.is === "untyped" });
}

/** Only a use on a value of unknown type is `partly` resolved, which leaves it to the rule that goes by names. */
function targetOf(
  { named }: PythonEvaluator,
  value: Value,
  owner: Value | undefined,
  isWhole: boolean,
): ResolvedTarget {
  if (value.is === "module" || (value.is === "outside" && isWhole)) return value.target;
  const isUntyped = value.is === "untyped" || value.is === "query";
  return named ? { ...named, partly: (owner && isUntyped) || undefined } : OPAQUE;
}

/** A fault may come from the annotations of the function that the use stands in, which no lookup passes. */
function withEnclosing({ evaluator, path }: Judged, use: Use, verdict: UseVerdict): UseVerdict {
  const { fault, target, hops } = verdict;
  const isOfType =
    fault?.is === "refused" || (target.is === "undeclared" && target.name.includes(MEMBER_SEPARATOR));
  if (!isOfType) return verdict;
  const line = siteLine(use.sites[0]);
  const before = evaluator.resolver.files
    .facts(path)
    ?.declarations.filter((one) => one.line <= line && one.signatures && !one.shape);
  const enclosing = before?.reduce((a, b) => (a.line > b.line ? a : b), before[0]);
  return enclosing
    ? { ...verdict, hops: [{ path, name: enclosing.name, line: enclosing.line, view: "inside" }, ...hops] }
    : verdict;
}
