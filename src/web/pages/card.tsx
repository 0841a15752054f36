/** The page of one card: its text, the forms that change it, and its runs. */

import { STATUS_OF_STAGE } from "../../board/names.ts";
import type { BoardView, CardWithText } from "../../board/view.ts";
import type { RunView } from "../../runs/view.ts";
import { ActionForm, capitalised, Field, Heading, Name, Notice, Panel, TextArea } from "../components.tsx";
import { segment } from "../links.ts";
import { Markdown } from "../markdown.tsx";
import type { Page, PageRequest } from "../page.ts";
import { RunCardButton, runCard } from "./phase-components.tsx";
import { RunsPanel } from "./runs.tsx";

export const card: Page = {
  path: "/cards/:number",
  remedy: ({ home }) => <a href={`${home}/board`}>Back to the board</a>,

  async show(request) {
    const { api, home, params, mayWrite } = request;
    const view = await api.get<CardWithText>(`/cards/${segment(params.number)}`);
    const { number, title, stage, assignee, isPhase, drift } = view;
    const [{ runs }, { cards }] = await Promise.all([
      api.get<{ runs: RunView[] }>(`/runs?card=${number}`),
      api.get<BoardView>("/board"),
    ]);
    const phase = cards.find((each) => each.members.includes(number) && each.stage !== "archive");
    const progress = isPhase || runs.some((run) => run.phase === number) ? number : phase?.number;
    const lead = (
      <>
        {STATUS_OF_STAGE[stage]}
        {assignee && ` · ${assignee}`} · <Name>{view.file}</Name>
      </>
    );
    const body = (
      <>
        <a class="back" href={`${home}/board`}>
          Board
        </a>
        <Heading
          title={
            <>
              <span class="quiet">#{number}</span> <bdi>{title}</bdi>
            </>
          }
          lead={lead}
        >
          {progress && (
            <a href={`${home}/phases/${progress}`}>{phase ? `Phase ${progress}` : "Its progress"}</a>
          )}
          {mayWrite && !isPhase && stage !== "done" && stage !== "archive" && (
            <RunCardButton
              request={request}
              card={number}
              holder={phase ? phase.assignee : assignee}
              words={runs.length > 0 ? "Retry" : "Run"}
            />
          )}
        </Heading>
        <div class="alerts" data-key="alerts">
          {drift.map((why) => (
            <Notice tone="warn">{capitalised(why)}.</Notice>
          ))}
        </div>
        <div class="columns" data-key="card">
          <div class="stack">
            <Panel id="text" title="Card">
              <Markdown text={view.text} />
            </Panel>
            {mayWrite && <Editor request={request} card={view} />}
          </div>
          {!isPhase && <RunsPanel home={home} runs={runs} />}
        </div>
      </>
    );
    return { title: `Card ${number}`, body };
  },

  actions: {
    runCard,

    async save({ api, params }, form) {
      const path = `/cards/${segment(params.number)}`;
      const { text: old } = await api.get<CardWithText>(path);
      // A browser changes every line end, so the card's own are put back.
      const text = old.includes("\r\n") ? form.text("text").replaceAll("\n", "\r\n") : form.text("text");
      await api.call("PUT", path, { text, blobSha: form.text("blobSha") });
      return { flash: "The card is saved." };
    },
  },
};

/** After a refusal, the typed text stays, and saving again replaces the version that is now shown above it. */
function Editor({ request: { submitted }, card }: { request: PageRequest; card: CardWithText }) {
  const wasRefused = submitted.text("do") === "save";
  return (
    <details class="panel padded" id="edit" open={wasRefused || card.drift.length > 0} data-kept="">
      <summary>{card.isPhase ? "Edit the card and its list" : "Edit the card"}</summary>
      <ActionForm action="save" fields={{ blobSha: card.blobSha }} class="stack">
        <Field
          label="Text"
          hint={card.isPhase ? "in Markdown; its cards are the list under ## Cards" : "in Markdown"}
        >
          <TextArea name="text" rows={18} value={wasRefused ? submitted.text("text") : card.text} />
        </Field>
        <button type="submit" class="primary">
          Commit the change
        </button>
      </ActionForm>
    </details>
  );
}
