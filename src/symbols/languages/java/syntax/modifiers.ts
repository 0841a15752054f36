/** Reads the modifiers and the annotations of a declaration. */
import { wordSet } from "../../word-set.ts";
import { lastName } from "../model.ts";
import { readExpression, readList } from "./expressions.ts";
import type { JavaReader } from "./reader.ts";
import type { JavaTokens } from "./tokens.ts";
import { useType } from "./types.ts";

/** The modifiers that decide what other code may do. */
const KEPT = wordSet("public protected private static final abstract default");
const IGNORED = wordSet("native synchronized transient volatile strictfp");
/** The annotations that count as modifiers. */
const MARKS = new Map([
  ["Override", "override"],
  ["SneakyThrows", "sneaky"],
]);
/** Annotations that are known not to be repeatable. */
const SINGLE = wordSet("Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface");

export function readModifiers(reader: JavaReader): string[] {
  const { tokens } = reader;
  const first = tokens.at;
  const modifiers: string[] = [];
  for (;;) {
    const { at } = tokens;
    const text = tokens.peek();
    if (text === "@" && tokens.peek(1) !== "interface") {
      const name = readAnnotation(reader);
      const mark = MARKS.get(lastName(name));
      if (mark) modifiers.push(mark);
      if (SINGLE.has(name)) reader.claim(`${first} ${name}`, `@${name}`, at);
    } else if (KEPT.has(text) || (text === "sealed" && modifiesClass(tokens, 1)))
      modifiers.push(tokens.next());
    else if (IGNORED.has(text)) tokens.next();
    else if (
      text === "non" &&
      tokens.peek(1) === "-" &&
      tokens.peek(2) === "sealed" &&
      modifiesClass(tokens, 3)
    )
      tokens.at += 3;
    else return modifiers.sort();
  }
}

function modifiesClass(tokens: JavaTokens, ahead: number): boolean {
  const next = tokens.peek(ahead);
  return KEPT.has(next) || /^(class|interface|strictfp|@)$/.test(next);
}

/** Returns the annotation's name. */
function readAnnotation(reader: JavaReader): string {
  const { tokens } = reader;
  tokens.expect("@");
  const first = tokens.at;
  const name = tokens.dottedName();
  const type = useType(reader, name, first);
  const readElement = (): string => {
    const { at } = tokens;
    const isNamed = tokens.isName() && tokens.peek(1) === "=";
    const element = isNamed ? tokens.peek() : "value";
    if (isNamed) tokens.at += 2;
    reader.use(element, at, { is: "element", type, name: element }, { literal: true });
    readElementValue(reader);
    return element;
  };
  const elements = tokens.peek() === "(" ? tokens.parenthesized(readElement) : [];
  if (!SINGLE.has(name)) reader.use(name, first, { is: "annotation", type, elements });
  return name;
}

export function readElementValue(reader: JavaReader): void {
  if (reader.tokens.peek() === "{") readList(reader, () => readElementValue(reader));
  else if (reader.tokens.peek() === "@") readAnnotation(reader);
  else readExpression(reader);
}
