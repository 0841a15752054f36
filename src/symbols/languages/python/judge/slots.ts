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
    const declarations = ownMember(resolver, one, member)?.declarations ?? [];
    const isDescriptor = declarations.some((own) => traitsOf(own).accessor ?? traitsOf(own).inClass);
    return !slots || slots.includes(member) || isDescriptor;
  });
  // The instance may be of a subclass that has the slot.
  const neighbours = resolver.files.facts(type.path)?.declarations ?? [];
  if (mayTake || neighbours.some((one) => traitsOf(one).slots?.includes(member))) return undefined;
  evaluator.pass({ path: type.path, declarations: [type.declaration] });
  return {
    is: "refused",
    misuse: `adds an assignment to ${member}, which is not in its __slots__`,
    advice: `add ${member} to the __slots__ of ${type.declaration.name}`,
  };
}
