/** The inbox page: the entries that need a person, the deliveries to chat, and the heartbeat's status. */

import type { HeartbeatStatus } from "../../../durable/heartbeat.ts";
import type { InboxEntry } from "../../../durable/stores/inbox-table.ts";
import type { Delivery } from "../../../durable/stores/outbox.ts";
import { count } from "../../util/wording.ts";
import {
  ActionForm,
  Badge,
  CursorPager,
  capitalised,
  Empty,
  Heading,
  inPlainWords,
  Panel,
  Time,
  type Tone,
} from "../components.tsx";
import { segment, withQuery } from "../links.ts";
import type { Page, PageRequest } from "../page.ts";

const PAGE_SIZE = "25";
/** The rest of an entry's body is folded away. */
const BODY_CHARACTERS_SHOWN = 600;

const DELIVERY_TONES: Readonly<Record<Delivery["state"], Tone>> = {
  pending: "busy",
  delivered: "good",
  failed: "bad",
};

type Paged<Items> = Items & { cursor: string | null };

/** How the time of the next turn is explained, and which setting is to blame if there is no such time. */
const WAIT_WORDS = {
  schedule: { until: "", setting: "heartbeat.cron" },
  change: { until: ", if anything has changed", setting: "heartbeat.intervalSeconds" },
  quiet_hours: { until: ", when quiet hours end", setting: "heartbeat.quietHours" },
  budget: { until: ", since today's budget is spent", setting: "budget.maxDayUsd" },
};

export const inbox: Page = {
  path: "/inbox",
  async show(request) {
    const { api, home, query } = request;
    const [{ entries, unacked, cursor }, sent, heartbeat] = await Promise.all([
      api.get<Paged<{ entries: InboxEntry[]; unacked: number }>>(
        withQuery("/inbox", { limit: PAGE_SIZE, cursor: query.get("cursor") }),
      ),
      api.get<Paged<{ deliveries: Delivery[] }>>(
        withQuery("/deliveries", { limit: PAGE_SIZE, cursor: query.get("sent") }),
      ),
      api.get<HeartbeatStatus>("/heartbeat"),
    ]);
    const path = `${home}/inbox`;
    const body = (
      <>
        <Heading
          title="Inbox"
          lead={
            unacked > 0
              ? `${count(unacked, "entry needs", "entries need")} a person.`
              : "Nothing needs a person."
          }
        />
        <div class="columns">
          <Panel id="entries" title="Entries">
            {entries.length > 0 ? (
              <ul class="rows roomy">
                {entries.map((entry) => (
                  <Entry request={request} entry={entry} />
                ))}
              </ul>
            ) : (
              <Empty title="The inbox is empty">
                <p>
                  Halts, plans and finished phases arrive here. <a href={`${home}/phases`}>Run a phase</a>, or
                  turn the heartbeat on.
                </p>
              </Empty>
            )}
            <CursorPager path={path} query={query} cursor={cursor} words={["Newest", "Older"]} />
          </Panel>
          <div class="stack">
            <Deliveries request={request} {...sent} />
            <HeartbeatPanel {...heartbeat} />
          </div>
        </div>
      </>
    );
    return { title: "Inbox", body };
  },
  actions: {
    async acknowledge({ api }, form) {
      const { id } = await api.post<InboxEntry>(`/inbox/${segment(form.text("id"))}/ack`);
      return { to: `#entry-${id}` };
    },
    async retry({ api }, form) {
      await api.post(`/deliveries/${segment(form.text("id"))}/retry`);
      return { to: "#deliveries" };
    },
    async test({ api }) {
      await api.post("/chat/test");
      return { to: "#deliveries" };
    },
  },
};

function Entry({ request: { home, mayWrite }, entry }: { request: PageRequest; entry: InboxEntry }) {
  const { id, kind, title, body, createdAt, acked, closedAt } = entry;
  const about = linkedPage(entry);
  const cut = acked ? 0 : BODY_CHARACTERS_SHOWN;
  return (
    <li id={`entry-${id}`} class={acked ? "seen" : "fresh"}>
      <div class="grow">
        <h3 id={`title-${id}`}>{about ? <a href={home + about}>{title}</a> : title}</h3>
        <p class="quiet">
          <span class="tag">{inPlainWords(kind)}</span> <Time at={createdAt} />
        </p>
        {cut > 0 && <p class="prose">{body.length > cut ? `${body.slice(0, cut).toWellFormed()}…` : body}</p>}
        {body.length > cut && (
          <details>
            <summary>The whole text</summary>
            <p class="prose">{body}</p>
          </details>
        )}
      </div>
      {closedAt && <Badge tone="idle">No longer applies</Badge>}
      {acked && !closedAt && <Badge tone="good">Acknowledged</Badge>}
      {!acked && !mayWrite && <Badge tone="warn">New</Badge>}
      {!acked && mayWrite && (
        <ActionForm action="acknowledge" fields={{ id }}>
          <button type="submit" aria-describedby={`title-${id}`}>
            Acknowledge
          </button>
        </ActionForm>
      )}
    </li>
  );
}

