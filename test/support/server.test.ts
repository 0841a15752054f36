import { expect, test } from "vitest";
import { LOOPBACK, listeningObstacle } from "../../cli/service/local.ts";
import { serve } from "./server.ts";

test("a server whose test has ended answers nothing, and keeps its port from later servers", async ({
  onTestFinished,
}) => {
  // These hooks run last to first, so this one runs after the server's own.
  onTestFinished(async () => {
    await expect(fetch(url)).rejects.toThrow("fetch failed");
    expect(await listeningObstacle(LOOPBACK, Number(new URL(url).port))).toBeTruthy();
  });
  const url = await serve((_request, response) => response.end("here"));
  expect(await (await fetch(url)).text()).toBe("here");
});
