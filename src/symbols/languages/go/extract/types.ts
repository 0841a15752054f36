/** Spells the types that a file writes, and declares its structs and interfaces with their members. */
import { type FactRecorder, UNIQUE } from "../../../extraction/fact-recorder.ts";
import type { Declaration, Signature } from "../../../facts.ts";
import { MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import {
  type FieldGroup,
  type FieldsType,
  type FuncType,
  type GoExpression,
  type GoName,
  type GoSpan,
  type TypeSpec,
  withoutParentheses,
} from "../syntax/nodes.ts";
import { isUnnamed, PREDECLARED, UNKNOWN_TYPE, valueOfType } from "../values.ts";
import type { GoScopes } from "./scopes.ts";

/** A function's type, and the type of each of its runs of parameters and results. */
export interface SpelledSignature {
  readonly type: string;
  readonly fields: readonly (readonly [field: FieldGroup, type: string])[];
}

export class TypeWriter {
  /** The top-level declaration that is being read. The types inside it are named after it. */
  owner = "";
  readonly #counts = new Map<string, number>();

  constructor(
    private readonly recorder: FactRecorder,
    private readonly scopes: GoScopes,
    private readonly visitValue: (node: GoExpression) => void,
  ) {}

  /** Returns a type's spelling, and records the names that it uses. */
  spell(node: GoExpression): string {
    switch (node.is) {
      case "name":
      case "selector":
        return this.#named(node, 0);
      case "parentheses":
        return this.spell(node.of);
      case "index": {
        const { of } = node;
        const args = node.indexes.map((part) => this.spell(part));
        const generic =
          of.is === "name" || of.is === "selector" ? this.#named(of, args.length) : UNKNOWN_TYPE;
        return generic === UNKNOWN_TYPE ? generic : `${generic}[${args}]`;
      }
      case "unary": {
        const type = this.spell(node.of);
        return node.operator === "*" || node.operator === "..." ? node.operator + type : UNKNOWN_TYPE;
      }
      case "binary":
        for (const term of [node.left, node.right]) this.spell(term);
        return UNKNOWN_TYPE;
      case "array":
        if (typeof node.length === "object") this.visitValue(node.length);
        return `[${node.length ? UNKNOWN_TYPE : ""}]${this.spell(node.of)}`;
      case "map":
        return `map[${this.spell(node.key)}]${this.spell(node.of)}`;
      case "chan":
        return `chan ${this.spell(node.of)}`;
      case "func":
        return this.signature(node).type;
      case "struct":
      case "interface": {
        if (node.fields.length === 0) return node.is === "struct" ? "struct" : "any";
        const name = this.#freshName(node.is);
        this.#declare(name, node.start, node, { ...this.#members(name, node), signatures: [] });
        return name;
      }
      default:
        this.visitValue(node);
        return UNKNOWN_TYPE;
    }
  }

  signature({ parameters, results }: FuncType): SpelledSignature {
    const [takes, gives] = [parameters, results].map((list) =>
      list.map((field) => [field, this.spell(field.type)] as const),
    );
    const listed = (fields: SpelledSignature["fields"]): string[] =>
      fields.flatMap(([{ names }, type]) => (names.length > 0 ? names.map(() => type) : type));
    return { type: `func(${listed(takes)})(${listed(gives)})`, fields: [...takes, ...gives] };
  }

  /** Declares a type. A local one is bound in the current scope. */
  typeSpec(spec: TypeSpec): void {
    const { name: id, typeParameters, isAlias } = spec;
    const name = this.recorder.atTop ? id.text : this.#freshName(id.text);
    if (!this.recorder.atTop) this.scopes.bind(id, { type: name });
    else if (name !== "_") this.recorder.define(name, id.start, UNIQUE);
    this.scopes.inside(spec, () => {
      this.bindTypeParameters(typeParameters, true);
      const type = withoutParentheses(spec.type);
      const generics = typeParameters.flatMap(({ names }) => names.map(({ text }) => text));
      const shape = isAlias ? undefined : { requires: [], provides: [], bases: [] };
      const outline =
        !isAlias && (type.is === "struct" || type.is === "interface")
          ? this.#members(name, type)
          : { shape, holds: { name: valueOfType(this.spell(type)) } };
      if (name !== "_")
        this.#declare(name, id.start, spec, {
          ...outline,
          signatures: [],
          generics: generics.length > 0 ? generics : undefined,
        });
    });
  }

  /** Only a type's parameters are numbered. The arguments of a generic function are not inferred. */
  bindTypeParameters(fields: readonly FieldGroup[], areNumbered: boolean): void {
    for (const [index, name] of fields.flatMap(({ names }) => names).entries())
      this.scopes.bind(name, { type: areNumbered ? `$${index}` : UNKNOWN_TYPE });
    for (const { type } of fields) this.spell(type);
  }

  #named(node: Extract<GoExpression, { is: "name" | "selector" }>, typeArguments: number): string {
    const root = node.is === "name" ? node : node.of;
    if (root.is !== "name") return UNKNOWN_TYPE;
    const local = this.scopes.read(root.text);
    if (local) return local.type ?? UNKNOWN_TYPE;
    const name = node.is === "name" ? root.text : `${root.text}.${node.name.text}`;
    if (!PREDECLARED.has(name)) this.recorder.useReference({ name }, node.start, { typeArguments });
    return name;
  }

  #freshName(word: string): string {
    const name = `${this.owner}/${word}`;
    const count = (this.#counts.get(name) ?? 0) + 1;
    this.#counts.set(name, count);
    return count === 1 ? name : `${name}/${count}`;
  }

  #declare(name: string, offset: number, { start, end }: GoSpan, outline: Partial<Declaration>): void {
    const only = isUnnamed(name) ? "inside" : undefined;
    this.recorder.declarations.push({
      ...this.recorder.describe(name, offset, start, end),
      only,
      ...outline,
    });
  }

  /** Declares the members. The shape requires an interface's methods, or a struct's fields in their order. */
  #members(owner: string, node: FieldsType): Partial<Declaration> {
    const { recorder } = this;
    const requires: [string, number][] = [];
    const bases: Reference[] = [];
    for (const field of node.fields) {
      const type = this.spell(field.type);
      if (field.names.length === 0) bases.push({ name: type });
      const implied = node.is === "struct" && field.names.length === 0 ? typeName(field.type) : undefined;
      for (const { text, start } of implied ? [implied] : field.names) {
        requires.push([text, recorder.lines.lineAt(start)]);
        if (text === "_") continue;
        const name = owner + MEMBER_SEPARATOR + text;
        const signatures =
          node.is === "interface" && field.type.is === "func" ? [countsOf(field.type)] : undefined;
        recorder.define(name, start, UNIQUE, recorder.top);
        this.#declare(name, start, field, { holds: { name: valueOfType(type) }, signatures });
      }
    }
    return { shape: { requires, provides: [], bases }, holds: { name: valueOfType(node.is) } };
  }
}

/** Returns the `T` of `T`, `*T`, `p.T` or `T[A]`. */
export function typeName(node: GoExpression): GoName | undefined {
  if (node.is === "name") return node;
  if (node.is === "selector") return node.name;
  return node.is === "unary" || node.is === "index" || node.is === "parentheses"
    ? typeName(node.of)
    : undefined;
}

export function countsOf({ parameters }: FuncType): Signature {
  const last = parameters.at(-1)?.type;
  const rest = (last?.is === "unary" && last.operator === "...") || undefined;
  const positional = parameters.reduce((sum, { names }) => sum + Math.max(1, names.length), rest ? -1 : 0);
  return { required: positional, positional, rest };
}