/** Returns the path of the page that an entry is about. The entry names it only in its title. */
function linkedPage({ kind, title }: InboxEntry): string | undefined {
  if (kind === "plan")
    return `/plans/${encodeURIComponent(/^(.*): /s.exec(title)?.[1].toWellFormed() ?? "")}`;
  if (kind === "train") return "/queue";
  const phase = /^phase (\d+):/.exec(title)?.[1];
  return phase && `/phases/${phase}`;
}

function Deliveries({
  request,
  deliveries,
  cursor,
}: Paged<{ request: PageRequest; deliveries: Delivery[] }>) {
  const { home, mayWrite, query } = request;
  const path = `${home}/inbox`;
  const test = mayWrite && (
    <ActionForm action="test">
      <button type="submit" class="small">
        Send a test
      </button>
    </ActionForm>
  );
  return (
    <Panel id="deliveries" title="Deliveries to chat" aside={test}>
      {deliveries.length === 0 && <Empty title="Nothing has been sent" />}
      <ul class="rows">
        {deliveries.map(({ id, kind, state, attempts, lastError, title, nextAttemptAt }) => (
          <li data-key={id}>
            <div class="grow">
              <p>{title}</p>
              {kind !== "log" && (
                <p class="quiet">
                  To {kind} · {count(attempts, "attempt")}
                  {nextAttemptAt && (
                    <>
                      {" · next "}
                      <Upcoming at={nextAttemptAt} />
                    </>
                  )}
                </p>
              )}
              {lastError && <p class="quiet">{lastError}</p>}
              {state !== "delivered" && mayWrite && (
                <ActionForm action="retry" fields={{ id }}>
                  <button type="submit" class="small">
                    Retry
                  </button>
                </ActionForm>
              )}
            </div>
            {kind === "log" ? (
              <Badge tone="idle">Only logged</Badge>
            ) : (
              <Badge tone={DELIVERY_TONES[state]}>{capitalised(state)}</Badge>
            )}
          </li>
        ))}
      </ul>
      {deliveries.every(({ kind }) => kind === "log") && (
        <p class="panel-foot">
          Add a target to the setting <code>chat</code>, and each entry is sent there.
        </p>
      )}
      <CursorPager
        path={path}
        query={query}
        cursor={cursor}
        parameter="sent"
        words={["Newest deliveries", "Older deliveries"]}
      />
    </Panel>
  );
}

function Upcoming({ at }: { at: string }) {
  return Date.parse(at) - Date.now() > 60_000 ? <Time at={at} /> : <time datetime={at}>within a minute</time>;
}

function HeartbeatPanel({
  enabled,
  lastOutcome,
  lastError,
  lastRunAt,
  nextDueAt,
  waitsFor,
  spentTodayUsd,
}: HeartbeatStatus) {
  return (
    <Panel
      id="heartbeat"
      title="Heartbeat"
      aside={<Badge tone={enabled ? "good" : "idle"}>{enabled ? "On" : "Off"}</Badge>}
    >
      <div class="padded quiet">
        {!enabled && (
          <p>
            Set <code>heartbeat.enabled</code> to have the repository reviewed on a schedule.
          </p>
        )}
        {lastRunAt && (
          <p>
            Last turn <Time at={lastRunAt} />: {lastOutcome?.replace("_", " ")}. {lastError}
          </p>
        )}
        {waitsFor && nextDueAt && (
          <p>
            Next turn <Upcoming at={nextDueAt} />
            {WAIT_WORDS[waitsFor].until}.
          </p>
        )}
        {waitsFor && !nextDueAt && (
          <p>
            It takes no turn, since <code>{WAIT_WORDS[waitsFor].setting}</code> allows none.
          </p>
        )}
        {spentTodayUsd > 0 && <p>Spent today: ${spentTodayUsd.toFixed(2)}.</p>}
      </div>
    </Panel>
  );
}
