/** Repositories for the dashboard to show. */
import { Random } from "../../bench/oracle/random.ts";
import { DEMO_COMMITS } from "../../cli/demo/shop.ts";
import { boardOf } from "./board-repo.ts";
import { lines, TestRepository } from "./repository.ts";

const FIVE = ["shipping/free", "shipping/raise", "agent/rename-total", "agent/receipts", "agent/search"];
const AREAS = ["cart", "checkout", "search", "invoice", "login", "stock", "mail", "tax"];
const TASKS = ["cache", "retry", "cleanup", "types", "paging", "errors", "limits"];

/** Five branches of the demo: one conflict in text, and one in meaning. Phase 10 has two cards, and the first is gated. */
export function shop(board = boardOf(2, { 1: "**Plan:** required\n" })) {
  const files = DEMO_COMMITS[0].edits;
  const edited = ({ edits }) =>
    Object.entries(edits).map(([path, edit]) => [
      path,
      Array.isArray(edit) ? files[path].replaceAll(...edit) : edit,
    ]);
  const branches = DEMO_COMMITS.filter(({ branch }) => FIVE.includes(branch)).map((step) => [
    step.branch,
    Object.fromEntries(edited(step)),
  ]);
  return TestRepository.of({ main: { ...files, ...board }, ...Object.fromEntries(branches) });
}

/** Builds many branches, each of which changes the same line in `edits` of the `files` files. Fewer files mean more conflicts. */
export function crowd(branches, { files = branches, edits = 1 } = {}) {
  const random = new Random(branches);
  const repository = new TestRepository();
  const file = (index, line) => [
    `text/${AREAS[index % AREAS.length]}-${index}.txt`,
    { mode: "100644", content: lines(line) },
  ];
  repository.git.import((stream) => {
    const all = Array.from({ length: files }, (_, index) => file(index));
    const root = stream.commit({ branch: "main", parents: [], time: 1, files: all });
    for (let index = 1; index <= branches; index++) {
      const branch = `${random.pick(["agent", "agent", "fix", "feature"])}/${random.pick(AREAS)}-${random.pick(TASKS)}-${index}`;
      const changed = Array.from({ length: edits }, () => file(random.below(files), { 10: branch }));
      stream.commit({ branch, parents: [root], time: 1 + index, files: changed });
    }
  });
  return repository;
}
