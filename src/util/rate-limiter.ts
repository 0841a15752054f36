import { Lru } from "../cache/lru.ts";

const MINUTE_MS = 60_000;
const KEYS_KEPT = 10_000;

/** A token bucket for each key, in memory. It holds a minute's allowance, and refills evenly. */
export class RateLimiter {
  readonly #fullAtMs = new Lru<string, number>(KEYS_KEPT);

  /** How long until `key` has something to take; 0 when it has now. A `perMinute` of 0 sets no limit. */
  waitMs(key: string, perMinute: number, nowMs: number): number {
    if (perMinute === 0) return 0;
    return Math.max(0, Math.floor(this.#afterTaking(key, perMinute, nowMs) - nowMs - MINUTE_MS));
  }

  /** Takes one and gives 0, or else takes nothing and says how long to wait. */
  take(key: string, perMinute: number, nowMs: number): number {
    const waitMs = this.waitMs(key, perMinute, nowMs);
    if (perMinute > 0 && waitMs === 0) this.#fullAtMs.set(key, this.#afterTaking(key, perMinute, nowMs), 1);
    return waitMs;
  }

  #afterTaking(key: string, perMinute: number, nowMs: number): number {
    return Math.max(this.#fullAtMs.get(key) ?? 0, nowMs) + MINUTE_MS / perMinute;
  }
}
