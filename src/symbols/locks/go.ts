/** Checks `go.sum` and `vendor/modules.txt` against `go.mod`, as `go build` does. */
import { joinPath } from "../../git/path.ts";
import { DoesNotParse } from "../facts.ts";
import type { ContentReader } from "../languages/language.ts";
import { enclosingFolders, followPath } from "../languages/paths.ts";
import type { SourceTree } from "../source-tree.ts";
import { type LockFault, type LockFormat, unmet } from "./lock-format.ts";

interface Requirement {
  readonly name: string;
  readonly version: string;
  /** The module and version whose code is used, after any `replace`. It is unset when that is a folder. */
  readonly source?: string;
}

interface GoFile {
  readonly requires: readonly Requirement[];
  /** The folders that a `go.work` uses. */
  readonly uses: readonly string[];
}

interface GoManifests {
  readonly path: string;
  readonly requires: readonly Requirement[];
  /** The checksums that another `go.sum` of the same workspace supplies. */
  readonly elsewhere?: readonly string[];
}

const GO_FILE: ContentReader<GoFile> = {
  id: "locked go.mod",
  read(text) {
    const required: [string, string][] = [];
    const replaced = new Map<string, string | undefined>();
    const uses: string[] = [];
    let block: string | undefined;
    for (const line of text.split("\n")) {
      const words: string[] = line.replace(/\/\/.*/, "").match(/[()]|[^\s()"]+/g) ?? [];
      const [verb, ...rest] = block ? [block, ...words] : words;
      const arrow = rest.indexOf("=>");
      if (rest[0] === "(" || rest[0] === ")") block = rest[0] === "(" && rest.length === 1 ? verb : undefined;
      else if (verb === "require" && rest.length === 2) required.push([rest[0], rest[1]]);
      else if (verb === "use" && rest[0]) uses.push(rest[0]);
      else if (verb === "replace" && arrow > 0)
        replaced.set(rest.slice(0, arrow).join(" "), rest[arrow + 2] && rest.slice(arrow + 1).join(" "));
    }
    const requires = required.map(([name, version]) => {
      const key = [`${name} ${version}`, name].find((each) => replaced.has(each));
      return { name, version, source: key ? replaced.get(key) : `${name} ${version}` };
    });
    return { requires, uses };
  },
};

/** Reads what `go.sum` has checksums of, as `module version` and `module version/go.mod`. */
const CHECKSUMS: ContentReader<readonly string[]> = {
  id: "go.sum",
  read: (text) =>
    text.split("\n").flatMap((line, index) => {
      const words = line.trim().split(/\s+/);
      if (words[0] && words.length !== 3) throw new DoesNotParse(index + 1);
      return words[0] ? `${words[0]} ${words[1]}` : [];
    }),
};

function readGoMod(files: SourceTree, folder: string): GoManifests | undefined {
  const path = joinPath(folder, "go.mod");
  const requires = files.read(path, GO_FILE)?.requires;
  return requires && { path, requires };
}

export const GO_SUM: LockFormat<GoManifests> = {
  lock: "go.sum",
  manifests: ["go.mod"],
  command: "go mod tidy",
  readManifests(files, folder) {
    const own = readGoMod(files, folder);
    const root = enclosingFolders(joinPath(folder, "go.mod")).find((at) =>
      files.isFile(joinPath(at, "go.work")),
    );
    if (!own || root === undefined) return own;
    const used = (files.read(joinPath(root, "go.work"), GO_FILE)?.uses ?? []).flatMap(
      (use) => followPath(root, use) ?? [],
    );
    if (!used.includes(folder)) return own;
    const others = used.filter((at) => at !== folder).map((at) => joinPath(at, "go.sum"));
    const paths = [joinPath(root, "go.work.sum"), ...others];
    files.prefetch(paths);
    const supplied = new Set(paths.flatMap((path) => files.read(path, CHECKSUMS) ?? []));
    return { ...own, elsewhere: own.requires.flatMap(checksumsFor).filter((sum) => supplied.has(sum)) };
  },
  check(text, { path, requires, elsewhere }) {
    const sums = new Set([...CHECKSUMS.read(text), ...(elsewhere ?? [])]);
    const versions = new Map(requires.map(({ name, version }) => [name, version]));
    return requires.flatMap((requirement): LockFault[] => {
      const { name, version, source = name } = requirement;
      const wanted = { path, trail: [`${name} ${version}`] };
      // In a workspace, Go takes the higher version and leaves `go.mod` as it is.
      if (versions.get(name) !== version && !elsewhere) {
        const why = `${name} is wanted as both ${version} and ${versions.get(name)}`;
        return [{ name, wanted, locked: [source], supplier: path, why }];
      }
      const missing = checksumsFor(requirement).find((sum) => !sums.has(sum));
      return missing
        ? [{ name, wanted, locked: [missing], why: `${source} is wanted and has no checksum` }]
        : [];
    });
  },
};

function checksumsFor({ source }: Requirement): string[] {
  return source ? [source, `${source}/go.mod`] : [];
}

export const GO_VENDOR: LockFormat<GoManifests> = {
  lock: "vendor/modules.txt",
  manifests: ["go.mod"],
  command: "go mod vendor",
  readManifests: readGoMod,
  check(text, { path, requires }) {
    const entries = text.matchAll(/^# (\S+) (v\S+).*\r?\n## explicit/gm);
    const vendored = new Map(Array.from(entries, ([, name, version]) => [name, version]));
    const wanted = new Map(requires.map(({ name, version }) => [name, version]));
    return [...new Set([...wanted.keys(), ...vendored.keys()])].flatMap((name) => {
      const [version, locked] = [wanted.get(name), vendored.get(name)];
      if (version === locked) return [];
      const why = version
        ? unmet(name, version, locked)
        : `${name} is vendored for ${path}, which does not want it`;
      return { name, wanted: { path, trail: [name] }, locked: [`# ${name}`], why };
    });
  },
};
