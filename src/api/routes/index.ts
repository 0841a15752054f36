import type { Route } from "../route.ts";
import { backupRoutes } from "./backup.ts";
import { boardRoutes } from "./board.ts";
import { checkpointRoutes } from "./checkpoints.ts";
import { conflictRoutes } from "./conflicts.ts";
import { doctorRoutes } from "./doctor.ts";
import { eventRoutes } from "./events.ts";
import { forgeWebhookRoutes } from "./forge-webhook.ts";
import { heartbeatRoutes } from "./heartbeat.ts";
import { inboxRoutes } from "./inbox.ts";
import { phaseRoutes } from "./phases.ts";
import { planRoutes } from "./plans.ts";
import { portfolioRoutes } from "./portfolio.ts";
import { repositoryRoutes } from "./repositories.ts";
import { runRoutes } from "./runs.ts";
import { teamRoutes } from "./teams.ts";
import { tickRoutes } from "./tick.ts";
import { tokenRoutes } from "./tokens.ts";
import { touchRoutes } from "./touches.ts";
import { trainRoutes } from "./trains.ts";

/** Every route under `/v1`. */
export const V1_ROUTES: readonly Route[] = [
  ...repositoryRoutes,
  ...tokenRoutes,
  ...teamRoutes,
  ...backupRoutes,
  ...portfolioRoutes,
  ...conflictRoutes,
  ...touchRoutes,
  ...trainRoutes,
  ...boardRoutes,
  ...phaseRoutes,
  ...runRoutes,
  ...planRoutes,
  ...checkpointRoutes,
  ...eventRoutes,
  ...inboxRoutes,
  ...heartbeatRoutes,
  ...doctorRoutes,
  ...tickRoutes,
  ...forgeWebhookRoutes,
];
