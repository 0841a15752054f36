import { z } from "zod";
import { SCOPES, type TokenInfo } from "../../src/auth/tokens.ts";
import { TOKENS_PER_REPOSITORY_MAX } from "../../src/limits.ts";
import { Name } from "../../src/settings/fields.ts";
import { Problem } from "../../src/util/problem.ts";

/** All that is stored of a token. The token cannot be worked out from its digest. */
export const TokenRow = z.strictObject({
  id: z.string().regex(/^[0-9a-f]{16}$/, "must be 16 hex digits"),
  name: Name,
  scope: z.enum(SCOPES),
  createdAt: z.iso.datetime().max(30),
  digest: z.string().regex(/^[0-9a-f]{64}$/, "must be 64 hex digits"),
});

export type TokenRow = z.output<typeof TokenRow>;

/** One repository's scoped tokens. */
export class TokenTable {
  constructor(private readonly storage: DurableObjectStorage) {}

  find(id: string): TokenRow | undefined {
    return this.storage.sql.exec<TokenRow>("SELECT * FROM tokens WHERE id = ?", id).toArray()[0];
  }

  all(): TokenRow[] {
    return this.storage.sql.exec<TokenRow>("SELECT * FROM tokens ORDER BY id").toArray();
  }

  list(afterId: string, count: number): TokenInfo[] {
    const query = "SELECT id, name, scope, createdAt FROM tokens WHERE id > ? ORDER BY id LIMIT ?";
    return this.storage.sql.exec<Omit<TokenRow, "digest">>(query, afterId, count).toArray();
  }

  /** Adds all the rows or, past the limit, none. A row replaces the one with its id. */
  add(rows: readonly TokenRow[]): void {
    const { sql } = this.storage;
    this.storage.transactionSync(() => {
      for (const { id, name, scope, createdAt, digest } of rows)
        sql.exec("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?, ?, ?)", id, name, scope, createdAt, digest);
      const { count } = sql.exec<{ count: number }>("SELECT count(*) AS count FROM tokens").one();
      if (count <= TOKENS_PER_REPOSITORY_MAX) return;
      const detail = `A repository has at most ${TOKENS_PER_REPOSITORY_MAX} tokens. Revoke some first.`;
      throw new Problem(422, "too_many_tokens", detail);
    });
  }

  remove(id: string): void {
    if (this.storage.sql.exec("DELETE FROM tokens WHERE id = ? RETURNING id", id).toArray().length > 0)
      return;
    throw new Problem(
      404,
      "token_not_found",
      "This repository has no token with that id. GET its tokens to see the ids.",
    );
  }
}
