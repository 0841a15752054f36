/** Records what a change to the declarations of one file offers to other branches, and what it may break for them. */
import { type Declaration, type FileFacts, haveSameOutline, type StarImport } from "../../symbols/facts.ts";
import { ANY_SCOPE, type Language } from "../../symbols/languages/language.ts";
import { scopeOf } from "../../symbols/name-resolver.ts";
import { CALL_SIGNATURE, MEMBER_SEPARATOR } from "../../symbols/reference.ts";
import { importedName, spelledIn } from "../../symbols/words.ts";
import { groupBy } from "../../util/collections.ts";
import { fileKey, localsKey, symbolKey } from "./assertion-keys.ts";
import type { ChangeSetBuilder } from "./change-set-builder.ts";
import { kindOf } from "./key-changes.ts";

/** All the declarations of one name in one version of a file. */
type Declared = readonly Declaration[];

/** Matches the modules or the classes around a name. */
const QUALIFIERS = /^[^:]*\./;

export class DeclarationChanges {
  /** The functions and variables that the change edits. */
  readonly edited: string[] = [];
  /** Those that it removes. */
  readonly removed: string[] = [];
  readonly #had: ReadonlyMap<string, Declared>;
  readonly #has: ReadonlyMap<string, Declared>;
  /** The names that the file imports in another way, or now declares itself. */
  readonly #rebound: string[] = [];

  constructor(
    private readonly builder: ChangeSetBuilder,
    private readonly path: string,
    private readonly language: Language,
    private readonly old: FileFacts | undefined,
    private readonly facts: FileFacts | undefined,
  ) {
    [this.#had, this.#has] = [old, facts].map((side) =>
      groupBy(side?.declarations ?? [], ({ name }) => name),
    );
  }

  record(): void {
    const { builder, old, facts } = this;
    for (const name of new Set([...this.#had.keys(), ...this.#has.keys()])) this.#compare(name);
    if (old && facts) this.#compareScopes(old, facts);
    for (const { name } of old?.globals ?? [])
      if (!facts?.globals?.some((global) => global.name === name)) builder.disturbs.add(`global:${name}`);
  }

  #compare(name: string): void {
    const { path, language } = this;
    const [was, is] = [this.#had.get(name), this.#has.get(name)];
    const isReshaped = !was || !is || !haveSameOutline(was, is);
    if (!isReshaped && was.every(({ digest }, at) => digest === is[at].digest)) return;
    const unique = is && isReshaped && is.map((one) => language.uniqueness?.nameOf(one)).find(Boolean);
    if (unique) this.#claim(`unique:${unique}`);
    // A new name may repeat one that another branch adds, or hide one that it uses.
    if (!was && this.old) this.#claim(symbolKey(path, name));
    if ([...(was ?? []), ...(is ?? [])].every(isImport)) {
      if (isReshaped && this.old) this.#recordImport(name, !!was);
      return;
    }
    this.#recordChange(name, was, is);
    if (is && (!was || (!was.some(isVisible) && is.some(isVisible)))) this.#recordOffer(name);
    if (was && isReshaped) this.#recordReshaped(name, was, is);
  }

  /** Records a name that two branches must not both add. */
  #claim(key: string): void {
    this.builder.disturbsNarrowly.add(key);
    this.builder.addLookup(key);
  }

  #recordImport(name: string, wasThere: boolean): void {
    const { builder, path } = this;
    this.#rebound.push(name);
    if (wasThere) builder.disturbsNarrowly.add(symbolKey(path, name));
    if (this.language.disturbsByFile) builder.disturbsNarrowly.add(localsKey(path));
  }

  #recordChange(name: string, was: Declared | undefined, is: Declared | undefined): void {
    const { builder, path } = this;
    const line = (is ?? was)?.[0].line ?? 1;
    // A call signature has the key of its type, whose own change is recorded.
    if (!name.endsWith(CALL_SIGNATURE))
      builder.addChange(symbolKey(path, name), kindOf(was, is), { path, line });
    builder.names.add(writtenName(path, name));
    if (was && (is ?? was).some(({ shape, variants }) => !shape && !variants))
      (is ? this.edited : this.removed).push(name);
  }

