/** Says which page of the dashboard shows the cause of a notice. */
import { phaseOfNotice, sessionOfNotice, sourceOfNotice } from "./notice-keys.ts";

/** By the first word of a notice's key. */
const PAGES: Readonly<Record<string, string>> = {
  train: "/queue",
  collision: "#conflicts",
  broken_base: "#base-findings",
  compaction: "/checkpoints",
  run: "/runs",
  guard: "/settings#forge",
  comments: "/settings#forge",
  heartbeat: "/inbox",
  heartbeat_failing: "/settings#model",
};

/** Returns the page's address from the repository's own. */
export function pageOfNotice(key: string): string {
  const session = sessionOfNotice(key);
  if (session) return `/plans/${encodeURIComponent(session.toWellFormed())}`;
  const run = /^(?:repair of|run long) ([\w-]+)$/.exec(key)?.[1];
  if (run) return `/runs/${run}`;
  const phase = phaseOfNotice(key);
  return PAGES[sourceOfNotice(key)] ?? (phase ? `/phases/${phase}` : "/inbox");
}
