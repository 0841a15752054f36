/** Declares the names in the input of a macro that it is likely to define. Each input is given by its two brackets. */

import { MEMBER_SEPARATOR } from "../../../reference.ts";
import { valueOfType } from "../chain.ts";
import { WRITTEN_MARK } from "../facts.ts";
import type { Owner, Reader } from "./reader.ts";

const NAMING_KEYWORDS = /^(struct|enum|union|trait|type|fn|const|static|mod|ref)$/;
const GENERATED = { kind: "generated", visibility: "pub" } as const;

/** Declares what looks like an item in a macro's input, and what looks like a variant or a constant of it. */
export function declareGenerated(reader: Reader, start: number, open: number, close: number): void {
  const { texts, kinds, ends } = reader.tokens;
  let type: string | undefined;
  for (let at = open + 1; at < close; at = ends[at] + 1) {
    if (kinds[at] === "name" && NAMING_KEYWORDS.test(texts[at - 1])) {
      type = /^(struct|enum)$/.test(texts[at - 1]) ? texts[at] : undefined;
      const isModule = texts[at - 1] === "mod" || undefined;
      const hasFields = texts[at - 1] === "struct" ? declareFields(reader, texts[at], at + 1) : undefined;
      reader.declare(texts[at], at, at, {
        ...GENERATED,
        isData: type ? true : undefined,
        isModule,
        hasFields,
      });
    } else if (texts[at] === "{" && type) {
      for (let inner = at + 1; inner < ends[at]; inner = ends[inner] + 1) {
        if (/^[A-Z]/.test(texts[inner]) && /^([{,\]]|const)$/.test(texts[inner - 1]))
          reader.declare(`${type}:${texts[inner]}`, inner, start, { ...GENERATED, owner: valueOfType(type) });
      }
      type = undefined;
    } else if (texts[at] === "{") declareConstants(reader, at, ends[at]);
  }
  declareConstants(reader, open, close);
}

/** Declares each name of a type that starts an entry of a macro's input. The macro may define the type, or give it members. */
export function declareGiven(reader: Reader, macro: string, open: number, close: number): void {
  const { texts, ends } = reader.tokens;
  for (let at = open + 1; at < close; at = ends[at] + 1) {
    if (!/^[A-Z]/.test(texts[at]) || !/^([({[,;\]}]|pub)$/.test(texts[at - 1]) || texts[at + 1] === "::")
      continue;
    const name = macro + WRITTEN_MARK + texts[at];
    reader.declare(
      name,
      at,
      at,
      { ...GENERATED, hasFields: declareFields(reader, name, at + 1) },
      { digest: 0 },
    );
  }
}

/** Declares the fields of a type, if the token `open` is a brace that lists some. Returns whether it is. */
function declareFields(reader: Reader, type: string, open: number): true | undefined {
  const { texts, ends } = reader.tokens;
  const { length } = reader.items;
  for (let at = open + 1; texts[open] === "{" && at < ends[open]; at = ends[at] + 1)
    if (
      /^[a-z_]/.test(texts[at]) &&
      /^([{,\])]|pub)$/.test(texts[at - 1]) &&
      /^([:(]|=>)$/.test(texts[at + 1]) &&
      texts[at] !== "pub"
    )
      reader.declare(`${type}.${texts[at]}`, at, at, { ...GENERATED }, { digest: 0 });
  return reader.items.length > length || undefined;
}

/** Declares each name in a table such as `RED = 1, GREEN = 2`. */
function declareConstants(reader: Reader, open: number, close: number): void {
  const { texts, ends } = reader.tokens;
  for (let at = open + 1; at < close; at = ends[at] + 1)
    if (texts[at + 1] === "=" && /^[A-Z]{2}/.test(texts[at]) && /^[({[,;\]]$/.test(texts[at - 1]))
      reader.declare(texts[at], at, at, { ...GENERATED });
}

/** Declares each name that starts an entry of a macro's input in an `impl` block, since it is likely a method's. */
export function declareGeneratedMethods(reader: Reader, owner: Owner, open: number, close: number): void {
  const { texts, kinds, ends } = reader.tokens;
  for (let at = open + 1; at < close; at = ends[at] + 1) {
    const isFirst = /^([({[,;\]]|fn)$/.test(texts[at - 1]) && /^([)}\],:(]|=>)$/.test(texts[at + 1]);
    if (
      isFirst &&
      kinds[at] === "name" &&
      /^[a-z]/.test(texts[at]) &&
      !/^([iuf]\d+|.size|bool)$/.test(texts[at])
    )
      reader.declare(owner.name + MEMBER_SEPARATOR + texts[at], at, at, {
        ...GENERATED,
        owner: owner.type,
        method: "?",
      });
  }
}
