/** Judges a call of a class that has an abstract method. */
import type { UseFault } from "../../../verdict.ts";
import { traitsOf } from "../traits.ts";
import { findMember, isDeclared, ownMember } from "./ancestry.ts";
import type { Judged } from "./assignability.ts";
import type { Value } from "./value.ts";

export function abstractFault({ evaluator, path }: Judged, callee: Value): UseFault | undefined {
  if (callee.is !== "type" || callee.of.is !== "instance") return undefined;
  const { type } = callee.of;
  const { resolver } = evaluator;
  // In the class's own file, the callee may be `cls`. A variable or a result that holds a class may hold a subclass.
  if (type.path === path || evaluator.named?.declarations[0].name !== type.declaration.name) return undefined;
  const ancestry = evaluator.ancestry(type);
  const classes = ancestry.filter(isDeclared);
  const isUnsure =
    classes.length < ancestry.length ||
    classes.some(
      (one) =>
        one.declaration.shape?.open ??
        traitsOf(one.declaration).protocol ??
        ownMember(resolver, one, "__new__"),
    );
  if (isUnsure || !classes.some(({ declaration }) => traitsOf(declaration).checksAbstract)) return undefined;
  for (const [name] of classes.flatMap(({ declaration }) => declaration.shape?.requires ?? [])) {
    const found = findMember(resolver, ancestry, name);
    if (found.is !== "found" || !found.member.declarations.every((one) => one.abstract)) continue;
    // A decorator may write a special method, and a test may patch the check away.
    if (name.startsWith("__") || resolver.files.mentions(path, "__abstractmethods__")) continue;
    evaluator.pass({ path: found.owner.path, declarations: [found.owner.declaration] });
    evaluator.pass(found.member);
    return {
      is: "refused",
      misuse: `adds code that makes an instance of ${type.declaration.name}, in which ${name} is now abstract`,
      advice: `make an instance of a subclass that implements ${name}`,
    };
  }
  return undefined;
}
