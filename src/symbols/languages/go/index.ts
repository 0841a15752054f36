/** Go as a `Language`. The files of a package share one scope, unless their build constraints differ. */

import { basename, dirname } from "../../../git/path.ts";
import type { Language, SourceFile } from "../language.ts";
import { wordSet } from "../word-set.ts";
import { extractGo } from "./extract.ts";
import { GO_MOD } from "./go-mod.ts";
import { isTest, resolveGo, sourcesIn } from "./resolve.ts";
import { findGoFault } from "./second-opinion.ts";

const EXTRACTOR = { id: "go", read: extractGo, secondOpinion: findGoFault };
const PLATFORMS = wordSet(`
  aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos
  386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm
`);

export const GO: Language = {
  name: "Go",
  extractor: (path) => (path.endsWith(".go") ? EXTRACTOR : undefined),
  configReader: (path) => (basename(path) === "go.mod" ? GO_MOD : undefined),
  resolve: resolveGo,
  importText: (dependency) => dependency,
  // An import names the package's folder. For a package at the root this is empty, and matches any file.
  moduleText: (path) => basename(dirname(path)),
  implementsText: "_ ",
  folderScope: {
    neighbours: (files, path) =>
      sourcesIn(files, dirname(path), isTest(path)).filter((other) => other !== path),
    builtTogether(first, second) {
      const [a, b] = [first, second].map(constraintOf);
      return a === b || (!(a && b) && a + b !== "ignore");
    },
  },
};

/** Returns a file's build constraint, from its `go:build` line and its name. It is empty if there is none. */
function constraintOf({ path, facts }: SourceFile): string {
  const suffixes = basename(path)
    .replace(/(_test)?\.go$/, "")
    .split("_")
    .slice(1)
    .slice(-2);
  return [facts.condition ?? "", ...suffixes.filter((suffix) => PLATFORMS.has(suffix))].join(" ").trim();
}
