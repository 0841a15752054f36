/** What a person does to a phase: run it, or hold it. Each gives the edits that do it, or refuses. */
import type { BoardEdit } from "../../board/edits.ts";
import { samePerson } from "../../board/names.ts";
import type { CardRun } from "../../runs/run.ts";
import { Problem } from "../../util/problem.ts";
import { log } from "./decide.ts";
import type { GitState } from "./git-state.ts";
import { entry, launchEntry, readLog } from "./log.ts";

export type PhaseCommand =
  | { readonly kind: "beat" | "view" }
  | { readonly kind: "hold"; readonly actor: string }
  | { readonly kind: "run"; readonly actor: string; readonly takeover: boolean };

/** Whether this deployment advances the phases of that person. */
export function advancesPhasesOf(actors: readonly string[], person: string | null): boolean {
  return actors.length === 0 || actors.some((actor) => samePerson(actor, person ?? ""));
}

export function runEdits(
  sight: GitState,
  runs: readonly CardRun[],
  { actor, takeover }: PhaseCommand & { kind: "run" },
  actors: readonly string[],
): BoardEdit[] {
  const { card, members, branch } = sight;
  const { number, assignee } = card;
  const running = readLog(card.phase?.log ?? []).state === "running";
  if (card.stage !== "in-progress")
    throw refusal("wrong_stage", `Phase ${number} is in ${card.stage}. Move it to in-progress first.`);
  if (card.drift.length > 0)
    throw refusal("phase_drift", `Phase ${number} has drift: ${card.drift.join("; and ")}.`);
  if (members.length === 0)
    throw refusal("phase_empty", `Phase ${number} lists no cards. Add them under ## Cards.`);
  const holder = assignee && !samePerson(assignee, actor) ? assignee : undefined;
  if (holder && running && !takeover) return [];
  if (holder && !takeover)
    throw refusal("phase_claimed", `${holder} holds phase ${number}. Send {"takeover": true} to take it.`);
  if (!advancesPhasesOf(actors, actor))
    throw refusal(
      "actor_not_listed",
      `board.actors does not list ${actor}, so the phase would never advance. Add that name.`,
    );

  const taken = members
    .map((member) => member.card)
    .filter(
      (member) =>
        holder && samePerson(member.assignee ?? "", holder) && !["done", "archive"].includes(member.stage),
    );
  const claims = (holder || !assignee ? [card, ...taken] : []).map(
    (each): BoardEdit => ({ kind: "claim", number: each.number }),
  );
  if (running) return claims;
  const live = runs.filter((run) => run.live && run.state !== "held");
  return [...claims, log(sight, entry.runStarted(branch), ...live.map((run) => launchEntry(run)))];
}

export function holdEdits(sight: GitState, actor: string): BoardEdit[] {
  const { state } = readLog(sight.card.phase?.log ?? []);
  if (state === "running" || state === "halted") return [log(sight, entry.stopped(actor))];
  throw refusal(
    "phase_not_running",
    `Phase ${sight.card.number} is ${state}. Only a running or halted phase can be held.`,
  );
}

function refusal(code: string, detail: string): Problem {
  return new Problem(409, code, detail);
}
