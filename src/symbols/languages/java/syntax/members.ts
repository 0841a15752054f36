/** Reads the fields, methods and constructors of a class. */
import { MEMBER_SEPARATOR } from "../../../reference.ts";
import {
  erased,
  type JavaClassTraits,
  type JavaMemberTraits,
  type JavaTypeText,
  lastName,
  UNKNOWN_TYPE,
} from "../model.ts";
import { readValueOf, useConstructor } from "./expressions.ts";
import { readElementValue, readModifiers } from "./modifiers.ts";
import type { JavaReader } from "./reader.ts";
import { readBlock } from "./statements.ts";
import {
  readDimensions,
  readParameterType,
  readType,
  readTypeAnnotations,
  readTypeParameters,
  readTypes,
} from "./types.ts";

export interface JavaParameter {
  /** The index of its name's token. */
  readonly at: number;
  readonly type: JavaTypeText;
  readonly hasDots: boolean;
}

/** A class whose body is being read. */
export interface OpenJavaClass {
  readonly is: JavaClassTraits["is"];
  readonly simpleName: string;
  readonly hasBases: boolean;
  readonly components: readonly JavaParameter[];
  /** The final fields without a value. It holds "" if an initializer may assign them. */
  readonly blanks: string[];
  readonly members: { readonly name: string; readonly traits: JavaMemberTraits }[];
}

/** Records a member whose name is the token at `at`, and whose text runs from the token `first` to here. */
export function declareMember(
  reader: JavaReader,
  owner: OpenJavaClass,
  name: string,
  [first, at]: readonly [number, number],
  traits: JavaMemberTraits,
): void {
  const full = reader.where.owner + MEMBER_SEPARATOR + name;
  owner.members.push({ name, traits });
  reader.declarations.push({ ...reader.describe(full, at, first), only: "inside", space: traits.is, traits });
}

export function claimMember(reader: JavaReader, name: string, at: number, erasure = ""): void {
  reader.claim(name + erasure, reader.where.owner + MEMBER_SEPARATOR + name, at);
}

export function readParameters(reader: JavaReader): JavaParameter[] {
  const { tokens } = reader;
  const readParameter = (): JavaParameter[] => {
    readModifiers(reader);
    const { type, hasDots } = readParameterType(reader);
    const { at } = tokens;
    if (tokens.accept("this")) return [];
    tokens.name();
    if (!tokens.accept(".")) return [{ at, type: type + readDimensions(reader), hasDots }];
    tokens.expect("this");
    return [];
  };
  return tokens.parenthesized(readParameter).flat();
}

