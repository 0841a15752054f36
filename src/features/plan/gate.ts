/** The plan gate. An agent's own CLI may take any answer as approval, so the gate is read from recorded verdicts. */
import type { Notice } from "../../chat/message.ts";

export const VERDICTS = ["approved", "rejected", "abandoned"] as const;

export type Verdict = (typeof VERDICTS)[number];

/** All that decisions need of a session, without the texts. */
export interface Gate {
  readonly session: string;
  /** How many verdicts the log holds. */
  readonly verdicts: number;
  readonly last?: { readonly verdict: Verdict; readonly digest: string };
  readonly pending?: { readonly digest: string; readonly excerpt: string; readonly sinceMs: number };
}

export interface Restore {
  readonly planActive: boolean;
  readonly cliMode: "plan" | "default";
}

/** The mode in which an agent must resume. After a rejection, the person is still planning. */
export function restore({ last, pending }: Pick<Gate, "last" | "pending">): Restore {
  const planActive = !!pending || last?.verdict === "rejected";
  return { planActive, cliMode: planActive ? "plan" : "default" };
}

/** The request for a verdict, if a plan awaits one. The same plan, proposed again after a verdict, asks again. */
export function verdictRequestNotice({ session, verdicts, pending }: Gate): Notice | undefined {
  return (
    pending && {
      key: `plan ${session} ${verdicts} ${pending.digest}`,
      kind: "plan",
      title: `${session}: a plan awaits a verdict`,
      body: `${pending.excerpt}\n\nApprove, reject or abandon it on the dashboard, or with branchyard plan. Its digest is ${pending.digest}.`,
    }
  );
}
