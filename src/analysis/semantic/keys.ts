/**
 * The keys of assertions, which name what a branch changes or uses. Both sides of a finding record the same
 * key.
 */
import { spelled } from "../../symbols/facts.ts";
import type { Numbered } from "../../symbols/sequence.ts";

export function fileKey(path: string): string {
  return `file:${path}`;
}

export function symbolKey(path: string, name: string): string {
  return `symbol:${path}#${spelled(name)}`;
}

export function packageKey(manifest: string, name: string): string {
  return `package:${manifest}#${name}`;
}

export function sequenceKey({ folder, number }: Numbered): string {
  return `sequence:${folder}#${number}`;
}
