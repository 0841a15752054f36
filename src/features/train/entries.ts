/** The rules for who is in the queue, and who of them can ride. */

import { nameOfPull } from "../../analysis/branches/pull-requests.ts";
import { listNames } from "../../analysis/report/wording.ts";
import type { OpenPull } from "../../forge/forge.ts";
import type { Labelling } from "../../forge/landing/landing.ts";
import { count } from "../../util/wording.ts";
import type { QueueEntry } from "./records.ts";
import { removal, short } from "./records.ts";
import type { QueuedBranch, QueueSnapshot, QueueStep } from "./snapshot.ts";
import { openEntriesOf, store } from "./snapshot.ts";

const REQUEUE = "Queue it again when it is ready.";

/** Returns the step that brings the entries in line with git and the forge, if they are not. */
export function reviewEntries(snapshot: QueueSnapshot): QueueStep | undefined {
  const newEntries = snapshot.labelled
    .filter(({ labelling }) => !snapshot.entries.some(({ label }) => label?.event === labelling.id))
    .map(({ pull, labelling }) => entryOfLabel(snapshot, pull, labelling));
  if (newEntries.length > 0) return store({ newEntries });
  const riders = ridersOf(snapshot);
  const entries = openEntriesOf(snapshot).flatMap((entry) => {
    const branch = snapshot.branches[entry.id];
    if (branch === undefined) return [];
    const end = endOf(snapshot, entry, branch);
    if (end) return end;
    const seen = {
      ...(branch && typeof branch === "object" && seenOf(entry, branch)),
      waitsFor: riders.includes(entry) ? undefined : whyWaiting(snapshot, entry, riders),
    };
    return JSON.stringify({ ...entry, ...seen }) === JSON.stringify(entry) ? [] : { id: entry.id, ...seen };
  });
  return entries.length > 0 ? store({ entries }) : undefined;
}

/** Returns the entries that can ride, in the rehearsed order. `among` narrows them, and gives them its own order. */
export function ridersOf(snapshot: QueueSnapshot, among?: readonly number[]): QueueEntry[] {
  const open = openEntriesOf(snapshot);
  const candidates = among
    ? among.flatMap((id) => open.find((entry) => entry.id === id) ?? [])
    : snapshot.order.flatMap((name) => open.find((entry) => entry.name === name) ?? []);
  const riders: QueueEntry[] = [];
  for (const entry of candidates) if (!whyWaiting(snapshot, entry, riders)) riders.push(entry);
  return riders;
}

export function branchOfEntry({ branches }: QueueSnapshot, id: number): QueuedBranch | undefined {
  const branch = branches[id];
  return typeof branch === "object" && branch ? branch : undefined;
}

function whyWaiting(
  snapshot: QueueSnapshot,
  entry: QueueEntry,
  ahead: readonly QueueEntry[],
): string | undefined {
  const branch = branchOfEntry(snapshot, entry.id);
  if (!branch) return `It was not compared. ${snapshot.branches[entry.id] ?? ""}`.trim();
  const { next, pulls, needs, isFork, escapesApproval } = branch;
  if (next.step === "choose" || next.step === "duplicate")
    return `It cannot ride with ${listNames(next.with)}: ${next.cause}. It rides if that does not land.`;
  if (next.step !== "land") return next.text;
  const isApproved = pulls.every(({ review }) => review === "approved");
  if (isFork && entry.label && !(isApproved && branch.hasExactApprovals))
    return `It comes from a fork, and would run with this repository's secrets. ${branch.hasExactApprovals ? `Approve ${short(entry.headSha)}, or queue it by that id.` : `Read ${short(entry.headSha)}, and queue it by that id.`}`;
  const enough = escapesApproval ? approvalsKnownToSuffice(snapshot, ahead) : 0;
  if (escapesApproval && !(isApproved && approvalsOf(branch) >= enough))
    return `Its pull request is not into ${snapshot.base.name}, which may need an approval. ${enough < Infinity ? `Get ${count(Math.max(1, enough), "approval")}, or point` : "Point"} it at ${snapshot.base.name}.`;
  const missing = needs.find((group) => !ahead.some(({ name }) => group.includes(name)));
  return missing && `It builds on ${listNames(missing)}, which must ride ahead of it. Queue that too.`;
}

