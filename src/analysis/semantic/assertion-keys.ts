/**
 * The keys of assertions, which name what a branch changes or uses. Both sides of a finding record the same
 * key.
 */
import { basename, dirname } from "../../git/path.ts";

import { dottedName } from "../../symbols/reference.ts";

export function fileKey(path: string): string {
  return `file:${path}`;
}

export function symbolKey(path: string, name: string): string {
  return `symbol:${path}#${dottedName(name)}`;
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

/** Stands for the files in folders of one name, which are one package in Java. No assertion has this key. */
export function neighboursKey(path: string): string {
  return `neighbours:${basename(dirname(path))}`;
}

/** Stands for there being no file or folder at a path, with any extension. No assertion has this key. */
export function absenceKey(path: string): string {
  return `absent:${path.replace(/(?<=[^/])\.[^/]*$/, "")}`;
}

/** Stands for the set of manifests and their like in a folder, and in the folders right below it. No assertion has this key. */
export function configsKey(folder: string): string {
  return `configs:${folder}`;
}
