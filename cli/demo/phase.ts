/** The demo's phase. The service and the runner are the real ones, and a script stands in for the agent. */
import type { Client, CreateCardBody } from "../../client/generated/index.js";
import { shellCommand } from "../runner/agents.ts";
import { Runner } from "../runner/runner.ts";
import type { Service } from "../service/local.ts";
import { Failure } from "../util/failure.ts";

const RUNNER = "scripted runner, not an agent";
const CARDS = ["Gift card codes", "Gift card balance", "Pay with a gift card"];
const SCRIPT = `echo "Written by the demo's script." > "gift-cards-$BRANCHYARD_CARD.md" && echo "Added one note."`;

/** Runs the phase to its end, and yields the lines to print as it goes. */
export async function* runDemoPhase(
  client: Client,
  repository: string,
  { url, token }: Service,
): AsyncGenerator<string> {
  // The demo has no CI to wait for. The board gets a branch of its own, so that main stays as the report
  // showed it.
  await client.patchSettings(repository, { board: { branch: "board" }, checks: { graceSeconds: 0 } });
  const create = async (card: CreateCardBody): Promise<string> =>
    (await client.createCard(repository, card)).number;
  const members: string[] = [];
  for (const title of CARDS) members.push(await create({ title, stage: "to-do" }));
  const number = await create({ title: "Gift cards", stage: "in-progress", members });

  const runner = new Runner({
    url,
    repository,
    token,
    name: RUNNER,
    agent: { command: () => shellCommand(SCRIPT) },
    log() {},
  });
  let phase = await client.runPhase(repository, number);
  yield "";
  yield `Phase ${phase.number}, ${phase.title}: three cards, carried through by a ${RUNNER}`;
  for (let shown = 0; ; phase = await client.beatPhase(repository, number)) {
    for (const entry of phase.log.slice(shown)) yield `  ${entry}`;
    shown = phase.log.length;
    if (phase.state === "finished") break;
    if ((await runner.takeOne()) !== "done")
      throw new Failure(`The demo's phase stopped: ${phase.haltedWhy ?? phase.trouble?.detail}`);
  }
  yield `  The demo has no forge, so ${phase.branch} itself waits for review.`;
}