/** Not every forge tells how many approvals the base needs. A pull request into it that may ride has at least that many. */
function approvalsKnownToSuffice(snapshot: QueueSnapshot, ahead: readonly QueueEntry[]): number {
  const branches = ahead.flatMap(({ id }) => branchOfEntry(snapshot, id) ?? []);
  return Math.min(
    ...branches.filter(({ pulls, escapesApproval }) => pulls.length > 0 && !escapesApproval).map(approvalsOf),
  );
}

function approvalsOf({ pulls }: QueuedBranch): number {
  return Math.max(0, ...pulls.map(({ reviewers }) => reviewers.length));
}

function seenOf(
  { pulls: known = [], wasApproved }: QueueEntry,
  { pulls }: QueuedBranch,
): Partial<QueueEntry> {
  return {
    pulls: pulls.length > 0 || known.length > 0 ? pulls.map(({ number }) => number) : undefined,
    wasApproved: wasApproved || pulls.some(({ review }) => review === "approved") || undefined,
  };
}

function endOf(
  snapshot: QueueSnapshot,
  entry: QueueEntry,
  branch: QueuedBranch | string | null,
): Pick<QueueEntry, "id" | "end" | "isUntold"> | undefined {
  const { nowMs, openPulls } = snapshot;
  const { id, headSha, label, pulls: known = [] } = entry;
  const remove = (why: string, isQuiet?: boolean) => removal(entry, why, nowMs, { isQuiet });
  if (typeof branch === "string") return undefined;
  if (branch && branch.headSha !== headSha)
    return remove(
      `It was queued at ${short(headSha)}, and a push has moved it to ${short(branch.headSha)}. ${REQUEUE}`,
    );
  if (branch?.next.step === "landed")
    return { id, end: { state: "landed", why: branch.next.text, atMs: nowMs }, isUntold: !!label };
  if (known.length > 0 && !openPulls.some(({ number }) => known.includes(number)))
    return remove("Its pull request was closed. Reopen that, and queue it again.");
  if (!branch) return remove("Its branch was deleted. Push it back, and queue it again.");
  if (label && !openPulls.some((pull) => pull.number === label.pull && pull.labels?.includes(label.name)))
    return remove(`The label ${label.name} was taken off.`, true);
  if (["fix", "update", "inspect"].includes(branch.next.step))
    return remove(branch.next.command ? branch.next.text : `${branch.next.text} ${REQUEUE}`);
  if (entry.wasApproved && branch.pulls.some(({ review }) => review === "required"))
    return remove("A required approval was withdrawn. Ask for a review, and queue it again.");
  const lost = branch.needs.find((group) => isLost(snapshot, entry, group));
  return (
    lost &&
    remove(`It builds on ${listNames(lost)}, which was removed from the queue. Queue them again together.`)
  );
}

/** Whether a branch of the group was removed while this entry was queued, and none is left. */
function isLost({ entries }: QueueSnapshot, { askedMs }: QueueEntry, group: readonly string[]): boolean {
  const theirs = entries.filter(({ name }) => group.includes(name));
  return (
    theirs.every(({ end }) => end) && theirs.some(({ end }) => end?.state === "removed" && end.atMs > askedMs)
  );
}

/** A label that queues nothing is stored as an entry that was removed, so that it is answered once. */
function entryOfLabel(
  { settings, labelSinceMs = Infinity, nowMs }: QueueSnapshot,
  pull: OpenPull,
  { id, actor, atMs, mayMerge, isAtHead }: Labelling,
): Omit<QueueEntry, "id"> {
  const label = { name: settings.trains.label ?? "", event: id, pull: pull.number };
  const entry = {
    name: nameOfPull(pull),
    headSha: pull.sha,
    actor,
    askedMs: nowMs,
    label,
    pulls: [pull.number],
  };
  const why = [
    !mayMerge && `${actor} put the label on, and may not merge. Ask someone who may.`,
    // A forge gives times in whole seconds.
    atMs <= labelSinceMs - 1000 && "The label was put on before the queue watched for it. Put it on again.",
    !isAtHead && "It may have been pushed to since the label was put on. Put the label on again.",
  ].find(Boolean);
  return why
    ? { ...entry, end: { state: "removed", why, atMs: nowMs, isQuiet: true }, isUntold: true }
    : entry;
}
