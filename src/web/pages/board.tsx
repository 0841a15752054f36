/** The board page: the cards by stage, with forms to create and move them. */

import { STAGES, STATUS_OF_STAGE, type Stage } from "../../board/names.ts";
import type { BoardView, CardView } from "../../board/view.ts";
import { groupBy } from "../../util/collections.ts";
import { count } from "../../util/wording.ts";
import {
  ActionForm,
  Badge,
  Empty,
  Field,
  Folded,
  Heading,
  Name,
  Pager,
  Panel,
  TextArea,
} from "../components.tsx";
import type { Form } from "../form.ts";
import { segment, withQuery } from "../links.ts";
import type { Page, PageRequest } from "../page.ts";

const CARDS_IN_A_COLUMN = 25;
const CARDS_ON_A_PAGE = 200;
const COLUMNS = STAGES.filter((stage) => stage !== "archive");

export const board: Page = {
  path: "/board",
  async show(request) {
    const { cards, problems } = await request.api.get<BoardView>("/board");
    const byStage = groupBy(cards, ({ stage }) => stage);
    // The most recent cards are of most interest in these two stages.
    for (const stage of ["done", "archive"] as const) byStage.get(stage)?.reverse();
    const only = STAGES.find((stage) => stage === request.query.get("stage"));
    const archived = byStage.get("archive")?.length;
    const lead = (
      <>
        {count(cards.length, "card")}
        {archived && (
          <>
            , <a href={linkToStage(request, "archive")}>{archived.toLocaleString("en")} archived</a>
          </>
        )}
      </>
    );
    const body = (
      <>
        <Heading title="Board" lead={lead}>
          {request.mayWrite && <NewCard submitted={request.submitted} />}
        </Heading>
        <div class="stack">
          {problems.length > 0 && <Problems problems={problems} />}
          {cards.length === 0 ? (
            <NoCards mayWrite={request.mayWrite} />
          ) : only ? (
            <OneStage request={request} stage={only} cards={byStage.get(only) ?? []} />
          ) : (
            <div class="board" data-key="board">
              {COLUMNS.map((stage) => (
                <Column request={request} stage={stage} cards={byStage.get(stage) ?? []} />
              ))}
            </div>
          )}
        </div>
      </>
    );
    return { title: "Board", body };
  },
  actions: {
    async create({ api }, form) {
      const { number } = await api.post<CardView>("/cards", {
        title: form.optional("issue") ? form.optional("title") : form.text("title"),
        issue: form.optional("issue") ? Number(form.text("issue").replace("#", "")) : undefined,
        body: form.text("body"),
        stage: form.optional("stage"),
        members: form
          .optional("members")
          ?.split(/[\s,]+/)
          .filter(Boolean),
      });
      return { flash: `Card ${number} is made.` };
    },
    async move({ api }, form) {
      const { number } = await api.post<CardView>(`/cards/${segment(form.text("card"))}/move`, {
        to: form.text("to"),
      });
      return { to: `#card-${number}` };
    },
  },
};

interface StageProps {
  readonly request: PageRequest;
  readonly stage: Stage;
  readonly cards: readonly CardView[];
}

function Column({ request, stage, cards }: StageProps) {
  return (
    <section class="column" id={stage}>
      <h2>
        {STATUS_OF_STAGE[stage]} <span class="count">{cards.length.toLocaleString("en")}</span>
      </h2>
      <Cards request={request} cards={cards.slice(0, CARDS_IN_A_COLUMN)} />
      {cards.length > CARDS_IN_A_COLUMN && (
        <Pager
          links={{
            [`All ${cards.length.toLocaleString("en")} in ${STATUS_OF_STAGE[stage]}`]: linkToStage(
              request,
              stage,
            ),
          }}
        />
      )}
    </section>
  );
}

