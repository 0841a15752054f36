/**
 * Tells from a path how to read a file: as source in a known language, as a data file, or not at all.
 *
 * To add a language, implement `Language` in a folder beside this file, list it in `LANGUAGES`, and remove it
 * from `UNREAD_LANGUAGES`.
 */
import { jsonRepeats } from "../data-files/json.ts";
import { tomlRepeats } from "../data-files/toml.ts";
import { yamlRepeats } from "../data-files/yaml.ts";
import type { FileFacts, RepeatedName } from "../facts.ts";
import { GO } from "./go/index.ts";
import { JAVASCRIPT } from "./javascript/index.ts";
import type { ContentReader, Language } from "./language.ts";
import { extensionOf } from "./paths.ts";
import { PYTHON } from "./python/index.ts";

export const LANGUAGES: readonly Language[] = [JAVASCRIPT, PYTHON, GO];

/**
 * The languages that have no extractor, by file extension. Changes to their files leave a gap in the
 * evidence.
 */
const UNREAD_LANGUAGES = new Map(
  Object.entries({
    Assembly: "asm s",
    Astro: "astro",
    Batch: "bat cmd",
    "C/C++": "c h cc cpp cxx hh hpp hxx cu m mm",
    "C#": "cs",
    Clojure: "clj cljs cljc",
    CoffeeScript: "coffee",
    Crystal: "cr",
    Cython: "pyx pxd",
    Dart: "dart",
    Elixir: "ex exs",
    Elm: "elm",
    Erlang: "erl hrl",
    "F#": "fs fsx",
    Fortran: "f f90 f95",
    Groovy: "groovy",
    Haskell: "hs",
    Java: "java",
    Julia: "jl",
    Kotlin: "kt kts",
    Lisp: "lisp el scm rkt",
    Lua: "lua",
    Nim: "nim",
    OCaml: "ml mli",
    Pascal: "pas",
    Perl: "pl pm",
    PHP: "php",
    PowerShell: "ps1 psm1",
    R: "r",
    Ruby: "rb rake",
    Rust: "rs",
    Scala: "scala",
    Shell: "sh bash zsh fish ksh",
    Solidity: "sol",
    Svelte: "svelte",
    Swift: "swift",
    Tcl: "tcl",
    Verilog: "v sv",
    "Visual Basic": "vb",
    Vue: "vue",
    Zig: "zig",
  }).flatMap(([language, extensions]) => extensions.split(" ").map((extension) => [extension, language])),
);

const JSON_KEYS = { id: "json", read: jsonRepeats };
const YAML_KEYS = { id: "yaml", read: yamlRepeats };
const KEY_READERS = new Map<string, ContentReader<readonly RepeatedName[]>>([
  ["json", JSON_KEYS],
  ["jsonc", JSON_KEYS],
  ["yaml", YAML_KEYS],
  ["yml", YAML_KEYS],
  ["toml", { id: "toml", read: tomlRepeats }],
]);

export interface SourceFormat {
  readonly language: Language;
  readonly extractor: ContentReader<FileFacts>;
}

/** Returns the language and the extractor for a path, if it is source that can be read. */
export function sourceAt(path: string): SourceFormat | undefined {
  for (const language of LANGUAGES) {
    const extractor = language.extractor(path);
    if (extractor) return { language, extractor };
  }
  return undefined;
}

/**
 * Returns the name of the language that a path is source in, whether or not that language has an extractor.
 */
export function languageNameAt(path: string, executable: boolean): string | undefined {
  const extension = extensionOf(path);
  if (executable && !extension) return "Shell";
  return sourceAt(path)?.language.name ?? UNREAD_LANGUAGES.get(extension);
}

/** Returns the reader of repeated keys for a JSON, YAML or TOML file. */
export function keyReaderAt(path: string): ContentReader<readonly RepeatedName[]> | undefined {
  return KEY_READERS.get(extensionOf(path));
}
