/** How the events of `opencode run --format json` are read. */

import { z } from "zod";
import { sumUsage, UNKNOWN_USAGE } from "../../src/runs/usage.ts";
import { paragraphs } from "../../src/util/markdown.ts";
import type { ProcessResult } from "./process.ts";
import type { Transcript } from "./transcript.ts";
import { Figure, stepOf, toolOutputOf, totalOf } from "./transcript.ts";

const Part = z.object({
  text: z.string().optional(),
  tool: z.string().optional(),
  state: z
    .object({
      input: z.record(z.string(), z.unknown()).optional(),
      output: z.string().optional(),
      error: z.string().optional(),
    })
    .optional(),
  cost: Figure,
  tokens: z
    .object({
      input: Figure,
      output: Figure,
      reasoning: Figure,
      cache: z.object({ read: Figure, write: Figure }).optional(),
    })
    .optional(),
});
const OpencodeEvent = z.object({
  type: z.string(),
  part: Part.optional(),
  error: z
    .object({ name: z.string().optional(), data: z.object({ message: z.string().optional() }).optional() })
    .optional(),
});

export class OpencodeTranscript implements Transcript {
  #message: string | undefined;
  #failure: string | undefined;
  #usage = UNKNOWN_USAGE;

  read(given: unknown): string | undefined {
    const { type, part, error } = OpencodeEvent.safeParse(given).data ?? {};
    this.#message ??= "";
    if (type === "error") {
      this.#failure = `opencode ended with: ${error?.data?.message ?? error?.name ?? "no reason"}`;
      return this.#failure;
    }
    if (type === "step_finish" && part) {
      const { input, output, reasoning, cache } = part.tokens ?? {};
      // It gives a cost of 0 for a model whose prices it does not know.
      const step = {
        usd: part.cost || null,
        inputTokens: totalOf(input, cache?.read, cache?.write),
        outputTokens: totalOf(output, reasoning),
      };
      this.#usage = sumUsage([this.#usage, step]);
    }
    if (type === "tool_use" && part?.tool)
      return `${stepOf(part.tool, part.state?.input)}\n${toolOutputOf(part.state?.output ?? part.state?.error ?? "")}`;
    if (type !== "text") return undefined;
    this.#message = part?.text;
    return part?.text;
  }

  conclude(printed: ProcessResult): ReturnType<Transcript["conclude"]> {
    return {
      ...printed,
      exitCode: printed.exitCode || Number(!!this.#failure),
      stdout: paragraphs(this.#message ?? printed.stdout, this.#failure),
      endsOnStdout: !!this.#failure || printed.endsOnStdout,
      usage: this.#usage,
    };
  }
}
