/** The facts of a run of whole top-level statements, and how those of one file add up. */
import { obtain } from "../util/collections.ts";
import {
  type Declaration,
  type Facts,
  firstName,
  LINE_HASHES,
  type Repeat,
  type Site,
  type Use,
  useIdentity,
} from "./facts.ts";

/** A definition repeats an earlier one when what that one `is` has a bit that this one `excludes`. */
export interface NameClaim {
  readonly is: number;
  readonly excludes: number;
}

/** A name in one of the scopes that span the whole file. */
export interface Definition extends NameClaim {
  readonly scope: string;
  readonly name: string;
  readonly line: number;
}

/** Its uses still include the language's globals, since another fragment may declare one. */
export interface Fragment extends Facts {
  readonly definitions: readonly Definition[];
  /** How many line ends it holds. */
  readonly length: number;
}

export const TOP_SCOPE = "top";

export function joinFragments(fragments: readonly Fragment[], globals: ReadonlySet<string>): Facts {
  let lines = 0;
  const placed = fragments.map((fragment) => {
    lines += fragment.length;
    return { ...fragment, by: lines - fragment.length };
  });
  const definitions = placed.flatMap(({ definitions, by }) =>
    definitions.map((item) => ({ ...item, line: item.line + by })),
  );
  const declared = new Set(definitions.filter(({ scope }) => scope === TOP_SCOPE).map(({ name }) => name));
  const uses = new Map<string, Use & { sites: Site[] }>();
  for (const fragment of placed) {
    for (const use of fragment.uses) {
      const root = firstName(use.name);
      if (use.module === undefined && globals.has(root) && !declared.has(root)) continue;
      const { sites } = obtain(uses, useIdentity(use), () => ({ ...use, sites: [] }));
      for (const site of use.sites) sites.push(site + fragment.by * LINE_HASHES);
    }
  }
  const inner = placed.flatMap(({ repeats, by }) =>
    repeats.map(({ name, lines }): Repeat => ({ name, lines: [lines[0] + by, lines[1] + by] })),
  );
  return {
    declarations: placed.flatMap(({ declarations, by }) =>
      declarations.map((declaration) => moved(declaration, by)),
    ),
    stars: placed.flatMap(({ stars, by }) => stars.map((star) => ({ ...star, line: star.line + by }))),
    uses: [...uses.values()],
    repeats: distinct([...repeatsAmong(definitions), ...inner]),
    names: fragments.flatMap(({ names }) => names),
    open: fragments.some(({ open }) => open) || undefined,
  };
}

function repeatsAmong(definitions: readonly Definition[]): Repeat[] {
  const seen = new Map<string, { is: number; line: number }>();
  return definitions.flatMap(({ scope, name, line, is, excludes }): Repeat[] => {
    const earlier = obtain(seen, `${scope} ${name}`, () => ({ is: 0, line }));
    const repeated = (earlier.is & excludes) !== 0;
    if (!earlier.is) earlier.line = line;
    earlier.is |= is;
    return repeated ? [{ name, lines: [earlier.line, line] }] : [];
  });
}

/** An exported declaration repeats both in its file and among the exports. */
function distinct(repeats: readonly Repeat[]): Repeat[] {
  return [...new Map(repeats.map((repeat) => [`${repeat.lines[1]} ${repeat.name}`, repeat])).values()];
}

function moved(declaration: Declaration, by: number): Declaration {
  if (by === 0) return declaration;
  const { line, shape, children } = declaration;
  return {
    ...declaration,
    line: line + by,
    shape: shape && { ...shape, requires: shape.requires.map(([name, at]) => [name, at + by]) },
    children: children?.map((child) => moved(child, by)),
  };
}
