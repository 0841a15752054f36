/**
 * Checks `uv.lock` as `uv lock --check` does: it must repeat each member's requirements, and its references must
 * hold. uv trusts the locked versions to meet those requirements, and here they are checked too.
 */
import { joinPath } from "../../git/path.ts";
import type { ContentReader } from "../languages/language.ts";
import { fieldsOf, stringsIn } from "../languages/untyped-config.ts";
import {
  type LockFault,
  type LockFormat,
  type LockMember,
  UnknownLockVersion,
  unmet,
} from "./lock-format.ts";
import { foldersMatching, readMembers } from "./members.ts";
import { meetsPythonSpecifier } from "./ranges.ts";
import {
  entryTrail,
  type PackageId,
  PackageList,
  parseToml,
  type TomlTable,
  tablesIn,
  textOf,
} from "./toml-lock.ts";

interface Requirement {
  readonly name: string;
  readonly specifier: string;
  /** The dependency group. It is empty for a dependency of the project or of one of its extras. */
  readonly group: string;
  /** The requirement as the manifest has it. */
  readonly written?: string;
}

interface Project {
  readonly name?: string;
  readonly version?: string;
  readonly requirements: readonly Requirement[];
  /** Set when a build backend supplies the requirements. */
  readonly dynamic: boolean;
  /** The packages whose source or version `tool.uv` decides. */
  readonly redirected: readonly string[];
  readonly members: readonly string[];
}

const REQUIREMENT = /^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?([^;()@]*)/;
/** The lists of files make up most of a lock. Their lines are emptied, so that the others keep their numbers. */
const FILE_LINE = /^(?:sdist = |[ \t]+)\{ (?:url|path|filename) = .*\},?$/gm;

const PROJECT: ContentReader<Project> = {
  id: "locked pyproject.toml",
  read(text) {
    const toml = parseToml(text);
    const [project, uv] = [fieldsOf(toml.project), fieldsOf(fieldsOf(toml.tool).uv)];
    const groups = new Map(
      Object.entries(fieldsOf(toml["dependency-groups"])).map(([group, list]) => [normalName(group), list]),
    );
    const { members, exclude } = fieldsOf(uv.workspace);
    const name = textOf(project.name);
    return {
      name: name && normalName(name),
      version: textOf(project.version),
      requirements: [
        ...requirementsIn([project.dependencies, project["optional-dependencies"]], ""),
        ...[...groups.keys()].flatMap((group) => requirementsIn(expandGroup(groups, group), group)),
        ...requirementsIn(uv["dev-dependencies"], "dev"),
      ],
      dynamic: stringsIn(project.dynamic).some((field) => field.endsWith("dependencies")),
      redirected: [
        ...Object.keys(fieldsOf(uv.sources)).map(normalName),
        ...requirementsIn(uv["override-dependencies"], "").map((override) => override.name),
      ],
      members: [...stringsIn(members), ...stringsIn(exclude).map((glob) => `!${glob}`)],
    };
  },
};

function expandGroup(groups: ReadonlyMap<string, unknown>, group: string): string[] {
  const included = new Set([group]);
  const requirements: string[] = [];
  for (const each of included)
    for (const item of Object.values(fieldsOf(groups.get(each)))) {
      if (typeof item === "string") requirements.push(item);
      else included.add(normalName(textOf(fieldsOf(item)["include-group"]) ?? group));
    }
  return requirements;
}

function requirementsIn(value: unknown, group: string): Requirement[] {
  return stringsIn(value).flatMap((requirement) => {
    const [, name, specifier] = REQUIREMENT.exec(requirement) ?? [];
    return name
      ? { name: normalName(name), specifier: specifier.replace(/\s/g, ""), group, written: requirement }
      : [];
  });
}

function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

export const UV: LockFormat<readonly LockMember<Project>[]> = {
  lock: "uv.lock",
  manifests: ["pyproject.toml"],
  command: "uv lock",
  readManifests(files, folder) {
    const root = files.read(joinPath(folder, "pyproject.toml"), PROJECT);
    const folders = ["", ...foldersMatching(files, folder, root?.members ?? [])];
    return root ? readMembers(files, folder, folders, "pyproject.toml", PROJECT) : undefined;
  },
  check(text, members) {
    const toml = parseToml(text.replace(FILE_LINE, ""));
    if (toml.version !== 1) throw new UnknownLockVersion(toml.version);
    const list = new PackageList(tablesIn(toml.package).map(packageOf));
    const redirected = new Set(members.flatMap(({ manifest }) => manifest.redirected));
    return [...members.flatMap((member) => memberFaults(list, member, redirected)), ...list.faults()];
  },
};

