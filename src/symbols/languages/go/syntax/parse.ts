/** Parses Go's declarations and statements, by recursive descent. */
import type { LineIndex } from "../../../extraction/line-index.ts";
import { checkTokenCount } from "../../../source-text.ts";
import { wordSet } from "../../word-set.ts";
import { GoExpressionParser } from "./expressions.ts";
import type {
  CaseClause,
  FunctionDeclaration,
  GoStatement,
  ImportSpec,
  TopLevel,
  TypeSpec,
  ValueSpec,
} from "./nodes.ts";
import { GoTokens } from "./tokens.ts";

const ASSIGNS = wordSet("= := += -= *= /= %= &= |= ^= <<= >>= &^= <-");
const ENDS_STATEMENTS = wordSet("} case default");
/** After `type T[P`, each of these shows that `P` is a type parameter and not the start of an array's length. */
const STARTS_CONSTRAINT = wordSet("name , [ ~ <- interface struct func map chan");

/** Yields one declaration at a time, so that a file's whole tree is never in memory. Throws `DoesNotParse`. */
export function parseGo(lines: LineIndex): Iterable<TopLevel> {
  checkTokenCount(lines.text);
  return new Parser(new GoTokens(lines)).file();
}

/** Like `parseGo`, for a part of a file that follows its imports. */
export function parseGoDeclarations(lines: LineIndex): Iterable<TopLevel> {
  return new Parser(new GoTokens(lines)).declarations();
}

class Parser extends GoExpressionParser {
  *file(): Iterable<TopLevel> {
    const { tokens } = this;
    const { start } = tokens;
    // Go ignores a file that no build includes, so one of nothing but comments does no harm.
    if (tokens.kind === "end") return;
    tokens.expect("package");
    yield { is: "package", start, name: tokens.name().text, end: tokens.end };
    tokens.expect(";");
    for (; tokens.accept("import"); tokens.expect(";")) yield* this.#group(() => this.#import());
    yield* this.declarations();
  }

  *declarations(): Iterable<TopLevel> {
    const { tokens } = this;
    while (tokens.kind !== "end") {
      yield* tokens.kind === "func" ? [this.#function()] : this.#declaration();
      if (tokens.kind !== "end") tokens.expect(";");
    }
  }

  protected body(): GoStatement[] {
    this.tokens.expect("{");
    const body = this.#statements();
    this.tokens.expect("}");
    return body;
  }

  #group<Spec>(spec: () => Spec): Spec[] {
    return this.tokens.accept("(") ? this.tokens.list(";", ")", spec) : [spec()];
  }

