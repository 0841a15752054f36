/** Gives the type of an expression, as far as written types tell it. */
import type { JavaCall, JavaName, JavaReference, JavaTypeText, JavaValue } from "../model.ts";
import { promoted } from "./assignability.ts";
import {
  constructorsOf,
  enclosing,
  FROM_LIBRARY,
  has,
  hopsTo,
  isInterface,
  type JavaClass,
  type JavaMember,
  type JavaType,
} from "./classes.ts";
import { type JavaCandidates, type JavaPlace, membersInScope, membersOf } from "./members.ts";
import { applicable, holdsOwnType, likeliest, parameterAt, resultOf } from "./overloads.ts";
import { lambdaMethods } from "./signatures.ts";
import type { JavaTypeName } from "./type-names.ts";
import { bindingsOf, type JavaTypes } from "./types.ts";

/** The methods of the commonest functional interfaces of the JDK that give a result. */
const JDK_LAMBDA_METHODS = ["apply", "applyAsInt", "applyAsLong", "call", "compare", "get", "test"];

/** What an expression or a name stands for: a value of `type`, the type itself, or a package. */
export interface JavaMeaning {
  readonly type?: JavaType;
  readonly isType?: boolean;
  readonly package?: string;
}

/** The two ways to read a name. A field hides a type. */
export interface JavaReadings {
  readonly on?: JavaMeaning;
  readonly fields?: JavaCandidates;
  readonly named?: JavaTypeName;
}

export class JavaValues {
  constructor(
    readonly types: JavaTypes,
    readonly place: JavaPlace,
  ) {}

  typeOf(value: JavaValue): JavaType | undefined {
    const { type, isType } = this.meaningOf(value);
    return isType ? undefined : type;
  }

