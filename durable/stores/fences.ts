/**
 * Fencing numbers keep a pass over a phase from writing after a restart has replaced it. Each pass that writes takes
 * a higher number than all before it, and sends that number with each write.
 */
import { RpcTarget } from "cloudflare:workers";
import { Problem } from "../../src/util/problem.ts";
import type { Tables } from "./tables.ts";

export interface Fence {
  readonly phase: string;
  readonly number: number;
}

/** Each phase's highest fencing number. */
export class FenceTable extends RpcTarget {
  constructor(private readonly tables: Tables) {
    super();
  }

  /** Returns a new fence, above both the stored number and the one that the phase itself remembers. */
  raise(phase: string, remembered: number): Fence {
    const number = 1 + Math.max(remembered, this.highest(phase));
    this.tables.write("INSERT OR REPLACE INTO fences VALUES (?, ?)", phase, number);
    return { phase, number };
  }

  highest(phase: string): number {
    const query = "SELECT number FROM fences WHERE phase = ?";
    return this.tables.first<{ number: number }>(query, phase)?.number ?? 0;
  }

  /** Returns every phase that has ever taken a fence. */
  phases(): string[] {
    return this.tables.all<{ phase: string }>("SELECT phase FROM fences").map(({ phase }) => phase);
  }
}

/** Refuses a write whose fence is no longer the highest. */
export function checkFence({ number }: Fence, highest: number | undefined): void {
  if (number === highest) return;
  throw new Problem(
    409,
    "pass_replaced",
    "A later pass over this phase has begun, and carries on from here.",
  );
}
