import { constants } from "node:os";
import { parseArgs } from "node:util";
import { Failure } from "./failure.ts";

const USAGE = `Usage:
  npm start                     show the portfolio of a demo repository, and keep serving
  npm start -- <path or URL>    the same for your repository
  npm run serve                 the service alone
  npx branchyard runner         take runs and give them to an agent; see runner --help

Options of npm start, after the --:
  --base <branch>    compare with this branch instead of the repository's default
  --once             print the report and exit

Environment: PORT, HOST, BRANCHYARD_TOKEN, BRANCHYARD_DATA, and BRANCHYARD_GIT_TOKEN for a private URL.`;

function readArguments() {
  try {
    const options = {
      base: { type: "string" },
      once: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    } as const;
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    throw new Failure(`${(error as Error).message.split(". ")[0]}.\n\n${USAGE}`);
  }
}

async function main(): Promise<void> {
  if (process.argv[2] === "runner")
    return (await import("./runner/main.ts")).runRunner(process.argv.slice(3));
  const { values, positionals } = readArguments();
  const [command, ...operands] = positionals;
  const { serve, start } = await import("./start.ts");
  if (values.help) console.log(USAGE);
  else if (command === "start" && operands.length <= 1) await start({ target: operands[0], ...values });
  else if (command === "serve" && operands.length + Object.keys(values).length === 0) await serve();
  else throw new Failure(`There are too many arguments. Put a path that has spaces in quotes.\n\n${USAGE}`);
}

// Leaving by `exit` runs the hooks that stop workerd and remove temporary folders.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
// A reader such as `head` may leave before the report ends.
process.stdout.on("error", () => process.exit());

try {
  await main();
} catch (error) {
  console.error(error instanceof Failure ? error.message : error);
  process.exit(1);
}
