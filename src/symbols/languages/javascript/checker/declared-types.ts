/** Gives the types of what the repository declares: classes, interfaces, aliases, enums, functions and variables. */

import { Attached } from "../../../../util/attached.ts";
import { getOrInsert, groupBy } from "../../../../util/collections.ts";
import type { Declaration, FileFacts, Signature, TypeShape } from "../../../facts.ts";
import { CALL_SIGNATURE, INDEX_SIGNATURE, MEMBER_SEPARATOR } from "../../../reference.ts";
import { type DeclaredTarget, declarationsNamed } from "../../../resolution.ts";
import { FUNCTION_MEMBERS, OBJECT_MEMBERS } from "../built-in-members.ts";
import { traitsOf } from "../traits.ts";
import type { TypeEvaluation } from "./evaluation.ts";
import { isTypeScript } from "./excuses.ts";
import { distribute, sharedMember, withAnyKey, withBases } from "./object-types.ts";
import {
  ABSENT,
  type Callee,
  callable,
  type LazyType,
  loosened,
  type MaybeScriptType,
  type ScriptObjectType,
  type TypeMember,
  type TypeScope,
  UNDEFINED,
  unionOf,
} from "./types.ts";

const memberIndexes = new Attached<FileFacts, Map<string, Declaration[]>>();

/** Whether a declaration is an interface or an alias, and so is no value. */
export function isTypeOnly({ signatures, shape, holds, children }: Declaration): boolean {
  return signatures?.length === 0 && !children && !!(shape ?? holds);
}

export function isClass({ shape, children }: Declaration): boolean {
  return !!shape && !!children;
}

/** Returns a value of a declared type. `self` is the subtype that `this` stands for. */
export function declaredType(
  evaluator: TypeEvaluation,
  target: DeclaredTarget,
  args: readonly LazyType[],
  self?: LazyType,
): MaybeScriptType {
  const { path, declarations } = target;
  const types = declarations.filter((declaration) => isTypeOnly(declaration) || isClass(declaration));
  const [owner] = types;
  if (!owner) return enumType(evaluator, target);

  const generics = new Map<string, LazyType>(
    owner.generics?.map((name, index) => [name.replace("?", ""), () => args[index]?.()]),
  );
  const scope = { path, owner, generics };
  if (owner.holds) return evaluator.evaluate(owner.holds, scope);
  let type: MaybeScriptType;
  const itself: LazyType = self ?? (() => type);
  generics.set("this", itself);
  const bases = types
    .flatMap(({ shape }) => shape?.bases ?? [])
    .map((base) => evaluator.once(() => evaluator.instance(base, scope, itself)));
  const withOwn = (list: readonly LazyType[]): ScriptObjectType =>
    instanceType(evaluator, types, args, scope, list);
  const joined = (parts: readonly MaybeScriptType[]): ScriptObjectType => {
    const [own, whole] = [withOwn([]), withOwn(parts.map((part) => () => part))];
    // Each part is asked twice, and may itself be an intersection.
    const member = remembered((key) => sharedMember([own, ...parts], key) ?? whole.member(key));
    return { ...whole, lineage: undefined, member };
  };
  type = traitsOf(owner).isIntersection
    ? distribute(
        bases.map((base) => base()),
        joined,
      )
    : withOwn(bases);
  return type;
}

/** Returns the type of a variable, a function, a class, an enum, a namespace, or a member of one. */
export function declaredValue(
  evaluator: TypeEvaluation,
  target: DeclaredTarget,
  outer: TypeScope,
): MaybeScriptType {
  const values = target.declarations.filter((declaration) => !isTypeOnly(declaration));
  const [owner] = values;
  if (!owner) return undefined;
  const scope = { ...outer, owner };
  if (values.some(({ children }) => children))
    return holderType(evaluator, { ...target, declarations: values }, scope);
  if (values.every(({ signatures }) => signatures)) return functionValue(evaluator, target, values, scope);
  const isAgreed =
    values.length === 1 || values.every(({ holds }) => JSON.stringify(holds) === JSON.stringify(owner.holds));
  return isAgreed ? evaluator.evaluate(owner.holds, scope) : undefined;
}

