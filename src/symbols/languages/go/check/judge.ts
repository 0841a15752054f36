/**
 * Judges one use of a Go file in one tree. Go has its own judge because its types fit by their structure: a type
 * implements an interface without naming it, and a call may give several values.
 */

import type { CallArguments, Use } from "../../../facts.ts";
import { CALL, lastMember, MEMBER_SEPARATOR } from "../../../reference.ts";
import { OPAQUE } from "../../../resolution.ts";
import type { UseFault, UseVerdict } from "../../../verdict.ts";
import type { Resolver } from "../../language.ts";
import { partsOf, SPREAD, STEP, shownName } from "../values.ts";
import { Assignability, type Refusal } from "./assignability.ts";
import { GoEvaluator, type Operand, pointeeOf } from "./evaluate.ts";
import { GoPackages, hopTo } from "./packages.ts";
import { GoTypeLookup } from "./type-lookup.ts";
import { type GoType, showType, UNKNOWN } from "./types.ts";

interface GoVerdict extends UseVerdict {
  /** For a `doubtful` fault: the fault that the use has if the call in it gives one value. */
  readonly ifSingle?: UseFault;
  /** Set for a call or a `return` that has room for exactly one value. */
  readonly takesOne?: boolean;
}

/** Stands for the values of a call into another module, whose number is not known. */
const FOREIGN_VALUES: readonly GoType[] = [UNKNOWN];

/** A call into another module is known to give one value if its own side compiles with it in the place of one. */
export function settleGoDoubt(before: GoVerdict, after: GoVerdict): UseVerdict | undefined {
  return before.fault || !before.takesOne ? undefined : { ...after, fault: after.ifSingle };
}

/** An import is left to the shared rules. */
export function judgeGoUse(resolver: Resolver, path: string, use: Use): UseVerdict | undefined {
  const packages = GoPackages.seenFrom(resolver, path);
  if (packages.isIgnored(path)) return { target: OPAQUE, hops: [] };
  return use.module === undefined ? new Judge(new GoTypeLookup(packages, path)).verdict(use) : undefined;
}

class Judge {
  readonly #evaluator: GoEvaluator;
  readonly #rules: Assignability;
  /** Whether the values of the call or the `return` that is judged come from a call into another module. */
  #hasForeignValues = false;
  #takesOne = false;

  constructor(private readonly types: GoTypeLookup) {
    this.#evaluator = new GoEvaluator(types);
    this.#rules = new Assignability(types);
  }

  verdict(use: Use): GoVerdict {
    const { types } = this;
    const operand = this.#evaluator.evaluate(types.user, use.name, use.literal);
    const { target, refused } = operand;
    const { call, into } = use;
    let fault: UseFault | undefined;
    // An assignment's value is also recorded alone, and that use has the faults of its name.
    if (into && !call) fault = this.#assignment(operand, into.name);
    else if (target.is === "undeclared" || target.is === "nowhere") fault = { is: target.is };
    else if (refused) fault = mistyped(refused.wanted, showType(refused.given));
    else if (call) fault = this.#callOf(operand, use, call);
    else if (use.typeArguments !== undefined) fault = typeArgumentFault(operand, use.typeArguments);
    const { hops } = types;
    return fault && this.#hasForeignValues
      ? { target, hops, fault: { is: "doubtful" }, ifSingle: fault }
      : { target, hops, fault, takesOne: this.#takesOne };
  }

  #assignment({ type: given, isType }: Operand, place: string): UseFault | undefined {
    if (given.is === "unknown" || isType) return undefined;
    const wanted = this.#typeOf(place);
    const step = lastMember(place);
    const rules = this.#rules;
    const unmet =
      step === STEP.compared
        ? rules.refusalToCompare(wanted, given)
        : step === STEP.asserted
          ? rules.refusalToAssert(wanted, given)
          : rules.refusal(wanted, given);
    return this.#refused(unmet, wanted, given);
  }

