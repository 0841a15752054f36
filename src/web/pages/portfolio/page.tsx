/** The portfolio page: each branch's next step, and below that, which branches conflict. */

import { groupByStep, type StepGroup } from "../../../analysis/next/groups.ts";
import type { Report } from "../../../analysis/report/schema.ts";
import { placesOf } from "../../../analysis/report/wording.ts";
import type { RunView } from "../../../runs/view.ts";
import { count } from "../../../util/wording.ts";
import { ActionForm, Empty, Heading, Name, Notice, Panel, Sign, type Tone } from "../../components.tsx";
import { withQuery } from "../../links.ts";
import type { Page } from "../../page.ts";
import { branchesIn } from "../queue.tsx";
import { SourceFields, sourceSettings } from "../repositories.tsx";
import { HotFiles, OmittedBranches, StepPanel } from "./branch-lists.tsx";
import { Conflicts } from "./conflict-list.tsx";
import { Matrices } from "./matrix.tsx";
import { hasPreferences, PreferencesNotice, preferencesOf, readReportFor } from "./preferences.tsx";
import { type PortfolioView, portfolioViewOf } from "./view.ts";

const TONES: Readonly<Record<StepGroup["step"], Tone>> = {
  land: "good",
  fix: "bad",
  update: "bad",
  choose: "warn",
  review: "warn",
  inspect: "doubt",
  wait: "busy",
  duplicate: "idle",
  landed: "idle",
};

/** The steps of the first column. The second has those that someone must act on, and then the rest. */
const FIRST_COLUMN: readonly StepGroup["step"][] = ["land", "choose"];

export const portfolio: Page = {
  path: "",
  async show(request) {
    const view = portfolioViewOf(request, await readReportFor(request));
    return { title: "Portfolio", body: <Portfolio view={view} /> };
  },
  remedy({ caller, submitted, query, home }, { status }) {
    if (status === 422 && query.has("prefer"))
      return <a href={home}>Show the portfolio with no preference</a>;
    if (caller !== "admin" || ![409, 422, 502].includes(status)) return undefined;
    return (
      <Panel
        id="correct"
        title="Correct its settings"
        aside={<span class="quiet">A blank field stays as it is</span>}
      >
        <ActionForm action="correct" class="stack padded">
          <SourceFields submitted={submitted} />
          <button type="submit" class="primary">
            Save and try again{" "}
          </button>
          <a href={`${home}/settings#remove`}>Or remove the repository</a>
        </ActionForm>
      </Panel>
    );
  },
  actions: {
    async queue({ api, home }, form) {
      await api.post("/queue", { branches: branchesIn(form) });
      return { to: `${home}/queue` };
    },

    async repair({ api, home }, form) {
      const { id } = await api.post<RunView>("/repairs", {
        branch: form.text("branch"),
        headSha: form.text("headSha"),
        with: form.optional("with"),
      });
      return { to: `${home}/runs/${id}` };
    },

    async correct({ api }, form) {
      await api.call("PATCH", "", sourceSettings(form));
      return {};
    },
  },
};

function Portfolio({ view }: { view: PortfolioView }) {
  const { request, report, search, found } = view;
  const { base, branches, order } = report;
  const shown = branches.filter(({ name }) => found.has(name));
  const groups = groupByStep({ branches: shown, order });
  const open = shown.filter(({ landed }) => !landed).map(({ name }) => name);
  const panels = (inFirstColumn: boolean) =>
    groups
      .filter(({ step }) => FIRST_COLUMN.includes(step) === inFirstColumn)
      .map((group) => <StepPanel view={view} group={group} />);
  const lead = (
    <>
      {count(branches.length, "branch", "branches")} against <Name>{base.name}</Name> at{" "}
      <Name>{base.sha.slice(0, 7)}</Name>
    </>
  );
  return (
    <>
      <Heading title="Portfolio" lead={lead}>
        <Totals groups={groups} />
        <SearchForm view={view} />
      </Heading>
      <div class="stack" data-key="portfolio">
        <BaseFindings base={base} />
        <PreferencesNotice request={request} report={report} />
        {search ? <SearchNotice view={view} /> : !hasPreferences(preferencesOf(request)) && <NewsNotice />}
        {!search && open.length === 0 && (
          <div class="panel">
            <Empty title="No open branches">
              <p>Push a branch, and it is compared with {base.name} and all the others.</p>
            </Empty>
          </div>
        )}
        <div class="halves" data-key="steps">
          <div class="stack">{panels(true)}</div>
          <div class="stack">
            {panels(false)}
            <OmittedBranches view={view} />
          </div>
        </div>
        {open.length > 0 && (
          <>
            <Matrices view={view} arranged={view.graph.arrange(open)} />
            <div class="halves" data-key="conflicts">
              <Conflicts view={view} />
              {!search && <HotFiles view={view} />}
            </div>
          </>
        )}
      </div>
    </>
  );
}

function BaseFindings({ base: { name, findings } }: Pick<Report, "base">) {
  if (findings.length === 0) return null;
  return (
    <Notice tone="bad">
      <p>
        <strong>
          <Name>{name}</Name> is broken.
        </strong>{" "}
        Changes that git merged cleanly clash in it. Push a fix.
      </p>
      <ul id="base-findings">
        {findings.map((finding) => (
          <li>
            {finding.message} See <Name>{placesOf(finding).join(", ")}</Name>. {finding.fix.text}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

function Totals({ groups }: { groups: readonly StepGroup[] }) {
  return (
    <ul class="totals">
      {groups.map(({ step, branches, counted }) => (
        <li data-key={step}>
          <a href={`#${step}`}>
            <Sign tone={TONES[step]} /> <b>{branches.length.toLocaleString("en")}</b> {counted}
          </a>
        </li>
      ))}
    </ul>
  );
}

function SearchForm({ view: { request, search } }: { view: PortfolioView }) {
  const { prefer, suggest } = preferencesOf(request);
  return (
    <search>
      <form class="inline" action={request.home}>
        <input
          type="search"
          name="q"
          value={search}
          aria-label="Find a branch"
          placeholder="Name, title or #123"
        />
        {prefer.map((name) => (
          <input type="hidden" name="prefer" value={name} />
        ))}
        {suggest && <input type="hidden" name="suggest" value={suggest} />}
        <button type="submit">Find</button>
      </form>
    </search>
  );
}

function SearchNotice({ view: { request, search, found } }: { view: PortfolioView }) {
  return (
    <Notice tone={found.size > 0 ? "busy" : "warn"}>
      {found.size > 0
        ? `Showing the ${count(found.size, "branch", "branches")} found for “${search}”. `
        : `No branch was found for “${search}”. A pull request that is closed, or a branch that is deleted, is not listed. `}
      <a href={withQuery(request.home, { ...preferencesOf(request) })}>Reset</a>
    </Notice>
  );
}

/** `news.js` shows this when a row differs from the last visit. A page without it is not remembered as a visit. */
function NewsNotice() {
  return (
    <div id="news" data-kept="" hidden>
      <Notice tone="busy">
        <span /> since your last visit.{" "}
        <button type="button" class="plain">
          Mark as seen
        </button>
      </Notice>
    </div>
  );
}
