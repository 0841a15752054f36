/** `branchyard plan`: shows plans, and records a verdict on one. */
import type { Command } from "commander";
import type { PendingPlan, Plan } from "../../client/generated/index.js";
import {
  collect,
  connect,
  type RepositoryConnection,
  repositoryCommand,
  type ServiceFlags,
} from "../service/connect.ts";
import { canAsk, confirm } from "../terminal/input.ts";
import { bold, listing, type OutputLine, print, quoted, show, state } from "../terminal/output.ts";
import { Failure } from "../util/failure.ts";

const VERDICTS = [
  ["approve", "approved", "let the work start"],
  ["reject", "rejected", "ask for another plan"],
  ["abandon", "abandoned", "start no work"],
] as const;
const SESSION = ["<session>", "card-12 for the card 12"] as const;

interface VerdictOptions extends ServiceFlags {
  readonly digest?: string;
  readonly comment?: string;
  readonly actor?: string;
}

export function addPlan(program: Command): void {
  const plan = program.command("plan").description("read a plan, and approve, reject or abandon it");
  repositoryCommand(plan, "list", "list the sessions whose plan awaits a verdict")
    .option("--all", "the other sessions too")
    .action(list);
  repositoryCommand(plan, "show", "show the pending plan and its digest")
    .argument(...SESSION)
    .option("--all", "the earlier plans too, with their verdicts")
    .action(showPlans);
  for (const [name, verdict, description] of VERDICTS) {
    repositoryCommand(plan, name, description)
      .argument(...SESSION)
      .option(
        "--digest <digest>",
        "of the plan that you read; without it, the plan is shown and you are asked",
      )
      .option("--comment <text>", "for the agent")
      .option("--actor <name>", "for the admin: who to act as")
      .action((session: string, options: VerdictOptions) => resolve(session, verdict, options));
  }
}

async function list(options: ServiceFlags & { all?: boolean }): Promise<void> {
  const { client, repository } = connect(options);
  const sessions = await collect(client.listSessions(repository, { pending: !options.all }));
  const rows = sessions.map(({ id, pending, lastVerdict, updatedAt }) => [
    id,
    state(pending ? "pending" : (lastVerdict ?? "")),
    updatedAt,
  ]);
  show(options, { sessions }, listing(["Session", "Plan", "Since"], rows, "No plan awaits a verdict."));
}

async function showPlans(session: string, options: ServiceFlags & { all?: boolean }): Promise<void> {
  const connection = connect(options);
  const plans = options.all
    ? await collect(connection.client.listPlans(connection.repository, session))
    : undefined;
  const pending = await pendingOf(connection, session);
  const word = /^\w[\w.:/@-]*$/.test(session) ? session : "<session>";
  show(options, { plans, pending }, [
    ...(plans ?? []).flatMap(renderResolved),
    ...(pending
      ? [
          ...renderPending(session, pending),
          "",
          "To approve this text, or with reject or abandon in its place:",
          `  branchyard plan approve ${word} --digest ${pending.digest}`,
        ]
      : [`No plan of ${session} awaits a verdict.`]),
  ]);
}

async function resolve(session: string, verdict: Plan["verdict"], options: VerdictOptions): Promise<void> {
  const connection = connect(options);
  const { comment, actor } = options;
  const digest = options.digest ?? (await confirmPendingPlan(connection, session, verdict, options));
  const plan = await connection.client.resolvePlan(connection.repository, session, {
    digest,
    verdict,
    comment,
    actor,
  });
  show(options, plan, [[`The plan of ${session} is `, state(plan.verdict), "."]]);
}

/**
 * Shows the pending plan and asks for confirmation. Returns the digest of the text that was shown, even if
 * another plan is pending by the time of the answer.
 */
async function confirmPendingPlan(
  connection: RepositoryConnection,
  session: string,
  verdict: string,
  { json }: VerdictOptions,
): Promise<string> {
  if (json || !canAsk()) {
    throw new Failure(
      "A verdict names the plan that you read. Read it with branchyard plan show, and give its --digest.",
    );
  }
  const pending = await pendingOf(connection, session);
  if (!pending)
    throw new Failure(`No plan of ${session} awaits a verdict. branchyard plan list shows those that do.`);
  print([...renderPending(session, pending), ""]);
  if (!(await confirm(`Record this plan as ${verdict}?`))) throw new Failure("No verdict was recorded.");
  return pending.digest;
}

async function pendingOf(
  { client, repository }: RepositoryConnection,
  session: string,
): Promise<PendingPlan | null> {
  return (await client.listPlans(repository, session, { limit: 1 })).pending;
}

function renderPending(session: string, { text, digest }: NonNullable<PendingPlan>): OutputLine[] {
  return [bold(`The pending plan of ${session}`), ...quoted(text), `Digest: ${digest}`];
}

function renderResolved({ verdict, actor, createdAt, text, comment }: Plan): OutputLine[] {
  return [
    ["A plan ", state(verdict), ` by ${actor}, ${createdAt}`],
    ...quoted(text),
    ...(comment ? ["Their comment", ...quoted(comment)] : []),
    "",
  ];
}
