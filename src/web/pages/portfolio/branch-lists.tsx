/** The portfolio's lists of branches: those that can land, those that are held, and the rest. */

import type { Child, PropsWithChildren } from "hono/jsx";
import type { HeldBranch, ReportBranch } from "../../../analysis/report/schema.ts";
import { howLanded, listNames } from "../../../analysis/report/wording.ts";
import { count } from "../../../util/wording.ts";
import { Badge, capitalised, Empty, Folded, Name, Panel, type Tone } from "../../components.tsx";
import type { PortfolioView } from "./view.ts";

const ROWS_SHOWN = 12;
const UNKNOWNS_SHOWN_MAX = 5;
/** A remote can have tens of thousands of omitted branches. The search finds those that are not listed. */
const OMITTED_ROWS_MAX = 200;

type Label = readonly [Tone, string];

const ADVICE: Readonly<Record<ReportBranch["recommendation"], Label>> = {
  merge_ready: ["good", "Ready"],
  merge_after: ["idle", "Follows"],
  rebase_required: ["idle", "Behind"],
  manual_review: ["doubt", "Review"],
  duplicate: ["idle", "Duplicated"],
  stale: ["idle", "Stale"],
  conflict: ["warn", "Preferred"],
};

const HOLDS: Readonly<Record<HeldBranch["why"], Label>> = {
  base_conflict: ["bad", "Base conflict"],
  conflict: ["bad", "Conflict"],
  rehearsal_conflict: ["bad", "Late conflict"],
  duplicate: ["idle", "Duplicate"],
  waits_for: ["warn", "Waits"],
  phase_member: ["idle", "In a phase"],
  unknown: ["doubt", "Unknown"],
};

interface Props {
  readonly view: PortfolioView;
  /** Whether this branch matches the search. */
  readonly matchesSearch: (name: string) => boolean;
}

export function LandingOrder({ view, matchesSearch }: Props) {
  const { land } = view.report.order;
  const rows = land.filter(matchesSearch).map((name) => {
    const branch = view.branches.get(name);
    return branch && <Row view={view} branch={branch} label={ADVICE[branch.recommendation]} />;
  });
  if (rows.length === 0 && land.length > 0) return null;
  const aside = <span class="quiet">Rehearsed merge by merge</span>;
  return (
    <Panel id="order" title="Landing order" count={rows.length} aside={aside}>
      {rows.length > 0 ? (
        <Folded items={rows} shown={ROWS_SHOWN} />
      ) : (
        <Empty title="Nothing can land">
          <p>Open a conflict and prefer one side, to see what could land then.</p>
        </Empty>
      )}
    </Panel>
  );
}

export function HeldBranches({ view, matchesSearch }: Props) {
  const rows = view.report.order.held.flatMap(({ name, why, detail, with: others }) => {
    const branch = matchesSearch(name) && view.branches.get(name);
    if (!branch) return [];
    return (
      <Row view={view} branch={branch} label={HOLDS[why]}>
        {why === "conflict" ? `It conflicts with ${listNames(others)}.` : detail}
      </Row>
    );
  });
  return <List id="held" title="Held" rows={rows} shown={ROWS_SHOWN} />;
}

export function OtherBranches({ view: { report }, matchesSearch }: Props) {
  const landed = report.branches
    .filter(({ name, landed }) => landed && matchesSearch(name))
    .map((branch) => plainRow(branch.name, `${capitalised(howLanded(branch))}.`));
  const omitted = report.omitted
    .filter(({ name }) => matchesSearch(name))
    .map(({ name, why }) => plainRow(name, why));
  return (
    <>
      <List id="landed" title="Landed" rows={landed} shown={4} />
      <List
        id="omitted"
        title="Not compared"
        rows={omitted.slice(0, OMITTED_ROWS_MAX)}
        total={omitted.length}
        shown={4}
      />
    </>
  );
}

export function HotFiles({ view: { report } }: Pick<Props, "view">) {
  const rows = report.hotFiles.map(({ path, branches }) => (
    <li data-key={path}>
      <span class="grow">
        <Name>{path}</Name>
      </span>
      <span class="quiet">{count(branches, "branch", "branches")}</span>
    </li>
  ));
  return <List id="hot" title="Most changed files" rows={rows} shown={5} />;
}

function List(props: { id: string; title: string; rows: Child[]; shown: number; total?: number }) {
  const { id, title, rows, shown, total = rows.length } = props;
  if (rows.length === 0) return null;
  return (
    <Panel id={id} title={title} count={total}>
      <Folded items={rows} shown={shown} />
    </Panel>
  );
}

function Row({
  view,
  branch,
  label: [tone, words],
  children,
}: PropsWithChildren<{ view: PortfolioView; branch: ReportBranch; label: Label }>) {
  const { name, aheadBy, behindBy, pullRequests, unknown } = branch;
  const position = view.positions.get(name);
  const facts = [
    ...pullRequests.map((number) => `#${number}`),
    `${aheadBy} ahead`,
    behindBy > 0 && `${behindBy} behind`,
  ];
  return (
    <li data-key={name}>
      {position && <span class="place">{position}</span>}
      <div class="grow">
        <div class="spread">
          <a class="name" href={view.linkToBranch(name)} dir="auto">
            {name}
          </a>
          <span class="standing apart">
            <span class="quiet">{facts.filter(Boolean).join(" · ")}</span>
            <Badge tone={tone}>{words}</Badge>
          </span>
        </div>
        {children && <p class="quiet">{children}</p>}
        {unknown.length > 0 && (
          <details class="quiet">
            <summary>Not fully known</summary>
            <UnknownList unknown={unknown} />
          </details>
        )}
      </div>
    </li>
  );
}

export function UnknownList({ unknown }: Pick<ReportBranch, "unknown">) {
  return (
    <ul>
      {unknown.slice(0, UNKNOWNS_SHOWN_MAX).map(({ path, why }) => (
        <li>
          <Name>{path}</Name>: {why}
        </li>
      ))}
      {unknown.length > UNKNOWNS_SHOWN_MAX && <li>And {unknown.length - UNKNOWNS_SHOWN_MAX} more.</li>}
    </ul>
  );
}

function plainRow(name: string, words: string) {
  return (
    <li data-key={name}>
      <div class="grow">
        <Name>{name}</Name>
        <p class="quiet">{words}</p>
      </div>
    </li>
  );
}
