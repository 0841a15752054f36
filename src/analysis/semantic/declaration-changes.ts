/** Records what a change to the declarations of one file offers to other branches, and what it may break for them. */
import {
  type Declaration,
  type FileFacts,
  haveSameOutline,
  outlineOf,
  type StarImport,
} from "../../symbols/facts.ts";
import { ANY_SCOPE, type Language } from "../../symbols/languages/language.ts";
import { scopeOf } from "../../symbols/name-resolver.ts";
import { CALL_SIGNATURE, MEMBER_SEPARATOR } from "../../symbols/reference.ts";
import { ANY_WORD, importedName, longestWord, wordsOf } from "../../symbols/words.ts";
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
    for (const { name } of old?.globals ?? []) {
      if (facts?.globals?.some((global) => global.name === name)) continue;
      builder.disturbs.add(`global:${name}`);
      builder.words.add(ANY_WORD);
    }
  }

  #compare(name: string): void {
    const { builder, path, language } = this;
    const [was, is] = [this.#had.get(name), this.#has.get(name)];
    const isReshaped = !was || !is || !haveSameOutline(was, is);
    if (!isReshaped && was.every(({ digest }, at) => digest === is[at].digest)) return;
    const unique = is && isReshaped && is.map((one) => language.uniqueness?.nameOf(one)).find(Boolean);
    if (unique) this.#claim(`unique:${unique}`);
    // A new name may repeat one that another branch adds, or hide one that it uses.
    if (!was && this.old) this.#claim(symbolKey(path, name));
    if (was && isReshaped) builder.disturbs.add(symbolKey(path, name));
    if ([...(was ?? []), ...(is ?? [])].every(isImport)) {
      if (isReshaped) this.#rebound.push(name);
      if (isReshaped && this.old && language.disturbsByFile) builder.disturbs.add(localsKey(path));
      return;
    }
    this.#recordChange(name, was, is);
    if (is && (!was || (!was.some(isVisible) && is.some(isVisible)))) this.#recordOffer(name);
    if (was && isReshaped) this.#recordReshaped(name, is);
  }

  /** Records a name that two branches must not both add. */
  #claim(key: string): void {
    this.builder.disturbs.add(key);
    this.builder.addLookup(key);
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
    builder.disturbs.add(key);
    if (language.folderScope) builder.addLookup(key);
    const [owner, member] = name.split(MEMBER_SEPARATOR);
    if (member === undefined) this.#recordNewName(name);
    else if (this.#had.has(owner) || !this.#has.has(owner)) this.#recordNewMember(owner, member);
  }

  /** The name may hide one that came from a star import, or from another package. */
  #recordNewName(name: string): void {
    const { builder, language, old } = this;
    if (old?.stars.some(isVisible)) builder.words.add(ANY_WORD);
    if (language.disturbsByFile || old?.stars.length) this.#rebound.push(name);
    if (!language.disturbsByFile) return;
    const word = name.replace(QUALIFIERS, "");
    builder.disturbs.add(symbolKey(ANY_SCOPE, word));
    builder.words.add(word);
  }

  /** The member may hide one that its type has inherited, and a literal of that type may now lack it. */
  #recordNewMember(owner: string, member: string): void {
    const { builder, path, language } = this;
    const type = owner.replace(QUALIFIERS, "") + MEMBER_SEPARATOR;
    builder.disturbs.add(symbolKey(path, owner + MEMBER_SEPARATOR));
    builder.disturbs.add(symbolKey(ANY_SCOPE, language.disturbsByFile ? member : type + member));
    builder.words.add(ANY_WORD);
  }

  #recordReshaped(name: string, is: Declared | undefined): void {
    const { builder, path, language } = this;
    builder.disturbs.add(symbolKey(scopeOf(path), name));
    if (language.disturbsByFile) builder.disturbs.add(fileKey(path));
    if (!is && name.includes(MEMBER_SEPARATOR)) builder.disturbs.add(`method:${writtenName(path, name)}`);
    // The change may reach a file that does not spell the name: through the type of a result, a subclass, an interface that a
    // method served, or another name for the same thing.
    builder.words.add(ANY_WORD);
  }

  /** Compares what decides the meaning of the file's names, and has no assertions of its own. */
  #compareScopes(old: FileFacts, facts: FileFacts): void {
    const { builder, path, language } = this;
    const isRescoped =
      (["unit", "open", "condition"] as const).some((part) => old[part] !== facts[part]) ||
      old.stars.some((star, at) => meaningOf(star) !== meaningOf(facts.stars[at]));
    if (!isRescoped && !this.#rebindsTypes(old, facts)) return;
    builder.words.add(ANY_WORD);
    if (isRescoped || language.disturbsByFile) builder.disturbs.add(fileKey(path));
  }

  /** Whether the file's declarations are written, before and after, with a name that now means something else. */
  #rebindsTypes(old: FileFacts, facts: FileFacts): boolean {
    if (this.#rebound.length === 0) return false;
    const written = [old, facts].map(({ declarations }) =>
      wordsOf(JSON.stringify(outlineOf(declarations.filter((one) => !isImport(one))))),
    );
    const names = this.#rebound.map((name) => longestWord(name.replace(QUALIFIERS, "")));
    return names.some((name) => written.every((words) => words.has(name)));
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
