/** Builds the notices that tell everyone when two branches that both got in have broken the base. */
import type { Report } from "../../analysis/report/schema.ts";
import type { Notice } from "../../chat/message.ts";
import { groupBy } from "../../util/collections.ts";

export const BROKEN_BASE = "broken_base";
const LISTED_MAX = 20;

/** Returns one notice for each commit in which breaks arose. Its key stays the same while any of them stands. */
export function noticesOfBrokenBase({ name, findings }: Report["base"]): Notice[] {
  return [...groupBy(findings, ({ commits }) => commits[commits.length - 1].sha)].map(([sha, group]) => {
    const lines = group.slice(0, LISTED_MAX).map(({ message, fix }) => `${message} ${fix.text}`);
    return {
      key: `${BROKEN_BASE} ${sha}`,
      kind: BROKEN_BASE,
      title: `${name} is broken by two changes that clash`,
      body: [...lines, `Push a fix to ${name}, or revert one of the two.`].join("\n"),
    };
  });
}
