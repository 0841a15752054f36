import type { Notice } from "../../chat/message.ts";
import { GUARD_STATUS } from "../../forge/statuses/statuses.ts";

export const GUARD_SOURCE = "guard";

/** The key holds the date, so at most one such notice is filed in a day. */
export function guardRefusalNotice(refusal: string, nowMs: number): Notice {
  return {
    key: `${GUARD_SOURCE} ${new Date(nowMs).toDateString()}`,
    kind: "refusal",
    title: "the guard's status cannot be written",
    body: `${refusal} Until then, ${GUARD_STATUS} may be missing or out of date.`,
  };
}
