/** Scopes and uses, kept the same way for every language while its extractor walks a syntax tree. */
import { hashText } from "../util/hash.ts";
import {
  type Call,
  type Declaration,
  firstName,
  type Implementer,
  LINE_HASHES,
  MEMBER,
  type Reference,
  type Repeat,
  type Site,
  type Star,
  type Use,
  useIdentity,
  withRest,
} from "./facts.ts";
import { type Definition, type Fragment, type NameClaim, TOP_SCOPE } from "./fragment.ts";
import type { Lines } from "./lines.ts";

/** The name must be defined once. */
export const SOLE: NameClaim = { is: 1, excludes: 1 };
/** The name may be defined again. */
export const SHARED: NameClaim = { is: 0, excludes: 0 };

interface Binding {
  is: number;
  offset: number;
  alias?: Reference;
}

/** A `class` scope is one whose names the scopes inside it do not see. */
export type ScopeKind = "function" | "block" | "class";

export class LexicalScope {
  bindings: Map<string, Binding> | undefined;

  constructor(
    readonly parent: LexicalScope | undefined,
    readonly kind: ScopeKind,
    readonly start: number,
    readonly end: number,
    /** Set when it spans the whole file, so that other fragments define names in it too. */
    readonly name?: string,
  ) {}
}

interface PendingUse extends Reference {
  readonly scope: LexicalScope;
  readonly offset: number;
  /** Set when it comes from a graft, and so has no offset of its own. */
  readonly sites?: readonly Site[];
  readonly call?: Call;
  readonly implementer?: Implementer;
}

export class Recorder {
  readonly declarations: Declaration[] = [];
  readonly stars: Star[] = [];
  readonly top: LexicalScope;
  scope: LexicalScope;
  readonly #pending: PendingUse[] = [];
  readonly #definitions: Definition[] = [];
  readonly #repeats: Repeat[] = [];
  readonly #names: number[] = [];

  constructor(
    readonly lines: Lines,
    /** Whether a local also binds the uses that stand before it. */
    private readonly hoists: boolean,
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

  /** A place for the members of a class or the keys of a literal, which no plain name refers to. */
  members(start: number, end: number): LexicalScope {
    return new LexicalScope(this.scope, "block", start, end);
  }

  /** A place for names that belong to the whole file, such as its exports. */
  fileScope(name: string): LexicalScope {
    return new LexicalScope(undefined, "block", 0, this.lines.text.length, name);
  }

  /** Two branches cannot both edit one line cleanly, so what fits on one needs no watching. */
  spansLines(start: number, end: number): boolean {
    return this.lines.lineAt(start) !== this.lines.lineAt(end - 1);
  }

  /** Binds a name. With `alias`, uses of a local count as uses of what it stands for. */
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
      if (earlier.alias?.module !== alias?.module || earlier.alias?.name !== alias?.name) {
        earlier.alias = undefined;
      }
      if (!claim.is) return;
    }
    if (scope.parent && !this.spansLines(scope.start, scope.end)) return;
    const opening = scope.parent ? this.lines.hash(this.lines.lineAt(scope.start)) : 0;
    this.#names.push(hashText(name, 0, name.length, (opening << 8) + claim.is));
  }

  /** Binds a name that the language itself supplies, such as `this`. */
  stand(name: string, alias?: Reference): void {
    this.scope.bindings ??= new Map();
    this.scope.bindings.set(name, { is: 0, offset: this.scope.start, alias });
  }

  /** The parts that every declaration has, for one whose text runs from `start` to `end`. */
  describe(name: string, offset: number, start: number, end: number): Declaration {
    return { name, line: this.lines.lineAt(offset), digest: hashText(this.lines.text, start, end) };
  }

  /** Notes a use of a dotted name in the current scope. */
  use(name: string, offset: number, call?: Call, implementer?: Implementer): void {
    const outward = this.#outward(this.scope, name);
    // A binding that comes later may still catch it, so it is looked up again at the end.
    if (outward)
      this.#pending.push({
        ...(this.hoists ? { name } : outward),
        scope: this.scope,
        offset,
        call,
        implementer,
      });
  }

  /** Notes a use of a module, or of a name in one. */
  useImport({ module, name }: Reference, offset: number, call?: Call): void {
    this.#pending.push({ module, name, scope: this.top, offset, call });
  }

  /** Takes in a statement that was read on its own, as if it stood at `offset` in the current scope. */
  graft({ uses, repeats, names }: Fragment, offset: number): void {
    const by = this.lines.lineAt(offset) - 1;
    for (const use of uses)
      this.#pending.push({
        ...use,
        scope: this.scope,
        offset,
        sites: use.sites.map((site) => site + by * LINE_HASHES),
      });
    for (const { name, lines } of repeats)
      this.#repeats.push({ name, lines: [lines[0] + by, lines[1] + by] });
    for (const name of names) this.#names.push(name);
  }

  /** What a dotted name in the current scope stands for; `undefined` for a local. */
  reference(name: string): Reference | undefined {
    return this.#outward(this.scope, name);
  }

  finish(): Fragment {
    const uses = new Map<string, Use & { sites: Site[] }>();
    for (const pending of this.#pending) {
      const reference = this.#settle(pending);
      if (!reference) continue;
      const { call, implementer } = pending;
      const fresh = { module: reference.module, name: reference.name, call, implementer, sites: [] };
      const identity = useIdentity(fresh);
      const use: Use & { sites: Site[] } = uses.get(identity) ?? fresh;
      uses.set(identity, use);
      for (const site of pending.sites ?? [this.lines.siteAt(pending.offset)])
        if (use.sites.at(-1) !== site) use.sites.push(site);
    }
    const { declarations, stars } = this;
    return {
      declarations,
      stars,
      uses: [...uses.values()],
      repeats: this.#repeats,
      names: this.#names,
      definitions: this.#definitions,
      length: this.lines.count - 1,
    };
  }

  #settle(pending: PendingUse): Reference | undefined {
    if (pending.module !== undefined) return pending;
    const reference = this.hoists ? this.#outward(pending.scope, pending.name) : pending;
    return reference?.name.endsWith(MEMBER) ? undefined : reference;
  }

  #outward(scope: LexicalScope, name: string): Reference | undefined {
    const root = firstName(name);
    const local = this.#local(scope, root);
    if (!local) return { name };
    if (!local.alias) return undefined;
    const rest = name.slice(root.length);
    const { module, name: meant } = local.alias;
    return { module, name: withRest(meant, rest) };
  }

  #local(from: LexicalScope, name: string): Binding | undefined {
    for (let scope = from; scope.parent; scope = scope.parent) {
      const binding = scope.kind === "class" && scope !== from ? undefined : scope.bindings?.get(name);
      if (binding) return binding;
    }
    return undefined;
  }
}

/** The words of a text, as a set. */
export function wordSet(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}
