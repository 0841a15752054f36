/** The names of one Go file, or of the files of a folder. */
import { Attached } from "../../../../util/attached.ts";
import { getOrInsert, groupBy } from "../../../../util/collections.ts";
import type { Declaration, FileFacts } from "../../../facts.ts";
import type { MaybeSourceFile } from "../../../resolution.ts";
import { constraintOf, isInUsualBuild } from "../constraints.ts";

/** A declaration, its file, and the name of that file's package. */
export interface FoundDeclaration {
  readonly path: string;
  readonly unit: string | undefined;
  readonly declaration: Declaration;
}

interface OutlineIndex {
  readonly names: ReadonlyMap<string, readonly Declaration[]>;
  readonly aliases: readonly Declaration[];
}

interface IndexedFile extends OutlineIndex {
  readonly path: string;
  readonly outline: FileFacts;
}

/** Most files are the same in every tree, so each has its own index, and none is built for a folder. */
const outlineIndexes = new Attached<FileFacts, OutlineIndex>();

export class NameIndex {
  readonly units = new Set<string | undefined>();
  /** Set when a file cannot be read, and so may declare anything. */
  readonly isOpen: boolean;
  /** How many declarations it keeps in memory. */
  readonly size: number;
  lastUse = 0;
  readonly #files: IndexedFile[] = [];
  readonly #found = new Map<string, readonly FoundDeclaration[]>();
  #aliases: readonly FoundDeclaration[] | undefined;

  constructor(
    files: readonly MaybeSourceFile[],
    /** Whether it has the names that only their own file sees. */
    private readonly fromInside: boolean,
    /** With this, a name that the usual build declares has only that declaration. */
    private readonly prefersUsual: boolean,
  ) {
    for (const { path, facts: outline } of files) {
      this.units.add(outline?.unit);
      if (!outline) continue;
      const { names, aliases } = indexOf(outline);
      this.#files.push({ path, outline, names, aliases });
    }
    this.isOpen = this.#files.length < files.length;
    this.size = this.#files.reduce((sum, { outline }) => sum + outline.declarations.length, 0);
  }

  /** The outline of its first file. */
  get outline(): FileFacts | undefined {
    return this.#files[0]?.outline;
  }

  /** The types that are other names for a type. */
  get aliases(): readonly FoundDeclaration[] {
    this.#aliases ??= this.#files.flatMap((file) => this.#visible(file, file.aliases));
    return this.#aliases;
  }

  named(name: string): readonly FoundDeclaration[] | undefined {
    const found = getOrInsert(this.#found, name, () => this.#search(name));
    return found.length > 0 ? found : undefined;
  }

  #search(name: string): FoundDeclaration[] {
    const files = this.#files.filter(({ names }) => names.has(name));
    const visibleIn = (file: IndexedFile): FoundDeclaration[] =>
      this.#visible(file, file.names.get(name) ?? []);
    if (files.length < 2) return files.length > 0 ? visibleIn(files[0]) : [];
    const usual = this.prefersUsual
      ? files
          .filter(({ path, outline }) => isInUsualBuild(constraintOf(path, outline.condition)))
          .flatMap(visibleIn)
      : [];
    return usual.length > 0 ? usual : files.flatMap(visibleIn);
  }

  #visible(
    { path, outline: { unit } }: IndexedFile,
    declarations: readonly Declaration[],
  ): FoundDeclaration[] {
    return declarations
      .filter(({ only }) => !only || this.fromInside)
      .map((declaration) => ({ path, unit, declaration }));
  }
}

export function isType({ signatures }: Declaration): boolean {
  return signatures?.length === 0;
}

function indexOf(outline: FileFacts): OutlineIndex {
  const { declarations } = outline;
  return outlineIndexes.getOrInsert(outline, () => ({
    names: groupBy(declarations, ({ name }) => name),
    aliases: declarations.filter((declaration) => isType(declaration) && !declaration.shape),
  }));
}
