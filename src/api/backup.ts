/** Export and import of a repository's stored state. */
import { Buffer } from "node:buffer";
import { z } from "zod";
import type { ExportedObject } from "../../durable/base/exported-object.ts";
import { type Bindings, registryObject } from "../../durable/bindings.ts";
import { TokenRow } from "../../durable/repository.ts";
import type { PageBudget } from "../../durable/stores/table-export.ts";
import { tagOf } from "../chat/message.ts";
import {
  Cell,
  digestOf,
  EXPORT_FORMAT,
  EXPORTED,
  ExportState,
  INVALID_EXPORT,
  type ObjectExport,
} from "../features/backup/format.ts";
import { withoutHiddenSecrets } from "../features/backup/missing-secrets.ts";
import {
  EXPORT_BYTES_MAX,
  EXPORT_ROWS_MAX,
  ID_CHARACTERS_MAX,
  MIB,
  PATH_CHARACTERS_MAX,
  SETTING_ITEMS_MAX,
  TOKENS_PER_REPOSITORY_MAX,
} from "../limits.ts";
import { Settings } from "../settings/schema.ts";
import { type Outcome, unwrap } from "../util/outcome.ts";
import { isProblem, Problem } from "../util/problem.ts";
import { boundedList } from "../util/validation.ts";
import {
  type Context,
  Flag,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  repositoryObject,
  route,
  settingsOf,
} from "./route.ts";

/** A character takes up to three bytes, and the last row and the settings come on top. */
const PAGE: PageBudget = { rows: EXPORT_ROWS_MAX, characters: 2 * MIB };

const Text = z.string().max(PATH_CHARACTERS_MAX);

const ExportPage = z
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
        chatTags: boundedList(Text, SETTING_ITEMS_MAX).describe("How deliveries name each chat target"),
      })
      .optional()
      .describe("On the last page"),
  })
  .meta({ id: "ExportPage" });

/** Where an export has got to, and how its objects stood when it began. */
const Bookmark = z.object({
  id: z.string(),
  part: z.int(),
  object: z.enum(EXPORTED),
  after: z.object({ table: z.string(), key: z.array(Cell) }).optional(),
  editions: z.string().optional(),
});

type ExportPage = z.infer<typeof ExportPage>;
type Bookmark = z.infer<typeof Bookmark>;

const exportPage = route({
  operationId: "exportRepository",
  method: "get",
  path: `${REPOSITORY_PATH}/export`,
  params: RepositoryParams,
  summary: "The stored state, a page at a time. Most repositories fit in one",
  access: "admin",
  query: z.object({
    secrets: Flag.default(false).describe("Includes the secrets, in the clear"),
    cursor: Text.optional().describe("The `cursor` of the page before"),
  }),
  responses: { 200: jsonContent("One page", ExportPage) },
  async handle(context, { query: { secrets, cursor } }) {
    const repository = repositoryName(context);
    const chatTags = (await settingsOf(context)).chat.map(tagOf);
    const { state, next } = await readState(
      context,
      cursor ? readBookmark(cursor) : { id: crypto.randomUUID(), part: 1, object: EXPORTED[0] },
    );
    const page: ExportPage = {
      format: EXPORT_FORMAT,
      repository,
      cursor: next ? Buffer.from(JSON.stringify(next)).toString("base64url") : null,
      digest: digestOf(repository, state, !next),
      registration: next
        ? undefined
        : {
            ...unwrap<{ settings: Settings; tokens: TokenRow[] }>(
              await repositoryObject(context).exportState(secrets),
            ),
            chatTags,
          },
      state,
    };
    return context.json(page, 200, { "Cache-Control": "no-store" });
  },
});

const importPage = route({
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
  async handle(context, { body: page }) {
    const { state, registration } = page;
    await checkImport(context, page);
    const objects = objectsOf(context.env, page.repository);
    for (const name of EXPORTED) unwrap(await objects[name].stage(state.id, state.part, state[name]));
    return context.json({
      done: !!registration,
      missingSecrets: registration ? await register(context, state, registration) : [],
    });
  },
});

