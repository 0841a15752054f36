/** Holds what the parser knows at its position, and the facts that it has recorded so far. */

import { getOrInsert } from "../../../../util/collections.ts";
import { hashText } from "../../../../util/hash.ts";
import { TextMap } from "../../../../util/text-map.ts";
import {
  type Declaration,
  DoesNotParse,
  type RepeatedName,
  type Site,
  type Use,
  type UseManner,
  useIdentity,
} from "../../../facts.ts";
import { joinNames, type Reference } from "../../../reference.ts";
import { step, valueOfType } from "../chain.ts";
import {
  type Expansion,
  type Glob,
  INPUT_MARK,
  type Item,
  type ItemDetail,
  type RustFacts,
  type Visibility,
} from "../facts.ts";
import { RustCursor } from "./cursor.ts";

/** The names that are defined in one module, block or list, each with where and in which builds. */
export type Definitions = Map<string, { line: number; conditions: readonly string[] }[]>;

/** Something that is still being filled in. */
export type Unfinished<Value> = { -readonly [Key in keyof Value]: Value[Key] };

/** An outline needs no uses or names, and a comparison of two versions needs no digests. */
export type Purpose = "whole" | "outline" | "changes";

export interface Local {
  readonly name: string;
  readonly value: string;
  readonly isImmutable?: boolean;
  /** Set once the variable has been passed on by value. */
  readonly isMoved?: true;
}

export type Outcome = readonly [value: string, at: number];

/** What surrounds the position. */
export interface Surroundings {
  readonly scope: string;
  readonly definitions: Definitions;
  /** The `cfg` conditions that hold here. */
  readonly conditions: readonly string[];
  /** What each type parameter, and `Self`, stands for. */
  readonly generics: ReadonlyMap<string, string>;
  /** The name of the function, and a value of the type that its `return` takes. */
  readonly function?: string;
  readonly returns?: string;
  /** How many blocks of that function are open. */
  readonly depth: number;
  /** The function that must be `async` for an `.await` here. It is unset in a closure or an async block. */
  readonly awaiter?: Reference;
  /** Set where a type's lifetimes must be written: in a field, an alias, and the head of an `impl`. */
  readonly namesLifetimes?: boolean;
  /** Set where an unsafe function may be called. */
  readonly isUnsafe?: boolean;
  /** Set in what the rule of a macro writes, where `$name` may stand for a value, a type or a pattern. */
  readonly isInRule?: boolean;
  /** Set in an item whose attribute may be a macro, or may keep it for a test harness. */
  readonly isRewritten?: boolean;
}

/** A chain that can only lead to the standard library, since it holds no name but those of built-in types. */
const BUILT_IN = /^(?:\{[\w ]+\}|\{&(?:mut)?\}|[iuf](?:\d+|size)|bool|char|str|[<>,:?.])*$/;

/** Matches a value of a number type, also where that is the other operand. */
const NUMBER = /^([iuf](?:\d+|size)):(?:\{(?:compared|mixed|operand \w+)\})?$/;

/** Code that holds only built-in types is not recorded, unless two numbers plainly differ. Only a merge makes them do so. */
function isSureToWork(value: string, wanted: string): boolean {
  if (!BUILT_IN.test(value) || !BUILT_IN.test(wanted)) return false;
  const [given, asked] = [value, wanted].map((chain) => NUMBER.exec(chain)?.[1]);
  return !given || !asked || given === asked;
}

const UNKNOWN_CONDITIONS = ["?"];

/** Whether one of the two lists holds all the conditions of the other. */
export function areNested(a: readonly string[], b: readonly string[]): boolean {
  return a.every((condition) => b.includes(condition)) || b.every((condition) => a.includes(condition));
}

/** Whether one of the conditions is a way to switch code off for good, such as `#[cfg(any())]`. */
export function isNeverBuilt(conditions: readonly string[]): boolean {
  return conditions.some((condition) => /^(any\(\)|false|FALSE)$/.test(condition));
}

function firstKnown(outcomes: readonly Outcome[]): string {
  return outcomes.find(([value]) => value)?.[0] ?? "";
}

