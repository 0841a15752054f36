/** What people were told, in the inbox and in chat. */
import type { Entry, People } from "../actors/people.ts";
import type { Runners } from "../actors/runner.ts";
import { HEARTBEAT_SECONDS, phaseBranch } from "../scenario.ts";
import type { World } from "../world.ts";

const KEPT = "no entry or delivery is lost";
/** Whether these also go to chat depends on what chat has had. */
const SOMETIMES_SENT = ["heartbeat", "declined"];

/** The service goes on while it is judged. What was only under way is over after this, and a real fault is not. */
const SECOND_LOOK_SECONDS = 15;

type Told = Pick<Entry, "title" | "body">;

export async function checkInbox(world: World, people: People, runners: Runners): Promise<void> {
  const entries = await entriesOf(world);
  const expect = (isThere: (entry: Entry) => boolean, what: string): void => {
    if (!entries.some(isThere)) world.journal.fail(KEPT, `the inbox lacks ${what}`);
  };
  for (const { id, title } of people.entriesSeen)
    expect((entry) => entry.id === id && entry.title === title, `"${title}", which it once had`);
  for (const finding of people.findingsSeen)
    expect(({ body }) => body.includes(finding), `the finding "${finding}"`);
  for (const { id, card } of runners.jobs.filter(({ conduct }) => conduct === "declines"))
    if (card && world.board.card(card.number).text.includes(`${id} is unclear`))
      expect(
        ({ kind, body }) => kind === "declined" && body.includes(id),
        `that the run ${id.slice(0, 6)} declined`,
      );
  for (const { number } of world.scenario.phases) {
    const ofPhase = ({ title }: Entry): boolean => title.startsWith(`phase ${number}:`);
    const isOpen = world.forge.pulls.some(
      ({ head, state }) => head === phaseBranch(number) && state === "open",
    );
    if (isOpen && world.board.state(number) === "finished" && world.board.card(number).stage === "review")
      expect(
        (entry) => entry.kind === "review" && ofPhase(entry),
        `that phase ${number} is ready for review`,
      );
    checkHalts(
      world,
      number,
      entries.filter((entry) => entry.kind === "halt" && ofPhase(entry)),
    );
  }
  let fault = await chatFault(world, entries);
  if (fault) {
    await world.sleep(SECOND_LOOK_SECONDS);
    fault = await chatFault(world, await entriesOf(world));
  }
  if (fault) world.journal.fail(...fault);
  if (world.scenario.heartbeat) await checkHeartbeat(world, people, entries);
}

async function entriesOf(world: World): Promise<Entry[]> {
  return (await world.read<{ entries: Entry[] }>("inbox?limit=1000")).entries.reverse();
}

function checkHalts({ board, journal }: World, phase: string, filed: readonly Entry[]): void {
  const logged = board.log(phase).flatMap(({ text }) => {
    const [, halt, body] = /^(halted(?: at \d+)?) — (.*)/.exec(text) ?? [];
    return halt ? { title: `phase ${phase}: ${halt}`, body } : [];
  });
  const [missing, extra] = [surplus(logged, filed), surplus(filed, logged)];
  if (missing) journal.fail("each halt is announced once", `the inbox lacks ${missing}`);
  if (extra) journal.fail("each halt is announced once", `the inbox has one too many of ${extra}`);
}

async function chatFault(
  world: World,
  entries: readonly Entry[],
): Promise<[check: string, what: string] | undefined> {
  const { chat, scenario } = world;
  const { deliveries } = await world.read<{ deliveries: { state: string; title: string }[] }>(
    "deliveries?limit=1000",
  );
  const stuck = deliveries.find(({ state }) => state !== "delivered");
  if (stuck) return [KEPT, `the delivery of "${stuck.title}" is ${stuck.state}`];
  if (deliveries.length !== chat.received.length)
    return [KEPT, `${deliveries.length} are shown as delivered, and chat has ${chat.received.length}`];
  const due = entries.filter(({ kind }) => !SOMETIMES_SENT.includes(kind));
  for (let target = 0; target < scenario.chatTargets; target++) {
    const received = chat.received.filter((message) => message.target === target);
    const [missing, extra] = [surplus(due, received), surplus(received, entries)];
    if (missing) return [KEPT, `chat ${target} never got ${missing}`];
    if (extra) return ["each halt is announced once", `chat ${target} got one too many of ${extra}`];
  }
  return undefined;
}

/** A crash may cost a turn its findings, but never gives the slot a second turn. */
async function checkHeartbeat(world: World, people: People, entries: readonly Entry[]): Promise<void> {
  const { journal } = world;
  const turns = entries.filter(({ kind }) => kind === "heartbeat").length;
  if (turns > 0) journal.count("heartbeat with findings");
  const slots = Math.ceil(world.loop.elapsedMs / 1000 / HEARTBEAT_SECONDS);
  // The request for a forced turn may arrive twice.
  if (turns > slots + 2 * people.forcedHeartbeats)
    journal.fail("the heartbeat keeps its schedule", `it filed ${turns} times in ${slots} intervals`);
  const force = () => world.call<{ outcome: string }>("check", "POST heartbeat/run", { force: true });
  let { body } = await force();
  if (body?.outcome === "busy") {
    await world.sleep(SECOND_LOOK_SECONDS);
    ({ body } = await force());
  }
  if (body?.outcome !== "nothing" && body?.outcome !== "findings")
    journal.fail("the heartbeat keeps its schedule", `after the storm, a forced turn is ${body?.outcome}`);
}

/** The first of `some` that `others` has less often. */
function surplus(some: readonly Told[], others: readonly Told[]): string | undefined {
  const words = ({ title, body }: Told): string => `"${title} — ${body}"`;
  const left = others.map(words);
  return some.map(words).find((each) => !left.includes(each) || !left.splice(left.indexOf(each), 1));
}
