/** Finds the Markdown tables among a card's lines. */
import type { CardLine, OutlineLine } from "./outline.ts";

/** Further columns are not looked at, since the work grows with columns times rows. */
const COLUMNS_MAX = 50;

export interface MarkdownRow {
  readonly line: OutlineLine;
  /** Each cell's text, without the spaces around it. */
  readonly cells: readonly CardLine[];
}

export interface Table {
  readonly head: MarkdownRow;
  readonly rows: readonly MarkdownRow[];
}

/** Whether this is the line of dashes below a table's head. */
export function isDivider(line: OutlineLine | undefined): boolean {
  return !!line && /^[\s>|:-]+$/.test(line.shown) && line.shown.includes("|") && line.shown.includes("-");
}

export function tablesIn(lines: readonly OutlineLine[]): Table[] {
  const tables: { head: MarkdownRow; rows: MarkdownRow[] }[] = [];
  let rows: MarkdownRow[] | undefined;
  for (const [index, line] of lines.entries()) {
    if (!line.shown.includes("|")) rows = undefined;
    else if (isDivider(line)) continue;
    else if (rows) rows.push(rowOf(line));
    else if (isDivider(lines[index + 1])) {
      rows = [];
      tables.push({ head: rowOf(line), rows });
    }
  }
  return tables;
}

export function rowOf(line: OutlineLine): MarkdownRow {
  const from = /^[\s>]*\|?/.exec(line.shown)?.[0].length ?? 0;
  const row = line.shown.slice(from).trimEnd();
  const cells = [...row.matchAll(/(?=.)((?:\\.|[^|])*)\|?/g)]
    .slice(0, COLUMNS_MAX)
    .map(({ 1: cell, index }) => {
      const text = cell.trim();
      const start = line.start + from + index + (text ? cell.indexOf(text) : Math.min(cell.length, 1));
      return { text, start, end: start + text.length };
    });
  return { line, cells };
}
