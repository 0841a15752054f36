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
  /** Default: that of the phases. */
  readonly story?: string;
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
  // Any move of the base counts as one that changed only cards.
  "tested-tree": {
    story: "trains",
    keeps: ["only a tested tree lands"],
    patches: [
      { file: "src/features/train/build.ts", find: ".slice(0, DIFFERENCES_MAX)", put: ".slice(0, 0)" },
    ],
  },
  // A branch rides at its present head.
  "queued-commit": {
    story: "trains",
    keeps: ["only a queued commit lands"],
    patches: [
      { file: "src/features/train/entries.ts", find: "branch && branch.headSha !== headSha", put: "false" },
      {
        file: "src/features/train/decide.ts",
        find: "    headSha,\n    title:",
        put: "headSha: branchOfEntry(snapshot, id).headSha, title:",
      },
    ],
  },
  // The last member of a red train is blamed, whatever rode ahead of it.
  "green-prefix": {
    story: "trains",
    keeps: ["every entry ends, for a true reason"],
    patches: [{ file: "src/features/train/search.ts", find: "red === green + 1", put: "true" }],
  },
  // Each pass announces a ready train anew.
  "announced-once": {
    story: "trains",
    keeps: ["nothing is done twice"],
    patches: [
      { file: "src/features/train/wording.ts", find: "notice(`ready ", put: "notice(Date.now() + `ready " },
    ],
  },
  // A second try is pushed at the commit of the first.
  "built-once": {
    story: "trains",
    keeps: ["nothing is done twice"],
    patches: [{ file: "src/features/train/search.ts", find: "headSha === commit", put: "false" }],
  },
  // Each new head of a branch starts its count anew.
  "one-count": {
    story: "repairs",
    keeps: ["exactly its attempts"],
    patches: [
      {
        file: "src/features/repair/plan.ts",
        find: "last.endSha !== headSha",
        put: "last.startSha !== headSha",
      },
    ],
  },
  // What earlier repairs have cost is not looked at.
  budget: {
    story: "repairs",
    keeps: ["within the budget"],
    patches: [{ file: "src/runs/repair.ts", find: "spentUsd >= maxUsd", put: "false" }],
  },
};
