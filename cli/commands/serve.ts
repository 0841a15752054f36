/** `branchyard serve` and `branchyard start`: run the service on this computer. */
import type { Command } from "commander";
import { stateFolder } from "../paths.js";
import { DEFAULT_PORT } from "../service/connect.ts";
import type { Service } from "../service/local.ts";
import { type OutputOptions, print, printError, show } from "../terminal/output.ts";
import { renderReport } from "../terminal/render-report.ts";
import { StatusLine } from "../terminal/status-line.ts";

const VARIABLES = `
Environment:
  PORT, HOST        where to listen (default: ${DEFAULT_PORT}, on loopback)
  BRANCHYARD_TOKEN  the admin token (default: one that is made and printed)
  BRANCHYARD_DATA   the state folder`;

interface StartOptions extends OutputOptions {
  readonly base?: string;
  readonly once?: boolean;
}

export function addServe(program: Command): void {
  program
    .command("start")
    .description("show a report, of a demo by default, and keep serving")
    .argument("[path-or-URL]", "a repository; a private URL needs BRANCHYARD_GIT_TOKEN")
    .option("--base <branch>", "compare with this branch instead of the repository's default")
    .option("--once", "print the report and exit")
    .addHelpText("after", `${VARIABLES} (default: a temporary one)`)
    .action(start);
  program
    .command("serve")
    .description("run the service and its dashboard on this computer")
    .addHelpText("after", `${VARIABLES} (default: ${stateFolder()})`)
    .action(serve);
}

async function start(location: string | undefined, options: StartOptions): Promise<void> {
  const { base, once, json } = options;
  const { isFree, register, startAsConfigured } = await import("../service/start-for-command.ts");
  const { makeFetchable } = await import("../git/fetchable-repository.ts");
  const target = await makeFetchable(location, { base });
  const isDemo = location === undefined;
  const copy = isDemo ? await makeFetchable(undefined) : undefined;
  const service = await startAsConfigured({
    // `start` needs no particular port, so it takes any free one if the default is in use.
    port: !once && !process.env.PORT && (await isFree(DEFAULT_PORT)) ? DEFAULT_PORT : 0,
    // Only the demo gets cron: a report on a real repository must not advance its phases.
    crons: isDemo || undefined,
    // The demo prints its phase's progress itself, so the service's notices are dropped.
    onLog: isDemo ? (text) => printError(text.replace(/^.*"event":"notice".*\n?/gm, "")) : undefined,
  });
  const { client, repository } = await register(service, target, base);
  const status = new StatusLine();
  status.show(`Fetching ${repository}…`);
  const report = await status.during((progressOptions) => client.getReport(repository, progressOptions));
  show(options, report, renderReport(report));
  if (copy) {
    const { runDemoPhase } = await import("../demo/phase.ts");
    for await (const line of runDemoPhase(client, repository, service)) if (!json) print([line]);
    const { runDemoTrain } = await import("../demo/train.ts");
    for await (const line of runDemoTrain(client, copy.settings.url)) if (!json) print([line]);
  }
  if (once) {
    await Promise.all([service.stop(), target.close(), copy?.close()]);
    return;
  }
  const { address, lines } = describe(service);
  const token = address.token ?? "$BRANCHYARD_TOKEN";
  show(options, { ...address, repository }, [
    "",
    ...lines,
    `  curl -H "Authorization: Bearer ${token}" ${service.url}/v1/repos/${repository}/report`,
    "For the other commands, in a second terminal:",
    `  export BRANCHYARD_URL=${service.url} BRANCHYARD_REPO=${repository}${address.token ? ` BRANCHYARD_TOKEN=${token}` : ""}`,
  ]);
}

async function serve(options: OutputOptions): Promise<void> {
  const { startAsConfigured } = await import("../service/start-for-command.ts");
  const { address, lines } = describe(
    await startAsConfigured({ port: DEFAULT_PORT, data: stateFolder(), crons: true }),
  );
  show(options, address, lines);
}

function describe({ url, token }: Service) {
  // A token that the user set is not printed, since the output may end up in a log.
  const address = {
    url,
    dashboard: `${url}/`,
    token: process.env.BRANCHYARD_TOKEN?.trim() ? undefined : token,
  };
  const lines = [`Serving at ${url}. Ctrl-C stops it.`, `Dashboard: ${address.dashboard}`];
  return { address, lines: address.token ? [...lines, `Admin token: ${token}`] : lines };
}
