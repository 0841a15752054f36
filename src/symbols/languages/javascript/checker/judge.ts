/** Judges one use of TypeScript or JavaScript: follows its steps, and then checks what it does with the value. */

import type { Use } from "../../../facts.ts";
import { displayName, REASSIGNED } from "../../../reference.ts";
import type { ResolvedTarget } from "../../../resolution.ts";
import { OPAQUE } from "../../../resolution.ts";
import type { UseFault, UseVerdict } from "../../../verdict.ts";

import type { Resolver } from "../../language.ts";
import { STEPS } from "../terms/notation.ts";
import { traitsOf } from "../traits.ts";
import { isFunction } from "./assignability.ts";
import { findCallFault, findMismatch, type UseSite } from "./calls.ts";
import { findMissingCase, findMissingMember, findWrongAssertion } from "./completeness.ts";
import { isClass, isTypeOnly } from "./declared-types.ts";
import { Evaluator, MATCH_EVALUATIONS_MAX, stepsOf } from "./evaluator.ts";
import {
  callsOwnGlobal,
  followsGuard,
  isAddedAtRunTime,
  isSuppressed,
  isTypeScript,
  mayBeInSubclass,
  mayBeNarrowed,
  mayHaveDefaults,
} from "./excuses.ts";
import { findWrongMeaning } from "./meanings.ts";
import { findWrongIteration, findWrongOperand } from "./operands.ts";
import { judgeReassignment } from "./reassignments.ts";
import { present, takeStep } from "./steps.ts";
import {
  type Collection,
  describeType,
  isPromise,
  loosened,
  type MaybeScriptType,
  partsOf,
  type ScriptType,
  type TypeMember,
} from "./types.ts";

