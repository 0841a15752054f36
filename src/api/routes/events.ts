import { streamSSE } from "hono/streaming";
import { z } from "zod";
import type { LoggedEvent } from "../../../durable/stores/event-log.ts";
import { PAGE_ITEMS_MAX } from "../../limits.ts";
import { isProblem, keepProblem } from "../../util/problem.ts";
import { authorize } from "../auth.ts";
import { Cursor, IdQuery, readPage } from "../paging.ts";
import { REPOSITORY_PATH, RepositoryParams, route, storeOf } from "../route.ts";

const STREAM_TYPE = "text/event-stream";
/** A stream ends after a while, so that its token is checked again when the client reconnects. */
const STREAM = { waitMs: 15_000, waitsMax: 40 };

const Event = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  type: z.string(),
  text: z.string(),
  phase: z.string().optional(),
  card: z.string().optional(),
  run: z.string().optional(),
  branch: z.string().optional(),
});

const events = route({
  operationId: "listEvents",
  method: "get",
  path: `${REPOSITORY_PATH}/events`,
  params: RepositoryParams,
  summary: "What has happened, oldest first; as a live stream when Accept asks for one",
  access: "read",
  query: IdQuery,
  headers: z.object({ "Last-Event-ID": z.string().optional() }),
  responses: {
    200: {
      description: "One page, or the stream",
      content: {
        "application/json": {
          schema: z.object({
            events: z.array(Event),
            cursor: Cursor,
            lastId: z.string().describe("The newest id of all, from which to stream only what is new"),
          }),
        },
        [STREAM_TYPE]: { schema: z.string() },
      },
    },
  },
  async handle(context, { query }) {
    const { store } = await storeOf(context);
    if (!context.req.header("Accept")?.includes(STREAM_TYPE)) {
      // Calls on one stub arrive in order. The last id is read first, so that no event in between is missed.
      const [lastId, { items, cursor }] = await Promise.all([
        store.events.lastId(),
        readPage<LoggedEvent>(
          query,
          (after, count) => store.events.list(Number(after), count),
          ({ id }) => id,
        ),
      ]);
      return context.json({ events: items, cursor, lastId });
    }
    let last = Number(context.req.header("Last-Event-ID")) || Number(query.cursor);
    // Compression would hold events back.
    context.header("Content-Encoding", "identity");
    return streamSSE(context, async (stream) => {
      for (let waits = 0; waits < STREAM.waitsMax && !stream.aborted; waits++) {
        await stream.write(": waiting\n\n");
        const fresh = await store.events.waitFor(last, PAGE_ITEMS_MAX, STREAM.waitMs);
        // A stream ends with the rights of its reader.
        if (fresh.length > 0 && isProblem(await authorize(context, "read").catch(keepProblem))) return;
        for (const event of fresh) {
          await stream.writeSSE({ id: event.id, data: JSON.stringify(event) });
          last = Number(event.id);
        }
      }
    });
  },
});

export const eventRoutes = [events];
