/** Finds and reads the packages of a workspace. */
import { mapAll } from "../../git/errors.ts";
import { joinPath } from "../../git/path.ts";
import type { ContentReader } from "../languages/language.ts";
import type { SourceTree } from "../source-tree.ts";
import type { LockMember } from "./lock-format.ts";

/** Returns the folders, from `root`, that these globs name. A glob that starts with `!` leaves folders out. */
export function foldersMatching(files: SourceTree, root: string, globs: readonly string[]): string[] {
  const expand = (folder: string, [first, ...rest]: readonly string[]): string[] => {
    if (first === undefined) return [folder];
    if (first === "" || first === ".") return expand(folder, rest);
    const parts = first.split(/\*+/);
    const fits = new RegExp(`^${parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*")}$`);
    const children = files
      .list(joinPath(root, folder))
      .folders.filter((name) => name === first || (fits.test(name) && !/^(\.|node_modules$)/.test(name)))
      .map((name) => joinPath(folder, name));
    if (first !== "**") return children.flatMap((child) => expand(child, rest));
    return [...expand(folder, rest), ...children.flatMap((child) => expand(child, [first, ...rest]))];
  };
  const matches = (excluding: boolean): string[] =>
    globs
      .filter((glob) => glob.startsWith("!") === excluding)
      .flatMap((glob) =>
        expand(
          "",
          glob
            .slice(Number(excluding))
            .replace(/(\*\*\/)+/g, "**/")
            .split("/"),
        ),
      );
  const excluded = new Set(matches(true));
  return [...new Set(matches(false))].filter((folder) => !excluded.has(folder));
}

/** Reads the manifest called `name` in each folder that has one. Returns `undefined` if one cannot be read. */
export function readMembers<Manifest>(
  files: SourceTree,
  root: string,
  folders: readonly string[],
  name: string,
  reader: ContentReader<Manifest>,
): LockMember<Manifest>[] | undefined {
  const read = mapAll(new Set(folders), (folder) => {
    const path = joinPath(root, joinPath(folder, name));
    return { folder, path, manifest: files.read(path, reader) };
  });
  if (read.some(({ manifest }) => manifest === null)) return undefined;
  return read.flatMap(({ manifest, ...rest }) => (manifest ? { ...rest, manifest } : []));
}
