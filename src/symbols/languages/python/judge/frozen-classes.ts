/** Judges an assignment to a field of a dataclass, an attrs class or a pydantic model that may be frozen. */
import type { UseFault } from "../../../verdict.ts";
import { traitsOf } from "../traits.ts";
import { isDeclared, isOutside, ownMember } from "./ancestry.ts";
import type { Judged } from "./assignability.ts";
import type { Instance } from "./value.ts";

export function frozenFault(
  { evaluator, path }: Judged,
  { type }: Instance,
  member: string,
): UseFault | undefined {
  const ancestry = evaluator.ancestry(type);
  const classes = ancestry.filter(isDeclared);
  const decider = classes.find(({ declaration }) => traitsOf(declaration).frozen !== undefined);
  if (!decider) return undefined;
  const { frozen, maker } = traitsOf(decider.declaration);
  // Pydantic keeps private attributes apart from the fields, and lets code set them.
  const isEnforced = maker || (ancestry.includes("BaseModel") && !member.startsWith("_"));
  const isField = classes
    .slice(maker ? classes.indexOf(decider) : 0)
    .some(({ declaration }) => traitsOf(declaration).fields?.some(({ name }) => name === member));
  const mayAllowIt =
    ancestry.some(isOutside) ||
    classes.some(
      (one) => traitsOf(one.declaration).remade || ownMember(evaluator.resolver, one, "__setattr__"),
    );
  if (!frozen || !isEnforced || !isField || mayAllowIt) return undefined;
  // A file that names the error may provoke it on purpose.
  const errors = maker ? ["FrozenInstanceError", "FrozenError"] : ["ValidationError"];
  if (errors.some((error) => evaluator.resolver.files.mentions(path, error))) return undefined;
  const { name, line } = decider.declaration;
  return {
    is: "forbidden",
    kind: "signature_changed",
    at: { path: decider.path, name, line, view: "inside" },
    did: `makes ${name} frozen`,
    misuse: `adds an assignment to the field ${member}`,
    advice: `make a copy with the new ${member}, since ${name} is frozen`,
  };
}
