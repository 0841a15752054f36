/**
 * Git's indent heuristic. Where a block of changed lines could slide, it picks the edges that look best by
 * indentation and blank lines.
 */
import { type DiffLines, isSpace } from "./lines.ts";

const SLIDE_MAX = 100;
const INDENT_MAX = 200;
const BLANKS_MAX = 20;
const TAB_WIDTH = 8;
const BLANK = -1;

/** Git's weights. A lower score is better. */
const PENALTY = {
  fileStart: 1,
  fileEnd: 21,
  eachBlank: -30,
  eachBlankAfter: 6,
  deeperEdge: 60,
  intoBlock: { tight: -4, spaced: 10 },
  betweenBlocks: { tight: 24, spaced: 17 },
  outOfBlock: { tight: 23, spaced: 17 },
};

interface Score {
  readonly indent: number;
  readonly penalty: number;
}

export function bestLookingEnd(lines: DiffLines, size: number, first: number, last: number): number {
  let best: (Score & { end: number }) | undefined;
  for (let end = Math.max(first, last - size - 1, last - SLIDE_MAX); end <= last; end++) {
    const top = scoreEdge(lines, end - size);
    const bottom = scoreEdge(lines, end);
    const indent = top.indent + bottom.indent;
    const penalty = top.penalty + bottom.penalty;
    if (!best || PENALTY.deeperEdge * Math.sign(indent - best.indent) + penalty <= best.penalty) {
      best = { indent, penalty, end };
    }
  }
  return best?.end ?? last;
}

/** Scores a cut just above `line`. */
function scoreEdge(lines: DiffLines, line: number): Score {
  const own = line < lines.count ? indentOf(lines, line) : BLANK;
  const above = nearestText(lines, line, -1);
  const below = nearestText(lines, line, 1);
  const blanksAfter = own === BLANK ? 1 + below.blanks : 0;
  const blanks = above.blanks + blanksAfter;
  const indent = own === BLANK ? below.indent : own;

  let penalty = PENALTY.eachBlank * blanks + PENALTY.eachBlankAfter * blanksAfter;
  if (line === 0) penalty += PENALTY.fileStart;
  if (line >= lines.count) penalty += PENALTY.fileEnd;
  if (indent !== BLANK && above.indent !== BLANK && indent !== above.indent) {
    const step = indent > above.indent ? "intoBlock" : below.indent > indent ? "betweenBlocks" : "outOfBlock";
    penalty += PENALTY[step][blanks > 0 ? "spaced" : "tight"];
  }
  return { indent, penalty };
}

function nearestText(lines: DiffLines, from: number, step: number): { blanks: number; indent: number } {
  let blanks = 0;
  for (let line = from + step; line >= 0 && line < lines.count; line += step) {
    const indent = indentOf(lines, line);
    if (indent !== BLANK) return { blanks, indent };
    if (++blanks === BLANKS_MAX) return { blanks, indent: 0 };
  }
  return { blanks, indent: BLANK };
}

function indentOf({ bytes, starts }: DiffLines, line: number): number {
  let indent = 0;
  for (let at = starts[line]; at < starts[line + 1]; at++) {
    if (!isSpace(bytes[at])) return indent;
    if (bytes[at] === 0x20) indent++;
    else if (bytes[at] === 0x09) indent += TAB_WIDTH - (indent % TAB_WIDTH);
    if (indent >= INDENT_MAX) return INDENT_MAX;
  }
  return BLANK;
}
