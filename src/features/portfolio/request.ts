/** What can be asked of a repository's mirror, and what comes back. */

import type { AnalysisOptions } from "../../analysis/options.ts";
import type { Oid } from "../../git/object.ts";
import type { Progress } from "../../jobs/work.ts";
import type { BrowseRequest } from "../../repo/browse.ts";
import type { TouchesRequest } from "./touches.ts";

export interface ReportRequest extends AnalysisOptions {
  readonly kind: "report";
  readonly prefer?: readonly string[];
  /** Also prefers the suggestion of every choice. */
  readonly suggest?: boolean;
}

export type AnalysisRequest =
  | ({ readonly kind: "evidence" } & AnalysisOptions)
  | ReportRequest
  | { readonly kind: "conflict"; readonly left: string; readonly right: string; readonly base?: string }
  | TouchesRequest
  /** With `at`, the branch is taken to be at that commit. */
  | { readonly kind: "collisions"; readonly branch: string; readonly at?: Oid; readonly base?: string }
  | { readonly kind: "browse"; readonly request: BrowseRequest }
  | { readonly kind: "preview"; readonly ours: string; readonly theirs: string };

export interface FinishedAnalysis {
  readonly state: "done";
  /** The result as JSON text, which most routes send on without parsing it. */
  readonly json: string;
  /** How many branches were left out. */
  readonly omitted: number;
}

export type AnalysisResult = FinishedAnalysis | { readonly state: "pending"; readonly progress: Progress };
