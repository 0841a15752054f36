/**
 * Shares a git host's pause between a repository's two mirrors. Each keeps a copy, so that a request to the host costs
 * no call to another object.
 */
import type { HostPause, HostPauseStore } from "../../src/git/remote/pause.ts";

interface PauseKeepers {
  getByName(repository: string): {
    hostPause(): Promise<HostPause | undefined>;
    keepHostPause(pause: HostPause): Promise<void>;
  };
}

export interface HostPauseBinding {
  readonly MIRROR: PauseKeepers;
  readonly WORKBENCH: PauseKeepers;
}

/** A mirror that cannot be told learns of the pause from the host itself. */
export async function shareHostPause(
  env: HostPauseBinding,
  repository: string,
  pause: HostPause,
): Promise<void> {
  await Promise.allSettled(
    [env.MIRROR, env.WORKBENCH].map((each) => each.getByName(repository).keepHostPause(pause)),
  );
}

/** Gives a caller that is no mirror its own copy, for a few requests. */
export async function openHostPause(env: HostPauseBinding, repository: string): Promise<HostPauseStore> {
  let latest = await env.WORKBENCH.getByName(repository).hostPause();
  return {
    read: () => latest,
    write(pause) {
      latest = pause;
      return shareHostPause(env, repository, pause);
    },
  };
}
