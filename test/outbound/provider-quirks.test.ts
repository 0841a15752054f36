/** Where one outside service differs from the others of its kind. */
import { expect, test } from "vitest";
import { apiRoot, connectForge } from "../../src/forge/kinds/index.ts";
import { addressOf } from "../../src/git/remote/http.ts";
import { takeTurn } from "../../src/model/turn.ts";
import { startForge } from "../support/forge.ts";
import { startModel } from "../support/model.ts";

test.each([
  ["github", "https://www.github.com/a/b.git", "https://api.github.com", "x-access-token"],
  ["github", "https://acme.ghe.com/a/b.git", "https://api.acme.ghe.com", "x-access-token"],
  ["github", "https://git.example/a/b.git", "https://git.example/api/v3", "x-access-token"],
  ["gitea", "https://git.example/gitea/a/b.git", "https://git.example/gitea/api/v1", "x-access-token"],
  ["gitlab", "https://git.example/a/group/b.git", "https://git.example/api/v4", "oauth2"],
  ["none", "https://bitbucket.org/a/b.git", undefined, "x-token-auth"],
])("%s at %s has its API at %s, and the git user %s", (forge, url, root, user) => {
  expect([apiRoot({ forge, url }), addressOf({ forge, url }).user]).toEqual([root, user]);
});

async function connect(kind) {
  const forge = await startForge(kind);
  const address = { forge: kind, forgeApi: forge.api, url: `${forge.api}/acme/shop.git`, token: "s3cret" };
  return [forge, connectForge(address, { untilMs: 0 })];
}

test("GitLab gets its token as a bearer's, which is the only way that it takes an OAuth token", async () => {
  const [forge, gitlab] = await connect("gitlab");
  await gitlab.openPulls();
  expect(forge.requests[0].headers.authorization).toBe("Bearer s3cret");
});

test("GitHub's refusal of a fine-grained token names the kind that works", async () => {
  const [forge, github] = await connect("github");
  const message = "Resource not accessible by personal access token";
  forge.intercept = ({ path }) => (path.endsWith("check-runs") ? [403, { message }] : undefined);
  await expect(github.checks("0".repeat(40))).rejects.toThrow("a classic one with the repo scope");
});

test("a model that refuses max_tokens gets the limit under its newer name, other refusals stand, and the key is hidden", async () => {
  const { choice, calls } = await startModel(({ max_tokens }, count) => {
    if (count > 2) return { status: 400, message: "No such model." };
    return max_tokens
      ? { status: 400, message: "Use 'max_completion_tokens' instead." }
      : { say: ["I got model", "-key"] };
  });
  const turn = () =>
    takeTurn({
      model: choice,
      system: "Watch.",
      messages: [{ role: "user", content: "Facts." }],
      tools: {},
      time: { turnMs: 60_000, graceMs: 0 },
      spend: () => true,
    });
  expect([await turn(), calls[1].body.max_completion_tokens]).toEqual([{ reply: "I got ***" }, 2048]);
  expect([(await turn()).error, calls.length]).toEqual([
    expect.stringContaining("HTTP 400: No such model. Check"),
    3,
  ]);
});
