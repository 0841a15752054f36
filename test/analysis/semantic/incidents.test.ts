/** Breaks that were rebuilt from public reports. Their inputs are not part of the project. */
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { useService } from "../../support/service.ts";

const INCIDENTS = process.env.INCIDENTS ?? "../shared/data/incidents.json";
const service = useService();

/** For each incident, the side to alter, and a replacement in its paths and files that makes the pair harmless. */
const NEAR_MISSES = {
  "ts-option-removed": ["right", /, whisk: "\w+"/g, ""],
  "py-method-renamed-direct": ["left", "list(items)\n", "list(items)\n\n    spread = fan_out\n"],
  "alembic-two-heads": ["right", "a91f03c7be52", "e07b44d1a9c3"],
  "markdown-duplicate-issue-id": ["right", "42", "43"],
  "npm-lock-out-of-step": ["left", '"ms": "2.1.2"', '"ms": "^2.1.1"'],
  "java-constant-removed": ["right", /Kettle\.of\(.*\)/g, "new Kettle()"],
  "py-test-pins-fixed-bug": ["right", "assertNotIn(2", "assertNotIn(3"],
};

async function kindsIn({ base, left, right }) {
  const remote = await TestRepository.of({ main: base, left, right }).registerWith(service);
  return (await remote.report()).pairs.flatMap(({ findings }) => findings.map(({ kind }) => kind));
}

test.skipIf(!existsSync(INCIDENTS))(
  "each incident gives its kind of finding, and its near miss gives none",
  async () => {
    const incidents = JSON.parse(readFileSync(INCIDENTS, "utf8"));
    expect(incidents.map(({ id }) => id)).toEqual(Object.keys(NEAR_MISSES));
    for (const incident of incidents) {
      const { id, kind } = incident;
      expect(await kindsIn(incident), id).toEqual(kind ? expect.arrayContaining([kind]) : []);
      const [side, ...replacement] = NEAR_MISSES[id];
      const altered = Object.fromEntries(
        Object.entries(incident[side]).map((entry) => entry.map((text) => text.replaceAll(...replacement))),
      );
      expect(altered, id).not.toEqual(incident[side]);
      expect(await kindsIn({ ...incident, [side]: altered }), `the near miss of ${id}`).toEqual([]);
    }
  },
);
