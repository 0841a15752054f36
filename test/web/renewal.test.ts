import { expect, onTestFinished, test } from "vitest";
import { listen } from "../support/listener.ts";
import { TestService } from "../support/service.ts";

test("the request that loses a renewal leaves the winner's cookie alone, and does not redirect", async () => {
  // Each renewal ends the tokens before it. The first access token is about to run out.
  let issued = 0;
  const forge = await listen(({ url, raw, headers }, response) => {
    const answer = (status, body) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
    if (!url.endsWith("access_token"))
      return headers.authorization === `Bearer access-${issued}`
        ? answer(200, { login: "ada", private: true, permissions: { push: true, pull: true } })
        : answer(401, {});
    if (issued > 0 && !raw.includes(`refresh-${issued}`)) return answer(400, { error: "invalid_grant" });
    issued++;
    const tokens = { access_token: `access-${issued}`, refresh_token: `refresh-${issued}` };
    answer(200, { ...tokens, token_type: "bearer", expires_in: issued === 1 ? 1 : 3600 });
  });
  const vars = {
    BRANCHYARD_OAUTH_KIND: "gitea",
    BRANCHYARD_OAUTH_URL: forge.url,
    BRANCHYARD_OAUTH_CLIENT_ID: "id",
    BRANCHYARD_OAUTH_CLIENT_SECRET: "secret",
  };
  const service = await new TestService({ vars }).start();
  onTestFinished(() => service.stop());
  await service.register({ url: `${forge.url}/acme/shop.git` }, "acme/shop");
  const visit = async (path, Cookie = "") => {
    const response = await fetch(service.url + path, { headers: { Cookie }, redirect: "manual" });
    const { status, headers } = response;
    const cookie = headers.getSetCookie().at(-1)?.split(";")[0];
    return { status, cookie, to: headers.get("Location"), html: await response.text() };
  };
  const begun = await visit("/ui/sign-in");
  const state = new URL(begun.to).searchParams.get("state");
  const old = (await visit(`/ui/signed-in?code=code&state=${state}`, begun.cookie)).cookie;

  const page = "/ui/acme/shop/inbox";
  const winner = await visit(page, old);
  for (const path of [page, "/"])
    expect(await visit(path, old)).toEqual({
      status: 401,
      cookie: undefined,
      to: null,
      html: expect.stringContaining("Reload this page"),
    });
  expect([winner.status, (await visit(page, winner.cookie)).status]).toEqual([200, 200]);

  // A sign-in that the forge has ended is still cleared.
  issued++;
  expect(await visit(page, winner.cookie)).toMatchObject({ status: 303, cookie: "branchyard-session=" });
});
