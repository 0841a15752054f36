/** Narrows an analysis to another base, to some branches, or to what git alone can tell. */
export interface AnalysisOptions {
  readonly base?: string;
  readonly branches?: readonly string[];
  /** Only the pairs that have this branch are merged. */
  readonly around?: string;
  /** `false` turns the semantic rules off, and leaves that evidence `unknown`. */
  readonly semantic?: boolean;
}
