/** Turns what an agent left into a commit that can be pushed, with nothing in its history that must be left out. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DELIVERED_FILE_BYTES_MAX, MIB } from "../../src/limits.ts";
import type { Baseline } from "./baseline.ts";
import { type Checkout, decoded } from "./checkout.ts";
import { judgeFiles, type Objection } from "./judge-files.ts";
import { type LeftOut, namePaths } from "./left-out.ts";
import { ABSENT, changesIn, editTree, filesOf, writeCommit } from "./trees.ts";

const DOUBTS: Readonly<Record<Objection["why"], (path: string) => string>> = {
  markers: (path) => `The agent left conflict markers in ${path}.`,
  secret: (path) => `The agent wrote a likely secret into ${path}.`,
  huge: (path) => `The agent left ${path} larger than ${DELIVERED_FILE_BYTES_MAX / MIB} MiB.`,
  nested: (path) => `The agent replaced ${path} with a nested repository.`,
  setup: (path) =>
    `The agent's changes to ${path} cannot be told from the setup command's. Have --setup leave tracked files alone.`,
};

/** A commit that is yet to be made. */
export interface Draft {
  readonly tree: string;
  readonly parents: readonly string[];
}

export interface Screened {
  /** This is the draft's only parent if nothing was added to it, and nothing had to be taken out of it. */
  readonly commit: string;
  readonly leftOut: readonly LeftOut[];
  /** Whether the agent's own commits were replaced by one, since they held conflict markers or something that is left out. */
  readonly squashed: boolean;
  /** Why the commit must not be delivered. */
  readonly doubt?: string;
}

/** `foreign` reaches every commit that the agent did not make. */
export async function screen(
  checkout: Checkout,
  { start, setup }: Baseline,
  foreign: readonly string[],
  { tree, parents }: Draft,
): Promise<Screened> {
  const draft = await writeCommit(checkout, tree, parents);
  const range = await checkout.commits([draft], foreign, "--boundary", "--reverse");
  const own = range.filter((sha) => sha !== draft && !sha.startsWith("-"));
  const bases = await basesOf(checkout, range, start);
  const [committed, uncommitted] = [await changesIn(checkout, own), await changesIn(checkout, [draft])];
  const final = await filesOf(checkout, tree);
  const objections = await judgeFiles(checkout, [...committed, ...uncommitted], {
    setup,
    bases: await Promise.all(bases.map((sha) => filesOf(checkout, sha))),
    final,
    submodules: final.has(".gitmodules") ? await submodulesOf(checkout, tree) : [],
  });

  const current = objections.filter(({ change }) => (final.get(change.path) ?? ABSENT).oid === change.oid);
  const edits = current.map(({ change, instead }) => ({ ...instead, path: change.path }));
  const leftOut = objections.flatMap(({ change, why }) => (why === "markers" ? [] : { ...change, why }));
  const inHistory = new Set(committed);
  // Markers that are still there fail the run, and its work is then kept as the agent committed it.
  const squashed = objections.some(
    (each) => inHistory.has(each.change) && !(each.why === "markers" && current.includes(each)),
  );
  const clean = { tree: await editTree(checkout, tree, edits), parents: squashed ? bases : parents };
  const fatal = current.find((objection) => objection.fatal);
  return {
    commit: await commitOf(checkout, clean, squashed ? own : []),
    leftOut,
    squashed,
    doubt: fatal && DOUBTS[fatal.why](namePaths([fatal.change.path])),
  };
}

/** Returns the paths that the `.gitmodules` of a tree lists. */
export async function submodulesOf(checkout: Checkout, tree: string): Promise<string[]> {
  const query = ["config", "-z", "--blob", `${tree}:.gitmodules`, "--get-regexp", "^submodule\\..*\\.path$"];
  return (await checkout.ask(query))?.match(/(?<=\n)[^\0]+/g) ?? [];
}

/** Returns the newest commits that a range builds on. Those of the run's own branch come first. */
async function basesOf(checkout: Checkout, range: readonly string[], start: string): Promise<string[]> {
  const boundary = range.filter((sha) => sha.startsWith("-")).map((sha) => sha.slice(1));
  if (boundary.length < 2) return boundary;
  const bases = await checkout.list(["merge-base", "--independent", ...boundary]);
  return bases.sort((a, b) => Number(b === start) - Number(a === start));
}

/** Commits a draft, unless it adds nothing. Its message ends with those of the commits that it replaces. */
async function commitOf(
  checkout: Checkout,
  { tree, parents }: Draft,
  replaced: readonly string[],
): Promise<string> {
  if (parents.length === 1 && (await checkout.resolve(`${parents[0]}^{tree}`)) === tree) return parents[0];
  const { card, repair, baseBranch } = checkout.claim;
  const mended = repair?.merge
    ? `Merge ${baseBranch}`
    : repair?.cause === "review"
      ? "Answer the review"
      : "Mend the checks";
  const messages = [card ? `${card.number}: ${card.title}` : repair ? mended : "Summarise the transcript"];
  for (const sha of replaced)
    messages.push(decoded(await checkout.git(["log", "-1", "--no-show-signature", "--format=%B", sha])));
  const file = join(checkout.root, "commit-message");
  writeFileSync(file, messages.map((message) => `${message.trim()}\n`).join("\n"));
  // Unlike `git commit`, `git commit-tree` does not read this setting.
  const signs = (await checkout.ask(["config", "--type=bool", "commit.gpgSign"])) === "true";
  return writeCommit(checkout, tree, parents, "-F", file, ...(signs ? ["-S"] : []));
}
