/** The page that lists the sessions that have plans. */

import type { SessionView } from "../../features/plan/schema.ts";
import { count } from "../../util/wording.ts";
import { Badge, CursorPager, capitalised, Empty, Heading, Pager, Panel, Time } from "../components.tsx";
import { withQuery } from "../links.ts";
import type { Page } from "../page.ts";
import { TONES } from "./plan-session.tsx";

const PAGE_SIZE = "50";

type Sessions = { sessions: SessionView[]; cursor: string | null };

export const plans: Page = {
  path: "/plans",
  async show({ api, home, query }) {
    const [waiting, all] = await Promise.all([
      api.get<Sessions>(
        withQuery("/sessions", { pending: "true", limit: PAGE_SIZE, cursor: query.get("waiting") }),
      ),
      api.get<Sessions>(withQuery("/sessions", { limit: PAGE_SIZE, cursor: query.get("cursor") })),
    ]);
    const path = `${home}/plans`;
    const rows = (sessions: SessionView[]) => (
      <ul class="rows">
        {sessions.map((session) => (
          <Session path={path} session={session} />
        ))}
      </ul>
    );
    const decided = all.sessions.filter(({ pending }) => !pending);
    const body = (
      <>
        <Heading title="Plans" lead="No gated work starts before a person has approved its plan." />
        <div class="stack">
          <Panel id="waiting" title="Awaiting a verdict">
            {waiting.sessions.length > 0 ? (
              rows(waiting.sessions)
            ) : (
              <Empty title="No plan is waiting">
                <p>
                  Put <code>**Plan:** required</code> on a card, and its agent's plan arrives here before any
                  work starts.
                </p>
              </Empty>
            )}
            <Pager
              links={{ "More that wait": waiting.cursor && withQuery(path, { waiting: waiting.cursor }) }}
            />
          </Panel>
          {(decided.length > 0 || all.cursor) && (
            <Panel id="decided" title="Decided">
              {rows(decided)}
              <CursorPager path={path} query={query} cursor={all.cursor} />
            </Panel>
          )}
        </div>
      </>
    );
    return { title: "Plans", body };
  },
};

function Session({
  path,
  session: { id, plans: verdicts, pending, lastVerdict, updatedAt },
}: {
  path: string;
  session: SessionView;
}) {
  return (
    <li data-key={id}>
      <div class="grow">
        <a class="name strong" href={`${path}/${encodeURIComponent(id)}`} dir="auto">
          {id}
        </a>
        <p class="quiet">
          <Time at={updatedAt} />
          {verdicts > 0 && ` · ${count(verdicts, pending ? "earlier verdict" : "verdict")}`}
        </p>
      </div>
      {pending ? (
        <Badge tone="warn">Waiting</Badge>
      ) : (
        lastVerdict && <Badge tone={TONES[lastVerdict]}>{capitalised(lastVerdict)}</Badge>
      )}
    </li>
  );
}