  #recordOffer(name: string): void {
    const { builder, path, language } = this;
    const key = symbolKey(scopeOf(path), name);
    builder.offers.add(key);
    builder.disturbsNarrowly.add(key);
    if (language.folderScope) builder.addLookup(key);
    const [owner, member] = name.split(MEMBER_SEPARATOR);
    if (member === undefined) this.#recordNewName(name);
    else if (this.#had.has(owner) || !this.#has.has(owner)) this.#recordNewMember(owner, member);
  }

  /** The name may hide one that came from a star import, or from another package. */
  #recordNewName(name: string): void {
    const { builder, path, language, old } = this;
    const word = writtenName(path, name).replace(QUALIFIERS, "");
    builder.newNames.add(word);
    // Other files may know the hidden name by another.
    if (old?.stars.some(isVisible)) builder.disturbs.add(symbolKey(path, name));
    if (language.disturbsByFile || old?.stars.length) this.#rebound.push(name);
    if (language.disturbsByFile) builder.disturbs.add(symbolKey(ANY_SCOPE, word));
  }

  /** The member may hide one that its type has inherited, and a literal of that type may now lack it. */
  #recordNewMember(owner: string, member: string): void {
    const { builder, path } = this;
    const type = owner.replace(QUALIFIERS, "") + MEMBER_SEPARATOR;
    builder.disturbs.add(symbolKey(path, owner + MEMBER_SEPARATOR));
    for (const name of [type, member, type + member]) builder.disturbs.add(symbolKey(ANY_SCOPE, name));
  }

  #recordReshaped(name: string, was: Declared, is: Declared | undefined): void {
    const { builder, path, language } = this;
    const { withoutMemberList } = language;
    // Nearly all code names a project's main types, and little of it needs all their fields.
    if (is && withoutMemberList && haveSameOutline(was.map(withoutMemberList), is.map(withoutMemberList))) {
      builder.disturbs.add(symbolKey(path, name + MEMBER_SEPARATOR));
      return;
    }
    for (const scope of [path, scopeOf(path)]) builder.disturbs.add(symbolKey(scope, name));
    if (language.disturbsByFile) builder.disturbs.add(fileKey(path));
    if (!is && name.includes(MEMBER_SEPARATOR)) builder.disturbs.add(`method:${writtenName(path, name)}`);
  }

  /** Compares what decides the meaning of the file's names, and has no assertions of its own. */
  #compareScopes(old: FileFacts, facts: FileFacts): void {
    const { builder, path, language } = this;
    const isRescoped =
      (["unit", "open", "condition"] as const).some((part) => old[part] !== facts[part]) ||
      old.stars.some((star, at) => meaningOf(star) !== meaningOf(facts.stars[at]));
    const retyping = this.#reboundInTypes(old, facts);
    for (const name of retyping) builder.disturbs.add(symbolKey(path, name));
    if (isRescoped || (language.disturbsByFile && retyping.length > 0)) builder.disturbs.add(fileKey(path));
  }

  /** Returns the names that now mean something else, and with which the file's declarations are written before and after. */
  #reboundInTypes(old: FileFacts, facts: FileFacts): string[] {
    let names = this.#rebound;
    for (const { declarations } of [old, facts]) {
      if (names.length === 0) break;
      const spells = spelledIn(declarations.filter((one) => !isImport(one)));
      names = names.filter((name) => spells(name.replace(QUALIFIERS, "")));
    }
    return names;
  }
}

/** A lookup tries the star imports in order, so one that is added after all the others changes no result. */
function meaningOf(star: StarImport | undefined): string {
  return JSON.stringify({ ...star, line: undefined });
}

/** Returns the name that a file which uses the declaration has in its text. */
export function writtenName(path: string, name: string): string {
  return name === "default" ? importedName(path) : name.slice(name.indexOf(MEMBER_SEPARATOR) + 1);
}

export function isImport({ only, alias }: Declaration): boolean {
  return only === "inside" && !!alias;
}

function isVisible({ only }: Pick<Declaration, "only">): boolean {
  return only !== "inside";
}
