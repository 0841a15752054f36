import { z } from "zod";
import { registryObject } from "../../../durable/registry.ts";
import { OPTIONAL_REQUEST_MS, openForge } from "../../../durable/services/forge.ts";
import { forgetRepository } from "../../../durable/services/forget.ts";
import { boardWarnings } from "../../../durable/services/push-rules.ts";
import { RepoSettings, type StoredSettings } from "../../settings/repo-settings.ts";
import { forgeKind, INVALID_SETTINGS, Settings } from "../../settings/schema.ts";
import { Cursor, PageQuery, readPage } from "../paging.ts";
import { repositoriesOf } from "../rights.ts";
import {
  type Context,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  repositoryObject,
  route,
  settingsOf,
  storeOf,
} from "../route.ts";

const atRepository = { path: REPOSITORY_PATH, params: RepositoryParams };
const shownSettings = jsonContent("The settings, with defaults filled in and secrets hidden", Settings);
const savedSettings = { ...shownSettings, description: "The same, and `warnings` if there are any" };

const list = route({
  operationId: "listRepositories",
  method: "get",
  path: "/v1/repos",
  summary: "List the registered repositories that the token is good for, by name",
  access: "token",
  query: PageQuery,
  responses: {
    200: jsonContent(
      "One page",
      z.object({ repos: z.array(z.object({ repository: z.string() })), cursor: Cursor }),
    ),
  },
  async handle(context, { query, caller }) {
    const { items, cursor } = await readPage<string>(
      query,
      async (after, count) => (caller ? repositoriesOf(context.env, caller, after, count) : []),
      String,
    );
    return context.json({ repos: items.map((repository) => ({ repository })), cursor });
  },
});

const read = route({
  ...atRepository,
  operationId: "getSettings",
  method: "get",
  summary: "Read a repository's settings",
  access: "read",
  responses: { 200: shownSettings },
  async handle(context) {
    return context.json(withForgeKind((await settingsOf(context)).shown));
  },
});

const replace = route({
  ...atRepository,
  operationId: "putSettings",
  method: "put",
  summary: "Register a repository, or replace its settings",
  access: "admin",
  body: { schema: Settings, code: INVALID_SETTINGS },
  responses: { 200: savedSettings, 201: savedSettings },
  async handle(context, { body }) {
    const name = repositoryName(context);
    const { stored, created } = await repositoryObject(context).replaceSettings(name, body);
    // The name is added on every PUT, so that repeating one that was cut short completes it.
    const [answer] = await Promise.all([
      savedSettingsAnswer(context, stored),
      registryObject(context.env).add(name),
    ]);
    return context.json(answer, created ? 201 : 200);
  },
});

const patch = route({
  ...atRepository,
  operationId: "patchSettings",
  method: "patch",
  summary: "Change some settings: objects merge, lists replace, and null restores the default",
  access: "admin",
  body: { schema: z.looseObject({}).describe("A JSON Merge Patch of the settings"), code: INVALID_SETTINGS },
  responses: { 200: savedSettings },
  async handle(context, { body }) {
    const stored = await repositoryObject(context).patchSettings(body);
    return context.json(await savedSettingsAnswer(context, stored));
  },
});

const forget = route({
  ...atRepository,
  operationId: "forgetRepository",
  method: "delete",
  summary: "Forget a repository's settings, tokens, runs and mirror. The remote is not touched",
  access: "admin",
  responses: { 204: { description: "Forgotten" } },
  async handle(context) {
    await forgetRepository(context.env, repositoryName(context));
    return context.body(null, 204);
  },
});

const usage = route({
  ...atRepository,
  operationId: "getUsage",
  method: "get",
  path: `${REPOSITORY_PATH}/usage`,
  summary: "What the repository costs in storage",
  access: "read",
  responses: {
    200: jsonContent(
      "The usage",
      z.object({ storedBytes: z.int(), rowsWritten: z.int().describe("Since its objects were last woken") }),
    ),
  },
  async handle(context) {
    const { store } = await storeOf(context);
    const name = repositoryName(context);
    const [mirror, writeMirror, storeRows] = await Promise.all([
      context.env.MIRROR.getByName(name).usage(),
      context.env.WORKBENCH.getByName(name).usage(),
      store.rowsWritten(),
    ]);
    return context.json({
      storedBytes: mirror.storedBytes + writeMirror.storedBytes,
      rowsWritten: mirror.rowsWritten + writeMirror.rowsWritten + storeRows,
    });
  },
});

export const repositoryRoutes = [list, read, replace, patch, forget, usage];

/** Returns the settings as they are shown, with `warnings` if the forge says that something is likely to go wrong. */
async function savedSettingsAnswer(
  { env }: Context,
  stored: StoredSettings,
): Promise<Settings & { warnings?: string[] }> {
  const { repository, shown, config } = new RepoSettings(stored, env.BRANCHYARD_KEY);
  const forge = await openForge(
    config,
    env.YARD.getByName(repository).forgePausedUntilMs,
    OPTIONAL_REQUEST_MS,
  );
  if (shown.trains.label) await env.YARD.getByName(repository).queue.watchLabel(shown.trains.label);
  const warnings = await boardWarnings(config, forge);
  return { ...withForgeKind(shown), ...(warnings.length > 0 && { warnings }) };
}

/** Fills in the kind of forge where the settings leave it to be told from the URL. */
function withForgeKind(settings: Settings): Settings {
  return { ...settings, forge: { kind: forgeKind(settings), ...settings.forge } };
}
