// Written by `npm run generate`. Do not edit.

export type AcknowledgeEntriesAnswer = {
  acknowledged: number;
};

export type AcknowledgeEntriesBody = {
  ids: readonly string[];
};

export type AppendPlanBody = {
  text: string;
  /** How many of the user's messages came before it */
  afterUserMessage?: number;
  verdict: "approved" | "rejected" | "abandoned";
  comment?: string;
  /** For the admin: who to act as */
  actor?: string;
};

export type AppendRunLogAnswer = {
  text: "";
  /** In UTF-16 code units from the log's start */
  offset: number;
};

export type AppendRunLogBody = {
  /** In UTF-16 code units from the log's start */
  offset: number;
  text: string;
};

/** A break that stands in the base. Its locations are in the base */
export type BaseFinding = {
  kind:
    | "missing_symbol"
    | "missing_module"
    | "signature_changed"
    | "duplicate_definition"
    | "missing_member"
    | "sequence_clash"
    | "dependency_removed"
    | "unknown_member"
    | "missing_case"
    | "lock_mismatch"
    | "unused_name";
  symbol: string;
  message: string;
  locations: {
    branch: string;
    path: string;
    line: number;
  }[];
  /** The line that must change once both sides are merged */
  fix: {
    /** The branch that has the line */
    branch: string;
    path: string;
    line: number;
    /** The line and what to do there, as a sentence */
    text: string;
    /** What the line should name instead, where that is known */
    to: string | null;
  };
  /** The commits that clash, oldest first. The break arose in the last */
  commits: {
    sha: string;
    subject: string;
  }[];
};

export type Boundary = {
  action: "none" | "dispatched" | "waiting" | "landed" | "superseded" | "conflicted" | "failed";
  /** Where the branch stands now. After `landed`, the agent must reset to it */
  tip: string;
  compactor?: string;
  why?: string;
};

export type CallBoundaryBody = {
  /** The agent asks for a checkpoint. Only the trigger on_flush heeds it */
  flush?: boolean;
  /** Default: agents/<agentId> */
  branch?: string;
};

export type Card = {
  number: string;
  /** From the repository's root */
  file: string;
  title: string;
  stage: "backlog" | "to-do" | "in-progress" | "review" | "done" | "archive";
  type: string | null;
  assignee: string | null;
  dependsOn: string[];
  isPhase: boolean;
  members: string[];
  drift: string[];
};

export type Checkpoint = {
  agentId: string;
  branch: string;
  due: boolean;
  commitsSinceCheckpoint: number;
  secondsSinceCheckpoint: number;
  flushRequested: boolean;
  isCompactor: boolean;
  /** The commit that the clock runs from */
  origin: string | null;
  tip: string;
  trigger: "every_n_commits" | "every_t_seconds" | "on_flush" | null;
  n: number | null;
  /** Why a boundary cannot compact this branch */
  problem: string | null;
  /** When it is due and no compactor is at work: what it waits for */
  overdue: string | null;
  /** The one in flight. The state is its run's, so see `failure` too */
  compaction: {
    compactor: string;
    state: "held" | "queued" | "running" | "finished" | "expired" | "stopped";
  } | null;
  /** Set while the newest compaction since the origin is one that failed */
  failure: {
    why: string;
    /** No compaction starts before then */
    retryAt: string | null;
  } | null;
};

/** Branches that are held because they conflict with each other */
export type Choice = {
  branches: string[];
  /** The files that cause most of their conflicts */
  paths: string[];
  suggestion: {
    /** A largest set that can land together */
    prefer: string[];
    why: string;
  };
};

export type Citations = {
  assertionIds: string[];
  recordIds: string[];
  relationIds: string[];
};

export type Claim = {
  id: string;
  kind: "work" | "plan" | "compact" | "repair";
  card: {
    number: string;
    file: string;
    title: string;
    text: string;
  } | null;
  /** The repository, without credentials */
  url: string;
  /** It exists already */
  branch: string;
  baseBranch: string;
  baseSha: string;
  /** For a card: the base on which its phase will land */
  repositoryBase?: string;
  /** Whether a merge with no conflict may be pushed as it is */
  isMergeEnough?: boolean;
  session: string;
  /** In mode plan, the agent must only read */
  mode: "default" | "plan";
  prompt: string;
  leaseSeconds: number;
  /** owner/name */
  repository: string;
  /** For the kind repair: push nothing unless the branch is still here */
  headSha?: string;
  /** Present if the run is to put earlier work right */
  repair?: {
    cause: "checks" | "conflict" | "review" | "failure";
    /** Counts from 1 each time that a person starts the work */
    attempt: number;
    /** The commit to merge first */
    merge?: string;
  };
};

export type ClaimAnyRunBody = {
  runner: string;
  /** What it takes. Without this, it gets no run of the kind repair, and no repair that needs a merge */
  kinds?: readonly ("work" | "plan" | "compact" | "repair")[];
};

export type ClaimRunBody = {
  runner: string;
  /** What it takes. Without this, it gets no run of the kind repair, and no repair that needs a merge */
  kinds?: readonly ("work" | "plan" | "compact" | "repair")[];
};

export type Conflict = {
  /** The name of the base branch */
  base: string;
  left: {
    name: string;
    sha: string;
  };
  right: {
    name: string;
    sha: string;
  };
  /** Textual conflicts */
  files: {
    path: string;
    /** Empty for the files past the limit */
    places: Excerpt[][];
    placesOmitted: number;
  }[];
  findings: {
    kind:
      | "missing_symbol"
      | "missing_module"
      | "signature_changed"
      | "duplicate_definition"
      | "missing_member"
      | "sequence_clash"
      | "dependency_removed"
      | "unknown_member"
      | "missing_case"
      | "lock_mismatch"
      | "unused_name";
    symbol: string;
    message: string;
    locations: {
      branch: string;
      path: string;
      line: number;
    }[];
    /** The line that must change once both sides are merged */
    fix: {
      /** The branch that has the line */
      branch: string;
      path: string;
      line: number;
      /** The line and what to do there, as a sentence */
      text: string;
      /** What the line should name instead, where that is known */
      to: string | null;
    };
    /** The left side, then the right */
    sides: Excerpt[];
  }[];
  unknown: {
    path: string;
    why: string;
  }[];
};

