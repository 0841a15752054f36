/**
 * The kinds of break that git merges cleanly and the semantic rules find.
 *
 * To add a kind:
 * 1. List it here, write its rule in `rules/`, and call the rule from `find-clashes.ts`.
 * 2. Record the changes that the rule is about in `read-change-set.ts`. Two branches are checked only if one
 *    `disturbs` what the other `relies` on.
 * 3. Run `npm run generate`, and add the kind to the table in docs/semantic.md.
 */
export const FINDING_KINDS = [
  "missing_symbol",
  "missing_module",
  "signature_changed",
  "duplicate_definition",
  "missing_member",
  "sequence_clash",
  "dependency_removed",
  "unknown_member",
  "missing_case",
  "lock_mismatch",
  "unused_name",
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];
