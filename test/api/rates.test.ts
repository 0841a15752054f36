import { expect, onTestFinished, test } from "vitest";
import { RateLimiter } from "../../src/auth/rate-limiter.ts";
import { TestService } from "../support/service.ts";

const SETTINGS = { url: "http://127.0.0.1:9/never-called.git" };

/** At one a minute, nothing refills while a test runs. */
async function started(vars, token) {
  const service = await new TestService({ vars, token }).start();
  onTestFinished(() => service.stop());
  const status = async (token, headers, path = "/v1/repos") =>
    (await service.get(path, { token, headers })).status;
  return { service, status };
}

test("a bucket gives a minute's allowance at once, and then refills evenly", () => {
  const throttle = new RateLimiter();
  const take = (nowMs, key = "a") => throttle.take(key, 3, nowMs);
  expect([take(0), take(0), take(0), take(0), take(0, "b")]).toEqual([0, 0, 0, 20_000, 0]);
  expect([take(19_999), take(20_000), take(20_000)]).toEqual([1, 0, 20_000]);
  expect([take(9e6), take(9e6), take(9e6), take(9e6)]).toEqual([0, 0, 0, 20_000]);
  expect([1, 2].map(() => throttle.take("a", 0, 9e6))).toEqual([0, 0]);
});

test("each token has its own rate, and a refusal says when to come back", async () => {
  const { service, status } = await started({ BRANCHYARD_TOKEN_RATE: "1" });
  const path = await service.register(SETTINGS);
  const [first, second] = [await service.issueToken(path, "read"), await service.issueToken(path, "read")];
  expect(await status(first.token, {}, path)).toBe(200);
  const { problem, headers } = await service.get(path, first);
  expect(problem).toMatchObject({ status: 429, code: "too_many_requests" });
  expect(problem.detail).toContain("BRANCHYARD_TOKEN_RATE");
  expect(Number(headers.get("Retry-After"))).toSatisfy((seconds) => seconds > 1 && seconds <= 60);
  expect([await status(second.token, {}, path), await status(service.token)]).toEqual([200, 200]);
});

test("the admin has a rate too, which wrong tokens do not use up", async () => {
  const { service, status } = await started({ BRANCHYARD_ADMIN_RATE: "1" });
  expect([await status("wrong"), await status(service.token), await status(service.token)]).toEqual([
    401, 200, 429,
  ]);
  expect((await service.get("/healthz")).status).toBe(200);
});

test("wrong tokens lock their own address out of guessing, and no other", async () => {
  const vars = { BRANCHYARD_SIGN_IN_RATE: "1", BRANCHYARD_ADDRESS_HEADER: "X-Forwarded-For" };
  const { service, status } = await started(vars, "short");
  const from = (address) => ({ "X-Forwarded-For": address });
  const path = await service.register(SETTINGS);
  const { token } = await service.issueToken(path, "read");
  for (const [address, same, other] of [
    ["192.0.2.1", "198.51.100.7, 192.0.2.1", "192.0.2.2"],
    ["2001:db8::1", "2001:DB8:0:0:9:9:9:9", "2001:db8:0:1::1"],
    ["::ffff:192.0.2.3", "::ffff:192.0.2.3", "::ffff:192.0.2.4"],
  ]) {
    expect([await status(null, from(address)), await status("wrong", from(address))]).toEqual([401, 401]);
    expect([await status("wrong", from(same)), await status("short", from(same))]).toEqual([429, 429]);
    expect([await status("short", from(other)), await status(token, from(same), path)]).toEqual([200, 200]);
  }
  const { problem, headers } = await service.get(path, { token: `${token}0`, headers: from("192.0.2.1") });
  expect([problem.code, headers.has("Retry-After")]).toEqual(["too_many_sign_ins", true]);
});

test("locally no header changes a client's address, and a long admin token is never locked out", async () => {
  const { service, status } = await started({ BRANCHYARD_SIGN_IN_RATE: "1" });
  const from = (address) => ({ "CF-Connecting-IP": address, "X-Forwarded-For": address });
  expect([await status("a", from("192.0.2.1")), await status("b", from("192.0.2.2"))]).toEqual([401, 429]);
  expect(await status(service.token)).toBe(200);
});

test("0 lifts a limit, and a slip in a variable is logged once", async () => {
  const { service, status } = await started({ BRANCHYARD_ADMIN_RATE: "0", BRANCHYARD_SIGN_IN_RATE: "10/s" });
  expect([await status(service.token), await status(service.token), await status("a")]).toEqual([
    200, 200, 401,
  ]);
  await expect.poll(() => service.log.match(/BRANCHYARD_SIGN_IN_RATE must be/g)).toHaveLength(1);
});