export const backupRoutes = [exportPage, importPage];

function objectsOf({ YARD, INBOX, HEARTBEAT }: Bindings, repository: string) {
  const [yard, inbox, heartbeat] = [YARD, INBOX, HEARTBEAT].map((objects) =>
    (objects as unknown as DurableObjectNamespace<ExportedObject>).getByName(repository),
  );
  return { yard, inbox, heartbeat };
}

async function readState(context: Context, mark: Bookmark): Promise<{ state: ExportState; next?: Bookmark }> {
  const objects = objectsOf(context.env, repositoryName(context));
  const shares: ObjectExport[] = [];
  const editions: string[] = [];
  let room: PageBudget | undefined;
  let next: Pick<Bookmark, "object" | "after"> | undefined;
  for (const object of EXPORTED) {
    if (object === mark.object) room = PAGE;
    const { version, edition, dump } = await objects[object].dump(
      object === mark.object ? mark.after : undefined,
      room,
    );
    shares.push({ version, slices: dump?.slices.filter(({ rows }) => rows.length > 0) ?? [] });
    editions.push(`${version} ${edition}`);
    if (dump?.next) next = { object, after: { table: dump.next.table, key: [...dump.next.key] } };
    room = next ? undefined : dump?.room;
  }
  if (mark.editions && mark.editions !== editions.join())
    throw new Problem(
      409,
      "export_outdated",
      "The repository has changed since the first page. Start the export again; if that keeps happening, hold its phases meanwhile.",
    );
  const [yard, inbox, heartbeat] = shares;
  const { id, part } = mark;
  return {
    state: { id, part, yard, inbox, heartbeat },
    next: next && { ...next, id, part: part + 1, editions: editions.join() },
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
  context: Context,
  { repository, digest, state, registration }: ExportPage,
): Promise<void> {
  if (digest !== digestOf(repository, state, !!registration))
    throw new Problem(
      422,
      INVALID_EXPORT,
      "The page was changed after it was exported. Export again, and change nothing but the settings.",
    );
  if (repository !== repositoryName(context))
    throw new Problem(
      422,
      INVALID_EXPORT,
      `This is an export of ${repository}, and its tokens hold that name. Import it under the same.`,
    );
  if ("value" in (await repositoryObject(context).settings()))
    throw new Problem(
      409,
      "repository_exists",
      `${repository} is registered, and an import would replace all that it holds. DELETE it first.`,
    );
}

/** Gives the names of the secrets that are missing. Access begins last, so nothing acts on half a state. */
async function register(
  context: Context,
  state: ExportState,
  registration: NonNullable<ExportPage["registration"]>,
): Promise<string[]> {
  const { env } = context;
  const repository = repositoryName(context);
  const objects = objectsOf(env, repository);
  const { settings, missing } = withoutHiddenSecrets(registration.settings);
  try {
    for (const name of EXPORTED) unwrap(await objects[name].adopt(state[name].version));
    const saved: Outcome<{ settings: Settings }> = await repositoryObject(context).replace(
      repository,
      settings,
    );
    // A tag is keyed, so under another key the same target has another.
    const oldTags = settings.chat.map(
      (target) => registration.chatTags[registration.settings.chat.indexOf(target)],
    );
    await env.INBOX.getByName(repository).retarget(oldTags, unwrap(saved).settings.chat.map(tagOf));
  } catch (error) {
    if (isProblem(error))
      await Promise.all([
        env.YARD.getByName(repository).forget(repository),
        env.INBOX.getByName(repository).forget(),
        env.HEARTBEAT.getByName(repository).forget(),
      ]);
    throw error;
  }
  unwrap(await repositoryObject(context).importTokens(registration.tokens));
  await registryObject(env).add(repository);
  return missing;
}
