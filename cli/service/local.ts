/** Runs the Worker on this computer, in workerd, as `wrangler.toml` describes it. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { Cron } from "croner";
import { Miniflare, type WorkerOptions } from "miniflare";
import { parse } from "smol-toml";
import { buildWorker } from "../build/worker.ts";
import { PROJECT_ROOT } from "../paths.js";
import { Failure } from "../util/failure.ts";
import { scratchFolder } from "../util/scratch-folder.ts";
import { prepareState, randomSecret, recordOwner, storedKey } from "./state-folder.ts";

export const LOOPBACK = "127.0.0.1";

export interface ServiceOptions {
  /** Default: loopback. */
  readonly host?: string;
  /** Default: any free port. */
  readonly port?: number;
  /** The state folder. Default: a temporary one, removed when the service stops. */
  readonly data?: string;
  /** The admin token. Default: a random one. Empty leaves it unset. */
  readonly token?: string;
  /** The key that encrypts stored secrets. Default: the one in the state folder. Empty leaves it unset. */
  readonly key?: string;
  /** The address at which people reach the service, for the links in chat messages. */
  readonly publicUrl?: string;
  /** More variables for the Worker. They override the options above, and the defaults. */
  readonly vars?: Readonly<Record<string, string>>;
  /** Opens the V8 inspector; 0 picks a free port. */
  readonly inspectorPort?: number;
  /** A bundle from `buildWorker`. Default: a bundle of the current sources. */
  readonly bundle?: string;
  /** The cron triggers to fire, where `true` means those of `wrangler.toml`. Miniflare fires none by itself. */
  readonly crons?: true | readonly string[];
  /** Receives what the Worker logs. Default: standard error. */
  readonly onLog?: (text: string) => void;
}

export interface Service {
  /** Has no trailing slash. */
  readonly url: string;
  readonly token: string;
  /** The WebSocket address of the Worker's isolate, when `inspectorPort` was given. */
  readonly inspectorUrl?: string;
  stop(): Promise<void>;
}

interface WranglerConfig {
  readonly name: string;
  readonly compatibility_date: string;
  readonly compatibility_flags: string[];
  readonly triggers: { readonly crons: string[] };
  readonly durable_objects: { readonly bindings: { readonly name: string; readonly class_name: string }[] };
}

export function readWranglerConfig(): WranglerConfig {
  return parse(readFileSync(join(PROJECT_ROOT, "wrangler.toml"), "utf8")) as unknown as WranglerConfig;
}

export async function startService(options: ServiceOptions = {}): Promise<Service> {
  const { host = LOOPBACK, port = 0, token = randomSecret(), inspectorPort } = options;
  const { onLog = (text: string) => process.stderr.write(text) } = options;
  const obstacle = await listeningObstacle(host, port);
  if (obstacle) throw new Failure(obstacle);
  const bundle = options.bundle ?? (await buildWorker());
  const state = options.data === undefined ? scratchFolder("state") : { path: options.data, remove() {} };
  await prepareState(state.path);

  const config = readWranglerConfig();
  const miniflare = new Miniflare({
    ...workerOptions(config, bundle),
    bindings: {
      BRANCHYARD_TOKEN: token,
      BRANCHYARD_URL: options.publicUrl ?? "",
      BRANCHYARD_KEY: options.key ?? storedKey(state.path),
      // A local repository is served to the Worker over loopback HTTP.
      BRANCHYARD_ALLOW_HTTP: "true",
      // A bundle's folder is named after a digest of its sources.
      BUILD: { id: basename(dirname(bundle)) },
      ...options.vars,
    },
    durableObjectsPersist: join(state.path, "objects"),
    host,
    port,
    inspectorPort,
    // Otherwise Miniflare downloads sample request metadata from Cloudflare.
    cf: false,
    handleRuntimeStdio(...streams: NodeJS.ReadableStream[]) {
      for (const stream of streams) stream.setEncoding("utf8").on("data", onLog);
    },
  });
  const fire = async (cron: string): Promise<void> => {
    await (await miniflare.getWorker()).scheduled({ cron });
  };
  const schedules = (options.crons === true ? config.triggers.crons : (options.crons ?? [])).map(
    (cron) =>
      new Cron(
        cron,
        {
          timezone: "UTC",
          alternativeWeekdays: true,
          protect: true,
          catch: (error) => onLog(`The cron trigger failed: ${error}\n`),
        },
        () => fire(cron),
      ),
  );
  const stop = async (): Promise<void> => {
    for (const schedule of schedules) schedule.stop();
    await miniflare.dispose();
    state.remove();
  };
  try {
    const url = (await miniflare.ready).origin;
    recordOwner(state.path, url);
    const inspector = inspectorPort === undefined ? undefined : await miniflare.getInspectorURL();
    return { url, token, inspectorUrl: inspector && `ws://${inspector.host}/core:user:${config.name}`, stop };
  } catch (error) {
    // After a failed start, `dispose` throws the same error again.
    await stop().catch(() => {});
    throw error;
  }
}

/** Returns why nothing can listen at this address, with the remedy, or `undefined` if it is free. */
export async function listeningObstacle(host: string, port: number): Promise<string | undefined> {
  const probe = createServer();
  try {
    await once(probe.listen(port, host), "listening");
    await once(probe.close(), "close");
    return undefined;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE")
      return `Port ${port} is in use. Stop what is using it, or set PORT to another.`;
    if (code === "EACCES") return `This user may not listen on port ${port}. Set PORT to 1024 or above.`;
    return `Cannot listen on ${host} (${code}). Set HOST to an address of this computer.`;
  }
}

function workerOptions(config: WranglerConfig, bundle: string): WorkerOptions {
  const objects = config.durable_objects.bindings.map(({ name, class_name }) => [
    name,
    { className: class_name, useSQLite: true },
  ]);
  return {
    name: config.name,
    modules: [{ type: "ESModule", path: bundle }],
    modulesRoot: dirname(bundle),
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    durableObjects: Object.fromEntries(objects),
  };
}
