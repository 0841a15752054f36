/** Decides whether `report` and `check` ask a running service, or start a temporary one for a path or a URL. */
import { Failure } from "./failure.ts";
import { type Connected, chosenRepository, connect, type ServiceChoice } from "./remote-service.ts";

/**
 * Without a path or a URL, a service or repository that flags or the environment name wins over the current
 * folder.
 */
export function asksService(given: string | undefined, choice: ServiceChoice): boolean {
  if (given === undefined) return choice.url !== undefined || chosenRepository(choice) !== undefined;
  if ((choice.url ?? choice.repo) === undefined) return false;
  throw new Failure("A path or a URL is read with no service. Give either that, or --url and --repo.");
}

/** `substitute` is passed on to `makeFetchable`. */
export async function withSubject<Result>(
  given: string | undefined,
  choice: ServiceChoice,
  work: (connected: Connected) => Promise<Result>,
  present?: (path: string) => string,
): Promise<Result> {
  if (asksService(given, choice)) return work(connect(choice));
  const { openTarget } = await import("./target.ts");
  const target = await openTarget(given ?? ".", present);
  const { withPassingService } = await import("./own-service.ts");
  return withPassingService(target, work);
}
