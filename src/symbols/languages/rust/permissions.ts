/** Judges what a call or an `impl` is allowed to do: whether it must be `unsafe`, how it may take `self`, and which types it may build. */
import type { Use } from "../../facts.ts";
import { displayName } from "../../reference.ts";
import type { UseFault } from "../../verdict.ts";
import { lastStep } from "./chain.ts";
import { type Circumstance, circumstancesOf, type Item, isInMacro } from "./facts.ts";
import type { RustLookup } from "./lookup/lookup.ts";
import { type Items, isSameItem, ownName, typeNamed } from "./lookup/meaning.ts";
import { changesCollection, mayChangeCollection } from "./lookup/standard-methods.ts";
import { isStandardMethod } from "./lookup/standard-names.ts";
import { isReference, peeled } from "./lookup/types.ts";

function refused(misuse: string, advice: string): UseFault {
  return { is: "refused", misuse, advice, seesLocals: true };
}

export function permissionFault(
  lookup: RustLookup,
  path: string,
  use: Use,
  named: Items,
): UseFault | undefined {
  // A macro may put its input in an unsafe block, or give it variables of its own.
  if (named.found.length > 1 || named.guessed || isInMacro(use.within)) return undefined;
  const [{ item }] = named.found;
  const { kind, unsafe, open } = item.traits;
  const said = circumstancesOf(use);
  if (kind === "trait" && use.implementer?.name && !open && !unsafe === said.includes("unsafe"))
    return unsafe
      ? refused(
          "adds an impl of it that is not unsafe",
          "write unsafe impl, and meet what the trait requires",
        )
      : refused("adds an unsafe impl of it", "remove unsafe from the impl");
  const isWhole = kind === "enum" ? use.cases : use.call || use.implementer || said.includes("updates");
  if (item.traits.sealed && isWhole && !lookup.mayUnseal(path, use, named.found[0]))
    return kind === "enum"
      ? refused("adds a match of it with no wildcard", "add an arm for the cases that may come")
      : refused(
          "adds code that needs all its fields",
          "use a constructor, since some fields are out of reach",
        );
  if (kind !== "function" || !use.call || !item.signatures) return undefined;
  if (said.includes("implements")) return headFault(item, use);
  if (unsafe && !said.includes("unsafe"))
    return refused(
      "adds a call of it outside an unsafe block",
      "put the call in an unsafe block, and meet what it requires",
    );
  return borrowFault(lookup, path, use, named);
}

/** A method that changes a collection of the standard library takes `&mut self`. */
export function collectionFault(lookup: RustLookup, path: string, use: Use): UseFault | undefined {
  if (!use.call || isInMacro(use.within)) return undefined;
  const { before, name } = lastStep(use.name);
  if (!mayChangeCollection(name)) return undefined;
  const receiver = lookup.typeOf(path, { name: before, within: use.within })?.type;
  const self = peeled(receiver);
  if (!self || !changesCollection(self, name)) return undefined;
  return accessFault(circumstancesOf(use), receiver?.head === "{&}", receiver === self);
}

/** Compares a function of an `impl` with the one in its trait. It may be safe where that one is not. */
function headFault({ name, traits: { unsafe, method } }: Item, use: Use): UseFault | undefined {
  const said = circumstancesOf(use);
  if (!unsafe && said.includes("unsafe"))
    return refused("adds an impl in which it is unsafe", "remove unsafe from the function");
  const own = said.find((word) => word.endsWith("self"));
  return own && method && method !== "?" && method !== own
    ? refused(`adds an impl in which it takes ${own}`, `take ${method}, as ${displayName(name)} does`)
    : undefined;
}

/**
 * A type's own method that takes `&mut self` cannot be called through `&`, or on a variable that is not `mut`. One that
 * takes `self` moves a value that is not `Copy`.
 */
function borrowFault(
  lookup: RustLookup,
  path: string,
  use: Use,
  { found: [placed], bound, self }: Items,
): UseFault | undefined {
  const { method, trait } = placed.item.traits;
  if (!bound || method === "&self" || method === "?" || trait || !self?.declared) return undefined;
  const said = circumstancesOf(use);
  const receiver = lookup.typeOf(path, { name: lastStep(use.name).before, within: use.within })?.type;
  const isOwned = isSameItem(receiver?.declared, self.declared);
  const borrow =
    receiver &&
    isReference(receiver) &&
    isSameItem(receiver.args[0]?.declared, self.declared) &&
    receiver.head;
  if (method === "self") {
    const isKept = borrow || (isOwned && (said.includes("shared") || said.includes("reused")));
    // A trait may be implemented for the reference, and so may one with a method of the same name.
    const isInherent = !!placed.item.traits.owner?.endsWith(":") && !isStandardMethod(ownName(placed.item));
    return isKept && isInherent && lookup.compare(path, typeNamed("{needs Copy}"), self).isRefused
      ? refused(
          "adds a call of it on a value that is borrowed or used again",
          "use what the call returns, or call it on a clone",
        )
      : undefined;
  }
  return accessFault(said, borrow === "{&}", isOwned);
}

function accessFault(
  said: readonly Circumstance[],
  isShared: boolean,
  isOwned: boolean,
): UseFault | undefined {
  if (isShared || said.includes("shared"))
    return refused("adds a call of it through a shared reference", "call it through &mut");
  return isOwned && said.includes("immutable")
    ? refused("adds a call of it on a variable that is not mut", "declare the variable with mut")
    : undefined;
}
