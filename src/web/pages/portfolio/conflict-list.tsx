/** The portfolio's list of conflicts, in pages. */
import type { ReportPair } from "../../../analysis/report/schema.ts";
import { listNames } from "../../../analysis/report/wording.ts";
import { Empty, Folded, Name, Pager, Panel } from "../../components.tsx";
import { withQuery } from "../../links.ts";
import { kindOf, Mark } from "./matrix.tsx";
import { preferencesOf } from "./preferences.tsx";
import type { PortfolioView } from "./view.ts";

const CONFLICTS_SHOWN = 10;
const CONFLICTS_ON_A_PAGE = 200;

export function Conflicts({ view }: { view: PortfolioView }) {
  const { request, graph, found } = view;
  const { home, query } = request;
  const conflicts = graph.conflicts.filter(({ left, right }) => found.has(left) || found.has(right));
  const pages = Math.ceil(conflicts.length / CONFLICTS_ON_A_PAGE);
  const page = Math.max(1, Math.min(pages, Math.trunc(Number(query.get("page"))) || 1));
  const linkTo = (to: number) =>
    to >= 1 &&
    to <= pages &&
    `${withQuery(home, { q: query.get("q"), ...preferencesOf(request), page: String(to) })}#conflicts`;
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
