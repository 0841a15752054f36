/** Tells what the methods of the standard library pass to the closures that they are given. */
import { wordSet } from "../word-set.ts";
import { step } from "./chain.ts";

/** The methods of `Option`, `Result` and iterators that pass what they hold to a closure. */
const VISITING = wordSet(`
  all and_then any filter filter_map find find_map flat_map fold for_each inspect is_ok_and is_some_and map map_or
  map_while max_by max_by_key min_by min_by_key position retain skip_while sort_by sort_by_key sort_unstable_by
  take_while try_fold try_for_each
`);

/** Returns what a method of the standard library passes to each parameter of its closure, if it is one that is followed. */
export function visitedBy(method: string, receiver: string): string[] | undefined {
  if (/^(inspect_err|map_err|or_else|unwrap_or_else)$/.test(method))
    return [step(step(receiver, "{Err}"), "{part}")];
  if (!VISITING.has(method)) return undefined;
  const item = step(receiver, "{visited}");
  return method.endsWith("fold") ? ["", item] : method.endsWith("_by") ? [item, item] : [item];
}
