/** The packages that `pyproject.toml` and `requirements.txt` declare. */
import { parse, TomlError } from "smol-toml";
import { DoesNotParse } from "../facts.ts";
import type { Config, Reader } from "../language.ts";
import { fieldsOf, stringsIn } from "../loose.ts";

const REQUIREMENT = /^\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[[(<>=!~;@#\\])/;

/** Python treats `-`, `_` and `.` in a package's name alike, and ignores case. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "_");
}

export const REQUIREMENTS: Reader<Config> = {
  id: "requirements",
  read: (text) => ({
    dependencies: text.split("\n").flatMap((line, index) => {
      const name = REQUIREMENT.exec(line)?.[1];
      return name ? [[name, index + 1] as const] : [];
    }),
  }),
};

export const PYPROJECT: Reader<Config> = {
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

function parseToml(text: string): Readonly<Record<string, unknown>> {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw error instanceof TomlError ? new DoesNotParse(error.line) : error;
  }
}
