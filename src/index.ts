import { startAllTicks } from "../durable/services/cron.ts";
import { createApp } from "./api/app.ts";
import type { Env } from "./api/env.ts";
import { withDashboard } from "./web/app.ts";

export { Coordinator as Yard } from "../durable/coordinator.ts";
// Stored state is found by these class names, so the two aliases must stay.
export { Heartbeat } from "../durable/heartbeat.ts";
export { Inbox } from "../durable/inbox.ts";
export { Mirror } from "../durable/mirror.ts";
export { Phase } from "../durable/phase.ts";
export { Registry } from "../durable/registry.ts";
export { Repository } from "../durable/repository.ts";
export { WriteMirror as Workbench } from "../durable/write-mirror.ts";

export default {
  fetch: withDashboard(createApp()).fetch,
  scheduled: (_, env) => startAllTicks(env),
} satisfies ExportedHandler<Env>;
