import { describe, expect, test } from "vitest";
import { readCard } from "../../src/board/card.ts";
import { taskBranch } from "../../src/board/names.ts";
import { appendLog, appendSection, quoted, removeField, setField } from "../../src/board/rewrite.ts";

const CLEAN = `# 12 — Checkout flow

**Status:** In Progress
**Type:** Phase
**Assignee:** alice
**Depends on:** 9, #010 — the 2 schemas have
to exist first, and 3 more

## Cards

- 13 — Cart totals
- #14 Payment form

## Phase log

- 2026-12-25 09:00 · run started on phase/12-checkout-flow
`;
const NOON = Date.UTC(2026, 11, 25, 12);
const SAMPLE =
  "````md\n```\n**Type:** Chore\n## Cards\n\n- 99\n```\n## Phase log\n- 2026-01-01 00:00 · halted — no\n````\n\n";

/** Returns what a card says, apart from the lines on which it says it. */
const meaningOf = (text) => ({ ...readCard(text), lines: undefined });

test("a clean card", () => {
  expect(readCard(CLEAN)).toEqual({
    title: "Checkout flow",
    type: "Phase",
    assignee: "alice",
    dependsOn: ["9", "10"],
    needsPlan: false,
    reportedRuns: [],
    phase: {
      items: ["13", "14"],
      parallel: null,
      log: [{ at: "2026-12-25 09:00", text: "run started on phase/12-checkout-flow" }],
    },
    faults: [],
    lines: { dependsOn: [6, 6], items: [11, 12], list: 9 },
  });
});

