/** Table-driven tests of the semantic conflicts that the service finds between two branches. */
import { expect, test } from "vitest";
import { isCurrentGit } from "../../bench/oracle/git.ts";
import { TestRepository } from "./repository.ts";
import { succeeded } from "./service.ts";

const HAS_CURRENT_GIT = isCurrentGit();

/** Blank lines that keep two edits of one file far enough apart for git to merge them. */
export const GAP = "\n\n\n\n";

/** Returns the text of a file that has a gap between its items. */
export const file = (...items) => `${items.join(GAP)}\n`;

/** Returns the edited files. An edit is a file's new text, `null` to delete it, `[old, new]`, or a function of its text. */
export function applyEdits(main, edits) {
  const apply = (text, edit) => {
    if (!Array.isArray(edit)) return typeof edit === "function" ? edit(text) : edit;
    if (!text.includes(edit[0])) throw new Error(`Nothing to replace: ${edit[0]}`);
    return text.replaceAll(...edit);
  };
  return Object.fromEntries(Object.entries(edits).map(([path, edit]) => [path, apply(main[path], edit)]));
}

export const append = (more) => (text) => text + more;
export const prepend = (more) => (text) => more + text;

const summary = ({ kind, symbol }) => `${kind} ${symbol}`;

/**
 * Declares a test for each row: a title, one branch's edits, the other's, and the expected findings as `kind symbol`.
 * The findings must be the same between the two branches, between either branch and a base that has the other, and in
 * a base that has both.
 */
export function testSemanticConflicts(service, main, rows, { inBase = true } = {}) {
  test.each(rows)("%s", async (_, first, second, ...expected) => {
    const repository = TestRepository.of({ main, a: applyEdits(main, first), b: applyEdits(main, second) });
    const remote = await repository.registerWith(service);
    const report = await remote.report();
    const unknown = report.branches.flatMap(({ unknown }) => unknown);
    expect(unknown.filter(({ why }) => !/^(SQL|Protobuf) source is /.test(why))).toEqual([]);
    expect(report.pairs.flatMap(({ paths }) => paths)).toEqual([]);
    expect(report.pairs.flatMap(({ findings }) => findings.map(summary))).toEqual(expected);
    const document = succeeded(await service.post("/v1/portfolios", await remote.get("evidence")));
    expect(document.stats.byClassification.semantic_conflict).toBe(Math.sign(expected.length));
    for (const query of ["?base=a&branches=b", "?base=b&branches=a"]) {
      expect((await remote.report(query)).branches[0].findings.map(summary), query).toEqual(expected);
    }
    if (!inBase || !HAS_CURRENT_GIT) return;
    const { git } = repository;
    const [{ tree }] = git.mergeAll([["b", "a"]]);
    git.run(["update-ref", "refs/heads/main", git.run(["commit-tree", "-m", "Squash a", "-p", "b", tree])]);
    expect((await remote.report("?branches=b")).base.findings.map(summary), "squashed").toEqual(expected);
  });
}
