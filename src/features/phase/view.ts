/** The shapes in which the API shows cards, phases and runs. */

import { z } from "zod";
import type { Card } from "../../board/board.ts";
import { STAGES } from "../../board/names.ts";
import { namesOf } from "../../checks/judge.ts";
import { RUN_KINDS, RUN_STATES, type Run } from "../../runs/run.ts";
import { isUnderWay } from "./decide.ts";
import { PHASE_STATES, stampMs } from "./log.ts";
import { MEMBER_STATES, memberStatusesOf, nextInLine, unmetOf } from "./members.ts";
import type { PhaseSnapshot } from "./snapshot.ts";

const Numbers = z.array(z.string());

export const CardView = z
  .object({
    number: z.string(),
    file: z.string().describe("From the repository's root"),
    title: z.string(),
    stage: z.enum(STAGES),
    type: z.string().nullable(),
    assignee: z.string().nullable(),
    dependsOn: Numbers,
    isPhase: z.boolean(),
    members: Numbers,
    drift: z.array(z.string()),
  })
  .meta({ id: "Card" });

export const BoardView = z.object({
  cards: z.array(CardView),
  problems: z.array(z.object({ file: z.string(), why: z.string() })),
});

export const PhaseView = z
  .object({
    number: z.string(),
    title: z.string(),
    stage: z.enum(STAGES),
    assignee: z.string().nullable(),
    branch: z.string(),
    state: z.enum(PHASE_STATES),
    haltedAt: z.string().nullable(),
    haltedWhy: z.string().nullable(),
    waitingOn: Numbers.describe("The cards that the next member depends on"),
    members: z.array(
      z.object({
        number: z.string(),
        branch: z.string(),
        state: z.enum(MEMBER_STATES),
        why: z.string().nullable(),
      }),
    ),
    drift: z.array(z.string()),
    log: z.array(z.string()),
    loggedAt: z.iso.datetime().nullable().describe("The minute of the last entry"),
    redChecks: z.array(z.object({ branch: z.string(), sha: z.string(), names: z.array(z.string()) })),
    pullRequest: z
      .object({ number: z.int(), url: z.string(), state: z.enum(["open", "merged", "closed"]) })
      .nullable(),
    trouble: z
      .object({ code: z.string(), detail: z.string(), lasting: z.boolean().describe("It needs a person") })
      .nullable()
      .describe("Why the last pass could not take its step"),
  })
  .meta({ id: "Phase" });

export type CardView = z.infer<typeof CardView>;
export type BoardView = z.infer<typeof BoardView>;
export type PhaseView = z.infer<typeof PhaseView>;

export function cardView({
  number,
  path,
  title,
  stage,
  type,
  assignee,
  dependsOn,
  phase,
  members,
  drift,
}: Card): CardView {
  return {
    number,
    file: path,
    title,
    stage,
    type,
    assignee,
    dependsOn: [...dependsOn],
    isPhase: !!phase,
    members: [...members],
    drift: [...drift],
  };
}

export function phaseView(
  snapshot: PhaseSnapshot,
  known: Pick<PhaseView, "pullRequest" | "trouble">,
): PhaseView {
  const { card, history, branch } = snapshot;
  const { number, title, stage, assignee, drift } = cardView(card);
  const loggedMs = stampMs(card.phase?.log.at(-1)?.at ?? "");
  const standings = memberStatusesOf(snapshot);
  const next = isUnderWay(snapshot) && nextInLine(snapshot, standings);
  return {
    number,
    title,
    stage,
    assignee,
    branch,
    state: history.state,
    haltedAt: history.halt?.at ?? null,
    haltedWhy: history.halt?.why ?? null,
    waitingOn: next ? unmetOf(snapshot, standings, next) : [],
    members: standings.map((member) => ({
      number: member.card.number,
      branch: member.branch,
      state: member.state,
      why: member.why ?? null,
    })),
    drift,
    log: card.phase?.log.map(({ text }) => text) ?? [],
    loggedAt: loggedMs ? new Date(loggedMs).toISOString() : null,
    redChecks: [snapshot, ...snapshot.members].flatMap(({ branch: name, tip: sha = "" }) => {
      const names = namesOf(snapshot.checks[sha]?.checks ?? [], "failure");
      return names.length > 0 ? { branch: name, sha, names } : [];
    }),
    ...known,
  };
}

export const RunView = z
  .object({
    id: z.string(),
    kind: z.enum(RUN_KINDS),
    phase: z.string().nullable().describe("null for a compaction"),
    card: z.string().nullable(),
    branch: z.string(),
    state: z.enum(RUN_STATES),
    runner: z.string().nullable(),
    leaseUntil: z.iso.datetime().nullable(),
    exitCode: z.int().nullable(),
    output: z.string().nullable(),
  })
  .meta({ id: "Run" });

export const Claim = z
  .object({
    id: z.string(),
    kind: z.enum(RUN_KINDS),
    card: z.object({ number: z.string(), file: z.string(), title: z.string(), text: z.string() }).nullable(),
    url: z.string().describe("The repository, without credentials"),
    branch: z.string().describe("It exists already"),
    baseBranch: z.string(),
    baseSha: z.string(),
    session: z.string(),
    mode: z.enum(["default", "plan"]).describe("In mode plan, the agent must only read"),
    prompt: z.string(),
    leaseSeconds: z.int(),
  })
  .meta({ id: "Claim" });

export type Claim = z.infer<typeof Claim>;

export function runView(run: Run): z.infer<typeof RunView> {
  const { id, kind, branch, state, runner = null, leaseUntilMs = 0, exitCode = null, output = null } = run;
  const { phase, card } = run.kind === "compact" ? { phase: null, card: null } : run;
  const leaseUntil = state === "running" ? new Date(leaseUntilMs).toISOString() : null;
  return { id, kind, phase, card, branch, state, runner, leaseUntil, exitCode, output };
}
