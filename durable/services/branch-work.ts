/** The work of trains and repairs on git and the forge. It runs in `Mirror`, which has the analysis and the objects that it needs. */

import { nameOfPull } from "../../src/analysis/branches/pull-requests.ts";
import type { GitReport } from "../../src/analysis/report/git-report.ts";
import { readFailures } from "../../src/checks/failures.ts";
import type { CommitChecks } from "../../src/checks/read.ts";
import { readChecks } from "../../src/checks/read.ts";
import type { LineupPlan } from "../../src/features/train/build.ts";
import { landingOf, pushTrain, rehearseLineup, suspectIn } from "../../src/features/train/build.ts";
import { readWorkflows } from "../../src/features/train/coverage.ts";
import {
  queuedBranches,
  readEndedPulls,
  readLabels,
  readTrainRefs,
} from "../../src/features/train/observe.ts";
import type { TrainWorkPort } from "../../src/features/train/ports.ts";
import { endTrainPull, presentTrain, tellPull } from "../../src/features/train/pulls.ts";
import type { QueueEntry, QueueState, TrainMember, TrainRecord } from "../../src/features/train/records.ts";
import type { QueueObservation } from "../../src/features/train/snapshot.ts";
import { openEntriesOf } from "../../src/features/train/snapshot.ts";
import { trainProposal } from "../../src/features/train/wording.ts";
import { ensurePull } from "../../src/forge/ensure-pull.ts";
import type { Check, OpenPull, Pull } from "../../src/forge/forge.ts";
import { ForgeRefusal } from "../../src/forge/http.ts";
import type { ForgeClient } from "../../src/forge/kinds/index.ts";
import type { Oid } from "../../src/git/object.ts";
import type { Work } from "../../src/jobs/work.ts";
import type { RepoWriter } from "../../src/repo/writer.ts";
import { weakenedTests } from "../../src/runs/weakened-tests.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import { isTransient, keepProblem, Problem } from "../../src/util/problem.ts";
import type { PublicAddress } from "../base/public-address.ts";
import { dashboardOf } from "../base/public-address.ts";
import type { RunStoreBinding } from "../base/run-store.ts";
import { openForge } from "./forge.ts";
import type { ForgeReadiness } from "./readiness.ts";

/** The repository at one moment, as `Mirror` offers it. */
export interface MirrorView {
  readonly base: string;
  tipOf(branch: string): Oid | undefined;
  deleteTrain(number: number, sha: Oid): Promise<void>;
  /** Returns `undefined` if the report is not ready in time. */
  report(prefer: readonly string[]): Promise<GitReport | undefined>;
  run<Result>(work: (writer: RepoWriter) => Work<Result>): Promise<Result>;
}

export class BranchWork implements TrainWorkPort {
  constructor(
    private readonly env: RunStoreBinding & PublicAddress,
    private readonly settings: RepoSettings,
    private readonly readiness: ForgeReadiness,
    /** Lists the refs afresh. The heads of these pull requests count as branches. */
    private readonly open: (pulls: readonly OpenPull[] | undefined) => Promise<MirrorView>,
  ) {}

  /** Refuses unless each branch is at that commit now. */
  async checkHeads(branches: readonly { name: string; headSha: Oid }[]): Promise<void> {
    const hasForks = branches.some(({ name }) => name.startsWith("pull/"));
    const view = await this.open(hasForks ? await this.readiness.listPulls(this.settings.config) : undefined);
    for (const { name, headSha } of branches) {
      const tip = view.tipOf(name);
      if (!tip)
        throw new Problem(
          422,
          "branch_not_found",
          `The remote has no branch ${name}. Check the spelling, or push it first.`,
        );
      if (name === view.base)
        throw new Problem(
          422,
          "invalid_request",
          `${name} is the base. Queue the branches that should land on it.`,
        );
      if (tip !== headSha)
        throw new Problem(
          409,
          "head_moved",
          `${name} is now at ${tip}, so nothing was queued. Look at that commit, and name it.`,
        );
    }
  }

  /** The forge is read before the refs, so that a pull request which a landing has ended is seen with that landing. */
  async observe(state: QueueState, afresh: boolean): Promise<QueueObservation | undefined> {
    const { config, shown } = this.settings;
    const forge = await this.#forge();
    const listed = await this.readiness.listPulls(config);
    const pulls = listed ?? [];
    const { merged = [], closed = [] } = forge ? await readEndedPulls(forge, pulls, state) : {};
    const { label } = shown.trains;
    const labelled = forge && label ? await readLabels(forge.landing, label, pulls, state) : [];
    const view = await this.open(listed);
    const refs = await view.run((writer) => readTrainRefs(writer, state, merged));
    const known = { ...refs, hasForge: !!forge, openPulls: pulls, labelled, closed };
    const entries = openEntriesOf(state);
    if (entries.length === 0) return { ...known, branches: {}, order: [] };

    const names = entries.map(({ name }) => name);
    const report = await view.report(names);
    if (!report) return undefined;
    if (afresh) this.readiness.invalidate(entries.map(({ headSha }) => headSha));
    const queued = { ...report, branches: report.branches.filter(({ name }) => names.includes(name)) };
    const isStacked = pulls.some((pull) => names.includes(nameOfPull(pull)) && pull.base !== refs.base.name);
    const needsApproval = isStacked && !!(await forge?.landing.needsApproval(refs.base.name));
    const readiness = await this.readiness.of(queued, config, listed);
    const branches = queuedBranches(entries, queued, readiness, {
      pulls,
      tipOf: view.tipOf,
      needsApproval,
      hasExactApprovals: !!forge?.landing.hasExactApprovals,
    });
    return { ...known, branches, order: report.order.land };
  }

