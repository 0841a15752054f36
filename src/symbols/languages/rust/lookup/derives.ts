/** Finds the traits that a type derives, and that one of its fields is sure to lack. */
import { MEMBER_SEPARATOR } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import { typeName } from "../chain.ts";
import { STANDARD_DERIVES } from "../syntax/data-types.ts";
import { areNested } from "../syntax/reader.ts";
import { type MaybeType, type PlacedItem, type Type, typeNamed } from "./meaning.ts";
import type { RustMemberLookup } from "./members.ts";
import type { Module } from "./module-tree.ts";
import type { PathLookup } from "./paths.ts";
import { asPart, BOUNDS, isStandardData } from "./types.ts";

export interface UnmetDerive {
  readonly derive: PlacedItem;
  readonly trait: string;
  /** The field's type, or the part of it, that lacks the trait. */
  readonly lacker: Type;
}

const COMPARISONS = "Eq Hash Ord PartialEq PartialOrd";

function traitsByType(table: Readonly<Record<string, string>>): ReadonlyMap<string, ReadonlySet<string>> {
  return new Map(
    Object.entries(table).flatMap(([types, traits]) =>
      types.split(" ").map((type) => [type, wordSet(traits)]),
    ),
  );
}

/** The traits that a type of the standard library never has. */
const LACKS = traitsByType({
  "f32 f64": "Eq Hash Ord",
  "Arc BTreeMap BTreeSet Box Cow OsString PathBuf Rc String Vec VecDeque": "Copy",
  "HashMap HashSet": "Copy Hash Ord PartialOrd",
  "File Mutex RwLock": `Clone Copy ${COMPARISONS}`,
  "Instant IpAddr Result SocketAddr SystemTime": "Default",
  RefCell: "Copy Hash",
  "{&mut}": "Clone Copy",
});

/** The traits that a type of the standard library has only if what it holds has them. */
const PASSES_ON = traitsByType({
  "BTreeMap BTreeSet HashMap HashSet Option Result Vec VecDeque {slice}": `Clone Copy Debug ${COMPARISONS}`,
  "Box {tuple}": `Clone Copy Debug Default ${COMPARISONS}`,
  "Arc Rc {&} {&mut}": `Debug ${COMPARISONS}`,
});

export class Derives {
  constructor(
    private readonly paths: PathLookup,
    private readonly members: RustMemberLookup,
  ) {}

  /** `name` is that of a field in the module, such as `Bed:depth` or `Shape:Circle.radius`. */
  unmetBy(module: Module, name: string): UnmetDerive | undefined {
    const { modules } = this.paths;
    if (modules.mayBeRewritten(module)) return undefined;
    const { file } = module;
    const [owner, field] = name.split(MEMBER_SEPARATOR);
    const [item] = modules.itemsNamed(module, name).filter(({ traits }) => traits.kind === "field");
    // Two types of one name are for different builds, and each has derives of its own.
    if (!item?.holds || modules.itemsNamed(module, owner).length > 1) return undefined;
    for (const trait of STANDARD_DERIVES) {
      const derive = modules
        .itemsNamed(module, `impl ${trait} for ${owner}`)
        .find(
          ({ traits }) =>
            traits.isDerived && areNested(traits.conditions ?? [], item.traits.conditions ?? []),
        );
      // The default of an enum is a variant without fields.
      if (!derive || (trait === "Default" && field.includes("."))) continue;
      const lacker = this.#lackerIn(
        file,
        this.members.types.typeIn({ file, item }, item.holds.name, {}),
        trait,
      );
      if (lacker) return { derive: { file, item: derive }, trait, lacker };
    }
    return undefined;
  }

  #lackerIn(user: string, type: MaybeType, trait: string): MaybeType {
    if (!type) return undefined;
    const implementation = (of: MaybeType) =>
      this.members.implementations.find(user, of, typeNamed(trait)).is;
    if (type.declared) return implementation(asPart(type)) === "missing" ? type : undefined;
    const head = isStandardData(type) ? typeName(type.head) : type.head;
    if (LACKS.get(head)?.has(trait) || isClosure(type)) return type;
    // The repository may implement a trait for a box of its own type.
    if (!PASSES_ON.get(head)?.has(trait) || (head === "Box" && implementation(type) === "items"))
      return undefined;
    // A further argument is a hasher, an allocator or a length.
    const held = head === "{tuple}" ? type.args : type.args.slice(0, /Map$|^Result$/.test(head) ? 2 : 1);
    return held.map((inner) => this.#lackerIn(user, inner, trait)).find(Boolean);
  }
}

/** Whether a type is `dyn Fn` or the like, which has none of the traits that can be derived. */
function isClosure({ head, args }: Type): boolean {
  const isBare = (trait: MaybeType): boolean => /^std\.(Fn|FnMut|FnOnce|Send|Sync)$/.test(trait?.head ?? "");
  return head === BOUNDS && args.length > 0 && args.every(isBare);
}
