/** `branchyard phase`: lists, adds, shows, runs and holds phases. */

import type { Command } from "commander";
import type { Phase } from "../../client/generated/index.js";
import { describeProgress } from "../../src/features/phase/progress.ts";
import { describeUsage } from "../../src/util/wording.ts";
import {
  collect,
  connect,
  type RepositoryConnection,
  repositoryCommand,
  type ServiceFlags,
} from "../service/connect.ts";
import { wholeNumber } from "../terminal/input.ts";
import { bold, listing, type OutputLine, show, state, table } from "../terminal/output.ts";

interface PhaseOptions extends ServiceFlags {
  readonly takeover?: boolean;
  readonly actor?: string;
}

export function addPhase(program: Command): void {
  const phase = program.command("phase").description("take a list of cards to one pull request");
  const addPhaseAction = (
    name: string,
    description: string,
    act: (connection: RepositoryConnection, number: string, options: PhaseOptions) => Promise<Phase>,
  ): Command =>
    repositoryCommand(phase, name, description)
      .argument("<number>", "the phase's card")
      .action(async (number: string, options: PhaseOptions) => {
        const view = await act(connect(options), number, options);
        show(options, view, renderPhase(view));
      });
  const actor = ["--actor <name>", "for the admin: who to act as"] as const;

  repositoryCommand(phase, "list", "list the phases").action(list);
  repositoryCommand(phase, "add", "commit a phase of these cards, ready to run")
    .argument("<title>")
    .argument("<card...>", "their numbers, in order")
    .option("--parallel <N>", "how many of them may be worked on at once", wholeNumber("--parallel"))
    .action(add);
  addPhaseAction("show", "show a phase, its cards and its log", ({ client, repository }, number) =>
    client.getPhase(repository, number),
  );
  addPhaseAction(
    "run",
    "start a phase, or start it again after a halt or a hold",
    ({ client, repository }, number, { takeover, actor }) =>
      client.runPhase(repository, number, { takeover, actor }),
  )
    .option("--takeover", "even if someone else holds it")
    .option(...actor);
  addPhaseAction(
    "hold",
    "stop a phase and its live runs, and unwind nothing",
    ({ client, repository }, number, { actor }) => client.holdPhase(repository, number, { actor }),
  ).option(...actor);
  addPhaseAction("beat", "take a pass now, as cron would", ({ client, repository }, number) =>
    client.beatPhase(repository, number),
  );
}

async function list(options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  const phases = await collect(client.listPhases(repository));
  const rows = phases.map(({ number, status, members, title }) => [
    number,
    state(status),
    describeProgress(members, ""),
    title,
  ]);
  const empty = "There is no phase. Make one with: branchyard phase add <title> <card...>";
  show(options, { phases }, listing(["Phase", "State", "Merged", "Title"], rows, empty));
}

async function add(
  title: string,
  members: string[],
  options: ServiceFlags & { parallel?: number },
): Promise<void> {
  const { client, repository } = connect(options);
  const card = await client.createCard(repository, {
    title,
    members,
    parallel: options.parallel,
    stage: "in-progress",
  });
  show(options, card, [
    `Phase ${card.number} is ready: ${card.title}`,
    ...card.drift.map((drift) => `Drift: ${drift}`),
    `Start it with: branchyard phase run ${card.number}`,
  ]);
}

export function renderPhase(phase: Phase): OutputLine[] {
  const {
    number,
    title,
    branch,
    why,
    haltedAt,
    haltedWhy,
    waitingOn,
    trouble,
    drift,
    redChecks,
    pullRequest,
    members,
    shownLog,
  } = phase;
  const notes = [
    ["Branch", branch],
    ["Why", why],
    [haltedAt ? `Halted at card ${haltedAt}` : "Halted", haltedWhy],
    ["Waits on", waitingOn.join(", ")],
    ["Trouble", trouble?.detail],
    ["Cost", Object.values(phase.usage).some((figure) => figure !== null) && describeUsage(phase.usage)],
    ...drift.map((text) => ["Drift", text]),
    ...redChecks.map(({ branch, names }) => ["Red checks", `${names.join(", ")} on ${branch}`]),
    ["Pull request", pullRequest && `${pullRequest.url} (${pullRequest.state})`],
  ].filter((note): note is string[] => !!note[1]);
  return [
    [bold(`${phase.isAlone ? "Card" : "Phase"} ${number}, ${title}`), ": ", state(phase.status)],
    ...table(notes, "  "),
    "",
    bold("Cards"),
    ...table(
      members.map((member) => [member.number, state(member.status), member.branch, member.why ?? ""]),
      "  ",
    ),
    ...(shownLog.length > 0 ? ["", bold("Log"), ...shownLog.map((entry) => `  ${entry}`)] : []),
  ];
}
