/** Sends branches to an agent, when a person asks or the settings say so, and deals with how each such run ended. */

import { RpcTarget } from "cloudflare:workers";
import { isFromFork } from "../../src/analysis/next/groups.ts";
import type { Report, ReportBranch } from "../../src/analysis/report/schema.ts";
import type { Notice } from "../../src/chat/message.ts";
import type { CheckFailure } from "../../src/checks/failures.ts";
import { failedToo, readFailures } from "../../src/checks/failures.ts";
import { failedNames } from "../../src/checks/judge.ts";
import type { RepairPlan } from "../../src/features/repair/plan.ts";
import {
  branchPrompt,
  brokenSourceTask,
  nextUnasked,
  planRepair,
  planToFollow,
  REMOVAL_COUNTS_MS,
  repairNotice,
} from "../../src/features/repair/plan.ts";
import type { Check } from "../../src/forge/forge.ts";
import type { ForgeClient } from "../../src/forge/kinds/index.ts";
import { globMatcher } from "../../src/git/glob.ts";
import type { Oid } from "../../src/git/object.ts";
import { LatestPass } from "../../src/jobs/latest-pass.ts";
import type { BranchTip } from "../../src/repo/writer.ts";
import {
  checksTask,
  commentsForOneRun,
  failureTask,
  findingsTask,
  reviewTask,
} from "../../src/runs/repair.ts";
import { postAnswer, unansweredComments } from "../../src/runs/reviews.ts";
import type { BranchRepair, RepairCount, Run } from "../../src/runs/run.ts";
import { newHeldRun } from "../../src/runs/run.ts";
import { isBudgetSpent } from "../../src/runs/usage.ts";
import type { StoredSettings } from "../../src/settings/repo-settings.ts";
import { RepoSettings } from "../../src/settings/repo-settings.ts";
import { isTransient, keepProblem, Problem } from "../../src/util/problem.ts";
import type { RunStore } from "../base/run-store.ts";
import type { InboxBinding } from "../inbox.ts";
import type { MirrorBinding } from "../mirror.ts";
import { branchWorkOf, readReport } from "../mirror.ts";
import type { RepositoryBinding } from "../repository.ts";
import { openForge } from "./forge.ts";
import { fileNotices } from "./notices.ts";

/** Each takes several requests to the forge, so the next tick starts the rest. */
const STARTS_IN_A_TICK_MAX = 3;

export interface RepairRequest {
  readonly branch: string;
  readonly headSha: Oid;
  readonly with?: string;
}

export class Repairs extends RpcTarget {
  readonly #passes = new LatestPass<RepoSettings>((settings) => this.#pass(settings));

  constructor(
    private readonly env: RepositoryBinding & MirrorBinding & InboxBinding,
    private readonly store: RunStore,
  ) {
    super();
  }

