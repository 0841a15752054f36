/** The routes of runners and of CI. */

import { z } from "zod";
import { plainNumber } from "../../board/names.ts";
import { CHECK_STATES } from "../../forge/forge.ts";
import { BranchName } from "../../git/branch-name.ts";
import { REQUEST_BYTES_MAX } from "../../limits.ts";
import { RUN_KINDS } from "../../runs/run.ts";
import { ReportedUsage, Usage } from "../../runs/usage.ts";
import { Claim, claimView, RunView, runView } from "../../runs/view.ts";
import { Name } from "../../settings/fields.ts";
import type { RepoSettings } from "../../settings/repo-settings.ts";
import { loginOf } from "../../util/outbound.ts";
import { keepProblem } from "../../util/problem.ts";
import { masked } from "../../util/secrets.ts";
import { boundedList } from "../../util/validation.ts";
import { actorOf } from "../auth.ts";
import {
  CommitId,
  type Context,
  Flag,
  Id,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  route,
  storeOf,
} from "../route.ts";
import { Actor } from "./board.ts";

const RUN_PATH = `${REPOSITORY_PATH}/runs/{id}`;
const atRun = {
  params: RepositoryParams.extend({ id: Id }),
  responses: { 200: jsonContent("The run", RunView) },
};
const PostedCheck = z.strictObject({
  name: Name,
  state: z.enum(CHECK_STATES),
  url: z
    .url({ protocol: /^https?$/ })
    .max(1000)
    .optional(),
});

export const ClaimRequest = z.strictObject({
  runner: Name,
  kinds: boundedList(z.enum(RUN_KINDS), RUN_KINDS.length)
    .optional()
    .describe(
      "What it takes. Without this, it gets no run of the kind repair, and no repair that needs a merge",
    ),
});

const list = route({
  operationId: "listRuns",
  method: "get",
  path: `${REPOSITORY_PATH}/runs`,
  params: RepositoryParams,
  summary: "The live runs, oldest first, and what today's runs have cost",
  access: "read",
  query: z.object({
    recent: Flag.default(false).describe(
      "The newest 50 instead, live or not, newest first and without their output",
    ),
    card: z
      .string()
      .regex(/^\d{1,30}$/, "must be a card's number")
      .optional()
      .describe("The same, of one card"),
  }),
  responses: { 200: jsonContent("All of them", z.object({ runs: z.array(RunView), today: Usage })) },
  async handle(context, { query: { recent, card } }) {
    const { store } = await storeOf(context);
    const [runs, { day, ...today }] = await Promise.all([
      recent || card ? store.runs.recent(card && plainNumber(card)) : store.runs.live(),
      store.spend.today(),
    ]);
    return context.json({ runs: runs.map(runView), today });
  },
});

const claim = route({
  operationId: "claimRun",
  method: "post",
  path: `${REPOSITORY_PATH}/runs/claim`,
  params: RepositoryParams,
  summary: "Take the oldest queued run, and its lease",
  access: "runner",
  body: { schema: ClaimRequest, code: "invalid_request" },
  responses: { 200: jsonContent("The run", Claim), 204: { description: "None is queued" } },
  async handle(context, { body }) {
    const { store, settings } = await storeOf(context);
    const claimed = await store.runs.claim(body.runner, settings.shown.runs, body.kinds);
    return claimed
      ? context.json(claimView(claimed, settings.repository, settings.shown))
      : context.body(null, 204);
  },
});

const read = route({
  ...atRun,
  operationId: "getRun",
  method: "get",
  path: RUN_PATH,
  summary: "One run",
  access: "read",
  async handle(context) {
    const { store } = await storeOf(context);
    return context.json(runView(await store.runs.get(runId(context))));
  },
});

const renew = route({
  ...atRun,
  operationId: "renewRun",
  method: "post",
  path: `${RUN_PATH}/renew`,
  summary: "Renew a run's lease. 409 once it was stopped or its lease ran out",
  access: "runner",
  async handle(context) {
    const { store, settings } = await storeOf(context);
    return context.json(runView(await store.runs.renew(runId(context), settings.shown.runs.leaseSeconds)));
  },
});

const finish = route({
  ...atRun,
  operationId: "finishRun",
  method: "post",
  path: `${RUN_PATH}/finish`,
  summary: "Report how a run ended, after pushing its work. Repeating it changes nothing",
  access: "runner",
  body: {
    schema: z.strictObject({
      exitCode: z.int(),
      output: z.string().max(REQUEST_BYTES_MAX).default(""),
      usage: ReportedUsage.optional(),
    }),
    code: "invalid_request",
  },
  async handle(context, { body }) {
    const { store, settings } = await storeOf(context);
    const run = await store.writes.finishRun(settings.repository, runId(context), {
      ...body,
      output: withoutOwnSecrets(body.output, settings),
    });
    return context.json(runView(run));
  },
});

