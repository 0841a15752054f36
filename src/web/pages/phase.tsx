/** The page of one phase: the timeline of its cards, and its log. */

import { cardSession } from "../../board/names.ts";
import type { BoardView } from "../../board/view.ts";
import type { PhaseView } from "../../features/phase/view.ts";
import { PAGE_ITEMS_MAX } from "../../limits.ts";
import { count, dollars } from "../../util/wording.ts";
import {
  Badge,
  capitalised,
  Empty,
  Folded,
  Heading,
  Name,
  Notice,
  Panel,
  Sign,
  Time,
  type Tone,
} from "../components.tsx";
import { segment } from "../links.ts";
import type { Page, PageRequest } from "../page.ts";
import {
  actions,
  badgeOf,
  Controls,
  MergeProgress,
  PhaseDetails,
  RunCardButton,
  STATUSES,
} from "./phase-components.tsx";

const LOG_ENTRIES_SHOWN = 20;

type Member = PhaseView["members"][number];

const MEMBER_STATUSES: Readonly<Record<Member["status"], readonly [Tone, string]>> = {
  pending: ["idle", "Not started"],
  queued: ["idle", "Queued"],
  running: ["busy", "Running"],
  waiting: ["warn", "Waiting"],
  ready: ["busy", "Ready to merge"],
  conflict: ["bad", "Conflicts"],
  merged: ["good", "Merged"],
  skipped: ["idle", "Skipped"],
  halt: ["bad", "Halted"],
};

const REVIEW_STATUSES: Partial<typeof STATUSES> = {
  finished: ["warn", "Needs review"],
  reopened: STATUSES.reopened,
  landed: STATUSES.landed,
  closed: STATUSES.closed,
};

export const phase: Page = {
  path: "/phases/:number",
  actions,
  remedy: ({ home }) => <a href={`${home}/phases`}>Back to the phases</a>,
  async show(request) {
    const { api, home, params } = request;
    const [view, { cards }, { sessions }] = await Promise.all([
      api.get<PhaseView>(`/phases/${segment(params.number)}`),
      api.get<BoardView>("/board"),
      api.get<{ sessions: { id: string }[] }>(`/sessions?pending=true&limit=${PAGE_ITEMS_MAX}`),
    ]);
    const titles = new Map(cards.map(({ number, title }) => [number, title]));
    const gated = new Set(sessions.map(({ id }) => id));
    const title = (
      <>
        <span class="quiet">#{view.number}</span> <bdi>{view.title}</bdi> {badgeOf(STATUSES[view.status])}
      </>
    );
    const body = (
      <>
        <a class="back" href={`${home}/phases`}>
          Phases
        </a>
        <Heading title={title} lead={<PhaseDetails phase={view} />}>
          <a href={`${home}/cards/${view.number}`}>{view.isAlone ? "Open the card" : "Change its list"}</a>
          <Controls request={request} phase={view} />
        </Heading>
        <Alerts phase={view} />
        <div class="columns" data-key="phase">
          <Panel id="timeline" title="Timeline" aside={<MergeProgress members={view.members} />}>
            {view.members.length === 0 && (
              <Empty title="It lists no cards">
                <p>
                  Add their numbers to its card, under <code>## Cards</code>.
                </p>
              </Empty>
            )}
            <ol class="timeline">
              {view.members.map((member) => {
                const session = cardSession(member.number);
                const plan = gated.has(session) ? `${home}/plans/${session}` : undefined;
                return (
                  <Step
                    request={request}
                    phase={view}
                    member={member}
                    title={titles.get(member.number)}
                    plan={plan}
                  />
                );
              })}
              {view.members.length > 0 && <Finish phase={view} />}
            </ol>
          </Panel>
          <Log phase={view} />
        </div>
      </>
    );
    return { title: `Phase ${view.number}`, body };
  },
};

