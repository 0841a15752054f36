import { LineIndex } from "../extraction/line-index.ts";
import type { RepeatedName } from "../facts.ts";

const TOKEN =
  /#.*|"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[\w-]+|\n|\S/g;

/**
 * Returns the repeated keys and tables of a TOML file. It scans tokens, because a parser would stop at the
 * first repeat and not say where the earlier definition is.
 */
export function tomlRepeats(text: string): RepeatedName[] {
  const lines = new LineIndex(text);
  const repeats: RepeatedName[] = [];
  const defined = new Map<string, number>();
  /** How many items each array of tables has so far. Every item is a map of its own. */
  const items = new Map<string, number>();
  const identify = (path: readonly string[]) =>
    path.reduce((parent, key) => `${parent}[${items.get(parent) ?? 0}]\n${key}`, "");
  const define = (path: readonly string[], offset: number) => {
    const first = defined.get(identify(path));
    if (first === undefined) defined.set(identify(path), lines.lineAt(offset));
    else repeats.push({ name: path.join("."), lines: [first, lines.lineAt(offset)] });
  };

  let table: string[] = [];
  let keys: string[] = [];
  let brackets = 0;
  let inValue = false;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (inValue) {
      if (token === "[" || token === "{") brackets++;
      else if (token === "]" || token === "}") brackets--;
      else if (token === "\n" && brackets === 0) inValue = false;
    } else if (token === "[") brackets++;
    else if (token === "]" || token === "=") {
      if (token === "=") define([...table, ...keys], index);
      else if (brackets === 1) define(keys, index);
      else items.set(identify(keys), (items.get(identify(keys)) ?? 0) + 1);
      if (token === "]") table = keys;
      keys = [];
      // The second closing bracket of `[[table]]` is skipped as if it ended a value.
      brackets = Math.max(0, brackets - 1);
      inValue = true;
    } else if (/^["']/.test(token)) keys.push(token.slice(1, -1));
    else if (/^[\w-]/.test(token)) keys.push(token);
  }
  return repeats;
}
