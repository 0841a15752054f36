/** A phase's pull request, the reasons for its halts, and how it ends. */
import type { Ci } from "../actors/ci.ts";
import type { Runners } from "../actors/runner.ts";
import { BASE } from "../outside/git-host.ts";
import { type Phase, phaseBranch } from "../scenario.ts";
import type { World } from "../world.ts";

const ENDS = "every phase finishes or halts";

interface PhaseView {
  readonly state: string;
  readonly haltedWhy: string | null;
  readonly members: readonly {
    readonly number: string;
    readonly state: string;
    readonly why: string | null;
  }[];
  readonly trouble: { readonly detail: string } | null;
}

/**
 * A forge refuses a second open pull request by itself, so this judges the asking. Only a request that crossed
 * the first one on its way is excused.
 */
export function watchPulls({ forge, board, journal, scenario }: World): void {
  forge.onProposal = (head, listedMs = Infinity) => {
    const phase = scenario.phases.find(({ number }) => phaseBranch(number) === head)?.number;
    if (!phase) return;
    const sinceMs = board.runAt(phase)[0].atMs;
    const known = forge.pulls.find(
      (pull) => pull.head === head && pull.openedMs < listedMs && (pull.endedMs ?? Infinity) > sinceMs,
    );
    if (known)
      journal.fail(
        "one pull request",
        `it asks for another for phase ${phase}, though ${known.number} is ${known.state}`,
      );
  };
}

/** A halt must tell the truth, and no crash or outage is a reason for one. */
export function watchHalts({ board, journal }: World, { jobs }: Runners, ci: Ci): void {
  board.watchers.push((phase, text) => {
    if (text.startsWith("every card")) journal.count("phase finished");
    const [, card, why] = /^halted(?: at (\d+))? — (.*)/.exec(text) ?? [];
    if (!why) return;
    const did = (conduct: string): boolean =>
      jobs.some((job) => job.card?.number === card && job.conduct === conduct);
    const red = /^checks are red on (\w+)/.exec(why)?.[1] ?? "";
    const causes: Record<string, boolean> = {
      "was lost": false,
      "it declined": did("declines"),
      "exit code": did("fails"),
      "checks are red": [...ci.results].some(
        ([oid, states]) => oid.startsWith(red) && [...states.values()].includes("failure"),
      ),
    };
    const cause = Object.keys(causes).find((words) => why.includes(words));
    if (cause && !causes[cause])
      journal.fail("a halt has its cause", `phase ${phase} logs "${text}", which is not so`);
    journal.count(`halt: ${HALTS.find((words) => why.includes(words)) ?? "other"}`);
  });
}

export const HALTS = [
  "declined",
  "exit code",
  "lease",
  "committed nothing",
  "checks are red",
  "timed out",
  "checks are missing",
  "conflicts in",
  "moved back",
  "abandoned",
  "plan run pushed",
];

/** What the phase still has to do by itself, as far as git and the forge show it. */
export function unfinishedOf({ board, host, forge, scenario }: World, { number }: Phase): string | undefined {
  const [state, { stage }] = [board.state(number), board.card(number)];
  if (state !== "finished") return state === "halted" ? undefined : `is ${state}`;
  if (stage === "in-progress") return "is reopened, and has not been run";
  const tip = host.tip(phaseBranch(number));
  if (stage !== "review" || !tip) return undefined;
  const pulls = forge.pulls.filter(({ head }) => head === phaseBranch(number));
  const hasLanded = host.history.contains(host.tip(BASE) ?? "", tip);
  const last = pulls.findLast(({ endedMs = Infinity }) => endedMs > board.runAt(number)[0].atMs);
  if (hasLanded || last?.state === "merged") return "has landed, and its card is not in done";
  return scenario.forge !== "none" && !last ? "is finished, and has no pull request" : undefined;
}

export async function checkPhases(world: World): Promise<void> {
  const { board, journal } = world;
  for (const phase of world.scenario.phases) {
    const { number } = phase;
    const view = await world.read<PhaseView>(`phases/${number}`);
    const unfinished = unfinishedOf(world, phase);
    if (unfinished)
      journal.fail(ENDS, `phase ${number} ${unfinished}: ${JSON.stringify([view.members, view.trouble])}`);
    if (view.state !== board.state(number))
      journal.fail(ENDS, `phase ${number} shows ${view.state}, unlike its log`);
    if (view.state === "halted" && !view.haltedWhy)
      journal.fail(ENDS, `phase ${number} halted without a reason`);
    if (board.card(number).stage === "done") journal.count("phase done");
    if (
      board.writtenLog(number).join("\n") !==
      board
        .log(number)
        .map(({ text }) => text)
        .join("\n")
    )
      journal.fail("no commit is lost", `the log of phase ${number} has lost or changed an entry`);
  }
}
