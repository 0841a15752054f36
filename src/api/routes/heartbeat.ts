import { z } from "zod";
import { HEARTBEAT_OUTCOMES } from "../../features/heartbeat/heartbeat.ts";
import { WAITS } from "../../features/heartbeat/schedule.ts";
import { jsonContent, REPOSITORY_PATH, RepositoryParams, route, settingsOf } from "../route.ts";

const Time = z.iso.datetime();

const status = route({
  operationId: "getHeartbeat",
  method: "get",
  path: `${REPOSITORY_PATH}/heartbeat`,
  params: RepositoryParams,
  summary: "The last turn's outcome, when the next is due, and today's spend",
  access: "read",
  responses: {
    200: jsonContent(
      "The heartbeat",
      z.object({
        enabled: z.boolean(),
        busy: z.boolean(),
        lastOutcome: z.enum(HEARTBEAT_OUTCOMES).nullable(),
        lastError: z.string().nullable(),
        lastRunAt: Time.nullable(),
        nextDueAt: Time.nullable().describe(
          "The earliest time that the schedule, quiet hours and the budget allow. Null if they allow none",
        ),
        waitsFor: z
          .enum(WAITS)
          .nullable()
          .describe("What sets that time. With `change` a turn is due, and is taken once the facts differ"),
        spentTodayUsd: z.number(),
        tokensToday: z.object({ input: z.int(), output: z.int() }),
      }),
    ),
  },
  async handle(context) {
    const { repository, shown } = await settingsOf(context);
    return context.json(await context.env.HEARTBEAT.getByName(repository).status(shown));
  },
});

const run = route({
  operationId: "runHeartbeat",
  method: "post",
  path: `${REPOSITORY_PATH}/heartbeat/run`,
  params: RepositoryParams,
  summary: "Tick the heartbeat now, and wait for its turn",
  access: "write",
  body: {
    schema: z.strictObject({
      force: z.boolean().default(false).describe("Pass over the schedule, quiet hours and unchanged facts"),
    }),
    code: "invalid_request",
    optional: true,
  },
  responses: {
    200: jsonContent(
      "How it ended",
      z.object({
        outcome: z.enum(HEARTBEAT_OUTCOMES),
        findings: z.array(z.string()),
        urgent: z.boolean(),
        error: z.string().optional(),
      }),
    ),
  },
  async handle(context, { body }) {
    const { repository, stored } = await settingsOf(context);
    return context.json(await context.env.HEARTBEAT.getByName(repository).tick(stored, body.force));
  },
});

export const heartbeatRoutes = [status, run];
