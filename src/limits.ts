/** Every stated limit, in one place. `docs/limits.md` says what happens past each. */

export const KIB = 1024;
export const MIB = 1024 * KIB;

export const REQUEST_BYTES_MAX = MIB;
/** Cloudflare passes on no longer URL. */
export const URL_BYTES_MAX = 16 * KIB;
export const EVIDENCE_BYTES_MAX = 16 * MIB;
/** These two bound one page of an export. */
export const EXPORT_BYTES_MAX = 16 * MIB;
export const EXPORT_ROWS_MAX = 20_000;
/** How many objects and lists a body may hold, and how deep. An empty one takes 3 bytes to send and 60 to hold. */
export const JSON_CONTAINERS_MAX = 750_000;
export const JSON_DEPTH_MAX = 64;

export const DOCUMENT_BRANCHES_MAX = 128;
export const REPORT_BRANCHES_MAX = 1024;
export const ASSERTION_CHANGES_MAX = 4096;
/** The sum of all branches' changes in the evidence of one repository. */
export const DOCUMENT_CHANGES_MAX = 50_000;
/** The most changed files in one branch that are compared line by line, or parsed. */
export const BRANCH_FILES_MAX = 4096;
/** A branch that adds this many files to a folder of third-party source has them passed over by the semantic rules. */
export const VENDORED_FILES_MIN = 100;
/** How many different jobs may be queued for one repository. */
export const WAITING_JOBS_MAX = 64;

/** The largest file that is merged, compared or parsed. */
export const FILE_BYTES_MAX = 8 * MIB;
/** The most lines in a file that is merged or compared. Each line costs memory, however short. */
export const FILE_LINES_MAX = 500_000;
/** The most tokens in a file that is parsed. A syntax tree takes about 200 bytes for each. */
export const SOURCE_TOKENS_MAX = 250_000;
/** How many findings one pair, or one branch against the base, reports. */
export const FINDINGS_MAX = 100;
/** How many of the base's newest commits are searched for breaks that still stand. */
export const BASE_COMMITS_MAX = 50;
/** How many pairs of files one search for renames may compare. */
export const RENAME_COMPARISONS_MAX = 4_000_000;
/** How many folders deep a tree may go. */
export const TREE_DEPTH_MAX = 256;
/** How many files two trees may differ in: every file of the largest repository, moved. */
export const CHANGED_FILES_MAX = 200_000;
/** How many pairs in one report may have to be merged or listed. Older branches are omitted to stay within it. */
export const RELATED_PAIRS_MAX = 50_000;

/** These two bound the base branch of an analysis. */
export const HISTORY_COMMITS_MAX = 100_000;
export const HISTORY_FILES_MAX = 100_000;
/** Both may be exceeded by this share, so that one more commit does not shut out a repository of exactly that size. */
export const HISTORY_GRACE = 0.1;

/**
 * How long a git host may take to begin its answer, to go on with it, to do either for a push, whose hooks may be slow,
 * and to send each KiB. While git prepares a pack, it sends a few bytes every five seconds.
 */
export const HOST_SECONDS_MAX = { toBegin: 30, toGoOn: 20, forPush: 60, forKib: 90 };
/** How much of what a git host's hooks print is quoted when they refuse a push. */
export const HOOK_CHARACTERS_MAX = 1200;
/** The pause after a git host's 429 that names none, and the longest that is kept to. */
export const HOST_PAUSE_SECONDS = { fallback: 60, max: 3600 };

export const REMOTE_BRANCHES_MAX = 50_000;
/** Commits, trees and fetched files in one mirror. Each takes 30 bytes of memory. */
export const MIRROR_OBJECTS_MAX = 1_000_000;
export const MIRROR_BYTES_MAX = 2048 * MIB;
/** What a pack may inflate to, and what its deltas may build: a floor, plus a multiple of its size. */
export const PACK_INFLATION_MAX = { floor: 128 * MIB, times: 32 };
export const PACK_DELTA_OUTPUT_MAX = { floor: 512 * MIB, times: 1024 };
/** Git itself writes no deeper chain of deltas. */
export const DELTA_DEPTH_MAX = 4095;

