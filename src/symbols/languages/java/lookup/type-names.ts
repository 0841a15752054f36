/** Looks up the name of a type: in the classes around it and their supertypes, in imports, and in packages. */
import { getOrInsert } from "../../../../util/collections.ts";
import { firstName } from "../../../reference.ts";
import type { Hop } from "../../../resolution.ts";
import { ANY_SCOPE } from "../../language.ts";
import { MODULE_IMPORT, STATIC_IMPORT } from "../extract.ts";
import { erased, lastName, OBJECT } from "../model.ts";
import {
  enclosing,
  has,
  hopsTo,
  isInterface,
  type JavaClass,
  type JavaDoubt,
  type JavaFile,
  type JavaScope,
  type JavaType,
  outerOf,
  typeOfClass,
} from "./classes.ts";
import { isInJdk, jdkClass, jdkClassCalled, jdkPackageHas } from "./jdk.ts";
import type { JavaProgram } from "./program.ts";

/** The result of looking up a type's name. */
export interface JavaTypeName {
  /** It is unset when nothing is known. A type that is `missing` is taken for a library's. */
  readonly type?: JavaType;
  /** The import and the classes that the lookup went through. */
  readonly hops: readonly Hop[];
  /** Set when the repository lacks the name: in the scope, in the class `owner`, or in the package `package`. */
  readonly missing?: { readonly name: string; readonly owner?: JavaClass; readonly package?: string };
  readonly doubts?: readonly JavaDoubt[];
}

/** A class with all its supertypes. */
export interface JavaLineage {
  /** The class itself comes first, and superclasses come before interfaces. */
  readonly classes: readonly JavaClass[];
  /** The supertypes that libraries declare. `isClass` is set unless one is sure to be an interface. */
  readonly outside: readonly (JavaDoubt & { readonly name: string; readonly isClass: boolean })[];
  /** Set when a supertype cannot be read, or may be generated. */
  readonly isBlind: boolean;
}

const UNKNOWN: JavaTypeName = { hops: [] };

export class JavaTypeNames {
  readonly #names = new Map<JavaClass | JavaFile, Map<string, JavaTypeName>>();
  readonly #lineages = new Map<JavaClass, JavaLineage>();
  /** The classes whose supertypes are being looked up. Broken source may have a cycle of them. */
  readonly #open = new Set<JavaClass>();

  constructor(readonly program: JavaProgram) {}

