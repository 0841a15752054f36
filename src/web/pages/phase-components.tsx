/** The components and actions that the list of phases and the page of one phase share. */

import { STATUS_OF_STAGE, samePerson } from "../../board/names.ts";
import { describeProgress } from "../../features/phase/progress.ts";
import type { PhaseView } from "../../features/phase/view.ts";
import { dollars } from "../../util/wording.ts";
import { ActionForm, Badge, Name, type Tone } from "../components.tsx";
import type { Form } from "../form.ts";
import { segment } from "../links.ts";
import type { ActionResult, Page, PageRequest } from "../page.ts";

export const STATUSES: Readonly<Record<PhaseView["status"], readonly [Tone, string]>> = {
  idle: ["idle", "Not started"],
  running: ["busy", "Running"],
  halted: ["bad", "Halted"],
  stopped: ["paused", "On hold"],
  finished: ["good", "Finished"],
  paused: ["paused", "Paused"],
  reopened: ["warn", "Reopened"],
  landed: ["good", "Landed"],
  closed: ["idle", "Closed"],
};

export async function runCard({ api, home }: PageRequest, form: Form): Promise<ActionResult> {
  const takeover = form.text("takeover") === "true";
  const { number } = await api.post<PhaseView>(`/cards/${segment(form.text("card"))}/run`, { takeover });
  return { to: `${home}/phases/${number}` };
}

/** `holder` is whoever holds the card, or its phase. */
export function RunCardButton({
  request,
  card,
  holder,
  words,
}: {
  request: PageRequest;
  card: string;
  holder: string | null;
  words: string;
}) {
  const takeover = isHeldByOther(request, holder);
  return (
    <ActionForm action="runCard" fields={{ card, takeover: String(takeover) }}>
      <button type="submit">
        {takeover ? `Take over and ${words.toLowerCase()}` : words}
        <span class="unseen"> card {card}</span>
      </button>
    </ActionForm>
  );
}

function isHeldByOther({ caller }: PageRequest, holder: string | null): boolean {
  return holder !== null && !samePerson(holder, caller === "admin" ? caller : caller.name);
}

export const actions: Page["actions"] = {
  runCard,

  async run({ api }, form) {
    await api.post(`/phases/${segment(form.text("phase"))}/run`, {
      takeover: form.text("takeover") === "true",
    });
    return {};
  },
  async hold({ api }, form) {
    await api.post(`/phases/${segment(form.text("phase"))}/hold`);
    return {};
  },
  async ready({ api }, form) {
    await api.post(`/cards/${segment(form.text("phase"))}/move`, { to: "in-progress" });
    return {};
  },
};

export function PhaseDetails({ phase: { branch, stage, assignee, usage } }: { phase: PhaseView }) {
  return (
    <>
      <Name>{branch}</Name> · {STATUS_OF_STAGE[stage]}
      {assignee && ` · ${assignee}`}
      {usage.usd !== null && ` · ${dollars(usage.usd)}`}
    </>
  );
}

export function MergeProgress({ members }: Pick<PhaseView, "members">) {
  const passed = members.filter(({ state }) => state === "merged").length;
  return (
    <span class="meter quiet">
      <progress max={Math.max(1, members.length)} value={passed} aria-label="Cards merged or skipped" />
      {describeProgress(members)}
    </span>
  );
}

export function Controls({ request, phase: view }: { request: PageRequest; phase: PhaseView }) {
  const { number, state, status, stage, assignee } = view;
  if (!request.mayWrite) return null;
  const takeover = isHeldByOther(request, assignee);
  const button = (action: string, words: string, primary = false) => (
    <ActionForm action={action} fields={{ phase: number, takeover: String(takeover) }}>
      <button type="submit" class={primary ? "primary" : undefined}>
        {words}
        <span class="unseen">, phase {number}</span>
      </button>
    </ActionForm>
  );
  return (
    <>
      {(state === "running" || state === "halted") && (
        <details class="drawer">
          <summary class="button">
            Hold<span class="unseen"> phase {number}</span>
          </summary>
          <ActionForm action="hold" fields={{ phase: number }} class="panel stack padded">
            <p>{whatHoldStops(view)} Nothing is merged or started until someone chooses Run.</p>
            <button type="submit" class="primary">
              Hold it
            </button>
          </ActionForm>
        </details>
      )}
      {stage === "in-progress" &&
        state !== "running" &&
        button("run", takeover ? "Take over and run" : "Run", true)}
      {(stage === "backlog" || stage === "to-do" || status === "paused") &&
        button("ready", "Move to In Progress")}
      {state === "finished" && stage === "review" && button("ready", "Reopen")}
    </>
  );
}

function whatHoldStops({ members }: PhaseView): string {
  const cards = members
    .filter(({ status }) => status === "running" || status === "queued")
    .map(({ number }) => `#${number}`);
  return cards.length > 0
    ? `This stops the work on ${cards.join(", ")}. What an agent has done so far is saved on a ref.`
    : "No agent is at work, so none is stopped.";
}

export function badgeOf([tone, words]: readonly [Tone, string]) {
  return <Badge tone={tone}>{words}</Badge>;
}
