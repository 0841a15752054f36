/** The portfolio page: which branches conflict, and which can land. */

import type { Report, ReportPair } from "../../../analysis/report/schema.ts";
import { listNames } from "../../../analysis/report/wording.ts";
import { count } from "../../../util/wording.ts";
import {
  ActionForm,
  Empty,
  Folded,
  Heading,
  Name,
  Notice,
  Pager,
  Panel,
  Sign,
  type Tone,
} from "../../components.tsx";
import { withQuery } from "../../links.ts";
import type { Page, PageRequest } from "../../page.ts";
import { SourceFields, sourceSettings } from "../repositories.tsx";
import { HeldBranches, HotFiles, LandingOrder, OtherBranches } from "./branch-lists.tsx";
import { isLarge, kindOf, Mark, Matrices } from "./matrix.tsx";
import { type PortfolioView, portfolioViewOf } from "./view.ts";

const CONFLICTS_SHOWN = 20;
const CONFLICTS_ON_A_PAGE = 200;

export const portfolio: Page = {
  path: "",
  async show(request) {
    const prefer = request.query.getAll("prefer");
    // The API splits a single value at commas, which a branch's name may hold. It does not split repeated
    // ones.
    const repeated = prefer.length === 1 ? [...prefer, ...prefer] : prefer;
    const report = await request.api.get<Report>(withQuery("/report", { prefer: repeated }));
    return {
      title: "Portfolio",
      body: <Portfolio request={request} view={portfolioViewOf(request, report)} />,
    };
  },
  remedy({ caller, submitted, query, home }, { status }) {
    if (query.has("prefer")) return <a href={home}>Show the portfolio with no preference</a>;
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
            Save and try again
          </button>
        </ActionForm>
      </Panel>
    );
  },
  actions: {
    async correct({ api }, form) {
      await api.call("PATCH", "", sourceSettings(form));
      return {};
    },
  },
};

function Portfolio({ request, view }: { request: PageRequest; view: PortfolioView }) {
  const { base, branches } = view.report;
  const search = request.query.get("q")?.trim() ?? "";
  const prefer = request.query.getAll("prefer");
  const exact = view.branches.has(search);
  const matchesSearch = (name: string) =>
    exact ? name === search : name.toLowerCase().includes(search.toLowerCase());
  const open = branches.filter(({ name, landed }) => !landed && matchesSearch(name)).map(({ name }) => name);
  const lead = (
    <>
      {count(branches.length, "branch", "branches")} against <Name>{base.name}</Name> at{" "}
      <Name>{base.sha.slice(0, 7)}</Name>
    </>
  );
  return (
    <>
      <Heading title="Portfolio" lead={lead}>
        <Totals view={view} />
        <search>
          <form class="inline">
            <input
              type="search"
              name="q"
              value={search}
              aria-label="Find a branch"
              placeholder="Find a branch"
            />
            {prefer.map((name) => (
              <input type="hidden" name="prefer" value={name} />
            ))}
            <button type="submit">Find</button>
          </form>
        </search>
      </Heading>
      {(search || prefer.length > 0) && (
        <Notice tone="busy">
          {search &&
            `Showing ${exact ? search : `the branches named like “${search}”`}, and what ${exact ? "it meets" : "they meet"}. `}
          {prefer.length > 0 && `This order is rehearsed with a preference for ${listNames(prefer)}. `}
          <a href={request.home}>Reset</a>
        </Notice>
      )}
      {open.length > 0 ? (
        <OpenBranches request={request} view={view} matchesSearch={matchesSearch} open={open} />
      ) : (
        <div class="stack" data-key="none">
          <div class="panel">
            <Empty title={search ? "No open branch has that name" : "No open branches"}>
              <p>
                {search
                  ? "Try a part of the name."
                  : `Push a branch, and it is compared with ${base.name} and all the others.`}
              </p>
            </Empty>
          </div>
          <OtherBranches view={view} matchesSearch={matchesSearch} />
        </div>
      )}
    </>
  );
}

