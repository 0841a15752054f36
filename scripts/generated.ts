/** Computes the committed files that are generated from other sources. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "../cli/paths.js";
import { scratchFolder } from "../cli/util/scratch-folder.ts";
import { type OpenApi, writeClient } from "./client-methods.ts";
import { writeSettingsPage } from "./settings-page.ts";

const CLIENT = "client/generated";
const SETTINGS_PAGE = "docs/settings.md";
const NOTICE = "// Written by `npm run generate`. Do not edit.\n\n";

/** Returns the content of each generated file by its path, from the API of the service at `url`. */
export async function generatedFiles(url: string): Promise<Record<string, string>> {
  const api = (await (await fetch(`${url}/openapi.json`)).json()) as OpenApi;
  const page = readFileSync(join(PROJECT_ROOT, SETTINGS_PAGE), "utf8");
  return { ...clientFiles(api), [SETTINGS_PAGE]: writeSettingsPage(page, api.components.schemas.Settings) };
}

/** JavaScript is committed, since an install from git may run no build, and Node runs no TypeScript in a package. */
function clientFiles(api: OpenApi): Record<string, string> {
  const { path, remove } = scratchFolder("client");
  const read = (name: string): string => readFileSync(join(path, name), "utf8");
  runTool("typescript/bin/tsc", ["--project", "client", "--outDir", path]);
  const compiled = Object.fromEntries(readdirSync(path).map((name) => [name, read(name)]));
  for (const [name, text] of Object.entries({ ...compiled, ...writeClient(api) })) {
    // The linter takes the `#private` marker in a declaration file for dead code.
    writeFileSync(join(path, name), NOTICE + text.replace(/^ *#private;\n/gm, ""));
  }
  runTool("@biomejs/biome/bin/biome", [
    "check",
    "--write",
    "--vcs-enabled=false",
    `--config-path=${PROJECT_ROOT}`,
    path,
  ]);
  const files = Object.fromEntries(readdirSync(path).map((name) => [`${CLIENT}/${name}`, read(name)]));
  remove();
  return files;
}

function runTool(program: string, args: readonly string[]): void {
  execFileSync(process.execPath, [join("node_modules", program), ...args], {
    cwd: PROJECT_ROOT,
    encoding: "utf8",
  });
}
