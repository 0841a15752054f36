import { z } from "zod";
import { SCOPES, type TokenInfo } from "../../auth/tokens.ts";
import { Name } from "../../settings/fields.ts";
import { Cursor, PageQuery, readPage } from "../paging.ts";
import { Id, jsonContent, REPOSITORY_PATH, RepositoryParams, repositoryObject, route } from "../route.ts";

const NewToken = z.strictObject({ name: Name, scope: z.enum(SCOPES) });
const ListedToken = NewToken.extend({ id: z.string(), createdAt: z.iso.datetime() });

const issue = route({
  operationId: "issueToken",
  method: "post",
  path: `${REPOSITORY_PATH}/tokens`,
  params: RepositoryParams,
  summary: "Make a token that is good for this repository alone",
  access: "admin",
  body: { schema: NewToken, code: "invalid_request" },
  responses: {
    201: jsonContent("The token, which is shown only here", ListedToken.extend({ token: z.string() })),
  },
  async handle(context, { body }) {
    const issued = await repositoryObject(context).issueToken(body.name, body.scope);
    return context.json(issued, 201, { "Cache-Control": "no-store" });
  },
});

const list = route({
  operationId: "listTokens",
  method: "get",
  path: `${REPOSITORY_PATH}/tokens`,
  params: RepositoryParams,
  summary: "List a repository's tokens, without their secrets",
  access: "admin",
  query: PageQuery,
  responses: { 200: jsonContent("One page", z.object({ tokens: z.array(ListedToken), cursor: Cursor })) },
  async handle(context, { query }) {
    const { items, cursor } = await readPage<TokenInfo>(
      query,
      async (after, count) => await repositoryObject(context).listTokens(after, count),
      ({ id }) => id,
    );
    return context.json({ tokens: items, cursor });
  },
});

const revoke = route({
  operationId: "revokeToken",
  method: "delete",
  path: `${REPOSITORY_PATH}/tokens/{id}`,
  params: RepositoryParams.extend({ id: Id }),
  summary: "Revoke a token",
  access: "admin",
  responses: { 204: { description: "Revoked" } },
  async handle(context) {
    await repositoryObject(context).revokeToken(context.req.param("id") ?? "");
    return context.body(null, 204);
  },
});

export const tokenRoutes = [issue, list, revoke];
