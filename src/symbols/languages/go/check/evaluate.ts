/** Finds the type of a value that `values.ts` names, by taking its steps one by one. */

import { dirname } from "../../../../git/path.ts";
import { CALL, MEMBER_SEPARATOR } from "../../../reference.ts";
import type { DeclaredTarget, ResolvedTarget } from "../../../resolution.ts";
import { OPAQUE } from "../../../resolution.ts";
import { STANDARD_VALUES } from "../standard-library.ts";
import { DEFAULT_TYPES, PREDECLARED, partsOf, STEP } from "../values.ts";
import { type FoundDeclaration, isType } from "./name-index.ts";
import { hopTo, type PackageLookup } from "./packages.ts";
import { DEPTH_MAX, type GoTypeLookup } from "./type-lookup.ts";
import { type GoType, predeclaredType, readType, STANDARD_PATH, UNKNOWN } from "./types.ts";

export interface Operand {
  readonly type: GoType;
  /** Set when the name stands for the type itself, as in a conversion. */
  readonly isType?: boolean;
  /** The last declaration on the way, or what was missing there. */
  readonly target: ResolvedTarget;
  /** Set when the last step cannot be taken on the type before it. It says what the step needs. */
  readonly refused?: { readonly wanted: string; readonly given: GoType };
}

const INT: GoType = { is: "basic", name: "int" };
const INTEGER: GoType = { is: "untyped", name: "integer" };
const BYTE: GoType = { is: "basic", name: "uint8" };
const RUNE: GoType = { is: "basic", name: "int32" };
const MARKS: ReadonlySet<string> = new Set([
  STEP.callee,
  STEP.results,
  STEP.literal,
  STEP.compared,
  STEP.asserted,
]);
/** What each step on a built-in kind of type needs. */
const NEEDS = new Map<string, string>([
  [STEP.element, "something to index"],
  [STEP.index, "something to index"],
  [STEP.slice, "something to slice"],
  [STEP.length, "something with a length"],
  [STEP.rangeKey, "something to range over"],
  [STEP.rangeValue, "something with keys and values to range over"],
  [STEP.pointee, "a pointer"],
  [STEP.received, "a channel"],
]);

export class GoEvaluator {
  constructor(private readonly types: GoTypeLookup) {}

  /** With `isKey`, the last step is a key in a literal. */
  evaluate(path: string, value: string, isKey = false, depth = 0): Operand {
    const { type, steps } = partsOf(value);
    let operand: Operand =
      type === undefined ? this.#named(path, steps, depth) : { type: readType(type, path), target: OPAQUE };
    for (const [index, step] of steps.entries()) {
      if (operand.target.is === "undeclared" || operand.target.is === "nowhere") break;
      // In a literal of a map or an array, a key is a variable or a constant.
      if (isKey && index === steps.length - 1 && !this.#isStruct(operand.type))
        return { type: UNKNOWN, target: OPAQUE };
      operand = this.#step(operand, step);
    }
    return operand;
  }

  /** Looks up the name that `steps` start with, and takes it from them. */
  #named(path: string, steps: string[], depth: number): Operand {
    const { packages, hops } = this.types;
    const name = steps.shift() ?? "";
    let imported = packages.importNamed(path, name);
    let lookup: PackageLookup = imported ? { target: OPAQUE } : packages.inScope(path, name);
    if (!imported && !lookup.found) {
      if (PREDECLARED.has(name))
        return { type: predeclaredType(name) ?? UNKNOWN, isType: true, target: OPAQUE };
      if (steps.length > 0) imported = packages.importOfUnit(path, name);
      if (!imported && steps.length > 0 && packages.mayNameImport(path, name))
        return { type: UNKNOWN, target: OPAQUE };
    }
    if (imported && steps.length > 0) {
      if (depth === 0) hops.push(imported.hop);
      const member = steps.shift() ?? "";
      const standard = STANDARD_VALUES.get(`${imported.module}.${member}`);
      if (standard) return { type: readType(standard, STANDARD_PATH), target: OPAQUE };
      lookup = packages.inImport(path, imported.module, member);
    }
    if (!lookup.found) return { type: UNKNOWN, target: lookup.target };
    const { found } = lookup;
    const [{ declaration }] = found;
    const target = targetOf(found);
    hops.push(hopTo(found[0]));
    if (isType(declaration)) return { type: this.types.declaredBy(found, []), isType: true, target };
    const { holds } = declaration;
    if (!holds || found.length > 1 || depth > DEPTH_MAX) return { type: UNKNOWN, target };
    return { type: this.evaluate(found[0].path, holds.name, false, depth + 1).type, target };
  }

