import type { Report, ReportBranch, ReportPair } from "../../../analysis/report/schema.ts";
import { withQuery } from "../../links.ts";
import type { PageRequest } from "../../page.ts";
import { ConflictGraph } from "./conflict-graph.ts";

/** The report, with the indexes and links that the parts of the portfolio page share. */
export interface PortfolioView {
  readonly report: Report;
  readonly graph: ConflictGraph;
  readonly branches: ReadonlyMap<string, ReportBranch>;
  /** Each branch's position in the landing order, from 1. */
  readonly positions: ReadonlyMap<string, number>;
  linkToConflict(pair: ReportPair): string;
  linkToBranch(name: string): string;
}

export function portfolioViewOf({ home, query }: PageRequest, report: Report): PortfolioView {
  const prefer = query.getAll("prefer");
  return {
    report,
    graph: new ConflictGraph(report),
    branches: new Map(report.branches.map((branch) => [branch.name, branch])),
    positions: new Map(report.order.land.map((name, index) => [name, index + 1])),
    linkToConflict: ({ left, right }) => withQuery(`${home}/conflict`, { left, right, prefer }),
    linkToBranch: (q) => withQuery(home, { q, prefer }),
  };
}
