/** Judges one use of TypeScript or JavaScript: follows its steps, and then checks what it does with the value. */

import type { CallArguments, Signature, Use } from "../../../facts.ts";
import { displayName, type Reference } from "../../../reference.ts";
import type { DeclaredTarget, ResolvedTarget } from "../../../resolution.ts";
import { OPAQUE } from "../../../resolution.ts";
import type { UseFault, UseVerdict } from "../../../verdict.ts";
import { fits } from "../../../verdict.ts";
import type { Resolver } from "../../language.ts";
import { STEPS } from "../terms/notation.ts";
import { checksNull } from "../tsconfig.ts";
import { refusedPart } from "./assignability.ts";
import { findMissingCase, findMissingMember } from "./completeness.ts";
import { isClass, isTypeOnly } from "./declared-types.ts";
import { Evaluator } from "./evaluator.ts";
import { isAddedAtRunTime, isSuppressed, isTypeScript, mayHaveDefaults } from "./excuses.ts";
import { present, takeStep } from "./steps.ts";
import {
  type Callee,
  describeType,
  literalsOf,
  loosened,
  type MaybeScriptType,
  partsOf,
  type ScriptType,
  type TypeMember,
  type TypeScope,
} from "./types.ts";

/** Matches a name that goes on from another use. That use answers for the first name. */
const DERIVED = /[:(<{]/;

export function judgeJavaScript(resolver: Resolver, path: string, use: Use): UseVerdict {
  return new UseJudge(resolver, path, use).run();
}

class UseJudge {
  readonly #evaluator: Evaluator;
  readonly #scope: TypeScope;
  /** The last declaration that the name has reached. */
  #target: ResolvedTarget = OPAQUE;

  constructor(
    private readonly resolver: Resolver,
    private readonly path: string,
    private readonly use: Use,
  ) {
    this.#evaluator = new Evaluator(resolver);
    this.#scope = { path };
  }

  run(): UseVerdict {
    const { use, path } = this;
    const { hops } = this.#evaluator;
    const isClassClause = !!use.implementer?.name;
    const written = isClassClause && use.name ? { ...use, name: `${use.name}:` } : use;
    const asksValue = !!(use.call ?? use.given ?? use.cases ?? use.implementer);
    const named = isClassClause ? this.#evaluator.resolve(path, use.module, use.name) : undefined;
    const { type, steps, resolution = named } = this.#evaluator.start(written, this.#scope, asksValue);
    const target = resolution?.target;
    if (target && target.is !== "declared") {
      const isLost = target.is === "undeclared" || target.is === "nowhere";
      // What a lookup finds past a variable or a class is for the steps to judge.
      if (!isLost || !DERIVED.test(use.name + (target.is === "undeclared" ? target.name : "")))
        return { target, hops, fault: isLost ? { is: target.is } : undefined };
    }
    const head = hops.findLast(({ star }) => !star);
    const facts = target || !head ? undefined : this.resolver.files.facts(head.path);
    const declarations = facts?.declarations.filter(({ name, alias }) => name === head?.name && !alias) ?? [];
    if (target?.is === "declared") this.#target = target;
    else if (head && declarations.length > 0)
      this.#target = { is: "declared", path: head.path, declarations };
    const fault = this.#follow(type, steps, !!resolution);
    const isExcused = fault && isSuppressed(this.resolver.files, path, use);
    // Without a hop, a foreign method would be taken for one on a value of unknown type.
    if (this.#target.is === "opaque" && hops.length === 0)
      hops.push({ path, name: "", line: 1, view: "inside" });
    return { target: this.#target, hops, fault: isExcused ? undefined : fault };
  }

  readonly #isStrict = (): boolean => isTypeScript(this.path) && checksNull(this.resolver.files, this.path);

  /** `atVariable` is set while the steps are at a top-level variable, which another statement may have tested. */
  #follow(start: MaybeScriptType, steps: readonly string[], atVariable: boolean): UseFault | undefined {
    let type = start;
    let mayBeTested = atVariable;
    for (const [index, step] of steps.entries()) {
      if (step[0] === "(") mayBeTested = false;
      const before = mayBeTested ? loosened(type) : type;
      const result = takeStep(before, step);
      const isKey = steps[index - 1] === STEPS.literal;
      // Only the use of a literal's own key answers for that key.
      const isLast = index === steps.length - 1;
      if (result.lacking)
        return isKey && !(isLast && this.use.literal)
          ? undefined
          : this.#lacks(before, result.lacking, step, isKey);
      if (result.member?.declared) this.#target = result.member.declared;
      else if (!result.type && isLast && !result.member && this.#target.is === "declared")
        this.#target = { ...this.#target, partly: true };
      const hidden = result.member && !isKey && this.#hides(result.member);
      if (hidden) return hidden;
      if (result.nullish && this.#isStrict()) {
        const misuse = `adds a use of ${step} on a value that may now be ${describeType(result.nullish)}`;
        return { is: "refused", misuse, advice: `check the value before ${step} is read` };
      }
      type = result.type;
    }
    return this.#mannerFault(type);
  }

  #lacks(type: MaybeScriptType, lacking: ScriptType, name: string, isKey: boolean): UseFault | undefined {
    const home = lacking.is === "object" ? lacking.home : undefined;
    if (home) this.#target = { is: "undeclared", name: home.prefix + name, scopes: [home.path] };
    const paths = [
      this.path,
      ...this.#evaluator.hops.slice(-1).map(({ path }) => path),
      ...(home ? [home.path] : []),
    ];
    if (isAddedAtRunTime(this.resolver.files, paths, name)) return undefined;
    // The compiler lets a literal have any keys when its type has none, unless it is the attributes of an element.
    const isEmpty = partsOf(type).some((part) => part?.is === "object" && part.members().list.length === 0);
    if (isKey && isEmpty && !this.use.name.endsWith(`${STEPS.props}.${STEPS.literal}.${name}`))
      return undefined;
    const misuse = this.use.literal
      ? `adds a literal or pattern that names ${name}`
      : `adds a use of ${name}`;
    return {
      is: "refused",
      misuse,
      advice: `do without ${name}, which ${describeType(lacking)} lacks`,
      lost:
        lacking.is === "object" && (type?.is !== "union" || type.isLoose || present(type) === lacking)
          ? name
          : undefined,
    };
  }

  #hides({ name, declared }: TypeMember): UseFault | undefined {
    const access = declared?.declarations.every((one) => one.access) && declared.declarations[0].access;
    if (!declared || !access || declared.path === this.path || !isTypeScript(this.path)) return undefined;
    if (access === "protected" && this.resolver.files.mentions(this.path, "extends")) return undefined;
    return {
      is: "refused",
      misuse: `adds a use of ${name}, which is now ${access}`,
      advice: `do without ${name}, or make it public again`,
    };
  }

  #mannerFault(type: MaybeScriptType): UseFault | undefined {
    const { call, implementer, cases, given, typeArguments, name } = this.use;
    const miscounted = typeArguments !== undefined && this.#miscounts(typeArguments);
    if (miscounted) return miscounted;
    if (call) return this.#callFault(type, call);
    if (implementer) {
      const fault = findMissingMember(this.#evaluator, this.#scope, type, implementer, cases);
      const isElement = name.endsWith(STEPS.props);
      return fault && isElement && mayHaveDefaults(this.resolver.files, this.#evaluator.hops)
        ? undefined
        : fault;
    }
    if (cases) return findMissingCase(this.#evaluator, this.#scope, type, this.use, this.#isStrict);
    return given && this.#mismatch(type, given);
  }

  #miscounts(count: number): UseFault | undefined {
    const target = this.#target;
    if (target.is !== "declared" || target.partly) return undefined;
    const lastName = this.use.name.split(/[.:]/).at(-1) ?? "";
    const isReached = !DERIVED.test(this.use.name) || target.declarations[0].name.endsWith(`:${lastName}`);
    const candidates = target.declarations.filter((one) =>
      this.use.call ? one.signatures?.length || isClass(one) : isTypeOnly(one) || isClass(one),
    );
    const takes = (generics: readonly string[] = []): boolean =>
      count <= generics.length && count >= generics.filter((generic) => !generic.endsWith("?")).length;
    if (!isReached || candidates.length === 0 || candidates.some(({ generics }) => takes(generics)))
      return undefined;
    const symbol = displayName(candidates[0].name);
    const wanted = `${symbol}<${(candidates[0].generics ?? []).join(", ")}>`.replace(
      "<>",
      ", which has no type parameters",
    );
    return {
      is: "refused",
      misuse: `adds a use of it with ${count} type argument${count === 1 ? "" : "s"}`,
      advice: `make the type arguments fit ${wanted}`,
    };
  }

  #callFault(type: MaybeScriptType, call: CallArguments): UseFault | undefined {
    const value = present(type);
    if (value?.is === "primitive" && isTypeScript(this.path) && /^(string|number|boolean)$/.test(value.name))
      return {
        is: "refused",
        misuse: `adds a call of what is now a ${value.name}`,
        advice: "read it without calling it",
      };
    const callee = value?.is === "object" ? value.callee?.() : undefined;
    if (!callee) return undefined;
    const mismatchIn = (signature?: Signature): UseFault | undefined => {
      for (const [index, given] of (call.values ?? []).entries()) {
        const fault = given && this.#mismatch(callee.parameter(index, signature), given);
        if (fault) return fault;
      }
      return undefined;
    };
    if (!callee.signatures?.length) return callee.signatures ? undefined : mismatchIn();
    const fitting = callee.signatures.filter(
      (signature) => fits(signature, call) || this.#leavesOutVoid(callee, signature, call),
    );
    if (fitting.length === 0) return this.#misfit(callee.declared);
    const faults = fitting.map(mismatchIn);
    return faults.every(Boolean) ? faults[0] : undefined;
  }

  /** A parameter whose type turns out to be `void`, as a type argument may make it, can be left out. */
  #leavesOutVoid(callee: Callee, signature: Signature, { count }: CallArguments): boolean {
    if (count !== signature.required - 1) return false;
    const parts = partsOf(callee.parameter(count, signature));
    const isGeneric = /^[A-Z](?:[A-Z]\w*)?:$/.test(signature.takes?.[count]?.name ?? "");
    return parts.some((part) => (part ? part.is === "primitive" && part.name === "void" : isGeneric));
  }

  #misfit(callee: DeclaredTarget | undefined): UseFault {
    if (callee) return { is: "misfit", callee };
    return {
      is: "refused",
      misuse: "adds a call that no longer fits",
      advice: "make the call fit the new parameters",
    };
  }

  #mismatch(wanted: MaybeScriptType, value: Reference): UseFault | undefined {
    if (!wanted || wanted.is === "foreign") return undefined;
    const evaluated = this.#evaluator.evaluate(value, this.#scope);
    // Another statement may have tested a top-level variable.
    const given = /^[^:(]*(?:\.<\w+>:[^(]*)?$/.test(value.name) ? loosened(evaluated) : evaluated;
    const refused = refusedPart(wanted, given, this.#isStrict);
    if (!refused) {
      // A string that names a key relies on that key's declaration.
      const [literal] = literalsOf(given) ?? [];
      for (const part of literal ? partsOf(wanted) : [])
        if (part?.is === "primitive" && part.value === literal.value) part.key?.type();
      return undefined;
    }
    const [has, wants] = [describeType(refused), describeType(wanted)];
    const isCase =
      refused === given && refused.is === "primitive" && refused.name === "string" && value.name[0] === "'";
    const misuse = `adds code that gives ${has} where ${wants} is now wanted`;
    return {
      is: "refused",
      misuse,
      advice: `give ${wants} in place of ${has}`,
      lost: isCase ? refused.value : undefined,
    };
  }
}
