import { z } from "zod";
import { registryObject } from "../../durable/bindings.ts";
import { notRegistered } from "../../durable/repository.ts";
import { forgeKind, INVALID_SETTINGS, Settings } from "../settings/schema.ts";
import { unwrap } from "../util/outcome.ts";
import { Cursor, PageQuery, readPage } from "./paging.ts";
import {
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  repositoryObject,
  route,
  settingsOf,
  storeOf,
} from "./route.ts";
import { withWarnings } from "./warnings.ts";

const atRepository = { path: REPOSITORY_PATH, params: RepositoryParams };
const shownSettings = jsonContent("The settings, with defaults filled in and secrets hidden", Settings);
const savedSettings = { ...shownSettings, description: "The same, and `warnings` if there are any" };

const list = route({
  operationId: "listRepositories",
  method: "get",
  path: "/v1/repos",
  summary: "List the registered repositories, by name",
  access: "admin",
  query: PageQuery,
  responses: {
    200: jsonContent(
      "One page",
      z.object({ repos: z.array(z.object({ repository: z.string() })), cursor: Cursor }),
    ),
  },
  async handle(context, { query }) {
    const { items, cursor } = await readPage<string>(
      query,
      (after, count) => registryObject(context.env).list(after, count),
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
    return context.json(withForge(await settingsOf(context)));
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
    const { settings, created } = unwrap(await repositoryObject(context).replace(name, body));
    // On every PUT, so that repeating one that was cut short here completes it.
    await registryObject(context.env).add(name);
    return context.json(await withWarnings(context, withForge(settings)), created ? 201 : 200);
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
    const settings = withForge(unwrap(await repositoryObject(context).patch(body)));
    return context.json(await withWarnings(context, settings));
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
    const name = repositoryName(context);
    // Access ends first and the name goes last, so that repeating a DELETE that was cut short completes it.
    const known = (await repositoryObject(context).forget()) || (await registryObject(context.env).has(name));
    if (!known) throw notRegistered();
    await context.env.YARD.getByName(name).forget(name);
    const { HEARTBEAT, INBOX, WORKBENCH, MIRROR } = context.env;
    for (const objects of [HEARTBEAT, INBOX, WORKBENCH, MIRROR]) await objects.getByName(name).forget();
    await registryObject(context.env).remove(name);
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
    const [mirror, bench] = await Promise.all([
      context.env.MIRROR.getByName(name).usage(),
      context.env.WORKBENCH.getByName(name).usage(),
    ]);
    return context.json({
      storedBytes: mirror.storedBytes + bench.storedBytes,
      rowsWritten: mirror.rowsWritten + bench.rowsWritten + (await store.rowsWritten()),
    });
  },
});

export const repositoryRoutes = [list, read, replace, patch, forget, usage];

function withForge(settings: Settings): Settings {
  return { ...settings, forge: { kind: forgeKind(settings), ...settings.forge } };
}
