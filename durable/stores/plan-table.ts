import { RpcTarget } from "cloudflare:workers";

import { type Gate, resumeMode } from "../../src/features/plan/gate.ts";
import type {
  PendingPlan,
  Plan,
  PlanDecision,
  PlanDraft,
  SessionView,
} from "../../src/features/plan/schema.ts";
import { MIB, PLAN_CHARACTERS_KEPT, PLANS_PER_SESSION_MAX, SESSIONS_MAX } from "../../src/limits.ts";
import { sha256 } from "../../src/util/hash.ts";
import { Problem } from "../../src/util/problem.ts";
import type { EventLog } from "./event-log.ts";
import type { Tables } from "./tables.ts";

const EXCERPT_CHARACTERS = 1500;
/** A page of plans ends early once it holds this much. */
const PAGE_CHARACTERS = 4 * MIB;

export interface PlanPage {
  readonly plans: Plan[];
  readonly pending: PendingPlan | null;
  readonly cursor: string | null;
}

/** Each session's log of verdicts, and its pending plan. No method awaits, so each is one transaction. */
export class PlanTable extends RpcTarget {
  constructor(
    private readonly tables: Tables,
    private readonly events: EventLog,
  ) {
    super();
  }

  gate(session: string): Gate {
    const row = this.tables.first<{ gate: string }>("SELECT gate FROM sessions WHERE id = ?", session);
    return row ? JSON.parse(row.gate) : { session, verdicts: 0 };
  }

  gates(sessions: readonly string[]): Gate[] {
    return sessions.map((session) => this.gate(session));
  }

  /** Returns the gates at which a plan awaits its verdict, longest waiting first. */
  awaiting(count: number): Gate[] {
    return this.tables
      .all<{ gate: string }>(
        "SELECT gate FROM sessions WHERE pendingCharacters > 0 ORDER BY updatedAt LIMIT ?",
        count,
      )
      .map(({ gate }) => JSON.parse(gate));
  }

  sessions(after: string, count: number, onlyPending: boolean): SessionView[] {
    const query =
      "SELECT gate, updatedAt FROM sessions WHERE id > ? AND pendingCharacters >= ? ORDER BY id LIMIT ?";
    return this.tables
      .all<{ gate: string; updatedAt: string }>(query, after, Number(onlyPending), count)
      .map(({ gate, updatedAt }) => {
        const { session, verdicts, last, pending }: Gate = JSON.parse(gate);
        return {
          id: session,
          plans: verdicts,
          lastVerdict: last?.verdict ?? null,
          pending: !!pending,
          updatedAt,
        };
      });
  }

  /** Returns the plan at a position in the session's log, counting from 1. */
  plan(session: string, position: number): Plan | undefined {
    const query = "SELECT json FROM plans WHERE session = ? AND position = ?";
    const row = this.tables.first<{ json: string }>(query, session, position);
    return row && JSON.parse(row.json);
  }

  page(session: string, after: number, count: number): PlanPage {
    const plans: Plan[] = [];
    for (let characters = 0; plans.length < count && characters < PAGE_CHARACTERS; ) {
      const plan = this.plan(session, after + plans.length + 1);
      if (!plan) break;
      plans.push(plan);
      characters += plan.text.length + (plan.comment?.length ?? 0);
    }
    const end = after + plans.length;
    return {
      plans,
      pending: this.#pending(session) ?? null,
      cursor: end < this.gate(session).verdicts ? String(end) : null,
    };
  }

  /** Replaces the pending plan. Proposing the same text again does not restart its clock. */
  propose(session: string, draft: PlanDraft): Gate {
    const [gate, plan] = [this.gate(session), withDigest(draft)];
    this.#makeRoom(gate, plan);
    if (gate.pending?.digest === plan.digest) return this.#save(gate, plan);
    const { text, digest } = plan;
    const excerpt =
      text.length > EXCERPT_CHARACTERS ? `${text.slice(0, EXCERPT_CHARACTERS).toWellFormed()}…` : text;
    this.events.addEvent({
      type: "plan.pending",
      session,
      text: `${session} has a plan that awaits a verdict`,
    });
    return this.#save({ ...gate, pending: { digest, excerpt, sinceMs: Date.now() } }, plan);
  }

