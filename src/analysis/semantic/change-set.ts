/** What a change from one tree to another declares, removes and newly uses. */

import { mapAll } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import { isRegular, Mode } from "../../git/tree.ts";
import { type Change, diffTrees } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import { type Declaration, type Facts, MEMBER, siteLine, type Use } from "../../symbols/facts.ts";
import type { Language } from "../../symbols/language.ts";
import { keyReaderAt, LANGUAGES, languageNameAt, sourceAt } from "../../symbols/languages.ts";
import { Resolver, scopeOf } from "../../symbols/resolver.ts";
import { numberedAt } from "../../symbols/sequence.ts";
import { SourceTree } from "../../symbols/snapshot.ts";
import { judgeUse } from "../../symbols/verdict.ts";
import { groupBy } from "../../util/collections.ts";
import { ChangeSetBuilder } from "./change-set-builder.ts";
import { gapsIn, tooManyFiles } from "./gaps.ts";
import { fileKey, packageKey, sequenceKey, symbolKey } from "./keys.ts";
import { newUses } from "./new-uses.ts";
import type { ChangeSet, Context, KeyChange } from "./types.ts";

export const EMPTY_CHANGE_SET: ChangeSet = new ChangeSetBuilder().close();

/** Any file may hold it. */
const ANY_WORD = "";

export function readChangeSet(
  { objects, memo }: Context,
  before: Oid,
  after: Oid,
  parse: boolean,
): ChangeSet {
  const profiler = new Profiler(new SourceTree(objects, memo, before), new SourceTree(objects, memo, after));
  return profiler.run(diffTrees(objects, before, after, BRANCH_FILES_MAX + 1), parse);
}

class Profiler {
  readonly #ledger = new ChangeSetBuilder();
  readonly #resolver: Resolver;

  constructor(
    private readonly before: SourceTree,
    private readonly after: SourceTree,
  ) {
    this.#resolver = new Resolver(after);
  }

  run(changes: readonly Change[], parse: boolean): ChangeSet {
    const ledger = this.#ledger;
    for (const change of changes.slice(0, BRANCH_FILES_MAX)) this.#file(change);
    if (changes.length > BRANCH_FILES_MAX) {
      for (const gap of tooManyFiles("the branch")) {
        ledger.gaps.set(gap.language, gap);
        ledger.languages.add(gap.language);
      }
    } else if (parse) mapAll(changes, (change) => this.#content(change));
    else {
      // Data and migrations can clash too, so with the rules off no changed file is complete.
      for (const { path } of changes)
        ledger.gaps.set(path, {
          path,
          why: "the request turned the semantic rules off",
          language: languageNameAt(path, false) ?? "",
        });
      for (const { language } of ledger.gaps.values()) if (language) ledger.languages.add(language);
    }
    if (!parse) ledger.disturbs.clear();
    for (const path of this.after.consulted) ledger.relies.add(fileKey(path));
    for (const gap of gapsIn(this.before, this.after)) ledger.gaps.set(gap.path, gap);
    return ledger.close();
  }

  #file({ path, before, after }: Change): void {
    const ledger = this.#ledger;
    const key = fileKey(path);
    ledger.change(key, kindOf(before, after), { path, line: 1 });
    ledger.relies.add(key).add(`local:${path}`);
    if (!before) ledger.offers.add(key).add(fileKey(scopeOf(path)));
    if (isRegular(before) && !isRegular(after)) {
      ledger.disturbs.add(key);
      // JavaScript imports data and assets too.
      ledger.words.add((sourceAt(path)?.language ?? LANGUAGES[0]).moduleText(path));
    }
    if (before && after && keyReaderAt(path)) ledger.contest(`keys:${path}`);
    const numbered = before ? undefined : numberedAt(path);
    if (numbered) {
      ledger.change(sequenceKey(numbered), "added", { path, line: 1 });
      ledger.contest(sequenceKey(numbered));
    }
  }

