/** Decides whether a member that would halt its phase goes back to an agent instead. */

import { listNames } from "../../analysis/report/wording.ts";
import { failedToo } from "../../checks/failures.ts";
import { nextRepair } from "../../runs/repair.ts";
import type { RepairCause, RepairCount } from "../../runs/run.ts";
import type { Member } from "./git-state.ts";
import type { Halt } from "./halts.ts";
import { nextRunKind } from "./planning.ts";
import type { PhaseSnapshot } from "./snapshot.ts";
import { attemptsOf } from "./snapshot.ts";

export type RepairDecision =
  | { readonly kind: "repair"; readonly repair: RepairCount; readonly attempts: number }
  /** The phase's own checks cannot be read just now. */
  | { readonly kind: "wait" }
  /** `words` is the sentence that the halt ends with. It is empty where no repair was in question. */
  | { readonly kind: "halt"; readonly words: string };

export function decideRepair(snapshot: PhaseSnapshot, member: Member, halt: Halt): RepairDecision {
  const { history, runs, checks, tip = "", branch } = snapshot;
  const { number, stage } = member.card;
  const tried = history.repairs.get(number) ?? [];
  const refuse = (why?: string): RepairDecision => {
    const list = tried.map((cause, index) => `${index + 1} for ${cause}`).join(", ");
    if (tried.length > 0)
      return {
        kind: "halt",
        words: `No further repair follows${why ? `, since ${why}` : ""}. Tried: ${list}.`,
      };
    return { kind: "halt", words: why ? `No repair follows, since ${why}.` : "" };
  };
  const cause = causeOfHalt(halt);
  const attempts = cause ? attemptsOf(snapshot, member, cause) : 0;
  const last = runs.find(({ card }) => card === number);
  // A card that a person has marked as done stays there, and no repair may do work that awaits a plan.
  if (!cause || attempts === 0 || stage === "done" || nextRunKind(snapshot, member) === "plan")
    return refuse();
  if (halt.kind === "checks-red") {
    if (!checks[tip] || checks[tip].unreadable) return { kind: "wait" };
    const shared = failedToo(halt.names, checks[tip].checks);
    if (shared.length > 0) return refuse(`${branch} fails ${listNames(shared)} too`);
  }
  const repair = nextRepair(cause, tried.length, last, { ...snapshot.repair, attempts });
  return typeof repair === "string" ? refuse(repair) : { kind: "repair", repair, attempts };
}

function causeOfHalt(halt: Halt): RepairCause | undefined {
  switch (halt.kind) {
    case "checks-red":
      return "checks";
    case "merge-blocked":
      return halt.obstacle.kind.endsWith("-conflict") ? "conflict" : undefined;
    case "review":
      return "review";
    case "run-failed":
    case "run-expired":
      return "failure";
    default:
      return undefined;
  }
}
