/**
 * One tick of the heartbeat: decides whether a turn is due, takes it, and files its findings. Time and all
 * I/O are passed in.
 */

import type { Notice } from "../../chat/message.ts";
import type { TurnResult } from "../../model/turn.ts";
import type { Settings } from "../../settings/schema.ts";
import { count } from "../../util/wording.ts";
import { causeOf, type Fact, factDigest, factsOf, type HeartbeatInput, isPartial } from "./facts.ts";
import { type ParsedReply, promptFor, readReply, ruleReply } from "./reply.ts";
import { FAILURES_TOLERATED, isQuiet, nextDueMs, type TurnHistory } from "./schedule.ts";

export const HEARTBEAT_OUTCOMES = [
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
const ALERT_COOLDOWN_MS = 24 * 3_600_000;

export interface HeartbeatResult extends ParsedReply {
  readonly outcome: (typeof HEARTBEAT_OUTCOMES)[number];
  readonly error?: string;
}

/** What is stored between ticks. It holds a short digest for each fact, since a large repository has thousands. */
export interface HeartbeatMemory extends TurnHistory {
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
  gather(sinceMs: number): Promise<HeartbeatInput | undefined>;
  /** Returns those of `keys` under which a notice was filed since `sinceMs`. */
  filed(keys: readonly string[], sinceMs: number): Promise<string[]>;
  /** Takes a turn of the model. Unset when no model is configured. */
  readonly ask?: (prompt: string) => Promise<TurnResult>;
  /** Records a turn in the heartbeat's session. */
  keep(prompt: string, result: TurnResult): void;
  /** Files a notice in the inbox. */
  file(notice: Notice): Promise<void>;
}

export function resultWithoutFindings(outcome: HeartbeatResult["outcome"]): HeartbeatResult {
  return { outcome, findings: [], urgent: false };
}

/**
 * The caller must ensure that only one tick runs at a time. With `force`, a turn is taken even if it is not
 * due, falls in quiet hours, or has no new fact.
 */
export async function tickHeartbeat(ports: HeartbeatPorts, force: boolean): Promise<HeartbeatResult> {
  const memory = ports.recall();
  const startedMs = ports.now();
  const early = reasonToSkip(ports, memory, force);
  if (early) return resultWithoutFindings(early);
  const state = await ports.gather(memory.reviewed?.atMs ?? 0);
  if (!state) return resultWithoutFindings("busy");
  // Gathering takes time, in which quiet hours may have begun.
  const late = reasonToSkip(ports, memory, force);
  if (late) return resultWithoutFindings(late);

  const facts = factsOf(state, startedMs);
  const known = new Set(memory.reviewed?.facts);
  // What an outage hides is kept in mind, so that it is not news when it shows again.
  const hidden = isPartial(state) ? known : [];
  const lasting = [...new Set([...facts.filter(({ transient }) => !transient).map(factDigest), ...hidden])];
  const fresh = facts.filter((fact) => !known.has(factDigest(fact)));
  if (!force && memory.reviewed && fresh.length === 0 && lasting.length === known.size) {
    if (ports.settings.heartbeat.cron) ports.remember({ ...memory, lastUnchangedMs: startedMs });
    return resultWithoutFindings("unchanged");
  }

  const started = { ...memory, lastRunMs: startedMs };
  ports.remember(started);
  const sent = await alreadySent(ports, memory, facts);
  const { maxFindings } = ports.settings.heartbeat;
  const prompt = promptFor(facts, fresh, startedMs);
  const byRules = (about: readonly Fact[]): string => ruleReply(about, force ? new Set() : sent, maxFindings);
  const turn = (await ports.ask?.(prompt)) ?? { reply: byRules(force ? facts : fresh) };
  ports.keep(prompt, turn);
  if ("error" in turn) return fail(ports, started, turn.error);

  const { findings, urgent } = readReply(turn.reply, maxFindings);
  // If chat has already been told every fact, an alert would be a repeat, however the model words it.
  const alerts = urgent && (force || facts.length === 0 || facts.some(({ id }) => !sent.has(id)));
  // Whoever forces a turn is told all that stands. Of that, the rules file only what is new or urgent.
  const news =
    force && !ports.ask
      ? facts.filter((fact) => fact.weight === "urgent" || !known.has(factDigest(fact)))
      : fresh;
  const lines = ports.ask ? findings : readReply(byRules(news), maxFindings).findings;
  if (lines.length > 0) {
    // A turn that is repeated because a crash kept it from being remembered has the same key.
    const occasion = `${memory.reviewed?.atMs ?? 0} ${factDigest({ id: fresh.map(({ id }) => id).join() })}`;
    await ports.file({
      key: `heartbeat ${force ? crypto.randomUUID() : occasion}`,
      kind: "heartbeat",
      title: `heartbeat: ${count(lines.length, "finding")}`,
      body: lines.join("\n"),
      audience: alerts ? undefined : "none",
      causes: causesOf(news.length > 0 ? news : facts),
    });
  }
  const last: HeartbeatResult = { outcome: findings.length > 0 ? "findings" : "nothing", findings, urgent };
  const recent = Object.entries(memory.sent).filter(([, atMs]) => atMs > startedMs - ALERT_COOLDOWN_MS);
  const alerted = alerts ? facts.map((fact) => [factDigest(fact), startedMs] as const) : [];
  ports.remember({
    ...started,
    last,
    failures: 0,
    reviewed: { facts: lasting, atMs: startedMs },
    sent: Object.fromEntries([...recent, ...alerted]),
  });
  return last;
}

/** Returns `undefined` for a model's findings that no fact explains. Only a person can tell when those are over. */
function causesOf(facts: readonly Fact[]): string[] | undefined {
  const causes = facts.filter(({ weight }) => weight !== "routine").map(causeOf);
  return causes.length > 0 ? causes : undefined;
}

export function isOverBudget({
  settings,
  spentTodayUsd,
}: Pick<HeartbeatPorts, "settings" | "spentTodayUsd">): boolean {
  return !!settings.budget && spentTodayUsd() >= settings.budget.maxDayUsd;
}

/** Returns why no turn may be taken now, if there is a reason. */
function reasonToSkip(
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
  const sinceMs = ports.now() - ALERT_COOLDOWN_MS;
  const filed = await ports.filed(
    facts.flatMap(({ notice }) => notice ?? []),
    sinceMs,
  );
  return new Set(
    facts
      .filter((fact) => (sent[factDigest(fact)] ?? 0) > sinceMs || filed.includes(fact.notice ?? ""))
      .map(({ id }) => id),
  );
}

async function fail(ports: HeartbeatPorts, memory: HeartbeatMemory, error: string): Promise<HeartbeatResult> {
  const last = { ...resultWithoutFindings("failed"), error };
  const failures = memory.failures + 1;
  if (failures >= FAILURES_TOLERATED) {
    const body = `${error}\nIt tries less and less often. Check the model's settings, then press "Run now" in the inbox.`;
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
