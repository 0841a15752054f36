/** Each tool is one route under a repository. None records a verdict: that is a person's to give. */
import { z } from "zod";
import type { Report } from "../../analysis/report/schema.ts";
import { reportMarkdown } from "../../features/portfolio/markdown.ts";
import {
  ASKED_PATHS_MAX,
  ID_CHARACTERS_MAX,
  PAGE_ITEMS_MAX,
  PATH_CHARACTERS_MAX,
  PLAN_BYTES_MAX,
  REPORT_BRANCHES_MAX,
} from "../../limits.ts";
import { boundedList } from "../../util/validation.ts";

export interface McpTool {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly method: "GET" | "POST" | "PUT";
  /** Its `{parameters}` are taken from the arguments. The rest are the query of a `GET`, or else the body. */
  readonly path: string;
  /** Only the shape. The route has the rules, and words what breaks them. */
  readonly input: z.ZodRawShape;
  /** Unset when it changes nothing. */
  readonly effect?: "replaces" | "rewrites";
  /** The answer for a model to read. Default: the JSON. */
  text?(answer: object): string;
}

const Text = z.string().min(1).max(PATH_CHARACTERS_MAX);
/** In a URL, one or two dots would name another route. */
const Segment = z
  .string()
  .min(1)
  .max(ID_CHARACTERS_MAX)
  .refine((text) => !/^\.\.?$/.test(text), "must be more than dots");
const Branches = boundedList(Text, REPORT_BRANCHES_MAX).optional();

const base = Text.optional().describe("Compare with this branch instead of the usual base");
const session = Segment.describe("The session's id. A card's is card-<number>");
const page = {
  limit: z.int().min(1).max(PAGE_ITEMS_MAX).default(100),
  cursor: Text.optional().describe("The cursor of the page before"),
};
const checkpoint = {
  agentId: Segment,
  branch: Text.optional().describe("Default: agents/<agentId>"),
  flush: z.boolean().optional().describe("Asks for a checkpoint now, under the trigger on_flush"),
};

/** Given both, some clients show the model only `structuredContent`, so a tool with a text of its own can leave that out. */
export const FORMAT = {
  input: {
    format: z
      .literal("markdown")
      .optional()
      .describe("Gives only the Markdown. Leave it out only if you need the whole JSON"),
  },
  advice: 'Pass format: "markdown" for an answer that is shorter and made to be read.',
};

/** These need no service of the team's, so `branchyard mcp` has them too. */
export const PORTFOLIO_TOOLS: readonly McpTool[] = [
  {
    name: "who_touches",
    title: "Who else touches these paths?",
    description:
      "Call this before editing. Lists every open branch that changes any of the given files or folders, your own included. Branches under `unknown` may change them too. It sees only what is pushed.",
    method: "GET",
    path: "touches",
    input: {
      paths: boundedList(Text, ASKED_PATHS_MAX).describe("From the repository's root. They are not patterns"),
      base,
      lines: z.boolean().optional().describe("Also says where in each file"),
    },
  },
  {
    name: "get_report",
    title: "Branch report",
    description:
      "Each branch's next step (land, fix, update, choose, review, inspect or wait) with its cause, the conflicts in text or in meaning, and a rehearsed landing order.",
    method: "GET",
    path: "report",
    input: {
      base,
      branches: Branches.describe("Only these branches"),
      prefer: Branches.describe("Branches that win their conflicts in the landing order"),
      suggest: z.boolean().optional().describe("Also lets the suggested branches of every choice win"),
    },
    text: (report) => reportMarkdown(report as Report),
  },
  {
    name: "preview_merge",
    title: "Merge preview",
    description:
      "Merges two pushed branches or commits as git would, and changes nothing. The result is clean, conflict with its paths, or unknown. Only get_report sees conflicts in meaning.",
    method: "POST",
    path: "merges/preview",
    input: {
      ours: Text.describe("A branch, or all 40 digits of a commit id"),
      theirs: Text.describe("The same"),
    },
  },
];

