/**
 * The plan gate keeps an agent from working until a person has approved its plan. An agent's own CLI may take any
 * answer as approval, so the gate goes only by the verdicts that the service has recorded.
 */
import type { Notice } from "../../chat/message.ts";
import { planNoticeKey } from "../../chat/notice-keys.ts";

export const VERDICTS = ["approved", "rejected", "abandoned"] as const;

export type Verdict = (typeof VERDICTS)[number];

/** The state of one session's gate. It leaves out the plans' texts, which no decision needs. */
export interface Gate {
  readonly session: string;
  /** How many verdicts the session's log holds. */
  readonly verdicts: number;
  readonly last?: { readonly verdict: Verdict; readonly digest: string };
  /** The plan that awaits a verdict. */
  readonly pending?: { readonly digest: string; readonly excerpt: string; readonly sinceMs: number };
}

export interface ResumeMode {
  readonly planActive: boolean;
  readonly cliMode: "plan" | "default";
}

/** Returns the mode in which an agent must resume. After a rejection, planning goes on. */
export function resumeMode({ last, pending }: Pick<Gate, "last" | "pending">): ResumeMode {
  const planActive = !!pending || last?.verdict === "rejected";
  return { planActive, cliMode: planActive ? "plan" : "default" };
}

/**
 * Returns the notice that asks for a verdict, if a plan awaits one. Its key counts the verdicts so far, so a plan
 * that is proposed again after a verdict gets a new notice.
 */
export function verdictRequestNotice({ session, verdicts, pending }: Gate): Notice | undefined {
  return (
    pending && {
      key: planNoticeKey(session, verdicts, pending.digest),
      kind: "plan",
      title: `${session}: a plan awaits a verdict`,
      body: `${pending.excerpt}\n\nApprove, reject or abandon it on the dashboard, or with branchyard plan. Its digest is ${pending.digest}.`,
    }
  );
}
