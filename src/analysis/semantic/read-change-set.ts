/** Reads what a change from one tree to another declares, removes and newly uses. */

import { mapAll, mapAllInSteps } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import { isRegular, Mode } from "../../git/tree.ts";
import { diffTrees, type TreeChange } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import { siteLine, type Use } from "../../symbols/facts.ts";
import { BUILD_SETTINGS, type Language } from "../../symbols/languages/language.ts";
import {
  isConfig,
  keyReaderAt,
  LANGUAGES,
  sourceAt,
  unreadSourceAt,
} from "../../symbols/languages/registry.ts";
import { NameResolver, scopeOf } from "../../symbols/name-resolver.ts";
import { isProtobuf } from "../../symbols/sequences/protobuf.ts";
import type { SourceTree } from "../../symbols/source-tree.ts";
import { importedName } from "../../symbols/words.ts";
import { type Steps, withoutPause } from "../../util/steps.ts";
import { fileKey, localsKey, packageKey, symbolKey } from "./assertion-keys.ts";
import { findBrokenSource } from "./broken-source.ts";
import type { ChangeSet } from "./change-set.ts";
import { ChangeSetBuilder } from "./change-set-builder.ts";
import { openTree, type SemanticContext } from "./context.ts";
import { DeclarationChanges, isImport, writtenName } from "./declaration-changes.ts";
import { gapsIn, tooManyFiles, WHOLE_CHANGE } from "./gaps.ts";
import { recordNewFile } from "./hidden-modules.ts";
import { type JudgedUse, UseJudgements } from "./judged-uses.ts";
import { kindOf } from "./key-changes.ts";
import { recordLock } from "./rules/lock-mismatches.ts";
import { recordMigration } from "./rules/migration-clashes.ts";
import { recordNumber } from "./rules/sequence-clashes.ts";
import { vendorFolderOf, withoutVendored } from "./vendored.ts";

export const EMPTY_CHANGE_SET: ChangeSet = new ChangeSetBuilder().build();

/** Each group of files repeats the lookups that all files need, so groups must be neither tiny nor countless. */
const GROUP_FILES_MIN = 4;
const GROUPS_MAX = 64;

interface ReadingOptions {
  /** What earlier tries of the task have judged. */
  readonly judgements?: UseJudgements;
  /** Returns the tree against which a file's uses are new, if that is not the one where the change starts. */
  readonly since?: (path: string) => SourceTree | undefined;
}

/** `head` is the tree that a person sees on the branch, where `after` may be the branch's merge. */
export function* readChangeSet(
  context: SemanticContext,
  [before, after]: readonly [Oid, Oid],
  head: Oid,
  parse: boolean,
  { judgements = new UseJudgements(), since }: ReadingOptions = {},
): Steps<ChangeSet> {
  const changes = diffTrees(context.objects, before, after, BRANCH_FILES_MAX + 1);
  const builder = new ChangeSetBuilder();
  const reader = new ChangeSetReader(
    builder,
    openTree(context, before),
    openTree(context, after),
    judgements,
    since,
  );
  yield* reader.run(changes, parse);
  if (parse && changes.length <= BRANCH_FILES_MAX) {
    const unparsed = withoutVendored(changes).filter(({ path }) => !sourceAt(path) || builder.gaps.has(path));
    builder.broken.push(...findBrokenSource(context, { before, after, head }, unparsed));
  }
  return builder.build();
}

/** Returns the hashes of what a change disturbs, or `undefined` if one of its files cannot be read. */
export function readDisturbances(
  context: SemanticContext,
  span: readonly [before: Oid, after: Oid],
): readonly number[] | undefined {
  const after = openTree(context, span[1]);
  // No use is new since the tree that has it, so none is judged.
  const { summary } = withoutPause(readChangeSet(context, span, after.root, true, { since: () => after }));
  return summary.gaps.length === 0 ? summary.disturbs : undefined;
}

class ChangeSetReader {
  readonly #builder: ChangeSetBuilder;
  /** Serves the group of files that is being read. */
  #resolver: NameResolver;

