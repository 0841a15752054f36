/**
 * The keys of assertions, which name what a branch changes or uses. Both sides of a finding record the same
 * key.
 */

import { displayName } from "../../symbols/reference.ts";

export function fileKey(path: string): string {
  return `file:${path}`;
}

export function symbolKey(path: string, name: string): string {
  return `symbol:${path}#${displayName(name)}`;
}

export function packageKey(manifest: string, name: string): string {
  return `package:${manifest}#${name}`;
}

export function sequenceKey(folder: string, number: string): string {
  return `sequence:${folder}#${number}`;
}

/** Stands for the locals and imports of a file. No assertion has this key. */
export function localsKey(path: string): string {
  return `local:${path}`;
}