/** Returns the value of an expression that may end in several ways. References to different types are coerced to one of them. */
export function commonValue(outcomes: readonly Outcome[]): string {
  const first = firstKnown(outcomes);
  const mayBeCoerced = /^\{&\}<.*>:$/.test(first) && outcomes.some(([value]) => value && value !== first);
  return mayBeCoerced ? valueOfType("{&}", [""]) : first;
}

export class Reader extends RustCursor {
  readonly items: Unfinished<Item>[] = [];
  readonly globs: Glob[] = [];
  readonly isOutline: boolean;
  readonly expansions: Expansion[] = [];
  noStd: RustFacts["noStd"];
  /** The tokens before this index may be under a `cfg` that `here.conditions` does not list. */
  conditionalUntil = 0;
  /** The name of each function whose body has been given a scope. It is empty for a body outside any function. */
  readonly numberedFunctions: string[] = [];
  /** The local variables that are in scope, innermost last. */
  locals: Local[] = [];
  /** It starts with every field, so that all surroundings have one shape, which is much quicker to copy. */
  here: Surroundings = {
    scope: "",
    definitions: new Map(),
    conditions: [],
    generics: new Map(),
    function: undefined,
    returns: undefined,
    depth: 0,
    awaiter: undefined,
    namesLifetimes: false,
    isUnsafe: false,
    isInRule: false,
    isRewritten: false,
  };
  /** For the first token of a block, an `if` or a `match`: the value of each of its ends, and where that starts. */
  readonly #outcomes = new Map<number, readonly Outcome[]>();
  readonly #uses: (Use & { sites: Site[] })[] = [];
  readonly #repeats: RepeatedName[] = [];
  readonly #names: number[] = [];
  /** How many scopes the bodies of the functions of each name have been given. */
  readonly bodies = new Map<string, number>();

  constructor(
    readonly nested: NestedGrammar,
    text: string,
    private readonly purpose: Purpose,
  ) {
    super(text);
    this.isOutline = purpose === "outline";
  }

  within<Result>(changes: Partial<Surroundings>, read: () => Result): Result {
    const { here } = this;
    const { length } = this.locals;
    this.here = Object.assign({ ...here }, changes);
    const result = read();
    this.here = here;
    this.locals.length = length;
    return result;
  }

  /** Reads tokens that need not be Rust, such as a macro's input. If they are not, it undoes all and returns false. */
  attempt(read: () => void): boolean {
    const { at, here, locals } = this;
    const forget = this.checkpoint();
    try {
      read();
      return true;
    } catch (error) {
      if (!(error instanceof DoesNotParse)) throw error;
      forget();
      Object.assign(this, { at, here, locals });
      return false;
    }
  }

