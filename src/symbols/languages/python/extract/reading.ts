/** The state of the walk over one Python file: its scopes, and where in them the walk stands. */

import {
  FactRecorder,
  type LexicalScope,
  REPEATABLE,
  type ScopeKind,
} from "../../../extraction/fact-recorder.ts";
import type { NameClaim } from "../../../extraction/fragment.ts";
import type { LineIndex } from "../../../extraction/line-index.ts";
import type { Declaration, Use, UseManner } from "../../../facts.ts";
import type { Reference } from "../../../reference.ts";
import { OutlineRecorder } from "../../outline-recorder.ts";
import { BUILTINS } from "../known-names.ts";
import type { Block, Call, ClassDefinition, Expression, Lambda, Name, NodeSpan } from "../syntax/nodes.ts";
import { commonValue, isSameReference } from "../traits.ts";
import type { Outcomes } from "./flow.ts";
import { Flow } from "./flow.ts";
import { dottedName } from "./names.ts";

const IGNORED_LINE = /#\s*(?:type|pyright|ty|pyrefly):\s*ignore\b/g;
const SAME_AS_TYPING = /^(?:typing_extensions|collections\.abc)\./;

export interface PythonScope {
  readonly parent?: PythonScope;
  readonly lexical: LexicalScope;
  /** How often each local is bound. A class has only those that the walk has passed. */
  readonly locals: Map<string, number>;
  /** The locals' annotations. */
  readonly annotations: Map<string, Reference | undefined>;
  /** What the locals were last given, which is all that an inner function can rely on. */
  readonly given: Map<string, Reference | undefined>;
  /** The names that `global` leaves to the module. */
  readonly globals: Set<string>;
}

/** The class whose body or methods are being read. */
export interface OwnerClass {
  readonly name: string;
  readonly scope: PythonScope;
  /** A value of each base. It is unset when some base is not known. */
  readonly bases?: readonly Reference[];
  readonly isProtocol: boolean;
  /** Their names do not include the class. */
  readonly members: Declaration[];
  /** The attributes that methods have assigned, each with its value. Only the first such line declares one. */
  readonly assigned: Set<string>;
}

/** The function whose body is being read. */
export interface Frame {
  /** The value that its annotation says it returns. */
  readonly wanted?: Reference;
  /** The name of its `self` or `cls`. */
  readonly receiver?: string;
  readonly returned: (Reference | undefined)[];
  readonly yielded: (Reference | undefined)[];
}

/** What holds for a part of the file. */
export interface PythonPlace {
  readonly owner?: OwnerClass;
  readonly frame?: Frame;
  /** What stands before the name of a class that is defined here. */
  readonly prefix: string;
  readonly checked: Use["checked"];
  /** What an `await` is recorded as. It is unset where no function needs to be `async` for it. */
  readonly pause?: Reference;
  /** Whether the walk is under `if` or `try`, where each arm may define the same name. */
  readonly conditional?: boolean;
  /** In a handler of `TypeError`, the text of the block that it guards. A call that stands there too may be tried in another way. */
  readonly attempted?: string;
  /** The names of the exceptions that the code expects here. */
  readonly expects: readonly string[];
  /** The parameters that `parametrize` fills, which are no fixtures. It is `null` when they are not known. */
  readonly parametrized: readonly string[] | null;
}

/** What the parts of one file share. A walk over a part adds to it. */
export interface ModuleState {
  /** The full name of each import. */
  readonly imports: Map<string, string>;
  /** The top-level names, or at least those that hide a built-in one. */
  readonly locals: Map<string, number>;
  readonly annotations: Map<string, Reference | undefined>;
  flow: Flow;
  /** The names in `__all__`. It is `computed` when it may also hold names that its text does not show. */
  listed?: { readonly names: Set<string>; computed: boolean };
}

/** What a mark anywhere in a file says of all of it. */
export interface FileMarks {
  /** Whether a comment tells the type checker to pass over the file. */
  readonly isIgnored: boolean;
  /** Whether some code may fill the parameters of any test. */
  readonly isParametrized: boolean;
}

