import { expect, test } from "vitest";
import { BoardRepo } from "../support/board-repo.ts";
import { startForge } from "../support/forge.ts";
import { listen } from "../support/listener.ts";
import { startModel } from "../support/model.ts";
import { useService } from "../support/service.ts";

const service = useService();
const checksOf = async (repo) =>
  Object.fromEntries(
    (await repo.post("doctor")).checks.map(({ name, state, detail }) => [name, `${state}: ${detail}`]),
  );
const like = (pattern) => expect.stringMatching(pattern);

test("it tries each service, pays for the model, and changes no ref", async () => {
  const [forge, chat, model] = [
    await startForge("github"),
    await listen(),
    await startModel(() => ({ say: ["nothing"] })),
  ];
  forge.protected.push("main");
  const repo = await BoardRepo.open(
    service,
    {},
    {
      ...forge.settings,
      chat: [{ kind: "slack", url: chat.url }],
      model: model.choice,
      budget: { maxDayUsd: 0.1 },
    },
  );
  const refs = repo.refs();
  expect(await checksOf(repo)).toEqual({
    git: like(/^ok: Read 1 branch at 127/),
    push: like(/^ok: .* main is protected/),
    base: `ok: main is at ${repo.repository.sha("main")}.`,
    forge: like(/^ok: Read 0 open pull requests and 0 checks/),
    "train checks": like(/^skipped: .*train\/\*/),
    landing: like(/^skipped: main is protected/),
    "chat[0]": like(/^ok/),
    model: like(/^ok/),
  });
  expect((await checksOf(repo)).model).toMatch(/^skipped: .*budget.maxDayUsd/);
  expect([repo.refs(), chat.calls.length, model.calls.length]).toEqual([refs, 2, 1]);
  expect(forge.requests.filter(({ method }) => method !== "GET")).toEqual([]);
  const { token } = await service.issueToken(repo.remote.path, "write");
  expect((await repo.call("doctor", {}, { token })).status).toBe(403);
});

test("each failure says what to fix, and holds no secret", async () => {
  const [forge, model] = [await startForge("gitlab"), await startModel(() => ({ status: 401 }))];
  const chat = await listen(({ url }, response) => response.writeHead(Number(url.slice(-3))).end(url));
  const repo = await BoardRepo.open(
    service,
    {},
    {
      ...forge.settings,
      host: { writable: false },
      base: "trunk",
      chat: [404, 503].map((status) => ({ kind: "slack", url: `${chat.url}/chat-path/${status}` })),
      model: model.choice,
    },
  );
  forge.intercept = () => [401, { message: "Bad forge-token" }];
  const checks = await checksOf(repo);
  expect(checks).toEqual({
    git: like(/^ok/),
    push: like(/^failed: .*Set token to one that can push/),
    base: like(/^failed: .*Set base to one of "main"/),
    forge: like(/^failed: .*HTTP 401.*Set token/),
    "train checks": like(/^skipped/),
    landing: like(/^skipped/),
    "chat[0]": like(/^failed: .*HTTP 404. Check its URL/),
    "chat[1]": like(/^failed: .*HTTP 503. Check its URL/),
    model: like(/^failed: .*HTTP 401.*Set model.apiKey/),
  });
  expect(JSON.stringify(checks)).not.toMatch(/forge-token|chat-path|model-key/);
  expect((await repo.get("deliveries")).deliveries).toEqual([]);
});

test("it foresees the pushes that GitHub will refuse, and says which checks a card needs", async () => {
  const forge = await startForge("github");
  const repo = await BoardRepo.open(service, {}, forge.settings);
  expect(await checksOf(repo)).toMatchObject({
    push: "ok: The host offers to take a push, and none was sent.",
    forge: like(/No check is required.*checks.required/),
  });
  Object.assign(forge, { scopes: "repo", required: ["test"] });
  expect(await checksOf(repo)).toMatchObject({
    push: like(/^failed: .*the workflow scope/),
    forge: like(/A card must pass test, as the forge requires for main/),
  });
  Object.assign(forge, { scopes: undefined, protected: ["main"] });
  expect((await checksOf(repo)).push).toMatch(/^ok: .*does not say .*Workflows.*does not tell .*unsigned/);
  forge.rules = [{ type: "required_signatures" }];
  expect((await checksOf(repo)).push).toMatch(/^failed: main takes only signed commits.*Set board.branch/);
  await service.patch(repo.remote.path, { board: { branch: "board" } });
  expect((await checksOf(repo)).push).toMatch(/^ok: .*one squashed commit/);
});

test("it foresees GitLab's push rule against unsigned commits", async () => {
  const forge = Object.assign(await startForge("gitlab"), { pushRule: { reject_unsigned_commits: true } });
  const repo = await BoardRepo.open(service, {}, forge.settings);
  expect((await checksOf(repo)).push).toMatch(/^failed: main takes only signed commits/);
});

test("what is not set up, or rests on a failure, is skipped", async () => {
  const repo = await BoardRepo.open(service, {}, { host: { writable: false } });
  const states = async () => (await repo.post("doctor")).checks.map(({ state }) => state).join(" ");
  expect(await states()).toBe("ok skipped ok skipped skipped skipped skipped skipped");
  await service.patch(repo.remote.path, { url: new URL("/gone.git", repo.remote.url).href });
  expect(await states()).toBe("failed skipped skipped skipped skipped skipped skipped skipped");
});
