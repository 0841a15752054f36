/** Extracts the facts of a Python file. */

import { FactRecorder, type LexicalScope, REPEATABLE, UNIQUE } from "../../extraction/fact-recorder.ts";
import { joinFragments, type NameClaim } from "../../extraction/fragment.ts";
import { child, childrenOf, itemsOf, type SyntaxNode, splitAt } from "../../extraction/lezer.ts";
import { LineIndex } from "../../extraction/line-index.ts";
import type { CallArguments, Declaration, FileFacts } from "../../facts.ts";
import { MEMBER_SEPARATOR, type Reference } from "../../reference.ts";
import { constructorsOf, inheritanceOf, isStub, keepsSignature, lastName, shapeOf } from "./classes.ts";
import { BUILTINS } from "./known-names.ts";
import { PythonSource } from "./parse.ts";

const IMPORT_ERRORS = /\b(ImportError|ModuleNotFoundError|Exception|BaseException)\b/;
/** Matches code that gives a module names which its source does not show. */
const DYNAMIC_NAMES = /^def __getattr__\b|\bglobals\(\)(\[|\.update)|\bsys\.modules\[__name__\]/m;

/** The class whose body is being read. */
interface OwnerClass {
  /** Set only for a top-level class, since other code cannot name a nested one. */
  readonly name?: string;
  readonly scope: LexicalScope;
  readonly isProtocol: boolean;
  readonly members: Declaration[];
}

type Outline = Partial<Declaration>;

export function extractPython(text: string): FileFacts {
  return new Extractor(new PythonSource(new LineIndex(text))).run();
}

class Extractor {
  readonly #recorder: FactRecorder;
  #owner: OwnerClass | undefined;
  /** The names that `global` or `nonlocal` assigns to an outer scope. The scope is unset for `nonlocal`. */
  #outerScopes = new Map<string, LexicalScope | undefined>();
  /** Whether the walk is under `if` or `try`, where each arm may define the same name. */
  #conditional = false;
  /** Whether the walk is in a `try` that catches `ImportError`, where a module is allowed to be absent. */
  #guarded = false;
  /** The names in `__all__`. It is `computed` when it may also hold names that its text does not show. */
  #allNames: { readonly names: Set<string>; computed: boolean } | undefined;

  constructor(private readonly source: PythonSource) {
    this.#recorder = new FactRecorder(source.lines, true);
  }

  run(): FileFacts {
    this.#visitAll(this.source.root.children);
    const facts = joinFragments([this.#recorder.finish()], BUILTINS);
    const starred = (name: string): boolean =>
      this.#allNames?.names.has(name) || ((this.#allNames?.computed ?? true) && !name.startsWith("_"));
    const declarations = facts.declarations.map((declaration) =>
      starred(declaration.name) ? declaration : { ...declaration, unstarred: true as const },
    );
    return { ...facts, declarations, open: DYNAMIC_NAMES.test(this.source.lines.text) || undefined };
  }

  #visitAll(nodes: readonly SyntaxNode[]): void {
    // A comprehension has no node of its own. It is a run of siblings, in brackets of any kind or in a call.
    const comprehension = nodes.some(({ type }) => type === "for");
    if (comprehension) this.#recorder.enter("block", nodes[0].start, nodes[nodes.length - 1].end);
    this.#visitClauses(nodes);
    if (comprehension) this.#recorder.leave();
  }

  /** Visits sibling nodes, and binds the names that follow `for` or `as`. */
  #visitClauses(nodes: readonly SyntaxNode[]): void {
    let binding: "for" | "as" | undefined;
    for (const [index, node] of nodes.entries()) {
      if (node.type === "for" || node.type === "as") binding = node.type;
      else if (node.type === "in") binding = this.source.text(node) === "as" ? "as" : undefined;
      else if (binding) this.#target(node, node);
      else if (!this.source.isKeyword([node, nodes[index + 1]])) this.#visit(node);
      if (binding === "as" && node.type !== "as" && node.type !== "in") binding = undefined;
    }
  }

  #visit(node: SyntaxNode): void {
    const { children } = node;
    switch (node.type) {
      case "VariableName":
      case "MemberExpression":
        this.#reference(node);
        break;
      case "CallExpression":
        this.#reference(children[0], this.source.callOf(children[1]));
        this.#visitAll(children[1].children);
        if (/^__all__\.(append|extend)$/.test(this.source.dotted(children[0]) ?? ""))
          this.#addToAll([children[1]]);
        break;
      case "UpdateStatement":
        this.#visitAll(children);
        if (this.source.text(children[0]) === "__all__") this.#addToAll(children.slice(2));
        break;
      case "AssignStatement":
        this.#assignment(node);
        break;
      case "NamedExpression":
        this.#bind(children[0], node, REPEATABLE, {}, this.#recorder.functionScope);
        this.#visitAll(children.slice(1));
        break;
      case "ImportStatement":
        this.#import(node);
        break;
      case "DecoratedStatement":
      case "FunctionDefinition":
      case "ClassDefinition":
        this.#definition(node);
        break;
      case "LambdaExpression":
        this.#function(node);
        break;
      case "ScopeStatement":
        for (const name of childrenOf(node, "VariableName")) {
          this.#outerScopes.set(this.source.text(name), child(node, "global") && this.#recorder.top);
        }
        break;
      case "IfStatement":
      case "TryStatement":
      case "ForStatement":
      case "WhileStatement":
      case "MatchStatement":
        this.#conditionalStatement(node);
        break;
      case "CapturePattern":
      case "AttributePattern":
      case "KeywordPattern":
        this.#pattern(node);
        break;
      case "TypeDefinition":
        this.#bind(children[1], node, REPEATABLE);
        this.#recorder.enter("block", node.start, node.end);
        this.#visitAll(children.slice(2));
        this.#recorder.leave();
        break;
      case "TypeParam":
        for (const name of childrenOf(node, "VariableName").slice(0, 1)) this.#bind(name, node, REPEATABLE);
        break;
      default:
        if (children.length > 0) this.#visitAll(children);
    }
  }

  #reference(node: SyntaxNode, call?: CallArguments): void {
    const name = this.source.dotted(node);
    if (name !== undefined) this.#recorder.use(name, node.start, { call });
    else if (node.type === "MemberExpression") this.#visitAll(node.children);
    else this.#visit(node);
  }

  #pattern(node: SyntaxNode): void {
    const [first, ...rest] = node.children;
    if (node.type === "KeywordPattern") this.#visitAll(rest);
    else if (node.type === "CapturePattern") this.#bind(first, node, REPEATABLE);
    else this.#recorder.use(this.source.text(node).replace(/\s|\(\)$/g, ""), node.start);
  }

  #conditionalStatement(node: SyntaxNode): void {
    const [conditional, guarded] = [this.#conditional, this.#guarded];
    this.#conditional = true;
    const handlers = node.type === "TryStatement" ? splitAt(node.children, "except").slice(1) : [];
    this.#guarded ||= handlers.some(
      ([first]) => first.type === "Body" || IMPORT_ERRORS.test(this.source.text(first)),
    );
    this.#visitClauses(node.children);
    [this.#conditional, this.#guarded] = [conditional, guarded];
  }

  #assignment(node: SyntaxNode): void {
    const parts = splitAt(node.children, "AssignOp");
    const value = parts.length > 1 ? (parts.pop() ?? []) : [];
    for (const target of parts.flat()) this.#target(target, node);
    this.#visitAll(value);
    if (this.source.text(node.children[0]) === "__all__") this.#addToAll(value);
  }

  /** Adds names to `__all__`. An assignment also only adds, since it may stand in one arm of an `if`. */
  #addToAll(nodes: readonly SyntaxNode[]): void {
    if (!this.#recorder.atTop) return;
    this.#allNames ??= { names: new Set(), computed: false };
    for (const node of nodes) {
      if (node.type === "String")
        this.#allNames.names.add(this.source.text(node).replace(/^\w*["']+|["']+$/g, ""));
      else if (node.type === "VariableName") this.#allNames.computed = true;
      else this.#addToAll(node.children);
    }
  }

  /** Binds the target of an assignment. Assigning to `self.name` declares a member of the class. */
  #target(node: SyntaxNode, statement: SyntaxNode): void {
    if (node.type === "VariableName") {
      this.#bind(node, statement, REPEATABLE);
      return;
    }
    if (/^(Tuple|Array|Parenthesized)Expression$/.test(node.type)) {
      for (const part of node.children) this.#target(part, statement);
      return;
    }
    const [object, member, deeper] = this.source.dotted(node)?.split(".") ?? [];
    const owner = this.#owner;
    if (
      owner?.name &&
      member &&
      !deeper &&
      this.#recorder.reference(object)?.name === owner.name + MEMBER_SEPARATOR
    ) {
      owner.members.push(this.#recorder.describe(member, node.start, statement.start, statement.end));
    } else this.#visit(node);
  }

  /** Defines the name `id`. At the top level or in a class, it also declares it, with `whole` as its text. */
  #bind(
    id: SyntaxNode,
    whole: SyntaxNode,
    claim: NameClaim,
    outline: Outline = {},
    given = this.#recorder.scope,
  ): void {
    const recorder = this.#recorder;
    const name = this.source.text(id);
    const scope = this.#outerScopes.has(name) ? this.#outerScopes.get(name) : given;
    if (!scope) return;
    recorder.define(name, id.start, claim, scope, outline.alias);
    const list =
      scope === recorder.top
        ? recorder.declarations
        : scope === this.#owner?.scope
          ? this.#owner.members
          : undefined;
    list?.push({ ...recorder.describe(name, id.start, whole.start, whole.end), ...outline });
  }

  #import(node: SyntaxNode): void {
    const { source } = this;
    const at = node.children.findIndex(({ type }) => type === "import");
    const from = at > 0 ? source.joined(node.children.slice(1, at)) : undefined;
    for (const item of itemsOf({ ...node, children: node.children.slice(at + 1) })) {
      const [path, [renamed] = []] = splitAt(item, "as");
      const name = source.joined(path);
      const starred = from !== undefined && name === "*";
      const imported: Reference =
        from === undefined ? { module: name, name: "" } : { module: from, name: starred ? "" : name };
      if (!this.#guarded) this.#recorder.useImport(imported, path[0].start);
      if (starred) {
        this.#recorder.stars.push({ module: from, line: source.lines.lineAt(node.start) });
        continue;
      }
      // `import a.b` binds `a`.
      const alias = from === undefined && !renamed ? { module: source.text(path[0]), name: "" } : imported;
      const whole = { ...node, start: item[0].start, end: item[item.length - 1].end };
      this.#bind(renamed ?? path[0], whole, REPEATABLE, this.#guarded ? {} : { alias });
    }
  }

  #definition(whole: SyntaxNode): void {
    const { source } = this;
    const node = whole.type === "DecoratedStatement" ? whole.children[whole.children.length - 1] : whole;
    const decorators = childrenOf(whole, "Decorator").map(({ children }) => {
      const list = children.find(({ type }) => type === "ArgList");
      const name = source.joined(children.filter(({ type }) => type === "VariableName" || type === "."));
      this.#recorder.use(name, children[0].start, { call: list && source.callOf(list) });
      this.#visitAll(list?.children ?? []);
      // `kw_only` changes the signature in a way that is not followed, so the decorator counts as unknown.
      return list && source.text(list).includes("kw_only") ? "" : lastName(name);
    });
    const id = child(node, "VariableName") as SyntaxNode;
    const repeatable =
      this.#conditional ||
      source.text(id) === "_" ||
      decorators.some((name) => /^(overload|[gs]etter|deleter|register)$/.test(name));
    const outline =
      node.type === "ClassDefinition" ? this.#class(node, decorators) : this.#method(node, decorators);
    this.#bind(id, whole, repeatable ? REPEATABLE : UNIQUE, outline);
  }

  #method(node: SyntaxNode, decorators: readonly string[]): Outline {
    const owner = this.#owner?.scope === this.#recorder.scope ? this.#owner : undefined;
    const bound = owner !== undefined && !decorators.includes("staticmethod");
    this.#function(node, bound && owner.name ? { name: owner.name + MEMBER_SEPARATOR } : undefined);
    const abstract =
      decorators.includes("abstractmethod") || (owner?.isProtocol && isStub(child(node, "Body")));
    return {
      signatures: keepsSignature(decorators)
        ? [this.source.signatureOf(child(node, "ParamList"), bound)]
        : undefined,
      abstract: abstract || undefined,
    };
  }

  /** Visits a function or a lambda. `self` is what its first parameter stands for. */
  #function(node: SyntaxNode, self?: Reference): void {
    const recorder = this.#recorder;
    const saved = [this.#outerScopes, this.#conditional] as const;
    const parameters = itemsOf(child(node, "ParamList")).map((item) => {
      const at = item.findIndex(({ type }) => type === "VariableName");
      return { name: item[at] as SyntaxNode | undefined, rest: item.slice(at + 1), plain: at === 0 };
    });
    const generic = child(node, "TypeParamList");
    // Defaults and annotations are read where the function is defined, unless they may name its type parameters.
    const outside = [...parameters.flatMap(({ rest }) => rest), ...childrenOf(node, "TypeDef")];
    if (!generic) for (const part of outside) this.#visit(part);
    recorder.enter("function", node.start, node.end);
    [this.#outerScopes, this.#conditional] = [new Map(), false];
    if (generic) for (const part of [generic, ...outside]) this.#visit(part);
    for (const [index, { name, plain }] of parameters.entries()) {
      if (name)
        recorder.define(
          this.source.text(name),
          name.start,
          REPEATABLE,
          recorder.scope,
          index === 0 && plain ? self : undefined,
        );
    }
    this.#visit(node.children[node.children.length - 1]);
    [this.#outerScopes, this.#conditional] = saved;
    recorder.leave();
  }

  #class(node: SyntaxNode, decorators: readonly string[]): Outline {
    const recorder = this.#recorder;
    const written = this.source.text(child(node, "VariableName") as SyntaxNode);
    const name = recorder.atTop ? written : undefined;
    const inheritance = inheritanceOf(this.source, node);
    const saved = [this.#owner, this.#conditional] as const;
    const members: Declaration[] = [];
    recorder.enter("block", node.start, node.end);
    this.#visitAll([...childrenOf(node, "TypeParamList"), ...childrenOf(node, "ArgList")]);
    recorder.enter("class", node.start, node.end);
    [this.#owner, this.#conditional] = [
      { name, scope: recorder.scope, isProtocol: inheritance.isProtocol, members },
      false,
    ];
    this.#visit(child(node, "Body") as SyntaxNode);
    [this.#owner, this.#conditional] = saved;
    recorder.leave();
    recorder.leave();

    const shape = shapeOf(recorder, inheritance, members);
    if (shape.requires.length === 0 && !inheritance.isProtocol) {
      for (const base of inheritance.bases)
        recorder.use(base.name, base.node.start, { implementer: { ...shape, name: written } });
    }
    if (name)
      recorder.declarations.push(
        ...members.map((member) => ({ ...member, name: name + MEMBER_SEPARATOR + member.name })),
      );
    return { shape, signatures: constructorsOf(this.source, node, decorators, inheritance, members) };
  }
}
