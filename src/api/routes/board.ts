import { z } from "zod";
import { compareNumbers, plainNumber, STAGES } from "../../board/names.ts";
import type { CardRequest } from "../../board/requests.ts";
import { BoardView, CardView, CardWithText } from "../../board/view.ts";
import { PhaseView } from "../../features/phase/view.ts";
import { encodeText } from "../../git/bytes.ts";
import { hashObject } from "../../git/object.ts";
import { BOARD_CARDS_MAX, CARD_BYTES_MAX } from "../../limits.ts";
import { Name } from "../../settings/fields.ts";
import { groupBy } from "../../util/collections.ts";
import { Problem } from "../../util/problem.ts";
import { boundedList } from "../../util/validation.ts";
import { actorOf } from "../auth.ts";
import { Cursor, PageQuery, readPage } from "../paging.ts";
import {
  CommitId,
  type Context,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  route,
  settingsOf,
  storeOf,
} from "../route.ts";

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

const CardText = z
  .string()
  .max(CARD_BYTES_MAX)
  .refine((text) => !text.includes("\0"), "must hold no NUL");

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
    const { repository, config } = await settingsOf(context);
    const { cards, problems } = await context.env.WORKBENCH.getByName(repository).board(config);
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
      title: Name.optional().describe("It may be left out with `issue`"),
      issue: z
        .int()
        .min(1)
        .optional()
        .describe("The forge's issue that the card quotes, and that its pull request closes"),
      body: CardText.default(""),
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
  async handle(context, { body: { actor: named, issue, title, ...card }, tokenName }) {
    const actor = actorOf(tokenName, named);
    if (issue) {
      const { settings, store } = await storeOf(context);
      return context.json(
        await store.writes.createFromIssue(settings.config, issue, { ...card, title }, actor),
        201,
      );
    }
    if (!title) throw new Problem(422, "invalid_request", "title is required.");
    return context.json(await changeCard(context, { create: { ...card, title } }, actor), 201);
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
    return context.json(
      await changeCard(context, { move: cardNumber(context), to }, actorOf(tokenName, actor)),
    );
  },
});

const atCard = { path: `${REPOSITORY_PATH}/cards/{number}`, params: CardParams };

const read = route({
  ...atCard,
  operationId: "getCard",
  method: "get",
  summary: "One card, with its text",
  access: "read",
  responses: { 200: jsonContent("The card", CardWithText) },
  async handle(context) {
    const { repository, config } = await settingsOf(context);
    return context.json(await context.env.WORKBENCH.getByName(repository).card(config, cardNumber(context)));
  },
});

const edit = route({
  ...atCard,
  operationId: "editCard",
  method: "put",
  summary: "Replace a card's text, in one commit. 409 if it has changed since it was read",
  access: "write",
  body: {
    schema: z.strictObject({ text: CardText, blobSha: CommitId, actor: Actor }),
    code: "invalid_request",
  },
  responses: { 200: jsonContent("The card", CardWithText) },
  async handle(context, { body: { actor, blobSha, ...given }, tokenName }) {
    const text = given.text.toWellFormed();
    const card = await changeCard(
      context,
      { edit: cardNumber(context), text, blobSha },
      actorOf(tokenName, actor),
    );
    return context.json({ ...card, text, blobSha: hashObject("blob", encodeText(text)) });
  },
});

const run = route({
  ...atCard,
  operationId: "runCard",
  method: "post",
  path: `${atCard.path}/run`,
  summary: "Run one card alone, to a pull request into the base, or retry one member of a phase",
  access: "write",
  body: {
    schema: z.strictObject({ takeover: z.boolean().default(false), actor: Actor }),
    code: "invalid_request",
    optional: true,
  },
  responses: { 200: jsonContent("Its phase, or the card as a phase of one, after one pass", PhaseView) },
  async handle(context, { body: { takeover, actor }, tokenName }) {
    const { settings, store } = await storeOf(context);
    const given = { takeover, actor: actorOf(tokenName, actor) };
    return context.json(await store.writes.runCard(settings.config, cardNumber(context), given));
  },
});

export const boardRoutes = [board, create, read, edit, move, run];

async function changeCard(context: Context, request: CardRequest, actor: string): Promise<CardView> {
  const { settings, store } = await storeOf(context);
  return store.writes.changeCard(settings.config, request, actor);
}
