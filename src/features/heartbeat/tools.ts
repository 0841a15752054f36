/** The four read-only tools that the heartbeat's model may call. */
import { z } from "zod";
import type { Tool } from "../../model/turn.ts";
import type { BrowseRequest } from "../../repo/browse.ts";

const Words = z.string().min(1).max(500);
const branch = Words.optional().describe("Default: the base branch");

export function toolsOf(
  search: (query: string) => Promise<string>,
  browse: (request: BrowseRequest) => Promise<string>,
): Record<string, Tool> {
  const define = <Input>(
    description: string,
    input: z.ZodType<Input>,
    run: (given: Input) => Promise<string>,
  ): Tool => ({ description, input, run });
  return {
    session_search: define(
      "Search the runs, the events and your earlier turns for all of these words",
      z.object({ query: Words }),
      ({ query }) => search(query),
    ),
    read: define(
      "Read a file of the repository, from a line on",
      z.object({ path: Words, branch, line: z.int().min(1).optional() }),
      (given) => browse({ tool: "read", ...given }),
    ),
    glob: define(
      "List the files whose paths match a pattern such as src/**/*.ts",
      z.object({ pattern: Words, branch }),
      (given) => browse({ tool: "glob", ...given }),
    ),
    grep: define(
      "Find the lines that hold a text, in any letter case. It is no regular expression, but | separates alternatives",
      z.object({ pattern: Words, glob: Words.optional().describe("Only in these files"), branch }),
      (given) => browse({ tool: "grep", ...given }),
    ),
  };
}
