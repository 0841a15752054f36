/** Lezer's syntax trees, as plain nodes that are quick to walk more than once. */
import type { Parser, TreeCursor } from "@lezer/common";
import { DoesNotParse } from "./facts.ts";
import type { Lines } from "./lines.ts";
import { checkTokenCount } from "./source-text.ts";

export interface Syntax {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  readonly children: readonly Syntax[];
}

const LEAF: readonly Syntax[] = [];

/**
 * `respelled` is the text of `lines` with the same offsets, in a form that the grammar accepts. `mend` may
 * correct each node, after its children.
 */
export function parseSyntax(
  parser: Parser,
  respelled: string,
  lines: Lines,
  mend = (node: Syntax): Syntax => node,
): Syntax {
  checkTokenCount(respelled);
  const build = (cursor: TreeCursor): Syntax => {
    const { type, from: start, to: end } = cursor;
    if (type.isError) throw new DoesNotParse(lines.lineAt(start));
    if (!cursor.firstChild()) return { type: type.name, start, end, children: LEAF };
    const children: Syntax[] = [];
    do {
      if (!cursor.type.name.endsWith("Comment")) children.push(build(cursor));
    } while (cursor.nextSibling());
    cursor.parent();
    return mend({ type: type.name, start, end, children });
  };
  return build(parser.parse(respelled).cursor());
}

export function child(node: Syntax | undefined, type: string): Syntax | undefined {
  return node?.children.find((candidate) => candidate.type === type);
}

export function childrenOf(node: Syntax | undefined, type: string): Syntax[] {
  return node?.children.filter((candidate) => candidate.type === type) ?? [];
}

/** The runs of nodes between separators, without empty ones. */
export function splitAt(nodes: readonly Syntax[], separator: string): Syntax[][] {
  const runs: Syntax[][] = [[]];
  for (const node of nodes) {
    if (node.type === separator) runs.push([]);
    else runs[runs.length - 1].push(node);
  }
  return runs.filter((run) => run.length > 0);
}

/** The items of a bracketed list. */
export function itemsOf(list: Syntax | undefined): Syntax[][] {
  const nodes = list?.children ?? [];
  return splitAt(nodes[0]?.type === "(" ? nodes.slice(1, -1) : nodes, ",");
}

/** Spaces in the place of all but line ends. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}
