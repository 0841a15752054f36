/**
 * One tick of the heartbeat: decides whether a turn is due, takes it, and files its findings. Time and all
 * I/O are passed in.
 */

import type { Notice } from "../../chat/message.ts";
import type { TurnResult } from "../../model/turn.ts";
import type { Settings } from "../../settings/schema.ts";
import { count } from "../../util/wording.ts";
import { type Fact, factsOf, mark, type RepositoryState } from "./facts.ts";
import { type Findings, promptFor, readReply, ruleReply } from "./reply.ts";
import { FAILURES_TOLERATED, isQuiet, nextDueMs, type Past } from "./schedule.ts";

export const OUTCOMES = [
  "disabled",
  "busy",
  "not_due",
  "quiet_hours",
  "over_budget",
  "unchanged",
  "nothing",
  "findings",
  "failed",
] as const;

/** A fact that was sent to chat causes no new alert for this long. */
const ALERT_REST_MS = 24 * 3_600_000;

export interface HeartbeatResult extends Findings {
  readonly outcome: (typeof OUTCOMES)[number];
  readonly error?: string;
}

/** What is stored between ticks. It holds a short digest for each fact, since a large repository has thousands. */
export interface HeartbeatMemory extends Past {
  readonly last?: HeartbeatResult;
  /** The facts that the last successful turn reviewed, and when they were gathered. */
  readonly reviewed?: { readonly facts: readonly string[]; readonly atMs: number };
  /** When each fact was last sent to chat. */
  readonly sent: Readonly<Record<string, number>>;
}

export const NO_MEMORY: HeartbeatMemory = { failures: 0, sent: {} };

export interface HeartbeatPorts {
  readonly settings: Pick<Settings, "heartbeat" | "budget">;
  now(): number;
  recall(): HeartbeatMemory;
  remember(memory: HeartbeatMemory): void;
  spentTodayUsd(): number;
  /** Reads the repository's state. Returns `undefined` while the report is still being computed. */
  gather(sinceMs: number): Promise<RepositoryState | undefined>;
  /** Returns those of `keys` under which a notice was filed since `sinceMs`. */
  filed(keys: readonly string[], sinceMs: number): Promise<string[]>;
  /** Takes a turn of the model. Unset when no model is configured. */
  readonly ask?: (prompt: string) => Promise<TurnResult>;
  /** Records a turn in the heartbeat's session. */
  keep(prompt: string, result: TurnResult): void;
  /** Files a notice in the inbox. */
  file(notice: Notice): Promise<void>;
}

export function silent(outcome: HeartbeatResult["outcome"]): HeartbeatResult {
  return { outcome, findings: [], urgent: false };
}

/**
 * The caller must ensure that only one tick runs at a time. With `force`, a turn is taken even if it is not
 * due, falls in quiet hours, or has no new fact.
 */
export async function tickHeartbeat(ports: HeartbeatPorts, force: boolean): Promise<HeartbeatResult> {
  const memory = ports.recall();
  const lookedMs = ports.now();
  const early = gate(ports, memory, force);
  if (early) return silent(early);
  const world = await ports.gather(memory.reviewed?.atMs ?? 0);
  if (!world) return silent("busy");
  // Gathering takes time, in which quiet hours may have begun.
  const late = gate(ports, memory, force);
  if (late) return silent(late);

  const facts = factsOf(world, lookedMs);
  const standing = [...new Set(facts.filter(({ passing }) => !passing).map(mark))];
  const known = new Set(memory.reviewed?.facts);
  const fresh = facts.filter((fact) => !known.has(mark(fact)));
  if (!force && memory.reviewed && fresh.length === 0 && standing.length === known.size)
    return silent("unchanged");

  const claimed = { ...memory, lastRunMs: lookedMs };
  ports.remember(claimed);
  const sent = await alreadySent(ports, memory, facts);
  const { maxFindings } = ports.settings.heartbeat;
  const prompt = promptFor(facts, fresh, lookedMs);
  const turn = (await ports.ask?.(prompt)) ?? {
    reply: ruleReply(force ? facts : fresh, force ? new Set() : sent, maxFindings),
  };
  ports.keep(prompt, turn);
  if ("error" in turn) return fail(ports, claimed, turn.error);

  const { findings, urgent } = readReply(turn.reply, maxFindings);
  // If chat has already been told every fact, an alert would be a repeat, however the model words it.
  const alerts = urgent && (force || facts.length === 0 || facts.some(({ id }) => !sent.has(id)));
  if (findings.length > 0) {
    const title = `heartbeat: ${count(findings.length, "finding")}`;
    await ports.file({
      key: `heartbeat ${crypto.randomUUID()}`,
      kind: "heartbeat",
      title,
      body: findings.join("\n"),
      audience: alerts ? undefined : "none",
    });
  }
  const last: HeartbeatResult = { outcome: findings.length > 0 ? "findings" : "nothing", findings, urgent };
  const recent = Object.entries(memory.sent).filter(([, atMs]) => atMs > lookedMs - ALERT_REST_MS);
  const alerted = alerts ? facts.map((fact) => [mark(fact), lookedMs] as const) : [];
  ports.remember({
    ...claimed,
    last,
    failures: 0,
    reviewed: { facts: standing, atMs: lookedMs },
    sent: Object.fromEntries([...recent, ...alerted]),
  });
  return last;
}

export function isOverBudget({
  settings,
  spentTodayUsd,
}: Pick<HeartbeatPorts, "settings" | "spentTodayUsd">): boolean {
  return !!settings.budget && spentTodayUsd() >= settings.budget.maxDayUsd;
}

function gate(
  ports: HeartbeatPorts,
  memory: HeartbeatMemory,
  force: boolean,
): HeartbeatResult["outcome"] | undefined {
  const { heartbeat } = ports.settings;
  if (!heartbeat.enabled) return "disabled";
  if (!force && ports.now() < nextDueMs(heartbeat, memory)) return "not_due";
  if (!force && isQuiet(heartbeat, ports.now())) return "quiet_hours";
  return isOverBudget(ports) ? "over_budget" : undefined;
}

/** Returns the ids of the facts that chat was told in the last day, by a turn or by a notice of their own. */
async function alreadySent(
  ports: HeartbeatPorts,
  { sent }: HeartbeatMemory,
  facts: readonly Fact[],
): Promise<Set<string>> {
  const sinceMs = ports.now() - ALERT_REST_MS;
  const filed = await ports.filed(
    facts.flatMap(({ notice }) => notice ?? []),
    sinceMs,
  );
  return new Set(
    facts
      .filter((fact) => (sent[mark(fact)] ?? 0) > sinceMs || filed.includes(fact.notice ?? ""))
      .map(({ id }) => id),
  );
}

async function fail(ports: HeartbeatPorts, memory: HeartbeatMemory, error: string): Promise<HeartbeatResult> {
  const last = { ...silent("failed"), error };
  const failures = memory.failures + 1;
  if (failures >= FAILURES_TOLERATED) {
    const body = `${error}\nIt tries less and less often. Check the model's settings, then POST heartbeat/run with {"force": true}.`;
    // All failures since the last success share one key, so they make one notice.
    const key = `heartbeat_failing ${memory.reviewed?.atMs ?? 0}`;
    await ports.file({
      key,
      kind: "heartbeat_failing",
      title: `heartbeat: ${FAILURES_TOLERATED} turns in a row failed`,
      body,
    });
  }
  ports.remember({ ...memory, last, failures });
  return last;
}
