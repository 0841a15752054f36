import { CST, Lexer } from "yaml";
import type { RepeatedName } from "../facts.ts";
import { KeyMap } from "./key-map.ts";

/** Matches a line of a Helm or Jinja template, where each arm of a condition may hold the same key. */
const TEMPLATE_LINE = /^[ \t]*\{[{%]/m;
/** Stands for the column of a flow collection, such as `{ a: 1 }`, in which indentation has no meaning. */
const FLOW = -1;

/**
 * Returns the repeated keys of a YAML file. It scans tokens, as a lock file's tree would not fit in memory.
 */
export function yamlRepeats(text: string): RepeatedName[] {
  if (TEMPLATE_LINE.test(text)) return [];
  const repeats: RepeatedName[] = [];
  const open: { column: number; keys: KeyMap }[] = [];
  const push = (column: number) =>
    open.push({ column, keys: open.at(-1)?.keys.inner() ?? new KeyMap(repeats) });
  const closeDeeperThan = (column: number) => {
    while (open.length > 0 && open[open.length - 1].column > column) open.pop();
  };
  let line = 1;
  let column = 0;
  let plain = false;
  /**
   * The scalar that becomes a key if a colon follows, and the column at which it, its anchor or its tag
   * began.
   */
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
