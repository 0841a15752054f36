import { isObject } from "./fields.ts";

/** JSON Merge Patch (RFC 7396), except that a `null` stays in place: the settings schema reads it as unset. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isObject(target) || !isObject(patch)) return patch;
  const patched = Object.entries(patch).map(([key, value]) => [key, mergePatch(target[key], value)]);
  return { ...target, ...Object.fromEntries(patched) };
}
