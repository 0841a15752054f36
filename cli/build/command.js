// Compiles the command. It is called often, so the compiled code is cached until the sources change.
import "../install.js";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PROJECT_ROOT } from "../paths.js";
import { cachedBuild, digestSources } from "./cache.js";

const digest = digestSources(
  ["package.json", "cli", "client", "src"],
  (path, { ctimeMs }) => `${path} ${ctimeMs}`,
);
const folder = await cachedBuild("command", digest, async (outdir) => {
  const { build } = await import("esbuild");
  await build({
    entryPoints: [join(PROJECT_ROOT, "cli/main.ts")],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    plugins: [{ name: "stay-in-place", setup: keepExternal }],
  });
});
await import(pathToFileURL(join(folder, "main.mjs")).href);

/**
 * Keeps packages and `paths.js` out of the bundle. `paths.js` finds the project's root from its own location,
 * so it must be imported from where it lies.
 * @param {import("esbuild").PluginBuild} build
 */
function keepExternal(build) {
  build.onResolve({ filter: /^[@\w]|\/paths\.js$/ }, ({ path, kind }) => {
    if (kind === "entry-point") return undefined;
    return { path: import.meta.resolve(path.startsWith(".") ? "../paths.js" : path), external: true };
  });
}