  async checks(sha: Oid, base: string): Promise<CommitChecks> {
    const { repository, shown } = this.settings;
    const forge = await this.#forge();
    const [checks] = await readChecks(
      {
        posted: (shas) => this.env.YARD.getByName(repository).checks.posted("", shas),
        fromForge: async (commit) => forge?.checks(commit) ?? [],
        requiredByForge:
          forge && shown.checks.required.length === 0 ? () => forge.requiredChecks(base) : undefined,
      },
      [sha],
    );
    return checks;
  }

  rehearse(plan: LineupPlan): Promise<TrainMember[]> {
    return this.#run(({ repo }) => rehearseLineup(repo, plan));
  }

  push(train: TrainRecord): Promise<boolean> {
    return this.#run((writer) => pushTrain(writer, train));
  }

  async openPull(train: TrainRecord): Promise<Pull> {
    const forge = await this.#forge();
    if (!forge) throw new Error("A pull request was asked for without a forge");
    return ensurePull(forge, trainProposal(train));
  }

  async explain(
    train: TrainRecord,
    checks: readonly Check[],
    names: readonly string[],
  ): Promise<Pick<TrainRecord, "failures" | "suspect">> {
    const forge = await this.#forge();
    const failures = await readFailures(checks, names, async (check) =>
      forge?.feedback.log(train.headSha, check),
    );
    const log = failures.flatMap((failure) => failure.log ?? []).join("\n");
    return {
      failures,
      suspect: log ? await this.#run(({ repo }) => suspectIn(repo, train, log)) : undefined,
    };
  }

  prepareLanding(train: TrainRecord): Promise<Oid | undefined> {
    return this.#run(async function* (writer) {
      return (yield* landingOf(writer, train))?.commit;
    });
  }

  /** Only a push pins the base, so the forge is asked only if the base refuses one. */
  async land(train: TrainRecord, commit: Oid): Promise<void> {
    const forge = await this.#forge();
    // A base may require these statuses of a push too.
    if (forge)
      await this.present(train).catch((error) => isTransient(keepProblem(error)) && Promise.reject(error));
    const refusal = await this.#run(async function* (writer) {
      const landing = yield* landingOf(writer, train);
      if (landing?.commit === commit) await writer.land(landing.objects, commit);
    }).catch(keepProblem);
    if (!refusal) return;
    if (refusal.code !== "push_rejected" || !forge || !train.pull) throw refusal;
    if ((await this.prepareLanding(train)) !== commit) return;
    const { pull, headSha: sha, method } = train;
    await forge.landing
      .merge({ pull: pull.number, sha, isLinear: method === "squash", isAhead: commit === sha })
      .catch((error) => {
        if (!(error instanceof ForgeRefusal)) throw error;
        const detail = `${train.base.name} takes no push, and the forge would not merge ${pull.url}${error.reason && ` (${error.reason})`}. Give that pull request what the base's rules ask for, such as an approval, or let the token push to ${train.base.name}.`;
        throw new Problem(502, "landing_refused", detail);
      });
  }

  async present(train: TrainRecord): Promise<void> {
    const { repository, shown } = this.settings;
    const forge = await this.#forge();
    const home = dashboardOf(this.env, repository);
    if (forge)
      await presentTrain(forge, train, { url: home && `${home}/queue`, isGuarded: shown.guard.enabled });
  }

  async clear(train: TrainRecord): Promise<void> {
    const forge = await this.#forge();
    if (forge)
      await endTrainPull(forge, train).catch(
        (error) => isTransient(keepProblem(error)) && Promise.reject(error),
      );
    await (await this.open(undefined)).deleteTrain(train.number, train.headSha);
  }

  async tell(entry: QueueEntry, pulls: readonly OpenPull[]): Promise<boolean> {
    const forge = await this.#forge();
    let isDone = true;
    for (const pull of pulls)
      if (forge && entry.end && !(await tellPull(forge, entry, entry.end, pull))) isDone = false;
    return isDone;
  }

  // The next two serve the repairs of branches.

  weakenedTests(start: Oid, end: Oid, merged: Oid): Promise<string[]> {
    return this.#run(async function* ({ repo }) {
      yield* repo.fetchHistory([end, merged]);
      return yield* repo.runOne("reading tests", () => weakenedTests(repo, start, end, merged));
    });
  }

  /** Starts the workflow that takes one run, if the base has it. */
  async startRunner(): Promise<void> {
    const forge = await this.#forge();
    if (!forge?.dispatch) return;
    const [workflow, base] = await this.#run(async function* (writer) {
      yield* writer.repo.fetchHistory([writer.base.sha]);
      return [writer.runnerWorkflow(), writer.base.name] as const;
    });
    if (workflow) await forge.dispatch(workflow, base);
  }

  workflows(): Promise<{ all: string[]; covering: string[] }> {
    return this.#run(readWorkflows);
  }

  async #run<Result>(work: (writer: RepoWriter) => Work<Result>): Promise<Result> {
    return (await this.open(undefined)).run(work);
  }

  #forge(): Promise<ForgeClient | undefined> {
    const { repository, config } = this.settings;
    return openForge(config, this.env.YARD.getByName(repository).forgePausedUntilMs);
  }
}
