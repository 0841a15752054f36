/** How the events of `codex exec --json` are read. Codex reports tokens, and no cost. */

import { existsSync, readFileSync } from "node:fs";
import { z } from "zod";
import { sumUsage, UNKNOWN_USAGE } from "../../src/runs/usage.ts";
import { paragraphs } from "../../src/util/markdown.ts";
import type { ProcessResult } from "./process.ts";
import type { Transcript } from "./transcript.ts";
import { Figure, stepOf, toolOutputOf, totalOf } from "./transcript.ts";

const Item = z.object({
  type: z.string(),
  text: z.string().optional(),
  command: z.string().optional(),
  aggregated_output: z.string().optional(),
  changes: z.array(z.object({ path: z.string() })).optional(),
});
const CodexEvent = z.object({
  type: z.string(),
  item: Item.optional(),
  usage: z.object({ input_tokens: Figure, output_tokens: Figure }).optional(),
  error: z.object({ message: z.string() }).optional(),
  message: z.string().optional(),
});

export class CodexTranscript implements Transcript {
  #message: string | undefined;
  #failure: string | undefined;
  #usage = UNKNOWN_USAGE;

  constructor(private readonly messageFile: string) {}

  read(given: unknown): string | undefined {
    const { type, item, usage, error, message } = CodexEvent.safeParse(given).data ?? {};
    this.#message ??= "";
    if (usage) {
      const turn = {
        usd: null,
        inputTokens: totalOf(usage.input_tokens),
        outputTokens: totalOf(usage.output_tokens),
      };
      this.#usage = sumUsage([this.#usage, turn]);
    }
    if (type === "turn.failed") this.#failure = `Codex ended with: ${error?.message ?? "no reason"}`;
    if (type === "item.started" && item?.command) return stepOf("shell", item);
    if (type !== "item.completed" || !item) return error?.message ?? message;
    if (item.type === "agent_message") this.#message = item.text;
    if (item.changes) return item.changes.map((change) => stepOf("edit", change)).join("\n");
    return item.aggregated_output ? toolOutputOf(item.aggregated_output) : item.text;
  }

  conclude(printed: ProcessResult): ReturnType<Transcript["conclude"]> {
    const message = existsSync(this.messageFile) ? readFileSync(this.messageFile, "utf8") : this.#message;
    return {
      ...printed,
      exitCode: printed.exitCode || Number(!!this.#failure),
      stdout: paragraphs(message ?? printed.stdout, this.#failure),
      endsOnStdout: !!this.#failure || printed.endsOnStdout,
      usage: this.#usage,
    };
  }
}
