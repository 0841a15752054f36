/** The syntax tree of Go. A type is an expression, because only names' meanings tell `T(x)` from `f(x)`. */

export interface GoSpan {
  readonly start: number;
  readonly end: number;
}

type Node<Kind extends string, Parts> = GoSpan & { readonly is: Kind } & Readonly<Parts>;

export type GoName = Node<"name", { text: string }>;
export type LiteralKind = "int" | "float" | "imaginary" | "rune" | "string";

/** A run of parameters, results or fields with one type, or an interface's method. An embedded type has no names. */
export interface FieldGroup extends GoSpan {
  readonly names: readonly GoName[];
  readonly type: GoExpression;
}

export interface KeyedElement {
  readonly key?: GoExpression;
  readonly value: GoExpression;
}

export type FuncType = Node<"func", { parameters: readonly FieldGroup[]; results: readonly FieldGroup[] }>;
export type FieldsType = Node<"struct" | "interface", { fields: readonly FieldGroup[] }>;
export type CallExpression = Node<
  "call",
  { of: GoExpression; args: readonly GoExpression[]; spreads: boolean }
>;
/** Its type is unset where the literal around it implies one. */
export type Composite = Node<"composite", { type?: GoExpression; elements: readonly KeyedElement[] }>;
export type Binary = Node<"binary", { operator: string; left: GoExpression; right: GoExpression }>;
export type Closure = Node<"closure", { type: FuncType; body: readonly GoStatement[] }>;

export type GoExpression =
  | GoName
  | Node<"literal", { kind: LiteralKind; text: string }>
  | Node<"parentheses", { of: GoExpression }>
  | Node<"selector", { of: GoExpression; name: GoName }>
  | Node<"index" | "slice", { of: GoExpression; indexes: readonly GoExpression[] }>
  /** Its type is unset in `x.(type)`. */
  | Node<"assertion", { of: GoExpression; type?: GoExpression }>
  /** The operators include the `*` of a pointer type and the `...` of a variadic parameter. */
  | Node<"unary", { operator: string; of: GoExpression }>
  /** The length is unset for a slice, and is `...` where the elements give it. */
  | Node<"array", { length?: GoExpression | "..."; of: GoExpression }>
  | Node<"map", { key: GoExpression; of: GoExpression }>
  | Node<"chan", { of: GoExpression }>
  | Binary
  | CallExpression
  | Composite
  | Closure
  | FuncType
  | FieldsType;

export type ImportSpec = Node<"import", { name?: string; path: string }>;
export type ValueSpec = Node<
  "var" | "const",
  { names: readonly GoName[]; type?: GoExpression; values: readonly GoExpression[] }
>;
export type TypeSpec = Node<
  "type",
  { name: GoName; typeParameters: readonly FieldGroup[]; isAlias: boolean; type: GoExpression }
>;
export type FunctionDeclaration = Node<
  "function",
  {
    receiver?: FieldGroup;
    name: GoName;
    typeParameters: readonly FieldGroup[];
    type: FuncType;
    body: readonly GoStatement[];
  }
>;
export type TopLevel =
  Node<"package", { name: string }> | ImportSpec | ValueSpec | TypeSpec | FunctionDeclaration;

/** The operator is `=`, `:=`, one such as `+=`, or the `<-` that sends. */
export type Assignment = Node<
  "assignment",
  { operator: string; left: readonly GoExpression[]; right: readonly GoExpression[] }
>;
export type RangeClause = Node<
  "range",
  { declares: boolean; left: readonly GoExpression[]; of: GoExpression }
>;

/** A case of a `switch`. A case of a `select` is a block that starts with its communication. */
export interface CaseClause extends GoSpan {
  readonly values: readonly GoExpression[];
  readonly body: readonly GoStatement[];
}

export type SwitchStatement = Node<"switch", { subject?: GoStatement; clauses: readonly CaseClause[] }>;

/** An `if`, a `for` or a `switch` is a block of its parts, since it is a scope too. Jumps and labels are left out. */
export type GoStatement =
  | Node<"expression" | "condition" | "increment", { of: GoExpression }>
  | Node<"return", { values: readonly GoExpression[] }>
  | Node<"block", { body: readonly GoStatement[] }>
  | Assignment
  | RangeClause
  | SwitchStatement
  | ValueSpec
  | TypeSpec;

export function withoutParentheses(node: GoExpression): GoExpression {
  return node.is === "parentheses" ? withoutParentheses(node.of) : node;
}
