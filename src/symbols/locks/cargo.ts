/** Checks `Cargo.lock` as `cargo --locked` does: it must be just what the workspace's manifests resolve to. */
import { joinPath } from "../../git/path.ts";
import type { ContentReader } from "../languages/language.ts";
import { followPath } from "../languages/paths.ts";
import { fieldsOf, stringsIn } from "../languages/untyped-config.ts";
import {
  type LockFault,
  type LockFormat,
  type LockMember,
  UnknownLockVersion,
  unmet,
} from "./lock-format.ts";
import { foldersMatching, readMembers } from "./members.ts";
import { meetsCargoRequirement } from "./ranges.ts";
import {
  entryTrail,
  type LockedPackage,
  type PackageId,
  PackageList,
  parseToml,
  type TomlTable,
  tablesIn,
  textOf,
} from "./toml-lock.ts";

interface CrateDependency {
  /** The name in the manifest, and that of the package, which differ after a rename. */
  readonly key: string;
  readonly name: string;
  readonly table: string;
  readonly requirement?: string;
  readonly path?: string;
  readonly inherited: boolean;
}

interface Crate {
  readonly name?: string;
  /** It is unset when the version is the workspace's. */
  readonly version?: string;
  readonly dependencies: readonly CrateDependency[];
  readonly workspace?: {
    readonly members: readonly string[];
    readonly exclude: readonly string[];
    readonly version?: string;
    readonly dependencies: readonly CrateDependency[];
  };
}

type Crates = readonly LockMember<Crate>[];

const CRATE: ContentReader<Crate> = {
  id: "locked Cargo.toml",
  read(text) {
    const toml = parseToml(text);
    const [own, workspace] = [fieldsOf(toml.package), fieldsOf(toml.workspace)];
    return {
      name: textOf(own.name),
      version: own.version === undefined ? "0.0.0" : textOf(own.version),
      dependencies: [toml, ...Object.values(fieldsOf(toml.target)).map(fieldsOf)].flatMap(dependenciesIn),
      workspace: toml.workspace
        ? {
            members: stringsIn(workspace.members),
            exclude: stringsIn(workspace.exclude),
            version: textOf(fieldsOf(workspace.package).version),
            dependencies: dependenciesIn(workspace),
          }
        : undefined,
    };
  },
};

function dependenciesIn(owner: TomlTable): CrateDependency[] {
  const tables = Object.keys(owner).filter((table) => /^((dev|build)[-_])?dependencies$/.test(table));
  return tables.flatMap((table) =>
    Object.entries(fieldsOf(owner[table])).map(([key, value]) => {
      const { package: name, version, path, workspace } = fieldsOf(value);
      const requirement = textOf(value) ?? textOf(version);
      return {
        key,
        name: textOf(name) ?? key,
        table,
        requirement,
        path: textOf(path),
        inherited: !!workspace,
      };
    }),
  );
}

export const CARGO: LockFormat<Crates> = {
  lock: "Cargo.lock",
  manifests: ["Cargo.toml"],
  command: "cargo update --workspace",
  readManifests(files, root) {
    const crate = files.read(joinPath(root, "Cargo.toml"), CRATE);
    if (!crate) return undefined;
    const { workspace } = crate;
    const folders = new Set(["", ...foldersMatching(files, root, workspace?.members ?? [])]);
    const isExcluded = (folder: string): boolean =>
      !workspace || workspace.exclude.some((path) => `${folder}/`.startsWith(`${followPath("", path)}/`));
    for (const folder of folders)
      if (folder && isExcluded(folder) && !workspace?.members.includes(folder)) folders.delete(folder);
    // A crate that a member names by its path is a member too.
    for (;;) {
      const known = folders.size;
      const members = readMembers(files, root, [...folders], "Cargo.toml", CRATE);
      for (const { folder, manifest } of members ?? [])
        for (const dependency of manifest.dependencies) {
          const { path } = inherit(dependency, crate) ?? {};
          const target = path && followPath(dependency.inherited ? "" : folder, path);
          if (target && !isExcluded(target)) folders.add(target);
        }
      if (folders.size === known) return members;
    }
  },
  check(text, crates) {
    const toml = parseToml(text);
    if (Number(toml.version) > 4 || !toml.package) throw new UnknownLockVersion(toml.version);
    const list = new PackageList(
      tablesIn(toml.package).map((entry) => ({
        name: textOf(entry.name) ?? "",
        version: textOf(entry.version),
        // A reference to a git source leaves out the commit.
        source: textOf(entry.source)?.split("#")[0],
        dependencies: stringsIn([entry.dependencies, entry.replace]).map(packageIdOf),
      })),
    );
    const faults = [...crates.flatMap((crate) => memberFaults(list, crates, crate)), ...list.faults()];
    return [...faults, ...unusedPackages(list)];
  },
};

