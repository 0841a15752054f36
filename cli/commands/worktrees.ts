/** `branchyard touches`, `watch`, `hook`, `mcp` and `stop`: the commands for the work on one computer. */

import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Argument, type Command } from "commander";
import type { Touches } from "../../client/generated/index.js";
import { LatestPass } from "../../src/jobs/latest-pass.ts";
import { firstFew } from "../../src/util/wording.ts";
import { runClaudeHook } from "../background/claude-hook.js";
import { ask, placesOf, worktreeAround } from "../background/client.js";
import { tryGit } from "../git/run.ts";
import { resolveUserPath } from "../paths.js";
import type { ServiceFlags } from "../service/connect.ts";
import { repositoryCommand } from "../service/connect.ts";
import { withRepository } from "../service/running-or-temporary.ts";
import type { OutputLine, OutputOptions } from "../terminal/output.ts";
import { listing, printError, show } from "../terminal/output.ts";
import { renderReport, section } from "../terminal/render-report.ts";
import { StatusLine } from "../terminal/status-line.ts";
import { Failure } from "../util/failure.ts";
import { withWorktrees, worktreeSection } from "../worktrees/annotate.ts";
import { currentWorktree, pathInWorktree } from "../worktrees/paths.ts";

const STOP_SECONDS_MAX = 20;
const STRETCHES_NAMED_MAX = 6;

export const WORKTREES_OPTION = [
  "--worktrees",
  "read each worktree as it is on disk, uncommitted work included",
] as const;

export function addWorktreeCommands(program: Command): void {
  repositoryCommand(program, "touches", "say who else changes these files or folders, and where in them")
    .argument("<path...>")
    .option("--base <branch>", "compare with this branch instead of the usual base")
    .option(...WORKTREES_OPTION)
    .action(touches);
  program
    .command("watch")
    .description("show the report, worktrees included, and keep it up to date")
    .argument("[path]", "(default: this folder)")
    .option("--base <branch>", "compare with this branch instead of the usual base")
    .option("--serve", "show it in the dashboard too")
    .action(watch);
  program
    .command("hook")
    .description("judge the edit that an agent is about to make; branchyard init sets this up")
    .addArgument(new Argument("<agent>").choices(["claude"]))
    .action(runClaudeHook);
  program
    .command("mcp")
    .description("serve the portfolio's tools over stdio, for this folder, worktrees included")
    .action(async () => (await import("../background/mcp.ts")).serveMcpOverStdio(resolveUserPath(".")));
  program.command("stop").description("end the background service that the hook and mcp share").action(stop);
  program
    .command("background", { hidden: true })
    .argument("<git-folder>")
    .action(async (commonDir: string) =>
      (await import("../background/server.ts")).serveInBackground(commonDir),
    );
}

async function touches(
  given: string[],
  options: ServiceFlags & { base?: string; worktrees?: boolean },
): Promise<void> {
  const { base, worktrees } = options;
  const folder = resolveUserPath(".");
  const root = worktreeAround(folder)?.root;
  const paths = given.map((path) => (root ? pathInWorktree(root, folder, path) : path));
  const answer = await withRepository(
    undefined,
    options,
    { base, worktrees },
    async ({ client, repository }, states) => {
      const found = await new StatusLine().during((progress) =>
        client.getTouches(repository, { paths, base, lines: true, ...progress }),
      );
      return withWorktrees(found, states());
    },
  );
  const states = answer.worktrees ?? [];
  const own =
    states.find(({ path }) => path === root)?.branch ?? tryGit(folder, ["branch", "--show-current"]);
  const others = { ...answer, branches: answer.branches.filter(({ name }) => name !== own) };
  show(options, others, [
    ...renderTouches(others),
    ...worktreeSection(states.filter(({ notes }) => notes.length > 0)),
  ]);
}

function renderTouches({
  branches,
  unknown,
  notInBase,
}: ReturnType<typeof withWorktrees<Touches>>): OutputLine[] {
  const rows = branches.flatMap(({ name, files, fileCount, uncommitted, path }) => [
    ...files.map(({ path: file, change, lines = [] }, index) => {
      const stretches = lines.map(({ from, to }) => (from === to ? `${from}` : `${from}-${to}`));
      const where =
        lines.length > 0
          ? `${/^\d+$/.test(stretches.join()) ? "line" : "lines"} ${firstFew(stretches, STRETCHES_NAMED_MAX)}`
          : change;
      return [
        index === 0 ? name : "",
        file,
        where,
        index === 0 && uncommitted ? `uncommitted, in ${path}` : "",
      ];
    }),
    ...(fileCount > files.length ? [["", `and ${fileCount - files.length} more`]] : []),
  ]);
  return [
    ...listing(
      ["Branch", "File", "Where", ""],
      rows,
      unknown.length > 0 ? "Nobody else is known to change that." : "Nobody else changes that.",
    ),
    ...section(
      "Not known",
      unknown.map(({ name, why }) => [name, why]),
    ),
    ...(notInBase.length > 0 ? ["", `Not in the base, so new or misspelt: ${notInBase.join(", ")}`] : []),
  ];
}

async function watch(
  path: string | undefined,
  options: OutputOptions & { base?: string; serve?: boolean },
): Promise<void> {
  const { base, serve, json } = options;
  const { openLive } = await import("../worktrees/live-repository.ts");
  const passes = new LatestPass<true>(async () => {
    const { client, repository, view, service } = await live;
    const report = await client.getReport(repository).catch((error: Error) => error);
    const dashboard = serve
      ? { dashboard: `${service.url}/ui/${repository}`, token: service.token }
      : undefined;
    const footer = [
      dashboard && `Dashboard: ${dashboard.dashboard}`,
      dashboard && `Token: ${dashboard.token}`,
      "Watching. Ctrl-C stops it.",
    ];
    const { states } = view.worktrees;
    if (process.stdout.isTTY && !json) process.stdout.write("\x1b[H\x1b[2J");
    if (report instanceof Error) return printError(`${report.message}\n`);
    const lines = [
      ...renderReport(report),
      ...worktreeSection(states),
      "",
      ...footer.flatMap((line) => line ?? []),
    ];
    show(options, { ...withWorktrees(report, states), ...dashboard }, lines);
  });
  const port = serve ? Number(process.env.PORT ?? 0) : 0;
  const live = openLive(
    path ?? ".",
    { base, port, vars: { BRANCHYARD_WATCH: "true" } },
    () => void passes.request(true),
  );
  await live;
}

async function stop(options: OutputOptions): Promise<void> {
  const { commonDir } = currentWorktree();
  const signal = AbortSignal.timeout(1000 * STOP_SECONDS_MAX);
  const { lock } = placesOf(commonDir);
  const stopped = await ask(commonDir, { kind: "stop" }, { signal, mayStart: false }).catch(() => {
    throw new Failure(`The background service does not answer. End the process whose id is in ${lock}.`);
  });
  while (stopped && existsSync(lock) && !signal.aborted) await sleep(20);
  show(options, { stopped: !!stopped }, [
    stopped ? "The background service has ended." : "No background service is running for this repository.",
  ]);
}
