// Written by `npm run generate`. Do not edit.

import { BaseClient, part, repositoryPath } from "./base.js";

export { ArgumentError, ConnectionError, ProblemError } from "./errors.js";

export class Client extends BaseClient {
  getHealth(options) {
    return this.request("GET", `/healthz`, undefined, options);
  }
  getOpenApi(options) {
    return this.request("GET", `/openapi.json`, undefined, options);
  }
  mcp(body, options) {
    return this.request("POST", `/mcp`, body, options);
  }
  listRepositories(options) {
    return this.pages(`/v1/repos`, "repos", options);
  }
  getSettings(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}`, undefined, options);
  }
  putSettings(repository, body, options) {
    return this.request("PUT", `${repositoryPath(repository)}`, body, options);
  }
  patchSettings(repository, body, options) {
    return this.request("PATCH", `${repositoryPath(repository)}`, body, options);
  }
  forgetRepository(repository, options) {
    return this.request("DELETE", `${repositoryPath(repository)}`, undefined, options);
  }
  getUsage(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/usage`, undefined, options);
  }
  issueToken(repository, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/tokens`, body, options);
  }
  listTokens(repository, options) {
    return this.pages(`${repositoryPath(repository)}/tokens`, "tokens", options);
  }
  revokeToken(repository, id, options) {
    return this.request("DELETE", `${repositoryPath(repository)}/tokens/${part(id)}`, undefined, options);
  }
  issueTeamToken(body, options) {
    return this.request("POST", `/v1/tokens`, body, options);
  }
  listTeamTokens(options) {
    return this.pages(`/v1/tokens`, "tokens", options);
  }
  revokeTeamToken(id, options) {
    return this.request("DELETE", `/v1/tokens/${part(id)}`, undefined, options);
  }
  claimAnyRun(body, options) {
    return this.request("POST", `/v1/runs/claim`, body, options);
  }
  exportRepository(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/export`, undefined, options);
  }
  importRepository(repository, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/import`, body, options);
  }
  projectEvidence(body, options) {
    return this.request("POST", `/v1/portfolios`, body, options);
  }
  getPortfolio(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/portfolio`, undefined, options);
  }
  getEvidence(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/evidence`, undefined, options);
  }
  getReport(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/report`, undefined, options);
  }
  getReportAsMarkdown(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/report`, undefined, {
      ...options,
      headers: { ...options?.headers, Accept: "text/markdown" },
    });
  }
  previewMerge(repository, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/merges/preview`, body, options);
  }
  getConflict(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/conflict`, undefined, options);
  }
  getCollisions(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/collisions`, undefined, options);
  }
  getTouches(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/touches`, undefined, options);
  }
  getQueue(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/queue`, undefined, options);
  }
  queueBranches(repository, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/queue`, body, options);
  }
  unqueueBranch(repository, branch, options) {
    return this.request("DELETE", `${repositoryPath(repository)}/queue/${part(branch)}`, undefined, options);
  }
  listTrains(repository, options) {
    return this.pages(`${repositoryPath(repository)}/trains`, "trains", options);
  }
  landTrain(repository, number, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/trains/${part(number)}/land`, body, options);
  }
  getBoard(repository, options) {
    return this.pages(`${repositoryPath(repository)}/board`, "cards", options);
  }
  createCard(repository, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/cards`, body, options);
  }
  getCard(repository, number, options) {
    return this.request("GET", `${repositoryPath(repository)}/cards/${part(number)}`, undefined, options);
  }
  editCard(repository, number, body, options) {
    return this.request("PUT", `${repositoryPath(repository)}/cards/${part(number)}`, body, options);
  }
  moveCard(repository, number, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/cards/${part(number)}/move`, body, options);
  }
  runCard(repository, number, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/cards/${part(number)}/run`, body, options);
  }
  listPhases(repository, options) {
    return this.pages(`${repositoryPath(repository)}/phases`, "phases", options);
  }
  getPhase(repository, number, options) {
    return this.request("GET", `${repositoryPath(repository)}/phases/${part(number)}`, undefined, options);
  }
  runPhase(repository, number, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/phases/${part(number)}/run`, body, options);
  }
  holdPhase(repository, number, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/phases/${part(number)}/hold`, body, options);
  }
  beatPhase(repository, number, options) {
    return this.request(
      "POST",
      `${repositoryPath(repository)}/phases/${part(number)}/beat`,
      undefined,
      options,
    );
  }
  listRuns(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/runs`, undefined, options);
  }
  claimRun(repository, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/runs/claim`, body, options);
  }
  getRun(repository, id, options) {
    return this.request("GET", `${repositoryPath(repository)}/runs/${part(id)}`, undefined, options);
  }
  renewRun(repository, id, options) {
    return this.request("POST", `${repositoryPath(repository)}/runs/${part(id)}/renew`, undefined, options);
  }
  finishRun(repository, id, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/runs/${part(id)}/finish`, body, options);
  }
  stopRun(repository, id, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/runs/${part(id)}/stop`, body, options);
  }
  appendRunLog(repository, id, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/runs/${part(id)}/log`, body, options);
  }
  getRunLog(repository, id, options) {
    return this.request("GET", `${repositoryPath(repository)}/runs/${part(id)}/log`, undefined, options);
  }
  repairBranch(repository, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/repairs`, body, options);
  }
  postCheck(repository, sha, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/checks/${part(sha)}`, body, options);
  }
  listSessions(repository, options) {
    return this.pages(`${repositoryPath(repository)}/sessions`, "sessions", options);
  }
  listPlans(repository, id, options) {
    return this.pages(`${repositoryPath(repository)}/sessions/${part(id)}/plans`, "plans", options);
  }
  appendPlan(repository, id, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/sessions/${part(id)}/plans`, body, options);
  }
  restoreSession(repository, id, options) {
    return this.request(
      "GET",
      `${repositoryPath(repository)}/sessions/${part(id)}/restore`,
      undefined,
      options,
    );
  }
  proposePlan(repository, id, body, options) {
    return this.request("PUT", `${repositoryPath(repository)}/sessions/${part(id)}/pending`, body, options);
  }
  resolvePlan(repository, id, body, options) {
    return this.request(
      "POST",
      `${repositoryPath(repository)}/sessions/${part(id)}/pending/resolve`,
      body,
      options,
    );
  }
  listCheckpoints(repository, options) {
    return this.pages(`${repositoryPath(repository)}/checkpoints`, "checkpoints", options);
  }
  getCheckpoint(repository, agentId, options) {
    return this.request(
      "GET",
      `${repositoryPath(repository)}/checkpoints/${part(agentId)}`,
      undefined,
      options,
    );
  }
  callBoundary(repository, agentId, body, options) {
    return this.request(
      "POST",
      `${repositoryPath(repository)}/checkpoints/${part(agentId)}/boundary`,
      body,
      options,
    );
  }
  listEvents(repository, options) {
    return this.pages(`${repositoryPath(repository)}/events`, "events", options);
  }
  streamEvents(repository, options) {
    return this.stream(`${repositoryPath(repository)}/events`, options);
  }
  listInbox(repository, options) {
    return this.pages(`${repositoryPath(repository)}/inbox`, "entries", options);
  }
  acknowledgeEntry(repository, id, options) {
    return this.request("POST", `${repositoryPath(repository)}/inbox/${part(id)}/ack`, undefined, options);
  }
  acknowledgeEntries(repository, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/inbox/ack`, body, options);
  }
  listDeliveries(repository, options) {
    return this.pages(`${repositoryPath(repository)}/deliveries`, "deliveries", options);
  }
  retryDelivery(repository, id, options) {
    return this.request(
      "POST",
      `${repositoryPath(repository)}/deliveries/${part(id)}/retry`,
      undefined,
      options,
    );
  }
  testChat(repository, options) {
    return this.request("POST", `${repositoryPath(repository)}/chat/test`, undefined, options);
  }
  getHeartbeat(repository, options) {
    return this.request("GET", `${repositoryPath(repository)}/heartbeat`, undefined, options);
  }
  runHeartbeat(repository, body, options) {
    return this.request("POST", `${repositoryPath(repository)}/heartbeat/run`, body, options);
  }
  runDoctor(repository, options) {
    return this.request("POST", `${repositoryPath(repository)}/doctor`, undefined, options);
  }
  tick(options) {
    return this.request("POST", `/v1/tick`, undefined, options);
  }
  forgeWebhook(repository, options) {
    return this.request("POST", `${repositoryPath(repository)}/forge/webhook`, undefined, options);
  }
}
