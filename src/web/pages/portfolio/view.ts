import type { Report, ReportBranch, ReportPair } from "../../../analysis/report/schema.ts";
import { withQuery } from "../../links.ts";
import type { PageRequest } from "../../page.ts";
import { ConflictGraph } from "./conflict-graph.ts";
import { preferencesOf } from "./preferences.tsx";
import { namesFound } from "./search.ts";

/** The report, with the indexes and links that the parts of the portfolio page share. */
export interface PortfolioView {
  readonly request: PageRequest;
  readonly report: Report;
  readonly graph: ConflictGraph;
  readonly branches: ReadonlyMap<string, ReportBranch>;
  /** Each branch's position in the landing order, from 1. */
  readonly positions: ReadonlyMap<string, number>;
  readonly search: string;
  /** The names of the branches that the search finds, which is all of them when it is empty. */
  readonly found: ReadonlySet<string>;
  linkToConflict(pair: ReportPair): string;
  linkToBranch(name: string): string;
}

export function portfolioViewOf(request: PageRequest, report: Report): PortfolioView {
  const { home, query } = request;
  const preferences = preferencesOf(request);
  const search = query.get("q")?.trim() ?? "";
  return {
    request,
    report,
    graph: new ConflictGraph(report),
    branches: new Map(report.branches.map((branch) => [branch.name, branch])),
    positions: new Map(report.order.land.map((name, index) => [name, index + 1])),
    search,
    found: namesFound(report, search),
    linkToConflict: ({ left, right }) => withQuery(`${home}/conflict`, { left, right, ...preferences }),
    linkToBranch: (q) => withQuery(home, { q, ...preferences }),
  };
}
