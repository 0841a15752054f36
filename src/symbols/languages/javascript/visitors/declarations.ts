/** Visits the declarations of variables, functions, classes, types, enums and namespaces. */
import type * as Babel from "@babel/types";
import { REPEATABLE } from "../../../extraction/fact-recorder.ts";
import type { NameClaim } from "../../../extraction/fragment.ts";
import type { Declaration } from "../../../facts.ts";
import { CLAIMS } from "../declaration-merging.ts";
import { type DeclarationOutline, outlineOf, typedLiteral } from "../outline.ts";
import { endOf, keyName, loadedBy, startOf } from "../syntax.ts";
import { bindName, bindPattern, visitFunction } from "./bindings.ts";
import { visitClass } from "./classes.ts";
import { newContainer, type SyntaxWalk } from "./walk.ts";

/** Visits a declaration. `hasExport` says whether the `export` keyword precedes it. */
export function visitDeclaration(walk: SyntaxWalk, node: Babel.Node, hasExport: boolean): void {
  const { scope } = walk.recorder;
  const exported = hasExport || walk.container.ambient;
  const bind = (
    id: Babel.Identifier | null | undefined,
    claim: NameClaim,
    given?: DeclarationOutline,
  ): void => {
    const outline = given ?? (scope === walk.container.scope ? outlineOf(node, walk.recorder) : undefined);
    if (id) bindName(walk, id, { claim, scope, node, exported }, outline);
  };
  switch (node.type) {
    case "VariableDeclaration":
      for (const declarator of node.declarations)
        visitVariable(walk, declarator, node.kind === "var", exported);
      break;
    case "FunctionDeclaration":
      // After overloads, callers do not see the signature of the implementation.
      bind(node.id, CLAIMS.value, followsOverloads(walk, node.id?.name) ? { signatures: [] } : undefined);
      visitFunction(walk, node);
      break;
    case "TSDeclareFunction":
      bind(node.id, REPEATABLE);
      walk.lastOverload = node.id?.name;
      visitFunction(walk, node);
      break;
    case "ClassDeclaration":
      bind(node.id, CLAIMS.class);
      visitClass(walk, node);
      break;
    case "TSInterfaceDeclaration":
    case "TSTypeAliasDeclaration":
      bind(node.id, node.type === "TSInterfaceDeclaration" ? CLAIMS.interface : CLAIMS.type);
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
      const children = visitNamespace(walk, node);
      if (node.id.type === "Identifier" && node.kind !== "global") {
        bind(node.id, REPEATABLE, { signatures: [], children });
      }
      break;
    }
    default:
      walk.visit(node);
  }
}

function followsOverloads(walk: SyntaxWalk, name: string | undefined): boolean {
  const overloaded = name !== undefined && walk.lastOverload === name;
  walk.lastOverload = undefined;
  return overloaded;
}

function visitVariable(
  walk: SyntaxWalk,
  node: Babel.VariableDeclarator,
  isVar: boolean,
  exported: boolean,
): void {
  const scope = isVar ? walk.recorder.functionScope : walk.recorder.scope;
  const alias = walk.guarded ? undefined : loadedBy(node.init);
  // When a variable has a type annotation, the type decides how it is called, and its value does not.
  const plain = scope === walk.container.scope && node.id.type === "Identifier" && !node.id.typeAnnotation;
  const outline = alias ? { alias } : plain ? outlineOf(node.init, walk.recorder) : undefined;
  bindPattern(walk, node.id, { claim: isVar ? CLAIMS.var : CLAIMS.value, scope, node, exported }, outline);
  walk.visit(node.init);
  const typed = typedLiteral(node);
  if (typed) walk.recorder.use(typed.type, startOf(node), { implementer: typed.implementer });
}

/** Visits a namespace, and returns the declarations that it exports. */
function visitNamespace(walk: SyntaxWalk, node: Babel.TSModuleDeclaration): Declaration[] {
  const outer = walk.container;
  const declarations: Declaration[] = [];
  walk.recorder.enter("function", startOf(node), endOf(node));
  walk.container = newContainer(walk.recorder, declarations, outer.ambient || Boolean(node.declare));
  if (node.body?.type === "TSModuleBlock") walk.visitAll(node.body.body);
  else if (node.body) visitDeclaration(walk, node.body, true);
  walk.recorder.leave();
  walk.container = outer;
  // Aliases are dropped, because the resolver would look them up in the file's scope and not the
  // namespace's.
  return declarations
    .filter(({ only }) => only !== "inside")
    .map((child) => ({ ...child, alias: undefined }));
}
