/** The guard's status, against stand-ins for GitHub and GitLab. Gitea is tested with the other servers. */
import { describe, expect, test } from "vitest";
import { openShop } from "../support/pull-requests.ts";
import { branchOf } from "../support/repository.ts";
import { succeeded, useService } from "../support/service.ts";

const HOME = "https://yard.example";
const service = useService({ publicUrl: HOME });

const SHOP = {
  main: { "price.ts": "export function total() {}\n", "notes.txt": "notes\n" },
  rename: { "price.ts": "export function sum() {}\n" },
  cart: { "cart.ts": 'import { total } from "./price";\ntotal();\n' },
};

async function guardedShop(kind, branches, settings) {
  const shop = await openShop(service, kind, branches, { guard: { enabled: true }, ...settings });
  const tick = () => service.post("/v1/tick", {});
  const latest = (name) => shop.forge.written.findLast(({ sha }) => sha === shop.pull(name).sha);
  const shown = (name) => `${latest(name)?.state.replace("failed", "failure")}: ${latest(name)?.description}`;
  const settles = (name, words, step = tick) =>
    expect.poll(() => step().then(() => shown(name))).toMatch(words);
  return { ...shop, tick, latest, shown, settles };
}

describe.each(["github", "gitlab"])("on %s", (kind) => {
  test("the status follows a push to either side, and is written only when it changes", async () => {
    const { forge, remote, pull, push, webhook, tick, latest, settles } = await guardedShop(kind, SHOP);
    await settles("cart", "success: Merges cleanly into main. Collides with 1 open branch.");
    await settles("rename", "success");
    expect(forge.written.map(({ context }) => context)).toEqual(Array(2).fill("branchyard/merge"));

    push("main", SHOP.rename);
    pull("rename").state = "merged";
    await webhook({});
    await settles(
      "cart",
      "failure: Breaks when merged: main removes or renames total in price.ts, and cart adds a use of it.",
      async () => {},
    );
    const link = new URL(latest("cart").target_url);
    expect(link.origin + link.pathname).toBe(`${HOME}${remote.path.replace("/v1/repos", "/ui")}/conflict`);
    expect((await remote.get(`conflict${link.search}`)).findings).toMatchObject([{ symbol: "total" }]);
    expect(branchOf(await remote.report(), "cart").checks).toBe("none");

    push("cart", { "cart.ts": "export {};\n" });
    await settles("cart", "success: Merges cleanly into main. Collides with no open branch.");
    push("main", { "other.txt": "" });
    await tick();
    const settings = { url: remote.url, ...forge.settings, guard: { enabled: true } };
    await service.delete(remote.path);
    succeeded(await service.put(remote.path, settings));
    await tick();
    expect(forge.written).toHaveLength(4);

    const reads = forge.requests.length;
    await tick();
    expect(forge.requests.slice(reads).map(({ path }) => path)).toEqual([
      expect.stringMatching(/pulls|merge_requests/),
    ]);
  });

  test("a success is taken back while nothing can be compared, and the next reason for pending replaces that", async () => {
    const { remote, settles } = await guardedShop(kind, SHOP);
    await settles("cart", "success");
    succeeded(await service.patch(remote.path, { base: "trunk" }));
    await settles("cart", /^pending: Branchyard could not compare it .*doctor/);
    succeeded(await service.patch(remote.path, { base: null, branches: { exclude: ["cart"] } }));
    await settles("cart", /^pending: Not compared. .*leaves it out/);
    await settles("rename", "success");
  });

  test("the doctor says whether the status can be written and is required, and a refusal is filed once", async () => {
    const { forge, remote, tick, settles } = await guardedShop(kind, SHOP);
    const doctor = async () => {
      const { checks } = succeeded(await service.post(`${remote.path}/doctor`, {}));
      const { state, detail } = checks.find(({ name }) => name === "guard");
      return `${state}: ${detail}`;
    };
    expect(await doctor()).toMatch(/^failed: The token may write statuses, but .* does not require/);
    forge.required = ["branchyard/merge"];
    expect(await doctor()).toMatch(/^ok: /);
    forge.intercept = ({ method, path }) =>
      method === "POST" && path.startsWith("/statuses/") ? [403, { message: "Forbidden" }] : undefined;
    expect(await doctor()).toMatch(/^failed: .*write commit statuses/);
    await expect
      .poll(() => tick().then(() => remote.get("inbox")))
      .toMatchObject({ entries: [{ kind: "refusal" }] });
    await tick();
    expect([(await remote.get("inbox")).entries.length, forge.written]).toEqual([1, []]);
    forge.intercept = undefined;
    await settles("cart", "success");
  });
});