export type CreateCardBody = {
  /** It may be left out with `issue` */
  title?: string;
  /** The forge's issue that the card quotes, and that its pull request closes */
  issue?: number;
  body?: string;
  stage?: "backlog" | "to-do" | "in-progress" | "review" | "done" | "archive";
  type?: string;
  assignee?: string;
  dependsOn?: readonly (string | number)[];
  /** Makes it a phase of these cards, in this order */
  members?: readonly (string | number)[];
  parallel?: number;
  /** For the admin: who to act as */
  actor?: string;
};

export type Delivery = {
  id: string;
  /** The target's kind, or log */
  kind: string;
  state: "pending" | "delivered" | "failed";
  attempts: number;
  lastError: string | null;
  title: string;
  /** While it is pending: when its target is tried next */
  nextAttemptAt: string | null;
};

export type DoctorCheck = {
  /** git, push, base, forge, guard, train checks, landing, chat[<index>] or model */
  name: string;
  state: "ok" | "failed" | "skipped";
  /** What was seen, and for a failure what to fix */
  detail: string;
};

export type EditCardAnswer = {
  number: string;
  /** From the repository's root */
  file: string;
  title: string;
  stage: "backlog" | "to-do" | "in-progress" | "review" | "done" | "archive";
  type: string | null;
  assignee: string | null;
  dependsOn: string[];
  isPhase: boolean;
  members: string[];
  drift: string[];
  text: string;
  /** Names this version of the text */
  blobSha: string;
};

export type EditCardBody = {
  text: string;
  blobSha: string;
  /** For the admin: who to act as */
  actor?: string;
};

export type Evidence = {
  schemaVersion: "t2c.branch-evidence/v1";
  repository: string;
  toolVersion: string;
  base: {
    sha: string;
    treeSha: string;
    graphFingerprint: string;
    truthMapFingerprint: string;
  };
  candidates: {
    name: string;
    headSha: string;
    treeSha: string;
    mergeBaseSha: string;
    aheadBy: number;
    behindBy: number;
    pullRequests: number[];
    patchId: string | null;
    baseTextualMerge: "clean" | "conflict" | "unknown";
    semanticEvidence: "complete" | "unknown";
    graphFingerprint: string;
    truthMapFingerprint: string;
    assertionChanges: {
      assertionIds: string[];
      recordIds: string[];
      relationIds: string[];
      kind: "added" | "modified" | "removed";
    }[];
    baseSemanticConflict: Citations;
  }[];
  pairs: {
    left: string;
    right: string;
    textualMerge: "clean" | "conflict" | "unknown";
    semanticEvidence: "complete" | "unknown";
    ordering: "independent" | "left_after_right" | "right_after_left" | "unknown";
    orderingEvidence: Citations;
    semanticConflict: Citations;
  }[];
};

export type Excerpt = {
  branch: string;
  path: string;
  lines: {
    /** In the file as the branch has it */
    number: number;
    text: string;
    /** It is at issue. The others surround it */
    marked: boolean;
  }[];
  /** What the lines do not show, as one sentence */
  note: string | null;
};

export type ExportPage = {
  format: "branchyard.export/v1";
  repository: string;
  /** Asks for the next page; null on the last */
  cursor: string | null;
  /** Covers the state, and not the settings */
  digest: string;
  state: {
    /** The same on every page of one export */
    id: string;
    part: number;
    yard: {
      /** Of its schema */
      version: number;
      slices: {
        table: string;
        columns: string[];
        rows: (string | number | null)[][];
      }[];
    };
    inbox: {
      /** Of its schema */
      version: number;
      slices: {
        table: string;
        columns: string[];
        rows: (string | number | null)[][];
      }[];
    };
    heartbeat: {
      /** Of its schema */
      version: number;
      slices: {
        table: string;
        columns: string[];
        rows: (string | number | null)[][];
      }[];
    };
  };
  /** On the last page */
  registration?: {
    settings: Settings;
    tokens: {
      id: string;
      name: string;
      scope: "read" | "runner" | "write";
      createdAt: string;
      digest: string;
    }[];
    /** Those that are good for it */
    teamTokens?: {
      id: string;
      name: string;
      scope: "read" | "runner" | "write";
      createdAt: string;
      digest: string;
      repositories: string[];
    }[];
    /** How deliveries name each chat target */
    chatTags: string[];
  };
};

export type ExportRepositoryQuery = {
  /** Includes the secrets, in the clear */
  secrets?: boolean;
  /** The `cursor` of the page before */
  cursor?: string;
};

/** A break that git merges cleanly */
export type Finding = {
  kind:
    | "missing_symbol"
    | "missing_module"
    | "signature_changed"
    | "duplicate_definition"
    | "missing_member"
    | "sequence_clash"
    | "dependency_removed"
    | "unknown_member"
    | "missing_case"
    | "lock_mismatch"
    | "unused_name";
  symbol: string;
  message: string;
  locations: {
    branch: string;
    path: string;
    line: number;
  }[];
  /** The line that must change once both sides are merged */
  fix: {
    /** The branch that has the line */
    branch: string;
    path: string;
    line: number;
    /** The line and what to do there, as a sentence */
    text: string;
    /** What the line should name instead, where that is known */
    to: string | null;
  };
};

export type FinishRunBody = {
  exitCode: number;
  output?: string;
  usage?: {
    usd?: number | null;
    inputTokens?: number | null;
    outputTokens?: number | null;
  };
};

export type ForgeWebhookAnswer = {
  ok: true;
};

