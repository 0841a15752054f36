/** The errors of the git engine, and the helpers that handle them. */
import { FILE_BYTES_MAX, MIB } from "../limits.ts";
import { Problem } from "../util/problem.ts";
import type { Steps } from "../util/steps.ts";
import type { Oid } from "./object.ts";

/** Most branches change fewer files than this, and so are read in one step. */
const ITEMS_IN_A_STEP = 16;

/**
 * Thrown for objects that the mirror has not fetched yet. The engine is synchronous, so its caller fetches what
 * all waiting tasks lack in one batch, and then runs those tasks again.
 */
export class MissingObjects extends Error {
  readonly lists: MissingLists;

  constructor(lists: MissingLists) {
    // It is thrown thousands of times in one analysis, and nobody reads its stack.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super("Some objects are not in the mirror");
    Error.stackTraceLimit = stackTraceLimit;
    this.lists = lists;
  }

  get oids(): Oid[] {
    return distinctOids(this.lists);
  }
}

/** Missing ids stay in the lists in which they were thrown, since many tasks may wait for one long list. */
export type MissingLists = Iterable<readonly Oid[]>;

export function distinctOids(lists: MissingLists): Oid[] {
  return [...new Set([...lists].flat())];
}

/**
 * Thrown for a file past a size limit. The result that needed the file becomes `unknown`, with this message as
 * the reason.
 */
export class ObjectTooLarge extends Error {
  constructor(limit = `${FILE_BYTES_MAX / MIB} MiB`) {
    super(`the file is larger than ${limit}`);
  }
}

/** Thrown for a case that git would decide and the engine cannot. The result becomes `unknown`, with this reason. */
export class Undecidable extends Error {
  constructor(
    readonly path: string,
    why: string,
  ) {
    super(why);
  }
}

/** Runs `work` on the file at `path`. If the file is too large, it throws an `Undecidable` that names the path. */
export function onFile<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof ObjectTooLarge ? new Undecidable(path, error.message) : error;
  }
}

export function corruptObject(what: string): Problem {
  return new Problem(502, "corrupt_object", `The git host sent ${what}. Run git fsck on the repository.`);
}

export function pastLimit(what: string): Problem {
  return new Problem(
    422,
    "repository_too_large",
    `${what} Leave out the branches concerned with branches.exclude.`,
  );
}

/** Works like `items.map(task)`, but collects the missing objects of all items, so that one request can fetch them. */
export function mapAll<Item, Result>(items: Iterable<Item>, task: (item: Item) => Result): Result[] {
  const results: Result[] = [];
  const missing = new Set<readonly Oid[]>();
  for (const item of items) {
    try {
      results.push(task(item));
    } catch (error) {
      noteMissing(missing, error);
    }
  }
  if (missing.size > 0) throw new MissingObjects(missing);
  return results;
}

/** Works like `mapAll`, a few items at a time. */
export function* mapAllInSteps<Item, Result>(
  items: readonly Item[],
  task: (item: Item) => Result,
): Steps<Result[]> {
  const results: Result[] = [];
  const missing = new Set<readonly Oid[]>();
  for (const [index, item] of items.entries()) {
    if (index > 0 && index % ITEMS_IN_A_STEP === 0) yield;
    try {
      results.push(task(item));
    } catch (error) {
      noteMissing(missing, error);
    }
  }
  if (missing.size > 0) throw new MissingObjects(missing);
  return results;
}

/** Adds the objects that a task lacked to `missing`. Any other error is thrown again. */
export function noteMissing(missing: Set<readonly Oid[]>, error: unknown): void {
  if (!(error instanceof MissingObjects)) throw error;
  for (const list of error.lists) missing.add(list);
}
