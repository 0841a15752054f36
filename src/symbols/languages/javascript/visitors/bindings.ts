/** Binds the names that functions, parameters and destructuring patterns introduce. */

import type * as Babel from "@babel/types";
import { type LexicalScope, REPEATABLE } from "../../../extraction/fact-recorder.ts";
import type { NameClaim } from "../../../extraction/fragment.ts";
import { CALL, joinNames, type MaybeReference, type Reference } from "../../../reference.ts";
import { CLAIMS } from "../declaration-merging.ts";
import { dottedName, endOf, keyName, startOf } from "../syntax.ts";
import { inferredResult } from "../terms/inferred-types.ts";
import { Narrowing } from "../terms/narrowing.ts";
import { isPlainKey, STEPS, typed } from "../terms/notation.ts";
import { asLocal, awaitedValue, step } from "../terms/values.ts";
import { annotationOf, writtenType } from "../terms/written-types.ts";
import type { ScriptTraits } from "../traits.ts";
import { recordValue } from "./expressions.ts";
import { placeOf, recordGiven, visitGiven } from "./places.ts";
import type { Callable, DeclarationOutline, Place, SyntaxWalk } from "./walk.ts";

const VALUE_CLAIMS: readonly NameClaim[] = [CLAIMS.constant, CLAIMS.var, CLAIMS.value, CLAIMS.class];

/** How the names in a pattern are to be bound. */
interface Binder {
  readonly claim: NameClaim;
  readonly scope: LexicalScope;
  /** The whole declaration. It is set when the names may be declarations of a container. */
  readonly node?: Babel.Node;
  readonly exported?: boolean;
  /** Set when the names may be given other values later. */
  readonly isMutable?: boolean;
}

interface FunctionContext {
  /** What `this` stands for inside the function. */
  readonly self?: Reference;
  /** Where the function stands, which gives types to the parameters that have none. */
  readonly place?: Place;
  /** The type that it must return, where its place alone does not tell. */
  readonly result?: Reference;
  /** Set for the callback of a `describe`, whose locals serve all the tests in it. */
  readonly isSuite?: true;
}

export function visitFunction(
  walk: SyntaxWalk,
  node: Callable,
  { self, place, result: wanted, isSuite }: FunctionContext = {},
): void {
  const { recorder, frame, narrowing, inDefault } = walk;
  // Only the results of what other files can name are worth inferring.
  const infers = !node.returnType && !node.generator && !place && frame.isTop && !walk.isUsesOnly;
  // Any method of a JavaScript class may add a field to it.
  if (walk.isOutline && walk.isTyped && !infers) return;
  recorder.enter("function", startOf(node), endOf(node));
  walk.narrowing = new Narrowing(narrowing.isEmpty ? undefined : narrowing);
  if (node.type === "FunctionExpression" && node.id) recorder.define(node.id.name, startOf(node), REPEATABLE);
  // These keywords count as locals, so that a branch which makes the function plain is judged against all edits of its file.
  if (node.async) recorder.define("await", startOf(node), REPEATABLE);
  if (node.generator) recorder.define("yield", startOf(node), REPEATABLE);
  walk.visit(node.typeParameters);
  // A parameter named `this` is bound with the others.
  const declaresThis = node.params.length > 0 && dottedName(node.params[0]) === "this";
  if (node.type !== "ArrowFunctionExpression" && !declaresThis) recorder.defineImplicit("this", self);
  const context = place && step(place.type, STEPS.tested);
  bindParameters(walk, node.params, context);
  walk.visit(node.returnType);
  if ("body" in node) {
    const written = writtenType(node.returnType, recorder);
    // A callback may return anything where `void` is wanted, unlike a function that writes that type itself.
    const own = written?.name === "void:" ? typed("undefined") : written;
    const type = node.returnType ? own : (wanted ?? (context && step(context, CALL)));
    const awaited = type && node.async ? step(type, STEPS.awaited) : type;
    const returned = node.generator ? undefined : placeOf(walk, awaited, !node.returnType);
    const result = returned && node.async ? { ...returned, awaits: true } : returned;
    const statements = node.body.type === "BlockStatement" ? node.body.body : undefined;
    const isConstructor =
      node.type === "ArrowFunctionExpression"
        ? frame.isConstructor
        : "kind" in node && node.kind === "constructor";
    walk.frame = {
      result,
      isSuite,
      isConstructor,
      last: statements?.at(-1),
      returns: infers ? [] : undefined,
    };
    walk.inDefault = false;
    if (statements) walk.visitAll(statements);
    else visitReturned(walk, node.body);
    const inferred = walk.frame.returns && resultOf(walk, node, walk.frame.returns);
    if (infers && node.async)
      walk.results.set(node, typed("Promise", [inferred ? awaitedValue(inferred) : null]));
    else if (inferred) walk.results.set(node, inferred);
  }
  // Each local counts once more with its type, so that a branch which retypes it is judged against all edits of its file.
  for (const [name, { alias }] of isSuite ? [...(recorder.scope.bindings ?? [])] : [])
    recorder.define(`${name} ${JSON.stringify(alias)}`, startOf(node), REPEATABLE);
  walk.frame = frame;
  walk.narrowing = narrowing;
  walk.inDefault = inDefault;
  recorder.leave();
}

