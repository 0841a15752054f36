/** Exports and imports a repository's stored state, a page at a time. */

import { Buffer } from "node:buffer";
import { z } from "zod";
import { targetTag } from "../../src/chat/message.ts";
import {
  Cell,
  EXPORT_FORMAT,
  EXPORTED_OBJECTS,
  ExportState,
  INVALID_EXPORT,
  type ObjectExport,
  pageDigest,
} from "../../src/features/backup/format.ts";
import { withoutHiddenSecrets } from "../../src/features/backup/missing-secrets.ts";
import {
  EXPORT_ROWS_MAX,
  ID_CHARACTERS_MAX,
  MIB,
  PATH_CHARACTERS_MAX,
  SETTING_ITEMS_MAX,
  TEAM_TOKENS_MAX,
  TOKENS_PER_REPOSITORY_MAX,
} from "../../src/limits.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import { Settings } from "../../src/settings/schema.ts";
import { isProblem, Problem } from "../../src/util/problem.ts";
import { boundedList } from "../../src/util/validation.ts";
import type { ExportedObject } from "../base/exported-object.ts";
import type { CoordinatorBinding } from "../coordinator.ts";
import { type RegistryBinding, registryObject } from "../registry.ts";
import type { PageBudget } from "../stores/table-export.ts";
import { TeamTokenRow } from "../stores/team-token-table.ts";
import { TokenRow } from "../stores/token-table.ts";

/** This keeps a page within the import's limit: a character takes up to three bytes, and the last row and the settings add more. */
const PAGE: PageBudget = { rows: EXPORT_ROWS_MAX, characters: 2 * MIB };

const Text = z.string().max(PATH_CHARACTERS_MAX);

export const ExportPage = z
  .strictObject({
    format: z.literal(EXPORT_FORMAT),
    repository: Text,
    cursor: Text.nullable().describe("Asks for the next page; null on the last"),
    digest: z.string().max(ID_CHARACTERS_MAX).describe("Covers the state, and not the settings"),
    state: ExportState,
    registration: z
      .strictObject({
        settings: Settings,
        tokens: boundedList(TokenRow, TOKENS_PER_REPOSITORY_MAX),
        teamTokens: boundedList(TeamTokenRow, TEAM_TOKENS_MAX)
          .optional()
          .describe("Those that are good for it"),
        chatTags: boundedList(Text, SETTING_ITEMS_MAX).describe("How deliveries name each chat target"),
      })
      .optional()
      .describe("On the last page"),
  })
  .meta({ id: "ExportPage" });

/** The content of a cursor: where the export has got to, and its objects' revisions when it began. */
const Bookmark = z.object({
  id: z.string(),
  part: z.int(),
  object: z.enum(EXPORTED_OBJECTS),
  after: z.object({ table: z.string(), key: z.array(Cell) }).optional(),
  editions: z.string().optional(),
});

export type ExportPage = z.infer<typeof ExportPage>;
type Bookmark = z.infer<typeof Bookmark>;

export const ExportCursor = Text;

type BackupEnv = RegistryBinding & CoordinatorBinding;

/** Returns the page at `cursor`, or the first. The last page also holds the settings and tokens. */
export async function exportPage(
  env: BackupEnv,
  settings: RepoSettings,
  withSecrets: boolean,
  cursor: string | undefined,
): Promise<ExportPage> {
  const { repository, shown } = settings;
  const start: Bookmark = cursor
    ? readBookmark(cursor)
    : { id: crypto.randomUUID(), part: 1, object: EXPORTED_OBJECTS[0] };
  const { state, next } = await readState(env, repository, start);
  return {
    format: EXPORT_FORMAT,
    repository,
    cursor: next ? Buffer.from(JSON.stringify(next)).toString("base64url") : null,
    digest: pageDigest(repository, state, !next),
    registration: next
      ? undefined
      : {
          settings: withSecrets ? settings.withSecrets : shown,
          tokens: await env.REPOSITORY.getByName(repository).exportTokens(),
          teamTokens: await registryObject(env).tokens.goodFor(repository),
          chatTags: shown.chat.map(targetTag),
        },
    state,
  };
}

/** Stages one page. The last page puts them all in place, and registers the repository. */
export async function importPage(
  env: BackupEnv,
  repository: string,
  page: ExportPage,
): Promise<{ done: boolean; missingSecrets: string[] }> {
  const { state, registration } = page;
  await checkImport(env, repository, page);
  const objects = objectsOf(env, repository);
  for (const name of EXPORTED_OBJECTS) await objects[name].stageImport(state.id, state.part, state[name]);
  const missingSecrets = registration ? await register(env, repository, state, registration) : [];
  return { done: !!registration, missingSecrets };
}

