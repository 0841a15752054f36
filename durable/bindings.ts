import type { Heartbeat } from "./heartbeat.ts";
import type { Inbox } from "./inbox.ts";
import type { Mirror } from "./mirror.ts";
import type { Phase } from "./phase.ts";
import type { Registry } from "./registry.ts";
import type { Repository } from "./repository.ts";
import type { RunStore } from "./run-store.ts";
import type { WriteMirror } from "./write-mirror.ts";

/** The bindings of `wrangler.toml`. There is one registry, one `PHASE` for each phase, and one of the others for each repository. */
export interface Bindings {
  readonly REGISTRY: DurableObjectNamespace<Registry>;
  readonly REPOSITORY: DurableObjectNamespace<Repository>;
  readonly MIRROR: DurableObjectNamespace<Mirror>;
  readonly WORKBENCH: DurableObjectNamespace<WriteMirror>;
  readonly YARD: DurableObjectNamespace<RunStore>;
  readonly INBOX: DurableObjectNamespace<Inbox>;
  readonly HEARTBEAT: DurableObjectNamespace<Heartbeat>;
  readonly PHASE: DurableObjectNamespace<Phase>;
  /** Only on Cloudflare. */
  readonly AI?: Ai;
  /** The service's public address, for the links in chat. */
  readonly BRANCHYARD_URL?: string;
}

export function registryObject(env: Bindings): DurableObjectStub<Registry> {
  return env.REGISTRY.getByName("registry");
}

export function phaseObject(env: Bindings, repository: string, phase: string): DurableObjectStub<Phase> {
  return env.PHASE.getByName(`${repository}#${phase}`);
}
