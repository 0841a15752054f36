import { createApp } from "./api/app.ts";
import type { Env } from "./env.ts";

export { Mirror } from "../durable/mirror.ts";
export { Registry } from "../durable/registry.ts";
export { Repository } from "../durable/repository.ts";

export default { fetch: createApp().fetch } satisfies ExportedHandler<Env>;
