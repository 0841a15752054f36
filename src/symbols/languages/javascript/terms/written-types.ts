/** Turns the types that the source writes into references. What has no notation, such as a template literal type, is `null`. */
import type * as Babel from "@babel/types";
import type { FactRecorder } from "../../../extraction/fact-recorder.ts";
import type { Signature } from "../../../facts.ts";
import { extend, type MaybeReference, MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import { dottedName, endOf, keyName, startOf } from "../syntax.ts";
import {
  ANY,
  constant,
  EXTENSIBLE_MARK,
  FUNCTION_MARK,
  OPERATORS,
  objectKey,
  stringLiteral,
  typed,
} from "./notation.ts";

type MaybeNode = Babel.Node | null | undefined;

/** A type of more characters than this is not followed, so that generated types cost little. */
const TYPE_CHARACTERS_MAX = 20_000;
/** A longer conditional type is a puzzle of generics, whose branches tell nothing. */
const CONDITIONAL_CHARACTERS_MAX = 400;
/** Each use of a local type carries the whole of it, so this keeps that small. */
const LOCAL_TYPE_CHARACTERS_MAX = 400;
/** Starts the name under which a scope holds a local type, apart from any variable of that name. */
const LOCAL_TYPE = "type ";
const KEYWORD = /^TS(String|Number|Boolean|BigInt|Null|Undefined|Void|Never|Unknown|Object)Keyword$/;

export function writtenType(node: MaybeNode, recorder: FactRecorder): MaybeReference {
  if (!node || endOf(node) - startOf(node) > TYPE_CHARACTERS_MAX) return null;
  const all = (nodes: readonly MaybeNode[]): MaybeReference[] =>
    nodes.map((part) => writtenType(part, recorder));
  const operation = (operator: string, nodes: readonly MaybeNode[]): MaybeReference => {
    const result = typed(operator, all(nodes));
    return result.args ? result : null;
  };
  switch (node.type) {
    case "TSTypeAnnotation":
    case "TSParenthesizedType":
      return writtenType(node.typeAnnotation, recorder);
    case "TSTypeReference":
      return namedType(node.typeName, node.typeParameters, recorder);
    case "TSExpressionWithTypeArguments":
      return namedType(node.expression, node.typeParameters, recorder);
    case "TSImportType": {
      const name = node.qualifier && dottedName(node.qualifier);
      return name ? { module: node.argument.value, name: name + MEMBER_SEPARATOR } : null;
    }
    case "TSAnyKeyword":
      return ANY;
    case "TSThisType":
      return typed("this");
    case "TSTypePredicate":
      return node.asserts ? null : typed("boolean");
    case "TSLiteralType":
      return literalType(node.literal);
    case "TSUnionType":
      return operation(OPERATORS.union, node.types);
    case "TSIntersectionType":
      return operation(OPERATORS.intersection, node.types);
    case "TSArrayType":
      return typed("Array", all([node.elementType]));
    case "TSTupleType":
      return typed("Array", [tupleElement(node, recorder)]);
    case "TSConditionalType":
      return conditionalType(node, recorder);
    case "TSTypeOperator":
      if (node.operator === "readonly") return writtenType(node.typeAnnotation, recorder);
      return node.operator === "keyof" ? operation(OPERATORS.keys, [node.typeAnnotation]) : null;
    case "TSIndexedAccessType":
      return operation(OPERATORS.access, [node.objectType, node.indexType]);
    case "TSTypeQuery": {
      const name = dottedName(node.exprName);
      return (name !== undefined && recorder.reference(name)) || null;
    }
    case "TSTypeLiteral":
      return dictionaryType(node.members, recorder) ?? objectType(node.members, recorder);
    case "TSMappedType":
      return mappedType(node, recorder);
    case "TSFunctionType":
      return functionType(writtenSignature(node, node.parameters, node.typeAnnotation, recorder));
    default: {
      const keyword = KEYWORD.exec(node.type)?.[1];
      return keyword ? typed(keyword.toLowerCase()) : null;
    }
  }
}

/** Returns a value of the type that `name` spells, unless that is a type parameter or another local. */
export function namedType(
  name: Babel.Node,
  typeArguments: MaybeNode,
  recorder: FactRecorder,
): MaybeReference {
  const dotted = dottedName(name);
  const type = dotted === undefined ? undefined : recorder.reference(dotted);
  // A local variable of the type's name is bound to a value, and says nothing about the type.
  if (!type || /[:(]/.test(type.name)) return dotted === undefined ? null : localType(dotted, recorder);
  const given = typeArguments?.type === "TSTypeParameterInstantiation" ? typeArguments.params : [];
  const args = given.map((argument) => writtenType(argument, recorder));
  return { ...extend(type, MEMBER_SEPARATOR), args: args.some(Boolean) ? args : undefined };
}

/** Notes what an interface or an alias inside a function stands for. It has no declaration, so its type is written out. */
export function defineLocalType(
  node: Babel.TSInterfaceDeclaration | Babel.TSTypeAliasDeclaration,
  recorder: FactRecorder,
): void {
  const name = LOCAL_TYPE + node.id.name;
  // A second interface of one name adds to the first.
  const isSimple =
    !node.typeParameters &&
    !recorder.scope.bindings?.has(name) &&
    endOf(node) - startOf(node) <= LOCAL_TYPE_CHARACTERS_MAX;
  recorder.defineImplicit(name);
  if (!isSimple) return;
  const type =
    node.type === "TSTypeAliasDeclaration"
      ? writtenType(node.typeAnnotation, recorder)
      : !node.extends?.length && objectType(node.body.body, recorder);
  if (type) recorder.defineImplicit(name, type);
}

/** The nearest scope that has the name decides, since a type parameter or a class may hide a local type. */
function localType(name: string, recorder: FactRecorder): MaybeReference {
  let { scope } = recorder;
  while (scope.parent && !scope.bindings?.has(name)) scope = scope.parent;
  return scope.bindings?.get(LOCAL_TYPE + name)?.alias ?? null;
}

function objectType(members: readonly Babel.TSTypeElement[], recorder: FactRecorder): Reference {
  // `{}` takes any value, and the notation without `args` is that of a literal.
  const keys = members.length === 0 ? [null] : members.map((member) => inlineMember(member, recorder));
  // The type of a key that has overloads is not followed.
  const isRepeated = (key: Reference): boolean =>
    keys.some((other) => other !== key && other?.name === key.name);
  const isMethod = (key: Reference): boolean => !!key.args?.[0]?.name.startsWith(FUNCTION_MARK);
  return {
    ...typed(OPERATORS.object),
    args: keys.map((key) => (key && isMethod(key) && isRepeated(key) ? { name: key.name } : key)),
  };
}

export function literalType(node: Babel.Node): MaybeReference {
  if (node.type === "StringLiteral") return stringLiteral(node.value);
  const isConstant = node.type === "NumericLiteral" || node.type === "BooleanLiteral";
  return isConstant ? constant(String(node.value)) : null;
}

export function functionType(
  { required, rest, takes = [], positional, returns }: Signature,
  isExtensible = false,
): Reference {
  const parameters = Array.from({ length: positional }, (_, index) => takes[index] ?? null);
  const name = FUNCTION_MARK + required + (rest ? "+" : "") + (isExtensible ? EXTENSIBLE_MARK : "");
  return { ...typed(name), args: [returns ?? null, ...parameters] };
}

/**
 * Returns the signature of anything that has parameters. `isOptional` may excuse more of them than their syntax does.
 * The list that a rest parameter takes follows the others in `takes`.
 */
export function writtenSignature(
  node: Babel.Node,
  parameters: readonly Babel.Node[],
  result: MaybeNode,
  recorder: FactRecorder,
  isOptional?: (parameter: Babel.Node) => boolean,
): Signature {
  recorder.enter("block", startOf(node), endOf(node));
  for (const name of genericsOf(node) ?? []) recorder.defineImplicit(name.replace("?", ""));
  const takes: MaybeReference[] = [];
  let others: MaybeReference = null;
  let required = 0;
  let rest: true | undefined;
  for (const wrapped of parameters) {
    const parameter = wrapped.type === "TSParameterProperty" ? wrapped.parameter : wrapped;
    if (parameter.type === "RestElement") {
      rest = true;
      others = parameterType(node, annotationOf(parameter), recorder);
    } else if (parameter.type !== "Identifier" || parameter.name !== "this") {
      const type = parameterType(node, annotationOf(parameter), recorder);
      const hasDefault = type && parameter.type === "AssignmentPattern" && wrapped !== parameters.at(-1);
      takes.push(hasDefault ? typed(OPERATORS.union, [type, typed("undefined")]) : type);
      if (!canBeLeftOut(parameter) && !isOptional?.(parameter)) required = takes.length;
    }
  }
  const returns = writtenType(result, recorder) ?? undefined;
  recorder.leave();
  return {
    required,
    positional: takes.length,
    rest,
    takes: others ? [...takes, others] : takes.some(Boolean) ? takes : undefined,
    returns,
  };
}

/** An argument for one of the function's own type parameters must at least meet that one's constraint. */
function parameterType(
  owner: Babel.Node,
  type: Babel.TSType | undefined,
  recorder: FactRecorder,
): MaybeReference {
  if (type?.type === "TSArrayType") return typed("Array", [parameterType(owner, type.elementType, recorder)]);
  const name = type?.type === "TSTypeReference" ? dottedName(type.typeName) : undefined;
  const generic = name === undefined ? undefined : typeParametersOf(owner)?.find((one) => one.name === name);
  if (!generic) return writtenType(type, recorder);
  const constraint = writtenType(generic.constraint, recorder);
  return constraint && typed(OPERATORS.bound, [constraint]);
}

/** Returns the type that is written on a parameter, a pattern or a property. */
export function annotationOf(node: Babel.Node): Babel.TSType | undefined {
  if (node.type === "AssignmentPattern") return annotationOf(node.left);
  const annotation = "typeAnnotation" in node ? node.typeAnnotation : undefined;
  return annotation?.type === "TSTypeAnnotation" ? annotation.typeAnnotation : undefined;
}

export function genericsOf(node: Babel.Node): string[] | undefined {
  return typeParametersOf(node)?.map((parameter) => parameter.name + (parameter.default ? "?" : ""));
}

function typeParametersOf(node: Babel.Node): Babel.TSTypeParameter[] | undefined {
  const list = "typeParameters" in node ? node.typeParameters : undefined;
  return list?.type === "TSTypeParameterDeclaration" ? list.params : undefined;
}

/** Reads `{ [key: string]: Value }` as the `Record` that it is. */
function dictionaryType(
  [only, other]: readonly Babel.TSTypeElement[],
  recorder: FactRecorder,
): MaybeReference {
  if (only?.type !== "TSIndexSignature" || other) return null;
  const value = writtenType(only.typeAnnotation, recorder);
  const isNumbered = annotationOf(only.parameters[0])?.type === "TSNumberKeyword";
  return value && typed("Record", [typed(isNumbered ? "number" : "string"), value]);
}

/** Returns what is sure of each element of a tuple, at whichever position it stands. */
function tupleElement({ elementTypes }: Babel.TSTupleType, recorder: FactRecorder): MaybeReference {
  const parts = elementTypes.map((part) =>
    part.type !== "TSNamedTupleMember"
      ? writtenType(part, recorder)
      : part.optional
        ? null
        : writtenType(part.elementType, recorder),
  );
  return parts.length > 0 && parts.every(Boolean) ? typed(OPERATORS.either, parts) : null;
}

function conditionalType(node: Babel.TSConditionalType, recorder: FactRecorder): MaybeReference {
  if (endOf(node) - startOf(node) > CONDITIONAL_CHARACTERS_MAX) return null;
  const { extendsType, trueType, falseType } = node;
  const pattern = recorder.lines.text.slice(startOf(extendsType), endOf(extendsType));
  recorder.enter("block", startOf(node), endOf(node));
  for (const [, name] of pattern.matchAll(/\binfer\s+([\w$]+)/g)) recorder.defineImplicit(name);
  const branches = [trueType, falseType].map((branch) => writtenType(branch, recorder));
  recorder.leave();
  return branches.every(Boolean) ? typed(OPERATORS.either, branches) : null;
}

function canBeLeftOut(parameter: Babel.Node): boolean {
  if (parameter.type === "AssignmentPattern" || ("optional" in parameter && parameter.optional)) return true;
  const type = annotationOf(parameter);
  return (type?.type === "TSUnionType" ? type.types : [type]).some((part) => part?.type === "TSVoidKeyword");
}

function inlineMember(member: Babel.TSTypeElement, recorder: FactRecorder): MaybeReference {
  if (member.type !== "TSPropertySignature" && member.type !== "TSMethodSignature") return null;
  const key = keyName(member.key, member.computed);
  if (key === undefined) return null;
  const type =
    member.type === "TSMethodSignature" && member.kind === "method"
      ? functionType(writtenSignature(member, member.parameters, member.typeAnnotation, recorder))
      : writtenType(member.typeAnnotation, recorder);
  return objectKey(key, type, member.optional);
}

/** Reads `{ [Key in Keys]: Value }` as the `Record` that it is. */
function mappedType(node: Babel.TSMappedType, recorder: FactRecorder): MaybeReference {
  const { constraint, name } = node.typeParameter;
  // A type that maps `keyof` keeps the optional members of its source optional.
  if (node.nameType || !constraint || constraint.type === "TSTypeOperator") return null;
  const keys = writtenType(constraint, recorder);
  recorder.enter("block", startOf(node), endOf(node));
  recorder.defineImplicit(name);
  const record = keys && typed("Record", [keys, writtenType(node.typeAnnotation, recorder)]);
  recorder.leave();
  return record && node.optional && node.optional !== "-" ? typed("Partial", [record]) : record;
}