  /** Looks up a name as it is written, with or without dots. */
  find({ file, owner }: JavaScope, name: string): JavaTypeName {
    if (!file) return found(jdkClassCalled(name) ?? jdkClass(name));
    if (name[0] === "#") return found(file.classes.get(name.slice(1)));
    this.program.files.onLookup?.(ANY_SCOPE, firstName(name));
    const known = getOrInsert(this.#names, owner ?? file, () => new Map<string, JavaTypeName>());
    const result = known.get(name) ?? this.#findAnew(file, owner, name);
    // While supertypes are being looked up, an inherited name may not be seen yet.
    if (this.#open.size === 0 || !owner) known.set(name, result);
    return result;
  }

  /** Looks up a name that starts with its package. */
  qualified(from: JavaFile, name: string): JavaTypeName {
    const parts = name.split(".");
    for (let index = parts.length - 1; index > 0; index--) {
      const top = this.program.inOwnFile(parts.slice(0, index).join("."), parts[index], from);
      if (top !== undefined) return this.#members(found(top), parts.slice(index + 1));
    }
    const described = jdkClass(name);
    if (described) return found(described);
    const type = { name, args: [] };
    if (isInJdk(name)) return { type, hops: [] };
    const capital = parts.findIndex((part) => /^\p{Lu}/u.test(part));
    const index = capital > 0 ? capital : parts.length - 1;
    const packageName = parts.slice(0, index).join(".");
    const top = this.program.inOtherFile(packageName, parts[index], from);
    if (top !== undefined) return this.#members(found(top), parts.slice(index + 1));
    return { type, hops: [], missing: { name: parts[index], package: packageName } };
  }

  /** Looks up a class that `owner` declares or inherits. */
  member(owner: JavaClass, name: string): JavaTypeName {
    const own = owner.file?.classes.get(`${owner.name}.${name}`);
    if (own) return found(own);
    const { classes, outside, isBlind } = this.lineage(owner);
    for (const { file, name: base, qualified, members } of classes) {
      const inherited = file ? file.classes.get(`${base}.${name}`) : jdkClass(`${qualified}.${name}`);
      if (inherited && !has(inherited, "private")) return found(inherited);
      if (!file && /^[A-Z][a-z]/.test(name) && members.has(name))
        return { type: { name: `${qualified}.${name}`, args: [] }, hops: [] };
    }
    const isGenerated = classes.some(
      ({ traits }) => traits.generated && /Builder(Impl)?$|^Fields$/.test(name),
    );
    const missing = { name, owner };
    return { hops: [], missing, doubts: isBlind || isGenerated ? [...outside, BLIND] : outside };
  }

  lineage(declared: JavaClass): JavaLineage {
    const known = this.#lineages.get(declared);
    if (known) return known;
    if (this.#open.has(declared)) return { classes: [declared], outside: [], isBlind: true };
    this.#open.add(declared);
    try {
      const lineage = this.#trace(declared);
      this.#lineages.set(declared, lineage);
      return lineage;
    } finally {
      this.#open.delete(declared);
    }
  }

  /** Looks up the name of one of a class's bases. */
  base(declared: JavaClass, written: string): JavaTypeName {
    return this.find({ file: declared.file, owner: outerOf(declared) }, erased(written));
  }

  #trace(declared: JavaClass): JavaLineage {
    const classes = new Set([declared]);
    const outside: JavaLineage["outside"][number][] = [];
    let isBlind = false;
    for (const [index, written] of declared.traits.bases.entries()) {
      const { type, missing } = this.base(declared, written);
      const inherited = type?.declared && this.lineage(type.declared);
      for (const base of inherited?.classes ?? []) classes.add(base);
      outside.push(...(inherited?.outside ?? []));
      isBlind ||= !type || !!inherited?.isBlind || (!!missing && this.#mayBeGenerated(declared, type));
      if (!type || inherited || !declared.file) continue;
      const isClass = index === 0 && !isInterface(declared);
      outside.push({ path: declared.file.path, text: lastName(type.name), name: type.name, isClass });
    }
    const object = jdkClass(OBJECT);
    const sorted = [...classes].filter((base) => base !== object);
    return { classes: object ? [...sorted, object] : sorted, outside, isBlind };
  }

  /** A class that is missing from the repository's own packages is made by the build, or by another language. */
  #mayBeGenerated({ qualified, file }: JavaClass, { name }: JavaType): boolean {
    return name.includes(".") ? sharesOwner(name, qualified) : file?.stars.length === 0;
  }

  #findAnew(file: JavaFile, owner: JavaClass | undefined, name: string): JavaTypeName {
    const [first, ...rest] = name.split(".");
    if (rest.length === 0) return this.#simple(file, owner, name);
    const head = /^(java|com|org)$/.test(first) ? undefined : this.find({ file, owner }, first);
    const isPackage = !head || ((!head.type || head.missing) && /^\p{Ll}/u.test(first));
    return isPackage ? this.qualified(file, name) : this.#members(head, rest);
  }

  #members(start: JavaTypeName, names: readonly string[]): JavaTypeName {
    let result = start;
    for (const name of names) {
      const { type, hops } = result;
      if (!type) break;
      const next = type.declared ? this.member(type.declared, name) : undefined;
      result = next
        ? { ...next, hops: [...hops, ...next.hops] }
        : {
            ...result,
            type: type.name.includes(".") ? outsideType(`${type.name}.${name}`) : { name, args: [] },
          };
    }
    return result;
  }

