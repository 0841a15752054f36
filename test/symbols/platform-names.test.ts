import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { mayBeOfPlatform } from "../../src/symbols/languages/javascript/platform-names.ts";

const LIBRARIES = `node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib`;
const DECLARED_NAME = /(?<=^(?:interface|declare (?:namespace|var|function)) )\w+/gm;

test("no global of the compiler's own libraries is taken for a project's", () => {
  const names = readdirSync(LIBRARIES)
    .filter((file) => file.endsWith(".d.ts"))
    .flatMap((file) => readFileSync(`${LIBRARIES}/${file}`, "utf8").match(DECLARED_NAME) ?? []);
  expect(names).toContain("Screen");
  expect(names.filter((name) => !mayBeOfPlatform(name, true))).toEqual([]);
});
