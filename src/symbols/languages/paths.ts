/** Path helpers for resolving imports. */
import { foldersAbove } from "../../git/path.ts";

/** Follows a relative path from a folder. Returns `undefined` when it leaves the repository. */
export function followPath(folder: string, relative: string): string | undefined {
  const names = folder ? folder.split("/") : [];
  for (const name of relative.split("/")) {
    if (name === "..") {
      if (names.pop() === undefined) return undefined;
    } else if (name && name !== ".") names.push(name);
  }
  return names.join("/");
}

/** Returns the folders that hold `path`, nearest first, ending with the root. */
export function enclosingFolders(path: string): string[] {
  return [...foldersAbove(path), ""];
}

/** Returns what follows the last dot of a file's name, in lower case. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") ? path.slice(dot + 1).toLowerCase() : "";
}