  /** Returns a function that drops all that is recorded from here on. */
  checkpoint(): () => void {
    const { items, globs, expansions, locals } = this;
    const lists = [items, globs, expansions, this.#uses, this.#repeats, this.#names, locals];
    const lengths = lists.map(({ length }) => length);
    return () => {
      for (const [index, list] of lists.entries()) list.length = lengths[index];
    };
  }

  /** Returns a scope for the items in a block of a function. Those of one name are told apart by a number. */
  bodyScope(): string {
    this.numberedFunctions.push(this.here.function ?? "");
    const stem = joinNames(this.here.scope, this.here.function ?? "_");
    const count = (this.bodies.get(stem) ?? 0) + 1;
    this.bodies.set(stem, count);
    return `${stem}(${count > 1 ? count : ""})`;
  }

  putSelfInScope(self: string): void {
    this.here = { ...this.here, generics: new Map([...this.here.generics, ["Self", self]]) };
  }

  bind(name: string, value: string, isImmutable = false): void {
    this.locals.push({ name, value, isImmutable });
    if (!this.isOutline) this.#names.push(hashText(`${this.here.function} ${this.here.depth} ${name}`));
  }

  localNamed(name: string): Local | undefined {
    return this.locals.findLast((local) => local.name === name);
  }

  /** Returns the value of a local variable, or `undefined` if there is none of that name. */
  local(name: string): string | undefined {
    return this.localNamed(name)?.value;
  }

  /** Skips a variable of a macro's rule, if one is next. */
  eatFragment(): boolean {
    const found =
      !!this.here.isInRule &&
      this.is("$") &&
      /^(name|keyword)$/.test(this.kind(1) ?? "") &&
      !this.is("crate", 1);
    if (found) this.at += 2;
    return found;
  }

  /** In the rule of a macro, one of its variables may stand for a name. */
  override name(): string {
    return this.eatFragment() ? `$${this.peek(-1)}` : super.name();
  }

  /** Whether the position is in the input of a macro, which may give it a meaning of its own. */
  get isInInput(): boolean {
    return this.here.scope.endsWith(INPUT_MARK);
  }

  isImmutable(name: string): boolean {
    return !!this.localNamed(name)?.isImmutable;
  }

  reference(name: string): Reference {
    return { name, within: this.here.scope || undefined };
  }

  /** Records a use at the token with the index `at`. `args` has an entry for each lifetime, where those are counted. */
  use(chain: string, at: number, manner?: UseManner & Pick<Reference, "args">): void {
    if (this.isOutline || !chain || isSureToWork(chain, manner?.into?.name ?? "")) return;
    const sites = [this.lines.siteAt(this.offset(at))];
    const within = this.here.scope || undefined;
    this.#uses.push({ name: chain, within, conditions: this.#conditionsAt(at), ...manner, sites });
  }

  #conditionsAt(at: number): readonly string[] | undefined {
    const { conditions, isRewritten } = this.here;
    if (isRewritten || at < this.conditionalUntil) return UNKNOWN_CONDITIONS;
    if (conditions.length === 0) return undefined;
    return conditions.some((one) => one.startsWith("cfg_")) ? UNKNOWN_CONDITIONS : conditions;
  }

  /** Returns the value of an expression that starts at `at` and may end in several ways. */
  either(at: number, outcomes: readonly Outcome[]): string {
    this.#outcomes.set(at, outcomes);
    this.requireMixable(outcomes);
    return commonValue(outcomes);
  }

  /** Records that `value` must have the type of `wanted`. */
  require(value: string, wanted: string | undefined, at: number): void {
    if (this.isOutline) return;
    const outcomes = this.#outcomes.get(at);
    if (outcomes && commonValue(outcomes) === value)
      for (const [inner, start] of outcomes) this.require(inner, wanted, start);
    else if (wanted && value !== wanted) this.use(value, at, { into: this.reference(wanted) });
  }

  /** Records that some values must be able to have one type. */
  requireMixable(values: readonly Outcome[]): void {
    if (this.isOutline || values.length < 2 || this.isInInput) return;
    const first = firstKnown(values);
    for (const [value, at] of values)
      if (value !== first) this.use(value, at, { into: this.reference(step(first, "{mixed}")) });
  }

  /** Records that the type of `value` must implement a trait of the standard library. */
  requireTrait(value: string, trait: string, at: number): void {
    this.use(step(value, `{impl ${trait}}`), at);
  }

  /**
   * Records an item whose name is the token `at`, and whose text runs from the token `start` to the position. It keeps
   * `detail` and adds to it, because copies of objects of many shapes would take most of the time of an outline.
   */
  declare(
    name: string,
    at: number,
    start: number,
    detail: Unfinished<ItemDetail>,
    more: Partial<Declaration> = {},
  ): void {
    const { scope, conditions } = this.here;
    if (scope) detail.scope = scope;
    if (conditions.length > 0)
      detail.conditions = conditions.map((one) => (one.startsWith("cfg_if") ? "?" : one));
    const { alias, signatures, shape, holds, variants, abstract, space } = more;
    const digest =
      this.purpose === "changes"
        ? 0
        : (more.digest ?? hashText(this.lines.text, this.offset(start), this.offset(this.at - 1) + 1));
    const line = this.line(at);
    this.items.push({
      name: joinNames(scope, name),
      line,
      digest,
      only: undefined,
      alias,
      signatures,
      shape,
      holds,
      variants,
      abstract,
      space,
      traits: detail,
    });
  }

