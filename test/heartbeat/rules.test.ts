/** The heartbeat's rules, on a simulated clock. */
import { expect, test } from "vitest";
import { noticesOfNewConflicts } from "../../src/features/conflict-alerts/notices.ts";
import { NO_MEMORY, tickHeartbeat } from "../../src/features/heartbeat/heartbeat.ts";
import { readReply } from "../../src/features/heartbeat/reply.ts";
import { nextTurn } from "../../src/features/heartbeat/schedule.ts";
import { chooseModel } from "../../src/model/choice.ts";
import { Settings } from "../../src/settings/schema.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const START = Date.UTC(2026, 2, 27);

function simulate(
  heartbeat = {},
  { start = START, reply = () => ({ reply: "nothing" }), byRules = false } = {},
) {
  const sim = { nowMs: start, memory: NO_MEMORY, turns: [], notices: [], usd: 0, facts: {} };
  const ports = {
    settings: {
      ...Settings.parse({ url: "https://git.example/a/b", heartbeat: { enabled: true, ...heartbeat } }),
      budget: { maxDayUsd: 1 },
    },
    now: () => sim.nowMs,
    recall: () => sim.memory,
    remember: (memory) => Object.assign(sim, { memory }),
    spentTodayUsd: () => sim.usd,
    gather: async () => ({
      phases: [],
      queued: [],
      ended: [],
      runnerSeen: true,
      failedDeliveries: [],
      ...sim.facts,
      ...sim.changing?.(),
    }),
    filed: async () => [],
    ask: byRules ? undefined : async () => reply(sim.turns.push(sim.nowMs)),
    keep() {},
    file: async (notice) => sim.notices.some(({ key }) => key === notice.key) || sim.notices.push(notice),
  };
  sim.tick = async (force = false) => (await tickHeartbeat(ports, force)).outcome;
  sim.force = () => tickHeartbeat(ports, true);
  sim.next = (budget = ports.settings.budget) => {
    const { atMs, waitsFor } = nextTurn({ ...ports.settings, budget }, sim.memory, sim.usd, sim.nowMs);
    return [atMs && new Date(atMs).toISOString().slice(5, 16), waitsFor];
  };
  sim.said = () => sim.notices.map(({ body }) => body);
  sim.pass = async (ms) => {
    for (const end = sim.nowMs + ms; sim.nowMs < end; sim.nowMs += MINUTE) await sim.tick();
  };
  /** Changes the facts before each tick, so that no tick is `unchanged`. */
  sim.restless = () =>
    Object.assign(sim, { changing: () => ({ failedDeliveries: [{ id: sim.nowMs, kind: "slack" }] }) });
  sim.clocks = () => sim.turns.map((ms) => new Date(ms).toISOString().slice(5, 16));
  return sim;
}

test("an idle week takes one turn", async () => {
  const sim = simulate();
  await sim.pass(7 * DAY);
  expect([sim.turns.length, await sim.tick(), sim.notices]).toEqual([1, "unchanged", []]);
});

test("and one more for each age threshold that is crossed", async () => {
  const sim = simulate({ intervalSeconds: 300 });
  sim.facts = { queued: [{ id: "r", card: "1", queuedMs: START }] };
  await sim.pass(7 * DAY);
  expect(sim.turns.map((ms) => ms - START)).toEqual([0, 5 * MINUTE, HOUR, DAY]);
});

test("a run that ended is news once, and its going is no change", async () => {
  const sim = simulate();
  sim.facts = { ended: [{ id: "r", card: "1", state: "finished", exitCode: 0 }] };
  await sim.tick();
  sim.facts = {};
  await sim.pass(DAY);
  expect(sim.turns).toHaveLength(1);
});

test("a fact that is found twice is no change", async () => {
  const sim = simulate();
  const failed = { id: "1", kind: "slack" };
  sim.facts = { failedDeliveries: [failed, failed] };
  await sim.pass(DAY);
  expect(sim.turns).toHaveLength(1);
});

test("quiet hours follow the wall clock across both daylight-saving changes", async () => {
  const turnsFrom = async (start) => {
    const sim = simulate(
      { quietHours: "22:00-07:00", timezone: "Europe/Berlin", intervalSeconds: 3600 },
      { start },
    ).restless();
    await sim.pass(12 * HOUR);
    return sim.clocks();
  };
  expect(await turnsFrom(Date.UTC(2026, 2, 28, 19))).toEqual([
    "03-28T19:00",
    "03-28T20:00",
    "03-29T05:00",
    "03-29T06:00",
  ]);
  expect(await turnsFrom(Date.UTC(2026, 9, 24, 19))).toEqual(["10-24T19:00", "10-25T06:00"]);
});

