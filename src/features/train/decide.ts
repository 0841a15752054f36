/** Decides the queue's next step from a snapshot. It uses no clock, network or storage. */

import { listNames } from "../../analysis/report/wording.ts";
import { trainBranch } from "../../git/branch-name.ts";
import { firstFew } from "../../util/wording.ts";
import { branchOfEntry, reviewEntries, ridersOf } from "./entries.ts";
import { judgeTrain } from "./judge.ts";
import type { Lineup, QueueEntry, TrainRecord } from "./records.ts";
import { ended, short } from "./records.ts";
import { search } from "./search.ts";
import type { QueueSnapshot, QueueStep } from "./snapshot.ts";
import { openEntriesOf, openTrainsOf, store } from "./snapshot.ts";

const DIFFERENCES_NAMED_MAX = 5;

/** The first rule that has a step decides. */
const RULES = [noteLanding, reviewEntries, reviewLineup, endStrayTrains, publishTrains];

export function decideQueue(snapshot: QueueSnapshot): QueueStep {
  for (const rule of RULES) {
    const step = rule(snapshot);
    if (step) return step;
  }
  const { lineup } = snapshot;
  if (!lineup) return lineUp(snapshot, ridersOf(snapshot));
  const open = openTrainsOf(snapshot);
  // A person may have run the checks of an earlier train again.
  const remembered = snapshot.trains.filter(
    ({ hasEnded, failures, tree }) =>
      hasEnded && failures && lineup.members.some((member) => member.tree === tree),
  );
  if (open.some(({ excuse }) => excuse?.kind === "closed")) return { kind: "rest" };
  const steps = [...open, ...remembered].map((train) => judgeTrain(snapshot, train));
  const step = steps.find(({ kind }) => kind !== "rest");
  if (step) return step;
  if (open.some(isStalled)) return { kind: "rest" };
  const testing = open.findIndex(({ state }) => state === "testing");
  return testing < 0 ? search(snapshot, lineup) : steps[testing];
}

/** Whether only a person, or a move of the base, gets the queue past this train. */
export function isStalled({ excuse }: TrainRecord): boolean {
  return excuse?.kind === "silence" || excuse?.kind === "closed";
}

/** The base is the record of what has landed, whoever landed it. Of two trains that it holds, the longer one landed. */
function noteLanding(snapshot: QueueSnapshot): QueueStep | undefined {
  const { landings, base, nowMs } = snapshot;
  const [train] = snapshot.trains
    .filter((each) => landings[each.number] && mayHaveLanded(each))
    .sort((a, b) => b.members.length - a.members.length);
  if (!train) return undefined;
  const { commit, differences, memberCommits } = landings[train.number];
  const branch = trainBranch(train.number);
  const untested =
    differences.length > 0
      ? `${base.name} at ${short(commit)} differs from the tree that ${branch} tested, in ${firstFew(differences, DIFFERENCES_NAMED_MAX)}.`
      : !train.hasPassed &&
        !train.landing &&
        `${branch} was merged into ${base.name} though its checks had not passed.`;
  const why = `It landed on ${base.name} as ${short(commit)}${train.landing ? `, by ${train.landing.actor}` : ""}.`;
  const others = snapshot.trains.filter((other) => other !== train && mayHaveLanded(other));
  return store({
    lineup: null,
    trains: [
      { ...train, state: "landed", why, untested: untested || undefined, hasEnded: true, isUncleared: true },
      ...others.map((other) => ({ ...ended(other, `${branch} has landed.`), landing: undefined })),
    ],
    entries: train.members.map(({ entry }, index) => ({
      id: entry,
      isUntold: true,
      end: {
        state: "landed",
        why: `It landed on ${base.name} with ${branch}.`,
        atMs: nowMs,
        commit: memberCommits[index] ?? commit,
        holdsHead: train.method === "merge" && memberCommits.length > 0,
      },
    })),
  });
}

/** A push that was sent before a train ended may still arrive. */
export function mayHaveLanded({ state, hasEnded, landing }: TrainRecord): boolean {
  return state !== "landed" && (!hasEnded || !!landing);
}

