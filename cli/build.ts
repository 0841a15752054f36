/** Bundles the Worker exactly as a deploy would, once for each state of the sources. */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Failure } from "./failure.ts";

export const PROJECT_ROOT = fileURLToPath(new URL("..", import.meta.url));

const BUILDS = join(PROJECT_ROOT, "dist");
const SOURCE_FOLDERS = ["src", "durable"];
const SOURCE_FILES = [
  "wrangler.toml",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "tsconfig.base.json",
];
/** An older build stays this long, because another process may be about to start it. */
const BUILD_KEPT_MS = 10 * 60_000;

/** A local build has no reason to call Cloudflare. */
const OFFLINE = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

/** Gives the path of the bundle. `onBuild` is called only when there is work to do. A profile needs it `readable`. */
export async function buildWorker(onBuild?: () => void, readable = false): Promise<string> {
  const folder = join(BUILDS, digestSources() + (readable ? "-readable" : ""));
  const bundle = join(folder, "index.js");
  if (existsSync(bundle)) return bundle;

  onBuild?.();
  mkdirSync(BUILDS, { recursive: true });
  removeOldBuilds();
  // Built aside and then renamed, so that no process ever starts half a bundle.
  const draft = mkdtempSync(join(BUILDS, "draft-"));
  const wrangler = join(PROJECT_ROOT, "node_modules/wrangler/bin/wrangler.js");
  try {
    await promisify(execFile)(
      process.execPath,
      [wrangler, "deploy", "--dry-run", "--outdir", draft, `--minify=${!readable}`],
      {
        cwd: PROJECT_ROOT,
        env: { ...process.env, ...OFFLINE },
      },
    );
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // Another process that built the same sources first is no failure.
    if (!existsSync(bundle)) throw new Failure(`The Worker did not build. ${(error as Error).message}`);
  }
  return bundle;
}

function digestSources(): string {
  const nested = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(PROJECT_ROOT, folder), { recursive: true, encoding: "utf8" }).map((name) =>
      join(folder, name),
    ),
  );
  const hash = createHash("sha256");
  for (const name of [...SOURCE_FILES, ...nested.sort()]) {
    const path = join(PROJECT_ROOT, name);
    const entry = statSync(path, { throwIfNoEntry: false });
    if (entry?.isFile()) hash.update(`${name}\0${entry.size}\0`).update(readFileSync(path));
  }
  return hash.digest("hex").slice(0, 16);
}

function removeOldBuilds(): void {
  for (const name of readdirSync(BUILDS)) {
    const path = join(BUILDS, name);
    const builtAtMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - builtAtMs > BUILD_KEPT_MS) rmSync(path, { recursive: true, force: true });
  }
}
