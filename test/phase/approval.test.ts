import { expect, test } from "vitest";
import { BoardRepo, boardOf, PHASE_BRANCH } from "../support/board-repo.ts";
import { startForge } from "../support/forge.ts";
import { useService } from "../support/service.ts";

const service = useService();

test.for(["github", "gitlab"])(
  "on %s, the base is not merged into a phase that may have an approval",
  async (kind) => {
    const forge = await startForge(kind);
    const repo = await BoardRepo.open(service, boardOf(1), forge.settings);
    await repo.run();
    await repo.work({ files: { "notes.txt": "mine\n" } });
    const isPushedAfter = async (files) => {
      const tip = repo.repository.sha(PHASE_BRANCH);
      repo.repository.commit("main", files);
      await repo.beat();
      return repo.repository.sha(PHASE_BRANCH) !== tip;
    };
    expect(await isPushedAfter({ "one.txt": "" })).toBe(true);

    forge.intercept = ({ path }) => (/reviews|approvals/.test(path) ? [503, {}] : undefined);
    expect(await isPushedAfter({ "two.txt": "" })).toBe(false);
    forge.intercept = undefined;
    forge.into("main")[0].approvers = ["reviewer"];
    expect(await isPushedAfter({ "three.txt": "" })).toBe(false);

    expect(await isPushedAfter({ "notes.txt": "theirs\n" })).toBe(false);
    expect(await repo.inbox("conflict")).toMatchObject([{ body: expect.stringContaining("notes.txt") }]);
  },
);
