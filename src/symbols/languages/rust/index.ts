/** Rust as a `Language`. Its names follow rules of their own, so it brings its own judge. */

import { basename, dirname } from "../../../git/path.ts";
import { type FunctionLayout, skippingBodies } from "../../extraction/function-bodies.ts";
import { syntaxError } from "../../proof/tokens.ts";
import type { SourceTree } from "../../source-tree.ts";
import { type ContentReader, type ImportDestination, type Language, OPAQUE } from "../language.ts";
import { extractRust } from "./extract.ts";
import { itemOf, type RustFacts } from "./facts.ts";
import { judgeRust } from "./judge.ts";
import { ModuleTree } from "./lookup/module-tree.ts";
import { findDependency, packageOf } from "./lookup/packages.ts";
import { CARGO_TOML, crateName } from "./manifest.ts";
import { BrokenTokens } from "./syntax/tokens.ts";

/** Matches a word that may start an item. */
const HAS_ITEM =
  /\b(?:fn|struct|enum|union|impl|trait|type|use|mod|const|extern|macro_rules)\s|[^']\bstatic\s|#!?\[/;

const FUNCTIONS: FunctionLayout = {
  head: /^([ \t]*)(?:#\[test\]\r?\n\1)?(?:pub(?:\([\w :]+\))? )?(?:(?:const|async|unsafe) )*fn \w[^{};]*\{$/gm,
  braced: true,
  comment: "//",
  declares: (_, body) => HAS_ITEM.test(body),
  // An `impl` of a trait lists its members, so only a test is sure to be no part of anything. An attribute above it stays.
  standIn: (head, body, above) =>
    head.includes("#[test]") && !HAS_ITEM.test(body) && /[{}\n]\r?\n$/.test(above.slice(-3)) ? "" : undefined,
};

const WHOLE: ContentReader<RustFacts> = {
  id: "rust",
  read: extractRust,
  // Every edition and every macro needs its brackets paired and its strings closed, whatever the grammar.
  secondOpinion: (_, refusal) =>
    refusal instanceof BrokenTokens ? syntaxError(refusal.line, refusal.what) : undefined,
};

const EXTRACTOR = skippingBodies(WHOLE, FUNCTIONS);

export const RUST: Language = {
  name: "Rust",
  extractor: (path) => (path.endsWith(".rs") ? EXTRACTOR : undefined),
  configReader: (path) => (basename(path) === "Cargo.toml" ? CARGO_TOML : undefined),
  resolve: resolveRust,
  importText: crateName,
  moduleText(path) {
    const name = basename(path);
    if (name === "lib.rs") return "";
    return name === "mod.rs" ? basename(dirname(path)) : name.slice(0, -".rs".length);
  },
  judge: judgeRust,
  // An item of an inline module may be written without that module, and any file may rely on an `impl`.
  reliantText: (before) =>
    before.map(({ name }) => (name.includes(" for ") ? "" : name.replace(/.*[.:]| as _/g, ""))),
};

/**
 * A specifier is `self::name` for a module that the file declares. For the first name of a path it is `.name`, since
 * that name is relative to the file's scope before it is a crate's.
 */
function resolveRust(files: SourceTree, from: string, specifier: string): ImportDestination {
  if (specifier.startsWith(".")) return findDependency(packageOf(files, from), specifier.slice(1));
  const item = files
    .facts(from)
    ?.declarations.map(itemOf)
    .find(({ name, detail }) => detail.file !== undefined && `self::${name}` === specifier);
  return item ? new ModuleTree(files).fileOf(from, item) : OPAQUE;
}
