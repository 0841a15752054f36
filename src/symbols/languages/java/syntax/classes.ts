/** Reads classes, interfaces, enums, records and annotation types, with local and anonymous ones. */
import { hashText } from "../../../../util/hash.ts";
import { joinNames } from "../../../reference.ts";
import { erased, type JavaClassTraits, type JavaDeclaration, type JavaTypeText, lastName } from "../model.ts";
import { readArguments, useConstructor } from "./expressions.ts";
import {
  claimMember,
  declareImpliedMembers,
  declareMember,
  isInterface,
  type OpenJavaClass,
  readMember,
  readParameters,
} from "./members.ts";
import { readModifiers } from "./modifiers.ts";
import type { JavaReader } from "./reader.ts";
import type { JavaTokens } from "./tokens.ts";
import { readTypeParameters, readTypes } from "./types.ts";

const IMPLIED_BASES: Partial<Record<JavaClassTraits["is"], string>> = {
  enum: "java.lang.Enum",
  record: "java.lang.Record",
  annotation: "java.lang.annotation.Annotation",
};

function kindOfClass(tokens: JavaTokens): JavaClassTraits["is"] | undefined {
  const first = tokens.peek();
  if (first === "class" || first === "interface" || first === "enum") return first;
  if (first === "@") return "annotation";
  return first === "record" && tokens.isName(1) && /^[(<]$/.test(tokens.peek(2)) ? first : undefined;
}

/** Reads one member of a class, or one declaration at the top of a file. */
export function readDeclaration(reader: JavaReader, owner: OpenJavaClass): void {
  const { tokens } = reader;
  if (tokens.accept(";")) return;
  const first = tokens.at;
  const modifiers = readModifiers(reader);
  const is = kindOfClass(tokens);
  if (!is) readMember(reader, owner, modifiers, first);
  else readClass(reader, is, isInterface(owner) ? [...modifiers, "public", "static"] : modifiers, false);
}

export function readLocalClass(reader: JavaReader, modifiers: string[]): boolean {
  const is = kindOfClass(reader.tokens);
  if (is) readClass(reader, is, reader.where.isStatic ? [...modifiers, "static"] : modifiers, true);
  return is !== undefined;
}

/** Returns a name for a local or anonymous class that stays the same while other methods change. */
function nameInBody(reader: JavaReader, simpleName: string, at: number): string {
  const stem = `${reader.where.member || "static"}.${simpleName}`;
  let name = stem;
  for (let count = 2; reader.isClaimed(name); count++) name = `${stem}$${count}`;
  reader.claim(name, name, at);
  return joinNames(reader.where.owner, name);
}

function readClass(reader: JavaReader, is: JavaClassTraits["is"], written: string[], isLocal: boolean): void {
  const { tokens } = reader;
  const first = tokens.at;
  tokens.at += is === "annotation" ? 2 : 1;
  const { at } = tokens;
  const simpleName = tokens.name();
  const outer = reader.where.owner;
  const name = isLocal ? nameInBody(reader, simpleName, at) : joinNames(outer, simpleName);
  if (isLocal) reader.defineType(simpleName, `#${name}`);
  else reader.claim(`class ${simpleName}`, name, at);
  const modifiers = new Set(written);
  if (is !== "class") modifiers.add("static");
  if (is === "record") modifiers.add("final");
  reader.inScope(() => {
    // The head is outside the class, except that type parameters and components may name the class's members.
    const parameters = reader.inOwner(name, () => readTypeParameters(reader, "'"));
    const components = is === "record" ? reader.inOwner(name, () => readParameters(reader)) : [];
    const [extended, implemented, permits] = ["extends", "implements", "permits"].map((keyword) =>
      tokens.accept(keyword) ? readTypes(reader) : undefined,
    );
    const superclass = is === "class" && !extended && implemented ? "java.lang.Object" : IMPLIED_BASES[is];
    const bases = [superclass ?? [], extended ?? [], implemented ?? []].flat();
    const head = reader.describe(name, at, first);
    const open = {
      is,
      simpleName,
      hasBases: !!(extended ?? implemented),
      components,
      blanks: [],
      members: [],
    };
    readBody(reader, open, head, at, {
      is,
      modifiers: [...modifiers].sort(),
      parameters,
      bases,
      permits,
      outer: outer || undefined,
      components: is === "record" ? components.length : undefined,
    });
  });
}

export function readAnonymousClass(reader: JavaReader, base: JavaTypeText, at: number): string {
  const { owner, isStatic } = reader.where;
  const name = nameInBody(reader, `$${lastName(erased(base)).replace(/\W/g, "")}`, at);
  const open: OpenJavaClass = {
    is: "class",
    simpleName: "",
    hasBases: true,
    components: [],
    blanks: [],
    members: [],
  };
  const modifiers = isStatic ? ["anonymous", "static"] : ["anonymous"];
  readBody(reader, open, reader.describe(name, at, at), at, {
    is: "class",
    modifiers,
    bases: [base],
    outer: owner,
  });
  return name;
}

function readBody(
  reader: JavaReader,
  open: OpenJavaClass,
  head: JavaDeclaration,
  at: number,
  traits: JavaClassTraits,
): void {
  const { tokens } = reader;
  const place = hashText(head.name, 0, head.name.length, head.digest);
  const read = (): void => {
    tokens.expect("{");
    const variants = open.is === "enum" ? readConstants(reader, open) : undefined;
    while (!tokens.accept("}")) {
      if (tokens.peek() === ";") reader.emptyDeclarations.push(place);
      readDeclaration(reader, open);
    }
    declareImpliedMembers(reader, open, at);
    const methods = open.members.filter((member) => member.traits.is === "method");
    const abstracts = methods.filter((member) => member.traits.modifiers.includes("abstract"));
    if (open.hasBases) reader.use(head.name, at, { is: "class", methods: digestOf(methods) });
    reader.declarations.push({
      ...head,
      only: traits.outer ? "inside" : undefined,
      variants,
      traits: {
        ...traits,
        abstracts: abstracts.length > 0 ? digestOf(abstracts) : undefined,
        blanks: open.blanks.length > 0 && !open.blanks.includes("") ? open.blanks : undefined,
      },
    });
  };
  reader.inScope(read, { owner: head.name, member: "", isStatic: false, handlers: { types: [] } });
}

export function digestOf(methods: OpenJavaClass["members"]): number {
  return hashText(
    methods
      .map(({ name, traits }) => `${name} ${traits.takes}`)
      .sort()
      .join(),
  );
}

function readConstants(reader: JavaReader, open: OpenJavaClass): [string, number][] {
  const { tokens } = reader;
  const type = `#${reader.where.owner}`;
  const constants: [string, number][] = [];
  tokens.accept(",");
  while (tokens.peek() !== "}" && !tokens.accept(";")) {
    const first = tokens.at;
    readModifiers(reader);
    const { at } = tokens;
    const name = tokens.name();
    const read = (): void => {
      useConstructor(reader, at, type, tokens.peek() === "(" ? readArguments(reader) : [], true);
      if (tokens.peek() === "{") readAnonymousClass(reader, type, at);
    };
    reader.inScope(read, { member: name, isStatic: true });
    claimMember(reader, name, at);
    declareMember(reader, open, name, [first, at], {
      is: "field",
      modifiers: ["final", "public", "static"],
      type,
    });
    constants.push([name, tokens.lineOf(at)]);
    if (tokens.peek() !== "}" && tokens.peek() !== ";") tokens.expect(",");
  }
  return constants;
}
