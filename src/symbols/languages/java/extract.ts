/** Reads the facts of a Java file. */
import type { FileFacts, StarImport } from "../../facts.ts";
import { erased, isMemberTraits, type JavaClassTraits, type JavaDeclaration, lastName } from "./model.ts";
import { readAnonymousClass, readDeclaration, readLocalClass } from "./syntax/classes.ts";
import type { OpenJavaClass } from "./syntax/members.ts";
import { readModifiers } from "./syntax/modifiers.ts";
import { type JavaInnerRules, JavaReader } from "./syntax/reader.ts";
import { readBlock, readSwitch } from "./syntax/statements.ts";

const RULES: JavaInnerRules = {
  block: readBlock,
  switch: readSwitch,
  anonymousClass: readAnonymousClass,
  localClass: readLocalClass,
};

/** Starts the `module` of a star import that is static, and of one that imports a whole module. */
export const STATIC_IMPORT = "static ";
export const MODULE_IMPORT = "module ";

const LOMBOK = /\blombok\.|@(Data|Getter|Setter|Builder|Slf4j|(All|No|Required)ArgsConstructor)\b/;
/** With these, the names of what Lombok adds cannot be told. */
const LOMBOK_AT_LARGE =
  /lombok\.experimental|@(Delegate|Accessors|UtilityClass)\b|\b(static(Name|Constructor)|build(er)?(Method|Class)Name)\s*=/;

interface JavaReading {
  readonly facts: FileFacts;
  readonly emptyDeclarations: JavaReader["emptyDeclarations"];
}

export function extractJava(text: string): FileFacts {
  return readJava(text, "all").facts;
}

export function readJava(text: string, wanted: "all" | "outline"): JavaReading {
  const reader = new JavaReader(text, RULES);
  const { tokens } = reader;
  const unit = readPackage(reader);
  const stars: StarImport[] = [];
  while (tokens.accept(";") || tokens.peek() === "import")
    if (tokens.accept("import")) readImport(reader, stars);
  // A compact source file has methods and fields outside any class.
  const top: OpenJavaClass = {
    is: "class",
    simpleName: "",
    hasBases: false,
    components: [],
    blanks: [],
    members: [],
  };
  if (!skipModule(reader)) while (!tokens.done) readDeclaration(reader, top);
  const generated = LOMBOK.test(text) ? (LOMBOK_AT_LARGE.test(text) ? "anything" : "usual") : undefined;
  const declarations = reader.declarations
    .map((declaration) => withPermits(declaration, reader.declarations))
    .map((declaration) => markGenerated(declaration, generated));
  // Lombok's extension methods make any call possible.
  const isJudged = top.members.length === 0 && !(generated && text.includes("@ExtensionMethod"));
  const facts = {
    declarations,
    stars,
    uses: wanted === "all" && isJudged ? reader.uses() : [],
    repeats: reader.repeats,
    names: reader.names,
    unit,
  };
  return { facts, emptyDeclarations: reader.emptyDeclarations };
}

/** A sealed type without `permits` permits its subtypes in the same file. */
function withPermits(declaration: JavaDeclaration, all: readonly JavaDeclaration[]): JavaDeclaration {
  const { name, traits } = declaration;
  if (!traits || isMemberTraits(traits) || traits.permits || !traits.modifiers.includes("sealed"))
    return declaration;
  const isSubtype = ({ traits: other }: JavaDeclaration): boolean =>
    !!other &&
    !isMemberTraits(other) &&
    other.bases.some((base) => `.${name}`.endsWith(`.${erased(base)}`) || erased(base).endsWith(`.${name}`));
  return {
    ...declaration,
    traits: { ...traits, permits: all.filter(isSubtype).map((one) => `#${one.name}`) },
  };
}

function markGenerated(
  declaration: JavaDeclaration,
  generated: JavaClassTraits["generated"],
): JavaDeclaration {
  const { name, traits } = declaration;
  if (!generated || !traits || isMemberTraits(traits)) return declaration;
  // Lombok completes a builder that is written in part.
  const isBuilder = traits.outer !== undefined && /Builder(Impl)?$/.test(name);
  return { ...declaration, traits: { ...traits, generated: isBuilder ? "anything" : generated } };
}

/** Returns the index after the annotations that stand here. */
function afterAnnotations({ tokens }: JavaReader): number {
  let { at } = tokens;
  while (tokens.texts[at] === "@" && tokens.kinds[at + 1] === "name") {
    for (at += 2; tokens.texts[at] === "."; ) at += 2;
    if (tokens.texts[at] === "(") at = tokens.after(at);
  }
  return at;
}

function readPackage(reader: JavaReader): string {
  const { tokens } = reader;
  if (tokens.texts[afterAnnotations(reader)] !== "package") return "";
  readModifiers(reader);
  tokens.next();
  const name = tokens.dottedName();
  tokens.expect(";");
  return name;
}

/** Passes over the declaration in `module-info.java`, and says whether there is one. */
function skipModule(reader: JavaReader): boolean {
  const { tokens } = reader;
  let at = afterAnnotations(reader);
  if (tokens.texts[at] === "open") at++;
  if (tokens.texts[at] !== "module" || tokens.kinds[at + 1] !== "name") return false;
  tokens.at = at + 1;
  tokens.dottedName();
  if (tokens.peek() !== "{" || tokens.after(tokens.at) < tokens.texts.length) tokens.fail();
  return true;
}

function readImport(reader: JavaReader, stars: StarImport[]): void {
  const { tokens } = reader;
  const { at } = tokens;
  const isStatic = tokens.accept("static");
  const isModule = tokens.peek() === "module" && tokens.isName(1) && tokens.accept("module");
  const name = tokens.dottedName();
  const isStar = tokens.accept(".");
  if (isStar) tokens.expect("*");
  tokens.expect(";");
  if (isStar || isModule) {
    const prefix = isStatic ? STATIC_IMPORT : isModule ? MODULE_IMPORT : "";
    stars.push({ module: prefix + name, line: tokens.lineOf(at), only: "inside" });
    if (isStar) reader.use(name, at, { is: "import", name, member: "*" });
    return;
  }
  const simpleName = lastName(name);
  const alias = isStatic
    ? { module: name.slice(0, -simpleName.length - 1), name: simpleName }
    : { module: name, name: "" };
  // The same import may stand twice, but two types may not be imported under one name.
  if (!isStatic && !reader.isClaimed(`import ${name}`)) {
    reader.claim(`import ${name}`, name, at);
    reader.claim(`class ${simpleName}`, simpleName, at);
  }
  reader.declarations.push({ ...reader.describe(simpleName, at, at), only: "inside", alias });
  reader.use(name, at, { is: "import", name: alias.module, member: alias.name || undefined });
}