  /**
   * Notes that something which must be unique is defined, once under each key. Two definitions repeat each other
   * when every build that has one of them has the other.
   */
  define(keys: readonly string[], name: string, at: number, among = this.here.definitions): void {
    const { conditions, scope, isInRule } = this.here;
    if (isInRule || isNeverBuilt(conditions)) return;
    const line = this.line(at);
    let first: number | undefined;
    for (const key of keys) {
      const earlier = getOrInsert(among, key, () => []);
      first ??= earlier.find((other) => areNested(conditions, other.conditions))?.line;
      earlier.push({ line, conditions });
      if (!this.isOutline) this.#names.push(hashText(`${scope} ${key}`));
    }
    if (first !== undefined) this.#repeats.push({ name, lines: [first, line] });
  }

  finish(): RustFacts {
    const uses = new TextMap<Use & { sites: Site[] }>();
    for (const use of this.#uses) {
      const { sites } = uses.getOrInsert(useIdentity(use), () => use);
      if (sites.at(-1) !== use.sites[0]) sites.push(use.sites[0]);
    }
    return {
      declarations: this.items,
      stars: this.globs,
      uses: uses.values,
      repeats: this.#repeats,
      names: this.#names,
      expansions: this.expansions,
      noStd: this.noStd,
      // A change to this field tells the search that any name of the crate may have changed its meaning.
      condition: this.noStd && `no_std(${this.noStd.conditions})`,
    };
  }
}

/** What stands before an item's keyword. */
export interface Head {
  readonly start: number;
  readonly attributes: Readonly<Attributes>;
  readonly visibility?: Visibility;
  readonly owner?: Owner;
}

/** The trait or `impl` block whose members are being read. */
export interface Owner {
  readonly name: string;
  /** A value of the type or the trait, and the trait that a block implements, as chains. */
  readonly type: string;
  readonly trait?: string;
  /** Members with one key share their names, which must all differ. */
  readonly key: string;
  readonly definitions: Definitions;
  readonly isPublic?: boolean;
  /** Set when an attribute of the block may rewrite its members. */
  readonly rewrites?: boolean;
  /** The members so far. A required one has no body or value, and is there in every build. */
  readonly members: { name: string; line: number; required: boolean }[];
}

export interface Position {
  /** Set where a block follows, so that a brace cannot start a struct's literal. */
  readonly beforeBlock?: boolean;
  /** Set at the start of a statement that ends with its first block, unless a method or `?` follows. */
  readonly endsAtBlock?: boolean;
  /** Returns the value that a closure's parameter is given. */
  readonly given?: (index: number) => string;
}

/** The constructs that can stand inside the simpler ones, whose files therefore cannot import them. */
export interface NestedGrammar {
  readItems(reader: Reader, close: string, owner?: Owner): void;
  readFunction(reader: Reader, head: Head, qualifiers: readonly string[]): void;
  readExpression(reader: Reader, position?: Position, lowest?: number): string;
  readMacroExpression(reader: Reader): string;
  readBlock(reader: Reader, wanted?: string): string;
  readBlockLike(reader: Reader): string;
  readStatements(reader: Reader, close: string): Outcome;
  startsBlockLike(reader: Reader): boolean;
  readPieceOfRule(reader: Reader, read: () => void): void;
}

export interface Attributes {
  readonly conditions: string[];
  /** Each derived trait, with its token and the conditions of a `cfg_attr` around it. */
  readonly derives: { name: string; at: number; conditions: readonly string[] }[];
  /** The words of the attributes that may be macros, or that may be read by a derive. */
  readonly words: string[];
  /** Set when an attribute may be a macro that rewrites the item. */
  rewrites?: true;
  /** Set when that attribute is in no `cfg_attr`, so that no build has the item as it is written. */
  alwaysRewrites?: true;
  /** Set for `bench`, `tokio::test` and their likes. */
  isForHarness?: true;
  /** Set for `tokio::main` and its likes, which make an `async` function a plain one that waits for its body. */
  blocksOnBody?: true;
  /** The value of `#[path]`, or `?` when it depends on the build. */
  path?: string;
  /** Set for `#[error("…")]` and `#[error(transparent)]`, as thiserror writes them. */
  hasMessage?: true;
  isNonExhaustive?: true;
  macroUse?: true;
  macroExport?: true;
}
