import type { Declaration } from "../../../facts.ts";
import type { MaybeReference, Reference } from "../../../reference.ts";
import type { Hop, Resolution } from "../../../resolution.ts";
import type { Resolver } from "../../language.ts";
import type { LazyType, MaybeScriptType, TypeScope } from "./types.ts";

/** What the parts of the evaluator ask of the whole. */
export interface TypeEvaluation {
  readonly resolver: Resolver;
  /** The declarations that the evaluation has passed so far. */
  readonly hops: readonly Hop[];
  evaluate(reference: MaybeReference | undefined, scope: TypeScope): MaybeScriptType;
  start(reference: Reference, scope: TypeScope, isCalled?: boolean): Start;
  instance(type: Reference, scope: TypeScope, self?: LazyType): MaybeScriptType;
  pass(path: string, declaration: Declaration): void;
  /** Returns a lazy type that is worked out only once. */
  once(compute: LazyType): LazyType;
}

/** Where a reference starts, and the steps that it takes from there. */
export interface Start {
  readonly type: MaybeScriptType;
  readonly steps: readonly string[];
  /** What its first names resolve to, unless it starts at a type. */
  readonly resolution?: Resolution;
}
