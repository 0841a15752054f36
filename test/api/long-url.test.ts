import { expect, test } from "vitest";
import { Client } from "../../client/generated/index.js";
import { listen } from "../support/listener.ts";
import { useService } from "../support/service.ts";

const service = useService();
const names = (count) => Array.from({ length: count }, (_, index) => `agents/a-long-name-of-a-task-${index}`);

test("a URL that Cloudflare would refuse is refused locally too, with the remedy", async () => {
  const ofLength = (bytes) => service.get("/healthz?pad=".padEnd(bytes - service.url.length, "a"));
  expect((await ofLength(16_384)).status).toBe(200);
  expect((await ofLength(16_385)).problem).toMatchObject({
    status: 422,
    code: "url_too_long",
    detail: expect.stringContaining("branches.include"),
  });
});

test("too many names are refused also in a URL that is short enough", async () => {
  const path = await service.register({ url: (await listen()).url });
  expect((await service.get(`${path}/report?branches=${"b,".repeat(1025)}`)).problem.code).toBe(
    "invalid_query",
  );
});

test("the client gives the remedy also when the service never sees the request", async () => {
  const proxy = await listen((_, response) =>
    response.writeHead(414).end("<h1>414 Request-URI Too Large</h1>"),
  );
  for (const [url, count] of [
    [service.url, 600],
    [service.url, 6000],
    [proxy.url, 1],
  ]) {
    const report = new Client({ url, token: service.token }).getReport("a/b", { branches: names(count) });
    await expect(report).rejects.toThrow("Name fewer branches");
  }
});
