/** Reads types, and tells by looking ahead whether one stands here. */
import { isPrimitive, type JavaTypeText, UNKNOWN_TYPE } from "../model.ts";
import type { JavaReader } from "./reader.ts";
import type { JavaTokens } from "./tokens.ts";

const NO_TYPE = -1;

/** Returns the index after the type that starts at `from`, or -1 if none does. */
export function endOfType(tokens: JavaTokens, from: number): number {
  const { texts, kinds } = tokens;
  let at = endOfAnnotations(tokens, from);
  if (kinds[at] === "keyword" && isPrimitive(texts[at])) at++;
  else {
    if (kinds[at] !== "name") return NO_TYPE;
    for (;;) {
      at++;
      if (texts[at] === "<") at = endOfTypeArguments(tokens, at);
      if (at === NO_TYPE) return NO_TYPE;
      const part = texts[at] === "." ? endOfAnnotations(tokens, at + 1) : NO_TYPE;
      if (kinds[part] !== "name") break;
      at = part;
    }
  }
  for (let next = endOfAnnotations(tokens, at); texts[next] === "[" && texts[next + 1] === "]"; ) {
    at = next + 2;
    next = endOfAnnotations(tokens, at);
  }
  return at;
}

function endOfTypeArguments(tokens: JavaTokens, open: number): number {
  const { texts } = tokens;
  let at = open;
  do {
    at = endOfAnnotations(tokens, at + 1);
    if (texts[at] !== "?") at = endOfType(tokens, at);
    else at = texts[at + 1] === "extends" || texts[at + 1] === "super" ? endOfType(tokens, at + 2) : at + 1;
  } while (texts[at] === ",");
  return texts[at] === ">" ? at + 1 : NO_TYPE;
}

function endOfAnnotations(tokens: JavaTokens, from: number): number {
  const { texts } = tokens;
  let at = from;
  while (texts[at] === "@") {
    for (at += 2; texts[at] === "."; ) at += 2;
    if (texts[at] === "(") at = tokens.after(at);
  }
  return at;
}

/** Whether a type and a name come next, as they do where a variable is declared. */
export function startsVariable(tokens: JavaTokens): boolean {
  return tokens.kinds[endOfType(tokens, tokens.at)] === "name";
}

/** Reads the annotations of a type. Only their names count as uses. */
export function readTypeAnnotations(reader: JavaReader): void {
  const { tokens } = reader;
  while (tokens.accept("@")) {
    const { at } = tokens;
    useType(reader, tokens.dottedName(), at);
    if (tokens.peek() === "(") tokens.at = tokens.after(tokens.at);
  }
}

/** Records a use of a type's name, and returns that name with any local type in it made plain. */
export function useType(reader: JavaReader, name: string, at: number, arity?: number): JavaTypeText {
  const [first] = name.split(".", 1);
  const local = reader.localType(first);
  if (local) return local + name.slice(first.length);
  reader.use(name, at, { is: "type", type: name, arity });
  return name;
}

/** With `isInner`, the name is that of a member of some value's class, as in `outer.new Inner()`. */
export function readType(reader: JavaReader, isInner = false): JavaTypeText {
  const { tokens } = reader;
  readTypeAnnotations(reader);
  if (isPrimitive(tokens.peek())) return tokens.next() + readDimensions(reader);
  const { at } = tokens;
  let name = "";
  let args: JavaTypeText[] | undefined;
  do {
    readTypeAnnotations(reader);
    name += (name && ".") + tokens.name();
    args = readTypeArguments(reader);
  } while (tokens.peek() === "." && (tokens.isName(1) || tokens.peek(1) === "@") && tokens.accept("."));
  if (isInner) return UNKNOWN_TYPE;
  const type = name === "var" ? name : useType(reader, name, at, args?.length || undefined);
  return type + (args?.length ? `<${args}>` : "") + readDimensions(reader);
}

export function readTypes(reader: JavaReader, separator = ","): JavaTypeText[] {
  return reader.tokens.separated(separator, () => readType(reader));
}

/** Returns `undefined` when there are none, and an empty list for `<>`. */
export function readTypeArguments(reader: JavaReader): JavaTypeText[] | undefined {
  const { tokens } = reader;
  if (!tokens.accept("<")) return undefined;
  if (tokens.accept(">")) return [];
  const args = tokens.separated(",", () => {
    readTypeAnnotations(reader);
    if (!tokens.accept("?")) return readType(reader);
    if (tokens.accept("extends")) return `+${readType(reader)}`;
    return tokens.accept("super") ? `-${readType(reader)}` : UNKNOWN_TYPE;
  });
  tokens.expect(">");
  return args;
}

export function readDimensions(reader: JavaReader): string {
  const { tokens } = reader;
  let dimensions = "";
  for (;;) {
    const open = endOfAnnotations(tokens, tokens.at);
    if (tokens.texts[open] !== "[" || tokens.texts[open + 1] !== "]") return dimensions;
    readTypeAnnotations(reader);
    dimensions += tokens.next() + tokens.next();
  }
}

/** Reads type parameters, binds each name with `mark` before it, and returns them with their bounds. */
export function readTypeParameters(
  reader: JavaReader,
  mark: "'" | "^",
): [string, JavaTypeText][] | undefined {
  const { tokens } = reader;
  if (tokens.peek() !== "<") return undefined;
  // A bound may name a parameter that is declared after it.
  for (let [at, depth] = [tokens.at, 0]; at < tokens.texts.length; at = tokens.after(at)) {
    const text = tokens.texts[at];
    depth += text === "<" ? 1 : text === ">" ? -1 : 0;
    if (depth === 0) break;
    const name = tokens.texts[endOfAnnotations(tokens, at + 1)];
    if (depth === 1 && (text === "<" || text === ",")) reader.defineType(name, mark + name);
  }
  tokens.next();
  const parameters = tokens.separated(",", (): [string, JavaTypeText] => {
    readTypeAnnotations(reader);
    const name = tokens.name();
    const bounds = tokens.accept("extends") ? readTypes(reader, "&") : [];
    return [name, bounds.length === 1 ? bounds[0] : UNKNOWN_TYPE];
  });
  tokens.expect(">");
  return parameters;
}

/** Reads `final` and annotations before the parameter of a lambda, or before a pattern. */
export function readVariableModifiers(reader: JavaReader): void {
  do readTypeAnnotations(reader);
  while (reader.tokens.accept("final"));
}

/** Reads a parameter's type, and returns it as an array if three dots follow. */
export function readParameterType(reader: JavaReader): { type: JavaTypeText; hasDots: boolean } {
  const type = readType(reader);
  readTypeAnnotations(reader);
  const hasDots = reader.tokens.accept("...");
  return { type: hasDots ? `${type}[]` : type, hasDots };
}

/** Reads a pattern, binds its variables, and returns the type that it matches. It also reads a type alone. */
export function readPattern(reader: JavaReader): JavaTypeText {
  const { tokens } = reader;
  readVariableModifiers(reader);
  if (tokens.accept("_")) return UNKNOWN_TYPE;
  const { at } = tokens;
  const written = readType(reader);
  const type = written === "var" ? UNKNOWN_TYPE : written;
  if (tokens.peek() === "(") {
    const { length } = tokens.parenthesized(() => readPattern(reader));
    reader.use(tokens.texts[at], at, { is: "pattern", type, count: length });
  } else if (tokens.isName()) reader.defineLocal(tokens.at++, type, true);
  return type;
}
