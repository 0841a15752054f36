/** The plan gate's routes. Whoever may only propose a plan can never record a verdict. */
import { z } from "zod";
import type { PlanPage } from "../../../durable/stores/plan-table.ts";
import { resumeMode } from "../../features/plan/gate.ts";
import {
  AfterUserMessage,
  Comment,
  Digest,
  PendingPlan,
  Plan,
  PlanText,
  SessionId,
  SessionView,
  Verdict,
} from "../../features/plan/schema.ts";
import { PAGE_ITEMS_MAX } from "../../limits.ts";
import { actorOf } from "../auth.ts";
import { Cursor, IdQuery, PageQuery, readPage } from "../paging.ts";
import {
  type Context,
  Flag,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  route,
  storeOf,
} from "../route.ts";
import { Actor } from "./board.ts";

const SESSION_PATH = `${REPOSITORY_PATH}/sessions/{id}`;
const SessionParams = RepositoryParams.extend({ id: SessionId });
const decisionFields = { verdict: Verdict, comment: Comment.optional(), actor: Actor };
const code = "invalid_request";

const sessions = route({
  operationId: "listSessions",
  method: "get",
  path: `${REPOSITORY_PATH}/sessions`,
  params: RepositoryParams,
  summary: "The sessions that have plans, by id",
  access: "read",
  query: PageQuery.extend({
    pending: Flag.default(false).describe("Only those whose plan awaits a verdict"),
  }),
  responses: { 200: jsonContent("One page", z.object({ sessions: z.array(SessionView), cursor: Cursor })) },
  async handle(context, { query }) {
    const { store } = await storeOf(context);
    const { items, cursor } = await readPage<SessionView>(
      query,
      (after, count) => store.plans.sessions(after, count, query.pending),
      ({ id }) => id,
    );
    return context.json({ sessions: items, cursor });
  },
});

const list = route({
  operationId: "listPlans",
  method: "get",
  path: `${SESSION_PATH}/plans`,
  params: SessionParams,
  summary: "A session's plans, oldest first, and the one that awaits a verdict",
  access: "read",
  query: IdQuery.extend({ limit: PageQuery.shape.limit.unwrap().default(PAGE_ITEMS_MAX) }),
  responses: {
    200: jsonContent(
      "One page, which ends early after 4 MiB",
      z.object({ plans: z.array(Plan), pending: PendingPlan.nullable(), cursor: Cursor }),
    ),
  },
  async handle(context, { query: { cursor, limit } }) {
    const { store } = await storeOf(context);
    const page: PlanPage = await store.plans.page(sessionId(context), Number(cursor), limit);
    return context.json(page);
  },
});

const append = route({
  operationId: "appendPlan",
  method: "post",
  path: `${SESSION_PATH}/plans`,
  params: SessionParams,
  summary: "Append a plan that has its verdict already",
  access: "write",
  body: {
    schema: z.strictObject({
      text: PlanText,
      afterUserMessage: AfterUserMessage.optional(),
      ...decisionFields,
    }),
    code,
  },
  responses: { 201: jsonContent("The new entry", Plan) },
  async handle(context, { body: { text, afterUserMessage, verdict, comment, actor }, tokenName }) {
    const { store } = await storeOf(context);
    const decision = { verdict, comment, actor: actorOf(tokenName, actor) };
    const plan = await store.writes.appendPlan(
      repositoryName(context),
      sessionId(context),
      { text, afterUserMessage },
      decision,
    );
    return context.json(plan, 201);
  },
});

const resume = route({
  operationId: "restoreSession",
  method: "get",
  path: `${SESSION_PATH}/restore`,
  params: SessionParams,
  summary: "The mode in which an agent must resume the session",
  access: "read",
  responses: {
    200: jsonContent("The gate", z.object({ planActive: z.boolean(), cliMode: z.enum(["plan", "default"]) })),
  },
  async handle(context) {
    const { store } = await storeOf(context);
    return context.json(resumeMode(await store.plans.gate(sessionId(context))));
  },
});

const propose = route({
  operationId: "proposePlan",
  method: "put",
  path: `${SESSION_PATH}/pending`,
  params: SessionParams,
  summary: "Propose a plan, in the place of any that awaits a verdict",
  access: "runner",
  body: {
    schema: z.strictObject({
      text: PlanText.refine((text) => text.trim(), "must not be empty"),
      afterUserMessage: AfterUserMessage.optional(),
    }),
    code,
  },
  responses: { 200: jsonContent("What a verdict must name", z.object({ digest: Digest })) },
  async handle(context, { body }) {
    const { settings, store } = await storeOf(context);
    const gate = await store.writes.proposePlan(
      settings.repository,
      settings.shown,
      sessionId(context),
      body,
    );
    return context.json({ digest: gate.pending?.digest });
  },
});

const resolve = route({
  operationId: "resolvePlan",
  method: "post",
  path: `${SESSION_PATH}/pending/resolve`,
  params: SessionParams,
  summary: "Give the verdict on the pending plan. 409 if the digest is not that plan's",
  access: "write",
  body: { schema: z.strictObject({ digest: Digest.trim().toLowerCase().max(200), ...decisionFields }), code },
  responses: { 200: jsonContent("The new entry", Plan) },
  async handle(context, { body: { digest, verdict, comment, actor }, tokenName }) {
    const { store } = await storeOf(context);
    const decision = { verdict, comment, actor: actorOf(tokenName, actor) };
    const plan = await store.writes.resolvePlan(
      repositoryName(context),
      sessionId(context),
      digest,
      decision,
    );
    return context.json(plan);
  },
});

export const planRoutes = [sessions, list, append, resume, propose, resolve];

function sessionId({ req }: Context): string {
  return req.param("id") ?? "";
}
