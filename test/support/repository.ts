/** A real git repository, built commit by commit, served over HTTP and registered with the service. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../../bench/oracle/git.ts";
import { startGitHost } from "./git-host.ts";
import { succeeded } from "./service.ts";

export class TestRepository {
  git;
  #time = 1_700_000_000;

  constructor(...initOptions) {
    this.git = Git.create(...initOptions);
  }

  /** Builds `main`, and a branch of one commit on top of it for each other key. `later` is a second commit on main. */
  static of({ main, later, ...branches }) {
    const repository = new TestRepository();
    const children = [...Object.entries(branches), ...(later ? [["main", later]] : [])];
    repository.git.import((stream) => {
      const root = repository.#write(stream, "main", main, []);
      for (const [branch, files] of children) repository.#write(stream, branch, files, [root]);
    });
    return repository;
  }

  /**
   * Adds a commit, and returns its id. A file is text, a Buffer, `{ mode, content }`, or `null` to delete it.
   * `from: null` starts a new history.
   */
  commit(branch, files, { from = branch, merge, ...details } = {}) {
    const parents = [from, merge].flatMap((name) => (name && this.sha(name)) || []);
    this.git.import((stream) => this.#write(stream, branch, files, parents, details));
    return this.sha(branch);
  }

  #write(stream, branch, files, parents, { message = `${branch} :1`, time = this.#time++ } = {}) {
    const entries = Object.entries(files).map(([path, file]) => [asBytes(path), fileOf(file)]);
    return stream.commit({
      branch: asBytes(branch),
      parents,
      time,
      message: asBytes(message),
      files: entries,
    });
  }

  /** Returns the id that `revision` names, or "" if there is none. */
  sha(revision) {
    try {
      // Most revisions are branches, and reading a branch's file is far cheaper than starting git.
      return readFileSync(join(this.git.path, "refs/heads", revision), "utf8").trim();
    } catch {
      return this.git.run(["rev-parse", "--verify", "--quiet", revision], undefined, 1);
    }
  }

  delete(branch) {
    this.git.run(["update-ref", "-d", `refs/heads/${branch}`]);
  }

  /** Serves the repository until the test ends, and registers it. `host` holds the options of `startGitHost`. */
  async registerWith(service, { host, ...settings } = {}) {
    const { url, requests } = await startGitHost(this.git.path, host);
    const path = await service.register({ url, ...settings });
    const get = async (route) => succeeded(await service.get(`${path}/${route}`));
    return {
      path,
      url,
      requests,
      get,
      report: (query = "") => get(`report${query}`),
      preview: async (ours, theirs) =>
        succeeded(await service.post(`${path}/merges/preview`, { ours, theirs })),
    };
  }
}

/** Returns the report on `TestRepository.of(branches)`. */
export async function reportOn(service, branches, query) {
  return (await TestRepository.of(branches).registerWith(service)).report(query);
}

export function branchOf(report, name) {
  return report.branches.find((branch) => branch.name === name);
}

/** Returns numbered lines, enough for two edits to merge cleanly. `edits` replaces lines by their number. */
export function lines(edits = {}, count = 20) {
  return Array.from({ length: count }, (_, index) => `${edits[index + 1] ?? `line ${index + 1}`}\n`).join("");
}

function asBytes(text) {
  return Buffer.from(text).toString("latin1");
}

function fileOf(file) {
  if (file === null) return undefined;
  return file.mode ? file : { mode: "100644", content: asBytes(file) };
}
