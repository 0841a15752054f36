/** Visits the declarations of variables, functions, classes, types, enums and namespaces. */

import type * as Babel from "@babel/types";
import { REPEATABLE } from "../../../extraction/fact-recorder.ts";
import type { NameClaim } from "../../../extraction/fragment.ts";

import { joinNames, type Reference } from "../../../reference.ts";
import { CLAIMS } from "../declaration-merging.ts";
import { classShape, declareMembers, interfaceMembers } from "../members.ts";
import { outlineOf, ownMembers } from "../outline.ts";
import { dottedName, endOf, keyName, loadedBy, startOf } from "../syntax.ts";
import { inferredLocal } from "../terms/inferred-types.ts";
import { localClass } from "../terms/local-classes.ts";
import { STEPS } from "../terms/notation.ts";
import { step, valueAt } from "../terms/values.ts";
import { annotationOf, defineLocalType, writtenType } from "../terms/written-types.ts";
import { bindName, bindPattern, visitFunction } from "./bindings.ts";
import { visitClass } from "./classes.ts";
import { recordOperation } from "./expressions.ts";
import { visitLeftover } from "./matches.ts";
import { visitNamespace } from "./namespaces.ts";
import { placeOf, visitGiven } from "./places.ts";
import type { DeclarationOutline, SyntaxWalk } from "./walk.ts";

/** Visits a declaration. `hasExport` says whether the `export` keyword precedes it. */
export function visitDeclaration(walk: SyntaxWalk, node: Babel.Node, hasExport: boolean): void {
  const { scope } = walk.recorder;
  const exported = hasExport || walk.container.ambient;
  const bind = (
    id: Babel.Identifier | null | undefined,
    claim: NameClaim,
    given?: DeclarationOutline,
  ): void => {
    const isOutlined = scope === walk.container.scope && !needsNoOutline(walk);
    const outline = given ?? (isOutlined ? outlineOf(walk, node) : undefined);
    if (id) bindName(walk, id, { claim, scope, node, exported }, outline);
  };
  switch (node.type) {
    case "VariableDeclaration":
      for (const declarator of node.declarations) visitVariable(walk, declarator, node.kind, exported);
      break;
    case "FunctionDeclaration": {
      // After overloads, callers do not see the signature of the implementation.
      const isHidden = followsOverloads(walk, node.id?.name);
      visitFunction(walk, node);
      const local =
        scope === walk.container.scope
          ? undefined
          : { holds: inferredLocal(walk, node, "constant") ?? undefined };
      bind(node.id, CLAIMS.value, isHidden ? { signatures: [] } : local);
      break;
    }
    case "TSDeclareFunction":
      bind(node.id, REPEATABLE);
      walk.lastOverload = node.id?.name;
      visitFunction(walk, node);
      break;
    case "ClassDeclaration": {
      visitClass(walk, node);
      const isLocal = walk.isTyped && scope !== walk.container.scope;
      bind(
        node.id,
        CLAIMS.class,
        isLocal ? { holds: localClass(node, classShape(walk, node), walk.frame.isSuite) } : undefined,
      );
      break;
    }
    case "TSInterfaceDeclaration":
    case "TSTypeAliasDeclaration":
      bind(node.id, node.type === "TSInterfaceDeclaration" ? CLAIMS.interface : CLAIMS.type);
      if (scope !== walk.container.scope) defineLocalType(node, walk.recorder);
      if (
        !walk.isUsesOnly &&
        (walk.recorder.atTop || (walk.container.name && exported && scope === walk.container.scope))
      ) {
        const members =
          node.type === "TSInterfaceDeclaration" ? node.body.body : ownMembers(node.typeAnnotation);
        declareMembers(
          walk,
          joinNames(walk.container.name ?? "", node.id.name),
          interfaceMembers(walk, members),
        );
      }
      if (walk.isOutline) break;
      walk.recorder.enter("block", startOf(node), endOf(node));
      walk.visitChildren(node, node.id);
      walk.recorder.leave();
      break;
    case "TSEnumDeclaration":
      bind(node.id, CLAIMS.enum);
      walk.recorder.enter("block", startOf(node), endOf(node));
      for (const member of node.members) {
        walk.recorder.define(keyName(member.id) ?? "", startOf(member), CLAIMS.value);
        walk.visit(member.initializer);
      }
      walk.recorder.leave();
      break;
    case "TSModuleDeclaration": {
      const children = visitNamespace(walk, node, exported, visitDeclaration);
      if (node.id.type === "Identifier" && node.kind !== "global") {
        bind(node.id, REPEATABLE, { signatures: [], children });
      }
      break;
    }
    default:
      walk.visit(node);
  }
}

/** The uses do not depend on the outline of a top-level declaration, as they do on that of one in a namespace. */
function needsNoOutline({ isUsesOnly, recorder }: SyntaxWalk): boolean {
  return isUsesOnly && recorder.atTop;
}

function followsOverloads(walk: SyntaxWalk, name: string | undefined): boolean {
  const overloaded = name !== undefined && walk.lastOverload === name;
  walk.lastOverload = undefined;
  return overloaded;
}

/** Visits one variable. `element` is what it holds as the variable of a loop. */
function visitVariable(
  walk: SyntaxWalk,
  node: Babel.VariableDeclarator,
  kind: Babel.VariableDeclaration["kind"],
  exported: boolean,
  element?: Reference,
): void {
  const { id, init } = node;
  const scope = kind === "var" ? walk.recorder.functionScope : walk.recorder.scope;
  const annotation = annotationOf(id);
  const type = writtenType(annotation, walk.recorder);
  if (type && init && annotation?.type === "TSNeverKeyword") visitLeftover(walk, init, type);
  visitGiven(walk, init, placeOf(walk, type));
  if (init && id.type === "ArrayPattern") recordOperation(walk, init, STEPS.iterated);
  const isMutable = kind === "var" || kind === "let";
  const mutability = isMutable ? "variable" : "constant";
  const alias = walk.guarded ? undefined : loadedBy(init);
  const isDeclared = scope === walk.container.scope && id.type === "Identifier";
  let outline: DeclarationOutline | undefined;
  if (alias) outline = { alias };
  else if (annotation || loadedBy(init) || (isDeclared && needsNoOutline(walk))) outline = undefined;
  else
    outline =
      isDeclared && init
        ? outlineOf(walk, init, mutability)
        : { holds: element ?? inferredLocal(walk, init, mutability) ?? undefined };
  const claim = kind === "var" ? CLAIMS.var : isMutable ? CLAIMS.value : CLAIMS.constant;
  const binder = { claim, scope, node, exported, isMutable };
  bindPattern(walk, id, binder, outline, init ? dottedName(init) : undefined);
  if (init && !annotation && !isMutable && !isDeclared && id.type === "Identifier")
    walk.narrowing.alias(id.name, init);
  // The first value of a variable narrows its written type.
  if (annotation && init) walk.narrowing.test(id);
}

export function visitLoop(walk: SyntaxWalk, node: Babel.ForOfStatement): void {
  const { left, right, body } = node;
  walk.visit(right);
  if (!node.await) recordOperation(walk, right, STEPS.iterated);
  const list = node.await ? null : valueAt(walk, right);
  walk.recorder.enter("block", startOf(node), endOf(node));
  if (left.type !== "VariableDeclaration") walk.visit(left);
  else
    visitVariable(walk, left.declarations[0], left.kind, false, list ? step(list, STEPS.element) : undefined);
  walk.visit(body);
  walk.recorder.leave();
}
