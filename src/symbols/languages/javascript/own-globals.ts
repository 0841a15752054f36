/** Finds the names that a declaration file makes global, by being a script or with `declare global`. */
import type * as Babel from "@babel/types";
import type { LineIndex } from "../../extraction/line-index.ts";
import type { FileFacts } from "../../facts.ts";
import { mayBeOfPlatform } from "./platform-names.ts";
import { declaredBy, startOf } from "./syntax.ts";

export function ownGlobals({ body }: Babel.Program, lines: LineIndex): FileFacts["globals"] {
  const isModule = body.some(({ type }) => /^(?:Import|Export|TSExport|TSImport)/.test(type));
  const statements = isModule ? body.flatMap(insideGlobalBlock) : body;
  const globals = statements.flatMap((statement) => {
    const node = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
    const mayMerge =
      node?.type === "TSInterfaceDeclaration" ||
      node?.type === "TSModuleDeclaration" ||
      (node?.type === "VariableDeclaration" && node.kind === "var");
    return declaredBy(node)
      .filter(({ name }) => !mayBeOfPlatform(name, mayMerge))
      .map((id) => ({ name: id.name, line: lines.lineAt(startOf(id)) }));
  });
  return globals.length > 0 ? globals : undefined;
}

function insideGlobalBlock(node: Babel.Statement): Babel.Statement[] {
  const isGlobal = node.type === "TSModuleDeclaration" && node.kind === "global";
  return isGlobal && node.body?.type === "TSModuleBlock" ? node.body.body : [];
}
