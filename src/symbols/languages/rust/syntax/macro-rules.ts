/** Reads the definitions of macros, and the code that their rules write. */

import { joinNames } from "../../../reference.ts";
import { step, UNKNOWN_VALUE } from "../chain.ts";
import { joinWords, RULES_MARK } from "../facts.ts";
import { usePathsAmong } from "./macros.ts";
import type { Head, Reader } from "./reader.ts";

/** The tokens of a rule that matches its first argument, and yields what is in `Some` or `Ok`. */
const UNWRAPPING = /^\((\$\w+):expr[^{}]*=>[{(]+match\1\{(?:None=>[^,]*,)?(?:Some|Ok)\((\w+)\)=>\2,/;

export function readMacroDefinition(reader: Reader, { start, attributes }: Head): void {
  if (reader.next() === "macro_rules") reader.expect("!");
  const { at } = reader;
  const name = reader.next();
  if (reader.is("(") && reader.tokens.texts[reader.closer + 1] === "{") reader.skip();
  const { texts, kinds, ends } = reader.tokens;
  const { at: open, closer } = reader;
  const words: string[] = [];
  for (let index = open; index < closer; index++) {
    if (texts[index] === "impl") words.push("impl");
    else if ((texts[index] === "fn" || texts[index] === "const") && texts[index + 1] === "$")
      words.push("$fn");
    else if (kinds[index] === "name" && texts[index - 1] !== "$" && texts[index - 1] !== ".")
      words.push(texts[index + 1] === "!" ? `${texts[index]}!` : texts[index]);
  }
  const values: string[] = [];
  let evaluates = !words.includes("stringify!") || undefined;
  for (let rule = open + 1; rule < closer; rule = ends[rule] + 1) {
    if (texts[ends[rule] + 1] !== "=>") continue;
    if (!evaluatesInput(reader, rule)) evaluates = undefined;
    values.push(readWritten(reader, name, ends[rule] + 2, attributes.macroExport));
  }
  reader.at = open;
  const holds =
    values[0] && values.every((value) => value === values[0]) ? reader.reference(values[0]) : undefined;
  const unwraps = UNWRAPPING.test(reader.spelling(open + 1, closer)) || undefined;
  reader.skip();
  reader.eat(";");
  const detail = { kind: "macro", visibility: "pub", words: joinWords(words), evaluates, unwraps } as const;
  reader.declare(name, at, start, detail, { space: "macro", holds });
}

/**
 * Records the uses in what a rule writes, which starts at the bracket `open`, and returns its value. Its names mean
 * what they do where the macro is invoked, so those of an exported macro are not known.
 */
function readWritten(reader: Reader, macro: string, open: number, isExported?: boolean): string {
  const { texts, kinds, ends } = reader.tokens;
  const scope = joinNames(reader.here.scope, `${macro}${RULES_MARK}!`);
  const surroundings = {
    scope,
    function: `${macro}!`,
    returns: undefined,
    isInRule: true,
    definitions: new Map(),
  };
  const { length } = reader.items;
  let value = "";
  reader.at = open + 1;
  const isRead =
    !isExported &&
    reader.attempt(() => {
      [value] = reader.within(surroundings, () => reader.nested.readStatements(reader, texts[ends[open]]));
      if (reader.items.length > length) reader.fail();
    });
  if (isRead) return value;
  if (!isExported) reader.within(surroundings, () => usePathsAmong(reader, open + 1, ends[open]));
  for (let at = open; at < ends[open]; at++)
    if (kinds[at] === "name" && texts[at - 1] === ".") useMethodInRule(reader, at);
  return "";
}

/** Records a call in a macro's rules by the method's name, if its arguments can be counted. */
function useMethodInRule(reader: Reader, at: number): void {
  const { texts, ends } = reader.tokens;
  if (texts[at + 1] !== "(") return;
  let count = 0;
  for (let index = at + 2; index < ends[at + 1]; index = ends[index] + 1) {
    // A comma may also belong to a closure or to type arguments, and a repetition may give any number of them.
    if (/^[|<#]$/.test(texts[index]) || (texts[index] === "$" && texts[index + 1] === "(")) return;
    if (index === at + 2 || texts[index - 1] === ",") count++;
  }
  reader.use(step(UNKNOWN_VALUE, texts[at]), at, { call: { count } });
}

/** Whether the rule that starts at a token takes no raw tokens, and writes out each expression that it takes. */
function evaluatesInput({ tokens: { texts, ends } }: Reader, matcher: number): boolean {
  const body = texts.slice(ends[matcher] + 2, ends[ends[matcher] + 2]);
  for (let at = matcher; at < ends[matcher]; at++) {
    if (texts[at] !== "$" || texts[at + 2] !== ":") continue;
    const isWritten = body.some((word, index) => word === texts[at + 1] && body[index - 1] === "$");
    if (!isWritten || !/^(expr|literal|ident|ty|path|block|pat)$/.test(texts[at + 3])) return false;
  }
  return true;
}
