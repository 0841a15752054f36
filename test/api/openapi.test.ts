import { readFileSync } from "node:fs";
import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, test, vi } from "vitest";
import { createApp } from "../../src/api/app.ts";
import { fieldsOf, operationsOf } from "./support/openapi.ts";

vi.mock("cloudflare:workers", () => ({ DurableObject: class {}, RpcTarget: class {} }));

const app = createApp();
const document = await (await app.request("/openapi.json", {}, {})).json();
const operations = operationsOf(document);

test("the document is valid OpenAPI 3.1", async () => {
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
});

test("it describes every route that the app serves, and no other", () => {
  const served = app.routes
    .filter(({ method }) => method !== "ALL")
    .map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, "{$1}")}`);
  expect(operations.map(({ name }) => name).sort()).toEqual(served.sort());
  // The routes for any method only refuse the methods that their path does not take.
  const anyMethod = app.routes.filter(({ method, path }) => method === "ALL" && path !== "/*");
  expect(anyMethod).toHaveLength(Object.keys(document.paths).length);
});

test("each parameter in a path has a schema", () => {
  for (const { name, path, parameters } of operations) {
    const declared = parameters.filter((each) => each.in === "path").map((each) => each.name);
    expect(declared, name).toEqual([...path.matchAll(/\{(\w+)\}/g)].map(([, each]) => each));
  }
});

test("docs/api.md has a row for every route", () => {
  const docs = readFileSync(new URL("../../docs/api.md", import.meta.url), "utf8");
  const unnamed = (text) => text.replace(/\{\w+\}/g, "{}");
  const missing = operations
    .map(({ name }) => unnamed(name.replace("/v1/repos/{owner}/{name}", "R")))
    .filter((name) => ![" ", "`", "[", "?"].some((end) => unnamed(docs).includes(`\`${name}${end}`)));
  expect(missing).toEqual([]);
});

test("no request holds a string or a list of any length", () => {
  const endless = (pattern = "") =>
    !/^\^.*\$/.test(pattern) || /[*+]|,\}/.test(pattern.replace(RULED_OUT, ""));
  // Escapes, classes and lookaheads, in which a star or a plus adds no length.
  const RULED_OUT = /\\.|\[.*?\]|\(\?!.*?\)/g;
  const unbounded = operations.flatMap(({ name, inputs }) =>
    inputs
      .filter((input) => input.in !== "header")
      .flatMap((input) => [...fieldsOf(document, input.schema, input.name)])
      .filter(({ schema: { type, maxLength, maxItems, pattern, ...schema } }) =>
        [type].flat().includes("string")
          ? maxLength === undefined && !schema.enum && !("const" in schema) && endless(pattern)
          : [type].flat().includes("array") && maxItems === undefined,
      )
      .map(({ at }) => `${name} ${at}`),
  );
  expect(unbounded).toEqual([]);
});
