/** How to take each safeguard out of the service's source, to show that the simulation misses it. */

export interface Patch {
  readonly file: string;
  /** It must occur exactly once. */
  readonly find: string;
  readonly put: string;
}

export const SAFEGUARDS: Readonly<Record<string, readonly Patch[]>> = {
  // A run can be claimed before the log has its launch.
  "record-before-act": [
    {
      file: "src/features/phase/reconciler.ts",
      find: "branch, conflict },",
      put: `branch, conflict } });
        const run = (await store.runs()).find((each) => each.card === action.member.card.number);
        await this.#release({ run, member: action.member }, snapshot);
        void ({`,
    },
  ],
  // The writes of a pass that was replaced are taken.
  fencing: [{ file: "durable/stores/fences.ts", find: "if (number === highest) return;", put: "return;" }],
  // A push names the branch's present tip as the old one, as a forced push does.
  "compare-and-swap": [
    {
      file: "src/repo/writer.ts",
      find: "const from = this.tipOf(branch);",
      put: "const from = (await this.remote.list()).branches.get(branch);",
    },
  ],
};
