/** The tokens that are good for many repositories, and the claim that serves those in turn. */

import { z } from "zod";
import { registryObject } from "../../../durable/registry.ts";
import { readSettings } from "../../../durable/repository.ts";
import type { TeamTokenInfo } from "../../../durable/stores/team-token-table.ts";
import { RepositoryPatterns } from "../../../durable/stores/team-token-table.ts";
import { SCOPES } from "../../auth/tokens.ts";
import { CLAIMED_REPOSITORIES_MAX } from "../../limits.ts";
import { Claim, claimView } from "../../runs/view.ts";
import { Name } from "../../settings/fields.ts";
import { logFailure } from "../../util/log.ts";
import { isProblem, keepProblem, Problem } from "../../util/problem.ts";
import type { Env } from "../env.ts";
import { Cursor, PageQuery, readPage } from "../paging.ts";
import { repositoriesOf, requireScope } from "../rights.ts";
import type { Caller } from "../route.ts";
import { Id, jsonContent, route } from "../route.ts";
import { ClaimRequest } from "./runs.ts";

const NewToken = z.strictObject({
  name: Name,
  scope: z.enum(SCOPES),
  repositories: RepositoryPatterns.describe(
    "Patterns such as `acme/*`. They cover repositories that are registered later too",
  ),
});
const ListedToken = NewToken.extend({ id: z.string(), createdAt: z.iso.datetime() });
const ofTokens = { path: "/v1/tokens", access: "admin" } as const;

const issue = route({
  ...ofTokens,
  operationId: "issueTeamToken",
  method: "post",
  summary: "Make a token that is good for many repositories",
  body: { schema: NewToken, code: "invalid_request" },
  responses: {
    201: jsonContent("The token, which is shown only here", ListedToken.extend({ token: z.string() })),
  },
  async handle(context, { body }) {
    const issued = await registryObject(context.env).tokens.issue(body);
    return context.json(issued, 201, { "Cache-Control": "no-store" });
  },
});

const list = route({
  ...ofTokens,
  operationId: "listTeamTokens",
  method: "get",
  summary: "List the team tokens, without their secrets",
  query: PageQuery,
  responses: { 200: jsonContent("One page", z.object({ tokens: z.array(ListedToken), cursor: Cursor })) },
  async handle(context, { query }) {
    const { items, cursor } = await readPage<TeamTokenInfo>(
      query,
      async (after, count) => await registryObject(context.env).tokens.list(after, count),
      ({ id }) => id,
    );
    return context.json({ tokens: items, cursor });
  },
});

const revoke = route({
  ...ofTokens,
  operationId: "revokeTeamToken",
  method: "delete",
  path: "/v1/tokens/{id}",
  params: z.object({ id: Id }),
  summary: "Revoke a team token",
  responses: { 204: { description: "Revoked" } },
  async handle(context) {
    await registryObject(context.env).tokens.revoke(context.req.param("id") ?? "");
    return context.body(null, 204);
  },
});

const claim = route({
  operationId: "claimAnyRun",
  method: "post",
  path: "/v1/runs/claim",
  summary:
    "Take a queued run of any of the token's repositories, which are served in turn. It takes the scope runner",
  access: "token",
  body: { schema: ClaimRequest, code: "invalid_request" },
  responses: { 200: jsonContent("The run", Claim), 204: { description: "None is queued" } },
  async handle(context, { body: { runner, kinds }, caller }) {
    const { env } = context;
    const waiting = new Set(caller && (await repositoriesWithRuns(env, caller)));
    while (waiting.size > 0) {
      const repository = await registryObject(env).takeTurn([...waiting]);
      if (!repository) break;
      waiting.delete(repository);
      const settings = await readSettings(env, repository).catch(keepProblem);
      if (isProblem(settings)) continue;
      const claimed = await env.YARD.getByName(repository).runs.claim(runner, settings.shown.runs, kinds);
      if (claimed) return context.json(claimView(claimed, repository, settings.shown));
    }
    return context.body(null, 204);
  },
});

export const teamRoutes = [issue, list, revoke, claim];

/** A repository whose object fails is passed over, so that it holds up no other. */
async function repositoriesWithRuns(env: Env, caller: Caller): Promise<string[]> {
  if (caller !== "admin") requireScope(caller, "scope" in caller ? caller.scope : undefined, "runner");
  const names = await repositoriesOf(env, caller, "", CLAIMED_REPOSITORIES_MAX + 1);
  if (names.length > CLAIMED_REPOSITORIES_MAX) {
    const detail = `One runner serves at most ${CLAIMED_REPOSITORIES_MAX} repositories. Give it a token with narrower patterns.`;
    throw new Problem(422, "too_many_repositories", detail);
  }
  const answers = await Promise.all(
    names.map((name) =>
      env.YARD.getByName(name)
        .runs.hasQueued()
        .catch((error) => logFailure("claim", error)),
    ),
  );
  return names.filter((_, index) => answers[index]);
}
