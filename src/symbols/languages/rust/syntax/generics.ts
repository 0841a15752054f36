/** Reads generic parameters and `where` clauses. */
import { wordSet } from "../../word-set.ts";
import { withArguments } from "../chain.ts";
import type { ItemDetail } from "../facts.ts";
import { skipAttributes } from "./attributes.ts";
import type { Reader } from "./reader.ts";
import { afterAngles, readBounds, readType } from "./types.ts";

const HEAD_ENDS = wordSet("where { ; }");

/**
 * Reads an item's generic parameters, puts them in scope with their bounds, and returns what they are. The bounds of
 * the item's `where` clause are read here too, since the types before that clause need them.
 */
export function readGenerics(reader: Reader): Pick<ItemDetail, "generics" | "defaults" | "lifetimes"> {
  const { texts, ends } = reader.tokens;
  const start = reader.at;
  const end = reader.is("<") ? afterAngles(reader, start) : start;
  let clause = end;
  while (clause < texts.length && !HEAD_ENDS.has(texts[clause]))
    clause = texts[clause] === "<" ? afterAngles(reader, clause) : ends[clause] + 1;
  if (end === start && texts[clause] !== "where") return {};
  const names: string[] = [];
  let [defaults, lifetimes] = [0, 0];
  for (let at = start + 1; at < end - 1; at = texts[at] === "<" ? afterAngles(reader, at) : ends[at] + 1) {
    const isFirst = /^([<,\]]|const)$/.test(texts[at - 1]);
    if (isFirst && reader.tokens.kinds[at] === "name") names.push(texts[at]);
    else if (isFirst && reader.tokens.kinds[at] === "lifetime") lifetimes++;
    else if (texts[at] === "=") defaults++;
  }
  const generics = new Map([...reader.here.generics, ...names.map((name) => [name, `$${name}`] as const)]);
  reader.here = { ...reader.here, generics };
  const bounds: (readonly [string, string[]])[] = [];
  if (reader.eat("<")) bounds.push(...reader.list(">", () => readParameter(reader)));
  if (texts[clause] === "where") {
    reader.at = clause;
    bounds.push(...readWhere(reader));
    reader.at = end;
  }
  for (const [name, traits] of bounds) {
    const known = generics.get(name);
    if (!known?.startsWith("$") || traits.length === 0) continue;
    const more = withArguments("", traits);
    generics.set(name, known.endsWith(">") ? `${known.slice(0, -1)},${more.slice(1)}` : known + more);
  }
  return { generics: names, defaults: defaults || undefined, lifetimes: lifetimes || undefined };
}

function readParameter(reader: Reader): readonly [string, string[]] {
  skipAttributes(reader);
  const isConstant = reader.eat("const");
  const name = reader.next();
  if (isConstant && reader.eat(":")) readType(reader);
  const traits = reader.eat(":") ? readBounds(reader) : [];
  if (reader.eat("=")) {
    if (isConstant) while (!reader.is(",") && !reader.is(">")) reader.skip();
    else readType(reader);
  }
  return [name, traits];
}

/** Reads a `where` clause, if one is next, and returns the traits that it asks of each type. */
export function readWhere(reader: Reader): (readonly [string, string[]])[] {
  const bounds: (readonly [string, string[]])[] = [];
  if (!reader.eat("where")) return bounds;
  while (!/^[{;=]$/.test(reader.peek())) {
    const start = reader.at;
    if (reader.kind() === "lifetime") reader.next();
    else readType(reader);
    const bounded = reader.spelling(start);
    reader.expect(":");
    bounds.push([bounded, readBounds(reader)]);
    if (!reader.eat(",")) break;
  }
  return bounds;
}
