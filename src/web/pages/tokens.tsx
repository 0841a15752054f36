/** Making and revoking tokens: the panel on a repository's settings, and the page of the team tokens. */
import type { Child } from "hono/jsx";

import type { TokenInfo } from "../../auth/tokens.ts";
import { SCOPES } from "../../auth/tokens.ts";
import { TOKENS_PER_REPOSITORY_MAX } from "../../limits.ts";
import type { Api } from "../api.ts";
import { ActionForm, Field, Heading, Name, Notice, Panel, Time } from "../components.tsx";
import { Form } from "../form.ts";
import { segment } from "../links.ts";
import type { Page, PageRequest } from "../page.ts";

type Listed = TokenInfo & { repositories?: string[] };

export const teamTokens: Page = {
  path: "/ui/tokens",

  async show(request) {
    const body = (
      <div class="narrow stack" data-key="tokens">
        <a class="back" href="/">
          Repositories
        </a>
        <Heading
          title="Team tokens"
          lead="Each is good for many repositories. One runner serves them all in turn."
        />
        {await tokensPanel(request, request.api.service, true)}
      </div>
    );
    return { title: "Team tokens", body };
  },

  actions: tokenActions(({ api }) => api.service),
};

/** `apiOf` returns the API below which `/tokens` lies. */
export function tokenActions(apiOf: (request: PageRequest) => Api): Page["actions"] {
  return {
    async issue(request, form) {
      const { name, token } = await apiOf(request).post<{ name: string; token: string }>("/tokens", {
        name: form.text("name"),
        scope: form.text("scope"),
        repositories: form
          .optional("repositories")
          ?.split(/[\s,]+/)
          .filter(Boolean),
      });
      const answer = (
        <Notice tone="good" role="status">
          <p>
            This is the token of <bdi>{name}</bdi>. Copy it now, since it is shown only once.
          </p>
          <code class="token">{token}</code>
        </Notice>
      );
      return { answer };
    },

    async revoke(request, form) {
      await apiOf(request).call("DELETE", `/tokens/${segment(form.text("id"))}`);
      return { flash: "The token is revoked." };
    },
  };
}

export async function tokensPanel(
  { submitted, refusal }: PageRequest,
  api: Api,
  isForTeam = false,
): Promise<Child> {
  const { tokens } = await api.get<{ tokens: Listed[] }>(`/tokens?limit=${TOKENS_PER_REPOSITORY_MAX}`);
  const typed = refusal ? submitted : new Form();
  return (
    <Panel id="tokens" title="Tokens" count={tokens.length}>
      <ul class="rows">
        {tokens.map(({ id, name, scope, createdAt, repositories }) => (
          <li data-key={id}>
            <div class="grow">
              <bdi class="strong">{name}</bdi> <span class="tag">{scope}</span>
              <p class="quiet">
                Made <Time at={createdAt} />{" "}
                {repositories && (
                  <>
                    for <Name>{repositories.join(", ")}</Name>
                  </>
                )}
              </p>
            </div>
            <ActionForm action="revoke" fields={{ id }}>
              <button type="submit" class="small">
                Revoke<span class="unseen"> the token of {name}</span>
              </button>
            </ActionForm>
          </li>
        ))}
      </ul>
      <ActionForm action="issue" class="stack panel-foot">
        <Field label="Who acts with it">
          <input name="name" value={typed.text("name")} required />
        </Field>
        {isForTeam && (
          <Field label="Repositories" hint="such as acme/*">
            <input
              name="repositories"
              value={typed.text("repositories")}
              required
              spellcheck={false}
              autocapitalize="none"
            />
          </Field>
        )}
        <Field label="Scope" hint="each includes those before it">
          <select name="scope">
            {SCOPES.map((scope) => (
              <option selected={scope === typed.text("scope")}>{scope}</option>
            ))}
          </select>
        </Field>
        <button type="submit">Make the token</button>
      </ActionForm>
    </Panel>
  );
}
