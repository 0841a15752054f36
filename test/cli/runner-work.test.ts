/** The ways in which an agent can leave its clone. Each ends with the right work delivered, or kept and named. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { withoutRunnerAdvice } from "../../src/runs/output.ts";
import { BoardRepo, boardOf, PHASE_BRANCH } from "../support/board-repo.ts";
import { lines } from "../support/repository.ts";
import { savedRefs, takeOneRun } from "../support/runner.ts";
import { useService } from "../support/service.ts";

const service = useService();
const BRANCH = "task/1-card";
const FILES = { ...boardOf(1), "long.txt": lines(), "test.key": "a test's key\n", ".gitignore": "deps/\n" };

// The pieces of the agents' scripts. No commit on the remote may ever hold the word "hunter2".
const WORK = "echo work > work.txt";
const COMMIT = "git add -A && git commit -qm Mine";
const SECRET = "echo KEY=hunter2 > .env";
const TOKEN = `ghp_hunter2${"x".repeat(29)}`;
const huge = (mebibytes) => `dd if=/dev/null of=big.bin bs=1048576 seek=${mebibytes} 2>/dev/null`;
const NESTED = `git init -q lib && (cd lib && touch a && ${COMMIT})`;
const edit = (line, text) => `sed 's/^line ${line}$/${text}/' long.txt > ../edited && cp ../edited long.txt`;
/** Pushes from another clone, as a person would while the agent works. */
const meanwhile = (script, branch = BRANCH) =>
  `git clone -q -b ${branch} "$(git remote get-url origin)" ../person && (cd ../person && ${script} && ${COMMIT} && git push -q)`;

async function runAgent({ agent, setup, prepare }) {
  const repo = await BoardRepo.open(service, FILES);
  await repo.run();
  repo.repository.commit("other", { "unreviewed.txt": "x\n" }, { from: BRANCH });
  await prepare?.(repo);
  const start = repo.repository.sha(BRANCH);
  const runner = await takeOneRun(service, repo.remote.path, `set -e; ${agent}`, setup);
  expect(runner.outcome, runner.output).toBe("done");
  const phase = await repo.beat();
  const report = repo.show(`tasks/${(await repo.stages())[1]}/1-card.md`);
  const changed = () =>
    repo.git.lines(["diff", "--name-only", "--no-renames", start, BRANCH, "--", ":!tasks"]);
  const leaks = () => repo.git.lines(["log", "--all", "-m", "--format=%s", "-Shunter2"]);
  return { repo, runner, phase, report, start, changed, leaks };
}

