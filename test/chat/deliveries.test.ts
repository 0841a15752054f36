/** Deliveries, to stand-ins for the chat services. ntfy is also tested for real, with the other servers. */
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { CHAT_KINDS } from "../../src/chat/kinds/index.ts";
import { TEST_MESSAGE } from "../../src/chat/message.ts";
import { nextAttemptMs, sendToChat } from "../../src/chat/send.ts";
import { BoardRepo } from "../support/board-repo.ts";
import { listen } from "../support/listener.ts";
import { startModel } from "../support/model.ts";
import { TestService, useService } from "../support/service.ts";

const LINK = "https://yard.example";
const service = useService({ publicUrl: LINK });
const PATIENT = { timeout: 90_000, interval: 200 };
const SECRET = `whsec_${Buffer.from("a secret of some length").toString("base64")}`;
const deliveriesOf = async (repo) => (await repo.get("deliveries")).deliveries;

test("a message outlasts a 500, a 429 and kill -9, keeps its order, and no dead target delays it", async () => {
  const own = await new TestService({
    data: scratchFolder("chat").path,
    token: "admin-token",
    crons: ["* * * * * *"],
  }).start();
  onTestFinished(() => own.stop());
  const answers = [[500], [429, { "Retry-After": "6" }]];
  const flaky = await listen((_, response, count) =>
    response.writeHead(...(answers[count - 1] ?? [200])).end(),
  );
  const [dead, well] = [await listen(() => {}), await listen()];
  const chat = [
    { kind: "slack", url: dead.url },
    { kind: "webhook", url: flaky.url, secret: SECRET },
    { kind: "discord", url: well.url },
  ];
  const repo = await BoardRepo.open(own, {}, { chat });
  await Promise.all([repo.post("chat/test"), repo.post("chat/test")]);
  expect([dead.calls.length, well.calls.length]).toEqual([1, 2]);
  await expect
    .poll(async () => (await deliveriesOf(repo)).map(({ lastError }) => lastError), PATIENT)
    .toContain("The target answered HTTP 429.");
  own.kill();
  await own.start();

  await expect.poll(() => flaky.calls.length, PATIENT).toBe(4);
  const ids = flaky.calls.map(({ headers }) => headers["webhook-id"]);
  expect([new Set(ids.slice(0, 3)).size, ids[3] === ids[0], well.calls.length]).toEqual([1, false, 2]);
  expect(flaky.calls[2].atMs - flaky.calls[1].atMs).toBeGreaterThanOrEqual(6000);
  for (const { raw, headers } of flaky.calls)
    expect(new Webhook(SECRET).verify(raw, headers)).toMatchObject({ type: "branchyard.test" });
  await expect
    .poll(async () => (await deliveriesOf(repo)).filter(({ kind }) => kind === "webhook"), PATIENT)
    .toMatchObject([
      { state: "delivered", attempts: 1 },
      { state: "delivered", attempts: 3 },
    ]);
});

test("a refusal fails the delivery in plain sight, follows no redirect, and can be retried", async () => {
  const chat = await listen(({ url }, response) =>
    response.writeHead(url === "/old-s3cret" ? 302 : 200, { Location: "/new" }).end(url),
  );
  const repo = await BoardRepo.open(
    service,
    {},
    { chat: [{ kind: "slack", url: `${chat.url}/old-s3cret` }], heartbeat: { enabled: true } },
  );
  const [failed] = (await repo.post("chat/test")).deliveries;
  expect([failed, chat.calls.length]).toMatchObject([
    { state: "failed", attempts: 1, lastError: expect.stringContaining("No redirect is followed") },
    1,
  ]);
  expect(JSON.stringify(failed)).not.toContain("s3cret");
  expect((await repo.post("heartbeat/run")).findings).toEqual([
    expect.stringContaining(`Delivery ${failed.id} to slack failed`),
  ]);
  await service.patch(repo.remote.path, { chat: [{ kind: "slack", url: `${chat.url}/new` }] });
  await repo.post(`deliveries/${failed.id}/retry`);
  await expect
    .poll(() => deliveriesOf(repo), PATIENT)
    .toMatchObject([{ state: "delivered", lastError: null }]);
  expect([
    (await repo.call(`deliveries/${failed.id}/retry`)).status,
    (await repo.call("deliveries/9/retry")).status,
  ]).toEqual([409, 404]);
  const [entry] = await repo.inbox("heartbeat");
  expect(await repo.post(`inbox/${entry.id}/ack`)).toEqual({ ...entry, acked: true });
});