/** Reads a member that is no class. Its modifiers, which start at the token `first`, have been read. */
export function readMember(reader: JavaReader, owner: OpenJavaClass, written: string[], first: number): void {
  const { tokens } = reader;
  const isStatic = written.includes("static");
  const handlers = { types: written.includes("sneaky") ? [UNKNOWN_TYPE] : [] };
  const read = (): void => {
    if (tokens.peek() === "{") {
      // What an initializer may throw depends on the constructors.
      if (!isStatic) {
        handlers.types.push(UNKNOWN_TYPE);
        owner.blanks.push("");
      }
      readBlock(reader);
      return;
    }
    const parameters = readTypeParameters(reader, "^") ?? [];
    readTypeAnnotations(reader);
    const isConstructor = tokens.peek() === owner.simpleName && /^[({]$/.test(tokens.peek(1));
    const type = isConstructor ? undefined : readType(reader);
    if (type !== undefined && tokens.peek(1) !== "(") readFields(reader, owner, written, first, type);
    else readMethod(reader, owner, written, first, type, new Map(parameters));
  };
  reader.inScope(read, { member: "", isStatic, result: null, handlers });
}

function readFields(
  reader: JavaReader,
  owner: OpenJavaClass,
  written: string[],
  first: number,
  base: JavaTypeText,
): void {
  const { tokens } = reader;
  const modifiers = isInterface(owner) ? ["final", "public", "static"] : written;
  const isStatic = modifiers.includes("static");
  do {
    const { at } = tokens;
    const name = tokens.name();
    const type = base + readDimensions(reader);
    const hasValue = tokens.accept("=");
    const surroundings = { member: name, isStatic, handlers: { types: isStatic ? [] : [UNKNOWN_TYPE] } };
    if (hasValue) reader.inScope(() => readValueOf(reader, at, type), surroundings);
    else if (!isStatic && modifiers.includes("final")) owner.blanks.push(name);
    claimMember(reader, name, at);
    declareMember(reader, owner, name, [first, at], { is: "field", modifiers, type });
  } while (tokens.accept(","));
  tokens.expect(";");
}

/** `result` is unset for a constructor. `bounds` are those of the method's type parameters. */
function readMethod(
  reader: JavaReader,
  owner: OpenJavaClass,
  written: readonly string[],
  first: number,
  result: JavaTypeText | undefined,
  bounds: ReadonlyMap<string, JavaTypeText>,
): void {
  const { tokens } = reader;
  const { at } = tokens;
  const name = tokens.name();
  const isCompact = owner.is === "record" && tokens.peek() === "{";
  const parameters = isCompact ? owner.components : readParameters(reader);
  const type = (result ?? "void") + readDimensions(reader);
  const throws = tokens.accept("throws") ? readTypes(reader) : undefined;
  reader.where = { ...reader.where, member: name, result: type };
  reader.where.handlers.types.push(...(throws ?? []));
  for (const parameter of parameters) {
    const bound = parameter.type[0] === "^" && bounds.get(parameter.type.slice(1));
    reader.defineLocal(parameter.at, bound ? `+${bound}` : parameter.type);
  }
  const modifiers = new Set(written);
  if (tokens.accept("default")) {
    readElementValue(reader);
    modifiers.add("default");
  } else if (isInterface(owner) && tokens.peek() === ";") modifiers.add("abstract");
  if (isInterface(owner) && !modifiers.has("private")) modifiers.add("public");
  if (parameters.at(-1)?.hasDots) modifiers.add("varargs");
  if (result === undefined && !isCompact) useConstructorBody(reader, owner, at);
  if (!tokens.accept(";")) readBlock(reader);

  const takes = parameters.map((parameter) => parameter.type);
  const is = result === undefined ? "constructor" : "method";
  const traits: JavaMemberTraits = { is, modifiers: [...modifiers].sort(), type, takes, throws };
  // A type parameter is erased to its bound, so two methods may differ in nothing else.
  const erasure = takes.map((taken) => erased(taken).replace(/^\^(\w+)/, (_, own) => `^${bounds.get(own)}`));
  claimMember(reader, name, at, `${result === undefined ? " new" : ""}(${erasure})`);
  declareMember(reader, owner, name, [first, at], traits);
  const mayOverride = owner.hasBases || modifiers.has("override");
  if (is === "method" && mayOverride && !modifiers.has("static"))
    reader.use(name, at, { is: "override", name, method: traits });
}

/** Records what the constructor's body that starts here assigns, and the call of `super()` that it may imply. */
function useConstructorBody(reader: JavaReader, owner: OpenJavaClass, at: number): void {
  const { tokens } = reader;
  const body = tokens.texts.slice(tokens.at, tokens.after(tokens.at));
  const before = (mark: string): string[] => body.filter((_, index) => body[index + 1] === mark);
  const called = before("(");
  if (called.includes("this")) return;
  if (owner.is === "class" && owner.hasBases && !called.includes("super"))
    useConstructor(reader, at, undefined, [], true);
  // A constructor that always throws need not assign anything.
  const mayEndInThrow = body.lastIndexOf("throw") > body.lastIndexOf(";", -3) && body.at(-2) === ";";
  if (!mayEndInThrow && !(body.includes("throw") && before("=").length === 0))
    reader.use("this", at, { is: "constructor", assigns: [...new Set(before("="))] });
}

export function isInterface({ is }: Pick<OpenJavaClass, "is">): boolean {
  return is === "interface" || is === "annotation";
}

/** Declares the members that the language adds to a class. Its name is the token at `at`. */
export function declareImpliedMembers(reader: JavaReader, owner: OpenJavaClass, at: number): void {
  const { is, simpleName, components, members } = owner;
  const declare = (name: string, place: number, traits: JavaMemberTraits): void => {
    const full = reader.where.owner + MEMBER_SEPARATOR + name;
    reader.declarations.push({
      name: full,
      line: reader.tokens.lineOf(place),
      digest: 0,
      only: "inside",
      space: traits.is,
      traits,
    });
  };
  const takes = components.map(({ type }) => type);
  const simple = (types: readonly JavaTypeText[] = []): string =>
    types.map((type) => lastName(erased(type))).join();
  const constructors = members.filter(({ traits }) => traits.is === "constructor");
  const hasConstructor = constructors.some(
    ({ traits }) => is !== "record" || simple(traits.takes) === simple(takes),
  );
  if (!hasConstructor && simpleName && !isInterface(owner)) {
    const modifiers = components.at(-1)?.hasDots ? ["public", "varargs"] : ["public"];
    declare(simpleName, at, { is: "constructor", modifiers, type: "void", takes });
    if (is === "class" && owner.hasBases) useConstructor(reader, at, undefined, [], true);
  }
  for (const { at: place, type } of components) {
    const name = reader.tokens.texts[place];
    claimMember(reader, name, place);
    declare(name, place, { is: "field", modifiers: ["final", "private"], type });
    if (!reader.isClaimed(`${name}()`))
      declare(name, place, { is: "method", modifiers: ["public"], type, takes: [] });
  }
  if (is !== "enum") return;
  const [modifiers, self] = [["public", "static"], `#${reader.where.owner}`];
  declare("values", at, { is: "method", modifiers, type: `${self}[]`, takes: [] });
  declare("valueOf", at, { is: "method", modifiers, type: self, takes: ["java.lang.String"] });
}
