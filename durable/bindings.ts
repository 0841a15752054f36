import type { Mirror } from "./mirror.ts";
import type { Phase } from "./phase.ts";
import type { Registry } from "./registry.ts";
import type { Repository } from "./repository.ts";
import type { Workbench } from "./workbench.ts";
import type { Yard } from "./yard.ts";

/** The Durable Objects of `wrangler.toml`. There is one registry, one of the next four for each `owner/name`, and one for each phase. */
export interface Bindings {
  readonly REGISTRY: DurableObjectNamespace<Registry>;
  readonly REPOSITORY: DurableObjectNamespace<Repository>;
  readonly MIRROR: DurableObjectNamespace<Mirror>;
  readonly WORKBENCH: DurableObjectNamespace<Workbench>;
  readonly YARD: DurableObjectNamespace<Yard>;
  readonly PHASE: DurableObjectNamespace<Phase>;
}

export function phaseObject(env: Bindings, repository: string, phase: string): DurableObjectStub<Phase> {
  return env.PHASE.getByName(`${repository}#${phase}`);
}
