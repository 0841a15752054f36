/** Paging of lists, by a `limit` and a `cursor`. */
import { z } from "zod";
import { PAGE_ITEMS_MAX, PATH_CHARACTERS_MAX } from "../limits.ts";

const LIMIT_RULE = `must be a whole number from 1 to ${PAGE_ITEMS_MAX}`;

export const PageQuery = z.object({
  limit: z.coerce
    .number(LIMIT_RULE)
    .int(LIMIT_RULE)
    .min(1, LIMIT_RULE)
    .max(PAGE_ITEMS_MAX, LIMIT_RULE)
    .default(100),
  cursor: z.string().max(PATH_CHARACTERS_MAX).default("").describe("The `cursor` of the page before"),
});

export const Cursor = z.string().nullable().describe("Asks for the next page; null on the last");

/** Reads one page. `list` must return up to `count` items whose keys sort after `after`. */
export async function readPage<Item>(
  { limit, cursor }: z.output<typeof PageQuery>,
  list: (after: string, count: number) => Promise<Item[]>,
  keyOf: (item: Item) => string,
): Promise<{ items: Item[]; cursor: string | null }> {
  // One more than a page shows whether another follows.
  const items = await list(cursor, limit + 1);
  return { items: items.slice(0, limit), cursor: items.length > limit ? keyOf(items[limit - 1]) : null };
}

/** The query of a list whose cursor is a numeric id. */
export const IdQuery = PageQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{0,15}$/, "must be the cursor of the page before")
    .default(""),
});

export function readNewestFirst<Item extends { readonly id: string }>(
  query: z.output<typeof IdQuery>,
  list: (before: number, count: number) => Promise<Item[]>,
) {
  return readPage<Item>(
    query,
    (before, count) => list(Number(before || Number.MAX_SAFE_INTEGER), count),
    ({ id }) => id,
  );
}
