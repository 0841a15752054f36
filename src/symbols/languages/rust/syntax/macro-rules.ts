/** Reads the definitions of macros, and the code that their rules write. */

import { groupBy } from "../../../../util/collections.ts";
import { joinNames } from "../../../reference.ts";
import { step, UNKNOWN_VALUE } from "../chain.ts";
import { type Item, WRITTEN_MARK } from "../facts.ts";
import { evaluationOf, signaturesOf } from "./macro-matchers.ts";
import { importsOfRules, namedByRules, wordsOfRules } from "./macro-words.ts";
import { countEntries, usePathsAmong } from "./macros.ts";
import type { Head, Reader } from "./reader.ts";

/** The tokens of a rule that matches its first argument, and yields what is in `Some` or `Ok`. */
const UNWRAPPING = /^\((\$\w+):expr[^{}]*=>[{(]+match\1\{(?:None=>[^,]*,)?(?:Some|Ok)\((\w+)\)=>\2,/;

export function readMacroDefinition(reader: Reader, { start, attributes }: Head): void {
  if (reader.next() === "macro_rules") reader.expect("!");
  const { at } = reader;
  const name = reader.next();
  if (reader.is("(") && reader.tokens.texts[reader.closer + 1] === "{") reader.skip();
  const { texts, ends } = reader.tokens;
  const { at: open, closer } = reader;
  const values: string[] = [];
  const matchers: number[] = [];
  const { length } = reader.items;
  for (let rule = open + 1; rule < closer; rule = ends[rule] + 1) {
    if (texts[ends[rule] + 1] !== "=>") continue;
    matchers.push(rule);
    values.push(readWritten(reader, name, ends[rule] + 2, attributes.macroExport));
  }
  const written = reader.items.splice(length);
  const words = texts.slice(open, closer);
  reader.items.push(
    ...written.flatMap(asWritten),
    ...functionsAmong(written, joinNames(reader.here.scope, name), words),
  );
  const evaluates = words.some((word) => /^(quote\w*|paste)$/.test(word))
    ? undefined
    : evaluationOf(reader.tokens, matchers);
  const signatures = signaturesOf(reader.tokens, matchers);
  reader.at = open;
  const holds =
    values[0] && values.every((value) => value === values[0]) ? reader.reference(values[0]) : undefined;
  const unwraps = UNWRAPPING.test(reader.spelling(open + 1, closer)) || undefined;
  reader.skip();
  reader.eat(";");
  const detail = {
    kind: "macro",
    visibility: "pub",
    words: wordsOfRules(reader.tokens, open),
    imports: importsOfRules(reader.tokens, open),
    evaluates,
    names: namedByRules(name, words),
    unwraps,
  } as const;
  reader.declare(name, at, start, detail, { space: "macro", holds, signatures });
}

/**
 * Records the uses in what a rule writes, which starts at the bracket `open`, and returns its value. Its names mean
 * what they do where the macro is invoked, so those of an exported macro are not known.
 */
function readWritten(reader: Reader, macro: string, open: number, isExported?: boolean): string {
  const { texts, ends } = reader.tokens;
  if (isExported) {
    useMethodsAmong(reader, open, ends[open]);
    return "";
  }
  const surroundings = {
    scope: joinNames(reader.here.scope, `${macro}!`),
    function: `${macro}!`,
    returns: undefined,
    isInRule: true,
    definitions: new Map(),
  };
  const { length } = reader.items;
  reader.at = open + 1;
  const [value] = reader.within(surroundings, () => reader.nested.readStatements(reader, texts[ends[open]]));
  return reader.items.slice(length).some(({ traits }) => traits.scope === surroundings.scope) ? "" : value;
}

/** Of the items in a rule, only the imports and modules are followed. The others merely hide what has their name outside. */
function asWritten(item: Item): Item[] {
  const { name, line, digest, traits } = item;
  if (item.alias || (traits.kind === "module" && traits.file === undefined)) return [item];
  if (traits.owner) return [];
  return [{ name, line, digest, traits: { kind: "generated", visibility: "pub", scope: traits.scope } }];
}

/**
 * Returns the functions that a macro's rules spell out, as members of that macro. A name is left out if one of its functions
 * belongs to a trait or could not be read, since a call may then mean that one. `words` are the tokens of the rules.
 */
function functionsAmong(written: readonly Item[], macro: string, words: readonly string[]): Item[] {
  const isPlain = ({ traits: { kind, scope, trait, owner = "?" } }: Item): boolean =>
    kind === "function" && scope === `${macro}!` && trait === undefined && /[?:]$/.test(owner);
  const spelled = groupBy(
    words.filter((_, index) => words[index - 1] === "fn"),
    (name) => name,
  );
  return [...groupBy(written.filter(isPlain), ({ name }) => name.replace(/.*[.:]/, ""))].flatMap(
    ([name, all]) =>
      all.length === spelled.get(name)?.length
        ? all.map((item) => ({ ...item, name: macro + WRITTEN_MARK + name }))
        : [],
  );
}

/** Reads one statement or item of a rule with `read`. One that its variables keep from being Rust is skipped. */
export function readPieceOfRule(reader: Reader, read: () => void): void {
  const { texts, ends } = reader.tokens;
  const start = reader.at;
  if (reader.is("$") && reader.is("(", 1)) {
    const close = ends[start + 1];
    reader.at += 2;
    reader.within({}, () => reader.nested.readStatements(reader, ")"));
    reader.at = close + (/^[*+?]$/.test(texts[close + 1]) ? 2 : 3);
    if (!/^[*+?]$/.test(reader.peek(-1))) reader.at = close + 1;
    return;
  }
  if (reader.attempt(read)) return;
  // A variable before an item's keyword stands for its visibility or a qualifier.
  if (reader.kind(2) === "keyword" && reader.eatFragment()) return;
  let end = start;
  const endsAt = reader.is("let") || reader.is("use") ? /^;$/ : /^[;{]$/;
  for (let isLast = false; !isLast && !/^[)\]}]$/.test(texts[end]); end = ends[end] + 1)
    isLast = endsAt.test(texts[end]);
  const words = texts.slice(start, end);
  if (words.includes("use")) reader.expansions.push({ macro: "?", scope: reader.here.scope, words: "" });
  usePathsAmong(reader, start, end);
  useMethodsAmong(reader, start, end);
  if (words.includes("let"))
    for (const name of reader.names(start, end)) if (/^\p{Ll}/u.test(name)) reader.bind(name, "");
  reader.at = end;
}

/** Records each call in a macro's rules by the method's name, if its arguments can be counted. */
function useMethodsAmong(reader: Reader, start: number, end: number): void {
  const { texts, kinds } = reader.tokens;
  for (let at = start; at < end && !reader.isOutline; at++) {
    const isCall = kinds[at] === "name" && texts[at - 1] === "." && texts[at + 1] === "(";
    const count = isCall ? countEntries(reader.tokens, at + 1) : undefined;
    if (count !== undefined) reader.use(step(UNKNOWN_VALUE, texts[at]), at, { call: { count } });
  }
}
