/** Tries each outside service that a repository's settings name, and says what to fix. */

import { type ChatTarget, TEST_MESSAGE } from "../../src/chat/message.ts";
import { sendToChat } from "../../src/chat/send.ts";
import { labelOf, requiredChecks } from "../../src/checks/required.ts";
import type { Forge } from "../../src/forge/forge.ts";
import type { ForgeClient } from "../../src/forge/kinds/index.ts";
import { hasCredentials } from "../../src/forge/kinds/index.ts";
import { displayPath } from "../../src/git/path.ts";
import { addressOf } from "../../src/git/remote/http.ts";
import { type Listing, Remote } from "../../src/git/remote/remote.ts";
import { findBase } from "../../src/repo/base.ts";
import type { BranchTip } from "../../src/repo/writer.ts";
import type { RepoConfig } from "../../src/settings/repo-config.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import type { Settings } from "../../src/settings/schema.ts";
import { isProblem, keepProblem } from "../../src/util/problem.ts";
import { withTimeout } from "../../src/util/timeout.ts";
import { count, firstFew } from "../../src/util/wording.ts";
import { openHostPause } from "../base/host-pause.ts";
import type { HeartbeatBinding } from "../heartbeat.ts";
import { tryGuard } from "./doctor-guard.ts";
import { askAboutTrains, type TrainFacts, tryLanding, tryTrainChecks } from "./doctor-trains.ts";
import { openForge } from "./forge.ts";
import { readPushRules } from "./push-rules.ts";

const CHECK_SECONDS_MAX = 25;
const CHECKS_NAMED_MAX = 10;

interface Verdict {
  readonly state: "ok" | "failed" | "skipped";
  readonly detail: string;
}

export interface DoctorCheck extends Verdict {
  readonly name: string;
}

const ok = (detail: string): Verdict => ({ state: "ok", detail });
const failed = (detail: string): Verdict => ({ state: "failed", detail });
const skipped = (detail: string): Verdict => ({ state: "skipped", detail });

export async function runDoctor(env: HeartbeatBinding, settings: RepoSettings): Promise<DoctorCheck[]> {
  const { repository, config, withSecrets } = settings;
  const trains = askAboutTrains(env, settings);
  const [hosts, chat, model] = await Promise.all([
    Promise.all([
      openHostPause(env, repository),
      openForge(config, env.YARD.getByName(repository).forgePausedUntilMs),
    ]).then(([pauses, forge]) =>
      checkGitHostAndForge(settings, new Remote(addressOf(config), pauses), forge, trains),
    ),
    checkChat(repository, withSecrets.chat),
    check("model", () => tryModel(env, settings)),
    trains.queue,
  ]);
  return [...hosts, ...chat, model];
}

/** A trial that throws a problem, or takes too long, has failed. */
async function check(name: string, trial: () => Promise<Verdict>): Promise<DoctorCheck> {
  const result = await withTimeout(CHECK_SECONDS_MAX * 1000, trial().catch(keepProblem));
  const silence = `No answer came in ${CHECK_SECONDS_MAX} seconds. Check its address, and that the host is up.`;
  return { name, ...(isProblem(result) ? failed(result.message) : (result ?? failed(silence))) };
}

async function checkGitHostAndForge(
  { config, withSecrets: settings }: RepoSettings,
  remote: Remote,
  forge: ForgeClient | undefined,
  trains: TrainFacts,
): Promise<DoctorCheck[]> {
  let listing: Listing | undefined;
  let baseTip: BranchTip | undefined;
  const git = await check("git", async () => {
    listing = await remote.list();
    return ok(`Read ${count(listing.branches.size, "branch", "branches")} at ${new URL(remote.url).host}.`);
  });
  const unread = skipped("The repository could not be read.");
  const base = await check("base", async () => {
    if (!listing) return unread;
    const [name, sha] = findBase(listing, config.base);
    baseTip = { name, sha };
    return ok(`${displayPath(name)} is at ${sha}.`);
  });
  const [push, forgeCheck] = await Promise.all([
    check("push", async () => (listing ? tryPush(config, remote, forge) : unread)),
    check("forge", () => tryForge(forge, settings, baseTip)),
  ]);
  const checks = [git, push, base, forgeCheck];
  if (forge && settings.guard.enabled)
    checks.push(await check("guard", async () => (baseTip ? tryGuard(forge, baseTip.name) : unread)));
  const { label, land } = settings.trains;
  const { entries } = await trains.queue;
  const onFault = label || land === "auto" || entries.length > 0 ? failed : skipped;
  const ofTrains = (
    name: string,
    trial: (base: string) => ReturnType<typeof tryLanding>,
  ): Promise<DoctorCheck> =>
    check(name, async () => {
      const finding = baseTip ? await trial(baseTip.name).catch(keepProblem) : undefined;
      if (!finding || isProblem(finding)) return finding ? onFault(finding.message) : unread;
      const [isFine, detail] = finding;
      return (isFine ? ok : isFine === false ? onFault : skipped)(detail);
    });
  const trainChecks = [
    ofTrains("train checks", () => tryTrainChecks(trains)),
    ofTrains("landing", (name) => tryLanding(forge, name)),
  ];
  return [...checks, ...(await Promise.all(trainChecks))];
}

