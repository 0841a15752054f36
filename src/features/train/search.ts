/** Decides which prefix of the lineup is tested next, and who is to blame when one is red. */

import { listNames } from "../../analysis/report/wording.ts";
import { trainBranch } from "../../git/branch-name.ts";
import type { Oid } from "../../git/object.ts";
import { ridersOf } from "./entries.ts";
import { baseOn, verdictOn } from "./judge.ts";
import type { Lineup, TrainMember, TrainRecord } from "./records.ts";
import { removal } from "./records.ts";
import type { QueueSnapshot, QueueStep } from "./snapshot.ts";
import { openTrainsOf, store } from "./snapshot.ts";

/** Is asked only while no train is being tested. Results are remembered by tree, so each is tested once. */
export function search(snapshot: QueueSnapshot, lineup: Lineup): QueueStep {
  const { trains, settings } = snapshot;
  const { members } = lineup;
  const passed = ({ tree }: TrainMember) =>
    trains.findLast((train) => train.tree === tree && train.hasPassed);
  const failed = ({ tree }: TrainMember) => trains.filter((train) => train.tree === tree && train.failures);
  const green = members.findLastIndex(passed) + 1;
  if (green === members.length) return finish(snapshot, lineup, passed(members[green - 1]));
  const red = members.findIndex((member, index) => index >= green && failed(member).length > 0) + 1;
  if (red === 0) return start(snapshot, lineup, members.length);

  const results = failed(members[red - 1]);
  const last = results[results.length - 1];
  const base = baseOn(snapshot, last);
  if (typeof base === "object") return base;
  if (base === "red") return waitForBase(snapshot, last);
  if (base === "unreadable" || (base === "pending" && last.excuse)) return { kind: "rest" };
  // What failed while the base did too says nothing now, and is tested again.
  if (last.excuse || results.filter(({ excuse }) => !excuse).length <= settings.trains.retries)
    return start(snapshot, lineup, red);
  if (red === green + 1) {
    const untilMs = last.sinceMs + 1000 * settings.checks.timeoutSeconds;
    const awaitsBase = green === 0 && base === "pending" && snapshot.nowMs < untilMs;
    return awaitsBase ? { kind: "rest", untilMs } : blame(snapshot, members.slice(0, red), last);
  }
  if (red < members.length) return start(snapshot, lineup, (green + red) >> 1);
  if (lineup.hasGuess) return start(snapshot, lineup, red - 1);
  return guess(snapshot, lineup, green, last) ?? start(snapshot, lineup, (green + red) >> 1);
}

/** Moves the suspect to the end. If all the others then pass, it is the one member beyond a green prefix. */
function guess(
  snapshot: QueueSnapshot,
  { base, members }: Lineup,
  green: number,
  { suspect }: TrainRecord,
): QueueStep | undefined {
  const member = members.slice(green).find(({ entry }) => entry === suspect);
  if (!member) return undefined;
  const reordered = [...members.filter((other) => other !== member), member];
  const ids = reordered.map(({ entry }) => entry);
  const keepsStacks = ridersOf(snapshot, ids).length === members.length;
  return keepsStacks ? { kind: "line-up", base, members: reordered, hasGuess: true } : undefined;
}

/** Stores a train of the first `size` members. A commit is tested once, so a second try gets a commit of its own. */
function start(snapshot: QueueSnapshot, lineup: Lineup, size: number, testedAs?: Oid): QueueStep {
  const { trains, trainTips, nowMs } = snapshot;
  const { base, method, members, hasGuess } = lineup;
  const { commit, tree } = members[size - 1];
  if (trains.some(({ headSha }) => headSha === commit)) {
    const later = members.map((each, index) =>
      index === size - 1 ? { ...each, atMs: each.atMs + 1000 } : each,
    );
    return { kind: "line-up", base, members: later, hasGuess };
  }
  const number =
    1 + Math.max(0, ...trains.map((train) => train.number), ...Object.keys(trainTips).map(Number));
  const train = { number, base, method, members: members.slice(0, size), headSha: commit, tree, testedAs };
  return store({ trains: [{ ...train, state: "testing", sinceMs: nowMs }] });
}

function finish(snapshot: QueueSnapshot, lineup: Lineup, tested: TrainRecord | undefined): QueueStep {
  const { length } = lineup.members;
  const train = openTrainsOf(snapshot).findLast((each) => each.hasPassed && each.members.length === length);
  if (!train) return start(snapshot, lineup, length, tested?.testedAs ?? tested?.headSha);
  if (train.state !== "ready") return store({ trains: [{ ...train, state: "ready", why: undefined }] });
  const isGreen = verdictOn(snapshot, train).kind === "green";
  return snapshot.settings.trains.land === "auto" && isGreen ? { kind: "land", train } : { kind: "rest" };
}

function waitForBase(snapshot: QueueSnapshot, train: TrainRecord): QueueStep {
  const { base, nowMs } = snapshot;
  if (train.excuse) return { kind: "rest" };
  const why = `It failed ${failedIn(train)}, and ${base.name} fails there too, so nobody is blamed. The queue waits for ${base.name}. To send a fix through, queue that branch by itself.`;
  return store({ trains: [{ ...train, why, excuse: { kind: "base", sinceMs: nowMs } }] });
}

function blame(
  { base, nowMs }: QueueSnapshot,
  members: readonly TrainMember[],
  train: TrainRecord,
): QueueStep {
  const ahead = members.slice(0, -1).map(({ name }) => name);
  const company =
    ahead.length > 0
      ? `It rode behind ${listNames(ahead)}, which passed without it.`
      : `It rode alone on ${base.name}.`;
  const why = `It failed ${failedIn(train)} on ${trainBranch(train.number)}. ${company} Push a fix, and queue it again.`;
  const id = members[members.length - 1].entry;
  const behind = members.slice(0, -1).map(({ entry }) => entry);
  return store({ entries: [removal({ id }, why, nowMs, { failures: train.failures, behind })] });
}

export function failedIn({ failures = [] }: Pick<TrainRecord, "failures">): string {
  return `the ${failures.length > 1 ? "checks" : "check"} ${listNames(failures.map(({ name }) => name))}`;
}
