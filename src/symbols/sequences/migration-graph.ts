/** The migrations of one folder, joined by the parents that they name. */
import { mapAll } from "../../git/errors.ts";
import { basename, dirname, joinPath } from "../../git/path.ts";
import { getOrInsert, groupBy } from "../../util/collections.ts";
import { PerTree } from "../per-tree.ts";
import type { SourceTree } from "../source-tree.ts";
import { type AppMigration, MIGRATION_FILE, type MigrationFile } from "./migration-file.ts";

export interface Migration {
  readonly id: string;
  readonly path: string;
  /** The lines that give the parents and the id. */
  readonly line: number;
  readonly idLine: number;
  readonly parents: readonly string[];
  /** Set when the migration starts a branch on purpose. */
  readonly labelled: boolean;
  readonly tool: MigrationFile["tool"];
}

/** The parent of a first migration. */
export const START = "";

/** Returns the folder of the history that the file at `path` belongs to, if it is a migration that names parents. */
export function historyFolderOf(files: SourceTree, path: string): string | undefined {
  if (!path.endsWith(".py")) return undefined;
  const declarations = files.facts(path)?.declarations ?? [];
  if (!declarations.some(({ name }) => name === "down_revision" || name === "Migration")) return undefined;
  const file = files.read(path, MIGRATION_FILE);
  if (!file) return undefined;
  // Alembic can look for revisions in the folders below `versions`.
  return (file.tool === "Alembic" && /^(.*\/)?versions(?=\/)/.exec(path)?.[0]) || dirname(path);
}

const graphs = new PerTree<MigrationGraph>();

export class MigrationGraph {
  readonly #byId: ReadonlyMap<string, readonly Migration[]>;
  readonly #children = new Map<string, Migration[]>();

  static of(files: SourceTree, folder: string): MigrationGraph {
    return graphs.get(files, folder, () => new MigrationGraph(readMigrations(files, folder)));
  }

  private constructor(readonly migrations: readonly Migration[]) {
    this.#byId = groupBy(migrations, ({ id }) => id);
    for (const migration of migrations)
      for (const parent of migration.parents) getOrInsert(this.#children, parent, () => []).push(migration);
  }

  at(path: string): Migration | undefined {
    return this.migrations.find((migration) => migration.path === path);
  }

  withId(id: string): readonly Migration[] {
    return this.#byId.get(id) ?? [];
  }

  /** Whether the migration `id` is here, and names `parent`. */
  follows(id: string, parent: string): boolean {
    return this.withId(id).some(({ parents }) => parents.includes(parent));
  }

  missingParents({ parents }: Migration): string[] {
    return parents.filter((parent) => parent !== START && !this.#byId.has(parent));
  }

  /** Returns the other children of `parent` whose lines never join that of `migration`, unless by intent. */
  rivals(migration: Migration, parent: string): Migration[] {
    const siblings = (this.#children.get(parent) ?? []).filter(({ id }) => id !== migration.id);
    if (siblings.length === 0) return [];
    const own = this.#lineFrom(migration);
    if ([...own].some(({ labelled }) => labelled)) return [];
    return siblings.filter(
      (sibling) => ![...this.#lineFrom(sibling)].some((at) => at.labelled || own.has(at)),
    );
  }

  /** Returns the migrations that have no child: all of them, or those that descend from `from`. */
  heads(from?: Migration): Migration[] {
    return [...(from ? this.#lineFrom(from) : this.migrations)].filter(({ id }) => !this.#children.has(id));
  }

  #lineFrom(migration: Migration): Set<Migration> {
    const line = new Set([migration]);
    for (const { id } of line) for (const child of this.#children.get(id) ?? []) line.add(child);
    return line;
  }
}

function readMigrations(files: SourceTree, folder: string): Migration[] {
  const pathsIn = (at: string): string[] => {
    const { files: names, folders } = files.list(at);
    const inner = basename(folder) === "versions" ? folders : [];
    return [
      ...names.filter((name) => /^[^_~.].*\.py$/.test(name)).map((name) => joinPath(at, name)),
      ...inner.flatMap((name) => pathsIn(joinPath(at, name))),
    ];
  };
  const read = mapAll(pathsIn(folder), (path) => ({
    path,
    file: files.read(path, MIGRATION_FILE) || undefined,
  }));
  const alembic = read.flatMap(({ path, file }): Migration[] => {
    if (file?.tool !== "Alembic") return [];
    const { revision, revisionLine, line, labelled, tool } = file;
    return [
      {
        id: revision,
        path,
        line,
        idLine: revisionLine,
        parents: orStart(file.parents, file),
        labelled,
        tool,
      },
    ];
  });
  return alembic.length > 0 ? alembic : djangoMigrations(folder, read);
}

function djangoMigrations(
  folder: string,
  read: readonly { path: string; file: MigrationFile | undefined }[],
): Migration[] {
  const all = read.flatMap(({ path, file }) =>
    file?.tool === "Django" ? [{ ...file, path, id: basename(path).slice(0, -".py".length) }] : [],
  );
  const ids = new Set(read.map(({ path }) => basename(path).slice(0, -".py".length)));
  // An app's label is its folder's name, unless its settings give another. Then its migrations show which.
  const named = all.flatMap(({ id, dependencies }) => dependencies.filter(([, name]) => name !== id));
  const votes = groupBy(
    named.filter(([, name]) => ids.has(name)),
    ([app]) => app,
  );
  const usual = basename(dirname(folder));
  const [likeliest] = [...votes].sort(([, a], [, b]) => distinctNames(b) - distinctNames(a));
  const label = named.some(([app]) => app === usual) ? usual : (likeliest?.[0] ?? usual);
  const own = (list: readonly AppMigration[]): string[] =>
    list.flatMap(([app, name]) => (app === label ? name : []));

  // A squashed migration stands in for all that it replaces.
  const squashedInto = new Map(
    all.flatMap(({ id, replaces }) => replaces.map(([, name]) => [name, id] as const)),
  );
  const runEarlier = groupBy(
    all.flatMap(({ id, runBefore }) => own(runBefore).map((later) => ({ id, later }))),
    ({ later }) => later,
  );
  return all
    .filter(({ id }) => (squashedInto.get(id) ?? id) === id)
    .map((file) => {
      const { id, path, line, tool } = file;
      const parents = [...own(file.dependencies), ...(runEarlier.get(id) ?? []).map((earlier) => earlier.id)]
        .map((parent) => squashedInto.get(parent) ?? parent)
        .filter((parent) => parent !== id && !parent.startsWith("__"));
      return { id, path, line, idLine: 1, parents: orStart(parents, file), labelled: false, tool };
    });
}

function distinctNames(list: readonly AppMigration[]): number {
  return new Set(list.map(([, name]) => name)).size;
}

function orStart(parents: readonly string[], { open }: MigrationFile): readonly string[] {
  return parents.length > 0 || open ? [...new Set(parents)] : [START];
}
