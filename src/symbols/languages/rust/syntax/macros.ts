/** Reads the invocations of macros. No macro is expanded. */

import { joinNames } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import { INCLUDED_FILE, literalValue, step, TRY_MACRO, UNKNOWN_VALUE, valueOfType } from "../chain.ts";
import { INPUT_MARK } from "../facts.ts";
import { underConditions } from "./attributes.ts";
import { readExpression, readUnary, requireComparable } from "./expressions.ts";
import { readElements } from "./literals.ts";
import { declareGenerated, declareGeneratedMethods, declareGiven } from "./macro-inputs.ts";
import { wordsOfInput } from "./macro-words.ts";
import { applyPattern, readPattern } from "./patterns.ts";
import type { Owner, Reader } from "./reader.ts";
import { STD_MACROS, useFromStd } from "./std-uses.ts";
import type { Tokens } from "./tokens.ts";
import { readPath } from "./types.ts";

/** The macros of the standard library, `log` and `anyhow` whose arguments are expressions and a format string. */
export const EVALUATING_MACROS = wordSet(`
  assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne eprint eprintln format format_args
  matches panic print println todo try unimplemented unreachable vec write writeln
  anyhow bail debug ensure error info trace warn
`);

const LOGGING_MACROS = /^(debug|error|info|trace|warn)$/;

/** Whether a macro by convention only puts a `cfg` on the items that it is given. */
export function isConditional(macro: string): boolean {
  return macro.startsWith("cfg_");
}

