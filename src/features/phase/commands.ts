/** What a person can do to a phase: run it, or hold it. Each is turned into edits of the board, or refused. */

import type { BoardEdit } from "../../board/edits.ts";
import { samePerson, taskBranch } from "../../board/names.ts";
import { Problem } from "../../util/problem.ts";
import { logEdit, logEntry } from "./log.ts";
import { memberStatusesOf } from "./members.ts";
import type { PhaseSnapshot } from "./snapshot.ts";

export type PhaseCommand =
  /** A `beat` takes whatever steps are due, and a `view` only reads. */
  | { readonly kind: "beat" | "view" }
  | { readonly kind: "hold"; readonly actor: string }
  /** With `card`, that member is launched once more, or that card is run alone. */
  | { readonly kind: "run"; readonly actor: string; readonly takeover: boolean; readonly card?: string };

/** Whether this deployment, whose `board.actors` setting is `actors`, advances the phases that `person` holds. */
export function advancesPhasesOf(actors: readonly string[], person: string | null): boolean {
  return actors.length === 0 || actors.some((actor) => samePerson(actor, person ?? ""));
}

export function editsToRun(
  snapshot: PhaseSnapshot,
  { actor, takeover, card: retried }: PhaseCommand & { kind: "run" },
  actors: readonly string[],
): BoardEdit[] {
  const { card, members, history, runs, isAlone } = snapshot;
  const branch = isAlone ? taskBranch(card) : snapshot.branch;
  const retry = retried && (isAlone || retried !== card.number) ? editsToRetry(snapshot, retried) : undefined;
  const { number, assignee } = card;
  const isRunning = history.state === "running" && !retry;
  if (card.stage !== "in-progress" && !(isAlone && retry))
    throw refusal("wrong_stage", `Phase ${number} is in ${card.stage}. Move it to in-progress first.`);
  if (card.drift.length > 0)
    throw refusal("phase_drift", `Phase ${number} has drift: ${card.drift.join("; and ")}.`);
  if (members.length === 0)
    throw refusal("phase_empty", `Phase ${number} lists no cards. Add them under ## Cards.`);
  const otherHolder = assignee && !samePerson(assignee, actor) ? assignee : undefined;
  if (otherHolder && isRunning && !takeover) return [];
  if (otherHolder && !takeover)
    throw refusal(
      "phase_claimed",
      `${otherHolder} holds phase ${number}. Send {"takeover": true} to take it.`,
    );
  if (!advancesPhasesOf(actors, actor))
    throw refusal(
      "actor_not_listed",
      `board.actors does not list ${actor}, so the phase would never advance. Add that name.`,
    );

  // A takeover also takes the unfinished members that the old holder had.
  const takenOver = members
    .map((member) => member.card)
    .filter(
      (member) =>
        !isAlone &&
        otherHolder &&
        samePerson(member.assignee ?? "", otherHolder) &&
        !["done", "archive"].includes(member.stage),
    );
  const claims = (otherHolder || !assignee ? [card, ...takenOver] : []).map(
    (each): BoardEdit => ({ kind: "claim", number: each.number }),
  );
  if (isRunning) return claims;
  // Runs that are under way carry over into the new run of the phase, so their launches are logged again.
  const live = runs.filter((run) => run.live && (run.state === "queued" || run.state === "running"));
  return [
    ...claims,
    ...(retry ?? []),
    logEdit(card, logEntry.runStarted(branch), ...live.map(logEntry.launched)),
  ];
}

/** Returns the edits after which a new run of the phase launches this card. */
function editsToRetry(snapshot: PhaseSnapshot, number: string): BoardEdit[] {
  const { card: phase, history, isAlone } = snapshot;
  const member = memberStatusesOf(snapshot).find(({ card }) => card.number === number);
  if (!member)
    throw refusal("phase_drift", `Phase ${phase.number} no longer lists card ${number}. Try again.`);
  const { stage } = member.card;
  if (history.state === "idle" && !isAlone)
    throw refusal(
      "phase_not_running",
      `Card ${number} is in phase ${phase.number}, which has not started. Run that phase.`,
    );
  if (member.state === "running")
    throw refusal("card_running", `Card ${number} has a live run. Stop it, or let it end.`);
  if (stage === "done" || stage === "archive" || (member.state === "merged" && !isAlone))
    throw refusal(
      "wrong_stage",
      `Card ${number} is ${member.state === "merged" ? "merged" : `in ${stage}`}. Move it to to-do first.`,
    );
  return stage === "review" ? [{ kind: "move", number, to: "to-do" }] : [];
}

export function editsToHold({ card, history: { state } }: PhaseSnapshot, actor: string): BoardEdit[] {
  if (state === "running" || state === "halted") return [logEdit(card, logEntry.stopped(actor))];
  throw refusal(
    "phase_not_running",
    `Phase ${card.number} is ${state}. Only a running or halted phase can be held.`,
  );
}

function refusal(code: string, detail: string): Problem {
  return new Problem(409, code, detail);
}
