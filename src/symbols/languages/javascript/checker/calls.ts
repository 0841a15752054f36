/** Judges a call against what it calls, and a value against the place that it is given to. */

import type { Signature, Use } from "../../../facts.ts";
import type { Reference } from "../../../reference.ts";
import type { DeclaredTarget } from "../../../resolution.ts";
import { fits, type UseFault } from "../../../verdict.ts";
import { OPERATORS, STEPS } from "../terms/notation.ts";
import { type ScriptCall, traitsOf } from "../traits.ts";
import { allowsVoid, isUncallable, lackedMember, refusedPart } from "./assignability.ts";
import type { TypeEvaluation } from "./evaluation.ts";
import { isTypeScript } from "./excuses.ts";
import { nullishPart, present } from "./steps.ts";
import {
  type Callee,
  describeType,
  isPromise,
  literalsOf,
  loosened,
  type MaybeScriptType,
  partsOf,
  type ScriptType,
  type TypeScope,
} from "./types.ts";

/** Matches a type parameter, by its customary name or its notation, and the `PromiseLike` that a resolver takes beside one. */
const TYPE_PARAMETER = /^(?:[A-Z](?:[A-Z\d]\w*)?|\^|PromiseLike):$/;

/** The use that is being judged. */
export interface UseSite {
  readonly evaluator: TypeEvaluation;
  readonly scope: TypeScope;
  readonly use: Use;
  /** Tells whether `null` and `undefined` are checked there. */
  readonly isStrict: () => boolean;
}

export function findCallFault(site: UseSite, type: MaybeScriptType, call: ScriptCall): UseFault | undefined {
  const value = present(type);
  const isTyped = isTypeScript(site.scope.path);
  if (isTyped && isNoFunction(value))
    return {
      is: "refused",
      misuse: `adds a call of what is now ${describeUncallable(value)}`,
      advice: "read it without calling it",
    };
  const callee = value?.is === "object" ? value.callee?.() : undefined;
  if (!callee) return undefined;
  if (call.isNew && callee.declared?.declarations.some((one) => traitsOf(one).hasConstructSignatures))
    return undefined;
  const nullish = nullishPart(type);
  if (nullish && site.isStrict())
    return {
      is: "refused",
      misuse: `adds a call of what may now be ${describeType(nullish)}`,
      advice: "check the function before it is called",
    };
  const misuse = isTyped ? constructionFault(site, callee, call) : undefined;
  if (misuse) return misuse;
  const mismatchIn = (signature?: Signature): UseFault | undefined => {
    for (const [index, given] of (call.values ?? []).entries()) {
      const fault = given && findMismatch(site, callee.parameter(index, signature), given);
      if (fault) return fault;
    }
    return undefined;
  };
  if (!callee.signatures?.length) return callee.signatures ? undefined : mismatchIn();
  const fitting = callee.signatures.filter(
    (signature) => fits(signature, call) || leavesOutVoid(callee, signature, call),
  );
  if (fitting.length === 0) return misfit(callee.declared);
  let first: UseFault | undefined;
  for (const signature of fitting) {
    const fault = mismatchIn(signature);
    if (!fault) return undefined;
    first ??= fault;
  }
  return first;
}

function isNoFunction(type: MaybeScriptType): boolean {
  if (type?.is === "union") return type.parts.every(isNoFunction);
  if (type?.is === "primitive") return /^(string|number|boolean|enum|unknown)$/.test(type.name);
  return type?.is === "collection" || (type?.is === "object" && isUncallable(type));
}

function describeUncallable(type: MaybeScriptType): string {
  const isPlain = type?.is === "primitive" && type.name !== "enum" && type.name !== "unknown";
  return isPlain ? `a ${type.name}` : `of the type ${describeType(type)}`;
}

