import { accepts } from "hono/accepts";
import { z } from "zod";
/** The routes of the portfolio: the report, the document, its evidence, and merge previews. */
import { Preview, Report } from "../../analysis/report/schema.ts";
import { reportMarkdown } from "../../features/portfolio/markdown.ts";
import { BranchName } from "../../git/branch-name.ts";
import { encodeText } from "../../git/bytes.ts";
import { Pacer, paced } from "../../jobs/pacer.ts";
import { EVIDENCE_BYTES_MAX, REPORT_BRANCHES_MAX } from "../../limits.ts";
import { Count, Evidence } from "../../t2c/evidence.ts";
import { checkEvidenceRules, INVALID_EVIDENCE } from "../../t2c/evidence-rules.ts";
import { jsonChunks } from "../../t2c/json-chunks.ts";
import { Portfolio } from "../../t2c/portfolio.ts";
import { project } from "../../t2c/projector.ts";
import { boundedList } from "../../util/validation.ts";
import { matchesEtag, WAIT_SECONDS_DEFAULT } from "../headers.ts";
import { Flag, jsonContent, REPOSITORY_PATH, RepositoryParams, route, settingsOf } from "../route.ts";
import {
  AS_JSON,
  analysisRoute,
  OtherBase,
  respondWithAnalysis,
  stillWorking,
  WaitHeader,
} from "./analysis-route.ts";

const TIME_CHARACTERS_MAX = 40;
const JSON_TYPE = "application/json";
const MARKDOWN_TYPE = "text/markdown";

/** Git allows a comma in a name, so a parameter that is repeated is not split. */
const BranchList = z.preprocess(
  (value) => (typeof value === "string" ? value.split(/ *, */).filter(Boolean) : value),
  boundedList(BranchName, REPORT_BRANCHES_MAX),
);

const AnalysisQuery = z.object({
  base: OtherBase,
  branches: BranchList.optional().describe("Only these branches: a,b or a repeated parameter"),
  semantic: Flag.optional().describe(
    "false turns the semantic rules off, which is quicker, and leaves that evidence unknown",
  ),
});

const omittedHeader = z.object({ "Branchyard-Omitted": Count.describe("How many branches were left out") });

const projectEvidence = route({
  operationId: "projectEvidence",
  method: "post",
  path: "/v1/portfolios",
  summary: "Turn evidence into a t2c.branch/v1 document, with no I/O",
  access: "admin",
  query: z.object({
    generatedAt: z.iso
      .datetime({ offset: true, error: "must be a time such as 2026-01-31T09:00:00Z; write + as %2B" })
      .max(TIME_CHARACTERS_MAX)
      .optional(),
  }),
  body: { schema: Evidence, code: INVALID_EVIDENCE, bytesMax: EVIDENCE_BYTES_MAX },
  responses: { 200: jsonContent("The document", Portfolio) },
  async handle(context, { query, body }) {
    checkEvidenceRules(body);
    const portfolio = await paced(project(body, new Date(query.generatedAt ?? Date.now()).toISOString()));
    return context.body(streamOf(portfolio), 200, AS_JSON);
  },
});

const portfolio = route({
  ...analysisRoute,
  operationId: "getPortfolio",
  path: `${REPOSITORY_PATH}/portfolio`,
  summary: "The t2c.branch/v1 document for the remote's branches as they are now",
  query: AnalysisQuery,
  headers: WaitHeader.extend({ "If-None-Match": z.string().optional() }),
  responses: {
    200: {
      ...jsonContent("The document", Portfolio),
      headers: omittedHeader.extend({ ETag: z.string().describe("The fingerprint, in quotes") }),
    },
    202: stillWorking,
    304: { description: "The fingerprint is the one in If-None-Match" },
  },
  handle: (context, { query }) =>
    respondWithAnalysis(context, { kind: "evidence", ...query }, async (json) => {
      // The mirror's own evidence is valid by construction, and checking it would cost more than projecting.
      const document = await paced(project(JSON.parse(json), new Date().toISOString()));
      context.header("ETag", `"${document.fingerprint}"`);
      if (matchesEtag(context.req.header("If-None-Match"), document.fingerprint))
        return context.body(null, 304);
      return context.body(streamOf(document), 200, AS_JSON);
    }),
});

const evidence = route({
  ...analysisRoute,
  operationId: "getEvidence",
  path: `${REPOSITORY_PATH}/evidence`,
  summary: "The t2c.branch-evidence/v1 behind the portfolio",
  query: AnalysisQuery,
  responses: { 200: { ...jsonContent("The evidence", Evidence), headers: omittedHeader }, 202: stillWorking },
  handle: (context, { query }) => respondWithAnalysis(context, { kind: "evidence", ...query }),
});

const report = route({
  ...analysisRoute,
  operationId: "getReport",
  path: `${REPOSITORY_PATH}/report`,
  summary: "Each branch's next step, what conflicts and where, and a rehearsed landing order",
  query: AnalysisQuery.extend({
    prefer: BranchList.optional().describe("Branches that win their conflicts"),
    suggest: Flag.optional().describe("true also prefers the suggestion of every choice"),
  }),
  responses: {
    200: {
      description: "The report, as Markdown when Accept asks for it",
      content: { [JSON_TYPE]: { schema: Report }, [MARKDOWN_TYPE]: { schema: z.string() } },
      headers: omittedHeader,
    },
    202: stillWorking,
  },
  handle: (context, { query }) =>
    respondWithAnalysis(context, { kind: "report", ...query }, (json) => {
      context.header("Vary", "Accept");
      const type = accepts(context, {
        header: "Accept",
        supports: [JSON_TYPE, MARKDOWN_TYPE],
        default: JSON_TYPE,
      });
      if (type === JSON_TYPE) return context.body(json, 200, AS_JSON);
      return context.body(reportMarkdown(JSON.parse(json)), 200, {
        "Content-Type": `${MARKDOWN_TYPE}; charset=utf-8`,
      });
    }),
});

const Revision = BranchName.describe("A branch name or a commit id");

const preview = route({
  operationId: "previewMerge",
  method: "post",
  path: `${REPOSITORY_PATH}/merges/preview`,
  params: RepositoryParams,
  summary: "Merge two branches or commits as git would, and change nothing",
  access: "read",
  body: { schema: z.strictObject({ ours: Revision, theirs: Revision }), code: "invalid_request" },
  responses: { 200: jsonContent("The result", Preview) },
  async handle(context, { body }) {
    // Clients do not repeat a POST by themselves, so this one waits for as long as the work takes.
    for (;;) {
      const { repository, config } = await settingsOf(context);
      const mirror = context.env.MIRROR.getByName(repository);
      const result = await mirror.analyze(config, { kind: "preview", ...body }, WAIT_SECONDS_DEFAULT * 1000);
      if (result.state === "done") return context.body(result.json, 200, AS_JSON);
    }
  },
});

export const portfolioRoutes = [projectEvidence, portfolio, evidence, report, preview];

function streamOf(document: Portfolio): ReadableStream<Uint8Array> {
  const chunks = jsonChunks(document);
  const pacer = new Pacer();
  return new ReadableStream({
    async pull(controller) {
      await pacer.afterStep();
      const chunk = chunks.next();
      if (chunk.done) controller.close();
      else controller.enqueue(encodeText(chunk.value));
    },
  });
}
