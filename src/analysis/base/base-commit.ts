import type { Commit } from "../../git/commit.ts";
import type { Oid } from "../../git/object.ts";

export interface BaseCommit extends Commit {
  readonly sha: Oid;
}
