import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { lines, TestRepository } from "../support/repository.ts";
import { serve } from "../support/server.ts";
import { useService } from "../support/service.ts";

const service = useService();

function rivals() {
  return TestRepository.of({
    main: { "a.txt": lines() },
    one: { "a.txt": lines({ 1: "one" }) },
    two: { "a.txt": lines({ 1: "two" }) },
  });
}

const CONFLICT = [{ left: "one", right: "two", classification: "textual_conflict", paths: ["a.txt"] }];
const fetches = (requests) => requests.filter(({ body }) => body.includes("want "));

/** Returns text that does not compress well, and is the same for the same seed. */
const digits = (seed, length) =>
  createHash("shake256", { outputLength: length / 2 })
    .update(String(seed))
    .digest("hex");

async function refusal(path) {
  const { status, problem } = await service.get(`${path}/report`);
  return { status, code: problem.code, detail: problem.detail };
}

/** A host that passes each complete answer through `alter`. */
function altering(alter) {
  return (handler) => (request, response) => {
    const chunks = [];
    const end = response.end.bind(response);
    response.write = (chunk) => chunks.push(chunk) > 0;
    response.end = () => end(alter(Buffer.concat(chunks)));
    handler(request, response);
  };
}

describe("a bad remote is named", () => {
  test("a wrong path", async () => {
    const url = await serve((_, response) => response.writeHead(404).end());
    expect(await refusal(await service.register({ url }))).toMatchObject({
      status: 502,
      code: "git_repository_not_found",
    });
  });

  test("a host that hangs up", async () => {
    const url = await serve((request) => request.socket.destroy());
    expect(await refusal(await service.register({ url }))).toMatchObject({
      status: 502,
      code: "git_host_unreachable",
    });
  });

  test("a host that answers HTML", async () => {
    const url = await serve((_, response) =>
      response.writeHead(200, { "Content-Type": "text/html" }).end("<h1>Sign in</h1>"),
    );
    expect(await refusal(await service.register({ url }))).toMatchObject({
      code: "not_a_git_host",
      detail: expect.stringContaining("an HTML page"),
    });
  });

  test("a refused token, until it is corrected", async () => {
    const right = `Basic ${btoa("x-access-token:right-token")}`;
    const wrap = (handler) => (request, response) =>
      request.headers.authorization === right ? handler(request, response) : response.writeHead(401).end();
    const remote = await rivals().registerWith(service, { host: { wrap } });
    expect((await refusal(remote.path)).detail).toContain("it wants credentials");
    await service.patch(remote.path, { token: "wrong-token" });
    expect(await refusal(remote.path)).toMatchObject({
      code: "git_auth_failed",
      detail: expect.stringContaining("refused the token"),
    });
    await service.patch(remote.path, { token: "right-token" });
    expect((await remote.report()).pairs).toMatchObject(CONFLICT);
  });

  test("a host that echoes the token does not get it into the answer", async () => {
    const url = await serve((_, response) =>
      response
        .writeHead(200, { "Content-Type": "application/x-git-upload-pack-advertisement" })
        .end("0018ERR bad s3cret-token"),
    );
    expect((await refusal(await service.register({ url, token: "s3cret-token" }))).detail).toContain(
      '"bad ***"',
    );
  });

  test("an empty repository", async () => {
    const { path } = await new TestRepository().registerWith(service);
    expect(await refusal(path)).toMatchObject({ status: 422, code: "empty_repository" });
  });

  test("a missing base, with the branches that there are", async () => {
    const { path } = await rivals().registerWith(service, { base: "trunk" });
    expect(await refusal(path)).toMatchObject({
      code: "base_not_found",
      detail: expect.stringContaining('"main"'),
    });
  });

  test("a SHA-256 repository", async () => {
    const repository = new TestRepository("--object-format=sha256");
    repository.commit("main", { a: "a" });
    expect(await refusal((await repository.registerWith(service)).path)).toMatchObject({
      status: 422,
      code: "sha256_repository",
    });
  });

  test.each([
    ["truncated_answer", (bytes) => bytes.subarray(0, -40)],
    ["corrupt_pack", (bytes) => bytes.fill(0x55, bytes.indexOf("PACK") + 30, bytes.indexOf("PACK") + 34)],
  ])("a damaged pack is a %s, and leaves the mirror as it was", async (code, damage) => {
    let damaging = false;
    const repository = rivals();
    const wrap = altering((bytes) => (damaging && bytes.includes("PACK") ? damage(bytes) : bytes));
    const remote = await repository.registerWith(service, { host: { wrap } });
    const before = await remote.report();
    const three = repository.commit("three", { "b.txt": lines() }, { from: "main" });
    damaging = true;
    expect(await refusal(remote.path)).toMatchObject({ status: 502, code });

    remote.requests.length = 0;
    expect(await remote.report("?branches=one,two")).toEqual(before);
    expect(fetches(remote.requests)).toEqual([]);
    damaging = false;
    expect((await remote.report()).order.land).toEqual(["three"]);
    expect(fetches(remote.requests)[0].body.match(/want \w+/g)).toEqual([`want ${three}`]);
  });
});

