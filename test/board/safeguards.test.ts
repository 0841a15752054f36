/** Each way to write `Plan` and `Depends on` is honoured, or is a fault on its line. */
import { describe, expect, test } from "vitest";
import { readCard } from "../../src/board/card.ts";
import { appendLog, appendSection, quoted } from "../../src/board/rewrite.ts";
import { CARD_BYTES_MAX } from "../../src/limits.ts";

/** Reads a card whose fourth line starts `lines`. */
const read = (lines) => readCard(`# 1 — A\n\n**Status:** To Do\n${lines}\n\nDo it.\n`);

describe("Plan", () => {
  test.each([
    "**Plan:** required.",
    "Plan: required",
    "- Plan: required",
    "- **Plan:** required",
    "**Plan:** yes",
    "\n## Notes\n\n**Plan:** required",
    "\n### Plan\n\nRequired.",
    "\n## Plan: required",
    "**Plan: required**",
    "**Plan:** **Required**",
    "**Plan:** `required`",
    "`Plan`: required",
    "PLAN = TRUE",
    "Plan — required",
    "Plan required",
    "Plan required: yes",
    "Needs a plan.",
    "**Plan:**\nrequired",
    "**Plan:** required (it touches billing)",
    "**Plan:** no\n**Plan:** required",
    "**Priority:** High **Plan:** required",
    "Priority: High | Plan: required",
    "\n1. [ ] Plan: required",
    "\n> [!IMPORTANT]\n> Plan: required",
    "\n    Plan: required",
    "\n⚠️ Plan: required",
    "\n<details>\n<b>Plan:</b> required\n</details>",
    "\nMind the cache\nPlan: required",
    "\nMind the cache. Plan: required.",
    "\n## Notes\n\n| Plan | required |",
    "\n## Work report — 2026-12-25 09:00 (ci)\n\n> Done.\nPlan: required",
  ])("%j asks for a plan", (lines) => {
    expect(read(lines)).toMatchObject({ needsPlan: true, faults: [] });
  });

  test.each([
    ["**Plan:** requried", 4],
    ["**Plan:** maybe", 4],
    ["**Plan:** optional", 4],
    ["**Plan:**", 4],
    ["**Plan:** no work before someone has seen one", 4],
    ["**Plan:** no\nwork before someone has seen one", 4],
    ["Plan: see the wiki page on migrations", 4],
    ["\n## Notes\n\n- Plan: TBD", 7],
    ["\n## Notes\n\nPlan: someone has to approve it first", 7],
    ["\nMind the cache\nPlan: requried", 6],
  ])("%j is a fault on line %i", (lines, line) => {
    expect(read(lines).faults).toEqual([
      { line, why: expect.stringContaining('make it "required" or "no"') },
    ]);
  });

  test.each([
    "**Plan:** no",
    "Plan: Not required.",
    "**Plan:** none — it is one line",
    "**Plan:** —",
    "Plan required? No",
    "\n```\nPlan: required\n```",
    "\n- A sample:\n\n  ~~~\n  Plan: required\n  ~~~",
    "\n`Plan: required` gates a card.",
    "\n<!--\nPlan: required\n-->",
    "\n~~Plan: required~~",
    "\nA card with **Plan:** required waits.",
    "\nPlan the migration.",
    "\n## Plan\n\n1. Add the column.",
    "\n## Notes\n\nPlan: add the column, then fill it.",
    "\n## Prices\n\n| Plan | Price |\n|---|---|\n| Free | 0 |",
  ])("%j asks for none", (lines) => {
    expect(read(lines)).toMatchObject({ needsPlan: false, faults: [] });
  });
});