test("quiet hours may end at 24:00, in Asia/Shanghai", async () => {
  const sim = simulate({
    quietHours: "08:00-24:00",
    timezone: "Asia/Shanghai",
    intervalSeconds: 4 * 3600,
  }).restless();
  await sim.pass(DAY);
  expect(sim.clocks()).toEqual(["03-27T16:00", "03-27T20:00"]);
});

test("a cron expression is read in the zone, misses make one run, and runs are 300 s apart", async () => {
  const sim = simulate({ cron: "0 9 * * MON-FRI", timezone: "Europe/Berlin" }).restless();
  await sim.pass(4 * DAY);
  sim.nowMs += 3 * DAY;
  await sim.pass(HOUR);
  expect(sim.clocks()).toEqual(["03-27T00:00", "03-27T08:00", "03-30T07:00", "04-03T00:00"]);
  const often = simulate({ cron: "* * * * *" }).restless();
  await often.pass(HOUR);
  expect(often.turns).toHaveLength(12);
});

test("an occurrence that finds nothing changed is used up, so a later change waits for the next", async () => {
  const sim = simulate({ cron: "0 9 * * *" });
  await sim.pass(12 * HOUR);
  expect([await sim.tick(), sim.next()]).toEqual(["not_due", ["03-28T09:00", "schedule"]]);
  await sim.restless().pass(DAY);
  expect(sim.clocks()).toEqual(["03-27T00:00", "03-28T09:00"]);
});

test("a cron heartbeat that backs off keeps to its occurrences", async () => {
  const sim = simulate(
    { cron: "0 */3 * * *", intervalSeconds: 2 * 3600 },
    { reply: () => ({ error: "Down." }) },
  );
  await sim.pass(DAY);
  expect(sim.turns.map((ms) => (ms - START) / HOUR)).toEqual([0, 3, 6, 12, 21]);
});

const NIGHTS = { quietHours: "22:00-07:00", timezone: "Europe/Berlin" };

test.each([
  ["the interval", {}, 10 * MINUTE, 0, "03-27T12:30", "schedule"],
  ["the next tick, once it is due", {}, 5 * HOUR, 0, "03-27T17:01", "change"],
  ["quiet hours that have begun", NIGHTS, 10 * HOUR, 0, "03-28T06:00", "quiet_hours"],
  ["quiet hours that lie ahead", { ...NIGHTS, cron: "0 23 * * *" }, HOUR, 0, "03-28T06:00", "quiet_hours"],
  ["quiet hours in which summer time starts", NIGHTS, DAY + 10 * HOUR, 0, "03-29T05:00", "quiet_hours"],
  ["the budget", {}, 10 * MINUTE, 1, "03-28T00:00", "budget"],
  ["the budget, and then quiet hours", NIGHTS, HOUR, 1, "03-28T06:00", "quiet_hours"],
])("the next turn comes when it is shown, after %s", async (_, heartbeat, laterMs, usd, clock, waitsFor) => {
  const sim = simulate(heartbeat, { start: START + 12 * HOUR });
  await sim.tick();
  Object.assign(sim, { usd, nowMs: sim.nowMs + laterMs });
  expect(sim.next()).toEqual([clock, waitsFor]);
  for (sim.restless(); sim.turns.length < 2; await sim.tick()) {
    sim.nowMs += MINUTE;
    if (sim.nowMs % DAY === 0) sim.usd = 0;
  }
  expect(sim.clocks()[1]).toBe(clock);
});

test("settings that allow no turn show no time", () => {
  expect([simulate({ quietHours: "00:00-24:00" }).next(), simulate().next({ maxDayUsd: 0 })]).toEqual([
    [undefined, "quiet_hours"],
    [undefined, "budget"],
  ]);
});

const reportOf = (rights, omitted = []) => ({
  base: { name: "main" },
  branches: [],
  pairs: rights.map((right) => ({ left: "a", right, paths: ["x"], findings: [] })),
  omitted,
});

test.each([
  [
    "the git host",
    { unreadable: { code: "git_host_error", detail: "HTTP 503." } },
    ["The repository cannot be read. HTTP 503."],
  ],
  ["the forge", { report: reportOf([], [{ name: "pull/*" }]) }, []],
])(
  "what an outage of %s hid is not said again, but what ends and comes back is",
  async (_, outage, aboutIt) => {
    const sim = simulate({}, { byRules: true });
    const [conflict, none] = [{ report: reportOf(["pull/7"]) }, { report: reportOf([]) }];
    for (sim.facts of [conflict, outage, conflict, none, conflict]) await sim.pass(2 * HOUR);
    const finding = "a conflicts with pull/7 in x.";
    expect(sim.said()).toEqual([finding, ...aboutIt, finding]);
  },
);

