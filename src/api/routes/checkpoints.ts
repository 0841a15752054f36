import { z } from "zod";
import type { AgentRef } from "../../features/checkpoint/agent-branch.ts";
import { defaultAgentBranch } from "../../features/checkpoint/names.ts";
import { BoundaryView, CheckpointView } from "../../features/checkpoint/view.ts";
import { BranchName } from "../../git/branch-name.ts";
import { AGENT_ID_CHARACTERS_MAX } from "../../limits.ts";
import { Cursor, PageQuery, readPage } from "../paging.ts";
import {
  type Context,
  Flag,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  route,
  storeOf,
} from "../route.ts";

const AGENT_PATH = `${REPOSITORY_PATH}/checkpoints/{agentId}`;
const AgentParams = RepositoryParams.extend({
  agentId: z
    .string()
    .max(AGENT_ID_CHARACTERS_MAX)
    .refine((id) => !/\p{Cc}/u.test(id), "must hold no control character"),
});
const Branch = BranchName.optional().describe("Default: agents/<agentId>");
const FLUSH = "The agent asks for a checkpoint. Only the trigger on_flush heeds it";

const list = route({
  operationId: "listCheckpoints",
  method: "get",
  path: `${REPOSITORY_PATH}/checkpoints`,
  params: RepositoryParams,
  summary: "The clock of each branch that opted in to compaction, by name",
  access: "read",
  query: PageQuery,
  responses: {
    200: jsonContent("One page", z.object({ checkpoints: z.array(CheckpointView), cursor: Cursor })),
  },
  async handle(context, { query }) {
    const { settings, store } = await storeOf(context);
    const { items, cursor } = await readPage<CheckpointView>(
      query,
      (after, count) => store.checkpoints.list(settings.stored, after, count),
      ({ branch }) => branch,
    );
    return context.json({ checkpoints: items, cursor });
  },
});

const read = route({
  operationId: "getCheckpoint",
  method: "get",
  path: AGENT_PATH,
  params: AgentParams,
  summary: "An agent's checkpoint clock, as git has it now",
  access: "read",
  query: z.object({ branch: Branch, flush: Flag.default(false).describe(FLUSH) }),
  responses: { 200: jsonContent("The clock", CheckpointView) },
  async handle(context, { query: { branch, flush } }) {
    const { settings, store } = await storeOf(context);
    return context.json(await store.checkpoints.read(settings.stored, agentOf(context, branch), flush));
  },
});

const boundary = route({
  operationId: "callBoundary",
  method: "post",
  path: `${AGENT_PATH}/boundary`,
  params: AgentParams,
  summary:
    "Say that an agent stands between two steps, with its work pushed. This may start or land a compaction",
  access: "runner",
  body: {
    schema: z.strictObject({ flush: z.boolean().default(false).describe(FLUSH), branch: Branch }),
    code: "invalid_request",
    optional: true,
  },
  responses: { 200: jsonContent("What came of it", BoundaryView) },
  async handle(context, { body: { branch, flush } }) {
    const { settings, store } = await storeOf(context);
    return context.json(await store.checkpoints.boundary(settings.stored, agentOf(context, branch), flush));
  },
});

export const checkpointRoutes = [list, read, boundary];

function agentOf({ req }: Context, branch: string | undefined): AgentRef {
  const agentId = req.param("agentId") ?? "";
  return { agentId, branch: branch ?? defaultAgentBranch(agentId) };
}