/** Returns the calls that `signatures` allow. Where there are several, a result or a parameter may be that of any. */
export function signedCallee(
  evaluator: TypeEvaluation,
  signatures: readonly Signature[],
  scope: TypeScope,
): Callee {
  const takenBy = ({ takes, required, positional }: Signature, index: number): MaybeScriptType => {
    if (index >= positional) {
      const list = evaluator.evaluate(takes?.[positional], scope);
      return list?.is === "collection" ? list.argument(0) : undefined;
    }
    const type = evaluator.evaluate(takes?.[index], scope);
    return type && index >= required ? unionOf([type, UNDEFINED]) : type;
  };
  const anyOf = (
    list: readonly Signature[],
    pick: (signature: Signature) => MaybeScriptType,
  ): MaybeScriptType =>
    list.length > 1 ? loosened(unionOf(list.map(pick))) : list.length === 1 ? pick(list[0]) : undefined;
  const parameters = new Map<Signature | undefined, LazyType[]>();
  return {
    signatures,
    result: evaluator.once(() => anyOf(signatures, ({ returns }) => evaluator.evaluate(returns, scope))),
    parameter(index, only) {
      const known = getOrInsert(parameters, only, () => []);
      known[index] ??= evaluator.once(() =>
        anyOf(
          only ? [only] : signatures.filter(({ positional, rest }) => index < positional || rest),
          (signature) => takenBy(signature, index),
        ),
      );
      return known[index]();
    },
  };
}

/** A function has the members of all functions, and those that its own file assigns to it. */
function functionValue(
  evaluator: TypeEvaluation,
  target: DeclaredTarget,
  values: readonly Declaration[],
  scope: TypeScope,
): ScriptObjectType {
  const [{ name }] = values;
  const written = name.slice(name.lastIndexOf(".") + 1);
  const mayHave = (key: string): boolean =>
    FUNCTION_MEMBERS.has(key) ||
    OBJECT_MEMBERS.has(key) ||
    !isTypeScript(target.path) ||
    (!name.includes(MEMBER_SEPARATOR) &&
      [`.${key}`, `${written}[`].some((text) => evaluator.resolver.files.mentions(target.path, text)));
  return {
    ...callable(calleeOf(evaluator, target, values, scope)),
    member: (key) => (mayHave(key) ? undefined : ABSENT),
  };
}

function calleeOf(
  evaluator: TypeEvaluation,
  declared: DeclaredTarget,
  values: readonly Declaration[],
  scope: TypeScope,
): Callee {
  return {
    ...signedCallee(
      evaluator,
      values.flatMap(({ signatures }) => signatures ?? []),
      scope,
    ),
    declared,
  };
}

/** The type of an enum is the union of its members. The type `Size.Large` is that one member. */
function enumType(evaluator: TypeEvaluation, { path, declarations }: DeclaredTarget): MaybeScriptType {
  const [owner] = declarations;
  if (declarations.length > 1) return undefined;
  const scope = { path, owner };
  if (!owner.variants)
    return owner.name.includes(".") && owner.holds?.name[0] === "="
      ? evaluator.evaluate(owner.holds, scope)
      : undefined;
  const members = (owner.children ?? []).map(
    ({ holds }) => evaluator.start(holds ?? { name: "" }, scope).type,
  );
  return unionOf(members.map((member) => member && { ...member, listedIn: scope }));
}

function instanceType(
  evaluator: TypeEvaluation,
  types: readonly Declaration[],
  args: readonly LazyType[],
  scope: TypeScope,
  bases: readonly LazyType[],
): ScriptObjectType {
  const { path } = scope;
  const [{ name }] = types;
  const prefix = name + MEMBER_SEPARATOR;
  const facts = evaluator.resolver.files.facts(path);
  const shapes = types.flatMap(({ shape }): TypeShape[] => (shape ? [shape] : []));
  const own = remembered((key) => {
    evaluator.resolver.files.onLookup?.(path, prefix + key);
    const declarations = facts ? declarationsNamed(facts, prefix + key, "inside") : [];
    if (declarations.length === 0) {
      // A class expression lists its members, and does not declare them.
      const isListed = shapes.some(({ provides }) => provides.includes(key));
      return isListed ? { name: key, isRequired: false, scope, type: () => undefined } : ABSENT;
    }
    const declared: DeclaredTarget = { is: "declared", path, declarations };
    const line = shapes.flatMap(({ requires }) => requires).find(([member]) => member === key)?.[1];
    return {
      name: key,
      isRequired: line !== undefined,
      isOptional:
        line === undefined &&
        types.some(isTypeOnly) &&
        !shapes.some(({ provides }) => provides.includes(key)),
      isConcrete:
        !OBJECT_MEMBERS.has(key) &&
        isTypeScript(path) &&
        !traitsOf(declarations[0]).isOptional &&
        types.some((type) => isClass(type) && type.shape?.provides.includes(key)),
      scope,
      line,
      declared,
      type: evaluator.once(() => {
        evaluator.pass(path, declarations[0]);
        return declaredValue(evaluator, declared, scope);
      }),
    };
  });
  const keys = (): string[] => {
    evaluator.resolver.files.onLookup?.(path, prefix);
    const declared = facts
      ? (membersByOwner(facts).get(name) ?? []).map((member) => member.name.slice(prefix.length))
      : [];
    return [...new Set([...declared, ...shapes.flatMap(({ provides }) => provides)])].filter(
      (key) => key !== CALL_SIGNATURE && key !== INDEX_SIGNATURE,
    );
  };
  const isOpen = shapes.some(({ open }) => open);
  const type = withBases({ name, own, keys, isOpen }, bases);
  const indexed: LazyType = () => {
    const signature = own(INDEX_SIGNATURE);
    return signature === ABSENT ? undefined : signature.type();
  };
  const isDictionary = isOpen && bases.length === 0 && own(INDEX_SIGNATURE) !== ABSENT;
  return {
    ...(isDictionary ? withAnyKey(type, indexed, scope) : type),
    home: { path, prefix },
    lineage: { id: `${path}#${name}`, args, bases },
    element() {
      const list = bases.map((base) => base()).find((base) => base?.is === "collection");
      return list?.name === "Array" ? list.argument(0) : undefined;
    },
    callee() {
      const call = traitsOf(types[0]).isIntersection ? ABSENT : own(CALL_SIGNATURE);
      const written = shapes.flatMap((shape) => shape.bases);
      const addsNoSignature = (lazy: LazyType, index: number): boolean => {
        const base = lazy();
        if (base?.is === "object") return base.member(CALL_SIGNATURE) === ABSENT;
        return base?.is === "foreign" && written[index].name === "Function";
      };
      const called = call !== ABSENT && bases.every(addsNoSignature) ? call.type() : undefined;
      return called?.is === "object" ? called.callee?.() : undefined;
    },
  };
}

