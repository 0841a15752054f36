/** Turns written types into types, and follows type arguments to supertypes and members. */
import type { Hop } from "../../../resolution.ts";
import { isPrimitive, type JavaTypeText, UNKNOWN_TYPE } from "../model.ts";
import {
  enclosing,
  hopsTo,
  type JavaClass,
  type JavaMember,
  type JavaScope,
  type JavaType,
  outerOf,
  typeOfClass,
} from "./classes.ts";
import { JavaTypeNames } from "./type-names.ts";

/** The type of each type parameter, by its name with the mark before it. */
export type JavaBindings = ReadonlyMap<string, JavaType | undefined>;

const UNBOUND: JavaBindings = new Map();

export class JavaTypes extends JavaTypeNames {
  /** The declarations that the check under way has rested on so far. */
  grounds: Hop[] = [];

  resolve(scope: JavaScope, text: JavaTypeText, bindings: JavaBindings = UNBOUND): JavaType | undefined {
    if (text === UNKNOWN_TYPE) return undefined;
    if (text[0] === "+" || text[0] === "-") {
      const type = this.resolve(scope, text.slice(1), bindings);
      const bound = text[0] === "+" ? "upper" : "lower";
      return type && (type.bound ?? bound) === bound ? { ...type, bound } : undefined;
    }
    if (text.endsWith("[]")) return { name: "[]", args: [this.resolve(scope, text.slice(0, -2), bindings)] };
    if (text[0] === "'" || text[0] === "^") return bindings.get(text);
    if (isPrimitive(text) || text === "null") return { name: text, args: [] };
    const [name, ...args] = splitType(text);
    const { type, hops } = this.find(scope, name);
    this.grounds.push(...hops);
    return type && args.length > 0
      ? { ...type, args: args.map((arg) => this.resolve(scope, arg, bindings)) }
      : type;
  }

  /** Resolves a type that is written in a body, where each type parameter stands for some subtype of its bound. */
  inBody(scope: JavaScope, text: JavaTypeText): JavaType | undefined {
    if (!text.includes("'")) return this.resolve(scope, text);
    const around = enclosing(scope.owner).reverse();
    return this.resolve(
      scope,
      text,
      new Map(around.flatMap((owner) => [...bindingsOf(this.thisType(owner))])),
    );
  }

  thisType(owner: JavaClass): JavaType {
    const scope = { file: owner.file, owner };
    return typeOfClass(
      owner,
      owner.traits.parameters?.map(([, bound]) => this.resolve(scope, `+${bound}`)),
    );
  }

  /** Returns a type's direct supertypes, with their type arguments. */
  basesOf(type: JavaType): (JavaType | undefined)[] {
    const { declared } = type;
    if (!declared) return [];
    const scope = { file: declared.file, owner: outerOf(declared) };
    const isRaw = type.args.length === 0 && !!declared.traits.parameters?.length;
    return declared.traits.bases.map((written) => {
      const base = this.resolve(scope, written, bindingsOf(type));
      return base && isRaw ? { ...base, args: [] } : base;
    });
  }

  /** Returns the supertype of `type` that has the qualified name `name`. */
  asSuper(type: JavaType, name: string): JavaType | undefined {
    const seen = new Set<string>();
    for (let next: JavaType | undefined = type; next && !seen.has(next.name); ) {
      if (next.name === name) return next;
      seen.add(next.name);
      next = this.basesOf(next).find((base) => base && this.inherits(base, name));
    }
    return undefined;
  }

  /** Whether a type is known to be the class `name`, or a subtype of it. */
  inherits({ name: own, declared }: JavaType, name: string): boolean {
    if (own === name || !declared) return own === name;
    const { classes, outside } = this.lineage(declared);
    return classes.some(({ qualified }) => qualified === name) || outside.some((base) => base.name === name);
  }

  /** Resolves a type in the declaration of a member, as it is for the receiver `on`. */
  inMember(
    member: JavaMember,
    on: JavaType | undefined,
    text: JavaTypeText,
    inferred = UNBOUND,
  ): JavaType | undefined {
    const { owner } = member;
    const seenAs = on && text.includes("'") ? this.asSuper(on, owner.qualified) : undefined;
    const bindings = seenAs ? new Map([...bindingsOf(seenAs), ...inferred]) : inferred;
    const type = this.resolve({ file: owner.file, owner }, text, bindings);
    // The members of a raw type lose their type arguments.
    const isRaw = on?.args.length === 0 && !!on.declared?.traits.parameters?.length;
    return type && isRaw && type.name !== "[]" ? { ...type, args: [] } : type;
  }

  /** Adds a class and its supertypes to the grounds. */
  restOn(declared: JavaClass | undefined): void {
    if (declared) this.grounds.push(...this.lineage(declared).classes.flatMap(hopsTo));
  }
}

export function bindingsOf({ declared, args }: JavaType): JavaBindings {
  return new Map(declared?.traits.parameters?.map(([name], index) => [`'${name}`, args[index]]));
}

/** Returns a type's name, and then its type arguments. */
export function splitType(text: JavaTypeText): string[] {
  const open = text.indexOf("<");
  if (open < 0) return [text];
  const parts = [text.slice(0, open)];
  for (let [at, start, depth] = [open + 1, open + 1, 0]; at < text.length; at++) {
    if (depth === 0 && (text[at] === "," || text[at] === ">")) {
      parts.push(text.slice(start, at));
      start = at + 1;
    } else depth += text[at] === "<" ? 1 : text[at] === ">" ? -1 : 0;
  }
  return parts;
}
