import type { CoordinatorBinding } from "../coordinator.ts";
import { type RegistryBinding, registryObject } from "../registry.ts";
import { notRegistered } from "../repository.ts";

/**
 * Erases all that is stored of a repository. Access ends first and the name goes last, so repeating a call that was cut
 * short completes it.
 */
export async function forgetRepository(
  env: RegistryBinding & CoordinatorBinding,
  repository: string,
): Promise<void> {
  const { REPOSITORY, YARD, HEARTBEAT, INBOX, WORKBENCH, MIRROR } = env;
  const known =
    (await REPOSITORY.getByName(repository).forget()) || (await registryObject(env).has(repository));
  if (!known) throw notRegistered();
  await YARD.getByName(repository).forget(repository);
  for (const objects of [HEARTBEAT, INBOX, WORKBENCH, MIRROR]) await objects.getByName(repository).forget();
  await registryObject(env).remove(repository);
}
