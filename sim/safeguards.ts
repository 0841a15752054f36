/** How to take each safeguard out of the service's source, to show that the simulation misses it. */
import type { Scenario } from "./scenario.ts";

export interface Patch {
  readonly file: string;
  /** It must occur exactly once. */
  readonly find: string;
  readonly put: string;
}

interface Safeguard {
  readonly patches: readonly Patch[];
  /** The promises that rest on it. A search goes on until a seed breaks one of them. */
  readonly keeps: readonly string[];
  /** A search passes over the scenarios in which the safeguard is hardly ever needed. */
  mattersIn?(scenario: Scenario): boolean;
}

export const SAFEGUARDS: Readonly<Record<string, Safeguard>> = {
  // A run can be claimed before the log has its launch.
  "record-before-act": {
    keeps: ["recorded before it is launched", "launched once"],
    patches: [
      {
        file: "src/features/phase/reconciler.ts",
        find: "branch, conflict },",
        put: `branch, conflict } });
        const run = (await store.runs()).find((each) => each.card === action.member.card.number);
        await this.#release({ run, member: action.member }, snapshot);
        void ({`,
      },
    ],
  },
  // The writes of a pass that was replaced are taken.
  fencing: {
    keeps: ["launched once", "a halt has its cause"],
    mattersIn: ({ stragglers }) => stragglers,
    patches: [{ file: "durable/stores/fences.ts", find: "if (number === highest) return;", put: "return;" }],
  },
  // A push names the branch's present tip as the old one, as a forced push does.
  "compare-and-swap": {
    keeps: ["no commit is lost"],
    patches: [
      {
        file: "src/repo/writer.ts",
        find: "const from = this.tipOf(branch);",
        put: "const from = (await this.remote.list()).branches.get(branch);",
      },
    ],
  },
};
