/** The graph of branches that conflict or are otherwise related, and its division into readable matrices. */

import type { Report, ReportPair } from "../../../analysis/report/schema.ts";
import { conflictingWithBase, isConflict } from "../../../analysis/report/wording.ts";
import { compareText, getOrInsert } from "../../../util/collections.ts";

/** Up to this many open branches, one matrix holds them all. */
const WHOLE_MAX = 16;
const GROUP_ROWS_MAX = 64;
const GROUPS_MAX = 64;
/** The most cells in all matrices together, which bounds the page's size. */
const CELLS_MAX = 3000;

export class ConflictGraph {
  /** Conflicts with the base come first, as pairs with the base on the left. */
  readonly conflicts: readonly ReportPair[];
  readonly #pairs = new Map<string, Map<string, ReportPair>>();

  constructor(private readonly report: Report) {
    const withBase = conflictingWithBase(report).map(
      ({ name, baseConflicts: paths, findings }): ReportPair => ({
        left: report.base.name,
        right: name,
        classification: paths.length > 0 ? "textual_conflict" : "semantic_conflict",
        after: null,
        paths,
        findings,
      }),
    );
    const pairs = [...withBase, ...report.pairs];
    this.conflicts = pairs.filter(isConflict);
    for (const pair of pairs) {
      getOrInsert(this.#pairs, pair.left, () => new Map()).set(pair.right, pair);
      getOrInsert(this.#pairs, pair.right, () => new Map()).set(pair.left, pair);
    }
  }

  between(a: string, b: string): ReportPair | undefined {
    return this.#pairs.get(a)?.get(b);
  }

  /**
   * Returns the rows of each matrix, for the chosen branches and their neighbours. `whole` means that one
   * matrix holds them all, and `leftOut` counts the branches that did not fit.
   */
  arrange(chosen: readonly string[]): { groups: string[][]; whole: boolean; leftOut: number } {
    const names = new Set([...chosen, ...chosen.flatMap((name) => this.#neighboursOf(name))]);
    if (names.size <= WHOLE_MAX) {
      const landing = this.report.order.land.filter((name) => names.delete(name));
      return { groups: [[...landing, ...this.#components(names).flat()]], whole: true, leftOut: 0 };
    }
    const all = this.#components(names).filter((group) => group.length > 1);
    const asked = new Set(chosen);
    let cellsLeft = CELLS_MAX;
    const groups = all
      .sort((a, b) => b.length - a.length)
      .slice(0, GROUPS_MAX)
      .map((group) => this.#trimmed(group, asked))
      .filter(({ length }) => {
        const cells = (length * (length + 1)) / 2;
        if (cells > cellsLeft) return false;
        cellsLeft -= cells;
        return true;
      });
    return { groups, whole: false, leftOut: all.flat().length - groups.flat().length };
  }

  /** Trims a group that is too large. It keeps the chosen branches, and then those with the most neighbours. */
  #trimmed(group: string[], asked: ReadonlySet<string>): string[] {
    if (group.length <= GROUP_ROWS_MAX) return group;
    const ranked = this.#byDegree(group).sort((a, b) => Number(asked.has(b)) - Number(asked.has(a)));
    return this.#components(new Set(ranked.slice(0, GROUP_ROWS_MAX))).flat();
  }

  /**
   * Returns the connected components, each in depth-first order, which puts related branches next to each
   * other.
   */
  #components(names: ReadonlySet<string>): string[][] {
    const unseen = new Set(names);
    const visit = (name: string): string[] => {
      if (!unseen.delete(name)) return [];
      return [
        name,
        ...this.#byDegree(this.#neighboursOf(name).filter((other) => unseen.has(other))).flatMap(visit),
      ];
    };
    return this.#byDegree([...names])
      .map(visit)
      .filter(({ length }) => length > 0);
  }

  #byDegree(names: readonly string[]): string[] {
    const degree = (name: string): number => this.#pairs.get(name)?.size ?? 0;
    return names.toSorted((a, b) => degree(b) - degree(a) || compareText(a, b));
  }

  /** Leaves out the base, which would join all groups into one. */
  #neighboursOf(name: string): string[] {
    return [...(this.#pairs.get(name)?.keys() ?? [])].filter((other) => other !== this.report.base.name);
  }
}
