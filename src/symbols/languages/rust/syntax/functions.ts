/** Reads functions and methods. */

import { MEMBER_SEPARATOR } from "../../../reference.ts";
import { step, UNIT, valueOfType } from "../chain.ts";
import { circumstances, type Receiver } from "../facts.ts";
import { skipAttributes } from "./attributes.ts";
import { readBlock } from "./blocks.ts";
import { readGenerics, readWhere } from "./generics.ts";
import { declare } from "./items.ts";
import { applyPattern, readSinglePattern } from "./patterns.ts";
import type { Head, Reader } from "./reader.ts";
import { readType } from "./types.ts";

export function readFunction(reader: Reader, head: Head, qualifiers: readonly string[]): void {
  const unsafe = qualifiers.includes("unsafe") || undefined;
  const { at } = reader;
  const name = reader.name();
  reader.here = { ...reader.here, function: name, depth: 0 };
  const { generics } = readGenerics(reader);
  const { takes, method, optional } = readParameters(reader);
  const result = reader.eat("->") ? readType(reader) : UNIT;
  readWhere(reader);
  const hasBody = !reader.eat(";");
  const wanted = head.attributes.rewrites ? undefined : result;
  const isRewritten = head.attributes.rewrites || head.owner?.rewrites;
  const full = head.owner ? head.owner.name + MEMBER_SEPARATOR + name : name;
  const awaiter =
    isRewritten || head.attributes.blocksOnBody
      ? undefined
      : { name: full, within: reader.here.scope || undefined };
  if (hasBody)
    reader.within({ returns: wanted, awaiter, isUnsafe: unsafe || isRewritten }, () => {
      if (head.owner && declaresType(reader, head.owner.name)) forgetSelf(reader);
      readBlock(reader, reader.here.returns);
    });
  const values = takes.map((type) => (type ? reader.reference(type) : null));
  const returns =
    qualifiers.includes("async") && !head.attributes.blocksOnBody
      ? valueOfType("{future}", [result])
      : result;
  const signature = {
    required: takes.length - optional,
    positional: takes.length,
    takes: optional > 0 ? [] : values,
    // In some builds, an attribute may turn an `async` function into one that blocks.
    returns: head.attributes.rewrites && returns !== result ? undefined : reader.reference(returns),
  };
  const more = {
    signatures: Number.isFinite(optional) ? [signature] : undefined,
    abstract: !hasBody || undefined,
  };
  declare(reader, head, at, { kind: "function", generics, method, unsafe }, more);
  if (!head.owner?.trait || reader.isOutline) return;
  // A function of an `impl` must fit the one in its trait, as a call with the same parameters would.
  const declared = step(head.owner.trait, name);
  const call = { count: values.length + (method ? 1 : 0), values: method ? [null, ...values] : values };
  const isPlain = optional === 0 && !isRewritten;
  reader.use(
    declared,
    at,
    isPlain
      ? {
          call,
          typeArguments: generics?.length ?? 0,
          given: circumstances("implements", method, unsafe && "unsafe"),
        }
      : {},
  );
  if (isPlain && declared) reader.require(returns, `${declared}()`, at);
}

/** Whether the block that is next declares a type of that name. */
function declaresType({ tokens: { texts, ends }, at: open }: Reader, name: string): boolean {
  for (let at = open + 1; at < ends[open]; at = ends[at] + 1)
    if (texts[at] === name && /^(struct|enum|type)$/.test(texts[at - 1])) return true;
  return false;
}

/** `Self` is recorded by its name, which now means another type. */
function forgetSelf(reader: Reader): void {
  reader.putSelfInScope("");
  reader.here = { ...reader.here, returns: undefined };
  reader.bind("self", "");
}

/** `optional` counts the parameters that only some builds have. It is infinite for a variadic function. */
function readParameters(reader: Reader): { takes: string[]; method?: Receiver; optional: number } {
  const takes: string[] = [];
  let method: Receiver | undefined;
  let optional = 0;
  reader.expect("(");
  reader.list(")", () => {
    const isOptional = skipAttributes(reader);
    if (isOptional) optional++;
    const { at } = reader;
    while (reader.is("&") || reader.is("mut") || reader.kind() === "lifetime") reader.next();
    if (reader.is("self") && !reader.is("::", 1)) {
      const borrow = reader.tokens.texts[at] === "&" && (reader.is("mut", -1) ? "{&mut}" : "{&}");
      const own = valueOfType(reader.here.generics.get("Self") ?? "");
      const isImmutable = reader.at === at;
      reader.next();
      method = reader.is(":") ? "?" : borrow === "{&mut}" ? "&mut self" : borrow ? "&self" : "self";
      const type = reader.eat(":") ? readType(reader) : borrow ? valueOfType(borrow, [own]) : own;
      reader.bind("self", type, isImmutable);
      return;
    }
    reader.at = at;
    // In the 2015 edition, a parameter of a trait's function need not have a name.
    const { texts, ends } = reader.tokens;
    let colon = at;
    while (!/^[:,)<]$/.test(texts[colon])) colon = ends[colon] + 1;
    const pattern = texts[colon] === ":" ? readSinglePattern(reader) : undefined;
    if (pattern) reader.expect(":");
    if (reader.is("...")) optional = Number.POSITIVE_INFINITY;
    const type = readType(reader);
    if (pattern) applyPattern(reader, pattern, isOptional ? "" : type);
    takes.push(type);
  });
  return { takes, method, optional };
}
