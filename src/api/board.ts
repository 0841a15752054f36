import { z } from "zod";
import { compareNumbers, plainNumber, STAGES } from "../board/names.ts";
import type { CardRequest } from "../board/requests.ts";
import { BoardView, CardView } from "../board/view.ts";
import { BOARD_CARDS_MAX, CARD_BYTES_MAX } from "../limits.ts";
import { Name } from "../settings/fields.ts";
import type { RepoConfig } from "../settings/repo-config.ts";
import { groupBy } from "../util/collections.ts";
import { unwrap } from "../util/outcome.ts";
import { Problem } from "../util/problem.ts";
import { boundedList } from "../util/validation.ts";
import { actorOf } from "./auth.ts";
import { Cursor, PageQuery, readPage } from "./paging.ts";
import {
  type Context,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryObject,
  route,
  storeOf,
} from "./route.ts";

const NUMBER_RULE = "must be a card's number, such as 12";
const WrittenNumber = z.string().regex(/^#?\d{1,30}$/, NUMBER_RULE);
const CardNumbers = boundedList(
  z
    .union([WrittenNumber, z.int().min(0)], { error: NUMBER_RULE })
    .transform((number) => plainNumber(String(number))),
  BOARD_CARDS_MAX,
);

export const CardParams = RepositoryParams.extend({ number: WrittenNumber });
export const Actor = Name.optional().describe("For the admin: who to act as");

export function cardNumber({ req }: Context): string {
  return plainNumber(req.param("number") ?? "");
}

export async function workbenchOf(context: Context) {
  const config = unwrap<RepoConfig>(await repositoryObject(context).config());
  return { config, bench: context.env.WORKBENCH.getByName(config.repository) };
}

const board = route({
  operationId: "getBoard",
  method: "get",
  path: `${REPOSITORY_PATH}/board`,
  params: RepositoryParams,
  summary: "The cards, by number, and the files that cannot be read",
  access: "read",
  query: PageQuery.extend({ limit: PageQuery.shape.limit.unwrap().optional().describe("Default: all") }),
  responses: { 200: jsonContent("The board", BoardView.extend({ cursor: Cursor })) },
  async handle(context, { query: { limit = Infinity, cursor } }) {
    const { config, bench } = await workbenchOf(context);
    const { cards, problems } = unwrap<BoardView>(await bench.board(config));
    // The cursor is a number, so cards that share one stay on one page.
    const groups = [...groupBy(cards, ({ number }) => number)];
    const page = await readPage(
      { limit, cursor },
      async (after) => groups.filter(([number]) => compareNumbers(number, after) > 0),
      ([number]) => number,
    );
    return context.json({ cards: page.items.flatMap(([, group]) => group), problems, cursor: page.cursor });
  },
});

const create = route({
  operationId: "createCard",
  method: "post",
  path: `${REPOSITORY_PATH}/cards`,
  params: RepositoryParams,
  summary: "Commit a new card with the next number",
  access: "write",
  body: {
    schema: z.strictObject({
      title: Name,
      body: z
        .string()
        .max(CARD_BYTES_MAX)
        .refine((text) => !text.includes("\0"), "must hold no NUL")
        .default(""),
      stage: z.enum(STAGES).default("backlog"),
      type: Name.optional(),
      assignee: Name.optional(),
      dependsOn: CardNumbers.optional(),
      members: CardNumbers.optional().describe("Makes it a phase of these cards, in this order"),
      parallel: z.int().min(1).optional(),
      actor: Actor,
    }),
    code: "invalid_request",
  },
  responses: { 201: jsonContent("The card", CardView) },
  async handle(context, { body: { actor, ...card }, tokenName }) {
    return context.json(await change(context, { create: card }, actorOf(tokenName, actor)), 201);
  },
});

const move = route({
  operationId: "moveCard",
  method: "post",
  path: `${REPOSITORY_PATH}/cards/{number}/move`,
  params: CardParams,
  summary: "Move a card to another stage, in one commit",
  access: "write",
  body: { schema: z.strictObject({ to: z.enum(STAGES), actor: Actor }), code: "invalid_request" },
  responses: { 200: jsonContent("The card", CardView) },
  async handle(context, { body: { to, actor }, tokenName }) {
    const number = cardNumber(context);
    const { store } = await storeOf(context);
    const run = (await store.liveRuns()).find((each) => "phase" in each && each.phase === number);
    if (run && "card" in run)
      throw new Problem(
        409,
        "phase_working",
        `Phase ${number} cannot be moved while its member ${run.card} has a live run. Hold the phase first.`,
      );
    return context.json(await change(context, { move: number, to }, actorOf(tokenName, actor)));
  },
});

export const boardRoutes = [board, create, move];

async function change(context: Context, request: CardRequest, actor: string): Promise<CardView> {
  const { config, bench } = await workbenchOf(context);
  const card = unwrap<CardView>(await bench.request(config, request, actor));
  const [type, deed] = "create" in request ? ["card.created", "created"] : ["card.moved", "moved"];
  const store = context.env.YARD.getByName(config.repository);
  await store.addEvent({
    type,
    card: card.number,
    text: `${actor} ${deed} card ${card.number}: ${card.stage}`,
  });
  // A card that is done may be what a phase waits for. Other moves may be one of several, and wait for the next beat.
  if (card.stage === "done") await store.wake(config.repository);
  return card;
}
