/** The titles and bodies of a phase's pull requests: one for each member, and one for the whole phase. */

import { oneLine } from "../../board/names.ts";
import type { Check, NewPull } from "../../forge/forge.ts";
import type { CardRun } from "../../runs/run.ts";
import { fenced, paragraphs } from "../../util/markdown.ts";
import { codeSpan } from "../../util/wording.ts";
import type { Member } from "./git-state.ts";
import type { MemberStatus } from "./members.ts";
import type { PhaseSnapshot } from "./snapshot.ts";

/** GitHub refuses a body of more than 65,536 characters. */
const BODY_CHARACTERS_MAX = 60_000;
const TITLE_CHARACTERS_MAX = 200;
const CHECKS_LISTED_MAX = 20;
const REPAIRS_LISTED_MAX = 40;

export function memberProposal(
  { card, branch, isAlone }: PhaseSnapshot,
  member: Member,
  run: CardRun,
): NewPull {
  const body = paragraphs(
    isAlone
      ? `Card ${card.number}. When this is merged, the card moves to done.`
      : `Card ${member.card.number} of phase ${card.number}. Branchyard merges it once its checks pass.`,
    isAlone && closing(member),
    run.output && fenced(run.output),
  );
  return { head: member.branch, base: branch, title: titleOf("Card", member), body };
}

type MergedMember = MemberStatus & {
  /** The text of the member's card. */
  readonly text: string;
  /** Its checks, as `describeChecks` words them. Unset if it has no branch. */
  readonly checks?: string;
};

/** Text from cards is set as code, where it cannot mention anyone or close an issue. */
export function phaseProposal(snapshot: PhaseSnapshot, members: readonly MergedMember[]): NewPull {
  const roomPerCard = Math.floor(BODY_CHARACTERS_MAX / Math.max(1, members.length));
  const entries = members.map((member) => {
    const head = paragraphs(
      `### ${member.card.number} — ${code(member.card.title.slice(0, TITLE_CHARACTERS_MAX))}`,
      member.case === "skipped"
        ? `Skipped: ${member.why}.`
        : `Checks: ${member.checks ?? "not known, since it has no branch"}`,
      member.case !== "skipped" && closing(member),
      repairsOf(snapshot, member),
    );
    const report = lastReport(member.text);
    const roomForReport = roomPerCard - head.length - 100;
    return paragraphs(
      head,
      report &&
        roomForReport > 0 &&
        fenced(report.length > roomForReport ? `${report.slice(0, roomForReport)}…` : report),
    );
  });
  let length = 0;
  const fitting = entries.filter((text) => {
    length += text.length + 2;
    return length <= BODY_CHARACTERS_MAX;
  });
  const body = paragraphs(
    `Phase ${snapshot.card.number}, from ${code(snapshot.card.path)}. When this is merged, its cards move to done.`,
    "## Cards in this phase",
    ...fitting,
    fitting.length < entries.length && `The phase's card lists ${entries.length - fitting.length} more.`,
  );
  return {
    head: snapshot.branch,
    base: snapshot.base.name,
    title: titleOf("Phase", snapshot),
    body: body.toWellFormed(),
  };
}

function closing({ card: { closes } }: Member): string | undefined {
  return closes ? `Closes #${closes}` : undefined;
}

/** Lists the member's repairs from the phase's log, of all the runs of the phase. */
function repairsOf({ card: phase }: PhaseSnapshot, { card }: Member): string {
  const prefix = `${card.number} repair `;
  return (phase.phase?.log ?? [])
    .filter(({ text }) => text.startsWith(prefix))
    .slice(-REPAIRS_LISTED_MAX)
    .map(({ text }) => {
      const [deed, ...words] = text.slice(prefix.length).split(" — ");
      const line = `Repair ${deed.replace(/[^\w ]/g, "")}:`;
      return `- ${deed.endsWith("needs a look") ? `**${line}**` : line} ${code(words.join(" — "))}`;
    })
    .join("\n");
}

export function describeChecks(checks: readonly Check[]): string {
  const listed = checks.slice(0, CHECKS_LISTED_MAX).map(({ name, state }) => `${code(name)} ${state}`);
  return (
    listed.join(", ") +
      (checks.length > listed.length ? `, and ${checks.length - listed.length} more` : "") || "unchecked"
  );
}

/** Returns the newest work report on a card, without the marks that quote it. */
function lastReport(text: string): string | undefined {
  const quote = [...text.matchAll(/^<!-- run \w+ -->\s*((?:>.*\r?\n?)+)/gm)].at(-1)?.[1];
  return quote?.replace(/^> ?|\r/gm, "").trim();
}

/**
 * A zero-width space after `@` and `#` keeps the title from mentioning anyone, and from closing an issue when it
 * becomes the subject of a squashed commit.
 */
function titleOf(noun: string, { card }: Pick<Member, "card">): string {
  return oneLine(
    `${noun} ${card.number}: ${card.title || card.stem}`
      .replace(/[@#]/g, "$&\u200b")
      .slice(0, TITLE_CHARACTERS_MAX),
  );
}

function code(text: string): string {
  return codeSpan(oneLine(text));
}