  #callOf(operand: Operand, { name, into }: Use, call: CallArguments): UseFault | undefined {
    const step = lastMember(name);
    if (step === STEP.literal) return this.#literal(operand.type, call);
    const wantedCount = into?.name.split(",").length;
    const callee = operand.isType ? UNKNOWN : this.types.underlying(operand.type);
    if (callee.is === "unknown" || callee.is === "tuple") return undefined;
    if (callee.is !== "func") return mistyped("a function", showType(operand.type));
    const values = this.#valuesOf(call);
    if (wantedCount !== undefined && wantedCount !== callee.results.length) {
      const [takes, gives] = [wantedCount, callee.results.length].map((count) => counted(count, "result"));
      return refusal(`adds a call that takes ${takes} from it`, `take ${gives} from the call`);
    }
    if (!values) return undefined;
    this.#hasForeignValues = values === FOREIGN_VALUES;
    this.#takesOne = values.length === 1 && (step === STEP.results || !callee.isVariadic);
    if (step === STEP.results) {
      if (values.length === callee.results.length) return this.#each(callee.results, values);
      const wanted = counted(callee.results.length, "value");
      return refusal(`adds a return of ${counted(values.length, "value")}`, `return ${wanted}`);
    }
    const spreads = call.keywords?.includes(SPREAD);
    const rest = callee.isVariadic && !spreads ? callee.parameters.at(-1) : undefined;
    const fixed = rest ? callee.parameters.slice(0, -1) : callee.parameters;
    if (
      (spreads && !callee.isVariadic) ||
      (rest ? values.length < fixed.length : values.length !== fixed.length)
    ) {
      const { target } = operand;
      if (target.is === "declared" && target.declarations[0].signatures?.length && !name.endsWith(CALL))
        return { is: "misfit", callee: target };
      return refusal("adds a call that no longer fits", `make the call fit ${showType(callee)}`);
    }
    return this.#each(
      values.map((_, index) => fixed[index] ?? (rest?.is === "slice" ? rest.of : UNKNOWN)),
      values,
    );
  }

  /** Judges a literal without keys, which must give every field of a struct. */
  #literal(written: GoType, call: CallArguments): UseFault | undefined {
    const { types } = this;
    const type = types.origin(pointeeOf(types, written));
    const underlying = types.underlying(type);
    const values = (call.values ?? []).map((value) => (value ? this.#typeOf(value.name) : UNKNOWN));
    if (underlying.is === "slice" || underlying.is === "array")
      return this.#each(
        values.map(() => underlying.of),
        values,
      );
    if (underlying.is !== "struct" || type.is !== "defined") return undefined;
    const { path, declaration } = type;
    const fields = types.packages.memberList(type);
    const fieldTypes = fields.map(([name]) => {
      const member = types.member(type, name);
      return typeof member === "object" ? member.type : UNKNOWN;
    });
    if (fields.length === values.length) {
      // The fields may also have changed their order.
      types.hops.unshift(hopTo(type));
      return this.#each(fieldTypes, values);
    }
    if (fields.length === 0) return refusal("adds a literal with values", "leave the literal empty");
    const members = fields.map(([member, line]) => ({
      member,
      owner: declaration.name,
      shownOwner: shownName(declaration.name),
      path,
      line,
    }));
    return { is: "unmet", members };
  }

  /** Returns the types of a call's arguments, or `undefined` if not even their number is known. */
  #valuesOf({ values = [], keywords }: CallArguments): readonly GoType[] | undefined {
    const [first] = values;
    if (!first || values.length > 1 || keywords || partsOf(first.name).steps.at(-1) !== CALL)
      return values.map((value) => (value ? this.#typeOf(value.name) : UNKNOWN));
    const { types } = this;
    const { type, isType, target } = this.#evaluator.evaluate(types.user, first.name.slice(0, -CALL.length));
    if (isType) return [type];
    const callee = types.underlying(type);
    if (callee.is === "func") return callee.results;
    const isOwn =
      target.is === "declared" || (target.is === "undeclared" && target.name.includes(MEMBER_SEPARATOR));
    return isOwn ? undefined : FOREIGN_VALUES;
  }

  #each(places: readonly GoType[], values: readonly GoType[]): UseFault | undefined {
    for (const [index, value] of values.entries()) {
      const fault = this.#refused(this.#rules.refusal(places[index], value), places[index], value);
      if (fault) return fault;
    }
    return undefined;
  }

  #typeOf(value: string): GoType {
    const { type, isType } = this.#evaluator.evaluate(this.types.user, value);
    return isType ? UNKNOWN : type;
  }

  #refused(members: Refusal | undefined, wanted: GoType, given: GoType): UseFault | undefined {
    if (!members) return undefined;
    if (members.length === 0) return mistyped(showType(wanted), showType(given));
    return { is: "unmet", members, lacker: showType(pointeeOf(this.types, given)) };
  }
}

function typeArgumentFault({ isType, target }: Operand, count: number): UseFault | undefined {
  if (!isType || target.is !== "declared") return undefined;
  const counts = target.declarations.map(({ generics = [] }) => generics.length);
  if (counts.includes(count)) return undefined;
  return refusal(
    `adds a use of it with ${counted(count, "type argument")}`,
    `give it ${counted(counts[0], "type argument")}`,
  );
}

function refusal(misuse: string, advice: string): UseFault {
  return { is: "refused", misuse, advice, seesLocals: true };
}

function mistyped(wanted: string, given: string): UseFault {
  return refusal(
    `adds code that now has ${given} where ${wanted} is wanted`,
    `give ${wanted} in place of ${given}`,
  );
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
