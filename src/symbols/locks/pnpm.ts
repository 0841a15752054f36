/** Checks `pnpm-lock.yaml` as `pnpm install --frozen-lockfile` does. */
import { parse as parseYaml, YAMLError } from "yaml";
import { joinPath } from "../../git/path.ts";
import { DoesNotParse } from "../facts.ts";
import type { ContentReader } from "../languages/language.ts";
import { fieldsOf, stringsIn } from "../languages/untyped-config.ts";
import { type LockFault, type LockFormat, type LockMember, unmet } from "./lock-format.ts";
import { foldersMatching, readMembers } from "./members.ts";
import { NODE_PACKAGE, type NodeDependency, type NodePackage, overriddenName } from "./package-json.ts";
import { type PnpmLock, readPnpmLock, snapshotKey } from "./pnpm-lock.ts";
import { meetsNpmRange } from "./ranges.ts";

interface Workspace {
  readonly packages: readonly string[];
  readonly catalogs: Readonly<Record<string, unknown>>;
  readonly overrides: Readonly<Record<string, unknown>>;
}

interface PnpmManifests extends Omit<Workspace, "packages"> {
  readonly members: readonly LockMember<NodePackage>[];
  readonly workspacePath: string;
  readonly overridesPath: string;
}

const WORKSPACE: ContentReader<Workspace> = {
  id: "locked pnpm-workspace",
  read(text) {
    try {
      // With this schema, the range `1.10` stays a string.
      const yaml = fieldsOf(parseYaml(text, { logLevel: "error", schema: "failsafe", merge: true }));
      const catalogs = { default: yaml.catalog, ...fieldsOf(yaml.catalogs) };
      return { packages: stringsIn(yaml.packages), catalogs, overrides: fieldsOf(yaml.overrides) };
    } catch (error) {
      throw new DoesNotParse((error instanceof YAMLError && error.linePos?.[0].line) || 1);
    }
  },
};

export const PNPM: LockFormat<PnpmManifests> = {
  lock: "pnpm-lock.yaml",
  manifests: ["package.json", "pnpm-workspace.yaml"],
  command: "pnpm install --no-frozen-lockfile",
  readManifests(files, folder) {
    const [rootPath, workspacePath] = PNPM.manifests.map((name) => joinPath(folder, name));
    const [root, workspace] = [files.read(rootPath, NODE_PACKAGE), files.read(workspacePath, WORKSPACE)];
    if (root === null || workspace === null || (root?.tool ?? "pnpm") !== "pnpm") return undefined;
    const folders = ["", ...foldersMatching(files, folder, workspace?.packages ?? [])];
    const members = readMembers(files, folder, folders, "package.json", NODE_PACKAGE);
    const overrides = { ...workspace?.overrides, ...root?.pnpmOverrides };
    const overridesPath = Object.keys(root?.pnpmOverrides ?? {}).length > 0 ? rootPath : workspacePath;
    return (
      members && { members, catalogs: workspace?.catalogs ?? {}, overrides, workspacePath, overridesPath }
    );
  },
  check(text, manifests) {
    const lock = readPnpmLock(text);
    return [
      ...lock.repeats.map(repeatFault),
      ...overrideFaults(lock, manifests),
      ...manifests.members.flatMap((member) => importerFaults(lock, manifests, member)),
      ...missingSnapshots(lock),
    ];
  },
};

/** An override's value is written to the lock as it is, unless it refers to something else. */
const REFERENCE = /^(\$|catalog:|link:|file:|-$)/;