  #import(): ImportSpec {
    const { tokens } = this;
    const { start } = tokens;
    const name = tokens.kind === "name" || tokens.kind === "." ? tokens.take() : undefined;
    if (tokens.kind !== "string") tokens.refuse();
    return { is: "import", start, name, path: tokens.take().slice(1, -1), end: tokens.end };
  }

  #declaration(): (ValueSpec | TypeSpec)[] {
    const { tokens } = this;
    const { kind } = tokens;
    if (tokens.accept("type")) return this.#group(() => this.#typeSpec());
    if (kind !== "var" && kind !== "const") return tokens.refuse();
    tokens.take();
    return this.#group((): ValueSpec => {
      const { start } = tokens;
      const names = this.names();
      const isBare = kind === "const" && (tokens.kind === ";" || tokens.kind === ")");
      const type = isBare || tokens.kind === "=" ? undefined : this.type();
      const values = tokens.accept("=") ? this.expressions() : [];
      return { is: kind, start, names, type, values, end: tokens.end };
    });
  }

  #typeSpec(): TypeSpec {
    const { tokens } = this;
    const name = tokens.name();
    const typeParameters = this.#hasTypeParameters() ? this.parameters("[", "]") : [];
    const isAlias = tokens.accept("=");
    return {
      is: "type",
      start: name.start,
      name,
      typeParameters,
      isAlias,
      type: this.type(),
      end: tokens.end,
    };
  }

  /** As the language says, `type T[P *C] …` declares an array unless a comma or a type literal rules that out. */
  #hasTypeParameters(): boolean {
    const { tokens } = this;
    if (tokens.kind !== "[" || tokens.peek() !== "name") return false;
    if (STARTS_CONSTRAINT.has(tokens.peek(2))) return true;
    for (let [distance, depth] = [2, 0]; depth >= 0 && tokens.peek(distance) !== "end"; distance++) {
      const kind = tokens.peek(distance);
      const isOperand =
        kind === "name" || kind === "<-" || (kind === "[" && tokens.peek(distance - 1) === "name");
      if (depth === 0 && !isOperand && STARTS_CONSTRAINT.has(kind)) return true;
      depth += Number("([{".includes(kind)) - Number(")]}".includes(kind));
    }
    return false;
  }

  #function(): FunctionDeclaration {
    const { tokens } = this;
    const { start } = tokens;
    tokens.expect("func");
    const receiver = tokens.kind === "(" ? (this.parameters("(", ")").at(0) ?? tokens.refuse()) : undefined;
    const name = tokens.name();
    const typeParameters = tokens.kind === "[" ? this.parameters("[", "]") : [];
    const type = this.signature(start);
    const body = tokens.kind === "{" ? this.body() : [];
    return { is: "function", start, receiver, name, typeParameters, type, body, end: tokens.end };
  }

  #statements(): GoStatement[] {
    const { tokens } = this;
    const statements: GoStatement[] = [];
    while (!ENDS_STATEMENTS.has(tokens.kind)) {
      if (tokens.kind === "name" && tokens.peek() === ":") {
        tokens.take();
        tokens.take();
        continue;
      }
      for (const statement of this.#statement()) statements.push(statement);
      if (tokens.kind !== "}") tokens.expect(";");
    }
    return statements;
  }

  #statement(): GoStatement[] {
    const { tokens } = this;
    const { kind, start } = tokens;
    switch (kind) {
      case ";":
        return [];
      case "var":
      case "const":
      case "type":
        return this.#declaration();
      case "break":
      case "continue":
      case "goto":
      case "fallthrough":
        tokens.take();
        if (kind === "goto") tokens.name();
        else if (kind !== "fallthrough") tokens.accept("name");
        return [];
      case "go":
      case "defer": {
        tokens.take();
        const of = this.expression();
        return of.is === "call" ? [{ is: "expression", start, of, end: of.end }] : tokens.refuse(start);
      }
      case "return": {
        tokens.take();
        const values = tokens.kind === ";" || tokens.kind === "}" ? [] : this.expressions();
        return [{ is: "return", start, values, end: tokens.end }];
      }
      case "{":
        return [this.#block(() => this.body())];
      case "if":
        return [this.#block(() => this.#if())];
      case "for":
        return [this.#block(() => this.#for())];
      case "switch":
        return [this.#block(() => this.#switch())];
      case "select":
        return [this.#block(() => this.#select())];
      default:
        return [this.#simple()];
    }
  }

  #block(parts: () => (GoStatement | undefined)[]): GoStatement {
    const { start } = this.tokens;
    return { is: "block", start, body: parts().filter((part) => part !== undefined), end: this.tokens.end };
  }

  #simple(mayRange = false): GoStatement {
    const { tokens } = this;
    const { start } = tokens;
    if (mayRange && tokens.accept("range"))
      return { is: "range", start, declares: false, left: [], of: this.expression(), end: tokens.end };
    const left = this.expressions();
    const operator = tokens.kind;
    if (!ASSIGNS.has(operator)) {
      if (left.length > 1) tokens.refuse();
      const is = tokens.accept("++") || tokens.accept("--") ? "increment" : "expression";
      return { is, start, of: left[0], end: tokens.end };
    }
    tokens.take();
    const declares = operator === ":=";
    if (mayRange && (declares || operator === "=") && tokens.accept("range"))
      return { is: "range", start, declares, left, of: this.expression(), end: tokens.end };
    return { is: "assignment", start, operator, left, right: this.expressions(), end: tokens.end };
  }

  /** Parses one part of a header, which may be empty. */
  #headerPart(mayRange = false): GoStatement | undefined {
    const { kind } = this.tokens;
    return kind === ";" || kind === "{" ? undefined : this.within(true, () => this.#simple(mayRange));
  }

  /** Parses the header of an `if` or a `switch`: an optional first statement, and what is tested. */
  #header(): [first: GoStatement | undefined, tested: GoStatement | undefined] {
    this.tokens.take();
    const first = this.#headerPart();
    return this.tokens.accept(";") ? [first, this.#headerPart()] : [undefined, first];
  }

  #condition(statement: GoStatement | undefined): GoStatement {
    return statement?.is === "expression" ? { ...statement, is: "condition" } : this.tokens.refuse();
  }

  #if(): (GoStatement | undefined)[] {
    const { tokens } = this;
    const [first, tested] = this.#header();
    const parts = [first, this.#condition(tested), this.#block(() => this.body())];
    if (tokens.accept("else"))
      parts.push(this.#block(() => (tokens.kind === "if" ? this.#if() : this.body())));
    return parts;
  }

  #for(): (GoStatement | undefined)[] {
    const { tokens } = this;
    tokens.take();
    const parts = [this.#headerPart(true)];
    if (parts[0]?.is !== "range" && tokens.accept(";")) {
      const tested = this.#headerPart();
      tokens.expect(";");
      parts.push(tested && this.#condition(tested), this.#headerPart());
    } else if (parts[0] && parts[0].is !== "range") parts[0] = this.#condition(parts[0]);
    return [...parts, this.#block(() => this.body())];
  }

  #switch(): (GoStatement | undefined)[] {
    const { tokens } = this;
    const { start } = tokens;
    const [first, subject] = this.#header();
    const clauses: CaseClause[] = [];
    for (tokens.expect("{"); !tokens.accept("}"); ) {
      const opening = tokens.start;
      const values = this.#label(() => this.expressions()) ?? [];
      clauses.push({ start: opening, values, body: this.#statements(), end: tokens.end });
    }
    return [first, { is: "switch", start, subject, clauses, end: tokens.end }];
  }

  #select(): GoStatement[] {
    const { tokens } = this;
    const clauses: GoStatement[] = [];
    tokens.take();
    for (tokens.expect("{"); !tokens.accept("}"); )
      clauses.push(this.#block(() => [this.#label(() => this.#simple()), ...this.#statements()]));
    return clauses;
  }

  /** Parses `case …:`, or `default:`, for which it returns nothing. */
  #label<Result>(parse: () => Result): Result | undefined {
    const { tokens } = this;
    const isDefault = tokens.accept("default");
    if (!isDefault) tokens.expect("case");
    const result = isDefault ? undefined : parse();
    tokens.expect(":");
    return result;
  }
}
