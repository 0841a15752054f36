/** Evaluates references to types, in one tree, and keeps the trail of the declarations that it has gone through. */

import { Attached } from "../../../../util/attached.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import type { Declaration } from "../../../facts.ts";
import { joinNames, type MaybeReference, type Reference } from "../../../reference.ts";
import type { Hop, Resolution } from "../../../resolution.ts";
import type { Resolver } from "../../language.ts";
import { WHOLE_MODULE } from "../commonjs.ts";
import { STEPS } from "../terms/notation.ts";
import { declaredType, declaredValue } from "./declared-types.ts";
import type { Start } from "./evaluation.ts";
import { libraryType, structuralType } from "./operators.ts";
import { takeStep } from "./steps.ts";
import { FOREIGN, type LazyType, type MaybeScriptType, type TypeScope } from "./types.ts";

/** Bounds the work for one use, since types may refer to themselves. */
const EVALUATIONS_MAX = 400;
const STEP = /\(\d*\)|[^.:()]+/g;
/** Matches the dotted name of a type at the start of a reference. */
const TYPE_HEAD = /^[^.:(]*(?:\.[^.:(<{!?]+)*(?=:)/;

const resolutions = new Attached<Resolver, Map<string, Resolution>>();

export class Evaluator {
  readonly hops: Hop[] = [];
  #evaluations = 0;

  constructor(readonly resolver: Resolver) {}

  evaluate(reference: MaybeReference | undefined, scope: TypeScope): MaybeScriptType {
    if (!reference || ++this.#evaluations > EVALUATIONS_MAX) return undefined;
    const start = this.start(reference, scope);
    return start.steps.reduce<MaybeScriptType>((type, step) => takeStep(type, step).type, start.type);
  }

  start(reference: Reference, scope: TypeScope, isCalled?: boolean): Start {
    const head = TYPE_HEAD.exec(reference.name)?.[0];
    if (head === undefined) return this.#startAtValue(reference, scope, isCalled);
    return {
      type: this.#typeNamed(head, reference, scope),
      steps: reference.name.slice(head.length).match(STEP) ?? [],
    };
  }

  /** Returns a value of a type that is named without a colon, as a base is. */
  instance(type: Reference, scope: TypeScope, self?: LazyType): MaybeScriptType {
    return ++this.#evaluations > EVALUATIONS_MAX ? undefined : this.#typeNamed(type.name, type, scope, self);
  }

  /** Notes that the verdict rests on a declaration. */
  pass(path: string, { name, line }: Declaration): void {
    this.hops.push({ path, name, line, view: "inside" });
  }

  resolve(path: string, module: string | undefined, name: string): Resolution {
    const known = resolutions.get(this.resolver) ?? new Map<string, Resolution>();
    resolutions.set(this.resolver, known);
    const found = getOrInsert(known, `${path}\0${module}\0${name}`, () =>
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
    const given = args.map(
      (argument): LazyType =>
        () =>
          this.evaluate(argument, scope),
    );
    const { target, hops } = this.resolve(scope.path, module, name);
    if (target.is !== "declared") {
      const isGlobal = hops.length === 0 && module === undefined;
      return target.is === "module" ? undefined : libraryType(name, given, isGlobal, scope);
    }
    return target.partly ? undefined : declaredType(this, target, given, self);
  }

  /** Resolves names for as long as they lead to modules. */
  #startAtValue({ module, name }: Reference, { path }: TypeScope, isCalled?: boolean): Start {
    const steps: string[] = name.match(STEP) ?? [];
    const mark = this.hops.length;
    let dotted = module === undefined ? (steps.shift() ?? "") : "";
    let resolution = this.resolve(path, module, dotted);
    while (resolution.target.is === "module" && (steps.length > 0 || isCalled)) {
      const [next = "("] = steps;
      if (next === STEPS.tested || next === STEPS.same) steps.shift();
      else if (/^[<{?]/.test(next) && next !== STEPS.props) break;
      else {
        const isWhole = next[0] === "(" || next === STEPS.props;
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
      type: isNeeded ? declaredValue(this, target, { path: target.path }) : undefined,
      steps,
      resolution,
    };
  }
}
