/** Two ways to run Rust's compiler: through Cargo, and directly for a history whose manifests no longer resolve. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { CargoManifest } from "./cargo-manifest.ts";
import { type Checker, FATAL, formatError, IN_SECOND_BUILD } from "./checker.ts";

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
 * Checks one library with its unit tests, and then its programs and each file in the other folders as a test of it.
 * The first of `folders` holds `lib.rs`, or else only `main.rs`, and `flags` go to `rustc`. Every feature is on whose
 * dependencies the flags give, unless `RUST_FEATURES_OFF` lists it. If that build has no error, the library is checked with
 * no feature too.
 */
export function rustc(folders: readonly string[], flags: readonly string[]): Checker {
  const externOf = (flag: string): string[] => /^--extern=(\w+)/.exec(flag)?.slice(1) ?? [];
  const unwanted = process.env.RUST_FEATURES_OFF?.split(",") ?? [];
  return {
    stopsEarly: true,
    focuses: true,
    compile(folder, focus) {
      const manifestPath = join(folder, folders[0], "../Cargo.toml");
      if (!existsSync(manifestPath)) return [formatError(".", 0, FATAL, "There is no Cargo.toml.")];
      const manifest = new CargoManifest(readFileSync(manifestPath, "utf8"));
      const { crate, edition } = manifest;
      const out = join(folder, "../target");
      const check = (features: readonly string[], args: readonly string[]): string[] =>
        errorsOf(
          folder,
          "rustc",
          [
            ...["--emit=metadata", "--error-format=json", "--cap-lints=allow", `--out-dir=${out}`],
            ...[`--edition=${edition}`, `-Cincremental=${join(out, features.length > 0 ? "all" : "none")}`],
            ...features.map((feature) => `--cfg=feature="${feature}"`),
            ...flags.filter((flag) => externOf(flag).every((name) => manifest.dependsOn(name))),
            ...args,
          ],
          // Some features use unstable parts of the language.
          { CARGO_MANIFEST_DIR: join(manifestPath, ".."), RUSTC_BOOTSTRAP: "1" },
        );
      const features = manifest.features(flags.flatMap(externOf), unwanted);
      const start = existsSync(join(folder, folders[0], "lib.rs")) ? "lib.rs" : "main.rs";
      const root = [posix.join(folders[0], start), `--crate-name=${crate}`];
      const library = [...root, "--crate-type=lib"];
      const all = [
        ...[`${folders[0]}/main.rs`].filter(
          (program) => program !== root[0] && existsSync(join(folder, program)),
        ),
        ...[`${folders[0]}/bin`, ...folders.slice(1)].flatMap((tests) => testsIn(folder, tests)),
      ];
      const inLibrary = focus?.filter((path) => path.startsWith(`${folders[0]}/`));
      // A file that is no test's root may be a module of any of them.
      const isNarrow = focus?.every((path) => all.includes(path) || inLibrary?.includes(path));
      const tests = isNarrow ? all.filter((test) => focus?.includes(test)) : all;
      const checksLibrary = inLibrary?.length !== 0;
      const errors = checksLibrary ? check(features, [...root, "--test"]) : [];
      if (errors.length === 0 && tests.length > 0) {
        const uses = ["--test", `--extern=${crate}=${out}/lib${crate}.rmeta`];
        errors.push(
          ...check(features, library),
          ...tests.flatMap((test) => check(features, [test, ...uses])),
        );
      }
      if (errors.length > 0 || !checksLibrary || features.length === 1) return errors;
      return check([], library).map((error) => error + IN_SECOND_BUILD);
    },
  };
}

function testsIn(folder: string, tests: string): string[] {
  if (!existsSync(join(folder, tests))) return [];
  return readdirSync(join(folder, tests))
    .map((name) => posix.join(tests, name.endsWith(".rs") ? name : `${name}/main.rs`))
    .filter((path) => existsSync(join(folder, path)));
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
    .flatMap(({ spans, code, message }) =>
      placesOf(spans.find((span) => span.is_primary) ?? spans[0]).map(({ file_name, line_start }) =>
        formatError(posix.normalize(file_name), line_start, code?.code ?? "other", message),
      ),
    );
  if (run.status === 0 || errors.length > 0) return [...new Set(errors)];
  return [formatError("Cargo.toml", 0, FATAL, run.stderr.slice(-400))];
}

/** An error in what a macro writes stands where the macro is invoked, and in its rule if that is in another file here. */
function placesOf(span: Span): Span[] {
  const call = callSite(span);
  return span.file_name === call.file_name || /^[/<]/.test(span.file_name) ? [call] : [call, span];
}

/** Follows an error inside a macro to the code that calls the macro. */
function callSite(span: Span): Span {
  return span.expansion ? callSite(span.expansion.span) : span;
}
