import type { Memo } from "../../cache/memo.ts";
import type { Objects } from "../../git/objects.ts";

/** Where the semantic rules read git objects, and where they remember parsed files. */
export interface SemanticContext {
  readonly objects: Objects;
  readonly memo: Memo;
}
