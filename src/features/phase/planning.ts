/** How a card that requires a plan stands at its gate. */
import type { BoardEdit } from "../../board/edits.ts";
import { stamp } from "../../board/rewrite.ts";
import { KIB, PLAN_BYTES_MAX } from "../../limits.ts";
import type { CardRun } from "../../runs/run.ts";
import { isSettled, type Member } from "./git-state.ts";
import { entry } from "./log.ts";
import type { Plan } from "./ports.ts";
import type { PhaseSnapshot } from "./snapshot.ts";

/** Only the service's own record approves. Whoever can push to the board could write a log entry. */
export function nextKind({ gates }: PhaseSnapshot, { card }: Member): CardRun["kind"] {
  return card.needsPlan && gates[card.number]?.last?.verdict !== "approved" ? "plan" : "work";
}

/** Whether a person has answered its plan since its last run was launched, and the log does not say so yet. */
export function hasUnloggedVerdict({ gates, runs, history }: PhaseSnapshot, { card }: Member): boolean {
  const { number } = card;
  const { last, verdicts = 0, pending } = gates[number] ?? {};
  const run = runs.find((each) => each.card === number);
  if (!card.needsPlan || isSettled(card) || card.stage === "archive" || !last || pending || run?.live)
    return false;
  const logged = history.planSteps.get(number);
  return verdicts > (run?.verdicts ?? 0) && (logged?.step !== last.verdict || logged.digest !== last.digest);
}

/** What the verdict on `plan` does to the board. */
export function verdictEdits({ card: phase }: PhaseSnapshot, { card }: Member, plan: Plan): BoardEdit[] {
  const { number } = card;
  const { verdict, digest, text, actor, createdAt } = plan;
  const heading = `Approved plan — ${stamp(Date.parse(createdAt))} (${actor})`;
  const edits: BoardEdit[] = [];
  if (verdict === "approved") edits.push({ kind: "plan", number, heading, text });
  if (verdict === "abandoned" && card.stage === "in-progress")
    edits.push({ kind: "move", number, to: "to-do" });
  return [...edits, { kind: "log", number: phase.number, entries: [entry.verdict(number, verdict, digest)] }];
}

/** Whether a plan run's output has become the card's plan. */
export function isProposed({ exitCode, declined, fault }: CardRun): boolean {
  return exitCode === 0 && !declined && !fault;
}

/** Why an ended plan run leaves no plan, where its exit code does not say so. */
export function planFault(run: CardRun, { branch, tip }: Member): string | undefined {
  if (tip !== run.startSha)
    return `its plan run pushed to ${branch}, though no work may start before a plan is approved. Take that off the branch`;
  if (run.exitCode !== 0 || run.declined) return undefined;
  if (!run.output) return "its plan run wrote no plan. Check the agent";
  return run.oversize
    ? `its plan is larger than ${PLAN_BYTES_MAX / KIB} KiB. Ask on the card for a shorter one`
    : undefined;
}
