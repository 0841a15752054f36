/** Reads the invocations of macros. No macro is expanded. */

import { joinNames } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import { step, UNKNOWN_VALUE, valueOfType } from "../chain.ts";
import { joinWords } from "../facts.ts";
import { underConditions } from "./attributes.ts";
import { readExpression, readUnary, requireComparable } from "./expressions.ts";
import { readElements } from "./literals.ts";
import { applyPattern, readPattern } from "./patterns.ts";
import type { Owner, Reader } from "./reader.ts";
import { readPath } from "./types.ts";

/** The macros of the standard library, `log` and `anyhow` whose arguments are expressions and a format string. */
export const EVALUATING_MACROS = wordSet(`
  assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne eprint eprintln format format_args
  matches panic print println todo try unimplemented unreachable vec write writeln
  anyhow bail debug ensure error info trace warn
`);

const NAMING_KEYWORDS = /^(struct|enum|union|trait|type|fn|const|static|mod|ref)$/;

/** Whether a macro by convention only puts a `cfg` on the items that it is given. */
export function isConditional(macro: string): boolean {
  return macro.startsWith("cfg_");
}

/** Reads up to the bracket that opens the input, records the use, and returns the macro's name. */
function readMacroPath(reader: Reader): string {
  const { chain, at } = readPath(reader, false);
  if (!EVALUATING_MACROS.has(chain)) reader.use(chain, at, { space: "macro" });
  reader.expect("!");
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
  const isKnown = EVALUATING_MACROS.has(macro);
  let value = "";
  // The lookup passes over the uses in this scope, unless it finds that the macro evaluates its input.
  const scope = isKnown ? reader.here.scope : joinNames(reader.here.scope, `${macro}!`);
  const { length } = reader.items;
  const isRead = reader.attempt(() => {
    reader.next();
    value = reader.within({ scope }, () => readInput(reader, macro, reader.tokens.texts[closer]));
    if (!isKnown && reader.items.length > length) reader.fail();
  });
  if (!isRead && !isKnown) reader.within({ scope }, () => usePathsAmong(reader, at + 1, closer));
  reader.at = closer + 1;
  if (isKnown || !isStatement) return value;
  // A macro may declare or shadow a variable whose name it is given.
  const { texts, kinds } = reader.tokens;
  for (let index = at + 1; index < closer; index++) {
    const isAlone = /^([,;([{]|let|mut)$/.test(texts[index - 1]) && /^[,;)\]}=:]$/.test(texts[index + 1]);
    const isKept = reader.local(texts[index]) !== undefined && !/pin|let/.test(macro + texts[index - 1]);
    if (isAlone && !isKept && kinds[index] === "name" && /^\p{Ll}/u.test(texts[index]))
      reader.bind(texts[index], "");
  }
  return value;
}

/** Records the paths of several names among tokens that have a grammar of their own, each with what it starts. */
export function usePathsAmong(reader: Reader, start: number, end: number): void {
  if (reader.isOutline) return;
  const { locals } = reader;
  // That grammar may bind names anew.
  reader.locals = locals.map(([name]) => [name, ""]);
  for (reader.at = start; reader.at < end; ) {
    const { at } = reader;
    const isPath = reader.kind() === "name" && reader.is("::", 1) && !/^(::|[.$])$/.test(reader.peek(-1));
    const { length } = reader.items;
    const readOperand = (): void => {
      readUnary(reader, {});
      if (reader.items.length > length) reader.fail();
    };
    const readName = (): void => {
      const path = readPath(reader, false);
      reader.use(path.chain, path.at, { space: reader.is("{") ? "type" : "value" });
    };
    if (!isPath || !(reader.attempt(readOperand) || reader.attempt(readName))) reader.at = at + 1;
  }
  reader.locals = locals;
}

function readInput(reader: Reader, macro: string, close: string): string {
  if (macro === "vec") return valueOfType("Vec", [readElements(reader, close)]);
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
    }
    // A macro of the repository may put a word of its own before an argument.
    if (reader.kind() === "name" && /^(name|number|string)$/.test(reader.kind(1) ?? "")) reader.next();
    if (reader.kind() === "string") strings.push([reader.at, index]);
    const value = readExpression(reader);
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
  if (macro === "format") return valueOfType("String");
  if (macro === "try") return step(values[0] ?? "", "{try}");
  return EVALUATING_MACROS.has(macro) ? "" : step(values[0] || UNKNOWN_VALUE, `${macro}!`);
}

/** Records the names that a format string takes from around it, as in `{total:>8}`, and the traits that it needs. */
function useFormat(reader: Reader, at: number, values: readonly string[], named: ReadonlySet<string>): void {
  const text = reader.tokens.texts[at];
  let next = text.includes(".*") ? values.length : 0;
  for (const [, name, style = ""] of text.matchAll(/\\u\{|\\.|\{\{|\{(\w*)(:[^{}]*)?\}/g)) {
    if (name === undefined || named.has(name) || /^\d/.test(name)) continue;
    const value = name ? reader.local(name) : (values[next++] ?? "");
    if (value === undefined) reader.use(name, at);
    else if (!/[a-z]$/i.test(style))
      reader.requireTrait(value, style.endsWith("?") ? "Debug" : "Display", at);
  }
}

/** Reads an invocation that stands among items. */
export function readMacroItem(reader: Reader, owner?: Owner): void {
  const start = reader.at;
  const macro = readMacroPath(reader);
  const { at, closer } = reader;
  const isRead = isConditional(macro) && reader.attempt(() => readConditionalItems(reader, macro, owner));
  reader.at = closer + 1;
  reader.eat(";");
  if (isRead) return;
  const words = joinWords(reader.names(at, closer));
  reader.expansions.push({ macro, scope: reader.here.scope || undefined, owner: owner?.name, words });
  if (!owner) declareGenerated(reader, start, at, closer);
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

/** Declares what looks like an item in a macro's input, and what looks like a variant or a constant of it. */
function declareGenerated(reader: Reader, start: number, open: number, close: number): void {
  const { texts, kinds, ends } = reader.tokens;
  const detail = { kind: "generated", visibility: "pub" } as const;
  let type: string | undefined;
  for (let at = open + 1; at < close; at = ends[at] + 1) {
    if (kinds[at] === "name" && NAMING_KEYWORDS.test(texts[at - 1])) {
      reader.declare(texts[at], at, at, { ...detail });
      type = /^(struct|enum)$/.test(texts[at - 1]) ? texts[at] : undefined;
    } else if (texts[at] === "{" && type) {
      for (let inner = at + 1; inner < ends[at]; inner = ends[inner] + 1) {
        if (/^[A-Z]/.test(texts[inner]) && /^([{,\]]|const)$/.test(texts[inner - 1]))
          reader.declare(`${type}:${texts[inner]}`, inner, start, { ...detail, owner: valueOfType(type) });
      }
      type = undefined;
    }
  }
}
