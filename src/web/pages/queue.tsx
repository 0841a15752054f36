/** The queue page: the branches that wait to land, the train that tests them, and its search for a culprit. */

import type { QueueView, TrainView } from "../../features/train/view.ts";
import { batches } from "../../util/collections.ts";
import { count } from "../../util/wording.ts";
import type { Tone } from "../components.tsx";
import { ActionForm, Badge, Empty, Folded, Heading, Name, Notice, Panel } from "../components.tsx";
import type { Form } from "../form.ts";
import { segment } from "../links.ts";
import type { Page, PageRequest } from "../page.ts";

const TRAINS_SHOWN = 30;

type Entry = QueueView["entries"][number];

const STATES: Readonly<Record<Entry["state"] | TrainView["state"], readonly [Tone, string]>> = {
  queued: ["idle", "Queued"],
  testing: ["busy", "Testing"],
  green: ["good", "Passed"],
  red: ["bad", "Failed"],
  ready: ["good", "Ready"],
  landed: ["good", "Landed"],
  removed: ["bad", "Removed"],
  superseded: ["idle", "Superseded"],
};

export const queue: Page = {
  path: "/queue",

  async show(request) {
    const { api, home } = request;
    const [{ entries, trouble }, { trains }] = await Promise.all([
      api.get<QueueView>("/queue"),
      api.get<{ trains: TrainView[] }>(`/trains?limit=${TRAINS_SHOWN}`),
    ]);
    const hasLeft = ({ state }: Entry): boolean => state === "landed" || state === "removed";
    const rowsOf = (some: readonly Entry[]) =>
      some.map((entry) => <EntryRow request={request} entry={entry} />);
    const [waiting, left] = [entries.filter((entry) => !hasLeft(entry)), entries.filter(hasLeft).reverse()];
    const ready = trains.find(({ state }) => state === "ready");
    const longest = Math.max(...trains.map(({ members }) => members.length));
    const body = (
      <>
        <Heading title="Queue" lead="Queued branches are tested together in one CI run, and land in one act.">
          {ready && request.mayWrite && (
            <div data-pin={ready.headSha}>
              <ActionForm action="land" fields={{ number: ready.number, headSha: ready.headSha }}>
                <button type="submit" class="primary">
                  Land train {ready.number}
                </button>
              </ActionForm>
            </div>
          )}
        </Heading>
        <div class="alerts" data-key="alerts">
          <div id="outdated" hidden>
            <Notice tone="warn" role="alert">
              That train is no longer the one to land. <a href={`${home}/queue`}>Reload the page</a>
            </Notice>
          </div>
          {trouble && <Notice tone="bad">{trouble}</Notice>}
        </div>
        <div class="halves" data-key="queue">
          <div class="stack">
            <Panel id="waiting" title="In the queue" count={waiting.length}>
              {waiting.length > 0 ? (
                <ul class="rows">{rowsOf(waiting)}</ul>
              ) : (
                <Empty title="Nothing is queued">
                  <p>
                    Queue the branches that can land <a href={`${home}#land`}>from the portfolio</a>.
                  </p>
                </Empty>
              )}
            </Panel>
            {left.length > 0 && (
              <Panel id="left" title="Landed or removed" count={left.length}>
                <Folded items={rowsOf(left.sort((a, b) => b.state.localeCompare(a.state)))} shown={6} />
              </Panel>
            )}
          </div>
          <Panel id="trains" title="Trains" aside={<span class="quiet">Newest first</span>}>
            {trains.length > 0 ? (
              <Folded items={trains.map((train) => <TrainRow train={train} longest={longest} />)} shown={8} />
            ) : (
              <Empty title="No train has left yet">
                <p>One leaves a few seconds after a branch that can ride is queued.</p>
              </Empty>
            )}
          </Panel>
        </div>
      </>
    );
    return { title: "Queue", body };
  },

  actions: {
    async land({ api }, form) {
      const path = `/trains/${segment(form.text("number"))}/land`;
      const { number, members } = await api.post<TrainView>(path, { headSha: form.text("headSha") });
      return { flash: `Train ${number} has landed, with ${count(members.length, "branch", "branches")}.` };
    },

    async remove({ api }, form) {
      await api.call("DELETE", `/queue/${segment(form.text("name"))}`);
      return { to: "#waiting" };
    },

    async add({ api }, form) {
      await api.post("/queue", { branches: branchesIn(form) });
      return { to: "#waiting" };
    },
  },
};

/** Writes branches into one field. Git allows no space in a name. */
export function branchesField(branches: readonly { name: string; headSha: string }[]): { branches: string } {
  return { branches: branches.map(({ name, headSha }) => `${name} ${headSha}`).join(" ") };
}

export function branchesIn(form: Form): { name: string; headSha: string }[] {
  return [...batches(form.text("branches").split(" "), 2)].map(([name, headSha]) => ({ name, headSha }));
}

function EntryRow({ request: { mayWrite }, entry }: { request: PageRequest; entry: Entry }) {
  const { name, headSha, actor, state, why, failures } = entry;
  const [tone, words] = STATES[state];
  const isOpen = state !== "landed" && state !== "removed";
  const button = (action: string, fields: object, label: string) => (
    <ActionForm action={action} fields={fields}>
      <button type="submit" class="small">
        {label}
        <span class="unseen"> {name}</span>
      </button>
    </ActionForm>
  );
  return (
    <li data-key={name}>
      <div class="grow">
        <p>
          <Name>{name}</Name>{" "}
          <span class="quiet">
            at <Name>{headSha.slice(0, 7)}</Name>, by <bdi>{actor}</bdi>
          </span>
        </p>
        {why && <p class="quiet">{why}</p>}
        {failures.map(({ name: check, url, log }) => (
          <details>
            <summary>
              The log of <bdi>{check}</bdi>
            </summary>
            <p class="prose name">{log ?? "It has none."}</p>
            {/^https?:\/\//.test(url ?? "") && <a href={url}>Open it in CI</a>}
          </details>
        ))}
        {mayWrite && (
          <div class="inline">
            {isOpen && button("remove", { name }, "Take off")}
            {(state === "removed" || (state === "queued" && why?.startsWith("train/"))) &&
              button("add", branchesField([entry]), "Queue again")}
          </div>
        )}
      </div>
      <Badge tone={tone}>{words}</Badge>
    </li>
  );
}

/** The bar shows how long a prefix the train tested, so that a search for the culprit can be read at a glance. */
function TrainRow({ train, longest }: { train: TrainView; longest: number }) {
  const { branch, headSha, members, state, why, pullRequest: pull } = train;
  const [tone, words] = STATES[state];
  const size = count(members.length, "branch", "branches");
  return (
    <li data-key={branch}>
      <div class="grow">
        <p>
          <Name>{branch}</Name> <span class="quiet">at {headSha.slice(0, 7)}</span>{" "}
          {pull && /^https?:\/\//.test(pull.url) && <a href={pull.url}>#{pull.number}</a>}
        </p>
        <progress aria-label={size} max={longest} value={members.length} />
        <details>
          <summary>{size}</summary>
          <ol>
            {members.map((name) => (
              <li>
                <Name>{name}</Name>
              </li>
            ))}
          </ol>
        </details>
        {why && <p class="quiet">{why}</p>}
      </div>
      <Badge tone={tone}>{words}</Badge>
    </li>
  );
}
