/** Finds what a file adds to another module with `declare module`, to the global names, or to the platform's types. The judge sees none of that. */
import type * as Babel from "@babel/types";
import { lastMember, MEMBER_SEPARATOR } from "../../reference.ts";
import { checkTokenCount } from "../../source-text.ts";
import { lackingName, type UseVerdict } from "../../verdict.ts";
import type { ContentReader, Resolver } from "../language.ts";
import { wordSet } from "../word-set.ts";
import { globalStatements } from "./own-globals.ts";
import { type JavaScriptDialect, parseProgram } from "./parse.ts";
import { declaredBy, keyName } from "./syntax.ts";

/** `name` is that of a declaration, or `Type:member`. Without a `module`, it is global. */
interface Augmentation {
  readonly module?: string;
  readonly name: string;
}

/** The platform's types whose members the judge takes itself to know. */
const KNOWN_TYPES = wordSet(`
  Array Boolean CallableFunction Error Function Map NewableFunction Number Object Promise ReadonlyArray ReadonlyMap
  ReadonlySet Set String
`);

/** Whether the file at `path` adds the name or the member that a use was found to lack. */
export function addsLackingName(
  resolver: Resolver,
  path: string,
  dialect: JavaScriptDialect,
  verdict: UseVerdict,
): boolean {
  const { files } = resolver;
  const missing = lackingName(verdict);
  const word = missing && (lastMember(missing) ?? missing);
  if (!word || !files.mentions(path, word)) return false;
  if (dialect !== "dts" && !["declare global", "declare module"].some((text) => files.mentions(path, text)))
    return false;
  const isMeant = ({ module, name }: Augmentation): boolean => {
    const [owner, member] = name.split(MEMBER_SEPARATOR);
    if (module === undefined)
      return member === undefined
        ? name === missing && verdict.hops.length === 0
        : member === word && KNOWN_TYPES.has(owner);
    const isOnTheWay =
      name === missing || (member === word && verdict.hops.some((hop) => hop.name === owner));
    return isOnTheWay && ["module", "opaque"].includes(resolver.destination(path, module).is);
  };
  return !!files.read(path, readerFor(dialect))?.some(isMeant);
}

function readerFor(dialect: JavaScriptDialect): ContentReader<Augmentation[]> {
  return {
    id: `${dialect} augmentations`,
    read(text) {
      checkTokenCount(text);
      const program = parseProgram(text, dialect);
      const global = globalStatements(program).flatMap(namesOf);
      return [...global.map((name) => ({ name })), ...program.body.flatMap(addedToModule)];
    },
  };
}

function addedToModule(node: Babel.Statement): Augmentation[] {
  if (node.type !== "TSModuleDeclaration" || node.id.type !== "StringLiteral") return [];
  const module = node.id.value;
  const statements = node.body?.type === "TSModuleBlock" ? node.body.body : [];
  return statements.flatMap(namesOf).map((name) => ({ module, name }));
}

function namesOf(statement: Babel.Statement): string[] {
  const node = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
  const names = declaredBy(node).map(({ name }) => name);
  const members = node?.type === "TSInterfaceDeclaration" ? node.body.body : [];
  const keys = members.flatMap((member) => ("key" in member && keyName(member.key, member.computed)) || []);
  return [...names, ...keys.map((key) => names[0] + MEMBER_SEPARATOR + key)];
}
