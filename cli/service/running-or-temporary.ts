/** Decides whether `report` and `check` ask a running service, or start a temporary one for a path or a URL. */
import { Failure } from "../util/failure.ts";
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

/** `substitute` is passed on to `makeFetchable`. */
export async function withRepository<Result>(
  location: string | undefined,
  flags: ServiceFlags,
  work: (connection: RepositoryConnection) => Promise<Result>,
  substitute?: (path: string) => string,
): Promise<Result> {
  if (usesRunningService(location, flags)) return work(connect(flags));
  const { makeFetchable } = await import("../git/fetchable-repository.ts");
  const target = await makeFetchable(location ?? ".", substitute);
  const { withTemporaryService } = await import("./start-for-command.ts");
  return withTemporaryService(target, work);
}
