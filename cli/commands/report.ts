/** `branchyard report`: prints each branch's next step, and the order in which they can land. */

import { type Command, Option } from "commander";
import { repositoryCommand, type ServiceFlags } from "../service/connect.ts";
import { withRepository } from "../service/running-or-temporary.ts";
import { show, visibleLines } from "../terminal/output.ts";
import { renderReport } from "../terminal/render-report.ts";
import { StatusLine } from "../terminal/status-line.ts";
import { withWorktrees, worktreeMarkdown, worktreeSection } from "../worktrees/annotate.ts";
import { WORKTREES_OPTION } from "./worktrees.ts";

interface ReportOptions extends ServiceFlags {
  readonly base?: string;
  readonly branches?: string[];
  readonly prefer?: string[];
  readonly suggest?: boolean;
  readonly all?: boolean;
  readonly worktrees?: boolean;
  readonly semantic: boolean;
  readonly markdown?: boolean;
}

export function addReport(program: Command): void {
  repositoryCommand(program, "report", "say each branch's next step, and in what order they can land")
    .argument(
      "[path-or-URL]",
      "needs no service (default: the service's repository if one is named, else this folder)",
    )
    .option("--base <branch>", "compare with this branch instead of the usual base")
    .option("--branches <a,b>", "compare only these", addNames)
    .option("--prefer <a,b>", "let these win their conflicts", addNames)
    .option("--suggest", "let the suggested branches of every choice win too")
    .option(...WORKTREES_OPTION)
    .option("--all", "show every branch and conflict, instead of one screen")
    .option("--no-semantic", "ask only what git can say, which is quicker")
    .addOption(new Option("--markdown", "print the full report as Markdown").conflicts("json"))
    .action(report);
}

async function report(location: string | undefined, options: ReportOptions): Promise<void> {
  const { base, branches, prefer, suggest, semantic, markdown } = options;
  const [answer, states] = await withRepository(
    location,
    options,
    { base, worktrees: options.worktrees },
    ({ client, repository }, worktrees) =>
      new StatusLine().during(async (progressOptions) => {
        const query = { base, branches, prefer, suggest, semantic, ...progressOptions };
        return [
          await (markdown
            ? client.getReportAsMarkdown(repository, query)
            : client.getReport(repository, query)),
          worktrees(),
        ] as const;
      }),
  );
  if (typeof answer === "string") process.stdout.write(visibleLines(answer + worktreeMarkdown(states)));
  else
    show(options, withWorktrees(answer, states), [
      ...renderReport(answer, options.all),
      ...worktreeSection(states),
    ]);
}

function addNames(list: string, before: string[] = []): string[] {
  return [...before, ...list.split(/ *, */).filter(Boolean)];
}
