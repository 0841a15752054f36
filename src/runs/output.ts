/** Reads an agent's final message. */
import { REPORT_CHARACTERS_MAX } from "../limits.ts";

const QUOTE_CHARACTERS_MAX = 300;
const NOT_READY = /^[ \t]*\**NOT READY\**:\**\s*(.*)/m;

export interface RunOutput {
  /** The start of the message, as much of it as goes on a card. */
  readonly output: string;
  readonly lastLine: string;
  /** The reason after `NOT READY:`, if the agent declined the work. */
  readonly declined?: string;
}

export function readOutput(message: string): RunOutput {
  const text = message.trim();
  const notReady = NOT_READY.exec(text);
  return {
    output: truncate(text, REPORT_CHARACTERS_MAX),
    lastLine: truncate(text.slice(text.lastIndexOf("\n") + 1).trim(), QUOTE_CHARACTERS_MAX),
    declined: notReady
      ? truncate(notReady[1].trim(), QUOTE_CHARACTERS_MAX) || "it gave no reason"
      : undefined,
  };
}

function truncate(text: string, lengthMax: number): string {
  return (text.length > lengthMax ? `${text.slice(0, lengthMax - 1)}…` : text).toWellFormed();
}
