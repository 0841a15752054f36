/**
 * Finds an import that takes a name which its module already has. A module, a function and a macro may share a name, so the
 * two must be known to fill one namespace.
 */
import type { Item } from "../facts.ts";
import { areNested } from "../syntax/reader.ts";
import { tokenize } from "../syntax/tokens.ts";
import { ownName, type PlacedItem } from "./meaning.ts";
import { conditionsOf, moduleOf } from "./module-tree.ts";
import type { PathLookup } from "./paths.ts";

const SPACES = ["type", "value"] as const;
type Namespace = (typeof SPACES)[number];

export class RepeatedImports {
  constructor(private readonly paths: PathLookup) {}

  /** Returns the namesake with which an item clashes, if either of the two is an import. */
  of({ file, item }: PlacedItem): PlacedItem | undefined {
    const { modules } = this.paths;
    const name = ownName(item);
    const module = moduleOf(file, item.traits);
    if (!modules.placement(file) || modules.mayBeRewritten(module) || name.endsWith(" as _"))
      return undefined;
    const rival = modules
      .itemsNamed({ file, scope: "" }, item.name)
      .filter((other) => other.line !== item.line && (other.alias || item.alias))
      .filter((other) => areNested(conditionsOf(file, item), conditionsOf(file, other)))
      .find((other) => {
        const filled = this.#filledBy(file, other);
        return this.#filledBy(file, item).some((space) => filled.includes(space));
      });
    return rival && { file, item: rival };
  }

  /** Returns the namespaces that an item is sure to fill. */
  #filledBy(file: string, item: Item): Namespace[] {
    const { alias, traits } = item;
    if (!alias) return traits.kind === "generated" ? [] : SPACES.filter((space) => space === item.space);
    const meanings = SPACES.map((space) => this.paths.imported(moduleOf(file, traits), alias.name, space));
    if (meanings[0].is !== "outside")
      return SPACES.filter((_, index) => {
        const meaning = meanings[index];
        return meaning.is === "items"
          ? meaning.found[0].item.traits.kind !== "generated"
          : meaning.is === "module";
      });
    // Dependencies are not read, so only the file's own code tells what it imports from one.
    const used = traits.visibility
      ? undefined
      : namespaceOf(ownName(item), this.paths.modules.files.lines(file));
    return used ? [used] : [];
  }
}

/** Returns the namespace in which a file uses a name, if that is the same everywhere. */
function namespaceOf(name: string, lines: readonly string[]): Namespace | undefined {
  const { texts, ends } = tokenize(lines.join("\n"));
  const isType = /^[A-Z].*[a-z]/.test(name);
  const spaces = new Set<Namespace>();
  let [inImport, attributeEnd] = [false, 0];
  for (const [at, text] of texts.entries()) {
    if (text === "use" || text === ";") inImport = text === "use";
    else if (text === "#" && texts[at + 1] === "[") attributeEnd = ends[at + 1];
    if (text !== name || inImport || /^(::|\.)$/.test(texts[at - 1])) continue;
    if (at < attributeEnd || texts[at + 1] === "!") return undefined;
    const leads = texts[at + 1] === "::" && texts[at + 2] !== "<";
    spaces.add(isType || leads || texts[at - 1] === "mod" ? "type" : "value");
  }
  return spaces.size === 1 ? [...spaces][0] : undefined;
}
