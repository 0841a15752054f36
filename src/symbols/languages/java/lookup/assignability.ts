/** Tells when the compiler is sure to refuse a value of one type where it wants another. In doubt, it accepts. */
import { isPrimitive, lastName, OBJECT } from "../model.ts";
import { FROM_LIBRARY, has, isInterface, type JavaType, typeOfClass } from "./classes.ts";
import { jdkClass } from "./jdk.ts";
import { isSameClass, lambdaMethods } from "./signatures.ts";
import { sharesOwner } from "./type-names.ts";
import type { JavaTypes } from "./types.ts";

const BOXES = new Map(
  [
    ["boolean", "Boolean"],
    ["byte", "Byte"],
    ["char", "Character"],
    ["short", "Short"],
    ["int", "Integer"],
    ["long", "Long"],
    ["float", "Float"],
    ["double", "Double"],
  ].map(([primitive, box]) => [primitive, `java.lang.${box}`]),
);
const PRIMITIVES = new Map([...BOXES].map(([primitive, box]) => [box, primitive]));
/** Each widens to those after it, and `char` to `int`. */
const WIDTHS = ["byte", "short", "int", "long", "float", "double"];
const NARROW = /^(byte|short|char)$/;

type MaybeType = JavaType | undefined;

/** With `mayNarrow`, the value may be a constant, which an assignment narrows if it fits. */
export function refuses(types: JavaTypes, wanted: MaybeType, given: MaybeType, mayNarrow = false): boolean {
  if (given?.name === "void") return true;
  if (!wanted || !given || wanted.bound || given.bound === "lower") return false;
  if (wanted === FROM_LIBRARY || given === FROM_LIBRARY) return false;
  if (given.name === "null") return isPrimitive(wanted.name);
  if (given.name === "lambda") return refusesLambda(types, wanted, given.counts);
  const isConstant = mayNarrow && (given.name === "int" || NARROW.test(given.name));
  if (isConstant && NARROW.test(PRIMITIVES.get(wanted.name) ?? wanted.name)) return false;
  if (isPrimitive(wanted.name)) return !widens(PRIMITIVES.get(given.name) ?? given.name, wanted.name);
  return refusesReference(types, wanted, boxed(given));
}

export function boxed(type: JavaType): JavaType {
  const box = jdkClass(BOXES.get(type.name) ?? "");
  return box ? typeOfClass(box) : type;
}

export function isNumber(type: MaybeType): boolean {
  return promoted([type]) !== undefined;
}

/** Returns the type of arithmetic on these types, if each is a number. */
export function promoted(operands: readonly MaybeType[]): JavaType | undefined {
  const name = WIDTHS.slice(WIDTHS.indexOf("int")).find((width) =>
    operands.every(
      (type) => type && type.bound !== "lower" && widens(PRIMITIVES.get(type.name) ?? type.name, width),
    ),
  );
  return name === undefined ? undefined : { name, args: [] };
}

function widens(from: string, to: string): boolean {
  const width = WIDTHS.indexOf(from === "char" ? "short" : from);
  return from === to || (width >= 0 && width < WIDTHS.indexOf(to));
}

function refusesLambda(types: JavaTypes, { name, declared }: JavaType, counts: JavaType["counts"]): boolean {
  if (!declared) return isPrimitive(name) || name === "[]";
  if (!isInterface(declared)) return true;
  if (!declared.file)
    return !!declared.traits.lambda && counts?.includes(declared.traits.lambda.length) === false;
  const methods = lambdaMethods(types, declared);
  if (!methods?.length) return false;
  return methods.length > 1 || counts?.includes(methods[0].takes?.length ?? 0) === false;
}

function refusesReference(types: JavaTypes, wanted: JavaType, given: JavaType): boolean {
  if (wanted.name === OBJECT) return false;
  if (given.name === "[]") {
    if (wanted.name !== "[]") return !/\b(Cloneable|Serializable)$/.test(wanted.name);
    const [a, b] = [wanted.args[0], given.args[0]];
    if (!a || !b) return false;
    return isPrimitive(a.name) || isPrimitive(b.name) ? a.name !== b.name : refuses(types, a, b);
  }
  if (wanted.name === "[]") return true;
  if (types.inherits(given, wanted.name)) return refusesArguments(types, wanted, given);
  if (!given.declared) return !mayExtend(given.name, wanted);
  const { classes, outside, isBlind } = types.lineage(given.declared);
  if (!wanted.declared && classes.some(({ name }) => lastName(name) === lastName(wanted.name))) return false;
  return !isBlind && !outside.some(({ name }) => mayExtend(name, wanted));
}

/** Whether a class that cannot be read may be `wanted`, or a subtype of it. A library extends no class of its user. */
function mayExtend(name: string, { name: wanted, declared }: JavaType): boolean {
  if (lastName(name) === lastName(wanted) && !(declared && name.includes("."))) return true;
  if (declared && has(declared, "final")) return false;
  return !declared?.file || !name.includes(".") || sharesOwner(name, wanted);
}

function refusesArguments(types: JavaTypes, wanted: JavaType, given: JavaType): boolean {
  if (wanted.args.length === 0) return false;
  const { args = [] } = types.asSuper(given, wanted.name) ?? {};
  return wanted.args.some((argument, index) => {
    const other = args[index];
    if (!argument || !other || other.bound) return false;
    if (!argument.bound) return differs(argument, other);
    return argument.bound === "upper" && refuses(types, { ...argument, bound: undefined }, other);
  });
}

function differs(a: MaybeType, b: MaybeType): boolean {
  const answer = isSameClass(a, b);
  return (
    answer === "no" ||
    (answer === "yes" && !!a?.args.some((argument, index) => differs(argument, b?.args[index])))
  );
}

/** Returns a type as a person writes it. */
export function typeName(type: MaybeType): string {
  if (!type) return "?";
  if (type.name === "[]") return `${typeName(type.args[0])}[]`;
  const args = type.args.length > 0 ? `<${type.args.map(typeName).join(", ")}>` : "";
  return type.name === "lambda" ? "a lambda" : lastName(type.name).replace(/^\$|\$\d+$/g, "") + args;
}
