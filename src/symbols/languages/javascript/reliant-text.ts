/** Tells by which words to find the files that rely on a type without naming it, as a literal or a `switch` does. */
import type { Declaration } from "../../facts.ts";
import type { MaybeReference } from "../../reference.ts";
import { literalText, OPERATORS, STRING_MARK } from "./terms/notation.ts";

/** Every file holds the empty text. */
const ANY_TEXT = "";
/** A match or a `Record` over a union holds one of these. */
const MATCH_TEXTS = ["case ", "ever", "Record<"];

export function reliantText(before: readonly Declaration[], after: readonly Declaration[]): string[] {
  if (after.length === 0) return [];
  const [had, has] = [before, after].map((group) => group.flatMap(spelledIn));
  const lost = had.filter((text) => !has.includes(text));
  const [was, is] = [before, after].map((group) =>
    group.flatMap(({ shape }) => shape?.requires.map(([name]) => name) ?? []),
  );
  // A literal that lacks a new member has all of the old required ones.
  const literals = is.some((name) => !was.includes(name)) ? [longest(was) ?? ANY_TEXT] : [];
  const [{ holds, signatures, variants }] = before;
  const isAlias = holds && signatures?.length === 0;
  if (!isAlias)
    return [
      ...lost,
      ...literals,
      ...was.filter((name) => !is.includes(name)),
      ...(has.length > had.length ? had.slice(0, 1) : []),
    ];
  // Which part of a union has changed is not worked out, so any of its words may mark a reliant file.
  const isListed = variants || holds.name !== `${OPERATORS.union}:`;
  return [...had, ...(isListed ? [] : MATCH_TEXTS)];
}

/** Returns the keys and the strings that a declaration's type spells. */
function spelledIn({ holds, children = [] }: Declaration): string[] {
  const within = (type: MaybeReference | undefined): string[] =>
    type
      ? [...(type.name[0] === STRING_MARK ? [literalText(type)] : []), ...(type.args ?? []).flatMap(within)]
      : [];
  return [...within(holds), ...children.flatMap((child) => [child.name, ...spelledIn(child)])].filter(
    Boolean,
  );
}

function longest(names: readonly string[]): string | undefined {
  return names.toSorted((a, b) => b.length - a.length).at(0);
}
