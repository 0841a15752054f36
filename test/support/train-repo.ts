/** A registered repository with open branches, and the actions that people and CI take on its queue. */
import { BoardRepo } from "./board-repo.ts";
import { succeeded } from "./service.ts";

/** Returns the branches `b01` to `b<count>`, each of which adds a file of its own. */
export function manyBranches(count) {
  const names = Array.from({ length: count }, (_, index) => `b${String(index + 1).padStart(2, "0")}`);
  return Object.fromEntries(names.map((name) => [name, { [`${name}.txt`]: `${name}\n` }]));
}

export async function openTrainRepo(service, branches, settings = {}, files = {}) {
  const repo = await BoardRepo.open(service, files, settings);
  const { repository } = repo;
  for (const [name, changes] of Object.entries(branches)) repository.commit(name, changes, { from: "main" });
  const trains = async () => (await repo.get("trains")).trains;
  const tick = async () => {
    succeeded(await service.post("/v1/tick", {}));
    return (await trains())[0];
  };
  const report = ({ headSha }, state, log) => repo.post(`checks/${headSha}`, { name: "ci", state, log });
  return Object.assign(repo, {
    trains,
    tick,
    report,
    queue: (...names) =>
      repo.post("queue", { branches: names.map((name) => ({ name, headSha: repository.sha(name) })) }),
    entries: async () =>
      Object.fromEntries((await repo.get("queue")).entries.map((entry) => [entry.name, entry])),
    landTrain: ({ number, headSha }) => repo.call(`trains/${number}/land`, { headSha }),
    tree: (revision) => repo.git.run(["rev-parse", `${revision}^{tree}`]),

    /** Acts as CI until no train is being tested. `fails` returns a log, or whether a train is red. Returns the trains run. */
    async runCi(fails = () => false) {
      const runs = [];
      for (let train = await tick(); train?.state === "testing"; train = await tick()) {
        const failure = fails(train);
        runs.push(train);
        await report(
          train,
          failure ? "failure" : "success",
          typeof failure === "string" ? failure : undefined,
        );
      }
      return runs;
    },

    async ready() {
      return (await trains()).find(({ state }) => state === "ready");
    },
  });
}
