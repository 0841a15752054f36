/**
 * The kinds of break that git merges cleanly and the semantic rules find.
 *
 * To add a kind, list it here, write its rule in `rules/`, and call the rule from `find-clashes.ts`. A pair
 * of branches is checked only if one `disturbs` what the other `relies` on, so make sure that
 * `read-change-set.ts` records the changes that the rule is about.
 */
export const FINDING_KINDS = [
  "missing_symbol",
  "missing_module",
  "signature_changed",
  "duplicate_definition",
  "missing_member",
  "sequence_clash",
  "dependency_removed",
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];
