/** Visits namespaces. Inside one, a name that it exports stands for the dotted name that the top level would write. */

import type * as Babel from "@babel/types";
import type { Declaration } from "../../../facts.ts";
import { joinNames } from "../../../reference.ts";
import { declaredBy, endOf, startOf } from "../syntax.ts";
import { ANY, CONSTANT_MARK } from "../terms/notation.ts";
import { newContainer, type SyntaxWalk } from "./walk.ts";

/** Visits a namespace, and returns the declarations that it exports. */
export function visitNamespace(
  walk: SyntaxWalk,
  node: Babel.TSModuleDeclaration,
  isExported: boolean,
  visitInner: (walk: SyntaxWalk, node: Babel.Node, hasExport: boolean) => void,
): Declaration[] {
  const { recorder, container: outer } = walk;
  const isReachable = recorder.atTop || (outer.name !== undefined && isExported);
  const own = node.id.type === "Identifier" && node.kind !== "global" ? node.id.name : undefined;
  const name = isReachable && own ? joinNames(outer.name ?? "", own) : undefined;
  const declarations: Declaration[] = [];
  recorder.enter("function", startOf(node), endOf(node));
  walk.container = { ...newContainer(recorder, declarations, outer.ambient || Boolean(node.declare)), name };
  if (node.body?.type === "TSModuleBlock") {
    if (name) for (const statement of node.body.body) hoist(walk, name, statement);
    walk.visitAll(node.body.body);
  } else if (node.body) visitInner(walk, node.body, true);
  recorder.leave();
  walk.container = outer;
  const exported = declarations.filter(({ only }) => only !== "inside");
  return exported.map((child) => (name ? { ...child, alias: undefined } : withoutReferences(child)));
}

/** Binds a statement's names early, because a type may name one that is declared further down. */
function hoist(walk: SyntaxWalk, namespace: string, statement: Babel.Statement): void {
  const hasExport = statement.type === "ExportNamedDeclaration";
  for (const id of declaredBy(hasExport ? statement.declaration : statement)) {
    const alias = hasExport || walk.container.ambient ? { name: joinNames(namespace, id.name) } : undefined;
    walk.recorder.defineImplicit(id.name, alias);
  }
}

/** Drops the names in a member of a namespace without a name, which the resolver would look up in the wrong scope. */
function withoutReferences(child: Declaration): Declaration {
  const { signatures, holds, children, variants } = child;
  const isType = signatures?.length === 0 && holds;
  return {
    ...child,
    alias: undefined,
    holds:
      isType || (children && holds)
        ? ANY
        : holds?.name.startsWith(CONSTANT_MARK) && !holds.args
          ? holds
          : undefined,
    variants: isType ? undefined : variants,
    signatures: signatures?.map(({ required, positional, rest }) => ({ required, positional, rest })),
    children: children?.map(withoutReferences),
  };
}
