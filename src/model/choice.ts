/** Which model is called, and what its tokens cost. */

export const PROVIDERS = ["openai-compatible", "anthropic", "workers-ai"] as const;

export const ANTHROPIC_URL = "https://api.anthropic.com/v1";

export interface ModelChoice {
  readonly provider: (typeof PROVIDERS)[number];
  readonly name: string;
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly maxOutputTokens?: number;
  readonly usdPerMillionInput?: number;
  readonly usdPerMillionOutput?: number;
}

export interface TokenUsage {
  readonly input: number;
  readonly output: number;
}

/**
 * Applies `override`, which is `name` or `provider/name`, to the configured model. Names such as
 * `@cf/meta/llama` hold slashes, so only a known provider is split off. Returns `undefined` when neither
 * names a provider.
 */
export function chooseModel(
  model: ModelChoice | undefined,
  override: string | null,
): ModelChoice | undefined {
  if (!override) return model;
  const provider = PROVIDERS.find((known) => override.startsWith(`${known}/`));
  if (!provider) return model && { ...model, name: override };
  // A key is sent only where it was meant to go: to the configured base URL, or else to its own provider.
  const apiKey = model?.baseUrl || model?.provider === provider ? model.apiKey : undefined;
  return { ...model, provider, apiKey, name: override.slice(provider.length + 1) };
}

export function costUsd(
  { usdPerMillionInput = 0, usdPerMillionOutput = 0 }: ModelChoice,
  { input, output }: TokenUsage,
): number {
  return (input * usdPerMillionInput + output * usdPerMillionOutput) / 1e6;
}
