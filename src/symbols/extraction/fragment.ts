/** A fragment holds the facts of a run of whole top-level statements. A file's facts join its fragments. */
import { getOrInsert } from "../../util/collections.ts";
import { TextMap } from "../../util/text-map.ts";
import {
  type Declaration,
  type FileFacts,
  LINE_HASHES,
  type RepeatedName,
  type Site,
  type Use,
  useIdentity,
} from "../facts.ts";
import { firstName } from "../reference.ts";

/**
 * Two bit sets. A definition is a repeat when its `excludes` shares a bit with an earlier definition's `is`.
 */
export interface NameClaim {
  readonly is: number;
  readonly excludes: number;
}

/** A name that is defined in one of the scopes that span the whole file. */
export interface NameDefinition extends NameClaim {
  readonly scope: string;
  readonly name: string;
  readonly line: number;
}

/** A fragment's uses still include the language's globals, since another fragment may declare such a name. */
export interface Fragment extends FileFacts {
  readonly definitions: readonly NameDefinition[];
  /** The number of line ends in the fragment's text. */
  readonly length: number;
}

export const TOP_SCOPE = "top";

export function joinFragments(fragments: readonly Fragment[], globals: ReadonlySet<string>): FileFacts {
  let lines = 0;
  const placed = fragments.map((fragment) => {
    lines += fragment.length;
    return { ...fragment, lineOffset: lines - fragment.length };
  });
  const definitions = placed.flatMap(({ definitions, lineOffset }) =>
    definitions.map((item) => ({ ...item, line: item.line + lineOffset })),
  );
  const declared = new Set(definitions.filter(({ scope }) => scope === TOP_SCOPE).map(({ name }) => name));
  const uses = new TextMap<Use & { sites: Site[] }>();
  for (const fragment of placed) {
    for (const use of fragment.uses) {
      const root = firstName(use.name);
      if (use.module === undefined && globals.has(root) && !declared.has(root) && !use.args && !use.into)
        continue;
      const { sites } = uses.getOrInsert(useIdentity(use), () => ({ ...use, sites: [] }));
      for (const site of use.sites) sites.push(site + fragment.lineOffset * LINE_HASHES);
    }
  }
  const inner = placed.flatMap(({ repeats, lineOffset }) =>
    repeats.map(
      ({ name, lines }): RepeatedName => ({ name, lines: [lines[0] + lineOffset, lines[1] + lineOffset] }),
    ),
  );
  return {
    declarations: placed.flatMap(({ declarations, lineOffset }) =>
      declarations.map((declaration) => shiftLines(declaration, lineOffset)),
    ),
    stars: placed.flatMap(({ stars, lineOffset }) =>
      stars.map((star) => ({ ...star, line: star.line + lineOffset })),
    ),
    uses: uses.values,
    repeats: distinct([...repeatsAmong(definitions), ...inner]),
    names: fragments.flatMap(({ names }) => names),
    open: fragments.some(({ open }) => open) || undefined,
    // Globals come from declaration files, which are never cut into pieces.
    globals: fragments.at(0)?.globals,
  };
}

function repeatsAmong(definitions: readonly NameDefinition[]): RepeatedName[] {
  const seen = new Map<string, { is: number; line: number }>();
  return definitions.flatMap(({ scope, name, line, is, excludes }): RepeatedName[] => {
    const earlier = getOrInsert(seen, `${scope} ${name}`, () => ({ is: 0, line }));
    const repeated = (earlier.is & excludes) !== 0;
    if (!earlier.is) earlier.line = line;
    earlier.is |= is;
    return repeated ? [{ name, lines: [earlier.line, line] }] : [];
  });
}

/** Drops doubles, because a repeated export is found both in the file's scope and among its exports. */
function distinct(repeats: readonly RepeatedName[]): RepeatedName[] {
  return [...new Map(repeats.map((repeat) => [`${repeat.lines[1]} ${repeat.name}`, repeat])).values()];
}

function shiftLines(declaration: Declaration, lineOffset: number): Declaration {
  if (lineOffset === 0) return declaration;
  const { line, shape, variants, children } = declaration;
  return {
    ...declaration,
    line: line + lineOffset,
    shape: shape && { ...shape, requires: shape.requires.map(([name, at]) => [name, at + lineOffset]) },
    variants: variants?.map(([name, at]) => [name, at + lineOffset]),
    children: children?.map((child) => shiftLines(child, lineOffset)),
  };
}
