/** A repository on this computer with a service of its own, kept up to date with what is on disk. */

import { makeFetchable } from "../git/fetchable-repository.ts";
import type { CloneView } from "../git/local-repository.ts";
import type { RepositoryConnection } from "../service/connect.ts";
import type { Service, ServiceOptions } from "../service/local.ts";
import { buildAndStart, register } from "../service/start-for-command.ts";

/** A save is often several events, and a checkout thousands. */
const SETTLE_MS = 50;
/** Where the system refuses to watch any more folders, they are read this often instead. */
const POLL_MS = 1500;

export interface LiveRepository extends RepositoryConnection {
  readonly view: CloneView;
  readonly service: Service;
  close(): Promise<void>;
}

/** `onChange` is called once the branches, or what there is to say of the worktrees, have changed. */
export async function openLive(
  path: string,
  { base, port, vars }: Pick<ServiceOptions, "port" | "vars"> & { base?: string },
  onChange: () => void,
): Promise<LiveRepository> {
  const target = await makeFetchable(path, { base, worktrees: true });
  const view = target.local as CloneView;
  const service = await buildAndStart({ port, vars });
  const connection = await register(service, target);
  const picture = (): string => view.refs + JSON.stringify(view.worktrees.states);
  let [last, timer]: [string, NodeJS.Timeout | undefined] = ["", undefined];
  const look = (): void => {
    timer = undefined;
    try {
      view.refresh();
    } catch {
      // The next question meets the same failure, and reports it.
    }
    if (!view.worktrees.isWatchWhole) timer = setTimeout(look, POLL_MS);
    if (last === picture()) return;
    last = picture();
    onChange();
  };
  view.watch(() => {
    timer ??= setTimeout(look, SETTLE_MS);
  });
  timer ??= setTimeout(look);
  return {
    ...connection,
    view,
    service,
    async close() {
      clearTimeout(timer);
      await Promise.all([service.stop(), target.close()]);
    },
  };
}