test("a fork's collision is not announced again after an outage of the forge", () => {
  let known = { pairs: [], changes: 0 };
  const [conflict, outage] = [reportOf(["pull/7"]), reportOf([], [{ name: "pull/*" }])];
  const counts = [conflict, outage, conflict, reportOf([]), conflict].map((report) => {
    const { notices, now } = noticesOfNewConflicts(report, known);
    known = now;
    return notices.length;
  });
  expect(counts).toEqual([1, 0, 0, 0, 1]);
});

test("a forced turn tells its caller all that stands, and files only what is new or urgent", async () => {
  const sim = simulate({}, { byRules: true });
  const [b, c] = ["a conflicts with b in x.", "a conflicts with c in x."];
  sim.facts = { report: reportOf(["b"]) };
  await sim.tick();
  expect((await sim.force()).findings).toEqual([b]);
  sim.facts = { report: reportOf(["b", "c"]) };
  expect((await sim.force()).findings).toEqual([b, c]);
  await sim.pass(DAY);
  expect(sim.said()).toEqual([b, c]);
  sim.facts.queued = [{ id: "r", card: "1", queuedMs: START }];
  await sim.force();
  await sim.force();
  const alert = { body: expect.stringMatching(/^No runner .*runner$/), audience: undefined };
  expect(sim.notices.slice(2)).toMatchObject([alert, alert]);
});

test("a turn that a crash kept from being remembered is not said twice, nor is a run that ends during a turn", async () => {
  const sim = simulate({}, { byRules: true });
  const ended = [{ id: "r", card: "1", state: "expired", endedMs: START + HOUR }];
  sim.facts = { report: reportOf(["b"]) };
  await sim.tick();
  Object.assign(sim, { memory: NO_MEMORY, nowMs: START + HOUR, facts: { ...sim.facts, ended } });
  await sim.tick();
  sim.nowMs += HOUR;
  await sim.tick();
  expect(sim.said()).toEqual(["a conflicts with b in x.", expect.stringContaining("is expired")]);
});

test("force passes over the schedule, quiet hours and unchanged, but not the cap or the switch", async () => {
  const sim = simulate({ quietHours: "00:00-24:00" });
  expect([await sim.tick(), await sim.tick(true), await sim.tick(), await sim.tick(true)]).toEqual([
    "quiet_hours",
    "nothing",
    "not_due",
    "nothing",
  ]);
  sim.usd = 1;
  expect([await sim.tick(true), await simulate({ enabled: false }).tick(true)]).toEqual([
    "over_budget",
    "disabled",
  ]);
});

test("a last run in the future waits", async () => {
  const sim = simulate();
  sim.memory = { ...NO_MEMORY, lastRunMs: START + DAY };
  expect(await sim.tick()).toBe("not_due");
});

test("one fact, worded anew in each turn, goes to chat once a day, and always when forced", async () => {
  const sim = simulate({}, { reply: (turn) => ({ reply: `URGENT: wording ${turn}` }) });
  const [red, other] = ["red", "other"].map((id) => ({ id, kind: "slack" }));
  const turn = async (failedDeliveries, afterMs, force) => {
    sim.facts = { failedDeliveries };
    sim.nowMs += afterMs;
    await sim.tick(force);
  };
  await turn([red, other], 0);
  await turn([red], HOUR);
  await turn([red], HOUR, true);
  await turn([other], DAY);
  expect(sim.notices.map(({ audience }) => audience ?? "all")).toEqual(["all", "none", "all", "all"]);
});

test("three failures file one entry and back off, and no error becomes a finding", async () => {
  const sim = simulate({}, { reply: () => ({ error: "URGENT: down" }) });
  await sim.pass(DAY);
  expect(sim.turns.map((ms) => (ms - START) / HOUR)).toEqual([0, 0.5, 1, 2, 4, 8, 16]);
  expect(sim.notices).toMatchObject([{ kind: "heartbeat_failing" }]);
});

test.each([
  ...["", " NOTHING\n", "Nothing.", "**nothing**", "`nothing`"].map((reply) => [reply, [], false]),
  ["nothing has merged today", ["nothing has merged today"], false],
  [" a \r\n\r\nb\nc\nURGENT: d", ["a", "b", "c"], false],
  ["URGENT: a\nb is not URGENT: c", ["a", "b is not URGENT: c"], true],
  ["- **URGENT:** a\n2. **URGENT**: b\n**URGENT: c**", ["- a", "2. b", "c"], true],
])("the reply %j", (reply, findings, urgent) => {
  expect(readReply(reply, 3)).toEqual({ findings, urgent });
});

test("a pin is split only on a known provider, and a key stays with its own", () => {
  const model = { provider: "anthropic", name: "a", apiKey: "key" };
  expect(chooseModel(model, "@cf/meta/llama")).toEqual({ ...model, name: "@cf/meta/llama" });
  expect(chooseModel(model, "workers-ai/@cf/meta/llama")).toEqual({
    provider: "workers-ai",
    name: "@cf/meta/llama",
  });
});