/** `paths` are those that change on the branch, `says` is in the report, and `keeps` stays in the clone. */
const DELIVERED = {
  "leaves its work uncommitted": { agent: WORK },
  "commits some, stages some and leaves some": {
    agent: `${WORK}; ${COMMIT}; git rm -q a.ts; touch 'ü b' "$(printf 'c\\377')" || touch c`,
    paths: ["a.ts", expect.stringContaining("c"), "work.txt", expect.stringContaining(" b")],
    subjects: ["Mine", "1: Card 1"],
  },
  "commits, and switches to main": { agent: `${WORK}; ${COMMIT}; git checkout -q main`, subjects: ["Mine"] },
  "commits, and leaves someone else's branch checked out": {
    agent: `${WORK}; ${COMMIT}; git checkout -q other`,
  },
  "works on a branch of its own making": { agent: `git checkout -qb side; ${WORK}; ${COMMIT}` },
  "works on a detached HEAD": { agent: `git checkout -q --detach; ${WORK}` },
  "cherry-picks from its side branch": {
    agent: `git checkout -qb side; ${WORK}; ${COMMIT}; git checkout -q -; git cherry-pick -x side`,
  },
  "pushes by itself, and goes on": {
    agent: `${WORK}; ${COMMIT}; git push -q; git fetch -q; touch x`,
    paths: ["work.txt", "x"],
  },
  "merges what has reached its phase meanwhile": {
    agent: `${meanwhile("touch p", PHASE_BRANCH)}; ${WORK}; ${COMMIT}; git pull -q --no-rebase --no-edit origin ${PHASE_BRANCH}`,
    paths: ["p", "work.txt"],
  },
  "merges the base as it was cloned": { agent: `${WORK}; ${COMMIT}; git merge -q --no-edit origin/main` },
  "pulls what has reached the base meanwhile": {
    agent: `${meanwhile("touch p", "main")}; git pull -q --no-rebase --no-edit origin main; ${WORK}`,
    paths: ["p", "work.txt"],
  },
  "points origin elsewhere, and leaves git's lock behind": {
    agent: `${WORK}; git init -q --bare ../fork; git remote set-url origin ../fork; touch .git/index.lock`,
  },
  "leaves a .env beside its template": {
    agent: `${SECRET}; echo KEY= > .env.example`,
    paths: [".env.example"],
    says: "likely secrets: .env.",
    keeps: ".env",
  },
  "commits a .env, and deletes it in the next commit": {
    agent: `${WORK}; ${SECRET}; ${COMMIT}; mv .env ..; ${COMMIT}`,
    says: "its commits were made into one",
    subjects: ["1: Card 1"],
    keeps: "work.txt",
  },
  "writes a token into a new file": {
    agent: `${WORK}; echo ${TOKEN} > login.txt`,
    says: "likely secrets: login.txt.",
    keeps: "login.txt",
  },
  "moves a key that the repository had already": {
    agent: "mv test.key moved.key",
    paths: ["moved.key", "test.key"],
  },
  "leaves a file of 200 MiB": {
    agent: `${WORK}; ${huge(200)}`,
    says: "than 50 MiB: big.bin.",
    keeps: "big.bin",
  },
  "leaves nested repositories, one of them empty": {
    agent: `${WORK}; ${NESTED}; git init -q empty`,
    says: "nested repositories: empty, lib.",
    keeps: "lib/a",
  },
  "commits a secret, a huge file and a nested repository": {
    agent: `${WORK}; ${SECRET}; ${huge(51)}; ${NESTED}; ${COMMIT}`,
    says: /secrets: \.env\.\n.*MiB: big\.bin\.\n.*repositories: lib\./,
    subjects: ["1: Card 1"],
    keeps: "big.bin",
  },
  "adds a real submodule": {
    agent: 'git submodule -q add -b main "$(git remote get-url origin)" lib',
    paths: [".gitmodules", "lib"],
  },
  "leaves alone what setup made, changed and deleted": {
    setup: `${SECRET}; echo hunter2 | tee built.txt >> notes.txt; rm a.ts; ${NESTED}`,
    agent: WORK,
    says: "setup command's changes: .env, a.ts, built.txt, lib, notes.txt.",
  },
  "commits what setup left, on top of what setup committed": {
    setup: `echo hunter2 > a.txt; ${COMMIT}; echo hunter2 > b.txt; mkdir deps; echo hunter2 > deps/c`,
    agent: `${WORK}; git add -f deps; ${COMMIT}`,
    says: "setup command's changes: a.txt, b.txt, deps/c.",
  },
  "edits other lines of a file that setup edited": {
    setup: edit(2, "hunter2"),
    agent: edit(18, "work"),
    paths: ["long.txt"],
    holds: { "long.txt": lines({ 18: "work" }) },
  },
  "rewrites a file that setup made": { setup: "echo empty > work.txt", agent: WORK },
  "fails, and leaves a .env": {
    agent: `${WORK}; ${SECRET}; exit 3`,
    state: "halted",
    says: "likely secrets: .env.",
    keeps: ".env",
  },
  "leaves someone else's branch checked out, and does nothing": {
    agent: "git checkout -q other",
    state: "halted",
    paths: [],
  },
};

test.each(Object.entries(DELIVERED))("only its own work is delivered if the agent %s", async (_, way) => {
  const { paths = ["work.txt"], state = "finished", says = "", keeps, subjects, holds = {} } = way;
  const { repo, runner, phase, report, start, changed, leaks } = await runAgent(way);
  expect([phase.state, changed(), leaks(), savedRefs(repo)], runner.output).toEqual([state, paths, [], []]);
  expect(report).toMatch(says);
  if (subjects) expect(repo.subjects(`${start}..${BRANCH}`)).toEqual(subjects);
  for (const [path, text] of Object.entries(holds)) expect(repo.show(path, BRANCH)).toBe(text);
  expect(existsSync(join(runner.clone(), keeps ?? ""))).toBe(!!keeps);
  if (keeps) expect(report).toContain(runner.clone());
});

/** Makes the remote refuse pushes to the refs that match `pattern`, with a forge's words. */
const refuse = (pattern, words) => (repo) => {
  const hooks = join(repo.git.path, "hooks");
  mkdirSync(hooks, { recursive: true });
  const script = `#!/bin/sh\ncase "$1" in ${pattern}) echo '${words}' >&2; exit 1;; esac\n`;
  writeFileSync(join(hooks, "update"), script, { mode: 0o755 });
};

