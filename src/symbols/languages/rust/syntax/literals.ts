/** Reads the literals of numbers, text, arrays and structs. */
import { step, valueOfType } from "../chain.ts";
import { readAttributes, underConditions } from "./attributes.ts";
import { useFields } from "./patterns.ts";
import type { Definitions, Reader } from "./reader.ts";

/** Reads the elements of an array, and returns the first. */
export function readElements(reader: Reader, close: string): string {
  const [first = ""] = reader.list(close, () => {
    const value = reader.nested.readExpression(reader);
    if (reader.eat(";")) reader.nested.readExpression(reader);
    return value;
  });
  return first;
}

export function literalValue(text: string): string {
  if (/^b?'/.test(text)) return valueOfType(text.startsWith("b") ? "u8" : "char");
  if (text.startsWith("c")) return "";
  if (text.startsWith("b")) return valueOfType("{&}", [valueOfType("{slice}", [valueOfType("u8")])]);
  if (!/^\d/.test(text)) return valueOfType("{&}", [valueOfType("str")]);
  const isHex = text.startsWith("0x");
  const suffix = (isHex ? /[iu](\d+|size)$/ : /[iuf](\d+|size)$/).exec(text)?.[0];
  return valueOfType(suffix ?? (!isHex && /[.eE]/.test(text) ? "{float}" : "{integer}"));
}

export function readStructLiteral(reader: Reader, path: string, at: number): void {
  const fields: string[] = [];
  const definitions: Definitions = new Map();
  let isWhole = true;
  reader.expect("{");
  reader.list("}", () =>
    underConditions(reader, readAttributes(reader), () => {
      if (reader.eat("..")) {
        isWhole = false;
        if (!reader.is("}")) reader.nested.readExpression(reader);
        return;
      }
      const key = reader.at;
      const name = reader.peek();
      const field = step(valueOfType(path), name);
      if (reader.is(":", 1)) reader.at += 2;
      else if (!reader.is(",", 1) && !reader.is("}", 1)) reader.fail();
      reader.use(field, key, { literal: true });
      reader.define([`${path} ${name}`], name, key, definitions);
      const start = reader.at;
      reader.require(reader.nested.readExpression(reader), field, start);
      fields.push(name);
    }),
  );
  useFields(reader, path, at, isWhole ? fields : undefined);
}
