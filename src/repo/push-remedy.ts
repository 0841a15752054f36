/** What a person can do about a push that the git host refused. */
import { Problem } from "../util/problem.ts";

export const WORKFLOW_REMEDY =
  "Give the token the workflow scope, or write access to Workflows if it is fine-grained or an app's.";

const UNSIGNED = "Branchyard does not sign its commits.";
export const UNSIGNED_BOARD_REMEDY = `${UNSIGNED} Set board.branch to a branch that needs no signatures, or lift that rule.`;

export interface RefusedPush {
  readonly branch: string;
  /** The host's own words. */
  readonly reason: string;
  readonly purpose: "board" | "advance" | "rewrite" | "land";
}

export function pushRejected(push: RefusedPush): Problem {
  const detail = `The git host refused a push to ${push.branch} with ${JSON.stringify(push.reason)}. ${pushRemedy(push)}`;
  return new Problem(502, "push_rejected", detail);
}

export function pushRemedy({ branch, reason, purpose }: RefusedPush): string {
  const family = `${branch.split("/")[0]}/**`;
  if (/to create or update workflow/.test(reason)) return WORKFLOW_REMEDY;
  if (purpose === "land") return `Let the token push to ${branch}, or merge the train by hand.`;
  if (/verified signature|unverified commit|must be signed/i.test(reason))
    return purpose === "board"
      ? UNSIGNED_BOARD_REMEDY
      : `${UNSIGNED} Exempt ${family} from the rule that asks for signatures.`;
  switch (purpose) {
    case "board":
      return "If it is protected, set board.branch to a branch that the token may push to.";
    case "rewrite":
      return "Let the token force-push to it, and write under refs/branchyard/backup/.";
    case "advance":
      return /declined: /.test(reason)
        ? `Meet the rule that the host names, or exempt ${family} from it.`
        : `Let the token push to ${family}.`;
  }
}
