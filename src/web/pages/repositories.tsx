/** The home page: an overview of the repositories that the reader may see, and the form that adds one. */

import { RepositoryParams } from "../../api/route.ts";
import { isProblem, Problem } from "../../util/problem.ts";
import { validate } from "../../util/validation.ts";
import { dollars } from "../../util/wording.ts";
import type { Api } from "../api.ts";
import { ActionForm, CursorPager, Empty, Field, Heading, Panel } from "../components.tsx";
import type { Form } from "../form.ts";
import { homeOf, segment, withQuery } from "../links.ts";
import type { Page } from "../page.ts";
import { OverviewRow, readOverview, spendOf } from "./overview.tsx";

const PAGE_SIZE = 25;

type Listing = { repos: { repository: string }[]; cursor: string | null };

export const repositories: Page = {
  path: "/",
  async show(request) {
    const { api, caller, query, submitted } = request;
    const { repos, cursor } = await api.get<Listing>(
      withQuery("", { limit: String(PAGE_SIZE), cursor: query.get("cursor") }),
    );
    const overviews = await Promise.all(
      repos.map(({ repository }) => readOverview(api.of(repository), repository)),
    );
    const rows = overviews.map((overview) => <OverviewRow overview={overview} />);
    const spent = overviews.reduce((sum, overview) => sum + spendOf(overview), 0);
    const body = (
      <>
        <Heading
          title="Repositories"
          lead={spent > 0 && `Those on this page have spent ${dollars(spent)} today, by UTC.`}
        >
          {caller === "admin" && <a href="/ui/tokens">Team tokens</a>}
        </Heading>
        <div class="columns">
          <Panel id="repositories" title="Registered">
            {rows.length > 0 ? (
              <ul class="rows">{rows}</ul>
            ) : (
              <Empty title="No repository yet">
                <p>
                  {caller === "admin"
                    ? "Add one by its clone URL. Branchyard then shows which of its branches collide."
                    : "None of the registered repositories is open to you. Ask the admin."}
                </p>
              </Empty>
            )}
            <CursorPager path="/" query={query} cursor={cursor} />
          </Panel>
          {caller === "admin" && <AddForm submitted={submitted} />}
        </div>
      </>
    );
    return { title: "Repositories", body };
  },
  actions: {
    async add({ api }, form) {
      const repository = repositoryNameOf(form);
      // A PUT would replace all the settings of a repository that is already registered.
      if (await isRegistered(api.of(repository))) {
        const detail = `${repository} is registered already. Open it from the list, or give this one another name.`;
        throw new Problem(409, "repository_exists", detail);
      }
      const saved = await api.of(repository).call<{ warnings?: string[] }>("PUT", "", sourceSettings(form));
      return { to: homeOf(repository), flash: saved.warnings && ["Added.", ...saved.warnings].join(" ") };
    },
  },
};

/** Returns the settings from a form with `SourceFields`. Blank fields are left out. */
export function sourceSettings(form: Form) {
  return { url: form.optional("url"), token: form.optional("gitToken"), base: form.optional("base") };
}

/**
 * The fields that say where a repository is. The token, and a URL with credentials, are never sent back to
 * the browser.
 */
export function SourceFields({ submitted, required }: { submitted: Form; required?: boolean }) {
  const url = submitted.text("url");
  return (
    <>
      <Field label="Clone URL">
        <input
          name="url"
          inputmode="url"
          autocomplete="off"
          placeholder="https://github.com/acme/shop.git"
          value={url.includes("@") ? "" : url}
          required={required}
          spellcheck={false}
        />
      </Field>
      <Field label="Git token" hint="for a private repository, and for phases">
        <input type="password" name="gitToken" autocomplete="off" />
      </Field>
      <Field label="Base branch" hint="if not the default">
        <input name="base" value={submitted.text("base")} spellcheck={false} autocapitalize="none" />
      </Field>
    </>
  );
}

function AddForm({ submitted }: { submitted: Form }) {
  return (
    <Panel id="add" title="Add a repository">
      <ActionForm action="add" class="stack padded">
        <SourceFields submitted={submitted} required />
        <Field label="Name" hint="owner/name, if not the URL's">
          <input
            name="repository"
            value={submitted.text("repository")}
            spellcheck={false}
            autocapitalize="none"
          />
        </Field>
        <button type="submit" class="primary">
          Add repository
        </button>
      </ActionForm>
    </Panel>
  );
}

function repositoryNameOf(form: Form): string {
  const url = URL.parse(form.text("url"));
  const given = form.optional("repository");
  if (!url && !given) {
    const detail = "The clone URL must start with https:// or http://. SSH is not supported.";
    throw new Problem(422, "invalid_settings", detail);
  }
  const fromUrl = `${url?.hostname}${url?.pathname.replace(/(\.git)?\/*$/, "")}`.split("/").slice(-2);
  const [owner, name, ...rest] = given?.split("/") ?? fromUrl;
  if (!owner || !name || rest.length > 0)
    throw new Problem(422, "invalid_path", "The name must have two parts. Write it as owner/name.");
  validate(RepositoryParams, { owner, name }, "invalid_path");
  return `${segment(owner)}/${segment(name)}`;
}

function isRegistered(api: Api): Promise<boolean> {
  return api.get("").then(
    () => true,
    (error) => (isProblem(error) && error.status === 404 ? false : Promise.reject(error)),
  );
}
