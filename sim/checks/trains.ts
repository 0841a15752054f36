/** The four promises of trains, judged by the git host's own history. */

import type { QueueView, TrainView } from "../../src/features/train/view.ts";
import type { QueueTeam } from "../actors/queue-team.ts";
import type { TrainCi } from "../actors/train-ci.ts";
import { BASE, HEADS, SERVICE } from "../outside/git-host.ts";
import type { Oid } from "../outside/history.ts";
import { SHARED_FILE } from "../scenario.ts";
import type { World } from "../world.ts";

const TESTED = "only a tested tree lands";
const QUEUED = "only a queued commit lands";
const ENDS = "every entry ends, for a true reason";
const ONCE = "nothing is done twice";

export function watchTrains(world: World, ci: TrainCi, team: QueueTeam): void {
  const { host, journal, scenario } = world;
  const { history } = host;
  const builtAs = new Map<Oid, string>();
  const landed = new Set<string>();
  const isCard = (path: string): boolean => scenario.boardBranch === BASE && path.startsWith("tasks/");

  const checkLanding = (from: Oid, to: Oid): void => {
    if (!history.contains(to, from)) journal.fail(TESTED, `the base lost ${from}`);
    const tested = [...ci.passed].filter((commit) => history.changed(commit, to).every(isCard));
    if (tested.length === 0) journal.fail(TESTED, `no check has passed on the tree of ${to}`);
    if (!builtAs.has(to)) journal.count("landed past a card");
    if (host.isProtected) journal.count("landed through the forge");
    for (const path of history.changed(from, to)) {
      const blob = history.files(to).get(path);
      if (![...team.asked].some((commit) => history.files(commit).get(path) === blob))
        journal.fail(QUEUED, `the base gained a ${path} that no queued commit has`);
    }
    for (let commit = to; commit !== from; [commit] = history.commit(commit).parents) {
      const [parent] = history.commit(commit).parents;
      const change = history
        .changed(parent, commit)
        .map((path) => history.files(commit).get(path))
        .join();
      if (!change || landed.has(change)) journal.fail(ONCE, `${commit} lands what has landed before`);
      landed.add(change);
    }
  };

  host.watchers.push((updates, who) => {
    for (const { ref, from, to } of who === SERVICE ? updates : []) {
      if (ref === HEADS + BASE && from && to) checkLanding(from, to);
      else if (!ref.startsWith(`${HEADS}train/`) || (from && to)) journal.fail(QUEUED, `it moved ${ref}`);
      else if (to && (builtAs.get(to) ?? ref) !== ref)
        journal.fail(ONCE, `${to} was built as ${builtAs.get(to)} and as ${ref}`);
      else if (to) builtAs.set(to, ref);
    }
  });
}

export async function checkQueue(world: World, ci: TrainCi, team: QueueTeam): Promise<void> {
  const { host, journal, forge } = world;
  const { history } = host;
  const { trains } = await world.read<{ trains: TrainView[] }>("trains?limit=1000");
  for (const { state } of trains) journal.count(`train ${state}`);
  const inbox = await world.read<{ entries: { title: string }[] }>("inbox?limit=1000");
  const titles = inbox.entries.map(({ title }) => title).filter((title) => title.endsWith(" is ready"));
  if (new Set(titles).size < titles.length) journal.fail(ONCE, `the inbox has ${titles.join(", ")}`);
  if (inbox.entries.some(({ title }) => title.startsWith("urgent")))
    journal.fail(TESTED, "the service itself says so");

  for (const { name, headSha, state, why } of (await world.read<QueueView>("queue")).entries) {
    const path = `work/${name}.txt`;
    const blob = history.files(headSha).get(path) ?? "";
    const hasLanded = history
      .between([], [host.tip(BASE) ?? ""])
      .some((each) => each.parents.length > 0 && history.files(each.oid).get(path) === blob);
    const isTrue: Record<string, boolean> = {
      failed: ci.isFlaky || history.text(blob).startsWith("bad"),
      moved: host.tip(name) !== headSha,
      conflicts:
        history.files(headSha).get(SHARED_FILE) !== host.filesOf(BASE).get(SHARED_FILE) ||
        host.filesOf(BASE).has(path),
      "took it off": team.takenOff.has(name),
      closed: forge.pulls.some((pull) => pull.head === name && pull.state !== "open"),
      "held all its work": host.filesOf(BASE).has(path),
    };
    const reason = Object.keys(isTrue).find((words) => why?.includes(words)) ?? "";
    // A branch with no pull request, on a forge, rightly waits for one.
    const waitsForPull = state === "queued" && isTrue.closed;
    if (state === "removed") journal.count(`removed: ${reason}`);
    if (
      !(state === "landed"
        ? hasLanded
        : state === "removed"
          ? isTrue[reason]
          : waitsForPull ||
            (/cannot ride/.test(why ?? "") && forge.pulls.some((pull) => pull.state === "closed")))
    )
      journal.fail(ENDS, `${name} is ${state}: ${why}`);
  }
}