export const TOOLS: readonly McpTool[] = [
  ...PORTFOLIO_TOOLS,
  {
    name: "get_queue",
    title: "Queue",
    description:
      "The branches that are queued to land, what each waits for, and why any was removed, with the log of the check that it failed. A push to a queued branch removes it. Only a person can queue or land.",
    method: "GET",
    path: "queue",
    input: {},
  },
  {
    name: "list_trains",
    title: "Trains",
    description:
      "The trains that test queued branches together, newest first, each with its members and state.",
    method: "GET",
    path: "trains",
    input: page,
  },
  {
    name: "get_board",
    title: "Board",
    description: "The cards with their stages and dependencies, and the card files that cannot be read.",
    method: "GET",
    path: "board",
    input: page,
  },
  {
    name: "get_card",
    title: "Card",
    description: "One card with its whole text, which holds the reports of its runs.",
    method: "GET",
    path: "cards/{number}",
    input: { number: z.union([z.int().min(0), Segment]).describe("The card's number") },
  },
  {
    name: "list_runs",
    title: "Runs",
    description: "The agents' runs that are live, each with its time and cost, and what today's have cost.",
    method: "GET",
    path: "runs",
    input: { recent: z.boolean().optional().describe("The newest 50 instead, live or not") },
  },
  {
    name: "get_run_log",
    title: "A run's log",
    description: "What the agent of one run has written so far.",
    method: "GET",
    path: "runs/{id}/log",
    input: {
      id: Segment,
      offset: z.int().default(-20_000).describe("Where to start. A negative one counts from the end"),
    },
  },
  {
    name: "repair_branch",
    title: "Send a branch to an agent",
    description:
      "Starts one run that does a branch's next step, if that is fix or update, or that merges a rival into it. It only adds commits. Needs the scope write.",
    method: "POST",
    path: "repairs",
    input: {
      branch: Text,
      headSha: Text.describe("Its head, from get_report"),
      with: Text.optional().describe("The rival to follow"),
    },
    effect: "rewrites",
  },
  {
    name: "list_phases",
    title: "Phases",
    description: "Every phase, with its state and its members' states.",
    method: "GET",
    path: "phases",
    input: page,
  },
  {
    name: "get_phase",
    title: "Phase state",
    description: "One phase: its state, what it waits on or why it halted, its members and its log.",
    method: "GET",
    path: "phases/{number}",
    input: { number: z.union([z.int().min(0), Segment]).describe("The number of the phase's card") },
  },
  {
    name: "propose_plan",
    title: "Propose a plan",
    description:
      "Puts a plan before a person, in the place of the session's pending one. Start no work until get_plans shows the verdict `approved` for the digest that this gives. Needs the scope runner.",
    method: "PUT",
    path: "sessions/{session}/pending",
    input: {
      session,
      text: z.string().min(1).max(PLAN_BYTES_MAX).describe("The plan, in Markdown"),
      afterUserMessage: z.int().min(0).optional().describe("How many messages the user has sent so far"),
    },
    effect: "replaces",
  },
  {
    name: "get_plans",
    title: "Plans and verdicts",
    description:
      "A session's plans with their verdicts and comments, oldest first. While `pending` is not null, nobody has decided.",
    method: "GET",
    path: "sessions/{session}/plans",
    input: { session, cursor: page.cursor },
  },
  {
    name: "get_checkpoint",
    title: "Checkpoint clock",
    description: "Whether an agent's branch is due for compaction, and its commits and time since the last.",
    method: "GET",
    path: "checkpoints/{agentId}",
    input: checkpoint,
  },
  {
    name: "checkpoint_boundary",
    title: "Checkpoint boundary",
    description:
      "Call this between steps, with all work committed and pushed. It starts a compaction that is due, or lands a finished one. After the action `landed` the branch has been rewritten: fetch, and reset to `tip`. Needs the scope runner.",
    method: "POST",
    path: "checkpoints/{agentId}/boundary",
    input: checkpoint,
    effect: "rewrites",
  },
];
