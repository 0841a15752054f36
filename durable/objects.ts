/** The classes that `wrangler.toml` binds. */
export { Heartbeat } from "./heartbeat.ts";
export { Inbox } from "./inbox.ts";
export { Mirror } from "./mirror.ts";
export { Phase } from "./phase.ts";
export { Registry } from "./registry.ts";
export { Repository } from "./repository.ts";
export { RunStore as Yard } from "./run-store.ts";
export { WriteMirror as Workbench } from "./write-mirror.ts";
