/** Evaluates the types that no repository declares: literals, operators, and those of TypeScript's and React's libraries. */

import { CALL, type MaybeReference } from "../../../reference.ts";

import { FUNCTION_MEMBERS, OBJECT_MEMBERS } from "../built-in-members.ts";
import { ERROR_CLASSES, familyOf } from "../built-in-types.ts";
import {
  ANY,
  CONSTANT_MARK,
  EXTENSIBLE_MARK,
  FUNCTION_MARK,
  literalText,
  OPERATORS,
  STEPS,
  STRING_MARK,
  VAGUE_MARK,
} from "../terms/notation.ts";
import { signedCallee } from "./declared-types.ts";
import type { TypeEvaluation } from "./evaluation.ts";
import { narrowedToClass } from "./lineage.ts";
import {
  boundedBy,
  distribute,
  intersectionOf,
  mapMembers,
  objectOf,
  recordOf,
  selectMembers,
} from "./object-types.ts";
import { takeStep } from "./steps.ts";
import {
  ABSENT,
  callable,
  collection,
  FOREIGN,
  isNullish,
  type LazyType,
  literalsOf,
  loosened,
  type MaybeScriptType,
  mapParts,
  partsOf,
  primitive,
  type TypeMember,
  type TypeScope,
  unionOf,
} from "./types.ts";

const PRIMITIVE = /^(string|number|boolean|bigint|null|undefined|void|never|unknown)$/;

/** Returns the type that a literal, an operator or a keyword stands for. It returns nothing for any other name. */
export function structuralType(
  evaluator: TypeEvaluation,
  name: string,
  args: readonly MaybeReference[],
  scope: TypeScope,
): { readonly type: MaybeScriptType } | undefined {
  const all = (): MaybeScriptType[] => args.map((argument) => evaluator.evaluate(argument, scope));
  if (PRIMITIVE.test(name)) return { type: primitive(name) };
  if (name.startsWith(FUNCTION_MARK)) {
    const [returns, ...takes] = args;
    const required = Number.parseInt(name.slice(FUNCTION_MARK.length), 10);
    const signature = {
      required,
      positional: takes.length,
      rest: name.includes("+") || undefined,
      takes,
      returns: returns ?? undefined,
    };
    // Code may give a function literal any member, but none is taken for a promise.
    const mayHave = (key: string): boolean =>
      name.endsWith(EXTENSIBLE_MARK) ? key !== "then" : FUNCTION_MEMBERS.has(key) || OBJECT_MEMBERS.has(key);
    const member = (key: string): typeof ABSENT | undefined => (mayHave(key) ? undefined : ABSENT);
    return { type: { ...callable(signedCallee(evaluator, [signature], scope)), member } };
  }
  if (name === OPERATORS.numeric) return { type: unionOf([primitive("number"), primitive("bigint")], true) };
  if (name[0] === VAGUE_MARK) return { type: { ...primitive(name.slice(1)), isVague: true } };
  if (name[0] === STRING_MARK || name[0] === CONSTANT_MARK) {
    const value = literalText({ name: `${name}:` });
    const sort = /^(true|false)$/.test(value) ? "boolean" : /^\d/.test(value) ? "number" : "enum";
    return { type: primitive(name[0] === STRING_MARK ? "string" : sort, value) };
  }
  switch (name) {
    case "any":
      return { type: { ...FOREIGN, isAny: true } };
    case "object":
      return { type: { ...objectOf(name, [], false), sort: "keyword" } };
    case OPERATORS.untold:
    case "this":
      return { type: undefined };
    case OPERATORS.localClass: {
      const base = evaluator.evaluate(args[1], scope);
      const inherited = base?.is === "object" ? base.callee?.() : undefined;
      const result = evaluator.once(() => evaluator.evaluate(args[0], scope));
      return { type: callable({ parameter: unknown, ...inherited, constructs: undefined, result }) };
    }
    case OPERATORS.bound:
      return { type: boundedBy(all()[0]) };
    case OPERATORS.instance: {
      const [value, instance] = all();
      return { type: narrowedToClass(args[0]?.name === ANY.name ? instance : value, instance) };
    }
    case OPERATORS.either:
      // The literals are widened, so that they are not taken for the cases of a union.
      return { type: takeStep(unionOf(all(), true), STEPS.widened).type };
    case OPERATORS.union: {
      const parts = all().flatMap(partsOf);
      // A union with `any` in it is `any`.
      if (args.some((argument) => argument?.name === "any:")) return { type: FOREIGN };
      const listed = parts.map(
        (part) => part && (part.listedIn || !scope.owner ? part : { ...part, listedIn: scope }),
      );
      return { type: unionOf(listed) };
    }
    case OPERATORS.mapped: {
      const [receiver, place] = all();
      const isArray = receiver?.is === "collection" && receiver.name === "Array";
      const steps = isArray ? [STEPS.literal, STEPS.element] : ["map", "(0)", CALL];
      return { type: steps.reduce((type, step) => takeStep(type, step).type, isArray ? place : receiver) };
    }
    case OPERATORS.intersection:
      return { type: distribute(all(), intersectionOf) };
    case OPERATORS.localObject:
    case OPERATORS.object: {
      const members = args.flatMap((key): TypeMember[] => {
        if (!key) return [];
        const isOptional = key.name.endsWith("?");
        const type = evaluator.once(() => evaluator.evaluate(key.args?.[0], scope));
        return [{ name: literalText(key), isRequired: !isOptional, isOptional, scope, type }];
      });
      // An object literal has no `args`, and its keys are judged one by one.
      const type = objectOf("an object", members, args.length === 0 || members.length < args.length);
      return {
        type: args.length === 0 || name === OPERATORS.localObject ? { ...type, sort: "literal" } : type,
      };
    }
    case OPERATORS.keys:
      return { type: keysOf(all()[0]) };
    case OPERATORS.access: {
      const [object, keys] = all();
      if (keys?.is === "primitive" && keys.name === "number" && !keys.value)
        return { type: takeStep(object, STEPS.indexed).type };
      const selected = literalsOf(keys)?.map(({ name, value = "" }) =>
        name === "string" ? takeStep(object, value).type : undefined,
      );
      const parts = selected
        ?.flatMap(partsOf)
        .map((part) => part && { ...part, listedIn: part.listedIn ?? partsOf(keys)[0]?.listedIn });
      return { type: parts && unionOf(parts) };
    }
    default:
      return undefined;
  }
}