/** `why` is in the halt. work.txt is in a saved ref, unless `only` names the one place in the clone that has it. */
const KEPT = {
  "works on a side branch, and switches back": {
    agent: `git checkout -qb side; ${WORK}; ${SECRET}; ${COMMIT}; git checkout -q -`,
    why: "outside its branch: on side.",
  },
  "commits both on its branch and on a side branch": {
    agent: `touch x; ${COMMIT}; git checkout -qb side; ${WORK}; ${COMMIT}`,
    why: "outside its branch: on side.",
  },
  "commits, switches to main and goes on there": {
    agent: `touch x; ${COMMIT}; git checkout -q main; ${WORK}`,
    why: "outside its branch: on main.",
  },
  "works on someone else's branch": { agent: `git checkout -q other; ${WORK}`, why: "commits of other," },
  "merges someone else's branch": { agent: `git merge -q origin/other; ${WORK}`, why: "commits of other," },
  "merges a branch that appeared during the run": {
    agent: `${meanwhile("touch x", "other")}; git pull -q --ff-only "$(git remote get-url origin)" other; ${WORK}`,
    why: "which are not this run's work",
  },
  "merges the base, and adds nothing": {
    agent: `${meanwhile(WORK, "main")}; git pull -q --no-ff --no-rebase --no-edit origin main`,
    why: "commits of main,",
  },
  "leaves a commit on a detached HEAD behind": {
    agent: `git checkout -q --detach; ${WORK}; ${COMMIT}; git checkout -q ${BRANCH}; touch x`,
    why: "on a detached HEAD",
  },
  "stashes its work": { agent: `${WORK}; git add -A; git stash -q`, why: "in a stash" },
  "resets its commit away": {
    agent: `${WORK}; ${COMMIT}; git reset -q --hard HEAD~`,
    why: "no branch holds",
  },
  "amends a commit that is not its own": {
    agent: `${WORK}; git add -A; git commit -q --amend -m Mine`,
    why: "rewrote or dropped commits",
  },
  "starts a new history": {
    agent: `git checkout -q --orphan new; ${WORK}`,
    why: "rewrote or dropped commits",
  },
  "stops in the middle of a rebase": {
    agent: `${WORK}; ${COMMIT}; git rebase -q --exec false HEAD~ || true`,
    why: "rebase unfinished",
  },
  "commits conflict markers": {
    agent: `git checkout -qb side; ${edit(2, "a")}; ${COMMIT}; git checkout -q -; ${WORK}; ${edit(2, "b")}; ${COMMIT}; git merge -q side || ${COMMIT}`,
    why: "conflict markers in long.txt",
  },
  "works in another work tree": {
    agent: `git worktree add -q ../tree; cd ../tree; ${WORK}`,
    why: "in another work tree",
    only: "../tree/work.txt",
  },
  "works in a submodule": {
    agent: `git submodule -q add -b main "$(git remote get-url origin)" lib; cd lib; ${WORK}; ${COMMIT}`,
    why: "in the submodule lib",
    only: "lib/work.txt",
  },
  "removes .git": { agent: `${WORK}; rm -rf .git`, why: "removed the clone's .git", only: "work.txt" },
  "writes a token into a tracked file": { agent: `${WORK}; echo ${TOKEN} >> a.ts`, why: "secret into a.ts" },
  "edits the very line that setup edited": {
    setup: "echo hunter2 > notes.txt",
    agent: `${WORK}; echo hunter2 and more > notes.txt`,
    why: "notes.txt cannot be told from the setup command's",
  },
  "pushes a .env by itself": {
    agent: `${WORK}; echo KEY=1 > .env; ${COMMIT}; git push -q`,
    why: "itself pushed .env",
    pushed: [".env", "work.txt"],
  },
  "conflicts with a person's push": {
    agent: `${meanwhile(edit(2, "a"))}; ${WORK}; ${edit(2, "b")}`,
    why: "conflicts in long.txt with what was pushed",
    pushed: ["long.txt"],
  },
  "may not push a workflow file": {
    prepare: refuse(
      "refs/heads/task/*|refs/branchyard/*",
      "refusing to allow a Personal Access Token to create or update workflow `.github/workflows/ci.yml` without `workflow` scope",
    ),
    agent: `${WORK}; mkdir -p .github/workflows; touch .github/workflows/ci.yml`,
    why: /changes a workflow file\. Give the runner's git token the workflow scope.*work\.bundle/,
    only: "../work.bundle",
  },
  "may push only signed commits": {
    prepare: refuse("refs/heads/task/*", "- Commits must have verified signatures."),
    agent: WORK,
    why: "only signed commits. Set commit.gpgSign",
  },
};

test.each(Object.entries(KEPT))(
  "the run fails, and says where the work is, if the agent %s",
  async (_, way) => {
    const { repo, runner, phase, changed, leaks } = await runAgent(way);
    expect([phase.state, changed(), leaks()], runner.output).toEqual(["halted", way.pushed ?? [], []]);
    expect(phase.haltedWhy).toMatch(way.why);
    expect(phase.haltedWhy).toContain(`in ${runner.clone()} on the runner`);
    // An agent that tries again is told one sentence: the cause.
    expect(withoutRunnerAdvice(phase.haltedWhy)).toMatch(/: "(?:(?!\. ).)*\."\. Put that right/);
    expect(existsSync(join(runner.clone(), way.only ?? ""))).toBe(true);
    if (way.only) return;
    const refs = savedRefs(repo);
    expect(phase.haltedWhy).toContain(`The work is kept in ${refs[0]}`);
    expect(refs.flatMap((ref) => repo.git.lines(["ls-tree", "--name-only", ref]))).toContain("work.txt");
  },
);

