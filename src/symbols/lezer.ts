/** Converts Lezer's syntax trees to plain nodes, which are quick to walk more than once. */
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
 * Parses `respelled`, which is the text of `lines` rewritten at the same offsets into a form that the grammar
 * accepts. `fixNode` may correct each node, and sees the children before their parent.
 */
export function parseSyntax(
  parser: Parser,
  respelled: string,
  lines: Lines,
  fixNode = (node: Syntax): Syntax => node,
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
    return fixNode({ type: type.name, start, end, children });
  };
  return build(parser.parse(respelled).cursor());
}

export function child(node: Syntax | undefined, type: string): Syntax | undefined {
  return node?.children.find((candidate) => candidate.type === type);
}

export function childrenOf(node: Syntax | undefined, type: string): Syntax[] {
  return node?.children.filter((candidate) => candidate.type === type) ?? [];
}

/** Splits nodes into the runs between separators, and drops the empty runs. */
export function splitAt(nodes: readonly Syntax[], separator: string): Syntax[][] {
  const runs: Syntax[][] = [[]];
  for (const node of nodes) {
    if (node.type === separator) runs.push([]);
    else runs[runs.length - 1].push(node);
  }
  return runs.filter((run) => run.length > 0);
}

/** Returns the comma-separated items of a list, without its parentheses. */
export function itemsOf(list: Syntax | undefined): Syntax[][] {
  const nodes = list?.children ?? [];
  return splitAt(nodes[0]?.type === "(" ? nodes.slice(1, -1) : nodes, ",");
}

/** Replaces every character but the line ends with a space. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}