function repeatFault(keys: readonly string[]): LockFault {
  const key = keys[keys.length - 1];
  const locked = keys.map(keyAsWritten);
  const name = keys.length === 2 ? overriddenName(key.replace(/^\//, "")) : key;
  return { name, wanted: { trail: [...locked, keyAsWritten(key)] }, locked, why: `${key} is locked twice` };
}

function overrideFaults(lock: PnpmLock, { overrides, overridesPath }: PnpmManifests): LockFault[] {
  return [...new Set([...Object.keys(overrides), ...lock.overrides.keys()])].flatMap((key) => {
    const [wanted, locked] = [stringsIn(overrides[key]).at(0), lock.overrides.get(key)];
    if (wanted === locked || (locked && REFERENCE.test(wanted ?? ""))) return [];
    return {
      name: overriddenName(key),
      wanted: { path: overridesPath, trail: ["overrides", key] },
      locked: ["overrides", key],
      why:
        wanted === undefined
          ? `${key} is overridden only in the lock`
          : unmet(`the override ${key}`, wanted, locked),
    };
  });
}

function importerFaults(
  lock: PnpmLock,
  manifests: PnpmManifests,
  member: LockMember<NodePackage>,
): LockFault[] {
  const importer = member.folder || ".";
  const pins = lock.importers.get(importer);
  const wanted = new Map<string, NodeDependency>();
  for (const dependency of member.manifest.dependencies) {
    const earlier = wanted.get(dependency.name)?.field;
    if (dependency.field === "peerDependencies" && !lock.installsPeers) continue;
    // Unlike npm, pnpm lets `devDependencies` count least.
    if (dependency.field !== "devDependencies" || (earlier ?? "peerDependencies") === "peerDependencies")
      wanted.set(dependency.name, dependency);
  }
  const overridden = new Map<string, string | undefined>();
  for (const [key, value] of lock.overrides) {
    const name = overriddenName(key);
    overridden.set(name, key === name && !overridden.has(name) && !REFERENCE.test(value) ? value : undefined);
  }
  const faults: LockFault[] = [];
  for (const name of new Set([...wanted.keys(), ...(pins?.keys() ?? [])])) {
    const [dependency, pin] = [wanted.get(name), pins?.get(name)];
    const spec = overridden.has(name) ? overridden.get(name) : dependency?.spec;
    const at = { path: member.path, trail: dependency ? [`"${dependency.field}"`, `"${name}"`] : [] };
    const fault = (why: string, more?: Partial<LockFault>): void =>
      void faults.push({ name, wanted: at, locked: [`${importer}:`, name, "version"], why, ...more });
    if (!dependency) fault(`${name} is locked for ${member.path}, which does not want it`);
    else if (spec === undefined || spec.startsWith("link:")) continue;
    else if (pin?.specifier !== spec) {
      if (!overridden.has(name) || dependency.field !== "peerDependencies")
        fault(unmet(name, spec, pin?.specifier));
    } else if (spec.startsWith("catalog:")) {
      const catalog = spec.slice("catalog:".length) || "default";
      const range = stringsIn(fieldsOf(manifests.catalogs[catalog])[name]).at(0);
      const locked = lock.catalogs.get(catalog)?.get(name)?.specifier;
      const more = { supplier: manifests.workspacePath, locked: ["catalogs", name, "specifier"] };
      if (range === undefined)
        fault(`${name} is wanted from a catalog that lacks it`, {
          ...more,
          first: `put ${name} back in the catalog`,
        });
      else if (locked !== undefined && locked !== range) fault(unmet(name, range, locked), more);
    } else {
      const version = withoutPeers(pin.version ?? "");
      if (!meetsNpmRange(version, spec)) fault(unmet(name, spec, version));
    }
  }
  return faults;
}

/** Follows every reference from the importers, and returns those that lead nowhere. */
function missingSnapshots(lock: PnpmLock): LockFault[] {
  const faults: LockFault[] = [];
  const reached = new Set<string>();
  const section = lock.version === 6 ? "packages:" : "snapshots:";
  const follow = (from: string, name: string, reference: string, isImporter = false): void => {
    const key = snapshotKey(lock, name, reference);
    if (key === undefined || reached.has(key)) return;
    const isListed = lock.version === 6 || lock.packages.has(withoutPeers(key));
    if (isListed && lock.snapshots.has(key)) return void reached.add(key);
    faults.push({
      name,
      wanted: { trail: isImporter ? [`${from}:`, name, "version"] : [section, keyAsWritten(from), name] },
      locked: [section, keyAsWritten(key)],
      why: unmet(name, reference),
    });
  };
  for (const [importer, pins] of lock.importers)
    for (const [name, { version }] of pins) if (version) follow(importer, name, version, true);
  for (const key of reached) {
    const references = lock.snapshots.get(key) ?? [];
    for (let index = 0; index < references.length; index += 2)
      follow(key, references[index], references[index + 1]);
  }
  return faults;
}

function keyAsWritten(key: string): string {
  return key.startsWith("@") ? `'${key}':` : `${key}:`;
}

function withoutPeers(reference: string): string {
  const bracket = reference.indexOf("(");
  return bracket < 0 ? reference : reference.slice(0, bracket);
}
