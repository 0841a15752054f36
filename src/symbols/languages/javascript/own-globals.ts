/** Finds the names that a declaration file makes global, by being a script or with `declare global`. */
import type * as Babel from "@babel/types";
import type { LineIndex } from "../../extraction/line-index.ts";
import type { FileFacts } from "../../facts.ts";
import { mayBeOfPlatform } from "./platform-names.ts";
import { declaredBy, startOf } from "./syntax.ts";

export function ownGlobals(program: Babel.Program, lines: LineIndex): FileFacts["globals"] {
  const globals = globalStatements(program).flatMap((statement) => {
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

export function globalStatements({ body }: Babel.Program): Babel.Statement[] {
  const isModule = body.some(({ type }) => /^(?:Import|Export|TSExport|TSImport)/.test(type));
  return isModule ? body.flatMap(insideGlobalBlock) : body;
}

function insideGlobalBlock(node: Babel.Statement): Babel.Statement[] {
  const isGlobal = node.type === "TSModuleDeclaration" && node.kind === "global";
  return isGlobal && node.body?.type === "TSModuleBlock" ? node.body.body : [];
}
