/** Visits the imports and exports of an ES module. */

import type * as Babel from "@babel/types";
import { REPEATABLE } from "../../../extraction/fact-recorder.ts";
import type { NameClaim } from "../../../extraction/fragment.ts";
import type { Reference } from "../../../reference.ts";
import { WHOLE_MODULE } from "../commonjs.ts";
import { CLAIMS } from "../declaration-merging.ts";
import { outlineOf } from "../outline.ts";
import { dottedName, endOf, keyName, startOf } from "../syntax.ts";
import type { ScriptTraits } from "../traits.ts";
import { bindName } from "./bindings.ts";
import { visitDeclaration } from "./declarations.ts";
import type { DeclarationOutline, SyntaxWalk } from "./walk.ts";

const ONLY_TYPE: ScriptTraits = { passesOnlyType: true };

export function visitImport(
  walk: SyntaxWalk,
  node: Babel.ImportDeclaration | Babel.TSImportEqualsDeclaration,
): void {
  const bind = (
    local: Babel.Identifier,
    part: Babel.Node,
    alias: Reference,
    isType: boolean,
    exported: boolean,
  ) => {
    if (alias.module === undefined) walk.recorder.use(alias.name, startOf(part));
    else walk.recorder.useImport(alias, startOf(part));
    const claim = isType ? CLAIMS.typeImport : CLAIMS.import;
    const traits = isType ? ONLY_TYPE : undefined;
    bindName(walk, local, { claim, scope: walk.recorder.scope, node: part, exported }, { alias, traits });
  };
  if (node.type === "TSImportEqualsDeclaration") {
    const target = node.moduleReference;
    const alias =
      target.type === "TSExternalModuleReference"
        ? { module: target.expression.value, name: "" }
        : { name: dottedName(target) ?? "" };
    bind(node.id, node, alias, false, node.isExport);
    return;
  }
  const module = node.source.value;
  useModule(walk, module, "", node.source);
  for (const part of node.specifiers) {
    const isNamed = part.type === "ImportSpecifier";
    const name = isNamed ? keyName(part.imported) : part.type === "ImportDefaultSpecifier" ? "default" : "";
    const isType = node.importKind === "type" || (isNamed && part.importKind === "type");
    bind(part.local, part, { module, name: name ?? "" }, isType, false);
  }
}

export function visitExport(
  walk: SyntaxWalk,
  node: Babel.ExportNamedDeclaration | Babel.ExportAllDeclaration,
): void {
  const module = node.source?.value;
  if (node.source) useModule(walk, module, "", node.source);
  if (node.type === "ExportAllDeclaration") {
    const line = walk.recorder.lines.lineAt(startOf(node));
    if (walk.recorder.atTop) walk.recorder.stars.push({ module: node.source.value, line, only: "outside" });
    return;
  }
  if (node.declaration) visitDeclaration(walk, node.declaration, true);
  for (const part of node.specifiers) {
    const isNamed = part.type === "ExportSpecifier";
    const name = isNamed ? (keyName(part.local) ?? "") : "";
    if (module === undefined) walk.recorder.use(name, startOf(part));
    else useModule(walk, module, name, part);
    const isType = node.exportKind === "type" || (isNamed && part.exportKind === "type");
    const claim = isType ? CLAIMS.typeImport : CLAIMS.import;
    const traits = isType ? ONLY_TYPE : undefined;
    declareExport(walk, keyName(part.exported) ?? "", part, claim, { alias: { module, name }, traits });
  }
}

export function visitDefaultExport(walk: SyntaxWalk, node: Babel.Node, value: Babel.Node): void {
  const id = "id" in value && value.type.includes("Decl") ? value.id : undefined;
  const name = dottedName(id ?? value);
  const merges = value.type === "TSDeclareFunction" || (value.type as string) === "TSInterfaceDeclaration";
  walk.visit(value);
  const outline = name === undefined ? outlineOf(walk, value) : { alias: { name } };
  declareExport(walk, WHOLE_MODULE, node, merges ? REPEATABLE : CLAIMS.value, outline);
}

function declareExport(
  walk: SyntaxWalk,
  name: string,
  node: Babel.Node,
  claim: NameClaim,
  outline: DeclarationOutline,
): void {
  walk.recorder.define(name, startOf(node), claim, walk.container.exports);
  walk.container.declarations.push({
    ...walk.recorder.describe(name, startOf(node), startOf(node), endOf(node)),
    ...outline,
    only: "outside",
    unstarred: name === WHOLE_MODULE || undefined,
  });
}

/** Records a use of a module, unless the module is computed or is allowed to be absent. */
export function useModule(
  walk: SyntaxWalk,
  module: string | undefined,
  name: string,
  node: Babel.Node,
): void {
  if (module !== undefined && !walk.guarded) walk.recorder.useImport({ module, name }, startOf(node));
}
