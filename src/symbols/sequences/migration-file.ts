/** Reads how a migration of Alembic or Django names its parents. It scans tokens, as a folder may hold thousands. */
import { LineIndex } from "../extraction/line-index.ts";
import type { ContentReader } from "../languages/language.ts";

/** A migration of Django, as another one names it. */
export type AppMigration = readonly [app: string, name: string];

export type MigrationFile = {
  /** The line that names the parents. */
  readonly line: number;
  /** Set when a parent is computed, and so may be missing here. */
  readonly open: boolean;
} & (
  | {
      readonly tool: "Alembic";
      readonly revision: string;
      readonly revisionLine: number;
      readonly parents: readonly string[];
      readonly labelled: boolean;
    }
  | {
      readonly tool: "Django";
      readonly dependencies: readonly AppMigration[];
      readonly replaces: readonly AppMigration[];
      readonly runBefore: readonly AppMigration[];
    }
);

interface Assignment {
  readonly line: number;
  /** The tokens of the value, without commas. A string keeps only its opening quote, as `"`. */
  readonly tokens: readonly string[];
}

const TOKEN =
  /#.*|\\\r?\n|[ubr]?(?:("""|''')((?:\\[\s\S]|[^\\])*?)\1|(["'])((?:\\.|[^\\\n])*?)\3)|[\w.]+|[=!<>+]=|\n|[^\s,]/g;
const ALEMBIC_NAME = /^(revision|down_revision|branch_labels)$/;
const DJANGO_NAME = /^(dependencies|replaces|run_before)$/;

export const MIGRATION_FILE: ContentReader<MigrationFile | false> = {
  id: "migration",
  read(text) {
    const django = /^class Migration\b/m.exec(text);
    if (!django && !text.includes("down_revision")) return false;
    const lines = new LineIndex(text);
    const assigned = assignmentsIn(lines, django?.index ?? Infinity);
    // Other tools have a class of that name too, and order their migrations by number.
    const isDjango = !!django && (assigned.has("dependencies") || /\bdjango\b/.test(text));
    return alembicFile(assigned) ?? (isDjango && djangoFile(assigned, lines.lineAt(django.index)));
  },
};

function alembicFile(assigned: ReadonlyMap<string, Assignment>): MigrationFile | undefined {
  const [own, down] = [assigned.get("revision"), assigned.get("down_revision")];
  const [revision] = stringsOf(own);
  if (!own || !down || !revision) return undefined;
  return {
    tool: "Alembic",
    revision,
    revisionLine: own.line,
    parents: stringsOf(down),
    labelled: stringsOf(assigned.get("branch_labels")).length > 0,
    line: down.line,
    open: !down.tokens.every(isLiteral),
  };
}

function djangoFile(assigned: ReadonlyMap<string, Assignment>, classLine: number): MigrationFile {
  const { tokens = [], line = classLine } = assigned.get("dependencies") ?? {};
  return {
    tool: "Django",
    dependencies: pairsOf(assigned.get("dependencies")),
    replaces: pairsOf(assigned.get("replaces")),
    runBefore: pairsOf(assigned.get("run_before")),
    line,
    open: !tokens.every((token) => isLiteral(token) || /swappable_dependency$|^settings\./.test(token)),
  };
}

/** Returns what is assigned to Alembic's names at the top level, and to Django's in the class at `classOffset`. */
function assignmentsIn(lines: LineIndex, classOffset: number): Map<string, Assignment> {
  const assigned = new Map<string, Assignment>();
  let statement: string[] = [];
  let start = 0;
  let depth = 0;
  for (const match of `${lines.text}\n`.matchAll(TOKEN)) {
    const { 0: token, index } = match;
    if (token[0] === "#" || token[0] === "\\") continue;
    if (token !== "\n") {
      if (statement.length === 0) start = index;
      const string = match[2] ?? match[4];
      statement.push(string === undefined ? token : `"${string}`);
      if (string === undefined) depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    } else if (depth <= 0) {
      const [name = ""] = statement;
      const isTopLevel = start === 0 || lines.text[start - 1] === "\n";
      const isWanted = isTopLevel ? ALEMBIC_NAME.test(name) : start > classOffset && DJANGO_NAME.test(name);
      if (isWanted && statement.includes("=") && !assigned.has(name))
        assigned.set(name, {
          line: lines.lineAt(start),
          tokens: statement.slice(statement.indexOf("=") + 1),
        });
      statement = [];
    }
  }
  return assigned;
}

function isLiteral(token: string): boolean {
  return /^(["()[\]]|None$)/.test(token);
}

function stringsOf(assignment: Assignment | undefined): string[] {
  return (assignment?.tokens ?? []).flatMap((token) => (token[0] === '"' ? token.slice(1) : []));
}

function pairsOf(assignment: Assignment | undefined): AppMigration[] {
  return (assignment?.tokens ?? []).flatMap((app, index, tokens) =>
    app[0] === '"' && tokens[index + 1]?.[0] === '"'
      ? [[app.slice(1), tokens[index + 1].slice(1)] as const]
      : [],
  );
}
