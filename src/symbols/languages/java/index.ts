/** Java as a `Language`. */

import { basename, dirname, joinPath } from "../../../git/path.ts";
import { skippingBodies } from "../../extraction/function-bodies.ts";
import { firstName } from "../../reference.ts";
import type { ImportDestination } from "../../resolution.ts";
import { OPAQUE } from "../../resolution.ts";
import type { FactsReader, FileTree, Language } from "../language.ts";
import { readJavaChanges } from "./changes.ts";
import { confirmJava } from "./confirm.ts";
import { extractJava, readJava, STATIC_IMPORT } from "./extract.ts";
import { isCompiled, judgeJava } from "./judge.ts";
import { METHODS } from "./layout.ts";
import { jdkMethodNames } from "./lookup/jdk.ts";
import { mayDeclare, programOf } from "./lookup/program.ts";
import { JavaTypeNames } from "./lookup/type-names.ts";
import { dependencyOf, LIBRARIES, POM } from "./maven.ts";
import type { JavaUse } from "./model.ts";
import { findJavaFault } from "./second-opinion.ts";

const { partial } = skippingBodies({ id: "java", read: (text) => readJava(text, "outline").facts }, METHODS);

const EXTRACTOR: FactsReader = {
  id: "java",
  read: extractJava,
  secondOpinion: findJavaFault,
  partial: partial && { outline: partial.outline, readChanges: readJavaChanges },
};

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
  // A member or a nested class can be repeated in another file only together with its top-level class.
  const classes = names.filter((name) => firstName(name) === name);
  if (classes.length > 0) files.prefetch(others);
  return others.filter((other) => classes.some((name) => mayDeclare(files, other, name)));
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
