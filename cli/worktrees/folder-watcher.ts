/** Watches each folder under a root by itself, so that what git ignores, such as `node_modules`, costs nothing. */
import { type FSWatcher, readdirSync, statSync, watch } from "node:fs";
import { join } from "node:path";

export class FolderWatcher {
  readonly #watchers = new Map<string, FSWatcher>();
  /** Whether a folder may have come or gone since the last walk. */
  #isOutdated = true;
  /** False once the system has refused a watch. Changes may then go unnoticed. */
  isWhole = true;

  /** `skipped` returns the test for the paths, from the root, that are neither entered nor reported. */
  constructor(
    private readonly root: string,
    private readonly skipped: () => (path: string) => boolean,
    private readonly onChange: () => void,
  ) {}

  /** Call this before reading the files, so that nothing that changes after the reading is missed. */
  update(): void {
    if (!this.#isOutdated) return;
    this.#isOutdated = false;
    const isSkipped = this.skipped();
    const folders = new Set([""]);
    for (const folder of folders) {
      try {
        if (!this.#watchers.has(folder)) this.#watch(folder, isSkipped);
        for (const entry of readdirSync(join(this.root, folder), { withFileTypes: true }))
          if (entry.isDirectory() && !isSkipped(join(folder, entry.name)))
            folders.add(join(folder, entry.name));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOENT") this.isWhole = false;
      }
    }
    for (const folder of this.#watchers.keys()) if (!folders.has(folder)) this.#drop(folder);
  }

  close(): void {
    for (const folder of this.#watchers.keys()) this.#drop(folder);
  }

  #watch(folder: string, isSkipped: (path: string) => boolean): void {
    const watcher = watch(join(this.root, folder), (event, name) => {
      const path = join(folder, name ?? "");
      if (name === ".gitignore") this.close();
      else if (name && isSkipped(path)) return;
      // A folder that was made anew under an old name needs a new watch, and so do those in it.
      const isFolder =
        event === "rename" &&
        (this.#watchers.has(path) ||
          statSync(join(this.root, path), { throwIfNoEntry: false })?.isDirectory());
      if (isFolder)
        for (const other of this.#watchers.keys()) if (`${other}/`.startsWith(`${path}/`)) this.#drop(other);
      this.#isOutdated ||= !!isFolder || name === ".gitignore";
      this.onChange();
    });
    this.#watchers.set(
      folder,
      watcher.on("error", () => {
        this.isWhole = false;
      }),
    );
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }
}
