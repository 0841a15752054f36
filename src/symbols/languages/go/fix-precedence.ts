import type { SyntaxNode } from "../../extraction/lezer.ts";

const SUFFIXED = new Set(["CallExpr", "SelectorExpr", "IndexExpr", "SliceExpr", "TypeAssertion"]);

/**
 * Corrects Lezer's grammar, which reads `a + b.c(d)` as `((a + b).c)(d)`, by moving the suffix to the last
 * operand.
 */
export function bindSuffix(node: SyntaxNode): SyntaxNode {
  const [head] = node.children;
  if (!SUFFIXED.has(node.type) || (head.type !== "UnaryExp" && head.type !== "BinaryExp")) return node;
  const last = head.children[head.children.length - 1];
  const operand = bindSuffix({ ...node, start: last.start, children: node.children.with(0, last) });
  return { ...head, end: node.end, children: head.children.with(-1, operand) };
}
