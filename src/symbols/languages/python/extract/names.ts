/** Reads names off the syntax tree: those that an expression spells, and those that a block binds. */
import type { Argument, Block, CasePattern, Expression } from "../syntax/nodes.ts";

/** A longer chain of names is not followed, since each of its links would be read again for the next. */
export const CHAIN_LENGTH_MAX = 200;

/** Returns `a.b.c` for a chain of plain names. */
export function dottedName(node: Expression): string | undefined {
  if (node.is === "name") return node.id;
  if (node.end - node.start > CHAIN_LENGTH_MAX) return undefined;
  const head = node.is === "attribute" ? dottedName(node.object) : undefined;
  return head && node.is === "attribute" ? `${head}.${node.member.id}` : undefined;
}

/** Returns the name that an expression ends in, before any call or subscript. */
export function lastName(node: Expression | undefined): string {
  if (node?.is === "name") return node.id;
  if (node?.is === "attribute") return node.member.id;
  return node?.is === "call" ? lastName(node.callee) : node?.is === "subscript" ? lastName(node.object) : "";
}

export function itemsOf(node: Expression): readonly Expression[] {
  return node.is === "tuple" || node.is === "list" || node.is === "set" ? node.items : [node];
}

export function textOf(node: Expression | undefined): string | undefined {
  return node?.is === "string" && node.type === "str" ? node.text : undefined;
}

export function isConstant(node: Expression | undefined, type: string): boolean {
  return node?.is === "constant" && node.type === type;
}

export function argumentsOf(node: Expression | undefined): readonly Argument[] {
  return node?.is === "call" ? node.args : [];
}

export function keywordIn(args: readonly Argument[], name: string): Expression | undefined {
  return args.find(({ keyword }) => keyword === name)?.value;
}

/** Counts how often the statements bind each name. It does not look into functions, classes or expressions. */
export function boundNames(block: Block, counts = new Map<string, number>()): Map<string, number> {
  const add = (node: Expression | undefined): void => {
    if (node?.is === "name") counts.set(node.id, (counts.get(node.id) ?? 0) + 1);
    else if (node?.is === "starred") add(node.value);
    else if (node?.is === "tuple" || node?.is === "list") node.items.forEach(add);
  };
  const addPattern = (pattern: CasePattern | undefined): void => {
    if (pattern?.is === "capture") {
      add(pattern.name);
      addPattern(pattern.pattern);
    } else if (pattern?.is === "class") for (const [, item] of pattern.items) addPattern(item);
    else if (pattern && pattern.is !== "value") pattern.patterns.forEach(addPattern);
  };
  for (const node of block) {
    switch (node.is) {
      case "def":
      case "class":
      case "type":
        add(node.name);
        continue;
      case "assign":
        node.targets.forEach(add);
        continue;
      case "import":
        for (const { name } of node.items) add(name);
        continue;
      case "update":
      case "loop":
        add(node.target);
        break;
      case "with":
        for (const { target } of node.items) add(target);
        break;
      case "if":
        for (const [, body] of node.arms) boundNames(body, counts);
        break;
      case "match":
        for (const { pattern, body } of node.cases) {
          addPattern(pattern);
          boundNames(body, counts);
        }
        break;
      case "try":
        for (const { name, body } of node.handlers) {
          add(name);
          boundNames(body, counts);
        }
        boundNames(node.last, counts);
    }
    if ("body" in node) boundNames(node.body, counts);
    if ("otherwise" in node) boundNames(node.otherwise, counts);
  }
  return counts;
}