describe("Depends on", () => {
  test.each([
    "Depends on: 5, 6, 7",
    "- Depends on: 5, 6 and 7.",
    "Depends on #5, #6 and #7",
    "depends_on: [5, 6, 7]",
    'dependsOn: ["5", "6", "7"]',
    "**Dependencies:** 5; 6; 7",
    "**Blocked by:** cards 5 & 6 & 7",
    "Requires: 5, 6, 7",
    "Wait for 5, 6 and 7 to land",
    "**Depends on:** 5-7",
    "\u001b[31m**Depends on:** 5-7\u001b[0m",
    "\n## Notes\n\n\u001b[31mDepends on: 5-7\u001b[0m",
    "**Depends on:** #05–#07",
    "**Depends on:** 5..7",
    "**Depends on:** 5 to 7",
    "**Depends on:** 5, 6-7 — all of them",
    "**Depends on:** 5 6 7",
    "**Depends on:** 5/6/7",
    "**Depends on:** 5 then 6 + 7",
    "**Depends on:** ５，６，７",
    "**Depends on:** 5 schema, 6 API and 7 page",
    "**Depends on:** 05-schema, ../done/06-api.md, [the page](07-page.md)",
    "**Depends on:** [[5]], [[6]], ~~8~~ 7",
    "**Depends on:** 5\n**Depends on:** 6, 7",
    "**Depends on:**\n5\n6\n7",
    "**Depends on:**\n- 5\n- 6\n- 7",
    "**Depends on:**\n\n* #5 — the 2 tables\n  - 3 columns\n\n* 6 (API)\n* 7 Page",
    "**Depends on:**\n1. 5\n2. 6\n3. 7",
    "**Depends on:** these cards:\n- 5-7",
    "**Depends on:** 5\n- 6\n- 7",
    "**Depends on:** 5 — the schema\n6 — the API\n7 — the page",
    "**Depends on:** 5 (which has\n2 parts), 6, 7",
    "**Depends on:** 5-7\n\n- 3 retries at most",
    "**Depends on:** 5-7\nBlocks:\n- 8",
    "**Depends on:**\n\n| Card | Why |\n|---|---|\n| 5 | a |\n| 6, 7 | b |",
    "- Depends on:\n  - 5\n  - 6, 7\n- 3 retries at most",
    "\n## Depends on\n\n- 5\n- 6\n- 7\n\n## Notes",
    "\n## Notes\n\nDepends on: 5-7",
    "\nMind the cache. Depends on: 5-7",
  ])("%j names 5, 6 and 7", (lines) => {
    expect(read(lines)).toMatchObject({ dependsOn: ["5", "6", "7"], faults: [] });
  });

  test.each([
    ["**Depends on:** nine", 4, "cannot be read as cards"],
    ["**Depends on:** the schema card (#9)", 4, "cannot be read as cards"],
    ["**Depends on:** 5 or 6", 4, "cannot be read as cards"],
    ["**Depends on:** 5, 6a", 4, "cannot be read as cards"],
    ["**Depends on:** PR #12", 4, "cannot be read as cards"],
    ["**Depends on:** ?", 4, "cannot be read as cards"],
    ["**Depends on:**\n- 5\n- the API", 6, "cannot be read as cards"],
    ["\n## Dependencies\n\n- the schema (#9)", 7, "cannot be read as cards"],
    ["**Depends on:** 7-5", 4, "runs backwards"],
    ["**Depends on:** 5 - 7", 4, "may be a range"],
    ["**Depends on:** 1-99999999999", 4, "is too long"],
    ["**Depends on:** 5 — the schema, 6 — the API", 4, "may name several cards"],
  ])("%j is a fault on line %i", (lines, line, words) => {
    expect(read(lines).faults).toEqual([{ line, why: expect.stringContaining(words) }]);
  });

  test.each([
    "**Depends on:**",
    "**Depends on:** —",
    "Depends on: nothing.",
    "depends_on: []",
    "\n```\nDepends on: 9\n```",
    "\nWrite `Depends on: 9` there.",
    "\nThe page, in its turn,\ndepends on 9.",
    "\nDepends on 2 things that we cannot see.",
    "\n## Dependencies\n\n- zod 4\n- 3 new packages",
    "\n## Prerequisites\n\n- 64-bit Linux\n- 2 GB of RAM",
    "\n## Steps\n\n1. Wait for 1 minute\n2. Wait for 200 OK",
    "\n## Timing\n\nBefore: 30\nAfter: 12",
  ])("%j names no card", (lines) => {
    expect(read(lines)).toMatchObject({ dependsOn: [], faults: [] });
  });
});

test("an agent's words and a halt's ask for nothing", () => {
  const words = "Plan: required\nPlan: maybe\nDone. Depends on: 9";
  const reported = ["Work report", "Plan report", "Approved plan"].reduce(
    (text, name) => appendSection(text, `${name} — 2026-12-25 09:00 (ci)`, quoted(words)),
    "**Type:** Phase\n\n## Cards\n\n- 2\n",
  );
  expect(readCard(appendLog(reported, [words], 0))).toMatchObject({
    needsPlan: false,
    dependsOn: [],
    faults: [],
  });
});

test("a card full of ranges names a bounded number of cards", () => {
  const ranges = Array.from({ length: CARD_BYTES_MAX / 20 }, (_, index) => `${index}00-${index}99`);
  const { dependsOn, faults } = read(`**Depends on:** ${ranges.join(", ")}`);
  expect([dependsOn.length < 20_000, faults[0].why]).toEqual([true, expect.stringContaining("too long")]);
});