/** Matches a name that goes on from another use. That use answers for the first name. */
const DERIVED = /[:(<{]/;
/** Matches the steps that lead to a local, an argument or a literal. The use that ends there answers for them. */
const STEPS_OF_EARLIER_USE = /^.*(?::|\(\d+\)|\{\})/;

export function judgeJavaScript(resolver: Resolver, path: string, use: Use): UseVerdict {
  if (use.name.endsWith(REASSIGNED)) return judgeReassignment(resolver.files, path, use);
  return new UseJudge(resolver, path, use).run();
}

class UseJudge {
  readonly #evaluator: Evaluator;
  readonly #site: UseSite;
  /** The last declaration that the name has reached. */
  #target: ResolvedTarget = OPAQUE;
  /** These two are passed on to the verdict. */
  #isUntyped = false;
  #mayHaveMore = false;

  constructor(
    private readonly resolver: Resolver,
    private readonly path: string,
    private readonly use: Use,
  ) {
    this.#evaluator = Evaluator.begin(resolver, use.into && MATCH_EVALUATIONS_MAX);
    const isStrict = (): boolean => this.#evaluator.isStrict(path);
    this.#site = { evaluator: this.#evaluator, scope: { path }, use, isStrict };
  }

  run(): UseVerdict {
    const { use, path } = this;
    const { hops } = this.#evaluator;
    const isClassClause = !!use.implementer?.name;
    const written = isClassClause && use.name ? { ...use, name: `${use.name}:` } : use;
    const asksValue = !!(use.call ?? use.given ?? use.cases ?? use.implementer);
    const named = isClassClause ? this.#evaluator.resolve(path, use.module, use.name) : undefined;
    const { type, steps, resolution = named } = this.#evaluator.start(written, this.#site.scope, asksValue);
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
    const found =
      findWrongMeaning(this.resolver.files, path, use, resolution) ?? this.#follow(type, steps, !!resolution);
    const fault: UseFault | undefined = found?.is === "refused" ? { ...found, seesLocals: true } : found;
    // A local variable may have the name of a namespace, and does not hide it from a type.
    const isShadowed = use.typeArguments !== undefined && !use.call && DERIVED.test(use.name);
    const { files } = this.resolver;
    const isExcused =
      fault &&
      (isShadowed ||
        isSuppressed(files, path, use) ||
        mayBeNarrowed(files, use, [path, ...hops.map((hop) => hop.path)]) ||
        callsOwnGlobal(files, path, use) ||
        (fault.is === "refused" && followsGuard(this.resolver, path, use)));
    // Without a hop, a foreign method would be taken for one on a value of unknown type.
    if (this.#target.is === "opaque" && hops.length === 0)
      hops.push({ path, name: "", line: 1, view: "inside" });
    return {
      target: this.#target,
      hops,
      fault: isExcused ? undefined : fault,
      isUntyped: this.#isUntyped,
      mayHaveMore: this.#mayHaveMore,
    };
  }

  /** `atVariable` is set while the steps are at a top-level variable, which another statement may have tested. */
  #follow(start: MaybeScriptType, steps: readonly string[], atVariable: boolean): UseFault | undefined {
    let type = start;
    let mayBeTested = atVariable;
    let member: TypeMember | undefined;
    const isOwn = (index: number): boolean =>
      index >= steps.length - stepsOf(this.use.name.replace(STEPS_OF_EARLIER_USE, "")).length;
    for (const [index, step] of steps.entries()) {
      if (step === STEPS.assigned) return member && this.#protects(member);
      if (step[0] === "(") mayBeTested = false;
      const before = mayBeTested ? loosened(type) : type;
      if (step === STEPS.iterated) return findWrongIteration(this.#site, before);
      if (step === STEPS.operand) return findWrongOperand(this.#site, before);
      if (step === STEPS.indexed && isKeyed(before) && this.#site.isStrict())
        return {
          is: "refused",
          misuse: `adds an index into what is now a ${before.name}`,
          advice: `use the methods of the ${before.name}`,
        };
      this.#isUntyped = !before || (before.is === "foreign" && !!before.isAny);
      const result = takeStep(before, step);
      const isKey = steps[index - 1] === STEPS.literal;
      // Only the use of a literal's own key answers for that key.
      const isLast = index === steps.length - 1;
      if (result.lacking)
        return !isOwn(index) || (isKey && !(isLast && this.use.literal))
          ? undefined
          : this.#lacks(before, result.lacking, step, isKey);
      if (result.member?.declared) this.#target = result.member.declared;
      else if (!result.type && isLast && !result.member && this.#target.is === "declared")
        this.#target = { ...this.#target, partly: true };
      if (result.member && isAbstractOnSuper(result.member, steps.slice(0, index)))
        return {
          is: "refused",
          misuse: `adds a use of super.${step}, which is now abstract`,
          advice: `do without super.${step}`,
        };
      const hidden = result.member && !isKey && this.#hides(result.member);
      if (hidden && isOwn(index)) return hidden;
      if (result.nullish && isOwn(index) && this.#site.isStrict()) {
        const misuse = `adds a use of ${step} on a value that may now be ${describeType(result.nullish)}`;
        return { is: "refused", misuse, advice: `check the value before ${step} is read` };
      }
      if (result.useless && isOwn(index) && isTypeScript(this.path)) {
        const misuse = `adds a use of ${step} on a value that is now ${describeType(result.useless)}`;
        return { is: "refused", misuse, advice: `do without ${step}, or find out the value's type first` };
      }
      ({ type, member } = result);
    }
    return this.#mannerFault(mayBeTested && this.use.call ? loosened(type) : type);
  }

  #lacks(type: MaybeScriptType, lacking: ScriptType, name: string, isKey: boolean): UseFault | undefined {
    const home = lacking.is === "object" ? lacking.home : undefined;
    // A test in plain JavaScript may call the methods that a mock adds to a function.
    if (isFunction(lacking) && !isTypeScript(this.path)) return undefined;
    // Only TypeScript can declare a type that is looser than its values. Chai adds `should` to every object.
    const isDeclared = lacking.is === "object" && this.#evaluator.hops.some(({ path }) => isTypeScript(path));
    this.#mayHaveMore = name === "should" || (isDeclared && !isTypeScript(this.path));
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
    if (isPromise(lacking) && !isKey)
      return {
        is: "refused",
        misuse: `adds a use of ${name} on what is now a promise`,
        advice: `await the value before ${name} is read`,
        lacking: name,
      };
    const misuse = this.use.literal
      ? `adds a literal or pattern that names ${name}`
      : `adds a use of ${name}`;
    return {
      is: "refused",
      misuse,
      advice: `do without ${name}, which ${describeType(lacking)} lacks`,
      lacking: name,
      lost:
        lacking.is === "object" && (type?.is !== "union" || type.isLoose || present(type) === lacking)
          ? name
          : undefined,
    };
  }

  #hides({ name, declared }: TypeMember): UseFault | undefined {
    const access = declared?.declarations.every((one) => one.access) && declared.declarations[0].access;
    if (!declared || !access || declared.path === this.path || !isTypeScript(this.path)) return undefined;
    if (access === "protected" && mayBeInSubclass(this.resolver.files, this.path, this.use, name))
      return undefined;
    return {
      is: "refused",
      misuse: `adds a use of ${name}, which is now ${access}`,
      advice: `do without ${name}, or make it public again`,
    };
  }

  #protects({ name, declared }: TypeMember): UseFault | undefined {
    if (!declared?.declarations.every((one) => traitsOf(one).isReadonly)) return undefined;
    return {
      is: "refused",
      misuse: `adds an assignment to ${name}, which is now read-only`,
      advice: `leave ${name} as it is, or make it writable again`,
    };
  }

  #mannerFault(type: MaybeScriptType): UseFault | undefined {
    const { call, implementer, cases, given, typeArguments, name } = this.use;
    const miscounted = typeArguments !== undefined && this.#miscounts(typeArguments);
    if (miscounted) return miscounted;
    if (call) return findCallFault(this.#site, type, call);
    if (implementer && name.endsWith(STEPS.asserted)) return findWrongAssertion(type, implementer);
    if (implementer) {
      const fault = findMissingMember(this.#evaluator, this.#site.scope, type, implementer, this.use);
      const isElement = name.endsWith(STEPS.props);
      return fault && isElement && mayHaveDefaults(this.resolver.files, this.#evaluator.hops)
        ? undefined
        : fault;
    }
    if (cases) return findMissingCase(this.#evaluator, this.#site.scope, type, this.use, this.#site.isStrict);
    return given && findMismatch(this.#site, type, given);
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
}

/** `before` are the steps that lead to the member's owner. */
function isAbstractOnSuper({ declared }: TypeMember, before: readonly string[]): boolean {
  return (
    !!declared?.declarations.every((one) => one.abstract) &&
    before.includes(STEPS.base) &&
    before.every((step) => /^[<!]/.test(step))
  );
}

/** Whether a value is a `Map` or a `Set`, whose entries no index reaches. */
function isKeyed(type: MaybeScriptType): type is Collection {
  return type?.is === "collection" && (type.name === "Map" || type.name === "Set");
}
