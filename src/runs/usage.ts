/** What runs cost. A figure that is not known is `null`, and never 0. */
import { z } from "zod";

const Tokens = z.int().min(0).nullable().default(null);

export const ReportedUsage = z.strictObject({
  usd: z.number().min(0).nullable().default(null),
  inputTokens: Tokens,
  outputTokens: Tokens,
});

export const Usage = z
  .object({ usd: z.number().nullable(), inputTokens: z.int().nullable(), outputTokens: z.int().nullable() })
  .meta({
    id: "Usage",
    description: "Each is null where no agent has reported it. A sum covers what was reported",
  });
export type Usage = z.infer<typeof Usage>;

export const UNKNOWN_USAGE: Usage = { usd: null, inputTokens: null, outputTokens: null };

export function sumUsage(all: readonly (Usage | undefined)[]): Usage {
  const sum = (key: keyof Usage): number | null => {
    const known = all.flatMap((usage) => usage?.[key] ?? []);
    // Rounding keeps 0.7 + 0.1 from falling short of a budget of 0.8.
    return known.length > 0 ? Number(known.reduce((a, b) => a + b).toFixed(9)) : null;
  };
  return { usd: sum("usd"), inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") };
}

export interface DaySpend extends Usage {
  /** `YYYY-MM-DD`, by UTC. */
  readonly day: string;
}

export function isBudgetSpent({ usd }: Usage, maxUsd: number | null): boolean {
  return maxUsd !== null && (usd ?? 0) >= maxUsd;
}
