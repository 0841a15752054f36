/** Bundles the Worker exactly as a deploy would, and caches the bundle until the sources change. */
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { IS_CLONE, PROJECT_ROOT } from "../paths.js";
import { Failure } from "../util/failure.ts";
import { type ScratchFolder, scratchFolder } from "../util/scratch-folder.ts";
import { cachedBuild, digestSources } from "./cache.js";

const SOURCES = ["src", "durable", "wrangler.toml", "package.json", "tsconfig.json", "tsconfig.base.json"];

/** A local build has no reason to call Cloudflare, or to leave a log. */
const QUIET = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_WRITE_LOGS: "false",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

/**
 * Returns the path of the bundle. `onBuild` is called only when there is no cached one. `readable` turns
 * minifying off, for profiling.
 */
export async function buildWorker(onBuild?: () => void, readable = false): Promise<string> {
  const digest = digestSources([...SOURCES, "package-lock.json"], (path) => readFileSync(path));
  const folder = await cachedBuild("worker", digest + (readable ? "-readable" : ""), async (outdir) => {
    onBuild?.();
    const copy = IS_CLONE ? undefined : copyOfProject();
    const wrangler = join(packageFolder("wrangler"), "bin/wrangler.js");
    try {
      await promisify(execFile)(
        process.execPath,
        [wrangler, "deploy", "--dry-run", "--outdir", outdir, `--minify=${!readable}`],
        { cwd: copy?.path ?? PROJECT_ROOT, env: { ...process.env, ...QUIET } },
      );
    } catch (error) {
      throw new Failure(`The Worker did not build. ${(error as Error).message}`);
    } finally {
      copy?.remove();
    }
  });
  return join(folder, "index.js");
}

/**
 * Copies an installed package's sources to a temporary folder. They cannot be built in place: Wrangler writes
 * beside the sources, and ignores a `tsconfig.json` under `node_modules`.
 */
function copyOfProject(): ScratchFolder {
  const copy = scratchFolder("sources");
  for (const name of SOURCES) cpSync(join(PROJECT_ROOT, name), join(copy.path, name), { recursive: true });
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(copy.path, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(packageFolder(name), link, "junction");
  }
  return copy;
}

/** Finds a dependency's folder. npm may have hoisted it, and its `exports` may hide its manifest from `resolve`. */
function packageFolder(name: string): string {
  const places = createRequire(join(PROJECT_ROOT, "package.json")).resolve.paths(name) ?? [];
  const folder = places.map((place) => join(place, name)).find((path) => existsSync(path));
  if (!folder) throw new Failure(`The package ${name} is missing. Install Branchyard again.`);
  return realpathSync(folder);
}
