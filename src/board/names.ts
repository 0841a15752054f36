/** The names on a board: its stages, card numbers and people, and the branch and session that go with a card. */
import { compareText } from "../util/collections.ts";

export const STAGES = ["backlog", "to-do", "in-progress", "review", "done", "archive"] as const;

export type Stage = (typeof STAGES)[number];

/** The value of the `Status` field in each stage. */
export const STATUS_OF_STAGE: Readonly<Record<Stage, string>> = {
  backlog: "Backlog",
  "to-do": "To Do",
  "in-progress": "In Progress",
  review: "Review",
  done: "Done",
  archive: "Archived",
};

/** Returns `7` for `7`, `07` and `#007`, which are one number. */
export function plainNumber(written: string): string {
  return written.replace(/^#?0*(?=\d)/, "");
}

/** Orders plain numbers by value, however many digits they have. */
export function compareNumbers(a: string, b: string): number {
  return a.length - b.length || compareText(a, b);
}

export function taskBranch({ stem }: { readonly stem: string }): string {
  return `task/${refPart(stem)}`;
}

export function phaseBranch({ stem }: { readonly stem: string }): string {
  return `phase/${refPart(stem)}`;
}

/** Returns the id of the session that holds a card's plans. */
export function cardSession(card: string): string {
  return `card-${card}`;
}

/** Replaces what a file's name may hold and a branch's name may not, such as a space. */
function refPart(stem: string): string {
  return stem.replace(/(?:[\p{Cc}\p{Cs} ~^:?*[\\]|\.{2,}|@\{|\.(?=lock$|$))+/gu, "-");
}

/** Folds untrusted text onto one line, so that it is safe in a field, a log entry or a commit's subject. */
export function oneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .toWellFormed();
}

/** A spaced dash starts a note, which is no part of a field's value. */
export const NOTE = /(?:^|\s)(?:[\u2014\u2013]|--?)(?:\s|$)/;

/** A line of a phase's log: its time, and then its text. */
export const LOG_ENTRY = /^\s*[-*+]\s+(\d{4}-\d\d-\d\d \d\d:\d\d)\s+\u00b7\s+(.*\S)/;

/** Whether two names mean one person. Case, a leading `@` and a note after the name are ignored. */
export function samePerson(a: string, b: string): boolean {
  const [first, second] = [a, b].map((name) => oneLine(name).split(NOTE)[0].replace(/^@/, "").toLowerCase());
  return first === second;
}
