/** Every stated limit, in one place. `docs/limits.md` says what happens past each. */

export const KIB = 1024;
export const MIB = 1024 * KIB;

export const REQUEST_BYTES_MAX = MIB;
export const EVIDENCE_BYTES_MAX = 16 * MIB;

export const DOCUMENT_BRANCHES_MAX = 128;
export const REPORT_BRANCHES_MAX = 1024;
export const ASSERTION_CHANGES_MAX = 4096;

/** The largest file that is merged, compared or parsed. */
export const FILE_BYTES_MAX = 8 * MIB;
/** The most lines in a file that is merged or compared. Each line costs memory, however short. */
export const FILE_LINES_MAX = 500_000;
/** How many pairs of files one search for renames may compare. */
export const RENAME_COMPARISONS_MAX = 4_000_000;
/** How many folders deep a tree may go. */
export const TREE_DEPTH_MAX = 256;
/** How many files two trees may differ in: every file of the largest repository, moved. */
export const CHANGED_FILES_MAX = 200_000;

export const CITED_IDS_MAX = 4096;
export const PULL_REQUESTS_MAX = 1000;
/** The sum of a document's `sharedAssertionIds`, which grows with the square of its branches. */
export const SHARED_ASSERTIONS_MAX = 4_000_000;
