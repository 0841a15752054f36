/** Everything that the command prints goes through here, so that untrusted text cannot control the terminal. */
import { escaped, printable } from "../../src/util/wording.ts";

/** A longer cell overflows its column, so that one long name does not widen every row. */
const COLUMN_WIDTH_MAX = 44;

const STYLES = { bold: 1, red: 31, green: 32, yellow: 33 } as const;
const STATE_COLOURS = [
  ["red", /^(conflict|conflicted|failed|halt|halted|red|rejected|removed)$/],
  ["green", /^(approved|clean|delivered|finished|green|landed|merge_ready|merged|ok|ready)$/],
  ["yellow", /^(manual_review|new|pending|stopped|unknown|waiting)$/],
] as const;

type Piece = string | { readonly text: string; readonly style?: keyof typeof STYLES };
/** One line of output. A line break inside it is shown as an escape, like any other control character. */
export type OutputLine = Piece | readonly Piece[];
export type TableRow = readonly Piece[];

export interface OutputOptions {
  readonly json?: boolean;
}

export function bold(text: string): Piece {
  return { text, style: "bold" };
}

/** Colours a word such as `merged` or `failed`. The colour adds nothing that the word does not say. */
export function state(text: string): Piece {
  return { text, style: STATE_COLOURS.find(([, words]) => words.test(text))?.[0] };
}

/**
 * Escapes control and invisible characters. The two zero-width joiners stay, since some scripts and emoji
 * need them.
 */
export function visible(text: string): string {
  return printable(text).replace(/(?!\u200c|\u200d)\p{Cf}/gu, escaped);
}

/** Like `visible`, but keeps line breaks and tabs. */
export function visibleLines(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\n\t]+/g, visible);
}

/** Puts untrusted text behind a margin, so that none of its lines can pass for the command's own output. */
export function quoted(text: string): string[] {
  const lines = text.replace(/[\r\n]+$/, "").split(/\r?\n/);
  return lines.map((line) => `  │ ${line.replaceAll("\t", "    ")}`.trimEnd());
}

export function table(rows: readonly TableRow[], indent = ""): OutputLine[] {
  const widthOf = (cell: Piece): number => visible(typeof cell === "string" ? cell : cell.text).length;
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.slice(0, -1).entries()) {
      widths[column] = Math.min(COLUMN_WIDTH_MAX, Math.max(widths[column] ?? 0, widthOf(cell)));
    }
  }
  const gap = (cell: Piece, column: number): string =>
    " ".repeat(2 + Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
  return rows.map((row) => [indent, ...row.flatMap((cell, column) => [cell, gap(cell, column)])]);
}

/** Returns a table with headings, or the line `empty` when there are no rows. */
export function listing(headings: readonly string[], rows: readonly TableRow[], empty: string): OutputLine[] {
  return rows.length > 0 ? table([headings.map(bold), ...rows]) : [empty];
}

export function print(lines: readonly OutputLine[]): void {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const coloured = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY && TERM !== "dumb");
  const write = (piece: Piece): string => {
    if (typeof piece === "string") return visible(piece);
    return coloured && piece.style
      ? `\x1b[${STYLES[piece.style]}m${visible(piece.text)}\x1b[0m`
      : visible(piece.text);
  };
  process.stdout.write(lines.map((line) => `${[line].flat().map(write).join("").trimEnd()}\n`).join(""));
}

/** Prints a command's result: `value` as one line of JSON with `--json`, and otherwise `lines`. */
export function show({ json }: OutputOptions, value: unknown, lines: readonly OutputLine[]): void {
  // The escapes that `visible` adds are valid in JSON strings, so the output still parses.
  print(json ? [JSON.stringify(value)] : lines);
}

export function printError(text: string): void {
  process.stderr.write(visibleLines(text));
}
