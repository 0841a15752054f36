/** Records what a change to the declarations of one file offers to other branches, and what it may break for them. */
import { type Declaration, type FileFacts, haveSameOutline, outlineOf } from "../../symbols/facts.ts";
import { ANY_SCOPE, type Language } from "../../symbols/languages/language.ts";
import { scopeOf } from "../../symbols/name-resolver.ts";
import { CALL_SIGNATURE, MEMBER_SEPARATOR } from "../../symbols/reference.ts";
import { ANY_WORD, importedName, wordsOf } from "../../symbols/words.ts";
import { groupBy } from "../../util/collections.ts";
import { fileKey, localsKey, symbolKey } from "./assertion-keys.ts";
import type { ChangeSetBuilder } from "./change-set-builder.ts";
import { kindOf } from "./key-changes.ts";

/** All the declarations of one name in one version of a file. */
type Declared = readonly Declaration[];

/** Matches the modules or the classes around a name. */
const QUALIFIERS = /^[^:]*\./;
/** Matches a name that code can spell, as it cannot that of an `impl` block. */
const PLAIN_NAME = /^[\p{ID_Continue}$.]+$/u;

export class DeclarationChanges {
  /** The functions and variables that the change edits. */
  readonly edited: string[] = [];
  /** Those that it removes. */
  readonly removed: string[] = [];
  readonly #had: ReadonlyMap<string, Declared>;
  readonly #has: ReadonlyMap<string, Declared>;
  readonly #changedImports: string[] = [];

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
      builder.words.add(name);
    }
  }

  #compare(name: string): void {
    const { builder, path, language } = this;
    const [was, is] = [this.#had.get(name), this.#has.get(name)];
    const isReshaped = !was || !is || !haveSameOutline(was, is);
    if (!isReshaped && was.every(({ digest }, at) => digest === is[at].digest)) return;
    const unique = is && isReshaped && is.map((one) => language.uniqueness?.nameOf(one)).find(Boolean);
    if (unique) this.#contest(`unique:${unique}`);
    // A new name may repeat one that another branch adds, or hide one that it uses.
    if (!was && this.old) this.#contest(symbolKey(path, name));
    if (was && isReshaped) builder.disturbs.add(symbolKey(path, name));
    if ([...(was ?? []), ...(is ?? [])].every(isImport)) {
      if (isReshaped) this.#changedImports.push(name);
      return;
    }
    this.#recordChange(name, was, is);
    if (is && (!was || (!was.some(isVisible) && is.some(isVisible)))) this.#recordOffer(name);
    if (was && isReshaped) this.#recordReshaped(name, is);
  }

  #contest(key: string): void {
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
    if (!this.#mayHideAnother(name)) return;
    const [unqualified, word] = [name, writtenName(path, name)].map((text) => text.replace(QUALIFIERS, ""));
    builder.disturbs.add(symbolKey(ANY_SCOPE, language.disturbsByFile ? word : unqualified));
    builder.words.add(word);
  }

  /** Whether existing code may have meant something else by a new name: a member of a base, or a name from a star import. */
  #mayHideAnother(name: string): boolean {
    const [owner, member] = name.split(MEMBER_SEPARATOR);
    if (member !== undefined) return this.#had.has(owner) || !this.#has.has(owner);
    return !!this.language.disturbsByFile || !!this.old?.stars.some(isVisible);
  }

  #recordReshaped(name: string, is: Declared | undefined): void {
    const { builder, path, language } = this;
    builder.disturbs.add(symbolKey(scopeOf(path), name));
    if (language.disturbsByFile) builder.disturbs.add(fileKey(path));
    if (!is && name.includes(MEMBER_SEPARATOR)) builder.disturbs.add(`method:${writtenName(path, name)}`);
    // A file that uses a lost name spells it. Any other change may reach a file that does not: through the type of a result,
    // a subclass, an interface that a method served, or another name for the same thing.
    const [owner] = name.split(MEMBER_SEPARATOR);
    const isLost = this.#had.has(owner) && !this.#has.has(owner) && PLAIN_NAME.test(owner);
    if (!isLost) builder.words.add(ANY_WORD);
    else builder.words.add(owner === "default" ? language.moduleText(path) : owner.replace(QUALIFIERS, ""));
  }

  /** Compares the imports and the unit, which have no assertions of their own. */
  #compareScopes(old: FileFacts, facts: FileFacts): void {
    const { builder, path, language } = this;
    if (language.disturbsByFile && this.#changedImports.length > 0) builder.disturbs.add(localsKey(path));
    const losesStar = old.stars.some((star) => !facts.stars.some(({ module }) => module === star.module));
    const isRescoped = losesStar || old.unit !== facts.unit;
    if (!isRescoped && !this.#importsOtherTypes([old, facts])) return;
    builder.words.add(ANY_WORD);
    if (isRescoped || language.disturbsByFile) builder.disturbs.add(fileKey(path));
  }

  /** Whether the file's declarations are written, before and after, with a name whose import has changed. */
  #importsOtherTypes(versions: readonly FileFacts[]): boolean {
    if (this.#changedImports.length === 0) return false;
    const written = versions.map(({ declarations }) =>
      wordsOf(JSON.stringify(outlineOf(declarations.filter((one) => !isImport(one))))),
    );
    return this.#changedImports.some((name) =>
      written.every((words) => words.has(name.replace(QUALIFIERS, ""))),
    );
  }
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
