/**
 * Names the languages that have no extractor. These lists do not decide what is source: they give the report
 * a name to show, and tell which extensions belong to one language.
 */
import { basename } from "../../git/path.ts";
import { inertKindAt } from "../inert-files.ts";
import { extensionOf } from "./paths.ts";

export interface UnreadLanguage {
  readonly name: string;
  /** What the report says of a file in this language. */
  readonly why: string;
}

const BY_EXTENSION = new Map(
  Object.entries({
    Assembly: "asm s",
    Astro: "astro",
    Batch: "bat cmd",
    Bazel: "bzl bazel",
    "C#": "cs",
    "C/C++": "c h cc cpp cxx hh hpp hxx cu m mm",
    Clojure: "clj cljs cljc",
    CMake: "cmake",
    CoffeeScript: "coffee",
    Crystal: "cr",
    Cython: "pyx pxd",
    Dart: "dart",
    Dockerfile: "dockerfile",
    Elixir: "ex exs",
    Elm: "elm",
    Erlang: "erl hrl",
    "F#": "fs fsx",
    Fortran: "f f90 f95",
    GraphQL: "graphql graphqls gql",
    Groovy: "groovy gradle",
    Haskell: "hs",
    Julia: "jl",
    Kotlin: "kt kts",
    Lisp: "lisp el scm rkt",
    Lua: "lua",
    Make: "mk mak",
    Nim: "nim",
    Nix: "nix",
    Notebook: "ipynb",
    OCaml: "ml mli",
    Pascal: "pas",
    Perl: "pl pm",
    PHP: "php",
    PowerShell: "ps1 psm1",
    Prisma: "prisma",
    Protobuf: "proto",
    R: "r",
    Ruby: "rb rake gemspec",
    Sass: "scss sass",
    Scala: "scala",
    Shell: "sh bash zsh fish ksh bashrc zshrc envrc",
    Solidity: "sol",
    SQL: "sql",
    Svelte: "svelte",
    Swift: "swift",
    Tcl: "tcl",
    Terraform: "tf tfvars hcl",
    Verilog: "v sv",
    "Visual Basic": "vb",
    Vue: "vue",
    Zig: "zig",
  }).flatMap(([language, extensions]) => extensions.split(" ").map((extension) => [extension, language])),
);

const BY_FILE_NAME = Object.entries({
  Bazel: /^(BUILD|WORKSPACE)$/,
  CMake: /^CMakeLists\.txt$/,
  Dockerfile: /^(Docker|Container)file([.-](?!md$|dockerignore$)|$)/,
  Groovy: /^Jenkinsfile$/,
  Make: /^(GNU)?[Mm]akefile(\.(am|in))?$/,
  Ruby: /^(Gem|Rake|Pod|Vagrant)file$/,
});

/** Returns the language of a file that no extractor reads, unless the file is prose, data or an asset. */
export function unreadLanguageAt(path: string, executable: boolean): UnreadLanguage | undefined {
  const [file, extension] = [basename(path), extensionOf(path)];
  const name = BY_EXTENSION.get(extension) ?? BY_FILE_NAME.find(([, pattern]) => pattern.test(file))?.[0];
  if (name) return named(name);
  // A script may be called `install` or `changes`, as prose is, but not in capitals.
  if (executable && !extension && file !== file.toUpperCase()) return named("Shell");
  if (inertKindAt(path)) return undefined;
  return { name: extension ? `.${extension}` : file, why: "files of this kind are not read" };
}

function named(name: string): UnreadLanguage {
  if (name === "Protobuf")
    return { name, why: "Protobuf source is checked only for repeated numbers and names" };
  return { name, why: `${name} source is not read` };
}
