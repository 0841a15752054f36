/** The bounds of a turn, with seconds in the place of minutes. */
import { expect, test } from "vitest";
import { takeTurn } from "../../src/model/turn.ts";
import { startModel } from "../support/model.ts";

async function turnOf(model, more = {}) {
  const spent = [];
  const request = {
    model,
    system: "Watch.",
    messages: [{ role: "user", content: "Facts." }],
    tools: {},
    time: { turnMs: 3000, graceMs: 500 },
  };
  return { ...(await takeTurn({ ...request, spend: (tokens) => spent.push(tokens) > 0, ...more })), spent };
}

test("a model that hangs hands over its whole lines, and is paid for", async () => {
  const { choice } = await startModel(() => ({ say: ["One.\nTw", "o.\nURGENT: hal"], hang: true }));
  expect(await turnOf(choice)).toEqual({
    reply: "One.\nTwo.\n",
    spent: [{ input: expect.any(Number), output: 6 }],
  });
});

test.each([
  ["hangs before a whole line", { say: ["noth"], hang: true }, "did not answer in 3 s"],
  ["breaks off", { say: ["URGENT: a\n"], drop: true }, /cut short|failed/],
  ["is refused", { status: 401 }, "HTTP 401: URGENT: bad ***"],
])("one that %s has no reply", async (_, step, words) => {
  const { choice } = await startModel(() => step);
  expect((await turnOf(choice)).error).toMatch(words);
});

test.each(["openai-compatible", "anthropic"])(
  "a model behind %s that reasons past the usual limit gets room for that, unless a limit is set",
  async (provider) => {
    const { choice, calls } = await startModel(() => ({ think: 9000, say: ["One."] }), provider);
    const time = { turnMs: 60_000, graceMs: 0 };
    expect(await turnOf(choice, { time })).toMatchObject({
      reply: "One.",
      spent: [{ output: 2048 }, { output: 9000 }],
    });
    expect((await turnOf({ ...choice, maxOutputTokens: 10_000 }, { time })).reply).toBe("One.");
    expect((await turnOf({ ...choice, maxOutputTokens: 4000 }, { time })).error).toMatch(
      /4,000 tokens .* raise model.maxOutputTokens/,
    );
    expect((await turnOf(choice, { time, spend: () => false })).error).toContain("2,048 tokens");
    expect(calls.map(({ body }) => body.max_tokens)).toEqual([2048, 25_000, 10_000, 4000, 2048]);
  },
);

// Workers AI is a binding that only Cloudflare has, so an object stands in for it.
test("Workers AI is asked through its binding", async () => {
  const names = [];
  const events = [
    { response: "noth" },
    { response: "ing", usage: { prompt_tokens: 7, completion_tokens: 2 } },
  ].map((event) => `data: ${JSON.stringify(event)}\n\n`);
  const workersAi = {
    run: async (name) => names.push(name) && new Response(`${events.join("")}data: [DONE]\n\n`).body,
  };
  const model = { provider: "workers-ai", name: "@cf/meta/llama" };
  expect([await turnOf(model, { workersAi }), names]).toEqual([
    { reply: "nothing", spent: [{ input: 7, output: 2 }] },
    [model.name],
  ]);
  expect((await turnOf(model)).error).toContain("only on Cloudflare");
});
