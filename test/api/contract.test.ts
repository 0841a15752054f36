/** After adding to the API, run `npx vitest run test/api/contract.test.ts --update`. A breaking change still fails. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useService } from "../support/service.ts";
import { breaksOf, contractOf } from "./support/contract.ts";

const service = useService();
const currentDocument = async () => (await service.get("/openapi.json")).body;

test("the API keeps all that its snapshot promises, and the snapshot has all of the API", async () => {
  const contract = contractOf(await currentDocument());
  const promised = JSON.parse(readFileSync(new URL("contract.json", import.meta.url), "utf8"));
  expect(breaksOf(promised, contract)).toEqual([]);
  await expect(`${JSON.stringify(contract, null, 2)}\n`).toMatchFileSnapshot("contract.json");
});

const TOKENS = "/v1/repos/{owner}/{name}/tokens";

function addRequired(schema, key) {
  schema.properties[key] = { type: "string" };
  schema.required.push(key);
  return schema;
}

test.each([
  ["is gone", ({ route }) => delete route.get],
  ["operationId is no longer issueToken", ({ route }) => (route.post.operationId = "makeToken")],
  ["body.name is gone", ({ body }) => delete body.properties.name],
  ["body.scope is no longer =write", ({ body }) => body.properties.scope.enum.pop()],
  ["body.more is new and required", ({ body }) => addRequired(body, "more")],
  ["query limit is now required", ({ route }) => (route.get.parameters[2].required = true)],
  ["201 json.token is gone", ({ answer }) => delete answer.properties.token],
  ["201 json.token may now be absent", ({ answer }) => answer.required.pop()],
  ["201 json.id is no longer string", ({ answer }) => (answer.properties.id.type = "integer")],
  [
    undefined,
    ({ body }) =>
      (body.properties.more = addRequired({ type: "object", properties: {}, required: [] }, "part")),
  ],
  [undefined, ({ answer }) => addRequired(answer, "more")],
])("change %#: %s", async (words, change) => {
  const document = await currentDocument();
  const before = contractOf(document);
  const route = document.paths[TOKENS];
  const schemaOf = ({ content }) => content["application/json"].schema;
  change({ route, body: schemaOf(route.post.requestBody), answer: schemaOf(route.post.responses[201]) });
  expect(breaksOf(before, contractOf(document))).toEqual(words ? [expect.stringContaining(words)] : []);
});
