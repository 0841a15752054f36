/** The page that lists the phases. */

import type { PhaseView } from "../../features/phase/view.ts";
import { CursorPager, capitalised, Empty, Heading } from "../components.tsx";
import { withQuery } from "../links.ts";
import type { Page, PageRequest } from "../page.ts";
import { actions, badgeOf, Controls, MergeProgress, PhaseDetails, STATUSES } from "./phase-components.tsx";

const PAGE_SIZE = 25;
export const phases: Page = {
  path: "/phases",
  actions,
  async show(request) {
    const { api, home, query } = request;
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
                <Summary request={request} phase={each} />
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

function Summary({ request, phase: view }: { request: PageRequest; phase: PhaseView }) {
  const { number, title, status, members, haltedAt, haltedWhy, trouble } = view;
  const why = haltedAt ? `card ${haltedAt}: ${haltedWhy}` : (haltedWhy ?? view.why ?? trouble?.detail);
  return (
    <li data-key={number} class="wraps">
      <div class="grow">
        <a class="strong" href={`${request.home}/phases/${number}`}>
          #{number} <bdi>{title}</bdi>
        </a>{" "}
        {badgeOf(STATUSES[status])}
        <p class="quiet">
          <PhaseDetails phase={view} />
        </p>
        {why && <p>{capitalised(why)}</p>}
      </div>
      <MergeProgress members={members} />
      <div class="actions">
        <Controls request={request} phase={view} />
      </div>
    </li>
  );
}
