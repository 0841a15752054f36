/** A registered repository with a board, and the actions that people, runners and CI take on it. */
import { TestRepository } from "./repository.ts";
import { succeeded } from "./service.ts";

export const PHASE_BRANCH = "phase/10-checkout";
export const PHASE_FILE = "tasks/in-progress/10-checkout.md";
export const SHOP = { "a.ts": "export function total() {}\n", "notes.txt": "one\n" };

export function card(number, fields = "") {
  return `# ${number} — Card ${number}\n\n**Status:** To Do\n${fields}\nDo it.\n`;
}

/** Returns the card files of phase 10 and its members, 1 to `count`. `fields` holds extra field lines by card number. */
export function boardOf(count, fields = {}) {
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  const list = numbers.map((number) => `- ${number} — Card ${number}\n`).join("");
  return {
    [PHASE_FILE]: `# 10 — Checkout\n\n**Status:** In Progress\n**Type:** Phase\n${fields[10] ?? ""}\n## Cards\n\n${list}`,
    ...Object.fromEntries(
      numbers.map((number) => [`tasks/to-do/${number}-card.md`, card(number, fields[number])]),
    ),
  };
}

export class BoardRepo {
  static async open(service, files = boardOf(2), { host, ...settings } = {}) {
    const repo = new BoardRepo();
    repo.service = service;
    repo.repository = TestRepository.of({ main: { ...SHOP, ...files } });
    repo.git = repo.repository.git;
    repo.settings = { checks: { graceSeconds: 0 }, ...settings };
    repo.remote = await repo.repository.registerWith(service, {
      host: { writable: true, ...host },
      ...repo.settings,
    });
    return repo;
  }

  /** Posts to one of the repository's routes, and returns the whole reply even if it is an error. */
  call(route, body = {}, call = {}) {
    return this.service.post(`${this.remote.path}/${route}`, body, call);
  }

  async post(route, body) {
    return succeeded(await this.call(route, body));
  }

  get(route) {
    return this.remote.get(route);
  }

  run(body) {
    return this.post("phases/10/run", body);
  }

  beat() {
    return this.post("phases/10/beat");
  }

  move(number, to, actor) {
    return this.post(`cards/${number}/move`, { to, actor });
  }

  claim() {
    return this.post("runs/claim", { runner: "test" });
  }

  async inbox(kind) {
    return (await this.get("inbox")).entries.filter((entry) => entry.kind === kind);
  }

  check(branch, state, name = "ci") {
    return this.post(`checks/${this.repository.sha(branch)}`, { name, state });
  }

  /**
   * Acts as a runner: claims the next run, commits `files` (nothing if `null`), calls `before`, and finishes the run.
   * Returns the phase after the next beat.
   */
  async work({ files, exitCode = 0, output = "Done.", before } = {}) {
    const run = await this.claim();
    if (!run) throw new Error(`No run is queued: ${JSON.stringify(await this.get("phases/10"))}`);
    this.lastRun = run;
    if (files !== null)
      this.repository.commit(run.branch, files ?? { [`work-${run.card.number}.txt`]: run.id });
    await before?.(run);
    await this.post(`runs/${run.id}/finish`, { exitCode, output });
    return this.beat();
  }

  /** Calls `work(options)` until the phase is no longer running. */
  async complete(options) {
    let phase = await this.beat();
    while (phase.state === "running") phase = await this.work(options);
    return phase;
  }

  show(path, branch = "main") {
    return this.git.bytes(["show", `${branch}:${path}`]).toString();
  }

  subjects(range) {
    return this.git.lines(["log", "--reverse", "--format=%s", range]);
  }

  refs() {
    return this.git.run(["for-each-ref"]);
  }

  async stages() {
    return Object.fromEntries((await this.get("board")).cards.map(({ number, stage }) => [number, stage]));
  }

  /** Merges a branch into main, as a person would. */
  land(branch = PHASE_BRANCH) {
    const [{ tree }] = this.git.mergeAll([["main", branch]]);
    this.git.run(["update-ref", "refs/heads/main", this.git.commitMerge(tree, "main", branch)]);
  }
}