  /** Notes a gap if the file is source. */
  #leaveUnread({ path, before, after }: Change): void {
    const language = languageNameAt(
      path,
      before?.mode === Mode.executable || after?.mode === Mode.executable,
    );
    if (language === undefined) return;
    this.#ledger.languages.add(language);
    this.#ledger.gaps.set(path, { path, why: `${language} source is not read`, language });
  }

  #content(change: Change): void {
    const { path, before, after } = change;
    if (!isRegular(before) && !isRegular(after)) return;
    for (const language of LANGUAGES) this.#config(path, language);
    const language = sourceAt(path)?.language;
    if (!language) {
      this.#leaveUnread(change);
      return;
    }
    this.#ledger.languages.add(language.name);
    const [old, facts] = mapAll([this.before, this.after], (snapshot) => snapshot.facts(path));
    if (old === null || facts === null) return;
    this.#declarations(path, language, old, facts);
    if (facts) mapAll(newUses(old, facts), (use) => this.#use(path, use));
  }

  #config(path: string, language: Language): void {
    const reader = language.configReader(path);
    if (!reader) return;
    const ledger = this.#ledger;
    const [old, config] = mapAll([this.before, this.after], (snapshot) => snapshot.config(path, reader));
    if (old === null || config === null) return;
    const [had, has] = [new Map(old?.dependencies), new Map(config?.dependencies)];
    for (const [name, line] of has)
      if (!had.has(name)) ledger.change(packageKey(path, name), "added", { path, line });
    for (const [name, line] of had) {
      if (has.has(name)) continue;
      ledger.change(packageKey(path, name), "removed", { path, line });
      ledger.disturbs.add(packageKey(path, name));
      ledger.words.add(language.importText(name));
    }
    if (
      old &&
      JSON.stringify({ ...old, dependencies: [] }) !== JSON.stringify({ ...config, dependencies: [] })
    ) {
      ledger.disturbs.add(fileKey(path));
      ledger.words.add(ANY_WORD);
    }
  }

  #declarations(path: string, language: Language, old: Facts | undefined, facts: Facts | undefined): void {
    const ledger = this.#ledger;
    const [had, has] = [old, facts].map((side) => groupBy(side?.declarations ?? [], ({ name }) => name));
    for (const name of new Set([...had.keys(), ...has.keys()])) {
      const [was, is] = [had.get(name), has.get(name)];
      const isImport = [...(was ?? []), ...(is ?? [])].every(({ only, alias }) => only === "inside" && alias);
      const differs = (view: (group: Declaration[]) => unknown): boolean =>
        JSON.stringify(was && view(was)) !== JSON.stringify(is && view(is));
      if (!isImport && (differs(textOf) || differs(outlineOf))) {
        ledger.change(symbolKey(path, name), kindOf(was, is), { path, line: (is ?? was)?.[0].line ?? 1 });
      }
      if (is && !isImport && (!was || (!was.some(isVisible) && is.some(isVisible)))) {
        ledger.offers.add(symbolKey(scopeOf(path), name));
        if (language.folderScope) ledger.contest(symbolKey(scopeOf(path), name));
      }
      if (!was || !differs(outlineOf)) continue;
      ledger.disturbs.add(isImport ? `local:${path}` : fileKey(path));
      if (isImport) continue;
      ledger.words.add(name === "default" ? language.moduleText(path) : name.slice(name.indexOf(MEMBER) + 1));
      if (was.some(({ shape }) => shape) && language.implementsText)
        ledger.words.add(language.implementsText);
    }
    if (old && facts) this.#scopes(path, old, facts);
  }

  /** Stars, locals and members, which have no assertions of their own. */
  #scopes(path: string, old: Facts, facts: Facts): void {
    const ledger = this.#ledger;
    if (
      old.stars.some((star) => !facts.stars.some(({ module }) => module === star.module)) ||
      old.unit !== facts.unit
    ) {
      ledger.disturbs.add(fileKey(path));
      ledger.words.add(ANY_WORD);
    }
    const surplus = new Map<number, number>();
    for (const name of facts.names) surplus.set(name, (surplus.get(name) ?? 0) + 1);
    for (const name of old.names) surplus.set(name, (surplus.get(name) ?? 0) - 1);
    for (const [name, count] of surplus) {
      if (count > 0) ledger.contest(`name:${path}#${name}`);
      if (count < 0) ledger.disturbs.add(`local:${path}`);
    }
  }

  #use(path: string, use: Use): void {
    const ledger = this.#ledger;
    const places = use.sites.map((site) => ({ path, line: siteLine(site) }));
    const { target } = judgeUse(this.#resolver, path, use);
    if (target.is === "declared") ledger.use(symbolKey(target.path, target.declarations[0].name), places);
    else if (target.is === "module") ledger.use(fileKey(target.path), places);
    else if (target.is === "dependency") {
      ledger.use(packageKey(target.manifest, target.name), places);
      ledger.relies.add(packageKey(target.manifest, target.name));
    } else if (target.is !== "opaque") {
      const symbols =
        target.is === "undeclared" ? target.scopes.map((scope) => symbolKey(scope, target.name)) : [];
      const options = [...symbols, ...(target.candidates ?? []).map(fileKey)];
      if (options.length > 0) ledger.want(options[0], options, places);
    }
  }
}

function kindOf(before: unknown, after: unknown): KeyChange["kind"] {
  return before ? (after ? "modified" : "removed") : "added";
}

function isVisible({ only }: Declaration): boolean {
  return only !== "inside";
}

function textOf(group: readonly Declaration[]): unknown {
  return group.map(({ digest }) => digest);
}

/** All that other code can depend on, without lines or bodies. */
function outlineOf(group: readonly Declaration[]): unknown {
  return group.map(({ name, only, unstarred, abstract, alias, signatures, shape, children }) => [
    [name, only, unstarred, abstract, alias, signatures],
    shape && [shape.requires.map(([member]) => member), shape.bases, shape.open],
    children && outlineOf(children),
  ]);
}
