/** TypeScript for the accuracy benchmark. tsc is its compiler. */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { PROJECT_ROOT } from "../../../cli/paths.js";
import { editAll, type Files, moveAll, word, write } from "../files.ts";
import { type Dialect, runTool, SPARE_PACKAGE } from "./dialect.ts";

const TSC = join(PROJECT_ROOT, "node_modules/.bin/tsc");
/** The checks for unused names are off, because an unused name is a matter of style and not a break. */
const FLAGS = ["--noEmit", "--pretty", "false"].concat(
  ["composite", "incremental", "noUnusedLocals", "noUnusedParameters"].flatMap((name) => [
    `--${name}`,
    "false",
  ]),
);

export function typescript(tsconfig: string): Dialect {
  const tsc = (folder: string, ...more: string[]): string[] =>
    runTool(folder, TSC, ["--project", tsconfig, ...FLAGS, ...more]).split("\n");
  const sibling = (files: Files, path: string, name: string, code: string): Files =>
    write(files, posix.join(posix.dirname(path), `${name}.ts`), `${code}\n`);
  return {
    manifest: "package.json",
    extension: ".ts",
    header:
      /^(?:export )?(?:async |abstract )?(?<keyword>function|const|let|class|interface|type|enum) (?<name>[\w$]+)/,
    method: /^ {2}(?:async )?(?<name>(?!if|for|while|switch|constructor)\w{5,})\(.*\{$/gm,
    comment: "//",
    suppression: /@ts-(ignore|expect-error)/g,
    parameter: { required: "extra: number", optional: "extra?: number" },

    checkedFiles: (folder) => tsc(folder, "--listFilesOnly").map((path) => relative(folder, path)),
    compile(folder) {
      const installed = join(folder, "node_modules", SPARE_PACKAGE);
      rmSync(installed, { recursive: true, force: true });
      if (readFileSync(join(folder, "package.json"), "utf8").includes(SPARE_PACKAGE)) {
        mkdirSync(installed, { recursive: true });
        writeFileSync(join(installed, "index.d.ts"), "export declare const value: number;\n");
      }
      return tsc(folder).flatMap((line) => (/^\S/.test(line) ? line.replace(/\(\d+,\d+\)/, "") : []));
    },

    define: (name, parameter, result) =>
      `export function ${name}(${parameter}: number): number {\n  return ${result}\n}`,
    defineText: (name) => `export function ${name}(n: number): string {\n  return String(n)\n}`,
    homonyms: (name) => [
      `export function probe(): number {\n  const ${name} = (a: number, b: number) => a + b\n  return ${name}(1, 2)\n}`,
      `export const probe = ({ ${name} }: { ${name}: number }) => ${name} + 1`,
      `export const probe = { ${name}: 1 }.${name}`,
      `export class Probe {\n  ${name}(): void {\n    this.${name}()\n  }\n}`,
      `export type Probe<${name}> = ${name}[]`,
      `export function probe(): void {\n  try {\n  } catch (${name}) {\n    console.log(${name})\n  }\n}`,
      `export const probe = \`\${1} ${name}() \` + '${name}' + /${name}/.source`,
    ],
    sibling,
    unrelatedFile: (files, path, code) => sibling(files, path, "stranger", code),
    importer(files, { path, name }, random) {
      const barrels = [...files].filter(
        ([file, text]) => file.endsWith("/index.ts") && word(name).test(text),
      );
      const from = specifier(path, random.pick([path, path, ...barrels.map(([file]) => file).slice(0, 2)]));
      const code = random.pick([
        `import { ${name} } from '${from}'\nexport { ${name} as probe }`,
        `import { ${name} as other } from '${from}'\nexport const probe = () => other`,
        `import type { ${name} } from '${from}'\nexport type { ${name} }`,
        `import * as all from '${from}'\nexport const probe = all.${name}`,
        `export { ${name} as probe } from '${from}'`,
        `export const probe = async () => (await import('${from}')).${name}`,
        `export async function probe() {\n  const { ${name} } = await import('${from}')\n  return ${name}\n}`,
      ]);
      return sibling(files, path, "probe", code);
    },
    alias: ({ name }, renamed) => `export { ${renamed} as ${name} }`,
    move(files, path, forward) {
      const target = path.replace(/\.ts$/, "-moved.ts");
      const names = [path.replace(/\.ts$/, ""), path.replace(/\/index\.ts$/, "")];
      const updated = editAll(files, (text, file) =>
        text.replace(/(?<=(?:from |import\()['"])\.[^'"]*/g, (old) =>
          names.includes(posix.join(posix.dirname(file), old)) ? specifier(file, target) : old,
        ),
      );
      const moved = moveAll(updated, (file) => (file === path ? target : file));
      return forward ? write(moved, path, `export * from '${specifier(path, target)}'\n`) : moved;
    },
    standard: { add: (text) => `import * as nodeOs from 'node:os'\n\n${text}`, use: "nodeOs.uptime()" },
    contract: (name) => `export interface ${name} {\n  first(): number\n}`,
    implementer: (name) =>
      `export class Probe implements ${name} {\n  first(): number {\n    return 1\n  }\n}`,
    addMember: (files, name, required) =>
      editAll(files, (text) =>
        text
          .replace(new RegExp(`interface ${name}\\b.*\\{\n`), `$&  second${required ? "" : "?"}(): void\n`)
          .replace(new RegExp(`class .*implements ${name}\\b.*\\{\n`, "g"), "$&  second(): void {}\n"),
      ),
    addSpare(manifest) {
      const { dependencies, ...rest } = JSON.parse(manifest);
      return `${JSON.stringify({ ...rest, dependencies: { ...dependencies, [SPARE_PACKAGE]: "1.0.0" } }, null, 2)}\n`;
    },
    importSpare: `import { value } from '${SPARE_PACKAGE}'\nexport const probe = value`,
  };
}

function specifier(from: string, to: string): string {
  return `./${posix.relative(posix.dirname(from), to)}`.replace("./../", "../").replace(/\.ts$/, "");
}
