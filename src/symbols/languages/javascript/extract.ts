/** Extracts the facts of TypeScript or JavaScript source, by walking its syntax tree. */
import type * as Babel from "@babel/types";
import { FactRecorder, REPEATABLE } from "../../extraction/fact-recorder.ts";
import type { Fragment } from "../../extraction/fragment.ts";
import { LineIndex } from "../../extraction/line-index.ts";
import { type CallArguments, DoesNotParse } from "../../facts.ts";
import { checkTokenCount } from "../../source-text.ts";
import { recordCommonJs } from "./commonjs.ts";
import type { TextWithHoles } from "./holes.ts";
import { type JavaScriptDialect, parseProgram } from "./parse.ts";
import { callOf, dottedName, endOf, loadedBy, startOf, stringValue } from "./syntax.ts";
import { bindParameters, visitFunction } from "./visitors/bindings.ts";
import { visitClass, visitMembers } from "./visitors/classes.ts";
import { visitDeclaration } from "./visitors/declarations.ts";
import { useModule, visitDefaultExport, visitExport, visitImport } from "./visitors/modules.ts";
import { type DeclarationContainer, newContainer, type SyntaxWalk } from "./visitors/walk.ts";

export function extractFragment(
  text: string,
  dialect: JavaScriptDialect,
  holes: TextWithHoles["holes"] = new Map(),
): Fragment {
  checkTokenCount(text);
  const unfilled = new Map(holes);
  const fragment = new Extractor(text, unfilled).run(parseProgram(text, dialect), dialect === "dts");
  if (unfilled.size > 0) throw new DoesNotParse(1);
  return fragment;
}

class Extractor implements SyntaxWalk {
  readonly recorder: FactRecorder;
  container: DeclarationContainer;
  lastOverload: string | undefined;
  guarded = false;
  /** Whether the file may export more names than its source shows. */
  #open = false;

  constructor(
    text: string,
    private readonly holes: Map<number, Fragment>,
  ) {
    this.recorder = new FactRecorder(new LineIndex(text), true);
    this.container = newContainer(this.recorder, this.recorder.declarations, false);
  }

  run(program: Babel.Program, declarationFile: boolean): Fragment {
    const listsExports = program.body.some(
      (node) => node.type === "ExportNamedDeclaration" && !node.declaration,
    );
    this.container = { ...this.container, ambient: declarationFile && !listsExports };
    this.visitAll(program.body);
    const open = recordCommonJs(program, this.recorder) || this.#open;
    return { ...this.recorder.finish(), open: open || undefined };
  }

  visitAll(nodes: readonly (Babel.Node | null)[] | null | undefined): void {
    if (nodes) for (const node of nodes) this.visit(node);
  }

