/** Extracts the facts of a Go file. */

import { FactRecorder, REPEATABLE, UNIQUE } from "../../extraction/fact-recorder.ts";
import { joinFragments, type NameClaim } from "../../extraction/fragment.ts";
import { child, childrenOf, itemsOf, parseSyntax, type SyntaxNode, splitAt } from "../../extraction/lezer.ts";
import { LineIndex } from "../../extraction/line-index.ts";
import { goParser } from "../../extraction/parsers.cjs";
import type { CallArguments, Declaration, FileFacts } from "../../facts.ts";
import { MEMBER_SEPARATOR } from "../../reference.ts";
import { wordSet } from "../word-set.ts";
import { bindSuffix } from "./fix-precedence.ts";
import { dottedName, namedType, outlineOf, signatureOf, textOf, typeOfValue } from "./outline.ts";
import { respellGo } from "./respell.ts";

const PREDECLARED = wordSet(`
  _ any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string
  uint uint8 uint16 uint32 uint64 uintptr true false iota nil
  append cap clear close complex copy delete imag len make max min new panic print println real recover
`);

export function extractGo(text: string): FileFacts {
  const lines = new LineIndex(text);
  const root = parseSyntax(goParser(), `${respellGo(text)}\n`, lines, bindSuffix);
  const recorder = new FactRecorder(lines, false);
  new Extractor(recorder).visitAll(root.children);
  const clause = child(root, "PackageClause");
  return {
    ...joinFragments([recorder.finish()], PREDECLARED),
    unit: clause && textOf(recorder, clause.children[1]),
    condition: /^\/\/go:build (.*)/m.exec(text.slice(0, clause?.start))?.[1].trim(),
  };
}

class Extractor {
  constructor(private readonly recorder: FactRecorder) {}

  visitAll(nodes: readonly SyntaxNode[]): void {
    for (const node of nodes) this.#visit(node);
  }

