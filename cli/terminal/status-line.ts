import type { Progress } from "../../src/jobs/work.ts";
import { MIB } from "../../src/limits.ts";
import { visible } from "./output.ts";

/** Shows progress on standard error: one rewritten line on a terminal, and otherwise a line for each stage. */
export class StatusLine {
  #stage = "";

  show(text: string, stage = text): void {
    if (process.stderr.isTTY)
      process.stderr.write(`\r\x1b[K${visible(text).slice(0, (process.stderr.columns || 80) - 1)}`);
    else if (stage !== this.#stage) process.stderr.write(`${visible(text)}\n`);
    this.#stage = stage;
  }

  showProgress({ stage, done, total }: Progress): void {
    const amount =
      stage === "fetching" ? `${(done / MIB).toFixed(1)} MiB` : total > 0 ? `${done} of ${total}` : "";
    this.show(`${stage[0].toUpperCase()}${stage.slice(1)}… ${amount}`.trim(), stage);
  }

  /** Shows the progress that `work` reports, until it ends. */
  during<Result>(
    work: (options: { onProgress(progress: Progress): void }) => Promise<Result>,
  ): Promise<Result> {
    return work({ onProgress: (progress) => this.showProgress(progress) }).finally(() => this.clear());
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  }
}
