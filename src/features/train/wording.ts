/** What trains say: in the inbox and chat, and on the forge. Each notice has a key, so filing it again changes nothing. */

import { oneLine } from "../../board/names.ts";
import type { Notice } from "../../chat/message.ts";
import type { NewPull } from "../../forge/forge.ts";
import type { CommitStatus } from "../../forge/statuses/statuses.ts";
import { fitDescription } from "../../forge/statuses/statuses.ts";
import { trainBranch } from "../../git/branch-name.ts";
import { fenced, paragraphs } from "../../util/markdown.ts";
import type { Problem } from "../../util/problem.ts";
import { codeSpan, count, firstFew } from "../../util/wording.ts";
import type { EntryEnd, QueueEntry, TrainRecord } from "./records.ts";
import { short } from "./records.ts";
import type { QueueSnapshot } from "./snapshot.ts";

export const TRAIN_SOURCE = "train";
/** The status that says on a train's pull request whether it may be merged. */
export const TRAIN_STATUS = "branchyard/train";
const NAMES_IN_CHAT_MAX = 16;

/** Returns the notices that hold for as long as their cause does. */
export function standingNotices({ trains, lineup, settings, base }: QueueSnapshot): Notice[] {
  return trains.flatMap((train): Notice[] => {
    const { number, state, excuse, why = "", hasEnded, members } = train;
    if (excuse?.kind === "base")
      return lineup?.members.some(({ tree }) => tree === train.tree)
        ? [
            notice(
              `base ${lineup.base.sha}`,
              `the queue waits for ${base.name}, which is red`,
              `${trainBranch(number)}: ${why}`,
            ),
          ]
        : [];
    if (hasEnded) return [];
    if (excuse) return [notice(`stalled ${number}`, `train ${number} cannot go on`, why)];
    if (state !== "ready") return [];
    const names = firstFew(
      members.map(({ name }) => name),
      NAMES_IN_CHAT_MAX,
    );
    const next =
      settings.trains.land === "auto"
        ? `Branchyard lands it on ${base.name}.`
        : `${train.pull ? `Merge ${train.pull.url}, or run` : "Run"}: branchyard land ${number} ${short(train.headSha)}`;
    return [
      notice(`ready ${number}`, `train ${number} is ready`, `Its checks passed with ${names}. ${next}`),
    ];
  });
}

/** Whether an entry of the inbox stays open until a person has seen it, since nothing here can tell that it is mended. */
export function awaitsPerson(key: string): boolean {
  return /^train (removed|untested) /.test(key);
}

export function removalNotice({ id, name }: QueueEntry, end: EntryEnd): Notice {
  const logs = end.state === "removed" ? (end.failures ?? []) : [];
  const quoted = logs.map(({ name, url, log }) =>
    [`${name}: ${url ?? ""}`.trim(), log].filter(Boolean).join("\n"),
  );
  return notice(`removed ${id}`, `${name} was removed from the queue`, paragraphs(end.why, ...quoted));
}

export function untestedNotice({ number, base, untested }: TrainRecord): Notice {
  const body = `${untested} Check ${base.name} now, and revert the landing if it is broken.`;
  return notice(`untested ${number}`, `urgent: ${base.name} holds a tree that was not tested`, body);
}

export function refusalNotice({ code, message }: Problem, newestTrain: number): Notice {
  return notice(`refused ${code} ${newestTrain}`, "the queue cannot go on", message);
}

function notice(key: string, title: string, body: string): Notice {
  return { key: `${TRAIN_SOURCE} ${key}`, kind: "train", title, body };
}

export function pullTitleOf({ number, members }: TrainRecord): string {
  return `Train ${number}: ${count(members.length, "branch", "branches")}`;
}

export function trainProposal(train: TrainRecord): NewPull {
  const { number, base, members, method } = train;
  const body = paragraphs(
    `Branchyard opened this so that CI tests these branches together on ${codeSpan(base.name)}:`,
    members.map(({ name, headSha }, index) => `${index + 1}. ${codeSpan(name)} at ${headSha}`).join("\n"),
    `Merge it only while the status ${TRAIN_STATUS} says that it is ready, and then ${method === "merge" ? "with a merge commit" : "by a rebase"}. Closing it stops the queue.`,
  );
  return { head: trainBranch(number), base: base.name, title: pullTitleOf(train), body, draft: true };
}

export function statusOf({ state, why = "", base }: TrainRecord): Omit<CommitStatus, "url"> {
  const [result, description] = (
    {
      testing: ["pending", "Its checks have not finished."],
      green: ["pending", "It passed, and holds only a part of the queue."],
      ready: ["success", `Ready to land on ${base.name} at ${short(base.sha)}.`],
      landed: ["success", why],
      red: ["failure", why],
      superseded: ["failure", `Superseded. ${why}`],
    } as const
  )[state];
  return { state: result, description: fitDescription(description) };
}

/** Starts the comment on an entry's pull request, so that it is posted once. */
export function commentMark({ id, headSha }: QueueEntry): string {
  return `<!-- branchyard queue ${id} ${headSha} -->`;
}

/** Names and logs are set as code, where they cannot mention anyone. */
export function endComment(entry: QueueEntry, end: EntryEnd): string {
  if (end.state === "landed")
    return paragraphs(commentMark(entry), `Branchyard landed this as ${end.commit}.`);
  return paragraphs(
    commentMark(entry),
    "Branchyard removed this from the queue.",
    fenced(end.why),
    ...(end.failures ?? []).flatMap(({ name, url, log }) => [
      `${codeSpan(oneLine(name))} failed${url && URL.canParse(url) ? `: <${new URL(url).href}>` : "."}`,
      log && fenced(log),
    ]),
  );
}