/** Finds a class that is called without `new`, and an abstract one that is constructed. */
function constructionFault(
  { use }: UseSite,
  { constructs }: Callee,
  { isNew }: ScriptCall,
): UseFault | undefined {
  if (!constructs || use.name.includes(STEPS.base)) return undefined;
  if (!isNew)
    return { is: "refused", misuse: "adds a call of what is now a class", advice: "construct it with new" };

  if (!traitsOf(constructs).isAbstract) return undefined;
  return {
    is: "refused",
    misuse: "adds code that constructs it, although it is now abstract",
    advice: "construct a subclass in its place",
  };
}

/** A parameter whose type turns out to be `void`, as a type argument may make it, can be left out. */
function leavesOutVoid(callee: Callee, signature: Signature, { count }: ScriptCall): boolean {
  const mayBeVoid = (index: number): boolean => {
    const type = callee.parameter(index, signature);
    const written = signature.takes?.[index];
    const options = written?.name === `${OPERATORS.union}:` ? (written.args ?? []) : [written];
    const isGeneric = options.some((option) => TYPE_PARAMETER.test(option?.name ?? ""));
    return allowsVoid(type) || (isGeneric && partsOf(type).includes(undefined));
  };
  const leftOut = Array.from({ length: signature.required - count }, (_, index) => count + index);
  return leftOut.length > 0 && leftOut.every(mayBeVoid);
}

function misfit(callee: DeclaredTarget | undefined): UseFault {
  if (callee) return { is: "misfit", callee };
  return {
    is: "refused",
    misuse: "adds a call that no longer fits",
    advice: "make the call fit the new parameters",
  };
}

export function findMismatch(
  { evaluator, scope, isStrict }: UseSite,
  wanted: MaybeScriptType,
  value: Reference,
): UseFault | undefined {
  if (!wanted || wanted.is === "foreign") return undefined;
  const isCompared = value.name.endsWith(STEPS.compared);
  // An object with an unknown base may be a string with a brand, which no literal has and any can be compared with.
  if (isCompared && partsOf(wanted).some((part) => part?.is === "object" && part.members().isOpen))
    return undefined;
  const evaluated = evaluator.evaluate(value, scope);
  // Another statement may have tested a top-level variable.
  const given = /^[^:(]*(?:\.<\w+>:[^(]*)?$/.test(value.name) ? loosened(evaluated) : evaluated;
  // A string may be compared with an enum, although it cannot stand for one.
  if (given && !isCompared && isStringForEnum(wanted, given))
    return { is: "refused", ...wordMismatch(wanted, given) };
  const refused = refusedPart(wanted, given, isStrict);
  if (!refused) {
    // A string that names a key relies on that key's declaration.
    const [literal] = literalsOf(given) ?? [];
    for (const part of literal ? partsOf(wanted) : [])
      if (part?.is === "primitive" && part.value === literal.value) part.key?.type();
    return undefined;
  }
  const isCase =
    refused === given && refused.is === "primitive" && refused.name === "string" && value.name[0] === "'";
  const lost = isCase ? refused.value : undefined;
  // The case may be a key that another file adds to an interface.
  return { is: "refused", ...wordMismatch(wanted, refused), lost, lacking: lost };
}

function wordMismatch(wanted: ScriptType, refused: ScriptType): { misuse: string; advice: string } {
  const isAlike = partsOf(wanted).some((part) => describeType(part) === describeType(refused));
  const [has, wants] = [refused, wanted].map((type) => describeType(type, isAlike));
  const misuse = `adds code that gives ${has} where ${wants} is now wanted`;
  if (isPromise(refused) && !partsOf(wanted).some(isPromise))
    return {
      misuse: `adds code that gives what is now a promise where ${wants} is wanted`,
      advice: "await the value",
    };
  const lacked = lackedMember(present(wanted), refused);
  const advice = `give ${wants} in place of ${has}`;
  return { misuse, advice: lacked ? `add ${lacked} to ${has}, or ${advice}` : advice };
}

function isStringForEnum(wanted: MaybeScriptType, given: MaybeScriptType): boolean {
  return (
    given?.is === "primitive" &&
    given.name === "string" &&
    partsOf(present(wanted)).every((part) => part?.is === "primitive" && part.name === "enum")
  );
}