test("each cause has its status, in words that GitHub takes", async () => {
  const long = `${"\u{1f6d2}/".repeat(80)}a.txt`;
  const branches = {
    main: { "notes.txt": "notes\n", "a.ts": "export {};\n" },
    text: { "notes.txt": "ours\n" },
    long: { [long]: "ours\n" },
    broken: { "a.ts": "<<<<<<< ours\nlet a;\n=======\nlet b;\n>>>>>>> theirs\n" },
    unread: { "main.tf": "" },
    undecided: { "custom.dat": "ours\n" },
    backport: { "notes.txt": "old\n" },
    fork: { "notes.txt": "fork\n" },
    release: { "version.txt": "1\n" },
  };
  branches.main = { ...branches.main, ".gitattributes": "*.dat merge=custom\n", "custom.dat": "base\n" };
  const { pull, push, shown, settles } = await guardedShop("github", branches);
  push("main", { "notes.txt": "theirs\n", [long]: "theirs\n", "custom.dat": "theirs\n" });
  pull("backport").base = "release";
  pull("fork").fork = true;
  await settles("release", "success");
  expect(["text", "long", "broken", "unread", "undecided", "backport", "fork"].map(shown)).toEqual([
    "failure: Conflicts with main in notes.txt.",
    expect.stringMatching(/^failure: Conflicts with main in .{116}…$/),
    expect.stringMatching(/^failure: Broken at a\.ts:1: /),
    expect.stringMatching(/^success: .* Not read: main\.tf\.$/),
    expect.stringMatching(/^pending: Its merge into main cannot be decided at custom\.dat: /),
    expect.stringMatching(/^success: Merges cleanly into release\./),
    "failure: Conflicts with main in notes.txt.",
  ]);
});

test("one tick writes more statuses than one invocation could, up to GitHub's rate, and failures first", async () => {
  const names = Array.from({ length: 70 }, (_, index) => `branch-${index}`);
  const branches = Object.fromEntries(names.map((name) => [name, { [`${name}.txt`]: name }]));
  const { forge, push, tick } = await guardedShop("github", branches);
  push("main", { "branch-69.txt": "other" });
  await tick();
  await expect.poll(() => forge.written.length).toBe(60);
  await tick();
  expect([forge.written.length, forge.written[0].state]).toEqual([60, "failure"]);
});

test("a token that stops working is filed, since the old statuses stand, and an outage is not", async () => {
  const { forge, remote, tick, settles } = await guardedShop("github", SHOP);
  const open = () =>
    tick().then(async () => (await remote.get("inbox")).entries.filter(({ acked }) => !acked));
  await settles("cart", "success");
  forge.intercept = () => [503];
  expect(await open()).toEqual([]);
  forge.intercept = () => [401, { message: "Bad credentials" }];
  await expect.poll(open).toMatchObject([{ body: expect.stringMatching(/Bad credentials.*out of date/) }]);
  forge.intercept = undefined;
  await expect.poll(open).toEqual([]);
});

test("nothing is written until the guard is turned on, which needs a forge", async () => {
  const { forge, remote, tick } = await guardedShop("github", SHOP, { guard: undefined });
  await tick();
  expect([forge.written, (await service.get(remote.path)).body.guard]).toEqual([[], { enabled: false }]);
  const { problem } = await service.patch(remote.path, { forge: { kind: "none" }, guard: { enabled: true } });
  expect(problem.detail).toContain("guard.enabled");
});
