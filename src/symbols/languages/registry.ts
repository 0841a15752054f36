/**
 * Tells from a path how to read a file: as source in a known language, as a data file, or not at all.
 *
 * To add a language, implement `Language` in a folder beside this file, list it in `LANGUAGES`, and remove it
 * from `unread.ts`.
 */
import { getOrInsert } from "../../util/collections.ts";
import { jsonRepeats } from "../data-files/json.ts";
import { tomlRepeats } from "../data-files/toml.ts";
import { yamlRepeats } from "../data-files/yaml.ts";
import type { RepeatedName } from "../facts.ts";
import { GO } from "./go/index.ts";
import { JAVA } from "./java/index.ts";
import { JAVASCRIPT } from "./javascript/index.ts";
import type { ContentReader, FactsReader, Language } from "./language.ts";
import { extensionOf } from "./paths.ts";
import { PYTHON } from "./python/index.ts";
import { RUST } from "./rust/index.ts";
import { type UnreadLanguage, unreadLanguageAt } from "./unread.ts";

export const LANGUAGES: readonly Language[] = [JAVASCRIPT, PYTHON, GO, RUST, JAVA];

const JSON_KEYS = { id: "json", read: jsonRepeats };
const YAML_KEYS = { id: "yaml", read: yamlRepeats };
const KEY_READERS = new Map<string, ContentReader<readonly RepeatedName[]>>([
  ["json", JSON_KEYS],
  ["jsonc", JSON_KEYS],
  ["yaml", YAML_KEYS],
  ["yml", YAML_KEYS],
  ["toml", { id: "toml", read: tomlRepeats }],
]);
/** These are judged as their package managers judge them, by the rule for locks. */
const CHECKED_LOCK = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml)$/;

export interface SourceFormat {
  readonly language: Language;
  readonly extractor: FactsReader;
}

/** Each step of a lookup asks for its file's format, so the answers for this many paths are kept. */
const FORMATS_MAX = 1024;
const formats = new Map<string, SourceFormat | null>();

/** Returns the language and the extractor for a path, if it is source that can be read. */
export function sourceAt(path: string): SourceFormat | undefined {
  if (formats.size > FORMATS_MAX) formats.clear();
  return getOrInsert(formats, path, () => findFormat(path) ?? null) ?? undefined;
}

function findFormat(path: string): SourceFormat | undefined {
  for (const language of LANGUAGES) {
    const extractor = language.extractor(path);
    if (extractor) return { language, extractor };
  }
  return undefined;
}

/** Returns the language of a path that is source and has no extractor. */
export function unreadSourceAt(path: string, executable: boolean): UnreadLanguage | undefined {
  return isSourceOrConfig(path) ? undefined : unreadLanguageAt(path, executable);
}

/** Returns the reader of repeated keys for a JSON, YAML or TOML file. */
export function keyReaderAt(path: string): ContentReader<readonly RepeatedName[]> | undefined {
  return CHECKED_LOCK.test(path) ? undefined : KEY_READERS.get(extensionOf(path));
}

/** Whether a file affects how some language's imports resolve, as a manifest does. */
export function isConfig(path: string): boolean {
  return LANGUAGES.some((language) => language.configReader(path));
}

export function isSourceOrConfig(path: string): boolean {
  return LANGUAGES.some((language) => language.extractor(path)) || isConfig(path);
}
