/** Each halt is logged and filed once, later beats do nothing, and after the fix the phase completes. */
import { expect, test } from "vitest";
import { BoardRepo, boardOf, card, PHASE_BRANCH, SHOP } from "../support/board-repo.ts";
import { useService } from "../support/service.ts";

const service = useService();
const FIRST = "task/1-card";
const green = (repo) => ({ before: ({ branch }) => repo.check(branch, "success") });
const redo = (repo) => repo.move(1, "to-do");
const onPhase = (repo, files) => () => repo.repository.commit(PHASE_BRANCH, files);

const HALTS = {
  "a member declines": {
    cause: (repo) => repo.work({ files: null, output: "I looked.\nNOT READY: which currency?" }),
    why: 'it declined: "which currency?"',
    async fix(repo) {
      expect(repo.show("tasks/to-do/1-card.md")).toContain("> NOT READY: which currency?");
      expect(await repo.inbox("declined")).toMatchObject([{ body: "which currency?" }]);
    },
  },
  "a run fails": {
    cause: (repo) => repo.work({ exitCode: 3, output: "Trying.\nOut of credit\n" }),
    why: 'exit code 3: "Out of credit"',
  },
  "a lease runs out": {
    async cause(repo) {
      await service.patch(repo.remote.path, { runs: { leaseSeconds: 1 } });
      const { id } = await repo.claim();
      await service.patch(repo.remote.path, { runs: null });
      await expect.poll(async () => (await repo.beat()).state, { timeout: 30_000 }).toBe("halted");
      expect((await repo.call(`runs/${id}/renew`)).status).toBe(409);
    },
    why: "the lease of test ran out",
  },
  "a run commits nothing": { cause: (repo) => repo.work({ files: null }), why: "committed nothing" },
  "a run makes an empty commit": { cause: (repo) => repo.work({ files: {} }), why: "committed nothing" },
  "checks are red, and a fix is pushed": {
    cause: (repo) => repo.work({ before: () => repo.check(FIRST, "failure") }),
    why: "Push a fix, or move the card to to-do",
    fix: (repo) => repo.repository.commit(FIRST, { "fix.txt": "" }),
  },
  "checks are red, and the card is done again": {
    cause: (repo) => repo.work({ before: () => repo.check(FIRST, "failure", "unit tests") }),
    why: "unit tests",
    fix: redo,
    prompt: /checks are red on \w+: unit tests\n/,
  },
  "checks time out": {
    settings: { checks: { required: ["ci"], timeoutSeconds: 1 } },
    async cause(repo) {
      await repo.work();
      await expect.poll(async () => (await repo.get("phases/10")).state, { timeout: 30_000 }).toBe("halted");
    },
    why: "ci did not finish",
    fix: (repo) => repo.check(FIRST, "success"),
    how: green,
  },
  "checks are missing where the base has some": {
    cause: (repo) => repo.work(),
    why: "Add phase/** to the branches",
    prepare: (repo) => repo.check("main", "success"),
    fix: (repo) => service.patch(repo.remote.path, { checks: { allowNone: true } }),
  },
  "a merge conflicts": {
    cause: (repo) =>
      repo.work({ files: { "notes.txt": "mine\n" }, before: onPhase(repo, { "notes.txt": "theirs\n" }) }),
    why: "conflicts in notes.txt",
    async fix(repo) {
      expect(repo.show("notes.txt", PHASE_BRANCH)).toBe("theirs\n");
      await redo(repo);
    },
    how: (repo) => ({ before: ({ branch }) => repo.repository.commit(branch, { "notes.txt": "theirs\n" }) }),
    prompt: /merging phase\S+ into it conflicts in notes.txt. First merge origin\/phase/,
  },
  "a merge is clean, and breaks the code": {
    cause: (repo) =>
      repo.work({
        files: { "b.ts": 'import { total } from "./a";\n' },
        before: onPhase(repo, { "a.ts": "export function sum() {}\n" }),
      }),
    why: "removes or renames total in a.ts",
    fix: (repo) => repo.repository.commit(FIRST, { "b.ts": "export {};\n" }),
  },
  "the base conflicts with the phase": {
    async cause(repo) {
      await repo.work({ files: { "notes.txt": "mine\n" } });
      repo.repository.commit("main", { "notes.txt": "theirs\n" });
    },
    at: null,
    why: "merging main into phase/10-checkout conflicts in notes.txt",
    fix: (repo) => repo.repository.commit(PHASE_BRANCH, { "notes.txt": SHOP["notes.txt"] }),
  },
  "someone else holds a member": {
    files: boardOf(2, { 2: "**Assignee:** bob\n" }),
    cause: (repo) => repo.work(),
    at: "2",
    why: "bob holds it",
    fix: (repo) => repo.move(2, "backlog"),
  },
  "a member's branch is missing": {
    settings: { checks: { required: ["ci"] } },
    async cause(repo) {
      await repo.work();
      repo.repository.delete(FIRST);
    },
    why: "its branch task/1-card is missing",
    fix: redo,
    how: green,
  },
  "the phase's branch is missing": {
    cause: (repo) => repo.repository.delete(PHASE_BRANCH),
    at: null,
    why: "its branch phase/10-checkout is missing",
  },
  "a member is archived": {
    cause: (repo) => repo.move(2, "archive"),
    at: "2",
    why: "Take it off the list, or bring it back",
    fix: (repo) => repo.move(2, "to-do"),
  },
  "a member is moved back": {
    cause: (repo) => repo.work({ before: () => repo.move(1, "backlog") }),
    why: "moved back to backlog",
  },
  "the list drifts": {
    cause: (repo) => repo.repository.commit("main", { "tasks/to-do/2-card.md": null }),
    at: null,
    why: "there is no card 2",
    fix: (repo) => repo.repository.commit("main", { "tasks/to-do/2-card.md": card(2) }),
  },
};

test.each(Object.entries(HALTS))(
  "%s",
  async (_, { files, settings, prepare, cause, at = "1", why, fix, how, prompt }) => {
    const repo = await BoardRepo.open(service, files, settings);
    await prepare?.(repo);
    await repo.run();
    await cause(repo);
    expect(await repo.beat()).toMatchObject({
      state: "halted",
      haltedAt: at,
      haltedWhy: expect.stringContaining(why),
    });

    const refs = repo.refs();
    await repo.beat();
    const { log } = await repo.beat();
    expect(repo.refs()).toBe(refs);
    expect(log.filter((entry) => entry.startsWith("halted"))).toHaveLength(1);
    expect(await repo.inbox("halt")).toMatchObject([{ body: expect.stringContaining(why) }]);

    await fix?.(repo);
    await repo.run();
    if (prompt) {
      await repo.work(how?.(repo));
      expect(repo.lastRun.prompt).toMatch(prompt);
    }
    expect(await repo.complete(how?.(repo))).toMatchObject({
      state: "finished",
      members: [{ state: "merged" }, { state: "merged" }],
    });
  },
);