/** Returns the type of a function's result, when all that it returns is of one type. */
function resultOf(
  walk: SyntaxWalk,
  node: Callable,
  [first, ...others]: readonly MaybeReference[],
): MaybeReference {
  // A function expression that returns nothing may be of the type `never`.
  const isDeclared = node.type === "FunctionDeclaration" || node.type === "ClassMethod";
  if (first === undefined) return walk.isTyped && isDeclared ? typed("void") : null;
  return others.every((other) => JSON.stringify(other) === JSON.stringify(first)) ? first : null;
}

export function visitReturn(walk: SyntaxWalk, node: Babel.ReturnStatement): void {
  const { result } = walk.frame;
  if (!node.argument && result && !result.isLoose && !isVoid(result))
    recordGiven(walk, node, result, typed("undefined"));
  visitReturned(walk, node.argument);
}

function isVoid({ type, awaits }: Place): boolean {
  return /^(?:void|undefined):$/.test((awaits ? type.args?.[0] : type)?.name ?? "");
}

function visitReturned(walk: SyntaxWalk, value: Babel.Node | null | undefined): void {
  visitGiven(walk, value, walk.frame.result);
  walk.frame.returns?.push(value ? inferredResult(walk, value) : null);
}

/** `callee` is the type that the function must have, where its place gives one. */
export function bindParameters(
  walk: SyntaxWalk,
  parameters: readonly Babel.Node[],
  callee?: Reference,
): void {
  if (parameters.length === 0) return;
  const binder = { claim: CLAIMS.var, scope: walk.recorder.scope };
  const hasThis = dottedName(parameters[0]) === "this";
  for (const [index, parameter] of parameters.entries()) {
    const isOptional = "optional" in parameter && parameter.optional;
    const holds = callee && !hasThis && !isOptional ? step(callee, `(${index})`) : undefined;
    bindPattern(walk, parameter, binder, holds && { holds });
  }
}

/** Binds every name in a destructuring pattern or a parameter. `source` is the dotted name that is destructured. */
export function bindPattern(
  walk: SyntaxWalk,
  node: Babel.Node | null,
  binder: Binder,
  inferred?: DeclarationOutline,
  source?: string,
): void {
  if (!node) return;
  if ("typeAnnotation" in node) walk.visit(node.typeAnnotation);
  if ("decorators" in node) walk.visitAll(node.decorators);
  const annotation = node.type === "AssignmentPattern" ? undefined : annotationOf(node);
  const outline =
    annotation && !inferred?.alias
      ? { holds: writtenType(annotation, walk.recorder) ?? undefined }
      : inferred;
  const holds = outline?.holds;
  switch (node.type) {
    case "Identifier":
      bindName(walk, node, binder, outline);
      break;
    case "AssignmentPattern": {
      // A default of another type widens the type of a pattern's name, as a type guard would.
      bindPattern(
        walk,
        node.left,
        binder,
        holds && { holds: step(holds, widensType(node.right) ? STEPS.guarded : STEPS.tested) },
      );
      walk.narrowing.test(node.left);
      visitGiven(walk, node.right, placeOf(walk, writtenType(annotationOf(node), walk.recorder)));
      break;
    }
    case "RestElement":
      bindPattern(walk, node.argument, binder, annotation && outline);
      break;
    case "TSParameterProperty":
      bindPattern(walk, node.parameter, binder);
      break;
    case "ArrayPattern":
      for (const element of node.elements) {
        const held =
          holds && element?.type !== "RestElement" && step(holds, `${STEPS.element}.${STEPS.tested}`);
        bindPattern(walk, element, binder, held ? { holds: held } : undefined);
      }
      break;
    case "ObjectPattern":
      for (const property of node.properties) {
        if (property.type === "RestElement") bindPattern(walk, property, binder);
        else if (outline?.alias) bindImported(walk, property, binder, outline.alias);
        else bindProperty(walk, property, binder, holds, source);
      }
  }
}

