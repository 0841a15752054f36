/** Records scopes, definitions and uses, in the same way for every language, as an extractor walks a file. */
import { hashText } from "../../util/hash.ts";
import { TextMap } from "../../util/text-map.ts";
import {
  type CallArguments,
  type Declaration,
  LINE_HASHES,
  type RepeatedName,
  type Site,
  type StarImport,
  type Use,
  type UseManner,
  useIdentity,
} from "../facts.ts";
import {
  CONSTANT_LOCAL,
  extend,
  firstName,
  lastMember,
  type MaybeReference,
  MEMBER_SEPARATOR,
  REASSIGNED,
  type Reference,
  UNKNOWN_RECEIVER,
} from "../reference.ts";
import { type Fragment, type NameClaim, type NameDefinition, shiftRepeat, TOP_SCOPE } from "./fragment.ts";
import type { LineIndex } from "./line-index.ts";

/** The claim of a name that may be defined only once in its scope. */
export const UNIQUE: NameClaim = { is: 1, excludes: 1 };
/** The claim of a name that may be defined again. */
export const REPEATABLE: NameClaim = { is: 0, excludes: 0 };
/** The bit of a claim which says that the name cannot be assigned. */
export const CONSTANT = 128;

interface Binding {
  is: number;
  offset: number;
  alias?: Reference;
}

/** The names of a `class` scope are not visible in the scopes inside it. */
export type ScopeKind = "function" | "block" | "class";

export class LexicalScope {
  bindings: Map<string, Binding> | undefined;

  constructor(
    readonly parent: LexicalScope | undefined,
    readonly kind: ScopeKind,
    readonly start: number,
    readonly end: number,
    /** Set when the scope spans the whole file, so that other fragments define names in it too. */
    readonly name?: string,
  ) {}
}

interface PendingUse {
  readonly reference: Reference;
  readonly manner: UseManner;
  readonly scope: LexicalScope;
  readonly offset: number;
  /** Set when the use comes from a grafted fragment, and so has no offset of its own. */
  readonly sites?: readonly Site[];
}

const PLAIN: UseManner = {};

export class FactRecorder {
  readonly declarations: Declaration[] = [];
  readonly stars: StarImport[] = [];
  readonly top: LexicalScope;
  scope: LexicalScope;
  /** Set while the code belongs to no declared function or variable, as a test in a call does. */
  inUndeclaredCode = false;
  readonly #pending: PendingUse[] = [];
  readonly #definitions: NameDefinition[] = [];
  readonly #repeats: RepeatedName[] = [];
  readonly #names: number[] = [];

  constructor(
    readonly lines: LineIndex,
    /** Whether a local also binds the uses that stand before its definition. */
    private readonly hoists: boolean,
    /** With these, a call of any other method on a plain local is recorded by the method's name alone. */
    private readonly builtinMethods?: ReadonlySet<string>,
  ) {
    this.top = new LexicalScope(undefined, "function", 0, lines.text.length, TOP_SCOPE);
    this.scope = this.top;
  }

  get atTop(): boolean {
    return this.scope === this.top;
  }

  enter(kind: ScopeKind, start: number, end: number): void {
    this.scope = new LexicalScope(this.scope, kind, start, end);
  }

  leave(): void {
    this.scope = this.scope.parent ?? this.top;
  }

  /** The nearest scope that is not a block. */
  get functionScope(): LexicalScope {
    let scope = this.scope;
    while (scope.kind === "block" && scope.parent) scope = scope.parent;
    return scope;
  }

  /** Creates a scope for the members of a class or the keys of a literal. No plain name resolves in it. */
  memberScope(start: number, end: number): LexicalScope {
    return new LexicalScope(this.scope, "block", start, end);
  }

  /** Creates a scope for names that belong to the whole file, such as its exports. */
  fileScope(name: string): LexicalScope {
    return new LexicalScope(undefined, "block", 0, this.lines.text.length, name);
  }

  /**
   * Two branches cannot both edit one line without a conflict, so only ranges of several lines are tracked.
   */
  spansLines(start: number, end: number): boolean {
    return this.lines.lineAt(start) !== this.lines.lineAt(end - 1);
  }

  /** Binds a name. With `alias`, a use of the local counts as a use of what it stands for. */
  define(name: string, offset: number, claim: NameClaim, scope = this.scope, alias?: Reference): void {
    scope.bindings ??= new Map();
    const earlier = scope.bindings.get(name);
    if (scope.name)
      this.#definitions.push({ ...claim, scope: scope.name, name, line: this.lines.lineAt(offset) });
    if (!earlier) scope.bindings.set(name, { is: claim.is, offset, alias });
    else {
      if (!scope.name && earlier.is & claim.excludes) {
        this.#repeats.push({ name, lines: [this.lines.lineAt(earlier.offset), this.lines.lineAt(offset)] });
      }
      if (!earlier.is) earlier.offset = offset;
      earlier.is |= claim.is;
      if (earlier.alias && JSON.stringify(earlier.alias) !== JSON.stringify(alias)) earlier.alias = undefined;
      if (!claim.is) return;
    }
    if (scope.parent && !this.spansLines(scope.start, scope.end)) return;
    const opening = scope.parent ? this.lines.hash(this.lines.lineAt(scope.start)) : 0;
    const hash = hashText(name, 0, name.length, (opening << 8) + claim.is);
    // The sign tells the locals of undeclared code apart.
    this.#names.push(this.inUndeclaredCode && scope.parent ? ~hash : hash);
  }

