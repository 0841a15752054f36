/** Two ways to run Rust's compiler: through Cargo, and directly for a history whose manifests no longer resolve. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { type Checker, FATAL, formatError } from "./checker.ts";

interface Diagnostic {
  readonly level?: string;
  readonly message: string;
  readonly code: { readonly code: string } | null;
  readonly spans: readonly Span[];
}

interface Span {
  readonly file_name: string;
  readonly line_start: number;
  readonly is_primary: boolean;
  readonly expansion: { readonly span: Span } | null;
}

/** Checks every target of the workspace. `flags` go to `cargo check`. */
export function cargo(flags: readonly string[]): Checker {
  const args = ["check", "--workspace", "--all-targets", "--keep-going", "--message-format=json", ...flags];
  return {
    stopsEarly: true,
    compile: (folder) =>
      errorsOf(folder, "cargo", args, {
        CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(folder, "../target"),
        RUSTFLAGS: `${process.env.RUSTFLAGS ?? ""} --cap-lints allow`,
      }),
  };
}

/**
 * Checks one library with its unit tests, and then each file in the other folders as a test of it. The first
 * of `folders` holds `lib.rs`. Its default features are on, and `flags` go to `rustc`.
 */
export function rustc(folders: readonly string[], flags: readonly string[]): Checker {
  return {
    stopsEarly: true,
    focuses: true,
    compile(folder, focus) {
      const manifestPath = join(folder, folders[0], "../Cargo.toml");
      if (!existsSync(manifestPath)) return [formatError(".", 0, FATAL, "There is no Cargo.toml.")];
      const manifest = readFileSync(manifestPath, "utf8");
      const field = (name: string) => new RegExp(`^${name} *= *"(.*?)"`, "m").exec(manifest)?.[1];
      const name = (field("name") ?? "library").replaceAll("-", "_");
      const out = join(folder, "../target");
      const common = [
        ...["--emit=metadata", "--error-format=json", "--cap-lints=allow", `--out-dir=${out}`],
        `--edition=${field("edition") ?? (/^edition\./m.test(manifest) ? 2021 : 2015)}`,
        ...[...featuresOf(manifest, "default")].map((feature) => `--cfg=feature="${feature}"`),
        ...flags,
      ];
      const check = (...args: string[]) =>
        errorsOf(folder, "rustc", [...common, ...args], { CARGO_MANIFEST_DIR: join(manifestPath, "..") });
      const root = posix.join(folders[0], "lib.rs");
      const all = folders.slice(1).flatMap((tests) => testsIn(folder, tests));
      const inLibrary = focus?.filter((path) => path.startsWith(`${folders[0]}/`));
      // A file that is no test's root may be a module of any of them.
      const isNarrow = focus?.every((path) => all.includes(path) || inLibrary?.includes(path));
      const tests = isNarrow ? all.filter((test) => focus?.includes(test)) : all;
      const own = inLibrary?.length === 0 ? [] : check(root, "--test", `--crate-name=${name}`);
      if (own.length > 0 || tests.length === 0) return own;
      return [
        ...check(root, "--crate-type=lib", `--crate-name=${name}`),
        ...tests.flatMap((test) => check(test, "--test", `--extern=${name}=${out}/lib${name}.rmeta`)),
      ];
    },
  };
}

function testsIn(folder: string, tests: string): string[] {
  if (!existsSync(join(folder, tests))) return [];
  return readdirSync(join(folder, tests))
    .map((name) => posix.join(tests, name.endsWith(".rs") ? name : `${name}/main.rs`))
    .filter((path) => existsSync(join(folder, path)));
}

/** Returns a feature and all that it turns on. */
function featuresOf(manifest: string, feature: string, found = new Set<string>()): Set<string> {
  if (found.has(feature)) return found;
  found.add(feature);
  const table = manifest.replace(/#.*/g, "").split(/^\[features\]/m)[1] ?? "";
  const list = new RegExp(`^"?${feature}"? *= *\\[([^\\]]*)`, "m").exec(table)?.[1] ?? "";
  for (const [, next] of list.matchAll(/"([\w-]+)"/g)) featuresOf(manifest, next, found);
  return found;
}

function errorsOf(folder: string, command: string, args: readonly string[], env: object): string[] {
  const run = spawnSync(command, args, {
    cwd: folder,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (run.error) throw new Error(`${command} failed; is it on PATH? ${run.error}`);
  const errors = `${run.stdout}\n${run.stderr}`
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line))
    .map((record): Diagnostic => (record.reason === "compiler-message" ? record.message : record))
    .filter(({ level, spans }) => level === "error" && spans.length > 0)
    .map(({ spans, code, message }) => {
      const { file_name, line_start } = callSite(spans.find((span) => span.is_primary) ?? spans[0]);
      return formatError(posix.normalize(file_name), line_start, code?.code ?? "other", message);
    });
  if (run.status === 0 || errors.length > 0) return [...new Set(errors)];
  return [formatError("Cargo.toml", 0, FATAL, run.stderr.slice(-400))];
}

/** Follows an error inside a macro to the code that calls the macro. */
function callSite(span: Span): Span {
  return span.expansion ? callSite(span.expansion.span) : span;
}
