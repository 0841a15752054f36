import { FastImportStream } from "../git/fast-import.ts";
import { git } from "../git/run.ts";
import { scratchFolder } from "../util/scratch-folder.ts";
import { DEMO_COMMITS } from "./shop.ts";

/** Fixed, so that the demo's commit ids are the same everywhere. */
const FIRST_TIME = Date.UTC(2026, 0, 5, 9) / 1000;

/** Makes the demo's bare repository in a temporary folder, and returns its path. */
export function createDemo(): string {
  const stream = new FastImportStream();
  const tips = new Map<string, { mark: string; texts: ReadonlyMap<string, string> }>();
  for (const [index, { branch, from = branch, message, edits }] of DEMO_COMMITS.entries()) {
    const parent = tips.get(from);
    const texts = new Map(parent?.texts);
    for (const [path, edit] of Object.entries(edits)) {
      texts.set(path, typeof edit === "string" ? edit : (texts.get(path) ?? "").replaceAll(...edit));
    }
    const files = [...texts].map(([path, content]) => [path, { mode: "100644", content }] as const);
    const mark = stream.commit({
      branch,
      message,
      parents: parent ? [parent.mark] : [],
      time: FIRST_TIME + 3600 * index,
      files,
    });
    tips.set(branch, { mark, texts });
  }
  const { path } = scratchFolder("demo");
  git(path, ["init", "--quiet", "--bare"], { env: { GIT_DEFAULT_HASH: "sha1" } });
  git(path, ["symbolic-ref", "HEAD", "refs/heads/main"]);
  git(path, ["fast-import", "--quiet"], { input: stream.bytes });
  return path;
}