function OpenBranches(props: {
  request: PageRequest;
  view: PortfolioView;
  matchesSearch: (name: string) => boolean;
  open: string[];
}) {
  const { request, view, matchesSearch, open } = props;
  const arranged = view.graph.arrange(open);
  const chosen = new Set(open);
  const conflicts = view.graph.conflicts.filter(({ left, right }) => chosen.has(left) || chosen.has(right));
  return (
    <div class={`portfolio ${isLarge(arranged.groups) ? "large" : ""}`} data-key="open">
      <Matrices view={view} arranged={arranged} />
      <Conflicts request={request} view={view} conflicts={conflicts} />
      <div class="stack beside">
        <LandingOrder view={view} matchesSearch={matchesSearch} />
        <HeldBranches view={view} matchesSearch={matchesSearch} />
        <OtherBranches view={view} matchesSearch={matchesSearch} />
      </div>
      {!request.query.get("q") && <HotFiles view={view} />}
    </div>
  );
}

function Totals({ view: { report, graph } }: { view: PortfolioView }) {
  const totals: [Tone, number, string, string][] = [
    ["good", report.order.land.length, "can land", "order"],
    ["warn", report.order.held.length, "held", "held"],
    ["bad", graph.conflicts.length, graph.conflicts.length === 1 ? "conflict" : "conflicts", "conflicts"],
    ["idle", report.branches.filter(({ landed }) => landed).length, "landed", "landed"],
    ["doubt", report.omitted.length, "not compared", "omitted"],
  ];
  return (
    <ul class="totals">
      {totals
        .filter(([, number]) => number > 0)
        .map(([tone, number, words, id]) => (
          <li data-key={id}>
            <a href={`#${id}`}>
              <Sign tone={tone} /> <b>{number.toLocaleString("en")}</b> {words}
            </a>
          </li>
        ))}
    </ul>
  );
}

function Conflicts({
  request: { home, query },
  view,
  conflicts,
}: {
  request: PageRequest;
  view: PortfolioView;
  conflicts: ReportPair[];
}) {
  const pages = Math.ceil(conflicts.length / CONFLICTS_ON_A_PAGE);
  const page = Math.max(1, Math.min(pages, Math.trunc(Number(query.get("page"))) || 1));
  const linkTo = (to: number) =>
    to >= 1 &&
    to <= pages &&
    `${withQuery(home, { q: query.get("q"), prefer: query.getAll("prefer"), page: String(to) })}#conflicts`;
  const rows = conflicts.slice((page - 1) * CONFLICTS_ON_A_PAGE, page * CONFLICTS_ON_A_PAGE).map((pair) => (
    <li data-key={`${pair.left} ${pair.right}`}>
      <Mark kind={kindOf(pair)} />
      <div class="grow spread">
        <a href={view.linkToConflict(pair)}>
          <Name>{pair.left}</Name> <span class="quiet">and</span> <Name>{pair.right}</Name>
        </a>
        <p class="quiet">{summaryOf(pair)}</p>
      </div>
    </li>
  ));
  const aside = pages > 1 && <span class="quiet">{`Page ${page} of ${pages}`}</span>;
  return (
    <Panel id="conflicts" title="Conflicts" count={conflicts.length} aside={aside}>
      {rows.length > 0 ? (
        <Folded items={rows} shown={page > 1 ? rows.length : CONFLICTS_SHOWN} />
      ) : (
        <Empty title="No conflict was found" />
      )}
      <Pager links={{ Previous: linkTo(page - 1), Next: linkTo(page + 1) }} />
    </Panel>
  );
}

function summaryOf({ paths, findings }: ReportPair): string {
  if (paths.length > 0 || findings.length === 0) return `In text: ${listNames(paths)}`;
  const more = findings.length > 1 ? `, and ${findings.length - 1} more` : "";
  return `In meaning: ${findings[0].kind.replace("_", " ")} ${findings[0].symbol}${more}`;
}