export type GetBoardAnswer = {
  cards: Card[];
  problems: {
    file: string;
    /** The line that stops the card, unless the whole file cannot be read */
    line?: number;
    why: string;
  }[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
};

export type GetBoardQuery = {
  /** Default: all */
  limit?: number;
  /** The `cursor` of the page before */
  cursor?: string;
};

export type GetCardAnswer = {
  number: string;
  /** From the repository's root */
  file: string;
  title: string;
  stage: "backlog" | "to-do" | "in-progress" | "review" | "done" | "archive";
  type: string | null;
  assignee: string | null;
  dependsOn: string[];
  isPhase: boolean;
  members: string[];
  drift: string[];
  text: string;
  /** Names this version of the text */
  blobSha: string;
};

export type GetCheckpointQuery = {
  /** Default: agents/<agentId> */
  branch?: string;
  /** The agent asks for a checkpoint. Only the trigger on_flush heeds it */
  flush?: boolean;
};

export type GetCollisionsAnswer = {
  conflicts: Conflict[];
  conflictsOmitted: number;
  /** The merges, with the base or another branch, that could not be decided */
  undecided: {
    with: string;
    path: string;
    why: string;
  }[];
};

export type GetCollisionsQuery = {
  branch: string;
  /** Take the branch to be at this commit, which the remote must have */
  at?: string;
  /** Compare with this branch instead of the usual base */
  base?: string;
};

export type GetConflictQuery = {
  left: string;
  right: string;
  /** Compare with this branch instead of the usual base */
  base?: string;
};

export type GetEvidenceQuery = {
  /** Compare with this branch instead of the usual base */
  base?: string;
  /** Only these branches: a,b or a repeated parameter */
  branches?: readonly string[];
  /** false turns the semantic rules off, which is quicker, and leaves that evidence unknown */
  semantic?: boolean;
};

export type GetHealthAnswer = {
  ok: true;
};

export type GetHeartbeatAnswer = {
  enabled: boolean;
  busy: boolean;
  lastOutcome:
    | "disabled"
    | "busy"
    | "not_due"
    | "quiet_hours"
    | "over_budget"
    | "unchanged"
    | "nothing"
    | "findings"
    | "failed"
    | null;
  lastError: string | null;
  lastRunAt: string | null;
  /** The earliest time that the schedule, quiet hours and the budget allow. Null if they allow none */
  nextDueAt: string | null;
  /** What sets that time. With `change` a turn is due, and is taken once the facts differ */
  waitsFor: "schedule" | "quiet_hours" | "budget" | "change" | null;
  spentTodayUsd: number;
  tokensToday: {
    input: number;
    output: number;
  };
};

export type GetOpenApiAnswer = Record<string, unknown>;

export type GetPortfolioQuery = {
  /** Compare with this branch instead of the usual base */
  base?: string;
  /** Only these branches: a,b or a repeated parameter */
  branches?: readonly string[];
  /** false turns the semantic rules off, which is quicker, and leaves that evidence unknown */
  semantic?: boolean;
};

export type GetReportQuery = {
  /** Compare with this branch instead of the usual base */
  base?: string;
  /** Only these branches: a,b or a repeated parameter */
  branches?: readonly string[];
  /** false turns the semantic rules off, which is quicker, and leaves that evidence unknown */
  semantic?: boolean;
  /** Branches that win their conflicts */
  prefer?: readonly string[];
  /** true also prefers the suggestion of every choice */
  suggest?: boolean;
};

export type GetRunLogAnswer = {
  text: string;
  /** Asks for what follows */
  offset: number;
  /** Whether more may follow */
  isLive: boolean;
};

export type GetRunLogQuery = {
  /** Where to start. A negative one counts from the end */
  offset?: number | null;
};

export type GetTouchesQuery = {
  /** A file or a folder. Repeat the parameter for more */
  paths: readonly string[];
  /** Compare with this branch instead of the usual base */
  base?: string;
  /** true also says where in each file */
  lines?: boolean;
};

export type GetUsageAnswer = {
  storedBytes: number;
  /** Since its objects were last woken */
  rowsWritten: number;
};

export type HoldPhaseBody = {
  /** For the admin: who to act as */
  actor?: string;
};

export type ImportRepositoryAnswer = {
  done: boolean;
  /** Settings that the export left out. PATCH them in */
  missingSecrets: string[];
};

export type InboxEntry = {
  id: string;
  kind: string;
  title: string;
  body: string;
  createdAt: string;
  /** A person has acknowledged it, or Branchyard has closed it */
  acked: boolean;
  /** When Branchyard closed it, because its cause was gone or a newer entry took its place */
  closedAt: string | null;
  /** The dashboard's page that shows its cause. It follows /ui/<owner>/<name> */
  page: string;
};

export type IssueTeamTokenAnswer = {
  name: string;
  scope: "read" | "runner" | "write";
  /** Patterns such as `acme/*`. They cover repositories that are registered later too */
  repositories: string[];
  id: string;
  createdAt: string;
  token: string;
};

export type IssueTeamTokenBody = {
  name: string;
  scope: "read" | "runner" | "write";
  /** Patterns such as `acme/*`. They cover repositories that are registered later too */
  repositories: readonly string[];
};

export type IssueTokenAnswer = {
  name: string;
  scope: "read" | "runner" | "write";
  id: string;
  createdAt: string;
  token: string;
};

export type IssueTokenBody = {
  name: string;
  scope: "read" | "runner" | "write";
};

export type LandTrainBody = {
  headSha: string;
  /** For the admin: who to act as */
  actor?: string;
};

export type ListCheckpointsAnswer = {
  checkpoints: Checkpoint[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
};

export type ListCheckpointsQuery = {
  limit?: number;
  /** The `cursor` of the page before */
  cursor?: string;
};

export type ListDeliveriesAnswer = {
  deliveries: Delivery[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
};

export type ListDeliveriesQuery = {
  limit?: number;
  cursor?: string;
};

export type ListEventsAnswer = {
  events: {
    id: string;
    at: string;
    type: string;
    text: string;
    phase?: string;
    card?: string;
    run?: string;
    branch?: string;
  }[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
  /** The newest id of all, from which to stream only what is new */
  lastId: string;
};

export type ListEventsQuery = {
  limit?: number;
  cursor?: string;
};

export type ListInboxAnswer = {
  entries: InboxEntry[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
  /** On all pages, whatever the filter */
  unacked: number;
  /** Every kind that the inbox holds */
  kinds: string[];
};

export type ListInboxQuery = {
  limit?: number;
  cursor?: string;
  /** true lists only the entries that still need a person, and false the others */
  open?: boolean;
  /** Only the entries of this kind */
  kind?: string;
};

export type ListPhasesAnswer = {
  phases: Phase[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
};

export type ListPhasesQuery = {
  limit?: number;
  /** The `cursor` of the page before */
  cursor?: string;
};

export type ListPlansAnswer = {
  plans: Plan[];
  pending: PendingPlan;
  /** Asks for the next page; null on the last */
  cursor: string | null;
};

export type ListPlansQuery = {
  limit?: number;
  cursor?: string;
};

export type ListRepositoriesAnswer = {
  repos: {
    repository: string;
  }[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
};

export type ListRepositoriesQuery = {
  limit?: number;
  /** The `cursor` of the page before */
  cursor?: string;
};

export type ListRunsAnswer = {
  runs: Run[];
  today: Usage;
};

export type ListRunsQuery = {
  /** The newest 50 instead, live or not, newest first and without their output */
  recent?: boolean;
  /** The same, of one card */
  card?: string;
};

export type ListSessionsAnswer = {
  sessions: Session[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
};

export type ListSessionsQuery = {
  limit?: number;
  /** The `cursor` of the page before */
  cursor?: string;
  /** Only those whose plan awaits a verdict */
  pending?: boolean;
};

export type ListTeamTokensAnswer = {
  tokens: {
    name: string;
    scope: "read" | "runner" | "write";
    /** Patterns such as `acme/*`. They cover repositories that are registered later too */
    repositories: string[];
    id: string;
    createdAt: string;
  }[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
};

export type ListTeamTokensQuery = {
  limit?: number;
  /** The `cursor` of the page before */
  cursor?: string;
};

export type ListTokensAnswer = {
  tokens: {
    name: string;
    scope: "read" | "runner" | "write";
    id: string;
    createdAt: string;
  }[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
};

export type ListTokensQuery = {
  limit?: number;
  /** The `cursor` of the page before */
  cursor?: string;
};

export type ListTrainsAnswer = {
  trains: Train[];
  /** Asks for the next page; null on the last */
  cursor: string | null;
};

export type ListTrainsQuery = {
  limit?: number;
  cursor?: string;
};

/** One JSON-RPC message */
export type McpAnswer = Record<string, unknown>;

/** One JSON-RPC message */
export type McpBody = Record<string, unknown>;

export type MoveCardBody = {
  to: "backlog" | "to-do" | "in-progress" | "review" | "done" | "archive";
  /** For the admin: who to act as */
  actor?: string;
};

/** Advice, which authorises nothing */
export type NextStep = {
  step: "landed" | "fix" | "update" | "duplicate" | "choose" | "wait" | "review" | "inspect" | "land";
  /** The cause and what to do about it, in whole sentences */
  text: string;
  /** The cause in a few words, for a table. It may be empty for `land` */
  cause: string;
  /** The other branches concerned */
  with: string[];
  /** The shell command with which `text` ends */
  command?: string;
};

/** A JSON Merge Patch of the settings */
export type PatchSettingsBody = Record<string, unknown>;

export type PendingPlan = {
  text: string;
  /** The SHA-256 of the plan's text, in hex */
  digest: string;
  /** How many of the user's messages came before it */
  afterUserMessage?: number;
} | null;

export type Phase = {
  number: string;
  title: string;
  stage: "backlog" | "to-do" | "in-progress" | "review" | "done" | "archive";
  assignee: string | null;
  branch: string;
  /** What its log says */
  state: "idle" | "running" | "halted" | "stopped" | "finished";
  /** What to tell a person: the state, or a finer case of it */
  status:
    | "idle"
    | "running"
    | "halted"
    | "stopped"
    | "finished"
    | "paused"
    | "reopened"
    | "landed"
    | "closed";
  /** The reason for the status paused, reopened or closed */
  why: string | null;
  haltedAt: string | null;
  haltedWhy: string | null;
  /** The cards that the next member depends on */
  waitingOn: string[];
  members: {
    number: string;
    branch: string;
    state: "pending" | "running" | "waiting" | "ready" | "merged" | "halt";
    /** What to tell a person: the state, or a finer case of it */
    status:
      | "pending"
      | "running"
      | "waiting"
      | "ready"
      | "merged"
      | "halt"
      | "queued"
      | "conflict"
      | "skipped";
    why: string | null;
    /** The id of its newest run */
    run: string | null;
    /** How many it has had since a person last ran the phase */
    repairs: number;
    usage: Usage;
  }[];
  usage: Usage;
  /** Whether it is one card that is run with no phase */
  isAlone: boolean;
  drift: string[];
  log: string[];
  /** The log, in which a launch that no runner took does not read as started */
  shownLog: string[];
  /** The minute of the last entry */
  loggedAt: string | null;
  redChecks: {
    branch: string;
    sha: string;
    names: string[];
  }[];
  pullRequest: {
    number: number;
    url: string;
    state: "open" | "merged" | "closed";
  } | null;
  /** Why the last pass could not take its step */
  trouble: {
    code: string;
    detail: string;
    /** It needs a person */
    lasting: boolean;
  } | null;
};

export type Plan = {
  text: string;
  /** The SHA-256 of the plan's text, in hex */
  digest: string;
  /** How many of the user's messages came before it */
  afterUserMessage?: number;
  verdict: "approved" | "rejected" | "abandoned";
  comment?: string;
  actor: string;
  createdAt: string;
};

export type Portfolio = {
  schemaVersion: "t2c.branch/v1";
  generatedAt: string;
  repository: string;
  toolVersion: string;
  base: {
    sha: string;
    treeSha: string;
    graphFingerprint: string;
    truthMapFingerprint: string;
  };
  fingerprint: string;
  candidates: {
    name: string;
    headSha: string;
    treeSha: string;
    mergeBaseSha: string;
    aheadBy: number;
    behindBy: number;
    pullRequests: number[];
    patchId: string | null;
    baseTextualMerge: "clean" | "conflict" | "unknown";
    semanticEvidence: "complete" | "unknown";
    graphFingerprint: string;
    truthMapFingerprint: string;
    baseSemanticConflict: Citations;
    id: string;
    baseSha: string;
    changedAssertionIds: string[];
    recordIds: string[];
    relationIds: string[];
    recommendation:
      | "merge_ready"
      | "merge_after"
      | "conflict"
      | "duplicate"
      | "stale"
      | "rebase_required"
      | "manual_review";
    reasons: (
      | "BASE_TEXTUAL_CONFLICT"
      | "BASE_SEMANTIC_CONFLICT"
      | "PAIR_TEXTUAL_CONFLICT"
      | "PAIR_SEMANTIC_CONFLICT"
      | "NO_UNIQUE_COMMITS"
      | "NO_UNIQUE_ASSERTIONS"
      | "EQUIVALENT_CHANGESET"
      | "BASE_AHEAD_OF_BRANCH"
      | "ORDERED_AFTER_CANDIDATE"
      | "TEXTUAL_EVIDENCE_UNKNOWN"
      | "SEMANTIC_EVIDENCE_UNKNOWN"
      | "PAIR_EVIDENCE_UNKNOWN"
      | "COMPLETE_DISJOINT_EVIDENCE"
    )[];
  }[];
  interactions: {
    left: string;
    right: string;
    textualMerge: "clean" | "conflict" | "unknown";
    semanticEvidence: "complete" | "unknown";
    ordering: "independent" | "left_after_right" | "right_after_left" | "unknown";
    orderingEvidence: Citations;
    semanticConflict: Citations;
    id: string;
    baseSha: string;
    leftHeadSha: string;
    rightHeadSha: string;
    leftMergeBaseSha: string;
    rightMergeBaseSha: string;
    classification:
      | "disjoint"
      | "overlap"
      | "duplicate"
      | "ordered_after"
      | "textual_conflict"
      | "semantic_conflict"
      | "unknown";
    sharedAssertionIds: string[];
  }[];
  stats: {
    candidates: number;
    interactions: number;
    byClassification: {
      disjoint?: number;
      overlap?: number;
      duplicate?: number;
      ordered_after?: number;
      textual_conflict?: number;
      semantic_conflict?: number;
      unknown?: number;
    };
    byRecommendation: {
      merge_ready?: number;
      merge_after?: number;
      conflict?: number;
      duplicate?: number;
      stale?: number;
      rebase_required?: number;
      manual_review?: number;
    };
  };
};

export type PostCheckAnswer = {
  name: string;
  state: "pending" | "success" | "failure";
  url?: string;
};

export type PostCheckBody = {
  name: string;
  state: "pending" | "success" | "failure";
  url?: string;
  /** Of a failure. The part that shows it is kept */
  log?: string;
};

export type Preview =
  | {
      result: "clean";
      treeSha: string;
    }
  | {
      result: "conflict";
      paths: string[];
    }
  | {
      result: "unknown";
      why: string;
    };

export type PreviewMergeBody = {
  /** A branch name or a commit id */
  ours: string;
  /** A branch name or a commit id */
  theirs: string;
};

export type Problem = {
  title: string;
  status: number;
  /** Stable, for programs */
  code: string;
  /** The cause and the remedy, for people */
  detail: string;
  /** With a 500: finds the request in the service's log */
  requestId?: string;
};

export type Progress = {
  stage: string;
  done: number;
  /** 0 while it is not known */
  total: number;
};

export type ProjectEvidenceQuery = {
  generatedAt?: string;
};

export type ProposePlanAnswer = {
  /** The SHA-256 of the plan's text, in hex */
  digest: string;
};

export type ProposePlanBody = {
  text: string;
  /** How many of the user's messages came before it */
  afterUserMessage?: number;
};

export type Queue = {
  /** The newest entry of each branch, in the order of queueing */
  entries: {
    name: string;
    headSha: string;
    actor: string;
    state: "queued" | "testing" | "ready" | "landed" | "removed";
    /** What it waits for, or how it ended */
    why: string | null;
    /** The checks for which it was removed */
    failures: {
      name: string;
      url?: string;
      log?: string;
    }[];
  }[];
  /** Why the last pass could not take its step */
  trouble: string | null;
};

export type QueueBranchesBody = {
  /** Of two rivals, the earlier wins */
  branches: readonly {
    name: string;
    headSha: string;
  }[];
  /** For the admin: who to act as */
  actor?: string;
};

export type RepairBranchBody = {
  branch: string;
  headSha: string;
  /** The rival to merge into it */
  with?: string;
  /** For the admin: who to act as */
  actor?: string;
};

export type Report = {
  repository: string;
  base: {
    name: string;
    sha: string;
    findings: BaseFinding[];
  };
  branches: {
    name: string;
    headSha: string;
    /** Of its newest commit that is not a merge, or else its card's title */
    subject: string;
    /** Of the same commit */
    author: string;
    next: NextStep;
    /** The forge's checks, and posted ones */
    checks: "green" | "red" | "pending" | "none" | "unknown";
    /** Its open pull requests */
    pulls: {
      number: number;
      title: string;
      author: string;
      url: string;
      draft: boolean;
      review: "approved" | "changes_requested" | "required" | "none" | "unknown";
      /** Who approved, or who requested changes */
      reviewers: string[];
    }[];
    committedAt: string;
    mergeBaseSha: string;
    treeSha: string;
    patchId: string | null;
    pullRequests: number[];
    aheadBy: number;
    behindBy: number;
    recommendation:
      | "merge_ready"
      | "merge_after"
      | "conflict"
      | "duplicate"
      | "stale"
      | "rebase_required"
      | "manual_review";
    reasons: (
      | "BASE_TEXTUAL_CONFLICT"
      | "BASE_SEMANTIC_CONFLICT"
      | "PAIR_TEXTUAL_CONFLICT"
      | "PAIR_SEMANTIC_CONFLICT"
      | "NO_UNIQUE_COMMITS"
      | "NO_UNIQUE_ASSERTIONS"
      | "EQUIVALENT_CHANGESET"
      | "BASE_AHEAD_OF_BRANCH"
      | "ORDERED_AFTER_CANDIDATE"
      | "TEXTUAL_EVIDENCE_UNKNOWN"
      | "SEMANTIC_EVIDENCE_UNKNOWN"
      | "PAIR_EVIDENCE_UNKNOWN"
      | "COMPLETE_DISJOINT_EVIDENCE"
    )[];
    baseMerge: "clean" | "conflict" | "unknown";
    baseConflicts: string[];
    semanticEvidence: "complete" | "unknown";
    /** Breaks between this branch and what the base has gained */
    findings: Finding[];
    /** How its work is already in the base */
    landed: {
      by: "ancestry" | "same-tree" | "patch-id";
    } | null;
    /** If it has not landed: a commit of the base that once held all its work */
    mergedAs: string | null;
    unknown: {
      path: string;
      why: string;
      /** Up to 100 other branches whose pair with this one it makes unknown */
      with?: string[];
    }[];
    /** Source that it has certainly broken */
    broken: {
      path: string;
      line: number;
      why: string;
    }[];
  }[];
  /** Only those that conflict, are duplicates or are ordered */
  pairs: {
    left: string;
    right: string;
    classification:
      | "disjoint"
      | "overlap"
      | "duplicate"
      | "ordered_after"
      | "textual_conflict"
      | "semantic_conflict"
      | "unknown";
    /** The one of the two that must land later */
    after: string | null;
    /** Textual conflicts */
    paths: string[];
    findings: Finding[];
  }[];
  order: {
    /** Rehearsed: each was merged onto the result of those before it */
    land: string[];
    /** The final tree, which is the base's when nothing lands */
    treeSha: string;
    held: {
      name: string;
      why:
        | "base_conflict"
        | "conflict"
        | "duplicate"
        | "waits_for"
        | "unknown"
        | "rehearsal_conflict"
        | "phase_member"
        | "broken";
      /** One plain sentence */
      detail: string;
      with: string[];
    }[];
    /** The open branches named by `prefer`, and then by `suggest` */
    preferred: string[];
    /** The names in `prefer` that have landed, are gone or were not compared */
    passedOver: {
      name: string;
      why: string;
    }[];
  };
  /** Largest first. A step's text counts them from 1 */
  choices: Choice[];
  hotFiles: {
    path: string;
    branches: number;
  }[];
  omitted: {
    name: string;
    why: string;
  }[];
};

export type ResolvePlanBody = {
  /** The SHA-256 of the plan's text, in hex */
  digest: string;
  verdict: "approved" | "rejected" | "abandoned";
  comment?: string;
  /** For the admin: who to act as */
  actor?: string;
};

export type RestoreSessionAnswer = {
  planActive: boolean;
  cliMode: "plan" | "default";
};

export type RetryDeliveryAnswer = {
  deliveries: Delivery[];
};

export type Run = {
  id: string;
  kind: "work" | "plan" | "compact" | "repair";
  /** null unless it is a card's */
  phase: string | null;
  card: string | null;
  branch: string;
  state: "held" | "queued" | "running" | "finished" | "expired" | "stopped";
  runner: string | null;
  leaseUntil: string | null;
  exitCode: number | null;
  output: string | null;
  repair: {
    cause: "checks" | "conflict" | "review" | "failure";
    attempt: number;
  } | null;
  /** When a runner claimed it */
  startedAt: string | null;
  /** From then until its end, or until now */
  elapsedSeconds: number | null;
  usage: Usage;
};

export type RunCardBody = {
  takeover?: boolean;
  /** For the admin: who to act as */
  actor?: string;
};

export type RunDoctorAnswer = {
  checks: DoctorCheck[];
};

export type RunHeartbeatAnswer = {
  outcome:
    | "disabled"
    | "busy"
    | "not_due"
    | "quiet_hours"
    | "over_budget"
    | "unchanged"
    | "nothing"
    | "findings"
    | "failed";
  findings: string[];
  urgent: boolean;
  error?: string;
};

export type RunHeartbeatBody = {
  /** Pass over the schedule, quiet hours and unchanged facts */
  force?: boolean;
};

export type RunPhaseBody = {
  takeover?: boolean;
  /** For the admin: who to act as */
  actor?: string;
};

export type Session = {
  id: string;
  /** How many have a verdict */
  plans: number;
  lastVerdict: "approved" | "rejected" | "abandoned" | null;
  pending: boolean;
  updatedAt: string;
};

export type Settings = {
  /** The HTTPS or HTTP address that `git clone` takes. SSH is not supported */
  url: string;
  /** A token that can read the repository, and for the board and phases push to it. Reads back as `***` */
  token?: string;
  /** The branch that work lands on. Default: the remote's `HEAD` */
  base?: string;
  /** Which branches are compared */
  branches: {
    /** Patterns of the branches to compare. `*` stays within one part of a name, and `**` crosses slashes */
    include: string[];
    /** Patterns of the branches to leave out, as `config/**` is where `compaction` is set */
    exclude: string[];
  };
  /** The service that hosts the pull requests and checks */
  forge: {
    /** Which API the host speaks. Default: from the host's name, else `none` */
    kind?: "github" | "gitea" | "gitlab" | "none";
    /** The API's address. Default: the usual one for the kind and the host */
    api?: string;
    /** Keep a comment on each pull request that lists its conflicts. Default: `false` */
    comments?: boolean;
    /** What the forge's webhook is signed with. Reads back as `***` */
    secret?: string;
    /** The id or client id of a GitHub App, which then takes the place of `token` */
    appId?: string;
    /** That app's private key, as GitHub issued it. Reads back as `***` */
    appKey?: string;
  };
  /** Where the cards are kept */
  board: {
    /** The branch that holds the cards, which the portfolio leaves out. Default: the base */
    branch?: string;
    /** The cards' folder. `.task-manager/tasks` serves for `tasks` where only that exists */
    dir: string;
    /** Advance only the phases that these people hold. Empty means all */
    actors: string[];
  };
  /** What a phase waits for before it merges a card */
  checks: {
    /** The names of the checks that must pass */
    required: string[];
    /** How long checks have to register */
    graceSeconds: number;
    /** How long checks have to finish */
    timeoutSeconds: number;
    /** Merge a card that has no check, even though the base has some */
    allowNone: boolean;
  };
  /** The commit status that says whether a pull request still fits the base */
  guard: {
    /** Keep the status `branchyard/merge` on each open pull request */
    enabled: boolean;
  };
  /** How queued branches are tested together and landed */
  trains: {
    /** The most branches in one train */
    maxBranches: number;
    /** Someone who may merge queues a pull request by putting this label on it */
    label: string | null;
    /** Whether a train that is ready waits for a person, or is landed at once */
    land: "person" | "auto";
    /** Whether the base gains a merge or one squashed commit for each member */
    method: "merge" | "squash";
    /** How often a red train is tested again before anyone is blamed */
    retries: number;
  };
  /** The work that runners take */
  runs: {
    /** How long a runner may stay silent */
    leaseSeconds: number;
    /** How long a run may last before it ends as a failure */
    timeoutSeconds: number | null;
    /** No run starts once the runs of a day, by UTC, have cost this many US dollars */
    maxDayUsd: number | null;
  };
  /** When a failure goes back to an agent */
  repair: {
    /** How often a card or a branch goes back to an agent before a person is told */
    attempts: number;
    /** The causes for which it does */
    on: ("checks" | "conflict" | "review" | "failure")[];
    /** No further repair starts once those of a card or a branch have cost this much */
    maxUsd: number | null;
    /** Patterns of the other branches that are repaired unasked */
    branches: string[];
  };
  /** The targets that hear of what needs a person */
  chat: {
    /** The chat service */
    kind: "slack" | "discord" | "teams" | "google-chat" | "telegram" | "mattermost" | "ntfy" | "webhook";
    /** Where messages are posted. Reads back as `***` and a tag that tells the targets apart */
    url: string;
    /** `["conflict"]` also tells it when two branches newly collide */
    events?: "conflict"[];
    /** An ntfy access token, or the `whsec_` key that signs a webhook. Reads back as `***` */
    secret?: string;
  }[];
  /** The scheduled review of the repository */
  heartbeat: {
    /** Whether the heartbeat runs */
    enabled: boolean;
    /** The time from one turn to the next */
    intervalSeconds: number;
    /** Five fields, in place of the interval, such as `0 9 * * MON-FRI` */
    cron: string | null;
    /** How many lines one turn may say */
    maxFindings: number;
    /** When it takes no turn, such as `22:00-07:00` */
    quietHours?: string;
    /** The IANA time zone of `cron` and `quietHours` */
    timezone: string;
    /** Another model than `model.name`, as `name` or `provider/name` */
    model: string | null;
  };
  /** The model that writes the heartbeat's findings. Without one, rules do */
  model?: {
    /** Which API the model is asked through */
    provider: "openai-compatible" | "anthropic" | "workers-ai";
    /** The API's address, which `openai-compatible` needs */
    baseUrl?: string;
    /** The provider's key. Reads back as `***` */
    apiKey?: string;
    /** The model's name, as the provider has it */
    name: string;
    /** The most tokens in one step, hidden reasoning included. Default: 2,048, then 25,000 if that runs out */
    maxOutputTokens?: number;
    /** The price of a million input tokens, in US dollars */
    usdPerMillionInput?: number;
    /** The price of a million output tokens, in US dollars */
    usdPerMillionOutput?: number;
  };
  /** A cap on the model's spend */
  budget?: {
    /** The most US dollars to spend in a day, by UTC. It needs both prices in `model` */
    maxDayUsd: number;
  };
  /** The compaction of agents' branches at checkpoints */
  compaction?: {
    /** Patterns of the branches whose history may be rewritten */
    branches: string[];
    /** What makes a checkpoint due. Default: that of `workflow.yaml` on the nearest `config/**` ancestor */
    trigger?: "every_n_commits" | "every_t_seconds" | "on_flush";
    /** The trigger's number of commits or seconds */
    n?: number;
    /** How many of the newest commits stay uncompacted. Default: 0 */
    keepRecent?: number;
  };
};

export type SettingsInput = {
  /** The HTTPS or HTTP address that `git clone` takes. SSH is not supported */
  url: string;
  /** A token that can read the repository, and for the board and phases push to it. Reads back as `***` */
  token?: string;
  /** The branch that work lands on. Default: the remote's `HEAD` */
  base?: string;
  /** Which branches are compared */
  branches?: {
    /** Patterns of the branches to compare. `*` stays within one part of a name, and `**` crosses slashes */
    include?: readonly string[];
    /** Patterns of the branches to leave out, as `config/**` is where `compaction` is set */
    exclude?: readonly string[];
  };
  /** The service that hosts the pull requests and checks */
  forge?: {
    /** Which API the host speaks. Default: from the host's name, else `none` */
    kind?: "github" | "gitea" | "gitlab" | "none";
    /** The API's address. Default: the usual one for the kind and the host */
    api?: string;
    /** Keep a comment on each pull request that lists its conflicts. Default: `false` */
    comments?: boolean;
    /** What the forge's webhook is signed with. Reads back as `***` */
    secret?: string;
    /** The id or client id of a GitHub App, which then takes the place of `token` */
    appId?: string;
    /** That app's private key, as GitHub issued it. Reads back as `***` */
    appKey?: string;
  };
  /** Where the cards are kept */
  board?: {
    /** The branch that holds the cards, which the portfolio leaves out. Default: the base */
    branch?: string;
    /** The cards' folder. `.task-manager/tasks` serves for `tasks` where only that exists */
    dir?: string;
    /** Advance only the phases that these people hold. Empty means all */
    actors?: readonly string[];
  };
  /** What a phase waits for before it merges a card */
  checks?: {
    /** The names of the checks that must pass */
    required?: readonly string[];
    /** How long checks have to register */
    graceSeconds?: number;
    /** How long checks have to finish */
    timeoutSeconds?: number;
    /** Merge a card that has no check, even though the base has some */
    allowNone?: boolean;
  };
  /** The commit status that says whether a pull request still fits the base */
  guard?: {
    /** Keep the status `branchyard/merge` on each open pull request */
    enabled?: boolean;
  };
  /** How queued branches are tested together and landed */
  trains?: {
    /** The most branches in one train */
    maxBranches?: number;
    /** Someone who may merge queues a pull request by putting this label on it */
    label?: string | null;
    /** Whether a train that is ready waits for a person, or is landed at once */
    land?: "person" | "auto";
    /** Whether the base gains a merge or one squashed commit for each member */
    method?: "merge" | "squash";
    /** How often a red train is tested again before anyone is blamed */
    retries?: number;
  };
  /** The work that runners take */
  runs?: {
    /** How long a runner may stay silent */
    leaseSeconds?: number;
    /** How long a run may last before it ends as a failure */
    timeoutSeconds?: number | null;
    /** No run starts once the runs of a day, by UTC, have cost this many US dollars */
    maxDayUsd?: number | null;
  };
  /** When a failure goes back to an agent */
  repair?: {
    /** How often a card or a branch goes back to an agent before a person is told */
    attempts?: number;
    /** The causes for which it does */
    on?: readonly ("checks" | "conflict" | "review" | "failure")[];
    /** No further repair starts once those of a card or a branch have cost this much */
    maxUsd?: number | null;
    /** Patterns of the other branches that are repaired unasked */
    branches?: readonly string[];
  };
  /** The targets that hear of what needs a person */
  chat?: readonly {
    /** The chat service */
    kind: "slack" | "discord" | "teams" | "google-chat" | "telegram" | "mattermost" | "ntfy" | "webhook";
    /** Where messages are posted. Reads back as `***` and a tag that tells the targets apart */
    url: string;
    /** `["conflict"]` also tells it when two branches newly collide */
    events?: readonly "conflict"[];
    /** An ntfy access token, or the `whsec_` key that signs a webhook. Reads back as `***` */
    secret?: string;
  }[];
  /** The scheduled review of the repository */
  heartbeat?: {
    /** Whether the heartbeat runs */
    enabled?: boolean;
    /** The time from one turn to the next */
    intervalSeconds?: number;
    /** Five fields, in place of the interval, such as `0 9 * * MON-FRI` */
    cron?: string | null;
    /** How many lines one turn may say */
    maxFindings?: number;
    /** When it takes no turn, such as `22:00-07:00` */
    quietHours?: string;
    /** The IANA time zone of `cron` and `quietHours` */
    timezone?: string;
    /** Another model than `model.name`, as `name` or `provider/name` */
    model?: string | null;
  };
  /** The model that writes the heartbeat's findings. Without one, rules do */
  model?: {
    /** Which API the model is asked through */
    provider: "openai-compatible" | "anthropic" | "workers-ai";
    /** The API's address, which `openai-compatible` needs */
    baseUrl?: string;
    /** The provider's key. Reads back as `***` */
    apiKey?: string;
    /** The model's name, as the provider has it */
    name: string;
    /** The most tokens in one step, hidden reasoning included. Default: 2,048, then 25,000 if that runs out */
    maxOutputTokens?: number;
    /** The price of a million input tokens, in US dollars */
    usdPerMillionInput?: number;
    /** The price of a million output tokens, in US dollars */
    usdPerMillionOutput?: number;
  };
  /** A cap on the model's spend */
  budget?: {
    /** The most US dollars to spend in a day, by UTC. It needs both prices in `model` */
    maxDayUsd: number;
  };
  /** The compaction of agents' branches at checkpoints */
  compaction?: {
    /** Patterns of the branches whose history may be rewritten */
    branches?: readonly string[];
    /** What makes a checkpoint due. Default: that of `workflow.yaml` on the nearest `config/**` ancestor */
    trigger?: "every_n_commits" | "every_t_seconds" | "on_flush";
    /** The trigger's number of commits or seconds */
    n?: number;
    /** How many of the newest commits stay uncompacted. Default: 0 */
    keepRecent?: number;
  };
};

export type StopRunBody = {
  /** For the admin: who to act as */
  actor?: string;
};

export type TestChatAnswer = {
  deliveries: Delivery[];
};

export type TickAnswer = {
  repositories: number;
};

export type Touches = {
  base: {
    name: string;
    sha: string;
  };
  branches: {
    name: string;
    headSha: string;
    committedAt: string;
    pullRequests: number[];
    fileCount: number;
    /** The first 100 */
    files: {
      path: string;
      change: "added" | "modified" | "deleted";
      /** With `lines`, of a modified text file: the first changed stretches, as the branch numbers them */
      lines?: {
        from: number;
        to: number;
      }[];
    }[];
  }[];
  /** Branches of which it is not known whether they do */
  unknown: {
    name: string;
    why: string;
  }[];
  /** The given paths that the base lacks: new, or misspelt */
  notInBase: string[];
};

export type Train = {
  number: number;
  branch: string;
  baseSha: string;
  headSha: string;
  members: string[];
  /** `green` is a prefix that passed */
  state: "testing" | "green" | "red" | "ready" | "landed" | "superseded";
  why: string | null;
  /** Whether it belongs to the branches that ride now */
  isOpen: boolean;
  pullRequest: {
    number: number;
    url: string;
    state: "open" | "merged" | "closed";
  } | null;
};

/** Each is null where no agent has reported it. A sum covers what was reported */
export type Usage = {
  usd: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
};