function packageIdOf(reference: string): PackageId {
  const [name, version, source] = reference.split(" ");
  return { name, version, source: source?.slice(1, -1).split("#")[0] };
}

function inherit(dependency: CrateDependency, { workspace }: Crate): CrateDependency | undefined {
  return dependency.inherited
    ? workspace?.dependencies.find(({ key }) => key === dependency.key)
    : dependency;
}

function memberFaults(
  list: PackageList<LockedPackage>,
  crates: Crates,
  { path, manifest }: LockMember<Crate>,
): LockFault[] {
  const { name } = manifest;
  if (name === undefined) return [];
  const [root] = crates;
  const version = manifest.version ?? root.manifest.workspace?.version;
  const entry = list.matching({ name }).find(({ source }) => !source);
  const faults: LockFault[] = [];
  if (!entry || (version && entry.version !== version)) {
    const wanted = { path: manifest.version ? path : root.path, trail: ["package]", "version"] };
    faults.push({
      name,
      wanted,
      locked: entryTrail({ name }),
      why: unmet(name, version ?? "", entry?.version),
    });
  }
  if (!entry) return faults;
  const unclaimed = new Set(entry.dependencies.map((reference) => reference.name));
  for (const own of manifest.dependencies) {
    const dependency = inherit(own, root.manifest);
    const { name, requirement = "" } = dependency ?? own;
    unclaimed.delete(name);
    const references = entry.dependencies.filter((reference) => reference.name === name);
    const versions = references
      .flatMap((reference) => list.matching(reference))
      .map(({ version = "" }) => version);
    if (dependency && versions.some((locked) => meetsCargoRequirement(locked, requirement))) continue;
    faults.push({
      name,
      wanted: { path, trail: [own.table, own.key] },
      locked: [...entryTrail({ name }), "version"],
      supplier: dependency ? undefined : root.path,
      why: dependency
        ? unmet(name, requirement, versions.join(" or ") || undefined)
        : `${name} is wanted from workspace.dependencies, which lacks it`,
      first: dependency ? undefined : `put ${own.key} back in workspace.dependencies`,
    });
  }
  for (const name of unclaimed) {
    const why = `${name} is locked for ${path}, which does not want it`;
    faults.push({ name, wanted: { path, trail: [] }, locked: [...entryTrail(entry), `"${name}`], why });
  }
  return faults;
}

/** Cargo would drop a package that nothing leads to, and `--locked` forbids that too. */
function unusedPackages(list: PackageList<LockedPackage>): LockFault[] {
  const reached = new Set(list.packages.filter(({ source }) => !source));
  for (const { dependencies } of reached)
    for (const reference of dependencies) for (const found of list.matching(reference)) reached.add(found);
  const unused = list.packages.filter((entry) => !reached.has(entry));
  // What only an unused package needs goes with it, and is no fault of its own.
  const needed = new Set(
    unused.flatMap(({ dependencies }) => dependencies.flatMap((id) => list.matching(id))),
  );
  return unused
    .filter((entry) => !needed.has(entry))
    .map((entry) => ({
      name: entry.name,
      wanted: { trail: entryTrail(entry) },
      locked: entryTrail(entry),
      why: `${entry.name} ${entry.version} is locked and nothing wants it`,
    }));
}