export const BOARD_CARDS_MAX = 10_000;
export const CARD_BYTES_MAX = 256 * KIB;
/** How many cards a range such as `5-7` may name. */
export const CARD_RANGE_MAX = 200;
/** How much of an agent's output goes on its card. */
export const REPORT_CHARACTERS_MAX = 12_000;
/** A runner pushes no larger file, and searches no larger file for secrets. */
export const DELIVERED_FILE_BYTES_MAX = 50 * MIB;
export const SECRET_SEARCH_BYTES_MAX = MIB;
/** How much of the start and of the end of a run's log is kept, and for how many of the newest runs. */
export const RUN_LOG_CHARACTERS_KEPT = { start: 256 * KIB, end: MIB };
export const RUN_LOGS_KEPT = 200;
export const REPAIR_ATTEMPTS_MAX = 100;

export const PLAN_BYTES_MAX = 256 * KIB;
/** The longest comment that may go with a verdict on a plan. */
export const COMMENT_CHARACTERS_MAX = 12_000;
export const PLANS_PER_SESSION_MAX = 1000;
export const SESSION_CHARACTERS_MAX = 200;
/** Past either of these two, the sessions that have been idle longest are dropped. */
export const SESSIONS_MAX = 10_000;
export const PLAN_CHARACTERS_KEPT = 1024 * MIB;
export const AGENT_ID_CHARACTERS_MAX = 200;
export const WORKFLOW_BYTES_MAX = 256 * KIB;
/** How long a compactor's product waits for its agent's next boundary. */
export const PRODUCT_KEPT_MS = 30 * 24 * 3_600_000;
export const QUEUE_ENTRIES_MAX = 512;
export const TRAIN_BRANCHES_MAX = 128;
export const TRAIN_RETRIES_MAX = 10;
/** How many ended entries of the queue, and how many ended trains, are kept. */
export const TRAIN_RECORDS_KEPT = 1000;

export const CHECKS_PER_COMMIT_MAX = 1000;
/** For how many failed checks of one commit a posted log is kept. */
export const CHECK_LOGS_MAX = 10;
/**
 * How many records of each kind a repository keeps: events, inbox entries, ended runs, posted checks and
 * heartbeat turns.
 */
export const RECORDS_KEPT = 10_000;

export const SPEND_DAYS_KEPT = 400;
export const HEARTBEAT_INTERVAL_SECONDS_MIN = 300;
/** A model's turn is cancelled after `turnMs`, and then has `graceMs` to hand over what it has. */
export const TURN_TIME = { turnMs: 120_000, graceMs: 10_000 };
export const FINDING_CHARACTERS_MAX = 60_000;

export const CITED_IDS_MAX = 4096;
export const PULL_REQUESTS_MAX = 1000;
/** The sum of a document's `sharedAssertionIds`, which grows with the square of its branches. */
export const SHARED_ASSERTIONS_MAX = 4_000_000;

/**
 * Bounds the requests with one token, and the wrong tokens from one address. Environment variables can change
 * these.
 */
export const PER_MINUTE_MAX = { admin: 30_000, token: 6000, signIn: 300 };
/** The longest branch name, path or cursor in a request. Linux opens no longer path. */
export const PATH_CHARACTERS_MAX = 4096;
/** The longest id of a token, a run, an inbox entry or a delivery. */
export const ID_CHARACTERS_MAX = 255;
/** How many paths one request may name, and how many files its answer lists for each branch. */
export const ASKED_PATHS_MAX = 100;
export const TOUCHED_FILES_MAX = 100;

export const PAGE_ITEMS_MAX = 1000;
export const TOKENS_PER_REPOSITORY_MAX = 1000;
/** These two bound each list and each text in the settings, which keeps them within one SQLite row. */
export const SETTING_ITEMS_MAX = 100;
export const SETTING_CHARACTERS_MAX = 4096;
/** The tokens that are good for many repositories. */
export const TEAM_TOKENS_MAX = 1000;
/** One claim asks each repository that its token is good for, and a Worker may make only 1,000 such calls. */
export const CLAIMED_REPOSITORIES_MAX = 300;
export const ACKNOWLEDGED_ENTRIES_MAX = 1000;
