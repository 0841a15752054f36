/** Parses Go's expressions and types, by recursive descent. */
import { wordSet } from "../../word-set.ts";
import type {
  Composite,
  FieldGroup,
  FuncType,
  GoExpression,
  GoName,
  GoStatement,
  KeyedElement,
  LiteralKind,
} from "./nodes.ts";
import type { GoTokens } from "./tokens.ts";

const PRECEDENCE = new Map(
  ["||", "&&", "== != < <= > >=", "+ - | ^", "* / % << >> & &^"].flatMap((operators, level) =>
    operators.split(" ").map((operator) => [operator, level + 1] as const),
  ),
);
const UNARY = wordSet("+ - ! ^ * & <- ~");
const LITERALS = wordSet("int float imaginary rune string");
const STARTS_TYPE = wordSet("name * [ ( <- func map chan struct interface");

export abstract class GoExpressionParser {
  /** Set in the header of an `if`, a `for` or a `switch`, where a brace after a name opens the body. */
  protected inHeader = false;

  constructor(protected readonly tokens: GoTokens) {}

  protected abstract body(): GoStatement[];

  /** Parses something with `inHeader` set as given. */
  protected within<Result>(inHeader: boolean, parse: () => Result): Result {
    const outer = this.inHeader;
    this.inHeader = inHeader;
    const result = parse();
    this.inHeader = outer;
    return result;
  }

  protected expressions(): GoExpression[] {
    const list = [this.expression()];
    while (this.tokens.accept(",")) list.push(this.expression());
    return list;
  }

  /** Parses an expression whose operators all bind tighter than `level`. */
  protected expression(level = 0): GoExpression {
    const { tokens } = this;
    let left = this.#unary();
    for (;;) {
      const operator = tokens.kind;
      const precedence = PRECEDENCE.get(operator) ?? 0;
      if (precedence <= level) return left;
      tokens.take();
      const right = this.expression(precedence);
      left = { is: "binary", start: left.start, operator, left, right, end: right.end };
    }
  }

  protected type(): GoExpression {
    const { tokens } = this;
    const { kind, start } = tokens;
    if (kind === "name") {
      const name = tokens.name();
      const of = tokens.accept(".") ? this.#selector(name) : name;
      return tokens.kind === "[" ? this.#index(of) : of;
    }
    if (!STARTS_TYPE.has(kind)) tokens.refuse();
    tokens.take();
    switch (kind) {
      case "*":
        return { is: "unary", start, operator: kind, of: this.type(), end: tokens.end };
      case "(":
        return { is: "parentheses", start, of: this.#enclosed(")", () => this.type()), end: tokens.end };
      case "[": {
        const length = this.#enclosed("]", () =>
          tokens.kind === "]" ? undefined : tokens.accept("...") ? ("..." as const) : this.expression(),
        );
        return { is: "array", start, length, of: this.type(), end: tokens.end };
      }
      case "map": {
        tokens.expect("[");
        const key = this.#enclosed("]", () => this.type());
        return { is: "map", start, key, of: this.type(), end: tokens.end };
      }
      case "func":
        return this.signature(start);
      case "struct":
      case "interface": {
        tokens.expect("{");
        const fields = tokens.list(";", "}", () => (kind === "struct" ? this.#field() : this.#method()));
        return { is: kind, start, fields, end: tokens.end };
      }
      default:
        if (kind === "<-") tokens.expect("chan");
        else tokens.accept("<-");
        return { is: "chan", start, of: this.type(), end: tokens.end };
    }
  }

  protected signature(start: number): FuncType {
    const { tokens } = this;
    const parameters = this.parameters("(", ")");
    const results = tokens.kind === "(" ? this.parameters("(", ")") : [];
    if (results.length === 0 && STARTS_TYPE.has(tokens.kind)) results.push(unnamed(this.type()));
    return { is: "func", start, parameters, results, end: tokens.end };
  }

  /** Parses a list of parameters, results or type parameters. Whether `a, b` are names shows only at its end. */
  protected parameters(opener: "(" | "[", closer: ")" | "]"): FieldGroup[] {
    const { tokens } = this;
    tokens.expect(opener);
    const entries = tokens.list(",", closer, (): FieldGroup => {
      const { start } = tokens;
      const names = this.#startsWithName() ? [tokens.name()] : [];
      return { start, names, type: opener === "[" ? this.#union() : this.#parameterType(), end: tokens.end };
    });
    if (entries.every(({ names }) => names.length === 0)) return entries;
    const fields: FieldGroup[] = [];
    let waiting: GoName[] = [];
    for (const entry of entries) {
      if (entry.names.length > 0) {
        fields.push({ ...entry, names: [...waiting, ...entry.names] });
        waiting = [];
      } else waiting.push(entry.type.is === "name" ? entry.type : tokens.refuse(entry.start));
    }
    return waiting.length > 0 ? tokens.refuse(waiting[0].start) : fields;
  }

  protected names(): GoName[] {
    const names = [this.tokens.name()];
    while (this.tokens.accept(",")) names.push(this.tokens.name());
    return names;
  }

  /** Whether a name and a type come next, as in `a []T`, and not a type alone, as in `A[T]`. */
  #startsWithName(): boolean {
    const { tokens } = this;
    if (tokens.kind !== "name") return false;
    const next = tokens.peek();
    if (next !== "[") return STARTS_TYPE.has(next) || next === "..." || next === "~";
    let distance = 2;
    for (let depth = 1; depth > 0 && tokens.peek(distance) !== "end"; distance++)
      depth += Number(tokens.peek(distance) === "[") - Number(tokens.peek(distance) === "]");
    return STARTS_TYPE.has(tokens.peek(distance));
  }

  #parameterType(): GoExpression {
    return this.#prefixed("...");
  }

  #prefixed(operator: string): GoExpression {
    const { tokens } = this;
    const { start } = tokens;
    return tokens.accept(operator)
      ? { is: "unary", start, operator, of: this.type(), end: tokens.end }
      : this.type();
  }

