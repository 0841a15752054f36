/** Performs one run: clones the branch, runs the agent, and delivers its work or says where that is kept. */

import { existsSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { KIB, PLAN_BYTES_MAX } from "../../src/limits.ts";
import { readOutput } from "../../src/runs/output.ts";
import type { Usage } from "../../src/runs/usage.ts";
import { ReportedUsage } from "../../src/runs/usage.ts";
import { Failure } from "../util/failure.ts";
import { type Agent, type AgentResult, shellCommand } from "./agents.ts";
import { type Baseline, takeBaseline } from "./baseline.ts";
import type { Checkout } from "./checkout.ts";
import { describeLeftOut } from "./left-out.ts";
import type { LiveLog } from "./live-log.ts";
import { findOwnWork, type RunWork } from "./own-work.ts";
import { lastWords, withoutMiddle } from "./process.ts";
import { pushToBranch, saveWork } from "./push.ts";
import type { Transcript } from "./transcript.ts";
import { eventOn } from "./transcript.ts";

/**
 * This much of the start and of the end of the output is reported. Even escaped as JSON, that fits in a
 * request.
 */
const REPORTED_CHARACTERS = 60_000;
/** How long to try to save work that was not delivered. Its folder is kept in any case. */
const SAVE_PATIENCE_MS = 60_000;

export interface AgentSetup {
  /** The runner's name, which is also the author of its commits if git has none configured. */
  readonly name: string;
  readonly agent: Agent;
  /** A shell command to run in the checkout before the agent. */
  readonly setup?: string;
}

export interface RunOutcome {
  /** What to tell the service. */
  readonly report: AgentResult;
  /** The runner's own words in that report, for its log. */
  readonly remarks: readonly string[];
}

/** What became of the agent's work. */
interface Delivery {
  readonly notes: readonly string[];
  /** Why the work was not delivered. */
  readonly failure?: string;
  /** Says where the work is, if the checkout holds any that was not delivered. */
  readonly kept?: string;
}

/** The checkout is removed afterwards, unless it holds something of the agent's that was not delivered. */
export async function performRun(
  checkout: Checkout,
  agentSetup: AgentSetup,
  log: LiveLog,
): Promise<RunOutcome> {
  let ended: AgentResult = { exitCode: 0, output: "" };
  let baseline: Baseline | undefined;
  let failure: string | undefined;
  const transcript = agentSetup.agent.transcript?.(messageFileOf(checkout), checkout.claim.mode);
  try {
    await checkout.clone(agentSetup.name);
    const start = await checkout.git(["rev-parse", "HEAD"]);
    const { headSha = start } = checkout.claim;
    if (start !== headSha) throw new Failure("Someone pushed to the branch before the agent started.");
    const onLine = (line: string): void => log.write(line);
    const setup = agentSetup.setup
      ? await checkout.run(shellCommand(agentSetup.setup), { onLine })
      : undefined;
    if (setup?.exitCode)
      ended = { exitCode: setup.exitCode, output: `The setup command failed.\n${lastWords(setup)}` };
    else {
      if (checkout.claim.mode !== "plan") baseline = await takeBaseline(checkout, start, !!setup);
      ended = await runAgent(checkout, agentSetup.agent, log, transcript, baseline);
    }
  } catch (error) {
    failure = (error as Error).message;
  }
  // An agent that was stopped has cost what its events have told so far.
  const usage =
    usageInFile(checkout, log) ??
    ended.usage ??
    transcript?.conclude({ exitCode: 1, stdout: "", stderr: "" }).usage;
  const delivery = baseline ? await deliver(checkout, baseline, ended, failure) : { notes: [], failure };
  // A folder that cannot be removed, as when a daemon still writes to it, must not cost the run its report.
  if (!delivery.kept)
    await rm(checkout.root, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  const isPlan = checkout.claim.mode === "plan" && ended.exitCode === 0 && !failure;
  const { report, remarks } = isPlan ? { report: asPlan(ended), remarks: [] } : outcomeOf(ended, delivery);
  return { report: { ...report, usage }, remarks };
}

async function runAgent(
  checkout: Checkout,
  agent: Agent,
  log: LiveLog,
  transcript: Transcript | undefined,
  baseline?: Baseline,
): Promise<AgentResult> {
  const { mode, prompt } = checkout.claim;
  const exit = await checkout.run(agent.command(messageFileOf(checkout), mode), {
    input: baseline?.merge ? `${prompt.trimEnd()}\n\n${baseline.merge.instructions}\n` : prompt,
    env: { BRANCHYARD_USAGE_FILE: usageFileOf(checkout), ...agent.env?.(mode) },
    onLine(line, stream) {
      const event = transcript && stream === "stdout" ? eventOn(line) : undefined;
      const words = event === undefined ? line : transcript?.read(event)?.trimEnd() || undefined;
      if (words !== undefined) log.write(words);
    },
  });
  const read: ReturnType<Transcript["conclude"]> = transcript?.conclude(exit) ?? exit;
  return {
    exitCode: read.exitCode,
    output: read.exitCode === 0 ? read.stdout : lastWords(read),
    usage: read.usage,
  };
}

function messageFileOf({ root }: Checkout): string {
  return join(root, "message");
}

function usageFileOf({ root }: Checkout): string {
  return join(root, "usage.json");
}

/** Any program may write what it has cost to this file. One that cannot be read leaves the cost unknown, and says so. */
function usageInFile(checkout: Checkout, log: LiveLog): Usage | undefined {
  const file = usageFileOf(checkout);
  if (!existsSync(file)) return undefined;
  const usage = ReportedUsage.safeParse(eventOn(new TextDecoder().decode(readFileSync(file)).trim())).data;
  if (!usage)
    log.write(
      'BRANCHYARD_USAGE_FILE was not read. Write it as {"usd": 0.4, "inputTokens": 900, "outputTokens": 80}.',
    );
  return usage;
}

/** Pushes the work to the run's branch, or else saves it. `stopped` says why the agent did not reach its end. */
async function deliver(
  checkout: Checkout,
  baseline: Baseline,
  ended: AgentResult,
  stopped?: string,
): Promise<Delivery> {
  let work: RunWork | undefined;
  let failure = stopped;
  try {
    if (!failure) {
      work = await findOwnWork(checkout, baseline);
      // A merge that was pushed half done would hide its conflict from the next run.
      const gaveUp = baseline.merge && (ended.exitCode !== 0 || readOutput(ended.output).declined);
      if (gaveUp && work.untouched) return { notes: [] };
      failure = gaveUp ? "The agent did not finish the merge." : work.doubt;
    }
    if (work && !failure) {
      if (work.commit !== baseline.start) await pushToBranch(checkout, baseline.start, work.commit);
      const kept = hasOwnLeftOut(work)
        ? `What was left out is in ${checkout.folder} on the runner.`
        : undefined;
      return { notes: notesOn(work), kept };
    }
  } catch (error) {
    failure = (error as Error).message;
  }

  let saved = "";
  try {
    checkout.signal = AbortSignal.timeout(SAVE_PATIENCE_MS);
    work ??= await findOwnWork(checkout, baseline);
    const isEmpty = work.untouched || (work.tips.length === 0 && !work.doubt);
    if (stopped && isEmpty && !hasOwnLeftOut(work)) return { notes: [], failure };
    if (work.tips.length > 0) saved = `in ${await saveWork(checkout, work)}, and `;
  } catch {
    // The folder is then the only copy, and the report says no more than that.
  }
  const kept = `The work is kept ${saved}in ${checkout.folder} on the runner.`;
  return { notes: work ? notesOn(work) : [], failure, kept };
}

function hasOwnLeftOut({ leftOut }: RunWork): boolean {
  return leftOut.some(({ why }) => why !== "setup");
}

function notesOn({ leftOut, squashed }: RunWork): string[] {
  const notes = describeLeftOut(leftOut);
  return squashed
    ? [
        ...notes,
        `The agent had committed ${notes.length > 0 ? "some of that" : "conflict markers"}, so its commits were made into one.`,
      ]
    : notes;
}

/**
 * A halt quotes the report's last line, so that line is the first thing that went wrong: the agent's own last
 * words, or else why its work was not delivered. All else goes first, where a long report cannot push it off the card.
 */
function outcomeOf({ exitCode, output }: AgentResult, { notes, failure, kept }: Delivery): RunOutcome {
  const verdict = [failure, kept].filter(Boolean).join(" ");
  const [before, after] = failure && exitCode === 0 ? [notes, verdict] : [[...notes, verdict], ""];
  const parts = [before.join("\n").trim(), withoutMiddle(output, REPORTED_CHARACTERS), after];
  return {
    report: { exitCode: exitCode || Number(!!failure), output: parts.filter(Boolean).join("\n\n") },
    remarks: [...notes, ...verdict.split("\n")].filter(Boolean),
  };
}

/** A plan is reported whole or not at all: a person must not approve one with its middle cut out. */
function asPlan(ended: AgentResult): AgentResult {
  if (Buffer.byteLength(ended.output) <= PLAN_BYTES_MAX) return ended;
  return {
    exitCode: 1,
    output: `The plan is larger than ${PLAN_BYTES_MAX / KIB} KiB. Ask on the card for a shorter one.`,
  };
}
