/** `branchyard checkpoint`: its flags and output. The git work is in `cli/git/checkpoint.ts`. */
import type { Command } from "commander";
import { type CheckpointOptions, checkpoint } from "../git/checkpoint.ts";
import { resolveUserPath } from "../paths.js";
import { connect, repositoryCommand, type ServiceFlags } from "../service/connect.ts";
import { show, state } from "../terminal/output.ts";

type Options = ServiceFlags & Pick<CheckpointOptions, "flush" | "init" | "role" | "remote" | "branch">;

export function addCheckpoint(program: Command): void {
  repositoryCommand(program, "checkpoint", "between an agent's steps: push, and follow a compaction")
    .argument("[agent-id]", "(default: what follows agents/ in the branch's name)")
    .option("--flush", "ask for a checkpoint now, under the trigger on_flush")
    .option("--init", "write and push the founding commit instead; needs no service")
    .option("--role <role>", "with --init: the role of an agent that has a parent")
    .option("--branch <branch>", "(default: agents/<agent-id>)")
    .option("--remote <remote>", "(default: origin)")
    .action(run);
}

async function run(agentId: string | undefined, options: Options): Promise<void> {
  // Report a missing token before anything is pushed.
  if (!options.init) connect(options);
  const result = await checkpoint({
    ...options,
    folder: resolveUserPath("."),
    agentId,
    boundary(id, request) {
      const { client, repository } = connect(options);
      return client.callBoundary(repository, id, request);
    },
  });
  show(options, result, [
    [state(result.action), `: ${result.branch} is at ${result.tip.slice(0, 7)}`],
    ...(result.why ? [result.why] : []),
  ]);
}
