/**
 * Follows a reference step by step. Python needs this beyond the shared lookup, because its classes are values, its
 * methods are bound to what they are taken from, and its types may be unions.
 */

import type { Signature } from "../../../facts.ts";
import {
  CALL,
  extend,
  firstName,
  type MaybeReference,
  MEMBER_SEPARATOR,
  type Reference,
} from "../../../reference.ts";
import type { DeclaredTarget, Hop } from "../../../resolution.ts";
import type { Resolver } from "../../language.ts";
import { eitherOf, FIXTURE, ITEM, isSameReference, OBJECT, RULED_OUT, TESTED, traitsOf } from "../traits.ts";
import { ancestryOf, ancestryOfBases, classAt, findMember, isDeclared } from "./ancestry.ts";
import { throughBuiltin } from "./builtins.ts";
import type { UnresolvedName } from "./computed-names.ts";
import { tupleFieldsOf } from "./constructors.ts";
import { findFixture } from "./fixtures.ts";
import { resolveOnce } from "./lookups.ts";
import { frameworkOf, throughQuery } from "./models.ts";
import {
  type Ancestor,
  HIDDEN,
  type Instance,
  isBuiltin,
  NOTHING,
  type PythonClass,
  sharedValue,
  UNTYPED,
  type Value,
  withoutNone,
} from "./value.ts";

