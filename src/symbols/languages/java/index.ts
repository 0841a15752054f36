/** Java as a `Language`. */

import { basename, dirname, joinPath } from "../../../git/path.ts";
import { type FunctionLayout, skippingBodies } from "../../extraction/function-bodies.ts";
import type { ImportDestination } from "../../resolution.ts";
import { OPAQUE } from "../../resolution.ts";
import type { FileTree, Language } from "../language.ts";
import { confirmJava } from "./confirm.ts";
import { extractJava, STATIC_IMPORT } from "./extract.ts";
import { isCompiled, judgeJava } from "./judge.ts";
import { jdkMethodNames } from "./lookup/jdk.ts";
import { mayDeclare, programOf } from "./lookup/program.ts";
import { JavaTypeNames } from "./lookup/type-names.ts";
import { dependencyOf, LIBRARIES, POM } from "./maven.ts";
import type { JavaUse } from "./model.ts";
import { findJavaFault } from "./second-opinion.ts";

const METHODS: FunctionLayout = {
  // A constructor starts with a capital, and is kept, because it says which final fields it assigns.
  head: /^([ \t]+)(?!(?:new|return|else|case|default:|record)\b)[\w<@][^=;(){}\n]* (?!(?:if|for|while|switch|try|catch|synchronized)\b)[a-z_]\w*\([^;{}]*\)[\w\s,.]*\{$/gm,
  braced: true,
  comment: "//",
  quote: /"""/g,
  // A brace after a closing parenthesis in a statement with `new` may open an anonymous class.
  declares: (_, body) =>
    /\b(?:class|interface|enum|record)\s|\bnew\s[^;]*\)\s*(?:\/[/*].*\n\s*)?\{|lombok/.test(body),
};

const EXTRACTOR = skippingBodies({ id: "java", read: extractJava, secondOpinion: findJavaFault }, METHODS);

export const JAVA: Language = {
  name: "Java",
  extractor: (path) => (path.endsWith(".java") ? EXTRACTOR : undefined),
  configReader: (path) => (basename(path) === "pom.xml" ? POM : undefined),
  resolve: resolveJava,
  importText: (dependency) => LIBRARIES.get(dependency)?.packages[0] ?? dependency,
  get builtinMethods() {
    return jdkMethodNames();
  },
  judge: ({ files }, path, use) => judgeJava(files, path, use as JavaUse),
  confirm: (sides, path, use, before, after) => confirmJava(sides, path, use as JavaUse, before, after),
  disturbsByFile: true,
  folderScope: {
    neighbours,
    builtTogether: ({ path }) => isCompiled(path),
  },
};

function neighbours(files: FileTree, path: string, names?: readonly string[]): string[] {
  const others = files
    .list(dirname(path))
    .files.map((name) => joinPath(dirname(path), name))
    .filter((other) => other.endsWith(".java") && other !== path);
  if (!names) return others;
  files.prefetch(others);
  return others.filter((other) => names.some((name) => mayDeclare(files, other, name)));
}

/** Finds the file of the class, or the files of the package, that an import names. */
function resolveJava(files: FileTree, from: string, specifier: string): ImportDestination {
  const program = programOf(files);
  const file = program.fileAt(from);
  if (!file) return OPAQUE;
  const name = specifier.replace(STATIC_IMPORT, "");
  const sources = program.filesOf(name, file).filter((path) => path.endsWith(".java"));
  if (sources.length > 0) return { is: "module", path: dirname(sources[0]), files: sources };
  const path = new JavaTypeNames(program).qualified(file, name).type?.declared?.file?.path;
  return path === undefined
    ? (dependencyOf(files, from, name) ?? OPAQUE)
    : { is: "module", path, files: [path] };
}
