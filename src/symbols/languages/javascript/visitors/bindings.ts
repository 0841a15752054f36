/** Binds the names that functions, parameters and destructuring patterns introduce. */
import type * as Babel from "@babel/types";
import { type LexicalScope, REPEATABLE } from "../../../extraction/fact-recorder.ts";
import type { NameClaim } from "../../../extraction/fragment.ts";
import { joinNames, type Reference } from "../../../reference.ts";
import { CLAIMS } from "../declaration-merging.ts";
import type { Callable, DeclarationOutline } from "../outline.ts";
import { endOf, keyName, startOf } from "../syntax.ts";
import type { SyntaxWalk } from "./walk.ts";

/** How the names in a pattern are to be bound. */
interface Binder {
  readonly claim: NameClaim;
  readonly scope: LexicalScope;
  /** The whole declaration. It is set when the names may be declarations of a container. */
  readonly node?: Babel.Node;
  readonly exported?: boolean;
}

/** Visits a function. `self` is what `this` stands for inside it. */
export function visitFunction(walk: SyntaxWalk, node: Callable, self?: Reference): void {
  walk.recorder.enter("function", startOf(node), endOf(node));
  if (node.type !== "ArrowFunctionExpression") walk.recorder.defineImplicit("this", self);
  if (node.type === "FunctionExpression" && node.id)
    walk.recorder.define(node.id.name, startOf(node), REPEATABLE);
  walk.visit(node.typeParameters);
  bindParameters(walk, node.params);
  walk.visit(node.returnType);
  if ("body" in node) {
    if (node.body.type === "BlockStatement") walk.visitAll(node.body.body);
    else walk.visit(node.body);
  }
  walk.recorder.leave();
}

export function bindParameters(walk: SyntaxWalk, parameters: readonly Babel.Node[]): void {
  if (parameters.length === 0) return;
  const binder = { claim: CLAIMS.var, scope: walk.recorder.scope };
  for (const parameter of parameters) bindPattern(walk, parameter, binder);
}

/** Binds every name in a destructuring pattern or a parameter. */
export function bindPattern(
  walk: SyntaxWalk,
  node: Babel.Node | null,
  binder: Binder,
  outline?: DeclarationOutline,
): void {
  if (!node) return;
  if ("typeAnnotation" in node) walk.visit(node.typeAnnotation);
  if ("decorators" in node) walk.visitAll(node.decorators);
  switch (node.type) {
    case "Identifier":
      bindName(walk, node, binder, outline);
      break;
    case "AssignmentPattern":
      bindPattern(walk, node.left, binder);
      walk.visit(node.right);
      break;
    case "RestElement":
      bindPattern(walk, node.argument, binder);
      break;
    case "TSParameterProperty":
      bindPattern(walk, node.parameter, binder);
      break;
    case "ArrayPattern":
      for (const element of node.elements) bindPattern(walk, element, binder);
      break;
    case "ObjectPattern":
      for (const property of node.properties) {
        if (property.type === "RestElement") bindPattern(walk, property, binder);
        else bindProperty(walk, property, binder, outline?.alias);
      }
  }
}

/** Binds one property of a pattern. It is an import when the pattern destructures a `loaded` module. */
function bindProperty(
  walk: SyntaxWalk,
  { key, computed, value }: Babel.ObjectProperty,
  binder: Binder,
  loaded?: Reference,
): void {
  if (computed) walk.visit(key);
  const name = loaded && value.type !== "AssignmentPattern" ? keyName(key, computed) : undefined;
  const alias = loaded && name ? { module: loaded.module, name: joinNames(loaded.name, name) } : undefined;
  if (alias) walk.recorder.useImport(alias, startOf(key));
  bindPattern(walk, value, binder, alias && { alias });
}

/** Defines a name, and declares it too if it stands directly in the current container. */
export function bindName(
  walk: SyntaxWalk,
  id: Babel.Identifier,
  { claim, scope, node, exported }: Binder,
  outline?: DeclarationOutline,
): void {
  walk.recorder.define(id.name, startOf(id), claim, scope, outline?.alias);
  if (!node || scope !== walk.container.scope) return;
  const { exports, declarations, ambient } = walk.container;
  if (exported) walk.recorder.define(id.name, startOf(id), claim, exports);
  declarations.push({
    ...walk.recorder.describe(id.name, startOf(id), startOf(node), endOf(node)),
    ...outline,
    only: (exported ?? ambient) ? undefined : "inside",
  });
}
