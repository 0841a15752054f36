/** One repository on the home page: what needs a person, what is running, what can land, and today's spend. */

import type { HeartbeatStatus } from "../../../durable/heartbeat.ts";
import type { InboxEntry } from "../../../durable/stores/inbox-table.ts";
import type { Report } from "../../analysis/report/schema.ts";
import type { TrainView } from "../../features/train/view.ts";
import type { RunView } from "../../runs/view.ts";
import type { Problem } from "../../util/problem.ts";
import { isProblem } from "../../util/problem.ts";
import { count, dollars } from "../../util/wording.ts";
import type { Api } from "../api.ts";
import { StillWorking } from "../api.ts";
import { Notice } from "../components.tsx";
import { homeOf } from "../links.ts";

const ENTRIES_SHOWN = 3;

export interface Overview {
  readonly repository: string;
  /** Each is the problem that kept it from being read, if one did. */
  readonly inbox: { entries: InboxEntry[]; unacked: number } | Problem;
  readonly runs: { runs: RunView[]; today: { usd: number | null } } | Problem;
  readonly heartbeat: HeartbeatStatus | Problem;
  readonly trains: { trains: TrainView[] } | Problem;
  /** `undefined` while the repository is still being read. */
  readonly landable: number | Problem | undefined;
}

export async function readOverview(api: Api, repository: string): Promise<Overview> {
  const keep = (error: unknown): Problem => (isProblem(error) && error.status !== 401 ? error : raise(error));
  const [inbox, runs, heartbeat, trains, landable] = await Promise.all([
    api.get<Overview["inbox"]>(`/inbox?open=true&limit=${ENTRIES_SHOWN}`).catch(keep),
    api.get<Overview["runs"]>("/runs").catch(keep),
    api.get<Overview["heartbeat"]>("/heartbeat").catch(keep),
    api.get<Overview["trains"]>("/trains?limit=30").catch(keep),
    api.get<Report>("/report").then(
      ({ branches }) => branches.filter(({ next }) => next.step === "land").length,
      (error) => (error instanceof StillWorking ? undefined : keep(error)),
    ),
  ]);
  return { repository, inbox, runs, heartbeat, trains, landable };
}

function raise(error: unknown): never {
  throw error;
}

/** Returns what runners and the heartbeat have reported for today. */
export function spendOf({ runs, heartbeat }: Overview): number {
  return (isProblem(runs) ? 0 : (runs.today.usd ?? 0)) + (isProblem(heartbeat) ? 0 : heartbeat.spentTodayUsd);
}

export function OverviewRow({ overview }: { overview: Overview }) {
  const { repository, inbox, runs, heartbeat, trains, landable } = overview;
  const home = homeOf(repository);
  const problem = [inbox, runs, heartbeat, trains, landable].find(isProblem);
  const ready = isProblem(trains) ? undefined : trains.trains.find(({ state }) => state === "ready");
  const inState = (wanted: string): number =>
    isProblem(runs) ? 0 : runs.runs.filter(({ state }) => state === wanted).length;
  const link = (path: string, words: string) => <a href={home + path}>{words}</a>;
  const facts = {
    "Needs a person": isProblem(inbox) ? undefined : inbox.unacked === 0 ? (
      "Nothing"
    ) : (
      <ul>
        {inbox.entries.map(({ title, page }) => (
          <li>{link(page, title)}</li>
        ))}
        {inbox.unacked > ENTRIES_SHOWN && (
          <li>{link("/inbox?open=true", `All ${inbox.unacked.toLocaleString("en")}`)}</li>
        )}
      </ul>
    ),
    Running: isProblem(runs)
      ? undefined
      : runs.runs.length === 0
        ? "Nothing"
        : link("/runs", `${count(inState("running"), "run")}, ${inState("queued")} queued`),
    "Can land": ready
      ? link("/queue", `Train ${ready.number}, with ${count(ready.members.length, "branch", "branches")}`)
      : typeof landable !== "number"
        ? undefined
        : landable === 0
          ? "Nothing"
          : link("#land", count(landable, "branch", "branches")),
    "Spent today":
      isProblem(runs) || isProblem(heartbeat)
        ? undefined
        : spendOf(overview) > 0
          ? dollars(spendOf(overview))
          : "None reported",
  };
  return (
    <li data-key={repository}>
      <div class="grow">
        <a class="strong" href={home}>
          {repository}
        </a>
        <dl class="overview">
          {Object.entries(facts).map(([label, fact]) => (
            <div>
              <dt>{label}</dt>
              <dd>{fact ?? "Not known"}</dd>
            </div>
          ))}
        </dl>
        {landable === undefined && (
          <p class="quiet" data-busy="">
            It is still being read.
          </p>
        )}
        {problem && (
          <Notice tone="bad">
            {problem.message} <a href={`${home}/settings`}>Its settings</a>
          </Notice>
        )}
      </div>
    </li>
  );
}
