/** The page of one session: its plans in order, and the form for a verdict. */

import type { CardWithText } from "../../board/view.ts";
import type { Verdict } from "../../features/plan/gate.ts";
import type { PendingPlan, Plan } from "../../features/plan/schema.ts";
import { groupBy } from "../../util/collections.ts";
import { isProblem, keepProblem } from "../../util/problem.ts";
import {
  ActionForm,
  CursorPager,
  capitalised,
  Empty,
  Field,
  Heading,
  Name,
  Notice,
  Panel,
  Sign,
  TextArea,
  Time,
  type Tone,
} from "../components.tsx";
import { segment, withQuery } from "../links.ts";
import { Markdown } from "../markdown.tsx";
import type { Page, PageRequest } from "../page.ts";

const PAGE_SIZE = "50";

export const TONES: Readonly<Record<Verdict, Tone>> = {
  approved: "good",
  rejected: "bad",
  abandoned: "idle",
};

type Log = { plans: Plan[]; pending: PendingPlan | null; cursor: string | null };

export const planSession: Page = {
  path: "/plans/:session",
  remedy: ({ home }) => <a href={`${home}/plans`}>Back to the plans</a>,
  async show(request) {
    const { api, home, params, query, submitted } = request;
    const session = segment(params.session);
    const log = await api.get<Log>(
      withQuery(`/sessions/${session}/plans`, { limit: PAGE_SIZE, cursor: query.get("cursor") }),
    );
    const path = `${home}/plans/${session}`;
    const card = /^card-(\d+)$/.exec(session)?.[1];
    const read = card && (await api.get<CardWithText>(`/cards/${card}`).catch(keepProblem));
    const about = read && !isProblem(read) ? read : undefined;
    const body = (
      <div class="narrow" data-key="session">
        <a class="back" href={`${home}/plans`}>
          Plans
        </a>
        <Heading
          title={about ? <bdi>{about.title}</bdi> : <Name>{params.session}</Name>}
          lead={
            card && (
              <>
                For <a href={`${home}/cards/${card}`}>card {card}</a>
              </>
            )
          }
        />
        {about && (
          <details class="panel" id="card" open={!!log.pending}>
            <summary class="padded">What the card asks for</summary>
            <Markdown text={descriptionOf(about.text)} />
          </details>
        )}
        {log.plans.length > 0 || log.pending ? (
          <Timeline request={request} log={log} />
        ) : (
          <div class="panel">
            <Empty title="This session has no plans">
              <p>Check its name, or wait here for its agent to propose one.</p>
            </Empty>
          </div>
        )}
        {!log.pending && submitted.optional("comment") && (
          <div data-kept="" id="unsent">
            <Field label="Your comment" hint="was not recorded">
              <TextArea name="comment" rows={3} value={submitted.text("comment")} />
            </Field>
          </div>
        )}
        <CursorPager path={path} query={query} cursor={log.cursor} words={["Oldest", "Later"]} />
      </div>
    );
    return { title: `Plans of ${params.session}`, body };
  },
  actions: {
    async resolve({ api, params }, form) {
      const { verdict } = await api.post<Plan>(`/sessions/${segment(params.session)}/pending/resolve`, {
        digest: form.text("digest"),
        verdict: form.text("verdict"),
        comment: form.optional("comment"),
      });
      return { flash: `The plan is ${verdict}.` };
    },
  },
};

/** Each plan is shown after the user's message that it followed. Plans that name no message go last. */
function Timeline({ request, log: { plans: decided, pending } }: { request: PageRequest; log: Log }) {
  const all: (Plan | PendingPlan)[] = pending ? [...decided, pending] : decided;
  const places = [...groupBy(all, ({ afterUserMessage }) => afterUserMessage ?? Infinity)].sort(
    ([a], [b]) => a - b,
  );
  return (
    <ol class="timeline plans">
      {places.flatMap(([place, here]) => [
        (place !== Infinity || places.length > 1) && (
          <li class="milestone" data-key={`place ${place}`}>
            {place === Infinity
              ? "At the end of the session"
              : place === 0
                ? "Before the first message"
                : `After the user's message ${place}`}
          </li>
        ),
        ...here.map((plan) =>
          "verdict" in plan ? (
            <Decided plan={plan} open={plan === all.at(-1)} />
          ) : (
            <Pending request={request} plan={plan} />
          ),
        ),
      ])}
    </ol>
  );
}

function Decided({
  plan: { text, verdict, actor, createdAt, comment },
  open,
}: {
  plan: Plan;
  open: boolean;
}) {
  return (
    <li data-key={createdAt}>
      <Sign tone={TONES[verdict]} />
      <div class="grow panel">
        <details open={open}>
          <summary class="padded">
            <b>{capitalised(verdict)}</b> by <bdi>{actor}</bdi>{" "}
            <span class="quiet">
              <Time at={createdAt} />
            </span>
          </summary>
          <div class="plan">
            <Markdown text={text} />
          </div>
        </details>
        {comment && <p class="panel-foot prose">{comment}</p>}
      </div>
    </li>
  );
}

function Pending({
  request: { mayWrite, submitted },
  plan: { text, digest },
}: {
  request: PageRequest;
  plan: PendingPlan;
}) {
  return (
    <li data-key="pending" data-pin={mayWrite ? digest : undefined}>
      <Sign tone="warn" />
      <div class="grow">
        <Panel
          id="pending"
          title="Awaiting a verdict"
          aside={<span class="quiet name">{digest.slice(0, 12)}</span>}
        >
          <div class="plan">
            <Markdown text={text} />
          </div>
          {mayWrite ? (
            <ActionForm action="resolve" fields={{ digest }} class="stack panel-foot">
              <div role="alert">
                <div id="outdated" hidden>
                  <Notice tone="warn">
                    This plan was replaced or decided after you opened it. Reload the page to see what is
                    there now.
                  </Notice>
                </div>
              </div>
              <Field label="Comment" hint="after a rejection, the agent plans again with it">
                <TextArea name="comment" rows={3} value={submitted.text("comment")} />
              </Field>
              <div class="actions">
                <button type="submit" name="verdict" value="approved" class="primary">
                  Approve
                </button>
                <button type="submit" name="verdict" value="rejected">
                  Reject
                </button>
                <button type="submit" name="verdict" value="abandoned" class="plain apart">
                  Abandon
                </button>
              </div>
            </ActionForm>
          ) : (
            <p class="panel-foot">A verdict takes the right to write.</p>
          )}
        </Panel>
      </div>
    </li>
  );
}

/** The title is the page's own, and the card's page has the reports that Branchyard has added since. */
function descriptionOf(text: string): string {
  return text.replace(/^# .*/, "").split(/^## (?:(?:Plan|Work) report|Approved plan) \u2014 /m)[0];
}
