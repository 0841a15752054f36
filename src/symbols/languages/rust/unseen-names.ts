/**
 * A glob from a dependency, or a macro, may bring any name. So a name that no source declares is only a doubt. It is a
 * fault once the other side has taken the name away, and shows no sign of getting it from elsewhere.
 */
import type { Use } from "../../facts.ts";
import { hasHop } from "../../hops.ts";
import { firstName, lastMember } from "../../reference.ts";
import type { UseVerdict } from "../../verdict.ts";
import type { MergeSides } from "../language.ts";
import { isInMacro, type RustFacts } from "./facts.ts";
import { someSource } from "./sources.ts";

const PLAIN_PATH = /^[\w.]+$/;
/** Only a comment at the start of a line is matched, since one further on may be a part of a string. */
const COMMENTS = /^[ \t]*(\/\/.*|\/\*[\s\S]*?\*\/)/gm;

/** Whether a use of which nothing was found is one that such a doubt applies to. A macro gives its code its own meaning. */
export function mayBeUnseen({ name, space, within, into }: Use): boolean {
  return PLAIN_PATH.test(name) && space !== "macro" && space !== "import" && !into && !isInMacro(within);
}

/** `before` is unset where the name was a local variable. */
export function confirmUnseen(
  sides: MergeSides,
  path: string,
  use: Use,
  before: UseVerdict | undefined,
): UseVerdict | undefined {
  const name = firstName(use.name);
  const lost = before?.hops.find(
    (hop) => (lastMember(hop.name) ?? hop.name) === name && !hasHop(sides.other, hop),
  );
  // An import from a dependency may have repeated what its glob brings.
  if (before && (before.fault || before.target.is !== "declared" || !lost)) return undefined;
  if (before ? mayGetElsewhere(sides, name) : gainsSourceOfNames(sides, path)) return undefined;
  return { target: { is: "undeclared", name, scopes: [path] }, hops: [], fault: { is: "undeclared" } };
}

/** Whether the other side still spells the name outside a comment, or has a new way to bring in names. */
function mayGetElsewhere(sides: MergeSides, name: string): boolean {
  const { other } = sides;
  const word = new RegExp(`\\b${name}\\b`);
  const codeOf = (path: string): string => other.lines(path).join("\n").replace(COMMENTS, "");
  const spells = (path: string): boolean =>
    other.mentions(path, name) && (!other.facts(path) || word.test(codeOf(path)));
  return someSource(other, (path) => spells(path) || gainsSourceOfNames(sides, path));
}

function gainsSourceOfNames({ own, other }: MergeSides, path: string): boolean {
  if (own.entry(path)?.oid === other.entry(path)?.oid) return false;
  const [was, is] = [own, other].map((files) => files.facts(path) as RustFacts | null | undefined);
  const known = new Set(was ? sourcesOfNames(was) : []);
  return !is || sourcesOfNames(is).some((one) => !known.has(one));
}

/** Lists a file's globs, re-exports, invocations of macros, and attributes that may be macros. */
function sourcesOfNames({ stars, declarations, expansions }: RustFacts): string[] {
  return [
    ...stars.map(({ scope, module }) => `${scope} ${module}`),
    ...declarations.flatMap(({ name, alias, traits }) =>
      alias && traits.visibility ? `${name} ${alias.name}` : [],
    ),
    ...expansions.map((expansion) => JSON.stringify(expansion)),
  ];
}