test("the runner signs its commit if git is set to", async () => {
  const gpg = join(scratchFolder("gpg").path, "gpg");
  const script = `cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED D\\n' >&2; echo 'a signature'`;
  writeFileSync(gpg, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const setup = `git config commit.gpgSign true; git config gpg.program ${gpg}`;
  const { repo } = await runAgent({ setup, agent: WORK });
  expect(repo.git.run(["cat-file", "commit", BRANCH])).toContain("gpgsig a signature");
});

describe("a card that is redone after a conflict", () => {
  const conflict = (mine, theirs) => async (repo) => {
    const phase = await repo.work({
      files: mine,
      before: () => repo.repository.commit(PHASE_BRANCH, theirs),
    });
    expect(phase.haltedWhy).toContain("conflict");
    await repo.move(1, "to-do");
    await repo.run();
  };
  const inText = conflict(
    { "notes.txt": "mine\n" },
    { "notes.txt": "theirs\n", "long.txt": lines({ 1: "new" }) },
  );
  const large = "A line of a lock file.\n".repeat(60_000);
  const inLargeText = conflict({ "notes.txt": `mine\n${large}` }, { "notes.txt": `theirs\n${large}` });
  const overDeletion = conflict({ "notes.txt": "mine\n" }, { "notes.txt": null });
  const inMeaning = conflict(
    { "b.ts": 'import { total } from "./a";\n' },
    { "a.ts": "export function sum() {}\n" },
  );

  test("is merged by an agent that only edits files, even if setup changed a file of the merge", async () => {
    const prompt = join(scratchFolder("prompt").path, "prompt");
    const { repo, phase, leaks, runner } = await runAgent({
      prepare: inText,
      setup: `! grep '<<<' notes.txt && ${edit(9, "hunter2")}`,
      agent: `cat > ${prompt}; grep -v '^[<=>]' notes.txt > ../both; cp ../both notes.txt`,
    });
    expect([phase.state, leaks()], runner.output).toEqual(["finished", []]);
    expect(repo.show("notes.txt", PHASE_BRANCH)).toBe("mine\ntheirs\n");
    expect(repo.show("long.txt", PHASE_BRANCH)).toBe(lines({ 1: "new" }));
    expect(readFileSync(prompt, "utf8")).toContain(
      "unless the runner says below that it has started this merge",
    );
    expect(readFileSync(prompt, "utf8")).toMatch(/has started the merge of phase.* conflicts in notes.txt,/);
  });

  test("has no marker in its history, although the agent committed some before it removed them", async () => {
    const { repo, phase, runner } = await runAgent({
      prepare: inText,
      agent: `${COMMIT}; echo both > notes.txt; ${COMMIT}`,
    });
    expect(phase.state, runner.output).toBe("finished");
    expect(repo.git.run(["log", "--patch", "--diff-merges=first-parent", BRANCH])).not.toContain("<<<<<<<");
  });

  test.each([
    ["a file is touched to keep it", overDeletion, "touch notes.txt"],
    ["a conflict of meaning is mended", inMeaning, "grep sum a.ts; echo 'export {};' > b.ts"],
    ["the agent makes the merge anew", inText, `git merge --abort; git merge -X ours origin/${PHASE_BRANCH}`],
  ])("is merged if %s", async (_, prepare, agent) => {
    const { phase, runner } = await runAgent({ prepare, agent });
    expect(phase.state, runner.output).toBe("finished");
  });

  test.each([
    ["markers are left", inText, WORK, "conflict markers in notes.txt. The work is kept"],
    ["markers are left in a large file", inLargeText, WORK, "conflict markers in notes.txt"],
    ["a conflict without markers is left", overDeletion, WORK, "notes.txt unresolved. The work is kept"],
    ["a conflict of meaning is left", inMeaning, "true", "changed nothing in the merge"],
    ["the agent fails halfway", inText, "echo half > notes.txt; echo No credit; exit 1", '"No credit"'],
    ["the agent declines", inText, "echo NOT READY: ask Sales", 'declined: "ask Sales"'],
  ])("halts with its branch as it was if %s", async (_, prepare, agent, why) => {
    const { repo, phase, start } = await runAgent({ prepare, agent });
    expect([phase.haltedWhy, repo.repository.sha(BRANCH)]).toEqual([expect.stringContaining(why), start]);
  });
});