  /** Records a verdict on the pending plan. The digest ensures that it is the text which the person read. */
  resolve(session: string, digest: string, decision: PlanDecision): Plan {
    const pending = this.#pending(session);
    if (!pending)
      throw new Problem(
        409,
        "no_pending_plan",
        "No plan awaits a verdict in this session. GET its plans to see whether someone has answered it.",
      );
    if (pending.digest !== digest)
      throw new Problem(
        409,
        "stale_digest",
        "That digest is not the pending plan's, which may have been replaced. Read the plan again, and send its digest.",
      );
    return this.#log(this.gate(session), pending, decision);
  }

  /** Logs a plan together with its verdict. This answers the pending plan only if the two have the same text. */
  append(session: string, draft: PlanDraft, decision: PlanDecision): Plan {
    const [gate, plan] = [this.gate(session), withDigest(draft)];
    this.#makeRoom(gate, plan);
    return this.#log(gate, plan, decision);
  }

  #log(gate: Gate, plan: PendingPlan, decision: PlanDecision): Plan {
    const { session } = gate;
    const { verdict, actor } = decision;
    const entry = { ...plan, ...decision, createdAt: new Date().toISOString() };
    const [json, verdicts] = [JSON.stringify(entry), gate.verdicts + 1];
    const keepsPending = gate.pending?.digest !== plan.digest;
    this.tables.write("INSERT INTO plans VALUES (?, ?, ?)", session, verdicts, json);
    this.#save(
      {
        session,
        verdicts,
        last: { verdict, digest: plan.digest },
        pending: keepsPending ? gate.pending : undefined,
      },
      keepsPending ? this.#pending(session) : undefined,
      json.length,
    );
    this.events.addEvent({
      type: `plan.${verdict}`,
      session,
      text: `${actor} ${verdict} the plan of ${session}`,
    });
    return entry;
  }

  #pending(session: string): PendingPlan | undefined {
    const row = this.tables.first<{ pending: string | null }>(
      "SELECT pending FROM sessions WHERE id = ?",
      session,
    );
    return row?.pending ? JSON.parse(row.pending) : undefined;
  }

  #save(gate: Gate, pending: PendingPlan | undefined, loggedCharacters = 0): Gate {
    const json = pending ? JSON.stringify(pending) : null;
    this.tables.write(
      `INSERT INTO sessions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET
         gate = ?2, active = ?3, updatedAt = ?4, loggedCharacters = loggedCharacters + ?5, pendingCharacters = ?6, pending = ?7`,
      gate.session,
      JSON.stringify(gate),
      Number(resumeMode(gate).planActive),
      new Date().toISOString(),
      loggedCharacters,
      json?.length ?? 0,
      json,
    );
    return gate;
  }

  /**
   * Makes room for a plan by dropping the sessions that have been idle longest. A session that is still planning is
   * never dropped, because an unknown session may start work.
   */
  #makeRoom({ session, verdicts, pending }: Gate, { text, digest }: PendingPlan): void {
    // A pending plan keeps a place in the log for its verdict.
    if (verdicts + Number(!!pending && pending.digest !== digest) >= PLANS_PER_SESSION_MAX)
      throw new Problem(
        422,
        "too_many_plans",
        `A session holds at most ${PLANS_PER_SESSION_MAX} plans. Go on in a new session.`,
      );
    const size = "loggedCharacters + pendingCharacters";
    let { sessions = 0, characters = 0 } =
      this.tables.first<{ sessions: number; characters: number }>(
        `SELECT 1 + total(id != ?) AS sessions, ? + total(${size}) AS characters FROM sessions`,
        session,
        text.length,
      ) ?? {};
    const isFull = (): boolean => sessions > SESSIONS_MAX || characters > PLAN_CHARACTERS_KEPT;
    if (!isFull()) return;
    const idle = `SELECT id, ${size} AS size FROM sessions WHERE NOT active AND id != ? ORDER BY updatedAt`;
    const dropped: string[] = [];
    for (const row of this.tables.all<{ id: string; size: number }>(idle, session)) {
      if (!isFull()) break;
      dropped.push(row.id);
      sessions--;
      characters -= row.size;
    }
    if (isFull())
      throw new Problem(
        422,
        "too_many_sessions",
        "There is no room for another plan while so many sessions are still planning. Approve or abandon their plans first.",
      );
    for (const id of dropped) {
      this.tables.write("DELETE FROM plans WHERE session = ?", id);
      this.tables.write("DELETE FROM sessions WHERE id = ?", id);
    }
  }
}

function withDigest({ text, afterUserMessage }: PlanDraft): PendingPlan {
  return { text: text.toWellFormed(), digest: sha256(text.toWellFormed()), afterUserMessage };
}
