/** The portfolio's lists: the branches of each step, the choices, and what was left out. */

import type { Child } from "hono/jsx";
import { suggestedNames } from "../../../analysis/next/advise.ts";
import type { StepGroup } from "../../../analysis/next/groups.ts";
import { queueable } from "../../../analysis/next/groups.ts";
import type { Choice } from "../../../analysis/report/schema.ts";
import { count } from "../../../util/wording.ts";
import { ActionForm, Badge, Folded, Name, Panel } from "../../components.tsx";
import { withQuery } from "../../links.ts";
import { branchesField } from "../queue.tsx";
import { BranchRow } from "./branch-row.tsx";
import { PreferLink, preferencesOf } from "./preferences.tsx";
import type { PortfolioView } from "./view.ts";

const ROWS_SHOWN = 6;
const QUIET_ROWS_SHOWN = 3;
const CHOICES_SHOWN = 2;
/** A remote can have tens of thousands of omitted branches. The search finds those that are not listed. */
const OMITTED_ROWS_MAX = 200;

export function StepPanel({ view, group }: { view: PortfolioView; group: StepGroup }) {
  const { step, title, branches } = group;
  if (step === "choose") return <Choices view={view} total={branches.length} />;
  const asides: Partial<Record<StepGroup["step"], string>> = {
    land: "In this order, rehearsed merge by merge",
    update: `These conflict with ${view.report.base.name}`,
  };
  return (
    <Panel id={step} title={title} count={branches.length} aside={<span class="quiet">{asides[step]}</span>}>
      <Folded
        items={branches.map((branch) => <BranchRow view={view} branch={branch} />)}
        shown={step === "landed" ? QUIET_ROWS_SHOWN : ROWS_SHOWN}
      />
      {step === "land" && <QueueButton view={view} />}
    </Panel>
  );
}

function QueueButton({ view: { request, report, found } }: { view: PortfolioView }) {
  const branches = queueable(report).filter(({ name }) => found.has(name));
  if (!request.mayWrite || branches.length === 0) return null;
  return (
    <ActionForm action="queue" fields={branchesField(branches)} class="panel-foot inline">
      <button type="submit" class="primary">
        Queue these
      </button>
      <span>
        {count(branches.length, "branch", "branches")}, stacks included and forks left out, in one train
      </span>
    </ActionForm>
  );
}

function Choices({ view, total }: { view: PortfolioView; total: number }) {
  const { request, report, found } = view;
  const suggested = suggestedNames(report).length;
  const aside = suggested > 0 && (
    <a href={withQuery(request.home, { ...preferencesOf(request), suggest: "true" })}>
      Take all suggestions, and land {suggested.toLocaleString("en")} more
    </a>
  );
  const items = report.choices.flatMap((choice, index) =>
    choice.branches.some((name) => found.has(name)) ? (
      <ChoiceItem view={view} choice={choice} number={index + 1} />
    ) : (
      []
    ),
  );
  return (
    <Panel id="choose" title="Choose" count={total} aside={aside}>
      <Folded items={items} shown={CHOICES_SHOWN} />
    </Panel>
  );
}

function ChoiceItem({ view, choice, number }: { view: PortfolioView; choice: Choice; number: number }) {
  const { request, report, found } = view;
  const { branches, paths, suggestion } = choice;
  const { prefer, suggest } = preferencesOf(request);
  const isSuggested = (name: string): boolean => suggestion.prefer.includes(name);
  const rows = [...suggestion.prefer, ...branches.filter((name) => !isSuggested(name))].flatMap((name) => {
    const branch = found.has(name) && view.branches.get(name);
    if (!branch) return [];
    return (
      <BranchRow view={view} branch={branch}>
        {isSuggested(name) && <Badge tone="good">Suggested</Badge>}
        <PreferLink request={request} report={report} name={name} short />
      </BranchRow>
    );
  });
  return (
    <li class="choice" data-key={branches[0]}>
      <div class="choice-head">
        <h3>
          Choice {number}: {count(branches.length, "branch", "branches")}
          {paths.length > 0 && (
            <span class="quiet">
              , mostly over <Name>{paths[0]}</Name>
            </span>
          )}
        </h3>
        <p class="quiet">
          {suggestion.why}{" "}
          {suggestion.prefer.length > 0 && (
            <a href={withQuery(request.home, { prefer: [...prefer, ...suggestion.prefer], suggest })}>
              Take the suggestion<span class="unseen"> of choice {number}</span>
            </a>
          )}
        </p>
      </div>
      <Folded items={rows} shown={QUIET_ROWS_SHOWN} />
    </li>
  );
}

export function OmittedBranches({ view: { report, found } }: { view: PortfolioView }) {
  const omitted = report.omitted.filter(({ name }) => found.has(name));
  const rows = omitted.slice(0, OMITTED_ROWS_MAX).map(({ name, why }) => (
    <li data-key={name}>
      <div class="grow">
        <Name>{name}</Name>
        <p class="quiet">{why}</p>
      </div>
    </li>
  ));
  return <List id="omitted" title="Not compared" rows={rows} total={omitted.length} />;
}

export function HotFiles({ view: { report } }: { view: PortfolioView }) {
  const rows = report.hotFiles.map(({ path, branches }) => (
    <li data-key={path}>
      <span class="grow">
        <Name>{path}</Name>
      </span>
      <span class="quiet">{count(branches, "branch", "branches")}</span>
    </li>
  ));
  return <List id="hot" title="Most changed files" rows={rows} total={rows.length} />;
}

function List({ id, title, rows, total }: { id: string; title: string; rows: Child[]; total: number }) {
  if (rows.length === 0) return null;
  return (
    <Panel id={id} title={title} count={total}>
      <Folded items={rows} shown={ROWS_SHOWN} />
    </Panel>
  );
}
