/** Finds a repository's own packages where it has no `go.mod`, and so nothing says under which path it is imported. */
import { joinPath } from "../../../git/path.ts";
import type { ContentReader, FileTree, ImportConfig } from "../language.ts";

const PACKAGE_CLAUSE: ContentReader<ImportConfig & { readonly name?: string }> = {
  id: "go package",
  read: (text) => ({ dependencies: [], name: /^package[ \t]+(\w+)/m.exec(text)?.[1] }),
};

/** A repository's import path: a host, an owner and a name. Then comes a folder. */
const IMPORT_PATH =
  /^(?:gopkg\.in\/(?:[^/.]+\/)?|(?:github\.com|gitlab\.com|bitbucket\.org)\/[^/]+\/)([^/]+)\/?(.*)$/;

/**
 * Returns the folder that an import names, if the repository in its path is named after the package in `rootSources`,
 * which are the Go files at this repository's root.
 */
export function ownFolderOf(
  files: FileTree,
  specifier: string,
  rootSources: readonly string[],
): string | undefined {
  const [, repository, folder] = IMPORT_PATH.exec(specifier) ?? [];
  if (!repository || files.isFolder(joinPath("vendor", specifier))) return undefined;
  const word = repository
    .replace(/\.v\d+$|[-.]go$/, "")
    .replace(/\W/g, "")
    .toLowerCase();
  // The first file may be a generator, which is a package of its own.
  const names = rootSources.slice(0, 2).map((path) => files.config(path, PACKAGE_CLAUSE)?.name);
  return names.some((name) => name && word.endsWith(name)) ? folder : undefined;
}
