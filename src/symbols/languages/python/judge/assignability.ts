/** Tells when every type checker refuses a value in the place of a type. In any doubt, the value is accepted. */

import type { Reference } from "../../../reference.ts";
import { fits, type UseFault } from "../../../verdict.ts";
import { traitsOf } from "../traits.ts";
import { findMember, isDeclared, isOutside, ownMember } from "./ancestry.ts";
import { UNAWAITED } from "./awaits.ts";
import { isClass, refusesBuiltin } from "./built-in-assignability.ts";
import { constructorOf } from "./constructors.ts";
import type { PythonEvaluator } from "./evaluator.ts";
import {
  type Instance,
  isBuiltin,
  isSameClass,
  membersOf,
  typeName,
  type Value,
  withoutNone,
} from "./value.ts";

/** Bounds the comparison, since an alias may hold itself. */
const DEPTH_MAX = 3;
/** An instance is of each of these types only if its class has this method. */
const TELLING_METHODS = new Map(
  Object.entries({ awaitable: "__await__", iterable: "__iter__", callable: "__call__" }),
);

/** The declarations that a comparison passes count only if it finds a fault, or has looked at keys. */
export function typeFault(judged: Judged, wantedType: () => Value, value: Reference): UseFault | undefined {
  const { evaluator, path } = judged;
  const mark = evaluator.hops.length;
  const wanted = wantedType();
  const isKnown = wanted.is === "instance" || wanted.is === "builtin" || wanted.is === "union";
  const given = isKnown ? evaluator.evaluate(path, value) : wanted;
  const one = withoutNone(wanted);
  if (
    one.is === "instance" &&
    given.is === "builtin" &&
    given.type === "record" &&
    evaluator.ancestry(one.type).includes("TypedDict")
  )
    return keyFault(evaluator, one, given.words ?? []);
  const fault =
    one.is === "instance" && given.is === "instance" ? protocolFault(evaluator, one, given) : undefined;
  if (fault && judged.isChecked()) return fault;
  const isRefused = isKnown && refuses(evaluator, wanted, given) && judged.isChecked();
  const isOverNone = (): boolean => !refuses(evaluator, wanted, given, true);
  if (isRefused && (!isOverNone() || judged.checksNone(given.is !== "union"))) {
    if (given.is === "builtin" && given.type === "awaitable" && !refuses(evaluator, wanted, given.arg(0)))
      return UNAWAITED;
    const wants = typeName(wanted);
    const has = typeName(given, wants.includes('"'));
    return {
      is: "refused",
      misuse: `adds code that now gives ${has} where ${wants} is wanted`,
      advice: `give ${wants} in place of ${has}`,
    };
  }
  evaluator.hops.length = mark;
  return undefined;
}

function keyFault(
  evaluator: PythonEvaluator,
  { type }: Instance,
  keys: readonly string[],
): UseFault | undefined {
  const { fields } = constructorOf(evaluator.resolver, evaluator.ancestry(type)) ?? {};
  if (!fields) return undefined;
  for (const { name, member } of fields) if (keys.includes(name)) evaluator.pass(member);
  const lost = keys.find((key) => !fields.some(({ name }) => name === key));
  if (lost)
    return {
      is: "refused",
      lost,
      literal: true,
      misuse: "adds a literal that names it",
      advice: `leave out ${lost}`,
    };
  const lacking = fields.find(({ name, optional }) => !optional && !keys.includes(name));
  if (!lacking) return undefined;
  const { name: member, owner } = lacking;
  return {
    is: "incomplete",
    lacking: {
      member,
      owner: owner.declaration.name,
      path: owner.path,
      line: lacking.member.declarations[0].line,
    },
  };
}

function protocolFault(evaluator: PythonEvaluator, wanted: Instance, given: Instance): UseFault | undefined {
  if (!traitsOf(wanted.type.declaration).protocol) return undefined;
  const ancestry = evaluator.ancestry(given.type);
  for (const owner of evaluator.ancestry(wanted.type).filter(isDeclared)) {
    for (const member of traitsOf(owner.declaration).protocol ?? []) {
      if (findMember(evaluator.resolver, ancestry, member).is !== "absent") continue;
      const { line } = ownMember(evaluator.resolver, owner, member)?.declarations[0] ?? owner.declaration;
      return {
        is: "incomplete",
        lacking: { member, owner: owner.declaration.name, path: owner.path, line },
        lacker: given.type.declaration.name,
      };
    }
  }
  return undefined;
}

export function refuses(
  evaluator: PythonEvaluator,
  wanted: Value,
  given: Value,
  allowsNone = false,
  depth = 0,
): boolean {
  if (depth > DEPTH_MAX || (allowsNone && isBuiltin(given, "None"))) return false;
  if (given.is === "union")
    return membersOf(given).some((member) => refuses(evaluator, wanted, member, allowsNone, depth));
  if (wanted.is === "union")
    return membersOf(wanted).every((member) => refuses(evaluator, member, given, allowsNone, depth));
  if (wanted.is === "builtin" && given.is === "builtin")
    return refusesBuiltin(wanted, given, (inner, item) =>
      refuses(evaluator, inner, item, allowsNone, depth + 1),
    );
  if (wanted.is === "builtin" && wanted.arity && given.is === "function") {
    const [count] = wanted.arity;
    return !given.signatures.some((signature) => fits(signature, { count }));
  }
  if (given.is === "function" || (given.is === "type" && given.of.is === "instance"))
    return wanted.is === "builtin" ? isClass(wanted) : isNominal(evaluator, wanted);
  if (given.is === "instance") {
    const ancestry = evaluator.ancestry(given.type);
    if (
      ancestry.some((one) =>
        isDeclared(one) ? traitsOf(one.declaration).remade : isOutside(one) || one === "TypedDict",
      )
    )
      return false;
    if (wanted.is === "builtin") {
      const method = TELLING_METHODS.get(wanted.type);
      const lacks = method
        ? findMember(evaluator.resolver, ancestry, method).is !== "found"
        : isClass(wanted);
      return lacks && ancestry.every((one) => isDeclared(one) && !(method && one.declaration.shape?.open));
    }
    return (
      isNominal(evaluator, wanted) &&
      !ancestry.some((one) => isDeclared(one) && isSameClass(one, wanted.type))
    );
  }
  return given.is === "builtin" && isNominal(evaluator, wanted);
}

/** Whether only instances of the class and its subclasses are of this type. */
function isNominal(evaluator: PythonEvaluator, wanted: Value): wanted is Instance {
  if (wanted.is !== "instance") return false;
  const { protocol, remade } = traitsOf(wanted.type.declaration);
  return (
    !protocol &&
    !remade &&
    !evaluator.ancestry(wanted.type).some((one) => isOutside(one) || one === "TypedDict")
  );
}

export interface Judged {
  readonly evaluator: PythonEvaluator;
  /** The file that holds the use. */
  readonly path: string;
  /** Whether a type checker reads the use. */
  isChecked(): boolean;
  /** Whether it also refuses a value there that may be `None`, or with `isSure`, one that is. */
  checksNone(isSure?: boolean): boolean;
}