/** Opens a repository with a Slack target at each of these paths of `chat`. `setTargets` replaces them. */
async function withTargets(chat, ...paths) {
  const targetsAt = (each) => ({ chat: each.map((path) => ({ kind: "slack", url: chat.url + path })) });
  const repo = await BoardRepo.open(service, {}, targetsAt(paths));
  onTestFinished(() => service.delete(repo.remote.path));
  return Object.assign(repo, {
    setTargets: (...each) => service.patch(repo.remote.path, targetsAt(each)),
    retry: ({ id }) => repo.call(`deliveries/${id}/retry`),
    states: async () => (await deliveriesOf(repo)).map(({ state }) => state).reverse(),
    announce: (text) => service.put(`${repo.remote.path}/sessions/${text}/pending`, { text }),
  });
}

test("a message that its target keeps failing holds up no other, and an outage keeps the order", async () => {
  let isDown = true;
  const chat = await listen(({ raw }, response) =>
    response.writeHead(isDown || raw.includes("bad") ? 500 : 200).end(),
  );
  const repo = await withTargets(chat, "/");
  const sent = () => chat.calls.map(({ body }) => body.text.split(":")[0]);
  for (const text of ["first", "bad", "last"]) await repo.announce(text);
  await expect.poll(() => repo.retry({ id: 1 }).then(sent), PATIENT).toContain("bad");
  expect(sent().slice(0, 4)).toEqual(["first", "first", "first", "bad"]);

  isDown = false;
  await expect
    .poll(() => repo.retry({ id: 3 }).then(repo.states), PATIENT)
    .toEqual(["delivered", "pending", "delivered"]);
  // The message that is stuck has a long wait before it, which a new one does not share.
  await expect
    .poll(async () => {
      await repo.retry({ id: 2 });
      return (await deliveriesOf(repo))[1].attempts;
    }, PATIENT)
    .toBeGreaterThan(9);
  await repo.announce("new");
  await expect.poll(repo.states, PATIENT).toEqual(["delivered", "pending", "delivered", "delivered"]);
});

test("a wait that the target asks for holds its whole queue, is shown, and ends when a person retries", async () => {
  const chat = await listen((_, response, count) =>
    response.writeHead(count === 1 ? 429 : 200, { "Retry-After": "3000" }).end(),
  );
  const repo = await withTargets(chat, "/");
  const [first] = (await repo.post("chat/test")).deliveries;
  const [second] = (await repo.post("chat/test")).deliveries;
  expect(second).toMatchObject({ state: "pending", attempts: 0, nextAttemptAt: first.nextAttemptAt });
  expect(Date.parse(first.nextAttemptAt) - chat.calls[0].atMs).toBeGreaterThan(2_999_000);
  await repo.retry(second);
  await expect.poll(repo.states, PATIENT).toEqual(["delivered", "delivered"]);
  expect(chat.calls).toHaveLength(3);
});

test("a retry goes to its own target or to the one in its place, and never to another channel", async () => {
  const chat = await listen(({ url }, response) =>
    response.writeHead(url.includes("typo") ? 404 : 200).end(),
  );
  const repo = await withTargets(chat, "/typo-1", "/typo-2", "/other");
  const [one, two] = (await repo.post("chat/test")).deliveries;
  const refusal = async (delivery) => (await repo.retry(delivery)).problem;
  await repo.setTargets("/other");
  expect(await refusal(one)).toMatchObject({
    code: "target_gone",
    detail: expect.stringContaining("no new slack"),
  });
  await repo.setTargets("/other", "/fixed", "/another");
  expect((await refusal(one)).detail).toContain("several slack targets");
  await repo.setTargets("/other", "/fixed");
  await repo.retry(one);
  expect((await refusal(two)).code).toBe("target_gone");
  await expect.poll(repo.states, PATIENT).toEqual(["delivered", "failed", "delivered"]);
  expect(chat.calls.map(({ url }) => url).sort()).toEqual(["/fixed", "/other", "/typo-1", "/typo-2"]);
});

test("a retry of a message whose answer is awaited sends nothing", async () => {
  const held = [];
  const chat = await listen((_, response) => held.push(response));
  const repo = await withTargets(chat, "/slow");
  await repo.announce("first");
  await expect.poll(() => held.length, PATIENT).toBe(1);
  await repo.setTargets("/new");
  expect((await repo.retry({ id: 1 })).body.deliveries).toMatchObject([{ state: "pending", attempts: 1 }]);
  held[0].end();
  await expect.poll(() => deliveriesOf(repo), PATIENT).toMatchObject([{ state: "delivered", attempts: 1 }]);
  expect(chat.calls).toHaveLength(1);
});

