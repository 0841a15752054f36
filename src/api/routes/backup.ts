/** The routes that export and import a repository's stored state. */
import { z } from "zod";
import { ExportCursor, ExportPage, exportPage, importPage } from "../../../durable/services/backup.ts";
import { INVALID_EXPORT } from "../../features/backup/format.ts";
import { EXPORT_BYTES_MAX } from "../../limits.ts";
import {
  Flag,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  route,
  settingsOf,
} from "../route.ts";

const exportRepository = route({
  operationId: "exportRepository",
  method: "get",
  path: `${REPOSITORY_PATH}/export`,
  params: RepositoryParams,
  summary: "The stored state, a page at a time. Most repositories fit in one",
  access: "admin",
  query: z.object({
    secrets: Flag.default(false).describe("Includes the secrets, in the clear"),
    cursor: ExportCursor.optional().describe("The `cursor` of the page before"),
  }),
  responses: { 200: jsonContent("One page", ExportPage) },
  async handle(context, { query: { secrets, cursor } }) {
    const page = await exportPage(context.env, await settingsOf(context), secrets, cursor);
    return context.json(page, 200, { "Cache-Control": "no-store" });
  },
});

const importRepository = route({
  operationId: "importRepository",
  method: "post",
  path: `${REPOSITORY_PATH}/import`,
  params: RepositoryParams,
  summary: "Take an export's pages in order. Nothing shows until the last, which registers the repository",
  access: "admin",
  body: { schema: ExportPage, code: INVALID_EXPORT, bytesMax: EXPORT_BYTES_MAX },
  responses: {
    200: jsonContent(
      "The page was taken",
      z.object({
        done: z.boolean(),
        missingSecrets: z.array(z.string()).describe("Settings that the export left out. PATCH them in"),
      }),
    ),
  },
  async handle(context, { body }) {
    return context.json(await importPage(context.env, repositoryName(context), body));
  },
});

export const backupRoutes = [exportRepository, importRepository];
