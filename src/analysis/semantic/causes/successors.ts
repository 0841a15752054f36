/** Tells what has become of a name that a merge lacks. Each function answers only when the source leaves no doubt. */
import { mapAll } from "../../../git/errors.ts";
import { isRegular } from "../../../git/tree.ts";
import { diffTrees } from "../../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../../limits.ts";
import type { Declaration } from "../../../symbols/facts.ts";
import { sourceAt } from "../../../symbols/languages/registry.ts";
import { lastMember } from "../../../symbols/reference.ts";
import { declarationsNamed, type Hop } from "../../../symbols/resolution.ts";
import type { MergeTrees, SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";

/** A bracket counts too, since a parameter that has become a pattern was not renamed. */
const WORD_OR_OPENER = /[\p{ID_Continue}$]+|[[{](?=\s*\S)/gu;

export function wordsOfLine(text: string): string[] {
  return text.split(/[^\p{ID_Continue}$]+/u).filter(Boolean);
}

/**
 * Returns the new name of a declaration. It is the only new one of its scope that stands where the old one stood, on
 * a line that differs in nothing but the name.
 */
export function renamedTo(trees: MergeTrees, user: SideName, { path, name, line }: Hop): string | undefined {
  const written = lastMember(name) ?? name;
  const to = renamedOnLine(trees, user, { path, line }, written);
  if (!to) return undefined;
  const successor = name.slice(0, -written.length) + to;
  // A file may be renamed with the declaration that it is named after.
  const versions = [
    trees[user].files.facts(path),
    trees.merged.files.facts(trees.pathInMerge(user, path) ?? path),
  ];
  const [had, has] = versions.map((facts) => namesOf(facts?.declarations ?? []).includes(successor));
  return has && !had ? to : undefined;
}

function namesOf(declarations: readonly Declaration[]): string[] {
  return declarations.flatMap(({ name, children = [] }) => [
    name,
    ...namesOf(children).map((child) => `${name}.${child}`),
  ]);
}

/** Returns the word that the merge has in the place of `word`, on a line of the side `user` that is otherwise the same. */
export function renamedOnLine(
  trees: MergeTrees,
  user: SideName,
  place: SourcePlace,
  word: string,
): string | undefined {
  const there = trees.placeInMerge(user, place);
  // A line that is only deleted maps to its neighbour, which may look alike, as in a list of imports.
  if (!there || there.kept || trees.placeOn(user, there)?.kept) return undefined;
  const [old, now] = [
    trees[user].files.lines(place.path)[place.line - 1],
    trees.merged.files.lines(there.path)[there.line - 1],
  ].map((text = ""): string[] => text.match(WORD_OR_OPENER) ?? []);
  const to = now[old.indexOf(word)];
  const isRenamed = to !== word && old.map((other) => (other === word ? to : other)).join() === now.join();
  return isRenamed && wordsOfLine(to ?? "").length > 0 ? to : undefined;
}

/** Returns the one file to which the merge adds a declaration of the same name. */
export function movedTo(trees: MergeTrees, user: SideName, { path, name }: Hop): string | undefined {
  const [before, after] = [trees[user].files, trees.merged.files];
  const language = sourceAt(path)?.language;
  const changed = diffTrees(after.objects, before.root, after.root, BRANCH_FILES_MAX).filter(
    (change) => isRegular(change.after) && sourceAt(change.path)?.language === language,
  );
  const homes = mapAll(changed, ({ path: other }) => {
    if (!after.mentions(other, lastMember(name) ?? name)) return [];
    const [had, has] = mapAll([before, after], (files) => {
      // A file that cannot be read here costs only the advice, so it must not make the evidence unknown.
      const facts = files.fork().facts(other);
      return !!facts && declarationsNamed(facts, name, "outside").some(({ alias }) => !alias);
    });
    return has && !had ? [other] : [];
  }).flat();
  return homes.length === 1 ? homes[0] : undefined;
}
