/** Tries each outside service that a repository's settings name, and says what to fix. */

import { z } from "zod";
import { forgeOf } from "../../durable/services/analysis.ts";
import { type ChatTarget, TEST_MESSAGE } from "../chat/message.ts";
import { send } from "../chat/send.ts";
import { forgeToken } from "../forge/connect.ts";
import type { Forge } from "../forge/forge.ts";
import { displayPath } from "../git/path.ts";
import { addressOf, GitHttp } from "../git/remote/http.ts";
import { type Listing, Remote } from "../git/remote/remote.ts";
import { findBase } from "../repo/base.ts";
import { type RepoConfig, repoConfigOf } from "../settings/repo-config.ts";
import type { Settings } from "../settings/schema.ts";
import { attempt, attemptAsync, unwrap } from "../util/outcome.ts";
import { withTimeout } from "../util/timeout.ts";
import { count } from "../util/wording.ts";
import {
  type Context,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  repositoryObject,
  route,
} from "./route.ts";
import { withWarnings } from "./warnings.ts";

const CHECK_SECONDS_MAX = 25;

const Check = z
  .object({
    name: z.string().describe("git, push, base, forge, chat[<index>] or model"),
    state: z.enum(["ok", "failed", "skipped"]),
    detail: z.string().describe("What was seen, and for a failure what to fix"),
  })
  .meta({ id: "DoctorCheck" });

type Check = z.infer<typeof Check>;
type Verdict = Omit<Check, "name">;

const ok = (detail: string): Verdict => ({ state: "ok", detail });
const failed = (detail: string): Verdict => ({ state: "failed", detail });
const skipped = (detail: string): Verdict => ({ state: "skipped", detail });

const doctor = route({
  operationId: "runDoctor",
  method: "post",
  path: `${REPOSITORY_PATH}/doctor`,
  params: RepositoryParams,
  summary: "Try the git host, the forge, chat and the model. Each chat target gets a test message",
  access: "admin",
  responses: { 200: jsonContent("How each went", z.object({ checks: z.array(Check) })) },
  async handle(context) {
    const settings = unwrap<Settings>(await repositoryObject(context).secretSettings());
    const config = repoConfigOf(repositoryName(context), settings);
    const [repository, chat, model] = await Promise.all([
      checkRepository(context, settings, config),
      checkChat(config.repository, settings.chat),
      check("model", () => tryModel(context, settings)),
    ]);
    return context.json({ checks: [...repository, ...chat, model] });
  },
});

export const doctorRoutes = [doctor];

async function check(name: string, trial: () => Verdict | Promise<Verdict>): Promise<Check> {
  const outcome = await withTimeout(
    CHECK_SECONDS_MAX * 1000,
    attemptAsync(async () => trial()),
  );
  const silence = `No answer came in ${CHECK_SECONDS_MAX} seconds. Check its address, and that the host is up.`;
  return {
    name,
    ...(outcome && "value" in outcome ? outcome.value : failed(outcome?.problem.detail ?? silence)),
  };
}

async function checkRepository(context: Context, settings: Settings, config: RepoConfig): Promise<Check[]> {
  const remote = new Remote(addressOf(config));
  let listing: Listing | undefined;
  const git = await check("git", async () => {
    listing = await remote.list();
    return ok(`Read ${count(listing.branches.size, "branch", "branches")} at ${new URL(remote.url).host}.`);
  });
  const unread = skipped("The repository could not be read.");
  const base = attempt(() => listing && findBase(listing, config.base));
  const baseSha = "value" in base ? base.value?.[1] : undefined;
  const forge = await forgeOf(context.env, config);
  const others = await Promise.all([
    check("push", () => (listing ? tryPush(context, settings, config, forge) : unread)),
    check("base", () => {
      const found = unwrap(base);
      return found ? ok(`${displayPath(found[0])} is at ${found[1]}.`) : unread;
    }),
    check("forge", () => tryForge(forge, settings, baseSha)),
  ]);
  return [git, ...others];
}

async function tryPush(
  context: Context,
  settings: Settings,
  config: RepoConfig,
  forge: Forge | undefined,
): Promise<Verdict> {
  const offer = await attemptAsync(async () => (await new GitHttp(addressOf(config)).discoverPush()).close());
  if ("problem" in offer && offer.problem.code === "git_auth_failed" && !forgeToken(config))
    return skipped(
      "There is no token. The portfolio needs none, but set one that can push to use the board and phases.",
    );
  unwrap(offer);
  const role = await attemptAsync(async () => forge?.mayPush?.());
  if ("problem" in role)
    return skipped("Only the forge can say whether the token may push, and it could not be read.");
  if (role.value === false)
    return failed(
      "The token's user may only read the repository. Give that user write access, to use the board and phases.",
    );
  const { warnings = [] } = await withWarnings(context, settings);
  return ok(["The host offers to take a push, and none was sent.", ...warnings].join(" "));
}

async function tryForge(
  forge: Forge | undefined,
  settings: Settings,
  baseSha: string | undefined,
): Promise<Verdict> {
  if (!forge) return skipped("There is no forge. Set forge.kind to use its pull requests and checks.");
  const [pulls, checks] = await Promise.all([forge.openPulls(), baseSha ? forge.checks(baseSha) : undefined]);
  if (settings.forge.comments) {
    await forge.ownId();
    if (pulls.length > 0) await forge.comments(pulls[0].number);
  }
  const onBase = checks ? ` and ${count(checks.length, "check")} of the base` : "";
  return ok(`Read ${count(pulls.length, "open pull request")}${onBase}. Writing was not tried.`);
}

/** Past the outbox, so that a failure is not retried for a day. */
function checkChat(repository: string, targets: readonly ChatTarget[]): Promise<Check[]> {
  const tryTarget = async (target: ChatTarget): Promise<Verdict> => {
    const result = await send(target, {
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
      : [check("chat", () => skipped("There is no chat target, so messages go to the service's log."))],
  );
}

async function tryModel(context: Context, settings: Settings): Promise<Verdict> {
  const repository = repositoryName(context);
  const result = await context.env.HEARTBEAT.getByName(repository).tryModel(repository, settings);
  if (result === "no_model") return skipped("There is no model, so rules write the heartbeat's findings.");
  if (result === "over_budget") return skipped("Today's spend has reached budget.maxDayUsd.");
  return "error" in result ? failed(result.error) : ok("The model answered.");
}
