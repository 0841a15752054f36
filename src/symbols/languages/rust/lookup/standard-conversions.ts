/** Tells when the standard library is sure to have no `From` between two built-in types. */
import type { Type } from "./meaning.ts";
import { mayMatch } from "./refusals.ts";
import { NUMBERS } from "./standard-names.ts";
import { isCertain, isReference, peeled } from "./types.ts";

const TEXT = /^(String|str)$/;
const HOLDERS = /^(Option|Result|Vec|\{slice\}|\{tuple\})$/;
const NUMBER = /^([iuf])(\d+|size)$/;

/** The two types must be known to differ. */
export function lacksStandardConversion(given: Type, wanted: Type): boolean {
  const source = peeled(given) ?? given;
  const { head } = source;
  const [held] = wanted.args;
  if (isReference(wanted)) return TEXT.test(head) && !!held && !held.declared && isCertain(held);
  if (NUMBER.test(wanted.head))
    return TEXT.test(head) || HOLDERS.test(head) || losesDigits(head, wanted.head);
  if (wanted.head === "Option") return TEXT.test(head) && !mayMatch(held, given);
  const target = wanted.head === "Cow" ? held?.head : wanted.head;
  if (target === "{slice}" && wanted.head === "Cow") return TEXT.test(head);
  const isBorrowedTwice = isReference(given) && !!given.args[0] && isReference(given.args[0]);
  return TEXT.test(target ?? "") && (NUMBERS.has(head) || HOLDERS.test(head) || isBorrowedTwice);
}

/** A number converts only to a type that holds all its values on every platform. `usize` is sure of 16 bits. */
function losesDigits(source: string, target: string): boolean {
  const [from, to] = [source, target].map((name) => NUMBER.exec(name));
  if (!from || !to || source === target) return false;
  if (from[2] === "size" || (from[1] === "f" && to[1] !== "f") || (from[1] === "i" && to[1] === "u"))
    return true;
  const [had, room] = [Number(from[2]), to[2] === "size" ? 16 : Number(to[2])];
  return from[1] === to[1] ? had > room : had >= room;
}