/** Which facts a walk must find. Each kind has the claims of classes to implement their bases. */
export type WantedFacts = "all" | "outline" | "uses";

export class Reading {
  readonly recorder: FactRecorder;
  readonly top: PythonScope;
  scope: PythonScope;
  flow: Flow;
  /** How many values are being worked out, one inside the other. */
  depth = 0;
  place: PythonPlace;

  /** The names that some `nonlocal` mentions. Any call may change what they hold. */
  readonly volatile: ReadonlySet<string>;

  /** The names of the classes whose members are set by computed names. */
  readonly opened = new Set<string>();
  readonly #ignoredLines: ReadonlySet<number> | "all";

  constructor(
    readonly nested: NestedReaders,
    readonly lines: LineIndex,
    readonly module: ModuleState,
    { isIgnored, isParametrized }: FileMarks,
    readonly wanted: WantedFacts,
  ) {
    const { text } = lines;
    this.recorder = new (wanted === "outline" ? OutlineRecorder : FactRecorder)(lines, false);
    this.scope = this.top = newScope(undefined, this.recorder.top, module.locals, module.annotations);
    this.flow = module.flow;
    this.place = { prefix: "", checked: "always", expects: [], parametrized: isParametrized ? null : [] };
    const nonlocals = text.includes("nonlocal") ? [...text.matchAll(/\bnonlocal\b(.*)/g)] : [];
    this.volatile = new Set(nonlocals.flatMap(([, list]) => list.split(/[\s,;]+/)));
    this.#ignoredLines = isIgnored
      ? "all"
      : new Set([...text.matchAll(IGNORED_LINE)].map(({ index }) => lines.lineAt(index)));
  }

  text({ start, end }: NodeSpan): string {
    return this.lines.text.slice(start, end);
  }

  /** Returns the names before `:=`. A search of the text is cheaper than another walk, and may only find too many. */
  walrusTargetsIn(span: NodeSpan): string[] {
    const text = this.text(span);
    return text.includes(":=") ? [...text.matchAll(/\b(\w+)\s*:=/g)].map(([, name]) => name) : [];
  }

  /** Runs `walk` in a new scope. Only a block or a lambda starts with what is known around it. */
  inScope<Result>(
    kind: ScopeKind,
    span: NodeSpan & { readonly is: string },
    locals: Map<string, number>,
    walk: () => Result,
  ): Result {
    const { scope, flow } = this;
    this.recorder.enter(kind, span.start, span.end);
    this.scope = newScope(scope, this.recorder.scope, locals);
    this.flow = kind === "block" || span.is === "lambda" ? flow.fork() : new Flow();
    const result = walk();
    this.recorder.leave();
    this.scope = scope;
    this.flow = flow;
    return result;
  }

  inPlace<Result>(change: Partial<PythonPlace>, walk: () => Result): Result {
    const { place } = this;
    this.place = { ...place, ...change };
    const result = walk();
    this.place = place;
    return result;
  }

  /** Returns the scope in which a name is found from here. */
  scopeOf(name: string): PythonScope {
    let seesClass = true;
    for (let scope = this.scope; scope.parent && !scope.globals.has(name); scope = scope.parent) {
      const { kind } = scope.lexical;
      if (scope.locals.has(name) && (kind !== "class" || seesClass)) return scope;
      seesClass &&= kind === "block";
    }
    return this.top;
  }

  /** Returns the full name of something imported or built in, such as `typing.List` or `builtins.int`. */
  fullName(node: Expression): string {
    let first = node;
    while (first.is === "attribute") first = first.object;
    if (first.is !== "name") return "";
    const { id } = first;
    const imported = this.module.imports.get(id);
    if (!imported)
      return first === node && BUILTINS.has(id) && !this.scopeOf(id).locals.has(id) ? `builtins.${id}` : "";
    const dotted = dottedName(node);
    return dotted ? (imported + dotted.slice(id.length)).replace(SAME_AS_TYPING, "typing.") : "";
  }

