/** Judges a value that is iterated, or that is an operand of arithmetic. */

import { declarationsIn } from "../../../hops.ts";
import type { UseFault } from "../../../verdict.ts";
import type { UseSite } from "./calls.ts";
import type { TypeEvaluation } from "./evaluation.ts";
import { nullishPart, present } from "./steps.ts";
import { describeType, isPromise, type MaybeScriptType, partsOf, type ScriptType } from "./types.ts";

export function findWrongIteration(site: UseSite, type: MaybeScriptType): UseFault | undefined {
  const isRefused = (part: ScriptType): boolean =>
    isUniterable(part) && !(part.is === "object" && mayHaveIterator(site.evaluator));
  return findRefusal(site, type, isRefused, "code that iterates over", "a list");
}

export function findWrongOperand(site: UseSite, type: MaybeScriptType): UseFault | undefined {
  return findRefusal(site, type, isNoNumber, "arithmetic on", "a number");
}

function findRefusal(
  { isStrict }: UseSite,
  type: MaybeScriptType,
  isRefused: (part: ScriptType) => boolean,
  operation: string,
  wanted: string,
): UseFault | undefined {
  const value = present(type);
  if (partsOf(value).every((part) => part && isRefused(part)))
    return {
      is: "refused",
      misuse: `adds ${operation} what is now ${isPromise(value) ? "a promise" : describeType(value)}`,
      advice: isPromise(value) ? "await the value" : `give ${wanted} in its place`,
    };
  const nullish = nullishPart(type);
  if (!nullish || !isStrict()) return undefined;
  return {
    is: "refused",
    misuse: `adds ${operation} a value that may now be ${describeType(nullish)}`,
    advice: "check the value first",
  };
}

function isUniterable(type: ScriptType): boolean {
  if (type.is === "primitive") return /^(number|boolean)$/.test(type.name);
  if (type.is !== "object") return isPromise(type);
  const { list, isOpen } = type.members();
  return !isOpen && list.length > 0;
}

/** The key of an iterator is a symbol, and so is not among a type's members. */
function mayHaveIterator({ resolver: { files }, hops }: TypeEvaluation): boolean {
  return hops.some(
    (hop) =>
      declarationsIn(files, hop).some(({ shape }) => shape) && files.mentions(hop.path, "Symbol.iterator"),
  );
}

function isNoNumber(type: ScriptType): boolean {
  if (type.is === "primitive") return /^(string|boolean)$/.test(type.name);
  return type.is === "collection" || (type.is === "object" && !type.members().isOpen);
}
