/** Runs Branchyard's own `tsc` on a project's source, with nothing of the project built. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { PROJECT_ROOT } from "../../../cli/paths.js";
import { runTool } from "../dialects/dialect.ts";
import { type Checker, FATAL, formatError } from "./checker.ts";

export function tsc(folders: readonly string[], flags: readonly string[]): Checker {
  const compilerOptions = {
    ...{ strict: true, noEmit: true, skipDefaultLibCheck: true, allowImportingTsExtensions: true, types: [] },
    ...{ target: "esnext", module: "preserve", moduleResolution: "bundler", jsx: "preserve" },
    paths: Object.fromEntries(folders.map((name) => [`${name}/*`, [`./${name}/*`]])),
  };
  return {
    focuses: true,
    compile(folder, focus) {
      pointPackageAtSource(folder, folders[0]);
      const config = join(folder, "judged.tsconfig.json");
      writeFileSync(
        config,
        JSON.stringify({
          compilerOptions,
          include: focus ? [...focus, ...folders.map((name) => `${name}/**/*.d.ts`)] : folders,
        }),
      );
      const args = ["--project", config, "--pretty", "false", ...flags];
      const output = runTool(folder, join(PROJECT_ROOT, "node_modules/.bin/tsc"), args);
      const errors = [...output.matchAll(/^(?:(\S+)\((\d+),\d+\): )?error (TS\d+): (.*)/gm)];
      // After a fault in the syntax or the options, tsc reports only such faults and checks no types.
      const checked = errors.some(([, , , code]) => !/^TS([156]\d{3}|17\d{3}|18003)$/.test(code));
      return errors.map(([, path = ".", line = 0, code, message]) =>
        formatError(path, line, checked ? code : FATAL, message.replaceAll(folder, "")),
      );
    },
  };
}

/** Tests may import the package by its name, or as `..`. Its manifest leads those to a build, so this leads them to the source. */
function pointPackageAtSource(folder: string, source: string): void {
  const manifest = join(folder, posix.dirname(source), "package.json");
  if (!existsSync(manifest)) return;
  const name = /"name":\s*"(.*?)"/.exec(readFileSync(manifest, "utf8"))?.[1] ?? "";
  const within = `./${posix.basename(source)}`;
  const stem = ["index", posix.basename(name)].find((stem) => existsSync(join(folder, source, `${stem}.ts`)));
  const types = `${within}/${stem ?? "index"}.ts`;
  writeFileSync(manifest, JSON.stringify({ name, types, exports: { ".": types, "./*": `${within}/*.ts` } }));
}