function widensType({ type }: Babel.Node): boolean {
  return !/^(String|Numeric|Boolean|Null)Literal$|^(Array|Object)Expression$/.test(type);
}

/** Binds one property of a pattern that destructures a module, which makes it an import. */
function bindImported(
  walk: SyntaxWalk,
  { key, computed, value }: Babel.ObjectProperty,
  binder: Binder,
  loaded: Reference,
): void {
  if (computed) walk.visit(key);
  const name = value.type === "AssignmentPattern" ? undefined : keyName(key, computed);
  const alias = name ? { module: loaded.module, name: joinNames(loaded.name, name) } : undefined;
  if (alias) walk.recorder.useImport(alias, startOf(key));
  bindPattern(walk, value, binder, alias && { alias });
}

function bindProperty(
  walk: SyntaxWalk,
  { key, computed, value }: Babel.ObjectProperty,
  binder: Binder,
  whole: MaybeReference | undefined,
  source: string | undefined,
): void {
  if (computed) walk.visit(key);
  const name = keyName(key, computed);
  // Plain JavaScript may give a default to a key that is not there.
  const isRead = whole && name && isPlainKey(name) && (walk.isTyped || value.type !== "AssignmentPattern");
  if (!isRead) {
    bindPattern(walk, value, binder);
    return;
  }
  const member = step(whole, name);
  recordValue(walk, { ...member, isResolved: true }, key, { literal: true });
  const path = source && `${source}.${name}`;
  const mark = walk.narrowing.markOf(path);
  const held = binder.isMutable ? step(member, STEPS.widened) : member;
  bindPattern(walk, value, binder, { holds: mark ? step(held, mark) : held }, path);
}

/** Defines a name, and declares it too if it stands directly in the current container. */
export function bindName(
  walk: SyntaxWalk,
  id: Babel.Identifier,
  { claim, scope, node, exported, isMutable }: Binder,
  given?: DeclarationOutline,
): void {
  // Plain JavaScript may give a variable a value of any other type.
  const outline = isMutable && !walk.isTyped && given?.holds ? { ...given, holds: undefined } : given;
  const isValue = VALUE_CLAIMS.includes(claim);
  walk.narrowing.forget(id.name);
  // A type may have the name of a variable, which keeps its value.
  const sibling =
    claim === CLAIMS.type || claim === CLAIMS.interface ? scope.bindings?.get(id.name)?.alias : undefined;
  const local = outline?.alias ?? (isValue && !outline?.children ? asLocal(outline?.holds) : sibling);
  const { name: namespace } = walk.container;
  const isShared = namespace !== undefined && exported && scope === walk.container.scope;
  walk.recorder.define(
    id.name,
    startOf(id),
    claim,
    scope,
    isShared ? { name: joinNames(namespace, id.name) } : local,
  );
  if (!node || scope !== walk.container.scope) return;
  const { exports, declarations, ambient } = walk.container;
  if (exported) walk.recorder.define(id.name, startOf(id), claim, exports);
  if (walk.isUsesOnly) return;
  declarations.push({
    ...walk.recorder.describe(id.name, startOf(id), startOf(node), endOf(node)),
    ...outline,
    ...(isMutable && { traits: { ...outline?.traits, isVariable: true } satisfies ScriptTraits }),
    only: (exported ?? ambient) ? undefined : "inside",
  });
}