  /** Binds a name that the language itself supplies, such as `this`. */
  defineImplicit(name: string, alias?: Reference): void {
    this.scope.bindings ??= new Map();
    this.scope.bindings.set(name, { is: 0, offset: this.scope.start, alias });
  }

  /**
   * Returns the fields that every declaration has. Its name is at `offset`, and its text runs from `start` to
   * `end`.
   */
  describe(name: string, offset: number, start: number, end: number): Declaration {
    return { name, line: this.lines.lineAt(offset), digest: hashText(this.lines.text, start, end) };
  }

  /** Records a use of a dotted name in the current scope. */
  use(name: string | Reference, offset: number, manner = PLAIN): void {
    const { scope } = this;
    const written = typeof name === "string" ? { name } : name;
    const resolved = this.#resolveUse(scope, written, manner);
    // Where locals are hoisted, a later definition may still bind the name, so `finish` looks it up again.
    if (resolved) this.#pending.push({ reference: this.hoists ? written : resolved, manner, scope, offset });
  }

  /** Records a use of something that is already known not to be a local, such as what `reference` returned. */
  useReference(reference: Reference, offset: number, manner = PLAIN): void {
    this.#pending.push({ reference, manner, scope: this.top, offset });
  }

  /** Records a use of a module, or of a name in a module. */
  useImport({ module, name }: Reference, offset: number, call?: CallArguments): void {
    this.#pending.push({ reference: { module, name }, manner: { call }, scope: this.top, offset });
  }

  /** Adds a statement that was extracted on its own, as if it stood at `offset` in the current scope. */
  graft({ uses, repeats, names }: Fragment, offset: number): void {
    const lineOffset = this.lines.lineAt(offset) - 1;
    for (const use of uses) {
      const placed = { ...use, ...this.#resolveDetails(use) };
      const sites = use.sites.map((site) => site + lineOffset * LINE_HASHES);
      this.#pending.push({ reference: placed, manner: placed, scope: this.scope, offset, sites });
    }
    for (const repeat of repeats) this.#repeats.push(shiftRepeat(repeat, lineOffset));
    for (const name of names) this.#names.push(name);
  }

  /** Returns what a dotted name stands for in the current scope, or `undefined` for a plain local. */
  reference(name: string): Reference | undefined {
    return this.#resolveLocals(this.scope, { name });
  }

  finish(): Fragment {
    const uses = new TextMap<Use & { sites: Site[] }>();
    for (const pending of this.#pending) {
      const reference = this.#resolvePending(pending);
      if (!reference) continue;
      const { module, name, args } = reference;
      const { call, implementer, literal, cases, into, given, typeArguments, checked } = pending.manner;
      const fresh = {
        module,
        name,
        args,
        call,
        implementer,
        literal,
        cases,
        into,
        given,
        typeArguments,
        checked,
        sites: [],
      };
      const use = uses.getOrInsert(useIdentity(fresh), () => fresh);
      for (const site of pending.sites ?? [this.lines.siteAt(pending.offset)])
        if (use.sites.at(-1) !== site) use.sites.push(site);
    }
    const { declarations, stars } = this;
    return {
      declarations,
      stars,
      uses: uses.values,
      repeats: this.#repeats,
      names: this.#names,
      definitions: this.#definitions,
      length: this.lines.count - 1,
    };
  }

  /** Looks up the values that a grafted use passes, since they may be locals of the scope that it is grafted into. */
  #resolveDetails({ args, call, given }: Use): Partial<Use> {
    const resolve = (value: MaybeReference): MaybeReference => {
      if (!value || value.module !== undefined) return value;
      const written = value.args ? { ...value, args: value.args.map(resolve) } : value;
      return this.#resolveLocals(this.scope, written) ?? null;
    };
    return {
      args: args?.map(resolve),
      call: call?.values ? { ...call, values: call.values.map(resolve) } : call,
      given: (given && resolve(given)) ?? undefined,
    };
  }

  #resolvePending({ reference: written, manner, scope }: PendingUse): Reference | undefined {
    if (written.module !== undefined) return written;
    const reference = this.hoists ? this.#resolveUse(scope, written, manner) : written;
    // To name a value of a type is no use of that type, unless the use asks something of the value.
    const isIdle =
      reference?.name.endsWith(MEMBER_SEPARATOR) &&
      !(manner.implementer ?? manner.cases ?? manner.into ?? manner.given ?? manner.call);
    return isIdle ? undefined : reference;
  }

  #resolveUse(scope: LexicalScope, written: Reference, { call }: UseManner): Reference | undefined {
    const reference = this.#resolveLocals(scope, written);
    if (reference || !call || !this.builtinMethods) return reference;
    const method = lastMember(written.name);
    return method && !this.builtinMethods.has(method) ? { name: UNKNOWN_RECEIVER + method } : undefined;
  }

  #resolveLocals(scope: LexicalScope, written: Reference): Reference | undefined {
    if (!scope.parent) return written;
    const root = firstName(written.name);
    const local = this.#findLocal(scope, root);
    if (!local) return written;
    if (written.name.endsWith(REASSIGNED))
      return local.is & CONSTANT ? { name: CONSTANT_LOCAL + written.name } : undefined;
    return local.alias && extend(local.alias, written.name.slice(root.length));
  }

  #findLocal(from: LexicalScope, name: string): Binding | undefined {
    for (let scope = from; scope.parent; scope = scope.parent) {
      const binding = scope.kind === "class" && scope !== from ? undefined : scope.bindings?.get(name);
      if (binding) return binding;
    }
    return undefined;
  }
}
