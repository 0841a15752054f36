/** Decides whether `report` and `check` ask a running service, or start a temporary one for a path or a URL. */

import type { LocalOptions } from "../git/local-repository.ts";
import { CloneView } from "../git/local-repository.ts";
import { Failure } from "../util/failure.ts";
import type { WorktreeState } from "../worktrees/worktrees.ts";
import { chosenRepository, connect, type RepositoryConnection, type ServiceFlags } from "./connect.ts";

/**
 * Without a path or a URL, a service or repository that flags or the environment name wins over the current
 * folder.
 */
export function usesRunningService(location: string | undefined, flags: ServiceFlags): boolean {
  if (location === undefined) return flags.url !== undefined || chosenRepository(flags) !== undefined;
  if ((flags.url ?? flags.repo) === undefined) return false;
  throw new Failure("A path or a URL is read with no service. Give either that, or --url and --repo.");
}

/** With `local.worktrees`, the folder wins over a service that only the environment names. `work` is told of the worktrees. */
export async function withRepository<Result>(
  location: string | undefined,
  flags: ServiceFlags,
  local: LocalOptions,
  work: (connection: RepositoryConnection, worktrees: () => WorktreeState[]) => Promise<Result>,
): Promise<Result> {
  if (usesRunningService(location ?? (local.worktrees ? "." : undefined), flags))
    return work(connect(flags), () => []);
  const { makeFetchable } = await import("../git/fetchable-repository.ts");
  const target = await makeFetchable(location ?? ".", local);
  const { withTemporaryService } = await import("./start-for-command.ts");
  const view = target.local instanceof CloneView ? target.local : undefined;
  const worktrees = () => (local.worktrees ? view?.worktrees.states : view?.worktrees.unread()) ?? [];
  return withTemporaryService(target, (connection) => work(connection, worktrees)).catch((error) =>
    Promise.reject(view?.incomplete?.failure ?? error),
  );
}
