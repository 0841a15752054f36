import { readdirSync, readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { setAlarm } from "../../durable/base/alarm.ts";

afterEach(() => vi.useRealTimers());

test("an alarm is never set for the present millisecond, which may be that of the running alarm", async () => {
  vi.useFakeTimers({ now: 5000 });
  const times = [];
  for (const atMs of [undefined, 4000, 5000, 6000])
    await setAlarm({ setAlarm: (ms) => times.push(ms) }, atMs);
  expect(times).toEqual([5001, 5001, 5001, 6000]);
});

test("no object sets its alarm in any other way", () => {
  const sources = readdirSync("durable", { recursive: true }).filter((name) => name.endsWith(".ts"));
  expect(sources.filter((name) => readFileSync(`durable/${name}`, "utf8").includes(".setAlarm("))).toEqual([
    "base/alarm.ts",
  ]);
});
