/**
 * The git side of `branchyard checkpoint`, which an agent's hook calls between steps. It never discards a
 * commit or a change.
 */
import {
  agentOfDefaultBranch,
  backupRefPrefix,
  defaultAgentBranch,
  foundingSubject,
  landmarkOf,
} from "../../src/features/checkpoint/names.ts";
import type { BoundaryView } from "../../src/features/checkpoint/view.ts";
import { Failure } from "../util/failure.ts";
import { git, tryGit } from "./run.ts";

export interface CheckpointOptions {
  readonly folder: string;
  /** Default: what follows `agents/` in the branch's name. */
  readonly agentId?: string;
  /** Default: `agents/<agentId>`, or without an id the branch that is checked out. */
  readonly branch?: string;
  readonly flush?: boolean;
  /** Writes the founding commit, and does not call the service. */
  readonly init?: boolean;
  /** The role to name in the founding commit of an agent that has a parent. */
  readonly role?: string;
  readonly remote?: string;
  /** Tells the service that the agent has reached a boundary between steps. */
  boundary(agentId: string, request: { flush: boolean; branch: string }): Promise<BoundaryView>;
}

export interface CheckpointResult extends Omit<BoundaryView, "action"> {
  readonly action: BoundaryView["action"] | "founded";
  readonly agentId: string;
  readonly branch: string;
}

export async function checkpoint(options: CheckpointOptions): Promise<CheckpointResult> {
  const { folder, flush = false, init, role, remote = "origin" } = options;
  if (tryGit(folder, ["rev-parse", "--is-inside-work-tree"]) !== "true")
    throw new Failure(`${folder} is not in a git work tree. Run this in the agent's checkout.`);
  const current = tryGit(folder, ["branch", "--show-current"]);
  const branch = options.branch ?? (options.agentId ? defaultAgentBranch(options.agentId) : current);
  const agentId = options.agentId ?? agentOfDefaultBranch(branch ?? "");
  if (!branch || !agentId)
    throw new Failure(
      "The branch's name is not agents/<id>, so the agent is not known. Give its id, and --branch for a branch of another name.",
    );
  if (tryGit(folder, ["check-ref-format", "--branch", branch]) === undefined)
    throw new Failure(`Git accepts no branch named ${branch}. Name the agent's branch with --branch.`);
  if (role && !init) throw new Failure("--role is for the founding commit. Give it with --init.");

  const tree = new WorkTree(folder, remote, branch);
  if (init) tree.writeFoundingCommit(agentId, role, current === branch);
  else if (current !== branch)
    throw new Failure(`${branch} is not checked out. Switch to it, or name this branch with --branch.`);
  else tree.requireClean();
  tree.push();
  if (init) return { action: "founded", tip: tree.head, agentId, branch };
  const answer = await options.boundary(agentId, { flush, branch });
  if (answer.tip !== tree.head) tree.followRemote();
  return { ...answer, agentId, branch };
}

class WorkTree {
  constructor(
    private readonly folder: string,
    private readonly remote: string,
    private readonly branch: string,
  ) {}

  get head(): string {
    return this.#git("rev-parse", "HEAD");
  }

  requireClean(): void {
    if (this.#git("status", "--porcelain", "--untracked-files=no"))
      throw new Failure(
        "The work tree has changes that are not committed, so it could not follow a compaction. Commit them first.",
      );
  }

  /** Writes the founding commit, unless it is the tip already. The commit is empty, whatever is staged. */
  writeFoundingCommit(agentId: string, role: string | undefined, isCheckedOut: boolean): void {
    const subject = foundingSubject(agentId, role);
    const read = landmarkOf(subject);
    if (typeof read !== "object" || read.agentId !== agentId || /\p{Cc}/u.test(subject))
      throw new Failure(
        "A role may hold no square bracket, and neither it nor an id a line break. Choose another.",
      );
    const exists = tryGit(this.folder, ["rev-parse", "--verify", `refs/heads/${this.branch}`]);
    if (!isCheckedOut) this.#git("switch", ...(exists ? [] : ["--create"]), this.branch);
    if (tryGit(this.folder, ["log", "-1", "--format=%s"]) !== subject)
      this.#git("commit", "--quiet", "--allow-empty", "--only", "--no-verify", "--message", subject);
  }

  /**
   * Pushes the branch. A refusal may mean that a compaction landed and its response was lost, so this then
   * follows the remote and pushes again.
   */
  push(): void {
    const args = ["push", "--quiet", "--", this.remote, `HEAD:refs/heads/${this.branch}`];
    if (tryGit(this.folder, args) !== undefined) return;
    if (this.#git("ls-remote", "--", this.remote, `refs/heads/${this.branch}`)) this.followRemote();
    this.#git(...args);
  }

  /** Moves to the remote's tip, and rebases onto it the commits that were never pushed. */
  followRemote(): void {
    this.#git("fetch", "--quiet", "--", this.remote, `refs/heads/${this.branch}`);
    const tip = this.#git("rev-parse", "FETCH_HEAD");
    const backups: string[] =
      this.#git("ls-remote", "--", this.remote, `${backupRefPrefix(this.branch)}*`).match(
        /^[0-9a-f]{40}/gm,
      ) ?? [];
    if (backups.includes(this.head)) {
      this.#git("reset", "--quiet", "--keep", tip);
      return;
    }
    if (backups.length > 0)
      this.#git(
        "fetch",
        "--quiet",
        "--",
        this.remote,
        `${backupRefPrefix(this.branch)}*:${backupRefPrefix(this.branch)}*`,
      );
    const pushed = this.#git("merge-base", "HEAD", tip, ...backups);
    if (
      tryGit(this.folder, ["rebase", "--quiet", "--empty=keep", "--rebase-merges", "--onto", tip, pushed]) !==
      undefined
    )
      return;
    tryGit(this.folder, ["rebase", "--abort"]);
    throw new Failure(
      `${this.branch} has moved on ${this.remote}, and the commits that were made here since do not apply to it. Nothing was changed. Resolve that with: git rebase --onto ${tip} ${pushed}`,
    );
  }

  #git(...args: string[]): string {
    return git(this.folder, args);
  }
}
