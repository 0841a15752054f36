/** Gathers what a run is to put right. A person's retry gets the same words as a repair. */

import { readFailures } from "../../checks/failures.ts";
import type { Oid } from "../../git/object.ts";
import { checksTask, commentsForOneRun, failureTask, findingsTask, reviewTask } from "../../runs/repair.ts";
import type { CardRun } from "../../runs/run.ts";
import { fenced, paragraphs } from "../../util/markdown.ts";
import { shortened } from "../../util/wording.ts";
import type { PhaseStep } from "./decide.ts";
import type { MergeObstacle } from "./merge-branch.ts";
import type { Observer } from "./observe.ts";
import type { PassForge } from "./pass-forge.ts";
import type { PhasePorts } from "./ports.ts";
import type { PhaseSnapshot } from "./snapshot.ts";

const RIVAL_CARDS_MAX = 3;
const RIVAL_CARD_CHARACTERS_MAX = 2000;

export interface TaskSources {
  readonly ports: PhasePorts;
  readonly observer: Observer;
  readonly forge: PassForge | undefined;
}

/** `obstacle` is what kept the member's branch from catching up with the phase's, if anything. */
export async function taskFor(
  sources: TaskSources,
  snapshot: PhaseSnapshot,
  { member, run }: PhaseStep & { kind: "launch" },
  obstacle: MergeObstacle | undefined,
): Promise<Pick<CardRun, "task" | "comments">> {
  if (run.kind === "plan") return {};
  const { observer, ports } = sources;
  const { number } = member.card;
  const halt = snapshot.history.standingHalts.get(number);
  const last = snapshot.runs.find(({ card }) => card === number);
  const isRetryOfRed = halt?.kind === "checks-red" && member.tip?.startsWith(halt.shortSha);
  const cause = run.repair?.cause ?? (isRetryOfRed ? "checks" : undefined);
  const isReviewed = cause === "review" || (!run.repair && !!last && !!member.tip);
  const comments = commentsForOneRun((isReviewed && (await observer.commentsOn(member, snapshot))) || []);
  const conflict = obstacle ?? (cause === "conflict" ? member.obstacle : undefined);
  const task = paragraphs(
    cause === "checks" && member.tip && (await redChecksTask(sources, member.tip)),
    cause === "failure" && failureTask(last ? await ports.store.outputOf(last.id) : ""),
    conflict && (await conflictTask(ports, snapshot, conflict)),
    comments.length > 0 && reviewTask(comments),
  );
  return {
    task: task || undefined,
    comments: comments.length > 0 ? comments.map(({ id }) => id) : undefined,
  };
}

async function redChecksTask({ observer, forge }: TaskSources, sha: Oid): Promise<string | undefined> {
  const [{ checks }] = await observer.checksOf([sha]);
  const names = checks
    .filter(({ state }) => state === "failure" || state === "cancelled")
    .map(({ name }) => name);
  const failures = await readFailures(checks, names, async (check) =>
    forge?.call(({ feedback }) => feedback.log(sha, check)),
  );
  return failures.length > 0 ? checksTask(failures) : undefined;
}

/** The other side's intent is on the cards whose work is in the way. */
async function conflictTask(
  { git }: PhasePorts,
  { members }: PhaseSnapshot,
  obstacle: MergeObstacle,
): Promise<string> {
  const numbers = ("cards" in obstacle && obstacle.cards) || [];
  const rivals = members.filter(({ card }) => numbers.includes(card.number)).slice(0, RIVAL_CARDS_MAX);
  const texts = rivals.length > 0 ? await git.cardTexts(rivals.map(({ card }) => card.oid)) : [];
  return paragraphs(
    obstacle.kind === "semantic-conflict" && findingsTask(obstacle.findings),
    ...rivals.flatMap(({ card }, index) => [
      `The other side holds the work of card ${card.number}, which must go on working. It is done, and is quoted only for its intent:`,
      fenced(shortened(texts[index].split(/^## Work report/m)[0], RIVAL_CARD_CHARACTERS_MAX)),
    ]),
  );
}
