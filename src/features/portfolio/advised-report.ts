/** Answers a request for the report: git's part of it from the mirror, and then the next steps. */
import { advise, suggestedNames } from "../../analysis/next/advise.ts";
import type { GitReport } from "../../analysis/report/git-report.ts";
import type { Readiness } from "../../analysis/report/readiness.ts";
import type { AnalysisResult, ReportRequest } from "./request.ts";

export interface ReportSources {
  /** Answers with a `GitReport`. */
  analyze(request: ReportRequest): Promise<AnalysisResult>;
  readiness(report: GitReport): Promise<Readiness>;
}

export async function advisedReport(
  { suggest, ...request }: ReportRequest,
  sources: ReportSources,
): Promise<AnalysisResult> {
  const result = await sources.analyze(request);
  if (result.state === "pending") return result;
  const gitReport: GitReport = JSON.parse(result.json);
  const readiness = await sources.readiness(gitReport);
  const report = advise(gitReport, readiness);
  const suggested = suggest ? suggestedNames(report) : [];
  if (suggested.length === 0) return { ...result, json: JSON.stringify(report) };
  const prefer = [...(request.prefer ?? []), ...suggested];
  return advisedReport({ ...request, prefer }, { ...sources, readiness: async () => readiness });
}
