/** Says whether CI will test a train, and whether the token can land one. */

import type { QueueState } from "../../src/features/train/records.ts";
import type { ForgeClient } from "../../src/forge/kinds/index.ts";
import { trainBranch } from "../../src/git/branch-name.ts";
import { displayPath } from "../../src/git/path.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import { firstFew } from "../../src/util/wording.ts";
import type { RunStoreBinding } from "../base/run-store.ts";
import type { MirrorBinding } from "../mirror.ts";
import { branchWorkOf } from "../mirror.ts";

const WORKFLOWS_NAMED_MAX = 3;
const COVER = "Make CI run for train/*, or for draft pull requests into the base.";

/** A fault fails the check only once trains are in use. */
type Finding = readonly [isFine: boolean | undefined, detail: string];

export interface TrainFacts {
  readonly queue: Promise<QueueState>;
  readonly workflows: Promise<{ all: string[]; covering: string[] }>;
}

/** Asks both objects at once, so that the doctor's calls do not follow each other. */
export function askAboutTrains(env: MirrorBinding & RunStoreBinding, settings: RepoSettings): TrainFacts {
  const workflows = Promise.resolve(branchWorkOf(env, settings.stored).workflows());
  // Nobody waits for the workflows once a train has run, or if the repository cannot be read.
  workflows.catch(() => {});
  return { queue: Promise.resolve(env.YARD.getByName(settings.repository).queue.read()), workflows };
}

/** What the last train met is the best evidence. Without one, only workflow files can be read. */
export async function tryTrainChecks(facts: TrainFacts): Promise<Finding> {
  const { trains } = await facts.queue;
  const last = trains.findLast(
    ({ hasPassed, failures, excuse }) => hasPassed || failures || excuse?.kind === "silence",
  );
  if (last && last.excuse?.kind !== "silence") return [true, `CI reported on ${trainBranch(last.number)}.`];
  if (last) return [false, `The checks of ${trainBranch(last.number)} timed out. ${COVER}`];
  const { all, covering } = await facts.workflows;
  if (covering.length > 0) return [true, `A train starts ${firstFew(covering, WORKFLOWS_NAMED_MAX)}.`];
  if (all.length > 0) return [false, `No workflow of the base runs for a train. ${COVER}`];
  return [undefined, `Only the first train can show whether CI tests trains. ${COVER}`];
}

export async function tryLanding(forge: ForgeClient | undefined, base: string): Promise<Finding> {
  const name = displayPath(base);
  if (!forge)
    return [undefined, `With no forge, only a push can show whether the token may land on ${name}.`];
  const { mayPush, mayMerge } = await forge.landing.rights(base);
  if (mayPush) return [true, `The token may push to ${name}.`];
  if (mayMerge === false)
    return [false, `The token may neither push to ${name} nor merge into it. Allow one of the two.`];
  const approval = (await forge.landing.needsApproval(base)) ? " That may need an approval of its own." : "";
  return [mayMerge, `${name} is protected, so a train may have to land through its pull request.${approval}`];
}
