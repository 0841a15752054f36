/** Registers the repositories of the load benchmark, and starts their phases. */
import { cpSync } from "node:fs";
import type { ImportedFile } from "../cli/git/fast-import.ts";
import { gitHandler, type RequestHandler } from "../cli/git/http-server.ts";
import type { Service } from "../cli/service/local.ts";
import { scratchFolder } from "../cli/util/scratch-folder.ts";
import { Client } from "../client/generated/index.js";
import type { Claim } from "../src/runs/view.ts";
import { batches } from "../src/util/collections.ts";
import { generate } from "./generate.ts";
import { BASE, type BenchRepository } from "./layout.ts";
import type { LoadHost } from "./load-host.ts";

const CARDS = 20;
const ONE_PHASE_IN = 10;
const ONE_READER_IN = 20;
const SET_UP_AT_ONCE = 8;
/** The lease outlasts the set-up, during which nothing renews it. */
const LEASE_SECONDS = 3600;

/** A request that is made again and again. */
export interface RepeatedRequest {
  readonly method: "GET" | "POST";
  readonly path: string;
  readonly token: string;
}

export interface Fleet {
  /** The repositories whose host only the tick contacts, so that a request there shows that the tick has arrived. */
  readonly quiet: readonly string[];
  readonly renewals: readonly RepeatedRequest[];
  readonly reports: readonly RepeatedRequest[];
  readonly portfolio: RepeatedRequest;
}

export async function registerFleet(
  service: Service,
  host: LoadHost,
  count: number,
  large: BenchRepository,
): Promise<Fleet> {
  const client = new Client(service);
  const post = <Body>(path: string, body = {}): Promise<Body> => client.request("POST", path, body);
  const register = async (name: string, handler: RequestHandler): Promise<string> => {
    // With a secret, the settings are decrypted on each read, as real ones are.
    const settings = {
      url: host.serve(name, handler),
      token: "for-the-host",
      runs: { leaseSeconds: LEASE_SECONDS },
    };
    await client.putSettings(`load/${name}`, settings);
    return `/v1/repos/load/${name}`;
  };
  const repeatedRequest = async (
    repository: string,
    scope: string,
    method: RepeatedRequest["method"],
    route: string,
  ): Promise<RepeatedRequest> => {
    const { token } = await post<{ token: string }>(`${repository}/tokens`, { name: "bench", scope });
    return { method, path: `${repository}/${route}`, token };
  };
  const small = smallRepository();
  const unchanging = host.replaying(small);

  // Their names sort first, so a tick meets them before all others.
  await register("a-broken", (_, response) => response.writeHead(500).end());
  await register("a-hanging", () => {});
  const names = Array.from({ length: Math.max(count - 2, 1) }, (_, index) => `r${index}`);
  const renewals: RepeatedRequest[] = [];
  await inBatches([...names.entries()], async ([index, name]) => {
    if (index % ONE_PHASE_IN !== 0) return register(name, unchanging);
    const copy = scratchFolder("git").path;
    cpSync(small, copy, { recursive: true });
    const repository = await register(name, host.replaying(copy));
    await post(`${repository}/phases/${CARDS}/run`);
    const { id } = await post<Claim>(`${repository}/runs/claim`, { runner: "bench" });
    renewals.push(await repeatedRequest(repository, "runner", "POST", `runs/${id}/renew`));
  });

  const reports: RepeatedRequest[] = [];
  await inBatches(names.slice(0, Math.ceil(count / ONE_READER_IN)), async (name) => {
    const repository = await register(`${name}-read`, unchanging);
    await client.request("GET", `${repository}/report`);
    reports.push(await repeatedRequest(repository, "read", "GET", "report"));
  });
  const portfolio = await repeatedRequest(
    await register("large", gitHandler(large.git.path)),
    "read",
    "GET",
    "portfolio",
  );
  return { quiet: ["a-broken", "a-hanging", ...names], renewals, reports, portfolio };
}

/** Makes a repository with source files, a few open branches, and a board whose last card is a phase. */
function smallRepository(): string {
  const { git } = generate({ commits: 50, files: 100, branches: 8 });
  const card = (path: string, content: string): [string, ImportedFile] => [
    `tasks/${path}.md`,
    { mode: "100644", content },
  ];
  const files = [
    ...Array.from({ length: CARDS - 1 }, (_, index) => card(`to-do/${index + 1}-card`, "# Card\n\nDo it.\n")),
    card(`in-progress/${CARDS}-phase`, "# Phase\n\n**Type:** Phase\n\n## Cards\n\n- 1\n- 2\n"),
  ];
  const parents = [git.run(["rev-parse", BASE])];
  git.import((stream) => stream.commit({ branch: BASE, parents, time: 1_700_000_000, files }));
  return git.path;
}

async function inBatches<Item>(
  items: readonly Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  for (const batch of batches(items, SET_UP_AT_ONCE)) await Promise.all(batch.map(work));
}
