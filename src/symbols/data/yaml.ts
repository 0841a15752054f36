import { CST, Lexer } from "yaml";
import type { Repeat } from "../facts.ts";
import { KeyMap } from "./keys.ts";

/** A line of Helm or Jinja, whose branches may each hold the same key. */
const TEMPLATE_LINE = /^[ \t]*\{[{%]/m;
const FLOW = -1;

/** The repeated keys of YAML. It follows tokens, since the tree of a lock file would not fit in memory. */
export function yamlRepeats(text: string): Repeat[] {
  if (TEMPLATE_LINE.test(text)) return [];
  const repeats: Repeat[] = [];
  const open: { column: number; keys: KeyMap }[] = [];
  const push = (column: number) =>
    open.push({ column, keys: open.at(-1)?.keys.inner() ?? new KeyMap(repeats) });
  const closeDeeperThan = (column: number) => {
    while (open.length > 0 && open[open.length - 1].column > column) open.pop();
  };
  let line = 1;
  let column = 0;
  let plain = false;
  /** The scalar that a colon would make a key, and the column at which its anchor or tag began. */
  let key: string | undefined;
  let keyColumn: number | undefined;

  for (const token of new Lexer().lex(text)) {
    if (token === CST.SCALAR || token === CST.DOCUMENT || token === CST.FLOW_END) {
      plain = token === CST.SCALAR;
      continue;
    }
    const type = plain ? "plain" : CST.tokenType(token);
    const inFlow = open.at(-1)?.column === FLOW;
    plain = false;
    if (type === "plain" || type === "single-quoted-scalar" || type === "double-quoted-scalar") {
      key = type === "plain" ? token : token.slice(1, -1);
      keyColumn ??= column;
    } else if (type === "anchor" || type === "tag") keyColumn ??= column;
    else if (type !== "space") {
      if (type === "map-value-ind" && key !== undefined && keyColumn !== undefined) {
        if (!inFlow) closeDeeperThan(keyColumn);
        if (!inFlow && open.at(-1)?.column !== keyColumn) push(keyColumn);
        if (key !== "<<") open.at(-1)?.keys.add(key, line);
      } else if (type === "seq-item-ind") closeDeeperThan(column);
      else if (type === "flow-map-start" || type === "flow-seq-start") push(FLOW);
      else if (type === "flow-map-end" || type === "flow-seq-end") open.pop();
      else if (type === "doc-start" || type === "doc-end") open.length = 0;
      key = keyColumn = undefined;
    }
    const lastBreak = token.lastIndexOf("\n");
    column = lastBreak < 0 ? column + token.length : token.length - lastBreak - 1;
    if (lastBreak >= 0) {
      line += token.split("\n").length - 1;
      key = keyColumn = undefined;
    }
  }
  return repeats;
}