  constructor(
    builder: ChangeSetBuilder,
    private readonly before: SourceTree,
    private readonly after: SourceTree,
    private readonly judgements: UseJudgements,
    private readonly since: ReadingOptions["since"],
  ) {
    this.#builder = builder;
    this.#resolver = new NameResolver(after.fork());
  }

  *run(changes: readonly TreeChange[], parse: boolean): Steps<void> {
    const builder = this.#builder;
    for (const change of changes.slice(0, BRANCH_FILES_MAX)) this.#readPath(change);
    if (changes.length > BRANCH_FILES_MAX) {
      builder.gaps.set(WHOLE_CHANGE, tooManyFiles("the branch"));
      for (const { name } of LANGUAGES) builder.languages.add(name);
    } else if (parse) yield* this.#readInGroups(withoutVendored(changes));
    else {
      // Data files and migrations can clash too, so with the rules off every changed file is a gap.
      for (const { path } of changes) {
        const language = sourceAt(path)?.language ?? unreadSourceAt(path, false);
        this.#leaveUnread(path, "the request turned the semantic rules off", language?.name);
      }
    }
    if (!parse) for (const keys of [builder.disturbs, builder.disturbsNarrowly]) keys.clear();
    for (const path of this.after.consulted) builder.addLookup(fileKey(path));
    for (const gap of gapsIn(this.before, this.after)) builder.gaps.set(gap.path, gap);
  }

