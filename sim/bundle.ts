/** Bundles the service's own source for the simulation, whole or with one safeguard taken out. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";
import { parse } from "smol-toml";
import { Sandbox } from "./runtime/sandbox.ts";
import type { Patch } from "./safeguards.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** No seed opens the dashboard. */
const WITHOUT_DASHBOARD: Patch = {
  file: "src/index.ts",
  find: 'import { withDashboard } from "./web/app.ts";',
  put: "const withDashboard = (app) => app;",
};

/** Each request and each fetch allocates these, and at full size they keep the collector busy. */
const SMALL_BUFFERS: readonly Patch[] = [
  { file: "src/api/body.ts", find: "CHUNK_BYTES = 64 * KIB", put: "CHUNK_BYTES = KIB" },
  { file: "src/git/mirror/paged-file.ts", find: "PAGE_BYTES = 32 * KIB", put: "PAGE_BYTES = 2 * KIB" },
  { file: "src/git/remote/packets.ts", find: "READ_BYTES = 65_536", put: "READ_BYTES = 1024" },
  { file: "src/git/remote/packets.ts", find: "PACKET_BYTES_MAX = 65_520", put: "PACKET_BYTES_MAX = 1024" },
];

export interface Bundle {
  readonly sandbox: Sandbox;
  /** As `wrangler.toml` has them. */
  readonly bindings: readonly { readonly name: string; readonly class_name: string }[];
  readonly variables: object;
}

export async function bundleService(patches: readonly Patch[] = []): Promise<Bundle> {
  const { outputFiles } = await build({
    entryPoints: ["src/index.ts"],
    absWorkingDir: ROOT,
    bundle: true,
    write: false,
    format: "cjs",
    target: "node20",
    banner: { js: '"use strict";' },
    conditions: ["workerd", "worker", "browser"],
    // The models' SDKs are loaded only for a heartbeat that has a model, and no seed has one.
    external: [
      "node:*",
      "cloudflare:*",
      "mdast-util-from-markdown",
      "ai",
      "@ai-sdk/*",
      "workers-ai-provider",
    ],
    plugins: [patching([WITHOUT_DASHBOARD, ...SMALL_BUFFERS, ...patches])],
    logLevel: "silent",
  });
  const config = parse(readFileSync(join(ROOT, "wrangler.toml"), "utf8")) as unknown as {
    durable_objects: Pick<Bundle, "bindings">;
    vars?: object;
  };
  const sandbox = new Sandbox(outputFiles[0].text);
  const { bindings } = config.durable_objects;
  return { sandbox, bindings, variables: config.vars ?? {} };
}

function patching(patches: readonly Patch[]): Plugin {
  const sources = new Map<string, string>();
  for (const { file, find, put } of patches) {
    const path = join(ROOT, file);
    const parts = (sources.get(path) ?? readFileSync(path, "utf8")).split(find);
    if (parts.length !== 2)
      throw new Error(
        `${file} has \`${find}\` ${parts.length - 1} times, not once. Update its patch in sim/.`,
      );
    sources.set(path, parts.join(put));
  }
  return {
    name: "patches",
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) =>
        sources.has(path) ? { contents: sources.get(path), loader: "ts" } : undefined,
      ),
  };
}
