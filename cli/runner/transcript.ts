/** Turns the lines of JSON that an agent prints into words for a person, and finds its final message and its cost there. */

import { z } from "zod";
import { oneLine } from "../../src/board/names.ts";
import type { Usage } from "../../src/runs/usage.ts";
import { shortened } from "../../src/util/wording.ts";
import type { ProcessResult } from "./process.ts";
import { withoutMiddle } from "./process.ts";

const STEP_CHARACTERS_MAX = 200;
const RESULT_CHARACTERS_MAX = 2000;

/** Reads one run. An event of an unknown kind is passed over, since each release of an agent adds some. */
export interface Transcript {
  /** Returns the words for one event, if it has any. */
  read(event: unknown): string | undefined;
  /** Puts the agent's final message in place of what it printed. */
  conclude(printed: ProcessResult): ProcessResult & { readonly usage?: Usage };
}

export const Figure = z.number().min(0).nullish().catch(null);

/** Words a use of a tool, by the argument that says most. */
export function stepOf(tool: string, input: Readonly<Record<string, unknown>> = {}): string {
  const subject = ["command", "file_path", "filePath", "path", "pattern", "url", "description"]
    .map((key) => input[key])
    .find((value) => typeof value === "string");
  return `> ${tool}${subject ? `: ${shortened(oneLine(subject), STEP_CHARACTERS_MAX)}` : ""}`;
}

export function toolOutputOf(text: string): string {
  return withoutMiddle(text.trimEnd(), RESULT_CHARACTERS_MAX / 2).replace(/^(?=.)/gm, "  ");
}

/** Returns the total, or `null` if no part is known. */
export function totalOf(...parts: (number | null | undefined)[]): number | null {
  return parts.some((part) => typeof part === "number")
    ? parts.reduce<number>((sum, part) => sum + (part ?? 0), 0)
    : null;
}

/** Returns the event on a line, or `undefined` if the line is plain text. */
export function eventOn(line: string): unknown {
  try {
    return /^[[{]/.test(line) ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
