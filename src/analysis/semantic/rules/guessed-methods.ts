/** Checks a fault of a method that a language's own `judge` has looked up by its name alone. */

import { mapAll } from "../../../git/errors.ts";
import { BRANCH_FILES_MAX } from "../../../limits.ts";
import type { Use } from "../../../symbols/facts.ts";
import { judgeUse } from "../../../symbols/judge-use.ts";
import { sourceAt } from "../../../symbols/languages/registry.ts";
import { NameResolver } from "../../../symbols/name-resolver.ts";
import { lastMember } from "../../../symbols/reference.ts";
import type { UseVerdict } from "../../../symbols/verdict.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";

/**
 * Whether the call that the side `user` brings to `path` is sure to mean the method that `before` found. It is not
 * when something hidden may now give the method's type that name, and not when the other side has such a failing call
 * itself, which shows that a dependency has a method of that name.
 */
export function isGuessSafe(
  trees: MergeTrees,
  user: SideName,
  path: string,
  use: Use,
  before: UseVerdict,
): boolean {
  const method = lastMember(use.name);
  if (!method || before.target.is !== "declared") return false;
  // What cannot be read here only keeps this rule silent, so it must not make the evidence unknown.
  const [merged, own, other] = [trees.merged, trees[user], trees[opposite(user)]].map(
    ({ files }) => new NameResolver(files.fork()),
  );
  const language = sourceAt(path)?.language;
  const isHidden = before.hops.some((hop) => {
    if (lastMember(hop.name) !== method || !merged.files.isFile(hop.path)) return false;
    const call = { name: hop.name, call: use.call, sites: [] };
    const after = judgeUse(merged, hop.path, call);
    if (after.fault?.is !== "doubtful") return after.target.is === "opaque";
    const sides = { own: own.files, other: other.files };
    return !language?.confirm?.(sides, hop.path, call, judgeUse(own, hop.path, call), after);
  });
  const all = other.files.allFiles().filter((file) => sourceAt(file)?.language === language);
  if (isHidden || all.length > BRANCH_FILES_MAX) return false;
  return !mapAll(all, (file) => {
    const facts = other.files.mentions(file, `.${method}`) ? other.files.wholeFacts(file) : undefined;
    const calls = facts?.uses.filter(({ name, call }) => call && lastMember(name) === method) ?? [];
    return facts === null || calls.some((call) => judgeUse(other, file, call).fault);
  }).includes(true);
}
