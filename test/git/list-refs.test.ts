/** The replies that isomorphic-git would misread if they were not screened first. `fetch` is a stub. */
import { afterEach, describe, expect, test, vi } from "vitest";
import { Remote } from "../../src/git/remote/remote.ts";
import { REMOTE_BRANCHES_MAX } from "../../src/limits.ts";

const [A, B] = ["a", "b"].map((digit) => digit.repeat(40));

afterEach(() => vi.unstubAllGlobals());

/** Frames lines that have one character for each byte. */
function message(lines) {
  return `${lines.map((line) => `${(line.length + 5).toString(16).padStart(4, "0")}${line}\n`).join("")}0000`;
}

function listFrom(replies) {
  vi.stubGlobal("fetch", async (_, { method }) => {
    const type = `application/x-git-upload-pack-${method === "GET" ? "advertisement" : "result"}`;
    return new Response(Buffer.from(replies[method], "latin1"), { headers: { "Content-Type": type } });
  });
  return new Remote({ url: "https://host.invalid/repository", user: "user" }).list();
}

const PROTOCOLS = {
  v0: ([first, ...rest], alter = (text) => text) =>
    listFrom({ GET: alter(message([`${first}\0side-band`, ...rest])) }),
  v2: (lines, alter = (text) => text) =>
    listFrom({ GET: message(["version 2", "ls-refs=unborn"]), POST: alter(message(lines)) }),
};

describe.each(Object.entries(PROTOCOLS))("protocol %s", (_, list) => {
  test("keeps every byte of a name, and only the branches", async () => {
    const names = ["\xff\xfe", "caf\xc3\xa9", "space\xc2\xa0", "\\u0041"];
    const { branches } = await list([`${A} refs/tags/v1`, ...names.map((name) => `${A} refs/heads/${name}`)]);
    expect([...branches.keys()]).toEqual(["\udcff\udcfe", "café", "space\u00a0", "\\u0041"]);
  });

  test("finds HEAD's branch by its commit when the host does not name it", async () => {
    expect((await list([`${B} HEAD`, `${A} refs/heads/a`, `${B} refs/heads/b`])).head).toBe("b");
  });

  test.each([4, 10])("refuses a listing that lacks its last %i bytes", async (bytes) => {
    const listing = list([`${A} refs/heads/a`, `${B} refs/heads/b`], (text) => text.slice(0, -bytes));
    await expect(listing).rejects.toMatchObject({ code: "truncated_answer" });
  });

  test("refuses a branch without a commit id", async () => {
    await expect(list(["nonsense refs/heads/a"])).rejects.toMatchObject({ code: "not_a_git_host" });
  });

  test("refuses too many branches", async () => {
    const lines = Array.from({ length: REMOTE_BRANCHES_MAX + 1 }, (_, index) => `${A} refs/heads/${index}`);
    await expect(list(lines)).rejects.toMatchObject({ code: "repository_too_large" });
  });
});

test("an unborn HEAD still names its branch", async () => {
  const v2 = await PROTOCOLS.v2(["unborn HEAD symref-target:refs/heads/trunk", `${A} refs/heads/a`]);
  const v1 = await listFrom({
    GET: message(["version 1", `${A} refs/heads/a\0symref=HEAD:refs/heads/trunk`]),
  });
  expect([v2.head, v1.head]).toEqual(["trunk", "trunk"]);
});