function objectsOf({ YARD, INBOX, HEARTBEAT }: BackupEnv, repository: string) {
  const [yard, inbox, heartbeat] = [YARD, INBOX, HEARTBEAT].map((objects) =>
    (objects as unknown as DurableObjectNamespace<ExportedObject>).getByName(repository),
  );
  return { yard, inbox, heartbeat };
}

async function readState(
  env: BackupEnv,
  repository: string,
  bookmark: Bookmark,
): Promise<{ state: ExportState; next?: Bookmark }> {
  const objects = objectsOf(env, repository);
  const exports: ObjectExport[] = [];
  const revisions: string[] = [];
  let budget: PageBudget | undefined;
  let next: Pick<Bookmark, "object" | "after"> | undefined;
  for (const object of EXPORTED_OBJECTS) {
    if (object === bookmark.object) budget = PAGE;
    const { version, revision, dump } = await objects[object].exportRows(
      object === bookmark.object ? bookmark.after : undefined,
      budget,
    );
    exports.push({ version, slices: dump?.slices.filter(({ rows }) => rows.length > 0) ?? [] });
    revisions.push(`${version} ${revision}`);
    if (dump?.next) next = { object, after: { table: dump.next.table, key: [...dump.next.key] } };
    budget = next ? undefined : dump?.budget;
  }
  if (bookmark.editions && bookmark.editions !== revisions.join())
    throw new Problem(
      409,
      "export_outdated",
      "The repository has changed since the first page. Start the export again; if that keeps happening, hold its phases meanwhile.",
    );
  const [yard, inbox, heartbeat] = exports;
  const { id, part } = bookmark;
  return {
    state: { id, part, yard, inbox, heartbeat },
    next: next && { ...next, id, part: part + 1, editions: revisions.join() },
  };
}

function readBookmark(cursor: string): Bookmark {
  try {
    return Bookmark.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new Problem(422, "invalid_query", "cursor must be the cursor of the page before.");
  }
}

async function checkImport(
  env: BackupEnv,
  targetName: string,
  { repository, digest, state, registration }: ExportPage,
): Promise<void> {
  if (digest !== pageDigest(repository, state, !!registration))
    throw new Problem(
      422,
      INVALID_EXPORT,
      "The page was changed after it was exported. Export again, and change nothing but the settings.",
    );
  if (repository !== targetName)
    throw new Problem(
      422,
      INVALID_EXPORT,
      `This is an export of ${repository}, and its tokens hold that name. Import it under the same.`,
    );
  if (await env.REPOSITORY.getByName(repository).isRegistered())
    throw new Problem(
      409,
      "repository_exists",
      `${repository} is registered, and an import would replace all that it holds. DELETE it first.`,
    );
}

/** Returns the names of the secrets that the export left out. Tokens and cron get access last, so nothing acts on half a state. */
async function register(
  env: BackupEnv,
  repository: string,
  state: ExportState,
  registration: NonNullable<ExportPage["registration"]>,
): Promise<string[]> {
  const objects = objectsOf(env, repository);
  const { settings, missing } = withoutHiddenSecrets(registration.settings);
  try {
    for (const name of EXPORTED_OBJECTS) await objects[name].finishImport(state[name].version);
    const { stored } = await env.REPOSITORY.getByName(repository).replaceSettings(repository, settings);
    const shown: Settings = JSON.parse(stored.shown);
    // A tag depends on BRANCHYARD_KEY, so the same target may have another tag here than in the export.
    const oldTags = settings.chat.map(
      (target) => registration.chatTags[registration.settings.chat.indexOf(target)],
    );
    await env.INBOX.getByName(repository).outbox.retarget(oldTags, shown.chat.map(targetTag));
  } catch (error) {
    if (isProblem(error))
      await Promise.all([
        env.YARD.getByName(repository).forget(repository),
        env.INBOX.getByName(repository).forget(),
        env.HEARTBEAT.getByName(repository).forget(),
      ]);
    throw error;
  }
  await env.REPOSITORY.getByName(repository).importTokens(registration.tokens);
  await registryObject(env).tokens.importFor(repository, registration.teamTokens ?? []);
  await registryObject(env).add(repository);
  return missing;
}