  async tick(settings: RepoSettings): Promise<void> {
    const { attempts, branches } = settings.shown.repair;
    const isWatching = attempts > 0 && (branches.length > 0 || this.#removed().size > 0);
    if (isWatching || this.#live().length > 0) await this.#passes.request(settings);
  }

  stop(): Promise<void> {
    return this.#passes.stop();
  }

  async request(stored: StoredSettings, request: RepairRequest, actor: string): Promise<Run> {
    const settings = new RepoSettings(stored, this.env.BRANCHYARD_KEY);
    const report = await readReport(this.env, settings.config);
    if (!report)
      throw new Problem(
        409,
        "report_pending",
        "The branches are still being compared. Try again in a moment.",
      );
    const [branch, rival] = [request.branch, request.with].map((name) =>
      name ? ownBranch(report, name) : undefined,
    );
    if (!branch || branch.headSha !== request.headSha)
      throw new Problem(
        409,
        "head_moved",
        `${request.branch} is now at ${branch?.headSha}. Look at that commit, and name it.`,
      );
    if (rival === branch) throw new Problem(422, "invalid_request", "with must name another branch.");
    const plan = rival
      ? planToFollow(report, branch, rival)
      : planRepair(report, branch, this.#trainFailures(branch));
    if (!plan)
      throw new Problem(
        409,
        "nothing_to_repair",
        `The next step of ${branch.name} is ${branch.next.step}, and an agent can only fix or update. To have it follow a rival, name that in \`with\`, or with --with on the command line.`,
      );
    const last = this.store.runs.lastRepair(branch.name);
    const run = await this.#start(
      settings,
      report,
      branch,
      plan,
      { cause: plan.cause, attempt: 1, spentUsd: 0 },
      last,
      true,
    );
    if (!run)
      throw new Problem(409, "branch_running", `${branch.name} has a live run. Stop it, or let it end.`);
    const text = `${actor} sent ${branch.name} to an agent`;
    this.store.events.addEvent({ type: "repair.asked", branch: branch.name, run: run.id, text });
    await this.#dispatch(settings);
    return run;
  }

  /** The runs are read before the report, so that the report holds what an ended one has pushed. */
  async #pass(settings: RepoSettings): Promise<void> {
    const { runs } = this.store;
    const ended = this.#live().filter(({ state }) => state !== "queued" && state !== "running");
    const report = await readReport(this.env, settings.config);
    if (!report) return;
    for (const run of ended) await this.#conclude(settings, report, run);
    const { repair } = settings.shown;
    const patterns = repair.branches.map(globMatcher);
    const standing: Notice[] = [];
    const removed = this.#removed();
    let starts = 0;
    for (const branch of repair.attempts > 0 ? report.branches : []) {
      const { name, headSha } = branch;
      const failures = removed.get(`${name} ${headSha}`);
      // A card's branch is its phase's to repair, until it has left for the queue.
      const isWatched = failures
        ? !this.store.queue.awaitsThoseAhead(name)
        : !name.startsWith("task/") && patterns.some((test) => test(name));
      if (isFromFork(branch) || !isWatched) continue;
      const plan = planRepair(report, branch, failures);
      const last = runs.lastRepair(name);
      if (!plan || !repair.on.includes(plan.cause) || last?.live) continue;
      const next = nextUnasked(plan.cause, headSha, last, repair);
      // The first push after a run that lost its lease may be that run's. Any further one is somebody else's.
      if (last && !last.endSha && last.startSha !== headSha) runs.changeRepair(last.id, { endSha: headSha });
      if (typeof next === "string") {
        if (last?.state !== "stopped")
          standing.push(
            repairNotice(
              name,
              last?.id ?? headSha,
              "its repairs have stopped",
              `${branch.next.text} No further repair follows, since ${next}.`,
            ),
          );
      } else if (
        starts < STARTS_IN_A_TICK_MAX &&
        (await this.#start(settings, report, branch, plan, next, last, false))
      )
        starts++;
    }
    await fileNotices(this.env, this.store.events, settings, standing);
    await this.#dispatch(settings);
  }

  async #conclude(settings: RepoSettings, report: Report, run: BranchRepair): Promise<void> {
    const { id, branch, startSha, pull, exitCode, isReported, runner, state } = run;
    const tip = report.branches.find(({ name }) => name === branch)?.headSha ?? startSha;
    const forge =
      pull && (tip !== startSha ? isReported : exitCode === 0 && run.comments)
        ? await this.#forge(settings)
        : undefined;
    if (forge && pull) {
      const warnings = await branchWorkOf(this.env, settings.stored).weakenedTests(
        startSha,
        tip,
        run.merge ?? report.base.sha,
      );
      await postAnswer(forge, pull, run, warnings).catch(
        (error) => isTransient(keepProblem(error)) && Promise.reject(error),
      );
    }
    if (run.isAsked && state !== "stopped" && (exitCode !== 0 || tip === startSha)) {
      const words = `${exitCode === 0 ? "It changed nothing" : "It failed"}: "${run.lastLine ?? "its lease ran out"}". Its output: branchyard logs ${id}.`;
      await fileNotices(this.env, this.store.events, settings, [
        repairNotice(branch, id, "its repair did not mend it", words),
      ]);
    }
    const mayStillPush = !!runner && !isReported && tip === startSha;
    this.store.runs.changeRepair(id, { live: false, endSha: mayStillPush ? undefined : tip });
  }

  /** Returns `undefined` if the branch has a run already or, for one that nobody asked for, if there is nothing to do. */
  async #start(
    settings: RepoSettings,
    report: Report,
    branch: ReportBranch,
    plan: RepairPlan,
    repair: RepairCount,
    last: BranchRepair | undefined,
    isAsked: boolean,
  ): Promise<Run | undefined> {
    const { name, headSha, pulls } = branch;
    const { base } = report;
    const forge = await this.#forge(settings);
    const pull = pulls.at(0)?.number;
    const failures =
      plan.cause === "checks" ? await this.#failures(forge, branch, isAsked ? undefined : base) : [];
    const comments =
      forge && pull && plan.cause === "review"
        ? commentsForOneRun(await unansweredComments(forge, pull))
        : [];
    const tasks = [
      plan.findings.length > 0 && findingsTask(plan.findings),
      brokenSourceTask(branch),
      failures.length > 0 && checksTask(failures),
      comments.length > 0 && reviewTask(comments),
    ];
    if (!plan.merge && !tasks.some(Boolean)) {
      if (!isAsked) return undefined;
      throw new Problem(
        409,
        "nothing_to_repair",
        `Nothing says what is wrong with ${name}: every comment has its answer. Write another on its pull request.`,
      );
    }
    if (repair.attempt > 1 && last?.exitCode !== 0)
      tasks.push(failureTask(last ? this.store.runs.endOfOutput(last.id) : ""));
    const run: BranchRepair = {
      ...{ ...newHeldRun(), kind: "repair", branch: name, startSha: headSha, merge: plan.merge?.sha },
      ...{ repair, isAsked, pull, comments: comments.length > 0 ? comments.map(({ id }) => id) : undefined },
    };
    const { name: baseBranch, sha: baseSha } = plan.merge ?? base;
    const prompt = branchPrompt(branch, plan, tasks);
    const instructions = {
      card: null,
      baseBranch,
      baseSha,
      repositoryBase: base.name,
      isMergeEnough: !tasks.some(Boolean),
      session: `repair-${run.id}`,
      mode: "default",
      prompt,
    } as const;
    if (!this.store.runs.queueRepair(run, instructions, last?.id)) return undefined;
    if (last)
      await this.env.INBOX.getByName(settings.repository).entries.close([
        repairNotice(name, last.id, "", "").key,
      ]);
    return this.store.runs.get(run.id);
  }

