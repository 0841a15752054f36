/** Draws pairs of edits that each compile alone and that git merges cleanly, and compiles each merge. */
import type { ImportedFile } from "../../cli/git/fast-import.ts";
import { BASE } from "../layout.ts";
import type { Git } from "../oracle/git.ts";
import { Random } from "../oracle/random.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { Editor, NoPlace } from "./editor.ts";
import { editAll, type Files } from "./files.ts";
import type { Judge } from "./judge.ts";
import { BREAKING, HARMLESS, type Recipe } from "./recipes.ts";

const DRAWS_MAX = 40;
const COMMIT_TIME = 2_000_000_000;

export interface JudgedPair {
  /** The pair's branches are `<name>/base`, `<name>/left` and `<name>/right`. */
  readonly name: string;
  readonly recipe: Recipe;
  /** The compiler's errors that only the merge has. */
  readonly errors: readonly string[];
}

export async function* drawPairs(
  git: Git,
  judge: Judge,
  dialect: Dialect,
  seed: number,
): AsyncGenerator<JudgedPair> {
  const files = withoutSuppressions(git, dialect);
  const checked = dialect
    .checkedFiles(judge.workTree(BASE))
    .filter((path) => files.has(path) && path.endsWith(dialect.extension));
  if (checked.length === 0)
    throw new Error("The compiler checks no file of this project. Check its configuration.");
  let harmless = 0;
  for (let slot = 0, made = 0, turns = [0, 0]; ; slot++) {
    // Some edits that are meant to be harmless do break, so the compiler's verdicts keep the halves even.
    const side = Number(harmless * 2 <= made);
    const list = [BREAKING, HARMLESS][side];
    const recipe = list[turns[side]++ % list.length];
    const editor = new Editor(files, checked, dialect, new Random(seed * 100_000 + slot));
    const name = `pair/${slot}`;
    for (let draw = 0; draw < DRAWS_MAX; draw++) {
      const errors = await tryPair(git, judge, editor, recipe, name);
      if (!errors) continue;
      made++;
      if (errors.length === 0) harmless++;
      yield { name, recipe, errors };
      break;
    }
  }
}

/** Returns the merge's errors, or `undefined` when a side is empty, fails to compile alone, or conflicts. */
async function tryPair(
  git: Git,
  judge: Judge,
  editor: Editor,
  recipe: Recipe,
  name: string,
): Promise<string[] | undefined> {
  try {
    const { base = editor.files, left, right } = recipe.build(editor);
    const sides = Object.entries({ left, right }).map(([side, files]) => ({
      branch: `${name}/${side}`,
      files: changes(base, files),
    }));
    if (sides.some(({ files }) => files.length === 0)) return undefined;
    const parents = [git.run(["rev-parse", BASE])];
    git.import((stream) => {
      const files = changes(editor.files, base);
      const start = stream.commit({ branch: `${name}/base`, parents, time: COMMIT_TIME, files });
      for (const side of sides) stream.commit({ ...side, parents: [start], time: COMMIT_TIME });
    });
    const [merge] = git.mergeAll([[sides[0].branch, sides[1].branch]]);
    if (!merge.clean) return undefined;
    for (const { branch } of sides) if ((await judge.newErrors(branch, BASE)).length > 0) return undefined;
    return await judge.newErrors(merge.tree, BASE);
  } catch (error) {
    if (error instanceof NoPlace) return undefined;
    throw error;
  }
}

/** Removes the comments that silence the compiler, commits that to the base, and returns the files. */
function withoutSuppressions(git: Git, dialect: Dialect): Files {
  const { suppression } = dialect;
  const before = readFiles(git, dialect);
  const after = suppression ? editAll(before, (text) => text.replace(suppression, "")) : before;
  const parents = [git.run(["rev-parse", BASE])];
  git.import((stream) =>
    stream.commit({ branch: BASE, parents, time: COMMIT_TIME, files: changes(before, after) }),
  );
  return after;
}

function readFiles(git: Git, { extension, manifest }: Dialect): Files {
  const paths = git
    .lines(["ls-tree", "-r", "--name-only", BASE])
    .filter((path) => path === manifest || path.replace(/x$/, "").endsWith(extension));
  return new Map(paths.map((path) => [path, git.bytes(["show", `${BASE}:${path}`]).toString("latin1")]));
}

function changes(before: Files, after: Files): [string, ImportedFile | undefined][] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((path) => {
    const content = after.get(path);
    if (content === before.get(path)) return [];
    return [[path, content === undefined ? undefined : { mode: "100644", content }]];
  });
}
