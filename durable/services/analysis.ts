/** Puts questions to a repository's forge, and to its mirror. */

import type { Report } from "../../src/analysis/report/schema.ts";
import type { AnalysisRequest, AnalysisResult } from "../../src/features/portfolio/request.ts";
import { connectForge, forgeToken } from "../../src/forge/connect.ts";
import type { Forge } from "../../src/forge/forge.ts";
import type { RepoConfig } from "../../src/settings/repo-config.ts";
import { redactProse } from "../../src/util/outbound.ts";
import { attemptAsync, type Outcome, unwrap } from "../../src/util/outcome.ts";
import { problemFrom } from "../../src/util/problem.ts";
import type { Bindings } from "../bindings.ts";

const FORGE_TIMEOUT_MS = 5000;
const REPORT_WAIT_MS = 60_000;

/** The repository's forge, which shares one rate limit with all who call it. */
export async function forgeOf(
  env: Bindings,
  config: RepoConfig,
  timeoutMs?: number,
): Promise<Forge | undefined> {
  if (config.forge === "none") return undefined;
  const yard = env.YARD.getByName(config.repository);
  return connectForge(
    config,
    { untilMs: await yard.forgePause(), pause: (ms) => yard.pauseForge(ms) },
    timeoutMs,
  );
}

/** For a caller that can do without the answer. `undefined` when there is no forge. */
export async function askForge<Reply>(
  env: Bindings,
  config: RepoConfig,
  question: (forge: Forge) => Promise<Reply>,
): Promise<Outcome<Reply> | undefined> {
  const forge = await forgeOf(env, config, FORGE_TIMEOUT_MS);
  return forge && attemptAsync(() => question(forge));
}

/** For a caller that has not read the settings. */
export async function askMirror(
  env: Bindings,
  repository: string,
  question: AnalysisRequest,
  waitMs: number,
): Promise<Exclude<AnalysisResult, { state: "failed" }>> {
  return askAbout(
    env,
    unwrap<RepoConfig>(await env.REPOSITORY.getByName(repository).config()),
    question,
    waitMs,
  );
}

export async function askAbout(
  env: Bindings,
  settings: RepoConfig,
  question: AnalysisRequest,
  waitMs: number,
): Promise<Exclude<AnalysisResult, { state: "failed" }>> {
  const surveys = question.kind !== "preview" && question.kind !== "browse";
  const pulls = surveys ? await askForge(env, settings, (forge) => forge.openPulls()) : undefined;
  const config = { ...settings, pulls: pulls && ("value" in pulls ? pulls.value : pulls.problem.detail) };
  const answer: AnalysisResult = await env.MIRROR.getByName(config.repository).ask(config, question, waitMs);
  if (answer.state !== "failed") return answer;
  // An error may also quote a name that the host listed.
  const detail = redactProse(answer.problem.detail, [config.token, forgeToken({ url: config.url })]);
  throw problemFrom({ ...answer.problem, detail });
}

/** `undefined` while it is still being worked out. */
export async function reportOf(env: Bindings, config: RepoConfig): Promise<Report | undefined> {
  const answer = await askAbout(env, config, { kind: "report" }, REPORT_WAIT_MS);
  return answer.state === "done" ? JSON.parse(answer.json) : undefined;
}
