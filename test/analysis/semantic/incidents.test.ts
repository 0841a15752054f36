/** Breaks that were rebuilt from public reports. Their inputs are not part of the project. */
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { useService } from "../../support/service.ts";

const INCIDENTS = process.env.INCIDENTS ?? "../shared/data/incidents.json";
const service = useService();

test.skipIf(!existsSync(INCIDENTS))("each incident gives its kind of finding, or none", async () => {
  const incidents = JSON.parse(readFileSync(INCIDENTS, "utf8"));
  expect(incidents.length).toBeGreaterThan(0);
  for (const { id, kind, base, left, right } of incidents) {
    const remote = await TestRepository.of({ main: base, left, right }).registerWith(service);
    const kinds = (await remote.report()).pairs.flatMap(({ findings }) => findings.map((each) => each.kind));
    expect(kinds, id).toEqual(kind ? expect.arrayContaining([kind]) : []);
  }
});
