/** Extracts the facts of a Go file. */

import { FactRecorder, UNIQUE } from "../../../extraction/fact-recorder.ts";
import { type Fragment, joinFragments } from "../../../extraction/fragment.ts";
import { LineIndex } from "../../../extraction/line-index.ts";
import type { Declaration, FileFacts, UnusedName } from "../../../facts.ts";
import { MEMBER_SEPARATOR } from "../../../reference.ts";
import { OutlineRecorder } from "../../outline-recorder.ts";
import { conditionIn } from "../constraints.ts";
import {
  type FieldGroup,
  type FunctionDeclaration,
  type GoName,
  type GoSpan,
  type ImportSpec,
  type TopLevel,
  withoutParentheses,
} from "../syntax/nodes.ts";
import { parseGo, parseGoDeclarations } from "../syntax/parse.ts";
import { BUILTIN_FUNCTIONS, valueOfType } from "../values.ts";
import { GoStatementReader } from "./statements.ts";
import { countsOf, typeName } from "./types.ts";

/** The traits of a method whose receiver is a pointer. No other declaration has any. */
const BY_POINTER = { receiver: "pointer" };

/** The name and the path of each import. */
export type GoImports = readonly (readonly [name: string, path: string])[];

/** The facts of a file's start, or of some later declarations. Its `unused` has every import that it does not use. */
export interface GoFragment extends Fragment {
  readonly unused: readonly UnusedName[];
}

export function extractGo(text: string): FileFacts {
  const fragment = extractStart(text, false);
  const { unused, unit, condition } = fragment;
  return { ...joinFragments([fragment], BUILTIN_FUNCTIONS), unused, unit, condition };
}

/** Reads a text that starts with the package clause. */
export function extractStart(text: string, isOutline: boolean): GoFragment & { readonly imports: GoImports } {
  const reader = new FileReader(text, isOutline);
  let clause: Extract<TopLevel, { is: "package" }> | undefined;
  for (const node of parseGo(reader.recorder.lines)) {
    if (node.is === "package") clause = node;
    else reader.declaration(node);
  }
  return {
    ...reader.finish(),
    imports: reader.statements.scopes.imports,
    unit: clause?.name,
    condition: conditionIn(text.slice(0, clause?.start)),
  };
}

/** Reads declarations that follow the imports. An outline does not depend on those. */
export function extractDeclarations(text: string, isOutline: boolean, imports: GoImports = []): GoFragment {
  const reader = new FileReader(text, isOutline);
  for (const [name, path] of imports) reader.statements.scopes.bindImport(name, path, 0);
  for (const node of parseGoDeclarations(reader.recorder.lines)) reader.declaration(node);
  return reader.finish();
}

class FileReader {
  readonly recorder: FactRecorder;
  readonly statements: GoStatementReader;

  constructor(text: string, isOutline: boolean) {
    this.recorder = new (isOutline ? OutlineRecorder : FactRecorder)(new LineIndex(text), false);
    this.statements = new GoStatementReader(this.recorder);
  }

  finish(): GoFragment {
    return { ...this.recorder.finish(), unused: this.statements.scopes.unused };
  }

  declaration(node: TopLevel): void {
    const { types } = this.statements;
    if (node.is === "import") this.#import(node);
    else if (node.is === "function") this.#function(node);
    else if (node.is === "type") {
      types.owner = node.name.text;
      types.typeSpec(node);
    } else if (node.is !== "package") {
      types.owner = node.names[0].text;
      const values = this.statements.valuesOf(node);
      for (const [index, name] of node.names.entries()) {
        const value = values[index];
        this.#declare(name.text, name, node, { holds: value === undefined ? undefined : { name: value } });
      }
    }
  }

  #import({ name: written, path, start, end }: ImportSpec): void {
    const { recorder } = this;
    const alias = { module: path, name: "" };
    const name = written ?? likelyPackageName(path);
    recorder.useImport(alias, start);
    if (name === ".")
      recorder.stars.push({ module: path, line: recorder.lines.lineAt(start), only: "inside" });
    if (name === "." || name === "_") return;
    recorder.define(name, start, UNIQUE);
    recorder.declarations.push({ ...recorder.describe(name, start, start, end), only: "inside", alias });
    // The import of "C" is there for the comment above it, and may go unused.
    if (path !== "C") this.statements.scopes.bindImport(name, path, start);
  }

  #function(node: FunctionDeclaration): void {
    const { scopes, types } = this.statements;
    const { receiver, name: id } = node;
    const owner = receiver && typeName(receiver.type)?.text;
    const name = owner ? owner + MEMBER_SEPARATOR + id.text : id.text;
    // A package may have any number of `init` functions, and nothing can name one.
    const isNamed = name !== "init" && id.text !== "_";
    types.owner = owner ? `${owner}/${id.text}` : name;
    const outline = scopes.inside(node, (): Partial<Declaration> => {
      types.bindTypeParameters(node.typeParameters, false);
      types.bindTypeParameters(receiver ? typeParametersOf(receiver) : [], true);
      const self = receiver ? [[receiver, types.spell(receiver.type)] as const] : [];
      const { type, fields } = types.signature(node.type);
      const holds = { name: valueOfType(type) };
      this.statements.body(node, { type, fields: [...self, ...fields] }, isNamed ? name : holds.name);
      return {
        holds,
        signatures: [countsOf(node.type)],
        traits: self[0]?.[1].startsWith("*") ? BY_POINTER : undefined,
      };
    });
    if (isNamed) this.#declare(name, id, node, outline);
  }

  #declare(name: string, id: GoName, { start, end }: GoSpan, outline: Partial<Declaration>): void {
    if (name === "_") return;
    this.recorder.define(name, id.start, UNIQUE);
    this.recorder.declarations.push({ ...this.recorder.describe(name, id.start, start, end), ...outline });
  }
}

/** Returns the `K` and `V` that a receiver such as `(c *Cache[K, V])` declares. */
function typeParametersOf({ type: written }: FieldGroup): FieldGroup[] {
  const type = withoutParentheses(written);
  const generic = type.is === "unary" ? withoutParentheses(type.of) : type;
  const names = generic.is === "index" ? generic.indexes.filter((index) => index.is === "name") : [];
  return names.map((name) => ({ start: name.start, end: name.end, names: [name], type: name }));
}

/** Guesses a package's name by convention: the last part of its path, without a version or a `go` affix. */
function likelyPackageName(module: string): string {
  const last = module.replace(/[/.]v\d+$/, "").replace(/.*\//, "");
  return last.replace(/^go-|[-.]go$/, "").replace(/\W/g, "");
}
