/** How the API shows a board and its cards. */
import { z } from "zod";
import type { Board, Card } from "./board.ts";
import { STAGES } from "./names.ts";

const Numbers = z.array(z.string());

export const CardView = z
  .object({
    number: z.string(),
    file: z.string().describe("From the repository's root"),
    title: z.string(),
    stage: z.enum(STAGES),
    type: z.string().nullable(),
    assignee: z.string().nullable(),
    dependsOn: Numbers,
    isPhase: z.boolean(),
    members: Numbers,
    drift: z.array(z.string()),
  })
  .meta({ id: "Card" });

export const CardWithText = CardView.extend({
  text: z.string(),
  blobSha: z.string().describe("Names this version of the text"),
});
export type CardWithText = z.infer<typeof CardWithText>;

export const BoardView = z.object({
  cards: z.array(CardView),
  problems: z.array(
    z.object({
      file: z.string(),
      line: z.int().optional().describe("The line that stops the card, unless the whole file cannot be read"),
      why: z.string(),
    }),
  ),
});

export type CardView = z.infer<typeof CardView>;
export type BoardView = z.infer<typeof BoardView>;

export function boardView({ cards, problems }: Board): BoardView {
  return {
    cards: cards.map(cardView),
    problems: problems.map(({ path, line, why }) => ({ file: path, line, why })),
  };
}

export function cardView(card: Card): CardView {
  return {
    number: card.number,
    file: card.path,
    title: card.title,
    stage: card.stage,
    type: card.type,
    assignee: card.assignee,
    dependsOn: [...card.dependsOn],
    isPhase: !!card.phase,
    members: [...card.members],
    drift: [...card.drift],
  };
}
