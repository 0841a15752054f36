/** Reads the literals of numbers, text, arrays and structs. */
import { lengthOf, step, valueOfType } from "../chain.ts";
import { circumstances } from "../facts.ts";
import { readAttributes, underConditions } from "./attributes.ts";
import { useFields } from "./patterns.ts";
import { readTaken } from "./places.ts";
import { commonValue, type Definitions, type Outcome, type Reader } from "./reader.ts";
import { readLength } from "./types.ts";

/** Only so many elements of an array are compared with its first, since a table may have thousands. */
const COMPARED_MAX = 16;

/** Reads the elements of an array, and returns a value of their type and the length. */
export function readElements(reader: Reader, close: string): [element: string, length: string] {
  let length: string | undefined;
  const elements = reader.list(close, (): Outcome => {
    const { at } = reader;
    // An attribute may leave an element out.
    if (reader.is("#")) length = "";
    const value = reader.nested.readExpression(reader);
    if (reader.eat(";")) length = readLength(reader);
    return [value, at];
  });
  reader.requireMixable(elements.slice(0, COMPARED_MAX));
  return [
    elements[0]?.[0] ? commonValue(elements.slice(0, COMPARED_MAX)) : "",
    length ?? lengthOf(elements.length),
  ];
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
        if (reader.is("}")) return;
        const base = reader.at;
        reader.require(reader.nested.readExpression(reader), valueOfType(path), base);
        reader.use(path, at, { space: "type", given: circumstances("updates") });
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
      reader.require(readTaken(reader), field, start);
      fields.push(name);
    }),
  );
  useFields(reader, path, at, isWhole ? fields : undefined);
}