function Alerts({
  phase: { status, why, haltedAt, haltedWhy, trouble, drift, redChecks, waitingOn },
}: {
  phase: PhaseView;
}) {
  return (
    <div class="alerts" data-key="alerts">
      {why && (
        <Notice tone="warn">
          <b>{STATUSES[status][1]}.</b> {capitalised(why)}
        </Notice>
      )}
      {haltedWhy && (
        <Notice tone={status === "stopped" ? "paused" : "bad"}>
          {" "}
          <b>
            {status === "stopped" ? "On hold" : "Halted"}
            {haltedAt && ` at card ${haltedAt}`}.
          </b>{" "}
          {capitalised(haltedWhy)}
        </Notice>
      )}
      {trouble && (
        <Notice tone={trouble.lasting ? "bad" : "warn"}>
          <b>{trouble.lasting ? "It cannot go on." : "It will try again."}</b> {trouble.detail}
        </Notice>
      )}
      {drift.length > 0 && (
        <Notice tone="warn">
          <b>Its card needs mending.</b> {capitalised(drift.join("; and "))}.
        </Notice>
      )}
      {redChecks.map(({ branch, names }) => (
        <Notice tone="bad">
          <b>Checks are red</b> on <Name>{branch}</Name>: {names.join(", ")}
        </Notice>
      ))}
      {waitingOn.length > 0 && <Notice tone="warn">The next card waits for #{waitingOn.join(", #")}.</Notice>}
    </div>
  );
}

function Step({
  request,
  phase,
  member: { number, branch, status, why, run, repairs, usage },
  title,
  plan,
}: {
  request: PageRequest;
  phase: PhaseView;
  member: Member;
  title?: string;
  plan?: string;
}) {
  return (
    <li data-key={number}>
      <Sign tone={MEMBER_STATUSES[status][0]} />
      <div class="grow">
        <p class="strong">
          <span class="quiet">#{number}</span>{" "}
          <a href={`${request.home}/cards/${number}`} dir="auto">
            {title || `Card ${number}`}
          </a>
        </p>
        <p class="quiet">
          <Name>{branch}</Name>
          {repairs > 0 && ` · ${count(repairs, "repair")}`}
          {usage.usd !== null && ` · ${dollars(usage.usd)}`}
        </p>
        {why && <p>{capitalised(why)}</p>}
        {run && (
          <p>
            <a href={`${request.home}/runs/${run}`}>
              {status === "running" ? "Watch the run" : "Read the report and output"}
              <span class="unseen"> of card {number}</span>
            </a>
          </p>
        )}
        {status === "halt" && request.mayWrite && (
          <RunCardButton request={request} card={number} holder={phase.assignee} words="Retry" />
        )}
        {status === "queued" && (
          <p class="quiet">
            If none is running, start one with <code>branchyard runner</code>.
          </p>
        )}
        {plan && (
          <p>
            <a href={plan}>Read the plan for card {number}</a>
          </p>
        )}
      </div>
      {badgeOf(MEMBER_STATUSES[status])}
    </li>
  );
}

function Finish({ phase: { status, branch, pullRequest: pull } }: { phase: PhaseView }) {
  const [tone, words] = REVIEW_STATUSES[status] ?? MEMBER_STATUSES.pending;
  return (
    <li data-key="finish">
      <Sign tone={tone} />
      <div class="grow">
        <p class="strong">
          {pull && /^https?:\/\//.test(pull.url) ? (
            <a href={pull.url}>Pull request #{pull.number}</a>
          ) : (
            "Review"
          )}
        </p>
        <p class="quiet">
          A person merges <Name>{branch}</Name>
        </p>
      </div>
      <Badge tone={tone}>{words}</Badge>
    </li>
  );
}

function Log({ phase: { shownLog, loggedAt } }: { phase: PhaseView }) {
  const rows = shownLog.map((entry, index) => (
    <li data-key={index}>
      {capitalised(entry.replace(/^(?=\d)/, "Card ").replace(/\b([0-9a-f]{12})[0-9a-f]{52}\b/, "$1"))}
    </li>
  ));
  const aside = loggedAt && (
    <span class="quiet">
      Newest first, <Time at={loggedAt} />
    </span>
  );
  return (
    <Panel id="log" title="Log" aside={aside}>
      {rows.length > 0 ? (
        <Folded items={rows.reverse()} shown={LOG_ENTRIES_SHOWN} />
      ) : (
        <Empty title="Nothing has happened yet">
          <p>Once it runs, each step is written here and on its card.</p>
        </Empty>
      )}
    </Panel>
  );
}
