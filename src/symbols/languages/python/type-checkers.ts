/** Tells from a project's settings how strict its type checker is. */
import { joinPath } from "../../../git/path.ts";
import type { ContentReader, FileTree, ImportConfig } from "../language.ts";
import { enclosingFolders } from "../paths.ts";

const SETTINGS_FILES = ["pyproject.toml", "mypy.ini", ".mypy.ini", "setup.cfg"];
/** Matches the head of mypy's section, and then an option in that section. */
const STRICT_MYPY = /^\[(?:tool\.)?mypy\](?:(?!^\[)[\s\S])*?^(?:strict|check_untyped_defs)\s*=\s*true/im;
/** Matches a section of mypy's settings that is for some modules only. An INI file names them in its head. */
const MYPY_OVERRIDE = /^\[(?:mypy-([^\]\n]+)|\[tool\.mypy\.overrides\])\]((?:(?!^\[)[\s\S])*)/gm;
const CHECKS_UNTYPED = /^\s*check_untyped_defs\s*=\s*true/im;
const LISTED_MODULES = /^\s*module\s*=\s*(\[[^\]]*\]|.*)/m;
const ALLOWS_NONE = /^strict_optional\s*=\s*false/im;
const OTHER_CHECKER = /^\[tool\.(?:(?:based)?pyright|ty|pyrefly)[\].]/m;

export interface CheckerSettings {
  /** Whether it also reads the functions that have no annotations. */
  readonly isStrict: boolean;
  /** Whether it takes `None` for a value of any type. */
  readonly allowsNone: boolean;
}

interface SettingsFile extends ImportConfig, CheckerSettings {
  /** The modules in which it is strict in any case, as patterns such as `tests.*`. */
  readonly strictModules?: readonly string[];
}

const SETTINGS: ContentReader<SettingsFile> = {
  id: "python checker",
  read: (text) => ({
    dependencies: [],
    isStrict: STRICT_MYPY.test(text) || OTHER_CHECKER.test(text),
    allowsNone: ALLOWS_NONE.test(text),
    strictModules: [...text.matchAll(MYPY_OVERRIDE)].flatMap(([, head, body]) =>
      CHECKS_UNTYPED.test(body) ? ((head ?? LISTED_MODULES.exec(body)?.[1])?.match(/[\w.*]+/g) ?? []) : [],
    ),
  }),
};

export function checkerSettings(files: FileTree, path: string): CheckerSettings {
  const folders = enclosingFolders(path);
  const paths = folders.flatMap((folder) => SETTINGS_FILES.map((name) => joinPath(folder, name)));
  files.prefetch(paths);
  const all = paths.flatMap((file) => files.config(file, SETTINGS) ?? []);
  const hasPyright = folders.some((folder) => files.isFile(joinPath(folder, "pyrightconfig.json")));
  return {
    isStrict:
      hasPyright ||
      all.some(
        ({ isStrict, strictModules = [] }) => isStrict || strictModules.some((one) => isAmong(path, one)),
      ),
    allowsNone: all.some(({ allowsNone }) => allowsNone),
  };
}

/** Whether a pattern names the module at `path`. Its first name may be that of any folder on the way. */
function isAmong(path: string, pattern: string): boolean {
  const module = `/${path.replace(/(?:\/__init__)?\.pyi?$/, "")}/`;
  const named = `/${pattern.replace(/\.\*$/, "").replaceAll(".", "/")}/`;
  return pattern.endsWith(".*") ? module.includes(named) : module.endsWith(named);
}
