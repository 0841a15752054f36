/** How the API shows a phase. */

import { z } from "zod";
import { STAGES, taskBranch } from "../../board/names.ts";
import { failedNames } from "../../checks/judge.ts";
import { sumUsage, UNKNOWN_USAGE, Usage } from "../../runs/usage.ts";
import { describeHalt } from "./halts.ts";
import { PHASE_STATES, parseStamp } from "./log.ts";
import { MEMBER_CASES, MEMBER_STATES, memberStatusesOf, nextInLine, unmetDependencies } from "./members.ts";
import { isUnderWay, type PhaseSnapshot } from "./snapshot.ts";
import { PHASE_STATUSES, type PhaseMemory, phaseStatusOf, shownLog } from "./status.ts";

export const PhaseView = z
  .object({
    number: z.string(),
    title: z.string(),
    stage: z.enum(STAGES),
    assignee: z.string().nullable(),
    branch: z.string(),
    state: z.enum(PHASE_STATES).describe("What its log says"),
    status: z.enum(PHASE_STATUSES).describe("What to tell a person: the state, or a finer case of it"),
    why: z.string().nullable().describe("The reason for the status paused, reopened or closed"),
    haltedAt: z.string().nullable(),
    haltedWhy: z.string().nullable(),
    waitingOn: z.array(z.string()).describe("The cards that the next member depends on"),
    members: z.array(
      z.object({
        number: z.string(),
        branch: z.string(),
        state: z.enum(MEMBER_STATES),
        status: z
          .enum([...MEMBER_STATES, ...MEMBER_CASES])
          .describe("What to tell a person: the state, or a finer case of it"),
        why: z.string().nullable(),
        run: z.string().nullable().describe("The id of its newest run"),
        repairs: z.int().describe("How many it has had since a person last ran the phase"),
        usage: Usage,
      }),
    ),
    usage: Usage,
    isAlone: z.boolean().describe("Whether it is one card that is run with no phase"),
    drift: z.array(z.string()),
    log: z.array(z.string()),
    shownLog: z
      .array(z.string())
      .describe("The log, in which a launch that no runner took does not read as started"),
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
  memory: PhaseMemory,
  trouble: PhaseView["trouble"],
): PhaseView {
  const { card, history } = snapshot;
  const branch = snapshot.isAlone ? taskBranch(card) : snapshot.branch;
  const { number, title, stage, assignee, drift } = card;
  const loggedMs = parseStamp(card.phase?.log.at(-1)?.at ?? "");
  const statuses = memberStatusesOf(snapshot);
  const next = isUnderWay(snapshot) && nextInLine(snapshot, statuses);
  const { status, why = null } = phaseStatusOf(snapshot, statuses, memory);
  return {
    number,
    title,
    stage,
    assignee,
    branch,
    state: history.state,
    status,
    why,
    haltedAt: history.halt?.at ?? null,
    haltedWhy: history.halt?.text ?? null,
    waitingOn: next ? unmetDependencies(snapshot, statuses, next) : [],
    members: statuses.map((member) => ({
      number: member.card.number,
      branch: member.branch,
      state: member.state,
      status: member.case ?? member.state,
      why: member.state === "halt" ? describeHalt(member.halt) : (member.why ?? null),
      run: snapshot.runs.find((run) => run.card === member.card.number)?.id ?? null,
      repairs: history.repairs.get(member.card.number)?.length ?? 0,
      usage: snapshot.usage[member.card.number] ?? UNKNOWN_USAGE,
    })),
    usage: sumUsage(Object.values(snapshot.usage)),
    isAlone: snapshot.isAlone,
    drift: [...drift],
    log: card.phase?.log.map(({ text }) => text) ?? [],
    shownLog: shownLog(snapshot, memory),
    loggedAt: loggedMs ? new Date(loggedMs).toISOString() : null,
    redChecks: [...(snapshot.isAlone ? [] : [snapshot]), ...snapshot.members].flatMap(
      ({ branch: name, tip: sha = "" }) => {
        const names = failedNames(snapshot.checks[sha]?.checks ?? []);
        return names.length > 0 ? { branch: name, sha, names } : [];
      },
    ),
    pullRequest: memory.pull ?? null,
    trouble,
  };
}
