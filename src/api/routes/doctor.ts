import { z } from "zod";
import { runDoctor } from "../../../durable/services/doctor.ts";
import { jsonContent, REPOSITORY_PATH, RepositoryParams, route, settingsOf } from "../route.ts";

const Check = z
  .object({
    name: z.string().describe("git, push, base, forge, guard, train checks, landing, chat[<index>] or model"),
    state: z.enum(["ok", "failed", "skipped"]),
    detail: z.string().describe("What was seen, and for a failure what to fix"),
  })
  .meta({ id: "DoctorCheck" });

const doctor = route({
  operationId: "runDoctor",
  method: "post",
  path: `${REPOSITORY_PATH}/doctor`,
  params: RepositoryParams,
  summary: "Try the git host, the forge, chat and the model. Each chat target gets a test message",
  access: "admin",
  responses: { 200: jsonContent("How each went", z.object({ checks: z.array(Check) })) },
  async handle(context) {
    return context.json({ checks: await runDoctor(context.env, await settingsOf(context)) });
  },
});

export const doctorRoutes = [doctor];
