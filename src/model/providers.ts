/** Connects to each model provider through the AI SDK. */
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";
import { createWorkersAI } from "workers-ai-provider";
import { fetchOut } from "../util/outbound.ts";
import { ANTHROPIC_URL, type ModelChoice } from "./choice.ts";

export function connectModel(
  { provider, name, baseUrl, apiKey }: ModelChoice,
  workersAi: Ai | undefined,
): LanguageModel {
  switch (provider) {
    case "openai-compatible":
      if (!baseUrl) throw new Error("An openai-compatible model needs model.baseUrl.");
      return createOpenAICompatible({
        name: provider,
        baseURL: baseUrl,
        apiKey,
        includeUsage: true,
        fetch: fetchCompletion,
      }).chatModel(name);
    case "anthropic":
      if (!apiKey && !baseUrl) throw new Error("An Anthropic model needs model.apiKey.");
      return createAnthropic({
        baseURL: baseUrl ?? ANTHROPIC_URL,
        apiKey: apiKey ?? "",
        fetch: fetchAtProvider,
      })(name);
    case "workers-ai":
      if (!workersAi)
        throw new Error("Workers AI is there only on Cloudflare. Deploy, or choose another provider.");
      return createWorkersAI({ binding: workersAi })(name);
  }
}

/** Follows no redirect to another host, which would be sent the key and the prompt. */
async function fetchAtProvider(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const { response, url, unfollowed } = await fetchOut(new URL(String(input)), {
    ...init,
    follow: "same-host",
  }).catch((error: Error) => {
    throw new Error(`${error.message} Check model.baseUrl, and that the host is up.`);
  });
  if (!unfollowed) return response;
  await response.body?.cancel();
  throw new Error(`${url.host} redirected ${unfollowed}. Set model.baseUrl to the API's own address.`);
}

/**
 * Retries with `max_completion_tokens` when `max_tokens` is refused. OpenAI's reasoning models take only the
 * former, and many other servers only the latter.
 */
async function fetchCompletion(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const response = await fetchAtProvider(input, init);
  if (response.status !== 400) return response;
  const refusal = await response.text();
  if (!refusal.includes("max_completion_tokens")) return new Response(refusal, { status: 400 });
  const { max_tokens, ...rest } = JSON.parse(String(init?.body));
  return fetchAtProvider(input, {
    ...init,
    body: JSON.stringify({ ...rest, max_completion_tokens: max_tokens }),
  });
}
