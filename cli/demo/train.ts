/** The demo's train. The service is the real one, and a script stands in for CI. */

import type { Client } from "../../client/generated/index.js";
import { queueable } from "../../src/analysis/next/groups.ts";
import { Failure } from "../util/failure.ts";

const CHECK = "scripted-ci";
/** The script fails any train that holds this branch. */
const CULPRIT = "ops/deploy";
const LOG = "scripts/deploy.sh: npm has no script named upload (said by the demo's script)";
const TICKS_MAX = 10;

/** Lands what the report says can land, on a base of its own, and yields the lines to print as it goes. */
export async function* runDemoTrain(client: Client, url: string): AsyncGenerator<string> {
  // The first repository stays as the report showed it.
  const repository = "demo/shop-with-trains";
  await client.putSettings(repository, { url, checks: { graceSeconds: 0 } });
  const branches = queueable(await client.getReport(repository));
  await client.queueBranches(repository, { branches });
  yield "";
  yield `A train, in a copy of the shop: ${branches.length} branches are queued, and judged by a scripted check, not real CI`;
  for (let ticks = 0; ticks < TICKS_MAX; ticks++) {
    await client.tick();
    const [{ number, branch, headSha, members, state }] = (await client.listTrains(repository)).trains;
    if (state === "ready") {
      await client.landTrain(repository, String(number), { headSha });
      for (const entry of (await client.getQueue(repository)).entries)
        if (entry.state === "removed") yield `  ${entry.name} is removed: ${entry.failures[0].log}`;
      yield `  ${branch} has landed, with ${members.length} branches`;
      return;
    }
    const fails = members.includes(CULPRIT);
    await client.postCheck(repository, headSha, {
      name: CHECK,
      state: fails ? "failure" : "success",
      log: LOG,
    });
    yield `  ${branch} is ${fails ? "red" : "green"}: ${members.join(", ")}`;
  }
  throw new Failure(`The demo's train stopped: ${(await client.getQueue(repository)).trouble}`);
}
