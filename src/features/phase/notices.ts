/** What a snapshot has to tell a person. Each notice has a key, so telling it again changes nothing. */

import type { Notice } from "../../chat/message.ts";
import { redChecks } from "../../checks/judge.ts";
import type { Announcement, PhasePorts } from "./ports.ts";
import { mergeKey, type PhaseSnapshot } from "./snapshot.ts";

type PlanWording = Pick<PhasePorts, "verdictRequestNotice">;

export function announcementOf(snapshot: PhaseSnapshot, plans: PlanWording): Announcement {
  const entries = (snapshot.card.phase?.log ?? []).map(({ text }, index) => ({ text, index }));
  return {
    entries: entries.slice(Math.max(0, snapshot.history.runEntry)),
    notices: noticesOf(snapshot, plans),
  };
}

function noticesOf(snapshot: PhaseSnapshot, plans: PlanWording): Notice[] {
  const { card, history, runs } = snapshot;
  const notice = (kind: Notice["kind"], about: string | number, title: string, body: string): Notice => ({
    key: `${kind} ${card.number} ${about}`,
    kind,
    title: `phase ${card.number}: ${title}`,
    body,
  });
  const { halt, state, stateEntry } = history;
  const notices = runs.flatMap(({ id, card: number, declined, live }): Notice[] => {
    // The halt that it causes takes the reason to chat.
    const audience = halt?.at === number ? "none" : undefined;
    return declined && !live
      ? [{ ...notice("declined", id, `card ${number} declined`, declined), audience }]
      : [];
  });
  notices.push(
    ...Object.values(snapshot.gates).flatMap((gate) => (gate && plans.verdictRequestNotice(gate)) ?? []),
  );
  if (halt) notices.push(notice("halt", stateEntry, halt.at ? `halted at ${halt.at}` : "halted", halt.why));
  if (state !== "finished" || card.stage !== "review") return notices;

  const { branch, tip, base, pull, forge } = snapshot;
  if (pull?.state === "closed") {
    const body = `${pull.url} was closed without a merge. Reopen it, or move the phase's card out of review.`;
    return [...notices, notice("closed", pull.number, "its pull request was closed", body)];
  }
  if (!tip) {
    const body = `${branch} is gone, and its work is not known to be in ${base.name}. Push it back, or move the cards yourself.`;
    return forge !== "none" && pull === undefined
      ? notices
      : [...notices, notice("closed", `gone ${stateEntry}`, "its branch is gone", body)];
  }
  if (pull || forge === "none")
    notices.push(
      notice(
        "review",
        stateEntry,
        "ready for review",
        `Every card is merged. Review ${pull?.url ?? branch}, and merge it into ${base.name}.`,
      ),
    );
  const obstacle = snapshot.obstacles[mergeKey(tip, base.sha)];
  if (obstacle)
    notices.push(
      notice(
        "conflict",
        tip,
        `conflicts with ${base.name}`,
        `Merging ${base.name} into ${branch} ${obstacle}. Push a fix to ${branch}.`,
      ),
    );
  const red = redChecks(snapshot.checks[tip]?.checks ?? [], tip);
  if (red) notices.push(notice("checks", tip, "checks are red", `On ${branch}, ${red}. Push a fix there.`));
  return notices;
}
