/** The longer texts of a phase: an agent's prompt, and the pull requests. */

import { oneLine } from "../../board/names.ts";
import type { Check, Proposal } from "../../forge/forge.ts";
import type { CardRun } from "../../runs/run.ts";
import { codeSpan, ticksAround } from "../../util/wording.ts";
import type { Member } from "./git-state.ts";
import type { Plan } from "./ports.ts";
import type { PhaseSnapshot } from "./snapshot.ts";

/** GitHub refuses a body of more than 65,536 characters. */
const BODY_CHARACTERS_MAX = 60_000;
const TITLE_CHARACTERS_MAX = 200;
const CHECKS_LISTED_MAX = 20;

const VERDICT_WORDS: Readonly<Record<Plan["verdict"], string>> = {
  approved: "approved this plan. Follow it, and say in your report where you could not:",
  rejected: "rejected this plan. Write a better one:",
  abandoned: "abandoned this plan. Start afresh:",
};

/** `plan` is the last that a person has answered. */
export function promptFor(
  snapshot: PhaseSnapshot,
  member: Member,
  run: CardRun,
  text: string,
  plan?: Plan,
): string {
  const failure = snapshot.history.halts.findLast(({ at }) => at === member.card.number)?.why;
  return paragraphs(
    run.kind === "plan" ? planOrders(snapshot, member) : workOrders(snapshot, member, run),
    "If the card cannot be done as it is written, change nothing, and answer with a line that starts with NOT READY: and gives the reason.",
    failure && `An earlier run of this card halted the phase, because ${failure}`,
    plan && paragraphs(`${plan.actor} ${VERDICT_WORDS[plan.verdict]}`, fenced(plan.text)),
    plan?.comment && paragraphs("Their comment:", fenced(plan.comment)),
    `The card, ${member.card.path}:`,
    fenced(text.replace(/^\ufeff/, "")),
  );
}

function workOrders(
  { card, branch, boardDir }: PhaseSnapshot,
  member: Member,
  { conflict }: CardRun,
): string {
  return paragraphs(
    `You are working on card ${member.card.number} of phase ${card.number}, "${card.title}". The branch ${member.branch} is checked out, and your work will be merged into ${branch}.`,
    `This is one turn, and nobody can answer a question. Do what the card asks, run the project's checks if you can, and stay on this branch. What you leave in the folder is committed and pushed for you. Change nothing under ${boardDir}/, since the cards are moved for you.`,
    "End with a short report for a reviewer: what you changed, how you checked it, and what you left undone.",
    conflict &&
      `This branch holds earlier work, and merging ${branch} into it ${conflict}. First merge origin/${branch}, and resolve that.`,
  );
}

function planOrders({ card }: PhaseSnapshot, member: Member): string {
  return paragraphs(
    `You are planning card ${member.card.number} of phase ${card.number}, "${card.title}". The branch ${member.branch} is checked out. A person must approve your plan before any work starts, so only read: change, commit and push nothing.`,
    "This is one turn, and nobody can answer a question. Your final message is the plan, whole and with nothing else: what you would change, in which files, how you would check it, and what you are unsure of.",
  );
}

export function memberProposal({ card, branch }: PhaseSnapshot, member: Member, run: CardRun): Proposal {
  const body = paragraphs(
    `Card ${member.card.number} of phase ${card.number}. Branchyard merges it once its checks pass.`,
    run.output && fenced(run.output),
  );
  return { head: member.branch, base: branch, title: titleOf("Card", member), body };
}

export interface Delivered extends Member {
  readonly text: string;
  /** Unset when they could not be read. */
  readonly checks?: readonly Check[];
}

/** Cards' words stand in code, where they can mention nobody and close no issue. */
export function phaseProposal(snapshot: PhaseSnapshot, members: readonly Delivered[]): Proposal {
  const room = Math.floor(BODY_CHARACTERS_MAX / Math.max(1, members.length));
  const entries = members.map((member) => {
    const head = paragraphs(
      `### ${member.card.number} — ${code(member.card.title.slice(0, TITLE_CHARACTERS_MAX))}`,
      `Checks: ${checksOf(member)}`,
    );
    const report = lastReport(member.text);
    const left = room - head.length - 100;
    return paragraphs(
      head,
      report && left > 0 && fenced(report.length > left ? `${report.slice(0, left)}…` : report),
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

function checksOf({ tip, checks }: Delivered): string {
  if (!tip) return "not known, since it has no branch";
  if (!checks) return "they could not be read";
  const listed = checks.slice(0, CHECKS_LISTED_MAX).map(({ name, state }) => `${code(name)} ${state}`);
  return (
    listed.join(", ") +
      (checks.length > listed.length ? `, and ${checks.length - listed.length} more` : "") || "unchecked"
  );
}

function lastReport(text: string): string | undefined {
  const quote = [...text.matchAll(/^<!-- run \w+ -->\s*((?:>.*\r?\n?)+)/gm)].at(-1)?.[1];
  return quote?.replace(/^> ?|\r/gm, "").trim();
}

/** A zero-width space keeps it from mentioning anyone, and as a squashed commit's subject from closing an issue. */
function titleOf(what: string, { card }: Pick<Member, "card">): string {
  return oneLine(
    `${what} ${card.number}: ${card.title || card.stem}`
      .replace(/[@#]/g, "$&\u200b")
      .slice(0, TITLE_CHARACTERS_MAX),
  );
}

function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function fenced(text: string): string {
  const fence = ticksAround(text, 3);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

function code(text: string): string {
  return codeSpan(oneLine(text));
}
