/** What other code can rely on in a Python class: its bases, its abstract methods and its constructor. */

import type { FactRecorder } from "../../extraction/fact-recorder.ts";
import { child, childrenOf, itemsOf, type SyntaxNode } from "../../extraction/lezer.ts";
import type { Declaration, Signature, TypeShape } from "../../facts.ts";
import type { Reference } from "../../reference.ts";
import { wordSet } from "../word-set.ts";
import type { PythonSource } from "./parse.ts";

/** Base classes that contribute no members. */
const EMPTY_BASES = wordSet("object ABC Generic Protocol");
/** Decorators that leave a function's signature as it is written. */
const TRANSPARENT_DECORATORS = wordSet(`
  staticmethod classmethod abstractmethod overload override final deprecated
  cache lru_cache contextmanager asynccontextmanager total_ordering runtime_checkable
`);

export function lastName(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf(".") + 1);
}

export function keepsSignature(decorators: readonly string[]): boolean {
  return decorators.every((decorator) => TRANSPARENT_DECORATORS.has(decorator));
}

/** What a class inherits from. */
export interface Inheritance {
  readonly bases: readonly { readonly name: string; readonly node: SyntaxNode }[];
  readonly isProtocol: boolean;
  /** Whether the class has a base or a metaclass that cannot be followed. */
  readonly open: boolean;
}

export function inheritanceOf(source: PythonSource, definition: SyntaxNode): Inheritance {
  const bases: { name: string; node: SyntaxNode }[] = [];
  let isProtocol = false;
  let open = false;
  for (const item of itemsOf(child(definition, "ArgList"))) {
    const name = source.isKeyword(item) ? source.baseName(item[2]) : source.baseName(item[0]);
    if (source.isKeyword(item))
      open ||= source.text(item[0]) === "metaclass" && lastName(name ?? "") !== "ABCMeta";
    else if (name === undefined) open = true;
    else if (EMPTY_BASES.has(lastName(name))) isProtocol ||= lastName(name) === "Protocol";
    else bases.push({ name, node: item[0] });
  }
  return { bases, isProtocol, open };
}

/** Returns a class's shape. The names in `members` must not include the class. */
export function shapeOf(
  recorder: FactRecorder,
  inheritance: Inheritance,
  members: readonly Declaration[],
): TypeShape {
  const bases = inheritance.bases.flatMap(({ name }): Reference | never[] => recorder.reference(name) ?? []);
  const dynamic = members.some(({ name }) => name === "__getattr__" || name === "__getattribute__");
  return {
    requires: members.filter(({ abstract }) => abstract).map(({ name, line }) => [name, line]),
    provides: [...new Set(members.filter(({ abstract }) => !abstract).map(({ name }) => name))],
    bases,
    open: inheritance.open || dynamic || bases.length < inheritance.bases.length || undefined,
  };
}

/** Returns the signatures with which a class can be called, or `undefined` when they are not known. */
export function constructorsOf(
  source: PythonSource,
  definition: SyntaxNode,
  decorators: readonly string[],
  { bases, open }: Inheritance,
  members: readonly Declaration[],
): readonly Signature[] | undefined {
  const others = decorators.filter((decorator) => decorator !== "dataclass");
  if (open || !keepsSignature(others) || members.some(({ name }) => name === "__new__")) return undefined;
  const own = members.filter(({ name }) => name === "__init__");
  if (own.length > 0)
    return own.every(({ signatures }) => signatures)
      ? own.flatMap(({ signatures }) => signatures ?? [])
      : undefined;
  const isTuple = bases.length === 1 && lastName(bases[0].name) === "NamedTuple";
  if (bases.length > 0 && !isTuple) return undefined;
  return isTuple || others.length < decorators.length
    ? fieldsOf(source, definition)
    : [{ required: 0, positional: 0 }];
}

/**
 * Returns a dataclass's fields as parameters, or `undefined` when `field(…)` or `KW_ONLY` rearranges them.
 */
function fieldsOf(source: PythonSource, definition: SyntaxNode): Signature[] | undefined {
  const annotated = childrenOf(child(definition, "Body"), "AssignStatement").filter((statement) =>
    child(statement, "TypeDef"),
  );
  const fields = annotated.filter((statement) => !/\bClassVar\b/.test(source.text(statement)));
  if (fields.some((field) => /\b(KW_ONLY|kw_only|init\s*=)/.test(source.text(field)))) return undefined;
  const required = fields.findLastIndex((field) => !child(field, "AssignOp")) + 1;
  return [
    { required, positional: fields.length, names: fields.map(({ children }) => source.text(children[0])) },
  ];
}

/** Whether a body is only a docstring, `...` or `pass`. In a protocol, such a method must be implemented. */
export function isStub(body: SyntaxNode | undefined): boolean {
  const isFiller = ({ type, children }: SyntaxNode): boolean =>
    type === ":" ||
    type === "PassStatement" ||
    (type === "ExpressionStatement" && /^(String|Ellipsis)$/.test(children[0].type));
  return body?.children.every(isFiller) ?? false;
}
