/** Reads paths, types, bounds and generic parameters. A type is returned as a chain for a value of it. */

import { lengthOf, step, UNIT, valueOfType, withArguments } from "../chain.ts";
import { skipAttributes } from "./attributes.ts";
import type { Reader } from "./reader.ts";
import { useFromStd } from "./std-uses.ts";

interface TypeArguments {
  readonly args: readonly string[];
  /** How many types and constants are given, and how many lifetimes. */
  readonly count: number;
  readonly lifetimes: number;
}

const NO_ARGUMENTS: TypeArguments = { args: [], count: 0, lifetimes: 0 };

export interface Path extends TypeArguments {
  /** The path without the arguments of its last name. It is empty when the path cannot be followed. */
  readonly chain: string;
  /** Set for a path of one name, which may be a local variable. */
  readonly single?: string;
  /** The index of the last name's token. */
  readonly at: number;
}

export function startsPath(reader: Reader): boolean {
  return reader.kind() === "name" || reader.is("::") || reader.is("<");
}

/** In an expression or a pattern, only `::<` starts arguments. */
export function readPath(reader: Reader, inType: boolean): Path {
  let at = reader.at;
  const start = at;
  let chain: string;
  let given = NO_ARGUMENTS;
  if (reader.eat("<")) {
    const type = readType(reader);
    // With a trait named, the item is that trait's.
    chain = reader.eat("as") ? readTypePath(reader) : type.replace(/^\{&.*|:$/, "");
    reader.expect(">");
  } else if (reader.is("::")) chain = "{root}";
  else {
    if (reader.here.isInRule && reader.is("crate", 1)) reader.eat("$");
    const name = reader.name();
    if (name === "std" && reader.is("::")) useFromStd(reader, at);
    // The members of an `impl` in a macro's rule are not kept.
    const isUnknown = name.startsWith("$") || (reader.here.isInRule && name === "Self" && reader.is("::"));
    chain = isUnknown ? "" : (reader.here.generics.get(name) ?? name);
  }
  for (;;) {
    const ahead = reader.is("::") ? 1 : 0;
    if (reader.is("<", ahead) && (inType || ahead)) {
      reader.at += ahead;
      given = readTypeArguments(reader);
    } else if (inType && reader.is("(", ahead)) {
      reader.at += ahead + 1;
      reader.within({ namesLifetimes: false }, () => {
        // The arguments of `Fn(A, B) -> C` are its parameters and then its result.
        const parameters = reader.list(")", () => readType(reader));
        given = { ...NO_ARGUMENTS, args: [...parameters, reader.eat("->") ? readType(reader, false) : UNIT] };
      });
    } else if (ahead && reader.kind(1) === "name") {
      if (given.count > 0) reader.use(chain, at, { space: "type", typeArguments: given.count });
      at = ++reader.at;
      chain = step(chain && withArguments(chain, given.args), reader.next());
      given = NO_ARGUMENTS;
    } else break;
  }
  return {
    chain,
    args: given.args,
    count: given.count,
    lifetimes: given.lifetimes,
    at,
    single: reader.at === start + 1 ? reader.peek(-1) : undefined,
  };
}

/** Reads the path of a type or a trait, records the use, and returns the path with its arguments. */
export function readTypePath(reader: Reader): string {
  const { chain, args, count, lifetimes, at, single } = readPath(reader, true);
  const isCounted = lifetimes > 0 || reader.here.namesLifetimes;
  if (!reader.isOutline && !reader.here.generics.has(single ?? ""))
    reader.use(chain, at, {
      space: "type",
      typeArguments: count,
      args: isCounted ? Array(lifetimes).fill(null) : undefined,
    });
  return chain && withArguments(chain, args);
}

/** Of the associated types that a trait is given, `Item` is kept among `args`. */
export function readTypeArguments(reader: Reader): TypeArguments {
  const read = { args: [] as string[], count: 0, lifetimes: 0 };
  reader.expect("<");
  reader.list(">", () => {
    if (reader.kind() === "lifetime" && !reader.is("+", 1)) {
      reader.next();
      read.lifetimes++;
    } else if (reader.kind() === "name" && isConstraint(reader)) {
      const name = reader.next();
      if (reader.is("<")) readTypeArguments(reader);
      const type = reader.eat("=") ? readTypeArgument(reader) : undefined;
      if (reader.eat(":")) readBounds(reader);
      if (name === "Item" && type !== undefined) read.args.push(type);
    } else {
      read.args.push(readTypeArgument(reader));
      read.count++;
    }
  });
  return read;
}

function readTypeArgument(reader: Reader): string {
  if (reader.eat("-") || /^(\{|true|false)$/.test(reader.peek()) || isLiteral(reader.kind())) {
    reader.skip();
    return "";
  }
  // A name alone may be a constant as well as a type.
  if (!/^[A-Z][A-Z\d_]*$/.test(reader.peek()) || !/^[,>]$/.test(reader.peek(1))) return readType(reader);
  const { chain, at } = readPath(reader, true);
  if (!chain.startsWith("$")) reader.use(chain, at, { space: "any" });
  return valueOfType(chain);
}

export function isLiteral(kind: string | undefined): boolean {
  return kind === "number" || kind === "string" || kind === "character";
}

/** Whether a type argument is of the form `Item = …`, `Item<'a> = …` or `Item: …`. */
function isConstraint(reader: Reader): boolean {
  const after = reader.is("<", 1) ? afterAngles(reader, reader.at + 1) : reader.at + 1;
  return /^[=:]$/.test(reader.tokens.texts[after]);
}

export function afterAngles({ tokens: { texts, ends } }: Reader, start: number): number {
  let at = start;
  for (let depth = 0; at < texts.length; at = ends[at] + 1) {
    depth += texts[at] === "<" ? 1 : texts[at] === ">" ? -1 : 0;
    if (depth === 0) break;
  }
  return at + 1;
}

/** Without `plus`, a `+` after the type belongs to what surrounds it. */
export function readType(reader: Reader, plus = true): string {
  if (reader.kind() === "name" && !reader.is("dyn")) return readNamedType(reader, plus);
  if (reader.eat("(")) {
    const parts = reader.list(")", () => readType(reader));
    if (parts.length === 1 && !reader.is(",", -2))
      return plus && reader.eat("+") ? boundsType(reader) : parts[0];
    return parts.length > 0 ? valueOfType("{tuple}", parts) : UNIT;
  }
  if (reader.eat("[")) {
    const element = readType(reader);
    const length = reader.eat(";")
      ? [reader.within({ namesLifetimes: false }, () => readLength(reader))]
      : [];
    reader.expect("]");
    return valueOfType("{slice}", [element, ...length]);
  }
  if (reader.eat("&")) {
    if (reader.kind() === "lifetime") reader.next();
    return valueOfType(reader.eat("mut") ? "{&mut}" : "{&}", [readType(reader, false)]);
  }
  if (reader.eat("*")) {
    if (!reader.eat("const")) reader.expect("mut");
    return valueOfType("{pointer}", [readType(reader, false)]);
  }
  if (reader.eat("!") || reader.eat("_") || reader.eat("...")) return "";
  if (reader.eatFragment()) {
    if (plus && reader.is("<")) readTypeArguments(reader);
    return "";
  }
  if (reader.eat("impl")) return boundsType(reader, plus);
  if (
    reader.is("dyn") &&
    (/^(name|lifetime)$/.test(reader.kind(1) ?? "") || /^(for|\(|\?|::)$/.test(reader.peek(1)))
  ) {
    reader.next();
    return boundsType(reader, plus);
  }
  if (reader.kind() === "lifetime") return boundsType(reader);
  if (reader.eat("for")) {
    reader.at = afterAngles(reader, reader.at);
    return readType(reader, plus);
  }
  if (reader.is("fn") || reader.is("unsafe") || reader.is("extern"))
    return reader.within({ namesLifetimes: false }, () => readFunctionPointer(reader));
  return readNamedType(reader, plus);
}

/** Reads the length of an array. It is known only where it is a plain number. */
export function readLength(reader: Reader): string {
  const { at } = reader;
  reader.require(reader.nested.readExpression(reader), valueOfType("usize"), at);
  return reader.at === at + 1 && /^[1-9]\d*$/.test(reader.peek(-1)) ? lengthOf(Number(reader.peek(-1))) : "";
}

function readNamedType(reader: Reader, plus: boolean): string {
  if (skipMacro(reader)) return "";
  const path = readTypePath(reader);
  if (!plus || !reader.eat("+")) return valueOfType(path);
  readBounds(reader);
  return "";
}

/** Reads a type in a place where no lifetime may be left out. */
export function readWholeType(reader: Reader): string {
  return reader.within({ namesLifetimes: true }, () => readType(reader));
}

/** Skips the invocation of a macro, if one is next. */
export function skipMacro(reader: Reader): boolean {
  const length = macroPathLength(reader);
  if (length === 0) return false;
  reader.at += length + 1;
  reader.skip();
  return true;
}

/** Returns how many tokens the path of a macro has, if its invocation is next, and otherwise 0. */
export function macroPathLength(reader: Reader): number {
  let length = reader.is("::") ? 1 : 0;
  while (reader.kind(length) === "name" && reader.is("::", length + 1)) length += 2;
  const isInvoked = reader.kind(length) === "name" && reader.is("!", length + 1);
  return isInvoked && /^[([{]$/.test(reader.peek(length + 2)) ? length + 1 : 0;
}

function boundsType(reader: Reader, plus = true): string {
  return valueOfType("{bounds}", readBounds(reader, plus));
}

function readFunctionPointer(reader: Reader): string {
  reader.eat("unsafe");
  if (reader.eat("extern") && reader.kind() === "string") reader.next();
  reader.expect("fn");
  reader.expect("(");
  reader.list(")", () => {
    skipAttributes(reader);
    if (reader.is(":", 1)) reader.at += 2;
    readType(reader);
  });
  if (reader.eat("->")) readType(reader, false);
  return "";
}

/** Returns the traits among some bounds. */
export function readBounds(reader: Reader, plus = true): string[] {
  const traits: string[] = [];
  do {
    if (reader.kind() === "lifetime") reader.next();
    else if (reader.eat("use")) reader.at = afterAngles(reader, reader.at);
    else if (reader.eat("(")) {
      traits.push(...readBounds(reader));
      reader.expect(")");
    } else {
      if (reader.eat("for")) reader.at = afterAngles(reader, reader.at);
      while (
        /^(\?|~|!|const|async)$/.test(reader.peek()) ||
        reader.spelling(reader.at, reader.at + 3) === "[const]"
      )
        reader.skip();
      if (!startsPath(reader)) break;
      traits.push(readTypePath(reader));
    }
  } while (plus && reader.eat("+"));
  return traits;
}
