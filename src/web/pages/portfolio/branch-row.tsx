/** One branch in a list: what it is, whose it is, and its next step. */

import type { PropsWithChildren } from "hono/jsx";
import { isFromFork, titleOf } from "../../../analysis/next/groups.ts";
import type { ReportBranch, ReportPull } from "../../../analysis/report/schema.ts";
import { subjectOfUnknown } from "../../../analysis/report/wording.ts";
import { hashText } from "../../../util/hash.ts";
import { ActionForm, Badge, capitalised, Name, type Tone } from "../../components.tsx";
import type { PortfolioView } from "./view.ts";

const UNKNOWNS_SHOWN_MAX = 5;

const CHECK_LABELS: Partial<Record<ReportBranch["checks"], readonly [Tone, string]>> = {
  green: ["good", "Checks passed"],
  red: ["bad", "Checks failed"],
  pending: ["busy", "Checks running"],
  unknown: ["doubt", "Checks unknown"],
};

/** `children` are the row's actions. */
export function BranchRow({
  view,
  branch,
  children,
}: PropsWithChildren<{ view: PortfolioView; branch: ReportBranch }>) {
  const { name, headSha, next, checks, pulls, unknown, landed } = branch;
  const { title, author } = titleOf(branch);
  const position = view.positions.get(name);
  const checkLabel = !landed && CHECK_LABELS[checks];
  return (
    <li data-key={name} data-news={hashText([name, headSha, next.step, ...next.with].join(" "))}>
      {position && <span class="place">{position}</span>}
      <div class="grow">
        <div class="spread">
          <a class="name" href={view.linkToBranch(name)} dir="auto">
            {name}
          </a>
          <span class="facts apart">
            <span class="badge busy news">New</span>
            {pulls.map((pull) => (
              <PullLink {...pull} />
            ))}
            {checkLabel && <Badge tone={checkLabel[0]}>{checkLabel[1]}</Badge>}
            {children}
          </span>
        </div>
        <p>
          <bdi>{title}</bdi>{" "}
          <span class="quiet">
            by <bdi>{author}</bdi>
          </span>
        </p>
        <Advice view={view} branch={branch} />
        {view.request.mayWrite && <RepairButton view={view} branch={branch} />}
        {unknown.length > 0 && next.step !== "inspect" && <Unknowns unknown={unknown} />}
      </div>
    </li>
  );
}

/** A branch that has lost to one in the landing order can be made to follow that one. */
function RepairButton({ view, branch }: { view: PortfolioView; branch: ReportBranch }) {
  const { name, headSha, next } = branch;
  const rival = next.step === "choose" ? next.with.find((other) => view.positions.has(other)) : undefined;
  if (isFromFork(branch) || !(rival || next.step === "fix" || next.step === "update")) return null;
  return (
    <ActionForm action="repair" fields={{ branch: name, headSha, with: rival ?? "" }}>
      <button type="submit" class="small">
        Send to an agent{rival && `, to follow ${rival}`}
        <span class="unseen">: {name}</span>
      </button>
    </ActionForm>
  );
}

function PullLink({ number, url }: ReportPull) {
  // The address comes from the forge, so it may be anything.
  return /^https?:\/\//.test(url) ? <a href={url}>#{number}</a> : <span class="quiet">#{number}</span>;
}

/** A list shows the cause alone where the rest is the same for every row. A search shows all. */
function Advice({ view, branch: { name, next } }: { view: PortfolioView; branch: ReportBranch }) {
  if (next.step === "land" && !view.search) return null;
  const withBase = view.graph.between(view.report.base.name, name);
  const isBrief = !view.search && (next.step === "update" || next.step === "choose");
  return (
    <>
      <p class="quiet">
        {isBrief ? `${capitalised(next.cause)}.` : next.text.replace(next.command ?? "", "")}{" "}
        {withBase && <a href={view.linkToConflict(withBase)}>See the conflict with {withBase.left}</a>}
      </p>
      {next.command && !isBrief && <code class="command">{next.command}</code>}
    </>
  );
}

/** The first cause is always in sight, since it is often the real error. */
function Unknowns({ unknown: [first, ...rest] }: Pick<ReportBranch, "unknown">) {
  return (
    <div class="quiet">
      Not checked: <Name>{subjectOfUnknown(first.path)}</Name>: {first.why}
      {rest.length > 0 && (
        <details>
          <summary>{rest.length} more</summary>
          <UnknownList unknown={rest} />
        </details>
      )}
    </div>
  );
}

export function UnknownList({ unknown }: Pick<ReportBranch, "unknown">) {
  return (
    <ul>
      {unknown.slice(0, UNKNOWNS_SHOWN_MAX).map(({ path, why }) => (
        <li>
          <Name>{subjectOfUnknown(path)}</Name>: {why}
        </li>
      ))}
      {unknown.length > UNKNOWNS_SHOWN_MAX && <li>And {unknown.length - UNKNOWNS_SHOWN_MAX} more.</li>}
    </ul>
  );
}
