/** Converts Lezer's syntax trees to plain nodes, which are quick to walk more than once. */
import type { Parser, TreeCursor } from "@lezer/common";
import { DoesNotParse } from "../facts.ts";
import { checkTokenCount } from "../source-text.ts";
import type { LineIndex } from "./line-index.ts";

export interface SyntaxNode {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  readonly children: readonly SyntaxNode[];
}

const LEAF: readonly SyntaxNode[] = [];

/**
 * Parses `respelled`, which is the text of `lines` rewritten at the same offsets into a form that the grammar
 * accepts. `fixNode` may correct each node, and sees the children before their parent.
 */
export function parseSyntax(
  parser: Parser,
  respelled: string,
  lines: LineIndex,
  fixNode = (node: SyntaxNode): SyntaxNode => node,
): SyntaxNode {
  checkTokenCount(respelled);
  const build = (cursor: TreeCursor): SyntaxNode => {
    const { type, from: start, to: end } = cursor;
    if (type.isError) throw new DoesNotParse(lines.lineAt(start));
    if (!cursor.firstChild()) return { type: type.name, start, end, children: LEAF };
    const children: SyntaxNode[] = [];
    do {
      if (!cursor.type.name.endsWith("Comment")) children.push(build(cursor));
    } while (cursor.nextSibling());
    cursor.parent();
    return fixNode({ type: type.name, start, end, children });
  };
  return build(parser.parse(respelled).cursor());
}

export function child(node: SyntaxNode | undefined, type: string): SyntaxNode | undefined {
  return node?.children.find((candidate) => candidate.type === type);
}

export function childrenOf(node: SyntaxNode | undefined, type: string): SyntaxNode[] {
  return node?.children.filter((candidate) => candidate.type === type) ?? [];
}

/** Splits nodes into the runs between separators, and drops the empty runs. */
export function splitAt(nodes: readonly SyntaxNode[], separator: string): SyntaxNode[][] {
  const runs: SyntaxNode[][] = [[]];
  for (const node of nodes) {
    if (node.type === separator) runs.push([]);
    else runs[runs.length - 1].push(node);
  }
  return runs.filter((run) => run.length > 0);
}

/** Returns the comma-separated items of a list, without its parentheses. */
export function itemsOf(list: SyntaxNode | undefined): SyntaxNode[][] {
  const nodes = list?.children ?? [];
  return splitAt(nodes[0]?.type === "(" ? nodes.slice(1, -1) : nodes, ",");
}

/** Replaces every character but the line ends with a space. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}
