/** Evaluates references to types, in one tree, and keeps the trail of the declarations that it has gone through. */

import { Attached } from "../../../../util/attached.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import type { Declaration } from "../../../facts.ts";
import { joinNames, type MaybeReference, type Reference } from "../../../reference.ts";
import type { DeclaredTarget, Hop, Resolution } from "../../../resolution.ts";
import type { Resolver } from "../../language.ts";
import { WHOLE_MODULE } from "../commonjs.ts";
import { STEPS } from "../terms/notation.ts";
import { checksNull } from "../tsconfig.ts";
import { declaredType, declaredValue } from "./declared-types.ts";
import type { Start } from "./evaluation.ts";
import { isTypeScript } from "./excuses.ts";
import { libraryType, structuralType } from "./operators.ts";
import { takeStep } from "./steps.ts";
import { FOREIGN, type LazyType, type MaybeScriptType, type TypeScope } from "./types.ts";

/** Bounds the work for one use, since types may refer to themselves. */
const EVALUATIONS_MAX = 400;
/** A match must list every part of its subject's union, and each part may have bases. */
export const MATCH_EVALUATIONS_MAX = 4000;
/** A type holds on to the outlines that it was made from, so only a few are kept from one use to the next. */
const KEPT_TYPES_MAX = 16;
const STEP = /\(\d*\)|[^.:()]+/g;
/** Matches the dotted name of a type at the start of a reference. */
const TYPE_HEAD = /^[^.:(]*(?:\.[^.:(<{!?]+)*(?=:)/;

const evaluators = new Attached<Resolver, Evaluator>();

export function stepsOf(name: string): string[] {
  return name.match(STEP) ?? [];
}

export class Evaluator {
  hops: Hop[] = [];
  #budget = 0;
  readonly #resolutions = new Map<string, Resolution>();
  /** The types and the values of the declarations that names have led to, unless they have type arguments. */
  readonly #types = new Map<string, LazyType>();
  readonly #values = new Map<string, LazyType>();
  readonly #strictness = new Map<string, boolean>();

  private constructor(readonly resolver: Resolver) {}

  /** Starts on a use, with an empty trail. The uses in one tree share the types that have been worked out. */
  static begin(resolver: Resolver, budget = EVALUATIONS_MAX): Evaluator {
    const evaluator = evaluators.getOrInsert(resolver, () => new Evaluator(resolver));
    for (const kept of [evaluator.#types, evaluator.#values]) if (kept.size > KEPT_TYPES_MAX) kept.clear();
    evaluator.hops = [];
    evaluator.#budget = budget;
    return evaluator;
  }

  /** A later call adds the same hops and spends the same budget, so a verdict does not depend on the uses before it. */
  once(compute: LazyType): LazyType {
    let known: { type: MaybeScriptType; hops: Hop[]; cost: number } | undefined;
    return () => {
      if (known && known.cost <= this.#budget) {
        this.#budget -= known.cost;
        for (const hop of known.hops) this.hops.push(hop);
        return known.type;
      }
      const [mark, budget] = [this.hops.length, this.#budget];
      const type = compute();
      if (this.#budget >= 0) known = { type, hops: this.hops.slice(mark), cost: budget - this.#budget };
      return type;
    };
  }

  /** Whether `null` and `undefined` are checked in a file. */
  isStrict(path: string): boolean {
    return getOrInsert(
      this.#strictness,
      path,
      () => isTypeScript(path) && checksNull(this.resolver.files, path),
    );
  }

  evaluate(reference: MaybeReference | undefined, scope: TypeScope): MaybeScriptType {
    if (!reference || --this.#budget < 0) return undefined;
    const start = this.start(reference, scope);
    return start.steps.reduce<MaybeScriptType>((type, step) => takeStep(type, step).type, start.type);
  }

  start(reference: Reference, scope: TypeScope, isCalled?: boolean): Start {
    const head = TYPE_HEAD.exec(reference.name)?.[0];
    if (head === undefined) return this.#startAtValue(reference, scope, isCalled);
    return {
      type: this.#typeNamed(head, reference, scope),
      steps: stepsOf(reference.name.slice(head.length)),
    };
  }

  /** Returns a value of a type that is named without a colon, as a base is. */
  instance(type: Reference, scope: TypeScope, self?: LazyType): MaybeScriptType {
    return --this.#budget < 0 ? undefined : this.#typeNamed(type.name, type, scope, self);
  }

  /** Notes that the verdict rests on a declaration. */
  pass(path: string, { name, line }: Declaration): void {
    this.hops.push({ path, name, line, view: "inside" });
  }

  resolve(path: string, module: string | undefined, name: string): Resolution {
    const found = getOrInsert(this.#resolutions, `${path}\0${module}\0${name}`, () =>
      this.resolver.resolve(path, { module, name }),
    );
    this.hops.push(...found.hops);
    return found;
  }

  #typeNamed(
    name: string,
    { module, args = [] }: Reference,
    scope: TypeScope,
    self?: LazyType,
  ): MaybeScriptType {
    if (module === undefined) {
      const bound = scope.generics?.get(name);
      if (bound) return bound();
      const structural = structuralType(this, name, args, scope);
      if (structural) return structural.type;
    }
    const given = args.map((argument) => this.once(() => this.evaluate(argument, scope)));
    const { target, hops } = this.resolve(scope.path, module, name);
    if (target.is !== "declared") {
      const isGlobal = hops.length === 0 && module === undefined;
      return target.is === "module" ? undefined : libraryType(name, given, isGlobal, scope);
    }
    if (target.partly) return undefined;
    if (self || given.length > 0) return declaredType(this, target, given, self);
    return getOrInsert(this.#types, keyOf(target), () => this.once(() => declaredType(this, target, [])))();
  }

  #valueOf(target: DeclaredTarget): MaybeScriptType {
    return getOrInsert(this.#values, keyOf(target), () =>
      this.once(() => declaredValue(this, target, { path: target.path })),
    )();
  }

  /** Resolves names for as long as they lead to modules. */
  #startAtValue({ module, name }: Reference, { path }: TypeScope, isCalled?: boolean): Start {
    const steps = stepsOf(name);
    const mark = this.hops.length;
    let dotted = module === undefined ? (steps.shift() ?? "") : "";
    let resolution = this.resolve(path, module, dotted);
    while (resolution.target.is === "module" && (steps.length > 0 || isCalled)) {
      const [next = "("] = steps;
      if (next === STEPS.tested || next === STEPS.asked || next === STEPS.same) steps.shift();
      else if (/^[<{?]/.test(next) && !isOnWholeModule(next)) break;
      else {
        const isWhole = isOnWholeModule(next);
        const longer = joinNames(dotted, isWhole ? WHOLE_MODULE : next);
        this.hops.length = mark;
        const found = this.resolve(path, module, longer);
        if (isWhole && found.target.is !== "declared") break;
        if (!isWhole) steps.shift();
        [dotted, resolution] = [longer, found];
      }
    }
    const { target } = resolution;
    if (target.is !== "declared")
      return { type: target.is === "module" ? undefined : FOREIGN, steps, resolution };
    // A bare name needs no type, and working one out may read other files.
    const isNeeded = !target.partly && (steps.length > 0 || isCalled !== false);
    return {
      type: isNeeded ? this.#valueOf(target) : undefined,
      steps,
      resolution,
    };
  }
}

/** Whether a step takes a module for the function or the class that it exports as a whole. */
function isOnWholeModule(step: string): boolean {
  return step[0] === "(" || step === STEPS.props || step === STEPS.base;
}

/** The declarations of a name may differ between the inside of its file and the outside. */
function keyOf({ path, declarations }: DeclaredTarget): string {
  const [{ name, line }] = declarations;
  return `${path}\0${name}\0${line}\0${declarations.length}`;
}
