import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";
import { createWorkersAI } from "workers-ai-provider";
import type { ModelChoice } from "./choice.ts";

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
      }).chatModel(name);
    case "anthropic":
      if (!apiKey && !baseUrl) throw new Error("An Anthropic model needs model.apiKey.");
      return createAnthropic({ baseURL: baseUrl ?? "https://api.anthropic.com/v1", apiKey: apiKey ?? "" })(
        name,
      );
    case "workers-ai":
      if (!workersAi)
        throw new Error("Workers AI is there only on Cloudflare. Deploy, or choose another provider.");
      return createWorkersAI({ binding: workersAi })(name);
  }
}
