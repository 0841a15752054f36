/** The portfolio page: which branches conflict, and which can land. */
import { inWords } from "../../analysis/report/phrases.ts";
import type { Report, ReportPair } from "../../analysis/report/schema.ts";
import { count } from "../../util/wording.ts";
import { withQuery } from "../links.ts";
import type { Page, Visit } from "../page.ts";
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
} from "../parts.tsx";
import { HeldBranches, HotFiles, LandingOrder, OtherBranches } from "./landing.tsx";
import { isLarge, kindOf, Mark, Matrices, type Scene } from "./matrix.tsx";
import { Relations } from "./relations.ts";
import { SourceFields, sourceIn } from "./repositories.tsx";

const CONFLICTS_SHOWN = 20;
const CONFLICTS_ON_A_PAGE = 200;

export const portfolio: Page = {
  path: "",
  async show(visit) {
    const prefer = visit.query.getAll("prefer");
    // The API splits a single value at commas, which a branch's name may hold. It does not split repeated
    // ones.
    const repeated = prefer.length === 1 ? [...prefer, ...prefer] : prefer;
    const report = await visit.api.get<Report>(withQuery("/report", { prefer: repeated }));
    return { title: "Portfolio", body: <Portfolio visit={visit} scene={sceneOf(visit, report)} /> };
  },
  remedy({ caller, typed, query, home }, { status }) {
    if (query.has("prefer")) return <a href={home}>Show the portfolio with no preference</a>;
    if (caller !== "admin" || ![409, 422, 502].includes(status)) return undefined;
    return (
      <Panel
        id="correct"
        title="Correct its settings"
        aside={<span class="quiet">A blank field stays as it is</span>}
      >
        <ActionForm action="correct" class="stack padded">
          <SourceFields typed={typed} />
          <button type="submit" class="primary">
            Save and try again
          </button>
        </ActionForm>
      </Panel>
    );
  },
  actions: {
    async correct({ api }, form) {
      await api.call("PATCH", "", sourceIn(form));
      return {};
    },
  },
};

function sceneOf({ home, query }: Visit, report: Report): Scene {
  const prefer = query.getAll("prefer");
  return {
    report,
    relations: new Relations(report),
    branches: new Map(report.branches.map((branch) => [branch.name, branch])),
    places: new Map(report.order.land.map((name, index) => [name, index + 1])),
    linkToConflict: ({ left, right }) => withQuery(`${home}/conflict`, { left, right, prefer }),
    linkToBranch: (q) => withQuery(home, { q, prefer }),
  };
}

function Portfolio({ visit, scene }: { visit: Visit; scene: Scene }) {
  const { base, branches } = scene.report;
  const search = visit.query.get("q")?.trim() ?? "";
  const prefer = visit.query.getAll("prefer");
  const exact = scene.branches.has(search);
  const shows = (name: string) =>
    exact ? name === search : name.toLowerCase().includes(search.toLowerCase());
  const open = branches.filter(({ name, landed }) => !landed && shows(name)).map(({ name }) => name);
  const lead = (
    <>
      {count(branches.length, "branch", "branches")} against <Name>{base.name}</Name> at{" "}
      <Name>{base.sha.slice(0, 7)}</Name>
    </>
  );
  return (
    <>
      <Heading title="Portfolio" lead={lead}>
        <Totals scene={scene} />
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
          {prefer.length > 0 && `This order is rehearsed with a preference for ${inWords(prefer)}. `}
          <a href={visit.home}>Reset</a>
        </Notice>
      )}
      {open.length > 0 ? (
        <OpenBranches visit={visit} scene={scene} shows={shows} open={open} />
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
          <OtherBranches scene={scene} shows={shows} />
        </div>
      )}
    </>
  );
}

function OpenBranches(props: {
  visit: Visit;
  scene: Scene;
  shows: (name: string) => boolean;
  open: string[];
}) {
  const { visit, scene, shows, open } = props;
  const arranged = scene.relations.arrange(open);
  const chosen = new Set(open);
  const conflicts = scene.relations.conflicts.filter(
    ({ left, right }) => chosen.has(left) || chosen.has(right),
  );
  return (
    <div class={`portfolio ${isLarge(arranged.groups) ? "large" : ""}`} data-key="open">
      <Matrices scene={scene} arranged={arranged} />
      <Conflicts visit={visit} scene={scene} conflicts={conflicts} />
      <div class="stack beside">
        <LandingOrder scene={scene} shows={shows} />
        <HeldBranches scene={scene} shows={shows} />
        <OtherBranches scene={scene} shows={shows} />
      </div>
      {!visit.query.get("q") && <HotFiles scene={scene} />}
    </div>
  );
}

function Totals({ scene: { report, relations } }: { scene: Scene }) {
  const totals: [Tone, number, string, string][] = [
    ["good", report.order.land.length, "can land", "order"],
    ["warn", report.order.held.length, "held", "held"],
    [
      "bad",
      relations.conflicts.length,
      relations.conflicts.length === 1 ? "conflict" : "conflicts",
      "conflicts",
    ],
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
  visit: { home, query },
  scene,
  conflicts,
}: {
  visit: Visit;
  scene: Scene;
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
        <a href={scene.linkToConflict(pair)}>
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
  if (paths.length > 0 || findings.length === 0) return `In text: ${inWords(paths)}`;
  const more = findings.length > 1 ? `, and ${findings.length - 1} more` : "";
  return `In meaning: ${findings[0].kind.replace("_", " ")} ${findings[0].symbol}${more}`;
}
