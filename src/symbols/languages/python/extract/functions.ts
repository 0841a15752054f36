/** Visits a function, and tells what other code can rely on in it: its parameters and its result. */
import { REPEATABLE, UNIQUE } from "../../../extraction/fact-recorder.ts";
import type { Declaration } from "../../../facts.ts";
import { CALL, MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import type { Block, Expression, FunctionDefinition, Lambda, Parameter, Statement } from "../syntax/nodes.ts";
import {
  builtin,
  commonValue,
  eitherOf,
  innerFunction,
  NESTING,
  OBJECT,
  overrideOf,
  PAUSE,
  type Traits,
} from "../traits.ts";
import { typeOf } from "./annotations.ts";
import { visit, visitDecorators, visitType } from "./expressions.ts";
import { fixtureName, fixturesOf } from "./fixtures.ts";
import { boundNames, isConstant, lastName } from "./names.ts";
import type { Frame, OwnerClass, Reading } from "./reading.ts";
import { signatureOf } from "./signatures.ts";
import { plainValueOf, step } from "./values.ts";

/** Decorators that leave a function's parameters as they are written. */
const TRANSPARENT_DECORATORS = wordSet(`
  staticmethod classmethod abstractmethod overload override final deprecated no_type_check
  cache lru_cache contextmanager asynccontextmanager
`);
const PROPERTY = /^(?:(?:cached_|abstract)?property|getter)$/;
/** Matches the types that a generator may be declared to return. */
const GENERATED = /^<(?:iterable|asyncIterable)>:$/;
/** Matches a `yield` where an expression can start, and so seldom one in prose. */
const YIELD = /(?:^|[=(:])[ \t]*yield\b/m;
const ACCESSORS = new Map<string, Traits["accessor"]>([
  ["property", "getter"],
  ["setter", "setter"],
  ["deleter", "deleter"],
]);
const IMPLICIT_CLASS_METHODS = wordSet("__new__ __init_subclass__ __class_getitem__");

/** Runs `walk` in the scope of a definition's type parameters. */
export function withGenerics<Result>(
  reading: Reading,
  node: Statement & { readonly generics: readonly Parameter[] },
  walk: () => Result,
): Result {
  if (node.generics.length === 0) return walk();
  return reading.inScope("block", node, new Map(), () => {
    for (const { name } of node.generics) reading.bind(name, name);
    for (const { annotation, fallback } of node.generics)
      for (const part of [annotation, fallback]) visitType(reading, part);
    return walk();
  });
}

export function visitLambda(reading: Reading, node: Lambda): void {
  for (const { fallback } of node.parameters) visit(reading, fallback);
  reading.inScope("function", node, new Map(), () => {
    for (const { name } of node.parameters) reading.bind(name, name);
    visit(reading, node.body);
  });
}

export function visitFunction(reading: Reading, node: FunctionDefinition): void {
  const { name, parameters } = node;
  const decorators = node.decorators.map(lastName);
  const owner = reading.place.owner?.scope === reading.scope ? reading.place.owner : undefined;
  visitDecorators(reading, node.decorators, builtin("callable"));
  for (const { fallback } of parameters) visit(reading, fallback);
  const isOfClass = decorators.includes("classmethod") || IMPLICIT_CLASS_METHODS.has(name.id);
  const binds = decorators.includes("staticmethod") ? "nothing" : isOfClass ? "class" : undefined;
  const traits: Traits = {
    binds: owner && binds,
    annotated: !!node.returns || parameters.some(({ annotation }) => annotation) || undefined,
    annotatesResult: node.returns && true,
    accessor: decorators.map((decorator) => ACCESSORS.get(decorator)).find(Boolean),
    fixture: fixtureName(node),
    cached: decorators.some((decorator) => decorator.endsWith("cache")) || undefined,
    givesObject:
      (name.id === "__getattr__" && !!node.returns && reading.fullName(node.returns) === "builtins.object") ||
      undefined,
  };
  const outline = withGenerics(reading, node, () => readFunction(reading, node, decorators, owner, traits));
  const isAbstract =
    decorators.some((one) => /^abstract(?:method|property)$/.test(one)) ||
    (owner?.isProtocol && isStub(node.body));
  const isRepeatable =
    reading.place.conditional ||
    name.id === "_" ||
    decorators.some((one) => /^(?:overload|[gs]etter|deleter|register)$/.test(one));
  const coroutine = (node.isAsync && outline.signatures?.[0].returns?.name === "<awaitable>:") || undefined;
  const isLocal = !owner && reading.scope !== reading.top;
  const signature = decorators.includes("overload") ? undefined : outline.signatures?.[0];
  reading.bind(
    name,
    node,
    isLocal
      ? { holds: signature && innerFunction(name.id, signature) }
      : {
          ...outline,
          abstract: isAbstract || undefined,
          traits: coroutine ? { ...traits, coroutine } : traits,
        },
    isRepeatable ? REPEATABLE : UNIQUE,
  );
  if (!owner?.bases?.length || name.id.startsWith("__")) return;
  if (decorators.includes("override"))
    reading.use({ ...builtin("super", owner.bases), name: `<super>:${name.id}` }, name);
  const isIgnored = reading.isIgnored({ start: node.start, end: node.body[0].start });
  if (!outline.signatures || name.id.startsWith("test") || isIgnored) return;
  reading.use(overrideOf(owner.name, name.id), name, { checked: traits.annotated ? "always" : "if strict" });
}

function readFunction(
  reading: Reading,
  node: FunctionDefinition,
  decorators: readonly string[],
  owner: OwnerClass | undefined,
  traits: Traits,
): Partial<Declaration> {
  const { parameters } = node;
  for (const annotation of [...parameters.map(({ annotation }) => annotation), node.returns])
    visitType(reading, annotation);
  const types = parameters.map(({ annotation, fallback }) => {
    const type = typeOf(reading, annotation);
    // Older checkers take a default of `None` to allow it.
    return type && isConstant(fallback, "None") && type.name !== "<union>:"
      ? builtin("union", [type, null])
      : type;
  });
  const receiver = owner && traits.binds !== "nothing" ? receiverIn(parameters, owner) : undefined;
  const returnsSelf =
    !!receiver?.annotation &&
    !!node.returns &&
    reading.text(receiver.annotation).includes(reading.text(node.returns));
  const written = returnsSelf ? builtin("self") : typeOf(reading, node.returns);
  const values = fixturesOf(reading, node, owner).map((fixture, index) => {
    const { kind, annotation } = parameters[index];
    return kind === "*" || kind === "**" ? undefined : annotation ? typeOf(reading, annotation) : fixture;
  });
  // A decorator that is not known may be a kind of `classmethod`.
  const isOfClass = !!traits.binds || (receiver?.name.id === "cls" && decorators.length > 0);
  if (receiver && (!receiver.annotation || returnsSelf || traits.binds))
    values[0] = owner ? { name: owner.name + (isOfClass ? "" : MEMBER_SEPARATOR) } : undefined;
  // In a generator, the annotation is not of what `return` gives.
  const mayYield = !!written && (GENERATED.test(written.name) || YIELD.test(reading.text(node)));
  const wanted = mayYield || written?.name === "<self>:" ? undefined : written;
  const frame: Frame = {
    wanted,
    receiver: receiver?.name.id ?? reading.place.frame?.receiver,
    returned: [],
    yielded: [],
  };
  const checked = decorators.includes("no_type_check")
    ? undefined
    : traits.annotated
      ? "always"
      : "if strict";
  const name = owner ? owner.name + MEMBER_SEPARATOR + node.name.id : node.name.id;
  reading.inPlace(
    {
      frame,
      pause: { name: PAUSE, args: node.isAsync ? undefined : [{ name }] },
      prefix: reading.place.prefix + node.name.id + NESTING,
      checked,
      conditional: false,
      expects: [],
    },
    () => visitBody(reading, node, values),
  );

  const yielded = node.returns
    ? GENERATED.test(written?.name ?? "")
      ? (written?.args?.[0] ?? undefined)
      : undefined
    : commonValue(frame.yielded);
  const isGenerator = frame.yielded.length > 0;
  const result = node.returns ? written : isGenerator ? undefined : evidentResult(frame.returned);
  if (traits.accessor === "setter") return { holds: types[1] };
  if (traits.fixture) return { holds: isGenerator ? yielded : node.isAsync ? undefined : result };
  let returns = node.isAsync && !isGenerator ? builtin("awaitable", [result ?? null]) : result;
  if (decorators.some((decorator) => decorator.endsWith("contextmanager")))
    returns = builtin(node.isAsync ? "asyncContext" : "context", [yielded ?? null]);
  const [outermost, ...others] = node.decorators.filter(
    (decorator) => !TRANSPARENT_DECORATORS.has(lastName(decorator)),
  );
  if (outermost && PROPERTY.test(lastName(outermost)))
    return { holds: others.length === 0 ? returns : undefined };
  if (outermost) return { holds: owner ? undefined : decorated(reading, outermost) };
  const skipped = receiver ? 1 : 0;
  // A type checker knows nothing of the parameters of a function that is cached.
  const takes = traits.cached ? [] : types.slice(skipped);
  return { signatures: [{ ...signatureOf(parameters.slice(skipped), takes), returns }] };
}

/** The methods of a Zope interface are written without a receiver. */
function receiverIn([first]: readonly Parameter[], { bases }: OwnerClass): Parameter | undefined {
  const isPositional = first?.kind === "plain" || first?.kind === "positional-only";
  const isOfInterface = first?.name.id !== "self" && bases?.some(({ name }) => name === "Interface:");
  return isPositional && !isOfInterface ? first : undefined;
}

/** Returns what every `return` gives. Of tuples that differ in their items, it keeps the length. */
function evidentResult(values: readonly (Reference | undefined)[]): Reference | undefined {
  const length = (value: Reference | undefined): Reference | undefined =>
    value?.name === "<tuple>:"
      ? builtin(
          "tuple",
          value.args?.map(() => null),
        )
      : value;
  return commonValue(values) ?? eitherOf(values.map(length));
}

/** Returns what a decorator makes of a function, which the judge follows only if that is an object. */
function decorated(reading: Reading, decorator: Expression): Reference | undefined {
  return step(plainValueOf(reading, decorator), CALL + OBJECT);
}

function visitBody(
  reading: Reading,
  node: FunctionDefinition,
  values: readonly (Reference | undefined)[],
): void {
  const locals = boundNames(node.body, new Map(node.parameters.map(({ name }) => [name.id, 1])));
  for (const name of reading.walrusTargetsIn(node)) locals.set(name, (locals.get(name) ?? 0) + 1);
  reading.inScope("function", node, locals, () => {
    for (const [index, { name, annotation }] of node.parameters.entries()) {
      if (annotation) reading.scope.annotations.set(name.id, values[index]);
      reading.bind(name, name, { holds: values[index] });
    }
    reading.nested.visitBlock(reading, node.body);
  });
}

/** Whether a body is only a docstring, `...` or `pass`. In a protocol, such a method must be implemented. */
function isStub(body: Block): boolean {
  return body.every(
    (node) =>
      node.is === "pass" ||
      (node.is === "expression" && (node.values[0].is === "string" || isConstant(node.values[0], "..."))),
  );
}