describe("any host gives the same answer", () => {
  const oldProtocol = (handler) => (request, response) => {
    delete request.headers["git-protocol"];
    handler(request, response);
  };
  const noFilter = { "uploadpack.allowFilter": "false" };

  test.each([
    ["protocol v2 with filters", {}, true],
    ["no filters", { config: noFilter }, false],
    ["a filter that is offered, then forbidden", { config: { "uploadpackfilter.allow": "false" } }, true],
    ["the old protocol", { wrap: oldProtocol }, true],
    ["the old protocol and no filters", { wrap: oldProtocol, config: noFilter }, false],
    [
      "the old protocol and no objects by id",
      { wrap: oldProtocol, config: { "uploadpack.allowAnySHA1InWant": "false" } },
      false,
    ],
  ])("%s", async (_, host, filtered) => {
    const repository = rivals();
    const remote = await repository.registerWith(service, { host });
    expect((await remote.report()).pairs).toMatchObject(CONFLICT);
    expect(fetches(remote.requests)[0].body.includes("filter blob:none")).toBe(filtered);
    repository.commit("two", { "a.txt": lines({ 20: "two" }) });
    expect((await remote.report()).order.land).toEqual(["one", "two"]);
  });

  test("one that redirects, though the token stays behind", async () => {
    const remote = await rivals().registerWith(service);
    const moved = await serve((request, response) =>
      response.writeHead(301, { Location: remote.url + request.url }).end(),
    );
    const path = await service.register({ url: moved, token: "for-the-first-host" });
    expect((await service.get(`${path}/report`)).body.pairs).toMatchObject(CONFLICT);
    expect(remote.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test("but not one that redirects without end", async () => {
    const url = await serve((request, response) => response.writeHead(302, { Location: request.url }).end());
    expect((await refusal(await service.register({ url }))).code).toBe("git_bad_redirect");
  });
});

describe("the mirror", () => {
  test("with nothing changed, lists the refs once and writes nothing", async () => {
    const remote = await rivals().registerWith(service);
    const [first, usage] = [await remote.report(), await remote.get("usage")];
    remote.requests.length = 0;
    expect(await remote.report()).toEqual(first);
    expect(remote.requests.map(({ body }) => body.includes("command=ls-refs"))).toEqual([true]);
    expect(await remote.get("usage")).toEqual(usage);
  });

  test("fetches no file that nothing reads", async () => {
    const repository = TestRepository.of({
      main: { "a.txt": lines(), "b.txt": "untouched" },
      one: { "a.txt": "one" },
    });
    const remote = await repository.registerWith(service);
    await remote.report();
    const asked = fetches(remote.requests)
      .map(({ body }) => body)
      .join();
    expect(["one:a.txt", "main:b.txt"].map((file) => asked.includes(repository.sha(file)))).toEqual([
      true,
      false,
    ]);
  });

  test("fetches a small push with its files in one request, and a large one without them", async () => {
    const repository = rivals();
    const remote = await repository.registerWith(service);
    await remote.report();
    const filtersAfter = async (...commits) => {
      for (const files of commits) repository.commit("two", files);
      remote.requests.length = 0;
      expect((await remote.report()).pairs).toMatchObject(CONFLICT);
      return fetches(remote.requests).map(({ body }) => /filter blob:(\w+)/.exec(body)?.[1] ?? "files");
    };
    expect(await filtersAfter({ "b.txt": "small" })).toEqual(["limit"]);
    const { storedBytes } = await remote.get("usage");
    const noise = (index) => ({ "b.txt": digits(index, 900_000) });
    expect(await filtersAfter(...[1, 2, 3, 4, 5, 6, 7, 8].map(noise), { "b.txt": "small again" })).toEqual([
      "limit",
      "none",
      "files",
    ]);
    expect((await remote.get("usage")).storedBytes - storedBytes).toBeLessThan(2_000_000);
  });

  const failingOnLimit = (handler) => async (request, response) => {
    const body = await buffer(request);
    const { url, method, headers, socket } = request;
    if (body.includes("blob:limit")) response.writeHead(400).end();
    else handler(Object.assign(Readable.from([body]), { url, method, headers, socket }), response);
  };

  test("goes on when a host fails on a request for a push's files", async () => {
    const repository = rivals();
    const remote = await repository.registerWith(service, { host: { wrap: failingOnLimit } });
    await remote.report();
    repository.commit("two", { "b.txt": "new" });
    expect((await remote.report()).pairs).toMatchObject(CONFLICT);
  });

  test("fetches the modules that a file imports together, however many names it takes of each", async () => {
    const [modules, names] = [20, 40].map((length) => Array.from({ length }, (_, index) => `n${index}`));
    const source = names.map((name) => `export const ${name} = 1;\n`).join("");
    const main = Object.fromEntries(modules.map((module) => [`${module}.ts`, `// ${module}\n${source}`]));
    const exports = (module) =>
      `export { ${names.map((name) => `${name} as ${module}${name}`)} } from "./${module}";\n`;
    const remote = await TestRepository.of({
      main,
      a: { "index.ts": modules.map(exports).join("") },
    }).registerWith(service);
    await remote.report();
    expect(fetches(remote.requests)).toHaveLength(3);
  });

  test("asks only once for files with a push, if the host forbids that", async () => {
    const repository = rivals();
    const config = { "uploadpackfilter.blob:limit.allow": "false" };
    const remote = await repository.registerWith(service, { host: { config } });
    for (const text of ["first", "second", "third"]) {
      repository.commit("two", { "b.txt": text });
      expect((await remote.report()).pairs).toMatchObject(CONFLICT);
    }
    expect(fetches(remote.requests).filter(({ body }) => body.includes("blob:limit"))).toHaveLength(1);
  });

  test("gives the same evidence, however often a branch had to wait for its files", async () => {
    const chain = {
      "use.ts":
        'import { cart } from "./cart";\nimport { near } from "./near";\nimport { torn } from "./torn";\n',
      "near.ts": "export const near = 1;\n",
      "torn.ts": "export const torn = (;\n",
      "cart.ts": 'import type { Cart } from "./types";\nexport declare const cart: Cart;\n',
      "types.ts": 'import type { Item } from "./item";\nexport interface Cart {\n  first: Item;\n}\n',
      "item.ts": "export interface Item {\n  price: number;\n}\n",
    };
    const repository = TestRepository.of({
      main: chain,
      old: { "use.ts": `${chain["use.ts"]}torn();\nnear.toFixed();\ncart.first.price;\nlater();\n` },
      later: Object.fromEntries(Object.entries(chain).map(([path, text]) => [path, `${text}// Newer.\n`])),
    });
    const [waiting, direct] = await Promise.all(
      [{}, { "uploadpack.allowFilter": "false" }].map((config) =>
        repository.registerWith(service, { host: { config } }),
      ),
    );
    const [candidates, same] = await Promise.all(
      [waiting, direct].map(async (remote) => (await remote.get("evidence")).candidates),
    );
    expect(fetches(waiting.requests).length).toBeGreaterThan(3);
    expect(candidates).toMatchObject([{ baseTextualMerge: "conflict", semanticEvidence: "unknown" }]);
    expect(candidates).toEqual(same);
  });

  test("follows a forced push and a deletion", async () => {
    const repository = rivals();
    const remote = await repository.registerWith(service);
    await remote.report();
    const headSha = repository.commit("two", { "b.txt": "new" }, { from: "main" });
    repository.delete("one");
    expect(await remote.report()).toMatchObject({
      branches: [{ name: "two", headSha, aheadBy: 1 }],
      pairs: [],
    });
  });

  test("shows nothing of one address under another", async () => {
    const secret = rivals();
    const first = await secret.registerWith(service);
    await first.report();
    const second = await TestRepository.of({ main: { "other.txt": "other" } }).registerWith(service);
    await service.patch(first.path, { url: second.url });
    const { problem } = await service.post(`${first.path}/merges/preview`, {
      ours: secret.sha("one"),
      theirs: secret.sha("two"),
    });
    expect(problem.code).toBe("commit_not_found");
  });
});
