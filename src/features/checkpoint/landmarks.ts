/** Finds founding commits and landed compactions in history. */
import { subjectOf } from "../../git/commit.ts";
import type { Oid } from "../../git/object.ts";
import type { Work } from "../../jobs/work.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { type Landmark, landmarkOf } from "./subjects.ts";

const STEP_COMMITS = 256;
const Mark = { open: 1, passed: 2 } as const;

export interface Found {
  readonly sha: Oid;
  readonly landmark: Landmark;
}

/** It reads each commit's subject once, however many branches share that commit. */
export class Landmarks {
  readonly #read = new Map<number, Landmark | undefined>();

  constructor(private readonly repo: RepoReader) {}

  /** The newest landmark that `tip` reaches and that `counts`. Ancestry decides before dates, which can be wrong. */
  async *newest(tip: Oid, counts: (landmark: Landmark) => boolean): Work<Found | undefined> {
    const { graph } = this.repo;
    const start = graph.table.indexOf(tip);
    const marks = new Uint8Array(start + 1);
    let newest: Found | undefined;
    let steps = 0;
    marks[start] = Mark.open;
    // Parents come before their children, so by the time that a commit is reached, its mark is final.
    for (let position = start, open = 1; open > 0; position--) {
      let mark = marks[position];
      if (mark === 0) continue;
      if (mark === Mark.open) {
        open--;
        if (++steps % STEP_COMMITS === 0) yield { stage: "reading history", done: steps, total: 0 };
        const landmark = this.#at(position);
        if (landmark && counts(landmark)) {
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

  /** Ids break a tie, so that the answer does not depend on the order in which commits were fetched. */
  #isLater(a: Oid, b: Oid): boolean {
    const lead = this.repo.graph.time(a) - this.repo.graph.time(b);
    return lead === 0 ? a < b : lead > 0;
  }

  #at(position: number): Landmark | undefined {
    if (!this.#read.has(position)) {
      const { objects, graph } = this.repo;
      this.#read.set(position, landmarkOf(subjectOf(objects.commitBytes(graph.table.oid(position)))));
    }
    return this.#read.get(position);
  }
}
