/** Judges an assignment to an attribute of a class that lists its attributes in `__slots__`. */
import type { UseFault } from "../../../verdict.ts";
import { traitsOf } from "../traits.ts";
import { isDeclared, ownMember } from "./ancestry.ts";
import type { Judged } from "./assignability.ts";
import type { Instance } from "./value.ts";

export function slotFault({ evaluator }: Judged, { type }: Instance, member: string): UseFault | undefined {
  // A class with no slots of its own is a mixin, whose subclasses have the attributes.
  if (!traitsOf(type.declaration).slots?.length) return undefined;
  const { resolver } = evaluator;
  const mayTake = evaluator.ancestry(type).some((one) => {
    if (!isDeclared(one) || one.declaration.shape?.open || ownMember(resolver, one, "__setattr__"))
      return true;
    const { slots } = traitsOf(one.declaration);
    // What the body declares may be a descriptor. Only a method's plain assignment has no traits.
    const isDescriptor = ownMember(resolver, one, member)?.declarations.some(({ traits }) => traits);
    return !slots || slots.includes(member) || isDescriptor;
  });
  // The instance may be of a subclass that has the slot, or that has no slots at all.
  const hasRoomySubclass = resolver.files
    .facts(type.path)
    ?.declarations.some(
      (one) =>
        one.shape?.bases.some(({ name }) => name === type.declaration.name) &&
        (traitsOf(one).slots?.includes(member) ?? true),
    );
  if (mayTake || hasRoomySubclass) return undefined;
  evaluator.pass({ path: type.path, declarations: [type.declaration] });
  return {
    is: "refused",
    misuse: `adds an assignment to ${member}, which is not in its __slots__`,
    advice: `add ${member} to the __slots__ of ${type.declaration.name}`,
  };
}
