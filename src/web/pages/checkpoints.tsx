/** The checkpoints page: how far each agent's branch is from its next checkpoint. */

import type { CheckpointView } from "../../features/checkpoint/view.ts";
import { duration, exactDuration } from "../../util/durations.ts";
import { count } from "../../util/wording.ts";
import { Badge, CursorPager, Empty, Heading, Name, type Tone } from "../components.tsx";
import { withQuery } from "../links.ts";
import type { Page } from "../page.ts";

const PAGE_SIZE = "50";

/** The states in which a compaction waits for the agent's next boundary are left out. */
const COMPACTION_STATES: Readonly<Record<string, readonly [Tone, string] | undefined>> = {
  queued: ["idle", "Compaction queued"],
  running: ["busy", "Compacting"],
};

export const checkpoints: Page = {
  path: "/checkpoints",
  async show({ api, home, query }) {
    const { checkpoints: all, cursor } = await api.get<{
      checkpoints: CheckpointView[];
      cursor: string | null;
    }>(withQuery("/checkpoints", { limit: PAGE_SIZE, cursor: query.get("cursor") }));
    const path = `${home}/checkpoints`;
    const body = (
      <>
        <Heading
          title="Checkpoints"
          lead="An agent's branch is compacted at its first boundary after it falls due."
        />
        <div class="panel">
          {all.length > 0 ? (
            <ul class="rows roomy">
              {all.map((clock) => (
                <Clock {...clock} />
              ))}
            </ul>
          ) : (
            <Empty title="No agent's branch has a clock">
              <p>
                List the branches in the setting <code>compaction</code>, and start each with{" "}
                <code>branchyard checkpoint --init</code>.
              </p>
            </Empty>
          )}
          <CursorPager path={path} query={query} cursor={cursor} />
        </div>
      </>
    );
    return { title: "Checkpoints", body };
  },
};

function Clock(clock: CheckpointView) {
  const {
    branch,
    trigger,
    n,
    origin,
    compaction,
    failure,
    isCompactor,
    commitsSinceCheckpoint: commits,
    secondsSinceCheckpoint: seconds,
  } = clock;
  const remark = clock.problem ?? failure?.why ?? clock.overdue;
  const timed = trigger === "every_t_seconds";
  return (
    <li data-key={branch} class="wraps">
      <div class="grow">
        <bdi class="name strong">{branch}</bdi> <State {...clock} />
        <p class="quiet">
          {count(commits, "commit")} and {duration(seconds)} since{" "}
          {origin ? <Name>{origin.slice(0, 7)}</Name> : "its first commit, as it has no checkpoint"}
          {compaction && (
            <>
              {" "}
              · compactor <Name>{compaction.compactor}</Name>
            </>
          )}
        </p>
        {remark && <p>{remark}</p>}
        {failure?.retryAt && (
          <p class="quiet">
            The next try waits until{" "}
            <time datetime={failure.retryAt}>{failure.retryAt.slice(0, 16).replace("T", " ")} UTC</time>.
          </p>
        )}
      </div>
      <span class="meter quiet">
        {n && trigger !== "on_flush" && !isCompactor && (
          <progress max={n} value={timed ? seconds : commits} aria-label="Towards the next checkpoint" />
        )}
        {ruleOf(clock)}
      </span>
    </li>
  );
}

function State({ due, compaction, failure, isCompactor }: CheckpointView) {
  if (isCompactor) return <Badge tone="idle">Compactor</Badge>;
  if (failure) return <Badge tone="bad">Compaction failed</Badge>;
  if (compaction) {
    const [tone, words] = COMPACTION_STATES[compaction.state] ?? ["warn", "Waits for a boundary"];
    return <Badge tone={tone}>{words}</Badge>;
  }
  return due ? <Badge tone="warn">Due</Badge> : <Badge tone="idle">Not due</Badge>;
}

function ruleOf({ trigger, n, isCompactor }: CheckpointView): string {
  if (!trigger || isCompactor) return "Never due";
  if (trigger === "on_flush" || !n) return "When the agent asks";
  return `Every ${trigger === "every_t_seconds" ? exactDuration(n) : count(n, "commit")}`;
}