  #step({ type, isType, target }: Operand, step: string): Operand {
    const { types } = this;
    if (MARKS.has(step)) return { type, isType, target };
    if (step === STEP.address)
      return { type: type.is === "untyped" ? UNKNOWN : { is: "pointer", of: type }, target };
    // The other operand may give an untyped constant its type.
    if (step === STEP.computed) return { type: type.is === "untyped" ? UNKNOWN : type, target };
    if (step === STEP.variable)
      return {
        type: type.is === "untyped" ? readType(DEFAULT_TYPES.get(type.name) ?? "_", STANDARD_PATH) : type,
        target,
      };
    if (step.startsWith("{")) return this.#keyed({ type, target }, step.slice(1, -1));
    if (step.startsWith("#"))
      return { type: (type.is === "tuple" && type.items[Number(step.slice(1))]) || UNKNOWN, target };
    if (step !== CALL && !NEEDS.has(step)) return this.#member({ type, isType, target }, step);
    if (isType) {
      if (step === STEP.pointee) return { type: { is: "pointer", of: type }, isType, target };
      return step === STEP.element
        ? { type, isType, target }
        : { type: step === CALL ? type : UNKNOWN, target };
    }
    const underlying = types.underlying(type);
    if (underlying.is === "unknown" || underlying.is === "tuple") return { type: UNKNOWN, target };
    if (step === CALL)
      return { type: underlying.is === "func" ? resultOf(underlying.results) : UNKNOWN, target };
    const inner = this.#inside(type, underlying, step);
    return inner
      ? { type: inner, target }
      : { type: UNKNOWN, target, refused: { wanted: NEEDS.get(step) ?? "", given: type } };
  }

  /** Takes a step on a pointer, a channel or a collection. Returns `undefined` if Go refuses it. */
  #inside(whole: GoType, type: GoType, step: string): GoType | undefined {
    if (step === STEP.pointee) return type.is === "pointer" ? type.of : undefined;
    if (step === STEP.received) return type.is === "chan" ? type.of : undefined;
    const pick = (parts: Partial<Record<string, GoType>>): GoType | undefined => parts[step];
    const sequence = (element: GoType, sliced: GoType, ranged = element): GoType | undefined =>
      pick({
        [STEP.element]: element,
        [STEP.index]: INTEGER,
        [STEP.slice]: sliced,
        [STEP.length]: INT,
        [STEP.rangeKey]: INT,
        [STEP.rangeValue]: ranged,
      });
    switch (type.is) {
      case "slice":
        return sequence(type.of, whole);
      case "array":
        return sequence(type.of, { is: "slice", of: type.of });
      case "pointer": {
        const pointee = this.types.underlying(type.of);
        // A literal inside another may leave out its `&`, and so a pointer to any collection has elements.
        return pointee.is === "unknown"
          ? UNKNOWN
          : "of" in pointee
            ? this.#inside(type.of, pointee, step)
            : undefined;
      }
      case "map":
        if (step === STEP.slice) return undefined;
        return step === STEP.length
          ? INT
          : step === STEP.index || step === STEP.rangeKey
            ? type.key
            : type.of;
      case "chan":
        return pick({ [STEP.length]: INT, [STEP.rangeKey]: type.of });
      case "basic":
      case "untyped":
        if (type.name === "string") return sequence(BYTE, whole, RUNE);
        return type.name === "bool" ? undefined : pick({ [STEP.rangeKey]: whole });
      case "func": {
        // Brackets after a function hold type arguments, and a range over one takes what it yields.
        const yields = this.types.underlying(type.parameters[0] ?? UNKNOWN);
        const [key = UNKNOWN, value = UNKNOWN] = yields.is === "func" ? yields.parameters : [];
        const ranged = type.parameters.length === 1 ? { [STEP.rangeKey]: key, [STEP.rangeValue]: value } : {};
        return pick({ [STEP.element]: whole, [STEP.index]: UNKNOWN, ...ranged });
      }
      default:
        return undefined;
    }
  }

  #member({ type, isType, target }: Operand, name: string): Operand {
    const { types } = this;
    const member = types.member(type, name);
    if (member === "unknown")
      return { type: UNKNOWN, target: target.is === "declared" ? { ...target, partly: true } : target };
    if (member === "absent") {
      const outer = types.resolve(type);
      const owner = outer.is === "pointer" ? types.resolve(outer.of) : outer;
      if (owner.is === "defined") types.hops.unshift(hopTo(owner));
      const [shown, scopes] =
        owner.is === "defined" ? [owner.declaration.name, [dirname(owner.path)]] : [owner.is, []];
      return { type: UNKNOWN, target: { is: "undeclared", name: shown + MEMBER_SEPARATOR + name, scopes } };
    }
    if (member !== "foreign" && member.found.length > 0)
      return { type: isType ? UNKNOWN : member.type, target: targetOf(member.found) };
    // A method from outside is none that a branch could remove, which an opaque target after a hop tells the rules.
    types.hops.push({ path: types.user, name: "", line: 1, view: "inside" });
    return { type: member === "foreign" || isType ? UNKNOWN : member.type, target: OPAQUE };
  }

  /** Leads to the place that a key names in a literal. A missing field is the fault of the key's own use. */
  #keyed(whole: Operand, key: string): Operand {
    const { type } = this.#isStruct(whole.type) ? this.#member(whole, key) : this.#step(whole, STEP.element);
    return { type, target: whole.target };
  }

  #isStruct(type: GoType): boolean {
    return this.types.underlying(pointeeOf(this.types, type)).is === "struct";
  }
}

/** Returns what a pointer points to, and any other type as it is. */
export function pointeeOf(types: GoTypeLookup, written: GoType): GoType {
  const type = types.resolve(written);
  return type.is === "pointer" ? type.of : type;
}

function resultOf(results: readonly GoType[]): GoType {
  return results.length === 1 ? results[0] : { is: "tuple", items: results };
}

export function targetOf(found: readonly FoundDeclaration[]): DeclaredTarget {
  return { is: "declared", path: found[0].path, declarations: found.map(({ declaration }) => declaration) };
}
