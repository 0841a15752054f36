/** However a safeguard is respelled, the phase's decision is never to start work on the card. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { Board } from "../../src/board/board.ts";
import { readCard } from "../../src/board/card.ts";
import { appendLog, removeField, setField } from "../../src/board/rewrite.ts";
import { decide } from "../../src/features/phase/decide.ts";
import { readLog } from "../../src/features/phase/log.ts";

const RUNS = { numRuns: 300 };
const oneOf = fc.constantFrom;

const LABELS = [
  "**N:** V",
  "**N**: V",
  "N: V",
  "N:V",
  "N : V",
  "**N: V**",
  "__N:__ V",
  "*N:* V",
  "<b>N:</b> V",
];
const LEADS = ["", "- ", "* ", "1. ", "- [ ] ", "  ", "    ", "\t", "> ", "> - ", "🔒 ", "\u200b"];
const ENDS = ["", ".", "!", "  ", "\\", " — ask first", " (see 2)", " <!-- why -->"];
/** Where the line `L` stands, after a card's `Status`. */
const PLACES = [
  "L\n\nDo it.",
  "\nL\nDo it.",
  "\nDo it.\n\nL",
  "\nDo it\nL",
  "\n- Do it\nL",
  "\n### Notes\nL",
  "\n## Notes\n\nDo it.\n\nL\n\nMore.",
  "\n```\n## A sample\n```\n\nL",
  "\n## Work report — 2026-12-25 09:00 (ci)\n\n> Done.\n\n## Later\n\nL",
];

/** Draws the text that follows a card's `Status`, with the field in it. */
function respelled(names, values) {
  const letterCase = oneOf(
    String,
    (text) => text.toUpperCase(),
    (text) => text.toLowerCase(),
  );
  return fc
    .tuple(
      oneOf(...names),
      values,
      oneOf(...LABELS),
      oneOf(...LEADS),
      oneOf(...ENDS),
      oneOf(...PLACES),
      letterCase,
      oneOf(" ", "\u00a0"),
    )
    .map(([name, value, label, lead, end, place, cased, space]) => {
      const field = cased(label.replace(/[NV]/g, (slot) => (slot === "N" ? name : value))).replaceAll(
        " ",
        space,
      );
      return place.replace(/\bL\b/, () => lead + field + end);
    });
}

const plans = respelled(
  ["Plan", "Planning", "Plan required"],
  oneOf("required", "yes", "true", "needed", "`required`", "requried", "maybe", "y"),
);
/** Card 3 is done, and card 6 is not. There is no card 99. */
const dependencies = respelled(
  ["Depends on", "Depends-on", "depends_on", "DependsOn", "Depends upon", "Blocked by", "Dependencies"],
  oneOf(
    "6",
    "#06",
    "card 6",
    "3, 6",
    "3 and #6",
    "3 & 6",
    "3 6",
    "3 or 6",
    "3-6",
    "3 – 6",
    "6-3",
    "[3, 6]",
    "99",
    "3,\n6",
    "\n- 3\n- 6",
    "\n\n1. #3\n2. #6",
  ),
);
const saved = oneOf(
  String,
  (text) => text.replaceAll("\n", "\r\n"),
  (text) => `\ufeff${text}\n`,
);

function cardsWith({ member = "", phase = "" }, save = String) {
  const phaseText = `# 10 — All\n\n**Type:** Phase\n**Status:** In Progress\n${phase}\n\n## Cards\n\n- 1\n`;
  return {
    1: save(`# 1 — Cart\n\n**Status:** To Do\n${member}`),
    10: appendLog(save(phaseText), ["run started on phase/10"], 0),
  };
}

/** Returns what a running phase 10 does next about its only member: `work`, `plan`, `halt` or `rest`. */
function nextStep(texts) {
  const stages = { 1: "to-do", 3: "done", 4: "done", 5: "done", 6: "to-do", 10: "in-progress" };
  const parsed = Object.entries(stages).map(([number, stage]) => ({
    ...{ number, stage, stem: number, path: `${stage}/${number}.md` },
    ...readCard(texts[number] ?? ""),
  }));
  const board = new Board("tasks", parsed, []);
  const card = board.card("10");
  const step = decide({
    card,
    members: [{ card: board.memberOf(card, "1"), branch: "task/1", contained: false }],
    formerMembers: [],
    metDependencies: ["3", "4", "5"],
    history: readLog(card.phase.log),
    ...{ branch: "phase/10", tip: "a", base: { name: "main", sha: "a" } },
    ...{ runs: [], gates: {}, checks: {}, obstacles: {}, forge: "none" },
  });
  if (step.kind !== "edit") return step.run?.kind ?? step.kind;
  expect(step.edits[0].entries[0]).toMatch(/^halted .*\.md, line \d+: .*; /);
  return "halt";
}

test("without a safeguard, or with one that is met, work starts", () => {
  for (const member of ["", "Plan: no", "Depends on: 3-5"])
    expect(nextStep(cardsWith({ member }))).toBe("work");
});

test.each([
  ["Plan", "member", plans, ["plan", "halt"]],
  ["Plan", "phase", plans, ["plan", "halt"]],
  ["Depends on", "member", dependencies, ["rest", "halt"]],
  ["Depends on", "phase", dependencies, ["rest", "halt"]],
])("no spelling of %s on the %s starts work", (_, where, spellings, steps) => {
  fc.assert(
    fc.property(spellings, saved, (lines, save) => {
      expect(steps).toContain(nextStep(cardsWith({ [where]: lines }, save)));
    }),
    RUNS,
  );
});

test("a move and a claim leave every spelling as it was read", () => {
  const safeguardsOf = (text) => {
    const { needsPlan, dependsOn, faults } = readCard(text);
    return { needsPlan, dependsOn, faults: faults.map(({ why }) => why) };
  };
  fc.assert(
    fc.property(fc.oneof(plans, dependencies), saved, (member, save) => {
      const text = cardsWith({ member }, save)[1];
      const claimed = setField(setField(text, "Status", "In Progress"), "Assignee", "bob");
      expect([readCard(claimed).assignee, safeguardsOf(claimed)]).toEqual(["bob", safeguardsOf(text)]);
      expect(setField(removeField(claimed, "Assignee"), "Status", "To Do")).toBe(text);
    }),
    RUNS,
  );
});
