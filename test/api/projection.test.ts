import { expect, test } from "vitest";
import { candidate, change, cite, evidence, hex, pair, TIME, truth } from "../support/evidence.ts";
import { useService } from "../support/service.ts";

const service = useService();
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test("evidence in, document out, at the time given", async () => {
  const { status, body } = await service.post(`/v1/portfolios?generatedAt=${TIME}`, evidence());
  expect(status).toBe(200);
  expect(body).toMatchObject({
    schemaVersion: "t2c.branch/v1",
    generatedAt: TIME,
    stats: { candidates: 2, interactions: 1 },
  });
});

test("no candidates is no error", async () => {
  expect((await service.post("/v1/portfolios", evidence([], []))).body).toMatchObject({
    candidates: [],
    interactions: [],
  });
});

test.each(["fix/#12", "función", "a+b", "@", "__proto__"])(
  "the branch name %s is accepted, as git accepts it",
  async (name) => {
    const { body } = await service.post("/v1/portfolios", evidence([candidate(name, 1)], []));
    expect(body.candidates[0].name).toBe(name);
  },
);

/** Each row sets one field of the valid example, and gives the words that the refusal must hold. */
const BROKEN = [
  ["schemaVersion", "t2c.branch-evidence/v2", "schemaVersion must be"],
  ["extra", 1, 'unknown key "extra"'],
  ["repository", "shop", "repository must be owner/name"],
  ["repository", "acme/..", 'must not hold ".."'],
  ["toolVersion", "", "toolVersion must not be empty"],
  ["toolVersion", " 1", "white space"],
  ["toolVersion", "1".repeat(129), "at most 128"],
  ["base.sha", "A".repeat(40), "base.sha must be 40 lower-case"],
  ["base.treeSha", undefined, "base.treeSha is required"],
  ["base.graphFingerprint", hex(1), "must be 64 lower-case"],
  ["base.extra", 1, "base has the unknown key"],
  ["candidates", many(129, (index) => candidate(`b${index}`, index)), "the limit is 128"],
  ["candidates.1.name", "a", "names must be unique"],
  ...["", "a b", "a..b", "a.lock", "/a", "a/", "a~1", "a@{1}", ".a"].map((name) => [
    "candidates.0.name",
    name,
    "candidates[0].name",
  ]),
  ["candidates.0.extra", 1, "candidates[0] has the unknown key"],
  ["candidates.0.aheadBy", -1, "aheadBy must be at least 0"],
  ["candidates.0.behindBy", 1.5, "behindBy must be a whole number"],
  ["candidates.0.pullRequests", [0], "must be at least 1"],
  ["candidates.0.pullRequests", [7, 7], "must not repeat"],
  ["candidates.0.pullRequests", many(1001, (index) => index + 1), "the limit is 1000"],
  ["candidates.0.patchId", hex(1, 50), "40 or 64"],
  ["candidates.0.baseTextualMerge", "fine", "baseTextualMerge must be one of"],
  ["candidates.0.semanticEvidence", "partial", "semanticEvidence must be one of"],
  ["candidates.0.assertionChanges", many(4097, change), "the limit is 4096"],
  ["candidates.0.assertionChanges", [change(1), change(1)], "list each assertion once"],
  ["candidates.0.assertionChanges.0.assertionIds", [], "exactly one assertion"],
  ["candidates.0.assertionChanges.0.assertionIds", [truth(1), truth(2)], "exactly one assertion"],
  ["candidates.0.assertionChanges.0.assertionIds", ["TRUTH-1"], "TRUTH- and 20"],
  ["candidates.0.assertionChanges.0.recordIds", ["1st"], "must be a letter"],
  ["candidates.0.assertionChanges.0.relationIds", ["R".repeat(161)], "must be a letter"],
  ["candidates.0.assertionChanges.0.recordIds", ["REC-1", "REC-1"], "must not repeat"],
  ["candidates.0.assertionChanges.0.recordIds", many(4097, (index) => `R${index}`), "the limit is 4096"],
  ["candidates.0.assertionChanges.0.kind", "renamed", "kind must be one of"],
  ["candidates.0.baseSemanticConflict", cite([truth(2)]), 'which "a" did not change'],
  ["candidates.0.baseSemanticConflict", cite([truth(1)], ["REC-2"]), "recordIds cites REC-2"],
  ["candidates.0.baseSemanticConflict", cite([], [], ["REL-1"]), "relationIds cites REL-1"],
  ["pairs", [], 'lacks "a" and "b"'],
  ["pairs", [pair("a", "b"), pair("b", "a")], "list each pair once"],
  ["pairs.0.right", "c", "right names no candidate"],
  ["pairs.0.right", "a", "with itself"],
  ["pairs.0.extra", 1, "pairs[0] has the unknown key"],
  ["pairs.0.ordering", "first", "ordering must be one of"],
  ["pairs.0.semanticConflict", cite([truth(1)]), 'which "b" did not change'],
  ["pairs.0.orderingEvidence", cite([truth(9)]), "neither branch changed"],
  ["pairs.0.orderingEvidence", cite([], ["REC-9"]), "neither branch changed"],
  ["pairs.0.ordering", "left_after_right", "must cite a relation"],
  ["pairs.0.orderingEvidence", cite([], [], ["REL-1"]), "must be empty"],
];

test.each(BROKEN.map(([field, value, words]) => ({ field, value, words })))(
  "$field is refused with $words",
  async ({ field, value, words }) => {
    const input = evidence();
    const keys = field.split(".");
    keys.slice(0, -1).reduce((holder, key) => holder[key], input)[keys.at(-1)] = value;
    const { status, problem } = await service.post("/v1/portfolios", input);
    expect([status, problem.code]).toEqual([422, "invalid_evidence"]);
    expect(problem.detail).toContain(words);
  },
);

test.each([
  [{ treeSha: hex(0x201) }, { textualMerge: "conflict" }],
  [{ patchId: hex(0x301), assertionChanges: [change(1)] }, { semanticConflict: cite([truth(1)]) }],
])("twins that conflict are refused (row %#)", async (twin, conflict) => {
  const input = evidence([candidate("a", 1), candidate("b", 2, twin)], [pair("a", "b", conflict)]);
  expect((await service.post("/v1/portfolios", input)).problem.detail).toContain("twins conflict");
});

test("a time that is none is refused", async () => {
  expect((await service.post("/v1/portfolios?generatedAt=today", evidence())).problem.code).toBe(
    "invalid_query",
  );
});

test.each([
  ["a byte order mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
])("a file saved with %s reads like a clean one", async (_, save) => {
  const path = `/v1/portfolios?generatedAt=${TIME}`;
  const saved = await service.request("POST", path, { body: save(JSON.stringify(evidence(), null, 2)) });
  expect(saved.text).toBe((await service.post(path, evidence())).text);
});

test("text that is not JSON is refused with its place", async () => {
  const { status, problem } = await service.request("POST", "/v1/portfolios", { body: '{\n  "a": 1,\n}' });
  expect([status, problem.code]).toEqual([400, "invalid_json"]);
  expect(problem.detail).toContain("line 3");
});

test("a body past 16 MiB is refused", async () => {
  const { status, problem } = await service.request("POST", "/v1/portfolios", {
    body: " ".repeat(16 * 2 ** 20 + 1),
  });
  expect([status, problem.code]).toEqual([413, "body_too_large"]);
});
