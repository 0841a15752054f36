/** Which settings call for work in the background. */
import type { Settings } from "./schema.ts";

/** Whether cron must wake the repository's heartbeat object, which also sends conflict alerts and comments. */
export function isWatched(settings: Settings): boolean {
  return settings.heartbeat.enabled || tellsCollisions(settings) || !!settings.forge.comments;
}

export function tellsCollisions({ chat }: Settings): boolean {
  return chat.some(({ events }) => events?.includes("conflict"));
}
