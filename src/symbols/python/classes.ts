/** What other code can rely on in a Python class: its bases, its abstract methods and its constructor. */
import type { Declaration, Reference, Shape, Signature } from "../facts.ts";
import { child, childrenOf, itemsOf, type Syntax } from "../lezer.ts";
import { type Recorder, wordSet } from "../recorder.ts";
import type { PythonSource } from "./parse.ts";

/** Bases that bring no member of their own. */
const EMPTY_BASES = wordSet("object ABC Generic Protocol");
/** Decorators after which a function is still called as it is written. */
const TRANSPARENT = wordSet(`
  staticmethod classmethod abstractmethod overload override final deprecated
  cache lru_cache contextmanager asynccontextmanager total_ordering runtime_checkable
`);

export function lastName(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf(".") + 1);
}

export function keepsSignature(decorators: readonly string[]): boolean {
  return decorators.every((decorator) => TRANSPARENT.has(decorator));
}

export interface Heritage {
  readonly bases: readonly { readonly name: string; readonly node: Syntax }[];
  readonly isProtocol: boolean;
  /** A base or a metaclass that cannot be followed. */
  readonly open: boolean;
}

export function heritageOf(source: PythonSource, definition: Syntax): Heritage {
  const bases: { name: string; node: Syntax }[] = [];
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

/** `members` are named without their class. */
export function shapeOf(recorder: Recorder, heritage: Heritage, members: readonly Declaration[]): Shape {
  const bases = heritage.bases.flatMap(({ name }): Reference | never[] => recorder.reference(name) ?? []);
  const dynamic = members.some(({ name }) => name === "__getattr__" || name === "__getattribute__");
  return {
    requires: members.filter(({ abstract }) => abstract).map(({ name, line }) => [name, line]),
    provides: [...new Set(members.filter(({ abstract }) => !abstract).map(({ name }) => name))],
    bases,
    open: heritage.open || dynamic || bases.length < heritage.bases.length || undefined,
  };
}

export function constructorsOf(
  source: PythonSource,
  definition: Syntax,
  decorators: readonly string[],
  { bases, open }: Heritage,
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

/** A dataclass's fields as parameters. Those that `field(…)` or `KW_ONLY` rearrange are not followed. */
function fieldsOf(source: PythonSource, definition: Syntax): Signature[] | undefined {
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

/** Whether a body holds nothing but a docstring, `...` or `pass`, which in a protocol asks for an implementation. */
export function isStub(body: Syntax | undefined): boolean {
  const isFiller = ({ type, children }: Syntax): boolean =>
    type === ":" ||
    type === "PassStatement" ||
    (type === "ExpressionStatement" && /^(String|Ellipsis)$/.test(children[0].type));
  return body?.children.every(isFiller) ?? false;
}