/** Returns a type from outside the repository. `isGlobal` is unset for one that is imported. */
export function libraryType(
  name: string,
  args: readonly LazyType[],
  isGlobal: boolean,
  scope: TypeScope,
): MaybeScriptType {
  const [first = unknown, second = unknown] = args;
  switch (name.replace(/^React\./, "")) {
    case "FC":
    case "FunctionComponent":
      return callable({ result: unknown, parameter: (index) => (index === 0 ? first() : undefined) });
    case "PropsWithChildren":
      return objectOf("an object", [{ name: "children", isRequired: false, scope, type: unknown }], false, [
        first,
      ]);
    case "Component":
    case "PureComponent": {
      const members = [first, second].map((type, index) => ({
        name: ["props", "state"][index],
        isRequired: false,
        scope,
        type,
      }));
      // Other libraries have a `Component` too, and the one of React is the only one that files name through `React`.
      return name.startsWith("React.") ? objectOf(name, members, false, [() => FOREIGN]) : FOREIGN;
    }
  }
  if (!isGlobal) return FOREIGN;
  if (familyOf(name)) return collection(name);
  if (ERROR_CLASSES.has(name)) return errorType(name, scope);
  switch (name) {
    case "Iterable":
    case "IterableIterator":
    case "Generator":
      return collection("Iterable", first);
    case "Array":
    case "Map":
    case "Set":
    case "Promise":
    case "ReadonlyArray":
    case "ReadonlyMap":
    case "ReadonlySet":
      return collection(name.replace("Readonly", ""), first, second);
    case "Readonly":
    case "NoInfer":
      return first();
    case "Partial":
      return mapMembers(first(), (member) => ({
        ...member,
        isRequired: false,
        isConcrete: false,
        isOptional: true,
      }));
    case "Required":
      return mapMembers(first(), (member) => ({
        ...member,
        isRequired: true,
        isOptional: false,
        type: () => loosened(member.type()),
      }));
    case "Pick":
    case "Omit":
      return selectMembers(first(), second(), name === "Pick");
    case "Record":
      return recordOf(first(), second, scope);
    case "NonNullable":
      return mapParts(first(), (part) => (isNullish(part) ? primitive("never") : part));
    case "Exclude":
    case "Extract": {
      const [all, named] = [literalsOf(first()), literalsOf(second())?.map(({ value }) => value)];
      return (
        all && named && unionOf(all.filter(({ value }) => named.includes(value) === (name === "Extract")))
      );
    }
    case "Awaited":
      return takeStep(first(), STEPS.awaited).type;
    case "ReturnType":
    case "InstanceType":
      return takeStep(first(), CALL).type;
    default:
      return FOREIGN;
  }
}

function errorType(name: string, scope: TypeScope): MaybeScriptType {
  const members = ["name", "message", "stack", "cause"].map(
    (key): TypeMember => ({
      name: key,
      isRequired: false,
      isConcrete: key === "message",
      scope,
      type: () => FOREIGN,
    }),
  );
  return objectOf(name, members, false);
}

function unknown(): undefined {
  return undefined;
}

function keysOf(type: MaybeScriptType): MaybeScriptType {
  const members = type?.is === "object" ? type.members() : undefined;
  if (!members || members.isOpen) return undefined;
  const visible = members.list.filter(
    ({ name, declared }) => name[0] !== "#" && !declared?.declarations[0].access,
  );
  // A key such as `404` is a number or a string, as its declaration spells it.
  if (visible.some(({ name, variant }) => variant?.name === "enum" || /^\d/.test(name))) return undefined;
  return unionOf(visible.map((key) => ({ ...primitive("string", key.name), key, listedIn: key.scope })));
}
