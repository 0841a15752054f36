/** What a package manager must supply to the rule for lock files. */
import { DoesNotParse } from "../facts.ts";
import type { SourceTree } from "../source-tree.ts";

/** Words that lead to a line when each is searched for after the one before. They find it in any version of a file. */
export type Trail = readonly string[];

/** One way in which a lock fails its manifests, or itself. */
export interface LockFault {
  /** The package that it is about. */
  readonly name: string;
  /** Set for a kind of fault that a project may tolerate. One such fault on a side excuses all in the merge. */
  readonly tolerable?: string;
  /** Where the package is asked for. Without a `path`, that is in the lock. */
  readonly wanted: { readonly path?: string; readonly trail: Trail };
  /** Where the lock has the package, or would have it. */
  readonly locked: Trail;
  /** The manifest that has the package, when it is one of the repository or a version that members share. */
  readonly supplier?: string;
  /** A clause such as "ms 2.1.2 is wanted and 2.1.3 is locked". */
  readonly why: string;
  /** What must be done before the lock can be written anew, as a clause such as "put ms back in the catalog". */
  readonly first?: string;
}

export interface LockFormat<Manifests = unknown> {
  /** The lock's path within its project. */
  readonly lock: string;
  /** The names of the files that the lock must agree with. */
  readonly manifests: readonly string[];
  /** The command that writes the lock anew. */
  readonly command: string;
  /**
   * Returns, as JSON, all that the lock must meet and nothing else, so that an edit to a script has no lock read.
   * It is `undefined` when this tool does not use the lock, or when a manifest cannot be read.
   */
  readManifests(files: SourceTree, folder: string): Manifests | undefined;
  /** Throws `DoesNotParse` for a lock that it cannot read. */
  check(text: string, manifests: Manifests): LockFault[];
}

/** The manifest of one package in a workspace. */
export interface LockMember<Manifest> {
  /** The package's folder, from that of the lock. It is empty for the root. */
  readonly folder: string;
  /** The manifest's path, from the root of the repository. */
  readonly path: string;
  readonly manifest: Manifest;
}

export class UnknownLockVersion extends DoesNotParse {
  constructor(version: unknown) {
    super(1);
    this.message = `a lock file ${version === undefined ? "without a version" : `of version ${version}`} is not read`;
  }
}

/** Words the commonest fault. `locked` is unset when the lock lacks the package. */
export function unmet(name: string, wanted: string, locked?: string): string {
  return `${`${name} ${wanted}`.trim()} is wanted and ${locked === undefined ? "is not locked" : `${locked} is locked`}`;
}

/** Returns the line at which a trail ends, if all of it is there. */
export function followTrail(text: string, trail: Trail): number | undefined {
  let from = 0;
  for (const word of trail) {
    const escaped = word.replace(/[^\w\s]/g, "\\$&").replaceAll("\n", "\\s+");
    const pattern = new RegExp(`(?<![\\w@/-])${escaped}(?![\\w/-])`, "g");
    pattern.lastIndex = from;
    if (!pattern.test(text)) return undefined;
    from = pattern.lastIndex;
  }
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < from; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
