/** Reads the packages that `pyproject.toml` and `requirements.txt` declare. */

import { parse, TomlError } from "smol-toml";
import { basename } from "../../../git/path.ts";
import { DoesNotParse } from "../../facts.ts";
import type { ContentReader, ImportConfig } from "../language.ts";
import { fieldsOf, stringsIn } from "../untyped-config.ts";

const REQUIREMENT = /^\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[[(<>=!~;@#\\])/;

/** Normalizes a package's name. Python treats `-`, `_` and `.` alike there, and ignores case. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "_");
}

export const REQUIREMENTS: ContentReader<ImportConfig> = {
  id: "requirements",
  read: (text) => ({
    dependencies: text.split("\n").flatMap((line, index) => {
      const name = REQUIREMENT.exec(line)?.[1];
      return name ? [[name, index + 1] as const] : [];
    }),
  }),
};

const PYPROJECT: ContentReader<ImportConfig> = {
  id: "pyproject",
  read(text) {
    const toml = parseToml(text);
    const project = fieldsOf(toml.project);
    const poetry = fieldsOf(fieldsOf(toml.tool).poetry);
    const requirements = stringsIn([
      project.dependencies,
      project["optional-dependencies"],
      toml["dependency-groups"],
    ]);
    const groups = Object.values(fieldsOf(poetry.group)).map((group) => fieldsOf(group).dependencies);
    const names = [
      ...requirements.flatMap((requirement) => REQUIREMENT.exec(requirement)?.[1] ?? []),
      ...[poetry.dependencies, poetry["dev-dependencies"], ...groups].flatMap((table) =>
        Object.keys(fieldsOf(table)),
      ),
    ];
    const lines = text.split("\n");
    const lineOf = (name: string): number => {
      const written = new RegExp(`(^|["'])${name.replace(/\W/g, "\\$&")}(?![\\w.-])`);
      return lines.findIndex((line) => written.test(line)) + 1 || 1;
    };
    return { dependencies: [...new Set(names)].map((name) => [name, lineOf(name)]) };
  },
};

/** Returns the reader for a path, if the file there declares packages. */
export function manifestReader(path: string): ContentReader<ImportConfig> | undefined {
  if (basename(path) === "pyproject.toml") return PYPROJECT;
  return /(^|\/)([\w-]*requirements[\w.-]*|requirements\/[^/]+)\.(txt|in)$/.test(path)
    ? REQUIREMENTS
    : undefined;
}

function parseToml(text: string): Readonly<Record<string, unknown>> {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw error instanceof TomlError ? new DoesNotParse(error.line) : error;
  }
}
