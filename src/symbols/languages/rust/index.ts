/** Rust as a `Language`. Its names follow rules of their own, so it brings its own judge. */

import { basename, dirname } from "../../../git/path.ts";

import { syntaxError } from "../../proof/tokens.ts";
import type { ImportDestination } from "../../resolution.ts";
import { OPAQUE } from "../../resolution.ts";
import type { FactsReader, FileTree, Language } from "../language.ts";
import { enclosingFolders, followPath } from "../paths.ts";
import { inSharedPieces } from "../pieces.ts";
import { readRustChanges } from "./changes.ts";
import { confirmRust } from "./confirm.ts";
import { extractRust, outlineRust } from "./extract.ts";
import type { Item, RustFacts } from "./facts.ts";
import { judgeRust, lookupIn } from "./judge.ts";
import { TELLING_WORDS } from "./lookup/file-index.ts";
import { ModuleTree } from "./lookup/module-tree.ts";
import { findDependency, packageOf } from "./lookup/packages.ts";
import { uniqueNameOf } from "./lookup/rivals.ts";
import { CARGO_TOML, crateName, narrowsBuilds } from "./manifest.ts";
import { RUST_PIECES } from "./outline-pieces.ts";

import { BrokenTokens } from "./syntax/scanning.ts";

const EXTRACTOR: FactsReader = {
  id: "rust",
  read: extractRust,
  partial: {
    outline: inSharedPieces({ id: "rust outline", read: outlineRust }, RUST_PIECES),
    words: TELLING_WORDS,
    readChanges: readRustChanges,
  },
  // Every edition and every macro needs its brackets paired and its strings closed, whatever the grammar.
  secondOpinion: (_, refusal) =>
    refusal instanceof BrokenTokens ? syntaxError(refusal.line, refusal.what) : undefined,
};

export const RUST: Language = {
  name: "Rust",
  extractor: (path) => (path.endsWith(".rs") ? EXTRACTOR : undefined),
  configReader: (path) => (basename(path) === "Cargo.toml" ? CARGO_TOML : undefined),
  narrowsBuilds,
  resolve: resolveRust,
  importText: crateName,
  judge: judgeRust,
  withoutMemberList: (item) => ({
    ...item,
    shape: item.shape && { ...item.shape, requires: [] },
    variants: item.variants && [],
    traits: { ...item.traits, cases: undefined },
  }),
  confirm: confirmRust,
  uniqueness: {
    nameOf: (item) => uniqueNameOf(item as Item),
    rivalOf(resolver, file, item) {
      const rival = lookupIn(resolver).rivalOf({ file, item: item as Item });
      return rival && { path: rival.file, line: rival.item.line };
    },
  },
};

/**
 * A specifier is `self::name` for a module that the file declares. For the first name of a path it is `.name`, since
 * that name is relative to the file's scope before it is a crate's. For an included file it is a slash and the path.
 */
function resolveRust(files: FileTree, from: string, specifier: string): ImportDestination {
  if (specifier.startsWith(".")) return findDependency(packageOf(files, from), specifier.slice(1));
  if (specifier.startsWith("/")) return includedFile(files, followPath(dirname(from), specifier));
  const facts = files.facts(from) as RustFacts | null | undefined;
  const item = facts?.declarations.find(
    ({ name, traits }) => traits.file !== undefined && `self::${name}` === specifier,
  );
  return item ? new ModuleTree(files).fileOf(from, item) : OPAQUE;
}

function includedFile(files: FileTree, path: string | undefined): ImportDestination {
  if (path === undefined) return OPAQUE;
  if (files.isFile(path)) return { is: "module", path, files: [path] };
  // A link or a submodule on the way may lead to the file.
  const isLinked = [path, ...enclosingFolders(path)].some(
    (step) => files.entry(step) && !files.isFolder(step),
  );
  return isLinked ? OPAQUE : { is: "nowhere", candidates: [path] };
}