const STEP = /\(\)|:|\.?[^.:(]+/g;
const OF_EVERY_MODULE = /^__(?:file|name|path|doc|dict|spec|package|loader|builtins|class)__$/;
/** Bounds the work on one use, since each declaration on its way may name several others. */
const LOOKUPS_MAX = 200;

export function stepsOf(name: string): string[] {
  return (name.match(STEP) ?? []).map((step) => (/^[.:(]/.test(step) ? step : `.${step}`));
}

export class PythonEvaluator {
  /** The declarations that the lookups have passed. */
  readonly hops: Hop[] = [];
  /** The last declaration that a step of the outermost reference has named. */
  named: DeclaredTarget | undefined;
  /** The name in the outermost reference of which the repository tells nothing, and the imports that led to it. */
  unresolved: UnresolvedName | undefined;
  #lookups = 0;
  #depth = 0;
  /** The references that are being followed, one inside the other. */
  readonly #following = new Set<Reference>();

  constructor(readonly resolver: Resolver) {}

  /** Returns the value that another declaration names. What is missing there is not this use's fault. */
  evaluate(path: string, reference: MaybeReference | undefined, receiver?: Value): Value {
    if (!reference || this.#following.has(reference) || ++this.#lookups > LOOKUPS_MAX) return UNTYPED;
    this.#following.add(reference);
    this.#depth++;
    const [first, steps] = this.start(path, reference, receiver);
    const value = steps.reduce((owner, step) => this.step(owner, step), first);
    this.#depth--;
    this.#following.delete(reference);
    return value.is === "missing" || value.is === "outside" ? HIDDEN : value;
  }

  /** Returns the value at which a reference starts, and the steps that follow. */
  start(path: string, reference: Reference, receiver?: Value): [Value, string[]] {
    const { module, name, args = [] } = reference;
    const first = firstName(name);
    const steps = stepsOf(name.slice(first.length));
    if (first === FIXTURE) {
      const fixture = findFixture(this, path, steps[0].slice(1), args[0]);
      return [fixture, steps.slice(1)];
    }
    if (first.startsWith("<"))
      return [this.#builtin(path, first.slice(1, -1), args, receiver), steps.slice(1)];
    return [this.lookUp(path, { module, name: first }), steps];
  }

  #builtin(path: string, type: string, args: readonly MaybeReference[], receiver?: Value): Value {
    const arg = (index: number): Value => this.evaluate(path, args[index], receiver);
    switch (type) {
      case "self":
        return receiver ?? HIDDEN;
      case "type":
        return { is: "type", of: arg(0) };
      case "union": {
        const origin = this.hops.at(-1);
        return args.length > 0
          ? { is: "union", origin, members: args.map((_, index) => arg(index)) }
          : UNTYPED;
      }
      case "either":
        return sharedValue(args.map((_, index) => arg(index)));
      case "nothing":
        return NOTHING;
      case "function": {
        const [, { name }, parameters] = args as readonly Reference[];
        const signature: Signature = JSON.parse(parameters.name);
        const arity = signature.rest ? undefined : [signature.required, signature.positional];
        return { is: "builtin", type: "callable", arg, arity, inner: { name, signature } };
      }
      case "super": {
        const bases = args.flatMap((base) => (base ? { ...base, name: base.name.slice(0, -1) } : []));
        return { is: "super", ancestry: ancestryOfBases(this.resolver, path, bases) };
      }
      case "str":
      case "record": {
        const words = args.map((word) => word?.name ?? "");
        return {
          is: "builtin",
          type,
          arg: (index) => (index === 1 ? this.evaluate(path, args[0]?.args?.[0], receiver) : UNTYPED),
          words: type === "str" && words.length === 0 ? undefined : words,
        };
      }
      case "Sequence":
      case "Mapping":
        return { is: "builtin", type: type.toLowerCase(), arg, isReadOnly: true };
      case "callable":
        return { is: "builtin", type, arg, arity: args[1]?.name.split(" ").map(Number) };
      default:
        return { is: "builtin", type, arg, length: (type === "tuple" && args.length) || undefined };
    }
  }

  /** Looks up a name at the top level of a module. */
  lookUp(path: string, reference: Reference): Value {
    const { target, hops } = resolveOnce(this.resolver, path, reference);
    // The imports of another file are no part of this use, and must not be blamed for it.
    this.hops.push(...(this.#depth === 0 ? hops : hops.slice(-1).filter(() => target.is === "declared")));
    if (target.is === "module") return { is: "module", path, reference, target };
    if (target.is === "declared") return this.declared(target);
    if (target.is === "opaque" && this.#depth === 0) this.unresolved = { path, reference, hops };
    if (target.is === "undeclared" && OF_EVERY_MODULE.test(target.name)) return HIDDEN;
    return { is: target.is === "undeclared" || target.is === "nowhere" ? "missing" : "outside", target };
  }

  /** Returns what declarations stand for. A member's `receiver` is the instance that it is taken from. */
  declared(target: DeclaredTarget, receiver?: Value): Value {
    if (this.#depth === 0) this.named = target;
    const type = classAt(target);
    if (type) return { is: "type", of: { is: "instance", type } };
    const declarations = target.declarations.filter(
      (declaration) => !/^(?:setter|deleter)$/.test(traitsOf(declaration).accessor ?? ""),
    );
    if (target.partly || declarations.length === 0 || declarations.some(({ shape, alias }) => shape ?? alias))
      return HIDDEN;
    if (declarations.every(({ signatures }) => signatures)) {
      const signatures = declarations.flatMap((declaration) => declaration.signatures ?? []);
      return { is: "function", declared: target, signatures, receiver };
    }
    if (declarations.some(({ signatures }) => signatures)) return UNTYPED;
    const annotated = declarations.filter((declaration) => traitsOf(declaration).annotated);
    const deciding = annotated.length > 0 ? annotated : declarations;
    const held = deciding.map(({ holds }) => holds);
    const value = this.evaluate(target.path, eitherOf(held), receiver);
    if (annotated.length > 0) return this.#isDescriptor(value) && receiver ? HIDDEN : value;
    // A function in a class's body is bound, and one in an attribute may be replaced.
    const isFunction = value.is === "function" || (value.is === "builtin" && value.inner);
    if (receiver && (isFunction || this.#isDescriptor(value))) return HIDDEN;
    if (receiver && value.is === "builtin" && value.arity && traitsOf(deciding[0]).inClass)
      return { ...value, arity: undefined };
    return isBuiltin(value, "None") ? UNTYPED : held.length > 1 ? withoutNone(value) : value;
  }

  #isDescriptor(value: Value): boolean {
    const one = withoutNone(value);
    if (one.is !== "instance") return false;
    const ancestry = this.ancestry(one.type);
    return findMember(this.resolver, ancestry, "__get__").is === "found";
  }

  ancestry(type: PythonClass): readonly Ancestor[] {
    return ancestryOf(this.resolver, type);
  }

  step(owner: Value, step: string): Value {
    if (step === TESTED) return afterTest(owner);
    if (step === RULED_OUT) return withoutNone(owner).is === "builtin" ? HIDDEN : withoutNone(owner);
    if (step === OBJECT) return owner.is === "instance" || owner.is === "untyped" ? owner : HIDDEN;
    switch (owner.is) {
      case "untyped":
      case "hidden":
      case "outside":
      case "missing":
        return owner;
      case "module":
        return /^\.[^<[]/.test(step) ? this.lookUp(owner.path, extend(owner.reference, step)) : HIDDEN;
      case "union":
        return step === MEMBER_SEPARATOR ? HIDDEN : this.step(withoutNone(owner), step);
      case "builtin":
        return throughBuiltin(owner, step);
      case "query":
        return throughQuery(owner, step);
      case "function":
        return step === CALL
          ? this.evaluate(owner.declared.path, commonResult(owner.signatures), owner.receiver)
          : HIDDEN;
      case "super":
        return this.#member(owner.ancestry, step.slice(1), HIDDEN);
      case "type":
        return this.#inType(owner.of, step);
      case "instance":
        return this.#inInstance(owner, step);
    }
  }

  #inType(instance: Value, step: string): Value {
    if (step === MEMBER_SEPARATOR || step === CALL) return instance;
    if (instance.is !== "instance") return HIDDEN;
    const ancestry = this.ancestry(instance.type);
    const isEnum = ancestry.includes("Enum");
    if (step.startsWith(".[")) return isEnum ? instance : { is: "type", of: instance };
    if (!/^\.[^<]/.test(step)) return isEnum && step === ITEM ? instance : HIDDEN;
    const found = findMember(this.resolver, ancestry, step.slice(1));
    const value = this.#member(ancestry, step.slice(1), instance);
    if (found.is === "outside" && step === ".objects" && frameworkOf(ancestry) === "Django")
      return { is: "query", model: instance };
    if (found.is !== "found") return value;
    const [first] = found.member.declarations;
    if (value.is !== "function")
      return isEnum || traitsOf(first).inClass || traitsOf(first).annotated ? value : HIDDEN;
    return traitsOf(first).binds
      ? value
      : { ...value, signatures: value.signatures.map(unbound), receiver: undefined };
  }

  #inInstance(instance: Instance, step: string): Value {
    const ancestry = this.ancestry(instance.type);
    const through = (...steps: string[]): Value =>
      steps.reduce<Value>((value, one) => this.#quietly(() => this.step(value, one)), instance);
    if (ancestry.includes("TypedDict"))
      return step.startsWith('.["')
        ? this.#member(ancestry.filter(isDeclared), step.slice(3, -2), instance)
        : HIDDEN;
    if (step === ".__class__") return { is: "type", of: instance };
    if (step === CALL) return through(".__call__", CALL);
    const position = /^\.\[(\d+)\]$/.exec(step)?.[1];
    const field = position && tupleFieldsOf(this.resolver, ancestry)?.[Number(position)];
    if (field) return through(`.${field.name}`);
    if (step.startsWith(".[")) return through(".__getitem__", CALL);
    if (step === ITEM) {
      const iterator = through(".__iter__", CALL);
      return iterator.is === "builtin" ? throughBuiltin(iterator, ITEM) : UNTYPED;
    }
    return step === MEMBER_SEPARATOR || step.startsWith(".<")
      ? HIDDEN
      : this.#member(ancestry, step.slice(1), instance);
  }

  #quietly(lookUp: () => Value): Value {
    this.#depth++;
    const value = lookUp();
    this.#depth--;
    return value;
  }

  #member(ancestry: readonly Ancestor[], name: string, receiver: Value): Value {
    const found = findMember(this.resolver, ancestry, name);
    if (found.is === "found") {
      const { member, owner, unsure } = found;
      this.pass(member);
      const value = this.declared(member, receiver);
      if (owner.declaration.variants?.some(([variant]) => variant === name))
        return { is: "instance", type: owner };
      const isEnumValue = ancestry.includes("Enum") && traitsOf(member.declarations[0]).inClass;
      return unsure || isEnumValue || name === "__new__" ? HIDDEN : value;
    }
    const type = ancestry.find(isDeclared);
    if (found.is !== "absent" || !type) return found.is === "outside" && type ? UNTYPED : HIDDEN;
    const scopes = [...new Set(ancestry.filter(isDeclared).map(({ path }) => path))];
    return {
      is: "missing",
      target: { is: "undeclared", name: type.declaration.name + MEMBER_SEPARATOR + name, scopes },
    };
  }

  /** Notes that the verdict rests on a declaration. */
  pass({ path, declarations: [{ name, line }] }: Pick<DeclaredTarget, "path" | "declarations">): void {
    this.hops.push({ path, name, line, view: "inside" });
  }
}

/** A test may have shown that a `Sequence` is a list. */
function afterTest(value: Value): Value {
  const one = withoutNone(value);
  return one.is === "builtin" && one.isReadOnly ? { ...one, isReadOnly: undefined } : one;
}

function commonResult(signatures: readonly Signature[]): Reference | undefined {
  const [{ returns }] = signatures;
  return signatures.every((other) => isSameReference(returns, other.returns)) ? returns : undefined;
}

/** A method that is taken from its class wants the instance as its first argument. */
function unbound({ required, positional, names = [], takes, ...rest }: Signature): Signature {
  return {
    ...rest,
    required: required + 1,
    positional: positional + 1,
    names: ["self", ...names],
    takes: takes && [null, ...takes],
  };
}
