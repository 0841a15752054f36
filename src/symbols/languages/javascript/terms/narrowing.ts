/**
 * Remembers what the code so far has tested. The compiler narrows a value's type after a test. Where that narrowing
 * ends is not worked out: it counts until the end of the function, which can only hide a fault.
 */
import type * as Babel from "@babel/types";
import { getOrInsert } from "../../../../util/collections.ts";
import type { Fragment } from "../../../extraction/fragment.ts";
import { firstName, type Reference } from "../../../reference.ts";
import { dottedName, isFunction, startOf, unwrapped } from "../syntax.ts";
import { STEPS } from "./notation.ts";

/** Each mark leaves less known of a value than those before it. */
const MARKS = [STEPS.tested, STEPS.asked, STEPS.guarded] as const;
type Mark = (typeof MARKS)[number];

/** The names that type guards and assertions have by custom. */
const GUARD =
  /(?:^|[._#])(?:\$?is|[hH]as[A-Z]|are[A-Z]|assert|expect[A-Z]|ensure|check|validate|must|invariant)[^.]*$|Is[A-Z]|[gG]uard/;

/** The offsets at which some code starts and ends. */
export type CodeSpan = readonly [start: number, end: number];

export class Narrowing {
  readonly #marks = new Map<string, Mark>();
  /** The names whose class is known in some span. */
  readonly #instances = new Map<string, { readonly value: Reference; readonly span: CodeSpan }>();
  /** The names that may have been tested by a type guard, which can add members to their types. */
  readonly #extended = new Set<string>();
  /** The first values of the constants that may stand for a test. */
  readonly #tests = new Map<string, Babel.Node>();
  /** Set once a value such as `list[0].shape` has been tested. Which one that was is not remembered. */
  #elementMark: Mark | undefined;
  /** For each dotted name, the values that it has been compared with. */
  readonly compared = new Map<string, Babel.Node[]>();

  /** The node at which each of those names was last compared. */
  readonly subjects = new Map<string, Babel.Node>();

  /** `outer` belongs to the enclosing function, whose tests also hold in this one. */
  constructor(private readonly outer?: Narrowing) {}

  /** Whether a type guard has tested the name, or what holds it. */
  isGuarded(name: string | undefined): boolean {
    return [name, name?.replace(/\.[^.]*$/, "")].some((one) => this.markOf(one) === STEPS.guarded);
  }

  markOf(name: string | undefined): Mark | undefined {
    return name === undefined ? undefined : (this.#marks.get(name) ?? this.outer?.markOf(name));
  }

  /** Returns the mark of a name, or of a chain of members with a computed key in it. */
  markAt(node: Babel.Node): Mark | undefined {
    if (!hasComputedKey(node)) return this.markOf(dottedName(node));
    return this.#elementMark ?? this.outer?.markAt(node);
  }

  /** Returns the value of a name where a test has shown its type. */
  instanceAt(node: Babel.Node): Reference | undefined {
    const instance = this.#instances.size > 0 ? this.#instances.get(dottedName(node) ?? "") : undefined;
    return instance && startOf(node) >= instance.span[0] && startOf(node) < instance.span[1]
      ? instance.value
      : undefined;
  }

  assume(name: string, value: Reference, span: CodeSpan): void {
    if (!this.#isExtended(name)) this.#instances.set(name, { value, span });
  }

  /** Notes that a name is declared anew or tested again, so that its class and those of its members are no longer known. */
  forget(name: string | undefined): void {
    if (this.#instances.size === 0) return;
    for (const known of this.#instances.keys())
      if (`${known}.`.startsWith(`${name}.`)) this.#instances.delete(known);
  }

  get isEmpty(): boolean {
    return this.#marks.size === 0 && !this.#elementMark && (this.outer?.isEmpty ?? true);
  }

  /** Notes that an expression is used as a condition, or is assigned. */
  test(written: Babel.Node | null | undefined): void {
    const node = written && unwrapped(written);
    if (node?.type === "LogicalExpression") this.test(node.right);
    else if (node?.type === "CallExpression" || node?.type === "OptionalCallExpression") this.#call(node);
    else if (node) this.#mark(node, STEPS.tested);
  }

  /** Notes a constant such as `const name = user?.name`. A test of it is also a test of its first value. */
  alias(name: string, value: Babel.Node): void {
    if (value.type === "OptionalMemberExpression" || value.type === "OptionalCallExpression")
      this.#tests.set(name, value);
  }

  /** Notes what a call of a type guard or an assertion may narrow, wherever its result goes. */
  assertion(node: Babel.Node): void {
    if (node.type !== "CallExpression" || !isNamedAsGuard(dottedName(node.callee))) return;
    this.#call(node);
    for (const argument of node.arguments) {
      this.test(argument);
      if (argument.type === "BinaryExpression") this.#extend(argument.left);
    }
  }

  /** Returns the facts of a statement that was extracted on its own, as the tests before it make them. */
  applyTo(fragment: Fragment): Fragment {
    if (this.isEmpty) return fragment;
    const uses = fragment.uses.map((use) => {
      const first = firstName(use.name);
      const isRead = use.name[first.length] === "." || (use.name === first && !!use.call);
      const mark = use.module === undefined && isRead && this.markOf(first);
      return mark ? { ...use, name: `${first}.${mark}${use.name.slice(first.length)}` } : use;
    });
    return { ...fragment, uses };
  }

  /** Notes the values that the question marks in an optional chain test. */
  chain(node: Babel.Node): void {
    if (node.type === "OptionalMemberExpression") {
      if (node.optional) this.#mark(node.object, STEPS.tested);
      this.chain(node.object);
    } else if (node.type === "OptionalCallExpression") this.chain(node.callee);
  }

  guard(node: Babel.Node): void {
    this.#mark(node, STEPS.guarded);
  }

  /** Notes a test with `instanceof`. It tells the class, unless an earlier test still holds. */
  guardByClass(node: Babel.Node): void {
    const name = dottedName(unwrapped(node)) ?? "";
    const wasExtended = this.#extended.has(name) || !!this.instanceAt(node);
    this.guard(node);
    if (!wasExtended) this.#extended.delete(name);
  }

  compare(subject: Babel.Node, value: Babel.Node): void {
    const name = dottedName(unwrapped(subject));
    if (name !== undefined) {
      getOrInsert(this.compared, name, () => []).push(value);
      this.subjects.set(name, subject);
    }
    if (subject.type === "MemberExpression" && name?.endsWith(".constructor")) this.#extend(subject.object);
    if (subject.type === "UnaryExpression" && subject.operator === "typeof") this.guard(subject.argument);
    else this.test(subject);
  }

  /** Notes that a test may have given a value a type which its class does not tell. */
  #extend(node: Babel.Node): void {
    const name = dottedName(unwrapped(node));
    if (name === undefined) return;
    this.#extended.add(name);
    this.forget(name);
  }

  #isExtended(name: string): boolean {
    return this.#extended.has(name) || (!!this.outer && this.outer.#isExtended(name));
  }

  #call({ type, callee, arguments: values }: Babel.CallExpression | Babel.OptionalCallExpression): void {
    const mark = isNamedAsGuard(dottedName(callee)) ? STEPS.guarded : STEPS.tested;
    for (const value of values) {
      this.#mark(value, mark);
      this.#extend(value);
    }
    if ("object" in callee) {
      this.#extend(callee.object);
      this.#mark(callee.object, mark === STEPS.guarded ? STEPS.asked : mark);
      if (dottedName(callee)?.endsWith(".every") && mayBeGuard(values[0])) this.guard(callee.object);
    }
    if (type === "OptionalCallExpression") this.#mark(callee, STEPS.tested);
  }

  /** Marks a name. What holds it is narrowed too, as `shape` is by a test of `shape.kind`. */
  #mark(written: Babel.Node, mark: Mark): void {
    const node = unwrapped(written);
    const name = dottedName(node) ?? quotedMemberName(node);
    if (name !== undefined && MARKS.indexOf(this.markOf(name) ?? mark) <= MARKS.indexOf(mark))
      this.#marks.set(name, mark);
    if (mark !== STEPS.tested) this.#extend(node);
    const aliased = node.type === "Identifier" && this.#tests.get(node.name);
    if (aliased && this.#tests.delete(node.name)) this.test(aliased);
    if (node.type === "MemberExpression" || node.type === "OptionalMemberExpression") {
      if (hasComputedKey(node) && this.markAt(node) !== STEPS.guarded) this.#elementMark = mark;
      this.#mark(node.object, STEPS.tested);
    } else if (node.type === "OptionalCallExpression") this.#mark(node.callee, STEPS.tested);
    else if (node.type === "AssignmentExpression") this.#mark(node.left, mark);
  }
}

export function isNamedAsGuard(name: string | undefined): boolean {
  return GUARD.test(name ?? "");
}

/** Whether a callback may be a type guard, which gives the elements that it lets through another type. */
export function mayBeGuard(node: Babel.Node | undefined): boolean {
  if (node?.type === "TSAsExpression") return true;
  if (!node || !isFunction(node)) return !!node && isNamedAsPredicate(node);
  const { returnType, body } = node;
  if (returnType?.type === "TSTypeAnnotation") return returnType.typeAnnotation.type === "TSTypePredicate";
  // The compiler infers that a function is a guard when all that it does is to test its parameter.
  if (body.type === "CallExpression")
    return isNamedAsPredicate(body.callee) && body.arguments[0]?.type === "Identifier";
  if (body.type !== "BinaryExpression") return false;
  const { left, operator } = body;
  return (
    operator === "instanceof" ||
    (left.type === "UnaryExpression" && left.operator === "typeof" && left.argument.type === "Identifier")
  );
}

function isNamedAsPredicate(node: Babel.Node): boolean {
  return /(^|\.)is[A-Z]\w*$/.test(dottedName(node) ?? "");
}

function hasComputedKey(written: Babel.Node): boolean {
  const node = unwrapped(written);
  const isMember = node.type === "MemberExpression" || node.type === "OptionalMemberExpression";
  return isMember && (node.computed || hasComputedKey(node.object));
}

/** Returns `a.b` for `a["b"]`, since a test of either narrows both. */
function quotedMemberName(node: Babel.Node): string | undefined {
  if (!("property" in node && "object" in node) || node.property.type !== "StringLiteral") return undefined;
  const holder = dottedName(node.object) ?? quotedMemberName(node.object);
  return holder && `${holder}.${node.property.value}`;
}
