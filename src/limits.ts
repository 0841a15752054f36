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
/** How many folders deep a tree may go. */
export const TREE_DEPTH_MAX = 256;
/** How many files two trees may differ in: every file of the largest repository, moved. */
export const CHANGED_FILES_MAX = 200_000;
