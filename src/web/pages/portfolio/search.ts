import { titleOf } from "../../../analysis/next/groups.ts";
import type { Report, ReportBranch } from "../../../analysis/report/schema.ts";

/**
 * Returns the names that a search finds, of compared and omitted branches alike. A whole name finds only itself, and
 * `#123` only that pull request. Other text is looked for in names, titles and authors.
 */
export function namesFound({ branches, omitted }: Report, search: string): Set<string> {
  const names = [...branches, ...omitted].map(({ name }) => name);
  if (names.includes(search)) return new Set([search]);
  const [, sign, digits] = /^([#!]?)(\d+)$/.exec(search) ?? [];
  const isNamedAsPull = (name: string): boolean =>
    digits !== undefined && new RegExp(`(^(pr|pull)/|#)${digits}$`).test(name);
  const holds = (text: string): boolean => !sign && text.toLowerCase().includes(search.toLowerCase());
  const matches = (branch: ReportBranch): boolean => {
    const { title, author } = titleOf(branch);
    return branch.pullRequests.includes(Number(digits)) || holds(title) || holds(author);
  };
  return new Set([
    ...names.filter((name) => holds(name) || isNamedAsPull(name)),
    ...branches.filter(matches).map(({ name }) => name),
  ]);
}
