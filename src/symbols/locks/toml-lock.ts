/** What the locks of Cargo and uv share: a TOML list of packages that name each other. */
import { parse, TomlError } from "smol-toml";
import { groupBy } from "../../util/collections.ts";
import { DoesNotParse } from "../facts.ts";
import { fieldsOf } from "../languages/untyped-config.ts";
import { type LockFault, type Trail, unmet } from "./lock-format.ts";

export type TomlTable = Readonly<Record<string, unknown>>;

/** A reference gives the version and the source only where the name alone would not tell packages apart. */
export interface PackageId {
  readonly name: string;
  readonly version?: string;
  readonly source?: string;
}

export interface LockedPackage extends PackageId {
  readonly dependencies: readonly PackageId[];
}

export function parseToml(text: string): TomlTable {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw error instanceof TomlError ? new DoesNotParse(error.line) : error;
  }
}

export function tablesIn(value: unknown): TomlTable[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function entryTrail({ name, version }: PackageId): Trail {
  return [`[[package]]\nname = "${name}"${version ? `\nversion = "${version}"` : ""}`];
}

export class PackageList<Package extends LockedPackage> {
  readonly #byName: ReadonlyMap<string, readonly Package[]>;

  constructor(readonly packages: readonly Package[]) {
    this.#byName = groupBy(packages, ({ name }) => name);
  }

  matching({ name, version, source }: PackageId): Package[] {
    const found = (this.#byName.get(name) ?? []).filter(
      (other) => (version ?? other.version) === other.version && (source ?? other.source) === other.source,
    );
    // Cargo's own packages have no source, so a reference that gives none means them.
    const local = version && !source && found.length > 1 ? found.filter((other) => !other.source) : [];
    return local.length > 0 ? local : found;
  }

  /** Returns the packages that are listed twice, and the references that fit no package or several. */
  faults(): LockFault[] {
    const repeated = this.packages.filter((own) =>
      this.matching(own).some((other) => other !== own && other.source === own.source),
    );
    return [
      ...repeated.map((own) => ({
        name: own.name,
        wanted: { trail: [...entryTrail(own), ...entryTrail(own)] },
        locked: entryTrail(own),
        why: `${own.name} ${own.version} is locked twice`,
      })),
      ...this.packages.flatMap((from) =>
        from.dependencies.flatMap((wanted) => this.#faultOf(from, wanted) ?? []),
      ),
    ];
  }

  #faultOf(from: Package, wanted: PackageId): LockFault | undefined {
    const found = this.matching(wanted);
    if (found.length === 1) return undefined;
    const { name, version = "" } = wanted;
    const others = this.#byName.get(name)?.map((other) => other.version);
    return {
      name,
      wanted: { trail: [...entryTrail(from), `"${name}`] },
      locked: entryTrail(found.at(-1) ?? wanted),
      why:
        found.length > 1
          ? `${from.name} does not say which of the locked versions of ${name} it wants`
          : unmet(name, version, others?.join(" or ")),
    };
  }
}
