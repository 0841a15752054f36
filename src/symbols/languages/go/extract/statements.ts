/** Walks the bodies of functions, and keeps track of what each local holds. */
import { type FactRecorder, UNIQUE } from "../../../extraction/fact-recorder.ts";
import type {
  Assignment,
  Closure,
  GoExpression,
  GoName,
  GoStatement,
  RangeClause,
  SwitchStatement,
  ValueSpec,
} from "../syntax/nodes.ts";
import { withoutParentheses } from "../syntax/nodes.ts";
import { after, DEFAULT_TYPES, STEP, UNKNOWN_TYPE, valueOfType } from "../values.ts";
import { GoExpressionReader, UNTYPED_BOOL, type ValueName } from "./expressions.ts";
import { GoScopes } from "./scopes.ts";
import { type SpelledSignature, TypeWriter } from "./types.ts";

export class GoStatementReader {
  readonly scopes: GoScopes;
  readonly types: TypeWriter;
  readonly #expressions: GoExpressionReader;
  /** The function whose body is being read. */
  #function: { readonly value: ValueName; readonly namesResults: boolean } | undefined;
  /** What the last constants were, for those after them that have no values. */
  #constants: readonly ValueName[] = [];

  constructor(private readonly recorder: FactRecorder) {
    this.scopes = new GoScopes(recorder);
    this.types = new TypeWriter(recorder, this.scopes, (node) => this.#expressions.read(node));
    this.#expressions = new GoExpressionReader(recorder, this.scopes, this.types, (node) =>
      this.scopes.inside(node, () => {
        const signature = this.types.signature(node.type);
        this.body(node, signature, valueOfType(signature.type));
        return signature.type;
      }),
    );
  }

  /** Reads the body of the function that `value` names, in the current scope. */
  body({ type, body }: Pick<Closure, "type" | "body">, { fields }: SpelledSignature, value: ValueName): void {
    for (const [{ names }, spelled] of fields)
      for (const name of names)
        this.scopes.bind(name, { value: valueOfType(spelled.replace(/^\.\.\./, "[]")) });
    const outer = this.#function;
    this.#function = { value, namesResults: type.results.some(({ names }) => names.length > 0) };
    for (const statement of body) this.#statement(statement);
    this.#function = outer;
  }

  /** Reads a `var` or a `const`, and returns what each of its names holds. */
  valuesOf({ is, names, type, values: nodes }: ValueSpec): readonly ValueName[] {
    const written = type && valueOfType(this.types.spell(type));
    const values = this.#values(nodes, names.length);
    for (const [index, value] of values.entries())
      this.#expressions.assign(value, written, (nodes[index] ?? nodes[0]).start);
    const held = names.map((_, index) => written ?? (is === "var" ? typed(values[index]) : values[index]));
    if (is === "var") return held;
    if (nodes.length > 0) this.#constants = held;
    return this.#constants;
  }

  #statement(node: GoStatement): void {
    const expressions = this.#expressions;
    switch (node.is) {
      case "expression":
        expressions.read(node.of, "any");
        break;
      case "condition":
        expressions.compare(expressions.read(node.of), UNTYPED_BOOL, node.start);
        break;
      case "increment":
        expressions.needNumber(expressions.read(node.of), node.start);
        break;
      case "return":
        if (node.values.length > 0 || !this.#function?.namesResults)
          expressions.call(
            after(this.#function?.value, STEP.results),
            expressions.readList(node.values),
            node.start,
          );
        break;
      case "block":
        this.scopes.inside(node, () => {
          for (const statement of node.body) this.#statement(statement);
        });
        break;
      case "assignment":
        this.#assignment(node);
        break;
      case "range":
        this.#range(node);
        break;
      case "switch":
        this.#switch(node);
        break;
      case "type":
        this.types.typeSpec(node);
        break;
      default: {
        const values = this.valuesOf(node);
        for (const [index, name] of node.names.entries()) {
          if (node.is === "var") this.#declare(name, values[index]);
          else this.scopes.bind(name, { value: values[index] });
        }
      }
    }
  }

  /** Reads the right side of an assignment to `count` places. */
  #values(nodes: readonly GoExpression[], count: number): ValueName[] {
    if (nodes.length !== 1 || count === 1) return nodes.map((node) => this.#expressions.read(node));
    const value = this.#expressions.read(nodes[0], count);
    if (withoutParentheses(nodes[0]).is !== "call") return [value, UNTYPED_BOOL];
    return Array.from({ length: count }, (_, index) => after(value, `#${index}`));
  }

  #assignment({ operator, left, right, start }: Assignment): void {
    const expressions = this.#expressions;
    const values = this.#values(right, left.length);
    if (operator === "=" || operator === ":=") {
      this.#store(left, values, operator === ":=");
      return;
    }
    const place = expressions.read(left[0]);
    if (operator !== "<<=" && operator !== ">>=")
      expressions.assign(values[0], operator === "<-" ? after(place, STEP.received) : place, start);
  }

