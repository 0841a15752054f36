/** Deliveries, to stand-ins for the chat services. ntfy is also tested for real, with the other servers. */
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { CHAT_KINDS } from "../../src/chat/kinds/index.ts";
import { nextAttemptMs } from "../../src/chat/send.ts";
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