  /**
   * A language remembers a lookup's result, and does not tell when it is used again. So each group of files starts with
   * nothing remembered, and then what one group relies on says nothing of the others.
   */
  *#readInGroups(changes: readonly TreeChange[]): Steps<void> {
    const size = Math.max(GROUP_FILES_MIN, Math.ceil(changes.length / GROUPS_MAX));
    yield* mapAllInSteps([...changes.keys()], (index) => {
      if (index > 0 && index % size === 0) this.#endGroup();
      this.#readContent(changes[index]);
    });
    this.#endGroup();
  }

  #endGroup(): void {
    for (const [path, why] of this.#resolver.files.unreadable) this.after.unreadable.set(path, why);
    this.#resolver = new NameResolver(this.after.fork());
    this.#builder.endGroup();
  }

  /** Records what the path alone tells, without reading the file. */
  #readPath({ path, before, after }: TreeChange): void {
    const builder = this.#builder;
    const key = fileKey(path);
    builder.addChange(key, kindOf(before, after), { path, line: 1 });
    // A change to a file relies on the file itself, and on the locals and imports that it has.
    builder.relies.add(key).add(localsKey(path));
    if (!before) builder.offers.add(key).add(fileKey(scopeOf(path)));
    const vendor = vendorFolderOf(path);
    // What an added file there uses may not be read, so it counts as relying on all the others.
    if (vendor) builder[before ? "disturbs" : "relies"].add(`vendored:${vendor}`);
    if (isRegular(before) && !isRegular(after)) {
      builder.disturbs.add(key).add(symbolKey(path, ""));
      builder.names.add(importedName(path));
    }
    if (before && after && (keyReaderAt(path) || isProtobuf(path))) builder.addContested(`keys:${path}`);
    if (!before) recordNumber(builder, this.after, path, "name");
    recordLock(builder, this.after, { path, before });
  }

  #leaveUnread(path: string, why: string, language: string | undefined): void {
    const builder = this.#builder;
    builder.gaps.set(path, { path, why });
    if (language === undefined) return;
    builder.languages.add(language);
    builder.unreadLanguages.add(language);
  }

  #readContent({ path, before, after }: TreeChange): void {
    if (!isRegular(before) && !isRegular(after)) return;
    if (!before) {
      recordNumber(this.#builder, this.after, path, "id");
      recordNewFile(this.#builder, this.before, path);
    }
    if (before && after && this.#mayBeExtended(path)) this.#builder.disturbs.add(fileKey(path));
    for (const language of LANGUAGES) this.#readConfig(path, language);
    const language = sourceAt(path)?.language;
    if (!language) {
      const unread = unreadSourceAt(path, [before?.mode, after?.mode].includes(Mode.executable));
      if (unread) this.#leaveUnread(path, unread.why, unread.name);
      return;
    }
    this.#builder.languages.add(language.name);
    const changes = isRegular(after)
      ? this.after.changesSince(this.since?.(path) ?? this.before, path)
      : undefined;
    // A version whose outline can be read may still have a fault in the rest.
    const [old, facts] = mapAll([this.before, this.after], (tree) =>
      tree.unreadable.has(path) ? null : tree.facts(path),
    );
    if (old === null || facts === null) {
      // Without both versions, any name of the file may have changed.
      this.#builder.names.add(importedName(path));
      for (const declaration of (old ?? facts)?.declarations ?? [])
        if (!isImport(declaration)) this.#builder.names.add(writtenName(path, declaration.name));
      return;
    }
    const declared = new DeclarationChanges(this.#builder, path, language, old, facts);
    declared.record();
    const { edited, removed } = declared;
    if (
      language.excuses?.some((text) => this.before.mentions(path, text) && !this.after.mentions(path, text))
    )
      this.#builder.disturbs.add(fileKey(path));
    recordMigration(this.#builder, this.before, this.after, path);
    // Two edits of one function are related in any case, so a lost local matters here only in other code.
    if (
      changes?.gainsUnused ||
      changes?.losesUndeclaredLocals ||
      (changes?.losesNames && edited.length === 0)
    )
      this.#builder.disturbsNarrowly.add(localsKey(path));
    const uses = changes?.uses ?? [];
    const { verdicts, lookups } = this.judgements.judge(this.#resolver, path, uses);
    for (const [index, use] of uses.entries()) this.#recordUse(path, use, verdicts[index]);
    const unnamed = language.unnamedCode?.filter((text) => this.before.mentions(path, text)) ?? [];
    const contested = [
      // Either of two edits may give a local a type that the other does not expect, or leave it unused.
      // A function that is renamed counts as removed, and git still merges the edits of its body.
      ...[...edited, ...removed, ...unnamed].map((name) => `body:${path}#${name}`),
      ...(changes?.gainedNames ?? []).map((name) => `name:${path}#${name}`),
    ];
    this.#builder.addFile(
      path,
      lookups,
      contested,
      verdicts.flatMap(({ isDoubted }, index) => (isDoubted ? index : [])),
    );
  }

  /** A `tsconfig.json` may extend a JSON file of any name. */
  #mayBeExtended(path: string): boolean {
    const holdsSettings = (tree: SourceTree): boolean =>
      ['"compilerOptions"', '"extends"'].some((key) => tree.mentions(path, key));
    return (
      path.endsWith(".json") &&
      !isConfig(path) &&
      mapAll([this.before, this.after], holdsSettings).includes(true)
    );
  }

  /** Records the packages that a manifest gains and loses, and any other change to how imports resolve. */
  #readConfig(path: string, language: Language): void {
    const reader = language.configReader(path);
    if (!reader) return;
    const builder = this.#builder;
    const [old, config] = mapAll([this.before, this.after], (tree) => tree.config(path, reader));
    if (old === null || config === null) return;
    const [had, has] = [new Map(old?.dependencies), new Map(config?.dependencies)];
    for (const [name, line] of has)
      if (!had.has(name)) builder.addChange(packageKey(path, name), "added", { path, line });
    for (const [name, line] of had) {
      if (has.has(name)) continue;
      builder.addChange(packageKey(path, name), "removed", { path, line });
      builder.disturbs.add(packageKey(path, name));
      builder.names.add(name).add(language.importText(name));
    }
    if (!old) return;
    const [was, is] = [old, config].map((version) =>
      JSON.stringify({ ...version, dependencies: [], buildSettings: undefined }),
    );
    if (was !== is) builder.disturbs.add(fileKey(path));
    else if (config && language.narrowsBuilds?.(old, config))
      builder.disturbs.add(symbolKey(path, BUILD_SETTINGS));
  }

  #recordUse(path: string, { sites }: Use, { key, options }: JudgedUse): void {
    if (key === undefined) return;
    const places = sites.map((site) => ({ path, line: siteLine(site) }));
    if (options) this.#builder.addUnmetUse(key, options, places);
    else this.#builder.addUse(key, places);
  }
}
