/** The prompt of a card that is run again holds its present failure, and nothing that is meant for a person. */
import { expect, test } from "vitest";
import { BoardRepo, boardOf } from "../support/board-repo.ts";
import { useService } from "../support/service.ts";

const service = useService();

test("each retry hears of the last failure alone, and one that follows a success hears of none", async () => {
  const repo = await BoardRepo.open(service, boardOf(1), { checks: { required: ["ci"] } });
  const attempt = async (options) => {
    await repo.run();
    await repo.work(options);
    return repo.lastRun.prompt;
  };
  await attempt({ exitCode: 1, output: "No disk" });
  const second = await attempt({ exitCode: 2, output: "No credit" });
  expect(second).toContain('its run failed with exit code 1: "No disk"\n');

  // A run that is stopped before it ends says nothing new.
  await repo.run();
  await repo.post("phases/10/hold");
  const third = await attempt({ output: "All done" });
  expect(third).toContain('its run failed with exit code 2: "No credit"\n');
  expect(third).not.toContain("No disk");

  await repo.move(1, "to-do");
  expect((await repo.beat()).haltedWhy).toContain("moved back");
  const fourth = await attempt();
  expect(fourth).toContain("All done");
  expect(fourth).not.toMatch(/No disk|No credit|failed|moved back/);
  for (const prompt of [second, third, fourth]) expect(prompt).not.toMatch(/Put that right|phase again/);
});

test("an older report stays in the prompt when a person has answered under it", async () => {
  const repo = await BoardRepo.open(service, boardOf(1));
  await repo.run();
  await repo.work({ files: null, output: "NOT READY: which currency?" });
  const file = "tasks/to-do/1-card.md";
  repo.repository.commit("main", { [file]: `${repo.show(file)}\nThe euro.\n` });
  await repo.run();
  await repo.work({ exitCode: 1 });
  await repo.run();
  expect((await repo.claim()).prompt).toContain("> NOT READY: which currency?\n\nThe euro.");
});

test("a retry hears why the runner did not deliver, and not what a person should do about it", async () => {
  const repo = await BoardRepo.open(service, boardOf(1));
  await repo.run();
  const cause = "The push was refused, since it changes a workflow file.";
  const advice = "Give the runner's git token the workflow scope. The work is kept in /tmp/a on the runner.";
  const { haltedWhy } = await repo.work({ files: null, exitCode: 1, output: `Done.\n\n${cause} ${advice}` });
  expect(haltedWhy).toContain(advice);
  await repo.run();
  const { prompt } = await repo.claim();
  expect(prompt).toContain(`exit code 1: "${cause}"\n`);
  expect(prompt).toContain(`> ${cause}\n`);
  expect(prompt).not.toMatch(/token|is kept/);
});
