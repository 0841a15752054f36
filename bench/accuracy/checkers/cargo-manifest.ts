/** Reads from a `Cargo.toml` what `rustc` must be told. It shares no code with the service's reader of manifests. */

export class CargoManifest {
  /** The text of each table, by its heading. */
  readonly #tables = new Map<string, string>();
  /** What each feature turns on. */
  readonly #features = new Map<string, string[]>();
  /** The dependencies that are features too, on every platform. */
  readonly #optional: string[];

  constructor(private readonly text: string) {
    for (const table of text.replace(/#.*/g, "").split(/^\[/m))
      this.#tables.set(table.slice(0, table.indexOf("]")), table);
    const features = this.#tables.get("features") ?? "";
    for (const [, name, list] of features.matchAll(/^"?([\w-]+)"? *= *\[([^\]]*)/gm))
      this.#features.set(
        name,
        [...list.matchAll(/"(?:dep:)?([\w-]+)["/]/g)].map(([, next]) => next),
      );
    const inline = this.#tables.get("dependencies") ?? "";
    this.#optional = [
      ...[...inline.matchAll(/^([\w-]+) *=.*optional *= *true/gm)].map(([, name]) => name),
      ...[...this.#tables]
        .filter(([heading, table]) => heading.startsWith("dependencies.") && /optional *= *true/.test(table))
        .map(([heading]) => heading.slice("dependencies.".length)),
    ];
  }

  get crate(): string {
    return crateOf(this.#field("name") ?? "library");
  }

  get edition(): string {
    return this.#field("edition") ?? (/^edition\./m.test(this.text) ? "2021" : "2015");
  }

  dependsOn(crate: string): boolean {
    const name = crate.replaceAll("_", "[-_]");
    return [...this.#tables].some(
      ([heading, table]) =>
        heading.includes("dependencies") && new RegExp(`(^|\\.)${name} *[=.\\]]`, "m").test(table),
    );
  }

  /** Returns the default features, and all others that need only these crates and turn on none of `unwanted`. */
  features(crates: readonly string[], unwanted: readonly string[]): string[] {
    const lacking = [...unwanted, ...this.#optional.filter((name) => !crates.includes(crateOf(name)))];
    const possible = [...this.#features.keys(), ...this.#optional]
      .map((feature) => [...this.#closure(feature)])
      .filter((closure) => !closure.some((name) => lacking.includes(name)));
    return [...new Set([...this.#closure("default"), ...possible.flat()])];
  }

  /** Returns a feature and all that it turns on. */
  #closure(feature: string, found = new Set<string>()): Set<string> {
    if (found.has(feature)) return found;
    found.add(feature);
    for (const next of this.#features.get(feature) ?? []) this.#closure(next, found);
    return found;
  }

  #field(name: string): string | undefined {
    return new RegExp(`^${name} *= *"(.*?)"`, "m").exec(this.text)?.[1];
  }
}

function crateOf(name: string): string {
  return name.replaceAll("-", "_");
}
