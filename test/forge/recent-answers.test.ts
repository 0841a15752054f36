import { expect, test } from "vitest";
import { FORGE_ANSWER_AGE_MS_MAX, RecentAnswers } from "../../src/forge/readiness/recent-answers.ts";
import { Problem } from "../../src/util/problem.ts";

function setUp() {
  const world = { nowMs: 0, stored: undefined, asked: 0, answer: async () => "green" };
  const save = (stored) => Object.assign(world, { stored });
  const wake = () => new RecentAnswers({ now: () => world.nowMs, load: () => world.stored, save });
  const ask = async () => [await world.answer(++world.asked)];
  const lookUp = (answers, questions = ["head"]) =>
    answers.lookUp({ questions, batchSize: 1, waitMs: 60_000, keyOf: String, ask });
  return { world, wake, lookUp };
}

test("an answer is never given once it is a minute old, even if the forge is then down", async () => {
  const { world, wake, lookUp } = setUp();
  await lookUp(wake());
  world.answer = () => Promise.reject(new Problem(502, "forge_unavailable", "Down."));
  world.nowMs = FORGE_ANSWER_AGE_MS_MAX - 1;
  expect(await lookUp(wake())).toEqual([{ answer: "green" }]);
  world.nowMs++;
  expect(await lookUp(wake())).toEqual([{ why: "Down." }]);
});

test("callers share one request, but none gets an answer that was asked for before a webhook", async () => {
  const { world, wake, lookUp } = setUp();
  const answers = wake();
  world.answer = async (count) => (count === 1 ? "green" : "red");
  const before = [lookUp(answers), lookUp(answers)];
  answers.drop(() => true);
  expect((await Promise.all(before)).flat()).toEqual([{ answer: "green" }, { answer: "green" }]);
  expect([await lookUp(wake()), await lookUp(answers)].flat()).toEqual([
    { answer: "red" },
    { answer: "red" },
  ]);
});

test("after a failure, the batches that are left are not sent", async () => {
  const { world, wake, lookUp } = setUp();
  world.answer = () => Promise.reject(new Problem(502, "forge_unavailable", "Down."));
  expect(await lookUp(wake(), [...Array(50).keys()])).toEqual(Array(50).fill({ why: "Down." }));
  expect(world.asked).toBe(4);
});
