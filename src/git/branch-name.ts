/** The branch names that git accepts, and the patterns of those that have a special meaning here. */
import { z } from "zod";
import { PATH_CHARACTERS_MAX } from "../limits.ts";

/** Matches the branches that hold agents' configuration. */
export const CONFIG_BRANCHES = "config/**";
/** Matches the branches that Branchyard creates for compactors. */
export const COMPACTOR_BRANCHES = `agents/compactor-${"[0-9a-f]".repeat(12)}`;

export function trainBranch(number: number): string {
  return `train/${number}`;
}

/** Returns the number in a name such as `train/7`. A person may have made a branch of such a name too. */
export function trainNumberOf(branch: string): number | undefined {
  return Number(/^train\/([1-9]\d{0,8})$/.exec(branch)?.[1]) || undefined;
}

/** The rules of `git check-ref-format` for what follows `refs/heads/`. Each pattern has the words for its fault. */
const FAULTS: readonly (readonly [RegExp, string])[] = [
  [/^$/, "is empty"],
  [/[^!-~\u0080-\uffff]/, "holds a space or a control character"],
  [/[~^:?*[\\]/, "holds one of ~ ^ : ? * [ \\"],
  [/\.\./, 'holds ".."'],
  [/@\{/, 'holds "@{"'],
  [/^\/|\/\/|\/$/, "has a slash at one end, or two in a row"],
  [/(^|\/)\./, "has a part that starts with a dot"],
  [/\.lock(\/|$)/, 'has a part that ends with ".lock"'],
  [/\.$/, "ends with a dot"],
];

export const BranchName = z
  .string()
  .max(PATH_CHARACTERS_MAX)
  .check((context) => {
    const fault = FAULTS.find(([pattern]) => pattern.test(context.value));
    if (!fault) return;
    const message = `is not a branch name that git accepts: it ${fault[1]}`;
    context.issues.push({ code: "custom", input: context.value, message });
  });
