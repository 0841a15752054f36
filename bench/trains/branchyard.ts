/** Replays a day through the service's own decision. Git, the report and CI are modelled, so a day takes milliseconds. */

import { decideQueue } from "../../src/features/train/decide.ts";
import type { Lineup, QueueChange, QueueEntry, TrainRecord } from "../../src/features/train/records.ts";
import type { QueuedBranch, QueueSnapshot, QueueStep } from "../../src/features/train/snapshot.ts";
import { Settings } from "../../src/settings/schema.ts";
import type { Arrival, Outcome } from "./day.ts";
import { BATCH_MAX, CI_MS, isRed } from "./day.ts";

const SETTINGS = Settings.parse({
  url: "https://git.example/shop.git",
  checks: { required: ["ci"] },
  trains: { land: "auto", maxBranches: BATCH_MAX },
});

export function replayQueue(day: readonly Arrival[]): Outcome {
  const waiting = [...day];
  const outcome = { runs: 0, landed: [] as number[], waitsMs: [] as number[] };
  const entries = new Map<number, QueueEntry>();
  const trains = new Map<number, TrainRecord>();
  const results = new Map<string, { endsMs: number; isRed: boolean }>();
  const checks: Record<string, QueueSnapshot["checks"][string]> = {};
  let landings: QueueSnapshot["landings"] = {};
  let lineup: Lineup | undefined;
  let [nowMs, base] = [0, { name: "main", sha: "" }];
  const arrivalsOf = ({ members }: Lineup): Arrival[] => members.map(({ entry }) => day[entry]);

  const apply = (change: QueueChange): void => {
    for (const entry of change.entries ?? [])
      entries.set(entry.id, { ...entries.get(entry.id), ...entry } as QueueEntry);
    for (const train of change.trains ?? []) trains.set(train.number, train);
    if (change.lineup !== undefined) lineup = change.lineup ?? undefined;
  };

  const snapshot = (): QueueSnapshot => {
    const open = [...entries.values()].filter(({ end }) => !end);
    const recent = [...trains.values()].slice(-4 * BATCH_MAX);
    return {
      ...{ nowMs, base, lineup, checks, landings, settings: SETTINGS, entries: open, trains: recent },
      ...{ sameBases: [base.sha], recentBase: [], currentBase: [], hasForge: false },
      ...{ openPulls: [], labelled: [], closed: [] },
      ...reportOn(
        open.map(({ id }) => day[id]),
        outcome.landed,
      ),
      trainTips: Object.fromEntries(recent.map(({ number, headSha }) => [number, headSha])),
    };
  };

  for (;;) {
    for (; waiting.length > 0 && waiting[0].atMs <= nowMs; waiting.shift()) {
      const { id } = waiting[0];
      entries.set(id, { id, name: String(id), headSha: String(id), actor: "bench", askedMs: nowMs });
    }
    const step = decideQueue(snapshot());
    if (step.kind === "store") apply(step.change);
    else if (step.kind === "line-up") lineup = lineUp(step);
    else if (step.kind === "push") {
      const { train } = step;
      outcome.runs++;
      results.set(train.headSha, { endsMs: nowMs + CI_MS, isRed: isRed(arrivalsOf(train), outcome.landed) });
      apply({ trains: [{ ...train, isPushed: true }] });
    } else if (step.kind === "read-checks") {
      const result = results.get(step.sha);
      const state = !result || nowMs < result.endsMs ? "pending" : result.isRed ? "failure" : "success";
      checks[step.sha] = { checks: [{ name: "ci", state }] };
    } else if (step.kind === "fail") {
      const suspect = arrivalsOf(step.train).find(({ fails }) => fails)?.blames;
      apply({ trains: [{ ...step.train, state: "red", failures: [{ name: "ci" }], suspect }] });
    } else if (step.kind === "land") {
      const { train } = step;
      outcome.landed.push(...arrivalsOf(train).map(({ id }) => id));
      outcome.waitsMs.push(...arrivalsOf(train).map(({ atMs }) => nowMs - atMs));
      base = { name: "main", sha: `base ${outcome.landed.length}` };
      landings = { [train.number]: { commit: base.sha, differences: [], memberCommits: [] } };
    } else {
      const running = [...results].filter(([, { endsMs }]) => endsMs > nowMs);
      nowMs = Math.min(...running.map(([, { endsMs }]) => endsMs), waiting[0]?.atMs ?? Infinity);
      if (nowMs === Infinity) return outcome;
      for (const [sha] of running) checks[sha] = undefined;
    }
  }
}

/** A tree depends only on which branches it holds, and a commit on their order and time too. */
function lineUp({ base, members, hasGuess }: QueueStep & { kind: "line-up" }): Lineup {
  const built = members.map((member, index) => {
    const prefix = members.slice(0, index + 1);
    const commit = `${base.sha} ${prefix.map(({ name, atMs }) => `${name}@${atMs}`)}`;
    return { ...member, commit, tree: `${base.sha} ${prefix.map(({ name }) => name).sort()}` };
  });
  return { base, method: "merge", members: built, hasGuess };
}

/** What the report says: a branch whose rival has landed must update, and of two queued rivals the earlier is preferred. */
function reportOn(
  open: readonly Arrival[],
  landed: readonly number[],
): Pick<QueueSnapshot, "branches" | "order"> {
  const order: number[] = [];
  const branches = open.map(({ id, rivals }) => {
    const meets = (others: readonly number[]): boolean => rivals.some((rival) => others.includes(rival));
    const step = meets(landed) ? "update" : meets(order) ? "choose" : "land";
    if (step === "land") order.push(id);
    const next = { step, text: "", cause: "", with: [] } as QueuedBranch["next"];
    const facts = {
      next,
      checks: "green",
      pulls: [],
      title: "",
      needs: [],
      isFork: false,
      escapesApproval: false,
    };
    return [id, { ...facts, headSha: String(id) }];
  });
  return { branches: Object.fromEntries(branches), order: order.map(String) };
}
