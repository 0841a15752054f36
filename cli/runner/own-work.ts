/** Finds the run's own work in a checkout, however the agent left it, and says when that is in doubt. */

import { existsSync, lstatSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../util/failure.ts";
import type { Baseline } from "./baseline.ts";
import { type Checkout, decoded } from "./checkout.ts";
import { type LeftOut, namePaths } from "./left-out.ts";
import { type Screened, screen, submodulesOf } from "./screen.ts";
import { filesOf, snapshotFolder } from "./trees.ts";

/** The folders in which git keeps an operation that has more commits to apply. */
const UNFINISHED = { "rebase-merge": "rebase", "rebase-apply": "rebase", sequencer: "cherry-pick or revert" };

export interface RunWork {
  /** What the run's branch should become. It is the branch's old tip if there is nothing to deliver. */
  readonly commit: string;
  /** The tips of all of the agent's work, on the branch or not. Each can be pushed without revealing anything. */
  readonly tips: readonly string[];
  /** Reaches every commit that the agent did not make. */
  readonly foreign: readonly string[];
  readonly leftOut: readonly LeftOut[];
  readonly squashed: boolean;
  /** Whether the agent left a merge that the runner started just as it found it. */
  readonly untouched: boolean;
  /** Why the work must not be delivered. */
  readonly doubt?: string;
}

/** A commit that the agent left somewhere, and the words for that place. */
interface Place {
  readonly sha: string;
  readonly where: string;
}

export async function findOwnWork(checkout: Checkout, baseline: Baseline): Promise<RunWork> {
  if (!existsSync(checkout.gitFile("HEAD"))) throw new Failure("The agent removed the clone's .git folder.");
  // The agent may have pointed `origin` elsewhere.
  writeFileSync(checkout.gitFile("config"), baseline.config);
  const fetched = await fetchedCommits(checkout);
  const foreign = [...baseline.known, ...fetched.all];
  const allowed = [...baseline.allowed, ...fetched.allowed];
  const landed = [...(baseline.landed ? [baseline.landed] : []), ...fetched.landed];
  return new WorkFinder(checkout, baseline, foreign, allowed, landed).find();
}

/** Returns the tips that the agent fetched, those that its work may build on, and those of the repository's base. */
async function fetchedCommits(checkout: Checkout): Promise<Record<"all" | "allowed" | "landed", string[]>> {
  const { branch, baseBranch, repositoryBase } = checkout.claim;
  const log = await checkout.list(["reflog", "show", "--format=%H %gD %gs", "--remotes"]);
  const updates = log.map((line) => {
    const [sha, entry] = decoded(line).split(" ");
    const name = entry.replace(/^(refs\/remotes\/)?origin\/|@\{.*/g, "");
    return { sha, name, isPush: line.endsWith(" update by push") };
  });
  const fetches = updates.filter(({ isPush }) => !isPush);
  const unnamed = checkout.commitsIn("FETCH_HEAD").filter((id) => !updates.some(({ sha }) => sha === id));
  return {
    all: [...fetches.map(({ sha }) => sha), ...unnamed],
    allowed: fetches.filter(({ name }) => name === branch || name === baseBranch).map(({ sha }) => sha),
    landed: fetches.filter(({ name }) => name === repositoryBase).map(({ sha }) => sha),
  };
}

class WorkFinder {
  constructor(
    private readonly checkout: Checkout,
    private readonly baseline: Baseline,
    private readonly foreign: readonly string[],
    private readonly allowed: readonly string[],
    private readonly landed: readonly string[],
  ) {}

  async find(): Promise<RunWork> {
    const { checkout, baseline, foreign } = this;
    const { start, setup, merge } = baseline;
    const ref = `refs/heads/${checkout.claim.branch}`;
    const [head, branchTip = start] = [await checkout.resolve("HEAD"), await checkout.resolve(ref)];
    const { tree, skipped } = await snapshotFolder(checkout);
    const parents = [...(head ? [head] : []), ...checkout.commitsIn("MERGE_HEAD")];
    const inFolder = await screen(checkout, baseline, foreign, { tree, parents });

    // Whatever is checked out stands in for the run's branch only if it has work and the branch has none.
    const current = decoded((await checkout.ask(["symbolic-ref", "--quiet", "HEAD"])) ?? "");
    const takesFolder =
      current === ref || ((await this.#hasOwn([inFolder.commit])) && !(await this.#hasOwn([branchTip])));
    const chosen = takesFolder ? inFolder : await this.#screenCommit(branchTip);
    const tips = takesFolder ? parents : [branchTip];
    const places = await this.#places();
    if (!takesFolder && inFolder.commit !== head)
      places.unshift({ sha: inFolder.commit, where: current ? whereIs(current) : "on a detached HEAD" });
    const strays = await this.#strays(places, [...tips, chosen.commit]);

    const untouched = tree === merge?.tree && head === start && strays.length === 0;
    const doubt =
      this.#unfinishedOperation() ??
      (await this.#wrongHistory(tips, chosen.commit)) ??
      describeStrays(strays) ??
      chosen.doubt ??
      (await this.#unresolvedConflicts(tree)) ??
      (await this.#workInOtherFolders(tree)) ??
      (await this.#pushedByAgent()) ??
      (untouched && !merge.hasConflicts && !checkout.claim.isMergeEnough
        ? "The agent changed nothing in the merge that it was to put right."
        : undefined);
    const discarded = doubt || chosen.commit !== start || chosen.squashed ? [] : await this.#discarded();
    const others: string[] = [];
    for (const { sha } of [...strays, ...discarded]) others.push((await this.#screenCommit(sha)).commit);
    const ownTips: string[] = [];
    for (const sha of new Set([chosen.commit, ...others])) if (await this.#hasOwn([sha])) ownTips.push(sha);
    return {
      commit: chosen.commit,
      tips: ownTips,
      foreign,
      leftOut: [
        ...skipped.map(
          (file): LeftOut => (setup.untracked.has(file.path) ? { ...file, why: "setup" } : file),
        ),
        ...inFolder.leftOut,
        ...(takesFolder ? [] : chosen.leftOut),
      ],
      squashed: chosen.squashed,
      untouched,
      doubt: doubt ?? describeStrays(discarded),
    };
  }

  async #hasOwn(tips: readonly string[]): Promise<boolean> {
    if (tips.every((sha) => this.foreign.includes(sha))) return false;
    return (await this.checkout.commits(tips, this.foreign, "--max-count=1")).length > 0;
  }

  /** `id` is that of a commit, or of a tag. */
  async #screenCommit(id: string): Promise<Screened> {
    const [sha, tree] = await this.checkout.list(["rev-parse", `${id}^{commit}`, `${id}^{tree}`]);
    return screen(this.checkout, this.baseline, this.foreign, { tree, parents: [sha] });
  }

  /** Lists every place in which the agent can have left a commit. */
  async #places(): Promise<Place[]> {
    const { checkout } = this;
    const refs = await checkout.list(["for-each-ref", "--format=%(objectname) %(refname)"]);
    const places = refs
      .map((line) => decoded(line).split(" "))
      .filter(([, name]) => /^refs\/(heads|tags|remotes)\//.test(name))
      .filter(([, name]) => name !== `refs/remotes/origin/${checkout.claim.branch}`)
      .map(([sha, name]) => ({ sha, where: whereIs(name) }));
    for (const sha of await checkout.list(["stash", "list", "--format=%H"]))
      places.push({ sha, where: "in a stash" });
    const worktrees = await checkout.git(["worktree", "list", "--porcelain"]);
    const moves = await checkout.tryGit(["reflog", "show", "--format=%gs", "HEAD", "--"]);
    const detached = /(?<=^checkout: moving from )[0-9a-f]{40}|(?<=^HEAD )[0-9a-f]{40}(?=\ndetached)/gm;
    for (const sha of `${worktrees}\n${moves.stdout}`.match(detached) ?? [])
      places.push({ sha, where: "on a detached HEAD" });
    return places;
  }

  /** Returns the places that have work which `tips` lack. A commit that was cherry-picked is not lacking. */
  async #strays(places: readonly Place[], tips: readonly string[]): Promise<Place[]> {
    const { checkout, foreign } = this;
    const accounted = new Set([...foreign, ...tips]);
    const strays: Place[] = [];
    for (const place of places) {
      if (accounted.has(place.sha)) continue;
      const lacking = await checkout.commits([place.sha], [...accounted]);
      if (lacking.length === 0) continue;
      const compared = await checkout.list(["cherry", tips[0], place.sha]);
      if (lacking.every((sha) => compared.includes(`- ${sha}`))) continue;
      strays.push(place);
      accounted.add(place.sha);
    }
    return strays;
  }

  /** Returns the newest commit that the agent made and then reset away, or deleted with its branch. */
  async #discarded(): Promise<Place[]> {
    const visited = await this.checkout.list(["reflog", "show", "--format=%H", "HEAD", "--"]);
    const newest = await this.checkout.commits(visited, this.foreign, "--max-count=1");
    return newest.map((sha) => ({ sha, where: "in commits that no branch holds" }));
  }

  #unfinishedOperation(): string | undefined {
    const found = Object.entries(UNFINISHED).find(([name]) => existsSync(this.checkout.gitFile(name)));
    return found && `The agent left a ${found[1]} unfinished.`;
  }

  /** The work must add to the run's branch, and must not bring in what nobody has reviewed for it. */
  async #wrongHistory(tips: readonly string[], result: string): Promise<string | undefined> {
    const { checkout } = this;
    const { start } = this.baseline;
    if (tips.length === 1 && tips[0] === start) return undefined;
    const own = new Set(await checkout.commits(tips, this.foreign));
    const besides = async (allowed: readonly string[]): Promise<string | undefined> =>
      (await checkout.commits(tips, allowed)).find((sha) => !own.has(sha));
    let borrowed = await besides(this.allowed);
    // A merge of the base alone would pass for the card's work.
    if (borrowed && (await checkout.commits([result], this.foreign, "--no-merges")).length > 0)
      borrowed = await besides([...this.allowed, ...this.landed]);
    if (borrowed) {
      const holders = [
        "for-each-ref",
        "--format=%(refname:lstrip=3)",
        "--contains",
        borrowed,
        "refs/remotes",
      ];
      const name = (await checkout.list(holders)).find((each) => each !== "HEAD");
      return `The agent built on commits of ${name ? decoded(name) : "another branch"}, which are not this run's work.`;
    }
    const dropped = await checkout.commits([start], tips, "--max-count=1");
    return dropped.length > 0
      ? "The agent rewrote or dropped commits that its branch already had."
      : undefined;
  }

  /** A conflict in a binary file, or over a deletion, has no markers. It is open while its file is as git wrote it. */
  async #unresolvedConflicts(tree: string): Promise<string | undefined> {
    const { checkout } = this;
    const merging = statSync(checkout.gitFile("MERGE_HEAD"), { throwIfNoEntry: false });
    if (!merging) return undefined;
    const files = await filesOf(checkout, tree);
    const open = (await checkout.list(["ls-files", "-z", "--unmerged"])).flatMap((entry) => {
      const path = entry.slice(entry.indexOf("\t") + 1);
      const isOneSide = files.get(path)?.oid === entry.split(" ")[1];
      return isOneSide && lstatSync(checkout.pathOf(path)).ctimeMs <= merging.mtimeMs ? path : [];
    });
    return open.length > 0 ? `The agent left the conflict in ${namePaths(open)} unresolved.` : undefined;
  }

  /** Looks for work in other work trees and in submodules, which a push of this clone would not carry. */
  async #workInOtherFolders(tree: string): Promise<string | undefined> {
    const { checkout } = this;
    const worktrees = (await checkout.git(["worktree", "list", "--porcelain"])).match(/(?<=^worktree ).*/gm);
    for (const folder of (worktrees ?? []).slice(1).map(decoded).filter(existsSync))
      if (await checkout.git(["status", "--porcelain"], { folder }))
        return `The agent left uncommitted work in another work tree, ${folder}.`;
    if (!existsSync(checkout.pathOf(".gitmodules"))) return undefined;
    for (const path of await submodulesOf(checkout, tree)) {
      const folder = join(checkout.folder, decoded(path));
      if (!existsSync(join(folder, ".git"))) continue;
      const unpushed = ["--max-count=1", "HEAD", "--not", "--remotes", "--tags", "FETCH_HEAD"];
      if (
        (await checkout.git(["status", "--porcelain"], { folder })) ||
        (await checkout.git(["rev-list", "--ignore-missing", ...unpushed], { folder }))
      )
        return `The agent left work in the submodule ${namePaths([path])}, which the runner does not push.`;
    }
    return undefined;
  }

  /** What the agent pushed by itself cannot be left out any more, so its card must not go on. */
  async #pushedByAgent(): Promise<string | undefined> {
    const pushed = await this.checkout.resolve(`refs/remotes/origin/${this.checkout.claim.branch}`);
    if (!pushed || !(await this.#hasOwn([pushed]))) return undefined;
    const paths = (await this.#screenCommit(pushed)).leftOut.map(({ path }) => path);
    if (paths.length === 0) return undefined;
    return `The agent itself pushed ${namePaths(paths)}. Take that out of the branch's history, and revoke any secret in it.`;
  }
}

function whereIs(ref: string): string {
  return `on ${ref.replace(/^refs\/\w+\//, "")}`;
}

function describeStrays(strays: readonly Place[]): string | undefined {
  const places = [...new Set(strays.map(({ where }) => where))];
  return places.length > 0 ? `The agent left work outside its branch: ${places.join(", ")}.` : undefined;
}
