/** Finds landmarks in history: the founding commits and landed compactions that a checkpoint clock runs from. */
import { subjectOf } from "../../git/commit.ts";
import type { Oid } from "../../git/object.ts";
import type { Work } from "../../jobs/work.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { type Landmark, landmarkOf } from "./names.ts";

const STEP_COMMITS = 256;
/** A commit is `open` while it may be the newest landmark, and `passed` once a landmark descends from it. */
const Mark = { open: 1, passed: 2 } as const;

interface FoundLandmark {
  readonly sha: Oid;
  readonly landmark: Landmark;
}

/** One instance reads each commit's subject once, however many branches share that commit. */
export class Landmarks {
  readonly #byPosition = new Map<number, Landmark | undefined>();

  constructor(private readonly repo: RepoReader) {}

  /** Returns the newest landmark that `tip` reaches and `matches` accepts. Ancestry outranks dates, which can be wrong. */
  async *newest(tip: Oid, matches: (landmark: Landmark) => boolean): Work<FoundLandmark | undefined> {
    const { graph } = this.repo;
    const start = graph.table.indexOf(tip);
    const marks = new Uint8Array(start + 1);
    let newest: FoundLandmark | undefined;
    let steps = 0;
    marks[start] = Mark.open;
    // Parents have lower positions than their children, so a commit's mark is final by the time the walk reaches it.
    for (let position = start, open = 1; open > 0; position--) {
      let mark = marks[position];
      if (mark === 0) continue;
      if (mark === Mark.open) {
        open--;
        if (++steps % STEP_COMMITS === 0) yield { stage: "reading history", done: steps, total: 0 };
        const landmark = this.#landmarkAt(position);
        if (landmark && matches(landmark)) {
          const sha = graph.table.oid(position);
          if (!newest || this.#isLater(sha, newest.sha)) newest = { sha, landmark };
          mark = Mark.passed;
        }
      }
      for (const parent of graph.parents(position)) {
        if (marks[parent] >= mark) continue;
        open += Number(mark === Mark.open) - Number(marks[parent] === Mark.open);
        marks[parent] = mark;
      }
    }
    return newest;
  }

  /** Commit ids break a tie, so that the result does not depend on the order in which commits were fetched. */
  #isLater(a: Oid, b: Oid): boolean {
    const lead = this.repo.graph.time(a) - this.repo.graph.time(b);
    return lead === 0 ? a < b : lead > 0;
  }

  #landmarkAt(position: number): Landmark | undefined {
    if (!this.#byPosition.has(position)) {
      const { objects, graph } = this.repo;
      this.#byPosition.set(position, landmarkOf(subjectOf(objects.commitBytes(graph.table.oid(position)))));
    }
    return this.#byPosition.get(position);
  }
}
