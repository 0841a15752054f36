/** The routes of the queue and its trains. */

import { z } from "@hono/zod-openapi";
import { QueueView, TrainView } from "../../features/train/view.ts";
import { BranchName } from "../../git/branch-name.ts";
import { QUEUE_ENTRIES_MAX } from "../../limits.ts";
import { boundedList } from "../../util/validation.ts";
import { actorOf } from "../auth.ts";
import { Cursor, IdQuery, readPage } from "../paging.ts";
import { CommitId, jsonContent, REPOSITORY_PATH, RepositoryParams, route, storeOf } from "../route.ts";
import { Actor } from "./board.ts";

const QUEUE_PATH = `${REPOSITORY_PATH}/queue`;
const theQueue = { 200: jsonContent("The queue", QueueView) };

const read = route({
  operationId: "getQueue",
  method: "get",
  path: QUEUE_PATH,
  params: RepositoryParams,
  summary: "The branches that are queued to land, and those that lately left the queue",
  access: "read",
  responses: theQueue,
  async handle(context) {
    const { store } = await storeOf(context);
    return context.json(await store.queue.view());
  },
});

const add = route({
  operationId: "queueBranches",
  method: "post",
  path: QUEUE_PATH,
  params: RepositoryParams,
  summary: "Queue branches, each at one commit. 409, and nothing is queued, if a head has moved",
  access: "write",
  body: {
    schema: z.strictObject({
      branches: boundedList(z.strictObject({ name: BranchName, headSha: CommitId }), QUEUE_ENTRIES_MAX)
        .refine(({ length }) => length > 0, "must name a branch")
        .describe("Of two rivals, the earlier wins"),
      actor: Actor,
    }),
    code: "invalid_request",
  },
  responses: theQueue,
  async handle(context, { body, tokenName }) {
    const { store, settings } = await storeOf(context);
    return context.json(
      await store.trains.add(settings.stored, body.branches, actorOf(tokenName, body.actor)),
    );
  },
});

const remove = route({
  operationId: "unqueueBranch",
  method: "delete",
  path: `${QUEUE_PATH}/{branch}`,
  params: RepositoryParams.extend({ branch: BranchName.describe("Percent-encoded") }),
  summary: "Take a branch off the queue",
  access: "write",
  responses: theQueue,
  async handle(context, { tokenName }) {
    const { store, settings } = await storeOf(context);
    const branch = context.req.param("branch") ?? "";
    return context.json(
      await store.trains.remove(settings.repository, branch, actorOf(tokenName, undefined)),
    );
  },
});

const list = route({
  operationId: "listTrains",
  method: "get",
  path: `${REPOSITORY_PATH}/trains`,
  params: RepositoryParams,
  summary: "The trains, newest first",
  access: "read",
  query: IdQuery,
  responses: { 200: jsonContent("One page", z.object({ trains: z.array(TrainView), cursor: Cursor })) },
  async handle(context, { query }) {
    const { store } = await storeOf(context);
    const { items, cursor } = await readPage<TrainView>(
      query,
      (before, count) => store.queue.trains(Number(before || Number.MAX_SAFE_INTEGER), count),
      ({ number }) => String(number),
    );
    return context.json({ trains: items, cursor });
  },
});

const land = route({
  operationId: "landTrain",
  method: "post",
  path: `${REPOSITORY_PATH}/trains/{number}/land`,
  params: RepositoryParams.extend({ number: z.string().regex(/^\d{1,9}$/, "must be a train's number") }),
  summary: "Land a train. 409 unless it is ready, at that head, on the present base",
  access: "write",
  body: { schema: z.strictObject({ headSha: CommitId, actor: Actor }), code: "invalid_request" },
  responses: { 200: jsonContent("The train", TrainView) },
  async handle(context, { body: { headSha, actor }, tokenName }) {
    const { store, settings } = await storeOf(context);
    const number = Number(context.req.param("number"));
    return context.json(await store.trains.land(settings.stored, number, headSha, actorOf(tokenName, actor)));
  },
});

export const trainRoutes = [read, add, remove, list, land];
