// Written by `npm run generate`. Do not edit.

import { BaseClient, type CallOptions, type Pages } from "./base.js";
import type * as Api from "./types.js";

export type { CallOptions, Pages } from "./base.js";
export type { ClientOptions } from "./connection.js";
export { ArgumentError, ConnectionError, ProblemError } from "./errors.js";
export type * from "./types.js";

/** A method for each route, named by its `operationId`. `repository` is `owner/name`. */
export declare class Client extends BaseClient {
  /** Say that the service is up. `GET /healthz`. Needs no token. */
  getHealth(options?: CallOptions): Promise<Api.GetHealthAnswer>;
  /** This document. `GET /openapi.json`. Needs no token. */
  getOpenApi(options?: CallOptions): Promise<Api.GetOpenApiAnswer>;
  /** The Model Context Protocol, over stateless streamable HTTP. `POST /mcp`. Needs any token. */
  mcp(body: Api.McpBody, options?: CallOptions): Promise<Api.McpAnswer>;
  /** List the registered repositories that the token is good for, by name. `GET /v1/repos`. Needs any token. */
  listRepositories(
    options?: Api.ListRepositoriesQuery & CallOptions,
  ): Pages<Api.ListRepositoriesAnswer, Api.ListRepositoriesAnswer["repos"][number]>;
  /** Read a repository's settings. `GET /v1/repos/{owner}/{name}`. Needs the admin token, or a token of this repository with the scope read or above. */
  getSettings(repository: string, options?: CallOptions): Promise<Api.Settings>;
  /** Register a repository, or replace its settings. `PUT /v1/repos/{owner}/{name}`. Needs the admin token. */
  putSettings(repository: string, body: Api.SettingsInput, options?: CallOptions): Promise<Api.Settings>;
  /** Change some settings: objects merge, lists replace, and null restores the default. `PATCH /v1/repos/{owner}/{name}`. Needs the admin token. */
  patchSettings(
    repository: string,
    body: Api.PatchSettingsBody,
    options?: CallOptions,
  ): Promise<Api.Settings>;
  /** Forget a repository's settings, tokens, runs and mirror. The remote is not touched. `DELETE /v1/repos/{owner}/{name}`. Needs the admin token. */
  forgetRepository(repository: string, options?: CallOptions): Promise<void>;
  /** What the repository costs in storage. `GET /v1/repos/{owner}/{name}/usage`. Needs the admin token, or a token of this repository with the scope read or above. */
  getUsage(repository: string, options?: CallOptions): Promise<Api.GetUsageAnswer>;
  /** Make a token that is good for this repository alone. `POST /v1/repos/{owner}/{name}/tokens`. Needs the admin token. */
  issueToken(
    repository: string,
    body: Api.IssueTokenBody,
    options?: CallOptions,
  ): Promise<Api.IssueTokenAnswer>;
  /** List a repository's tokens, without their secrets. `GET /v1/repos/{owner}/{name}/tokens`. Needs the admin token. */
  listTokens(
    repository: string,
    options?: Api.ListTokensQuery & CallOptions,
  ): Pages<Api.ListTokensAnswer, Api.ListTokensAnswer["tokens"][number]>;
  /** Revoke a token. `DELETE /v1/repos/{owner}/{name}/tokens/{id}`. Needs the admin token. */
  revokeToken(repository: string, id: string, options?: CallOptions): Promise<void>;
  /** Make a token that is good for many repositories. `POST /v1/tokens`. Needs the admin token. */
  issueTeamToken(body: Api.IssueTeamTokenBody, options?: CallOptions): Promise<Api.IssueTeamTokenAnswer>;
  /** List the team tokens, without their secrets. `GET /v1/tokens`. Needs the admin token. */
  listTeamTokens(
    options?: Api.ListTeamTokensQuery & CallOptions,
  ): Pages<Api.ListTeamTokensAnswer, Api.ListTeamTokensAnswer["tokens"][number]>;
  /** Revoke a team token. `DELETE /v1/tokens/{id}`. Needs the admin token. */
  revokeTeamToken(id: string, options?: CallOptions): Promise<void>;
  /** Take a queued run of any of the token's repositories, which are served in turn. It takes the scope runner. `POST /v1/runs/claim`. Needs any token. */
  claimAnyRun(body: Api.ClaimAnyRunBody, options?: CallOptions): Promise<Api.Claim | undefined>;
  /** The stored state, a page at a time. Most repositories fit in one. `GET /v1/repos/{owner}/{name}/export`. Needs the admin token. */
  exportRepository(
    repository: string,
    options?: Api.ExportRepositoryQuery & CallOptions,
  ): Promise<Api.ExportPage>;
  /** Take an export's pages in order. Nothing shows until the last, which registers the repository. `POST /v1/repos/{owner}/{name}/import`. Needs the admin token. */
  importRepository(
    repository: string,
    body: Api.ExportPage,
    options?: CallOptions,
  ): Promise<Api.ImportRepositoryAnswer>;
  /** Turn evidence into a t2c.branch/v1 document, with no I/O. `POST /v1/portfolios`. Needs the admin token. */
  projectEvidence(
    body: Api.Evidence,
    options?: Api.ProjectEvidenceQuery & CallOptions,
  ): Promise<Api.Portfolio>;
  /** The t2c.branch/v1 document for the remote's branches as they are now. `GET /v1/repos/{owner}/{name}/portfolio`. Needs the admin token, or a token of this repository with the scope read or above. */
  getPortfolio(
    repository: string,
    options: Api.GetPortfolioQuery & CallOptions & { headers: { "If-None-Match": string } },
  ): Promise<Api.Portfolio | undefined>;
  /** The t2c.branch/v1 document for the remote's branches as they are now. `GET /v1/repos/{owner}/{name}/portfolio`. Needs the admin token, or a token of this repository with the scope read or above. */
  getPortfolio(repository: string, options?: Api.GetPortfolioQuery & CallOptions): Promise<Api.Portfolio>;
  /** The t2c.branch-evidence/v1 behind the portfolio. `GET /v1/repos/{owner}/{name}/evidence`. Needs the admin token, or a token of this repository with the scope read or above. */
  getEvidence(repository: string, options?: Api.GetEvidenceQuery & CallOptions): Promise<Api.Evidence>;
  /** Each branch's next step, what conflicts and where, and a rehearsed landing order. `GET /v1/repos/{owner}/{name}/report`. Needs the admin token, or a token of this repository with the scope read or above. */
  getReport(repository: string, options?: Api.GetReportQuery & CallOptions): Promise<Api.Report>;
  /** Each branch's next step, what conflicts and where, and a rehearsed landing order. `GET /v1/repos/{owner}/{name}/report`. Needs the admin token, or a token of this repository with the scope read or above. */
  getReportAsMarkdown(repository: string, options?: Api.GetReportQuery & CallOptions): Promise<string>;
  /** Merge two branches or commits as git would, and change nothing. `POST /v1/repos/{owner}/{name}/merges/preview`. Needs the admin token, or a token of this repository with the scope read or above. */
  previewMerge(repository: string, body: Api.PreviewMergeBody, options?: CallOptions): Promise<Api.Preview>;
  /** The source lines on both sides of each conflict between two branches, or one and the base. `GET /v1/repos/{owner}/{name}/conflict`. Needs the admin token, or a token of this repository with the scope read or above. */
  getConflict(repository: string, options: Api.GetConflictQuery & CallOptions): Promise<Api.Conflict>;
  /** Every conflict of one branch, with the source lines. It can be asked of a commit before the branch moves there. `GET /v1/repos/{owner}/{name}/collisions`. Needs the admin token, or a token of this repository with the scope read or above. */
  getCollisions(
    repository: string,
    options: Api.GetCollisionsQuery & CallOptions,
  ): Promise<Api.GetCollisionsAnswer>;
  /** The open branches that change any of some files or folders. `GET /v1/repos/{owner}/{name}/touches`. Needs the admin token, or a token of this repository with the scope read or above. */
  getTouches(repository: string, options: Api.GetTouchesQuery & CallOptions): Promise<Api.Touches>;
  /** The branches that are queued to land, and those that lately left the queue. `GET /v1/repos/{owner}/{name}/queue`. Needs the admin token, or a token of this repository with the scope read or above. */
  getQueue(repository: string, options?: CallOptions): Promise<Api.Queue>;
  /** Queue branches, each at one commit. 409, and nothing is queued, if a head has moved. `POST /v1/repos/{owner}/{name}/queue`. Needs the admin token, or a token of this repository with the scope write or above. */
  queueBranches(repository: string, body: Api.QueueBranchesBody, options?: CallOptions): Promise<Api.Queue>;
  /** Take a branch off the queue. `DELETE /v1/repos/{owner}/{name}/queue/{branch}`. Needs the admin token, or a token of this repository with the scope write or above. */
  unqueueBranch(repository: string, branch: string, options?: CallOptions): Promise<Api.Queue>;
  /** The trains, newest first. `GET /v1/repos/{owner}/{name}/trains`. Needs the admin token, or a token of this repository with the scope read or above. */
  listTrains(
    repository: string,
    options?: Api.ListTrainsQuery & CallOptions,
  ): Pages<Api.ListTrainsAnswer, Api.ListTrainsAnswer["trains"][number]>;
  /** Land a train. 409 unless it is ready, at that head, on the present base. `POST /v1/repos/{owner}/{name}/trains/{number}/land`. Needs the admin token, or a token of this repository with the scope write or above. */
  landTrain(
    repository: string,
    number: string,
    body: Api.LandTrainBody,
    options?: CallOptions,
  ): Promise<Api.Train>;
  /** The cards, by number, and the files that cannot be read. `GET /v1/repos/{owner}/{name}/board`. Needs the admin token, or a token of this repository with the scope read or above. */
  getBoard(
    repository: string,
    options?: Api.GetBoardQuery & CallOptions,
  ): Pages<Api.GetBoardAnswer, Api.GetBoardAnswer["cards"][number]>;
  /** Commit a new card with the next number. `POST /v1/repos/{owner}/{name}/cards`. Needs the admin token, or a token of this repository with the scope write or above. */
  createCard(repository: string, body: Api.CreateCardBody, options?: CallOptions): Promise<Api.Card>;
  /** One card, with its text. `GET /v1/repos/{owner}/{name}/cards/{number}`. Needs the admin token, or a token of this repository with the scope read or above. */
  getCard(repository: string, number: string, options?: CallOptions): Promise<Api.GetCardAnswer>;
  /** Replace a card's text, in one commit. 409 if it has changed since it was read. `PUT /v1/repos/{owner}/{name}/cards/{number}`. Needs the admin token, or a token of this repository with the scope write or above. */
  editCard(
    repository: string,
    number: string,
    body: Api.EditCardBody,
    options?: CallOptions,
  ): Promise<Api.EditCardAnswer>;
  /** Move a card to another stage, in one commit. `POST /v1/repos/{owner}/{name}/cards/{number}/move`. Needs the admin token, or a token of this repository with the scope write or above. */
  moveCard(
    repository: string,
    number: string,
    body: Api.MoveCardBody,
    options?: CallOptions,
  ): Promise<Api.Card>;
  /** Run one card alone, to a pull request into the base, or retry one member of a phase. `POST /v1/repos/{owner}/{name}/cards/{number}/run`. Needs the admin token, or a token of this repository with the scope write or above. */
  runCard(
    repository: string,
    number: string,
    body?: Api.RunCardBody,
    options?: CallOptions,
  ): Promise<Api.Phase>;
  /** The phases, by number. `GET /v1/repos/{owner}/{name}/phases`. Needs the admin token, or a token of this repository with the scope read or above. */
  listPhases(
    repository: string,
    options?: Api.ListPhasesQuery & CallOptions,
  ): Pages<Api.ListPhasesAnswer, Api.ListPhasesAnswer["phases"][number]>;
  /** One phase, as git and the forge have it now. `GET /v1/repos/{owner}/{name}/phases/{number}`. Needs the admin token, or a token of this repository with the scope read or above. */
  getPhase(repository: string, number: string, options?: CallOptions): Promise<Api.Phase>;
  /** Start a phase, or start it again after a halt or a hold. `POST /v1/repos/{owner}/{name}/phases/{number}/run`. Needs the admin token, or a token of this repository with the scope write or above. */
  runPhase(
    repository: string,
    number: string,
    body?: Api.RunPhaseBody,
    options?: CallOptions,
  ): Promise<Api.Phase>;
  /** Stop a phase and its live runs, and unwind nothing. `POST /v1/repos/{owner}/{name}/phases/{number}/hold`. Needs the admin token, or a token of this repository with the scope write or above. */
  holdPhase(
    repository: string,
    number: string,
    body?: Api.HoldPhaseBody,
    options?: CallOptions,
  ): Promise<Api.Phase>;
  /** Take a pass now, as cron would. `POST /v1/repos/{owner}/{name}/phases/{number}/beat`. Needs the admin token, or a token of this repository with the scope write or above. */
  beatPhase(repository: string, number: string, options?: CallOptions): Promise<Api.Phase>;
  /** The live runs, oldest first, and what today's runs have cost. `GET /v1/repos/{owner}/{name}/runs`. Needs the admin token, or a token of this repository with the scope read or above. */
  listRuns(repository: string, options?: Api.ListRunsQuery & CallOptions): Promise<Api.ListRunsAnswer>;
  /** Take the oldest queued run, and its lease. `POST /v1/repos/{owner}/{name}/runs/claim`. Needs the admin token, or a token of this repository with the scope runner or above. */
  claimRun(repository: string, body: Api.ClaimRunBody, options?: CallOptions): Promise<Api.Claim | undefined>;
  /** One run. `GET /v1/repos/{owner}/{name}/runs/{id}`. Needs the admin token, or a token of this repository with the scope read or above. */
  getRun(repository: string, id: string, options?: CallOptions): Promise<Api.Run>;
  /** Renew a run's lease. 409 once it was stopped or its lease ran out. `POST /v1/repos/{owner}/{name}/runs/{id}/renew`. Needs the admin token, or a token of this repository with the scope runner or above. */
  renewRun(repository: string, id: string, options?: CallOptions): Promise<Api.Run>;
  /** Report how a run ended, after pushing its work. Repeating it changes nothing. `POST /v1/repos/{owner}/{name}/runs/{id}/finish`. Needs the admin token, or a token of this repository with the scope runner or above. */
  finishRun(repository: string, id: string, body: Api.FinishRunBody, options?: CallOptions): Promise<Api.Run>;
  /** Stop one run. Its runner saves the work on a ref, and the other runs go on. `POST /v1/repos/{owner}/{name}/runs/{id}/stop`. Needs the admin token, or a token of this repository with the scope write or above. */
  stopRun(repository: string, id: string, body?: Api.StopRunBody, options?: CallOptions): Promise<Api.Run>;
  /** Add to a run's log. Repeating it changes nothing. `POST /v1/repos/{owner}/{name}/runs/{id}/log`. Needs the admin token, or a token of this repository with the scope runner or above. */
  appendRunLog(
    repository: string,
    id: string,
    body: Api.AppendRunLogBody,
    options?: CallOptions,
  ): Promise<Api.AppendRunLogAnswer>;
  /** A run's log, a page at a time. `GET /v1/repos/{owner}/{name}/runs/{id}/log`. Needs the admin token, or a token of this repository with the scope read or above. */
  getRunLog(
    repository: string,
    id: string,
    options?: Api.GetRunLogQuery & CallOptions,
  ): Promise<Api.GetRunLogAnswer>;
  /** Send a branch to an agent, to fix it, to update it, or to follow a rival. `POST /v1/repos/{owner}/{name}/repairs`. Needs the admin token, or a token of this repository with the scope write or above. */
  repairBranch(repository: string, body: Api.RepairBranchBody, options?: CallOptions): Promise<Api.Run>;
  /** Report a check on a commit, for CI that has no forge. `POST /v1/repos/{owner}/{name}/checks/{sha}`. Needs the admin token, or a token of this repository with the scope runner or above. */
  postCheck(
    repository: string,
    sha: string,
    body: Api.PostCheckBody,
    options?: CallOptions,
  ): Promise<Api.PostCheckAnswer>;
  /** The sessions that have plans, by id. `GET /v1/repos/{owner}/{name}/sessions`. Needs the admin token, or a token of this repository with the scope read or above. */
  listSessions(
    repository: string,
    options?: Api.ListSessionsQuery & CallOptions,
  ): Pages<Api.ListSessionsAnswer, Api.ListSessionsAnswer["sessions"][number]>;
  /** A session's plans, oldest first, and the one that awaits a verdict. `GET /v1/repos/{owner}/{name}/sessions/{id}/plans`. Needs the admin token, or a token of this repository with the scope read or above. */
  listPlans(
    repository: string,
    id: string,
    options?: Api.ListPlansQuery & CallOptions,
  ): Pages<Api.ListPlansAnswer, Api.ListPlansAnswer["plans"][number]>;
  /** Append a plan that has its verdict already. `POST /v1/repos/{owner}/{name}/sessions/{id}/plans`. Needs the admin token, or a token of this repository with the scope write or above. */
  appendPlan(
    repository: string,
    id: string,
    body: Api.AppendPlanBody,
    options?: CallOptions,
  ): Promise<Api.Plan>;
  /** The mode in which an agent must resume the session. `GET /v1/repos/{owner}/{name}/sessions/{id}/restore`. Needs the admin token, or a token of this repository with the scope read or above. */
  restoreSession(repository: string, id: string, options?: CallOptions): Promise<Api.RestoreSessionAnswer>;
  /** Propose a plan, in the place of any that awaits a verdict. `PUT /v1/repos/{owner}/{name}/sessions/{id}/pending`. Needs the admin token, or a token of this repository with the scope runner or above. */
  proposePlan(
    repository: string,
    id: string,
    body: Api.ProposePlanBody,
    options?: CallOptions,
  ): Promise<Api.ProposePlanAnswer>;
  /** Give the verdict on the pending plan. 409 if the digest is not that plan's. `POST /v1/repos/{owner}/{name}/sessions/{id}/pending/resolve`. Needs the admin token, or a token of this repository with the scope write or above. */
  resolvePlan(
    repository: string,
    id: string,
    body: Api.ResolvePlanBody,
    options?: CallOptions,
  ): Promise<Api.Plan>;
  /** The clock of each branch that opted in to compaction, by name. `GET /v1/repos/{owner}/{name}/checkpoints`. Needs the admin token, or a token of this repository with the scope read or above. */
  listCheckpoints(
    repository: string,
    options?: Api.ListCheckpointsQuery & CallOptions,
  ): Pages<Api.ListCheckpointsAnswer, Api.ListCheckpointsAnswer["checkpoints"][number]>;
  /** An agent's checkpoint clock, as git has it now. `GET /v1/repos/{owner}/{name}/checkpoints/{agentId}`. Needs the admin token, or a token of this repository with the scope read or above. */
  getCheckpoint(
    repository: string,
    agentId: string,
    options?: Api.GetCheckpointQuery & CallOptions,
  ): Promise<Api.Checkpoint>;
  /** Say that an agent stands between two steps, with its work pushed. This may start or land a compaction. `POST /v1/repos/{owner}/{name}/checkpoints/{agentId}/boundary`. Needs the admin token, or a token of this repository with the scope runner or above. */
  callBoundary(
    repository: string,
    agentId: string,
    body?: Api.CallBoundaryBody,
    options?: CallOptions,
  ): Promise<Api.Boundary>;
  /** What has happened, oldest first; as a live stream when Accept asks for one. `GET /v1/repos/{owner}/{name}/events`. Needs the admin token, or a token of this repository with the scope read or above. */
  listEvents(
    repository: string,
    options?: Api.ListEventsQuery & CallOptions,
  ): Pages<Api.ListEventsAnswer, Api.ListEventsAnswer["events"][number]>;
  /** What has happened, oldest first; as a live stream when Accept asks for one. `GET /v1/repos/{owner}/{name}/events`. Needs the admin token, or a token of this repository with the scope read or above. */
  streamEvents(
    repository: string,
    options?: Api.ListEventsQuery & CallOptions,
  ): AsyncGenerator<Api.ListEventsAnswer["events"][number]>;
  /** What needs a person, newest first. `GET /v1/repos/{owner}/{name}/inbox`. Needs the admin token, or a token of this repository with the scope read or above. */
  listInbox(
    repository: string,
    options?: Api.ListInboxQuery & CallOptions,
  ): Pages<Api.ListInboxAnswer, Api.ListInboxAnswer["entries"][number]>;
  /** Mark an inbox entry as seen. `POST /v1/repos/{owner}/{name}/inbox/{id}/ack`. Needs the admin token, or a token of this repository with the scope write or above. */
  acknowledgeEntry(repository: string, id: string, options?: CallOptions): Promise<Api.InboxEntry>;
  /** Mark many inbox entries as seen. `POST /v1/repos/{owner}/{name}/inbox/ack`. Needs the admin token, or a token of this repository with the scope write or above. */
  acknowledgeEntries(
    repository: string,
    body: Api.AcknowledgeEntriesBody,
    options?: CallOptions,
  ): Promise<Api.AcknowledgeEntriesAnswer>;
  /** Each message to each chat target, newest first. `GET /v1/repos/{owner}/{name}/deliveries`. Needs the admin token, or a token of this repository with the scope read or above. */
  listDeliveries(
    repository: string,
    options?: Api.ListDeliveriesQuery & CallOptions,
  ): Pages<Api.ListDeliveriesAnswer, Api.ListDeliveriesAnswer["deliveries"][number]>;
  /** Try a failed or pending delivery again now. `POST /v1/repos/{owner}/{name}/deliveries/{id}/retry`. Needs the admin token, or a token of this repository with the scope write or above. */
  retryDelivery(repository: string, id: string, options?: CallOptions): Promise<Api.RetryDeliveryAnswer>;
  /** Send a test message to each chat target. `POST /v1/repos/{owner}/{name}/chat/test`. Needs the admin token, or a token of this repository with the scope write or above. */
  testChat(repository: string, options?: CallOptions): Promise<Api.TestChatAnswer>;
  /** The last turn's outcome, when the next is due, and today's spend. `GET /v1/repos/{owner}/{name}/heartbeat`. Needs the admin token, or a token of this repository with the scope read or above. */
  getHeartbeat(repository: string, options?: CallOptions): Promise<Api.GetHeartbeatAnswer>;
  /** Tick the heartbeat now, and wait for its turn. `POST /v1/repos/{owner}/{name}/heartbeat/run`. Needs the admin token, or a token of this repository with the scope write or above. */
  runHeartbeat(
    repository: string,
    body?: Api.RunHeartbeatBody,
    options?: CallOptions,
  ): Promise<Api.RunHeartbeatAnswer>;
  /** Try the git host, the forge, chat and the model. Each chat target gets a test message. `POST /v1/repos/{owner}/{name}/doctor`. Needs the admin token. */
  runDoctor(repository: string, options?: CallOptions): Promise<Api.RunDoctorAnswer>;
  /** Do what the cron trigger does, and wait until it is done. `POST /v1/tick`. Needs the admin token. */
  tick(options?: CallOptions): Promise<Api.TickAnswer>;
  /** Take a forge's event, signed with forge.secret, and wake the phases. `POST /v1/repos/{owner}/{name}/forge/webhook`. Needs no token. */
  forgeWebhook(repository: string, options?: CallOptions): Promise<Api.ForgeWebhookAnswer>;
}
