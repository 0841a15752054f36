/** Reads the policy in an agent's own configuration: `workflow.yaml` at its nearest ancestor on a `config/*` branch. */
import { LineCounter, parseDocument } from "yaml";
import { z } from "zod";
import { CONFIG_BRANCHES } from "../../git/branch-name.ts";
import { ObjectTooLarge } from "../../git/errors.ts";
import { globMatcher } from "../../git/glob.ts";
import type { Oid } from "../../git/object.ts";
import { isRegular } from "../../git/tree.ts";
import type { Work } from "../../jobs/work.ts";
import { KIB, WORKFLOW_BYTES_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { decodeSource } from "../../symbols/source-text.ts";
import { isProblem } from "../../util/problem.ts";
import { validate } from "../../util/validation.ts";
import { type CheckpointPolicy, TRIGGERS } from "./due.ts";

const FILE = "workflow.yaml";

export interface ConfiguredPolicy extends CheckpointPolicy {
  /** Why the file cannot be followed. There is no trigger then. */
  readonly problem?: string;
}

/** A whole number, which YAML may also hold as a quoted string. */
const count = (min: number) =>
  z.preprocess(
    (value) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value),
    z.int().min(min).nullish(),
  );

/** The file's `compaction.intermediate` section. */
const Intermediate = z
  .object({ trigger: z.enum(TRIGGERS), n: count(0), keep_recent: count(0) })
  .refine(({ trigger, n }) => trigger === "on_flush" || n, {
    path: ["n"],
    error: "must be at least 1 for this trigger",
  })
  .refine(({ trigger, n, keep_recent }) => trigger !== "every_n_commits" || !n || (keep_recent ?? 0) < n, {
    path: ["keep_recent"],
    error: "must be below n",
  });

const Workflow = z
  .object({ compaction: z.object({ intermediate: Intermediate.nullish() }).nullish() })
  .nullable();

export async function* configuredPolicy(repo: RepoReader, tip: Oid): Work<ConfiguredPolicy> {
  const { graph, objects, listing, memo } = repo;
  const isConfig = globMatcher(CONFIG_BRANCHES);
  const configs = [...listing.branches].filter(([name]) => isConfig(name)).map(([, sha]) => sha);
  if (configs.length === 0) return {};
  yield* repo.fetchHistory(configs);
  // A config branch may have moved on. The agent keeps the configuration that it was forked from.
  const distance = (sha: Oid): number => graph.diverge([tip], [sha]).ours;
  const [nearest] = graph.mergeBases([tip], configs).sort((a, b) => distance(a) - distance(b));
  const file = nearest && objects.entry(objects.commit(nearest).tree, FILE);
  if (!file || !isRegular(file)) return {};
  const { problem, ...policy } = yield* repo.runOne(`reading ${FILE}`, () =>
    memo.remember(`workflow ${file.oid}`, (): ConfiguredPolicy => {
      try {
        return objects.withBlobs([file.oid], readWorkflow);
      } catch (error) {
        if (error instanceof ObjectTooLarge) return tooLarge();
        throw error;
      }
    }),
  );
  return problem
    ? {
        problem: `${FILE} at ${nearest.slice(0, 12)} cannot be followed. ${problem} Set compaction.trigger, which takes its place.`,
      }
    : policy;
}

export function readWorkflow(bytes: Uint8Array): ConfiguredPolicy {
  if (bytes.length > WORKFLOW_BYTES_MAX) return tooLarge();
  const lineCounter = new LineCounter();
  const document = parseDocument(decodeSource(bytes).replace(/\r\n?/g, "\n"), {
    merge: true,
    prettyErrors: false,
    lineCounter,
  });
  const [error] = document.errors;
  if (error)
    return { problem: `Line ${lineCounter.linePos(error.pos[0]).line} is not valid YAML (${error.code}).` };
  let value: unknown;
  try {
    value = document.toJS();
  } catch {
    return { problem: "One of its aliases names no anchor, or they repeat too much." };
  }
  if (typeof value !== "object" || Array.isArray(value))
    return { problem: "It must be a mapping of keys to values." };
  try {
    const section = validate(Workflow, value, "invalid_workflow")?.compaction?.intermediate;
    return section
      ? { trigger: section.trigger, n: section.n || undefined, keepRecent: section.keep_recent ?? undefined }
      : {};
  } catch (error) {
    if (isProblem(error)) return { problem: error.message };
    throw error;
  }
}

function tooLarge(): ConfiguredPolicy {
  return { problem: `It is larger than ${WORKFLOW_BYTES_MAX / KIB} KiB.` };
}