  #visit(node: SyntaxNode): void {
    const { children } = node;
    switch (node.type) {
      case "VariableName":
      case "TypeName":
      case "SelectorExpr":
      case "QualifiedType":
        this.#reference(node);
        break;
      case "CallExpr":
        this.#reference(children[0], ...callsOf(children[1]));
        this.visitAll(children.slice(1));
        break;
      case "TypedLiteral":
        this.#visit(children[0]);
        this.#literal(children[1], children[0]);
        break;
      case "ImportSpec":
        this.#import(node);
        break;
      case "FunctionDecl":
      case "MethodDecl":
      case "FunctionLiteral":
        this.#function(node);
        break;
      case "TypeSpec":
        this.#type(node);
        break;
      case "VarSpec":
      case "ConstSpec":
      case "VarDecl":
      case "RangeClause":
      case "ReceiveStatement":
        this.#variables(node);
        break;
      case "TypeParam":
        for (const name of children.slice(0, -1)) if (name.type !== ",") this.#bind(name, node, REPEATABLE);
        this.visitAll(children.slice(-1));
        break;
      case "StructBody":
      case "InterfaceBody":
        this.#members(node);
        break;
      case "SwitchBlock":
      case "SelectBlock":
        this.#cases(node);
        break;
      case "TypeSwitchStatement":
        this.#scoped(node, () => this.#variables(node));
        break;
      case "Block":
      case "IfStatement":
      case "ForStatement":
      case "SwitchStatement":
        this.#scoped(node, () => this.visitAll(children));
        break;
      default:
        this.visitAll(children);
    }
  }

  #scoped({ start, end }: Pick<SyntaxNode, "start" | "end">, visit: () => void): void {
    this.recorder.enter("block", start, end);
    visit();
    this.recorder.leave();
  }

  #reference(node: SyntaxNode, ...calls: (CallArguments | undefined)[]): void {
    const name = dottedName(this.recorder, node);
    if (name !== undefined) {
      for (const call of calls.length > 0 ? calls : [undefined])
        this.recorder.use(name, node.start, { call });
      this.visitAll(childrenOf(node, "TypeArgs"));
    } else if (node.type === "SelectorExpr") this.#visit(node.children[0]);
    else this.#visit(node);
  }

  /**
   * Visits a composite literal. A plain key is a field in a struct's literal, and an expression in a map's.
   */
  #literal(value: SyntaxNode, type?: SyntaxNode): void {
    const named = namedType(this.recorder, type);
    const inner = type && !named ? type.children.at(-1) : undefined;
    const fields = this.recorder.memberScope(value.start, value.end);
    for (const element of childrenOf(value, "Element")) {
      const [key] = child(element, "Key")?.children ?? [];
      if (key?.type === "VariableName" && type?.type !== "MapType") {
        this.recorder.define(textOf(this.recorder, key), key.start, UNIQUE, fields);
        if (named) this.recorder.use(named + MEMBER_SEPARATOR + textOf(this.recorder, key), key.start);
      } else if (key) {
        if (key.type === "String")
          this.recorder.define(textOf(this.recorder, key), key.start, UNIQUE, fields);
        if (key.type === "LiteralValue") this.#literal(key);
        else this.#visit(key);
      }
      const item = element.children[element.children.length - 1];
      if (item.type === "LiteralValue") this.#literal(item, inner);
      else this.#visit(item);
    }
  }

  #import(node: SyntaxNode): void {
    const { recorder } = this;
    const [first] = node.children;
    const module = textOf(recorder, node.children[node.children.length - 1]).slice(1, -1);
    const alias = { module, name: "" };
    recorder.useImport(alias, node.start);
    if (first.type === ".") {
      recorder.stars.push({ module, line: recorder.lines.lineAt(node.start), only: "inside" });
      return;
    }
    const name = first.type === "DefName" ? textOf(recorder, first) : likelyPackageName(module);
    if (name === "_") return;
    recorder.define(name, node.start, UNIQUE);
    recorder.declarations.push({
      ...recorder.describe(name, node.start, node.start, node.end),
      only: "inside",
      alias,
    });
  }

  #function(node: SyntaxNode): void {
    const { recorder } = this;
    const lists = childrenOf(node, "Parameters");
    const receiver = node.type === "MethodDecl" ? child(lists[0], "Parameter")?.children.at(-1) : undefined;
    const id = child(node, receiver ? "FieldName" : "DefName");
    const prefix = receiver ? namedType(recorder, receiver) + MEMBER_SEPARATOR : "";
    // A package may have any number of `init` functions, and nothing can name one.
    if (id && prefix + textOf(recorder, id) !== "init") {
      this.#bind(id, node, UNIQUE, { signatures: [signatureOf(lists[receiver ? 1 : 0])] }, prefix);
    }
    recorder.enter("function", node.start, node.end);
    const generic = receiver?.type === "PointerType" ? receiver.children[1] : receiver;
    for (const name of childrenOf(child(generic, "TypeArgs"), "TypeName")) this.#bind(name, node, REPEATABLE);
    this.visitAll(node.children.filter(({ type }) => type !== "Block"));
    const parameters = lists.flatMap((list) => childrenOf(list, "Parameter"));
    const types = parameters.map((parameter) =>
      child(parameter, "...")
        ? undefined
        : this.#aliasForValueOf(namedType(recorder, parameter.children.at(-1))),
    );
    for (const [index, parameter] of parameters.entries()) {
      for (const name of childrenOf(parameter, "DefName")) this.#bind(name, parameter, UNIQUE, types[index]);
    }
    this.visitAll(child(node, "Block")?.children ?? []);
    recorder.leave();
  }

  #type(node: SyntaxNode): void {
    const { recorder } = this;
    const [id] = node.children;
    const type = node.children[node.children.length - 1];
    const other = child(node, "=") && dottedName(recorder, type);
    const { shape, members } = outlineOf(recorder, type);
    this.#bind(
      id,
      node,
      UNIQUE,
      !recorder.atTop ? {} : other ? { alias: { name: other } } : { signatures: [], shape },
    );
    const prefix = textOf(recorder, id) + MEMBER_SEPARATOR;
    if (recorder.atTop)
      recorder.declarations.push(...members.map((member) => ({ ...member, name: prefix + member.name })));
    this.#scoped(node, () => this.visitAll(node.children.slice(1)));
  }

  /** Visits the values first, because a name comes into scope only after its value. */
  #variables(node: SyntaxNode): void {
    const { recorder } = this;
    const names = childrenOf(node, "DefName");
    this.visitAll(node.children.filter(({ type }) => type !== "SwitchBlock"));
    const short = child(node, ":=") !== undefined;
    const [declared = [], assigned = []] = splitAt(node.children, short ? ":=" : "=");
    const stated = short ? undefined : namedType(recorder, declared.at(-1));
    const made =
      names.length === 1 && node.type !== "RangeClause" ? typeOfValue(recorder, assigned[0]) : undefined;
    if (stated && made && made !== stated) {
      const implementer = { name: made, requires: [], provides: [], bases: [{ name: made }] };
      if (recorder.reference(made)) recorder.use(stated, node.start, { implementer });
    }
    const outline = recorder.atTop ? {} : this.#aliasForValueOf(stated ?? made);
    // `a, err :=` may repeat a name, as long as one of its names is new.
    for (const name of names)
      this.#bind(name, node, short && names.length > 1 ? REPEATABLE : UNIQUE, outline);
    this.visitAll(childrenOf(node, "SwitchBlock"));
  }

  #members(body: SyntaxNode): void {
    const scope = this.recorder.memberScope(body.start, body.end);
    for (const name of body.children.flatMap((element) => childrenOf(element, "FieldName"))) {
      const text = textOf(this.recorder, name);
      if (text !== "_") this.recorder.define(text, name.start, UNIQUE, scope);
    }
    this.visitAll(body.children);
  }

  /**
   * Visits the cases of a `switch` or `select`. Each is a scope, and its statements follow it as siblings.
   */
  #cases({ children }: SyntaxNode): void {
    const starts = children.flatMap(({ type }, index) => (type === "Case" ? [index] : []));
    for (const [index, first] of starts.entries()) {
      const clause = children.slice(first, starts[index + 1]);
      this.#scoped({ start: clause[0].start, end: clause[clause.length - 1].end }, () =>
        this.visitAll(clause),
      );
    }
  }

  /** Makes a local stand for a value of its type, so that `local.name` is a use of that member. */
  #aliasForValueOf(type: string | undefined): Partial<Declaration> {
    const reference = type === undefined || PREDECLARED.has(type) ? undefined : this.recorder.reference(type);
    return reference && !reference.name.includes(MEMBER_SEPARATOR)
      ? { alias: { name: reference.name + MEMBER_SEPARATOR } }
      : {};
  }

  /** Defines the name `id`. At the top level it also declares it, with `whole` as its text. */
  #bind(
    id: SyntaxNode,
    whole: SyntaxNode,
    claim: NameClaim,
    outline: Partial<Declaration> = {},
    prefix = "",
  ): void {
    const { recorder } = this;
    const name = textOf(recorder, id);
    if (name === "_") return;
    recorder.define(prefix + name, id.start, claim, recorder.scope, outline.alias);
    if (recorder.atTop)
      recorder.declarations.push({
        ...recorder.describe(prefix + name, id.start, whole.start, whole.end),
        ...outline,
      });
  }
}

/**
 * Returns the ways to record a call with this argument list. A spread `list...` cannot be counted. A call as
 * the only argument usually yields one value. If it yields more, the count is wrong on every side and the use
 * is ignored, so the name is also recorded without a count.
 */
function callsOf(list: SyntaxNode): (CallArguments | undefined)[] {
  if (child(list, "...")) return [];
  const items = itemsOf(list);
  const call = { count: items.length };
  return items.length === 1 && items[0][0].type === "CallExpr" ? [call, undefined] : [call];
}

/** Guesses a package's name by convention: the last part of its path, without a version or a `go` affix. */
function likelyPackageName(module: string): string {
  const last = module.replace(/[/.]v\d+$/, "").replace(/.*\//, "");
  return last.replace(/^go-|[-.]go$/, "").replace(/\W/g, "");
}