/** Later entries wait for the next lineup, so that nothing which has passed is held up by them. */
function reviewLineup(snapshot: QueueSnapshot): QueueStep | undefined {
  const { lineup, base, sameBases, settings } = snapshot;
  if (!lineup) return undefined;
  const open = openTrainsOf(snapshot);
  const clear = (why: string): QueueStep =>
    store({ lineup: null, trains: open.map((train) => ended(train, why)) });
  if (lineup.base.name !== base.name || !sameBases.includes(lineup.base.sha))
    return clear(`${base.name} has moved to ${short(base.sha)}, so a new train is built.`);
  if (lineup.method !== settings.trains.method) return clear("The setting trains.method has changed.");
  const stalledMs = open.find(isStalled)?.excuse?.sinceMs ?? Infinity;
  if (openEntriesOf(snapshot).some(({ askedMs }) => askedMs > stalledMs))
    return clear("A person has queued again.");
  const alone = ridersOf(snapshot).find(
    ({ id, goesAlone }) => goesAlone && ridersOf(snapshot, [id]).length > 0,
  );
  if (alone && open.every(({ state }) => state === "red")) return lineUp(snapshot, [alone]);

  const ids = lineup.members.map(({ entry }) => entry);
  // Checks that cannot be read at this moment are no reason to throw a train away, nor one to go on with it.
  const isUnknown = ({ id }: QueueEntry) =>
    ids.includes(id) && branchOfEntry(snapshot, id)?.checks === "unknown";
  if (openEntriesOf(snapshot).some(isUnknown)) return { kind: "rest" };
  const riders = ridersOf(snapshot, ids);
  const members = lineup.members.filter(({ entry }) => riders.some(({ id }) => id === entry));
  if (members.length === lineup.members.length) return undefined;
  return members.length > 0
    ? { kind: "line-up", base: lineup.base, members }
    : clear(whyLeft(snapshot, lineup));
}

function lineUp(snapshot: QueueSnapshot, riders: readonly QueueEntry[]): QueueStep {
  const { base, settings, nowMs } = snapshot;
  const members = riders.slice(0, settings.trains.maxBranches).map(({ id, name, headSha }) => ({
    entry: id,
    name,
    headSha,
    title: branchOfEntry(snapshot, id)?.title ?? name,
    atMs: nowMs,
  }));
  return members.length > 0 ? { kind: "line-up", base, members } : { kind: "rest" };
}

/** Ends a train that is no longer a prefix of the lineup, whose branch somebody has touched, or that is needless. */
function endStrayTrains(snapshot: QueueSnapshot): QueueStep | undefined {
  const { lineup, trainTips, trains: all } = snapshot;
  const trains = openTrainsOf(snapshot).flatMap((train) => {
    const { number, members, base, headSha, tree, state } = train;
    const isPrefix =
      lineup?.base.sha === base.sha &&
      members.every(({ entry }, index) => lineup.members[index]?.entry === entry);
    if (!isPrefix) return ended(train, whyLeft(snapshot, train));
    if (trainTips[number] ? trainTips[number] !== headSha : train.isPushed)
      return ended(train, `Somebody has moved or deleted ${trainBranch(number)}, so a new train is built.`);
    const isTested = all.some((other) => other.tree === tree && other.hasPassed && !other.hasEnded);
    return state === "testing" && isTested ? ended(train, "Its tree has passed on an earlier train.") : [];
  });
  return trains.length > 0 ? store({ trains }) : undefined;
}

function whyLeft(snapshot: QueueSnapshot, { members }: Lineup): string {
  const riders = ridersOf(snapshot);
  const gone = members.filter(({ entry }) => !riders.some(({ id }) => id === entry)).map(({ name }) => name);
  return gone.length > 0 ? `${listNames(gone)} can no longer ride.` : "Its members have changed.";
}

function publishTrains(snapshot: QueueSnapshot): QueueStep | undefined {
  for (const train of openTrainsOf(snapshot)) {
    if (!train.isPushed) return { kind: "push", train };
    if (snapshot.hasForge && !train.pull) return { kind: "open-pull", train };
    const isAwaited = train.state === "testing" || train.state === "ready";
    if (!isAwaited || !train.pull || !snapshot.closed.includes(train.number)) continue;
    const why =
      "Somebody closed its pull request, so the queue has stopped. To go on, queue any of its members again.";
    const excuse = { kind: "closed", sinceMs: snapshot.nowMs } as const;
    return store({
      trains: [{ ...train, state: "superseded", why, excuse, pull: { ...train.pull, state: "closed" } }],
    });
  }
  return undefined;
}
