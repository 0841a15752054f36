/** Compares the signatures of methods, to tell which overrides which. */
import { type JavaMemberTraits, lastName, OBJECT } from "../model.ts";
import { has, isInterface, type JavaClass, type JavaMember, type JavaType } from "./classes.ts";
import { mayGenerate } from "./members.ts";
import type { JavaTypes } from "./types.ts";

export type JavaAnswer = "yes" | "no" | "maybe";

/** Whether two types have the same erasure. */
export function isSameClass(a: JavaType | undefined, b: JavaType | undefined): JavaAnswer {
  if (!a || !b || a.bound || b.bound) return "maybe";
  if (a.name === "[]" && b.name === "[]") return isSameClass(a.args[0], b.args[0]);
  if (a.name === b.name) return "yes";
  return lastName(a.name) === lastName(b.name) && !(a.declared && b.declared) ? "maybe" : "no";
}

/** Whether two methods take the same types, as members of the class `within`. */
export function isSameSignature(
  types: JavaTypes,
  within: JavaClass,
  a: JavaMember,
  b: JavaMember,
): JavaAnswer {
  const [first, second] = [a.takes, b.takes];
  if (!first || !second) return "maybe";
  if (first.length !== second.length) return "no";
  const on = types.thisType(within);
  const answers = first.map((text, index) => {
    const answer = isSameClass(types.inMember(a, on, text), types.inMember(b, on, second[index]));
    // A method may also override the erasure of a generic one.
    return answer === "no" &&
      (text[0] === "'" || second[index][0] === "'") &&
      [text, second[index]].some((one) => /^Object\b/.test(one))
      ? "maybe"
      : answer;
  });
  return answers.includes("no") ? "no" : answers.includes("maybe") ? "maybe" : "yes";
}

export function methodsNamed(owner: JavaClass, name: string): JavaMember[] {
  return (owner.members.get(name) ?? []).filter(({ is }) => is === "method");
}

/** Returns the abstract methods of a class's supertypes in the repository that nothing is known to implement. */
export function unimplemented(types: JavaTypes, declared: JavaClass): JavaMember[] {
  const { classes } = types.lineage(declared);
  const isImplemented = (required: JavaMember): boolean =>
    classes.some((owner) => {
      if (mayGenerate(owner, "method", required.name) && !isInterface(owner)) return true;
      if (owner.traits.is === "record" && /^(equals|hashCode|toString)$/.test(required.name)) return true;
      return methodsNamed(owner, required.name).some(
        (method) =>
          (owner.file ? !has(method, "abstract") : !isInterface(owner) || owner.qualified === OBJECT) &&
          isSameSignature(types, declared, method, required) !== "no",
      );
    });
  return classes
    .filter(({ traits }) => traits.abstracts !== undefined)
    .flatMap(({ members }) => [...members.values()].flat())
    .filter((member) => has(member, "abstract") && !isImplemented(member));
}

/**
 * Returns the methods that a lambda would have to implement for an interface of the repository. It returns
 * `undefined` if a supertype outside the repository may add one.
 */
export function lambdaMethods(types: JavaTypes, declared: JavaClass): JavaMember[] | undefined {
  const { classes, outside, isBlind } = types.lineage(declared);
  const addsMethods = ({ file, qualified, members }: JavaClass): boolean =>
    !file && qualified !== OBJECT && members.size > 0;
  if (isBlind || outside.length > 0 || classes.some(addsMethods)) return undefined;
  const methods = unimplemented(types, declared);
  return methods.filter(
    (method, index) =>
      !methods
        .slice(0, index)
        .some(
          (other) => other.name === method.name && isSameSignature(types, declared, method, other) !== "no",
        ),
  );
}

/** Returns a method that is known only by its traits as a member of `owner`. */
export function asMember(owner: JavaClass, name: string, traits: JavaMemberTraits): JavaMember {
  return { ...traits, owner, name, line: owner.line };
}
