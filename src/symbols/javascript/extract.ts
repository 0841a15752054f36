/** The facts of a TypeScript or JavaScript file. */
import type * as Babel from "@babel/types";
import { type Call, type Declaration, DoesNotParse, joinNames, MEMBER, type Reference } from "../facts.ts";
import type { Fragment, NameClaim } from "../fragment.ts";
import { Lines } from "../lines.ts";
import { type LexicalScope, Recorder, SHARED } from "../recorder.ts";
import { checkTokenCount } from "../source-text.ts";
import { CLAIMS } from "./claims.ts";
import { recordCommonJs, WHOLE_MODULE } from "./commonjs.ts";
import type { Shell } from "./holes.ts";
import { type Callable, classShape, membersOf, type Outline, outlineOf, typedLiteral } from "./outline.ts";
import { type Dialect, parseProgram } from "./parse.ts";
import { callOf, dottedName, endOf, keyName, loadedBy, startOf, stringValue } from "./syntax.ts";

type Node = Babel.Node;

/** The top level or the body of a namespace: a scope whose declarations others can name. */
interface Container {
  readonly scope: LexicalScope;
  readonly exports: LexicalScope;
  readonly declarations: Declaration[];
  /** In ambient code everything is exported. */
  readonly ambient: boolean;
}

/** What a pattern's names are bound as. */
interface Binder {
  readonly claim: NameClaim;
  readonly scope: LexicalScope;
  /** The whole declaration, when the names are declarations of a container. */
  readonly node?: Node;
  readonly exported?: boolean;
}

export function extractFragment(text: string, dialect: Dialect, holes: Shell["holes"] = new Map()): Fragment {
  checkTokenCount(text);
  const unmet = new Map(holes);
  const fragment = new Extractor(text, unmet).run(parseProgram(text, dialect), dialect === "dts");
  if (unmet.size > 0) throw new DoesNotParse(1);
  return fragment;
}

class Extractor {
  readonly #recorder: Recorder;
  #container: Container;
  #open = false;
  /** Inside `try`, a module that is loaded is allowed to be absent. */
  #guarded = false;

  constructor(
    text: string,
    private readonly holes: Map<number, Fragment>,
  ) {
    this.#recorder = new Recorder(new Lines(text), true);
    this.#container = this.#newContainer(this.#recorder.declarations, false);
  }

  run(program: Babel.Program, declarationFile: boolean): Fragment {
    const listsExports = program.body.some(
      (node) => node.type === "ExportNamedDeclaration" && !node.declaration,
    );
    this.#container = { ...this.#container, ambient: declarationFile && !listsExports };
    this.#all(program.body);
    const open = recordCommonJs(program, this.#recorder) || this.#open;
    return { ...this.#recorder.finish(), open: open || undefined };
  }

  #newContainer(declarations: Declaration[], ambient: boolean): Container {
    const { scope } = this.#recorder;
    const exports = this.#recorder.atTop
      ? this.#recorder.fileScope("exports")
      : this.#recorder.members(scope.start, scope.end);
    return { scope, exports, declarations, ambient };
  }

  #all(nodes: readonly (Node | null)[] | null | undefined): void {
    if (nodes) for (const node of nodes) this.#visit(node);
  }