  #simple(file: JavaFile, owner: JavaClass | undefined, name: string): JavaTypeName {
    const doubts: JavaDoubt[] = [];
    for (const around of enclosing(owner)) {
      const member = this.member(around, name);
      if (!member.missing) return member;
      doubts.push(...(member.doubts ?? []));
    }
    const atTop = owner ? this.find({ file }, name) : this.#inFile(file, name);
    const isSettled = !atTop.missing || atTop.missing.package !== undefined || atTop.missing.owner;
    return isSettled ? atTop : { ...atTop, doubts: [...doubts, ...(atTop.doubts ?? [])] };
  }

  #inFile(file: JavaFile, name: string): JavaTypeName {
    const { program } = this;
    const own = file.classes.get(name);
    if (own) return found(own);
    for (const { alias, line } of file.imports.get(name) ?? []) {
      const imported = this.#members(this.qualified(file, alias?.module ?? ""), alias?.name ? [name] : []);
      // A static import may be of a field or a method.
      if (alias?.name && imported.missing?.owner) continue;
      return { ...imported, hops: [{ path: file.path, name, line, view: "inside" }, ...imported.hops] };
    }
    const neighbour = program.inOwnFile(file.package, name, file);
    if (neighbour !== undefined) return found(neighbour);
    const starred = this.#throughStars(file, name);
    if (!starred.missing) return starred;
    if (jdkPackageHas("java.lang", name)) return this.qualified(file, `java.lang.${name}`);
    const elsewhere = /^\p{Ll}/u.test(name) ? undefined : program.inOtherFile(file.package, name, file);
    return elsewhere === undefined ? starred : found(elsewhere);
  }

  #throughStars(file: JavaFile, name: string): JavaTypeName {
    const doubts: JavaDoubt[] = [];
    const hops: Hop[] = [];
    let inherited: JavaTypeName | undefined;
    for (const { module, line } of file.stars) {
      const hop: Hop = { path: file.path, name, line, view: "inside", star: module };
      const inStar = this.#inStar(file, module, name);
      if (!inStar.missing) {
        const imported = { ...inStar, hops: [hop, ...inStar.hops] };
        // Without `static`, javac imports no class that the container only inherits, although other compilers do.
        const isInherited = !!inStar.type?.declared && inStar.type.name !== `${module}.${name}`;
        if (!isInherited || module.startsWith(STATIC_IMPORT)) return imported;
        inherited ??= imported;
        continue;
      }
      doubts.push(...(inStar.doubts ?? []));
      if (inStar.doubts?.length) hops.push(hop);
    }
    return inherited ?? { type: { name, args: [] }, hops, missing: { name }, doubts };
  }

  #inStar(file: JavaFile, module: string, name: string): JavaTypeName {
    const absent = { hops: [], missing: { name } };
    if (module.startsWith(MODULE_IMPORT)) return { ...absent, doubts: [BLIND] };
    const container = module.replace(STATIC_IMPORT, "");
    const top = this.program.inOwnFile(container, name, file);
    if (top === null || (top && has(top, "public"))) return found(top);
    const inJdk = jdkPackageHas(container, name);
    if (inJdk !== undefined) return inJdk ? this.qualified(file, `${container}.${name}`) : absent;
    if (this.program.filesOf(container, file).length > 0)
      return this.program.inOtherFile(container, name, file) === null ? UNKNOWN : absent;
    const owner = this.qualified(file, container).type?.declared;
    const member = owner && this.member(owner, name);
    if (member?.type?.declared && has(member.type.declared, "private")) return absent;
    return member ?? { ...absent, doubts: [{ path: file.path, text: `${container}.*` }] };
  }
}

/** The doubt that nothing can settle. */
export const BLIND: JavaDoubt = { path: "", text: "" };

/** Whether two qualified names start with the same two parts, such as `com.example`. */
export function sharesOwner(a: string, b: string): boolean {
  return a.split(".", 2).join() === b.split(".", 2).join();
}

function found(declared: JavaClass | null | undefined): JavaTypeName {
  return declared ? { type: typeOfClass(declared), hops: hopsTo(declared) } : UNKNOWN;
}

function outsideType(name: string): JavaType {
  return { name, args: [], declared: jdkClass(name) };
}
