import { child, itemsOf, parseSyntax, type SyntaxNode } from "../../extraction/lezer.ts";
import type { LineIndex } from "../../extraction/line-index.ts";
import { pythonParser } from "../../extraction/parsers.cjs";
import type { CallArguments, Signature } from "../../facts.ts";
import { respellPython } from "./respell.ts";

/** A parsed Python file, with helpers for reading its nodes. */
export class PythonSource {
  readonly root: SyntaxNode;

  constructor(readonly lines: LineIndex) {
    this.root = parseSyntax(pythonParser(), `${respellPython(lines.text)}\n`, lines);
  }

  text({ start, end }: SyntaxNode): string {
    return this.lines.text.slice(start, end);
  }

  /** Joins the names and dots of an import or a decorator, without the space between them. */
  joined(nodes: readonly SyntaxNode[]): string {
    return nodes.map((node) => this.text(node)).join("");
  }

  /** Returns `a.b.c` for a chain of plain names, and `undefined` for any other node. */
  dotted(node: SyntaxNode | undefined): string | undefined {
    if (node?.type === "VariableName") return this.text(node);
    const [object, dot, property] = node?.type === "MemberExpression" ? node.children : [];
    const head = dot?.type === "." ? this.dotted(object) : undefined;
    return head && `${head}.${this.text(property)}`;
  }

  /** Returns the dotted name of a base class, ignoring a subscript such as the one in `Generic[T]`. */
  baseName(node: SyntaxNode): string | undefined {
    return this.dotted(child(node, "Subscript") ? node.children[0] : node);
  }

  callOf(list: SyntaxNode | undefined): CallArguments | undefined {
    if (child(list, "for")) return { count: 1 };
    const items = itemsOf(list);
    if (items.some(([first]) => first.type === "*" || first.type === "**")) return undefined;
    const keywords = items.filter((item) => this.isKeyword(item)).map(([name]) => this.text(name));
    return { count: items.length - keywords.length, keywords: keywords.length > 0 ? keywords : undefined };
  }

  /** Whether an item of an argument list has the form `name=value`. */
  isKeyword(item: readonly SyntaxNode[]): boolean {
    return item[1]?.type === "AssignOp" && this.text(item[1]) === "=";
  }

  /**
   * Reads a parameter list. `bound` leaves out the first parameter, which a method's caller does not pass.
   */
  signatureOf(list: SyntaxNode | undefined, bound: boolean): Signature {
    const names: string[] = [];
    const keywords: [string, boolean][] = [];
    let required = 0;
    let starred = false;
    let rest: true | undefined;
    let anyKeyword: true | undefined;
    const items = itemsOf(list);
    for (const [index, item] of items.entries()) {
      const [first] = item;
      // The grammar has no node for the `/` that ends the positional-only parameters, so search the text.
      const gap = this.lines.text.slice(items[index - 1]?.at(-1)?.end ?? first.start, first.start);
      if (/^[^#]*\//m.test(gap)) names.fill("");
      const hasDefault = item.some(({ type }) => type === "AssignOp");
      if (first.type === "**") anyKeyword = true;
      else if (first.type === "*") {
        starred = true;
        rest = item.length > 1 || undefined;
      } else if (starred) keywords.push([this.text(first), !hasDefault]);
      else if (!bound || index > 0) {
        names.push(this.text(first));
        if (!hasDefault) required = names.length;
      }
    }
    if (list && /^[^#]*\//m.test(this.lines.text.slice(items.at(-1)?.at(-1)?.end ?? list.end, list.end)))
      names.fill("");
    return { required, positional: names.length, rest, names, keywords, anyKeyword };
  }
}
