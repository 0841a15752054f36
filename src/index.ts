import { createApp } from "./api/app.ts";
import { eachYard } from "./api/wake.ts";
import type { Env } from "./env.ts";

export { Heartbeat } from "../durable/heartbeat.ts";
export { Inbox } from "../durable/inbox.ts";
export { Mirror } from "../durable/mirror.ts";
export { Phase } from "../durable/phase.ts";
export { Registry } from "../durable/registry.ts";
export { Repository } from "../durable/repository.ts";
export { Workbench } from "../durable/workbench.ts";
export { Yard } from "../durable/yard.ts";

export default {
  fetch: createApp().fetch,
  // It has 10 ms of CPU time on the free plan, so it only wakes each repository.
  async scheduled(_, env) {
    await eachYard(env, (yard, repository) => yard.wake(repository));
  },
} satisfies ExportedHandler<Env>;
