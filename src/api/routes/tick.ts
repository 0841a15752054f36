import { z } from "zod";
import { runAllTicks } from "../../../durable/services/cron.ts";
import { jsonContent, route } from "../route.ts";

const tick = route({
  operationId: "tick",
  method: "post",
  path: "/v1/tick",
  summary: "Do what the cron trigger does, and wait until it is done",
  access: "admin",
  responses: { 200: jsonContent("How many repositories it covered", z.object({ repositories: z.int() })) },
  async handle(context) {
    return context.json({
      repositories: await runAllTicks(context.env),
    });
  },
});

export const tickRoutes = [tick];
