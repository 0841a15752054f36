/** The inbox page: the entries that need a person, the deliveries to chat, and the heartbeat's status. */

import type { HeartbeatStatus } from "../../../durable/heartbeat.ts";
import type { InboxEntry } from "../../../durable/stores/inbox-table.ts";
import type { Delivery } from "../../../durable/stores/outbox.ts";
import { Problem } from "../../util/problem.ts";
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
    const filter = { open: query.get("open"), kind: query.get("kind") };
    const [{ entries, unacked, kinds, cursor }, sent, heartbeat] = await Promise.all([
      api.get<Paged<{ entries: InboxEntry[]; unacked: number; kinds: string[] }>>(
        withQuery("/inbox", { ...filter, limit: PAGE_SIZE, cursor: query.get("cursor") }),
      ),
      api.get<Paged<{ deliveries: Delivery[] }>>(
        withQuery("/deliveries", { limit: PAGE_SIZE, cursor: query.get("sent") }),
      ),
      api.get<HeartbeatStatus>("/heartbeat"),
    ]);
    const path = withQuery(`${home}/inbox`, filter);
    const open = entries.filter(({ acked }) => !acked).map(({ id }) => id);
    const acknowledgeAll = request.mayWrite && open.length > 1 && (
      <ActionForm action="acknowledgeAll" fields={{ ids: open.join(" ") }}>
        <button type="submit" class="small">
          Acknowledge these {open.length}
        </button>
      </ActionForm>
    );
    const body = (
      <>
        <Heading
          title="Inbox"
          lead={
            unacked > 0
              ? `${count(unacked, "entry needs", "entries need")} a person.`
              : "Nothing needs a person."
          }
        >
          {kinds.length > 0 && <Filter request={request} kinds={kinds} />}
        </Heading>
        <div class="columns">
          <Panel id="entries" title="Entries" aside={acknowledgeAll}>
            {entries.length > 0 ? (
              <ul class="rows roomy">
                {entries.map((entry) => (
                  <Entry request={request} entry={entry} />
                ))}
              </ul>
            ) : (
              <Empty title={kinds.length > 0 ? "No entry fits this filter" : "The inbox is empty"}>
                <p>
                  Halts, plans and finished phases arrive here. <a href={`${home}/phases`}>Run a phase</a>, or{" "}
                  <a href={`${home}/settings#heartbeat`}>turn the heartbeat on</a>.
                </p>
              </Empty>
            )}
            <CursorPager path={path} query={query} cursor={cursor} words={["Newest", "Older"]} />
          </Panel>
          <div class="stack">
            <Deliveries request={request} {...sent} />
            <HeartbeatPanel request={request} {...heartbeat} />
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
    async acknowledgeAll({ api }, form) {
      const { acknowledged } = await api.post<{ acknowledged: number }>("/inbox/ack", {
        ids: form.text("ids").split(" "),
      });
      return { flash: `${count(acknowledged, "entry is", "entries are")} acknowledged.` };
    },

    async beat({ api }) {
      const { outcome, findings, error } = await api.post<{
        outcome: string;
        findings: string[];
        error?: string;
      }>("/heartbeat/run", { force: true });
      if (error) throw new Problem(502, "heartbeat_failed", error);
      const words =
        findings.length > 0
          ? count(findings.length, "finding")
          : `the outcome "${outcome.replace("_", " ")}"`;
      return { flash: `The heartbeat's turn ended with ${words}.` };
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

function Filter({ request: { home, query }, kinds }: { request: PageRequest; kinds: readonly string[] }) {
  const options = (name: string, labels: Readonly<Record<string, string>>) =>
    Object.entries(labels).map(([value, label]) => (
      <option value={value} selected={value === (query.get(name) ?? "")}>
        {label}
      </option>
    ));
  return (
    <form class="inline" action={`${home}/inbox`}>
      <select name="open" aria-label="State">
        {options("open", { "": "Open and closed", true: "Open", false: "Closed" })}
      </select>
      <select name="kind" aria-label="Kind">
        {options("kind", {
          "": "Every kind",
          ...Object.fromEntries(kinds.map((kind) => [kind, inPlainWords(kind)])),
        })}
      </select>
      <button type="submit">Filter</button>
    </form>
  );
}

function Entry({ request: { home, mayWrite }, entry }: { request: PageRequest; entry: InboxEntry }) {
  const { id, kind, title, body, createdAt, acked, closedAt } = entry;
  const about = entry.page !== "/inbox" && entry.page;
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
          <a href={`${home}/settings#chat`}>Add a chat target</a>, and each entry is sent there.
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
  request: { home, mayWrite },
  enabled,
  lastOutcome,
  lastError,
  lastRunAt,
  nextDueAt,
  waitsFor,
  spentTodayUsd,
}: HeartbeatStatus & { request: PageRequest }) {
  return (
    <Panel
      id="heartbeat"
      title="Heartbeat"
      aside={<Badge tone={enabled ? "good" : "idle"}>{enabled ? "On" : "Off"}</Badge>}
    >
      <div class="padded quiet">
        {!enabled && (
          <p>
            <a href={`${home}/settings#heartbeat`}>Turn it on</a> to have the repository reviewed on a
            schedule.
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
        {spentTodayUsd > 0 && <p>Spent today: ${spentTodayUsd.toFixed(2)}.</p>}{" "}
      </div>
      {enabled && mayWrite && (
        <ActionForm action="beat" class="panel-foot">
          <button type="submit" class="small">
            Run now
          </button>
        </ActionForm>
      )}
    </Panel>
  );
}
