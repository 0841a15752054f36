/** How the API shows a phase. */

import { z } from "zod";
import { STAGES } from "../../board/names.ts";
import { namesOf } from "../../checks/judge.ts";
import { PHASE_STATES, stampMs } from "./log.ts";
import { MEMBER_STATES, memberStatusesOf, nextInLine, unmetOf } from "./members.ts";
import type { PhaseSnapshot } from "./snapshot.ts";
import { isUnderWay } from "./snapshot.ts";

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
    waitingOn: z.array(z.string()).describe("The cards that the next member depends on"),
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

export type PhaseView = z.infer<typeof PhaseView>;

export function phaseView(
  snapshot: PhaseSnapshot,
  known: Pick<PhaseView, "pullRequest" | "trouble">,
): PhaseView {
  const { card, history, branch } = snapshot;
  const { number, title, stage, assignee, drift } = card;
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
    drift: [...drift],
    log: card.phase?.log.map(({ text }) => text) ?? [],
    loggedAt: loggedMs ? new Date(loggedMs).toISOString() : null,
    redChecks: [snapshot, ...snapshot.members].flatMap(({ branch: name, tip: sha = "" }) => {
      const names = namesOf(snapshot.checks[sha]?.checks ?? [], "failure");
      return names.length > 0 ? { branch: name, sha, names } : [];
    }),
    ...known,
  };
}
