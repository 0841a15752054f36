import type { Memo } from "../../cache/memo.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import type { ReadLog } from "../../symbols/read-log.ts";
import { SourceTree } from "../../symbols/source-tree.ts";

/** Where the semantic rules read git objects, and where they remember parsed files. */
export interface SemanticContext {
  readonly objects: Objects;
  readonly memo: Memo;
  readonly log?: ReadLog;
}

export function openTree({ objects, memo, log }: SemanticContext, root: Oid): SourceTree {
  return new SourceTree(objects, memo, root, log);
}
