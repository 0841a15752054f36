/** The components and actions that the list of phases and the page of one phase share. */
import { STATUS_OF_STAGE, samePerson } from "../../board/names.ts";
import { describeProgress } from "../../features/phase/progress.ts";
import type { PhaseView } from "../../features/phase/view.ts";
import { ActionForm, Badge, Name, type Tone } from "../components.tsx";
import { segment } from "../links.ts";
import type { Page, PageRequest } from "../page.ts";

export const STATUSES: Readonly<Record<PhaseView["status"], readonly [Tone, string]>> = {
  idle: ["idle", "Not started"],
  running: ["busy", "Running"],
  halted: ["bad", "Halted"],
  stopped: ["warn", "On hold"],
  finished: ["good", "Finished"],
  paused: ["warn", "Paused"],
  reopened: ["warn", "Reopened"],
  landed: ["good", "Landed"],
  closed: ["idle", "Closed"],
};

export const actions: Page["actions"] = {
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

export function PhaseDetails({ phase: { branch, stage, assignee } }: { phase: PhaseView }) {
  return (
    <>
      <Name>{branch}</Name> · {STATUS_OF_STAGE[stage]}
      {assignee && ` · ${assignee}`}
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

export function Controls({
  request: { caller, mayWrite },
  phase: view,
}: {
  request: PageRequest;
  phase: PhaseView;
}) {
  const { number, state, status, stage, assignee } = view;
  if (!mayWrite) return null;
  const takeover = assignee !== null && !samePerson(assignee, caller === "admin" ? caller : caller.name);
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
      {(state === "running" || state === "halted") && button("hold", "Hold")}
      {stage === "in-progress" &&
        state !== "running" &&
        button("run", takeover ? "Take over and run" : "Run", true)}
      {(stage === "backlog" || stage === "to-do" || status === "paused") &&
        button("ready", "Move to In Progress")}
      {state === "finished" && stage === "review" && button("ready", "Reopen")}
    </>
  );
}

export function badgeOf([tone, words]: readonly [Tone, string]) {
  return <Badge tone={tone}>{words}</Badge>;
}
