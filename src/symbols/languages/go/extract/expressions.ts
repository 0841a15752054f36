/** Records what a file's expressions use, and names their values as `values.ts` describes. */
import { type FactRecorder, UNIQUE } from "../../../extraction/fact-recorder.ts";
import type { UseManner } from "../../../facts.ts";
import { CALL, firstName, MEMBER_SEPARATOR, UNKNOWN_RECEIVER } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import { isStandard, STANDARD_METHODS, STANDARD_VALUES } from "../standard-library.ts";
import {
  type Binary,
  type CallExpression,
  type Closure,
  type Composite,
  type GoExpression,
  withoutParentheses,
} from "../syntax/nodes.ts";
import {
  ANY_INTEGER,
  ANY_NUMBER,
  after,
  BASIC_TYPES,
  PREDECLARED,
  partsOf,
  SPREAD,
  STEP,
  UNKNOWN_TYPE,
  UNKNOWN_VALUE,
  valueOfType,
} from "../values.ts";
import type { GoScopes } from "./scopes.ts";
import type { TypeWriter } from "./types.ts";

/** The name of a value. It is `undefined` where the source does not tell its type. */
export type ValueName = string | undefined;

export const UNTYPED_BOOL = valueOfType("#bool");
const CONSTANTS = new Map([
  ["true", UNTYPED_BOOL],
  ["false", UNTYPED_BOOL],
  ["nil", valueOfType("#nil")],
  ["iota", valueOfType("#int")],
]);
const COMPARISONS = wordSet("== != < <= > >=");
const PLAIN_INTEGER = /^(#?u?int\d*|#?rune|byte):$/;
const NUMERIC_TYPE = /^(u?int\d*|float\d+|rune|byte)$/;
const UNARY_STEPS = new Map([
  ["&", STEP.address],
  ["*", STEP.pointee],
  ["<-", STEP.received],
] as [string, string][]);
/** A longer literal without keys is a list, and no struct. */
const LITERAL_VALUES_MAX = 64;

export class GoExpressionReader {
  constructor(
    private readonly recorder: FactRecorder,
    private readonly scopes: GoScopes,
    private readonly types: TypeWriter,
    private readonly visitClosure: (node: Closure) => string,
  ) {}

  /** Reads an expression. A call there must give as many results as `wanted`, or any number if that is "any". */
  read(node: GoExpression, wanted: number | "any" = 1): ValueName {
    switch (node.is) {
      case "name":
      case "selector": {
        const value = this.#chain(node);
        const isLocal = node.is === "name" && this.scopes.find(node.text);
        if (!isLocal) this.use(value, node.is === "name" ? node.start : node.name.start);
        return value;
      }
      case "literal":
        return valueOfType(`#${node.kind}`);
      case "parentheses":
        return this.read(node.of, wanted);
      case "call":
        return this.#call(node, wanted);
      case "index":
      case "slice": {
        const whole = this.read(node.of);
        const indexes = node.indexes.map((part) => this.read(part));
        const value = after(whole, node.is === "index" ? STEP.element : STEP.slice);
        if (node.is === "slice" || whole?.startsWith("[]"))
          for (const index of indexes) this.needNumber(index, node.of.end, ANY_INTEGER);
        else this.assign(indexes[0], after(whole, STEP.index), node.of.end);
        this.use(value, node.of.end);
        return value;
      }
      case "assertion": {
        const subject = this.read(node.of);
        return node.type && this.assertType(subject, node.type);
      }
      case "unary": {
        const step = UNARY_STEPS.get(node.operator);
        const operand = this.read(node.of);
        if (node.operator === "!") this.compare(operand, UNTYPED_BOOL, node.start);
        const value = step ? after(operand, step) : operand;
        if (step && step !== STEP.address) this.use(value, node.start);
        return value;
      }
      case "binary":
        return this.#binary(node);
      case "composite":
        return this.#composite(node, undefined);
      case "closure":
        return valueOfType(this.visitClosure(node));
      default:
        this.types.spell(node);
        return undefined;
    }
  }

  use(value: ValueName, offset: number, manner?: UseManner): void {
    if (value !== undefined && !value.startsWith(UNKNOWN_VALUE))
      this.recorder.useReference({ name: value }, offset, manner);
  }

  /** Records that a value must be assignable to a place. */
  assign(value: ValueName, place: ValueName, offset: number): void {
    if (place !== undefined && value !== place && !this.#isForeign(value) && !this.#isForeign(place))
      this.use(value, offset, { into: { name: place } });
  }

  /** Records that a value must be a number, unless its name shows that it is one. */
  needNumber(value: ValueName, offset: number, kind: string = ANY_NUMBER): void {
    if (!PLAIN_INTEGER.test(value ?? "")) this.assign(value, kind, offset);
  }

  compare(left: ValueName, right: ValueName, offset: number): void {
    if (left !== right) this.assign(left, after(right, STEP.compared), offset);
  }

  /** Reads a type that `subject` is asserted to have, and returns a value of it. */
  assertType(subject: ValueName, type: GoExpression): string {
    const value = valueOfType(this.types.spell(type));
    this.assign(value, after(subject, STEP.asserted), type.start);
    return value;
  }

  /** Reads the arguments of a call or a `return`. A call that stands alone may give all of them. */
  readList(nodes: readonly GoExpression[]): ValueName[] {
    const isLoneCall = nodes.length === 1 && withoutParentheses(nodes[0]).is === "call";
    return isLoneCall
      ? [this.read(nodes[0], "any") ?? UNKNOWN_VALUE + CALL]
      : nodes.map((node) => this.read(node));
  }

  /** Records a call of a function, of its results or of a type's fields. */
  call(callee: ValueName, values: readonly ValueName[], offset: number, manner: UseManner = {}): void {
    const call = {
      ...manner.call,
      count: values.length,
      values: values.map((name) => (name ? { name } : null)),
    };
    this.use(
      callee,
      offset,
      this.#takesAnything(callee) || this.#isForeign(callee) ? {} : { ...manner, call },
    );
  }

  /** Whether a function of the standard library is known only by its results. */
  #takesAnything(callee: ValueName): boolean {
    const [, unit, name] = /^([^.:]+)\.([^.:]+)$/.exec(callee ?? "") ?? [];
    return (
      !!unit && !!STANDARD_VALUES.get(`${this.scopes.importPath(unit)}.${name}`)?.startsWith("func(..._)")
    );
  }

  /** Whether a value comes from the standard library, and nothing is known of its type. */
  #isForeign(value: ValueName): boolean {
    if (value === undefined || value.startsWith(UNKNOWN_VALUE)) return true;
    const path = value.includes(MEMBER_SEPARATOR) ? undefined : this.scopes.importPath(firstName(value));
    return (
      path !== undefined && isStandard(path) && !STANDARD_VALUES.has(`${path}.${partsOf(value).steps[1]}`)
    );
  }

  /** Names a run of selectors without recording it, since only the whole run is a use. */
  #chain(node: GoExpression): ValueName {
    if (node.is === "selector") return after(this.#chain(node.of), node.name.text);
    if (node.is !== "name") return this.read(node);
    const local = this.scopes.read(node.text);
    if (local) return local.type === undefined ? local.value : undefined;
    return node.text === "_" ? undefined : (CONSTANTS.get(node.text) ?? node.text);
  }

  #call(node: CallExpression, wanted: number | "any"): ValueName {
    const of = withoutParentheses(node.of);
    const isBuiltin = of.is === "name" && PREDECLARED.has(of.text) && !this.scopes.find(of.text);
    if (isBuiltin) return this.#builtin(of.text, node);
    if (this.#isWrittenType(of)) {
      for (const argument of node.args) this.read(argument);
      return valueOfType(this.types.spell(of));
    }
    const callee = this.#chain(of);
    const values = this.readList(node.args);
    const offset = of.is === "selector" ? of.name.start : of.start;
    if (callee === undefined && of.is === "selector" && !STANDARD_METHODS.has(of.name.text))
      this.use(UNKNOWN_RECEIVER + of.name.text, offset, { call: { count: values.length } });
    this.call(callee?.endsWith(MEMBER_SEPARATOR) ? after(callee, STEP.callee) : callee, values, offset, {
      call: { count: values.length, keywords: node.spreads ? [SPREAD] : undefined },
      into: wanted === "any" ? undefined : { name: valueOfType(`(${Array(wanted).fill(UNKNOWN_TYPE)})`) },
    });
    // The count is a guess where a call gives the arguments, and a wrong guess must not hide a missing name.
    if (node.args.length === 1 && node.args[0].is === "call") this.use(callee, offset);
    return after(callee, CALL);
  }

  #isWrittenType(node: GoExpression): boolean {
    if (node.is === "name") return this.scopes.find(node.text)?.type !== undefined;
    if (node.is === "unary") return node.operator === "*" && this.#isWrittenType(node.of);
    return ["array", "map", "chan", "func", "struct", "interface"].includes(node.is);
  }

  #builtin(name: string, { args, spreads, start }: CallExpression): ValueName {
    const [first, ...others] = args;
    if (first && (name === "make" || (name === "new" && this.#isWrittenType(first)))) {
      for (const size of others) this.needNumber(this.read(size), size.start, ANY_INTEGER);
      return valueOfType((name === "new" ? "*" : "") + this.types.spell(first));
    }
    const [value, ...more] = args.map((argument) => this.read(argument, args.length === 1 ? "any" : 1));
    if (name === "new") return after(value, STEP.address);
    if (name === "delete") this.assign(more[0], after(value, STEP.index), start);
    if (NUMERIC_TYPE.test(name)) this.needNumber(value, start);
    if (name === "len" || name === "cap") {
      this.use(after(value, STEP.length), start);
      return valueOfType("int");
    }
    if (name !== "append")
      return BASIC_TYPES.has(name) || name === "any" || name === "error" ? valueOfType(name) : undefined;
    for (const [index, item] of more.entries())
      this.assign(
        spreads ? after(item, STEP.element) : item,
        after(value, STEP.element),
        others[index].start,
      );
    return value;
  }

  #binary(node: Binary): ValueName {
    // A long sum nests to the left, and a loop spares the stack.
    const run = [node];
    for (let { left } = node; left.is === "binary"; left = left.left) run.push(left);
    let value = this.read(run[run.length - 1].left);
    for (const { operator, right: operand } of run.reverse()) {
      const right = this.read(operand);
      if (operator === "<<" || operator === ">>") {
        // An untyped constant that is shifted by a variable takes its type from its context.
        if (value?.startsWith("#")) value = right?.startsWith("#") ? valueOfType("#int") : undefined;
        continue;
      }
      this.compare(value, right, operand.start);
      value = COMPARISONS.has(operator) ? UNTYPED_BOOL : computed(value, right);
    }
    return value;
  }

  /** `implied` is a value of the literal's type, where that is not written. */
  #composite(node: Composite, implied: ValueName): ValueName {
    const whole = node.type ? valueOfType(this.types.spell(node.type)) : implied;
    const isCollection = /^(\[|map\[).*:$/.test(whole ?? "");
    const keys = this.recorder.memberScope(node.start, node.end);
    const readInto = (item: GoExpression, place: ValueName): ValueName =>
      item.is === "composite" && !item.type ? void this.#composite(item, place) : this.read(item);
    const unkeyed: ValueName[] = [];
    for (const { key, value: item } of node.elements) {
      let place = after(whole, STEP.element);
      if (key?.is === "name" && !isCollection) {
        // Only the type's declaration tells whether the key is a field or a variable.
        const mayBeVariable = this.scopes.read(key.text) !== undefined;
        if (!mayBeVariable || node.type?.is === "struct")
          this.recorder.define(key.text, key.start, UNIQUE, keys);
        place = after(whole, `{${key.text}}`);
        this.use(after(whole, key.text), key.start, { literal: true });
      } else if (key) {
        if (key.is === "literal") this.recorder.define(key.text, key.start, UNIQUE, keys);
        const index = after(whole, STEP.index);
        this.assign(readInto(key, index), index, key.start);
      }
      const value = readInto(item, place);
      if (key || isCollection) this.assign(value, place, item.start);
      else unkeyed.push(value);
    }
    if (unkeyed.length > 0 && unkeyed.length <= LITERAL_VALUES_MAX)
      this.call(after(whole, STEP.literal), unkeyed, node.start);
    return whole;
  }
}

/** Arithmetic gives the type of its typed operand. */
function computed(left: ValueName, right: ValueName): ValueName {
  if (left === right) return left;
  const typed = [left, right].find((value) => value !== undefined && !value.startsWith("#"));
  return typed?.endsWith(MEMBER_SEPARATOR) || typed?.endsWith(STEP.computed)
    ? typed
    : after(typed, STEP.computed);
}
