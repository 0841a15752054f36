/** Finds the packages of a monorepo. */
import { joinPath } from "../../../git/path.ts";
import type { FileTree } from "../language.ts";
import { PACKAGE_JSON, PNPM_WORKSPACE } from "./configs.ts";

/** How many folders `**` may stand for. */
const GLOB_DEPTH_MAX = 3;

/** Returns the folder of the package called `name`, among the workspaces that the folder `root` lists. */
export function findWorkspace(files: FileTree, root: string, name: string): string | undefined {
  const globs = [
    ...(files.config(joinPath(root, "package.json"), PACKAGE_JSON)?.workspaces ?? []),
    ...(files.config(joinPath(root, "pnpm-workspace.yaml"), PNPM_WORKSPACE)?.workspaces ?? []),
  ];
  const expandAll = (list: string[]) => list.flatMap((glob) => expand(files, root, glob.split("/"), 0));
  const excluded = new Set(expandAll(globs.filter((glob) => glob[0] === "!").map((glob) => glob.slice(1))));
  const folders = expandAll(globs.filter((glob) => glob[0] !== "!")).filter(
    (folder) => !excluded.has(folder),
  );
  files.prefetch(folders.map((folder) => joinPath(folder, "package.json")));
  return folders.find(
    (folder) => files.config(joinPath(folder, "package.json"), PACKAGE_JSON)?.name === name,
  );
}

function expand(files: FileTree, folder: string, glob: readonly string[], depth: number): string[] {
  const [first, ...rest] = glob;
  if (first === undefined) return [folder];
  if (first === "" || first === ".") return expand(files, folder, rest, depth);
  const children = files.list(folder).folders.filter((name) => name !== "node_modules");
  if (first === "**") {
    const deeper = depth < GLOB_DEPTH_MAX ? children : [];
    return [
      ...expand(files, folder, rest, depth),
      ...deeper.flatMap((name) => expand(files, joinPath(folder, name), glob, depth + 1)),
    ];
  }
  const [prefix, suffix] = first.split("*");
  return children
    .filter((name) =>
      suffix === undefined ? name === first : name.startsWith(prefix) && name.endsWith(suffix),
    )
    .flatMap((name) => expand(files, joinPath(folder, name), rest, depth));
}