  #visit(node: Node | null | undefined): void {
    if (!node) return;
    switch (node.type) {
      case "Identifier":
        this.#recorder.use(node.name, startOf(node));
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
        this.#visit(node.typeParameters);
        this.#all(node.arguments);
        break;
      case "ExpressionStatement":
        if (!this.#fillHole(node.expression)) this.#visit(node.expression);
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
        this.#function(node);
        break;
      case "BlockStatement":
      case "StaticBlock":
      case "ForStatement":
      case "ForInStatement":
      case "ForOfStatement":
      case "SwitchStatement":
      case "TSConditionalType":
      case "TSMappedType":
        this.#recorder.enter("block", startOf(node), endOf(node));
        this.#children(node);
        this.#recorder.leave();
        break;
      case "VariableDeclaration":
      case "FunctionDeclaration":
      case "TSDeclareFunction":
      case "ClassDeclaration":
      case "TSInterfaceDeclaration":
      case "TSTypeAliasDeclaration":
      case "TSEnumDeclaration":
      case "TSModuleDeclaration":
        this.#declaration(node, false);
        break;
      case "ObjectExpression":
        this.#members(node, node.properties);
        break;
      case "TSInterfaceBody":
        this.#members(node, node.body);
        break;
      case "TSTypeLiteral":
        this.#members(node, node.members);
        break;
      case "ClassExpression":
        this.#class(node);
        break;
      case "ObjectProperty":
        if (node.computed) this.#visit(node.key);
        this.#visit(node.value);
        break;
      case "TSFunctionType":
      case "TSConstructorType":
      case "TSCallSignatureDeclaration":
      case "TSConstructSignatureDeclaration":
      case "TSMethodSignature":
      case "TSIndexSignature":
        this.#recorder.enter("function", startOf(node), endOf(node));
        if (node.type !== "TSIndexSignature") this.#visit(node.typeParameters);
        this.#parameters(node.parameters);
        this.#visit(node.typeAnnotation);
        this.#recorder.leave();
        break;
      case "TSTypeParameter":
        this.#recorder.define(node.name, startOf(node), SHARED);
        this.#children(node);
        break;
      case "TSNamedTupleMember":
        this.#visit(node.elementType);
        break;
      case "LabeledStatement":
        this.#visit(node.body);
        break;
      case "TryStatement":
        this.#try(node);
        break;
      case "JSXOpeningElement":
        // A tag in lower case is an element of the platform, not a name.
        if (node.name.type !== "JSXIdentifier" || !/^[a-z]|-/.test(node.name.name))
          this.#reference(node.name);
        this.#visit(node.typeParameters);
        this.#all(node.attributes);
        break;
      case "ImportExpression":
        this.#useModule(stringValue(node.source), "", node);
        this.#children(node);
        break;
      case "TSImportType":
        this.#useModule(
          stringValue(node.argument),
          (node.qualifier && dottedName(node.qualifier)) ?? "",
          node,
        );
        this.#visit(node.typeParameters);
        break;
      case "ImportDeclaration":
      case "TSImportEqualsDeclaration":
        this.#import(node);
        break;
      case "ExportNamedDeclaration":
      case "ExportAllDeclaration":
        this.#export(node);
        break;
      case "ExportDefaultDeclaration":
        this.#exportDefault(node, node.declaration);
        break;
      case "TSExportAssignment":
        this.#open = true;
        this.#exportDefault(node, node.expression);
        break;
      case "TSNamespaceExportDeclaration":
        break;
      default:
        this.#children(node);
    }
  }

  #children(node: Node, except?: Node | null): void {
    for (const key in node) {
      const child = node[key as keyof Node] as unknown;
      if (typeof child !== "object" || child === null || child === except || key === "loc") continue;
      if (Array.isArray(child)) this.#all(child);
      else if ("type" in child) this.#visit(child as Node);
    }
  }

  /** A name or chain of names, perhaps called; or any other expression. */
  #reference(node: Node, call?: Call): void {
    const name = dottedName(node);
    if (name !== undefined) this.#recorder.use(name, startOf(node), call);
    else if (this.#load(node, call)) return;
    else if (node.type === "MemberExpression" || node.type === "OptionalMemberExpression") {
      this.#visit(node.object);
      if (node.computed) this.#visit(node.property);
    } else this.#visit(node);
  }

  #fillHole(node: Node): boolean {
    const fragment = node.type === "Identifier" && !this.#guarded && this.holes.get(startOf(node));
    if (fragment) this.#recorder.graft(fragment, startOf(node));
    return !!fragment && this.holes.delete(startOf(node));
  }

  #load(node: Node, call?: Call): boolean {
    const loaded = loadedBy(node);
    if (loaded && !this.#guarded) this.#recorder.useImport(loaded, startOf(node), call);
    return loaded !== undefined;
  }

  #useModule(module: string | undefined, name: string, node: Node): void {
    if (module !== undefined && !this.#guarded) this.#recorder.useImport({ module, name }, startOf(node));
  }

  #try({ block, handler, finalizer }: Babel.TryStatement): void {
    const guarded = this.#guarded;
    this.#guarded ||= Boolean(handler);
    this.#visit(block);
    this.#guarded = guarded;
    if (handler) {
      this.#recorder.enter("block", startOf(handler), endOf(handler));
      if (handler.param) this.#parameters([handler.param]);
      this.#all(handler.body.body);
      this.#recorder.leave();
    }
    this.#visit(finalizer);
  }

  /** `self` is what `this` stands for in it. */
  #function(node: Callable, self?: Reference): void {
    this.#recorder.enter("function", startOf(node), endOf(node));
    if (node.type !== "ArrowFunctionExpression") this.#recorder.stand("this", self);
    if (node.type === "FunctionExpression" && node.id)
      this.#recorder.define(node.id.name, startOf(node), SHARED);
    this.#visit(node.typeParameters);
    this.#parameters(node.params);
    this.#visit(node.returnType);
    if ("body" in node) {
      if (node.body.type === "BlockStatement") this.#all(node.body.body);
      else this.#visit(node.body);
    }
    this.#recorder.leave();
  }

  #parameters(parameters: readonly Node[]): void {
    if (parameters.length === 0) return;
    const binder = { claim: CLAIMS.var, scope: this.#recorder.scope };
    for (const parameter of parameters) this.#pattern(parameter, binder);
  }

  #pattern(node: Node | null, binder: Binder, outline?: Outline): void {
    if (!node) return;
    if ("typeAnnotation" in node) this.#visit(node.typeAnnotation);
    if ("decorators" in node) this.#all(node.decorators);
    switch (node.type) {
      case "Identifier":
        this.#bind(node, binder, outline);
        break;
      case "AssignmentPattern":
        this.#pattern(node.left, binder);
        this.#visit(node.right);
        break;
      case "RestElement":
        this.#pattern(node.argument, binder);
        break;
      case "TSParameterProperty":
        this.#pattern(node.parameter, binder);
        break;
      case "ArrayPattern":
        for (const element of node.elements) this.#pattern(element, binder);
        break;
      case "ObjectPattern":
        for (const property of node.properties) {
          if (property.type === "RestElement") this.#pattern(property, binder);
          else this.#property(property, binder, outline?.alias);
        }
    }
  }

  /** One property of a pattern, which is an import when the pattern takes a loaded module apart. */
  #property({ key, computed, value }: Babel.ObjectProperty, binder: Binder, loaded?: Reference): void {
    if (computed) this.#visit(key);
    const name = loaded && value.type !== "AssignmentPattern" ? keyName(key, computed) : undefined;
    const alias = loaded && name ? { module: loaded.module, name: joinNames(loaded.name, name) } : undefined;
    if (alias) this.#recorder.useImport(alias, startOf(key));
    this.#pattern(value, binder, alias && { alias });
  }

  #bind(id: Babel.Identifier, { claim, scope, node, exported }: Binder, outline?: Outline): void {
    this.#recorder.define(id.name, startOf(id), claim, scope, outline?.alias);
    if (!node || scope !== this.#container.scope) return;
    const { exports, declarations, ambient } = this.#container;
    if (exported) this.#recorder.define(id.name, startOf(id), claim, exports);
    declarations.push({
      ...this.#recorder.describe(id.name, startOf(id), startOf(node), endOf(node)),
      ...outline,
      only: (exported ?? ambient) ? undefined : "inside",
    });
  }

  #declaration(node: Node, marked: boolean): void {
    const { scope } = this.#recorder;
    const exported = marked || this.#container.ambient;
    const bind = (id: Babel.Identifier | null | undefined, claim: NameClaim, given?: Outline): void => {
      const outline =
        given ?? (scope === this.#container.scope ? outlineOf(node, this.#recorder) : undefined);
      if (id) this.#bind(id, { claim, scope, node, exported }, outline);
    };
    switch (node.type) {
      case "VariableDeclaration":
        for (const declarator of node.declarations) this.#variable(declarator, node.kind === "var", exported);
        break;
      case "FunctionDeclaration":
        // After overloads, the signature with the body is not one that callers see.
        bind(node.id, CLAIMS.value, this.#isOverloaded(node.id?.name) ? { signatures: [] } : undefined);
        this.#function(node);
        break;
      case "TSDeclareFunction":
        bind(node.id, SHARED);
        this.#overloaded = node.id?.name;
        this.#function(node);
        break;
      case "ClassDeclaration":
        bind(node.id, CLAIMS.class);
        this.#class(node);
        break;
      case "TSInterfaceDeclaration":
      case "TSTypeAliasDeclaration":
        bind(node.id, node.type === "TSInterfaceDeclaration" ? CLAIMS.interface : CLAIMS.type);
        this.#recorder.enter("block", startOf(node), endOf(node));
        this.#children(node, node.id);
        this.#recorder.leave();
        break;
      case "TSEnumDeclaration":
        bind(node.id, CLAIMS.enum);
        this.#recorder.enter("block", startOf(node), endOf(node));
        for (const member of node.members) {
          this.#recorder.define(keyName(member.id) ?? "", startOf(member), CLAIMS.value);
          this.#visit(member.initializer);
        }
        this.#recorder.leave();
        break;
      case "TSModuleDeclaration": {
        const children = this.#namespace(node);
        if (node.id.type === "Identifier" && node.kind !== "global") {
          bind(node.id, SHARED, { signatures: [], children });
        }
        break;
      }
      default:
        this.#visit(node);
    }
  }

  /** The function whose overloads came last. */
  #overloaded: string | undefined;

  #isOverloaded(name: string | undefined): boolean {
    const overloaded = name !== undefined && this.#overloaded === name;
    this.#overloaded = undefined;
    return overloaded;
  }

  #variable(node: Babel.VariableDeclarator, isVar: boolean, exported: boolean): void {
    const scope = isVar ? this.#recorder.functionScope : this.#recorder.scope;
    const alias = this.#guarded ? undefined : loadedBy(node.init);
    // With an annotation, it is the type that says how a variable is called.
    const plain = scope === this.#container.scope && node.id.type === "Identifier" && !node.id.typeAnnotation;
    const outline = alias ? { alias } : plain ? outlineOf(node.init, this.#recorder) : undefined;
    this.#pattern(node.id, { claim: isVar ? CLAIMS.var : CLAIMS.value, scope, node, exported }, outline);
    this.#visit(node.init);
    const typed = typedLiteral(node);
    if (typed) this.#recorder.use(typed.type, startOf(node), undefined, typed.implementer);
  }

  #namespace(node: Babel.TSModuleDeclaration): Declaration[] {
    const outer = this.#container;
    const declarations: Declaration[] = [];
    this.#recorder.enter("function", startOf(node), endOf(node));
    this.#container = this.#newContainer(declarations, outer.ambient || Boolean(node.declare));
    if (node.body?.type === "TSModuleBlock") this.#all(node.body.body);
    else if (node.body) this.#declaration(node.body, true);
    this.#recorder.leave();
    this.#container = outer;
    // An alias in here would be looked up in the wrong scope.
    return declarations
      .filter(({ only }) => only !== "inside")
      .map((child) => ({ ...child, alias: undefined }));
  }

  #class(node: Babel.Class): void {
    const name = node.id?.name ?? "the class";
    const shape = classShape(node, this.#recorder);
    // An interface of the same name adds its members to the class.
    const merged = node.type === "ClassDeclaration" && node.id && this.#recorder.atTop ? [{ name }] : [];
    const provides = [...shape.provides, ...shape.requires.map(([member]) => member)];
    const implementer = { ...shape, name, requires: [], provides, bases: [...shape.bases, ...merged] };
    const isAbstract = node.type === "ClassDeclaration" && (node.abstract || node.declare);

    this.#all(node.decorators);
    this.#recorder.enter("block", startOf(node), endOf(node));
    if (node.type === "ClassExpression" && node.id) this.#recorder.define(name, startOf(node), SHARED);
    this.#visit(node.typeParameters);
    this.#visit(node.superTypeParameters);
    const base = node.superClass && dottedName(node.superClass);
    if (node.superClass && base && !isAbstract) {
      this.#recorder.use(base, startOf(node.superClass), undefined, implementer);
    } else this.#visit(node.superClass);
    for (const clause of node.implements ?? []) {
      if (clause.type !== "TSExpressionWithTypeArguments") continue;
      this.#recorder.use(dottedName(clause.expression) ?? "", startOf(clause), undefined, implementer);
      this.#visit(clause.typeParameters);
    }
    this.#recorder.stand("this");
    this.#members(node.body, node.body.body, merged.length > 0 ? { name: name + MEMBER } : undefined);
    this.#recorder.leave();
    for (const member of merged.length > 0 ? membersOf(node, this.#recorder) : []) {
      this.#recorder.declarations.push({ ...member, name: name + MEMBER + member.name, only: "inside" });
    }
  }

  /** The body of a class, an interface or an object literal. */
  #members(body: Node, members: readonly Node[], self?: Reference): void {
    const watched = members.length > 0 && this.#recorder.spansLines(startOf(body), endOf(body));
    const scope = watched ? this.#recorder.members(startOf(body), endOf(body)) : undefined;
    for (const member of members) {
      if (!("key" in member)) {
        this.#visit(member);
        continue;
      }
      const computed = "computed" in member && member.computed;
      const name = scope && keyName(member.key, computed);
      const isStatic = "static" in member && member.static;
      if (name !== undefined) {
        this.#recorder.define(
          isStatic ? `static ${name}` : name,
          startOf(member.key),
          claimOf(member),
          scope,
        );
      }
      if (member.type === "ObjectProperty") {
        this.#visit(member);
        continue;
      }
      if (computed) this.#visit(member.key);
      if ("params" in member) {
        this.#all(member.decorators);
        this.#function(member, isStatic ? undefined : self);
      } else if (member.type === "TSMethodSignature") this.#visit(member);
      else {
        this.#recorder.enter("block", startOf(member), endOf(member));
        if (self && !isStatic) this.#recorder.stand("this", self);
        this.#children(member, member.key);
        this.#recorder.leave();
      }
    }
  }

  #import(node: Babel.ImportDeclaration | Babel.TSImportEqualsDeclaration): void {
    const bind = (
      local: Babel.Identifier,
      part: Node,
      alias: Reference,
      isType: boolean,
      exported: boolean,
    ) => {
      if (alias.module === undefined) this.#recorder.use(alias.name, startOf(part));
      else this.#recorder.useImport(alias, startOf(part));
      const claim = isType ? CLAIMS.typeImport : CLAIMS.import;
      this.#bind(local, { claim, scope: this.#recorder.scope, node: part, exported }, { alias });
    };
    if (node.type === "TSImportEqualsDeclaration") {
      const target = node.moduleReference;
      const alias =
        target.type === "TSExternalModuleReference"
          ? { module: target.expression.value, name: "" }
          : { name: dottedName(target) ?? "" };
      bind(node.id, node, alias, false, node.isExport);
      return;
    }
    const module = node.source.value;
    this.#useModule(module, "", node.source);
    for (const part of node.specifiers) {
      const isNamed = part.type === "ImportSpecifier";
      const name = isNamed ? keyName(part.imported) : part.type === "ImportDefaultSpecifier" ? "default" : "";
      const isType = node.importKind === "type" || (isNamed && part.importKind === "type");
      bind(part.local, part, { module, name: name ?? "" }, isType, false);
    }
  }

  #export(node: Babel.ExportNamedDeclaration | Babel.ExportAllDeclaration): void {
    const module = node.source?.value;
    if (node.source) this.#useModule(module, "", node.source);
    if (node.type === "ExportAllDeclaration") {
      const line = this.#recorder.lines.lineAt(startOf(node));
      if (this.#recorder.atTop)
        this.#recorder.stars.push({ module: node.source.value, line, only: "outside" });
      return;
    }
    if (node.declaration) this.#declaration(node.declaration, true);
    for (const part of node.specifiers) {
      const isNamed = part.type === "ExportSpecifier";
      const name = isNamed ? (keyName(part.local) ?? "") : "";
      if (module === undefined) this.#recorder.use(name, startOf(part));
      else this.#useModule(module, name, part);
      const isType = node.exportKind === "type" || (isNamed && part.exportKind === "type");
      const claim = isType ? CLAIMS.typeImport : CLAIMS.import;
      this.#exportAs(keyName(part.exported) ?? "", part, claim, { alias: { module, name } });
    }
  }

  #exportDefault(node: Node, value: Node): void {
    const id = "id" in value && value.type.includes("Decl") ? value.id : undefined;
    const name = dottedName(id ?? value);
    const merges = value.type === "TSDeclareFunction" || (value.type as string) === "TSInterfaceDeclaration";
    const outline = name === undefined ? outlineOf(value, this.#recorder) : { alias: { name } };
    this.#exportAs(WHOLE_MODULE, node, merges ? SHARED : CLAIMS.value, outline);
    this.#visit(value);
  }

  #exportAs(name: string, node: Node, claim: NameClaim, outline: Outline): void {
    this.#recorder.define(name, startOf(node), claim, this.#container.exports);
    this.#container.declarations.push({
      ...this.#recorder.describe(name, startOf(node), startOf(node), endOf(node)),
      ...outline,
      only: "outside",
      unstarred: name === WHOLE_MODULE || undefined,
    });
  }
}

function claimOf(member: Node): NameClaim {
  const kind = "kind" in member ? member.kind : undefined;
  if (kind === "get" || kind === "set") return CLAIMS[kind];
  const isOverload = member.type === "TSDeclareMethod" || member.type === "TSMethodSignature";
  return isOverload ? SHARED : CLAIMS.member;
}
