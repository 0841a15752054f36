/** Finds the lock that a file bears on, and checks that lock against its manifests. */
import { basename, joinPath } from "../../git/path.ts";
import { sha256 } from "../../util/hash.ts";
import { enclosingFolders } from "../languages/paths.ts";
import { PerTree } from "../per-tree.ts";
import { isFixture } from "../proof/fixtures.ts";
import type { SourceTree } from "../source-tree.ts";
import { CARGO } from "./cargo.ts";
import { GO_SUM, GO_VENDOR } from "./go.ts";
import type { LockFault, LockFormat } from "./lock-format.ts";
import { NPM, NPM_SHRINKWRAP } from "./npm.ts";
import { PNPM } from "./pnpm.ts";
import { UV } from "./uv.ts";

const FORMATS: readonly LockFormat[] = [NPM, NPM_SHRINKWRAP, PNPM, CARGO, UV, GO_SUM, GO_VENDOR];
/** A lock with more faults than this was not written for its manifests at all. */
const FAULTS_MAX = 2000;

/** A lock file, and the folder whose packages it locks. */
export interface LockedProject {
  readonly format: LockFormat;
  readonly folder: string;
  readonly lock: string;
}

/** Returns the projects of which the file at `path` may be the lock or a manifest. It opens no file. */
export function projectsAt(files: SourceTree, path: string): LockedProject[] {
  const name = basename(path);
  return FORMATS.flatMap((format) => {
    if ((name !== basename(format.lock) && !format.manifests.includes(name)) || isFixture(path)) return [];
    const folder = enclosingFolders(path).find((at) => files.isFile(joinPath(at, format.lock)));
    return folder === undefined ? [] : { format, folder, lock: joinPath(folder, format.lock) };
  });
}

/** A project as one tree has it. */
export interface LockState {
  /** It is equal in two trees that have the same lock and ask the same of it. */
  readonly id: string;
  /** Reads the lock. Returns `null` when it cannot be read. */
  faults(): readonly LockFault[] | null;
}

const states = new PerTree<LockState>();

export function lockStateOf(files: SourceTree, project: LockedProject): LockState {
  return states.get(files, project.lock, () => readState(files, project));
}

function readState(files: SourceTree, { format, folder, lock }: LockedProject): LockState {
  const manifests = files.isFile(lock) ? format.readManifests(files, folder) : undefined;
  if (manifests === undefined) return { id: "", faults: () => (files.isFile(lock) ? null : []) };
  // Only the faults are remembered. A parsed lock is large, and the lock of a merge is seldom read twice.
  const id = `${lock} ${sha256(JSON.stringify(manifests))}`;
  const read = (text: string): LockFault[] => onePerPackage(format.check(text, manifests));
  return { id: `${id} ${files.entry(lock)?.oid}`, faults: () => files.read(lock, { id, read }) ?? null };
}

function onePerPackage(faults: readonly LockFault[]): LockFault[] {
  const seen = new Set<string>();
  return faults.filter(({ name }) => !seen.has(name) && seen.add(name)).slice(0, FAULTS_MAX);
}