  #union(): GoExpression {
    let left = this.#prefixed("~");
    while (this.tokens.accept("|")) {
      const right = this.#prefixed("~");
      left = { is: "binary", start: left.start, operator: "|", left, right, end: right.end };
    }
    return left;
  }

  #field(): FieldGroup {
    const { tokens } = this;
    const { start, kind } = tokens;
    if (kind !== "name" && kind !== "*") tokens.refuse();
    const names = tokens.peek() === "," || this.#startsWithName() ? this.names() : [];
    const type = this.type();
    tokens.accept("string");
    return { start, names, type, end: tokens.end };
  }

  #method(): FieldGroup {
    const { tokens } = this;
    const { start } = tokens;
    if (tokens.kind !== "name" || tokens.peek() !== "(") return unnamed(this.#union());
    return { start, names: [tokens.name()], type: this.signature(start), end: tokens.end };
  }

  #unary(): GoExpression {
    const { tokens } = this;
    const { kind, start } = tokens;
    if (!UNARY.has(kind)) return this.#suffixes(this.#operand());
    tokens.take();
    const of = this.#unary();
    return kind === "<-" && of.is === "chan" ? of : { is: "unary", start, operator: kind, of, end: of.end };
  }

  #operand(): GoExpression {
    const { tokens } = this;
    const { kind, start } = tokens;
    if (kind === "name") return tokens.name();
    if (LITERALS.has(kind))
      return { is: "literal", start, kind: kind as LiteralKind, text: tokens.take(), end: tokens.end };
    if (tokens.accept("("))
      return { is: "parentheses", start, of: this.#enclosed(")", () => this.expression()), end: tokens.end };
    const type = this.type();
    if (type.is !== "func" || tokens.kind !== "{") return type;
    return { is: "closure", start, type, body: this.within(false, () => this.body()), end: tokens.end };
  }

  #suffixes(operand: GoExpression): GoExpression {
    const { tokens } = this;
    const { start } = operand;
    for (let of = operand; ; ) {
      if (tokens.accept(".")) {
        if (tokens.accept("(")) {
          const type = this.#enclosed(")", () => (tokens.accept("type") ? undefined : this.type()));
          of = { is: "assertion", start, of, type, end: tokens.end };
        } else of = this.#selector(of);
      } else if (tokens.accept("(")) of = this.#call(of);
      else if (tokens.kind === "[") of = this.#index(of);
      else if (tokens.kind === "{" && this.#takesLiteral(of))
        of = this.within(false, () => this.#composite(of));
      else return of;
    }
  }

  #takesLiteral({ is }: GoExpression): boolean {
    if (is === "array" || is === "map" || is === "struct") return true;
    return !this.inHeader && (is === "name" || is === "selector" || is === "index");
  }

  #selector(of: GoExpression): GoExpression {
    return { is: "selector", start: of.start, of, name: this.tokens.name(), end: this.tokens.end };
  }

  #call(of: GoExpression): GoExpression {
    const { tokens } = this;
    let spreads = false;
    const argument = (): GoExpression => {
      if (spreads) tokens.refuse();
      const value = this.expression();
      spreads = tokens.accept("...");
      return value;
    };
    const args = this.within(false, () => tokens.list(",", ")", argument));
    return { is: "call", start: of.start, of, args, spreads, end: tokens.end };
  }

  /** Parses an index, the bounds of a slice, or type arguments. */
  #index(of: GoExpression): GoExpression {
    const { tokens } = this;
    const indexes: GoExpression[] = [];
    let colons = 0;
    tokens.expect("[");
    this.#enclosed("]", () => {
      if (tokens.kind !== ":") indexes.push(this.expression());
      while (tokens.accept(",") && tokens.kind !== "]") indexes.push(this.expression());
      for (; colons < 2 && tokens.accept(":"); colons++)
        if (colons === 1 || (tokens.kind !== "]" && tokens.kind !== ":")) indexes.push(this.expression());
    });
    return { is: colons > 0 ? "slice" : "index", start: of.start, of, indexes, end: tokens.end };
  }

  #composite(type?: GoExpression): Composite {
    const { tokens } = this;
    const start = type?.start ?? tokens.start;
    const value = (): GoExpression => (tokens.kind === "{" ? this.#composite() : this.expression());
    tokens.expect("{");
    const elements = tokens.list(",", "}", (): KeyedElement => {
      const first = value();
      return tokens.accept(":") ? { key: first, value: value() } : { value: first };
    });
    return { is: "composite", start, type, elements, end: tokens.end };
  }

  #enclosed<Result>(closer: string, parse: () => Result): Result {
    const result = this.within(false, parse);
    this.tokens.expect(closer);
    return result;
  }
}

function unnamed(type: GoExpression): FieldGroup {
  return { start: type.start, names: [], type, end: type.end };
}
