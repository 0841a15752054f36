/** Files, classes, members and types, as a lookup sees them. */
import { getOrInsert } from "../../../../util/collections.ts";
import type { FileFacts, StarImport } from "../../../facts.ts";
import { joinNames, MEMBER_SEPARATOR } from "../../../reference.ts";
import type { Hop } from "../../../resolution.ts";
import {
  isMemberTraits,
  type JavaClassTraits,
  type JavaDeclaration,
  type JavaMemberTraits,
} from "../model.ts";

export interface JavaClass {
  /** The name of its declaration, such as `Outer.Inner`. */
  readonly name: string;
  /** The name with the package before it. */
  readonly qualified: string;
  readonly traits: JavaClassTraits;
  /** A class of the JDK has no file, and its members have no lines. */
  readonly file?: JavaFile;
  readonly line: number;
  readonly members: ReadonlyMap<string, readonly JavaMember[]>;
  readonly constants?: JavaDeclaration["variants"];
}

export interface JavaMember extends JavaMemberTraits {
  readonly owner: JavaClass;
  readonly name: string;
  readonly line: number;
}

/**
 * A type whose names have been looked up. Where a type is `undefined`, it is not known. `name` is a primitive, `[]`
 * for an array of its one argument, `null`, `lambda`, or a class's qualified name. A class whose package cannot be
 * told has its simple name.
 */
export interface JavaType {
  readonly name: string;
  readonly args: readonly (JavaType | undefined)[];
  /** It is unset for a class of a library, whose members are not known. */
  readonly declared?: JavaClass;
  /** Set when the type is some subtype, or some supertype, of this one. */
  readonly bound?: "upper" | "lower";
  /** How many parameters a lambda has, or a method reference may have. */
  readonly counts?: readonly number[];
}

/** The type of what a library returns. Nothing is known of it, except that it is not the repository's own. */
export const FROM_LIBRARY: JavaType = { name: "?", args: [] };

/** Where a name is written: in a file, and there in a class or outside any. */
export interface JavaScope {
  readonly file?: JavaFile;
  readonly owner?: JavaClass;
}

/** Something outside the repository that may supply a name. `text` is how the file at `path` brings it in. */
export interface JavaDoubt {
  readonly path: string;
  readonly text: string;
}

/** The declarations of one file. */
export class JavaFile {
  readonly package: string;
  readonly stars: readonly StarImport[];
  readonly classes = new Map<string, JavaClass>();
  readonly imports = new Map<string, JavaDeclaration[]>();

  constructor(
    readonly path: string,
    facts: FileFacts,
  ) {
    this.package = facts.unit ?? "";
    this.stars = facts.stars;
    const declarations = facts.declarations as readonly JavaDeclaration[];
    const members = new Map<string, Map<string, JavaMember[]>>();
    for (const declaration of declarations) {
      const { name, line, traits, variants: constants } = declaration;
      if (!traits) getOrInsert(this.imports, name, () => []).push(declaration);
      else if (!isMemberTraits(traits) && !this.classes.has(name)) {
        const own = getOrInsert(members, name, () => new Map());
        const qualified = joinNames(this.package, name);
        this.classes.set(name, { name, qualified, traits, file: this, line, members: own, constants });
      }
    }
    for (const { name: full, line, traits } of declarations) {
      if (!traits || !isMemberTraits(traits)) continue;
      const [ownerName, name] = full.split(MEMBER_SEPARATOR);
      const [owner, own] = [this.classes.get(ownerName), members.get(ownerName)];
      if (owner && own) getOrInsert(own, name, () => []).push({ ...traits, owner, name, line });
    }
  }
}

export function typeOfClass(declared: JavaClass, args: JavaType["args"] = []): JavaType {
  return { name: declared.qualified, args, declared };
}

export function outerOf({ file, traits }: JavaClass): JavaClass | undefined {
  return traits.outer === undefined ? undefined : file?.classes.get(traits.outer);
}

/** Returns a class and those around it, from the inside out. */
export function enclosing(owner: JavaClass | undefined): JavaClass[] {
  return owner ? [owner, ...enclosing(outerOf(owner))] : [];
}

export function has(thing: JavaClass | JavaMemberTraits, modifier: string): boolean {
  return ("traits" in thing ? thing.traits : thing).modifiers.includes(modifier);
}

export function constructorsOf({ members }: JavaClass): JavaMember[] {
  return [...members.values()].flat().filter(({ is }) => is === "constructor");
}

export function isInterface({ traits }: JavaClass): boolean {
  return traits.is === "interface" || traits.is === "annotation";
}

/** Returns the hop to a class or a member, unless it belongs to the JDK. */
export function hopsTo(thing: JavaClass | JavaMember): Hop[] {
  const [{ file }, name] =
    "owner" in thing ? [thing.owner, thing.owner.name + MEMBER_SEPARATOR + thing.name] : [thing, thing.name];
  const space = "owner" in thing ? thing.is : undefined;
  return file ? [{ path: file.path, name, line: thing.line, view: "inside", space }] : [];
}
