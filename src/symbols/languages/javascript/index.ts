import { basename } from "../../../git/path.ts";
import type { FactsReader, Language } from "../language.ts";
import { extensionOf } from "../paths.ts";
import { addsLackingName } from "./augmentations.ts";
import { BUILTIN_MEMBERS } from "./built-in-members.ts";
import { FILE_EXCUSES, isDeclarationFile, isSuppressed, isTypeScript } from "./checker/excuses.ts";
import { judgeJavaScript } from "./checker/judge.ts";
import { PACKAGE_JSON, PNPM_WORKSPACE, TSCONFIG } from "./configs.ts";
import { extractChanges, outlineReader, wholeReader } from "./extract-in-pieces.ts";
import type { JavaScriptDialect } from "./parse.ts";
import { resolveJavaScript } from "./resolve.ts";
import { findJavaScriptFault } from "./second-opinion.ts";

function extractorFor(dialect: JavaScriptDialect): FactsReader {
  return {
    ...wholeReader(dialect),
    partial: {
      outline: outlineReader(dialect),
      readChanges: (before, after, outline) => extractChanges([before, after], dialect, outline()),
    },
    secondOpinion: (text, refusal) => findJavaScriptFault(text, dialect, refusal),
  };
}

const DIALECTS = new Map<string, JavaScriptDialect>([
  ...["js", "jsx", "mjs", "cjs"].map((extension) => [extension, "js"] as const),
  ...["ts", "mts", "cts"].map((extension) => [extension, "ts"] as const),
  ["tsx", "tsx"],
]);
const EXTRACTORS = new Map<JavaScriptDialect | undefined, FactsReader>(
  (["js", "ts", "tsx", "dts"] as const).map((dialect) => [dialect, extractorFor(dialect)]),
);

function dialectOf(path: string): JavaScriptDialect | undefined {
  return isDeclarationFile(path) ? "dts" : DIALECTS.get(extensionOf(path));
}

/** TypeScript and JavaScript import each other, so they count as one language. */
export const JAVASCRIPT: Language = {
  name: "TypeScript/JavaScript",
  extractor: (path) => EXTRACTORS.get(dialectOf(path)),
  configReader(path) {
    const name = basename(path);
    if (name === "package.json") return PACKAGE_JSON;
    if (name === "pnpm-workspace.yaml") return PNPM_WORKSPACE;
    return /^[jt]sconfig.*\.json$/.test(name) ? TSCONFIG : undefined;
  },
  resolve: resolveJavaScript,
  importText: (dependency) => dependency,
  excuses: FILE_EXCUSES,
  builtinMethods: BUILTIN_MEMBERS,
  judge: judgeJavaScript,
  addsLackingName(resolver, path, verdict) {
    const dialect = dialectOf(path);
    return !!dialect && dialect !== "js" && addsLackingName(resolver, path, dialect, verdict);
  },
  globals: {
    mayBeDeclaredIn: isDeclarationFile,
    isChecked: (files, path, use) => isTypeScript(path) && !isSuppressed(files, path, use),
  },
};