  /** With `base`, a branch gets none if the base fails the same check. */
  async #failures(
    forge: ForgeClient | undefined,
    branch: ReportBranch,
    base?: BranchTip,
  ): Promise<readonly CheckFailure[]> {
    if (branch.checks !== "red") return this.#trainFailures(branch) ?? [];
    const read = async (sha: Oid): Promise<readonly Check[]> => [
      ...this.store.checks.posted("", [sha])[0].checks,
      ...((await forge?.checks(sha)) ?? []),
    ];
    const checks = await read(branch.headSha);
    const names = failedNames(checks);
    if (base && failedToo(names, await read(base.sha)).length > 0) return [];
    return readFailures(checks, names, async (check) => forge?.feedback.log(branch.headSha, check));
  }

  /** Where the runner is a workflow of the forge, it has to be started for each run. */
  async #dispatch({ stored, shown }: RepoSettings): Promise<void> {
    const isHeldBack = isBudgetSpent(this.store.spend.today(), shown.runs.maxDayUsd);
    for (const { id, dispatched } of this.#live().filter(({ state }) => state === "queued")) {
      // A workflow that starts while the day's budget is spent gets no run, so another must follow it.
      if (isHeldBack && dispatched) this.store.runs.changeRepair(id, { dispatched: false });
      if (isHeldBack || dispatched) continue;
      const failure = await branchWorkOf(this.env, stored).startRunner().catch(keepProblem);
      if (!failure) this.store.runs.changeRepair(id, { dispatched: true });
    }
  }

  #live(): BranchRepair[] {
    return this.store.runs.live().filter((run) => run.kind === "repair");
  }

  #removed(): Map<string, readonly CheckFailure[]> {
    return this.store.queue.failuresSince(Date.now() - REMOVAL_COUNTS_MS);
  }

  #trainFailures({ name, headSha }: ReportBranch): readonly CheckFailure[] | undefined {
    return this.#removed().get(`${name} ${headSha}`);
  }

  #forge({ config }: RepoSettings): Promise<ForgeClient | undefined> {
    return openForge(config, this.store.forgePausedUntilMs);
  }
}

function ownBranch({ branches }: Report, name: string): ReportBranch {
  const branch = branches.find((each) => each.name === name);
  if (!branch)
    throw new Problem(
      422,
      "branch_not_found",
      `The report has no branch ${name}. Check the spelling, or push it first.`,
    );
  if (!isFromFork(branch)) return branch;
  throw new Problem(
    422,
    "fork_not_repaired",
    `${name} comes from a fork, whose code is never given to a runner. Ask its author.`,
  );
}
