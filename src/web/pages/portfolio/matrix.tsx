/** The conflict matrix, drawn as a triangle. Each name ends its row, and heads the column below it. */

import type { ReportPair } from "../../../analysis/report/schema.ts";
import { isConflict } from "../../../analysis/report/wording.ts";
import { count } from "../../../util/wording.ts";
import { Empty, Panel } from "../../components.tsx";
import type { ConflictGraph } from "./conflict-graph.ts";
import type { PortfolioView } from "./view.ts";

/** With more rows than this, the cells are drawn small. */
const ROOMY_ROWS_MAX = 17;

/** With more rows than this, a phone draws the cells small. */
const NARROW_ROWS_MAX = 10;

const MARKS = {
  text: ["×", "Conflict in text"],
  meaning: ["≠", "Conflict in meaning"],
  twin: ["=", "Same change"],
  order: ["→", "Ordered"],
  doubt: ["?", "Not fully known"],
} as const;

export function Matrices({
  view,
  arranged,
}: {
  view: PortfolioView;
  arranged: ReturnType<ConflictGraph["arrange"]>;
}) {
  const { groups, whole, leftOut } = arranged;
  const base = view.report.base.name;
  const touchesBase = (name: string) => view.graph.between(base, name) || isUndecided(view, name);
  const skip = (
    <a class="skip" href="#conflicts">
      Skip the matrix
    </a>
  );
  return (
    <Panel id="matrix" title="Conflict matrix" aside={skip}>
      {groups.length === 0 ? (
        <Empty title="No two branches were found to collide" />
      ) : (
        <section class="matrices" tabindex={0} aria-label="Conflict matrix">
          {groups.map((names) => (
            <Matrix
              view={view}
              names={whole || names.some(touchesBase) ? [base, ...names] : names}
              roomy={whole}
            />
          ))}
          <p class="too-wide quiet">
            A group of over {ROOMY_ROWS_MAX} branches does not fit this screen. Its conflicts are in the list
            below, and a search for one branch draws that branch's part.
          </p>
        </section>
      )}
      <div class="panel-foot">
        <ul class="legend">
          {Object.entries(MARKS).map(([kind, [, words]]) => (
            <li>
              <Mark kind={kind as keyof typeof MARKS} /> {words}
            </li>
          ))}
          <li>
            <span class="place">1</span> Landing order
          </li>
        </ul>
        {!whole && groups.length > 0 && (
          <p>
            Each triangle is one group of branches that collide. A name heads the column below it.
            {leftOut > 0 &&
              ` ${count(leftOut, "more branch does", "more branches do")} not fit here: find one by name to see its pairs.`}
          </p>
        )}
      </div>
    </Panel>
  );
}

export function Mark({ kind }: { kind: keyof typeof MARKS }) {
  return (
    <span class={`mark ${kind}`} aria-hidden="true">
      {MARKS[kind][0]}
    </span>
  );
}

export function kindOf({ classification, paths }: ReportPair): keyof typeof MARKS {
  if (classification === "duplicate") return "twin";
  if (classification === "ordered_after") return "order";
  return paths.length > 0 ? "text" : "meaning";
}

function Matrix({ view, names, roomy }: { view: PortfolioView; names: readonly string[]; roomy: boolean }) {
  const size = [
    roomy && "roomy",
    names.length > NARROW_ROWS_MAX && "long",
    names.length > ROOMY_ROWS_MAX && "dense",
  ]
    .filter(Boolean)
    .join(" ");
  return (
    <table class={`matrix ${size}`} data-key={names.at(-1)}>
      <tbody>
        {names.map((name, row) => (
          <tr data-key={name}>
            {names.slice(0, row).map((other) => (
              <td>{cellOf(view, other, name)}</td>
            ))}
            <th>{labelOf(view, name)}</th>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function labelOf({ branches, positions, linkToBranch }: PortfolioView, name: string) {
  const branch = branches.get(name);
  if (!branch) {
    return (
      <>
        <bdi class="name strong">{name}</bdi> <span class="tag">base</span>
      </>
    );
  }
  return (
    <>
      <a class="name" href={linkToBranch(name)} title={name} dir="auto">
        {name}
      </a>
      {positions.has(name) && <span class="place">{positions.get(name)}</span>}
      {branch.unknown.length > 0 &&
        unlinkedMark("doubt", "Not fully known, so its empty cells prove nothing")}
    </>
  );
}

function cellOf(view: PortfolioView, column: string, row: string) {
  const pair = view.graph.between(column, row);
  if (!pair) {
    const undecided = column === view.report.base.name && isUndecided(view, row);
    return undecided && unlinkedMark("doubt", `The merge of ${row} into ${column} cannot be decided`);
  }
  const kind = kindOf(pair);
  if (!isConflict(pair)) {
    const earlier = pair.after === row ? column : row;
    return unlinkedMark(
      kind,
      kind === "twin" ? `${column} and ${row} make the same change` : `${pair.after} lands after ${earlier}`,
    );
  }
  const words = `${column} and ${row} conflict in ${kind}`;
  return (
    <a class={`mark ${kind}`} href={view.linkToConflict(pair)} aria-label={words} title={words}>
      {MARKS[kind][0]}
    </a>
  );
}

function unlinkedMark(kind: keyof typeof MARKS, words: string) {
  return (
    <span class={`mark ${kind}`} role="img" aria-label={words} title={words}>
      {MARKS[kind][0]}
    </span>
  );
}

function isUndecided({ branches }: PortfolioView, name: string): boolean {
  return branches.get(name)?.baseMerge === "unknown";
}
