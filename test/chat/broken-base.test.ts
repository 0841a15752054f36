import { expect, onTestFinished, test } from "vitest";
import { listen } from "../support/listener.ts";
import { TestRepository } from "../support/repository.ts";
import { useService } from "../support/service.ts";

const service = useService();
const receipt = (name) => ({ "receipt.ts": `import { ${name} } from "./cart";\n` });

test.each([
  ["conflict alerts", { events: ["conflict"] }, {}],
  ["a heartbeat", {}, { heartbeat: { enabled: true } }],
])("a repository with %s hears once of a broken base, until it is mended", async (_, target, settings) => {
  const chat = await listen();
  const repository = TestRepository.of({
    main: { "cart.ts": "export const total = 0;\n" },
    later: { "cart.ts": "export const sum = 0;\n" },
  });
  const remote = await repository.registerWith(service, {
    ...settings,
    chat: [{ kind: "slack", url: chat.url, ...target }],
  });
  onTestFinished(() => service.delete(remote.path));
  const entriesAfter = async (files) => {
    repository.commit("main", files);
    await (settings.heartbeat
      ? service.post(`${remote.path}/heartbeat/run`, { force: true })
      : service.post("/v1/tick", {}));
    return () =>
      remote.get("inbox").then(({ entries }) => entries.filter(({ kind }) => kind === "broken_base"));
  };
  await expect.poll(await entriesAfter(receipt("total"))).toMatchObject([{ acked: false }]);
  await expect.poll(await entriesAfter({ "notes.md": "More" })).toMatchObject([{ acked: false }]);
  await expect.poll(await entriesAfter(receipt("sum"))).toMatchObject([{ acked: true }]);
  await expect
    .poll(() => chat.calls.map(({ body }) => body.text))
    .toEqual([
      expect.stringMatching(
        /^main is broken by two changes that clash\n\w{7} .* removes or renames total.* At receipt\.ts:1 of main, use sum/,
      ),
    ]);
});