/** Counts the entries between the brackets that start at `open`, if the commas alone tell. */
export function countEntries({ texts, ends }: Tokens, open: number): number | undefined {
  let count = 0;
  for (let at = open + 1; at < ends[open]; at = ends[at] + 1) {
    // A comma may also belong to a closure or to type arguments, and a repetition may give any number of them.
    if (/^([|<#]|where)$/.test(texts[at]) || (texts[at] === "$" && texts[at + 1] === "(")) return undefined;
    if (at === open + 1 || texts[at - 1] === ",") count++;
  }
  return count;
}

/** Reads up to the bracket that opens the input, records the use, and returns the macro's name. */
function readMacroPath(reader: Reader): string {
  const { chain, at } = readPath(reader, false);
  reader.expect("!");
  // Every edition has `r#try!`.
  if (chain === "try" && reader.lines.text[reader.offset(at)] === "t") reader.use(TRY_MACRO, at);
  if (STD_MACROS.has(chain)) useFromStd(reader, at);
  if (!EVALUATING_MACROS.has(chain)) {
    const count = reader.isOutline ? undefined : countEntries(reader.tokens, reader.at);
    reader.use(chain, at, { space: "macro", call: count === undefined ? undefined : { count } });
  }
  const name = reader.tokens.texts[at];
  // Another crate's macro of a well-known name, such as `defmt::write`, has rules of its own.
  const isNamesake =
    EVALUATING_MACROS.has(name) && !/^(\{root\}\.)?((std|core|alloc|log|anyhow)\.)?\w+$/.test(chain);
  return isNamesake ? chain.replace(/\W+/g, "_") : name;
}

export function readMacroExpression(reader: Reader): string {
  const isStatement = /^[;{}]$/.test(reader.peek(-1));
  const macro = readMacroPath(reader);
  const { at, closer } = reader;
  const included =
    /^include(_bytes|_str)$/.test(macro) && closer === at + 2 && /^"([^/"\\][^"\\]*)"$/.exec(reader.peek(1));
  if (included) reader.use(INCLUDED_FILE, at, { given: { name: included[1] } });
  const value = readAnyInput(reader, macro);
  if (included) return literalValue(macro === "include_str" ? '""' : 'b""');
  if (EVALUATING_MACROS.has(macro) || !isStatement) return value;
  // A macro may declare or shadow a variable whose name it is given.
  const { texts, kinds } = reader.tokens;
  for (let index = at + 1; index < closer; index++) {
    const isAlone = /^([,;([{]|let|mut)$/.test(texts[index - 1]) && /^[,;)\]}=:]$/.test(texts[index + 1]);
    const local = reader.localNamed(texts[index]);
    const isKept = local && !local.isMoved && !/pin|let/.test(macro + texts[index - 1]);
    if (isAlone && !isKept && kinds[index] === "name" && /^\p{Ll}/u.test(texts[index]))
      reader.bind(texts[index], "");
  }
  return value;
}

/** Reads the input that is next, as expressions if it can be, and returns the macro's value. */
function readAnyInput(reader: Reader, macro: string): string {
  const { at, closer } = reader;
  const isKnown = EVALUATING_MACROS.has(macro);
  let value = "";
  // The lookup passes over the uses in this scope, unless it finds that the macro evaluates its input.
  const scope = isKnown ? reader.here.scope : joinNames(reader.here.scope, macro + INPUT_MARK);
  // An unknown macro may put its input in a closure, which then catches `?` and `return`.
  const around = { scope, returns: isKnown ? reader.here.returns : undefined };
  // A feature may switch logging off, and then the input is not compiled.
  if (LOGGING_MACROS.test(macro)) reader.conditionalUntil = Math.max(reader.conditionalUntil, closer);
  const { length } = reader.items;
  const isRead = reader.attempt(() => {
    reader.next();
    value = reader.within(around, () => readInput(reader, macro, reader.tokens.texts[closer]));
    if (!isKnown && reader.items.length > length) reader.fail();
  });
  // The input may bring its own imports.
  if (!isRead && !isKnown && !reader.tokens.texts.slice(at, closer).includes("use"))
    reader.within(around, () => usePathsAmong(reader, at + 1, closer));
  reader.at = closer + 1;
  return isRead ? value : "";
}

/** Records the paths, calls, literals and bodies of functions among tokens that have a grammar of their own. */
export function usePathsAmong(reader: Reader, start: number, end: number): void {
  if (reader.isOutline) return;
  const { locals } = reader;
  // That grammar may bind names anew.
  reader.locals = locals.map(({ name }) => ({ name, value: "" }));
  for (reader.at = start; reader.at < end; ) {
    const { at } = reader;
    const isPath =
      reader.kind() === "name" &&
      /^(::|[({.!])$/.test(reader.peek(1)) &&
      !/^(::|[.$#]|fn|struct|enum|mod)$/.test(reader.peek(-1));
    const { length } = reader.items;
    const readOperand = (): void => {
      readUnary(reader, {});
      if (reader.items.length > length) reader.fail();
    };
    const readName = (): void => {
      const path = readPath(reader, false);
      reader.use(path.chain, path.at, { space: reader.is("{") ? "type" : "value" });
    };
    if (reader.is("#")) reader.at = reader.tokens.ends[at + 1];
    const isBody = reader.is("{") && reader.is(")", -1) && !reader.here.isInRule;
    const isRead =
      (isPath || isBody) && (reader.attempt(readOperand) || (reader.is("::", 1) && reader.attempt(readName)));
    if (!isRead) reader.at++;
  }
  reader.locals = locals;
}

function readInput(reader: Reader, macro: string, close: string): string {
  if (macro === "vec") return valueOfType("Vec", [readElements(reader, close)[0]]);
  const { at } = reader;
  if (macro === "matches") {
    const subject = readExpression(reader);
    reader.expect(",");
    applyPattern(reader, readPattern(reader), subject);
    if (reader.eat("if")) readExpression(reader);
    return valueOfType("bool");
  }
  const named = new Set<string>();
  const strings: [at: number, index: number][] = [];
  const values = reader.list(close, (index) => {
    if (reader.kind() === "name" && reader.is("=", 1)) {
      named.add(reader.next());
      reader.next();
    } else skipKeyOfField(reader, macro);
    // A macro of the repository may put a word of its own before an argument.
    if (reader.kind() === "name" && /^(name|number|string)$/.test(reader.kind(1) ?? "")) reader.next();
    if (reader.kind() === "string") strings.push([reader.at, index]);
    const isName = index === 0 && !EVALUATING_MACROS.has(macro) && reader.kind() === "name";
    const leading = isName && /^(,|=>)$/.test(reader.peek(1)) && reader.peek();
    const value = readExpression(reader);
    // It may bind the name that it is given first, for the arguments that follow.
    if (leading && !reader.here.generics.has(leading) && leading !== "self") reader.bind(leading, "");
    // It may also take pairs, as in `key => value`.
    return reader.eat("=>") ? readExpression(reader) : value;
  });
  const compares = /^(debug_)?assert_(eq|ne)$/.test(macro);
  if (compares) {
    requireComparable(reader, values[0] ?? "", values[1] ?? "", at);
    for (const trait of ["PartialEq", "Debug"]) reader.requireTrait(values[0] ?? "", trait, at);
  } else if (macro.endsWith("assert")) reader.require(values[0] ?? "", valueOfType("bool"), at);
  if (strings.length > 0 && /^(e?print|write|format)/.test(macro))
    useFormat(reader, strings[0][0], values.slice(strings[0][1] + 1), named);
  if (macro.startsWith("write") && EVALUATING_MACROS.has(macro))
    reader.use(step(values[0] ?? "", "write_fmt"), at, { call: { count: 1 } });
  if (macro === "format") return valueOfType("String");
  if (macro === "try") return step(values[0] ?? "", "{try}");
  return EVALUATING_MACROS.has(macro) ? "" : step(values[0] || UNKNOWN_VALUE, `${macro}!`);
}

/** In `trace!(self.len = 3)`, what stands before the sign is the name of a logged field. */
function skipKeyOfField(reader: Reader, macro: string): void {
  if (!LOGGING_MACROS.test(macro)) return;
  let length = 1;
  while (reader.is(".", length)) length += 2;
  if (reader.is("=", length)) reader.at += length + 1;
}

/** Records the names that a format string takes from around it, as in `{total:>8}`, and the traits that it needs. */
function useFormat(reader: Reader, at: number, values: readonly string[], named: ReadonlySet<string>): void {
  const text = reader.tokens.texts[at];
  let next = text.includes(".*") ? values.length : 0;
  for (const [, name, style = ""] of text.matchAll(/\\u\{|\\.|\{\{|\{(\w*)(:[^{}]*)?\}/g)) {
    if (name === undefined || named.has(name) || /^\d/.test(name)) continue;
    const value = name ? reader.local(name) : (values[next++] ?? "");
    if (value === undefined) reader.use(name, at);
    else if (style.endsWith("?")) reader.requireTrait(value, "Debug", at);
    else if (!/[a-z]$/i.test(style)) reader.require(value, valueOfType("{needs Display}"), at);
  }
}

/** Reads an invocation that stands among items. */
export function readMacroItem(reader: Reader, owner?: Owner): void {
  const start = reader.at;
  const macro = readMacroPath(reader);
  const { at, closer } = reader;
  const isRead = isConditional(macro) && reader.attempt(() => readConditionalItems(reader, macro, owner));
  if (!isRead && !reader.isOutline) readAnyInput(reader, macro);
  reader.at = closer + 1;
  reader.eat(";");
  if (isRead) return;
  const words = wordsOfInput(reader.tokens, at);
  reader.expansions.push({
    macro,
    scope: reader.here.scope || undefined,
    owner: owner?.name,
    words,
  });
  if (!owner) {
    declareGenerated(reader, start, at, closer);
    declareGiven(reader, macro, at, closer);
  } else if (!owner.isPublic) declareGeneratedMethods(reader, owner, at, closer);
}

function readConditionalItems(reader: Reader, macro: string, owner?: Owner): void {
  const readBranch = (condition: string): void =>
    underConditions(reader, { conditions: [condition] }, () => {
      reader.expect("{");
      reader.nested.readItems(reader, "}", owner);
    });
  if (macro !== "cfg_if") {
    readBranch(macro);
    return;
  }
  reader.next();
  do {
    if (reader.eat("if")) {
      reader.expect("#");
      reader.skip();
    }
    readBranch(`${macro} ${reader.at}`);
  } while (reader.eat("else"));
}
