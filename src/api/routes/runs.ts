/** The routes of runners and of CI. */

import { z } from "zod";
import { CHECK_STATES } from "../../forge/forge.ts";
import { REQUEST_BYTES_MAX } from "../../limits.ts";
import { Claim, RunView, repairOf, runView } from "../../runs/view.ts";
import { Name } from "../../settings/fields.ts";
import { withCredentials } from "../../settings/secrets.ts";
import {
  type Context,
  Id,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  route,
  storeOf,
} from "../route.ts";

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

const list = route({
  operationId: "listRuns",
  method: "get",
  path: `${REPOSITORY_PATH}/runs`,
  params: RepositoryParams,
  summary: "The live runs, oldest first",
  access: "read",
  responses: { 200: jsonContent("All of them", z.object({ runs: z.array(RunView) })) },
  async handle(context) {
    const { store } = await storeOf(context);
    return context.json({ runs: (await store.runs.live()).map(runView) });
  },
});

const claim = route({
  operationId: "claimRun",
  method: "post",
  path: `${REPOSITORY_PATH}/runs/claim`,
  params: RepositoryParams,
  summary: "Take the oldest queued run, and its lease",
  access: "runner",
  body: { schema: z.strictObject({ runner: Name }), code: "invalid_request" },
  responses: { 200: jsonContent("The run", Claim), 204: { description: "None is queued" } },
  async handle(context, { body }) {
    const { store, settings } = await storeOf(context);
    const { shown } = settings;
    const { leaseSeconds } = shown.runs;
    const claimed = await store.runs.claim(body.runner, leaseSeconds);
    if (!claimed) return context.body(null, 204);
    const { run, instructions } = claimed;
    // A runner brings its own credentials.
    const url = withCredentials(shown.url, { username: "", password: "" });
    return context.json({
      id: run.id,
      kind: run.kind,
      url,
      branch: run.branch,
      ...instructions,
      leaseSeconds,
      repair: repairOf(claimed),
    } satisfies Claim);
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
    schema: z.strictObject({ exitCode: z.int(), output: z.string().max(REQUEST_BYTES_MAX).default("") }),
    code: "invalid_request",
  },
  async handle(context, { body }) {
    const { store } = await storeOf(context);
    const run = await store.writes.finishRun(
      repositoryName(context),
      runId(context),
      body.exitCode,
      body.output,
    );
    return context.json(runView(run));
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
    const { store } = await storeOf(context);
    await store.writes.postCheck(
      repositoryName(context),
      context.req.param("sha")?.toLowerCase() ?? "",
      body,
    );
    return context.json({ ...body, log: undefined });
  },
});

export const runRoutes = [list, claim, read, renew, finish, check];

function runId({ req }: Context): string {
  return req.param("id") ?? "";
}
