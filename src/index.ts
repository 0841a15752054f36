import { createApp } from "./api/app.ts";
import type { Env } from "./api/env.ts";
import { eachYard } from "./api/wake.ts";
import { withDashboard } from "./web/app.ts";

export * from "../durable/objects.ts";

export default {
  fetch: withDashboard(createApp()).fetch,
  // It has 10 ms of CPU time on the free plan, so it only wakes each repository.
  async scheduled(_, env) {
    await eachYard(env, (store, repository) => store.startTick(repository));
  },
} satisfies ExportedHandler<Env>;
