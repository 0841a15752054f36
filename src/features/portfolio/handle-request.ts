import { analyzeBranches } from "../../analysis/analyze.ts";
import { writeReport } from "../../analysis/report/report.ts";
import { checkBranchesExist } from "../../analysis/select-branches.ts";
import type { Work } from "../../jobs/work.ts";
import { DOCUMENT_BRANCHES_MAX, REPORT_BRANCHES_MAX } from "../../limits.ts";
import { browse } from "../../repo/browse.ts";
import type { RepoReader } from "../../repo/reader.ts";
import type { RepoConfig } from "../../settings/repo-config.ts";
import { explainConflict } from "./conflict.ts";
import { gatherEvidence } from "./evidence.ts";
import { previewMerge } from "./preview.ts";
import type { AnalysisRequest, FinishedAnalysis } from "./request.ts";
import { findTouches } from "./touches.ts";

/** The one way into the portfolio's rules. */
export async function* handleRequest(
  repo: RepoReader,
  config: RepoConfig,
  question: AnalysisRequest,
): Work<FinishedAnalysis> {
  if (question.kind === "preview") return done(yield* previewMerge(repo, question.ours, question.theirs), 0);
  if (question.kind === "browse")
    return done({ text: yield* browse(repo, config.base, question.request) }, 0);
  if (question.kind === "conflict") return done(yield* explainConflict(repo, config, question), 0);
  if (question.kind === "touches") return done(yield* findTouches(repo, config, question), 0);
  if (question.kind === "evidence") {
    const survey = yield* analyzeBranches(repo, config, question, DOCUMENT_BRANCHES_MAX);
    return done(yield* gatherEvidence(repo, config.repository, survey), survey.omitted.length);
  }
  const { prefer = [] } = question;
  checkBranchesExist(repo.listing, prefer, "prefer");
  const survey = yield* analyzeBranches(repo, config, question, REPORT_BRANCHES_MAX);
  return done(yield* writeReport(repo, config.repository, survey, prefer), survey.omitted.length);
}

function done(result: object, omitted: number): FinishedAnalysis {
  return { state: "done", json: JSON.stringify(result), omitted };
}
