/** Extracts the facts of TypeScript or JavaScript source, by walking its syntax tree. */

import type * as Babel from "@babel/types";
import { FactRecorder, type LexicalScope, REPEATABLE } from "../../extraction/fact-recorder.ts";
import type { Fragment } from "../../extraction/fragment.ts";
import { LineIndex } from "../../extraction/line-index.ts";
import { DoesNotParse } from "../../facts.ts";
import { checkTokenCount } from "../../source-text.ts";
import { BUILTIN_MEMBERS } from "./built-in-members.ts";
import { recordCommonJs } from "./commonjs.ts";
import type { TextWithHoles } from "./holes.ts";
import { classOutline, interfaceShape } from "./members.ts";
import { signatureOf } from "./outline.ts";
import { ownGlobals } from "./own-globals.ts";
import { type JavaScriptDialect, parseProgram } from "./parse.ts";
import { declaresValues, dottedName, endOf, startOf, stringValue } from "./syntax.ts";
import { Narrowing } from "./terms/narrowing.ts";
import { STEPS, typed } from "./terms/notation.ts";
import { writtenType } from "./terms/written-types.ts";
import { bindParameters, visitFunction, visitReturn } from "./visitors/bindings.ts";
import { visitClass, visitMembers } from "./visitors/classes.ts";
import { noteEarlyExit, visitBranching, visitCondition, visitLogical } from "./visitors/conditions.ts";
import { visitDeclaration, visitLoop } from "./visitors/declarations.ts";
import {
  recordOperation,
  visitAssignment,
  visitCall,
  visitElement,
  visitKeys,
  visitReference,
  visitTarget,
} from "./visitors/expressions.ts";
import { visitLastCall, visitLeftover, visitOperation, visitSwitch } from "./visitors/matches.ts";
import { useModule, visitDefaultExport, visitExport, visitImport } from "./visitors/modules.ts";
import { placeOf, visitAssertion, visitGiven } from "./visitors/places.ts";
import type { NestedVisitors } from "./visitors/walk.ts";
import {
  type DeclarationContainer,
  type FunctionFrame,
  newContainer,
  type SyntaxWalk,
} from "./visitors/walk.ts";

interface ExtractOptions {
  readonly holes?: TextWithHoles["holes"];
  /** Set for a part of an ES module, which has no CommonJS exports. */
  readonly isPiece?: boolean;
  /** Set when only the declarations are wanted, or only the uses and the names. */
  readonly only?: "outline" | "uses";
  /** The lines above which the text is also cut at other times. It is refused if a statement runs across such a cut. */
  readonly cuts?: readonly number[];
}

export function extractFragment(
  text: string,
  dialect: JavaScriptDialect,
  { holes, isPiece = false, only, cuts = [] }: ExtractOptions = {},
): Fragment {
  checkTokenCount(text);
  const unfilled = new Map(holes);
  const program = parseProgram(text, dialect);
  const extractor = new Extractor(text, unfilled, dialect !== "js", only === "outline", only === "uses");
  const { lines } = extractor.recorder;
  for (const statement of cuts.length > 0 ? program.body : []) {
    const [first, last] = [startOf(statement), endOf(statement) - 1].map((at) => lines.lineAt(at));
    if (first < last && cuts.some((line) => first < line && line <= last)) throw new DoesNotParse(first);
  }
  const fragment = extractor.run(program, dialect === "dts", isPiece);
  if (unfilled.size > 0) throw new DoesNotParse(1);
  return fragment;
}

