/**
 * Reads `pnpm-lock.yaml` line by line. pnpm writes one plain layout, and a YAML parser's tree of a large lock would
 * not fit in memory.
 */
import { getOrInsert } from "../../util/collections.ts";
import { DoesNotParse } from "../facts.ts";
import { UnknownLockVersion } from "./lock-format.ts";

/** How an importer or a catalog has locked one package. */
export interface Pin {
  field: string;
  specifier?: string;
  version?: string;
}

type Pins = Map<string, Pin>;

export interface PnpmLock {
  /** The major version of the format: 6 or 9. */
  version?: number;
  installsPeers: boolean;
  readonly overrides: Map<string, string>;
  readonly catalogs: Map<string, Pins>;
  /** The workspace's packages by their folders. The root is `.`. */
  readonly importers: Map<string, Pins>;
  /** Each locked package with the names and references of its dependencies, in turns. */
  readonly snapshots: Map<string, string[]>;
  /** The keys of the section `packages`. */
  readonly packages: Set<string>;
  /** The keys that lead to each entry which its map has twice. */
  readonly repeats: string[][];
}

const DEPENDENCIES = /^(dependencies|(dev|optional)Dependencies)$/;
/** Matches `key: value`, and both lines of the form `? key` and `: value` that YAML has for very long keys. */
const ENTRY = /^([ ]*)(?:\? (.*)|(: )?('[^'\n]*'|"[^"\n]*"|[^\s#'"{[-].*?):(?: +(.*))?)$/gm;

export function readPnpmLock(text: string): PnpmLock {
  const marker = /^(<{7}|>{7}|\t)/m.exec(text);
  if (marker) throw new DoesNotParse(text.slice(0, marker.index).split("\n").length);
  const lock: PnpmLock = {
    installsPeers: false,
    overrides: new Map(),
    catalogs: new Map(),
    importers: new Map(),
    snapshots: new Map(),
    packages: new Set(),
    repeats: [],
  };
  const keys: string[] = [];
  const columns: number[] = [];
  /** The keys so far of the open map at each depth. */
  const seen: Set<string>[] = [];
  // An earlier document of the file locks pnpm itself.
  ENTRY.lastIndex = Math.max(0, text.lastIndexOf("lockfileVersion:"));
  for (let match = ENTRY.exec(text); match; match = ENTRY.exec(text)) {
    const column = match[1].length + (match[3]?.length ?? 0);
    let depth = columns.length;
    while (depth > 0 && columns[depth - 1] >= column) depth--;
    if (depth === columns.length) seen[depth] = new Set();
    columns.length = keys.length = depth;
    columns.push(column);
    keys.push(unquote(match[2] ?? match[4]));
    // A resolution may hold a list, whose items have the same keys.
    if (seen[depth].has(keys[depth]) && keys[2] !== "resolution") lock.repeats.push([...keys]);
    seen[depth].add(keys[depth]);
    record(lock, keys, match[5]);
  }
  if (lock.version !== 6 && lock.version !== 9) throw new UnknownLockVersion(lock.version);
  return lock;
}

function record(lock: PnpmLock, keys: readonly string[], written = ""): void {
  const [section, first, second, third] = keys;
  if (section === "packages" && keys.length === 2) lock.packages.add(first);
  if (section === (lock.version === 6 ? "packages" : "snapshots")) {
    if (keys.length === 2) lock.snapshots.set(first, []);
    if (keys.length === 4 && DEPENDENCIES.test(second))
      lock.snapshots.get(first)?.push(third, unquote(written));
  } else if (section === "packages") return;
  else if (section === "lockfileVersion") lock.version = Number.parseInt(unquote(written), 10) || undefined;
  else if (section === "settings" && first === "autoInstallPeers")
    lock.installsPeers = unquote(written) === "true";
  else if (section === "overrides" && keys.length === 2) lock.overrides.set(first, unquote(written));
  else if (section === "catalogs" && keys.length > 1) pin(lock.catalogs, first, keys.slice(1), written);
  else if (section === "importers" && keys.length > 1)
    pin(lock.importers, first, keys.slice(2), written, true);
  // Version 6 lists the dependencies of a lone package at the top level.
  else if (DEPENDENCIES.test(section)) pin(lock.importers, ".", keys, written, true);
}

function pin(
  owners: Map<string, Pins>,
  owner: string,
  [field, name, key]: readonly string[],
  written: string,
  isImporter = false,
): void {
  const pins = getOrInsert(owners, owner, (): Pins => new Map());
  if ((key === "specifier" || key === "version") && (!isImporter || DEPENDENCIES.test(field)))
    getOrInsert(pins, name, (): Pin => ({ field }))[key] = unquote(written);
}

function unquote(written: string): string {
  const value = written.trimEnd();
  return value[0] === "'" || value[0] === '"' ? value.slice(1, -1) : value;
}

/** Returns the key of the package that a dependency's reference stands for. A link has none. */
export function snapshotKey({ version }: PnpmLock, name: string, reference: string): string | undefined {
  if (reference.startsWith("link:")) return undefined;
  // A reference that starts with a name is an alias, and is a whole key already.
  if (version === 6) return /^(file:|[^(]*\/)/.test(reference) ? reference : `/${name}@${reference}`;
  return /^[^:(]*@/.test(reference) ? reference : `${name}@${reference}`;
}
