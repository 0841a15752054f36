/** What trains do to pull requests: their own, and their members'. */

import type { OpenPull } from "../../forge/forge.ts";
import type { ForgeClient } from "../../forge/kinds/index.ts";
import { GUARD_STATUS } from "../../forge/statuses/statuses.ts";
import { trainBranch } from "../../git/branch-name.ts";
import type { EntryEnd, QueueEntry, TrainRecord } from "./records.ts";
import { commentMark, endComment, pullTitleOf, statusOf, TRAIN_STATUS } from "./wording.ts";

/** How long a forge has to notice by itself that a push has merged a pull request. */
const NOTICE_MS = 120_000;

/** The guard leaves a train's pull request alone, so where it is on, the train writes that status too. */
export async function presentTrain(
  forge: ForgeClient,
  train: TrainRecord,
  { url, isGuarded }: { url?: string; isGuarded: boolean },
): Promise<void> {
  const { number, headSha, pull, state } = train;
  if (state === "ready" && pull) await forge.landing.publish(pull.number, pullTitleOf(train));
  const head = { number: pull?.number ?? 0, sha: headSha, branch: trainBranch(number) };
  for (const name of isGuarded ? [TRAIN_STATUS, GUARD_STATUS] : [TRAIN_STATUS])
    await forge.ownStatuses.write(head, name, { ...statusOf(train), url });
}

/** Its branch is deleted next, which closes a pull request that the forge has not yet seen to be merged. */
export async function endTrainPull(forge: ForgeClient, train: TrainRecord): Promise<void> {
  const { number, base, state, landing, headSha } = train;
  const pull = await forge.findPull({ head: trainBranch(number), base: base.name }, Infinity);
  if (pull?.state !== "open") return;
  const commit = landing?.commit ?? headSha;
  if (state !== "landed" || !(await forge.landing.markMerged(pull.number, commit, commit === headSha)))
    await forge.landing.close(pull.number);
}

/** Returns false while the forge may still mark the pull request as merged by itself. */
export async function tellPull(
  forge: ForgeClient,
  entry: QueueEntry,
  end: EntryEnd,
  pull: OpenPull,
): Promise<boolean> {
  const { number } = pull;
  const comment = async (): Promise<void> => {
    const isPosted = (await forge.comments(number)).some(({ body }) => body.startsWith(commentMark(entry)));
    if (!isPosted) await forge.postComment(number, endComment(entry, end));
  };
  if (entry.label && pull.labels?.includes(entry.label.name))
    await forge.landing.unlabel(number, entry.label.name);
  if (end.state === "removed") await comment();
  // A pull request that has gained commits since has work that did not land.
  else if (end.commit && pull.sha === entry.headSha) {
    const isEarly = Date.now() < end.atMs + NOTICE_MS;
    if (isEarly && (await forge.landing.markMerged(number, end.commit, !!end.holdsHead))) return false;
    await comment();
    await forge.landing.close(number);
  }
  return true;
}