  /** Tells when a type checker would report a fault in this code. */
  checking(span: NodeSpan): Use["checked"] {
    return this.expects("TypeError") || this.isIgnored(span) ? undefined : this.place.checked;
  }

  /** Whether a comment tells the type checker to pass over this code. */
  isIgnored({ start, end }: NodeSpan): boolean {
    const ignored = this.#ignoredLines;
    if (ignored === "all" || ignored.size === 0) return ignored === "all";
    for (let line = this.lines.lineAt(start), last = this.lines.lineAt(end); line <= last; line++)
      if (ignored.has(line)) return true;
    return false;
  }

  expects(exception: string): boolean {
    return this.place.expects.includes(exception);
  }

  use(reference: Reference, { start }: NodeSpan, manner?: UseManner): void {
    this.recorder.useReference(reference, start, manner);
  }

  /** Records code that Python compiles only in an `async` function. */
  pause(span: NodeSpan): void {
    if (this.place.pause) this.use(this.place.pause, span);
  }

  /** Returns a declaration whose name is at `at`, and whose text is `whole`. */
  describe(name: string, at: NodeSpan, whole: NodeSpan, outline?: Partial<Declaration>): Declaration {
    const { start, end } = whole;
    return Object.assign(
      this.recorder.describe(name, at.start, start, this.wanted === "uses" ? start : end),
      outline,
    );
  }

  /** Defines a name. At the top level or in a class, it also declares it, with `whole` as its text. */
  bind(name: Name, whole: NodeSpan, outline: Partial<Declaration> = {}, claim: NameClaim = REPEATABLE): void {
    const { id } = name;
    const scope = this.scope.globals.has(id) ? this.top : this.scope;
    this.recorder.define(id, name.start, claim, scope.lexical);
    const { owner } = this.place;
    if (scope === this.top || scope === owner?.scope) {
      const declaration = this.describe(id, name, whole, outline);
      (scope === this.top ? this.recorder.declarations : owner?.members)?.push(declaration);
    }
    if (!scope.locals.has(id)) scope.locals.set(id, 1);
    if (scope !== this.top && scope.lexical.kind !== "class") this.give(id, outline.alias ?? outline.holds);
    else if (
      scope !== this.scope ||
      this.flow.get(id) ||
      outline.holds?.name === "<union>:" ||
      (this.place.conditional && outline.holds)
    )
      this.flow.assign(id, { tested: true });
  }

  /** Notes what a local now holds. One with an annotation keeps its type, which a new value only narrows. */
  give(name: string, assigned: Reference | undefined): void {
    const { annotations, given } = this.scope;
    const isAnnotated = annotations.has(name);
    const value = isAnnotated ? annotations.get(name) : this.volatile.has(name) ? undefined : assigned;
    given.set(name, value);
    const tested = isAnnotated && !isSameReference(value, assigned);
    const narrowed = tested && !this.volatile.has(name) ? commonValue([assigned]) : undefined;
    this.flow.assign(name, { value: value ?? null, tested, narrowed });
  }
}

function newScope(
  parent: PythonScope | undefined,
  lexical: LexicalScope,
  locals: Map<string, number>,
  annotations = new Map<string, Reference | undefined>(),
): PythonScope {
  return { parent, lexical, locals, annotations, given: new Map(), globals: new Set() };
}

/** The constructs that can stand inside the simpler ones, whose files therefore cannot import them. */
export interface NestedReaders {
  typeOf(reading: Reading, node: Expression | undefined): Reference | undefined;
  visitClass(reading: Reading, node: ClassDefinition): void;
  visitBlock(reading: Reading, block: Block): void;
  visitLambda(reading: Reading, node: Lambda): void;
  visitKnownCall(reading: Reading, node: Call): void;
  assignTo(reading: Reading, target: Expression, whole: NodeSpan, value?: Reference, given?: Reference): void;
  branchOn(reading: Reading, test: Expression): Outcomes;
}
