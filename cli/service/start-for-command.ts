/** Starts a local service on behalf of a command. Importing this file loads Miniflare, which is slow. */
import { Client } from "../../client/generated/index.js";
import { buildWorker } from "../build/worker.ts";
import type { FetchableRepository } from "../git/fetchable-repository.ts";
import { resolveUserPath } from "../paths.js";
import { printError } from "../terminal/output.ts";
import { StatusLine } from "../terminal/status-line.ts";
import { Failure } from "../util/failure.ts";
import { announcePause, isRegistered, type RepositoryConnection } from "./connect.ts";
import { LOOPBACK, listeningObstacle, type Service, type ServiceOptions, startService } from "./local.ts";

/** The variables that the command reads itself. Every other `BRANCHYARD_*` goes to the Worker. */
const OWN_VARIABLE = /^BRANCHYARD_(TOKEN|DATA|GIT_TOKEN|REPO)$/;

/** Starts a service as the environment variables describe it, with `defaults` for those that are unset. */
export function startAsConfigured(
  defaults: Pick<ServiceOptions, "port" | "data" | "crons" | "onLog">,
): Promise<Service> {
  const { PORT, HOST, BRANCHYARD_TOKEN, BRANCHYARD_DATA } = process.env;
  if (PORT && !(/^\d+$/.test(PORT) && Number(PORT) <= 65_535)) {
    throw new Failure(`PORT is "${PORT}". Set it to a number from 0 to 65535.`);
  }
  const vars = Object.entries(process.env).flatMap(([name, value]) =>
    value && name.startsWith("BRANCHYARD_") && !OWN_VARIABLE.test(name) ? [[name, value]] : [],
  );
  return buildAndStart({
    host: HOST || undefined,
    port: PORT ? Number(PORT) : defaults.port,
    token: BRANCHYARD_TOKEN?.trim() || undefined,
    data: BRANCHYARD_DATA ? resolveUserPath(BRANCHYARD_DATA) : defaults.data,
    crons: defaults.crons,
    onLog: defaults.onLog,
    vars: Object.fromEntries(vars),
  });
}

export async function isFree(port: number): Promise<boolean> {
  return !(await listeningObstacle(process.env.HOST || LOOPBACK, port));
}

/** Runs `work` against a service that has only `target` registered, ignores the environment, and stores nothing. */
export async function withTemporaryService<Result>(
  target: FetchableRepository,
  work: (connection: RepositoryConnection) => Promise<Result>,
): Promise<Result> {
  const service = await buildAndStart({});
  try {
    return await work(await register(service, target));
  } finally {
    await Promise.all([service.stop(), target.close()]);
  }
}

/** Registers the repository. If it is registered already, its other settings are kept. */
export async function register(
  { url, token }: Service,
  { name, settings }: FetchableRepository,
  base?: string,
): Promise<RepositoryConnection> {
  const client = new Client({ url, token, onThrottle: announcePause });
  if (await isRegistered(client, name)) await client.patchSettings(name, { ...settings, base });
  else await client.putSettings(name, { ...settings, base });
  return { client, repository: name };
}

export async function buildAndStart(options: ServiceOptions): Promise<Service> {
  const status = new StatusLine();
  const bundle = await buildWorker(() => status.show("Building the Worker…")).finally(() => status.clear());
  return startService({ ...options, bundle, onLog: options.onLog ?? printError });
}
