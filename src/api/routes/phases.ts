import { z } from "zod";
import { phaseObject } from "../../../durable/phase.ts";
import { compareNumbers } from "../../board/names.ts";
import type { PhaseCommand } from "../../features/phase/commands.ts";
import { PhaseView } from "../../features/phase/view.ts";
import { isProblem, problemData, problemFrom } from "../../util/problem.ts";
import { actorOf } from "../auth.ts";
import { Cursor, PageQuery, readPage } from "../paging.ts";
import {
  type Context,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  route,
  settingsOf,
} from "../route.ts";
import { Actor, CardParams, cardNumber } from "./board.ts";

const PHASE_PATH = `${REPOSITORY_PATH}/phases/{number}`;
const action = {
  method: "post",
  params: CardParams,
  access: "write",
  responses: { 200: jsonContent("The phase, after one pass", PhaseView) },
} as const;
const optional = { code: "invalid_request", optional: true } as const;

const list = route({
  operationId: "listPhases",
  method: "get",
  path: `${REPOSITORY_PATH}/phases`,
  params: RepositoryParams,
  summary: "The phases, by number",
  access: "read",
  query: PageQuery,
  responses: { 200: jsonContent("One page", z.object({ phases: z.array(PhaseView), cursor: Cursor })) },
  async handle(context, { query }) {
    const { repository, config } = await settingsOf(context);
    const { listingId, phases } = await context.env.WORKBENCH.getByName(repository).phases(config);
    const numbers = [...new Set(phases.map(({ number }) => number))];
    const { items, cursor } = await readPage(
      query,
      async (after) => numbers.filter((number) => compareNumbers(number, after) > 0),
      String,
    );
    const views: PhaseView[] = [];
    for (const number of items) views.push(await sendCommand(context, { kind: "view" }, number, listingId));
    return context.json({ phases: views, cursor });
  },
});

const read = route({
  operationId: "getPhase",
  method: "get",
  path: PHASE_PATH,
  params: CardParams,
  summary: "One phase, as git and the forge have it now",
  access: "read",
  responses: { 200: jsonContent("The phase", PhaseView) },
  async handle(context) {
    const view = await sendCommand(context, { kind: "view" }).catch((error) => {
      throw isProblem(error) && error.code === "not_a_phase"
        ? problemFrom({ ...problemData(error), status: 404 })
        : error;
    });
    return context.json(view);
  },
});

const run = route({
  ...action,
  operationId: "runPhase",
  path: `${PHASE_PATH}/run`,
  summary: "Start a phase, or start it again after a halt or a hold",
  body: { ...optional, schema: z.strictObject({ takeover: z.boolean().default(false), actor: Actor }) },
  async handle(context, { body: { takeover, actor }, tokenName }) {
    return context.json(
      await sendCommand(context, { kind: "run", takeover, actor: actorOf(tokenName, actor) }),
    );
  },
});

const hold = route({
  ...action,
  operationId: "holdPhase",
  path: `${PHASE_PATH}/hold`,
  summary: "Stop a phase and its live runs, and unwind nothing",
  body: { ...optional, schema: z.strictObject({ actor: Actor }) },
  async handle(context, { body, tokenName }) {
    return context.json(await sendCommand(context, { kind: "hold", actor: actorOf(tokenName, body.actor) }));
  },
});

const beat = route({
  ...action,
  operationId: "beatPhase",
  path: `${PHASE_PATH}/beat`,
  summary: "Take a pass now, as cron would",
  handle: async (context) => context.json(await sendCommand(context, { kind: "beat" })),
});

export const phaseRoutes = [list, read, run, hold, beat];

async function sendCommand(
  context: Context,
  command: PhaseCommand,
  phase = cardNumber(context),
  listingId?: string,
): Promise<PhaseView> {
  const name = { repository: repositoryName(context), phase };
  return phaseObject(context.env, name).command(name, command, listingId);
}