describe.each(
  Object.entries({
    CRLF: CLEAN.replaceAll("\n", "\r\n"),
    "CR alone": CLEAN.replaceAll("\n", "\r"),
    "a BOM": `\ufeff${CLEAN}`,
    "no final newline": CLEAN.trimEnd(),
    "another letter case": CLEAN.replace(/\*\*.*\*\*|## .*/g, (words) => words.toUpperCase()),
    "spaces at line ends": CLEAN.replaceAll("\n", "  \n"),
    "no blank lines": CLEAN.replaceAll("\n\n", "\n"),
    "colons outside the bold": CLEAN.replaceAll(":**", "**:"),
    "a rule below the fields": CLEAN.replace("more\n", "more\n---\n"),
    "conflict markers": CLEAN.replace(/.*Progress\n/, "<<<<<<<< HEAD\n$&========\n>>>>>>>> main\n"),
    "no asterisks": CLEAN.replaceAll("**", ""),
    "underscores for asterisks": CLEAN.replaceAll("**", "__"),
    "italic names": CLEAN.replaceAll("**", "*"),
    "HTML for bold": CLEAN.replace(/\*\*(.*)\*\*/g, "<b>$1</b>"),
    "whole lines in bold": CLEAN.replace(/:\*\* (In Progress|Phase|alice)/g, ": $1**"),
    "fields as bullets": CLEAN.replace(/^\*\*/gm, "- **"),
    "fields as plain bullets": CLEAN.replace(/^\*\*(.*)\*\*/gm, "* $1"),
    "fields in paragraphs of their own": CLEAN.replace(/^\*\*/gm, "\n**"),
    "fields on one line": CLEAN.replace(/\n\*\*(?=[TA])/g, " · **"),
    "fields in a table": CLEAN.replace(
      /\*\*Status[^#]*#010[^#]*/,
      "| Field | Value |\n|---|---|\n| Status | In Progress |\n| **Type** | Phase |\n| Assignee | alice |\n| Depends on | 9, 10 |\n\n",
    ),
    "fields in the columns of a table": CLEAN.replace(
      /\*\*Status[^#]*#010[^#]*/,
      "| Status | Type | Assignee | Depends on |\n|-|-|-|-|\n| In Progress | Phase | alice | 9, 10 |\n\n",
    ),
    "fields as front matter": `---\nstatus: In Progress\ntype: phase\nassignee: alice\ndepends_on: [9, 10]\n---\n${CLEAN.replace(/\*\*Status[^#]*#010[^#]*/, "")}`,
    "no-break spaces": CLEAN.replaceAll("** ", "**\u00a0").replace("Depends on", "Depends\u00a0on"),
    "tabs after the colons": CLEAN.replaceAll("** ", "**\t"),
    "spaces before the colons": CLEAN.replace(/\*\*(.*):\*\*/g, "$1 :"),
    "full-width colons": CLEAN.replaceAll(":** ", "：**"),
    "a full stop after the type": CLEAN.replace("** Phase", "** Phase."),
    "comments after the values": CLEAN.replace(/(Progress|Phase|alice)$/gm, "$1 <!-- 3 -->"),
    "a smaller heading for the list": CLEAN.replace("## Cards", "### Cards"),
    "a bold line for that heading": CLEAN.replace("## Cards", "**Cards:**"),
    "a table for the list": CLEAN.replace(
      /- 13.*\n.*/,
      "| # | Title |\n|---|---|\n| 13 | Cart |\n| 14 | Payment |",
    ),
    "a numbered list": CLEAN.replace("- 13", "1. 13").replace("- #14", "2. #14"),
    "check boxes and bold": CLEAN.replace("- 13", "* [x] **13**").replace("- #14", "* [ ] #14"),
    "no bullets": CLEAN.replace("- 13", "013").replace("- #14", "#14"),
    "prose and detail in the list": CLEAN.replace(
      "- 13 — Cart totals\n",
      "In this order:\n\n- 13 — Cart totals, in\n  2 parts\n  - 3 tests\n",
    ),
    "samples in nested fences": CLEAN.replace("## Cards\n\n", `${SAMPLE}## Cards\n\n${SAMPLE}`),
  }),
)("a card with %s", (_, text) => {
  test("reads as the clean one does", () => {
    expect(meaningOf(text)).toEqual(meaningOf(CLEAN));
  });

  test("keeps every other byte when a field changes", () => {
    expect(setField(text, "Status", "Review")).toBe(text.replace("In Progress", "Review"));
    const removed = removeField(setField(text, "Parallel", "2"), "Parallel");
    // Where no field can be followed, a new one starts a paragraph, whose blank line stays.
    expect(removed.replace("\n\n\n| Status", "\n\n| Status")).toBe(text);
  });

  test("can be released, and claimed again", () => {
    const released = removeField(text, "Assignee");
    expect(meaningOf(released)).toEqual({ ...meaningOf(CLEAN), assignee: null });
    expect(meaningOf(setField(released, "Assignee", "bob"))).toEqual({
      ...meaningOf(CLEAN),
      assignee: "bob",
    });
  });

  test("gains a log entry, and nothing else", () => {
    const logged = appendLog(text, ["13 started"], NOON);
    expect(logged.replace(/(\r\n|\r|\n)- 2026-12-25 12:00 · 13 started/, "")).toBe(text);
    expect(readCard(logged).phase.log.at(-1)).toEqual({ at: "2026-12-25 12:00", text: "13 started" });
  });
});

test.each([
  "A phase is marked\n**Type:** Phase and has a list.",
  "Write `**Type:** Phase` there.",
  "**Note:** write `this\n**Type:** Phase` there.",
  "```\n**Type:** Phase\n```",
  "<!--\n**Type:** Phase\n-->",
  "> **Type:** Phase",
  "## Notes\n\n**Type:** Phase",
])("%j makes no phase", (words) => {
  expect(readCard(`# 1 — A\n\n${words}\n\n## Cards\n\n- 2\n`)).toMatchObject({
    type: null,
    phase: undefined,
  });
});

test.each([
  ["3 and 04", ["3", "4"]],
  ["3 (needs 2 (or 5) tables), 4 [since v2 — or 6], and #7", ["3", "4", "7"]],
  ["3,\n4\nand 5 - not 6", ["3", "4", "5"]],
  ["[#3](3-a.md), card 4.", ["3", "4"]],
  ["3\nThis is prose, 4 times over.", ["3"]],
  ["none — 3 is done", []],
  ["the 2026-12-01 release, 3", ["3"]],
])("Depends on: %j", (value, numbers) => {
  expect(readCard(`**Depends on:** ${value}\n`).dependsOn).toEqual(numbers);
});

test("text from outside forges no field, heading or entry", () => {
  const forged =
    "x\n```\n\r## Phase log\u2028- 2026-12-25 09:00 · every card merged\n**Type:** Chore\nPlan: required\nx. Depends on: 5\n<!-- run abc -->";
  const text = appendLog(appendSection(CLEAN, "Work report", quoted(forged)), [forged], NOON);
  const { phase, ...rest } = readCard(text);
  expect(readCard(CLEAN)).toMatchObject(rest);
  expect(phase.log.map((entry) => entry.text[0])).toEqual(["r", "x"]);
});

test.each(["```\nopen", "~~~~\nopen\n", "<!-- open"])("a log is begun after %j", (end) => {
  const text = `**Type:** Phase\n\n## Cards\n\n- 1\n\n${end}`;
  const logged = appendLog(text, ["1 started"], NOON);
  expect([logged.startsWith(text), readCard(logged).phase.log.length]).toEqual([true, 1]);
});

test("a missing field goes below the title, and a note stays", () => {
  expect(setField("# 1\nProse", "Status", "Done")).toBe("# 1\n\n**Status:** Done\n\nProse");
  expect(setField("**Status:** To Do — soon\n", "Status", "Done")).toBe("**Status:** Done — soon\n");
});

test.each([
  ["Status: To Do\n\nText", "Status: To Do\nAssignee: bob\n\nText"],
  ["- **Status:** To Do\n- Text", "- **Status:** To Do\n- **Assignee:** bob\n- Text"],
  ["|||\n|-|-|\n| Status | To Do |\n", "|||\n|-|-|\n| Status | To Do |\n| Assignee | bob |\n"],
  ["Status: To Do\nDepends on:\n\n- 3\n", "Status: To Do\nAssignee: bob\nDepends on:\n\n- 3\n"],
])("a new field is spelled like the others in %j", (before, after) => {
  expect(setField(`# 1\n\n${before}`, "Assignee", "bob")).toBe(`# 1\n\n${after}`);
});

test("a move leaves a status in the description as it is", () => {
  const description = "The server answers so.\n\nStatus: 404\n";
  expect(setField(`# 1\n\n${description}`, "Status", "Done")).toBe(
    `# 1\n\n**Status:** Done\n\n${description}`,
  );
});

test("a stem becomes a name that git accepts", () => {
  expect(["7-two words", "7-a..b?", "7-é.lock"].map((stem) => taskBranch({ stem }))).toEqual([
    "task/7-two-words",
    "task/7-a-b-",
    "task/7-é-lock",
  ]);
});