type UvPackage = PackageId & { readonly dependencies: readonly PackageId[]; readonly metadata: TomlTable };

function packageOf(entry: TomlTable): UvPackage {
  const lists = [entry["optional-dependencies"], entry["dev-dependencies"]].flatMap((table) =>
    Object.values(fieldsOf(table)),
  );
  const dependencies = [entry.dependencies, ...lists].flatMap(tablesIn).map(packageIdOf);
  return { ...packageIdOf(entry), dependencies, metadata: fieldsOf(entry.metadata) };
}

function packageIdOf({ name, version, source }: TomlTable): PackageId {
  return {
    name: textOf(name) ?? "",
    version: textOf(version),
    source: source ? stringsIn(source).join() : undefined,
  };
}

function memberFaults(
  list: PackageList<UvPackage>,
  { path, manifest }: LockMember<Project>,
  redirected: ReadonlySet<string>,
): LockFault[] {
  const { name, version, requirements, dynamic } = manifest;
  if (name === undefined) return [];
  const [entry] = list.matching({ name });
  const faults: LockFault[] = [];
  if (!entry || (version && entry.version && !meetsPythonSpecifier(entry.version, `==${version}`))) {
    const wanted = { path, trail: ["[project]", "version"] };
    faults.push({
      name,
      wanted,
      locked: entryTrail({ name }),
      why: unmet(name, version ?? "", entry?.version),
    });
  }
  if (!entry) return faults;
  const recorded = recordedRequirements(entry.metadata);
  const isSame = (a: Requirement, b: Requirement): boolean =>
    a.name === b.name && a.group === b.group && (redirected.has(a.name) || clausesOf(a) === clausesOf(b));
  for (const requirement of requirements) {
    const { name, specifier, written = name } = requirement;
    const wanted = { path, trail: [written] };
    const versions = list.matching({ name }).map(({ version = "" }) => version);
    // A requirement with a marker may be for a platform or a Python that the project leaves out.
    const isChecked = versions.length > 0 && !redirected.has(name) && !written.includes(";");
    if (!recorded.some((other) => isSame(requirement, other))) {
      const other = recorded.find((other) => other.name === name && other.group === requirement.group);
      const locked = [...entryTrail(entry), "[package.metadata", `name = "${name}"`];
      faults.push({
        name,
        wanted,
        locked,
        why: unmet(name, specifier, other && (other.specifier || "any version")),
      });
    } else if (isChecked && !versions.some((locked) => meetsPythonSpecifier(locked, specifier))) {
      const locked = [...entryTrail({ name }), "version"];
      faults.push({ name, wanted, locked, why: unmet(name, specifier, versions.join(" or ")) });
    }
  }
  for (const { name, group } of recorded) {
    if ((dynamic && !group) || requirements.some((own) => own.name === name && own.group === group)) continue;
    const locked = [...entryTrail(entry), "[package.metadata", `name = "${name}"`];
    faults.push({
      name,
      wanted: { path, trail: [] },
      locked,
      why: `${name} is locked for ${path}, which does not want it`,
    });
  }
  return faults;
}

function recordedRequirements(metadata: TomlTable): Requirement[] {
  const lists = [
    ["", metadata["requires-dist"]] as const,
    ...Object.entries(fieldsOf(metadata["requires-dev"])),
  ];
  return lists.flatMap(([group, list]) =>
    tablesIn(list).map(({ name, specifier }) => ({
      name: textOf(name) ?? "",
      specifier: textOf(specifier) ?? "",
      group,
    })),
  );
}

/** Leaves out what uv may spell in another way: the order of clauses, trailing zeros, and pre-releases' labels. */
function clausesOf({ specifier }: Requirement): string {
  return specifier
    .split(",")
    .filter(Boolean)
    .map((clause) =>
      clause
        .replace(/(?<=\d)[._-]?[a-z].*/i, "")
        .replace(/v|(\.0+)+$/g, "")
        .replace(/\b0+(?=\d)/g, ""),
    )
    .sort()
    .join();
}
