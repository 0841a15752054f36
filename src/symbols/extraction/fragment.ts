/** A fragment holds the facts of a run of whole top-level statements. A file's facts join its fragments. */
import { getOrInsert } from "../../util/collections.ts";
import { TextMap } from "../../util/text-map.ts";
import {
  type Declaration,
  type FileFacts,
  LINE_HASHES,
  type RepeatedName,
  type Site,
  type StarImport,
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
  const offsets = lineOffsetsOf(fragments);
  const inner = fragments.flatMap(({ repeats }, index) =>
    repeats.map((repeat) => shiftRepeat(repeat, offsets[index])),
  );
  return {
    ...joinDeclarations(fragments, offsets),
    uses: fragments.some(({ uses }) => uses.length > 0) ? joinedUses(fragments, offsets, globals) : [],
    repeats: distinct([...repeatsAmong(fragments, offsets), ...inner]),
    names: fragments.flatMap(({ names }) => names),
    open: fragments.some(({ open }) => open) || undefined,
    // Globals come from declaration files, which are never cut into pieces.
    globals: fragments.at(0)?.globals,
  };
}

/** Returns the number of lines above each piece. */
export function lineOffsetsOf(pieces: readonly { readonly length: number }[]): number[] {
  const offsets = [0];
  for (const [index, { length }] of pieces.entries()) offsets.push(offsets[index] + length);
  return offsets;
}

export function joinDeclarations(
  pieces: readonly FileFacts[],
  offsets: readonly number[],
): Pick<FileFacts, "declarations" | "stars"> {
  const [declarations, stars]: [Declaration[], StarImport[]] = [[], []];
  for (const [index, piece] of pieces.entries()) {
    for (const declaration of piece.declarations) declarations.push(shiftLines(declaration, offsets[index]));
    for (const star of piece.stars) stars.push({ ...star, line: star.line + offsets[index] });
  }
  return { declarations, stars };
}

export function shiftRepeat({ name, lines }: RepeatedName, lineOffset: number): RepeatedName {
  return { name, lines: [lines[0] + lineOffset, lines[1] + lineOffset] };
}

function joinedUses(
  fragments: readonly Fragment[],
  offsets: readonly number[],
  globals: ReadonlySet<string>,
): Use[] {
  const shadowed = fragments.flatMap(({ definitions }) =>
    definitions.filter(({ scope, name }) => scope === TOP_SCOPE && globals.has(name)).map(({ name }) => name),
  );
  const isKept = ({ module, name, args, into }: Use): boolean =>
    module !== undefined ||
    !!args ||
    !!into ||
    !globals.has(firstName(name)) ||
    shadowed.includes(firstName(name));
  if (fragments.length === 1) return fragments[0].uses.filter(isKept);
  const uses = new TextMap<Use & { sites: Site[] }>();
  for (const [index, fragment] of fragments.entries()) {
    for (const use of fragment.uses.filter(isKept)) {
      const { sites } = uses.getOrInsert(useIdentity(use), () => ({ ...use, sites: [] }));
      for (const site of use.sites) sites.push(site + offsets[index] * LINE_HASHES);
    }
  }
  return uses.values;
}

function repeatsAmong(fragments: readonly Fragment[], offsets: readonly number[]): RepeatedName[] {
  const scopes = new Map<string, Map<string, { is: number; line: number }>>();
  const repeats: RepeatedName[] = [];
  for (const [index, { definitions }] of fragments.entries()) {
    for (const { scope, name, line: own, is, excludes } of definitions) {
      const line = own + offsets[index];
      const seen = getOrInsert(scopes, scope, () => new Map());
      const earlier = seen.get(name);
      if (!earlier?.is) seen.set(name, { is, line });
      else {
        if (earlier.is & excludes) repeats.push({ name, lines: [earlier.line, line] });
        earlier.is |= is;
      }
    }
  }
  return repeats;
}

/** Drops doubles, because a repeated export is found both in the file's scope and among its exports. */
function distinct(repeats: readonly RepeatedName[]): RepeatedName[] {
  return [...new Map(repeats.map((repeat) => [`${repeat.lines[1]} ${repeat.name}`, repeat])).values()];
}

/** The copy lists every field, so that all declarations have one shape, which V8 reads and copies much faster. */
function shiftLines(declaration: Declaration, lineOffset: number): Declaration {
  const { shape, variants, children } = declaration;
  return {
    name: declaration.name,
    line: declaration.line + lineOffset,
    digest: declaration.digest,
    only: declaration.only,
    space: declaration.space,
    unstarred: declaration.unstarred,
    abstract: declaration.abstract,
    alias: declaration.alias,
    signatures: declaration.signatures,
    shape: shape?.requires.length
      ? { ...shape, requires: shape.requires.map(([name, at]) => [name, at + lineOffset] as const) }
      : shape,
    holds: declaration.holds,
    variants: variants?.map(([name, at]) => [name, at + lineOffset] as const),
    generics: declaration.generics,
    access: declaration.access,
    traits: declaration.traits,
    children: children?.map((child) => shiftLines(child, lineOffset)),
  } satisfies Record<keyof Declaration, unknown>;
}
