import { RpcTarget } from "cloudflare:workers";
import type { z } from "zod";
import { hashToken, mintTeamToken } from "../../src/auth/tokens.ts";
import { matchesAny } from "../../src/git/glob.ts";
import { SETTING_ITEMS_MAX, TEAM_TOKENS_MAX } from "../../src/limits.ts";
import { Name } from "../../src/settings/fields.ts";
import { Problem } from "../../src/util/problem.ts";
import { boundedList } from "../../src/util/validation.ts";
import { TokenRow } from "./token-table.ts";

export const RepositoryPatterns = boundedList(
  Name.regex(
    /^(\*\*|[\w.*-]+\/[\w.*-]+)$/,
    "must be owner/name, in which * stands for any text, as in acme/*",
  ),
  SETTING_ITEMS_MAX,
).refine((patterns) => patterns.length > 0, "must name a repository, or a pattern such as acme/*");

export const TeamTokenRow = TokenRow.extend({ repositories: RepositoryPatterns });

export type TeamTokenRow = z.output<typeof TeamTokenRow>;
export type TeamTokenInfo = Omit<TeamTokenRow, "digest">;

/** The tokens that are good for many repositories. A revoked one leaves its id, so that no import brings it back. */
export class TeamTokenTable extends RpcTarget {
  constructor(private readonly storage: DurableObjectStorage) {
    super();
  }

  find(id: string): TeamTokenRow | undefined {
    return this.#select("AND id = ?", id)[0];
  }

  list(afterId: string, count: number): TeamTokenInfo[] {
    return this.#select("AND id > ? ORDER BY id LIMIT ?", afterId, count).map(({ digest, ...info }) => info);
  }

  /** Each comes with only the patterns that match, since imports may have given it more than an export can hold. */
  goodFor(repository: string): TeamTokenRow[] {
    return this.#select("ORDER BY id").flatMap((row) => {
      const repositories = row.repositories.filter((pattern) => matchesAny([pattern], repository));
      return repositories.length > 0 ? { ...row, repositories } : [];
    });
  }

  issue(wanted: Pick<TeamTokenRow, "name" | "scope" | "repositories">): TeamTokenInfo & { token: string } {
    if (this.#select("").length >= TEAM_TOKENS_MAX) {
      const detail = `The service has at most ${TEAM_TOKENS_MAX} team tokens. Revoke some first.`;
      throw new Problem(422, "too_many_tokens", detail);
    }
    const { id, token } = mintTeamToken();
    const info = { id, ...wanted, createdAt: new Date().toISOString() };
    this.#add({ ...info, digest: hashToken(token) });
    return { ...info, token };
  }

  /** Opens one imported repository to the tokens that were good for it. Their patterns could match others here, so they are not taken over. */
  importFor(repository: string, rows: readonly TeamTokenRow[]): void {
    for (const row of rows.filter(({ repositories }) => matchesAny(repositories, repository))) {
      const known = this.find(row.id);
      if (!known) this.#add({ ...row, repositories: [repository] });
      else if (known.digest === row.digest && !matchesAny(known.repositories, repository)) {
        const json = JSON.stringify({ ...known, repositories: [...known.repositories, repository] });
        this.storage.sql.exec("UPDATE tokens SET json = ? WHERE id = ?", json, row.id);
      }
    }
  }

  revoke(id: string): void {
    if (!this.find(id))
      throw new Problem(404, "token_not_found", "No team token has that id. GET /v1/tokens to see the ids.");
    this.storage.sql.exec("UPDATE tokens SET json = NULL WHERE id = ?", id);
  }

  /** Leaves a revoked id alone. */
  #add(row: TeamTokenRow): void {
    this.storage.sql.exec("INSERT OR IGNORE INTO tokens VALUES (?, ?)", row.id, JSON.stringify(row));
  }

  #select(rest: string, ...values: (string | number)[]): TeamTokenRow[] {
    return this.storage.sql
      .exec<{ json: string }>(`SELECT json FROM tokens WHERE json NOT NULL ${rest}`, ...values)
      .toArray()
      .map(({ json }) => JSON.parse(json));
  }
}