function OneStage({ request, stage, cards }: StageProps) {
  const from = Math.max(0, Math.trunc(Number(request.query.get("from"))) || 0);
  const end = from + CARDS_ON_A_PAGE;
  return (
    <section class="column alone" id={stage}>
      <h2>
        {STATUS_OF_STAGE[stage]} <span class="count">{cards.length.toLocaleString("en")}</span>
      </h2>
      <Cards request={request} cards={cards.slice(from, end)} />
      <Pager
        links={{
          "The whole board": `${request.home}/board`,
          Previous: from > 0 && linkToStage(request, stage, from - CARDS_ON_A_PAGE),
          Next: end < cards.length && linkToStage(request, stage, end),
        }}
      />
    </section>
  );
}

function Cards({ request, cards }: Omit<StageProps, "stage">) {
  return (
    <ul class="cards">
      {cards.map((card) => (
        <Card request={request} card={card} />
      ))}
    </ul>
  );
}

function Card({ request: { home, mayWrite }, card }: { request: PageRequest; card: CardView }) {
  const { number, file, title, stage, type, assignee, dependsOn, isPhase, members, drift } = card;
  const facts = [
    isPhase && count(members.length, "card"),
    assignee,
    dependsOn.length > 0 && `after ${dependsOn.join(", ")}`,
  ];
  return (
    <li class="card" id={`card-${number}`}>
      <p class="quiet" title={file}>
        #{number} {type && <span class="tag">{type}</span>}
      </p>
      <p class="card-title" dir="auto">
        <a href={`${home}/${isPhase ? "phases" : "cards"}/${number}`}>{title || file}</a>
      </p>
      {facts.some(Boolean) && <p class="quiet">{facts.filter(Boolean).join(" · ")}</p>}
      {drift.map((words) => (
        <p class="quiet">
          <Badge tone="warn">Drift</Badge> {words}
        </p>
      ))}
      {mayWrite && (
        <details class="move">
          <summary aria-label={`Move card ${number}`}>Move</summary>
          <ActionForm action="move" fields={{ card: number }}>
            {STAGES.filter((to) => to !== stage).map((to) => (
              <button type="submit" name="to" value={to}>
                {STATUS_OF_STAGE[to]}
              </button>
            ))}
          </ActionForm>
        </details>
      )}
    </li>
  );
}

function NewCard({ submitted }: { submitted: Form }) {
  return (
    <details class="drawer" open={submitted.text("do") === "create"}>
      <summary class="button primary">New card</summary>
      <ActionForm action="create" class="panel stack padded">
        <Field label="Title">
          <input name="title" value={submitted.text("title")} />
        </Field>
        <Field label="What is to be done" hint="in Markdown">
          <TextArea name="body" rows={5} value={submitted.text("body")} />
        </Field>
        <Field label="From issue" hint="its number on the forge">
          <input name="issue" inputmode="numeric" value={submitted.text("issue")} />
        </Field>
        <Field label="Stage">
          <select name="stage">
            {COLUMNS.map((stage) => (
              <option value={stage} selected={stage === submitted.text("stage")}>
                {STATUS_OF_STAGE[stage]}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Cards" hint="in order, to make it a phase">
          <input name="members" value={submitted.text("members")} placeholder="12, 13, 14" />
        </Field>
        <button type="submit" class="primary">
          Commit the card
        </button>
      </ActionForm>
    </details>
  );
}

function NoCards({ mayWrite }: { mayWrite: boolean }) {
  return (
    <div class="panel" data-key="none">
      <Empty title="No cards yet">
        <p>
          {mayWrite ? "Choose New card, or commit" : "Commit"} a Markdown file such as{" "}
          <code>tasks/to-do/1-first-card.md</code>.
        </p>
      </Empty>
    </div>
  );
}

function Problems({ problems }: Pick<BoardView, "problems">) {
  const rows = problems.slice(0, CARDS_ON_A_PAGE).map(({ file, why }) => (
    <li>
      <Name>{file}</Name> <span class="quiet grow">{why}</span>
    </li>
  ));
  return (
    <Panel id="problems" title="Cards that need mending" count={problems.length}>
      <Folded items={rows} shown={3} />
    </Panel>
  );
}

function linkToStage({ home }: PageRequest, stage: Stage, from = 0): string {
  return withQuery(`${home}/board`, { stage, from: from > 0 ? String(from) : undefined });
}