  visit(node: Babel.Node | null | undefined): void {
    if (!node) return;
    switch (node.type) {
      case "Identifier":
        this.recorder.use(node.name, startOf(node));
        break;
      case "MemberExpression":
      case "OptionalMemberExpression":
      case "TSQualifiedName":
      case "JSXMemberExpression":
        this.#reference(node);
        break;
      case "CallExpression":
      case "OptionalCallExpression":
      case "NewExpression":
        if (!this.#load(node)) this.#reference(node.callee, callOf(node.arguments));
        this.visit(node.typeParameters);
        this.visitAll(node.arguments);
        break;
      case "ExpressionStatement":
        if (!this.#fillHole(node.expression)) this.visit(node.expression);
        break;
      case "StringLiteral":
      case "NumericLiteral":
      case "BooleanLiteral":
      case "TemplateElement":
      case "JSXText":
      case "JSXClosingElement":
      case "MetaProperty":
      case "PrivateName":
      case "BreakStatement":
      case "ContinueStatement":
        break;
      case "ArrowFunctionExpression":
      case "FunctionExpression":
        visitFunction(this, node);
        break;
      case "BlockStatement":
      case "StaticBlock":
      case "ForStatement":
      case "ForInStatement":
      case "ForOfStatement":
      case "SwitchStatement":
      case "TSConditionalType":
      case "TSMappedType":
        this.recorder.enter("block", startOf(node), endOf(node));
        this.visitChildren(node);
        this.recorder.leave();
        break;
      case "VariableDeclaration":
      case "FunctionDeclaration":
      case "TSDeclareFunction":
      case "ClassDeclaration":
      case "TSInterfaceDeclaration":
      case "TSTypeAliasDeclaration":
      case "TSEnumDeclaration":
      case "TSModuleDeclaration":
        visitDeclaration(this, node, false);
        break;
      case "ObjectExpression":
        visitMembers(this, node, node.properties);
        break;
      case "TSInterfaceBody":
        visitMembers(this, node, node.body);
        break;
      case "TSTypeLiteral":
        visitMembers(this, node, node.members);
        break;
      case "ClassExpression":
        visitClass(this, node);
        break;
      case "ObjectProperty":
        if (node.computed) this.visit(node.key);
        this.visit(node.value);
        break;
      case "TSFunctionType":
      case "TSConstructorType":
      case "TSCallSignatureDeclaration":
      case "TSConstructSignatureDeclaration":
      case "TSMethodSignature":
      case "TSIndexSignature":
        this.recorder.enter("function", startOf(node), endOf(node));
        if (node.type !== "TSIndexSignature") this.visit(node.typeParameters);
        bindParameters(this, node.parameters);
        this.visit(node.typeAnnotation);
        this.recorder.leave();
        break;
      case "TSTypeParameter":
        this.recorder.define(node.name, startOf(node), REPEATABLE);
        this.visitChildren(node);
        break;
      case "TSNamedTupleMember":
        this.visit(node.elementType);
        break;
      case "LabeledStatement":
        this.visit(node.body);
        break;
      case "TryStatement":
        this.#try(node);
        break;
      case "JSXOpeningElement":
        // A tag in lower case is a built-in element, and refers to no declaration.
        if (node.name.type !== "JSXIdentifier" || !/^[a-z]|-/.test(node.name.name))
          this.#reference(node.name);
        this.visit(node.typeParameters);
        this.visitAll(node.attributes);
        break;
      case "ImportExpression":
        useModule(this, stringValue(node.source), "", node);
        this.visitChildren(node);
        break;
      case "TSImportType":
        useModule(
          this,
          stringValue(node.argument),
          (node.qualifier && dottedName(node.qualifier)) ?? "",
          node,
        );
        this.visit(node.typeParameters);
        break;
      case "ImportDeclaration":
      case "TSImportEqualsDeclaration":
        visitImport(this, node);
        break;
      case "ExportNamedDeclaration":
      case "ExportAllDeclaration":
        visitExport(this, node);
        break;
      case "ExportDefaultDeclaration":
        visitDefaultExport(this, node, node.declaration);
        break;
      case "TSExportAssignment":
        this.#open = true;
        visitDefaultExport(this, node, node.expression);
        break;
      case "TSNamespaceExportDeclaration":
        break;
      default:
        this.visitChildren(node);
    }
  }

  visitChildren(node: Babel.Node, except?: Babel.Node | null): void {
    for (const key in node) {
      const child = node[key as keyof Babel.Node] as unknown;
      if (typeof child !== "object" || child === null || child === except || key === "loc") continue;
      if (Array.isArray(child)) this.visitAll(child);
      else if ("type" in child) this.visit(child as Babel.Node);
    }
  }

  /**
   * Visits a name or a chain of names, with the call if there is one. Any other expression is visited as
   * usual.
   */
  #reference(node: Babel.Node, call?: CallArguments): void {
    const name = dottedName(node);
    if (name !== undefined) this.recorder.use(name, startOf(node), { call });
    else if (this.#load(node, call)) return;
    else if (node.type === "MemberExpression" || node.type === "OptionalMemberExpression") {
      this.visit(node.object);
      if (node.computed) this.visit(node.property);
    } else this.visit(node);
  }

  /** If `node` is the placeholder of a hole, records the fragment that was cut out there and returns true. */
  #fillHole(node: Babel.Node): boolean {
    const fragment = node.type === "Identifier" && !this.guarded && this.holes.get(startOf(node));
    if (fragment) this.recorder.graft(fragment, startOf(node));
    return !!fragment && this.holes.delete(startOf(node));
  }

  /** If `node` is a `require` or an awaited `import()`, records the import and returns true. */
  #load(node: Babel.Node, call?: CallArguments): boolean {
    const loaded = loadedBy(node);
    if (loaded && !this.guarded) this.recorder.useImport(loaded, startOf(node), call);
    return loaded !== undefined;
  }

  #try({ block, handler, finalizer }: Babel.TryStatement): void {
    const guarded = this.guarded;
    this.guarded ||= Boolean(handler);
    this.visit(block);
    this.guarded = guarded;
    if (handler) {
      this.recorder.enter("block", startOf(handler), endOf(handler));
      if (handler.param) bindParameters(this, [handler.param]);
      this.visitAll(handler.body.body);
      this.recorder.leave();
    }
    this.visit(finalizer);
  }
}
