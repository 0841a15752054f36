/** What a forge can tell of why work was refused. */

import type { Oid } from "../../git/object.ts";
import type { Check } from "../forge.ts";

export interface FeedbackApi {
  /** Returns the end of the log of a check that failed on `sha`, if the forge's own CI ran it and still has that. */
  log(sha: Oid, check: Check): Promise<string | undefined>;
}
