/** The list of runs, and the page of one run with its report and its output. */

import { outcomeOf, runTitle } from "../../runs/title.ts";
import type { Usage } from "../../runs/usage.ts";
import type { RunView } from "../../runs/view.ts";
import { exactDuration } from "../../util/durations.ts";
import { describeUsage } from "../../util/wording.ts";
import type { Tone } from "../components.tsx";
import { ActionForm, Empty, Heading, Name, Panel, Time } from "../components.tsx";
import { segment, withQuery } from "../links.ts";
import type { Page } from "../page.ts";
import { badgeOf } from "./phase-components.tsx";

/** The page shows this much of the log's end, and links to the whole. */
const LOG_CHARACTERS_SHOWN = 100_000;

const OUTCOMES: Readonly<Record<ReturnType<typeof outcomeOf>, readonly [Tone, string]>> = {
  held: ["idle", "Starting"],
  queued: ["idle", "Waits for a runner"],
  running: ["busy", "Running"],
  finished: ["good", "Finished"],
  failed: ["bad", "Failed"],
  expired: ["bad", "Lost its lease"],
  stopped: ["warn", "Stopped"],
};

export const runs: Page = {
  path: "/runs",

  async show({ api, home }) {
    const { runs, today } = await api.get<{ runs: RunView[]; today: Usage }>("/runs?recent=true");
    const body = (
      <>
        <Heading title="Runs" lead={`Today, by UTC: ${describeUsage(today)}.`} />
        <RunsPanel home={home} runs={runs} />
      </>
    );
    return { title: "Runs", body };
  },
};

export const run: Page = {
  path: "/runs/:id",
  remedy: ({ home }) => <a href={`${home}/runs`}>Back to the runs</a>,

  async show({ api, home, params, query, mayWrite }) {
    const path = `/runs/${segment(params.id)}`;
    const view = await api.get<RunView>(path);
    const isWhole = query.has("whole");
    let [text, offset] = ["", isWhole ? 0 : -LOG_CHARACTERS_SHOWN];
    for (let hasMore = true; hasMore; ) {
      const page = await api.get<{ text: string; offset: number }>(`${path}/log?offset=${offset}`);
      [text, offset, hasMore] = [text + page.text, page.offset, isWhole && !!page.text];
    }
    const isLive = view.state === "queued" || view.state === "running";
    const lead = (
      <>
        <Name>{view.branch}</Name>
        {view.runner && ` · ${view.runner}`} <RunFigures run={view} />
      </>
    );
    const body = (
      <>
        <a class="back" href={`${home}/runs`}>
          Runs
        </a>
        <Heading
          title={
            <>
              <bdi>{runTitle(view)}</bdi> {badgeOf(OUTCOMES[outcomeOf(view)])}
            </>
          }
          lead={lead}
        >
          {view.card && <a href={`${home}/cards/${view.card}`}>Open the card</a>}
          {view.kind === "repair" && !isLive && view.state !== "held" && (
            <a href={withQuery(home, { q: view.branch })}>Open the branch in the portfolio</a>
          )}
          {mayWrite && isLive && (
            <ActionForm action="stop">
              <button type="submit">Stop this run</button>
            </ActionForm>
          )}
        </Heading>
        <div class="stack" data-key="run" data-busy={isLive ? "" : undefined}>
          {view.output && (
            <Panel id="report" title="Report">
              <p class="prose padded">{view.output}</p>
            </Panel>
          )}
          <Panel
            id="output"
            title="Output"
            aside={offset > text.length && !isWhole && <a href="?whole">Show all of it</a>}
          >
            {text ? (
              <pre class="output">{text}</pre>
            ) : (
              <Empty title={isLive ? "Nothing has been written yet" : "No output was kept"}>
                {view.state === "queued" && (
                  <p>
                    If no runner is running, start one with <code>branchyard runner</code>.
                  </p>
                )}
              </Empty>
            )}
          </Panel>
        </div>
      </>
    );
    return { title: runTitle(view), body };
  },

  actions: {
    async stop({ api, params }) {
      await api.post(`/runs/${segment(params.id)}/stop`);
      return { flash: "The run is stopped. Its runner saves any work on a ref." };
    },
  },
};

export function RunsPanel({ home, runs }: { home: string; runs: readonly RunView[] }) {
  const rows = runs.map((each) => (
    <li data-key={each.id}>
      <div class="grow">
        <a href={`${home}/runs/${each.id}`} dir="auto">
          {runTitle(each)}
        </a>
        <p class="quiet">
          {each.startedAt && <Time at={each.startedAt} />} <RunFigures run={each} />
        </p>
      </div>
      {badgeOf(OUTCOMES[outcomeOf(each)])}
    </li>
  ));
  return (
    <Panel id="runs" title="Newest runs">
      {rows.length > 0 ? (
        <ul class="rows">{rows}</ul>
      ) : (
        <Empty title="Nothing has run yet">
          <p>
            Run a card or a phase from <a href={`${home}/board`}>the board</a>.
          </p>
        </Empty>
      )}
    </Panel>
  );
}

function RunFigures({ run: { elapsedSeconds, usage, state } }: { run: RunView }) {
  if (elapsedSeconds === null) return null;
  return (
    <>
      · {exactDuration(elapsedSeconds)}
      {state !== "running" && ` · ${describeUsage(usage)}`}
    </>
  );
}
