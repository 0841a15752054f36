/** What a phase has to tell people. Each notice has a key, so filing it again changes nothing. */
import type { Notice } from "../../chat/message.ts";
import { phaseNoticeKey } from "../../chat/notice-keys.ts";
import { failedNames } from "../../checks/judge.ts";
import { isOpen, isSettled } from "./git-state.ts";
import { describeObstacle, describeRedChecks } from "./halts.ts";
import type { Announcement, PhasePorts } from "./ports.ts";
import type { PhaseSnapshot } from "./snapshot.ts";

export function announcementOf(
  snapshot: PhaseSnapshot,
  plans: Pick<PhasePorts, "verdictRequestNotice">,
): Announcement {
  const { card, history, gates } = snapshot;
  const entries = (card.phase?.log ?? []).map(({ text }, index) => ({ text, index }));
  return {
    entries: entries.slice(Math.max(0, history.runEntry)),
    notices: [
      ...declinedNotices(snapshot),
      ...Object.values(gates).flatMap((gate) => (gate && plans.verdictRequestNotice(gate)) ?? []),
      ...haltNotices(snapshot),
      ...(history.state === "finished" && card.stage === "review" ? reviewNotices(snapshot) : []),
    ],
  };
}

function declinedNotices(snapshot: PhaseSnapshot): Notice[] {
  return snapshot.runs.flatMap(({ id, card, declined, live }): Notice[] => {
    if (!declined || live) return [];
    // If the phase halted at this card, the halt's notice takes the reason to chat.
    const audience = snapshot.history.halt?.at === card ? "none" : undefined;
    const awaitsPerson = snapshot.members.some(
      (member) => member.card.number === card && !isSettled(member.card),
    );
    const filed = notice(snapshot, "declined", id, `card ${card} declined`, declined);
    return [{ ...filed, audience, closed: filed.closed || !awaitsPerson }];
  });
}

function haltNotices(snapshot: PhaseSnapshot): Notice[] {
  const { halt, stateEntry } = snapshot.history;
  if (!halt) return [];
  return [notice(snapshot, "halt", stateEntry, halt.at ? `halted at ${halt.at}` : "halted", halt.text)];
}

/** Returns the notices of a finished phase that waits for a person to land it. */
function reviewNotices(snapshot: PhaseSnapshot): Notice[] {
  const { branch, tip, base, pull, forge } = snapshot;
  const { stateEntry } = snapshot.history;
  if (pull?.state === "closed") {
    const body = `${pull.url} was closed without a merge. Reopen it, or move the phase's card out of review.`;
    return [notice(snapshot, "closed", pull.number, "its pull request was closed", body)];
  }
  if (!tip) {
    // While the forge cannot be read, the branch may be gone because its pull request was merged.
    if (forge !== "none" && pull === undefined) return [];
    const body = `${branch} is gone, and its work is not known to be in ${base.name}. Push it back, or move the cards yourself.`;
    return [notice(snapshot, "closed", `gone ${stateEntry}`, "its branch is gone", body)];
  }

  const notices: Notice[] = [];
  if (pull || forge === "none") {
    const body = `${snapshot.isAlone ? "Its work is done" : "Every card is merged"}. Review ${pull?.url ?? branch}, and merge it into ${base.name}.`;
    notices.push(notice(snapshot, "review", stateEntry, "ready for review", body));
  }
  const obstacle = snapshot.baseObstacle;
  if (obstacle) {
    const body = `Merging ${base.name} into ${branch} ${describeObstacle(obstacle)}. Push a fix to ${branch}.`;
    notices.push(notice(snapshot, "conflict", tip, `conflicts with ${base.name}`, body));
  }
  const failed = failedNames(snapshot.checks[tip]?.checks ?? []);
  if (failed.length > 0) {
    const body = `On ${branch}, ${describeRedChecks(tip, failed)}. Push a fix there.`;
    notices.push(notice(snapshot, "checks", tip, "checks are red", body));
  }
  return notices;
}

/** `occasion` tells this notice from the phase's others of the same kind. */
function notice(
  { card, isAlone }: PhaseSnapshot,
  kind: Notice["kind"],
  occasion: string | number,
  title: string,
  body: string,
): Notice {
  const key = phaseNoticeKey(kind, card.number, occasion);
  return {
    key,
    kind,
    title: `${isAlone ? "card" : "phase"} ${card.number}: ${title}`,
    body,
    closed: !isOpen(card),
  };
}
