/** The state of one path during a merge, and the names of a merge's three versions. */
import type { Oid } from "../object.ts";
import { joinPath } from "../path.ts";
import type { TreeEntry } from "../tree.ts";

export const BASE = 0;
export const OURS = 1;
export const THEIRS = 2;

export type OursOrTheirs = typeof OURS | typeof THEIRS;
export const SIDES: readonly OursOrTheirs[] = [OURS, THEIRS];

/** A value for each of `BASE`, `OURS` and `THEIRS`. */
export type ThreeWay<Value> = [Value, Value, Value];

export function opposite(side: OursOrTheirs): OursOrTheirs {
  return side === OURS ? THEIRS : OURS;
}

export function three<Value, Result>(
  values: Readonly<ThreeWay<Value>>,
  map: (value: Value) => Result,
): ThreeWay<Result> {
  return [map(values[BASE]), map(values[OURS]), map(values[THEIRS])];
}

/** One path of a merge. It can be a file in some of the three trees and a folder in others. */
export class PathNode {
  readonly path: string;
  readonly files: ThreeWay<TreeEntry | undefined> = [undefined, undefined, undefined];
  readonly folders: ThreeWay<Oid | undefined> = [undefined, undefined, undefined];
  /** Where each version of the file stood before renames brought it here. */
  readonly origins: ThreeWay<string>;
  /** The entries that differ between the trees, once this folder has been opened. */
  children?: Map<string, PathNode>;
  /** Set for a folder that only one side changed, and whose files are only listed. Until it is opened, it is that side's tree. */
  listed?: { readonly tree: Oid | undefined; readonly open: () => void };
  /** What each tree has here, before any rename is followed. It is unset for a path that the walk has not met. */
  entries?: Readonly<ThreeWay<TreeEntry | undefined>>;
  /** The side whose file wins without a merge, because the other agrees with it or with the base. */
  winner?: OursOrTheirs;
  /** Set when nothing is left to decide at this path. `entry` may be a whole folder. */
  settled?: { readonly entry: TreeEntry | undefined };
  /** Whether the path itself is in conflict, however its content merges. */
  disputed = false;

  constructor(
    readonly name: string,
    parent?: PathNode,
  ) {
    this.path = parent ? joinPath(parent.path, name) : name;
    this.origins = [this.path, this.path, this.path];
    if (parent) {
      parent.children ??= new Map();
      parent.children.set(name, this);
    }
  }

  get hasFile(): boolean {
    return this.files.some(Boolean);
  }

  get hasFolder(): boolean {
    return this.folders.some(Boolean);
  }
}
