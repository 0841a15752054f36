/** The portfolio's lists of branches: those that can land, those that are held, and the rest. */

import type { Child, PropsWithChildren } from "hono/jsx";
import { howLanded, inWords } from "../../analysis/report/phrases.ts";
import type { Held, ReportBranch } from "../../analysis/report/schema.ts";
import { count } from "../../util/wording.ts";
import { Badge, capitalised, Empty, Folded, Name, Panel, type Tone } from "../parts.tsx";
import type { Scene } from "./matrix.tsx";

const ROWS_SHOWN = 12;
const DOUBTS_SHOWN_MAX = 5;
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

const HOLDS: Readonly<Record<Held["why"], Label>> = {
  base_conflict: ["bad", "Base conflict"],
  conflict: ["bad", "Conflict"],
  rehearsal_conflict: ["bad", "Late conflict"],
  duplicate: ["idle", "Duplicate"],
  waits_for: ["warn", "Waits"],
  phase_member: ["idle", "In a phase"],
  unknown: ["doubt", "Unknown"],
};

interface Props {
  readonly scene: Scene;
  /** Whether this branch matches the search. */
  readonly shows: (name: string) => boolean;
}

export function LandingOrder({ scene, shows }: Props) {
  const { land } = scene.report.order;
  const rows = land.filter(shows).map((name) => {
    const branch = scene.branches.get(name);
    return branch && <Row scene={scene} branch={branch} label={ADVICE[branch.recommendation]} />;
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

export function HeldBranches({ scene, shows }: Props) {
  const rows = scene.report.order.held.flatMap(({ name, why, detail, with: others }) => {
    const branch = shows(name) && scene.branches.get(name);
    if (!branch) return [];
    return (
      <Row scene={scene} branch={branch} label={HOLDS[why]}>
        {why === "conflict" ? `It conflicts with ${inWords(others)}.` : detail}
      </Row>
    );
  });
  return <List id="held" title="Held" rows={rows} shown={ROWS_SHOWN} />;
}

export function OtherBranches({ scene: { report }, shows }: Props) {
  const landed = report.branches
    .filter(({ name, landed }) => landed && shows(name))
    .map((branch) => plainRow(branch.name, `${capitalised(howLanded(branch))}.`));
  const omitted = report.omitted
    .filter(({ name }) => shows(name))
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

export function HotFiles({ scene: { report } }: Pick<Props, "scene">) {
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
  scene,
  branch,
  label: [tone, words],
  children,
}: PropsWithChildren<{ scene: Scene; branch: ReportBranch; label: Label }>) {
  const { name, aheadBy, behindBy, pullRequests, unknown } = branch;
  const place = scene.places.get(name);
  const facts = [
    ...pullRequests.map((number) => `#${number}`),
    `${aheadBy} ahead`,
    behindBy > 0 && `${behindBy} behind`,
  ];
  return (
    <li data-key={name}>
      {place && <span class="place">{place}</span>}
      <div class="grow">
        <div class="spread">
          <a class="name" href={scene.linkToBranch(name)} dir="auto">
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
            <Doubts unknown={unknown} />
          </details>
        )}
      </div>
    </li>
  );
}

export function Doubts({ unknown }: Pick<ReportBranch, "unknown">) {
  return (
    <ul>
      {unknown.slice(0, DOUBTS_SHOWN_MAX).map(({ path, why }) => (
        <li>
          <Name>{path}</Name>: {why}
        </li>
      ))}
      {unknown.length > DOUBTS_SHOWN_MAX && <li>And {unknown.length - DOUBTS_SHOWN_MAX} more.</li>}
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
