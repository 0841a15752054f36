/** The demo's phase. The service and the runner are the real ones, and a script stands in for the agent. */
import type { CardView, PhaseView } from "../../src/phase/view.ts";
import type { Client } from "../client.ts";
import { Failure } from "../failure.ts";
import { shellCommand } from "../runner/agents.ts";
import { Runner } from "../runner/runner.ts";
import type { Service } from "../service.ts";

const RUNNER = "scripted runner, not an agent";
const CARDS = ["Gift card codes", "Gift card balance", "Pay with a gift card"];
const SCRIPT = `echo "Written by the demo's script." > "gift-cards-$BRANCHYARD_CARD.md" && echo "Added one note."`;

export async function showPhase(client: Client, path: string, { url, token }: Service): Promise<void> {
  // The demo has no CI to wait for. With the board on a branch of its own, main stays as the report showed it.
  await client.patch(path, { board: { branch: "board" }, checks: { graceSeconds: 0 } });
  const create = async (card: object): Promise<string> =>
    (await client.post<CardView>(`${path}/cards`, card)).number;
  const members: string[] = [];
  for (const title of CARDS) members.push(await create({ title, stage: "to-do" }));
  const phasePath = `${path}/phases/${await create({ title: "Gift cards", stage: "in-progress", members })}`;

  const runner = new Runner({
    url: url + path,
    token,
    name: RUNNER,
    agent: { command: () => shellCommand(SCRIPT) },
    log() {},
  });
  let phase = await client.post<PhaseView>(`${phasePath}/run`, {});
  console.log(`\nPhase ${phase.number}, ${phase.title}: three cards, carried through by a ${RUNNER}`);
  for (let shown = 0; ; phase = await client.post<PhaseView>(`${phasePath}/beat`, {})) {
    for (const entry of phase.log.slice(shown)) console.log(`  ${entry}`);
    shown = phase.log.length;
    if (phase.state === "finished") break;
    if ((await runner.takeOne()) !== "done")
      throw new Failure(`The demo's phase stopped: ${phase.haltedWhy ?? phase.trouble?.detail}`);
  }
  console.log(`  The demo has no forge, so ${phase.branch} itself waits for review.`);
}
