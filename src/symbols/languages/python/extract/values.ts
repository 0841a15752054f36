/** Tells what an expression stands for, as a reference that the judge can follow. It records nothing. */
import { CALL, extend, type Reference } from "../../../reference.ts";
import { BUILTIN_RESULTS, BUILTIN_TYPES } from "../known-types.ts";
import { isLibraryClass, libraryClassMadeBy } from "../library-classes.ts";
import type { Call, Expression, Operation } from "../syntax/nodes.ts";
import { AWAIT, builtin, eitherOf, NESTING, NONE, ONLY_NAMES, RULED_OUT, TESTED } from "../traits.ts";
import type { Knowledge } from "./flow.ts";
import { CHAIN_LENGTH_MAX, textOf } from "./names.ts";
import type { Reading } from "./reading.ts";

/** Each local that is made from another adds steps, so a reference needs a bound. */
const REFERENCE_LENGTH_MAX = 200;
const DEPTH_MAX = 16;
const CLASS_TEST = /\b(?:isinstance|hasattr|type)\(|\.__class__\b/;
const NO_ITEM = builtin("nothing");
const WORD = /^[\w-]{1,40}$/;

export function step(value: Reference | null | undefined, rest: string): Reference | undefined {
  if (!value || value.name.length > REFERENCE_LENGTH_MAX) return undefined;
  return rest === TESTED && value.name.endsWith(TESTED) ? value : extend(value, rest);
}

/** Returns the name of the file's own class that a value may be, or be an instance of. */
export function classBehind(value: Reference | undefined): string | undefined {
  return value?.module === undefined
    ? /^([^.:(<]+)(?::|\(\))?(?:__class__)?(?:\.?<tested>)?$/.exec(value?.name ?? "")?.[1]
    : undefined;
}

/** Returns the key under which the flow knows an expression, if it is a name or a chain from one. */
export function pathOf(reading: Reading, node: Expression): string | undefined {
  if (node.is === "name") return node.id;
  if (node.is === "walrus") return node.target.id;
  if ((node.is !== "attribute" && node.is !== "subscript") || node.end - node.start > CHAIN_LENGTH_MAX)
    return undefined;
  const head = pathOf(reading, node.object);
  return (
    head && (node.is === "attribute" ? `${head}.${node.member.id}` : `${head}[${reading.text(node.index)}]`)
  );
}

export function knowledgeOf(reading: Reading, node: Expression): Knowledge | undefined {
  const path = node.is === "name" || reading.flow.hasChains ? pathOf(reading, node) : undefined;
  return path === undefined ? undefined : reading.flow.get(path);
}

/** Returns the value as the tests and assignments before it have narrowed it. */
export function narrowedValueOf(reading: Reading, node: Expression | undefined): Reference | undefined {
  if (!node || reading.depth > DEPTH_MAX) return undefined;
  const known = knowledgeOf(reading, node);
  if (known?.narrowed !== undefined) return known.narrowed ?? undefined;
  reading.depth++;
  const value = plainValueOf(reading, node);
  reading.depth--;
  if (known?.ruledOut?.some(isKnownClass)) return step(value, RULED_OUT);
  return known?.tested ? step(value, TESTED) : value;
}

function isKnownClass(name: string): boolean {
  return isLibraryClass(name) || BUILTIN_TYPES.has(`builtins.${name}`) || BUILTIN_TYPES.has(`typing.${name}`);
}

/** Returns the value as it is declared. */
export function plainValueOf(reading: Reading, node: Expression): Reference | undefined {
  switch (node.is) {
    case "name":
      return variableValue(reading, node.id);
    case "attribute":
      return step(narrowedValueOf(reading, node.object), `.${node.member.id}`);
    case "subscript":
      return node.index.is === "operation" && node.index.operator === ":"
        ? undefined
        : step(narrowedValueOf(reading, node.object), `.[${keyOf(reading, node.index)}]`);
    case "call":
      return resultOf(reading, node);
    case "walrus":
      return storedValueOf(reading, node.value);
    case "operation":
      return operationValue(reading, node);
    case "constant":
      if (node.type === "...") return undefined;
      return node.type === "None" ? NONE : builtin(/^(?:True|False)$/.test(node.type) ? "bool" : node.type);
    case "string":
      if (node.type === "template") return undefined;
      return builtin(
        node.type,
        node.type === "str" && WORD.test(node.text ?? "") ? [{ name: node.text ?? "" }] : [],
      );
    case "list":
    case "set":
    case "tuple":
      return builtin(node.is);
    case "comprehension":
      return !node.isGenerator && reading.lines.text[node.start] === "[" ? builtin("list") : undefined;
    case "dict": {
      const keys = node.entries.map(([key]) => textOf(key) ?? "");
      return keys.every((key) => WORD.test(key))
        ? builtin(
            "record",
            keys.map((name) => ({ name })),
          )
        : builtin("dict");
    }
    default:
      return undefined;
  }
}

/** Returns what a variable holds once it is given a value. It may be changed, so a literal says only its type. */
export function storedValueOf(reading: Reading, node: Expression | undefined): Reference | undefined {
  const value = narrowedValueOf(reading, node);
  return value?.name === "<record>:" ? builtin("dict") : value?.name === "<str>:" ? builtin("str") : value;
}

/** Returns a subscript's position, or its key in quotes. It is empty when the source does not spell it. */
function keyOf(reading: Reading, index: Expression): string {
  if (index.is === "constant" && index.type === "int") return reading.text(index);
  return WORD.test(textOf(index) ?? "") ? `"${textOf(index)}"` : "";
}

function variableValue(reading: Reading, name: string): Reference | undefined {
  const scope = reading.scopeOf(name);
  if (scope === reading.top) return { name };
  const known = reading.flow.get(name)?.value;
  if (known !== undefined) return known ?? undefined;
  // An inner function may run at any later time, so it can rely only on a local that never changes.
  const isSteady = scope.locals.get(name) === 1 || scope.annotations.has(name);
  const value = isSteady ? scope.given.get(name) : undefined;
  const isExact =
    !value ||
    name === reading.place.frame?.receiver ||
    (ONLY_NAMES.test(value.name) &&
      !scope.annotations.has(name) &&
      (value.module !== undefined || value.name.includes(NESTING)));
  return isExact ? value : step(value, TESTED);
}

function resultOf(reading: Reading, { callee, args }: Call): Reference | undefined {
  const name = reading.fullName(callee);
  if (name === "typing.cast") return reading.nested.typeOf(reading, args[0]?.value);
  if (name === "builtins.super") {
    const { owner } = reading.place;
    const isOwn = args.length === 0 || reading.text(args[0].value) === owner?.name;
    return isOwn && owner?.bases?.length ? builtin("super", owner.bases) : undefined;
  }
  if (name === "builtins.type" && args.length === 1)
    return step(narrowedValueOf(reading, args[0].value), ".__class__");
  if (name === "django.shortcuts.get_object_or_404")
    return step(narrowedValueOf(reading, args[0]?.value), `.objects.get${CALL}`);
  const type = BUILTIN_RESULTS.get(name) ?? libraryClassMadeBy(name);
  if (type) return builtin(type);
  // With a default, these may return that in place of an item.
  if (callee.is === "attribute" && /^(?:get|pop)$/.test(callee.member.id) && args.length > 1)
    return undefined;
  return step(narrowedValueOf(reading, callee), CALL);
}

function operationValue(reading: Reading, { operator, operands }: Operation): Reference | undefined {
  if (operator === "await") return step(narrowedValueOf(reading, operands[0]), AWAIT);
  if (/^(?:not|is|is not|in|not in)$/.test(operator)) return builtin("bool");
  if (operator === "-" && operands.length === 1 && operands[0].is === "constant")
    return plainValueOf(reading, operands[0]);
  if (operator === "or") return valueOfAny(reading, operands);
  // How a test narrows the arms is known only while they are visited.
  if (operator !== "if" || CLASS_TEST.test(reading.text(operands[1]))) return undefined;
  return valueOfAny(reading, [operands[0], operands[2]]);
}

function valueOfAny(reading: Reading, alternatives: readonly Expression[]): Reference | undefined {
  const values = alternatives.map((node) => {
    const value = storedValueOf(reading, node);
    const isEmpty =
      node.is === "dict" ? node.entries.length === 0 : node.is === "list" && node.items.length === 0;
    return value && isEmpty ? { ...value, args: [NO_ITEM, NO_ITEM] } : value;
  });
  return step(eitherOf(values), TESTED);
}
