/** The four read-only tools that the heartbeat's model may call. */
import { z } from "zod";
import type { ModelTool } from "../../model/turn.ts";
import type { BrowseRequest } from "../../repo/browse.ts";

const Text = z.string().min(1).max(500);
const branch = Text.optional().describe("Default: the base branch");

export function toolsOf(
  search: (query: string) => Promise<string>,
  browse: (request: BrowseRequest) => Promise<string>,
): Record<string, ModelTool> {
  const define = <Input>(
    description: string,
    input: z.ZodType<Input>,
    run: (args: Input) => Promise<string>,
  ): ModelTool => ({ description, input, run });
  return {
    session_search: define(
      "Search the runs, the events and your earlier turns for all of these words",
      z.object({ query: Text }),
      ({ query }) => search(query),
    ),
    read: define(
      "Read a file of the repository, from a line on",
      z.object({ path: Text, branch, line: z.int().min(1).optional() }),
      (args) => browse({ tool: "read", ...args }),
    ),
    glob: define(
      "List the files whose paths match a pattern such as src/**/*.ts",
      z.object({ pattern: Text, branch }),
      (args) => browse({ tool: "glob", ...args }),
    ),
    grep: define(
      "Find the lines that hold a text, in any letter case. It is no regular expression, but | separates alternatives",
      z.object({ pattern: Text, glob: Text.optional().describe("Only in these files"), branch }),
      (args) => browse({ tool: "grep", ...args }),
    ),
  };
}
