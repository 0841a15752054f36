/** Checks `package-lock.json` as `npm ci` and `npm ls` do: each dependency must find a version that it accepts. */
import { dirname, joinPath } from "../../git/path.ts";
import type { ContentReader } from "../languages/language.ts";
import { fieldsOf } from "../languages/untyped-config.ts";
import type { SourceTree } from "../source-tree.ts";
import {
  type LockFault,
  type LockFormat,
  type LockMember,
  UnknownLockVersion,
  unmet,
} from "./lock-format.ts";
import { foldersMatching, readMembers } from "./members.ts";
import {
  dependenciesOf,
  NODE_PACKAGE,
  type NodeDependency,
  type NodePackage,
  overriddenName,
  parseJson,
} from "./package-json.ts";
import { meetsNpmRange } from "./ranges.ts";

interface NpmManifests {
  /** The root comes first. */
  readonly members: readonly LockMember<NodePackage>[];
  readonly ignoresPeers: boolean;
}

const IGNORES_PEERS: ContentReader<boolean> = {
  id: "npmrc",
  read: (text) => /^[ \t]*(legacy-peer-deps|force)[ \t]*(=[ \t]*"?true|\r?$)/m.test(text),
};

export const NPM_SHRINKWRAP: LockFormat<NpmManifests> = {
  lock: "npm-shrinkwrap.json",
  manifests: ["package.json"],
  command: "npm install",
  readManifests,
  check,
};

export const NPM: LockFormat<NpmManifests> = {
  ...NPM_SHRINKWRAP,
  lock: "package-lock.json",
  readManifests: (files, folder) =>
    files.isFile(joinPath(folder, NPM_SHRINKWRAP.lock)) ? undefined : readManifests(files, folder),
};

function readManifests(files: SourceTree, folder: string): NpmManifests | undefined {
  const root = files.read(joinPath(folder, "package.json"), NODE_PACKAGE);
  if (!root || (root.tool ?? "npm") !== "npm") return undefined;
  const folders = ["", ...foldersMatching(files, folder, root.workspaces)];
  const members = readMembers(files, folder, folders, "package.json", NODE_PACKAGE);
  return members && { members, ignoresPeers: !!files.read(joinPath(folder, ".npmrc"), IGNORES_PEERS) };
}

function check(text: string, { members, ignoresPeers }: NpmManifests): LockFault[] {
  const lock = fieldsOf(parseJson(text));
  if (!lock.packages) throw new UnknownLockVersion(lock.lockfileVersion);
  const entries = fieldsOf(lock.packages);
  const memberAt = new Map(members.map((member) => [member.folder, member]));
  const overrides = overridesOf(members[0].manifest);
  const faults: LockFault[] = [];
  // npm drops an entry that nothing leads to, so only the others are checked.
  const reached = new Set(memberAt.keys());
  for (const from of reached) {
    const member = memberAt.get(from);
    const entry = fieldsOf(entries[from]);
    if (member && !entries[from] && from !== "") {
      const name = member.manifest.name ?? from;
      faults.push({ name, wanted: { path: member.path, trail: [] }, locked: [], why: unmet(name, "") });
    }
    if (entry.inBundle && from.lastIndexOf("node_modules/") > 0) continue;
    const listed = member?.manifest.dependencies ?? dependenciesOf(entry);
    for (const dependency of new Map(listed.map((each) => [each.name, each])).values()) {
      const { name, field } = dependency;
      const isPeer = field === "peerDependencies";
      if ((isPeer && ignoresPeers) || (field === "devDependencies" && !member)) continue;
      const place = placeOf(entries, from, name);
      const { link, resolved } = fieldsOf(place && entries[place]);
      const target = link && typeof resolved === "string" ? resolved : place;
      if (target !== undefined && !dependency.optionalPeer) reached.add(target);
      const supplier = target === undefined ? undefined : memberAt.get(target);
      // The root always gets its own workspaces, whatever range it writes.
      if (supplier && from === "") continue;
      const version = supplier?.manifest.version ?? fieldsOf(target && entries[target]).version;
      const spec = overrides.has(name) ? overrides.get(name) : dependency.spec;
      if (target === undefined ? mayBeAbsent(dependency, entry) : isMet(version, spec)) continue;
      faults.push({
        name,
        tolerable: isPeer && target !== undefined ? "peers" : undefined,
        wanted: { path: member?.path, trail: [...(member ? [] : [`"${from}"`]), `"${field}"`, `"${name}"`] },
        locked: [`"${target ?? `node_modules/${name}`}": {`, '"version"'],
        supplier: supplier?.path,
        why: unmet(name, spec ?? "", target === undefined ? undefined : String(version)),
      });
    }
  }
  return faults;
}

function isMet(version: unknown, spec: string | undefined): boolean {
  return typeof version !== "string" || spec === undefined || meetsNpmRange(version, spec);
}

function mayBeAbsent(
  { name, optionalPeer }: NodeDependency,
  entry: Readonly<Record<string, unknown>>,
): boolean {
  return (
    !!optionalPeer || (Array.isArray(entry.bundleDependencies) && entry.bundleDependencies.includes(name))
  );
}

/** Returns the entry that Node would load for `name` from the folder `from`. */
function placeOf(entries: Readonly<Record<string, unknown>>, from: string, name: string): string | undefined {
  for (let folder = from; ; ) {
    const place = joinPath(folder, `node_modules/${name}`);
    if (place in entries) return place;
    if (folder === "") return undefined;
    const nested = folder.lastIndexOf("node_modules/");
    folder = nested < 0 ? dirname(folder) : folder.slice(0, Math.max(0, nested - 1));
  }
}

/** Returns the range that replaces all others for a package, or `undefined` where that depends on who asks. */
function overridesOf({ overrides, dependencies }: NodePackage): Map<string, string | undefined> {
  const found = new Map<string, string | undefined>();
  const visit = (level: unknown, isTop: boolean): void => {
    for (const [key, value] of Object.entries(fieldsOf(level))) {
      const name = overriddenName(key);
      if (typeof value !== "string") {
        if ("." in fieldsOf(value) || key !== name) found.set(name, undefined);
        visit(value, false);
      } else {
        const spec =
          value[0] === "$" ? dependencies.findLast((own) => `$${own.name}` === value)?.spec : value;
        found.set(name, isTop && key === name && !found.has(name) ? spec : undefined);
      }
    }
  };
  visit(overrides, true);
  return found;
}
