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