function remembered<Found extends TypeMember | typeof ABSENT | undefined>(
  find: (key: string) => Found,
): (key: string) => Found {
  const known = new Map<string, readonly [Found]>();
  return (key) => getOrInsert(known, key, () => [find(key)] as const)[0];
}

function membersByOwner(facts: FileFacts): Map<string, Declaration[]> {
  const index =
    memberIndexes.get(facts) ??
    groupBy(facts.declarations, ({ name }) => name.slice(0, Math.max(0, name.indexOf(MEMBER_SEPARATOR))));
  memberIndexes.set(facts, index);
  return index;
}

/** Returns the type of what has `children`: a class with its static members, an enum, a namespace or an object literal. */
function holderType(evaluator: TypeEvaluation, target: DeclaredTarget, scope: TypeScope): ScriptObjectType {
  const { path, declarations } = target;
  const [{ name }] = declarations;
  const classDeclaration = declarations.find(isClass);
  const children = (): Declaration[] => declarations.flatMap((parent) => parent.children ?? []);
  const own = remembered((key) => {
    const found = children()
      .filter((child) => child.name === key)
      .map((child) => ({ ...child, name: `${name}.${key}` }));
    if (found.length === 0) return ABSENT;
    const declared: DeclaredTarget = { is: "declared", path, declarations: found };
    const type = evaluator.once(() => {
      evaluator.pass(path, found[0]);
      return declaredValue(evaluator, declared, { path });
    });
    return { name: key, isRequired: false, scope, line: found[0].line, declared, type };
  });
  const bases = (classDeclaration?.shape?.bases ?? []).map(({ module, name }) =>
    evaluator.once(() => evaluator.evaluate({ module, name }, { path })),
  );
  const isFunction = declarations.some(({ signatures }) => signatures?.length);
  const isOpen = declarations.some(
    (one) => one.holds ?? (one.shape?.open && !traitsOf(one).isIndexed) ?? (!one.children && !one.signatures),
  );
  const keys = (): string[] => children().map((child) => child.name);
  const type = {
    ...withBases({ name, own, keys, isOpen, isFunction: isFunction || !!classDeclaration }, bases),
    home: { path, prefix: `${name}.` },
  };
  if (!classDeclaration)
    return {
      ...type,
      callee: () => (isFunction ? calleeOf(evaluator, target, declarations, scope) : undefined),
    };
  // The class's own type parameters are inferred from the arguments, and so are not known.
  const generics = new Map<string, LazyType>(
    classDeclaration.generics?.map((generic) => [generic.replace("?", ""), () => undefined]),
  );
  const declaredCallee =
    classDeclaration.signatures && calleeOf(evaluator, target, [classDeclaration], { ...scope, generics });
  const result = evaluator.once(() => {
    const whole = evaluator.resolver.files.facts(path);
    // An interface of the same name adds its members to the instances.
    const merged = whole && !name.includes(".") ? declarationsNamed(whole, name, "inside") : [];
    return declaredType(
      evaluator,
      { ...target, declarations: merged.some(isClass) ? merged : declarations },
      [],
    );
  });
  const callee = (): Callee => {
    const base = declaredCallee ? undefined : bases[0]?.();
    const inherited = base?.is === "object" ? base.callee?.() : undefined;
    return {
      parameter: () => undefined,
      ...(declaredCallee ?? inherited),
      constructs: classDeclaration,
      result,
    };
  };
  return { ...type, callee };
}
