import { expect, test } from "vitest";
import { TestRepository } from "../support/repository.ts";
import { useService } from "../support/service.ts";

const service = useService();

/** The limit of 100,000, plus the tenth by which it may be exceeded. */
const MOST = 110_000;

async function expectRefusal({ path }, things) {
  for (const route of ["report", "portfolio", "touches?paths=a"]) {
    const { status, problem } = await service.get(`${path}/${route}`);
    expect([status, problem.code]).toEqual([422, "repository_too_large"]);
    expect(problem.detail).toContain(`main has more than 100,000 ${things}`);
  }
}

test("a base with the most commits is compared, whatever its branches add, and one with another is refused", async () => {
  const repository = new TestRepository();
  repository.git.import((stream) => {
    for (let time = 1, parents = []; time <= MOST; time++)
      parents = [stream.commit({ branch: "main", parents, time, files: [] })];
  });
  repository.commit("work", { "a.txt": "a\n" }, { from: "main" });
  const remote = await repository.registerWith(service);
  expect((await remote.report()).order.land).toEqual(["work"]);

  repository.commit("main", {});
  await expectRefusal(remote, "commits");
});

test("a base with the most files is compared, and one with another is refused", async () => {
  const repository = new TestRepository();
  const { git } = repository;
  const treeOf = (count, entry) =>
    git.run(["mktree"], Array.from({ length: count }, (_, index) => `${entry}\t${index}\n`).join(""));
  const folder = treeOf(1000, `100644 blob ${git.run(["hash-object", "-w", "--stdin"], "a\n")}`);
  const root = treeOf(MOST / 1000, `040000 tree ${folder}`);
  git.run(["update-ref", "refs/heads/main", git.run(["commit-tree", "-m", "Many files", root])]);
  repository.commit("work", { "a.txt": "a\n" }, { from: "main" });
  const remote = await repository.registerWith(service);
  expect((await remote.report()).order.land).toEqual(["work"]);

  repository.commit("main", { "b.txt": "b\n" });
  await expectRefusal(remote, "files");
});
