import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatedFiles } from "../../scripts/generated.ts";
import { useService } from "../support/service.ts";

const service = useService();

test("the client and the settings' page are what `npm run generate` writes now", async () => {
  const files = await generatedFiles(service.url);
  const paths = [
    ...readdirSync("client/generated").map((name) => `client/generated/${name}`),
    "docs/settings.md",
  ];
  expect(paths.sort()).toEqual(Object.keys(files).sort());
  for (const path of paths)
    expect(readFileSync(path, "utf8"), `${path}: run npm run generate`).toBe(files[path]);
});