test("an attempt leaves no timer behind, which would keep its object awake and billed", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  vi.stubGlobal("fetch", async () => new Response("ok"));
  onTestFinished(() => vi.useRealTimers().unstubAllGlobals());
  const attempt = sendToChat({ kind: "slack", url: "https://chat.example" }, TEST_MESSAGE);
  expect([vi.getTimerCount(), await attempt, vi.getTimerCount()]).toEqual([1, { delivered: true }, 0]);
});

test("retries back off from 2 s, and end after a day", () => {
  const times = [0];
  for (let next = 0; next !== undefined; times.push(next))
    next = nextAttemptMs({ retry: true }, times.length, 0, next);
  expect(times.slice(0, 4)).toEqual([0, 2000, 6000, 14_000]);
  expect(Math.floor(times.at(-2) / 3_600_000)).toBe(23);
});

/** Each kind's text, and the most characters and bytes that the service takes. */
const READERS = {
  slack: [({ text }) => text, 40_000],
  discord: [({ content }) => content, 2000],
  teams: [({ attachments }) => attachments[0].content.body[0].inlines[0].text, 28_000, 28_000],
  "google-chat": [({ text }) => text, 4096, 32_000],
  telegram: [({ text }) => text, 4096],
  mattermost: [({ text }) => text, 16_383],
  ntfy: [({ message }) => message, 4096, 8000],
  webhook: [({ data }) => data.text, 20_000, 20_000],
};

test.each(["😀", "&", '"', "*"])(
  "a hostile finding of 50,000 × %s reaches each kind as harmless text within its limit",
  async (filler) => {
    const hostile = `<!channel> @everyone <@U1> <users/all> **bold** [link](https://evil.example) ${filler.repeat(50_000)}`;
    const [model, chat] = [await startModel(() => ({ say: [`URGENT: ${hostile}`] })), await listen()];
    const targets = CHAT_KINDS.map((kind) => ({
      kind,
      url: `${chat.url}/${kind}/topic${kind === "telegram" ? "?chat_id=-7&message_thread_id=3" : ""}`,
    }));
    const repo = await BoardRepo.open(
      service,
      {},
      { chat: targets, model: model.choice, heartbeat: { enabled: true } },
    );
    await repo.post("heartbeat/run");
    await expect.poll(() => chat.calls.length, PATIENT).toBe(8);

    const sent = Object.fromEntries(chat.calls.map((call) => [call.url.split("/")[1], call]));
    for (const [kind, [read, characters, bytes = Infinity]] of Object.entries(READERS)) {
      const text = read(sent[kind].body);
      expect([
        kind,
        text.length <= characters,
        Buffer.byteLength(sent[kind].raw) <= bytes,
        text.isWellFormed(),
      ]).toEqual([kind, true, true, true]);
      expect(text, kind).toMatch(
        /^heartbeat: 1 finding\n.*channel.*…\nhttps:\/\/yard.example\/ui\/\S+\/inbox$/s,
      );
      if (kind !== "ntfy" && kind !== "webhook") expect(text, kind).not.toMatch(/<[!@]|<users|@\w/);
    }
    expect(sent.slack.body.text).not.toMatch(/&(?!amp;|lt;|gt;)|[<>]/);
    for (const text of [sent.discord.body.content, sent.mattermost.body.text])
      expect(text.replace(/\\[^…]/g, "")).not.toMatch(/[\\*[\]]/);
    expect(Buffer.byteLength(sent.ntfy.body.message)).toBeLessThanOrEqual(4096);
    expect(sent).toMatchObject({
      slack: { body: { mrkdwn: false } },
      discord: {
        url: "/discord/topic?wait=true",
        headers: { "user-agent": expect.stringMatching(/^DiscordBot \(.+, .+\)/) },
        body: { allowed_mentions: { parse: [] }, flags: 4 },
      },
      telegram: { url: "/telegram/topic/sendMessage", body: { chat_id: "-7", message_thread_id: 3 } },
      teams: { body: { attachments: [{ contentUrl: null }] } },
      ntfy: { url: "/ntfy/", body: { topic: "topic" } },
    });
  },
);
