/** The rules for a member whose card requires an approved plan before its work starts. */
import type { BoardEdit } from "../../board/edits.ts";
import { formatStamp } from "../../board/rewrite.ts";
import type { CardRun } from "../../runs/run.ts";
import { isSettled, type Member } from "./git-state.ts";
import type { PlanFault } from "./halts.ts";
import { logEdit, logEntry } from "./log.ts";
import type { Plan } from "./ports.ts";
import type { PhaseSnapshot } from "./snapshot.ts";

/** Only the verdict that the service recorded counts, since anyone who can push to the board can write a log entry. */
export function nextRunKind({ gates }: PhaseSnapshot, { card }: Member): CardRun["kind"] {
  return card.needsPlan && gates[card.number]?.last?.verdict !== "approved" ? "plan" : "work";
}

/** Whether a person has answered the member's plan since its last run was launched, and the log does not say so yet. */
export function hasUnloggedVerdict({ gates, runs, history }: PhaseSnapshot, { card }: Member): boolean {
  const { number } = card;
  const { last, verdicts = 0, pending } = gates[number] ?? {};
  const run = runs.find((each) => each.card === number);
  if (!card.needsPlan || isSettled(card) || card.stage === "archive" || !last || pending || run?.live)
    return false;
  const logged = history.planSteps.get(number);
  return verdicts > (run?.verdicts ?? 0) && (logged?.step !== last.verdict || logged.digest !== last.digest);
}

/** Returns the edits that put the verdict on `plan` onto the board. */
export function verdictEdits({ card: phase }: PhaseSnapshot, { card }: Member, plan: Plan): BoardEdit[] {
  const { number } = card;
  const { verdict, digest, text, actor, createdAt } = plan;
  const heading = `Approved plan — ${formatStamp(Date.parse(createdAt))} (${actor})`;
  const edits: BoardEdit[] = [];
  if (verdict === "approved") edits.push({ kind: "plan", number, heading, text });
  if (verdict === "abandoned" && card.stage === "in-progress")
    edits.push({ kind: "move", number, to: "to-do" });
  return [...edits, logEdit(phase, logEntry.verdict(number, verdict, digest))];
}

/** Whether the output of a plan run that has ended counts as a plan. */
export function producedPlan({ exitCode, declined, fault }: CardRun): boolean {
  return exitCode === 0 && !declined && !fault;
}

export function planFaultOf(run: CardRun, { branch, tip }: Member): PlanFault | undefined {
  if (tip !== run.startSha) return { kind: "pushed", branch };
  if (run.exitCode !== 0 || run.declined) return undefined;
  if (!run.output) return { kind: "empty" };
  return run.oversize ? { kind: "too-large" } : undefined;
}
