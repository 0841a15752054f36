/** Numbers and parents that two branches both take. */
import { describe, expect, test } from "vitest";
import { branchOf, reportOn } from "../../support/repository.ts";
import { GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

const revision = (id, parent, more = "") => `revision = "${id}"\ndown_revision = ${parent}\n${more}`;
const alembic = (id, parent, more) => ({ [`db/versions/${id}_step.py`]: revision(id, parent, more) });
const migration = (parents, more = "") =>
  `from django.db import migrations\n\n\nclass Migration(migrations.Migration):\n${more}    dependencies = [\n${parents
    .map((parent) => `        ("${parent.replace(".", '", "')}"),\n`)
    .join("")}    ]\n`;
const django = (name, parents, more) => ({ [`shop/migrations/${name}.py`]: migration(parents, more) });
const note = (id, title) => `---\ntitle: ${title}\nid: ${id}\n---\n`;
const proto = `syntax = "proto3";
message Order {
  string id = 1;${GAP}  message Line {
    string sku = 1;
  }${GAP}  oneof payment {
    string card = 2;
  }
}
enum State {
  NEW = 0;${GAP}  PAID = 1;
}
`;
const below = (line, more) => ({ "shop.proto": [line, `${line}\n  ${more}`] });

describe("migrations that name a parent", () => {
  const main = {
    ...alembic("aa", "None"),
    ...alembic("bb", '"aa"'),
    ...django("0001_initial", ["auth.0001_initial"]),
    ...django("0002_price", ["shop.0001_initial"]),
  };
  const cc = alembic("cc", '"bb"');
  const stock = django("0003_stock", ["shop.0002_price"]);
  testSemanticConflicts(service, main, [
    ["two heads", cc, alembic("dd", '"bb"'), "sequence_clash bb"],
    ["not one after the other", cc, alembic("dd", '"cc"')],
    ["not a labelled branch", cc, alembic("dd", '"bb"', 'branch_labels = ("audit",)\n')],
    [
      "one id twice",
      cc,
      { "db/versions/other.py": `"""Other."""\n${revision("cc", '"bb"')}` },
      "sequence_clash cc",
    ],
    ["a parent that is gone", cc, { "db/versions/bb_step.py": null }, "sequence_clash bb"],
    ["two leaves of one number", stock, django("0003_tax", ["shop.0002_price"]), "sequence_clash 0002_price"],
    [
      "two leaves of two numbers",
      stock,
      django("0004_tax", ["shop.0002_price"]),
      "sequence_clash 0002_price",
    ],
    ["not one number in one line", stock, django("0003_tax", ["shop.0003_stock"])],
    ["not two apps", stock, { "blog/migrations/0001_initial.py": migration(["shop.0002_price"]) }],
    [
      "not a squash of the parent",
      stock,
      django("0001_all", [], '    replaces = [("shop", "0001_initial"), ("shop", "0002_price")]\n'),
    ],
  ]);

  const forked = { ...alembic("aa", "None"), ...alembic("b1", '"aa"'), ...alembic("b2", '"aa"') };
  testSemanticConflicts(service, forked, [
    ["two merges", alembic("m1", '("b1", "b2")'), alembic("m2", '("b1", "b2")'), "sequence_clash b1"],
    ["not the ends of two lines", alembic("c1", '"b1"'), alembic("c2", '"b2"')],
  ]);

  test("a migration lands after the branch that adds its parent", async () => {
    const report = await reportOn(service, { main, early: alembic("dd", '"cc"'), late: cc });
    expect(report.order.land).toEqual(["late", "early"]);
  });
});

describe("numbered files", () => {
  const main = {
    "plan/issues/7-sweep.md": note(7, "Sweep"),
    "notes/sweep.md": note("N-7", "Sweep"),
    "docs/ADR-0006-queues.md": "",
    "seeds/01_users.json": "{}",
    "specs/001-login/plan.md": "",
    "lessons/1-a.md": "",
    "lessons/1-b.md": "",
  };
  const both = (first, second) => [{ [first]: "[1]" }, { [second]: "[2]" }];
  testSemanticConflicts(service, main, [
    [
      "an issue's number, in its name and its front matter",
      { "plan/issues/8-dust.md": note(8, "Dust") },
      { "plan/issues/8-mop.md": note(8, "Mop") },
      "sequence_clash 8",
    ],
    [
      "not the next one",
      { "plan/issues/8-dust.md": note(8, "Dust") },
      { "plan/issues/9-mop.md": note(9, "Mop") },
    ],
    [
      "an id alone",
      { "notes/dust.md": note("N-8", "Dust") },
      { "notes/mop.md": note("N-8", "Mop") },
      "sequence_clash 8",
    ],
    ["after a prefix", ...both("docs/ADR-0007-a.md", "docs/ADR-0007-b.md"), "sequence_clash 7"],
    ["not after two prefixes", ...both("docs/ADR-0007-a.md", "docs/RFC-0007-b.md")],
    ["in any folder that counts", ...both("seeds/02_a.json", "seeds/02_b.json"), "sequence_clash 2"],
    ["of folders", ...both("specs/002-a/plan.md", "specs/002-b/plan.md"), "sequence_clash 2"],
    ["not where numbers repeat", ...both("lessons/2-a.md", "lessons/2-b.md")],
  ]);
});

describe("Protobuf", () => {
  const note3 = below("string id = 1;", "string note = 3;");
  testSemanticConflicts(service, { "shop.proto": proto }, [
    ["a field's number", note3, below("string card = 2;", "string iban = 3;"), "sequence_clash Order.3"],
    ["not in a nested message", note3, below("string sku = 1;", "int32 count = 3;")],
    ["a reserved number", note3, below("card = 2;\n  }", "reserved 3 to 5;"), "sequence_clash Order.3"],
    [
      "a field's name",
      note3,
      below("string card = 2;", "string note = 4;"),
      "duplicate_definition Order.note",
    ],
    [
      "an enum's value",
      below("NEW = 0;", "LOST = 2;"),
      below("PAID = 1;", "SENT = 2;"),
      "sequence_clash State.2",
    ],
  ]);

  test("names are not followed, so the evidence stays unknown", async () => {
    const report = await reportOn(service, { main: { "shop.proto": proto }, a: note3 });
    expect(branchOf(report, "a").unknown).toMatchObject([{ path: "shop.proto" }]);
  });
});

test("each clash says which line must change, and to what", async () => {
  const { pairs } = await reportOn(service, {
    main: { ...alembic("aa", "None"), "adr/0008-a.md": "", "shop.proto": proto },
    a: {
      ...alembic("bb", '"aa"'),
      ...alembic("cc", '"bb"'),
      "adr/0009-b.md": "b",
      "adr/0010-c.md": "c",
      "shop.proto": proto.replace("id = 1;", "id = 1;\n  string note = 3;"),
    },
    b: {
      ...alembic("dd", '"aa"'),
      "adr/0009-d.md": "d",
      "adr/0010-e.md": "e",
      "shop.proto": proto.replace("card = 2;\n  }", "card = 2;\n  }\n  reserved 3 to 5;"),
    },
  });
  expect(pairs[0].findings.map(({ fix }) => [fix.text, fix.to])).toEqual([
    ["At adr/0010-e.md:1 of b, give the document the next free number, 0012.", "0012"],
    ["At adr/0009-d.md:1 of b, give the document the next free number, 0011.", "0011"],
    ["At db/versions/dd_step.py:2 of b, name cc as the parent.", "cc"],
    ["At shop.proto:4 of a, give note the next free number, 6.", "6"],
  ]);
});
