/** The words that the Markdown report and the terminal share. */
import type { Report, ReportBranch, ReportPair } from "./schema.ts";

const LANDED_BY = {
  ancestry: "the base contains its commits",
  "same-tree": "merging it changes nothing",
  "patch-id": "a commit of the base has its patch",
} as const;

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

export function howLanded({ landed }: ReportBranch): string {
  return landed ? LANDED_BY[landed.by] : "";
}

export function isConflict({ classification }: ReportPair): boolean {
  return classification === "textual_conflict" || classification === "semantic_conflict";
}

/** The branches that conflict with the base and have not landed. */
export function atOddsWithBase({ branches }: Report): ReportBranch[] {
  return branches.filter(
    ({ landed, baseConflicts, findings }) => !landed && baseConflicts.length + findings.length > 0,
  );
}

/** Such as `12 branches: 5 can land, 4 held, 3 landed`. */
export function headline({ branches, order, omitted }: Report): string {
  const parts = [
    [order.land.length, "can land"],
    [order.held.length, "held"],
    [branches.filter(({ landed }) => landed).length, "landed"],
    [omitted.length, "more omitted"],
  ].filter(([number]) => number !== 0);
  const total = count(branches.length, "branch", "branches");
  return parts.length > 0 ? `${total}: ${parts.map((part) => part.join(" ")).join(", ")}` : total;
}

/** Control characters, line ends among them, are written as escapes. */
export function printable(value: string): string {
  return value.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
