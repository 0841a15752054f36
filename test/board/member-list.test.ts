/** Each way to list a phase's cards is read whole, or is a fault on its line. */
import { expect, test } from "vitest";
import { readCard } from "../../src/board/card.ts";

/** Reads a phase whose fifth line starts `lines`. */
const read = (lines) => readCard(`# 1 — A\n\n**Type:** Phase\n\n${lines}\n`);

test.each([
  "2, 3, 4",
  "2 3 4",
  "- #2 and #3\n- 4",
  "- 2-3\n- 4",
  "- 2–4 — all of the cart",
  "- 2 to 4",
  "- 2 (cart), 3 (payment) & 4",
  "2 → 3 → 4",
  "- Card 2\n- Card 3: Payment\n- task #4",
  "• 2\n• 3\n• 4",
  "-2\n-3\n-4",
  "2. Cart\n3. Payment\n4. Receipt",
  "1. Card 2\n1. **3** Payment\n1. [#4](../to-do/4-receipt.md)",
  "- [Cart](../to-do/02-cart.md)\n- `03-2fa.md`\n- tasks/to-do/04-receipt.md",
  "- ✅ 2\n- [x] 3\n- ~~9~~\n- 4",
  "- 2 — 404 page\n- 3 — Merge #7 and #8\n- 4 — Cart, 2 columns",
  "    - 2\n    - 3\n    - 4",
  "> - 2\n> - 3\n> - 4",
  "### 1. Backend\n\n- 2\n- 3\n\n### 2. Frontend\n\n- 4",
  "### 2 — Cart\n\n### 3 — Payment\n\n### 4 — Receipt",
  "- 2\n- 3\n- 4\n\nCard 3 needs 2 days, and comes after #2.",
  "- 2\n- 3\n- 4\nPlan: no",
  "| Card | Title |\n|---|---|\n| 2 | Cart |\n| #3, #4 | Payment |",
  "Card | Title\n--- | ---\n2 | Cart\n3 | Payment\n4 | Receipt",
  "| # | Card | Days |\n|-|-|-|\n| 1 | 2 — Cart | 5 |\n| 2 | 3 — Payment | 6 |\n| 3 | 4 — Receipt | 7 |",
  "| Title | ID | Status |\n|:-|-:|-|\n| Cart | 2 | Done |\n| Payment | 3 | |\n| Receipt | 4 | |",
  "| 2 | Cart |\n|---|---|\n| 3 | Payment |\n| 4 | Receipt |",
  "| 2 | Cart |\n| 3 | Payment |\n| 4 | Receipt |",
])("the list %j holds 2, 3 and 4", (items) => {
  expect(read(`## Cards\n\n${items}`)).toMatchObject({ phase: { items: ["2", "3", "4"] }, faults: [] });
});

test.each([
  "### Cards\n- 2\n- 3\n### Notes\n- Mind the cache",
  "# Cards\n- 2\n- 3\n## Notes\n- Mind the cache",
  "## **Cards**:\n- 2\n- 3",
  "## Cards (in order)\n- 2\n- 3",
  "## Cards in this phase\n- 2\n- 3",
  "##Cards\n- 2\n- 3",
  "Cards\n-----\n- 2\n- 3",
  "Cards:\n- 2\n- 3",
  "**Cards:** 2, 3",
  "## Scope\n\n### Cards\n- 2\n- 3",
])("%j starts a list", (lines) => {
  expect(read(lines)).toMatchObject({ phase: { items: ["2", "3"] }, faults: [] });
});

test.each([
  ["- 2\n- Payment", 7, "has no number"],
  ["- Cart (#2)", 6, "has no number"],
  ["1. Cart", 6, "has no number"],
  ["1. 5\n2. Payment", 7, "has no number"],
  ["- #2 Cart and #3 Payment", 6, "may name several cards"],
  ["- 2 — Cart, 3 — Payment", 6, "may name several cards"],
  ["- 2 or 3", 6, "may name several cards"],
  ["- 5 and 2 more", 6, "may name several cards"],
  ["- 2 - 4", 6, "may be a range"],
  ["- 4-2", 6, "runs backwards"],
  ["- 2\n  - 3 — Payment", 7, "is indented"],
  ["- 2\n\nThen 3 and 4.", 8, "names card 3"],
  ["- 2\nand #3", 7, "names card 3"],
  ["- 2\n\nFrontend: 3, 4", 8, "names card 3"],
  ["- 2\n## Cards\n- 3", 7, "a second list"],
  ["- 2\n## Cards, continued\n- 3", 7, "a second list"],
  ["| Card | Title |\n|-|-|\n| 2 | Cart |\n| | Payment |", 9, "has no number"],
  ["| Title | Days |\n|-|-|\n| Cart | 2 |", 6, "which column"],
  ["The cart and the payment.", 5, "no cards of this phase can be read"],
])("the list %j has a fault on line %i", (items, line, words) => {
  expect(read(`## Cards\n${items}`).faults).toEqual([{ line, why: expect.stringContaining(words) }]);
});

test.each(["", "## Members\n- 2", "```\n## Cards\n- 2\n```"])(
  "a phase with %j for a list has a fault",
  (lines) => {
    expect(read(lines).faults).toEqual([{ line: 3, why: expect.stringContaining('under "## Cards"') }]);
  },
);

test("a type below a heading is a fault if the card has a list, and else part of the description", () => {
  const text = "# 1\n\n## About\n\nType: Phase\n";
  expect(readCard(text).faults).toEqual([]);
  expect(readCard(`${text}\n## Cards\n- 2`).faults).toEqual([
    { line: 5, why: expect.stringContaining("below the title") },
  ]);
});

test("a safeguard in the list holds for the phase", () => {
  const table = "| Card | Plan | Depends on |\n|-|-|-|\n| 2 | | — |\n| 3 | required | 9 |";
  for (const items of [table, "- 2\n- 3 — Payment (depends on: 9)\n  - Plan: required"])
    expect(read(`## Cards\n${items}`)).toMatchObject({ needsPlan: true, dependsOn: ["9"], faults: [] });
});
