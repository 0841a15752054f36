/**
 * Finds an import that takes a name which its module already has. A module, a function and a macro may share a name, so the
 * two must be known to fill one namespace.
 */
import type { Item } from "../facts.ts";
import { areNested } from "../syntax/reader.ts";
import { tokenize } from "../syntax/tokens.ts";
import { type Meaning, ownName, type PlacedItem } from "./meaning.ts";
import { conditionsOf, moduleOf } from "./module-tree.ts";
import type { PathLookup } from "./paths.ts";

const SPACES = ["type", "value"] as const;
/** Matches what stands before a member, a later name of a path, or the name of a new item. */
const BEFORE_OTHER_NAME = /^(::|\.|const|enum|fn|mod|static|struct|trait|type)$/;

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
    const namesakes = modules
      .itemsNamed({ file, scope: "" }, item.name)
      .filter((other) => other.line !== item.line && (other.alias || item.alias))
      .filter((other) => areNested(conditionsOf(file, item), conditionsOf(file, other)));
    if (namesakes.length === 0) return undefined;
    const filled = this.#filledBy(file, item);
    const rival = namesakes.find((other) =>
      this.#filledBy(file, other).some((space) => filled.includes(space)),
    );
    return rival && { file, item: rival };
  }

  /** Returns the namespaces that an item is sure to fill. */
  #filledBy(file: string, item: Item): Namespace[] {
    const { alias, traits } = item;
    if (!alias) return traits.kind === "generated" ? [] : SPACES.filter((space) => space === item.space);
    if (traits.isModule || traits.kind === "crate") return ["type"];
    const meanings = SPACES.map((space) => this.paths.imported(moduleOf(file, traits), alias.name, space));
    if (meanings[0].is !== "outside") return SPACES.filter((space, index) => fills(meanings[index], space));
    // Dependencies are not read, so only the file's own code tells what it imports from one.
    const used = traits.visibility
      ? undefined
      : namespaceOf(ownName(item), this.paths.modules.files.lines(file));
    return used ? [used] : [];
  }
}

/** The constructor of a struct with a private field may be out of an import's reach. */
function fills(meaning: Meaning, space: Namespace): boolean {
  if (meaning.is !== "items") return meaning.is === "module";
  const { kind, sealed } = meaning.found[0].item.traits;
  return kind !== "generated" && !(sealed && space === "value");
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
    if (text !== name || BEFORE_OTHER_NAME.test(texts[at - 1]) || (inImport && texts[at + 1] !== "::"))
      continue;
    if (at < attributeEnd || texts[at + 1] === "!") return undefined;
    const leads = texts[at + 1] === "::" && texts[at + 2] !== "<";
    spaces.add(isType || leads ? "type" : "value");
  }
  return spaces.size === 1 ? [...spaces][0] : undefined;
}
