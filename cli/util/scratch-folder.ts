import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface ScratchFolder {
  readonly path: string;
  remove(): void;
}

const live = new Set<ScratchFolder>();

// The removal is synchronous, because nothing asynchronous runs once the process is exiting.
process.on("exit", () => {
  for (const folder of live) folder.remove();
});

/** Makes a temporary folder, which is removed when the process exits, at the latest. */
export function scratchFolder(purpose: string): ScratchFolder {
  const folder: ScratchFolder = {
    path: mkdtempSync(join(tmpdir(), `branchyard-${purpose}-`)),
    remove() {
      live.delete(folder);
      rmSync(folder.path, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  live.add(folder);
  return folder;
}
