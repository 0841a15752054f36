/** The process of the `branchyard` command: its signals, its errors and its exit code. */
import { constants } from "node:os";
import { inspect } from "node:util";
import { CommanderError } from "commander";
import { ArgumentError, ConnectionError, ProblemError } from "../client/generated/index.js";
import { run } from "./program.ts";
import { printError, show } from "./terminal/output.ts";
import { EXIT, Failure } from "./util/failure.ts";

const args = process.argv.slice(2);

// Leaving through `process.exit` runs the hooks that stop workerd and remove temporary folders.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
// A reader such as `head` may close the pipe before the output ends.
process.stdout.on("error", () => process.exit());

try {
  await run(args);
} catch (error) {
  if (error instanceof CommanderError && error.exitCode === 0) process.exit();
  process.exitCode = EXIT.failure;
  const problem = describe(error);
  // Commander has already printed its own errors.
  if (!(error instanceof CommanderError)) printError(`${problem.detail}\n`);
  if (args.includes("--json")) show({ json: true }, { error: problem }, []);
  process.exit();
}

function describe(error: unknown): { code: string; detail: string; status?: number } {
  if (error instanceof ProblemError) {
    const { status, code, detail, requestId } = error;
    return {
      code,
      detail: status === 500 && requestId ? `${detail} The request's id is ${requestId}.` : detail,
      status,
    };
  }
  if (error instanceof ConnectionError) return { code: "unreachable", detail: error.message };
  if (error instanceof CommanderError || error instanceof ArgumentError)
    return { code: "usage", detail: error.message };
  return error instanceof Failure
    ? { code: "failure", detail: error.message }
    : { code: "bug", detail: inspect(error) };
}
