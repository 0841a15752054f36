/** The page that lists the phases. */

import type { PhaseView } from "../../features/phase/view.ts";
import { withQuery } from "../links.ts";
import type { Page, Visit } from "../page.ts";
import { CursorPager, capitalised, Empty, Heading } from "../parts.tsx";
import { actions, badgeOf, Controls, Facts, Meter, STATES } from "./phase-parts.tsx";

const PAGE_SIZE = 25;
export const phases: Page = {
  path: "/phases",
  actions,
  async show(visit) {
    const { api, home, query } = visit;
    const { phases: all, cursor } = await api.get<{ phases: PhaseView[]; cursor: string | null }>(
      withQuery("/phases", { limit: String(PAGE_SIZE), cursor: query.get("cursor") }),
    );
    const path = `${home}/phases`;
    const body = (
      <>
        <Heading title="Phases" lead="Each takes a list of cards to one pull request." />
        <div class="panel">
          {all.length > 0 ? (
            <ul class="rows roomy">
              {all.map((each) => (
                <Summary visit={visit} phase={each} />
              ))}
            </ul>
          ) : (
            <Empty title="No phases yet">
              <p>
                On <a href={`${home}/board`}>the board</a>, make a card that lists other cards. Then run it
                here.
              </p>
            </Empty>
          )}
          <CursorPager path={path} query={query} cursor={cursor} />
        </div>
      </>
    );
    return { title: "Phases", body };
  },
};

function Summary({ visit, phase: view }: { visit: Visit; phase: PhaseView }) {
  const { number, title, state, members, haltedWhy, trouble } = view;
  const why = haltedWhy ?? trouble?.detail;
  return (
    <li data-key={number} class="wraps">
      <div class="grow">
        <a class="strong" href={`${visit.home}/phases/${number}`}>
          #{number} <bdi>{title}</bdi>
        </a>{" "}
        {badgeOf(STATES[state])}
        <p class="quiet">
          <Facts phase={view} />
        </p>
        {why && <p>{capitalised(why)}</p>}
      </div>
      <Meter members={members} />
      <div class="actions">
        <Controls visit={visit} phase={view} />
      </div>
    </li>
  );
}