const stop = route({
  ...atRun,
  operationId: "stopRun",
  method: "post",
  path: `${RUN_PATH}/stop`,
  summary: "Stop one run. Its runner saves the work on a ref, and the other runs go on",
  access: "write",
  body: { schema: z.strictObject({ actor: Actor }), code: "invalid_request", optional: true },
  async handle(context, { body, tokenName }) {
    const { store } = await storeOf(context);
    const actor = actorOf(tokenName, body.actor);
    return context.json(runView(await store.writes.stopRun(repositoryName(context), runId(context), actor)));
  },
});

const Offset = z.int().min(0).describe("In UTF-16 code units from the log's start");

const appendLog = route({
  ...atRun,
  operationId: "appendRunLog",
  method: "post",
  path: `${RUN_PATH}/log`,
  summary: "Add to a run's log. Repeating it changes nothing",
  access: "runner",
  body: {
    schema: z.strictObject({ offset: Offset, text: z.string().max(REQUEST_BYTES_MAX) }),
    code: "invalid_request",
  },
  responses: {
    200: jsonContent("Where the log ends now", z.object({ text: z.literal(""), offset: Offset })),
  },
  async handle(context, { body }) {
    const { store, settings } = await storeOf(context);
    const offset = await store.runs.appendLog(
      runId(context),
      body.offset,
      withoutOwnSecrets(body.text, settings),
    );
    return context.json({ text: "", offset });
  },
});

const readLog = route({
  ...atRun,
  operationId: "getRunLog",
  method: "get",
  path: `${RUN_PATH}/log`,
  summary: "A run's log, a page at a time",
  access: "read",
  query: z.object({
    offset: z.coerce
      .number("must be a whole number")
      .int()
      .default(0)
      .describe("Where to start. A negative one counts from the end"),
  }),
  responses: {
    200: jsonContent(
      "One page",
      z.object({
        text: z.string(),
        offset: Offset.describe("Asks for what follows"),
        isLive: z.boolean().describe("Whether more may follow"),
      }),
    ),
  },
  async handle(context, { query }) {
    const { store } = await storeOf(context);
    return context.json(await store.runs.readLog(runId(context), query.offset));
  },
});

const repair = route({
  operationId: "repairBranch",
  method: "post",
  path: `${REPOSITORY_PATH}/repairs`,
  params: RepositoryParams,
  summary: "Send a branch to an agent, to fix it, to update it, or to follow a rival",
  access: "write",
  body: {
    schema: z.strictObject({
      branch: BranchName,
      headSha: CommitId,
      with: BranchName.optional().describe("The rival to merge into it"),
      actor: Actor,
    }),
    code: "invalid_request",
  },
  responses: atRun.responses,
  async handle(context, { body, tokenName }) {
    const { store, settings } = await storeOf(context);
    return context.json(
      runView(await store.repairs.request(settings.stored, body, actorOf(tokenName, body.actor))),
    );
  },
});

const check = route({
  operationId: "postCheck",
  method: "post",
  path: `${REPOSITORY_PATH}/checks/{sha}`,
  params: RepositoryParams.extend({
    sha: z.string().regex(/^[0-9a-f]{40}$/i, "must be all 40 digits of a commit id"),
  }),
  summary: "Report a check on a commit, for CI that has no forge",
  access: "runner",
  body: {
    schema: PostedCheck.extend({
      log: z
        .string()
        .max(REQUEST_BYTES_MAX)
        .optional()
        .describe("Of a failure. The part that shows it is kept"),
    }),
    code: "invalid_request",
  },
  responses: { 200: jsonContent("The check", PostedCheck) },
  async handle(context, { body }) {
    const { store, settings } = await storeOf(context);
    const log = body.log && withoutOwnSecrets(body.log, settings);
    await store.writes.postCheck(settings.repository, context.req.param("sha")?.toLowerCase() ?? "", {
      ...body,
      log,
    });
    return context.json({ ...body, log: undefined });
  },
});

export const runRoutes = [list, claim, read, renew, finish, stop, appendLog, readLog, repair, check];

function runId({ req }: Context): string {
  return req.param("id") ?? "";
}

/** A runner of any release may have been given the repository's own token. While the key is missing, none can be told. */
function withoutOwnSecrets(text: string, settings: RepoSettings): string {
  try {
    const { token, url, forge, model, chat } = settings.withSecrets;
    const ofChat = chat.flatMap((target) => [target.url, target.secret]);
    return masked(text, [token, loginOf(url).password, forge.secret, forge.appKey, model?.apiKey, ...ofChat]);
  } catch (error) {
    keepProblem(error);
    return masked(text, []);
  }
}