async function tryPush(config: RepoConfig, remote: Remote, forge: Forge | undefined): Promise<Verdict> {
  try {
    await remote.pushCapabilities();
  } catch (error) {
    if (!isProblem(error) || error.code !== "git_auth_failed" || hasCredentials(config)) throw error;
    return skipped(
      "There is no token. The portfolio needs none, but set one that can push to use the board and phases.",
    );
  }
  const mayPush = await forge?.mayPush?.().catch(keepProblem);
  if (isProblem(mayPush))
    return skipped("Only the forge can say whether the token may push, and it could not be read.");
  if (mayPush === false)
    return failed(
      "The token's user may only read the repository. Give that user write access, to use the board and phases.",
    );
  const offered = "The host offers to take a push, and none was sent.";
  const rules = forge && (await readPushRules(config, forge).catch(keepProblem));
  if (!rules) return ok(offered);
  if (isProblem(rules)) return ok(`${offered} The forge's rules for pushes could not be read.`);
  const { faults, warnings } = rules;
  return faults.length > 0
    ? failed([...faults, ...warnings].join(" "))
    : ok([offered, ...warnings].join(" "));
}

async function tryForge(
  forge: Forge | undefined,
  settings: Settings,
  base: BranchTip | undefined,
): Promise<Verdict> {
  if (!forge) return skipped("There is no forge. Set forge.kind to use its pull requests and checks.");
  const [pulls, checks] = await Promise.all([forge.openPulls(), base && forge.checks(base.sha)]);
  if (settings.forge.comments) {
    await forge.ownId();
    if (pulls.length > 0) await forge.comments(pulls[0].number);
  }
  const onBase = checks ? ` and ${count(checks.length, "check")} of the base` : "";
  const sentences = [
    `Read ${count(pulls.length, "open pull request")}${onBase}. Writing was not tried.`,
    base && (await describeRequired(forge, settings, base.name)),
    await forge.mergeMarkAdvice?.(),
  ];
  return ok(sentences.filter(Boolean).join(" "));
}

async function describeRequired(forge: Forge, { checks }: Settings, base: string): Promise<string> {
  const isSet = checks.required.length > 0;
  const required = requiredChecks(checks.required, isSet ? [] : await forge.requiredChecks(base));
  if (required.length === 0)
    return "No check is required, so any job that passes can let a card merge. Name your tests in checks.required.";
  const source = isSet ? "checks.required says" : `the forge requires for ${displayPath(base)}`;
  return `A card must pass ${firstFew(required.map(labelOf), CHECKS_NAMED_MAX)}, as ${source}.`;
}

/** The test message bypasses the outbox, so that a failure is not retried for a day. */
function checkChat(repository: string, targets: readonly ChatTarget[]): Promise<DoctorCheck[]> {
  const tryTarget = async (target: ChatTarget): Promise<Verdict> => {
    const result = await sendToChat(target, {
      ...TEST_MESSAGE,
      id: `msg_${crypto.randomUUID()}`,
      repository,
      createdAt: new Date().toISOString(),
    });
    if (result.delivered) return ok(`The ${target.kind} target took a test message.`);
    return failed(result.retry ? `${result.error} Check its URL, and that the service is up.` : result.error);
  };
  return Promise.all(
    targets.length > 0
      ? targets.map((target, index) => check(`chat[${index}]`, () => tryTarget(target)))
      : [check("chat", async () => skipped("There is no chat target, so messages go to the service's log."))],
  );
}

async function tryModel(env: HeartbeatBinding, { repository, stored }: RepoSettings): Promise<Verdict> {
  const result = await env.HEARTBEAT.getByName(repository).testModel(stored);
  if (result === "no_model") return skipped("There is no model, so rules write the heartbeat's findings.");
  if (result === "over_budget") return skipped("Today's spend has reached budget.maxDayUsd.");
  return "error" in result ? failed(result.error) : ok("The model answered.");
}
