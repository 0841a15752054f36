/** Reads an agent's final message. */
import { REPORT_CHARACTERS_MAX } from "../limits.ts";

const QUOTE_CHARACTERS_MAX = 300;
/** A runner's own last line has to hold a cause, its remedy and the place where the work is kept. */
const LAST_LINE_CHARACTERS_MAX = 500;
const NOT_READY = /^[ \t]*\**NOT READY\**:\**\s*(.*)/m;
/** The sentences with which Branchyard's runner follows the cause of a failure: a remedy, and where the work is. */
const RUNNER_ADVICE =
  /(?<=\.) (?:The work is kept in|Give the runner's|Set commit\.gpgSign|Have --setup|Take that out of the branch's|Allow that with --|Install it, and put it on PATH)[^"\r\n]*/g;

export interface RunOutput {
  /** As much of the message as goes on a card: its start, and always its last line. */
  readonly output: string;
  readonly lastLine: string;
  /** The reason after `NOT READY:`, if the agent declined the work. */
  readonly declined?: string;
}

export function readOutput(message: string): RunOutput {
  const text = message.trim();
  const notReady = NOT_READY.exec(text);
  // A progress bar ends its lines with a carriage return alone.
  const lastStart = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
  const lastLine = truncate(
    text.slice(lastStart).trim(),
    LAST_LINE_CHARACTERS_MAX,
    LAST_LINE_CHARACTERS_MAX / 2,
  );
  return {
    output: truncate(text, REPORT_CHARACTERS_MAX, lastStart > 0 ? lastLine.length + 1 : 0),
    lastLine,
    declined: notReady
      ? truncate(notReady[1].trim(), QUOTE_CHARACTERS_MAX) || "it gave no reason"
      : undefined,
  };
}

/** Leaves out what the runner said for a person to act on. */
export function withoutRunnerAdvice(text: string): string {
  return text.replace(RUNNER_ADVICE, "");
}

/** Shortens a long text, and keeps `endLength` characters of its end. */
function truncate(text: string, lengthMax: number, endLength = 0): string {
  if (text.length <= lengthMax) return text.toWellFormed();
  return `${text.slice(0, lengthMax - endLength - 1)}…${text.slice(text.length - endLength)}`.toWellFormed();
}
