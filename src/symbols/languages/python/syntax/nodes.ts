/** The syntax tree of a Python file. It keeps names, scopes and the order of control, and little else. */

/** Offsets in the file's text. */
export interface NodeSpan {
  readonly start: number;
  readonly end: number;
}

type Node<Kind extends string, Fields> = NodeSpan & { readonly is: Kind } & Readonly<Fields>;

export type Name = Node<"name", { id: string }>;
export type Attribute = Node<"attribute", { object: Expression; member: Name }>;
export type Call = Node<"call", { callee: Expression; args: readonly Argument[] }>;
export type Lambda = Node<"lambda", { parameters: readonly Parameter[]; body: Expression }>;

/** `text` is what stands between the quotes. It is unset when the string has several parts, fields or escapes. */
export type StringLiteral = Node<
  "string",
  { type: "str" | "bytes" | "template"; text: string | undefined; fields: readonly Expression[] }
>;

/**
 * Any operator with its operands. A run of arithmetic or of comparisons is one operation, whose operator is empty
 * if the run mixes several. A slice has `:`, and `a if b else c` has `if`.
 */
export type Operation = Node<"operation", { operator: string; operands: readonly Expression[] }>;

export type Comprehension = Node<
  "comprehension",
  { results: readonly Expression[]; clauses: readonly ForClause[]; isGenerator: boolean }
>;

export type Expression =
  | Name
  | Attribute
  | Call
  | Lambda
  | StringLiteral
  | Operation
  | Comprehension
  | Node<"constant", { type: "int" | "float" | "complex" | "True" | "False" | "None" | "..." }>
  | Node<"subscript", { object: Expression; index: Expression }>
  | Node<"tuple" | "list" | "set", { items: readonly Expression[] }>
  | Node<"dict", { entries: readonly DictEntry[] }>
  | Node<"starred", { value: Expression }>
  | Node<"walrus", { target: Name; value: Expression }>;

/** It has no key when it spreads another mapping. */
export type DictEntry = readonly [key: Expression | undefined, value: Expression];

export interface ForClause {
  readonly isAsync: boolean;
  readonly target: Expression;
  readonly source: Expression;
  readonly conditions: readonly Expression[];
}

export interface Argument {
  /** It is `*` or `**` for an argument that is spread. */
  readonly keyword?: string;
  readonly value: Expression;
}

export interface Parameter {
  readonly name: Name;
  kind: "positional-only" | "plain" | "keyword-only" | "*" | "**";
  readonly annotation?: Expression;
  readonly fallback?: Expression;
}

export type CasePattern =
  /** A wildcard has neither a name nor a pattern. */
  | { readonly is: "capture"; readonly name?: Name; readonly pattern?: CasePattern }
  | { readonly is: "value"; readonly value: Expression }
  | { readonly is: "either" | "container"; readonly patterns: readonly CasePattern[] }
  | {
      readonly is: "class";
      readonly type: Expression;
      readonly items: readonly (readonly [keyword: Name | undefined, pattern: CasePattern])[];
    };

export type Block = readonly Statement[];

interface Definition {
  name: Name;
  decorators: readonly Expression[];
  generics: readonly Parameter[];
  body: Block;
}

export type FunctionDefinition = Node<
  "def",
  Definition & { isAsync: boolean; parameters: readonly Parameter[]; returns: Expression | undefined }
>;
export type ClassDefinition = Node<"class", Definition & { args: readonly Argument[] }>;

/** An annotation without a value is one too. */
export type PythonAssignment = Node<
  "assign",
  { targets: readonly Expression[]; annotation?: Expression; value?: Expression }
>;

/** `path` is a dotted name or `*`, and `name` is what the import binds. */
export type ImportItem = NodeSpan & { readonly path: string; readonly name: Name; readonly renamed: boolean };
export type Import = Node<"import", { from: string | undefined; items: readonly ImportItem[] }>;

export interface Handler {
  readonly type?: Expression;
  readonly name?: Name;
  readonly body: Block;
}

export interface WithItem {
  readonly manager: Expression;
  readonly target?: Expression;
}

export interface MatchCase {
  readonly pattern: CasePattern;
  readonly guard?: Expression;
  readonly body: Block;
}

export type If = Node<
  "if",
  { arms: readonly (readonly [test: Expression, body: Block])[]; otherwise: Block }
>;
export type Try = Node<"try", { body: Block; handlers: readonly Handler[]; otherwise: Block; last: Block }>;
export type With = Node<"with", { isAsync: boolean; items: readonly WithItem[]; body: Block }>;
export type Match = Node<"match", { subject: Expression; cases: readonly MatchCase[] }>;

/** A `for` has a target and its source as `head`. A `while` has only its test. */
export type Loop = Node<
  "loop",
  { target?: Expression; isAsync: boolean; head: Expression; body: Block; otherwise: Block }
>;

export type Statement =
  | FunctionDefinition
  | ClassDefinition
  | PythonAssignment
  | Import
  | If
  | Try
  | With
  | Match
  | Loop
  | Node<"update", { target: Expression; value: Expression }>
  | Node<"type", { name: Name; generics: readonly Parameter[]; value: Expression }>
  | Node<"global" | "nonlocal", { names: readonly Name[] }>
  | Node<
      "expression" | "return" | "raise" | "assert" | "del" | "pass" | "break" | "continue",
      { values: readonly Expression[] }
    >;
