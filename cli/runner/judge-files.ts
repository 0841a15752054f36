/** Decides, for each version of a file that a run made, whether it may be pushed. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DELIVERED_FILE_BYTES_MAX, SECRET_SEARCH_BYTES_MAX } from "../../src/limits.ts";
import { secretsIn } from "../../src/util/secrets.ts";
import type { SetupChanges } from "./baseline.ts";
import type { Checkout } from "./checkout.ts";
import { hasSecretName, type LeftOut } from "./left-out.ts";
import { ABSENT, blobSizes, type FileChange, type FileVersion, GITLINK, readBlobs } from "./trees.ts";

/** How many files are held in memory at once. */
const BATCH_FILES = 200;
const CONFLICT_MARKER = /^(<{7}|>{7}) /gm;

export interface FileContext {
  readonly setup: SetupChanges;
  /** The files of each commit that the work builds on, with the run's own branch first. */
  readonly bases: readonly ReadonlyMap<string, FileVersion>[];
  /** The files as the agent left them. */
  readonly final: ReadonlyMap<string, FileVersion>;
  /** The paths that `.gitmodules` lists. */
  readonly submodules: readonly string[];
}

export interface Objection {
  readonly change: FileChange;
  readonly why: LeftOut["why"] | "markers";
  /** The version to push instead. */
  readonly instead: FileVersion;
  /** Whether the rest of the work cannot do without this change, so that the run must fail. */
  readonly fatal: boolean;
}

export async function judgeFiles(
  checkout: Checkout,
  changes: readonly FileChange[],
  context: FileContext,
): Promise<Objection[]> {
  const judge = new FileJudge(checkout, context);
  const objections: Objection[] = [];
  for (let first = 0; first < changes.length; first += BATCH_FILES) {
    const batch = changes.slice(first, first + BATCH_FILES);
    const oids = batch.filter(isBlob).map(({ oid }) => oid);
    const sizes = await blobSizes(checkout, oids);
    const small = oids.filter((_, index) => sizes[index] <= SECRET_SEARCH_BYTES_MAX);
    const texts = await readBlobs(checkout, small);
    for (const change of batch) {
      const size = sizes[oids.indexOf(change.oid)] ?? 0;
      const text =
        size > SECRET_SEARCH_BYTES_MAX
          ? await markersIn(checkout, change)
          : (texts[small.indexOf(change.oid)] ?? "");
      const objection = await judge.judge(change, size, text);
      if (objection) objections.push(objection);
    }
  }
  return objections;
}

/** Of a file that is too large to search for secrets, only the lines with conflict markers are read. */
async function markersIn(checkout: Checkout, { oid }: FileVersion): Promise<string> {
  const flags = ["-h", "-I", "--no-color", "--no-line-number", "--no-column", "--extended-regexp"];
  return (await checkout.ask(["grep", ...flags, CONFLICT_MARKER.source, oid])) ?? "";
}

class FileJudge {
  /** The content of files that were deleted. Where it turns up again, a file was moved, and reveals nothing. */
  readonly #moved = new Set<string>();

  constructor(
    private readonly checkout: Checkout,
    private readonly context: FileContext,
  ) {
    for (const files of context.bases)
      for (const [path, { oid }] of files) if (!context.final.has(path)) this.#moved.add(oid);
  }

  async judge(change: FileChange, size: number, text: string): Promise<Objection | undefined> {
    const { path, oid, mode } = change;
    const { bases, setup, submodules } = this.context;
    const earlier = bases.flatMap((files) => files.get(path) ?? []);
    const [original = ABSENT] = earlier;
    const isNew = earlier.length === 0;
    const object = (why: Objection["why"], fatal = !isNew, instead = original): Objection => ({
      change,
      why,
      instead,
      fatal,
    });

    const afterSetup = setup.versions.get(path);
    if (afterSetup?.oid === oid && afterSetup.mode === mode) return object("setup", false);
    if (oid === ABSENT.oid || earlier.some((version) => version.oid === oid)) return undefined;
    if (isNew && isWithin(path, setup.untracked)) return object("setup");
    if (isNew && this.#moved.has(oid)) return undefined;
    if (mode === GITLINK)
      return original.mode === GITLINK || submodules.includes(path) ? undefined : object("nested");
    if (size > DELIVERED_FILE_BYTES_MAX) return object("huge");
    if (isNew && hasSecretName(path)) return object("secret");

    const isShared = afterSetup && [afterSetup, original].every(isBlob) && afterSetup.oid !== original.oid;
    const own = isShared ? await this.#withoutSetup([change, afterSetup, original]) : text;
    if (own === undefined) return object("setup");
    if (await this.#adds(own, earlier, secretsIn)) return object("secret");
    // A new file cannot have been in conflict, so its markers are meant: it may be a test's input.
    if (!isNew && (await this.#adds(own, earlier, (each) => each.match(CONFLICT_MARKER) ?? [])))
      return object("markers", true, change);
    if (!isShared) return undefined;
    const ownOid = await this.checkout.git(["hash-object", "-w", "--stdin"], { input: own });
    return ownOid === oid ? undefined : object("setup", false, { mode, oid: ownOid });
  }

  /** Whether `text` has a match that none of the file's earlier versions has. */
  async #adds(
    text: string,
    earlier: readonly FileVersion[],
    matchesIn: (text: string) => string[],
  ): Promise<boolean> {
    const matches = matchesIn(text);
    if (matches.length === 0) return false;
    const old = (await this.#read(earlier.filter(isBlob))).flatMap(matchesIn);
    return matches.some((match) => !old.includes(match));
  }

  /** Undoes the setup command's edit in a file that the agent edited too. Returns `undefined` if they overlap. */
  async #withoutSetup(
    versions: [agent: FileVersion, setup: FileVersion, original: FileVersion],
  ): Promise<string | undefined> {
    const files = (await this.#read(versions)).map((text, index) => {
      const file = join(this.checkout.root, `version-${index}`);
      writeFileSync(file, text, "latin1");
      return file;
    });
    const { exitCode, stdout } = await this.checkout.tryGit(["merge-file", "--stdout", ...files]);
    return exitCode === 0 ? stdout : undefined;
  }

  #read(versions: readonly FileVersion[]): Promise<string[]> {
    return readBlobs(
      this.checkout,
      versions.map(({ oid }) => oid),
    );
  }
}

function isBlob({ mode }: FileVersion): boolean {
  return mode !== GITLINK && mode !== ABSENT.mode;
}

/** Whether `path`, or a folder that holds it, is one of `paths`. */
function isWithin(path: string, paths: ReadonlySet<string>): boolean {
  return path.split("/").some((_, index, parts) => paths.has(parts.slice(0, index + 1).join("/")));
}
