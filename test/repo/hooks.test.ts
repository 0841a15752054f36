/** What a git host's hooks print, from real hooks. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BoardRepo, boardOf } from "../support/board-repo.ts";
import { useService } from "../support/service.ts";

const service = useService();

async function moveCardWith(hook, script, settings) {
  const repo = await BoardRepo.open(service, boardOf(1), settings);
  mkdirSync(join(repo.git.path, "hooks"), { recursive: true });
  writeFileSync(join(repo.git.path, "hooks", hook), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { repo, ...(await repo.call("cards/1/move", { to: "done" })) };
}

test.each([
  ["pre-receive", "pre-receive hook declined: Commits must be signed. See règle 7."],
  ["update", "hook declined: Commits must be signed. See règle 7."],
])("the words of a %s hook reach the person", async (hook, words) => {
  const { problem } = await moveCardWith(
    hook,
    'echo "Commits must be signed."; echo "See règle 7." >&2; exit 1',
  );
  expect(problem).toMatchObject({ code: "push_rejected", detail: expect.stringContaining(words) });
});

test("they come as one line of text, without the token, and with both ends of a flood", async () => {
  const script = [
    String.raw`printf '\033[31mFirst:\033[0m s3cret-token\007\r\n-------\n'`,
    "yes filler s3cret-token 2>/dev/null | head -n 50000",
    "echo Last.; exit 1",
  ].join("\n");
  const { detail } = (await moveCardWith("pre-receive", script, { token: "s3cret-token" })).problem;
  expect(detail).toMatch(/declined: First: \*\*\*\\+u0007 filler \*\*\*.* … .*\*\*\* Last\./);
  expect(detail).not.toMatch(/s3c|et-token|\p{Cc}/u);
  expect(detail.length).toBeLessThan(1600);
});

test("a hook that prints after a push was taken runs to its end", async () => {
  const { repo, status } = await moveCardWith(
    "post-receive",
    "yes deploying | head -n 50000 && touch deployed",
  );
  expect([status, existsSync(join(repo.git.path, "deployed"))]).toEqual([200, true]);
});

test("a host that offers no side band is asked for none", async () => {
  const wrap = (handler) => (request, response) => {
    const write = response.write.bind(response);
    if (request.url.endsWith("=git-receive-pack"))
      response.write = (chunk) => write(chunk.toString().replace("side-band-64k", "x".repeat(13)));
    handler(request, response);
  };
  const { problem } = await moveCardWith("pre-receive", "echo Unheard; exit 1", { host: { wrap } });
  expect(problem.detail).toContain('"pre-receive hook declined"');
});
