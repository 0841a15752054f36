/** Tells from a project's settings how strict its type checker is. */
import { joinPath } from "../../../git/path.ts";
import type { ContentReader, FileTree, ImportConfig } from "../language.ts";
import { enclosingFolders } from "../paths.ts";

const SETTINGS_FILES = ["pyproject.toml", "mypy.ini", ".mypy.ini", "setup.cfg"];
/** Matches the head of mypy's section, and then an option in that section. */
const STRICT_MYPY = /^\[(?:tool\.)?mypy\](?:(?!^\[)[\s\S])*?^(?:strict|check_untyped_defs)\s*=\s*true/im;
const ALLOWS_NONE = /^strict_optional\s*=\s*false/im;
const OTHER_CHECKER = /^\[tool\.(?:(?:based)?pyright|ty|pyrefly)[\].]/m;

export interface CheckerSettings {
  /** Whether it also reads the functions that have no annotations. */
  readonly isStrict: boolean;
  /** Whether it takes `None` for a value of any type. */
  readonly allowsNone: boolean;
}

const SETTINGS: ContentReader<ImportConfig & CheckerSettings> = {
  id: "python checker",
  read: (text) => ({
    dependencies: [],
    isStrict: STRICT_MYPY.test(text) || OTHER_CHECKER.test(text),
    allowsNone: ALLOWS_NONE.test(text),
  }),
};

export function checkerSettings(files: FileTree, path: string): CheckerSettings {
  const folders = enclosingFolders(path);
  const paths = folders.flatMap((folder) => SETTINGS_FILES.map((name) => joinPath(folder, name)));
  files.prefetch(paths);
  const all = paths.flatMap((file) => files.config(file, SETTINGS) ?? []);
  const hasPyright = folders.some((folder) => files.isFile(joinPath(folder, "pyrightconfig.json")));
  return {
    isStrict: hasPyright || all.some(({ isStrict }) => isStrict),
    allowsNone: all.some(({ allowsNone }) => allowsNone),
  };
}
