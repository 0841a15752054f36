/** Which numbers must be unique, and how migrations and Protobuf files are read. */
import { expect, test } from "vitest";
import { MIGRATION_FILE } from "../../src/symbols/sequences/migration-file.ts";
import { MigrationGraph } from "../../src/symbols/sequences/migration-graph.ts";
import { PROTOBUF_COLLISIONS } from "../../src/symbols/sequences/protobuf.ts";
import { isMeantToBeUnique, memberAt, nextNumber, sequenceOf } from "../../src/symbols/sequences/sequence.ts";
import { sourceTreeOf } from "../support/files-in-memory.ts";

/** Returns the next number if that of the folder's last file must be unique, and otherwise `undefined`. */
function numberAfter(folder, names) {
  const paths = names.split(" ").map((name) => `${folder}/${name}`);
  const files = sourceTreeOf(Object.fromEntries(paths.map((path) => [path, ""])));
  const member = memberAt(files, paths.at(-1), "name");
  const sequence = member && sequenceOf(files, member);
  return member && isMeantToBeUnique(member, sequence) ? nextNumber(sequence, 0) : undefined;
}

test.each([
  ["docs/adr", "0001-first.md", "0002"],
  ["docs", "RFC12-a.md RFC40-b.md", "41"],
  ["issues", "closed/41-a.md open/7-b.md", "42"],
  ["sql", "01_a.sql 01_a_test.sql 02_b.sql", "03"],
  ["sql", "010_a.sql 020_b.sql 030_c.sql", "040"],
  ["guide", "1-a.md 1-a.fr.md 1-picture.png 2-b.md", "3"],
  ["steps", "step-1.sh step-2.sh step-3-a.sh", "4"],
  ["db", "V1_9__a.sql V1_10__b.sql", "1_11"],
  ["migrations", "20260131120000_a.sql", "20260131120001"],
])("%s with %s counts on to %s", (folder, names, next) => {
  expect(numberAfter(folder, names)).toBe(next);
});

test.each([
  ["dates", "posts", "2026-01-30-a.md 2026-01-31-b.md"],
  ["dates among decisions", "decisions", "20260130-a.md 20260131-b.md"],
  ["years", "reports", "2025-a.md 2026-b.md"],
  ["months and days", "journal", "0130-a.md 0131-b.md"],
  ["the days of a month", "blog/2026/01", "01-a.md 02-b.md"],
  ["changelog fragments", "changelog.d", "811.fixed.md 812.added.md"],
  ["the numbers of pull requests", "notes", "640-a.md 702-b.md 812-c.md"],
  ["tests named after issues", "tests", "issue-1.rs issue-2.rs issue-3.rs"],
  ["sizes", "themes", "16-a.css 24-b.css 32-c.css"],
  ["images", "shots", "1-a.png 2-b.png"],
  ["HTTP codes", "errors", "400-a.html 401-b.html 403-c.html 404-d.html"],
  ["versions", "api", "v1-a.md v2-b.md v3-c.md"],
  ["dotted versions", "guides", "1.1-a.md 1.2-b.md"],
  ["digits of a word", "net", "http1_a.go http2_b.go http3_c.go"],
  ["priorities", "conf.d", "10-a.conf 20-b.conf 30-c.conf"],
  ["a draft's placeholder", "rfcs", "0001-a.md 0000-b.md"],
  ["a lone number", "docs", "2-factor.md"],
  ["numbers that repeat", "migrations", "1_a.sql 1_b.sql 2_c.sql"],
])("%s may repeat", (_, folder, names) => {
  expect(numberAfter(folder, names)).toBeUndefined();
});

test.each([
  ["annotations", 'revision: str = "b"\ndown_revision: Union[str, Sequence[str], None] = "a"\n', ["a"]],
  ["a tuple over lines", "revision = u'b'\r\ndown_revision = (\r\n  'a',  # (\r\n  'c',\r\n)", ["a", "c"]],
  ["a docstring", '"""It\'s so.\n\ndown_revision = "x"\n"""\nrevision = "b"\ndown_revision = None\n', []],
])("Alembic's parents are read through %s", (_, text, parents) => {
  expect(MIGRATION_FILE.read(text)).toMatchObject({ revision: "b", parents, open: false });
});

test("a Django app is known by its label, whatever its folder is called", () => {
  const migration = (...lines) =>
    `class Migration(migrations.Migration):\n${lines.map((line) => `\t${line}\n`).join("")}`;
  const files = sourceTreeOf({
    "a/migrations/0001_initial.py": migration(
      "dependencies = [migrations.swappable_dependency(settings.USER)]",
    ),
    "a/migrations/0002_b.py": migration(
      "dependencies = [('auth', '0001_initial'), ('shop', '0001_initial')]",
    ),
    "a/migrations/0003_c.py": migration("dependencies = [('shop', '0002_b'), ('auth', '0012_name')]"),
  });
  const graph = MigrationGraph.of(files, "a/migrations");
  expect(graph.migrations.map(({ parents }) => parents)).toEqual([[""], ["0001_initial"], ["0002_b"]]);
});

test.each([
  ["message A { map<string, B> a = 0x10; repeated .b.C b = 020 [packed = true]; }", [["A", 16, 17]]],
  ["message A { message B { int32 a = 1; int32 b = 1; } int32 c = 1; }", [["A.B", 1, 2]]],
  ['message A { int32 a = 1; /* int32 b = 1; */ option (x) = { y: 1; z: "}" }; // int32 c = 1;\n}', []],
  ['message A { reserved "a", "b"; int32 b = 1; }', [["A", "b", undefined]]],
  ['message A { reserved "B"; message B {} }', []],
  ["message A { reserved 2, 9 to max; int32 a = 1; int32 b = 1; }", [["A", 1, 3]]],
  ["message A { extensions 5 to 9; optional int32 a = 7; }", [["A", 7, 10]]],
  ["enum A { B = -1; C = -1; }", [["A", -1, 0]]],
  ["enum A { option allow_alias = true; B = 0; C = 0; }", []],
  ["service A { rpc B(C) returns (D); rpc B(E) returns (D) {} }", [["A", "B", undefined]]],
  ["extend A { int32 a = 100; } extend A { int32 b = 100; } extend B { int32 c = 100; }", [["A", 100, 101]]],
])("Protobuf: %s", (text, expected) => {
  expect(PROTOBUF_COLLISIONS.read(text).map(({ scope, over, free }) => [scope, over, free])).toEqual(
    expected,
  );
});
