/** Performs one run: clones the branch, runs the agent, and pushes its work. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Claim } from "../../client/generated/index.js";
import { KIB, PLAN_BYTES_MAX } from "../../src/limits.ts";
import { Failure } from "../util/failure.ts";
import { type Agent, type AgentResult, shellCommand } from "./agents.ts";
import { execute, type ProcessResult, withoutMiddle } from "./process.ts";

const PUSHES_MAX = 3;
const QUOTED_CHARACTERS_MAX = 2000;
/**
 * This much of the start and of the end of the output is reported. Even escaped as JSON, that fits in a
 * request.
 */
const REPORTED_CHARACTERS = 60_000;

export interface AgentSetup {
  /** The runner's name, which is also the author of its commits if git has none configured. */
  readonly name: string;
  readonly agent: Agent;
  /** A shell command to run in the checkout before the agent. */
  readonly setup?: string;
}

/** The checkout is removed afterwards, unless it holds work that could not be pushed. */
export async function performRun(
  claim: Claim,
  agentSetup: AgentSetup,
  signal: AbortSignal,
): Promise<AgentResult> {
  const checkout = new Checkout(claim, signal);
  let ended: AgentResult | undefined;
  let keep = false;
  try {
    await checkout.clone(agentSetup.name);
    const setup = agentSetup.setup ? await checkout.run(shellCommand(agentSetup.setup)) : undefined;
    if (setup?.exitCode)
      return { exitCode: setup.exitCode, output: `The setup command failed.\n${outputTail(setup)}` };
    const messageFile = join(checkout.root, "message");
    const { agent } = agentSetup;
    const exit = await checkout.run(
      agent.command(messageFile, claim.mode),
      claim.prompt,
      agent.env?.(claim.mode),
    );
    const printed = { exitCode: exit.exitCode, output: exit.stdout };
    ended = agent.read?.(printed, messageFile) ?? printed;
    // A failed agent says why on standard error. Its final message goes last, since a halt quotes the last
    // line.
    if (ended.exitCode !== 0)
      ended = { ...ended, output: `${exit.stderr.slice(-QUOTED_CHARACTERS_MAX)}\n${ended.output}`.trim() };
    if (claim.mode === "plan") return asPlan(ended);
    ended = shortened(ended);
    await checkout.commitAndPush();
    return ended;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    keep = ended !== undefined;
    const where = keep ? ` The work is in ${checkout.folder} on the runner.` : "";
    return { exitCode: 1, output: `${ended?.output ?? ""}\n\n${error.message}${where}`.trim() };
  } finally {
    if (!keep) rmSync(checkout.root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A plan is reported whole or not at all: a person must not approve one with its middle cut out. */
function asPlan(ended: AgentResult): AgentResult {
  if (ended.exitCode !== 0) return shortened(ended);
  if (Buffer.byteLength(ended.output) <= PLAN_BYTES_MAX) return ended;
  return {
    exitCode: 1,
    output: `The plan is larger than ${PLAN_BYTES_MAX / KIB} KiB. Ask on the card for a shorter one.`,
  };
}

function shortened({ exitCode, output }: AgentResult): AgentResult {
  return { exitCode, output: withoutMiddle(output, REPORTED_CHARACTERS) };
}

class Checkout {
  readonly root = mkdtempSync(join(tmpdir(), "branchyard-run-"));
  readonly folder = join(this.root, "work");

  constructor(
    private readonly claim: Claim,
    private readonly signal: AbortSignal,
  ) {}

  run(command: readonly string[], input?: string, more?: NodeJS.ProcessEnv): Promise<ProcessResult> {
    const { id, kind, mode, card, branch, baseBranch } = this.claim;
    const env = {
      BRANCHYARD_RUN: id,
      BRANCHYARD_KIND: kind,
      BRANCHYARD_MODE: mode,
      BRANCHYARD_CARD: card?.number ?? "",
      BRANCHYARD_BRANCH: branch,
      BRANCHYARD_BASE_BRANCH: baseBranch,
      ...more,
    };
    return execute(command, { folder: this.folder, signal: this.signal, input, env });
  }

  async clone(runner: string): Promise<void> {
    const { url, branch } = this.claim;
    const command = [
      "git",
      "clone",
      "--quiet",
      "--filter=blob:none",
      "--origin=origin",
      `--branch=${branch}`,
      "--",
      url,
      this.folder,
    ];
    requireSuccess("clone", await execute(command, { folder: this.root, signal: this.signal }));
    for (const [key, value] of Object.entries({
      "user.name": runner,
      "user.email": "branchyard@noreply.invalid",
    }))
      if (!(await this.#try("config", key))) await this.#git("config", key, value);
  }

  /**
   * Commits what the agent left, and pushes. If someone else pushed meanwhile, that is merged, never
   * overwritten.
   */
  async commitAndPush(): Promise<void> {
    const { card, branch } = this.claim;
    const unresolved = (await this.run(["git", "diff", "--check", "--diff-filter=U"])).stdout.includes(
      "conflict marker",
    );
    if (unresolved) throw new Failure("The agent left a merge with conflict markers in it.");
    await this.#git("add", "--all");
    const merging = await this.#try("rev-parse", "--quiet", "--verify", "MERGE_HEAD");
    if (merging || !(await this.#try("diff", "--cached", "--quiet")))
      await this.#git(
        "commit",
        "--quiet",
        "--no-verify",
        "--message",
        card ? `${card.number}: ${card.title}` : "Summarise the transcript",
      );
    for (let pushes = 1; ; pushes++) {
      const push = await this.run(["git", "push", "--quiet", "origin", `HEAD:refs/heads/${branch}`]);
      if (push.exitCode === 0 || pushes === PUSHES_MAX) return requireSuccess("push", push);
      await this.#git(
        "pull",
        "--quiet",
        "--no-rebase",
        "--no-edit",
        "--ff",
        "origin",
        `refs/heads/${branch}`,
      );
    }
  }

  async #git(...args: string[]): Promise<void> {
    requireSuccess(args[0], await this.run(["git", ...args]));
  }

  async #try(...args: string[]): Promise<boolean> {
    return (await this.run(["git", ...args])).exitCode === 0;
  }
}

function requireSuccess(verb: string, exit: ProcessResult): void {
  if (exit.exitCode === 0) return;
  const words = outputTail(exit)
    .replace(/(https?:\/\/)[^\s/]*@/g, "$1")
    .replace(/\s+/g, " ");
  throw new Failure(`The runner's git ${verb} failed: ${words}`);
}

function outputTail({ stdout, stderr }: ProcessResult): string {
  return `${stdout}\n${stderr}`.trim().slice(-QUOTED_CHARACTERS_MAX);
}