  #range({ declares, left, of }: RangeClause): void {
    const whole = this.#expressions.read(of);
    const values = [after(whole, STEP.rangeKey), after(whole, STEP.rangeValue)];
    this.#expressions.use(values[left.length > 1 ? 1 : 0], of.start);
    this.#store(left, values, declares);
  }

  /** Gives each place its value. `:=` declares the names that its scope lacks, and there must be one. */
  #store(places: readonly GoExpression[], values: readonly ValueName[], declares: boolean): void {
    const { scopes } = this;
    const names = declares
      ? places.filter((place): place is GoName => place.is === "name" && place.text !== "_")
      : [];
    const fresh = names.filter(({ text }) => !scopes.isInInnermost(text));
    for (const [index, place] of places.entries()) {
      const local = place.is === "name" ? scopes.find(place.text) : undefined;
      if (place.is === "name" && (fresh.length > 0 ? fresh : names).includes(place))
        this.#declare(place, values[index]);
      // To assign to a variable is not to use it.
      else
        this.#expressions.assign(
          values[index],
          local ? local.value : this.#expressions.read(place),
          place.start,
        );
    }
  }

  #declare(name: GoName, value: ValueName): void {
    const isRepeat = this.scopes.isInInnermost(name.text);
    const earlier = isRepeat ? this.scopes.find(name.text)?.variable : undefined;
    const variable = isRepeat ? earlier : this.scopes.variable(name.text, name.start);
    this.scopes.bind(name, { value: typed(value), variable });
  }

  #switch(node: SwitchStatement): void {
    const { recorder, scopes } = this;
    const expressions = this.#expressions;
    const { subject: head } = node;
    const [bound] = head?.is === "assignment" ? head.left : [];
    const tested =
      head?.is === "assignment" ? head.right[0] : head?.is === "expression" ? head.of : undefined;
    const asserted = tested?.is === "assertion" && !tested.type ? tested.of : undefined;
    const subject = tested ? expressions.read(asserted ?? tested) : UNTYPED_BOOL;
    const variable = bound?.is === "name" ? scopes.variable(bound.text, bound.start) : undefined;
    const cases = recorder.memberScope(node.start, node.end);
    for (const clause of node.clauses) {
      const values = clause.values.map((value) => {
        const text = recorder.lines.text.slice(value.start, value.end);
        // Only types and constants may not repeat, and a name may be a variable's.
        if (asserted || (value.is === "literal" && tested))
          recorder.define(`case ${text}`, value.start, UNIQUE, cases);
        if (asserted) return text === "nil" ? subject : expressions.assertType(subject, value);
        expressions.compare(expressions.read(value), subject, value.start);
        return subject;
      });
      scopes.inside(clause, () => {
        if (bound?.is === "name")
          scopes.bind(bound, { value: values.length === 1 ? values[0] : subject, variable });
        for (const statement of clause.body) this.#statement(statement);
      });
    }
  }
}

/** Returns what a variable holds when it is declared with a value, which may be an untyped constant. */
function typed(value: ValueName): ValueName {
  if (value?.startsWith("#")) return valueOfType(DEFAULT_TYPES.get(value.slice(1, -1)) ?? UNKNOWN_TYPE);
  const mayBeConstant = /^[^.:(]+(\.[^.:(]+)?$/.test(value ?? "") && !value?.endsWith(`.${STEP.variable}`);
  return mayBeConstant ? after(value, STEP.variable) : value;
}
