import type { GitObject, ObjectType } from "../../src/git/object.ts";
import { Objects } from "../../src/git/objects.ts";
import type { Git } from "./git.ts";

/** Loads all of a repository's objects into memory, for running the engine without a mirror. */
export function loadObjects(git: Git): Objects {
  const dump = git.bytes(["cat-file", "--batch", "--batch-all-objects", "--unordered"]);
  const all = new Map<string, GitObject>();
  for (let at = 0; at < dump.length; ) {
    const start = dump.indexOf("\n", at) + 1;
    const [oid, type, size] = dump.toString("latin1", at, start - 1).split(" ");
    all.set(oid, {
      type: type as ObjectType,
      bytes: new Uint8Array(dump.buffer, dump.byteOffset + start, Number(size)),
    });
    at = start + Number(size) + 1;
  }
  return new Objects({ has: (oid) => all.has(oid), read: (oid) => all.get(oid) });
}
