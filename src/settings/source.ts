import type { Source } from "../portfolio/question.ts";
import { forgeKind, type Settings } from "./schema.ts";

/** What the mirror needs to know. `settings` holds its secrets in the clear. */
export function sourceOf(repository: string, settings: Settings): Source {
  const { url, token, base, branches, board } = settings;
  return {
    repository,
    url,
    token,
    forge: forgeKind(settings),
    base,
    ...branches,
    boardBranch: board.branch,
    boardDir: board.dir,
    forgeApi: settings.forge.api,
  };
}
