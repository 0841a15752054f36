import { analyzeBranches } from "../../analysis/analyze.ts";
import { writeReport } from "../../analysis/report/write-report.ts";
import type { Work } from "../../jobs/work.ts";
import { DOCUMENT_BRANCHES_MAX, REPORT_BRANCHES_MAX } from "../../limits.ts";
import { browse } from "../../repo/browse.ts";
import type { RepoReader } from "../../repo/reader.ts";
import type { RepoConfig } from "../../settings/repo-config.ts";
import { gatherEvidence } from "./evidence.ts";
import { explainCollisions, explainConflict } from "./explain-conflict.ts";
import { previewMerge, withHeadAt } from "./merge-preview.ts";
import type { AnalysisRequest, FinishedAnalysis } from "./request.ts";
import { findTouches } from "./touches.ts";

/** Whether a request is a small question, which goes ahead of reports. */
export function isQuick({ kind }: AnalysisRequest): boolean {
  return kind !== "report" && kind !== "evidence";
}

/** Does the git work of a request to the portfolio. A report is then completed by `advisedReport`. */
export async function* handleRequest(
  repo: RepoReader,
  config: RepoConfig,
  request: AnalysisRequest,
): Work<FinishedAnalysis> {
  if (request.kind === "preview") return finished(yield* previewMerge(repo, request.ours, request.theirs), 0);
  if (request.kind === "browse")
    return finished({ text: yield* browse(repo, config.base, request.request) }, 0);
  if (request.kind === "conflict") return finished(yield* explainConflict(repo, config, request), 0);
  if (request.kind === "collisions")
    return finished(
      yield* explainCollisions(yield* withHeadAt(repo, request.branch, request.at), config, request),
      0,
    );
  if (request.kind === "touches") return finished(yield* findTouches(repo, config, request), 0);
  if (request.kind === "evidence") {
    const analysis = yield* analyzeBranches(repo, config, request, DOCUMENT_BRANCHES_MAX);
    return finished(yield* gatherEvidence(repo, config.repository, analysis), analysis.omitted.length);
  }
  const { prefer = [] } = request;
  const analysis = yield* analyzeBranches(repo, config, request, REPORT_BRANCHES_MAX);
  return finished(yield* writeReport(repo, config.repository, analysis, prefer), analysis.omitted.length);
}

function finished(result: object, omitted: number): FinishedAnalysis {
  return { state: "done", json: JSON.stringify(result), omitted };
}
