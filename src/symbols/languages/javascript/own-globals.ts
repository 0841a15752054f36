/** Finds the names that a declaration file makes global, by being a script or with `declare global`. */
import type * as Babel from "@babel/types";
import type { LineIndex } from "../../extraction/line-index.ts";
import type { FileFacts } from "../../facts.ts";
import { startOf } from "./syntax.ts";

/** Matches the interfaces and namespaces of the platform and of common packages, to which a project only adds members. */
const AUGMENTED =
  /^(?:Window\w*|ImportMeta\w*|Navigator\w*|Storage|Console|Node|Env|Cloudflare|App|Express|Cypress|Chai|React|Vi|Electron|(?:HTML|SVG|CSS|Web|Media)\w+|\w+(?:Map|Constructor|Event|Scope))$/;

export function ownGlobals({ body }: Babel.Program, lines: LineIndex): FileFacts["globals"] {
  const isModule = body.some(({ type }) => /^(?:Import|Export|TSExport|TSImport)/.test(type));
  const statements = isModule ? body.flatMap(insideGlobalBlock) : body;
  const globals = statements.flatMap((statement) => {
    const node = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
    const mayMerge = node?.type === "TSInterfaceDeclaration" || node?.type === "TSModuleDeclaration";
    const declared =
      node?.type === "VariableDeclaration" ? node.declarations : node && "id" in node ? [node] : [];
    return declared.flatMap(({ id }) =>
      id?.type === "Identifier" && !(mayMerge && AUGMENTED.test(id.name))
        ? { name: id.name, line: lines.lineAt(startOf(id)) }
        : [],
    );
  });
  return globals.length > 0 ? globals : undefined;
}

function insideGlobalBlock(node: Babel.Statement): Babel.Statement[] {
  const isGlobal = node.type === "TSModuleDeclaration" && node.kind === "global";
  return isGlobal && node.body?.type === "TSModuleBlock" ? node.body.body : [];
}