  meaningOf(value: JavaValue): JavaMeaning {
    if (value === null) return {};
    if (typeof value === "string") return { type: this.types.inBody(this.place, value) };
    switch (value.is) {
      case "name":
        return this.#name(value);
      case "call":
        return { type: this.#result(value) };
      case "this":
      case "super":
        return { type: this.#self(value.is, value.type) };
      case "element":
        return { type: this.#element(this.typeOf(value.on)) };
      case "arithmetic":
        return { type: promoted([this.typeOf(value.on), this.typeOf(value.other)]) };
      case "lambda":
        return {
          type: { name: "lambda", args: [], counts: value.count === undefined ? undefined : [value.count] },
        };
      case "reference":
        return { type: { name: "lambda", args: [], counts: this.#countsOf(value) } };
      case "parameter":
        return { type: this.#parameter(value.on, value.position, value.index) };
      case "returned":
        return { type: this.#returned(value.on, value.position) };
      case "thrown":
        return {
          type: this.#allowsNothingChecked(value.on) ? this.typeOf("java.lang.RuntimeException") : undefined,
        };
      case "captured":
        return { type: this.#captured(value.name, value.on, value.from) };
    }
  }

  /** Returns the members that a receiver has under a name, if its class is known. */
  membersOn({ type, isType }: JavaMeaning, kind: JavaMember["is"], name: string): JavaCandidates | undefined {
    if (!type?.declared || type.bound === "lower") return undefined;
    const found = membersOf(this.types, this.place, { ...type, declared: type.declared }, kind, name);
    if (found.members.length === 0) this.types.restOn(type.declared);
    return isType ? { ...found, receiver: undefined, needsStatic: true } : found;
  }

  /** Returns a call's receiver, if it has one, and the methods of the call's name. */
  methodsOf({ on: receiver, name }: JavaCall): { on?: JavaMeaning; methods?: JavaCandidates } {
    if (receiver === undefined) return { methods: membersInScope(this.types, this.place, "method", name) };
    const on = this.meaningOf(receiver);
    return { on, methods: this.membersOn(on, "method", name) };
  }

  readingsOf({ on: receiver, name }: JavaName): JavaReadings {
    const { types, place } = this;
    if (receiver === undefined) {
      const fields = membersInScope(types, place, "field", name);
      return {
        fields,
        named: fields.members.length > 0 || fields.isImported ? undefined : types.find(place, name),
      };
    }
    const on = this.meaningOf(receiver);
    if (on.package !== undefined)
      return {
        on,
        named: /^\p{Lu}.*\p{Ll}/u.test(name)
          ? types.qualified(place.file, `${on.package}.${name}`)
          : undefined,
      };
    const fields = this.membersOn(on, "field", name);
    const owner = on.isType && on.type?.declared;
    const isField = fields?.members.some((field) => field.owner.file);
    return { on, fields, named: owner && !isField ? types.member(owner, name) : undefined };
  }

  #name(value: JavaName): JavaMeaning {
    const { types } = this;
    const { on, fields, named } = this.readingsOf(value);
    if (named?.type && (!named.missing || named.missing.package !== undefined)) {
      types.grounds.push(...named.hops);
      return { type: named.type, isType: true };
    }
    const field = fields?.members.at(0);
    if (field) {
      types.grounds.push(...hopsTo(field));
      return { type: field.owner.file ? types.inMember(field, fields?.receiver, field.type) : FROM_LIBRARY };
    }
    if (on?.package !== undefined) return { package: `${on.package}.${value.name}` };
    if (on?.type?.name === "[]")
      return { type: value.name === "length" ? { name: "int", args: [] } : undefined };
    if (on) return { type: on.type && !holdsOwnType([on.type]) ? FROM_LIBRARY : undefined };
    const isLibrarys = fields?.isImported || fields?.doubts.length || named?.doubts?.length;
    if (/^(java|javax|com|org)$/.test(value.name)) return { package: value.name };
    return isLibrarys ? { type: FROM_LIBRARY } : /^\p{Ll}/u.test(value.name) ? { package: value.name } : {};
  }

  #result(call: JavaCall): JavaType | undefined {
    const { types } = this;
    const { on, methods } = this.methodsOf(call);
    if (on && !on.type) return undefined;
    if (!methods?.members.length) {
      const isLibrarys = methods ? methods.doubts.length > 0 : !holdsOwnType(on?.type?.args ?? []);
      return isLibrarys ? FROM_LIBRARY : undefined;
    }
    const args = call.args.map((argument) => this.typeOf(argument));
    const { members, receiver, doubts } = methods;
    const chosen = likeliest(types, applicable(types, members, receiver, args), receiver, args);
    // A library's class may have a better overload, or override the JDK's method with a narrower result.
    if (doubts.length > 0 && chosen.some(({ owner }) => !owner.file)) return undefined;
    types.grounds.push(...chosen.flatMap(hopsTo));
    return resultOf(types, chosen, receiver, args);
  }

  /** Returns each number of parameters that a method reference can have. */
  #countsOf({ on, name }: JavaReference): number[] | undefined {
    const { type, isType } = this.meaningOf(on);
    const declared = type?.declared;
    const found = name === "new" ? undefined : this.membersOn({ type }, "method", name);
    const constructors = declared?.file && !declared.traits.generated ? constructorsOf(declared) : [];
    const methods = name === "new" ? constructors : found?.doubts.length ? [] : (found?.members ?? []);
    if (methods.length === 0 || methods.some((method) => !method.takes || has(method, "varargs")))
      return undefined;
    this.types.grounds.push(...methods.flatMap(hopsTo));
    return methods.map((method) => (method.takes?.length ?? 0) + (isType && !has(method, "static") ? 1 : 0));
  }

  #self(keyword: "this" | "super", written: string | undefined): JavaType | undefined {
    const { types, place } = this;
    const owner = written === undefined ? place.owner : types.resolve(place, written)?.declared;
    if (!owner) return undefined;
    const type = types.thisType(owner);
    if (keyword === "this") return type;
    return isInterface(owner)
      ? place.owner && types.asSuper(types.thisType(place.owner), owner.qualified)
      : types.basesOf(type)[0];
  }

  #element(type: JavaType | undefined): JavaType | undefined {
    return (type?.name === "[]" ? type : type && this.types.asSuper(type, "java.lang.Iterable"))?.args[0];
  }

  /** Returns the type that a call wants of the lambda at `position`, if all its overloads agree. */
  #callback(call: JavaCall, position: number): JavaType | undefined {
    const { types } = this;
    const { methods } = this.methodsOf(call);
    if (!methods || methods.doubts.length > 0) return undefined;
    const taking = methods.members.filter((method) => !method.takes || parameterAt(method, position));
    const [method, ...others] = likeliest(types, taking, methods.receiver, []);
    const text = method?.takes ? parameterAt(method, position) : method?.callback;
    if (!text || others.some((other) => parameterAt(other, position) !== text)) return undefined;
    types.grounds.push(...hopsTo(method));
    return types.inMember(method, methods.receiver, text);
  }

  #returned(target: JavaCall | JavaTypeText, position: number): JavaType | undefined {
    const { types } = this;
    const callback = typeof target === "string" ? this.typeOf(target) : this.#callback(target, position);
    const declared = callback?.declared;
    if (!declared || !isInterface(declared)) return undefined;
    const [method, second] = declared.file
      ? (lambdaMethods(types, declared) ?? [])
      : JDK_LAMBDA_METHODS.flatMap((name) => declared.members.get(name) ?? []);
    if (!method || second || method.type === "void") return undefined;
    types.grounds.push(...hopsTo(method));
    return types.inMember(method, callback, method.type);
  }

  #parameter(call: JavaCall, position: number, index: number): JavaType | undefined {
    const callback = this.#callback(call, position);
    if (!callback?.declared) return undefined;
    // The parameter of a `Consumer<? super T>` has the type `T`.
    const args = callback.args.map((arg) => (arg?.bound === "lower" ? { ...arg, bound: undefined } : arg));
    return this.#lambdaParameter({ ...callback, args }, callback.declared, index);
  }

  /** Whether a lambda is sure to be a `Runnable`, or one of `java.util.function`. The JDK's callbacks are of those. */
  #allowsNothingChecked(target: JavaCall | JavaTypeText): boolean {
    if (typeof target === "string")
      return /^java\.(lang\.Runnable$|util\.function\.)/.test(this.typeOf(target)?.declared?.qualified ?? "");
    const { members = [], doubts = [] } = this.methodsOf(target).methods ?? {};
    return members.length > 0 && doubts.length === 0 && members.every(({ callback }) => callback);
  }

  #lambdaParameter(callback: JavaType, declared: JavaClass, index: number): JavaType | undefined {
    const { types } = this;
    const inJdk = declared.traits.lambda?.[index];
    if (inJdk) return types.resolve({}, inJdk, bindingsOf(callback));
    const [method, second] = (declared.file && lambdaMethods(types, declared)) ?? [];
    const text = second ? undefined : method?.takes?.[index];
    if (text) types.grounds.push(...hopsTo(method));
    return text ? types.inMember(method, callback, text) : undefined;
  }

  #captured(name: string, value: JavaValue, from: string): JavaType | undefined {
    const { types, place } = this;
    const around = enclosing(place.owner);
    const home = around.findIndex((owner) => owner.name === from);
    const isHidden = around
      .slice(0, home)
      .some((declared) => this.membersOn({ type: types.thisType(declared) }, "field", name)?.members.length);
    return home < 0 || isHidden
      ? undefined
      : new JavaValues(types, { file: place.file, owner: around[home] }).typeOf(value);
  }
}
