import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Scratch {
  readonly path: string;
  remove(): void;
}

const live = new Set<Scratch>();

// Synchronous, because a signal ends the process with no time for anything else.
process.on("exit", () => {
  for (const folder of live) folder.remove();
});

/** A temporary folder that goes when the process ends, at the latest. */
export function scratchFolder(purpose: string): Scratch {
  const folder: Scratch = {
    path: mkdtempSync(join(tmpdir(), `branchyard-${purpose}-`)),
    remove() {
      live.delete(folder);
      rmSync(folder.path, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  live.add(folder);
  return folder;
}