/** Matches a use of a value that a literal in the same function has made. No other change can break it. */
const ABOUT_LITERAL = /^(?:['~]|=[^>]|\{~\})/;

const NESTED: NestedVisitors = {
  visitFunction,
  visitCall,
  visitMembers,
  signatureOf,
  classOutline,
  interfaceShape,
};

/** An outline has no uses. The locals are still bound, since the types of results are inferred from them. */
class DeclarationRecorder extends FactRecorder {
  override use(): void {}
  override useReference(): void {}
  override useImport(): void {}
}

class Extractor implements SyntaxWalk {
  readonly nested = NESTED;
  readonly recorder: FactRecorder;
  container: DeclarationContainer;
  lastOverload: string | undefined;
  guarded = false;
  frame: FunctionFrame = { isTop: true };
  narrowing = new Narrowing();
  inDefault = false;
  readonly results: SyntaxWalk["results"] = new Map();
  assigned: SyntaxWalk["assigned"] = new Map();
  /** Whether the file may export more names than its source shows. */
  #open = false;
  /** The scope of the nearest conditional type, to which a name after `infer` belongs however deep it stands. */
  #inferScope: LexicalScope | undefined;

  constructor(
    text: string,
    private readonly holes: Map<number, Fragment>,
    readonly isTyped: boolean,
    readonly isOutline: boolean,
    readonly isUsesOnly: boolean,
  ) {
    this.recorder = new (isOutline ? DeclarationRecorder : FactRecorder)(
      new LineIndex(text),
      true,
      BUILTIN_MEMBERS,
    );
    this.container = newContainer(this.recorder, this.recorder.declarations, false);
  }

  run(program: Babel.Program, declarationFile: boolean, isPiece: boolean): Fragment {
    const listsExports = program.body.some(
      (node) => node.type === "ExportNamedDeclaration" && !node.declaration,
    );
    this.container = { ...this.container, ambient: declarationFile && !listsExports };
    for (const statement of program.body) {
      // A file may be read in pieces, so no statement's facts depend on the tests in another.
      this.narrowing = new Narrowing();
      this.recorder.inUndeclaredCode = !declaresValues(statement);
      this.visit(statement);
    }
    const open = (!isPiece && recordCommonJs(this, program)) || this.#open;
    const fragment = this.recorder.finish();
    return {
      ...fragment,
      uses: fragment.uses.filter(
        ({ name, given }) => !ABOUT_LITERAL.test(name) || (given && name[0] !== "{"),
      ),
      open: open || undefined,
      globals: declarationFile ? ownGlobals(program, this.recorder.lines) : undefined,
    };
  }

  visitAll(nodes: readonly (Babel.Node | null)[] | null | undefined): void {
    if (!nodes) return;
    for (const node of nodes) {
      this.visit(node);
      if (node?.type === "IfStatement") noteEarlyExit(this, node, nodes.at(-1) ?? node);
    }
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
        visitReference(this, node);
        break;
      case "TSTypeReference":
        visitReference(this, node.typeName, { typeArguments: node.typeParameters?.params.length ?? 0 });
        this.visit(node.typeParameters);
        if (dottedName(node.typeName) === "Pick" && node.typeParameters?.params.length === 2)
          visitKeys(this, node.typeParameters.params[0], node.typeParameters.params[1]);
        break;
      case "TSIndexedAccessType":
        visitKeys(this, node.objectType, node.indexType);
        this.visitChildren(node);
        break;
      case "TSExpressionWithTypeArguments":
        visitReference(this, node.expression, { typeArguments: node.typeParameters?.params.length ?? 0 });
        this.visit(node.typeParameters);
        break;
      case "CallExpression":
      case "OptionalCallExpression":
      case "NewExpression":
        if (node.type !== "OptionalCallExpression") visitLastCall(this, node);
        visitCall(this, node);
        this.narrowing.assertion(node);
        break;
      case "AssignmentExpression":
        visitAssignment(this, node);
        break;
      case "UpdateExpression":
        visitTarget(this, node.argument);
        break;
      case "BinaryExpression":
        visitOperation(this, node);
        break;
      case "LogicalExpression":
        visitLogical(this, node);
        break;
      case "UnaryExpression":
        if (node.operator === "!") visitCondition(this, node.argument);
        else this.visit(node.argument);
        break;
      case "IfStatement":
      case "ConditionalExpression":
        visitBranching(this, node);
        break;
      case "WhileStatement":
      case "DoWhileStatement":
      case "ForStatement":
        this.recorder.enter("block", startOf(node), endOf(node));
        if (node.type === "ForStatement") this.visit(node.init);
        visitCondition(this, node.test);
        this.visit(node.body);
        if (node.type === "ForStatement") this.visit(node.update);
        this.recorder.leave();
        break;
      case "ForOfStatement":
        visitLoop(this, node);
        break;
      case "SpreadElement":
        this.visit(node.argument);
        recordOperation(this, node.argument, STEPS.iterated);
        break;
      case "SwitchStatement":
        visitSwitch(this, node);
        break;
      case "ReturnStatement":
        visitReturn(this, node);
        break;
      case "TSSatisfiesExpression":
        if (node.typeAnnotation.type === "TSNeverKeyword")
          visitLeftover(this, node.expression, typed("never"));
        visitGiven(this, node.expression, placeOf(this, writtenType(node.typeAnnotation, this.recorder)));
        this.visit(node.typeAnnotation);
        break;
      case "TSAsExpression":
      case "TSTypeAssertion":
        visitAssertion(this, node);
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
      case "TSMappedType":
        this.recorder.enter("block", startOf(node), endOf(node));
        this.visitChildren(node);
        this.recorder.leave();
        break;
      case "TSConditionalType":
        this.#conditionalType(node);
        break;
      case "TSInferType":
        this.recorder.define(node.typeParameter.name, startOf(node), REPEATABLE, this.#inferScope);
        this.visitChildren(node.typeParameter);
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
      case "ForInStatement":
        this.narrowing.test(node.right);
        this.recorder.enter("block", startOf(node), endOf(node));
        this.visitChildren(node);
        this.recorder.leave();
        break;
      case "TryStatement":
        this.#try(node);
        break;
      case "JSXOpeningElement":
        visitElement(this, node);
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

  #conditionalType(node: Babel.TSConditionalType): void {
    const outer = this.#inferScope;
    this.recorder.enter("block", startOf(node), endOf(node));
    this.#inferScope = this.recorder.scope;
    this.visitChildren(node);
    this.#inferScope = outer;
    this.recorder.leave();
  }

  /** If `node` is the placeholder of a hole, records the fragment that was cut out there and returns true. */
  #fillHole(node: Babel.Node): boolean {
    const fragment = node.type === "Identifier" && !this.guarded && this.holes.get(startOf(node));
    if (fragment) this.recorder.graft(this.narrowing.applyTo(fragment), startOf(node));
    return !!fragment && this.holes.delete(startOf(node));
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
